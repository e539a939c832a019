// Writes the playground as static files.

import { copyFileSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

import { buildSync, type BuildOptions } from 'esbuild';

/** Run from the playground's folder. */
export function build(wasm: string, site: string): void {
    mkdirSync(site, { recursive: true });
    copyFileSync(wasm, join(site, 'elevation.wasm'));
    for (const name of ['index.html', 'style.css']) {
        copyFileSync(name, join(site, name));
    }
    const options: BuildOptions = { bundle: true, minify: true, format: 'esm', target: 'es2022', outdir: site };
    buildSync({ ...options, entryPoints: ['src/playground.ts'], loader: { '.wgsl': 'text' } });

    const sizes = ['playground.js', 'elevation.wasm'].map((name) => [name, statSync(join(site, name)).size]);
    const downloadBytes = JSON.stringify(Object.fromEntries(sizes));
    buildSync({ ...options, entryPoints: ['src/load.ts'], define: { downloadBytes } });
}
