// `find_water_table`: a subdued copy of the natural ground, drawn towards open water nearby. Run the entry points in the
// order in which they stand here, each with an invocation for each sample.

struct Soil {
    radius: i32,      // Of the smoothing, in samples: round(reach / 3), where reach is at most 64 samples.
    side: i32,        // floor(reach).
    per_square: f32,  // 1 / max(reach^2, 1).
    rain: f32,        // The rainfall's depth, times (100 m)^2.
    capacity: f32,    // transmissivity * decay_depth.
    decay_depth: f32,
    max_depth: f32,
    sea_level: f32,   // With no sea, -3e38 or less.
    given: u32,       // Which textures are more than stand-ins: 1 for `water_level`, 2 `pattern` and 4 `drainage`.
}

@group(0) @binding(0) var<uniform> soil: Soil;
@group(0) @binding(1) var heights: texture_2d<f32>;
@group(0) @binding(2) var natural_ground: texture_2d<f32>; // If there is none, `heights` again.
@group(0) @binding(3) var water_level: texture_2d<f32>;
@group(0) @binding(4) var pattern: texture_2d<f32>;
@group(0) @binding(5) var drainage: texture_2d<f32>;
// Three buffers with a float for each sample. Each pass says what it leaves in them.
@group(0) @binding(6) var<storage, read_write> across: array<f32>;
@group(0) @binding(7) var<storage, read_write> resting: array<f32>;
@group(0) @binding(8) var<storage, read_write> weights: array<f32>;
@group(0) @binding(9) var depths: texture_storage_2d<r32float, write>;

fn is_missing(value: f32) -> bool { return (bitcast<u32>(value) & 0x7f800000u) == 0x7f800000u; }
fn is_on_map(at: vec2i) -> bool { return all(vec2u(at) < textureDimensions(heights)); }
fn index_of(at: vec2i) -> i32 { return at.y * i32(textureDimensions(heights).x) + at.x; }
fn height_at(at: vec2i) -> f32 { return textureLoad(heights, at, 0).r; }
fn has_ground(at: vec2i) -> bool { return is_on_map(at) && !is_missing(height_at(at)); }

fn natural_at(at: vec2i) -> f32 {
    let known = textureLoad(natural_ground, at, 0).r;
    return select(known, height_at(at), is_missing(known));
}

// Water on more fill than it is deep is perched above the table.
fn is_wet(at: vec2i) -> bool {
    if ((soil.given & 1u) == 0u || !has_ground(at)) {
        return false;
    }
    let level = textureLoad(water_level, at, 0).r;
    return !is_missing(level) && height_at(at) - natural_at(at) <= max(level - height_at(at), 0.0);
}

// What the table lies under. A bed counts as its water's surface, and reclaimed land as the sea's.
fn top_of(at: vec2i) -> f32 {
    let ground = select(natural_at(at), max(natural_at(at), soil.sea_level), height_at(at) > soil.sea_level);
    if (is_wet(at)) {
        return max(ground, textureLoad(water_level, at, 0).r);
    }
    return ground;
}

// `across`: the lowest of that within the radius along a row.
@compute @workgroup_size(8, 8)
fn lower_rows(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var lowest = 3e38;
    for (var x = at.x - soil.radius; x <= at.x + soil.radius; x++) {
        if (has_ground(vec2i(x, at.y))) {
            lowest = min(lowest, top_of(vec2i(x, at.y)));
        }
    }
    if (is_on_map(at)) {
        across[index_of(at)] = lowest;
    }
}

// `resting`: the lowest in a square, less the depth at which the soil below can just carry the rain away. That is
// never more than its distance from the sea's level.
@compute @workgroup_size(8, 8)
fn lower_columns(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if (!has_ground(at)) {
        return;
    }
    var lowest = 3e38;
    for (var y = at.y - soil.radius; y <= at.y + soil.radius; y++) {
        if (is_on_map(vec2i(at.x, y))) {
            lowest = min(lowest, across[index_of(vec2i(at.x, y))]);
        }
    }
    let rain = soil.rain * select(1.0, textureLoad(pattern, at, 0).r, (soil.given & 2u) != 0u);
    let capacity = soil.capacity * select(1.0, textureLoad(drainage, at, 0).r, (soil.given & 4u) != 0u);
    let depth = select(soil.max_depth, soil.decay_depth * log(1.0 + capacity / rain), rain > 1e-9);
    resting[index_of(at)] = lowest - min(min(depth, soil.max_depth), abs(lowest - soil.sea_level));
}

