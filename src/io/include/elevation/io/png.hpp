#pragma once

#include <elevation/core/samples.hpp>
#include <elevation/formats/heightmap.hpp>
#include <elevation/io/config.hpp>

namespace elevation {

/// Reads a PNG of any depth and colour type as a heightmap, by `options.encoding`. All 16 bits are kept, depths under
/// 8 widen to 0..255, and no gamma applies.
[[nodiscard]] ELEVATION_IO_API Result<Heightmap> decode_png(std::span<const std::byte> bytes,
                                                            const ReadOptions& options = {}, Allocator allocator = {});

/// Writes heights as 16-bit grey, north at the top. Black stands for `range.low` and white for `range.high`, and a
/// height outside them is an error. If any height is missing, the picture has an alpha channel that is clear there.
[[nodiscard]] ELEVATION_IO_API Result<Buffer<std::byte>> encode_png16(Samples<const float> heights, HeightRange range,
                                                                      Allocator allocator = {});

/// The bytes of one pixel. The value is their number.
enum class PixelFormat : std::uint8_t { grey = 1, rgb = 3, rgba = 4 };

/// Saves a picture of 8 bits a channel. `pixels` holds its rows with no padding, the top row first.
[[nodiscard]] ELEVATION_IO_API Status save_png(std::string_view path, std::span<const std::uint8_t> pixels, Size size,
                                               PixelFormat format);

} // namespace elevation
