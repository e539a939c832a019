#pragma once

#include <elevation/core/tiers.hpp>

namespace elevation {

/// The ground as it is drawn and picked, at a height of `tier_height × level + smooth_scale × smooth` tiles.
/// It owns nothing. A plain heightmap is a surface whose tiers have a size and no grids.
struct Surface {
    Tiers tiers{};
    CornerGrid<const float> smooth{}; ///< Absent: slabs. A missing height makes holes of the tiles that touch it.
    Grid<const float> centres{};      ///< `smooth` at the middle of each tile, which then has four triangles, not two.
    Grid<const std::uint8_t> holes{}; ///< Non-zero where a tile has no ground.
    float tier_height = 1;            ///< Tiles per level; above 0.
    float smooth_scale = 1;           ///< Tiles per unit of `smooth`, such as 1/30 for metres on a 30 m grid; above 0.

    /// The surface of a plain heightmap: W × H samples are the corners of (W − 1) × (H − 1) tiles.
    [[nodiscard]] static constexpr Surface of(CornerGrid<const float> heights, float scale = 1) {
        return {
            .tiers = {.size = {heights.width() - 1, heights.height() - 1}}, .smooth = heights, .smooth_scale = scale};
    }

    [[nodiscard]] ELEVATION_INLINE constexpr Size size() const { return tiers.size; }
};

} // namespace elevation
