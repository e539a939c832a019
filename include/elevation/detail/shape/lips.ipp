#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/shape/lip_bits.hpp>
#include <elevation/detail/shape/tile_shape.hpp>
#include <elevation/surface/lips.hpp>

namespace elevation {

ELEVATION_API Status bake_lips(const Tiers& tiers, Grid<std::uint8_t> out, Workspace& /*workspace*/, Rect area) {
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_tier_output("out", out, tiers));
    const Rect inside = area.clipped(Rect::of(tiers.size));
    for (std::int32_t y = inside.y0; y < inside.y1; ++y) {
        for (std::int32_t x = inside.x0; x < inside.x1; ++x) {
            out[{x, y}] = detail::lips_of(tiers, {x, y});
        }
    }
    return {};
}

ELEVATION_API Result<Rect> update_lips(const Tiers& tiers, Rect dirty, Grid<std::uint8_t> out, Workspace& workspace) {
    const Rect area = dirty.grown(1).clipped(Rect::of(tiers.size));
    ELEVATION_TRY(bake_lips(tiers, out, workspace, area));
    return area;
}

ELEVATION_API std::optional<Lip> lip_at(const Surface& surface, Tile tile, Direction side) {
    if (!surface.size().contains(tile) || is_diagonal(side) || side > Direction::south) {
        return std::nullopt;
    }
    const int number = static_cast<int>(side) / 2;
    const detail::WallShape wall = detail::wall_of(surface, tile, number);
    if (!wall.stands) {
        return std::nullopt;
    }
    const Point2 from = detail::tile_points[detail::side_start[number]];
    const Point2 to = detail::tile_points[detail::side_end[number]];
    return Lip{{tile.x + from.x, tile.y + from.y},
               {tile.x + to.x, tile.y + to.y},
               {wall.top[0], wall.top[1], wall.top[2]},
               {wall.foot[0], wall.foot[1], wall.foot[2]},
               detail::wall_normal(number)};
}

} // namespace elevation
