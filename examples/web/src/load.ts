// The only script that the page waits for. It fetches the rest, and shows how far it has got.

import { giveUp, messageOf, part, repaint, write } from './page';

const total = downloadBytes['playground.js'] + downloadBytes['elevation.wasm'];
const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
let received = 0;

function show(stage: string, share: number): void {
    write('stage', stage);
    part('progress').setAttribute('value', String(share));
}

async function download(name: keyof typeof downloadBytes, type: string): Promise<Blob> {
    const response = await fetch(name);
    if (!response.ok || !response.body) {
        throw new Error(`the server answered ${response.status} for ${name}`);
    }
    const pieces: BlobPart[] = [];
    const reader = response.body.getReader();
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
        pieces.push(piece.value);
        received += piece.value.length;
        show(`Downloading: ${megabytes(received)} of ${megabytes(total)} MB`, (0.8 * received) / total);
    }
    return new Blob(pieces, { type });
}

try {
    show('Downloading', 0);
    const [script, wasm] = await Promise.all([
        download('playground.js', 'text/javascript'),
        download('elevation.wasm', 'application/wasm'),
    ]);
    const { start } = (await import(URL.createObjectURL(script))) as typeof import('./playground');
    await start(await wasm.arrayBuffer(), (stage, share) => {
        show(stage, 0.8 + 0.2 * share);
        return repaint();
    });
    part('loading').hidden = true;
} catch (error) {
    giveUp(`The playground could not start: ${messageOf(error)}`);
}
