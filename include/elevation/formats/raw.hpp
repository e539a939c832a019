#pragma once

// Heightmaps with no header.

#include <elevation/core/samples.hpp>
#include <elevation/formats/heightmap.hpp>

namespace elevation {

/// Reads RAW, R16 or R32. By default the file is square and little-endian with its south row first, and its length
/// gives the kind of sample. Where that leaves two readings, the error names the `raw_` option that settles it.
[[nodiscard]] ELEVATION_API Result<Heightmap> decode_raw(std::span<const std::byte> bytes,
                                                         const ReadOptions& options = {}, Allocator allocator = {});

/// Reads an SRTM tile of one degree, in metres. Its `name`, such as `N44W072.hgt`, gives its place and so the cells'
/// width. A name with no latitude in it counts as the equator. A size that SRTM does not use needs `raw_size`.
[[nodiscard]] ELEVATION_API Result<Heightmap> decode_hgt(std::span<const std::byte> bytes, std::string_view name,
                                                         const ReadOptions& options = {}, Allocator allocator = {});

/// The range that loses least in 16 bits: 0 to 65535 if the heights are whole numbers within that, which keeps them as
/// they are, and otherwise the lowest to the highest.
[[nodiscard]] ELEVATION_API HeightRange range_for_16_bits(Samples<const float> heights);

/// Writes unsigned 16-bit samples, little-endian, the south row first. 0 stands for `range.low` and 65535 for
/// `range.high`. It fails on a height that is missing or outside the range.
[[nodiscard]] ELEVATION_API Result<Buffer<std::byte>> encode_r16(Samples<const float> heights, HeightRange range,
                                                                 Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/formats/raw.ipp>
#endif
