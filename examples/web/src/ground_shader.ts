// Runs the library's shaders/ground.wgsl, as it is, on three.js's device. It tints the ground and draws the contours
// and the grid, into a texture the size of the screen. three.js then lights that, and adds the cliffs and the game.

import { ExternalTexture, Matrix4, type Camera, type Vector2 } from 'three/webgpu';
import { makeShaderDataDefinitions, makeStructuredView, type StructuredView } from 'webgpu-utils';

import groundCode from '../../../shaders/ground.wgsl';
import type { Layer, Mesh } from './library';
import meshCode from './mesh.wgsl';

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

const code = groundCode + meshCode;
const definitions = makeShaderDataDefinitions(code);
const resources = definitions.entryPoints.shade_ground?.resources ?? [];
const format = 'rgba8unorm-srgb';

export class GroundShader {
    /** It is replaced when the screen changes size. */
    picture = new ExternalTexture();

    private readonly pipeline: GPURenderPipeline;
    private readonly look: StructuredView;
    private readonly uniforms: GPUBuffer;
    private readonly textures = new Map<string, GPUTexture>();
    private mesh?: { positions: GPUBuffer; indices: GPUBuffer; count: number };
    private target?: { colour: GPUTexture; depth: GPUTexture };

    constructor(private readonly device: GPUDevice) {
        const module = device.createShaderModule({ label: 'ground.wgsl', code });
        const position: GPUVertexAttribute = { shaderLocation: 0, offset: 0, format: 'float32x3' };
        this.pipeline = device.createRenderPipeline({
            layout: 'auto',
            vertex: { module, entryPoint: 'place_mesh_vertex', buffers: [{ arrayStride: 12, attributes: [position] }] },
            fragment: { module, entryPoint: 'shade_ground', targets: [{ format }] },
            depthStencil: { format: 'depth24plus', depthWriteEnabled: true, depthCompare: 'less' },
        });
        if (!definitions.uniforms.look) {
            throw new Error('ground.wgsl has no uniform named look');
        }
        this.look = makeStructuredView(definitions.uniforms.look);
        this.uniforms = this.upload(this.look.arrayBuffer, GPUBufferUsage.UNIFORM);
        // A layer that the page never sets stays as one zero.
        for (const { name, entry } of resources.filter((resource) => resource.entry.texture)) {
            const holdsIntegers = entry.texture?.sampleType === 'uint';
            this.textures.set(name, this.createTexture(holdsIntegers ? 'r32uint' : 'r32float', 1, 1));
        }
    }

    setMesh({ positions, indices, groundTriangles }: Mesh): void {
        this.mesh?.positions.destroy();
        this.mesh?.indices.destroy();
        this.mesh = {
            positions: this.upload(positions.buffer, GPUBufferUsage.VERTEX),
            indices: this.upload(indices.buffer, GPUBufferUsage.INDEX),
            count: 3 * groundTriangles,
        };
    }

    /** `name` is that of the binding. */
    setLayer(name: string, values: Float32Array<ArrayBuffer>, width: number): void {
        const texture = this.createTexture('r32float', width, values.length / width);
        this.device.queue.writeTexture({ texture }, values, { bytesPerRow: 4 * width }, [width, texture.height]);
        this.textures.get(name)?.destroy();
        this.textures.set(name, texture);
    }

    draw(camera: Camera, screen: Vector2, { layer, hasContours, hasGrid }: Look): void {
        const { colour, depth } = this.targetOf(screen);
        const toClip = new Matrix4().copy(camera.matrixWorldInverse).setPosition(0, 0, 0);
        this.look.set({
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
        this.device.queue.writeBuffer(this.uniforms, 0, this.look.arrayBuffer);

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
            pass.setBindGroup(0, this.bindings());
            pass.setVertexBuffer(0, this.mesh.positions);
            pass.setIndexBuffer(this.mesh.indices, 'uint32');
            pass.drawIndexed(this.mesh.count);
        }
        pass.end();
        this.device.queue.submit([encoder.finish()]);
    }

    private bindings(): GPUBindGroup {
        const entries = resources.map(({ name, entry }) => ({
            binding: entry.binding,
            resource: this.textures.get(name)?.createView() ?? { buffer: this.uniforms },
        }));
        return this.device.createBindGroup({ layout: this.pipeline.getBindGroupLayout(0), entries });
    }

    private targetOf({ width, height }: Vector2): { colour: GPUTexture; depth: GPUTexture } {
        if (this.target?.colour.width !== width || this.target.colour.height !== height) {
            this.picture.dispose();
            this.target?.colour.destroy();
            this.target?.depth.destroy();
            this.target = {
                colour: this.createTexture(format, width, height, GPUTextureUsage.RENDER_ATTACHMENT),
                depth: this.createTexture('depth24plus', width, height, GPUTextureUsage.RENDER_ATTACHMENT),
            };
            this.picture = new ExternalTexture(this.target.colour);
        }
        return this.target;
    }

    private createTexture(
        format: GPUTextureFormat, width: number, height: number, usage = GPUTextureUsage.COPY_DST,
    ): GPUTexture {
        const size = [width, height];
        return this.device.createTexture({ format, size, usage: usage | GPUTextureUsage.TEXTURE_BINDING });
    }

    private upload(bytes: ArrayBuffer, usage: number): GPUBuffer {
        const buffer = this.device.createBuffer({ size: bytes.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
        this.device.queue.writeBuffer(buffer, 0, bytes);
        return buffer;
    }
}
