#pragma once

// The `.map` of Moving AI's pathfinding benchmarks: a short header, then a letter for each tile, the north row first.

#include <elevation/core/map.hpp>
#include <elevation/formats/read_options.hpp>

namespace elevation {

/// Reads a flat map. `.`, `G` and `S` are open; `@`, `O` and `T` are obstacles; and `W` is water.
/// Byte order marks, UTF-16, any line ending, keyword case, blank lines and comments all read as a clean file does.
/// The `.scen` files count y from the north, so their (x, y) is the tile (x, height − 1 − y).
[[nodiscard]] ELEVATION_API Result<Map> decode_moving_ai(std::span<const std::byte> bytes,
                                                         const ReadOptions& options = {}, Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/formats/moving_ai.ipp>
#endif
