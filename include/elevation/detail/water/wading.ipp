#pragma once

#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/water/cells.hpp>
#include <elevation/water/wading.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

struct Going {
    std::uint8_t bits;
    std::uint8_t weight;
};

[[nodiscard]] inline Going going_at(const WaterSimulation& water, Tile tile, const WadingOptions& options) {
    const Rect samples = samples_of(water.depths(), Rect::at(tile));
    const std::int64_t count = static_cast<std::int64_t>(samples.size().area());
    const Grid<const std::int32_t> depths = water.depths().cells();
    std::int64_t depth = 0;
    for_samples(samples, [&](Tile at) { depth += depths[at]; });
    const std::int64_t shallow = count * units_of_mm(options.wade_mm);
    const std::int64_t deep = count * units_of_mm(options.swim_mm);
    if (depth < shallow) {
        return {0, 1};
    }
    const Going swimming{static_cast<std::uint8_t>(options.wade_bits | options.swim_bits), options.swim_weight};
    if (depth >= deep) {
        return swimming;
    }
    std::int64_t east = 0;
    std::int64_t north = 0;
    for_samples(samples, [&](Tile at) {
        const WaterCurrent current = water.current_at(at);
        east += std::int64_t{current.east_mm_per_second} * depths[at];
        north += std::int64_t{current.north_mm_per_second} * depths[at];
    });
    const std::int64_t swift = options.swift_mm_per_second;
    if (east / depth * (east / depth) + north / depth * (north / depth) >= swift * swift) {
        return swimming;
    }
    return {options.wade_bits,
            static_cast<std::uint8_t>(1 + options.wade_weight * (depth - shallow) / (deep - shallow))};
}

} // namespace elevation::detail::inline ELEVATION_ISA::water

namespace elevation {

ELEVATION_API Result<Rect> update_wading(const WaterSimulation& water, Grid<std::uint8_t> blocked,
                                         Grid<std::uint8_t> weights, const WadingOptions& options) {
    const Size tiles = water.depths().tiles();
    ELEVATION_TRY(detail::water::require_between_steps(water.internal()));
    ELEVATION_TRY(detail::allow_grid("blocked", blocked, tiles));
    ELEVATION_TRY(detail::allow_grid("weights", weights, tiles));
    ELEVATION_TRY(detail::allow_grid("dry_weights", options.dry_weights, tiles));
    ELEVATION_TRY(detail::require_own_grid("weights", weights, "blocked", blocked));
    ELEVATION_TRY(detail::require_own_grid("weights", weights, "dry_weights", options.dry_weights));
    ELEVATION_TRY(detail::require_in_range("swim_mm", options.swim_mm, 1, 1000 * max_water_depth));
    ELEVATION_TRY(detail::require_in_range("wade_mm", options.wade_mm, 1, options.swim_mm));
    ELEVATION_TRY(detail::require_in_range("swift_mm_per_second", options.swift_mm_per_second, 1, INT32_MAX));
    ELEVATION_TRY(detail::require_in_range("wade_weight", options.wade_weight, 1, 255));
    ELEVATION_TRY(detail::require_in_range("swim_weight", options.swim_weight, 1, 255));

    Rect changed{};
    const auto write = [&changed](Grid<std::uint8_t> grid, Tile tile, std::int32_t value) {
        if (!grid.empty() && grid[tile] != value) {
            grid[tile] = static_cast<std::uint8_t>(value);
            changed = changed.joined(Rect::at(tile));
        }
    };
    // A current depends on the depths beside it.
    detail::water::for_samples(options.area.grown(1).clipped(Rect::of(tiles)), [&](Tile tile) {
        const detail::water::Going going = detail::water::going_at(water, tile, options);
        write(blocked, tile, (blocked.value_or(tile, 0) & ~(options.wade_bits | options.swim_bits)) | going.bits);
        write(weights, tile, detail::larger(going.weight, options.dry_weights.value_or(tile, 1)));
    });
    return changed;
}

} // namespace elevation
