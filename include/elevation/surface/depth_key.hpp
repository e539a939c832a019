#pragma once

#include <elevation/surface/fine_point.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation {

/// What is drawn within one row of tiles, first to last. Any other number may go between or after these.
namespace depth_layer {
inline constexpr std::uint8_t ground = 0; ///< A tile's top, and the cliff that hangs from it.
inline constexpr std::uint8_t decal = 64; ///< Creep, shadows and selection rings.
inline constexpr std::uint8_t standing = 128;
} // namespace depth_layer

/// A key for a 2D or isometric renderer: sprites drawn from the lowest key to the highest hide each other as they
/// should. `camera` is the side that the map is seen from: `south` for a view with north up, or a diagonal for an
/// isometric one. Height moves a sprite up the screen.
///
/// Keys run by rows of tiles from the farthest, which are diagonal rows for a diagonal camera; then by `layer`; then
/// from far to near within the row; then from low to high. So a cliff hides a unit behind it, and a tall unit at its
/// foot hides the cliff. Give a sprite that is wider than a point the spot of its base that is nearest the camera, or
/// the next row's ground covers its feet. Coordinates count up to ± 65,536 tiles. Equal keys lie side by side.
[[nodiscard]] constexpr std::uint64_t depth_key(FinePoint base, std::uint8_t layer = depth_layer::standing,
                                                Direction camera = Direction::south) {
    constexpr std::int32_t bound = 1 << 24;
    const Tile toward = neighbour({}, all_directions[static_cast<unsigned>(camera) & 7U]);
    // From 0 at the far end. Turning the bits over keeps each point in its own tile.
    const auto nearness = [](std::int32_t coordinate, std::int32_t way) {
        const std::int32_t held = detail::clamped(coordinate, -bound, bound - 1);
        return way == 0 ? 0 : static_cast<std::uint64_t>((way > 0 ? held : -1 - held) + bound);
    };
    const std::uint64_t x = nearness(base.x_256ths, toward.x);
    const std::uint64_t y = nearness(base.y_256ths, toward.y);
    const std::uint64_t row = (x >> 8U) + (y >> 8U);
    const std::uint64_t within_row = (x & 0xFFU) + (y & 0xFFU);
    return row << 42U | std::uint64_t{layer} << 34U | within_row << 25U | nearness(base.z_256ths, 1);
}

} // namespace elevation
