#pragma once

#include <elevation/detail/altitude/water_heights.hpp>
#include <elevation/detail/shape/tile_shape.hpp>
#include <elevation/generate/masks.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::masks {

struct Ground {
    bool is_hole = true;
    double slope = 0;        ///< In percent.
    double middle_depth = 0; ///< Of water, in tiles; not above 0 where it is dry.
    double greatest_depth = 0;
};

/// The survey's slope would not do: it reads the tiles around, so the rim of a levelled pad would count as steep.
inline double slope_of(const Surface& surface, Tile tile) {
    const TileShape untilted = shape_of(surface, tile, Tilt{});
    double steepest = 0;
    for (int side = 0; side < 4; ++side) {
        const Point2 middle = tile_points[first_middle + side];
        const Gradient rise = untilted.gradient(middle.x, middle.y);
        steepest = larger(steepest, rise.x * rise.x + rise.y * rise.y);
    }
    return 100 * std::sqrt(steepest);
}

inline Ground ground_at(const Surface& surface, const Water& water, Tile tile) {
    const TileShape shape = shape_of(surface, tile);
    if (!shape.solid) {
        return {};
    }
    Ground ground{false, slope_of(surface, tile)};
    if (water.wet.value_or(tile, 0) != 0) {
        float heights[4];
        for (int i = 0; i < 4; ++i) {
            heights[i] = water_height(water, corner_of(tile, i));
            ground.greatest_depth = larger(ground.greatest_depth, double{heights[i]} - shape.corner[i]);
        }
        ground.middle_depth = split_height(heights, 0.5, 0.5) - shape.height(0.5, 0.5);
        ground.greatest_depth = larger(ground.greatest_depth, ground.middle_depth);
    }
    return ground;
}

/// Writes `judge(tile, ground)` over the area.
template <class Judge>
Status derive(const Surface& surface, const Water& water, Grid<std::uint8_t> out, const MaskOptions& options,
              Judge judge) {
    ELEVATION_TRY(validate(surface));
    ELEVATION_TRY(require_water(water, surface.size(), options.area));
    ELEVATION_TRY(require_grid("out", out, surface.size()));
    ELEVATION_TRY(require_between("walk_slope", options.walk_slope, 0, 1e30));
    ELEVATION_TRY(require_between("build_slope", options.build_slope, 0, 1e30));
    ELEVATION_TRY(require_between("wading_depth", options.wading_depth, 0, 1e30));
    const Rect area = options.area.clipped(Rect::of(surface.size()));
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            out[{x, y}] = static_cast<std::uint8_t>(judge(Tile{x, y}, ground_at(surface, water, {x, y})));
        }
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA::masks

ELEVATION_API Status derive_blocked(const Surface& surface, const Water& water, Grid<std::uint8_t> out,
                                    const MaskOptions& options) {
    return detail::masks::derive(surface, water, out, options, [&](Tile tile, const detail::masks::Ground& ground) {
        return surface.tiers.blocked.value_or(tile, 0) | (ground.is_hole ? blocked_by::hole : 0) |
               (ground.slope > options.walk_slope ? blocked_by::cliff_face : 0) |
               (ground.middle_depth > options.wading_depth ? blocked_by::water : 0);
    });
}

ELEVATION_API Status derive_buildable(const Surface& surface, const Water& water, Grid<std::uint8_t> out,
                                      const MaskOptions& options) {
    return detail::masks::derive(surface, water, out, options, [&](Tile tile, const detail::masks::Ground& ground) {
        return !ground.is_hole && ground.slope <= detail::smaller(options.build_slope, options.walk_slope) &&
               ground.greatest_depth <= 0 && surface.tiers.is_open(tile) && !detail::touches_ramp(surface.tiers, tile);
    });
}

} // namespace elevation
