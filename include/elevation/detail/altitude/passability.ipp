#pragma once

// Where units may walk and build, and how low they may fly, from the ground and the water on it.

#include <elevation/detail/altitude/checks.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/grid/infill.hpp>
#include <elevation/detail/shape/tile_shape.hpp>
#include <elevation/generate/flight.hpp>
#include <elevation/generate/masks.hpp>
#include <elevation/generate/water.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::passability {

inline Status require_water(const Water& water, Size size, Rect area = everywhere) {
    ELEVATION_TRY(allow_grid("water.wet", water.wet, size));
    ELEVATION_TRY(allow_grid("water.offsets", water.offsets, size.corners()));
    ELEVATION_TRY(require_between("water.height", water.height, -altitude_limit, altitude_limit));
    return require_values_between("water.offsets", water.offsets.window(area), -altitude_limit, altitude_limit);
}

inline float water_height(const Water& water, Corner corner) {
    return water.height + water.offsets.value_or(corner, 0);
}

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
    ELEVATION_TRY(require_tier_output("out", out, {surface.size(), surface.tiers.level, surface.tiers.ramp}));
    ELEVATION_TRY(require_own_grid("out", out, "smooth", surface.smooth));
    ELEVATION_TRY(require_own_grid("out", out, "centres", surface.centres));
    ELEVATION_TRY(require_own_grid("out", out, "water.offsets", water.offsets));
    ELEVATION_TRY(require_own_or_same_grid("out", out, "blocked", surface.tiers.blocked));
    ELEVATION_TRY(require_own_or_same_grid("out", out, "holes", surface.holes));
    ELEVATION_TRY(require_own_or_same_grid("out", out, "water.wet", water.wet));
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

} // namespace detail::inline ELEVATION_ISA::passability

ELEVATION_API Status derive_blocked(const Surface& surface, const Water& water, Grid<std::uint8_t> out,
                                    const MaskOptions& options) {
    using namespace detail::passability;
    return derive(surface, water, out, options, [&](Tile tile, const Ground& ground) {
        return surface.tiers.blocked.value_or(tile, 0) | (ground.is_hole ? blocked_by::hole : 0) |
               (ground.slope > options.walk_slope ? blocked_by::cliff_face : 0) |
               (ground.middle_depth > options.wading_depth ? blocked_by::water : 0);
    });
}

ELEVATION_API Status derive_buildable(const Surface& surface, const Water& water, Grid<std::uint8_t> out,
                                      const MaskOptions& options) {
    using namespace detail::passability;
    return derive(surface, water, out, options, [&](Tile tile, const Ground& ground) {
        return !ground.is_hole && ground.slope <= detail::smaller(options.build_slope, options.walk_slope) &&
               ground.greatest_depth <= 0 && surface.tiers.is_open(tile) && !detail::touches_ramp(surface.tiers, tile);
    });
}

ELEVATION_API Status bake_flight_surface(const Surface& surface, const Water& water, CornerGrid<float> out,
                                         Workspace& workspace, const FlightOptions& options) {
    ELEVATION_TRY(validate(surface));
    const Size size = surface.size();
    ELEVATION_TRY(detail::passability::require_water(water, size));
    ELEVATION_TRY(detail::require_grid("out", out, size.corners()));
    ELEVATION_TRY(detail::require_between("clearance", options.clearance, 0, detail::altitude_limit));
    detail::Scratch scratch{workspace};
    const Grid<float> highest = scratch.take_grid<float>(size.corners());
    ELEVATION_TRY(scratch.status());

    highest.fill(missing_height);
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            if ((surface.tiers.blocked.value_or({x, y}, 0) & options.ignored) == 0) {
                detail::passability::cover(surface, water, {x, y}, highest);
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
