#pragma once

#include <elevation/core/geometry.hpp>
#include <elevation/core/surface.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation {

/// Writes one byte a tile for choosing a cliff sprite, with the `exit_bit` of each side on which the tile tops a wall.
/// A diagonal's bit marks a corner where a wall turns: the tile across it lies lower there, and neither side has a lip.
/// Only the tiles of `area` are written. It needs no scratch memory.
[[nodiscard]] ELEVATION_API Status bake_lips(const Tiers& tiers, Grid<std::uint8_t> out, Workspace& workspace,
                                             Rect area = everywhere);

/// Follows an edit to the tiles of `dirty`, and returns the tiles that it wrote again.
[[nodiscard]] ELEVATION_API Result<Rect> update_lips(const Tiers& tiers, Rect dirty, Grid<std::uint8_t> out,
                                                     Workspace& workspace);

/// One of the mesh's walls, for a 2D renderer that draws each cliff as deep as it is.
struct Lip {
    Point2 from{}; ///< With the higher tile on the left, on the way to `to`.
    Point2 to{};
    std::array<float, 3> top{};  ///< Heights at `from`, half way and `to`, in tiles.
    std::array<float, 3> foot{}; ///< Beside a ramp it may meet the top at either end.
    Float3 normal{};
};

/// The wall that a tile tops on one side, if there is one. There never is off the map, or for a diagonal.
[[nodiscard]] ELEVATION_API std::optional<Lip> lip_at(const Surface& surface, Tile tile, Direction side);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/shape/lips.ipp>
#endif
