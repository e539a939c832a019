// The three.js scene. It fetches from the library whatever has changed, and draws when it is asked to.

import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import * as three from 'three/webgpu';

import { GroundShader, isTintedByShader, type Look } from './ground_shader';
import type { Hit, Library, Mesh, Point, State } from './library';
import type { Framing } from './maps';
import { Materials } from './materials';
import { canvas, giveUp } from './page';
import { plinthOf } from './plinth';

const switches = new URLSearchParams(location.search);

/** A quarter of the pixels, and no antialiasing: for a slow GPU. */
const isDraft = switches.has('draft');

function replaceGeometry(object: three.Mesh, { positions, normals, indices }: Mesh): three.BufferGeometry {
    object.geometry.dispose();
    object.geometry = new three.BufferGeometry()
        .setAttribute('position', new three.BufferAttribute(positions, 3))
        .setAttribute('normal', new three.BufferAttribute(normals, 3))
        .setIndex(new three.BufferAttribute(indices, 1));
    object.visible = indices.length > 0;
    return object.geometry;
}

function createUnit(): three.Group {
    const paint = new three.MeshLambertNodeMaterial({ color: 0xff4a1c, emissive: 0x661400 });
    const body = new three.ConeGeometry(0.6, 1.7, 20).rotateX(Math.PI / 2).translate(0, 0, 0.8);
    const head = new three.SphereGeometry(0.42, 16, 12).translate(0, 0, 1.7);
    return new three.Group().add(new three.Mesh(body, paint), new three.Mesh(head, paint));
}

/** Nothing if the browser has no WebGPU, or if the address ends in `?webgl2`. */
async function requestDevice(): Promise<GPUDevice | undefined> {
    if (!('gpu' in navigator) || switches.has('webgl2')) {
        return undefined;
    }
    const adapter = await navigator.gpu.requestAdapter();
    return adapter?.requestDevice().catch(() => undefined);
}

export class Scene {
    readonly camera = new three.PerspectiveCamera(35, 1, 1, 3000);
    readonly controls: OrbitControls;

    private readonly root = new three.Scene();
    private readonly sun = new three.DirectionalLight(0xfff1dc, 2.7);
    private readonly materials: Materials;
    private readonly ground: three.Mesh;
    private readonly plinth: three.Mesh;
    private readonly water: three.Mesh;
    private readonly unit = createUnit();
    private drawn?: { state: State; look: Look };
    private hasMoved = true;

    private constructor(private readonly renderer: three.WebGPURenderer, private readonly shader?: GroundShader) {
        this.materials = new Materials(shader?.picture);
        this.ground = new three.Mesh(undefined, [this.materials.ground, this.materials.walls]);
        this.plinth = new three.Mesh(undefined, this.materials.walls);
        this.water = new three.Mesh(undefined, this.materials.water);
        this.ground.frustumCulled = this.water.frustumCulled = false;
        this.ground.castShadow = this.ground.receiveShadow = this.sun.castShadow = true;
        Object.assign(this.sun.shadow, { autoUpdate: false, normalBias: 0.2, bias: -0.0005 });
        this.sun.shadow.mapSize.setScalar(isDraft ? 768 : 2048);
        renderer.shadowMap.enabled = true;
        renderer.setClearColor(0x222e39);

        const sky = new three.HemisphereLight(0xcfe0ff, 0xd8c8b0, 1.6);
        sky.position.set(0, 0, 1);
        this.root.add(sky, this.sun, this.sun.target, this.ground, this.plinth, this.water, this.unit);

        this.camera.up.set(0, 0, 1);
        this.controls = new OrbitControls(this.camera, canvas);
        Object.assign(this.controls, {
            minDistance: 10, maxDistance: 900, maxPolarAngle: 1.45, screenSpacePanning: false, keyPanSpeed: 25,
        });
        this.controls.listenToKeyEvents(canvas);
        this.controls.addEventListener('change', () => (this.hasMoved = true));
    }

    static async create(): Promise<Scene> {
        const device = await requestDevice();
        const renderer = new three.WebGPURenderer({ canvas, antialias: !isDraft, device, forceWebGL: !device });
        renderer.onDeviceLost = () => giveUp('The browser has taken the GPU away. Reload the page to go on.');
        await renderer.init().catch((cause: unknown) => {
            throw new Error('this browser offers neither WebGPU nor WebGL2', { cause });
        });
        return new Scene(renderer, device && new GroundShader(device));
    }

    get hasWebGpu(): boolean { return this.shader !== undefined; }

    /** Whether the left button and one finger turn the map, and so are no tool's. */
    set isLooking(looks: boolean) {
        const { ROTATE, PAN } = three.MOUSE;
        this.controls.mouseButtons = { LEFT: looks ? ROTATE : null, MIDDLE: PAN, RIGHT: ROTATE };
        this.controls.touches = { ONE: looks ? three.TOUCH.ROTATE : null, TWO: three.TOUCH.DOLLY_PAN };
    }

