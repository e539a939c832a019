#pragma once

#include <elevation/core/coordinates.hpp>

namespace elevation {

/// A position in space that lockstep peers can share, in 1/256 tile: x east, y north, z up.
struct FinePoint {
    std::int32_t x_256ths = 0;
    std::int32_t y_256ths = 0;
    std::int32_t z_256ths = 0;

    /// Over the middle of a tile.
    [[nodiscard]] static constexpr FinePoint over(Tile tile, std::int32_t height_256ths = 0) {
        return {detail::saturate_int32(std::int64_t{tile.x} * 256 + 128),
                detail::saturate_int32(std::int64_t{tile.y} * 256 + 128), height_256ths};
    }

    /// The tile under it, which may be off the map.
    [[nodiscard]] constexpr Tile tile() const { return {x_256ths >> 8, y_256ths >> 8}; }

    friend constexpr bool operator==(FinePoint, FinePoint) = default;
};

} // namespace elevation
