#pragma once

#include <elevation/detail/shape/tile_shape.hpp>
#include <elevation/surface/drape.hpp>

namespace elevation::detail::inline ELEVATION_ISA::draping {

[[nodiscard]] inline Point2 offset(Point2 from, Point2 to) { return {to.x - from.x, to.y - from.y}; }
[[nodiscard]] inline double perp_dot(Point2 a, Point2 b) { return a.x * b.y - a.y * b.x; }

/// Positive if `c` lies to the left of the line from `a` to `b`.
[[nodiscard]] inline double turn(Point2 a, Point2 b, Point2 c) { return perp_dot(offset(a, b), offset(a, c)); }

/// A convex polygon. A cut adds one vertex at most, but for rounding; four cuts of a quad fit twice over.
struct Outline {
    static constexpr int capacity = 16;

    Point2 points[capacity];
    int count;

    /// The part where `depth(point)` is not negative.
    template <class Depth>
    [[nodiscard]] Outline cut(const Depth& depth) const {
        Outline kept{};
        for (int i = 0; i < count && kept.count + 2 <= capacity; ++i) {
            const Point2 from = points[i];
            const Point2 to = points[(i + 1) % count];
            const double before = depth(from);
            const double after = depth(to);
            if (before >= 0) {
                kept.points[kept.count++] = from;
            }
            if ((before < 0 && after > 0) || (before > 0 && after < 0)) {
                const double share = before / (before - after);
                kept.points[kept.count++] = {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
            }
        }
        return kept;
    }

    /// The tiles of a map that it may touch.
    [[nodiscard]] Rect tiles(Size size) const {
        Rect box;
        for (int i = 0; i < count; ++i) {
            box = box.joined(Rect::at(Frame{}.tile_at({points[i].x, points[i].y, 0})));
        }
        return box.clipped(Rect::of(size));
    }
};

/// Twice the quad's area, positive if it runs anticlockwise.
[[nodiscard]] inline double winding_of(const Quad& quad) {
    return perp_dot(offset(quad[0], quad[2]), offset(quad[1], quad[3]));
}

/// Inverts the bilinear map from the unit square to the quad, by the root that stays finite for a parallelogram.
[[nodiscard]] inline Point2 texture_point(const Quad& quad, Point2 point) {
    const Point2 along = offset(quad[0], quad[1]);
    const Point2 across = offset(quad[0], quad[3]);
    const Point2 skew = offset(along, offset(quad[3], quad[2]));
    const Point2 at = offset(quad[0], point);
    const double constant = perp_dot(at, along);
    const double linear = perp_dot(along, across) + perp_dot(at, skew);
    const double root = std::sqrt(larger(linear * linear - 4 * constant * perp_dot(skew, across), 0.0));
    const double divisor = linear + (winding_of(quad) > 0 ? root : -root);
    const double v = divisor == 0 ? 0 : clamped(-2 * constant / divisor, 0.0, 1.0);
    const Point2 row{along.x + skew.x * v, along.y + skew.y * v};
    const double width = row.x * row.x + row.y * row.y;
    const double u = width == 0 ? 0 : ((at.x - across.x * v) * row.x + (at.y - across.y * v) * row.y) / width;
    return {clamped(u, 0.0, 1.0), v};
}

/// Calls `visit(shape, tile, points)` for each triangle of the quad's part of one tile, anticlockwise and in (u, v).
template <class Visit>
void cover_tile(const Surface& surface, const Quad& quad, Tile tile, const Visit& visit) {
    constexpr double sliver = 1e-12;
    const TileShape shape = shape_of(surface, tile);
    if (!shape.solid) {
        return;
    }
    const Point2 origin{static_cast<double>(tile.x), static_cast<double>(tile.y)};
    const double inward = winding_of(quad) > 0 ? 1 : -1;
    shape.for_each_triangle([&](int a, int b, int c) {
        Outline piece{{tile_points[a], tile_points[b], tile_points[c]}, 3};
        for (std::size_t i = 0; i < 4; ++i) {
            const Point2 from = offset(origin, quad[i]);
            const Point2 to = offset(origin, quad[(i + 1) % 4]);
            piece = piece.cut([&](Point2 point) { return inward * turn(from, to, point); });
        }
        for (int i = 2; i < piece.count; ++i) {
            if (turn(piece.points[0], piece.points[i - 1], piece.points[i]) > sliver) {
                visit(shape, tile, std::array<Point2, 3>{piece.points[0], piece.points[i - 1], piece.points[i]});
            }
        }
    });
}

template <class Visit>
void cover_quad(const Surface& surface, const Quad& quad, const Visit& visit) {
    const Outline whole{{quad[0], quad[1], quad[2], quad[3]}, winding_of(quad) == 0 ? 0 : 4};
    const Rect box = whole.tiles(surface.size());
    for (std::int32_t y = box.y0; y < box.y1; ++y) {
        const Rect row = whole.cut([y](Point2 point) { return point.y - y; })
                             .cut([y](Point2 point) { return y + 1 - point.y; })
                             .tiles(surface.size());
        for (std::int32_t x = row.x0; x < row.x1; ++x) {
            cover_tile(surface, quad, {x, y}, visit);
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA::draping
