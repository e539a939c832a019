/** The bundler reads a shader as text. */
declare module '*.wgsl' {
    const code: string;
    export default code;
}

/** The bytes of each large file. The bundler fills it in, since a server that compresses does not say. */
declare const downloadBytes: Record<'playground.js' | 'elevation.wasm', number>;

// TypeScript has WebGPU's interfaces, and not its flags.
declare const GPUBufferUsage: Record<'COPY_DST' | 'INDEX' | 'UNIFORM' | 'VERTEX', number>;
declare const GPUTextureUsage: Record<'COPY_DST' | 'RENDER_ATTACHMENT' | 'STORAGE_BINDING' | 'TEXTURE_BINDING', number>;
