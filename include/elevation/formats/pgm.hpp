#pragma once

#include <elevation/formats/heightmap.hpp>

namespace elevation {

/// Reads a Netpbm grey map of up to 16 bits, as text (P2) or binary (P5). Its `full_range` is 0 to the file's maxval.
[[nodiscard]] ELEVATION_API Result<Heightmap> decode_pgm(std::span<const std::byte> bytes,
                                                         const ReadOptions& options = {}, Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/formats/pgm.ipp>
#endif
