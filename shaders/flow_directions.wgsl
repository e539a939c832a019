// `find_flow_directions`, to the same bits: steepest descent, with flats resolved after Barnes, Lehman and Mulla (2014).
// Each entry point takes an invocation for each sample. Run `descend` and `seed_flats`, then `spread_flats` until it
// leaves `changed` at 0, then `cross_flats`.

@group(0) @binding(0) var filled: texture_2d<f32>;
@group(0) @binding(1) var<uniform> sea_level: f32; // With no sea, the lowest float.
// Three buffers with a word for each sample.
@group(0) @binding(2) var<storage, read_write> ways: array<u32>;
@group(0) @binding(3) var<storage, read_write> to_exit: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> from_bank: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> changed: atomic<u32>;
@group(0) @binding(6) var directions: texture_storage_2d<r32uint, write>;

const outlet = 8u;
const level_ground = 9u;
const no_ground = 255u;
const unreached = 0x3fffffffu;

fn is_missing(value: f32) -> bool { return (bitcast<u32>(value) & 0x7f800000u) == 0x7f800000u; }
fn is_on_map(at: vec2i) -> bool { return all(vec2u(at) < textureDimensions(filled)); }
fn index_of(at: vec2i) -> i32 { return at.y * i32(textureDimensions(filled).x) + at.x; }
fn height_at(at: vec2i) -> f32 { return textureLoad(filled, at, 0).r; }

// Straight steps come first, and win ties.
fn direction_of(turn: u32) -> u32 { return turn % 4u * 2u + turn / 4u; }

fn neighbour(at: vec2i, turn: u32) -> vec2i {
    return at + vec2i((vec2u(0x21000122u, 0x00012221u) >> vec2u(4u * direction_of(turn))) & vec2u(3u)) - 1;
}

// The CPU compares falls as doubles, and in floats a close call would send a river elsewhere. So these few functions
// round as doubles do. Numbers of 64 bits are (low, high).

fn sum(a: vec2u, b: vec2u) -> vec2u { return a + b + vec2u(0u, u32(a.x + b.x < a.x)); }

fn product(a: u32, b: u32) -> vec2u {
    let inner = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
    let outer = (a & 0xffffu) * (b >> 16u) + (inner & 0xffffu);
    return vec2u(a * b, (a >> 16u) * (b >> 16u) + (inner >> 16u) + (outer >> 16u));
}

fn shifted_up(a: vec2u, by: u32) -> vec2u {
    return select(vec2u(a.x << by, (a.y << by) | ((a.x >> 1u) >> (31u - by))), vec2u(0u, a.x << (by - 32u)), by >= 32u);
}

// An exponent above 52 bits of fraction, so that it sorts as a whole number. `digits` is from 1 to 2^63 - 1.
fn rounded(exponent: u32, digits: vec2u) -> vec2u {
    let zeros = select(countLeadingZeros(digits.y), 32u + countLeadingZeros(digits.x), digits.y == 0u);
    let top = shifted_up(digits, zeros - 1u);
    let even = sum(top, vec2u(0x1ffu + ((top.x >> 10u) & 1u), 0u));
    return vec2u((even.x >> 10u) | (even.y << 22u), (even.y >> 10u) + ((exponent - zeros) << 20u));
}

// `high - low`, which is above 0.
fn fall_between(high: f32, low: f32) -> vec2u {
    let bits = bitcast<vec2u>(vec2f(high, low));
    let sizes = bits & vec2u(0x7fffffffu);
    let sorted = vec2u(max(sizes.x, sizes.y), min(sizes.x, sizes.y));
    let exponents = max(sorted >> vec2u(23u), vec2u(1u));
    let digits = sorted - ((exponents - 1u) << vec2u(23u));
    let apart = min(exponents.x - exponents.y, 63u);
    var lesser = shifted_up(vec2u(digits.y, 0u), 38u - min(apart, 38u));
    if (apart > 38u) {
        lesser.x = (digits.y >> (apart - 38u)) | u32((digits.y << (70u - apart)) != 0u);
    }
    let term = select(sum(~lesser, vec2u(1u, 0u)), lesser, ((bits.x ^ bits.y) >> 31u) != 0u);
    return rounded(exponents.x + 100u, sum(vec2u(0u, digits.x << 6u), term));
}

