// One dab of a brush that moves heights, as `sculpt` makes it. `aim` finds what the tool heads for, and `press` writes
// the new heights of the dab's box to `moved`: copy that into the texture, and read it back for undo and picking.

struct Dab {
    first: vec2i,         // The box's south-west sample.
    size: vec2i,          // The box lies on the map.
    nearest: vec2i,       // The sample nearest the brush's middle.
    seed: vec2u,          // Of the noise: its low and high words.
    lattice_line: vec2i,  // `first` is at `lattice_line + lattice_share` on the noise's lattice,
    lattice_share: vec2f,
    lattice_step: f32,    // which has this many lines a sample: 1 / feature_size.
    tool: u32,            // A `BrushTool`, from push to noise.
    amount: f32,          // speed * seconds; for level and smooth, min(rate * seconds, 1).
    height: f32,
    has_height: u32,
    steepness: f32,       // 1 / softness, and at most 1e9.
    dither: f32,          // Added before rounding, in steps between floats; within +-0.5.
    stride: i32,          // Floats from one row of `moved` to the next.
}

@group(0) @binding(0) var<uniform> dab: Dab;
@group(0) @binding(1) var heights: texture_2d<f32>;
// For each column of the box and then each row, the square of its distance from the middle, in radii.
@group(0) @binding(2) var<storage, read> squares: array<f32>;
// A byte for each sample of the box, row after row: 1 if it is outside the brush's confines, plus 2 if it is locked.
@group(0) @binding(3) var<storage, read> guards: array<u32>;
@group(0) @binding(4) var<storage, read_write> goal: vec2f; // What `aim` found, and 0 if the dab is to do nothing.
@group(0) @binding(5) var<storage, read_write> moved: array<u32>; // The bits of floats, so that a NaN stays as it was.

const push = 0u;
const pinch = 2u;
const level = 3u;
const smoothing = 4u;
const noise = 5u;

fn is_missing(value: f32) -> bool { return (bitcast<u32>(value) & 0x7f800000u) == 0x7f800000u; }

// Places count from the box's first sample.
fn height_at(place: vec2i) -> f32 { return textureLoad(heights, dab.first + place, 0).r; }

fn has_height(place: vec2i) -> bool {
    return all(vec2u(dab.first + place) < textureDimensions(heights)) && !is_missing(height_at(place));
}

fn guard_at(place: vec2i) -> u32 {
    let index = u32(place.y * dab.size.x + place.x);
    return (guards[index / 4u] >> (index % 4u * 8u)) & 0xffu;
}

fn weight_at(place: vec2i) -> f32 {
    let squared = squares[place.x] + squares[dab.size.x + place.y];
    let inside = saturate((1.0 - sqrt(squared)) * dab.steepness);
    return select(0.0, inside * inside * (3.0 - 2.0 * inside), squared < 1.0 && (guard_at(place) & 1u) == 0u);
}

var<workgroup> sums: array<vec2f, 256>;

// One workgroup. Heights are summed from one near at hand, so that level ground is its own average to the last bit.
@compute @workgroup_size(256)
fn aim(@builtin(local_invocation_index) lane: u32) {
    let held = dab.nearest - dab.first;
    let near = clamp(held, vec2i(), dab.size - 1);
    let reference = select(0.0, height_at(near), has_height(near));
    let averages = dab.tool == level && dab.has_height == 0u;
    var sum = vec2f();
    for (var y = i32(lane) / 16; averages && y < dab.size.y; y += 16) {
        var row = vec2f();
        for (var x = i32(lane) % 16; x < dab.size.x; x += 16) {
            if (has_height(vec2i(x, y))) {
                row += vec2f(height_at(vec2i(x, y)) - reference, 1.0) * weight_at(vec2i(x, y));
            }
        }
        sum += row;
    }
    sums[lane] = sum;
    workgroupBarrier();
    if (lane != 0u) {
        return;
    }
    for (var other = 1; other < 256; other++) {
        sum += sums[other];
    }
    if (averages) {
        goal = vec2f(reference + sum.x / max(sum.y, 1e-30), sum.y);
    } else if (dab.tool == pinch) {
        goal = vec2f(dab.height - reference, f32(all(near == held) && has_height(near) && guard_at(near) == 0u));
    } else {
        goal = vec2f(dab.height, 1.0);
    }
}

