#pragma once

#include <elevation/core/map.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {

struct TerracingOptions {
    /// How many bands of equal height the relief is cut into; from 1 to 256. Flat ground has one, and ground too
    /// small or too steep to hold them all has fewer.
    std::int32_t levels = 4;

    /// The height of a cliff, in tiles; above 0. By default half a band, and at most one tile.
    /// More than a band makes the relief that much taller, which suits a map of very large cells.
    std::optional<float> tier_height{};

    std::int32_t ramp_share = 36; ///< The percentage of edge tiles to make ramps, 0..100. Reachability outranks it.
    std::int32_t ramp_width = 4;  ///< Of the narrowest ramp, in tiles, 1..32.
};

/// Turns relief into a map to play on. Levels follow the contours and keep the generator's rules, and ramps join them
/// so that a unit can walk between any two tiles that ground connects. Missing heights become blocked holes.
/// Obstacles, sight blockers and unbuildable tiles stay where they were.
///
/// `smooth` keeps the remainder, in the unit that it had. Each cliff is cut from the slope below it and filled on the
/// slope above, so no ground moves by more than half a cliff, and the middle of a terrace does not move at all.
/// Floats are rounded here, so lockstep peers share the result and not the call. The map takes its memory from the
/// workspace's allocator.
[[nodiscard]] ELEVATION_API Result<Map> terrace(const Surface& relief, Workspace& workspace,
                                                const TerracingOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/terracing/terracing.ipp>
#endif