// `fall * 0.7071067811865476`.
fn along_diagonal(fall: vec2u) -> vec2u {
    let a = shifted_up(vec2u(fall.x, (fall.y & 0xfffffu) | 0x100000u), 10u);
    let b = vec2u(0xf9de6800u, 0xb504f333u);
    let lowest = product(a.x, b.x);
    let inner = sum(product(a.y, b.x), vec2u(lowest.y, 0u));
    let outer = sum(product(a.x, b.y), vec2u(inner.x, 0u));
    let upper = sum(sum(product(a.y, b.y), vec2u(inner.y, 0u)), vec2u(outer.y, 0u));
    return rounded(fall.y >> 20u, upper | vec2u(u32((lowest.x | outer.x) != 0u), 0u));
}

fn steepest_descent(at: vec2i) -> u32 {
    let height = height_at(at);
    if (is_missing(height) || height <= sea_level) {
        return select(outlet, no_ground, is_missing(height));
    }
    var on_rim = false;
    var steepest = vec2u();
    var way = level_ground;
    for (var turn = 0u; turn < 8u; turn++) {
        let next = neighbour(at, turn);
        if (!is_on_map(next) || is_missing(height_at(next))) {
            on_rim = true;
        } else if (height_at(next) < height) {
            var fall = fall_between(height, height_at(next));
            if (turn >= 4u) {
                fall = along_diagonal(fall);
            }
            if (fall.y > steepest.y || (fall.y == steepest.y && fall.x > steepest.x)) {
                steepest = fall;
                way = direction_of(turn);
            }
        }
    }
    return select(way, outlet, way == level_ground && on_rim);
}

@compute @workgroup_size(8, 8)
fn descend(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if (is_on_map(at)) {
        ways[index_of(at)] = steepest_descent(at);
    }
}

// A sample of a flat has all eight neighbours.
fn is_flat(at: vec2i) -> bool { return is_on_map(at) && ways[index_of(at)] == level_ground; }

@compute @workgroup_size(8, 8)
fn seed_flats(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if (!is_flat(at)) {
        return;
    }
    var beside_exit = false;
    var beside_bank = false;
    for (var turn = 0u; turn < 8u; turn++) {
        let next = neighbour(at, turn);
        beside_exit = beside_exit || (!is_flat(next) && height_at(next) == height_at(at));
        beside_bank = beside_bank || height_at(next) > height_at(at);
    }
    atomicStore(&to_exit[index_of(at)], select(unreached, 1u, beside_exit));
    atomicStore(&from_bank[index_of(at)], select(unreached, 1u, beside_bank));
}

fn steps_at(at: vec2i) -> vec2u {
    return vec2u(atomicLoad(&to_exit[index_of(at)]), atomicLoad(&from_bank[index_of(at)]));
}

// Counts only ever fall, so the order of invocations changes how soon they settle, and not where.
@compute @workgroup_size(8, 8)
fn spread_flats(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if (!is_flat(at)) {
        return;
    }
    let before = steps_at(at);
    var steps = before;
    for (var turn = 0u; turn < 8u; turn++) {
        if (is_flat(neighbour(at, turn))) {
            steps = min(steps, steps_at(neighbour(at, turn)) + 1u);
        }
    }
    if (any(steps != before)) {
        atomicStore(&to_exit[index_of(at)], steps.x);
        atomicStore(&from_bank[index_of(at)], steps.y);
        atomicStore(&changed, 1u);
    }
}

// Down twice the steps to the nearest way out, less the steps from the nearest bank.
fn way_across(at: vec2i) -> u32 {
    var lowest = 0x7fffffffi;
    var way = outlet;
    for (var turn = 0u; turn < 8u && steps_at(at).x != unreached; turn++) {
        let next = neighbour(at, turn);
        var rank = select(0x7fffffffi, -0x7fffffffi, height_at(next) == height_at(at));
        if (is_flat(next)) {
            rank = dot(vec2i(steps_at(next)), vec2i(2, -1));
        }
        way = select(way, direction_of(turn), rank < lowest);
        lowest = min(lowest, rank);
    }
    return way;
}

@compute @workgroup_size(8, 8)
fn cross_flats(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if (is_flat(at)) {
        textureStore(directions, at, vec4u(way_across(at)));
    } else if (is_on_map(at)) {
        textureStore(directions, at, vec4u(ways[index_of(at)]));
    }
}
