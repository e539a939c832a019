#pragma once

#include <elevation/detail/shape/arguments.hpp>
#include <elevation/detail/shape/tile_shape.hpp>
#include <elevation/surface/drape.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::draping {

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

/// Follows a line over the ground, and calls `visit(from, to)` for each straight piece of it.
template <class Visit>
class LineDraper {
public:
    LineDraper(const Surface& surface, const Visit& visit) : surface_(surface), visit_(visit) {}

    void follow(std::span<const Point2> points) {
        for (std::size_t i = 1; i < points.size(); ++i) {
            follow_segment(points[i - 1], points[i]);
        }
        if (first_ && last_ && points.front() == points.back()) {
            climb_to(*first_);
        }
    }

private:
    /// Points closer than this are the same point.
    static constexpr double negligible = 1e-7;

    /// One coordinate of a segment, as `t` runs from 0 to 1.
    struct Coordinate {
        double start;
        double change;

        [[nodiscard]] double at(double t) const { return start + t * change; }

        /// Narrows `from` and `to` to the times when it is from 0 to `side`.
        void confine(std::int32_t side, double& from, double& to) const {
            if (std::fabs(change) < 1e-30) {
                to = start >= 0 && start <= side ? to : -1;
                return;
            }
            from = larger(from, ((change > 0 ? 0 : side) - start) / change);
            to = smaller(to, ((change > 0 ? side : 0) - start) / change);
        }

        /// The first time after `t` that it is a whole number, or 1.
        [[nodiscard]] double next_line(double t) const {
            if (std::fabs(change) < 1e-30) {
                return 1;
            }
            const double line = std::round(at(t));
            const double nearest = (line - start) / change;
            return nearest > t ? nearest : (line + (change > 0 ? 1 : -1) - start) / change;
        }
    };

    void follow_segment(Point2 start, Point2 end) {
        const Size size = surface_.size();
        const Coordinate x{start.x, end.x - start.x};
        const Coordinate y{start.y, end.y - start.y};
        const double length = std::hypot(x.change, y.change);
        double t = 0;
        double finish = 1;
        x.confine(size.width, t, finish);
        y.confine(size.height, t, finish);
        while (t < finish) {
            const double next = smaller(smaller(x.next_line(t), y.next_line(t)), finish);
            if ((next - t) * length > negligible) {
                const Tile tile =
                    tile_under(size, {larger(x.at((t + next) / 2), 0.0), larger(y.at((t + next) / 2), 0.0)});
                cross_tile(tile, {{x.at(t) - tile.x, y.at(t) - tile.y}, {x.change / length, y.change / length}},
                           (next - t) * length);
            }
            t = next;
        }
    }

    void cross_tile(Tile tile, const TilePath& path, double span) {
        const TileShape shape = shape_of(surface_, tile);
        const auto point_at = [&](double t) {
            const Point2 at{clamped(path.at(t).x, 0.0, 1.0), clamped(path.at(t).y, 0.0, 1.0)};
            return Point3{tile.x + at.x, tile.y + at.y, shape.height(at.x, at.y)};
        };
        for (double from = 0; shape.solid && from < span;) {
            const double crease = shape.next_crease(path, from + negligible, span);
            const double to = crease > span - negligible ? span : crease;
            const Point3 start = climb_to(point_at(from));
            first_ = first_.value_or(start);
            last_ = point_at(to);
            visit_(start, *last_);
            from = to;
        }
    }

    /// Joins the last piece to one that starts above or below its end, and returns where that one should start.
    Point3 climb_to(Point3 start) {
        if (!last_ || std::hypot(start.x - last_->x, start.y - last_->y) > 10 * negligible) {
            return start;
        }
        if (std::fabs(start.z - last_->z) < 1e-4) {
            return *last_;
        }
        const Point3 reached{last_->x, last_->y, start.z};
        visit_(*last_, reached);
        return reached;
    }

    const Surface& surface_;
    const Visit& visit_;
    std::optional<Point3> first_;
    std::optional<Point3> last_;
};

[[nodiscard]] inline Status require_near(const char* name, std::span<const Point2> points) {
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Point2 point = points[i];
        if (!all_finite(point.x, point.y) || larger(magnitude(point.x), magnitude(point.y)) > farthest_coordinate) {
            return Error{ErrorCode::invalid_argument,
                         name,
                         "[",
                         i,
                         "] is (",
                         point.x,
                         ", ",
                         point.y,
                         "), and must be finite and within ",
                         farthest_coordinate,
                         " tiles"};
        }
    }
    return {};
}

