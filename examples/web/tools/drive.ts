// Plays the whole page in headless Chromium, on WebGPU and on WebGL2, and leaves screenshots.

import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';

import { chromium } from 'playwright-core';

import { check, Player } from './player';
import { scenes } from './scenes';
import { serve } from './serve';

/** Both run on SwiftShader, so they need no GPU. Without WebGPU's flags, the page must fall back by itself. */
const renderers: Record<string, { name: string; flags: string[] } | undefined> = {
    webgpu: {
        name: 'WebGPU',
        flags: ['--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-vulkan=swiftshader',
            '--use-webgpu-adapter=swiftshader'],
    },
    webgl2: { name: 'WebGL2', flags: [] },
};

/** Returns how many scenes failed. */
async function play(address: string, folder: string, key: string): Promise<number> {
    const renderer = renderers[key];
    check(renderer !== undefined, `webgpu or webgl2, not ${key}`);
    const browser = await chromium.launch({
        executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
        chromiumSandbox: process.getuid?.() !== 0, // Chromium has no sandbox for root.
        args: [...renderer.flags, '--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic'],
    });
    try {
        const page = await browser.newPage({ viewport: { width: 1040, height: 660 } });
        page.setDefaultTimeout(120_000);
        // WebGPU reports a bad pipeline as a warning, and draws nothing.
        const complaints = new Set<string>();
        page.on('pageerror', (error) => complaints.add(error.message));
        page.on('console', (message) => {
            const isChatter = /No available adapters|GPU stall/.test(message.text());
            if (['error', 'warning'].includes(message.type()) && !isChatter) {
                complaints.add(message.text());
            }
        });
        const player = new Player(page, join(folder, `${key}-`));
        const files = join(folder, 'files');
        mkdirSync(files, { recursive: true });
        let failures = 0;
        for (const [name, scene] of Object.entries(scenes)) {
            await scene(player, { address, files, renderer: renderer.name }).catch((error: unknown) => {
                complaints.add(String(error));
            });
            console.log(`${complaints.size > 0 ? 'FAILED' : 'ok'}: ${renderer.name} ${name}`, ...complaints);
            if (complaints.size > 0) {
                await player.look(`failure-${++failures}`);
                complaints.clear();
            }
            if (await page.locator('#loading').isVisible()) {
                return failures + 1;
            }
        }
        return failures;
    } finally {
        await browser.close();
    }
}

export async function drive(site: string, folder: string, chosen: string[]): Promise<void> {
    const { server, address } = await serve(site, 0);
    try {
        let failures = 0;
        for (const key of chosen.length > 0 ? chosen : Object.keys(renderers)) {
            failures += await play(address, folder, key);
        }
        console.log(`The screenshots are in ${folder}`);
        check(failures === 0, 'every scene to pass');
    } finally {
        server.close();
    }
}
