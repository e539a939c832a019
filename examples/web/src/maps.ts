// The part of the panel that makes and opens maps.

import { hasPngSignature } from 'fast-png';

import type { Library } from './library';
import { button, input, messageOf, notify, part, repaint, select, write } from './page';
import { unpackPng } from './png';

const largestFileMegabytes = 128;

/** What the camera should show of a new map. */
export type Framing = 'unit' | 'whole';

export class Maps {
    private file?: File;
    private source = '';

    constructor(private readonly library: Library, private readonly onOpen: (framing: Framing) => void) {
        const generate = (framing: Framing): void =>
            void this.attempt('Could not generate a map', () => this.generate(framing));
        part('recipe').addEventListener('submit', (event) => {
            event.preventDefault();
            generate('unit');
        });
        // Neither of these shows from close by.
        select('symmetry').addEventListener('change', () => generate('whole'));
        select('side').addEventListener('change', () => generate('whole'));
        button('shuffle').addEventListener('click', () => {
            input('seed').value = String(Math.floor(Math.random() * 1e6));
            generate('unit');
        });
        button('terrace').addEventListener('click', () => void this.attempt('Could not cut it', () => this.terrace()));
        this.listenForFiles();
    }

    generate(framing: Framing): void {
        const seed = input('seed').value.trim();
        if (!/^\d+$/.test(seed) || BigInt(seed) >= 2n ** 64n) {
            throw new Error(`the seed is “${seed}”, and must be a whole number from 0 to ${String(2n ** 64n - 1n)}`);
        }
        this.library.generate(BigInt(seed), Number(select('symmetry').value), Number(select('side').value));
        part('colours').hidden = part('terrace').hidden = true;
        this.announce(`Seed ${seed}`, framing);
    }

    private listenForFiles(): void {
        const open = (file: File | undefined, encoding = '0'): void => {
            if (file) {
                void this.attempt(`Could not open “${file.name}”`, () => this.open(file, encoding));
            }
        };
        button('open').addEventListener('click', () => input('file').click());
        input('file').addEventListener('change', () => {
            open(input('file').files?.[0]);
            input('file').value = '';
        });
        select('encoding').addEventListener('change', () => open(this.file, select('encoding').value));
        for (const type of ['dragover', 'dragleave', 'drop'] as const) {
            addEventListener(type, (event) => {
                if (event.dataTransfer?.types.includes('Files')) {
                    event.preventDefault();
                    document.body.classList.toggle('is-dropping', type === 'dragover');
                    open(type === 'drop' ? event.dataTransfer.files[0] : undefined);
                }
            });
        }
    }

    /** A failure leaves the map as it was. */
    private async attempt(failure: string, work: () => void | Promise<void>): Promise<void> {
        notify();
        write('source', 'Working…');
        part('source').ariaBusy = 'true';
        await repaint();
        try {
            await work();
        } catch (error) {
            notify(`${failure}: ${messageOf(error)}`);
        }
        write('source', this.source);
        part('source').ariaBusy = 'false';
    }

    private async open(file: File, encoding: string): Promise<void> {
        if (file.size === 0) {
            throw new Error('it is empty');
        }
        if (file.size > largestFileMegabytes * 2 ** 20) {
            throw new Error(`it is over the ${largestFileMegabytes} MB that this page takes`);
        }
        const bytes = new Uint8Array(await file.arrayBuffer());
        const { shrunkWidth, shrunkHeight, fromColours } = hasPngSignature(bytes)
            ? this.library.readPixels(unpackPng(bytes), Number(encoding))
            : this.library.readFile(bytes, file.name);
        this.file = file;
        select('encoding').value = encoding;
        part('colours').hidden = !fromColours && encoding === '0';
        part('terrace').hidden = this.library.state().lookoutX !== undefined;
        this.announce(shrunkWidth ? `${file.name}, shrunk from ${shrunkWidth} × ${shrunkHeight}` : file.name, 'whole');
    }

    private terrace(): void {
        this.library.terrace();
        part('terrace').hidden = true;
        this.announce(`${this.file?.name ?? ''}, in terraces`, 'whole');
    }

    private announce(source: string, framing: Framing): void {
        const { width, height } = this.library.state();
        this.source = `${source}: ${width} × ${height} tiles`;
        write('source', this.source);
        this.onOpen(framing);
    }
}
