// Serves the files of one folder, to this machine only.

import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';

const types: Record<string, string> = {
    '.html': 'text/html; charset=utf-8',
    '.css': 'text/css; charset=utf-8',
    '.js': 'text/javascript',
    '.wasm': 'application/wasm',
};

/** Port 0 is any that is free. */
export async function serve(site: string, port: number): Promise<{ server: Server; address: string }> {
    const server = createServer((request, response) => {
        const name = (request.url ?? '').replace(/^\/|\?.*/g, '') || 'index.html';
        if (readdirSync(site).includes(name)) {
            const headers = { 'Content-Type': types[extname(name)] ?? 'text/plain', 'Cache-Control': 'no-cache' };
            response.writeHead(200, headers).end(readFileSync(join(site, name)));
        } else {
            response.writeHead(404).end('Not found\n');
        }
    });
    await new Promise<void>((resolve, reject) => server.once('error', reject).listen(port, '127.0.0.1', resolve));
    return { server, address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}
