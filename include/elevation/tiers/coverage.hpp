#pragma once

#include <elevation/core/tiers.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation {

/// Both are walk distances, at 5 a straight step.
struct CoverageOptions {
    std::uint32_t inner = 0;                 ///< The weight is 255 up to here.
    std::uint32_t outer = 4 * straight_cost; ///< It falls evenly to 0 here: above `inner`, and at most 65,535.
};

/// Writes a blend weight for each tile, from its walk distance to the nearest source with `blocked` ignored. So a
/// texture such as dirt runs under buildings and along ramps, and never climbs a cliff. Sources are on the map.
[[nodiscard]] ELEVATION_API Status coverage(const Tiers& tiers, std::span<const Tile> sources, Grid<std::uint8_t> out,
                                            Workspace& workspace, const CoverageOptions& options = {});

[[nodiscard]] ELEVATION_API std::size_t coverage_scratch_bytes(Size size);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/analysis/coverage.ipp>
#endif
