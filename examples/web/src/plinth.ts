import type { Mesh } from './library';

/** Walls from the rim of the map down to `bottom`, so that it looks cut from the earth. */
export function plinthOf(ground: Mesh, width: number, height: number, bottom: number): Mesh {
    const positions: number[] = [];
    const normals: number[] = [];
    const coordinate = (index: number, axis: number): number =>
        ground.positions[3 * (ground.indices[index] ?? 0) + axis] ?? 0;
    const outward = (from: number, to: number, axis: number, end: number): number => {
        const at = coordinate(from, axis);
        return at === coordinate(to, axis) ? Number(at === end) - Number(at === 0) : 0;
    };
    for (let from = 0; from < 3 * ground.groundTriangles; from++) {
        const to = from % 3 === 2 ? from - 2 : from + 1;
        const east = outward(from, to, 0, width);
        const north = outward(from, to, 1, height);
        if (east !== 0 || north !== 0) {
            for (const [index, isTop] of [[to, 1], [from, 1], [from, 0], [from, 0], [to, 0], [to, 1]] as const) {
                positions.push(coordinate(index, 0), coordinate(index, 1), isTop ? coordinate(index, 2) : bottom);
                normals.push(east, north, 0);
            }
        }
    }
    return {
        positions: new Float32Array(positions),
        normals: new Float32Array(normals),
        indices: new Uint32Array(positions.length / 3).map((_, i) => i),
        groundTriangles: 0,
    };
}
