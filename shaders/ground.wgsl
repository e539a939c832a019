// Draws the patches that lod.wgsl chose. Vertices go where `place_patch` puts them, by their index alone.
// Textures are filtered by hand, since core WebGPU does not filter R32F. Colours are mixed in sRGB.

struct Look {
    to_clip: mat4x4f,    // From a point of the map less the eye.
    eye: vec3f,          // The eye is at `eye_tile + eye.xy`, and at a height of `eye.z` tiles.
    smooth_scale: f32,
    sun: vec3f,          // Toward it, of length 1.
    patch_quads: u32,
    colour: vec3f,       // Of bare ground.
    is_linear: u32,      // Non-zero if the target takes linear light, as an sRGB or a float format does.
    strengths: vec4f,    // From 0 to 1, of the tints of wetness, pollution, buildability and slope class.
    eye_tile: vec2i,
    dry_and_wet: vec2f,  // The values of `wetness` at which the ground is dry, and soaked.
    contour_interval: f32, // In the unit of `heights`. Every fifth is bolder. 0: none.
    grid_tiles: f32,       // Between the lines of the construction grid. 0: none.
}

// A layer covers the map with a value at each corner, or at each tile. Bind 1 x 1 zeros for one that is not used.
@group(0) @binding(0) var<uniform> look: Look;
@group(0) @binding(1) var heights: texture_2d<f32>; // At corners.
@group(0) @binding(2) var holes: texture_2d<u32>;   // At tiles.
@group(0) @binding(3) var wetness: texture_2d<f32>;
@group(0) @binding(4) var pollution: texture_2d<f32>;
@group(0) @binding(5) var buildability: texture_2d<f32>;
@group(0) @binding(6) var slope: texture_2d<f32>;   // Percent.

struct Instance {
    @location(0) origin: vec2i,
    @location(1) step: i32,
    @location(2) morph: vec2f, // Its start and end.
}

struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
    @location(1) gap: f32, // Above 0 all over a triangle that has a missing vertex.
}

// A vertex this far through its morph is taken to have arrived, so that rounding opens no crack.
const morph_arrival = 1023.0 / 1024.0;

fn is_missing(value: f32) -> bool { return (bitcast<u32>(value) & 0x7f800000u) == 0x7f800000u; }

fn map_tiles() -> vec2f { return vec2f(textureDimensions(heights)) - 1.0; }

// The blend of the samples that are there, and the weight of those that are missing.
fn filtered(layer: texture_2d<f32>, point: vec2f) -> vec2f {
    let size = textureDimensions(layer);
    let inset = select(0.5, 0.0, all(size == textureDimensions(heights)));
    let at = clamp(point - inset, vec2f(), vec2f(size) - 1.0);
    var sums = vec2f();
    for (var i = 0u; i < 4u; i++) {
        let corner = vec2u(at) + vec2u(i & 1u, i >> 1u);
        let shares = 1.0 - abs(at - vec2f(corner));
        let value = textureLoad(layer, min(corner, size - 1u), 0).r;
        sums += select(vec2f(value, 0.0), vec2f(0.0, 1.0), is_missing(value)) * (shares.x * shares.y);
    }
    return vec2f(sums.x / max(1.0 - sums.y, 1e-6), sums.y);
}

fn from_eye(at: vec2f, height: f32) -> vec3f {
    return vec3f(at - vec2f(look.eye_tile), height * look.smooth_scale) - look.eye;
}

@vertex
fn place_vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Vertex {
    let place = vec2i(vec2u(index % (look.patch_quads + 1u), index / (look.patch_quads + 1u)));
    let start = vec2f(instance.origin + place * instance.step);
    let resting = filtered(heights, start);
    let away = length(from_eye(min(start, map_tiles()), resting.x));
    let progress = saturate((away - instance.morph.x) / max(instance.morph.y - instance.morph.x, 1e-9));
    let morph = select(progress, 1.0, progress >= morph_arrival);
    let at = min(start - vec2f((place & vec2i(1)) * instance.step) * morph, map_tiles());
    let ground = filtered(heights, at);
    return Vertex(look.to_clip * vec4f(from_eye(at, ground.x), 1.0), at, resting.y + ground.y);
}

