#pragma once

// The one definition of a tile's triangles and walls, which heights, meshes, draping and picking all read.
//
// A tile is two triangles, split from south-west to north-east. One with a centre height or a notch is a fan around
// its centre instead: four triangles, and one more for each notch. (u, v) runs from 0 to 1, east and north across it.

#include <elevation/core/frame.hpp>
#include <elevation/core/surface.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/grid/triangle.hpp>
#include <elevation/detail/shape/tilt.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// `Real` is a float or a batch of them.
template <class Real>
[[nodiscard]] ELEVATION_INLINE Real ground_height(const Surface& surface, Real twelfths, Real smooth) {
    return twelfths * Real{1.0F / twelfths_per_level} * Real{surface.tier_height} + smooth * Real{surface.smooth_scale};
}

/// The rise of the ground for each tile east and north.
struct Gradient {
    double x = 0;
    double y = 0;
};

[[nodiscard]] ELEVATION_INLINE Float3 normal_of(Gradient slope) {
    const double scale = 1 / std::sqrt(slope.x * slope.x + slope.y * slope.y + 1);
    // Subtracting from zero keeps level ground's normal free of negative zeros.
    return floats_of(Vector3{(0 - slope.x) * scale, (0 - slope.y) * scale, scale});
}

/// `point` lies on the map.
[[nodiscard]] ELEVATION_INLINE Tile tile_under(Size size, Point2 point) {
    return {smaller(static_cast<std::int32_t>(point.x), size.width - 1),
            smaller(static_cast<std::int32_t>(point.y), size.height - 1)};
}

/// A straight path over a tile, in (u, v).
struct TilePath {
    Point2 start;
    Point2 velocity;

    [[nodiscard]] ELEVATION_INLINE Point2 at(double t) const {
        return {start.x + t * velocity.x, start.y + t * velocity.y};
    }

    /// When it crosses the line where `a` u + `b` v = `c`. For a path along that line, any time.
    [[nodiscard]] ELEVATION_INLINE double time_at_line(double a, double b, double c) const {
        const double rate = a * velocity.x + b * velocity.y;
        return (c - a * start.x - b * start.y) * (1 / (std::fabs(rate) > 1e-30 ? rate : 1e-30));
    }
};

[[nodiscard]] ELEVATION_INLINE Gradient split_gradient(const float (&corner)[4], double u, double v) {
    const std::ptrdiff_t north = u < v ? 1 : 0;
    return {double{corner[2 * north + 1]} - corner[2 * north], double{corner[3 - north]} - corner[1 - north]};
}

/// The points of a tile that can be vertices: its corners, then the middles of its sides, then its centre.
inline constexpr int first_middle = 4;
inline constexpr int centre_point = 8;
inline constexpr Point2 tile_points[9]{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {1, .5}, {.5, 1}, {0, .5}, {.5, 0}, {.5, .5}};

struct TileShape {
    Tilt tilt;
    float corner[4];
    float middle[4]; ///< Of each side that has a notch.
    float centre;    ///< Of a fan.
    bool is_fan;
    bool solid; ///< False for a hole, whose heights hold only at corners that are not missing.

    [[nodiscard]] bool has_notch(int side) const { return (tilt.notches >> side & 1U) != 0; }

    [[nodiscard]] float height_of(int point) const {
        return point < first_middle ? corner[point] : point < centre_point ? middle[point - first_middle] : centre;
    }

    [[nodiscard]] ELEVATION_INLINE double height(double u, double v) const {
        const double plain = split_height(corner, u, v);
        if (!is_fan) {
            return plain;
        }
        const Sector at = sector(u, v);
        return plain + 2 * (bump() * at.inward + notch(at.side) * (0.5 - magnitude(at.along) - at.inward));
    }

    [[nodiscard]] ELEVATION_INLINE Gradient gradient(double u, double v) const {
        if (!is_fan) {
            return split_gradient(corner, u, v);
        }
        const Sector at = sector(u, v);
        const Point2 edge = tile_points[first_middle + at.side];
        const Gradient plain = split_gradient(corner, edge.x, edge.y);
        const double outward = (at.side < 2 ? 2 : -2) * (notch(at.side) - bump());
        const double along = (at.along < 0 ? 2 : -2) * notch(at.side);
        return at.side % 2 == 0 ? Gradient{plain.x + outward, plain.y + along}
                                : Gradient{plain.x + along, plain.y + outward};
    }

    /// The first time after `after` that a path may pass from one triangle to another, or `span` if that is sooner.
    [[nodiscard]] ELEVATION_INLINE double next_crease(const TilePath& path, double after, double span) const {
        const auto sooner = [after](double best, double time) { return time > after ? smaller(best, time) : best; };
        double next = sooner(span, path.time_at_line(1, -1, 0));
        next = is_fan ? sooner(next, path.time_at_line(1, 1, 1)) : next;
        return tilt.notches != 0 ? sooner(sooner(next, path.time_at_line(1, 0, 0.5)), path.time_at_line(0, 1, 0.5))
                                 : next;
    }

