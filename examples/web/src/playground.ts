// Joins the library, the scene and the page. A frame is drawn only when something has changed.

import { clearBenchmarks, runBenchmarks } from './benchmarks';
import type { Look } from './ground_shader';
import { Library, type Hit, type Layer, type State } from './library';
import { Maps } from './maps';
import { button, canvas, giveUp, input, messageOf, notify, part, radios, write } from './page';
import { Scene } from './scene';
import { tools, type Stroke, type Tool } from './tools';

/** The words at the two ends of each layer's scale. */
const legends: Record<Layer, [string, string]> = {
    natural: ['Low ground', 'High ground'],
    levels: ['Level 0', 'The top level'],
    walk: ['Near the unit', 'A long walk'],
    slope: ['Under 5%', 'Over 15%'],
    buildability: ['Too steep', 'Easy to build on'],
};

/** After a longer wait than this the game slows down, and does not jump. */
const longestFrameSeconds = 0.4;

const chosen = (id: string): string | undefined => radios(id).find((radio) => radio.checked)?.value;

const notifyOfRefusal = (error: unknown): void => notify(`That did not work: ${messageOf(error)}`);

function readLook(): Look {
    return {
        layer: chosen('layers') as Layer,
        hasSight: input('sight').checked,
        hasContours: input('contours').checked,
        hasGrid: input('grid').checked,
    };
}

function describe(hit: Hit | undefined): string {
    if (!hit) {
        return 'point at the map';
    }
    return [
        `${hit.isWall ? 'cliff' : hit.isRamp ? 'ramp' : 'ground'} at ${hit.column}, ${hit.row}`,
        `level ${hit.level}`,
        `height ${hit.z.toFixed(2)}`,
        `slope ${hit.slope.toFixed(0)}%`,
        hit.isSeen ? 'seen' : 'unseen',
        ...(hit.metresOfWater >= 0.01 ? [`${hit.metresOfWater.toFixed(2)} m deep`] : []),
    ].join(' · ');
}

class Playground {
    readonly maps: Maps;

    private tool: Tool = tools.walk;
    private look = readLook();
    private pointer?: { x: number; y: number };
    private pointerHasMoved = false;
    private stroke?: Stroke;
    private isWaiting = false;
    /** When the last frame was, while one follows another. */
    private lastFrame?: number;
    private tilesSeen = 0;
    private showsLookout = false;

    constructor(private readonly library: Library, private readonly scene: Scene) {
        this.maps = new Maps(library, (framing) => {
            this.stroke = undefined;
            this.showsLookout = true;
            clearBenchmarks();
            scene.frame(library.state(), framing);
            this.requestFrame();
        });
        this.listenToPanels();
        this.listenToPointer();
        addEventListener('keydown', (event) => this.onKey(event));
        this.readPanels();
    }

    /** Once there is a map. */
    begin(): void {
        this.drawFrame(0);
        canvas.focus();
        this.scene.controls.addEventListener('change', () => this.requestFrame());
        new ResizeObserver(() => this.requestFrame()).observe(canvas);
    }

    private get radius(): number {
        return this.tool.radius === 'brush' ? input('radius').valueAsNumber + 0.5 : this.tool.radius;
    }

    private listenToPanels(): void {
        for (const id of ['tools', 'layers', 'sight', 'contours', 'grid']) {
            part(id).addEventListener('change', () => this.act(() => this.readPanels()));
        }
        button('undo').addEventListener('click', () => this.act(() => this.library.undo()));
        button('redo').addEventListener('click', () => this.act(() => this.library.redo()));
        button('drain').addEventListener('click', () => this.act(() => this.library.drain()));
        button('benchmark').addEventListener('click', () => void runBenchmarks(this.library));
    }

    private readPanels(): void {
        this.tool = tools[chosen('tools') as keyof typeof tools];
        this.look = readLook();
        this.scene.isLooking = this.tool === tools.look;
        write('hint', this.tool.hint);
        part('brush').hidden = this.tool.radius !== 'brush';
        part('drain').hidden = this.tool !== tools.water;
        part('legend').dataset.layer = this.look.layer;
        write('legend-low', legends[this.look.layer][0]);
        write('legend-high', legends[this.look.layer][1]);
    }

    private listenToPointer(): void {
        const follow = (event: PointerEvent): void => {
            this.pointer = event.type === 'pointerleave' ? undefined : { x: event.offsetX, y: event.offsetY };
            this.pointerHasMoved = true;
            this.requestFrame();
        };
        // The arrow keys go to the map, unless a seed is being typed.
        canvas.addEventListener('pointerenter', () => {
            if (document.activeElement !== input('seed')) {
                canvas.focus();
            }
        });
        canvas.addEventListener('pointermove', follow);
        canvas.addEventListener('pointerleave', follow);
        canvas.addEventListener('pointerdown', (event) => {
            this.endStroke();
            follow(event);
            const hit = this.pick();
            if (hit && event.button === 0 && event.isPrimary) {
                const stroke = { start: hit, last: hit, radius: input('radius').valueAsNumber, lowers: event.shiftKey };
                this.stroke = stroke;
                this.pointerHasMoved = false;
                this.showsLookout &&= this.tool !== tools.walk;
                canvas.focus();
                this.act(() => this.tool.press?.(this.library, stroke));
            }
        });
        addEventListener('pointerup', () => this.endStroke());
        addEventListener('pointercancel', () => this.endStroke());
        addEventListener('blur', () => this.endStroke());
    }

