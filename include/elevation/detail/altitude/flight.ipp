#pragma once

#include <elevation/detail/altitude/water_heights.hpp>
#include <elevation/detail/grid/infill.hpp>
#include <elevation/detail/shape/tile_shape.hpp>
#include <elevation/generate/flight.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::flight {

/// How far a tile's centre and notches stand above the two triangles through its corners.
inline float bulge_of(const TileShape& shape) {
    double bulge = 0;
    for (int point = first_middle; shape.is_fan && point <= centre_point; ++point) {
        const Point2 at = tile_points[point];
        bulge = larger(bulge, shape.height(at.x, at.y) - split_height(shape.corner, at.x, at.y));
    }
    return static_cast<float>(bulge);
}

/// Raises the corners of `highest` over one tile.
inline void cover(const Surface& surface, const Water& water, Tile tile, Grid<float> highest) {
    const TileShape shape = shape_of(surface, tile);
    const float bulge = shape.solid ? bulge_of(shape) : 0;
    for (int i = 0; i < 4; ++i) {
        const Corner corner = corner_of(tile, i);
        float& height = highest[{corner.x, corner.y}];
        const auto raise = [&height](float to) { height = is_missing(height) ? to : larger(height, to); };
        if (shape.solid) {
            raise(shape.corner[i] + bulge);
        }
        if (water.wet.value_or(tile, 0) != 0) {
            raise(water_height(water, corner));
        }
    }
}

} // namespace detail::inline ELEVATION_ISA::flight

ELEVATION_API Status bake_flight_surface(const Surface& surface, const Water& water, CornerGrid<float> out,
                                         Workspace& workspace, const FlightOptions& options) {
    ELEVATION_TRY(validate(surface));
    const Size size = surface.size();
    ELEVATION_TRY(detail::require_water(water, size));
    ELEVATION_TRY(detail::require_grid("out", out, size.corners()));
    ELEVATION_TRY(detail::require_between("clearance", options.clearance, 0, detail::altitude_limit));
    detail::Scratch scratch{workspace};
    const Grid<float> highest = scratch.take_grid<float>(size.corners());
    ELEVATION_TRY(scratch.status());

    highest.fill(missing_height);
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            if ((surface.tiers.blocked.value_or({x, y}, 0) & options.ignored) == 0) {
                detail::flight::cover(surface, water, {x, y}, highest);
            }
        }
    }
    ELEVATION_TRY(detail::infill::fill(highest, workspace));
    for (std::int32_t y = 0; y <= size.height; ++y) {
        for (std::int32_t x = 0; x <= size.width; ++x) {
            out[{x, y}] = highest[{x, y}] + options.clearance;
        }
    }
    return {};
}

} // namespace elevation
