#pragma once

// What a pad or a road asks of the ground at a point. Beyond its edge, the ground must lie between the side of an
// embankment that falls away from it and the side of a cutting that rises from it.

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/grid/neighbours.hpp>
#include <elevation/detail/survey/points.hpp>
#include <elevation/edit/earthworks.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// Samples this many tiles from the work are where its side slopes start: more than a cell's diagonal.
inline constexpr double footprint_margin = 1.5;

struct Grade {
    double height;  ///< What the ground becomes.
    double outside; ///< Tiles beyond the edge of the work; 0 on it.
    double work;    ///< The height of the work at its nearest.
};

/// `GradingOptions` by the tile.
struct SideSlopes {
    SideSlopes(const GradingOptions& options, double cell_size)
        : rise(options.cut_slope / 100 * cell_size), fall(options.fill_slope / 100 * cell_size),
          verge(options.verge / cell_size), reach(options.max_reach / cell_size) {}

    [[nodiscard]] double hold(double ground, double edge, double outside) const {
        return clamped(ground, edge - fall * outside, edge + rise * outside);
    }

    double rise;
    double fall;
    double verge;
    double reach;
};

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
        : heights_(heights), corners_(corners), sides_(sides), core_(bounds(sides.verge + footprint_margin)),
          window_(bounds(sides.verge + sides.reach + 2 * footprint_margin)),
          distances_(scratch.take_grid<double>(window_.size())) {
        distances_.fill(unknown);
    }

    void set_height(double height) { height_ = height; }

    /// Every sample that the work can reach, and their neighbours.
    [[nodiscard]] Rect window() const { return window_; }

    template <class Visit>
    void for_footprint(const Visit& visit) {
        for_samples(core_, [&](Tile at) {
            if (outside(at) <= footprint_margin) {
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

/// A road's legs hang in a binary tree of boxes, so that a point asks only those that can matter to it.
class RoadShape {
public:
    RoadShape(Samples<const float> heights, std::span<const Station> profile, double half_width,
              const SideSlopes& sides, Scratch& scratch)
        : heights_(heights), profile_(profile), half_width_(half_width + sides.verge), sides_(sides),
          legs_(profile.size() - 1), boxes_(scratch.take<Box>(2 * legs_)) {
        if (boxes_ == nullptr) {
            return;
        }
        for (std::size_t leg = 0; leg < legs_; ++leg) {
            boxes_[legs_ + leg] = Box::of(profile[leg]).joined(Box::of(profile[leg + 1]));
        }
        for (std::size_t node = legs_ - 1; node > 0; --node) {
            boxes_[node] = boxes_[2 * node].joined(boxes_[2 * node + 1]);
        }
        const Box& all = boxes_[1];
        window_ = samples_around(heights, {all.low.x, all.low.y}, {all.high.x, all.high.y},
                                 half_width_ + sides.reach + 2 * footprint_margin);
    }

    [[nodiscard]] Rect window() const { return window_; }

    /// May visit a sample more than once.
    template <class Visit>
    void for_footprint(const Visit& visit) const {
        for (std::size_t leg = 0; leg < legs_; ++leg) {
            const Point2 from = profile_[leg].at;
            const Point2 to = profile_[leg + 1].at;
            for_samples(samples_around(heights_, from, to, half_width_ + footprint_margin), [&](Tile at) {
                if (distance_to_segment(from, to, heights_.position(at.x, at.y)) <= half_width_ + footprint_margin) {
                    visit(at);
                }
            });
        }
    }

    /// Every leg holds the ground between its own side slopes. Where they disagree they meet half way, though never
    /// beyond what the nearest leg allows, so the road itself is always as its profile says.
    [[nodiscard]] Grade grade(Tile at, double ground) const {
        Query query{heights_.position(at.x, at.y)};
        visit(1, query);
        const double agreed = query.floor > query.ceiling ? (query.floor + query.ceiling) / 2
                                                          : clamped(ground, query.floor, query.ceiling);
        const double outside = larger(query.nearest - half_width_, 0.0);
        return {sides_.hold(agreed, query.nearest_height, outside), outside, query.nearest_height};
    }

private:
    static constexpr double unbounded = 1e300;

    struct Box {
        Point3 low;
        Point3 high;

        [[nodiscard]] static Box of(const Station& station) {
            const Point3 point{station.at.x, station.at.y, station.height};
            return {point, point};
        }

        [[nodiscard]] Box joined(const Box& other) const {
            return {{smaller(low.x, other.low.x), smaller(low.y, other.low.y), smaller(low.z, other.low.z)},
                    {larger(high.x, other.high.x), larger(high.y, other.high.y), larger(high.z, other.high.z)}};
        }

        [[nodiscard]] double distance_to(Point2 point) const {
            return distance_between(point, {clamped(point.x, low.x, high.x), clamped(point.y, low.y, high.y)});
        }
    };

    struct Query {
        Point2 point;
        double floor = -unbounded;
        double ceiling = unbounded;
        double nearest = unbounded;
        double nearest_height = 0;
    };

    void visit(std::size_t node, Query& query) const {
        const double distance = boxes_[node].distance_to(query.point);
        const double outside = larger(distance - half_width_, 0.0);
        if (distance >= query.nearest && boxes_[node].high.z - sides_.fall * outside <= query.floor &&
            boxes_[node].low.z + sides_.rise * outside >= query.ceiling) {
            return;
        }
        if (node >= legs_) {
            return visit_leg(profile_[node - legs_], profile_[node - legs_ + 1], query);
        }
        const bool second_first =
            boxes_[2 * node + 1].distance_to(query.point) < boxes_[2 * node].distance_to(query.point);
        visit(2 * node + (second_first ? 1 : 0), query);
        visit(2 * node + (second_first ? 0 : 1), query);
    }

    void visit_leg(const Station& from, const Station& to, Query& query) const {
        const double share = closest_share(from.at, to.at, query.point);
        const double distance = distance_between(query.point, part_way(from.at, to.at, share));
        const double height = from.height + share * (to.height - from.height);
        const double outside = larger(distance - half_width_, 0.0);
        query.floor = larger(query.floor, height - sides_.fall * outside);
        query.ceiling = smaller(query.ceiling, height + sides_.rise * outside);
        if (distance < query.nearest) {
            query.nearest = distance;
            query.nearest_height = height;
        }
    }

    Samples<const float> heights_;
    std::span<const Station> profile_;
    double half_width_; ///< In tiles, with the verge.
    SideSlopes sides_;
    std::size_t legs_;
    Box* boxes_; ///< Node n holds 2n and 2n + 1. The root is 1, and the legs start at `legs_`.
    Rect window_{};
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
