#pragma once

#include <elevation/water/simulation.hpp>

namespace elevation {

/// How water slows and stops a kind of mover. A tile between four samples has the mean of their depths.
struct WadingOptions {
    std::int32_t wade_mm = 100;  ///< From this depth it wades: 1 to `swim_mm`.
    std::int32_t swim_mm = 1200; ///< From this depth it swims: up to 4,000,000.

    /// A current this quick takes a wader off its feet, so it counts as deep. From 1.
    std::int32_t swift_mm_per_second = 2000;

    std::uint8_t wade_bits = 0;                 ///< Set wherever it is too deep to stay dry: for carts, say.
    std::uint8_t swim_bits = blocked_by::water; ///< Set where it swims. All other bits of `blocked` are left alone.

    /// From 1. The weight rises with depth from 1 at `wade_mm` to `wade_weight` just short of `swim_mm`.
    std::uint8_t wade_weight = 4;
    std::uint8_t swim_weight = 8;

    Grid<const std::uint8_t> dry_weights{}; ///< The ground's own, which water never lowers. Absent: all ones.
    Rect area = everywhere;                 ///< The rectangle that a step returned.
};

/// Writes the water into a map's `blocked` bits and movement weights, either of which may be absent. Returns the tiles
/// that now differ, for `update_exits` and its like: empty while the water moves within the same classes.
[[nodiscard]] ELEVATION_API Result<Rect> update_wading(const WaterSimulation& water, Grid<std::uint8_t> blocked,
                                                       Grid<std::uint8_t> weights, const WadingOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/water/wading.ipp>
#endif
