#pragma once

#include <elevation/formats/heightmap.hpp>
#include <elevation/io/config.hpp>

namespace elevation {

/// The bytes of one pixel. The value is their number.
enum class PixelFormat : std::uint8_t { grey = 1, rgb = 3, rgba = 4 };

/// Saves a picture of 8 bits a channel. `pixels` holds its rows with no padding, the top row first.
[[nodiscard]] ELEVATION_IO_API Status save_png(std::string_view path, std::span<const std::uint8_t> pixels, Size size,
                                               PixelFormat format);

} // namespace elevation
