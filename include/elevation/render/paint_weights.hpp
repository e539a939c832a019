#pragma once

#include <elevation/core/geometry.hpp>
#include <elevation/core/tiers.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/surface/paint.hpp>

namespace elevation {

/// A material's share of the ground at a point, from 0 to 1, blended between the middles of the four nearest tiles as a
/// shader should. The shares of all materials add up to 1, and off the map each is 0. Given `tiers` of the same size,
/// tiles that the crossing rule keeps apart from the point's own are left out, so no colour bleeds over a cliff.
[[nodiscard]] ELEVATION_API float paint_share_at(Grid<const Paint> paint, Point2 point, std::uint8_t material,
                                                 const Tiers& tiers = {});

/// Writes the weights of four materials for the tiles of `area`, the first in the lowest byte: the RGBA8 texture that
/// most engines' terrain shaders take. Bake one for each four materials. `out` has the size of `paint`. After an edit,
/// give its rectangle as `area`. It needs no scratch memory.
[[nodiscard]] ELEVATION_API Status bake_splat_map(Grid<const Paint> paint, std::array<std::uint8_t, 4> materials,
                                                  Grid<std::uint32_t> out, Workspace& workspace,
                                                  Rect area = everywhere);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/paint/paint_weights.ipp>
#endif
