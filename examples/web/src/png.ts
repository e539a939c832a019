// A canvas would give only 8 bits of each sample, so the page unpacks a PNG itself.

import { decode, type DecodedPng } from 'fast-png';

import type { Pixels } from './library';
import { messageOf } from './page';

/** `largest_heightmap` in wasm/reading.hpp. */
const largestSide = 4097;

/** Checks the header, before anything is allocated for what it claims. */
function requireReadable(bytes: Uint8Array): void {
    const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    const isWhole = new TextDecoder('latin1').decode(bytes.subarray(-4096)).includes('IEND');
    if (bytes.length < 33 || !isWhole) {
        throw new Error('the PNG is cut short');
    }
    const [width, height] = [header.getUint32(16), header.getUint32(20)];
    if (Math.max(width, height) > largestSide) {
        throw new Error(`it is ${width} x ${height} pixels, and this page takes up to ${largestSide} a side`);
    }
    if (header.getUint8(24) < 8 && header.getUint8(28) !== 0) {
        throw new Error('it is interlaced and has under 8 bits a pixel: save it as a plain 8-bit or 16-bit PNG');
    }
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

export function unpackPng(bytes: Uint8Array): Pixels {
    requireReadable(bytes);
    let png: DecodedPng;
    try {
        png = decode(bytes, { checkCrc: true });
    } catch (error) {
        throw new Error(`the PNG is damaged (${messageOf(error)})`, { cause: error });
    }
    const { width, height, channels, palette } = png;
    const samples = samplesOf(png);
    if (!palette || channels !== 1) {
        return { values: samples, width, height, channels, white: 2 ** png.depth - 1 };
    }
    const values = new Uint16Array(4 * samples.length).fill(255);
    samples.forEach((entry, i) => values.set(palette[entry] ?? [], 4 * i));
    return { values, width, height, channels: 4, white: 255 };
}
