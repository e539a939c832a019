#pragma once

#include <elevation/core/tiers.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/tiers/distance.hpp>

namespace elevation {

/// Writes each tile's exact squared Euclidean distance, in tiles, to the nearest source on its own level, for all
/// levels at once. Whatever lies between is ignored, chasms included. A level with no source gets `unreachable`.
/// Sources are on the map. Only the tiles of `area` are written, from the sources of the whole map.
[[nodiscard]] ELEVATION_API Status level_distance(const Tiers& tiers, std::span<const Tile> sources,
                                                  Grid<std::uint32_t> out, Workspace& workspace,
                                                  Rect area = everywhere);

[[nodiscard]] ELEVATION_API std::size_t level_distance_scratch_bytes(Size size, std::size_t source_count);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/analysis/level_distance.ipp>
#endif
