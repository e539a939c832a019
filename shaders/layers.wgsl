// `measure_slope`, `rate_buildability` and `spread_ground_pollution`. Each entry point takes an invocation for each
// sample, and all textures have one size. Bind 1 x 1 zeros for `protected_land` or `pollution` if there is none.

struct Building {
    easy_slope: f32,
    max_slope: f32,
    flood_level: f32,     // With no flood, the lowest float.
    max_flood_depth: f32,
    per_pollution: f32,   // 1 / max_pollution, or 0 if pollution does not count.
}

struct Source {
    nearest: vec2i, // It is at `nearest + offset`, in columns and rows.
    offset: vec2f,
    per_area: f32,  // (cell_size / reach)^2.
    strength: f32,
}

@group(0) @binding(0) var heights: texture_2d<f32>;
@group(0) @binding(1) var layer: texture_storage_2d<r32float, write>;
@group(0) @binding(2) var<uniform> slope_scale: f32; // 100 / (8 * cell_size).
@group(0) @binding(3) var<uniform> building: Building;
@group(0) @binding(4) var filled: texture_2d<f32>;
@group(0) @binding(5) var sea_passes: texture_2d<f32>;
@group(0) @binding(6) var slope: texture_2d<f32>;
@group(0) @binding(7) var water: texture_2d<u32>;
@group(0) @binding(8) var protected_land: texture_2d<u32>;
@group(0) @binding(9) var pollution: texture_2d<f32>;
@group(0) @binding(10) var<storage, read> sources: array<Source>;

fn is_missing(value: f32) -> bool { return (bitcast<u32>(value) & 0x7f800000u) == 0x7f800000u; }

fn height_at(at: vec2i) -> f32 { return textureLoad(heights, at, 0).r; }

fn has_height(at: vec2i) -> bool { return all(vec2u(at) < textureDimensions(heights)) && !is_missing(height_at(at)); }

fn put(at: vec2u, value: f32, is_known: bool) {
    if (all(at < textureDimensions(heights))) {
        textureStore(layer, at, vec4f(bitcast<f32>(select(0x7fc00000u, bitcast<u32>(value), is_known))));
    }
}

// The rise over two cells along a line of three samples, and 1. Zeros if no two of them are there.
fn rise_along(at: vec2i, toward: vec2i) -> vec2f {
    let behind = has_height(at - toward);
    let ahead = has_height(at + toward);
    if (behind && ahead) {
        return vec2f(height_at(at + toward) - height_at(at - toward), 1.0);
    }
    if (!has_height(at) || !(behind || ahead)) {
        return vec2f();
    }
    return vec2f(2.0 * (height_at(select(at, at + toward, ahead)) - height_at(select(at - toward, at, ahead))), 1.0);
}

// Horn's sum of three parallel lines, weighted 1, 2, 1, from those that exist.
fn weighted_rise(at: vec2i, toward: vec2i) -> f32 {
    let sides = rise_along(at - toward.yx, toward) + rise_along(at + toward.yx, toward);
    let middle = rise_along(at, toward);
    if (sides.y == 2.0) {
        return select(2.0 * sides.x, sides.x + 2.0 * middle.x, middle.y > 0.0);
    }
    return 4.0 * select(sides.x, middle.x, middle.y > 0.0);
}

@compute @workgroup_size(8, 8)
fn measure_slope(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let rise = vec2f(weighted_rise(at, vec2i(1, 0)), weighted_rise(at, vec2i(0, 1)));
    put(id.xy, length(rise) * slope_scale, has_height(at));
}

@compute @workgroup_size(8, 8)
fn rate_buildability(@builtin(global_invocation_id) id: vec3u) {
    let at = id.xy;
    let brim = textureLoad(filled, at, 0).r;
    let sea_pass = textureLoad(sea_passes, at, 0).r;
    let percent = textureLoad(slope, at, 0).r;
    let foulness = textureLoad(pollution, min(at, textureDimensions(pollution) - 1u), 0).r;
    let is_protected = textureLoad(protected_land, min(at, textureDimensions(protected_land) - 1u), 0).r != 0u;

    let flood = select(brim, building.flood_level, building.flood_level > sea_pass) - height_at(vec2i(at));
    let rating = saturate((building.max_slope - percent) / (building.max_slope - building.easy_slope)) *
                 saturate(1.0 - flood / building.max_flood_depth) *
                 select(saturate(1.0 - foulness * building.per_pollution), 1.0, is_missing(foulness));
    put(at, select(rating, 0.0, is_protected || textureLoad(water, at, 0).r != 0u),
        has_height(vec2i(at)) && !is_missing(brim) && !is_missing(sea_pass) && !is_missing(percent));
}

@compute @workgroup_size(8, 8)
fn spread_ground_pollution(@builtin(global_invocation_id) id: vec3u) {
    var sum = 0.0;
    for (var i = 0u; i < arrayLength(&sources); i++) {
        let away = vec2f(vec2i(id.xy) - sources[i].nearest) - sources[i].offset;
        let inside = max(1.0 - dot(away, away) * sources[i].per_area, 0.0);
        sum += sources[i].strength * inside * inside;
    }
    put(id.xy, min(sum, 1.0), has_height(vec2i(id.xy)));
}
