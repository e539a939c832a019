// How the ground, its cliffs and the water look, in three.js's shading language, which serves WebGPU and WebGL2.

import {
    attribute, color, float, fwidth, mix, normalWorldGeometry, positionWorld, screenUV, smoothstep, texture, uniform,
    vec2, vec3,
} from 'three/tsl';
import {
    DataTexture, DoubleSide, LinearFilter, MeshLambertNodeMaterial, MeshPhongNodeMaterial, RepeatWrapping,
    SRGBColorSpace, Vector2, type Node, type Texture,
} from 'three/webgpu';

import { bareGrey, contourInterval, isTintedByShader, type Look } from './ground_shader';
import type { Hit, Survey } from './library';

type Float = Node<'float'>;
type Colour = Node<'vec3'>;

const rgb = (hex: number): Colour => color(hex).rgb;

function createTexture(texels: Uint8Array, width: number, settings: Partial<Texture> = {}): DataTexture {
    const made = new DataTexture(texels, width, texels.length / 4 / width);
    return Object.assign(made, settings, { needsUpdate: true });
}

const smooth = { minFilter: LinearFilter, magFilter: LinearFilter } as const;

function createNoise(): DataTexture {
    let state = 1;
    const texels = new Uint8Array(64 * 64 * 4).map(() => (state = (state * 48271) % 2147483647) >> 8);
    return createTexture(texels, 64, { ...smooth, wrapS: RepeatWrapping, wrapT: RepeatWrapping });
}

/** How much of a pixel lies on a line where `value` is 0. */
const onLine = (value: Float, perPixel: Float, pixelsWide: number): Float =>
    float(pixelsWide / 2 + 0.5).sub(value.abs().div(perPixel.max(1e-6))).saturate();

/** The same at each whole `value`. Lines fade before they crowd, and level ground has none. */
function onEachLine(value: Float): Float {
    const perPixel = fwidth(value);
    const fade = smoothstep(0.15, 0.4, perPixel).oneMinus().mul(smoothstep(0, 1e-4, perPixel));
    return onLine(value.sub(value.round()), perPixel, 1).mul(fade);
}

export class Materials {
    readonly ground = new MeshLambertNodeMaterial({ shadowSide: DoubleSide });
    readonly walls = new MeshLambertNodeMaterial({ shadowSide: DoubleSide });
    readonly water = new MeshPhongNodeMaterial({ transparent: true, shininess: 60, specular: 0x445566 });

    private readonly size = uniform(new Vector2(1, 1));
    private readonly lowAndSpan = uniform(new Vector2(0, 1));
    private readonly cursor = uniform(new Vector2());
    private readonly cursorTile = uniform(new Vector2());
    private readonly cursorRadius = uniform(0);
    private readonly hasSight = uniform(1);
    private readonly hasContours = uniform(0);
    private readonly hasGrid = uniform(0);
    private readonly isTinted = uniform(0);

    private readonly noise = createNoise();
    private readonly place = positionWorld.xy.div(this.size);
    private readonly marks = texture(createTexture(new Uint8Array(4), 1, smooth), this.place);
    private readonly colours = texture(createTexture(new Uint8Array(4), 1, { colorSpace: SRGBColorSpace }), this.place);
    private readonly shaded?: ReturnType<typeof texture>;

    /** `shaded` is what ground.wgsl drew. WebGL2 has none, and draws the contours and the grid here. */
    constructor(shaded?: Texture) {
        let ground = mix(this.naturalGround(), this.colours.rgb, this.colours.a);
        if (shaded) {
            const picture = texture(shaded, screenUV);
            this.shaded = picture;
            ground = mix(ground.div(bareGrey ** 2.2), vec3(1), this.isTinted).mul(picture.rgb);
        } else {
            const grid = onEachLine(positionWorld.x).max(onEachLine(positionWorld.y)).mul(this.hasGrid);
            const contour = onEachLine(positionWorld.z.div(contourInterval)).mul(this.hasContours);
            ground = ground.mul(contour.mul(-0.5).add(1)).mul(grid.mul(0.6).add(1));
        }
        this.ground.colorNode = this.withGame(ground);

        const strata = this.grain(vec2(positionWorld.x.add(positionWorld.y).mul(0.4), positionWorld.z.mul(4)));
        this.walls.colorNode = this.inSight(mix(rgb(0x8a7562), rgb(0xb8a084), strata));

        const metres = attribute<'float'>('depth', 'float');
        const foam = smoothstep(0.05, 0.5, normalWorldGeometry.z.oneMinus());
        this.water.colorNode = mix(mix(rgb(0x4fb4e0), rgb(0x155fb0), smoothstep(0, 2.5, metres)), rgb(0xd8f0ff), foam);
        this.water.opacityNode = smoothstep(0, 0.25, metres).mul(0.55).add(0.3);
    }

