#pragma once

#include <elevation/detail/shape/tile_shape.hpp>

namespace elevation::detail::inline ELEVATION_ISA::draping {

/// Follows a line over the ground, and calls `visit(from, to)` for each straight piece of it.
template <class Visit>
class LineWalk {
public:
    LineWalk(const Surface& surface, const Visit& visit) : surface_(surface), visit_(visit) {}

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
    struct Course {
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
        const Course x{start.x, end.x - start.x};
        const Course y{start.y, end.y - start.y};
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

} // namespace elevation::detail::inline ELEVATION_ISA::draping
