// A step of `WaterSimulation`, in integers, to the same bits. docs/gpu.md gives the order of the passes.
//
// The grids have a rim of one cell round the samples, which stands for the world beyond the map, and walls beyond that:
// at least one more column and one more row. Depths and beds are in 1/65,536 metre.

struct Settings {
    size: vec2i,         // In samples, without the rim.
    stride: i32,         // Cells from one row to the next.
    sea: i32,            // The level at which the rim is held. With no sea, `shaft`.
    most: i32,           // The greatest depth that flows, and one more than the greatest speed.
    speed_shift: u32,
    depth_shift: u32,
    product_shift: u32,
    log_top_speed: i32,
    log_roughness: i32,
    least_friction: i32,
    cell_mm: u32,
    rain: vec2i,         // A rate is whole units a step, and 24 bits below the unit.
    evaporation: vec2i,
    work_count: u32,
}

// 64 bits, since nothing that is counted may ever wrap.
struct Count {
    low: atomic<u32>,
    high: atomic<u32>,
}

struct Ledger {
    counts: array<Count, 6>, // In the order of the constants below.
    rain: vec2i,             // What falls in this step, and the part of a unit that is still owed.
    evaporation: vec2i,
}

struct Work {
    at: vec2i,
    size: vec2i,
    to: vec2i,
    rate: vec2i,  // Of each sample.
    moved: Count, // In the last step.
    kind: u32,    // A `WaterworkKind`.
    one_way: u32,
    level: i32,
    width_mm: u32,
    height: i32,
    owed: i32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var<storage, read> bed: array<i32>;
@group(0) @binding(2) var<storage, read_write> depth: array<i32>;
@group(0) @binding(3) var<storage, read_write> east_speed: array<i32>;
@group(0) @binding(4) var<storage, read_write> north_speed: array<i32>;
@group(0) @binding(5) var<storage, read_write> east_volume: array<i32>;
@group(0) @binding(6) var<storage, read_write> north_volume: array<i32>;
@group(0) @binding(7) var<storage, read_write> ledger: Ledger;
@group(0) @binding(8) var<storage, read_write> works: array<Work>;
@group(0) @binding(9) var metres: texture_storage_2d<r32float, write>;

const rained = 0;
const evaporated = 1;
const entered = 2;
const left = 3;
const sprung = 4;
const drained = 5;

const drain = 2u;
const pump = 3u;
const weir = 4u;

const wall: i32 = 16380 * 65536;
const shaft: i32 = -12100 * 65536;
const ceiling: i32 = 16000 * 65536;
const octave: i32 = 1 << 23;
const log_of_one: i32 = 127 * octave;

fn cell_of(at: vec2i) -> i32 { return (at.y + 1) * settings.stride + at.x + 1; }
fn surface(cell: i32) -> i32 { return bed[cell] + depth[cell]; }
fn is_ground(cell: i32) -> bool { return bed[cell] != wall && bed[cell] != shaft; }
fn room(cell: i32) -> i32 { return select(0, max(ceiling - surface(cell), 0), is_ground(cell)); }

// Numbers of 64 bits are (low, high).

fn wide_sum(a: vec2u, b: vec2u) -> vec2u { return a + b + vec2u(0u, u32(a.x + b.x < a.x)); }

fn wide_product(a: u32, b: u32) -> vec2u {
    let first = (a >> 16u) * (b & 0xffffu);
    let second = (a & 0xffffu) * (b >> 16u);
    let ends = vec2u((a & 0xffffu) * (b & 0xffffu), (a >> 16u) * (b >> 16u));
    return wide_sum(wide_sum(ends, vec2u(first << 16u, first >> 16u)), vec2u(second << 16u, second >> 16u));
}

// A byte at a time, so `divisor` is below 2^24.
fn wide_quotient(value: vec2u, divisor: u32) -> vec2u {
    var quotient = vec2u(0u, value.y / divisor);
    var rest = value.y % divisor;
    for (var shift = 24; shift >= 0; shift -= 8) {
        rest = (rest << 8u) | ((value.x >> u32(shift)) & 0xffu);
        quotient.x |= (rest / divisor) << u32(shift);
        rest %= divisor;
    }
    return quotient;
}

// Rounded down. `value` is below 2^42.
fn wide_root(value: vec2u) -> u32 {
    var root = 0u;
    for (var bit = 1u << 20u; bit != 0u; bit >>= 1u) {
        let square = wide_product(root + bit, root + bit);
        root += select(0u, bit, square.y < value.y || (square.y == value.y && square.x <= value.x));
    }
    return root;
}

fn count(entry: i32, volume: vec2u) {
    let before = atomicAdd(&ledger.counts[entry].low, volume.x);
    atomicAdd(&ledger.counts[entry].high, wide_sum(vec2u(before, 0u), volume).y);
}

// The whole units that a rate comes to in this step, and what is owed afterwards.
fn due_of(rate: vec2i, owed: i32) -> vec2i {
    let parts = rate.y + owed;
    return vec2i(rate.x + select(parts >> 24u, 0, rate.x == 0x7fffffff), parts & 0xffffff);
}

// Through a weir or a culvert, toward `to`.
fn passage_volume(i: u32, at: i32, to: i32) -> i32 {
    if (!is_ground(at) || !is_ground(to)) {
        return 0;
    }
    let backward = surface(to) > surface(at);
    let sill = max(max(bed[at], bed[to]), works[i].level);
    let head = clamp(max(surface(at), surface(to)) - sill, 0, 1 << 26);
    let difference = abs(surface(at) - surface(to));
    let is_weir = works[i].kind == weir;
    let fall = min(difference, select(head, head / 3, is_weir));
    let opening = select(min(head, works[i].height) * 3 / 5, head * 2 / 3, is_weir);
    let speed = wide_root(wide_product(u32(fall), 0x80000000u / u32(settings.most)));
    let per_mm = wide_quotient(wide_product(u32(opening), speed), settings.cell_mm);
    let volume = wide_product(per_mm.x, works[i].width_mm) + vec2u(0u, per_mm.y * works[i].width_mm);
    let capped = i32((min(volume.y, 0x4000u) << 16u) | (volume.x >> 16u));
    let amount = min(min(capped, min(head, difference / 4)), room(select(to, at, backward)));
    return select(amount, select(-amount, 0, works[i].one_way != 0u), backward);
}

fn move_between_ends(i: u32, due: i32) -> vec2u {
    let at = cell_of(works[i].at);
    let to = cell_of(works[i].to);
    var volume = min(due, min(max(surface(at) - max(bed[at], works[i].level), 0), room(to)));
    if (works[i].kind != pump) {
        volume = passage_volume(i, at, to);
    }
    depth[at] -= volume;
    depth[to] += volume;
    return bitcast<vec2u>(vec2i(volume, volume >> 31u));
}

// One lane's share of a spring, an inflow or a drain.
fn move_over_area(i: u32, due: i32, lane: u32) -> vec2u {
    let size = works[i].size;
    let drains = works[i].kind == drain;
    var moved = vec2u();
    for (var n = i32(lane); n < size.x * size.y; n += 256) {
        let cell = cell_of(works[i].at + vec2i(n % size.x, n / size.x));
        let volume = min(due, select(room(cell), max(surface(cell) - max(bed[cell], works[i].level), 0), drains));
        depth[cell] += select(volume, -volume, drains);
        moved = wide_sum(moved, vec2u(u32(volume), 0u));
    }
    if (any(moved != vec2u())) {
        count(select(sprung, drained, drains), moved);
    }
    return moved;
}

// One workgroup. The works run in order, since each sees what those before it did.
@compute @workgroup_size(256)
fn run_works(@builtin(local_invocation_index) lane: u32) {
    if (lane == 0u) {
        ledger.rain = due_of(settings.rain, ledger.rain.y);
        ledger.evaporation = due_of(settings.evaporation, ledger.evaporation.y);
    }
    for (var i = 0u; i < settings.work_count; i++) {
        let due = due_of(works[i].rate, works[i].owed);
        if (lane == 0u) {
            atomicStore(&works[i].moved.low, 0u);
            atomicStore(&works[i].moved.high, 0u);
        }
        storageBarrier();
        var moved = vec2u();
        if (works[i].kind < pump) {
            moved = move_over_area(i, due.x, lane);
        } else if (lane == 0u) {
            moved = move_between_ends(i, due.x);
        }
        if (any(moved != vec2u())) {
            let before = atomicAdd(&works[i].moved.low, moved.x);
            atomicAdd(&works[i].moved.high, wide_sum(vec2u(before, 0u), moved).y);
        }
        if (lane == 0u) {
            works[i].owed = due.y;
        }
    }
}

// Mitchell's binary logarithm: the place of the top bit, with the lower bits as the fraction. `value` is below 2^24.
fn rough_log(value: i32) -> i32 {
    let top = i32(firstLeadingBit(u32(value) | 1u));
    return select(log_of_one + (top - 1) * octave + (value << u32(23 - top)), 0, value == 0);
}

// Its inverse, rounded down.
fn rough_exp(power: i32) -> i32 {
    return select(((power & (octave - 1)) | octave) >> u32(150 - (power >> 23u)), 0, power < log_of_one);
}

// The new speed and the volume that cross from a first cell to a second, which lies east or north of it.
fn flow(first: i32, second: i32, speed: i32) -> vec2i {
    let fall = surface(first) - surface(second);
    let pushed = speed + fall;
    let upstream = surface(select(first, second, pushed < 0));
    let deep = clamp(upstream - max(bed[first], bed[second]), 0, settings.most);

    // Manning's friction takes (speed / ease)^2, and ease goes as depth to the power of 2/3.
    let ease = max((((rough_log(deep) >> 16u) * 43691) & -65536) - settings.log_roughness, 0);
    let thin = max(ease - 2 * octave, 0);
    let friction = rough_exp(2 * clamp(rough_log(abs(speed)) - ease, 0, thin));
    let ahead = select(fall, -fall, pushed < 0);
    let limit = rough_exp(min(ease + max(rough_log(clamp(ahead, 0, 0xffffff)) >> 1u, thin), settings.log_top_speed));

    let onward = clamp(abs(pushed) + min(ahead, -settings.least_friction) - friction, 0, limit);
    let volume = (u32(onward >> settings.speed_shift) * u32(deep >> settings.depth_shift)) >> settings.product_shift;
    return vec2i(onward, i32(volume)) * select(1, -1, pushed < 0);
}

// An invocation for each cell, with the rim.
@compute @workgroup_size(8, 8)
fn cross_faces(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy) - 1;
    if (any(at > settings.size)) {
        return;
    }
    let cell = cell_of(at);
    let east = flow(cell, cell + 1, east_speed[cell]);
    let north = flow(cell, cell + settings.stride, north_speed[cell]);
    east_speed[cell] = east.x;
    north_speed[cell] = north.x;
    east_volume[cell] = east.y;
    north_volume[cell] = north.y;
}