    setMap(width: number, height: number, { low, high }: Survey): void {
        this.size.value.set(width, height);
        this.lowAndSpan.value.set(low, Math.max(high - low, 4));
    }

    setLook({ layer, hasSight, hasContours, hasGrid }: Look): void {
        this.isTinted.value = Number(isTintedByShader(layer));
        this.hasSight.value = Number(hasSight);
        this.hasContours.value = Number(hasContours);
        this.hasGrid.value = Number(hasGrid);
    }

    setCursor(hit: Hit | undefined, radius: number): void {
        const nowhere = -1e4;
        this.cursor.value.set(hit?.x ?? nowhere, hit?.y ?? nowhere);
        this.cursorTile.value.set(hit?.column ?? nowhere, hit?.row ?? nowhere);
        this.cursorRadius.value = radius;
    }

    setMarks(texels: Uint8Array): void { this.replace(this.marks, texels, smooth); }
    setColours(texels: Uint8Array): void { this.replace(this.colours, texels, { colorSpace: SRGBColorSpace }); }

    setShaded(picture: Texture): void {
        if (this.shaded) {
            this.shaded.value = picture;
        }
    }

    private replace(node: { value: Texture }, texels: Uint8Array, settings: Partial<Texture>): void {
        node.value.dispose();
        node.value = createTexture(texels, this.size.value.x, settings);
    }

    /** From 0 to 1, with a bump at each whole number. */
    private grain(at: Node<'vec2'>): Float { return texture(this.noise, at.div(64)).r; }

    private naturalGround(): Colour {
        const patches = this.grain(positionWorld.xy.mul(0.3));
        const height = positionWorld.z.sub(this.lowAndSpan.x).div(this.lowAndSpan.y).add(patches.sub(0.5).mul(0.1));
        let colour = mix(rgb(0x3f7a4a), rgb(0x7fa650), smoothstep(0, 0.45, height));
        colour = mix(colour, rgb(0xbdb76b), smoothstep(0.45, 0.85, height));
        colour = mix(colour, rgb(0xe6dcc0), smoothstep(0.85, 1.2, height));
        colour = mix(colour, rgb(0x8a7a68), smoothstep(0.15, 0.4, normalWorldGeometry.z.oneMinus()));
        colour = mix(colour, rgb(0x55504a), smoothstep(0.4, 0.6, this.marks.a));
        colour = mix(colour, rgb(0xdcb678), smoothstep(0.3, 0.6, this.marks.g));
        return colour.mul(this.grain(positionWorld.xy.mul(2.3)).mul(0.12).add(0.94));
    }

    private inSight(colour: Colour): Colour {
        const unseen = smoothstep(0.3, 0.7, this.marks.r).oneMinus().mul(this.hasSight);
        return colour.mul(mix(vec3(1), vec3(0.42, 0.47, 0.6), unseen));
    }

    /** Adds the unit's sight and route, and the cursor. */
    private withGame(ground: Colour): Colour {
        const at = positionWorld.xy;
        const perPixel = fwidth(at).length().mul(0.7);
        const dot = smoothstep(0.16, 0.24, at.fract().sub(0.5).length()).oneMinus().mul(this.marks.b.round());
        const fromTile = at.sub(this.cursorTile).sub(0.5).abs();
        const onTile = smoothstep(0.46, 0.54, fromTile.x.max(fromTile.y)).oneMinus().mul(0.7);
        const ring = onLine(at.distance(this.cursor).sub(this.cursorRadius), perPixel, 2);
        return mix(this.inSight(ground), vec3(1), dot.max(onTile).max(ring.mul(this.cursorRadius.saturate())));
    }
}
