// `accumulate_flow`, by pointer doubling. After n leaps, a sample has counted all that is fewer than 2^n steps upstream,
// and points at the sample 2^n steps downstream. Each entry point takes an invocation for each sample.
//
// Run `link`. Then run `leap` until 2^n reaches the number of samples, exchanging the two pairs of buffers after each.
// Then run `write_totals`. Each buffer has a word for each sample, and `next_counts` starts as zeros.

@group(0) @binding(0) var directions: texture_2d<u32>;
@group(0) @binding(1) var<storage, read_write> counts: array<u32>;
@group(0) @binding(2) var<storage, read_write> links: array<u32>;
@group(0) @binding(3) var<storage, read_write> next_counts: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> next_links: array<u32>;
// What `find_faults` leaves: 0, or one more than the index of a sample that leads to a circle or has no direction.
@group(0) @binding(5) var<storage, read_write> fault: atomic<u32>;
@group(0) @binding(6) var<uniform> rain: f32; // What each sample gathers.
@group(0) @binding(7) var totals: texture_storage_2d<r32float, write>;

const outlet = 8u;
const no_ground = 255u;
const nowhere = 0xffffffffu;

fn is_on_map(at: vec2u) -> bool { return all(at < textureDimensions(directions)); }
fn index_of(at: vec2u) -> u32 { return at.y * textureDimensions(directions).x + at.x; }
fn way_at(at: vec2u) -> u32 { return textureLoad(directions, at, 0).r; }

@compute @workgroup_size(8, 8)
fn link(@builtin(global_invocation_id) id: vec3u) {
    if (is_on_map(id.xy)) {
        let way = way_at(id.xy);
        let next = id.xy + ((vec2u(0x21000122u, 0x00012221u) >> vec2u(4u * way)) & vec2u(3u)) - 1u;
        counts[index_of(id.xy)] = 1u;
        links[index_of(id.xy)] =
            select(nowhere, index_of(next), way < outlet && is_on_map(next) && way_at(next) != no_ground);
    }
}

@compute @workgroup_size(8, 8)
fn leap(@builtin(global_invocation_id) id: vec3u) {
    if (is_on_map(id.xy)) {
        let own = index_of(id.xy);
        let next = links[own];
        atomicAdd(&next_counts[own], counts[own]);
        next_links[own] = nowhere;
        if (next != nowhere) {
            atomicAdd(&next_counts[next], counts[own]);
            next_links[own] = links[next];
        }
        counts[own] = 0u;
    }
}

// After the last leap. Directions from flow_directions.wgsl have no faults.
@compute @workgroup_size(8, 8)
fn find_faults(@builtin(global_invocation_id) id: vec3u) {
    let way = way_at(id.xy);
    if (is_on_map(id.xy) && (links[index_of(id.xy)] != nowhere || (way > outlet && way != no_ground))) {
        atomicMax(&fault, index_of(id.xy) + 1u);
    }
}

@compute @workgroup_size(8, 8)
fn write_totals(@builtin(global_invocation_id) id: vec3u) {
    if (is_on_map(id.xy)) {
        let total = bitcast<u32>(f32(counts[index_of(id.xy)]) * rain);
        textureStore(totals, id.xy, vec4f(bitcast<f32>(select(total, 0x7fc00000u, way_at(id.xy) == no_ground))));
    }
}
