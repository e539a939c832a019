#pragma once

// OpenEXR images. In a build without `ELEVATION_EXR`, both calls fail with `ErrorCode::unsupported`.

#include <elevation/core/samples.hpp>
#include <elevation/formats/heightmap.hpp>
#include <elevation/io/config.hpp>

namespace elevation {

/// Reads the data window of an EXR's first part as a heightmap: halves, floats or integers, in scanlines or tiles, and
/// the largest level of a mipmap. The height is the channel that `options.encoding` names, or else Y, or else R, or
/// else the only one besides alpha. A NaN or an infinity is missing. OpenEXR's own buffers do not come from
/// `allocator`.
[[nodiscard]] ELEVATION_IO_API Result<Heightmap> decode_exr(std::span<const std::byte> bytes,
                                                            const ReadOptions& options = {}, Allocator allocator = {});

/// Writes heights exactly, as one channel Y of floats in ZIP scanlines, north at the top. A missing height is a NaN.
[[nodiscard]] ELEVATION_IO_API Result<Buffer<std::byte>> encode_exr(Samples<const float> heights,
                                                                    Allocator allocator = {});

} // namespace elevation