    /// Calls `visit(a, b, c)` with the points of each triangle, anticlockwise from above.
    template <class Visit>
    void for_each_triangle(const Visit& visit) const {
        if (!is_fan) {
            visit(0, 1, 3);
            visit(0, 3, 2);
            return;
        }
        for (int side = 0; side < 4; ++side) {
            if (has_notch(side)) {
                visit(side_start[side], first_middle + side, centre_point);
                visit(first_middle + side, side_end[side], centre_point);
            } else {
                visit(side_start[side], side_end[side], centre_point);
            }
        }
    }

    /// The height at the middle of a side, notched or not.
    [[nodiscard]] float side_height(int side) const {
        return has_notch(side) ? middle[side] : static_cast<float>(chord(side));
    }

private:
    /// A point by its nearest side: how far in from it, and how far east or north of its middle.
    struct Sector {
        int side;
        double inward;
        double along;
    };

    [[nodiscard]] static Sector sector(double u, double v) {
        if (magnitude(u - 0.5) > magnitude(v - 0.5)) {
            return {u > 0.5 ? 0 : 2, smaller(u, 1 - u), v - 0.5};
        }
        return {v > 0.5 ? 1 : 3, smaller(v, 1 - v), u - 0.5};
    }

    [[nodiscard]] double chord(int side) const {
        return (double{corner[side_start[side]]} + corner[side_end[side]]) / 2;
    }
    [[nodiscard]] double bump() const { return centre - (double{corner[0]} + corner[3]) / 2; }
    [[nodiscard]] double notch(int side) const { return has_notch(side) ? middle[side] - chord(side) : 0; }
};

/// `tile` is on the map, and `tilt` is its own.
[[nodiscard]] ELEVATION_INLINE TileShape shape_of(const Surface& surface, Tile tile, const Tilt& tilt) {
    TileShape shape{
        tilt, {}, {}, 0, !surface.centres.empty() || tilt.notches != 0, surface.holes.value_or(tile, 0) == 0};
    const auto raised = [&shape, &surface](float twelfths, float smooth) {
        const float height = ground_height(surface, twelfths, smooth);
        shape.solid = shape.solid && all_finite(smooth, height);
        return height;
    };
    float smooth[4];
    for (int corner = 0; corner < 4; ++corner) {
        smooth[corner] = surface.smooth.value_or(corner_of(tile, corner), 0);
        shape.corner[corner] = raised(static_cast<float>(tilt.twelfths[corner]), smooth[corner]);
    }
    if (!shape.is_fan) {
        return shape;
    }
    const std::int32_t sum = tilt.twelfths[0] + tilt.twelfths[1] + tilt.twelfths[2] + tilt.twelfths[3];
    shape.centre = surface.centres.empty() ? shape.corner[0] / 2 + shape.corner[3] / 2
                                           : raised(static_cast<float>(sum) / 4, surface.centres.value_or(tile, 0));
    for (int side = 0; side < 4 && tilt.notches != 0; ++side) {
        shape.middle[side] = raised(static_cast<float>(twelfths_per_level * surface.tiers.level_at(tile)),
                                    smooth[side_start[side]] / 2 + smooth[side_end[side]] / 2);
    }
    return shape;
}

[[nodiscard]] inline TileShape shape_of(const Surface& surface, Tile tile) {
    return shape_of(surface, tile, tilt_of(surface.tiers, tile));
}

/// The heights of a wall at the start, middle and end of its owner's side.
struct WallShape {
    float top[3];
    float foot[3];
    bool stands; ///< If not, there is no wall.
    bool notched;
};

/// The wall that `tile` owns on one side. A hole takes a tile's ground and leaves its walls, but for those that it
/// shares with another hole.
[[nodiscard]] inline WallShape wall_of(const Surface& surface, Tile tile, int side) {
    const Tile other = neighbour(tile, direction_of_side(side));
    if (!overlooks(surface.tiers, tile, other)) {
        return {};
    }
    const TileShape upper = shape_of(surface, tile);
    const TileShape lower = shape_of(surface, other);
    if (!upper.solid && !lower.solid) {
        return {};
    }
    const int facing = side ^ 2;
    return {{upper.corner[side_start[side]], upper.side_height(side), upper.corner[side_end[side]]},
            {lower.corner[side_end[facing]], lower.side_height(facing), lower.corner[side_start[facing]]},
            true,
            upper.has_notch(side)};
}

[[nodiscard]] ELEVATION_INLINE constexpr Float3 wall_normal(int side) {
    constexpr Float3 outward[4]{{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}};
    return outward[side];
}

} // namespace elevation::detail::inline ELEVATION_ISA
