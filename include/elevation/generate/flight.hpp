#pragma once

#include <elevation/core/surface.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/generate/water.hpp>

namespace elevation {

struct FlightOptions {
    float clearance = 3; ///< In tiles; from 0 to 1,000,000.

    /// The reasons in `blocked` that mark a peak to fly round, not over. The surface runs through such tiles.
    std::uint8_t ignored = blocked_by::obstacle;
};

/// Writes the height at which to draw flyers, in tiles: `clearance` above the ground or the water, whichever is higher.
/// It has no steps, and climbs a cliff over the tile before it. Over holes and ignored peaks it joins the heights
/// around them. `Surface::of(out)` then serves for height queries and picks.
[[nodiscard]] ELEVATION_API Status bake_flight_surface(const Surface& surface, const Water& water,
                                                       CornerGrid<float> out, Workspace& workspace,
                                                       const FlightOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/altitude/passability.ipp>
#endif