// Numbers of 64 bits are (low, high), and wrap.

fn plus(a: vec2u, b: i32) -> vec2u { return a + vec2u(u32(b), u32(b >> 31u) + u32(a.x + u32(b) < a.x)); }

fn times(a: vec2u, b: vec2u) -> vec2u {
    let inner = (a.x >> 16u) * (b.x & 0xffffu) + (((a.x & 0xffffu) * (b.x & 0xffffu)) >> 16u);
    let outer = (a.x & 0xffffu) * (b.x >> 16u) + (inner & 0xffffu);
    return vec2u(a.x * b.x, (a.x >> 16u) * (b.x >> 16u) + (inner >> 16u) + (outer >> 16u) + a.x * b.y + a.y * b.x);
}

fn folded(a: vec2u, shift: u32) -> vec2u { return a ^ vec2u((a.x >> shift) | (a.y << (32u - shift)), a.y >> shift); }

// The finaliser of SplitMix64.
fn scrambled(bits: vec2u) -> vec2u {
    let once = times(folded(bits, 30u), vec2u(0x1ce4e5b9u, 0xbf58476du));
    return folded(times(folded(once, 27u), vec2u(0x133111ebu, 0x94d049bbu)), 31u);
}

fn lattice_row(line: vec2i, blend: f32) -> f32 {
    let row_seed = scrambled(plus(scrambled(dab.seed), line.y));
    let tops = vec2u(scrambled(plus(row_seed, line.x)).y >> 8u, scrambled(plus(row_seed, line.x + 1)).y >> 8u);
    return mix(f32(tops.x), f32(tops.y), blend) * 0x1p-23f - 1.0;
}

// Value noise from -1 to 1.
fn noise_at(place: vec2i) -> f32 {
    let along = dab.lattice_share + vec2f(place) * dab.lattice_step;
    let line = dab.lattice_line + vec2i(along);
    let blend = smoothstep(vec2f(), vec2f(1.0), fract(along));
    return mix(lattice_row(line, blend.x), lattice_row(line + vec2i(0, 1), blend.x), blend.y);
}

// Neighbours count in opposite pairs, so that a slope stays even beside an edge or a missing height.
fn curvature(place: vec2i, toward: vec2i, here: f32) -> f32 {
    if (!has_height(place - toward) || !has_height(place + toward)) {
        return 0.0;
    }
    return (height_at(place - toward) - here) + (height_at(place + toward) - here);
}

fn pressed(place: vec2i, here: f32, share: f32) -> f32 {
    var change = share;
    if (dab.tool == level) {
        if (share >= 1.0) {
            return goal.x;
        }
        change *= goal.x - here;
    } else if (dab.tool == smoothing) {
        change *= (curvature(place, vec2i(1, 0), here) + curvature(place, vec2i(0, 1), here)) * 0.125 +
                  (curvature(place, vec2i(1, 1), here) + curvature(place, vec2i(-1, 1), here)) * 0.0625;
    } else if (dab.tool == noise) {
        change *= noise_at(place);
    }
    // With dither the sum rounds either way, though never against the change.
    let nudged = change + bitcast<f32>(bitcast<u32>(here) & 0x7f800000u) * (dab.dither * 0x1p-23f);
    return here + sign(change) * max(sign(change) * nudged, 0.0);
}

// An invocation for each sample of the box.
@compute @workgroup_size(8, 8)
fn press(@builtin(global_invocation_id) id: vec3u) {
    let place = vec2i(id.xy);
    if (any(place >= dab.size)) {
        return;
    }
    let here = height_at(place);
    let share = weight_at(place) * select(select(dab.amount, -dab.amount, dab.tool == push), goal.x, dab.tool == pinch);
    var bits = bitcast<u32>(here);
    if (goal.y > 0.0 && share != 0.0 && guard_at(place) == 0u && !is_missing(here)) {
        let height = pressed(place, here, share);
        bits = select(bitcast<u32>(height), bits, is_missing(height));
    }
    moved[place.y * dab.stride + place.x] = bits;
}