[[nodiscard]] inline Status require_convex(const Quad& quad) {
    bool turns_left = false;
    bool turns_right = false;
    const double straight = 1e-9 * magnitude(winding_of(quad)) + 1e-12;
    for (std::size_t i = 0; i < 4; ++i) {
        const double bend = turn(quad[(i + 3) % 4], quad[i], quad[(i + 1) % 4]);
        turns_left = turns_left || bend > straight;
        turns_right = turns_right || bend < -straight;
        if (turns_left && turns_right) {
            return Error{ErrorCode::invalid_argument, "quad turns the other way at corner ", i, ", and must be convex"};
        }
    }
    return {};
}

[[nodiscard]] inline Status require_sound(const Surface& surface, const DrapeOptions& options) {
    ELEVATION_TRY(validate(surface));
    ELEVATION_TRY(require_finite("lift", options.lift));
    return require_sound_frame(options.frame);
}

[[nodiscard]] inline Status require_room(const Result<std::size_t>& size, std::size_t room) {
    ELEVATION_TRY(size);
    return require_room_for("out", room, *size);
}

[[nodiscard]] inline Result<std::size_t> countable(std::uint64_t count) {
    if (count > UINT32_MAX) {
        return Error{ErrorCode::too_large, "the drape has ", count, " vertices, over the limit of ", UINT32_MAX};
    }
    return static_cast<std::size_t>(count);
}

} // namespace detail::inline ELEVATION_ISA::draping

ELEVATION_API Result<std::size_t> draped_quad_size(const Surface& surface, const Quad& quad,
                                                   const DrapeOptions& options) {
    ELEVATION_TRY(detail::draping::require_sound(surface, options));
    ELEVATION_TRY(detail::draping::require_near("quad", quad));
    ELEVATION_TRY(detail::draping::require_convex(quad));
    std::uint64_t count = 0;
    detail::draping::cover_quad(surface, quad,
                                [&count](const detail::TileShape&, Tile, const std::array<Point2, 3>&) { count += 3; });
    return detail::draping::countable(count);
}

ELEVATION_API Result<std::size_t> drape_quad(const Surface& surface, const Quad& quad, std::span<DrapedVertex> out,
                                             const DrapeOptions& options) {
    ELEVATION_TRY(detail::draping::require_room(draped_quad_size(surface, quad, options), out.size()));
    std::size_t count = 0;
    const auto write = [&](const detail::TileShape& shape, Tile tile, const std::array<Point2, 3>& points) {
        const detail::Gradient slope = shape.gradient((points[0].x + points[1].x + points[2].x) / 3,
                                                      (points[0].y + points[1].y + points[2].y) / 3);
        // Loose floating-point flags may let this pass find a sliver that the count did not.
        for (std::size_t i = 0; i < 3 && count < out.size() - out.size() % 3; ++i) {
            const Point2 at = points[options.frame.clockwise_fronts ? 2 - i : i];
            const Point3 position{tile.x + at.x, tile.y + at.y, shape.height(at.x, at.y) + options.lift};
            const Point2 texture = detail::draping::texture_point(quad, {position.x, position.y});
            out[count++] = {options.frame.to_engine(position), options.frame.normal_to_engine(detail::normal_of(slope)),
                            static_cast<float>(texture.x), static_cast<float>(texture.y)};
        }
    };
    detail::draping::cover_quad(surface, quad, write);
    return count;
}

ELEVATION_API Result<std::size_t> draped_line_size(const Surface& surface, std::span<const Point2> points,
                                                   const DrapeOptions& options) {
    ELEVATION_TRY(detail::draping::require_sound(surface, options));
    ELEVATION_TRY(detail::draping::require_near("points", points));
    std::uint64_t count = 0;
    const auto tally = [&count](Point3, Point3) { count += 2; };
    detail::draping::LineDraper{surface, tally}.follow(points);
    return detail::draping::countable(count);
}

ELEVATION_API Result<std::size_t> drape_line(const Surface& surface, std::span<const Point2> points,
                                             std::span<Point3> out, const DrapeOptions& options) {
    ELEVATION_TRY(detail::draping::require_room(draped_line_size(surface, points, options), out.size()));
    std::size_t count = 0;
    const auto write = [&](Point3 from, Point3 to) {
        if (count + 2 <= out.size()) {
            out[count++] = options.frame.to_engine(from + Vector3{0, 0, options.lift});
            out[count++] = options.frame.to_engine(to + Vector3{0, 0, options.lift});
        }
    };
    detail::draping::LineDraper{surface, write}.follow(points);
    return count;
}

} // namespace elevation
