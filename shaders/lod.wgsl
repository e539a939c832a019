// `LodTree::select`, into an instance buffer and the arguments of an indirect draw.
//
// Number the finest cells in the order in which the CPU would reach them, so that each pair of bits is a turn at one
// level of the tree. Each lane walks its own range of those numbers twice: to count its patches, and then, knowing how
// many come before, to write them. So the list has the CPU's order, nearer patches mostly first.

struct Band {
    cells: vec2i,
    first: u32,       // In `bounds`.
    morph_start: f32,
    reach: f32,
    unused: f32,
}

// Positions are from the eye, so that floats lose nothing at the far end of a large map.
struct Selection {
    sides: array<vec4f, 6>, // Inside is where dot(xyz, point - eye) + w >= 0.
    eye_tile: vec2i,        // The eye is at `eye_tile + eye.xy`,
    tiles: vec2i,
    eye: vec3f,             // and at a height of `eye.z` tiles.
    smooth_scale: f32,
    patch_quads: i32,
    levels: u32,
}

// A `LodPatch`, of 20 bytes.
struct Patch {
    x: i32,
    y: i32,
    step: i32,
    morph_start: f32,
    morph_end: f32,
}

@group(0) @binding(0) var<uniform> selection: Selection;
@group(0) @binding(1) var<storage, read> bands: array<Band>;   // The finest first.
@group(0) @binding(2) var<storage, read> bounds: array<vec2f>; // The lowest and highest height of each cell.
@group(0) @binding(3) var<storage, read_write> patches: array<Patch>;
@group(0) @binding(4) var<storage, read_write> draw: array<u32, 5>; // For drawIndexedIndirect.

struct Visit {
    level: u32,
    cell: vec2i,
    is_drawn: bool,
}

fn may_see(low: vec3f, high: vec3f) -> bool {
    for (var i = 0; i < 6; i++) {
        let side = selection.sides[i];
        if (dot(side.xyz, select(low, high, side.xyz > vec3f())) + side.w < 0.0) {
            return false;
        }
    }
    return true;
}

fn from_eye(corner: vec2i, height: f32) -> vec3f {
    return vec3f(vec2f(corner - selection.eye_tile), height * selection.smooth_scale) - selection.eye;
}

// The cell at which the way down to a number ends.
fn descend(number: u32) -> Visit {
    var visit = Visit(selection.levels - 1u, vec2i(), false);
    while (all(visit.cell < bands[visit.level].cells)) {
        let band = bands[visit.level];
        let heights = bounds[band.first + u32(visit.cell.y * band.cells.x + visit.cell.x)];
        let side = selection.patch_quads << visit.level;
        let origin = visit.cell * side;
        let low = from_eye(origin, heights.x);
        let high = from_eye(min(origin + side, selection.tiles), heights.y);
        if (heights.y < heights.x || !may_see(low, high)) {
            break;
        }
        let gap = max(max(low, -high), vec3f());
        let finer_reach = min(bands[max(visit.level, 1u) - 1u].reach, 1e18);
        if (visit.level == 0u || dot(gap, gap) >= finer_reach * finer_reach) {
            visit.is_drawn = true;
            break;
        }
        visit.level--;
        let nearest = vec2i(from_eye(origin + side / 2, 0.0).xy < vec2f());
        let turn = i32(number >> (2u * visit.level));
        visit.cell = visit.cell * 2 + ((vec2i(turn, turn >> 1u) & vec2i(1)) ^ nearest);
    }
    return visit;
}

var<workgroup> counts: array<u32, 256>;

// One workgroup.
@compute @workgroup_size(256)
fn select_patches(@builtin(local_invocation_index) lane: u32) {
    let total = 1u << (2u * (selection.levels - 1u));
    let share = max(total / 256u, 1u);
    let end = min((lane + 1u) * share, total);
    var next = 0u;
    // A loop, so that both walks are the same instructions and round alike.
    for (var walk = 0; walk < 2; walk++) {
        for (var number = lane * share; number < end;) {
            let visit = descend(number);
            let within = (1u << (2u * visit.level)) - 1u;
            if (visit.is_drawn && (number & within) == 0u) {
                if (walk == 1) {
                    let origin = visit.cell * (selection.patch_quads << visit.level);
                    let band = bands[visit.level];
                    patches[next] = Patch(origin.x, origin.y, 1i << visit.level, band.morph_start, band.reach);
                }
                next++;
            }
            number = (number | within) + 1u;
        }
        if (walk == 0) {
            counts[lane] = next;
            workgroupBarrier();
            next = 0u;
            for (var before = 0u; before < lane; before++) {
                next += counts[before];
            }
        }
    }
    if (lane == 255u) {
        draw = array(u32(6 * selection.patch_quads * selection.patch_quads), next, 0u, 0u, 0u);
    }
}
