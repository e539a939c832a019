// The library, as wasm/exports.cpp offers it. x is east, y north and z up, in tiles.

export const layers = ['natural', 'levels', 'walk', 'slope', 'buildability'] as const;
export type Layer = (typeof layers)[number];

export interface Point { x: number; y: number; z: number }
export interface Tile { column: number; row: number }

/** A yes or no is 1 or 0. */
export interface Hit extends Point, Tile {
    level: number;
    isWall: number;
    isRamp: number;
    isSeen: number;
    slope: number;
    metresOfWater: number;
}

export type State = Record<'width' | 'height' | `${'ground' | 'water' | 'unit'}Revision`, number> &
    Record<`unit${'X' | 'Y' | 'Z' | 'Level'}` | 'stepsLeft' | 'undos' | 'redos' | 'isFlowing' | 'cubicMetres', number> &
    Partial<Record<`lookout${'X' | 'Y' | 'Z'}`, number>>;

export interface Mesh {
    positions: Float32Array<ArrayBuffer>;
    normals: Float32Array<ArrayBuffer>;
    indices: Uint32Array<ArrayBuffer>;
    /** These come first, and the rest are walls. */
    groundTriangles: number;
}

export interface WaterMesh extends Mesh { depths: Float32Array<ArrayBuffer> }

/** The ground at each corner, and at the middle of each tile. */
export type Survey = Record<'heights' | 'middles', Float32Array<ArrayBuffer>> & Record<'low' | 'high', number>;

export interface Pixels { values: Uint16Array; width: number; height: number; channels: number; white: number }

/** The shrunk size is that of the file, or 0 if it was kept. */
export type Opened = Record<'shrunkWidth' | 'shrunkHeight' | 'fromColours', number>;

type Reply = Record<string, number>;
type Call = (...values: (number | bigint)[]) => number;

// The numbers of the library's enumerators never change.
const cliffTool = { raise: 0, lower: 1 };
const brushTool = { push: 0, pull: 1 };

/** A call that the library refuses throws its message. Arrays are copies, since its memory moves as it grows. */
export class Library {
    private constructor(private readonly exports: WebAssembly.Exports) {}

    static async create(wasm: ArrayBuffer): Promise<Library> {
        const module = await WebAssembly.compile(wasm);
        // The library makes no system calls. These are the C runtime's, for when it aborts.
        const imports: Record<string, WebAssembly.ModuleImports> = {};
        for (const { module: owner, name } of WebAssembly.Module.imports(module)) {
            (imports[owner] ??= {})[name] = () => {
                if (name !== 'emscripten_notify_memory_growth') {
                    throw new Error(`the library stopped, in ${name}`);
                }
            };
        }
        const library = new Library((await WebAssembly.instantiate(module, imports)).exports);
        (library.exports._initialize as Call)();
        return library;
    }

    generate(seed: bigint, symmetry: number, side: number): void { this.call('generate', seed, symmetry, side); }
    terrace(): void { this.call('terrace'); }

    readFile(bytes: Uint8Array, name: string): Opened {
        const letters = new TextEncoder().encode(name);
        const room = this.makeRoom(bytes.length + letters.length);
        room.set(bytes);
        room.set(letters, bytes.length);
        return this.call('read_file', bytes.length, letters.length) as Opened;
    }

    readPixels({ values, width, height, channels, white }: Pixels, encoding: number): Opened {
        this.makeRoom(values.byteLength).set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
        return this.call('read_pixels', width, height, channels, white, encoding) as Opened;
    }

    state(): State { return this.call('state') as State; }

    pick(from: Point, toward: Point): Hit | undefined {
        const reply: Partial<Hit> = this.call('pick', from.x, from.y, from.z, toward.x, toward.y, toward.z);
        return reply.x === undefined ? undefined : (reply as Hit);
    }

    /** Whether the unit can get all the way. */
    order({ column, row }: Tile): boolean { return this.call('order', column, row).arrives === 1; }

    paintCliffs({ column, row }: Tile, radius: number, tool: keyof typeof cliffTool, level: number): void {
        this.call('paint_cliffs', column, row, radius, cliffTool[tool], level);
    }

    sculpt({ x, y }: Point, radius: number, tool: keyof typeof brushTool, seconds: number): void {
        this.call('sculpt', x, y, radius, brushTool[tool], seconds);
    }

    carveRamp({ column, row }: Tile): void { this.call('carve_ramp', column, row); }
    endStroke(): void { this.call('end_stroke'); }
    undo(): void { this.call('undo'); }
    redo(): void { this.call('redo'); }
    pour({ x, y }: Point): void { this.call('pour', x, y); }
    drain(): void { this.call('drain'); }
    advance(seconds: number): void { this.call('advance', seconds); }

    groundMesh(): Mesh { return this.meshOf(this.call('ground_mesh')); }

    waterMesh(): WaterMesh {
        const reply = this.call('water_mesh');
        return { ...this.meshOf(reply), depths: this.floats(reply, 'depths') };
    }

    survey(): Survey {
        const reply = this.call('survey');
        return {
            ...(reply as Record<'low' | 'high', number>),
            heights: this.floats(reply, 'heights'),
            middles: this.floats(reply, 'middles'),
        };
    }

    /** RGBA for each tile: seen, ramp, route, blocked. */
    marks(): Uint8Array { return this.view(this.call('marks'), 'texels').slice(); }

    colours(layer: Layer): Uint8Array {
        return this.view(this.call('colours', layers.indexOf(layer)), 'texels').slice();
    }

    prepareBenchmark(job: number, withSimd: boolean): void { this.call('prepare_benchmark', job, Number(withSimd)); }

    /** Returns the rays or tiles of one run. */
    runBenchmark(runs: number): number { return this.call('run_benchmark', runs).each ?? NaN; }
    benchmarkAnswer(): number { return this.call('benchmark_answer').meanDistance ?? NaN; }

    private get memory(): ArrayBuffer { return (this.exports.memory as WebAssembly.Memory).buffer; }

    private call(name: string, ...values: Parameters<Call>): Reply {
        const worked = (this.exports[name] as Call)(...values);
        const rest = new Uint8Array(this.memory, (this.exports.reply as Call)());
        const text = new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
        if (!worked) {
            throw new Error(text);
        }
        return JSON.parse(text) as Reply;
    }

    private view(reply: Reply, name: string): Uint8Array<ArrayBuffer> {
        return new Uint8Array(this.memory, reply[name], reply[`${name}Bytes`]);
    }

    private floats(reply: Reply, name: string): Float32Array<ArrayBuffer> {
        return new Float32Array(this.view(reply, name).slice().buffer);
    }

    private makeRoom(bytes: number): Uint8Array { return this.view(this.call('make_room', bytes), 'room'); }

    private meshOf(reply: Reply): Mesh {
        return {
            positions: this.floats(reply, 'positions'),
            normals: this.floats(reply, 'normals'),
            indices: new Uint32Array(this.view(reply, 'indices').slice().buffer),
            groundTriangles: reply.groundTriangles ?? 0,
        };
    }
}
