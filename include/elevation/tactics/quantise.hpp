#pragma once

// From a drawn surface to the integers that shots read. These calls read floats, and no query does.

#include <elevation/core/surface.hpp>
#include <elevation/tactics/shots.hpp>

namespace elevation {

/// Writes `smooth`, and the centre heights, in 1/256 tile to the nearest. A missing one becomes `missing_256ths`.
/// `centres_256ths` may be absent, and must be if the surface has none. It fails on a height beyond `max_shot_height`.
///
/// Only the tiles of `area` and their corners are written, so after an edit, pass the rectangle that it returned.
/// Equal floats give equal integers on every machine, but brushes may not give equal floats: peers share the result.
[[nodiscard]] ELEVATION_API Status quantise_smooth(const Surface& surface, CornerGrid<std::int32_t> smooth_256ths,
                                                   Grid<std::int32_t> centres_256ths = {}, Rect area = everywhere);

/// The surface's tiers, holes and height of a level, to the nearest 1/256 tile, with what `quantise_smooth` wrote if
/// rolling ground is to count. Given all its heights, it agrees with `height_at` within 3/256 tile, and as much again
/// for each level as `tier_height` was rounded by.
[[nodiscard]] ELEVATION_API Result<ShotGround> shot_ground_of(const Surface& surface,
                                                              CornerGrid<const std::int32_t> smooth_256ths = {},
                                                              Grid<const std::int32_t> centres_256ths = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/shots/quantise.ipp>
#endif