    frame({ width, height, unitX, unitY, unitZ }: State, framing: Framing): void {
        const isWhole = framing === 'whole';
        const away = isWhole ? 2.2 * Math.max(width, height, 8) : 105;
        this.controls.target.set(isWhole ? width / 2 : unitX, isWhole ? height / 2 : unitY, unitZ);
        this.camera.position.set(0.25, -0.72, isWhole ? 0.55 : 0.7).setLength(away).add(this.controls.target);
        this.controls.update();
        this.hasMoved = true;
    }

    /** Before anything else in a frame. */
    fitCanvas(): void {
        const [width, height] = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
        const ratio = isDraft ? 0.5 : Math.min(devicePixelRatio, 2);
        const size = this.renderer.getSize(new three.Vector2());
        if (size.width !== width || size.height !== height || ratio !== this.renderer.getPixelRatio()) {
            this.renderer.setDrawingBufferSize(width, height, ratio);
            this.hasMoved = true;
        }
        this.camera.aspect = width / height;
        this.camera.coordinateSystem = this.renderer.coordinateSystem;
        this.camera.updateProjectionMatrix();
        this.camera.updateMatrixWorld();
    }

    /** The direction from the camera through a pixel of the canvas. */
    rayThrough(x: number, y: number): Point {
        const ahead = new three.Vector3((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight, 0.5);
        return ahead.unproject(this.camera).sub(this.camera.position);
    }

    /** Nothing if the point is behind the camera. */
    pixelOf(point: Point): three.Vector2 | undefined {
        const { x, y, z } = new three.Vector3().copy(point).project(this.camera);
        const pixel = new three.Vector2(((x + 1) / 2) * canvas.clientWidth, ((1 - y) / 2) * canvas.clientHeight);
        return z < 1 ? pixel : undefined;
    }

    /** Returns how many tiles the unit sees, if that may have changed. */
    update(library: Library, state: State, look: Look): number | undefined {
        const differs = (key: keyof State): boolean => state[key] !== this.drawn?.state[key];
        const [ground, water, unit] = [differs('groundRevision'), differs('waterRevision'), differs('unitRevision')];
        if (ground) {
            this.updateGround(library, state);
        }
        if (ground || water) {
            this.updateWater(library, state);
        }
        if (ground || look.layer !== this.drawn?.look.layer || (unit && look.layer === 'walk')) {
            const isLeftToShader = this.hasWebGpu && isTintedByShader(look.layer);
            this.materials.setColours(library.colours(isLeftToShader ? 'natural' : look.layer));
        }
        this.hasMoved ||= ground || water || look !== this.drawn?.look;
        this.materials.setLook(look);
        this.unit.position.set(state.unitX, state.unitY, state.unitZ);
        this.drawn = { state, look };
        if (!ground && !unit) {
            return undefined;
        }
        const marks = library.marks();
        this.materials.setMarks(marks);
        return marks.reduce((seen, mark, i) => (i % 4 === 0 && mark ? seen + 1 : seen), 0);
    }

    draw(look: Look, cursor: Hit | undefined, radius: number): void {
        if (this.shader && this.hasMoved) {
            this.shader.draw(this.camera, this.renderer.getDrawingBufferSize(new three.Vector2()), look);
            this.materials.setShaded(this.shader.picture);
        }
        this.hasMoved = false;
        this.materials.setCursor(cursor, radius);
        this.unit.scale.setScalar(Math.max(this.camera.position.distanceTo(this.unit.position) / 90, 1));
        this.renderer.render(this.root, this.camera);
    }

    private updateGround(library: Library, { width, height }: State): void {
        const mesh = library.groundMesh();
        const survey = library.survey();
        const geometry = replaceGeometry(this.ground, mesh);
        geometry.addGroup(0, 3 * mesh.groundTriangles, 0);
        if (mesh.indices.length > 3 * mesh.groundTriangles) {
            geometry.addGroup(3 * mesh.groundTriangles, mesh.indices.length - 3 * mesh.groundTriangles, 1);
        }
        replaceGeometry(this.plinth, plinthOf(mesh, width, height, survey.low - 3));
        this.materials.setMap(width, height, survey);
        this.shader?.setGround(mesh, survey, width);

        const reach = Math.hypot(width, height, survey.high - survey.low) / 2;
        const { camera } = this.sun.shadow;
        this.sun.target.position.set(width / 2, height / 2, (survey.low + survey.high) / 2);
        this.sun.position.set(-0.65, -0.35, 0.65).setLength(reach + 1).add(this.sun.target.position);
        Object.assign(camera, { left: -reach, right: reach, bottom: -reach, top: reach, far: 2 * reach + 2 });
        camera.updateProjectionMatrix();
        this.sun.shadow.needsUpdate = true;
    }

    private updateWater(library: Library, { width }: State): void {
        const mesh = library.waterMesh();
        const { positions, depths } = mesh;
        const whole = (i: number): number => Math.floor(positions[i] ?? 0);
        const metres = new Float32Array(positions.length / 3).map(
            (_, i) => depths[whole(3 * i + 1) * width + Math.min(whole(3 * i), width - 1)] ?? 0,
        );
        replaceGeometry(this.water, mesh).setAttribute('depth', new three.BufferAttribute(metres, 1));
        this.shader?.setWater(depths, width);
    }
}
