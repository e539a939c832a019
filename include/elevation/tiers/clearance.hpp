#pragma once

// Units larger than a tile. Such a unit's position is the south-west tile of its square footprint.

#include <elevation/core/tiers.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {

/// The longest side of a square footprint, in tiles.
inline constexpr std::int32_t max_footprint = 255;

/// Whether a unit can stand on `footprint`: every tile is on the map and open, and no cliff runs between two of them.
/// It may lie across a ramp. An empty rectangle does not fit.
[[nodiscard]] ELEVATION_API bool fits(const Tiers& tiers, Rect footprint);

/// Writes, for each tile, the side of the largest square that `fits` with that tile as its south-west one: 0 if the
/// tile is blocked, and at most `limit` (1..`max_footprint`; your largest unit will do).
/// Only the tiles of `area` are written.
[[nodiscard]] ELEVATION_API Status bake_clearance(const Tiers& tiers, std::int32_t limit, Grid<std::uint8_t> out,
                                                  Workspace& workspace, Rect area = everywhere);

/// `bake_exits` for a unit of `side` × `side` tiles (1..`max_footprint`). It may take a step if it `fits` at both ends
/// and each of its tiles may take that step. Whatever reads exits then serves that unit.
/// Only the tiles of `area` are written.
[[nodiscard]] ELEVATION_API Status bake_footprint_exits(const Tiers& tiers, std::int32_t side, Grid<std::uint8_t> out,
                                                        Workspace& workspace, Rect area = everywhere);

/// These follow an edit to the tiles of `dirty`, and return the tiles that they wrote again.
[[nodiscard]] ELEVATION_API Result<Rect> update_clearance(const Tiers& tiers, std::int32_t limit, Rect dirty,
                                                          Grid<std::uint8_t> out, Workspace& workspace);
[[nodiscard]] ELEVATION_API Result<Rect> update_footprint_exits(const Tiers& tiers, std::int32_t side, Rect dirty,
                                                                Grid<std::uint8_t> out, Workspace& workspace);

/// For baking and for updating.
[[nodiscard]] ELEVATION_API std::size_t bake_clearance_scratch_bytes(Size size);
[[nodiscard]] ELEVATION_API std::size_t bake_footprint_exits_scratch_bytes(Size size);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/exits/clearance.ipp>
#endif
