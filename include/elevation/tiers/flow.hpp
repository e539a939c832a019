#pragma once

#include <elevation/core/grid.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation {

/// Turns the `walk_distance` from any number of goals into a flow field: for each tile, the `exit_bit` of the first
/// step of a shortest route to the nearest goal. `steps_from(out, tile)` so gives one step, or none.
///
/// A tile gets 0 if it is a goal, has no route, or is where the routes of a blocked goal begin. Among equal steps a
/// straight one wins, and then the first `Direction`. `exits` are those that the distances were walked over.
/// If they have one-way steps, walk the distances with `WalkOptions::toward`.
/// Only the tiles of `area` are written. It needs no scratch memory.
///
/// With weighted distances, a tile gets the step to a nearer neighbour, so a unit arrives, though perhaps not by the
/// cheapest route. `bake_travel_flow` gives that one, and follows links.
[[nodiscard]] ELEVATION_API Status bake_flow_field(Grid<const std::uint8_t> exits, Grid<const std::uint16_t> distance,
                                                   Grid<std::uint8_t> out, Workspace& workspace,
                                                   Rect area = everywhere);

[[nodiscard]] ELEVATION_API Status bake_flow_field(Grid<const std::uint8_t> exits, Grid<const std::uint32_t> distance,
                                                   Grid<std::uint8_t> out, Workspace& workspace,
                                                   Rect area = everywhere);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/walk/flow.ipp>
#endif