    private onKey(event: KeyboardEvent): void {
        if (event.target === input('seed') || this.stroke) {
            return;
        }
        const key = event.key.toLowerCase();
        if (!event.ctrlKey && !event.metaKey) {
            radios('tools')[Number(key) - 1]?.click();
        } else if (key === 'z' || key === 'y') {
            event.preventDefault();
            button(key === 'y' || event.shiftKey ? 'redo' : 'undo').click();
        }
    }

    /** Does what the user asked for, or says why not. */
    private act(work: () => void): void {
        notify();
        try {
            work();
        } catch (error) {
            notifyOfRefusal(error);
        }
        this.requestFrame();
    }

    private pick(): Hit | undefined {
        const { pointer, scene } = this;
        return pointer && this.library.pick(scene.camera.position, scene.rayThrough(pointer.x, pointer.y));
    }

    private continueStroke(seconds: number): void {
        const hit = this.stroke && (this.pointerHasMoved || this.tool.isSteady) ? this.pick() : undefined;
        if (this.stroke && hit) {
            try {
                this.tool.hold?.(this.library, this.stroke, hit, seconds);
            } catch (error) {
                notifyOfRefusal(error);
            }
            this.stroke.last = hit;
        }
        this.pointerHasMoved = false;
    }

    private endStroke(): void {
        if (this.stroke) {
            this.continueStroke(0); // The pointer may have moved since the last frame.
            this.stroke = undefined;
            this.library.endStroke();
            this.requestFrame();
        }
    }

    private requestFrame(): void {
        if (this.isWaiting) {
            return;
        }
        this.isWaiting = true;
        canvas.ariaBusy = 'true';
        requestAnimationFrame((now) => {
            const seconds = Math.min((now - (this.lastFrame ?? now)) / 1000, longestFrameSeconds);
            try {
                const goesOn = this.drawFrame(seconds);
                this.isWaiting = false;
                this.lastFrame = goesOn ? now : undefined;
                canvas.ariaBusy = 'false';
                if (goesOn) {
                    this.requestFrame();
                }
            } catch (error) {
                giveUp(`The playground has stopped: ${messageOf(error)}. Reload the page to go on.`);
            }
        });
    }

    /** Returns whether anything is still moving. */
    private drawFrame(seconds: number): boolean {
        this.scene.fitCanvas();
        this.continueStroke(seconds);
        this.library.advance(seconds);
        const state = this.library.state();
        this.tilesSeen = this.scene.update(this.library, state, this.look) ?? this.tilesSeen;
        const hit = this.pick();
        this.scene.draw(this.look, hit, this.radius);
        this.report(state, hit);
        return state.stepsLeft > 0 || state.isFlowing > 0 || (this.stroke !== undefined && this.tool.isSteady === true);
    }

    private report(state: State, hit: Hit | undefined): void {
        const doing = state.stepsLeft > 0 ? `${state.stepsLeft} steps to go` : 'standing';
        const place = `at ${Math.floor(state.unitX)}, ${Math.floor(state.unitY)}`;
        write('unit', `${place} · level ${state.unitLevel} · sees ${this.tilesSeen} tiles · ${doing}`);
        write('cursor', describe(hit));
        const volume = `${Math.ceil(state.cubicMetres)} m³ · ${state.isFlowing ? 'flowing' : 'still'}`;
        write('water', state.cubicMetres > 0 ? volume : 'none');
        button('undo').disabled = state.undos === 0;
        button('redo').disabled = state.redos === 0;

        const { lookoutX: x, lookoutY: y = 0, lookoutZ: z = 0 } = state;
        const isShown = this.showsLookout && this.tool === tools.walk && x !== undefined;
        const pixel = isShown ? this.scene.pixelOf({ x, y, z }) : undefined;
        part('lookout').hidden = !pixel;
        Object.assign(part('lookout').style, { left: `${pixel?.x ?? 0}px`, top: `${pixel?.y ?? 0}px` });
    }
}

/** `progress` takes a share from 0 to 1. */
export async function start(wasm: ArrayBuffer, progress: (stage: string, share: number) => Promise<void>) {
    await progress('Compiling the library', 0);
    const library = await Library.create(wasm);
    await progress('Starting the GPU', 0.3);
    const scene = await Scene.create();
    write('renderer', scene.hasWebGpu ? 'WebGPU' : 'WebGL2');
    await progress('Making a map', 0.6);
    const playground = new Playground(library, scene);
    playground.maps.generate('unit');
    playground.begin();
}