var<workgroup> tally: array<atomic<u32>, 4>;

fn note(entry: i32, volume: i32) {
    if (volume > 0) {
        atomicAdd(&tally[entry], u32(volume));
    }
}

fn fill_cell(at: vec2i) {
    let cell = cell_of(at);
    var water = depth[cell] - east_volume[cell] - north_volume[cell];
    if (at.x >= 0) {
        water += east_volume[cell - 1];
    }
    if (at.y >= 0) {
        water += north_volume[cell - settings.stride];
    }
    let on_rim = any(at < vec2i()) || any(at == settings.size);
    if (on_rim || bed[cell] == shaft) {
        let held = select(0, max(settings.sea - bed[cell], 0), on_rim);
        note(left, water - held);
        note(entered, held - water);
        depth[cell] = held;
        return;
    }
    let gained = clamp(ceiling - bed[cell] - water, 0, ledger.rain.x);
    let lost = min(water + gained, ledger.evaporation.x);
    note(rained, gained);
    note(evaporated, lost);
    depth[cell] = water + gained - lost;
}

// Likewise. A workgroup adds up its own counts first, so that few invocations meet at the ledger.
@compute @workgroup_size(8, 8)
fn fill_cells(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if (lane < 4u) {
        atomicStore(&tally[lane], 0u); // wgpu-native does not clear a workgroup's memory.
    }
    workgroupBarrier();
    let at = vec2i(id.xy) - 1;
    if (all(at <= settings.size)) {
        fill_cell(at);
    }
    workgroupBarrier();
    if (lane < 4u) {
        let volume = atomicLoad(&tally[lane]);
        if (volume != 0u) {
            count(i32(lane), vec2u(volume, 0u));
        }
    }
}

// An invocation for each sample.
@compute @workgroup_size(8, 8)
fn show_depths(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if (all(at < settings.size)) {
        textureStore(metres, at, vec4f(f32(depth[cell_of(at)]) / 65536.0));
    }
}
