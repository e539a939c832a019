// A canvas would give only 8 bits of each sample, so the page unpacks a PNG itself.

import { decode, type DecodedPng } from 'fast-png';
import { Unzlib } from 'fflate';

import type { Pixels } from './library';
import { messageOf } from './page';

/** `largest_heightmap` in wasm/reading.hpp. */
const largestSide = 4097;

const signatureBytes = 8;

/** By colour type. */
const channelCounts = [1, 0, 3, 1, 2, 0, 4];

/** `whole` is the data with its length and type before it, and its checksum after. */
interface Chunk { type: string; data: Uint8Array; whole: Uint8Array }

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** Only those that bear on the heights: a colour profile can unpack to any size. */
function chunksOf(bytes: Uint8Array): Chunk[] {
    const view = viewOf(bytes);
    const chunks: Chunk[] = [];
    for (let at = signatureBytes; chunks.at(-1)?.type !== 'IEND'; ) {
        const end = at + 12 > bytes.length ? Infinity : at + 12 + view.getUint32(at);
        if (end > bytes.length) {
            throw new Error('the PNG is cut short');
        }
        const type = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
        if (!/^[a-z]{4}$/i.test(type)) {
            throw new Error(`the PNG is damaged (no chunk begins at byte ${at})`);
        }
        if (['IHDR', 'PLTE', 'tRNS', 'IDAT', 'IEND'].includes(type)) {
            chunks.push({ type, data: bytes.subarray(at + 8, end - 4), whole: bytes.subarray(at, end) });
        }
        at = end;
    }
    return chunks;
}

/** Checks the header, before anything is allocated for what it claims. Returns the bytes of its rows. */
function requireReadable([first, ...rest]: Chunk[]): number {
    if (first?.type !== 'IHDR' || first.data.length !== 13 || rest.some(({ type }) => type === 'IHDR')) {
        throw new Error('the PNG is damaged (it must have one header, at its start)');
    }
    const header = viewOf(first.data);
    const [width, height, depth] = [header.getUint32(0), header.getUint32(4), header.getUint8(8)];
    if (Math.max(width, height) > largestSide) {
        throw new Error(`it is ${width} x ${height} pixels, and this page takes up to ${largestSide} a side`);
    }
    if (depth < 8 && header.getUint8(12) !== 0) {
        throw new Error('it is interlaced and has under 8 bits a pixel: save it as a plain 8-bit or 16-bit PNG');
    }
    const pixelBits = Math.min(depth, 16) * (channelCounts[header.getUint8(9)] ?? 0);
    return height * (1 + Math.ceil((width * pixelBits) / 8));
}

/** The decoder keeps all that the data unpacks to, and pads a short last row. So this counts it first, in pieces. */
function requireRows(chunks: Chunk[], bytesOfRows: number): void {
    const piece = 16384;
    let unpacked = 0;
    const counter = new Unzlib(({ length }) => (unpacked += length));
    for (const { data } of chunks.filter(({ type }) => type === 'IDAT')) {
        for (let at = 0; at < data.length; at += piece) {
            counter.push(data.subarray(at, at + piece));
            // Interlacing adds under a byte a row.
            if (unpacked > bytesOfRows + largestSide) {
                throw new Error('it holds more pixels than its header claims');
            }
        }
    }
    counter.push(new Uint8Array(), true);
    if (unpacked < bytesOfRows) {
        throw new Error('it holds fewer pixels than its header claims');
    }
}

function join(parts: Uint8Array[]): Uint8Array {
    const joined = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
    let at = 0;
    for (const part of parts) {
        joined.set(part, at);
        at += part.length;
    }
    return joined;
}

/** Samples of under 8 bits share bytes, and each row begins a new one. */
function samplesOf({ data, depth, width, height }: DecodedPng): Uint16Array {
    if (depth >= 8) {
        return new Uint16Array(data);
    }
    const rowBits = Math.ceil((width * depth) / 8) * 8;
    return new Uint16Array(width * height).map((_, i) => {
        const bit = Math.floor(i / width) * rowBits + (i % width) * depth;
        return ((data[bit >> 3] ?? 0) >> (8 - depth - (bit & 7))) & (2 ** depth - 1);
    });
}

/** A grey or RGB picture can name one colour as transparent, which makes it a missing height. */
function withAlpha(pixels: Pixels, transparent: Uint16Array): Pixels {
    const { width, height, channels, white } = pixels;
    const values = new Uint16Array(width * height * (channels + 1));
    for (let i = 0; i < width * height; i++) {
        for (let channel = 0; channel < channels; channel++) {
            const sample = pixels.values[i * channels + channel] ?? 0;
            values[i * (channels + 1) + channel] = sample;
            if (sample !== transparent[channel]) {
                values[i * (channels + 1) + channels] = white;
            }
        }
    }
    return { ...pixels, values, channels: channels + 1 };
}

export function unpackPng(bytes: Uint8Array): Pixels {
    const chunks = chunksOf(bytes);
    const bytesOfRows = requireReadable(chunks);
    let png: DecodedPng;
    try {
        requireRows(chunks, bytesOfRows);
        const parts = [bytes.subarray(0, signatureBytes), ...chunks.map(({ whole }) => whole)];
        png = decode(join(parts), { checkCrc: true });
    } catch (error) {
        throw new Error(`the PNG is damaged (${messageOf(error)})`, { cause: error });
    }
    const { width, height, channels, palette, transparency } = png;
    const samples = samplesOf(png);
    if (!palette || channels !== 1) {
        const pixels = { values: samples, width, height, channels, white: 2 ** png.depth - 1 };
        return transparency ? withAlpha(pixels, transparency) : pixels;
    }
    const values = new Uint16Array(4 * samples.length).fill(255);
    samples.forEach((entry, i) => values.set(palette[entry] ?? [], 4 * i));
    return { values, width, height, channels: 4, white: 255 };
}