// Over `reach` tiles each way, so that distant ground does not sparkle.
fn normal_at(at: vec2f, height: f32, reach: f32) -> vec3f {
    var rise = vec2f();
    for (var axis = 0; axis < 2; axis++) {
        var run = 0.0;
        for (var way = -1.0; way < 2.0; way += 2.0) {
            var there = at;
            there[axis] = clamp(at[axis] + way * reach, 0.0, map_tiles()[axis]);
            let ground = filtered(heights, there);
            rise[axis] += select(way * (ground.x - height), 0.0, ground.y > 0.0);
            run += select(abs(there[axis] - at[axis]), 0.0, ground.y > 0.0);
        }
        rise[axis] /= max(run, 1e-3);
    }
    return normalize(vec3f(-rise * look.smooth_scale, 1.0));
}

// How much of a pixel is on a line at each whole `value`, which changes by `per_pixel`. Lines fade before they crowd,
// and level ground has none.
fn on_line(value: f32, per_pixel: f32, pixels_wide: f32) -> f32 {
    let pixels_away = abs(value - round(value)) / max(per_pixel, 1e-9);
    let cover = saturate(pixels_wide / 2.0 + 0.5 - pixels_away);
    return select(0.0, cover * (1.0 - smoothstep(0.15, 0.4, per_pixel)), per_pixel > 1e-5);
}

// `colour_of(slope_class(percent))`.
fn slope_colour(percent: f32) -> vec3f {
    var colours = array(vec3f(34, 195, 88), vec3f(249, 208, 6), vec3f(249, 125, 16), vec3f(232, 48, 48));
    return colours[u32(percent >= 5.0) + u32(percent > 10.0) + u32(percent > 15.0)] / 255.0;
}

fn tinted(at: vec2f) -> vec3f {
    var colour = look.colour;
    if (look.strengths.w > 0.0) {
        colour = mix(colour, slope_colour(filtered(slope, at).x), look.strengths.w);
    }
    if (look.strengths.z > 0.0) {
        let rating = mix(vec3f(0.8, 0.3, 0.2), vec3f(0.4, 0.8, 0.4), saturate(filtered(buildability, at).x));
        colour = mix(colour, rating, look.strengths.z);
    }
    if (look.strengths.x > 0.0) {
        let wet = saturate((filtered(wetness, at).x - look.dry_and_wet.x) / (look.dry_and_wet.y - look.dry_and_wet.x));
        colour = mix(colour, vec3f(0.2, 0.4, 0.8), wet * look.strengths.x);
    }
    if (look.strengths.y > 0.0) {
        colour = mix(colour, vec3f(0.4, 0.2, 0.4), saturate(filtered(pollution, at).x) * look.strengths.y);
    }
    return colour;
}

@fragment
fn shade_ground(vertex: Vertex) -> @location(0) vec4f {
    let at = vertex.at;
    let ground = filtered(heights, at);
    let tiles_a_pixel = fwidth(at);
    let rise_a_pixel = fwidth(ground.x);
    let tile = min(vec2u(max(at, vec2f())), textureDimensions(holes) - 1u);
    if (vertex.gap > 0.0 || ground.y > 0.0 || textureLoad(holes, tile, 0).r != 0u) {
        discard;
    }
    let normal = normal_at(at, ground.x, max(max(tiles_a_pixel.x, tiles_a_pixel.y), 1.0));
    var colour = tinted(at) * (0.35 + 0.65 * max(dot(normal, look.sun), 0.0));
    if (look.contour_interval > 0.0) {
        let contour = vec2f(ground.x, rise_a_pixel) / look.contour_interval;
        let ink = max(0.35 * on_line(contour.x, contour.y, 1.0), 0.6 * on_line(contour.x / 5.0, contour.y / 5.0, 1.4));
        colour = mix(colour, vec3f(0.2, 0.12, 0.05), ink);
    }
    if (look.grid_tiles > 0.0) {
        let lines = vec4f(at, tiles_a_pixel) / look.grid_tiles;
        colour = mix(colour, vec3f(1.0), 0.35 * max(on_line(lines.x, lines.z, 1.0), on_line(lines.y, lines.w, 1.0)));
    }
    let light = select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour <= vec3f(0.04045));
    return vec4f(select(colour, light, look.is_linear != 0u), 1.0);
}
