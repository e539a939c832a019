// The recipes for Jolt in docs/exporting.md, by rays. The program's `pick` says where each should land.
// Jolt's space is Frame::ogre: x east, y up and z south.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

import type JoltModule from 'jolt-physics';
import loadJolt from 'jolt-physics';

const Jolt = await loadJolt();
const noCollision = Jolt.HeightFieldShapeConstantValues.prototype.cNoCollisionValue;
const tileSize = 2;

// Starting Jolt registers its shapes.
const world = new Jolt.JoltSettings();
world.mBroadPhaseLayerInterface = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
world.mObjectLayerPairFilter = new Jolt.ObjectLayerPairFilterTable(1);
world.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(
    world.mBroadPhaseLayerInterface, 1, world.mObjectLayerPairFilter, 1);
new Jolt.JoltInterface(world);

const folder = mkdtempSync(join(tmpdir(), 'elevation-jolt-'));
process.on('exit', () => {
    rmSync(folder, { recursive: true });
});

function elevation(command: string, input = ''): string {
    const program = process.env.ELEVATION_PROGRAM ?? 'elevation';
    return execFileSync(program, command.split(' '), { cwd: folder, input, encoding: 'utf8', stdio: 'pipe' });
}

/** An origin and a direction, in the map's space. */
type Ray = [number, number, number, number, number, number];

/** Heights in tiles, at the corners of `width` by `height` tiles. NaN is missing. */
interface Ground {
    width: number;
    height: number;
    at: (x: number, y: number) => number;
}

/** Neighbours differ by up to a tile, on a slope that spans `rise`. */
function bumps(width: number, height: number, rise = 0): Ground {
    return { width, height, at: (x, y) => ((x * x * 31 + y * 17 + x * y * 7) % 64) / 64 + (rise * x) / width };
}

function save(ground: Ground): string {
    const lines = [`ncols ${ground.width + 1}`, `nrows ${ground.height + 1}`, 'cellsize 1', 'nodata_value -9'];
    for (let y = ground.height; y >= 0; --y) {
        const row = Array.from({ length: ground.width + 1 }, (_, x) => ground.at(x, y));
        lines.push(row.map((height) => (Number.isNaN(height) ? -9 : height)).join(' '));
    }
    writeFileSync(join(folder, 'ground.asc'), lines.join('\n'));
    return 'ground.asc';
}

/** Four fall on each tile, on both sides of both diagonals. */
function raysOver(width: number, height: number, lean = 0): Ray[] {
    const within = [[0.45, 0.2], [0.8, 0.45], [0.55, 0.8], [0.2, 0.55]] as const;
    return Array.from({ length: width * height }).flatMap((_, i) =>
        within.map(([u, v]): Ray => [(i % width) + u, Math.floor(i / width) + v, 12, lean, lean / 3, -1]));
}

/** A body with this shape, at the origin. */
function placed(settings: JoltModule.ShapeSettings, turn = 0): JoltModule.TransformedShape {
    const made = settings.Create();
    if (made.HasError()) {
        throw new Error(made.GetError().c_str());
    }
    const body = new Jolt.TransformedShape();
    body.mShape = made.Get();
    const rotation = Jolt.Quat.prototype.sRotation(new Jolt.Vec3(0, 1, 0), turn);
    body.SetWorldTransform(new Jolt.RVec3(0, 0, 0), rotation, new Jolt.Vec3(1, 1, 1));
    return body;
}

/** `sample` takes Jolt's own column and row. */
function samplesOf(count: number, sample: (x: number, y: number) => number): JoltModule.HeightFieldShapeSettings {
    const settings = new Jolt.HeightFieldShapeSettings();
    settings.mSampleCount = count;
    settings.mScale = new Jolt.Vec3(tileSize, tileSize, tileSize);
    for (let i = 0; i < count * count; ++i) {
        const height = sample(i % count, Math.floor(i / count));
        settings.mHeightSamples.push_back(Number.isNaN(height) ? noCollision : height);
    }
    return settings;
}

/** The recipe: transposed, padded to a square, and turned a quarter about y. */
function heightField(ground: Ground, { bits = 8, least = 4 } = {}): JoltModule.TransformedShape {
    const count = Math.max(ground.width + 1, ground.height + 1, least);
    const settings = samplesOf(count, (y, x) => (x <= ground.width && y <= ground.height ? ground.at(x, y) : NaN));
    settings.mBitsPerSample = bits;
    return placed(settings, Math.PI / 2);
}

/** The height at which each ray lands, in tiles. NaN for a miss. */
function cast(body: JoltModule.TransformedShape, rays: Ray[]): number[] {
    const reach = 30;
    const ray = new Jolt.RRayCast();
    const hit = new Jolt.RayCastResult();
    return rays.map(([x, y, z, east, north, up]) => {
        ray.mOrigin.Set(x * tileSize, z * tileSize, -y * tileSize);
        ray.mDirection.Set(east * reach * tileSize, up * reach * tileSize, -north * reach * tileSize);
        hit.mFraction = 1;
        body.CastRay(ray, hit);
        return hit.mFraction < 1 ? z + up * reach * hit.mFraction : NaN;
    });
}