// `across` and `weights`: sums of that along a row, with shares that fall evenly with distance.
@compute @workgroup_size(8, 8)
fn blur_rows(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var sums = vec2f();
    for (var offset = -soil.radius; offset <= soil.radius; offset++) {
        let there = at + vec2i(offset, 0);
        if (has_ground(there)) {
            sums += vec2f(resting[index_of(there)], 1.0) * f32(soil.radius + 1 - abs(offset));
        }
    }
    if (is_on_map(at)) {
        across[index_of(at)] = sums.x;
        weights[index_of(at)] = sums.y;
    }
}

// `resting`: the height of the water table, before shores draw it.
@compute @workgroup_size(8, 8)
fn blur_columns(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var sums = vec2f();
    for (var offset = -soil.radius; offset <= soil.radius; offset++) {
        let there = at + vec2i(0, offset);
        if (is_on_map(there)) {
            sums += vec2f(across[index_of(there)], weights[index_of(there)]) * f32(soil.radius + 1 - abs(offset));
        }
    }
    if (is_on_map(at)) {
        resting[index_of(at)] = sums.x / max(sums.y, 1.0);
    }
}

fn ring_has_water(middle: vec2i, ring: i32) -> bool {
    for (var i = -ring; i <= ring; i++) {
        if (is_wet(middle + vec2i(i, ring)) || is_wet(middle + vec2i(i, -ring)) || is_wet(middle + vec2i(ring, i)) ||
            is_wet(middle + vec2i(-ring, i))) {
            return true;
        }
    }
    return false;
}

// `weights`: 0 but on a shore, where it goes from nearly 0 for a puddle to 1 for water that goes on for a radius.
@compute @workgroup_size(8, 8)
fn find_shores(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var is_shore = false;
    for (var i = 0; i < 9 && is_wet(at); i++) {
        let next = at + vec2i(i % 3, i / 3) - 1;
        is_shore = is_shore || (has_ground(next) && !is_wet(next));
    }
    var rings = 1;
    while (is_shore && rings <= soil.radius && ring_has_water(at, rings)) {
        rings++;
    }
    let share = f32(rings) / f32(soil.radius + 1);
    if (is_on_map(at)) {
        weights[index_of(at)] = select(0.0, share * share, is_shore);
    }
}

// The nearest shore decides how far the table is drawn, and the shores in reach, by nearness, to what level.
@compute @workgroup_size(8, 8)
fn write_depths(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if (!is_on_map(at)) {
        return;
    }
    let first = max(at - soil.side, vec2i());
    let last = min(at + soil.side, vec2i(textureDimensions(heights)) - 1);
    var pull = 0.0;
    var sums = vec2f();
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            let shore = vec2i(x, y);
            if (weights[index_of(shore)] > 0.0) {
                let square = f32(max(dot(shore - at, shore - at), 1));
                let inside = max(1.0 - (square - 1.0) * soil.per_square, 0.0);
                let strength = weights[index_of(shore)] * inside * inside;
                pull = max(pull, strength);
                sums += vec2f(textureLoad(water_level, shore, 0).r, 1.0) * (strength / (square * square));
            }
        }
    }
    let table = resting[index_of(at)];
    let rise = select(0.0, pull * (sums.x / sums.y - table), sums.y > 0.0);
    let depth = select(clamp(height_at(at) - table - rise, 0.0, soil.max_depth), 0.0, is_wet(at));
    textureStore(depths, at, vec4f(bitcast<f32>(select(0x7fc00000u, bitcast<u32>(depth), has_ground(at)))));
}
