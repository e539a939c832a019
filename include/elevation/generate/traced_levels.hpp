#pragma once

#include <elevation/core/map.hpp>
#include <elevation/generate/tracing.hpp>

namespace elevation {

struct TracedLevelOptions {
    /// From 1 to 256. The lowest tile is on the first level, and the highest on the last.
    std::int32_t levels = 4;

    /// The scene's own height of a level, in tiles, if you know it; above 0. `levels` is then not read.
    std::optional<float> tier_height{};
};

/// Turns a trace into levels and ramps. A scene has cliffs and ramps of its own, and this adds none: each tile takes
/// the nearest level, and two levels are joined by a ramp where the step between their tiles is under a third of a
/// level. `smooth` keeps the remainder, and a tile that every ray missed is a blocked hole.
///
/// No taller step can be crossed. Beside one, a tile may take its other nearest level, or be blocked as a `cliff_face`.
///
/// One ray a tile sees any slope as steps, so trace four. To cut new cliffs into rolling ground, pass the result's
/// surface to `terrace`.
[[nodiscard]] ELEVATION_API Result<Map>
levels_from_trace(Grid<const TracedTile> traced, const TracedLevelOptions& options = {}, Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/terracing/traced_levels.ipp>
#endif
