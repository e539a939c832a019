// What the drive does, in order. Each scene checks what the page says and what it draws.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { encode } from 'fast-png';

import { beside, check, type Colour, type Picture, type Pixel, type Player } from './player';

interface Setting { address: string; files: string; renderer: string }
type Scene = (player: Player, setting: Setting) => Promise<void>;

const isGrass = ([red, green, blue]: Colour): boolean => green > red && green > blue + 10;
const isUnit = ([red, green, blue]: Colour): boolean => red > 180 && red > 2 * green && red > 3 * blue;
const isFlat = ([red, green]: Colour): boolean => green > 140 && red < 70;
const isModerate = ([red, green, blue]: Colour): boolean => red > 170 && green > 160 && blue < 70;
const isWater = ([red, green, blue]: Colour): boolean => blue > 140 && blue > red + 40 && blue > green;

function findUnit(picture: Picture): Pixel {
    const pixels = picture.where(isUnit);
    check(pixels.length > 30, 'the unit to be drawn');
    const mean = (axis: keyof Pixel): number => pixels.reduce((sum, pixel) => sum + pixel[axis], 0) / pixels.length;
    return { x: mean('x'), y: mean('y') };
}

/** Where the page invites the first click. */
const findLookout = (player: Player): Promise<Pixel> =>
    player.page.locator('#lookout').evaluate((pin) => {
        const { x, y } = pin.getBoundingClientRect();
        return { x, y: y + 1 };
    });

async function pourAt(player: Player, spot: Pixel): Promise<void> {
    await player.press('5');
    await player.hold(spot, async () => parseFloat(await player.text('water')) > 1500, 'water on the map');
}

const load: Scene = async (player, { address, renderer }) => {
    const { page } = player;
    // The library is held back, so that the bar is seen part of the way.
    const held = new Promise<() => Promise<void>>((resolve) => {
        void page.route('**/elevation.wasm', (route) => resolve(() => route.continue()), { times: 1 });
    });
    await page.goto(`${address}?draft`, { waitUntil: 'commit' });
    await page.getByText(/Downloading: [\d.]+ of/).waitFor();
    const share = Number(await page.locator('#progress').getAttribute('value'));
    check(share > 0 && share < 0.8, `the bar to be part of the way, not at ${share}`);
    await player.look('loading');
    await (await held)();
    await page.locator('#progress').waitFor({ state: 'hidden' });
    check(await page.locator('#loading').isHidden(), `the page to start: ${await player.text('stage')}`);
    check((await player.text('renderer')) === renderer, `the page to draw with ${renderer}`);
    check((await player.lookAway('start')).where(isGrass).length > 20_000, 'ground on the canvas');
};

const generate: Scene = async (player) => {
    const enterSeed = async (seed: string): Promise<void> => {
        await player.page.getByLabel('Seed').click({ clickCount: 3 });
        await player.page.keyboard.type(seed);
        await player.press('Enter');
    };
    const first = await player.lookAway();
    await enterSeed('12');
    const second = await player.lookAway();
    check((await player.text('source')).startsWith('Seed 12:'), 'seed 12');
    check(second.changesFrom(first) > 20_000, 'another seed to draw another map');
    await player.page.getByLabel('Symmetry').focus();
    await player.press('ArrowDown');
    const quarters = await player.lookAway('generated');
    await player.press('ArrowUp');
    check((await player.lookAway()).changesFrom(quarters) > 10_000, 'another symmetry to draw another map');
    await enterSeed('1.5');
    check((await player.text('notice')).includes('whole number'), 'a bad seed to be explained');
    await enterSeed('7');
    check((await player.lookAway()).changesFrom(first) === 0, 'the first seed to draw the first map');
};

const climb: Scene = async (player) => {
    const target = await findLookout(player);
    const before = await player.lookAway();
    const [level, seen] = [await player.read('unit', 'level'), await player.read('unit', 'sees')];
    await player.hover(target);
    check((await player.read('cursor', 'level')) === level + 1, 'the pick to find the ground above the unit');
    check((await player.text('cursor')).includes('unseen'), 'high ground to be hidden from below');
    const lit = (await player.look('hover')).brightness(beside(target, 3, 0));
    check(lit > before.brightness(beside(target, 3, 0)) + 40, 'the picked tile to light up under the cursor');
    const tile = /at \d+, \d+ /.exec(await player.text('cursor'))?.[0] ?? 'no tile';

    await player.click(target);
    check((await player.text('unit')).startsWith(tile), `the unit to arrive ${tile}`);
    check((await player.read('unit', 'level')) === level + 1, 'the unit to have climbed');
    check((await player.read('unit', 'sees')) > seen * 1.2, 'the unit to see more from high ground');
    const after = await player.lookAway('high-ground');
    const unit = findUnit(after);
    check(Math.hypot(unit.x - target.x, unit.y - target.y) < 20, 'the unit to be drawn where it was sent');
    const revealed = after.where((_, at) => after.brightness(at) > before.brightness(at) + 18);
    check(revealed.length > 5000, 'the high ground to be drawn in sight');
};

