#pragma once

// The underground travels in a map's `.elev` file as one chunk. docs/elev-format.md has its layout.

#include <elevation/core/limits.hpp>
#include <elevation/core/map.hpp>
#include <elevation/underground/volume.hpp>

namespace elevation {

inline constexpr std::string_view underground_tag = "UNDG";

/// Puts the underground, with its geology, among the chunks of a map of the same size, in place of any that was there.
/// Call it before saving the map. The same contents give the same bytes, in whatever order they were dug.
[[nodiscard]] ELEVATION_API Status store_underground(Map& map, const Underground& underground);

/// Reads it back. The error is `not_found` if the map has none.
[[nodiscard]] ELEVATION_API Result<Underground> load_underground(const Map& map, const Limits& limits = {},
                                                                 Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/underground/saving.ipp>
#endif
