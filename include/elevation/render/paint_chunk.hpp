#pragma once

// Paint travels in a map's `.elev` file as one chunk. docs/elev-format.md has its layout.

#include <elevation/core/limits.hpp>
#include <elevation/core/map.hpp>
#include <elevation/surface/paint.hpp>

namespace elevation {

inline constexpr std::string_view paint_tag = "PANT";

/// Puts paint, which has one sound mix for each tile, among the chunks of a map, in place of any that was there.
/// Call it before saving the map. A run of equal tiles takes 10 bytes.
[[nodiscard]] ELEVATION_API Status store_paint(Map& map, Grid<const Paint> paint);

/// Reads it back. The whole chunk is checked before anything is allocated. The error is `not_found` if the map has
/// none.
[[nodiscard]] ELEVATION_API Result<Layer<Paint>> load_paint(const Map& map, const Limits& limits = {},
                                                            Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/paint/paint_chunk.ipp>
#endif
