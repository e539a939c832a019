#pragma once

// Maps from the files that people drop on the page.

#include <elevation/formats/read_options.hpp>

#include "playground.hpp"

namespace web {

/// The most samples along a side of a heightmap, before it is shrunk to `largest_side` tiles.
inline constexpr std::int32_t largest_heightmap = 4097;

struct ReadMap {
    Map map{};
    Size shrunk_from{};        ///< The file's samples, if they were too many to keep.
    bool from_colours = false; ///< As `Heightmap::from_colours`.
};

/// A picture that the page has unpacked, the top row first.
struct Pixels {
    std::span<const std::uint16_t> values{};
    Size size{};
    std::size_t channels = 1; ///< Grey, grey and alpha, RGB or RGBA.
    double white = 255;
};

/// Every format that needs no other library. The page unpacks a PNG itself.
Result<ReadMap> read_file(std::span<const std::byte> bytes, std::string_view name);

Result<ReadMap> read_pixels(const Pixels& pixels, PixelEncoding encoding);

} // namespace web
