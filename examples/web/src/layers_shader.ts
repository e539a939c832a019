// Runs the library's shaders/layers.wgsl, which surveys the ground on the GPU.

import code from '../../../shaders/layers.wgsl';
import { createTexture, ShaderFile } from './shader_file';

const workgroupSide = 8;

export class LayersShader {
    private readonly file: ShaderFile;
    private readonly pipelines = new Map<string, GPUComputePipeline>();

    constructor(private readonly device: GPUDevice) {
        this.file = new ShaderFile(device, 'layers.wgsl', code);
        // As on the CPU: heights in tiles, and the default `BuildabilityOptions`.
        this.file.setUniform('slope_scale', [100 / 8]);
        this.file.setUniform('building', { easy_slope: 5, max_slope: 15, flood_level: -3e38, max_flood_depth: 1 });
    }

    /** The caller owns both textures. */
    survey(heights: GPUTexture): Record<'slope' | 'buildability', GPUTexture> {
        const slope = this.run('measure_slope', heights, {});
        const buildability = this.run('rate_buildability', heights, { slope, filled: heights, sea_passes: heights });
        return { slope, buildability };
    }

    private run(entryPoint: string, heights: GPUTexture, others: Record<string, GPUTexture>): GPUTexture {
        const { device, file } = this;
        const { width, height } = heights;
        const pipeline = this.pipelines.get(entryPoint) ??
            device.createComputePipeline({ layout: 'auto', compute: { module: file.module, entryPoint } });
        this.pipelines.set(entryPoint, pipeline);

        const layer = createTexture(device, 'r32float', width, height, GPUTextureUsage.STORAGE_BINDING);
        const encoder = device.createCommandEncoder();
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, file.bind(pipeline, entryPoint, { heights, layer, ...others }));
        pass.dispatchWorkgroups(Math.ceil(width / workgroupSide), Math.ceil(height / workgroupSide));
        pass.end();
        device.queue.submit([encoder.finish()]);
        return layer;
    }
}