function compare(body: JoltModule.TransformedShape, map: string, rays: Ray[]) {
    const picks = elevation(`pick ${map}`, rays.map((ray) => ray.join(' ')).join('\n')).trim().split('\n');
    assert.equal(picks.length, rays.length);
    const outcome = { worst: 0, onlyJolt: 0, onlyOurs: 0, neither: 0 };
    cast(body, rays).forEach((height, i) => {
        const ours = Number(picks[i]?.split(' ')[2]);
        if (Number.isNaN(ours)) {
            ++outcome[Number.isNaN(height) ? 'neither' : 'onlyJolt'];
        } else if (Number.isNaN(height)) {
            ++outcome.onlyOurs;
        } else {
            outcome.worst = Math.max(outcome.worst, Math.abs(height - ours));
        }
    });
    return outcome;
}

await test('a height field that is transposed and turned has our triangles, at any size', (t) => {
    for (const [width, height] of [[16, 16], [21, 6], [5, 12], [1, 1]] as const) {
        const ground = bumps(width, height);
        const { worst, ...misses } = compare(heightField(ground), save(ground), raysOver(width + 2, height + 2));
        t.diagnostic(`${width} x ${height}: ${worst} tiles off`);
        assert.ok(worst < 1 / 500);
        assert.deepEqual(misses, { onlyJolt: 0, onlyOurs: 0, neither: 4 * (2 * width + 2 * height + 4) });
    }
    assert.throws(() => heightField(bumps(1, 1), { least: 2 }), /Sample count too low/);
});

await test('with the north row first, its diagonals run the other way', () => {
    const ground = bumps(15, 15);
    const settings = samplesOf(16, (x, row) => ground.at(x, 15 - row));
    settings.mOffset = new Jolt.Vec3(0, 0, -15 * tileSize);
    const { worst, onlyOurs } = compare(placed(settings), save(ground), raysOver(15, 15));
    assert.ok(worst > 0.1 && onlyOurs === 0);
});

await test('it is off by half a step of its bits across the relief of a block, and one of 16 across all', (t) => {
    const ground = bumps(20, 20, 10);
    const blockRelief = 1 + (2 * 10) / 20;
    for (const bits of [4, 8, 16]) {
        const { worst } = compare(heightField(ground, { bits }), save(ground), raysOver(20, 20));
        const bound = blockRelief / (2 ** bits - 1) / 2 + 11 / 65534;
        t.diagnostic(`${bits} bits: ${worst} tiles off, of ${bound}`);
        assert.ok(worst <= bound && worst > bound / 20);
    }
});

await test('a missing height takes six triangles from it, of our eight', () => {
    const whole = bumps(8, 8);
    const ground = { ...whole, at: (x: number, y: number) => (x === 3 && y === 5 ? NaN : whole.at(x, y)) };
    const { worst, ...misses } = compare(heightField(ground), save(ground), raysOver(8, 8));
    assert.ok(worst < 1 / 500);
    assert.deepEqual(misses, { onlyJolt: 4, onlyOurs: 0, neither: 12 });
});

await test('a mesh shape has our cliffs and our holes', (t) => {
    elevation('generate --seed 7 --size 64x64 -o cliffs.elev');
    const whole = bumps(8, 8);
    const holed = save({ ...whole, at: (x, y) => (x === 3 && y === 5 ? NaN : whole.at(x, y)) });
    for (const [map, rays, misses] of [['cliffs.elev', raysOver(40, 40, 1), 0], [holed, raysOver(8, 8), 16]] as const) {
        elevation(`mesh ${map} --frame ogre --tile-size ${tileSize} -o ground.obj`);
        const settings = new Jolt.MeshShapeSettings();
        for (const line of readFileSync(join(folder, 'ground.obj'), 'utf8').split('\n')) {
            const [a = 0, b = 0, c = 0] = line.split(' ').slice(1).map(parseFloat);
            if (line.startsWith('v ')) {
                settings.mTriangleVertices.push_back(new Jolt.Float3(a, b, c));
            } else if (line.startsWith('f ')) {
                settings.mIndexedTriangles.push_back(new Jolt.IndexedTriangle(a - 1, b - 1, c - 1, 0));
            }
        }
        const { worst, ...others } = compare(placed(settings), map, rays);
        t.diagnostic(`${map}: ${worst} tiles off`);
        assert.ok(worst < 1e-3);
        assert.deepEqual(others, { onlyJolt: 0, onlyOurs: 0, neither: misses });
    }
});
