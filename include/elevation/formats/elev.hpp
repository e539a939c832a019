#pragma once

// The library's own file: versioned, checksummed, and a list of tagged chunks. docs/elev-format.md has the layout.

#include <elevation/core/map.hpp>
#include <elevation/formats/read_options.hpp>

namespace elevation {

/// Reads a map, with every field as it was saved. Of the options it takes `limits`.
[[nodiscard]] ELEVATION_API Result<Map> decode_elev(std::span<const std::byte> bytes, const ReadOptions& options = {},
                                                    Allocator allocator = {});

/// Writes every field of a map, and the same bytes on every machine. `smooth` is stored as `smooth_recipe` while that
/// gives exactly the same floats; otherwise the floats are stored and the recipe is left out.
[[nodiscard]] ELEVATION_API Result<Buffer<std::byte>> encode_elev(const Map& map, Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/formats/elev.ipp>
#endif