const edit: Scene = async (player) => {
    const before = await player.lookAway();
    const spot = beside(findUnit(before), 100, 20);
    const under = async (word: string): Promise<number> => {
        await player.hover(spot);
        return player.read('cursor', word);
    };
    const level = await under('level');
    await player.press('2');
    await player.page.keyboard.down('Shift');
    await player.click(spot);
    await player.page.keyboard.up('Shift');
    check((await player.read('cursor', 'level')) === level - 1, 'the cliff brush to dig with Shift');
    await player.press('Control+z');
    await player.drag(spot, beside(spot, 60, 20));
    check((await under('level')) === level + 1, 'the cliff brush to raise the ground by a level');
    const raised = await player.lookAway('cliffs');
    check(raised.changesFrom(before) > 2000, 'the plateau to be drawn');

    await player.press('3');
    let wall = beside(spot, 30, 12);
    while (!(await player.text('cursor')).startsWith('cliff')) {
        wall = beside(wall, 0, 8);
        check(wall.y < spot.y + 80, 'the pick to find the new cliff');
        await player.hover(wall);
    }
    await player.click(wall);
    check((await player.text('cursor')).startsWith('ramp'), 'a ramp in place of the cliff');
    check((await player.lookAway()).changesFrom(raised) > 200, 'the ramp to be drawn');

    const height = await under('height');
    await player.press('4');
    await player.hold(spot, async () => (await player.read('cursor', 'height')) > height + 1.5, 'a hill to rise');
    const sculpted = await player.lookAway('sculpted');

    await player.press('Control+z');
    check((await under('height')) === height, 'undo to bring back the height');
    check((await player.lookAway()).changesFrom(sculpted) > 300, 'undo to take the hill from the picture');
    await player.press('Control+Shift+z');
    check((await player.lookAway()).changesFrom(sculpted) === 0, 'redo to draw the same hill');
    for (let stroke = 0; stroke < 3; stroke++) {
        await player.push('Undo');
    }
    check(await player.page.locator('#undo').isDisabled(), 'nothing more to undo');
    check((await player.lookAway()).changesFrom(before) === 0, 'undo to bring back the first picture');
};

const pour: Scene = async (player) => {
    const dry = await player.lookAway();
    const spot = beside(findUnit(dry), -30, 10);
    await pourAt(player, spot);
    check((await player.text('water')).includes('flowing'), 'the water to flow');
    const wet = (await player.look('water')).where(isWater);
    check(wet.some(({ x, y }) => Math.hypot(x - spot.x, y - spot.y) > 50), 'the water to be drawn spreading');
    check(wet.length > dry.where(isWater).length + 1500, 'a pool to be drawn');
    await player.push('Drain');
    check((await player.text('water')) === 'none', 'the water to be gone');
    check((await player.lookAway()).changesFrom(dry) === 0, 'dry ground to be drawn again');
    await player.press('1');
};

/** On WebGPU a shader finds the slope that is drawn, and the library the one that is read out. */
async function checkSlopeClasses(player: Player, picture: Picture): Promise<void> {
    for (const [isClass, least, most] of [[isFlat, 0, 5], [isModerate, 5, 10]] as const) {
        const isInside = (at: Pixel): boolean =>
            [-12, 0, 12].every((right) => [-9, 0, 9].every((down) => isClass(picture.at(beside(at, right, down)))));
        const pixel = picture.where((colour, at) => isClass(colour) && isInside(at)).pop();
        check(pixel !== undefined, `some ground to be drawn as ${least}% to ${most}%`);
        await player.hover(pixel);
        const slope = await player.read('cursor', 'slope');
        check(slope >= least && slope <= most, `ground of ${slope}% not to be drawn as ${least}% to ${most}%`);
    }
}

const switchLayers: Scene = async (player) => {
    let last = await player.lookAway();
    const signs: Record<string, (colour: Colour) => boolean> = {
        Sight: isGrass,
        Levels: ([red, green, blue]) => green > red + 40 && blue > red + 40,
        Walk: ([red, green, blue]) => red > green + 50 && blue > green,
        Slope: isModerate,
        Buildability: ([red, green, blue]) => green > red + 50 && blue > 70,
        Natural: isGrass,
        Contours: isGrass,
        Grid: isGrass,
    };
    for (const [label, isSign] of Object.entries(signs)) {
        await player.choose(label);
        const picture = await player.look(label.toLowerCase());
        check(picture.changesFrom(last) > 3000, `${label} to change the picture`);
        check(picture.where(isSign).length > 3000, `${label} to be drawn in its own colours`);
        if (label === 'Slope') {
            await checkSlopeClasses(player, picture);
        }
        last = picture;
    }
    await player.choose('Contours');
    await player.choose('Grid');
};

