#pragma once

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/edit/side_slopes.hpp>
#include <elevation/detail/grid/neighbours.hpp>
#include <elevation/detail/survey/plane.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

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
                                 half_width_ + sides.reach + 2 * footing);
    }

    [[nodiscard]] Rect window() const { return window_; }

    /// May visit a sample more than once.
    template <class Visit>
    void for_footing(const Visit& visit) const {
        for (std::size_t leg = 0; leg < legs_; ++leg) {
            const Point2 from = profile_[leg].at;
            const Point2 to = profile_[leg + 1].at;
            for_samples(samples_around(heights_, from, to, half_width_ + footing), [&](Tile at) {
                if (distance_to_segment(from, to, heights_.position(at.x, at.y)) <= half_width_ + footing) {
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
