#pragma once

// A step has three stages. The waterworks run, and the rows on either side of each seam are copied. Each band is swept.
// Then what reached the rim or fell down a hole is counted and taken away.

#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/water/step_job.hpp>
#include <elevation/detail/water/works.hpp>
#include <elevation/water/simulation.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/water/step_kernel.hpp>
#endif

namespace elevation::detail::inline ELEVATION_ISA::water {

/// The bands share the rows that are awake.
[[nodiscard]] inline std::int32_t band_start(const WaterState& state, std::size_t band) {
    const Rect& awake = state.awake_runs;
    return awake.y0 +
           (awake.y1 - awake.y0) * static_cast<std::int32_t>(band) / static_cast<std::int32_t>(state.bands.size());
}

/// Three rows: the depths below a band, the speeds from there, and the depths above it.
[[nodiscard]] inline std::int32_t* seam_of(WaterState& state, std::size_t band, std::size_t row) {
    return &state.seams[(3 * band + row) * static_cast<std::size_t>(state.stride)];
}

inline void copy_seams(WaterState& state) {
    const auto copy = [&state](const Buffer<std::int32_t>& cells, std::int32_t row, std::int32_t* to) {
        std::copy_n(&cells[state.cell({-1, row - 1})], state.stride, to);
    };
    for (std::size_t band = 0; band < state.bands.size(); ++band) {
        if (const std::int32_t first = band_start(state, band); first > 0) {
            copy(state.depth, first - 1, seam_of(state, band, 0));
            copy(state.north, first - 1, seam_of(state, band, 1));
        } else {
            std::fill_n(seam_of(state, band, 1), state.stride, 0);
        }
        copy(state.depth, band_start(state, band + 1), seam_of(state, band, 2));
    }
}

/// Returns a cell beyond the map, or a hole, to the depth at which it is held.
inline void spill(WaterState& state, std::size_t cell, std::int32_t held) {
    const std::int32_t gained = std::exchange(state.depth[cell], held) - held;
    (gained > 0 ? state.ledger.left : state.ledger.entered) += magnitude(gained);
}

/// The runs of one word of a row whose depths the sweep may have changed.
inline void spill_runs(WaterState& state, std::int32_t row, std::int32_t word, std::uint64_t runs) {
    const bool on_rim = row == 0 || row == state.size.height + 1;
    const std::uint64_t shafts = state.shafts[state.bits_of(row) + static_cast<std::size_t>(word)];
    for_each_bit(on_rim ? runs : runs & shafts, [&](int bit) {
        const std::int32_t first = (64 * word + bit) * water_run - 1;
        for (std::int32_t x = first; x < smaller(first + water_run, state.size.width); ++x) {
            if (const std::size_t cell = state.cell({x, row - 1}); on_rim || state.bed[cell] == water_shaft) {
                spill(state, cell, on_rim ? sea_depth(state, cell) : 0);
            }
        }
    });
    for (const std::int32_t x : {-1, state.size.width}) {
        if (const std::int32_t run = (x + 1) / water_run; run / 64 == word && (runs >> run % 64 & 1U) != 0) {
            spill(state, state.cell({x, row - 1}), sea_depth(state, state.cell({x, row - 1})));
        }
    }
}

/// Returns bounds on the runs that the sweep stirred.
inline Rect spill_all(WaterState& state) {
    Rect bounds{INT32_MAX, INT32_MAX, 0, 0};
    for (std::int32_t word = 0; word < state.words; ++word) {
        std::uint64_t below = 0;
        std::uint64_t any = 0;
        for (std::int32_t row = state.awake_runs.y0; row < state.awake_runs.y1; ++row) {
            const std::uint64_t own = state.stirring[state.bits_of(row) + static_cast<std::size_t>(word)];
            if ((own | below) != 0) {
                spill_runs(state, row, word, own | below);
                bounds.y0 = smaller(bounds.y0, row);
                bounds.y1 = larger(bounds.y1, row + 1);
            }
            any |= own;
            below = own;
        }
        if (any != 0) {
            bounds.x0 = smaller(bounds.x0, 64 * word + std::countr_zero(any));
            bounds.x1 = 64 * word + 64 - std::countl_zero(any);
        }
    }
    return bounds.clipped({0, 0, state.runs, state.size.height + 2});
}

[[nodiscard]] inline Result<WaterworkState*> find_work(WaterState& state, WaterworkId id) {
    ELEVATION_TRY(require_between_steps(state));
    WaterworkState* const found = state.works.find(id);
    if (found == nullptr) {
        return Error{ErrorCode::not_found, "there is no waterwork ", static_cast<std::uint64_t>(id),
                     ": it was removed, or never added"};
    }
    return found;
}

/// An inflow closes the edge behind it, for as long as it is there.
inline void lay_rim_of(WaterState& state, const Waterwork& work) {
    if (work.kind == WaterworkKind::inflow) {
        lay_rim(state, Rect::at(work.at, work.size));
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA::water

namespace elevation {

ELEVATION_API Status WaterSimulation::set_weather(const Weather& weather) {
    ELEVATION_TRY(detail::water::require_between_steps(state_));
    ELEVATION_TRY(detail::water::require_weather(weather));
    const bool sea_moves = weather.sea_level_mm != state_.weather.sea_level_mm;
    state_.weather = weather;
    if (sea_moves) {
        detail::water::hold_sea(state_);
    }
    return {};
}

ELEVATION_API Result<WaterworkId> WaterSimulation::add(const Waterwork& work) {
    ELEVATION_TRY(detail::water::require_between_steps(state_));
    ELEVATION_TRY(detail::water::require_work(work, size()));
    Result<WaterworkId> id = state_.works.add({.work = work}, max_waterworks, "waterworks");
    ELEVATION_TRY(id);
    detail::water::lay_rim_of(state_, work);
    return id;
}

ELEVATION_API Status WaterSimulation::change(WaterworkId id, const Waterwork& work) {
    const Result<detail::WaterworkState*> found = detail::water::find_work(state_, id);
    ELEVATION_TRY(found);
    ELEVATION_TRY(detail::water::require_work(work, size()));
    (*found)->moved = 0;
    detail::water::lay_rim_of(state_, std::exchange((*found)->work, work));
    detail::water::lay_rim_of(state_, work);
    return {};
}

ELEVATION_API Status WaterSimulation::remove(WaterworkId id) {
    const Result<detail::WaterworkState*> found = detail::water::find_work(state_, id);
    ELEVATION_TRY(found);
    const Waterwork work = (*found)->work;
    state_.works.remove(id);
    detail::water::lay_rim_of(state_, work);
    return {};
}

ELEVATION_API std::int64_t WaterSimulation::litres_per_second(WaterworkId id) const {
    const detail::WaterworkState* const found = state_.works.find(id);
    const std::int64_t moved = found != nullptr ? detail::smaller(found->moved, std::int64_t{1} << 38) : 0;
    const std::int64_t rate = state_.scale.litre_rate;
    return (moved * (1 << detail::water::rate_bits) + (moved < 0 ? -rate : rate) / 2) / rate;
}

ELEVATION_API Status WaterSimulation::fill_to(std::int32_t level_mm, Rect area) {
    using namespace detail::water;
    ELEVATION_TRY(require_between_steps(state_));
    ELEVATION_TRY(require_level("level_mm", level_mm));
    if (const Rect samples = samples_of(depths(), area); !samples.empty()) {
        for_samples(samples, [&](Tile at) { top_up(state_, state_.cell(at), units_of_mm(level_mm)); });
        stir(state_, samples);
    }
    return {};
}

ELEVATION_API Result<std::int32_t> WaterSimulation::begin_step(std::int32_t bands) {
    using namespace detail::water;
    ELEVATION_TRY(require_between_steps(state_));
    ELEVATION_TRY(detail::require_in_range("bands", bands, 1, INT32_MAX));
    for (auto& slot : state_.works.all()) {
        if (slot.in_use()) {
            run_work(state_, slot.value);
        }
    }
    const Weather& weather = state_.weather;
    state_.rain = take_due(rate_of_rain(state_.scale, weather.rain_um_per_hour), state_.rain_owed);
    state_.evaporation = take_due(rate_of_rain(state_.scale, weather.evaporation_um_per_hour), state_.evaporation_owed);

    const Rect all{0, 0, state_.runs, state_.size.height + 2};
    state_.awake_runs = (state_.rain | state_.evaporation) != 0 ? all : state_.stirred_runs.grown(2).clipped(all);
    const std::int32_t most = static_cast<std::int32_t>(state_.bands.capacity());
    const std::int32_t count = detail::clamped(state_.awake_runs.size().height, 1, detail::smaller(bands, most));
    ELEVATION_TRY(state_.bands.resize(static_cast<std::size_t>(count)));
    if (!state_.awake_runs.empty()) {
        copy_seams(state_);
    }
    return count;
}

ELEVATION_API Status WaterSimulation::run_band(std::int32_t band, Workspace& workspace) {
    using namespace detail::water;
    if (state_.bands.empty()) {
        return Error{ErrorCode::invalid_argument, "no step of the water has begun: call begin_step first"};
    }
    ELEVATION_TRY(detail::require_in_range("band", band, 0, static_cast<std::int64_t>(state_.bands.size()) - 1));
    const std::size_t index = static_cast<std::size_t>(band);
    if (std::exchange(state_.bands[index].done, true)) {
        return Error{ErrorCode::invalid_argument, "band ", band, " has already run in this step"};
    }
    if (!state_.awake_runs.empty()) {
        detail::dispatch(workspace.backend(), detail::WaterStepJob{.bed = state_.bed.data(),
                                                                   .depth = state_.depth.data(),
                                                                   .east = state_.east.data(),
                                                                   .north = state_.north.data(),
                                                                   .stirred = &state_.stirred[state_.bits_of(0)],
                                                                   .stirring = &state_.stirring[state_.bits_of(0)],
                                                                   .size = state_.size,
                                                                   .stride = state_.stride,
                                                                   .runs = state_.runs,
                                                                   .words = state_.words,
                                                                   .law = state_.law,
                                                                   .column_deep = state_.column_deep.data(),
                                                                   .column_top_speed = state_.column_top_speed.data(),
                                                                   .first_row = band_start(state_, index),
                                                                   .end_row = band_start(state_, index + 1),
                                                                   .depth_below = seam_of(state_, index, 0),
                                                                   .depth_above = seam_of(state_, index, 2),
                                                                   .from_south = seam_of(state_, index, 1),
                                                                   .rain = state_.rain,
                                                                   .evaporation = state_.evaporation,
                                                                   .tally = &state_.bands[index]});
    }
    return {};
}

ELEVATION_API Result<Rect> WaterSimulation::finish_step() {
    if (state_.bands.empty()) {
        return Error{ErrorCode::invalid_argument, "no step of the water has begun: call begin_step first"};
    }
    for (std::size_t band = 0; band < state_.bands.size(); ++band) {
        if (!state_.bands[band].done) {
            return Error{ErrorCode::busy, "band ", band, " of ", state_.bands.size(), " has not run"};
        }
    }
    for (const detail::WaterBand& band : state_.bands) {
        state_.ledger.rained += band.rained;
        state_.ledger.evaporated += band.evaporated;
    }
    state_.bands.clear();
    ++state_.steps;

    const Rect before = std::exchange(state_.stirred_runs, detail::water::spill_all(state_));
    std::fill(&state_.stirred[state_.bits_of(before.y0)], &state_.stirred[state_.bits_of(before.y1)], 0);
    std::swap(state_.stirred, state_.stirring);

    const Rect moved_runs = state_.stirred_runs;
    Rect samples{moved_runs.x0 * detail::water_run - 1, moved_runs.y0 - 1, moved_runs.x1 * detail::water_run - 1,
                 moved_runs.y1 - 1};
    for (const auto& slot : state_.works.all()) {
        if (const Waterwork& work = slot.value.work; slot.value.moved != 0) {
            samples = samples.joined(Rect::at(work.at, work.size));
            samples = samples.joined(detail::water::has_two_ends(work) ? Rect::at(work.to) : Rect{});
        }
    }
    return depths().tiles_touching(samples);
}

ELEVATION_API Result<Rect> WaterSimulation::step(Workspace& workspace, std::int64_t steps) {
    ELEVATION_TRY(detail::water::require_between_steps(state_));
    ELEVATION_TRY(detail::require_in_range("steps", steps, 0, INT64_MAX));
    Rect moved{};
    for (std::int64_t i = 0; i < steps; ++i) {
        ELEVATION_TRY(begin_step(1));
        ELEVATION_TRY(run_band(0, workspace));
        const Result<Rect> tiles = finish_step();
        ELEVATION_TRY(tiles);
        moved = moved.joined(*tiles);
    }
    return moved;
}

ELEVATION_API WaterCurrent WaterSimulation::current_at(Tile sample) const {
    if (depths().cells().value_or(sample, 0) == 0) {
        return {};
    }
    // The mean of what two faces carry, over the sample's depth or theirs.
    const auto along = [&](int side) {
        const detail::water::Crossing ahead = detail::water::crossing_at(state_, sample, side);
        const detail::water::Crossing behind = detail::water::crossing_at(state_, sample, side + 2);
        const std::int64_t depth =
            detail::larger<std::int64_t>(ahead.depth + behind.depth, std::int64_t{2} * depths().cells()[sample]);
        const std::int64_t cell_mm_per_second = state_.scale.cell_mm * std::int64_t{1'000'000} / step_microseconds();
        return static_cast<std::int32_t>((ahead.volume - behind.volume) * cell_mm_per_second / depth);
    };
    return {along(0), along(1)};
}

ELEVATION_API std::int64_t WaterSimulation::volume() const {
    std::int64_t sum = 0;
    const Grid<const std::int32_t> cells = depths().cells();
    detail::water::for_samples(Rect::of(size()), [&](Tile at) { sum += cells[at]; });
    return sum;
}

} // namespace elevation
