// Runs the library's shaders/ground.wgsl, as it is, on three.js's device. It tints the ground and draws the contours
// and the grid, into a texture the size of the screen. three.js then lights that, and adds the cliffs and the game.

import { ExternalTexture, Matrix4, type Camera, type Vector2 } from 'three/webgpu';

import groundCode from '../../../shaders/ground.wgsl';
import { LayersShader } from './layers_shader';
import type { Layer, Mesh, Survey } from './library';
import meshCode from './mesh.wgsl';
import { createTexture, ShaderFile, uploadBuffer, uploadLayer } from './shader_file';

export interface Look {
    layer: Layer;
    hasSight: boolean;
    hasContours: boolean;
    hasGrid: boolean;
}

/** The shader's bare ground, in sRGB: dark enough for its white grid to show. */
export const bareGrey = 0.6;

/** In tiles. */
export const contourInterval = 0.25;

export const isTintedByShader = (layer: Layer): boolean => layer === 'slope' || layer === 'buildability';

const format = 'rgba8unorm-srgb';

export class GroundShader {
    /** It is replaced when the screen changes size. */
    picture = new ExternalTexture();

    private readonly file: ShaderFile;
    private readonly layers: LayersShader;
    private readonly pipeline: GPURenderPipeline;
    private readonly textures: Record<string, GPUTexture> = {};
    private mesh?: { positions: GPUBuffer; indices: GPUBuffer; count: number };
    private target?: { colour: GPUTexture; depth: GPUTexture };

    constructor(private readonly device: GPUDevice) {
        this.file = new ShaderFile(device, 'ground.wgsl', groundCode + meshCode);
        this.layers = new LayersShader(device);
        const { module } = this.file;
        const position: GPUVertexAttribute = { shaderLocation: 0, offset: 0, format: 'float32x3' };
        this.pipeline = device.createRenderPipeline({
            layout: 'auto',
            vertex: { module, entryPoint: 'place_mesh_vertex', buffers: [{ arrayStride: 12, attributes: [position] }] },
            fragment: { module, entryPoint: 'shade_ground', targets: [{ format }] },
            depthStencil: { format: 'depth24plus', depthWriteEnabled: true, depthCompare: 'less' },
        });
    }

    /** `width` is the map's, here and below. */
    setGround({ positions, indices, groundTriangles }: Mesh, survey: Survey, width: number): void {
        this.mesh?.positions.destroy();
        this.mesh?.indices.destroy();
        this.mesh = {
            positions: uploadBuffer(this.device, positions.buffer, GPUBufferUsage.VERTEX),
            indices: uploadBuffer(this.device, indices.buffer, GPUBufferUsage.INDEX),
            count: 3 * groundTriangles,
        };
        const middles = uploadLayer(this.device, survey.middles, width);
        this.replace({ heights: uploadLayer(this.device, survey.heights, width + 1), ...this.layers.survey(middles) });
        middles.destroy();
    }

    setWater(depths: Float32Array<ArrayBuffer>, width: number): void {
        this.replace({ wetness: uploadLayer(this.device, depths, width) });
    }

    draw(camera: Camera, screen: Vector2, { layer, hasContours, hasGrid }: Look): void {
        const { colour, depth } = this.targetOf(screen);
        const toClip = new Matrix4().copy(camera.matrixWorldInverse).setPosition(0, 0, 0);
        this.file.setUniform('look', {
            to_clip: toClip.premultiply(camera.projectionMatrix).elements,
            eye: camera.position.toArray(),
            smooth_scale: 1,
            sun: [0, 0, 1], // So it only darkens steep ground, as the sky does.
            colour: [bareGrey, bareGrey, bareGrey],
            is_linear: 1,
            strengths: [0.4, 0, Number(layer === 'buildability'), Number(layer === 'slope')],
            dry_and_wet: [0, 0.02],
            contour_interval: hasContours ? contourInterval : 0,
            grid_tiles: Number(hasGrid),
        });

        const encoder = this.device.createCommandEncoder();
        const bare = bareGrey ** 2.2;
        const pass = encoder.beginRenderPass({
            colorAttachments: [
                { view: colour.createView(), loadOp: 'clear', storeOp: 'store', clearValue: [bare, bare, bare, 1] },
            ],
            depthStencilAttachment: {
                view: depth.createView(), depthLoadOp: 'clear', depthStoreOp: 'discard', depthClearValue: 1,
            },
        });
        if (this.mesh) {
            pass.setPipeline(this.pipeline);
            pass.setBindGroup(0, this.file.bind(this.pipeline, 'shade_ground', this.textures));
            pass.setVertexBuffer(0, this.mesh.positions);
            pass.setIndexBuffer(this.mesh.indices, 'uint32');
            pass.drawIndexed(this.mesh.count);
        }
        pass.end();
        this.device.queue.submit([encoder.finish()]);
    }

    private replace(textures: Record<string, GPUTexture>): void {
        for (const [name, texture] of Object.entries(textures)) {
            this.textures[name]?.destroy();
            this.textures[name] = texture;
        }
    }

    private targetOf({ width, height }: Vector2): { colour: GPUTexture; depth: GPUTexture } {
        if (this.target?.colour.width !== width || this.target.colour.height !== height) {
            this.picture.dispose();
            this.target?.colour.destroy();
            this.target?.depth.destroy();
            this.target = {
                colour: createTexture(this.device, format, width, height, GPUTextureUsage.RENDER_ATTACHMENT),
                depth: createTexture(this.device, 'depth24plus', width, height, GPUTextureUsage.RENDER_ATTACHMENT),
            };
            this.picture = new ExternalTexture(this.target.colour);
        }
        return this.target;
    }
}
