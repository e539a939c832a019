#pragma once

// What the roads that are built mean to a new one. The grid holds each as a strip of whole triangles, whose width is an
// accident of where the samples lie. So the new road is priced against their own cross-sections, cut into the ground
// as it was before them.

#include <elevation/detail/network/side_slopes.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// Tiles from the new roadway, within which the ground under an earlier road may be fitted again.
inline constexpr double refit_reach = 5;

/// Tiles from the centreline, beyond which the new road moves no sample.
[[nodiscard]] inline double reach_of_works(const Corridor& corridor) {
    return corridor.half_width + larger(corridor.options.max_reach / corridor.cell + triangle_reach, refit_reach);
}

/// A sample's height before a road graded it, unless it has been reshaped since. Saving a map may round it a little.
[[nodiscard]] inline double ungraded(double height, const GradedSample& graded) {
    return magnitude(height - graded.after) < 0.01 ? graded.before : height;
}

/// Takes back the earlier roads' grading, the latest first.
inline void recall_natural_ground(Corridor& corridor) {
    const NetworkState& state = corridor.roads.internal();
    const double reach = reach_of_works(corridor) + corridor.options.max_reach / corridor.cell;
    const Rect area = corridor.legs.bounds().grown(floor_of(reach) + 1);
    for (std::size_t road = corridor.roads.roads().size(); road-- > 0;) {
        if (state.records[road].works.clipped(area).empty()) {
            continue;
        }
        for (std::size_t i = state.before(road).graded; i < state.records[road].graded; ++i) {
            const GradedSample& graded = state.graded[i];
            const Tile at{graded.column, graded.row};
            if (corridor.legs.is_near(point_of(at), point_of(at), reach)) {
                Sample& sample = corridor.samples[at];
                sample.natural = ungraded(sample.natural, graded);
            }
        }
    }
}

/// Keeps the samples within one leg's width near its roadway, below its bridge, or above its tunnel.
inline void hold_leg(Corridor& corridor, const RoadLeg& leg) {
    const RoadStation& from = leg.from();
    const RoadStation& to = leg.to();
    for_samples_under(corridor.heights, from.at, to.at, leg.half_width, [&](Tile at, Role role) {
        Sample& sample = corridor.samples[at];
        const double height = blend(from.height, to.height, closest_share(from.at, to.at, point_of(at)));
        Range held{};
        if (is_on_ground(from, to)) {
            sample.held_as = role > sample.held_as ? role : sample.held_as;
            // A junction may tilt the roadway as far as `heights_to_pass` lets the new road.
            const double tilt = 0.1 + camber * leg.half_width * corridor.cell;
            held = Range::at(height).widened(larger(most_miss_for(leg.grade, corridor.cell) / 2, tilt));
        } else if (is_deck(from, to)) {
            held.high = height - corridor.options.deck_depth;
        } else {
            held.low = height + corridor.separation;
        }
        if (distance_to_segment(from.at, to.at, point_of(at)) <= leg.half_width) {
            sample.held = sample.held.within(held.joined(Range::at(sample.before)));
        }
    });
    if (is_on_ground(from, to)) {
        for_tiles_under(corridor.heights.tiles(), from.at, to.at, leg.half_width,
                        [&](Tile tile) { corridor.samples[tile].is_paved = true; });
    }
}

/// Lists the legs that the new road's works may come near.
inline Status find_earlier_roads(Corridor& corridor) {
    const double reach = reach_of_works(corridor) + larger(corridor.options.max_reach / corridor.cell, triangle_reach);
    Status status;
    corridor.for_roads_near(corridor.legs.bounds(), reach, [&](std::uint32_t number, const Road& road) {
        const std::span<const RoadStation> stations = corridor.roads.stations_of(number);
        for (std::size_t i = 0; i + 1 < stations.size(); ++i) {
            const RoadLeg leg{&stations[i], number, road.standard.width / 2 / corridor.cell,
                              road.standard.max_grade / 100};
            if (corridor.legs.is_near(leg.from().at, leg.to().at, reach + leg.half_width)) {
                keep_failure(status, corridor.earlier.push_back(leg));
                hold_leg(corridor, leg);
            }
        }
    });
    ELEVATION_TRY(status);
    recall_natural_ground(corridor);
    return corridor.earlier_tree.build(corridor.heights.tiles(), corridor.earlier.size(), [&](std::size_t i) {
        const RoadLeg& leg = corridor.earlier[i];
        return tiles_around(corridor.heights.size(), leg.from().at, leg.to().at, leg.half_width);
    });
}

/// The ground round one station, as it would be if each earlier road had moved only the earth that it paid for.
class BuiltGround {
public:
    explicit BuiltGround(const Corridor& corridor)
        : corridor_(corridor), strips_(side_strip_widths(corridor.options.max_reach)), near_(corridor.allocator) {}

    /// After this, `at` answers between these two points.
    Status look_along(Point2 from, Point2 to) {
        Status status;
        near_.clear();
        corridor_.earlier_tree.for_legs_near(from, to, corridor_.options.max_reach / corridor_.cell,
                                             [&](std::size_t leg) { keep_failure(status, near_.push_back(leg)); });
        std::sort(near_.begin(), near_.end());
        return status;
    }

    /// Nothing off the map, or over missing ground.
    [[nodiscard]] std::optional<double> at(Point2 point) const {
        std::optional<double> ground = corridor_.natural_ground(point);
        for (std::size_t i = 0; ground && i < near_.size();) {
            const RoadLeg* nearest = &corridor_.earlier[near_[i]];
            double least = endless;
            for (; i < near_.size() && corridor_.earlier[near_[i]].road == nearest->road; ++i) {
                const RoadLeg& leg = corridor_.earlier[near_[i]];
                const double gap = distance_to_segment(leg.from().at, leg.to().at, point);
                nearest = gap < least ? &leg : nearest;
                least = smaller(gap, least);
            }
            // An earlier road's side slope may never have been made, or have been reshaped since.
            const double now = ground_at(corridor_.heights, point).value_or(*ground);
            const Range possible = least > nearest->half_width ? Range::at(*ground).joined(Range::at(now)) : Range{};
            ground = possible.nearest_to(shaped_by(*nearest, point, *ground));
        }
        return ground;
    }

    /// What a leg's earthworks make of the ground at a point. Every road's side slopes are taken to be the new one's.
    [[nodiscard]] double shaped_by(const RoadLeg& leg, Point2 point, double ground) const {
        if (!is_on_ground(leg.from(), leg.to())) {
            return ground;
        }
        const RoadStation road = nearest_on(leg.from(), leg.to(), point);
        const double gap = distance_between(road.at, point);
        const double metres = (gap - leg.half_width) * corridor_.cell;
        const double shaped = between_slopes(corridor_.options, road.height, larger(metres, 0.0)).nearest_to(ground);
        if (metres <= 0 || shaped == ground) {
            return shaped;
        }
        const SideSlope slope = run_out(corridor_.options, strips_, road.height, [&](std::size_t, double out) {
            const Point2 beside = part_way(road.at, point, (leg.half_width + out / corridor_.cell) / gap);
            return corridor_.natural_ground(beside).value_or(ground);
        });
        return metres > slope.reach ? ground : shaped;
    }

private:
    const Corridor& corridor_;
    StripWidths strips_;
    Buffer<std::size_t> near_; ///< Earlier legs, in the order that they were built.
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
