#include <elevation/detail/water/works.hpp>
#include <elevation/gpu/water.hpp>

#include "batch.hpp"
#include "shaders.hpp"

namespace elevation::gpu {
namespace {

// The structs of water.wgsl.

struct WaterRate {
    std::int32_t whole;
    std::int32_t parts;
};

struct WaterSettings {
    Size size;
    std::int32_t stride;
    std::int32_t sea;
    std::int32_t most;
    std::int32_t speed_shift;
    std::int32_t depth_shift;
    std::int32_t product_shift;
    std::int32_t log_top_speed;
    std::int32_t log_roughness;
    std::int32_t least_friction;
    std::int32_t cell_mm;
    WaterRate rain;
    WaterRate evaporation;
    std::uint32_t work_count;
};

struct WaterCounts {
    std::int64_t rained;
    std::int64_t evaporated;
    std::int64_t entered;
    std::int64_t left;
    std::int64_t sprung;
    std::int64_t drained;
    WaterRate rain;
    WaterRate evaporation;
};

struct WaterWork {
    Tile at;
    Size size;
    Tile to;
    WaterRate rate;
    std::int64_t moved;
    std::uint32_t kind;
    std::uint32_t one_way;
    std::int32_t level;
    std::int32_t width_mm;
    std::int32_t height;
    std::int32_t owed;
};

WaterRate split_rate(std::int64_t rate) {
    WaterRate split{};
    split.whole = detail::water::take_due(rate, split.parts);
    return split;
}

WaterSettings settings_of(const detail::WaterState& water, std::size_t works) {
    const detail::WaterLaw& law = water.law;
    const std::optional<std::int32_t> sea = water.weather.sea_level_mm;
    return {water.size,
            water.stride,
            sea ? detail::water::units_of_mm(*sea) : detail::water_shaft,
            law.most,
            law.speed_shift,
            law.depth_shift,
            law.product_shift,
            law.log_top_speed,
            law.log_roughness,
            law.least_friction,
            water.scale.cell_mm,
            split_rate(detail::water::rate_of_rain(water.scale, water.weather.rain_um_per_hour)),
            split_rate(detail::water::rate_of_rain(water.scale, water.weather.evaporation_um_per_hour)),
            static_cast<std::uint32_t>(works)};
}

std::vector<WaterWork> works_of(const detail::WaterState& water) {
    std::vector<WaterWork> works;
    for (const auto& slot : water.works.all()) {
        if (const Waterwork& work = slot.value.work; slot.in_use()) {
            works.push_back({work.at, work.size, work.to, split_rate(detail::water::rate_of(water, work)),
                             slot.value.moved, static_cast<std::uint32_t>(work.kind), work.one_way ? 1U : 0U,
                             detail::water::units_of_mm(work.level_mm.value_or(-max_water_level_mm)), work.width_mm,
                             detail::water::units_of_mm(work.height_mm), slot.value.owed});
        }
    }
    return works;
}

Error no_water() { return Error{ErrorCode::invalid_argument, "the Water is empty: make it with Water::create"}; }

} // namespace

struct Water::State {
    Device device;
    Size size;
    std::uint64_t hash = 0; ///< Of the simulation that `read` expects.
    std::int64_t steps = 0;
    host::GpuBuffer settings;
    std::array<host::GpuBuffer, 3> cells; ///< Depths, and speeds to the east and the north.
    host::GpuBuffer counts;
    host::GpuBuffer works;
    host::Kernel run_works;
    host::Kernel cross_faces;
    host::Kernel fill_cells;
};

Result<Water> Water::create(const Device& device, const WaterSimulation& simulation) {
    const detail::WaterState& water = simulation.internal();
    ELEVATION_TRY(detail::water::require_between_steps(water));
    Water made;
    made.state_ = std::make_shared<State>();
    State& state = *made.state_;
    state.device = device;
    state.size = water.size;
    state.steps = water.steps;

    host::Batch batch{device};
    const std::string what = Error{ErrorCode::too_large, "water on ", water.size, " samples"}.message();
    const host::GpuBuffer bed = batch.copy_of(what, water.bed);
    const host::GpuBuffer east = batch.buffer(what, std::span{water.bed}.size_bytes());
    const host::GpuBuffer north = batch.buffer(what, std::span{water.bed}.size_bytes());
    state.cells = {batch.copy_of(what, water.depth), batch.copy_of(what, water.east), batch.copy_of(what, water.north)};
    std::vector<WaterWork> works = works_of(water);
    state.settings = batch.uniform(settings_of(water, works.size()));
    works.emplace_back(); // A binding may not be empty.
    state.works = batch.copy_of("the waterworks", works);
    const WaterLedger& ledger = water.ledger;
    const WaterCounts counts[1]{{ledger.rained,
                                 ledger.evaporated,
                                 ledger.entered,
                                 ledger.left,
                                 ledger.sprung,
                                 ledger.drained,
                                 {0, water.rain_owed},
                                 {0, water.evaporation_owed}}};
    state.counts = batch.copy_of("the ledger", counts);

    const host::Binding settings{0, state.settings};
    const host::Binding depth{2, state.cells[0]};
    state.run_works =
        batch.bind(shaders::water, "run_works", {settings, {1, bed}, depth, {7, state.counts}, {8, state.works}});
    state.cross_faces =
        batch.bind(shaders::water, "cross_faces",
                   {settings, {1, bed}, depth, {3, state.cells[1]}, {4, state.cells[2]}, {5, east}, {6, north}});
    state.fill_cells =
        batch.bind(shaders::water, "fill_cells", {settings, {1, bed}, depth, {5, east}, {6, north}, {7, state.counts}});
    ELEVATION_TRY(batch.submit());
    state.hash = simulation.hash();
    return made;
}

Status Water::step(std::int64_t steps) {
    if (!state_) {
        return no_water();
    }
    ELEVATION_TRY(detail::require_in_range("steps", steps, 0, INT64_MAX));
    const Size with_rim{state_->size.width + 2, state_->size.height + 2};
    host::Batch batch{state_->device};
    while (steps > 0) {
        const std::int64_t some = std::min<std::int64_t>(steps, 256);
        for (std::int64_t i = 0; i < some; ++i) {
            batch.run(state_->run_works, host::one_workgroup);
            batch.run(state_->cross_faces, with_rim);
            batch.run(state_->fill_cells, with_rim);
        }
        steps -= some;
        ELEVATION_TRY(steps > 0 ? batch.wait() : batch.submit());
        state_->steps += some;
    }
    return batch.status();
}

Status Water::show_depths(const Texture<float>& out) const {
    if (!state_) {
        return no_water();
    }
    ELEVATION_TRY(host::require_texture("out", out.internal(), {.device = state_->device, .size = state_->size}));
    host::Batch batch{state_->device};
    batch.run(shaders::water, "show_depths", state_->size, {{0, state_->settings}, {2, state_->cells[0]}, {9, out}});
    return batch.submit();
}

Status Water::read(WaterSimulation& simulation) {
    if (!state_) {
        return no_water();
    }
    detail::WaterState& water = simulation.internal();
    ELEVATION_TRY(detail::water::require_between_steps(water));
    if (simulation.hash() != state_->hash) {
        return Error{ErrorCode::invalid_argument,
                     "the simulation is not the one that was copied to the GPU, or has changed since"};
    }
    host::Batch batch{state_->device};
    std::array<std::vector<std::int32_t>, 3> cells;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        cells[i].resize(water.depth.size());
        ELEVATION_TRY(batch.read(state_->cells[i], cells[i]));
    }
    std::vector<WaterWork> works = works_of(water);
    WaterCounts counts[1]{};
    ELEVATION_TRY(batch.read(state_->works, works));
    ELEVATION_TRY(batch.read(state_->counts, counts));

    std::copy(cells[0].begin(), cells[0].end(), water.depth.begin());
    std::copy(cells[1].begin(), cells[1].end(), water.east.begin());
    std::copy(cells[2].begin(), cells[2].end(), water.north.begin());
    std::size_t next = 0;
    for (auto& slot : water.works.all()) {
        if (slot.in_use()) {
            slot.value.owed = works[next].owed;
            slot.value.moved = works[next++].moved;
        }
    }
    const WaterCounts& count = counts[0];
    water.ledger = {water.ledger.placed, count.rained,  count.sprung, count.entered,
                    count.evaporated,    count.drained, count.left};
    water.rain_owed = count.rain.parts;
    water.evaporation_owed = count.evaporation.parts;
    water.steps = state_->steps;
    detail::water::stir_all(water);
    state_->hash = simulation.hash();
    return {};
}

} // namespace elevation::gpu
