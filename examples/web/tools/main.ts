// What `./dev web` runs once the WebAssembly is built: main.js WASM FOLDER [--build | --drive ... | --port PORT]

import { join } from 'node:path';

import { build } from './build';
import { drive } from './drive';
import { serve } from './serve';

const [wasm = '', folder = '', command = '--port', ...rest] = process.argv.slice(2);
const site = join(folder, 'site');

try {
    build(wasm, site);
    if (command === '--build') {
        console.log(`The playground is in ${site}`);
    } else if (command === '--drive') {
        await drive(site, folder, rest);
    } else {
        const [port = '8080'] = rest;
        if (!/^\d+$/.test(port) || Number(port) > 65535) {
            throw new Error(`the port is ${port}, and must be a number up to 65535`);
        }
        console.log(`The playground is at ${(await serve(site, Number(port))).address} until you press Ctrl+C.`);
    }
} catch (error) {
    const isTaken = error instanceof Error && 'code' in error && error.code === 'EADDRINUSE';
    console.error(`dev: ${isTaken ? 'the port is in use: choose another with --port' : String(error)}`);
    process.exitCode = 1;
}
