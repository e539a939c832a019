// Marching squares: the lines of `find_contours`, as loose segments in no order. Each entry point takes an invocation
// for each sample.

struct Settings {
    inset: f32,      // Where sample (0, 0) lies on the map: 0 at corners, and 0.5 at the middles of tiles.
    room: u32,       // In `segments`. With none, they are only counted.
    most: u32,       // Counting stops soon after this many.
}

// Higher ground is on its left. It has 20 bytes, and its points are in tiles.
struct Segment {
    start_x: f32,
    start_y: f32,
    end_x: f32,
    end_y: f32,
    height: f32,
}

@group(0) @binding(0) var heights: texture_2d<f32>;
@group(0) @binding(1) var<uniform> settings: Settings;
@group(0) @binding(2) var<storage, read> thresholds: array<f32>; // The heights of the contours, the lowest first.
@group(0) @binding(3) var<storage, read_write> segments: array<Segment>;
@group(0) @binding(4) var<storage, read_write> count: atomic<u32>; // It starts at 0, and may pass `room`.
@group(0) @binding(5) var<storage, read_write> extremes: array<atomic<i32>, 2>;

fn is_missing(value: f32) -> bool { return (bitcast<u32>(value) & 0x7f800000u) == 0x7f800000u; }
fn height_at(at: vec2i) -> f32 { return textureLoad(heights, at, 0).r; }
fn has_height(at: vec2i) -> bool { return all(vec2u(at) < textureDimensions(heights)) && !is_missing(height_at(at)); }

// The lowest and the highest height, as integers that sort as the floats do. Start them at the greatest and the least.
@compute @workgroup_size(8, 8)
fn find_extremes(@builtin(global_invocation_id) id: vec3u) {
    if (has_height(vec2i(id.xy))) {
        let bits = bitcast<i32>(height_at(vec2i(id.xy)));
        let key = bits ^ ((bits >> 31u) & 0x7fffffff);
        if (key < atomicLoad(&extremes[0]) || key > atomicLoad(&extremes[1])) {
            atomicMin(&extremes[0], key);
            atomicMax(&extremes[1], key);
        }
    }
}

// How many contours lie at or below a height.
fn band_of(height: f32) -> u32 {
    var band = 0u;
    for (var bit = 1u << firstLeadingBit(arrayLength(&thresholds)); bit != 0u; bit >>= 1u) {
        if (band + bit <= arrayLength(&thresholds) && thresholds[band + bit - 1u] <= height) {
            band += bit;
        }
    }
    return band;
}

// Between a sample at or above the threshold and one below it. Both cells of an edge find the same bits.
fn crossing(high: vec2i, low: vec2i, threshold: f32) -> vec2f {
    let along = (height_at(high) - threshold) / (height_at(high) - height_at(low));
    return vec2f(high) + settings.inset + along * vec2f(low - high);
}

fn is_below(at: vec2i, threshold: f32) -> bool { return has_height(at) && height_at(at) < threshold; }

// Follows a contour that comes into a cell with `high` on its left and `low` on its right.
fn cross_cell(high: vec2i, low: vec2i, threshold: f32) {
    let ahead = vec2i(high.y - low.y, low.x - high.x);
    let left = high + ahead;
    let right = low + ahead;
    let over = vec4f(height_at(high), height_at(low), height_at(left), height_at(right)) - threshold;
    if (over.x == 0.0 && over.z == 0.0 && over.w < 0.0 && is_below(2 * high - low, threshold) &&
        is_below(2 * left - right, threshold)) {
        return; // A ridge of no width is not outlined.
    }
    // In a saddle, the two high corners are joined if the bilinear surface's pass is not below the contour.
    let turns_right = over.w >= 0.0 && (over.z >= 0.0 || over.x * over.w >= over.y * over.z);
    let next_high = select(select(high, left, over.z >= 0.0), right, turns_right);
    let next_low = select(select(left, right, over.z >= 0.0), low, turns_right);
    if (over.x == 0.0 && all(next_high == high)) {
        return; // It only touches a corner.
    }
    let index = atomicAdd(&count, 1u);
    if (index < settings.room) {
        let start = crossing(high, low, threshold);
        let end = crossing(next_high, next_low, threshold);
        segments[index] = Segment(start.x, start.y, end.x, end.y, threshold);
    }
}

@compute @workgroup_size(8, 8)
fn march_squares(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var corners = array(at, at + vec2i(1, 0), at + vec2i(1, 1), at + vec2i(0, 1));
    var bands = vec4u();
    for (var i = 0; i < 4; i++) {
        if (!has_height(corners[i])) {
            return;
        }
        bands[i] = band_of(height_at(corners[i]));
    }
    for (var side = 0; side < 4; side++) {
        let next = (side + 1) % 4;
        for (var number = bands[next]; number < bands[side] && atomicLoad(&count) <= settings.most; number++) {
            cross_cell(corners[side], corners[next], thresholds[number]);
        }
    }
}
