// Someone at the page: a mouse, a keyboard and a pair of eyes. It knows only what the page shows.

import { decode } from 'fast-png';
import type { Page } from 'playwright-core';

export interface Pixel { x: number; y: number }
export type Colour = [red: number, green: number, blue: number];

export function check(holds: boolean, what: string): asserts holds {
    if (!holds) {
        throw new Error(`expected ${what}`);
    }
}

export const beside = ({ x, y }: Pixel, right: number, down: number): Pixel => ({ x: x + right, y: y + down });

/** A screenshot. Its measures cover the part of the canvas that has no panel over it, unless they are given a place. */
export class Picture {
    private readonly png: ReturnType<typeof decode>;

    constructor(bytes: Uint8Array) { this.png = decode(bytes); }

    at({ x, y }: Pixel): Colour {
        const first = (Math.round(y) * this.png.width + Math.round(x)) * this.png.channels;
        return [...this.png.data.subarray(first, first + 3)] as Colour;
    }

    brightness(pixel: Pixel): number { return this.at(pixel).reduce((sum, value) => sum + value) / 3; }

    /** The pixels that pass a test. */
    where(test: (colour: Colour, pixel: Pixel) => boolean): Pixel[] {
        const found: Pixel[] = [];
        for (let y = 140; y < this.png.height - 90; y++) {
            for (let x = 270; x < this.png.width; x++) {
                if (test(this.at({ x, y }), { x, y })) {
                    found.push({ x, y });
                }
            }
        }
        return found;
    }

    /** How many pixels differ plainly. */
    changesFrom(other: Picture): number {
        return this.where((colour, at) => other.at(at).some((was, i) => Math.abs(was - (colour[i] ?? 0)) > 12)).length;
    }
}

export class Player {
    constructor(readonly page: Page, private readonly picturePrefix: string) {}

    async text(id: string): Promise<string> { return (await this.page.locator(`#${id}`).textContent()) ?? ''; }

    /** The number after some words in a line of the readout. */
    async read(id: string, before: string): Promise<number> {
        const text = await this.text(id);
        const found = new RegExp(`${before} ?(-?[\\d.]+)`).exec(text);
        check(found !== null, `a number after “${before}” in “${text}”`);
        return Number(found[1]);
    }

    /** Until the page has stopped drawing. */
    async settle(): Promise<void> {
        await this.nextFrame();
        await this.page.locator('[aria-busy="true"]').first().waitFor({ state: 'detached' });
    }

    async nextFrame(): Promise<void> { await this.page.evaluate(() => new Promise(requestAnimationFrame)); }

    async hover({ x, y }: Pixel): Promise<void> {
        await this.page.mouse.move(x, y);
        await this.settle();
    }

    async click({ x, y }: Pixel): Promise<void> {
        await this.page.mouse.click(x, y);
        await this.settle();
    }

    async press(keys: string): Promise<void> {
        await this.page.keyboard.press(keys);
        await this.settle();
    }

    async choose(label: string): Promise<void> {
        await this.page.getByLabel(label, { exact: true }).click();
        await this.settle();
    }

    async push(name: string): Promise<void> {
        await this.page.getByRole('button', { name }).click();
        await this.settle();
    }

    async drag(from: Pixel, to: Pixel, button: 'left' | 'right' = 'left'): Promise<void> {
        await this.page.mouse.move(from.x, from.y);
        await this.page.mouse.down({ button });
        await this.page.mouse.move(to.x, to.y, { steps: 2 });
        await this.page.mouse.up({ button });
    }

    /** Until it has had its effect, however fast the frames come. It does not wait for what that sets going. */
    async hold({ x, y }: Pixel, isDone: () => Promise<boolean>, what: string): Promise<void> {
        await this.page.mouse.move(x, y);
        await this.page.mouse.down();
        const deadline = Date.now() + 120_000;
        while (!(await isDone())) {
            check(Date.now() < deadline, what);
            await this.nextFrame();
        }
        await this.page.mouse.up();
    }

    /** As a file manager does it, through the browser's own drag events. */
    async drop(path: string): Promise<void> {
        const session = await this.page.context().newCDPSession(this.page);
        const data = { items: [], files: [path], dragOperationsMask: 1 };
        for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
            await session.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data });
        }
        await session.detach();
        await this.settle();
    }

    /** With a name, it is saved. */
    async look(name?: string): Promise<Picture> {
        return new Picture(await this.page.screenshot({ path: name && `${this.picturePrefix}${name}.png` }));
    }

    /** The same, with the cursor off the map. */
    async lookAway(name?: string): Promise<Picture> {
        await this.hover({ x: 250, y: 8 });
        return this.look(name);
    }
}
