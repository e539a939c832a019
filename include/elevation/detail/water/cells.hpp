#pragma once

// What happens to cells outside the step's sweep: waking them, pouring into them, and holding the rim at the sea.

#include <elevation/core/samples.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/detail/grid/neighbours.hpp>
#include <elevation/detail/water/scale.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

using survey::for_samples;

/// In the order of the bits of `water_exit`.
inline constexpr Tile side_steps[4]{{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

[[nodiscard]] constexpr Tile moved(Tile at, Tile step) { return {at.x + step.x, at.y + step.y}; }

/// The columns and rows of the samples that belong to the tiles of `area`.
[[nodiscard]] inline Rect samples_of(Samples<const std::int32_t> samples, Rect area) {
    const Rect tiles = area.clipped(Rect::of(samples.tiles()));
    const std::int32_t more = samples.placement() == Placement::corners && !tiles.empty() ? 1 : 0;
    return {tiles.x0, tiles.y0, tiles.x1 + more, tiles.y1 + more};
}

[[nodiscard]] inline Status require_between_steps(const WaterState& state) {
    ELEVATION_TRY(require_made("WaterSimulation", state.depth.empty() ? Size{} : state.size));
    if (!state.bands.empty()) {
        return Error{ErrorCode::busy, "a step of the water has begun: run its bands, and call finish_step"};
    }
    return {};
}

[[nodiscard]] inline std::int32_t surface_of(const WaterState& state, std::size_t cell) {
    return state.bed[cell] + state.depth[cell];
}

/// Wakes the water round samples that have changed. They may be on the rim.
inline void stir(WaterState& state, Rect samples) {
    const Rect runs =
        Rect{samples.x0 / water_run, samples.y0 + 1, (samples.x1 + 1) / water_run + 1, samples.y1 + 1}.clipped(
            {0, 0, state.runs, state.size.height + 2});
    for_samples(runs, [&](Tile run) {
        state.stirred[state.bits_of(run.y) + static_cast<std::size_t>(run.x / 64)] |= std::uint64_t{1} << run.x % 64;
    });
    state.stirred_runs = state.stirred_runs.joined(runs);
}

inline void stir_all(WaterState& state) { stir(state, Rect::of(state.size).grown(1)); }

/// How much more a sample may be given.
[[nodiscard]] inline std::int32_t room_at(const WaterState& state, Tile at) {
    const std::size_t cell = state.cell(at);
    return is_water_bed(state.bed[cell]) ? larger(water_ceiling - surface_of(state, cell), 0) : 0;
}

/// Places enough water to bring a sample's surface up to a level.
inline void top_up(WaterState& state, std::size_t cell, std::int32_t level) {
    if (is_water_bed(state.bed[cell]) && level > surface_of(state, cell)) {
        state.ledger.placed += level - surface_of(state, cell);
        state.depth[cell] = level - state.bed[cell];
    }
}

/// Calls `visit(sample, side)` for each side of the map that a sample of `area` lies on.
template <class Visit>
void for_edges(Size size, Rect area, const Visit& visit) {
    const Rect edges[4]{{size.width - 1, 0, size.width, size.height},
                        {0, size.height - 1, size.width, size.height},
                        {0, 0, 1, size.height},
                        {0, 0, size.width, 1}};
    for (int side = 0; side < 4; ++side) {
        for_samples(edges[side].clipped(area), [&](Tile at) { visit(at, side); });
    }
}

/// The depth at which a cell of the rim is held.
[[nodiscard]] inline std::int32_t sea_depth(const WaterState& state, std::size_t cell) {
    const std::optional<std::int32_t>& sea = state.weather.sea_level_mm;
    return sea ? larger(units_of_mm(*sea) - state.bed[cell], 0) : 0;
}

inline void hold_sea(WaterState& state) {
    for_edges(state.size, everywhere, [&](Tile at, int side) {
        const Tile beyond = moved(at, side_steps[side]);
        const std::size_t cell = state.cell(beyond);
        if (const std::int32_t depth = sea_depth(state, cell); depth != state.depth[cell]) {
            state.depth[cell] = depth;
            stir(state, Rect::at(beyond));
        }
    });
}

/// Lays the rim beside `area`. Beyond an open side, ground that falls toward the edge falls on, so that a river leaves
/// without backing up.
inline void lay_rim(WaterState& state, Rect area) {
    const auto lay = [&state](Tile at, int side, std::int32_t bed) {
        const Tile beyond = moved(at, side_steps[side]);
        const std::size_t cell = state.cell(beyond);
        state.bed[cell] = bed;
        state.depth[cell] = sea_depth(state, cell);
        stir(state, Rect::at(beyond));
    };
    for_edges(state.size, area, [&](Tile at, int side) {
        const std::int32_t own = state.bed[state.cell(at)];
        const Tile inside = moved(at, side_steps[side ^ 2]);
        const std::int32_t inner = state.view(state.bed).value_or(inside, own);
        if ((state.open >> side & 1) == 0 || !is_water_bed(own)) {
            return lay(at, side, water_wall);
        }
        const std::int32_t fall = is_water_bed(inner) ? larger(inner - own, 0) : 0;
        lay(at, side, own - smaller(fall, own + units_of_mm(max_water_level_mm)));
    });
    for (const auto& slot : state.works.all()) {
        if (const Waterwork& work = slot.value.work; slot.in_use() && work.kind == WaterworkKind::inflow) {
            for_edges(state.size, Rect::at(work.at, work.size).clipped(area),
                      [&](Tile at, int side) { lay(at, side, water_wall); });
        }
    }
}

/// Brings all else into line with new beds in `samples`.
inline void follow_bed(WaterState& state, Rect samples) {
    const Rect runs{(samples.x0 + 1) / water_run, samples.y0, samples.x1 / water_run + 1, samples.y1};
    for_samples(runs, [&](Tile run) {
        bool has_shaft = false;
        for (std::int32_t x = run.x * water_run - 1; x < (run.x + 1) * water_run - 1; ++x) {
            const std::size_t cell = state.cell({x, run.y});
            has_shaft |= state.bed[cell] == water_shaft;
            if (!is_water_bed(state.bed[cell])) {
                state.ledger.left += std::exchange(state.depth[cell], 0);
            } else if (const std::int32_t most = water_brim - state.bed[cell]; state.depth[cell] > most) {
                state.ledger.left += std::exchange(state.depth[cell], most) - most;
            }
        }
        std::uint64_t& word = state.shafts[state.bits_of(run.y + 1) + static_cast<std::size_t>(run.x / 64)];
        word = (word & ~(std::uint64_t{1} << run.x % 64)) | std::uint64_t{has_shaft} << run.x % 64;
    });
    stir(state, Rect{runs.x0 * water_run - 1, runs.y0, runs.x1 * water_run - 1, runs.y1});
    lay_rim(state, samples.grown(1));
}

[[nodiscard]] inline std::int32_t speed_out(const WaterState& state, Tile at, int side) {
    const Buffer<std::int32_t>& speeds = side % 2 == 0 ? state.east : state.north;
    return side < 2 ? speeds[state.cell(at)] : -speeds[state.cell(moved(at, side_steps[side]))];
}

/// What a face carries in a step at the speed that it has, and how deep.
struct Crossing {
    std::int32_t volume; ///< Outward, and at most a quarter of the depth upstream.
    std::int32_t depth;
};

[[nodiscard]] inline Crossing crossing_at(const WaterState& state, Tile at, int side) {
    const Faces<OneCell> faces{state.law};
    const std::size_t own = state.cell(at);
    const std::size_t other = state.cell(moved(at, side_steps[side]));
    const std::int32_t outward = speed_out(state, at, side);
    const std::int32_t depth = faces.flowing_depth(faces.cell(&state.bed[own], &state.depth[own]),
                                                   faces.cell(&state.bed[other], &state.depth[other]), outward);
    return {OneCell::with_sign(faces.volume(magnitude(outward), depth), outward), depth};
}

} // namespace elevation::detail::inline ELEVATION_ISA::water