const moveCamera: Scene = async (player) => {
    const middle = { x: 650, y: 350 };
    const moves: Record<string, () => Promise<void>> = {
        'a right drag': () => player.drag(middle, beside(middle, 60, 0), 'right'),
        'an arrow key': () => player.press('ArrowLeft'),
        'the wheel': async () => {
            await player.page.mouse.move(middle.x, middle.y);
            await player.page.mouse.wheel(0, 600);
        },
        'a smaller window': () => player.page.setViewportSize({ width: 1000, height: 660 }),
    };
    let last = await player.lookAway();
    for (const [name, move] of Object.entries(moves)) {
        await move();
        const picture = await player.lookAway();
        check(picture.changesFrom(last) > 10_000 && picture.where(isGrass).length > 20_000, `${name} to move the map`);
        last = picture;
    }
};

const benchmark: Scene = async (player) => {
    await player.push('Run the benchmarks');
    await player.page.locator('#benchmark:enabled').waitFor();
    const times = await player.page.locator('#result-rows td').allTextContents();
    check(times.length === 6 && times.every((time) => parseFloat(time) > 0), `six times, not ${times.join(', ')}`);
    check((await player.text('verdict')).includes('agree'), 'the back ends to agree');
    await player.look('benchmarks');
};

/** A volcano, all in the low bytes of a 16-bit PNG: read as 8 bits, it would be flat. */
function volcano(): Uint8Array {
    const side = 129;
    const data = new Uint16Array(side * side).map((_, i) => {
        const [x, y] = [(i % side) - 64, Math.floor(i / side) - 64];
        const away = Math.hypot(x, y) * (1 + 0.12 * Math.sin(5 * Math.atan2(y, x)));
        return 0x4000 + 250 * Math.exp(-(((away - 12) / 26) ** 2));
    });
    return encode({ width: side, height: side, depth: 16, channels: 1, data });
}

const openFiles: Scene = async (player, { files }) => {
    const save = (name: string, bytes: Uint8Array | string): string => {
        writeFileSync(join(files, name), bytes);
        return join(files, name);
    };
    const before = await player.lookAway();
    await player.drop(save('<i>volcano.png', volcano()));
    check((await player.text('source')) === '<i>volcano.png: 128 × 128 tiles', 'the file to open, under its own name');
    await player.hover({ x: 632, y: 320 });
    check((await player.read('cursor', 'height')) > 8, 'all 16 bits to be read');
    const relief = await player.lookAway('heightmap');
    check(relief.changesFrom(before) > 50_000, 'the heightmap to be drawn');
    await player.push('Cut it into cliffs and ramps');
    await player.hover({ x: 632, y: 320 });
    check((await player.read('cursor', 'level')) > 0, 'the heightmap to gain levels');
    const terraces = await player.lookAway('terraces');
    check(terraces.changesFrom(relief) > 5000, 'its cliffs to be drawn');

    const faults: [name: string, bytes: Uint8Array | string, cause: RegExp][] = [
        ['empty.raw', '', /it is empty/],
        ['cut.png', volcano().subarray(0, 900), /cut short/],
        ['damaged.png', volcano().fill(7, 500, 520), /the PNG is damaged/],
        ['photo.jpg', new Uint8Array([0xff, 0xd8, 0xff, 0xe0, 0, 16, 74]), /JPEG/],
        ['<img src=x>.asc', 'ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 <b>\n', /<b>/],
    ];
    for (const [name, bytes, cause] of faults) {
        await player.drop(save(name, bytes));
        const notice = await player.text('notice');
        check(notice.includes(name) && cause.test(notice), `the fault in ${name} to be named, not “${notice}”`);
    }
    check((await player.page.locator('#notice *, #source *').count()) === 0, 'names and messages to stay text');
    check((await player.lookAway('bad-file')).changesFrom(terraces) === 0, 'bad files to leave the map as it was');

    const chooser = player.page.waitForEvent('filechooser');
    await player.push('choose a heightmap');
    await (await chooser).setFiles(save('slope.pgm', 'P2 3 2 9\n0 4 9\n0 4 9\n'));
    await player.page.getByText('slope.pgm: 2 × 1 tiles').waitFor();
    await player.settle();
};

/** The rest is drawn in draft, since a software GPU is slow. This is the picture in the README. */
const showOff: Scene = async (player, { address }) => {
    await player.page.setViewportSize({ width: 1040, height: 660 });
    await player.page.goto(address);
    await player.page.locator('#loading').waitFor({ state: 'hidden' });
    const lookout = await findLookout(player);
    await player.click(lookout);
    await pourAt(player, beside(lookout, 60, 35));
    const picture = await player.look('playground');
    check(picture.where(isWater).length > 1500 && picture.where(isUnit).length > 30, 'the unit and the water');
};

export const scenes: Record<string, Scene> = {
    'shows progress, and starts': load,
    'generates by seed and symmetry': generate,
    'picks, and climbs a ramp into sight': climb,
    'paints cliffs, cuts a ramp, sculpts and undoes': edit,
    'pours water': pour,
    'switches layers': switchLayers,
    'moves the camera': moveCamera,
    'runs the benchmarks': benchmark,
    'opens heightmaps, and explains bad files': openFiles,
    'draws at full quality': showOff,
};
