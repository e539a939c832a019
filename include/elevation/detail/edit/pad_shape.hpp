#pragma once

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/edit/side_slopes.hpp>
#include <elevation/detail/grid/neighbours.hpp>
#include <elevation/detail/survey/plane.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// Twice the area of a triangle, positive if it runs anticlockwise.
[[nodiscard]] inline double turn(Point2 a, Point2 b, Point2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

[[nodiscard]] inline bool segments_meet(Point2 a, Point2 b, Point2 c, Point2 d) {
    if (larger(a.x, b.x) < smaller(c.x, d.x) || larger(c.x, d.x) < smaller(a.x, b.x) ||
        larger(a.y, b.y) < smaller(c.y, d.y) || larger(c.y, d.y) < smaller(a.y, b.y)) {
        return false;
    }
    return turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0;
}

/// Copies `outline` without repeated points, if it is a simple polygon on the map.
[[nodiscard]] inline Status take_polygon(std::span<const Point2> outline, Size tiles, Buffer<Point2>& corners) {
    if (outline.size() > max_outline_points) {
        return Error{ErrorCode::too_large, "outline has ", outline.size(), " points, over the limit of ",
                     max_outline_points};
    }
    for (std::size_t i = 0; i < outline.size(); ++i) {
        ELEVATION_TRY(require_on_map("outline", i, outline[i], tiles));
        if (outline[i] != outline[(i + 1) % outline.size()]) {
            ELEVATION_TRY(corners.push_back(outline[i]));
        }
    }
    const std::size_t count = corners.size();
    if (count < 3) {
        return Error{ErrorCode::invalid_argument, "outline has fewer than 3 different points"};
    }
    double area = 0;
    for (std::size_t i = 2; i < count; ++i) {
        area += magnitude(turn(corners[0], corners[i - 1], corners[i]));
    }
    if (area < 1e-9) {
        return Error{ErrorCode::invalid_argument, "outline has no area: its points lie on one line"};
    }
    for (std::size_t i = 0; i + 2 < count; ++i) {
        for (std::size_t j = i + 2; j < (i == 0 ? count - 1 : count); ++j) {
            if (segments_meet(corners[i], corners[i + 1], corners[j], corners[(j + 1) % count])) {
                return Error{ErrorCode::invalid_argument,
                             "outline crosses or touches itself, on the sides from (",
                             corners[i].x,
                             ", ",
                             corners[i].y,
                             ") and from (",
                             corners[j].x,
                             ", ",
                             corners[j].y,
                             ")"};
            }
        }
    }
    return {};
}

class PadShape {
public:
    PadShape(Samples<const float> heights, std::span<const Point2> corners, const SideSlopes& sides, Scratch& scratch)
        : heights_(heights), corners_(corners), sides_(sides), core_(bounds(sides.verge + footing)),
          window_(bounds(sides.verge + sides.reach + 2 * footing)),
          distances_(scratch.take_grid<double>(window_.size())) {
        distances_.fill(unknown);
    }

    void set_height(double height) { height_ = height; }

    /// Every sample that the work can reach, and their neighbours.
    [[nodiscard]] Rect window() const { return window_; }

    template <class Visit>
    void for_footing(const Visit& visit) {
        for_samples(core_, [&](Tile at) {
            if (outside(at) <= footing) {
                visit(at);
            }
        });
    }

    [[nodiscard]] Grade grade(Tile at, double ground) {
        return {sides_.hold(ground, height_, outside(at)), outside(at), height_};
    }

private:
    static constexpr double unknown = -1;

    [[nodiscard]] Rect bounds(double margin) const {
        Point2 low = corners_[0];
        Point2 high = corners_[0];
        for (const Point2 corner : corners_) {
            low = {smaller(low.x, corner.x), smaller(low.y, corner.y)};
            high = {larger(high.x, corner.x), larger(high.y, corner.y)};
        }
        return samples_around(heights_, low, high, margin);
    }

    /// Remembered, since balancing tries many heights.
    double outside(Tile at) {
        double& known = distances_[{at.x - window_.x0, at.y - window_.y0}];
        if (known == unknown) {
            const Point2 point = heights_.position(at.x, at.y);
            known = encloses(point) ? 0 : larger(distance_to_outline(point) - sides_.verge, 0.0);
        }
        return known;
    }

    [[nodiscard]] bool encloses(Point2 point) const {
        bool inside = false;
        Point2 from = corners_.back();
        for (const Point2 to : corners_) {
            inside ^= (from.y > point.y) != (to.y > point.y) && (turn(from, to, point) > 0) == (to.y > from.y);
            from = to;
        }
        return inside;
    }

    [[nodiscard]] double distance_to_outline(Point2 point) const {
        double least = squared_distance(point, corners_.back());
        Point2 from = corners_.back();
        for (const Point2 to : corners_) {
            least = smaller(least, squared_distance(point, part_way(from, to, closest_share(from, to, point))));
            from = to;
        }
        return std::sqrt(least);
    }

    Samples<const float> heights_;
    std::span<const Point2> corners_;
    SideSlopes sides_;
    Rect core_;
    Rect window_;
    Grid<double> distances_;
    double height_ = 0;
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
