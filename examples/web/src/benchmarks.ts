// Times the library's picks and distances on the map that is open, without SIMD and with it.

import type { Library } from './library';
import { button, messageOf, part, repaint, write } from './page';

/** In the order of `Job` in wasm/benchmarks.hpp. */
const jobs = ['Pick one ray', 'Pick a batch, a ray', 'Walk distance, a tile'];

/** Browsers blur their clocks by up to a millisecond. */
const leastMilliseconds = 40;
const rounds = 5;

/** The best of several rounds, since other work only ever slows one. */
function nanosecondsEach(library: Library): number {
    const times: number[] = [];
    for (let runs = 1; times.length < rounds; ) {
        const start = performance.now();
        const each = library.runBenchmark(runs);
        const milliseconds = performance.now() - start;
        if (milliseconds < leastMilliseconds) {
            runs *= 2;
        } else {
            times.push((1e6 * milliseconds) / (runs * each));
        }
    }
    return Math.min(...times);
}

function addCell(row: HTMLElement, tag: 'th' | 'td', text: string): void {
    row.appendChild(document.createElement(tag)).textContent = text;
}

/** Returns whether both back ends found the same distances. */
async function runJob(library: Library, job: number, name: string): Promise<boolean> {
    const row = part('result-rows').appendChild(document.createElement('tr'));
    addCell(row, 'th', name);
    write('verdict', `Timing ${job + 1} of ${jobs.length}…`);
    await repaint();
    const answers = [false, true].map((withSimd) => {
        library.prepareBenchmark(job, withSimd);
        const time = nanosecondsEach(library);
        addCell(row, 'td', `${time.toFixed(time < 100 ? 1 : 0)} ns`);
        return library.benchmarkAnswer();
    });
    return Math.max(...answers) - Math.min(...answers) < 0.001;
}

export async function runBenchmarks(library: Library): Promise<void> {
    button('benchmark').disabled = true;
    part('result-rows').replaceChildren();
    part('results').hidden = false;
    try {
        let agree = true;
        for (const [job, name] of jobs.entries()) {
            agree = (await runJob(library, job, name)) && agree;
        }
        write('verdict', `One thread, best of ${rounds}. ${agree ? 'Their answers agree.' : 'Their answers differ!'}`);
    } catch (error) {
        write('verdict', `They failed: ${messageOf(error)}`);
    }
    button('benchmark').disabled = false;
    part('verdict').scrollIntoView({ block: 'nearest' });
}

export function clearBenchmarks(): void {
    part('results').hidden = true;
    write('verdict', 'They pick 8,192 scattered rays, and find the walk to every tile.');
}
