// What it takes to run one of the library's WGSL files from TypeScript. Bindings and the fields of uniforms go by their
// names, which are read from the file, so no number or offset is written twice.

import { makeShaderDataDefinitions, makeStructuredView, type ShaderDataDefinitions } from 'webgpu-utils';

export function createTexture(
    device: GPUDevice, format: GPUTextureFormat, width: number, height: number, usage = GPUTextureUsage.COPY_DST,
): GPUTexture {
    return device.createTexture({ format, size: [width, height], usage: usage | GPUTextureUsage.TEXTURE_BINDING });
}

export function uploadLayer(device: GPUDevice, values: Float32Array<ArrayBuffer>, width: number): GPUTexture {
    const texture = createTexture(device, 'r32float', width, values.length / width);
    device.queue.writeTexture({ texture }, values, { bytesPerRow: 4 * width }, [width, texture.height]);
    return texture;
}

export function uploadBuffer(device: GPUDevice, bytes: ArrayBuffer, usage: number): GPUBuffer {
    const buffer = device.createBuffer({ size: bytes.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, bytes);
    return buffer;
}

export class ShaderFile {
    readonly module: GPUShaderModule;

    private readonly definitions: ShaderDataDefinitions;
    private readonly uniforms = new Map<string, GPUBuffer>();
    private readonly zeros: Record<'uint' | 'float', GPUTexture>;

    constructor(private readonly device: GPUDevice, private readonly label: string, code: string) {
        this.module = device.createShaderModule({ label, code });
        this.definitions = makeShaderDataDefinitions(code);
        this.zeros = { uint: createTexture(device, 'r32uint', 1, 1), float: createTexture(device, 'r32float', 1, 1) };
    }

    setUniform(name: string, value: number[] | Record<string, number | number[]>): void {
        const definition = this.definitions.uniforms[name];
        if (!definition) {
            throw new Error(`${this.label} has no uniform named ${name}`);
        }
        const view = makeStructuredView(definition);
        view.set(value);
        this.uniforms.get(name)?.destroy();
        this.uniforms.set(name, uploadBuffer(this.device, view.arrayBuffer, GPUBufferUsage.UNIFORM));
    }

    /** All that an entry point reads. A texture that is not given is one zero, which the shaders take for none. */
    bind(pipeline: GPUPipelineBase, entryPoint: string, textures: Record<string, GPUTexture>): GPUBindGroup {
        const entries = (this.definitions.entryPoints[entryPoint]?.resources ?? []).map(({ name, entry }) => {
            const buffer = this.uniforms.get(name);
            const texture = textures[name] ?? this.zeros[entry.texture?.sampleType === 'uint' ? 'uint' : 'float'];
            return { binding: entry.binding, resource: buffer ? { buffer } : texture.createView() };
        });
        return this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    }
}
