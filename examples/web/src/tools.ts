// What the left button does.

import type { Hit, Library } from './library';
import { notify } from './page';

/** From a press to its release. */
export interface Stroke {
    start: Hit;
    /** Where the last frame was. */
    last: Hit;
    radius: number;
    lowers: boolean;
}

export interface Tool {
    hint: string;
    /** Of the ring that shows what it covers: the slider's, or so many tiles. */
    radius: 'brush' | number;
    press?: (library: Library, stroke: Stroke) => void;
    /** Each frame, if `isSteady`, and otherwise each in which the pointer has moved. */
    hold?: (library: Library, stroke: Stroke, hit: Hit, seconds: number) => void;
    isSteady?: boolean;
}

/** A dab on each tile along the way, so that a quick drag leaves no gaps. */
function paintCliffs(library: Library, { start, last, radius, lowers }: Stroke, hit: Hit): void {
    const [east, north] = [hit.column - last.column, hit.row - last.row];
    const steps = Math.max(Math.abs(east), Math.abs(north), 1);
    for (let step = 1; step <= steps; step++) {
        const column = last.column + Math.round((east * step) / steps);
        const row = last.row + Math.round((north * step) / steps);
        library.paintCliffs({ column, row }, radius, lowers ? 'lower' : 'raise', start.level + (lowers ? -1 : 1));
    }
}

function sculpt(library: Library, { radius, lowers }: Stroke, hit: Hit, seconds: number): void {
    library.sculpt(hit, radius + 0.5, lowers ? 'push' : 'pull', seconds);
}

export const tools = {
    walk: {
        hint: 'Click to send the unit. It climbs only by the sandy ramps, and sees further from high ground.',
        radius: 0,
        press: (library, { start }) => {
            if (!library.order(start)) {
                notify('The unit cannot get there, so it goes as near as it can. Try the Ramp tool on a cliff.');
            }
        },
    },
    cliffs: {
        hint: 'Drag to raise a plateau. Hold Shift to dig one down.',
        radius: 'brush',
        press: (library, stroke) => {
            if (stroke.lowers && stroke.start.level === 0) {
                notify('This is level 0, and nothing lies below it.');
            }
            paintCliffs(library, stroke, stroke.start);
        },
        hold: paintCliffs,
    },
    ramp: {
        hint: 'Click a cliff to cut a ramp through it.',
        radius: 2.5,
        press: (library, { start }) => library.carveRamp(start),
    },
    sculpt: {
        hint: 'Hold to raise a hill, or with Shift to dig. Hills never block a unit.',
        radius: 'brush',
        press: (library, stroke) => sculpt(library, stroke, stroke.start, 0.05),
        hold: sculpt,
        isSteady: true,
    },
    water: {
        hint: 'Hold to pour. It runs downhill, over cliffs and off the map.',
        radius: 1.5,
        press: (library, { start }) => library.pour(start),
        hold: (library, _, hit) => library.pour(hit),
        isSteady: true,
    },
    look: { hint: 'Drag to turn the map. Hold Shift to move it.', radius: 0 },
} satisfies Record<string, Tool>;
