#pragma once

// One sample cannot carry two heights, so roads that lie within a cell or two of each other cannot differ freely. How
// far they could on this very grid is an accident of where its samples lie. These limits go by distance alone, and suit
// nearly every grid of such cells. The search keeps to them, so the fit of the bed seldom has to overrule it.

#include <elevation/detail/network/corridor.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// Tiles from the edge of a roadway, within which another road is likely to share its samples, and may at all.
inline constexpr double crowding_reach = 1.2;
inline constexpr double sharing_reach = 2.4;

/// How steeply a bed is meant to lean from side to side at most, as a fraction.
inline constexpr double bed_lean = 0.1;

/// A point of a road on the ground.
struct RoadPoint {
    Point2 at{};
    Point2 left{};         ///< A unit vector.
    double half_width = 0; ///< In tiles.
    double grade = 0;      ///< Its limit, as a fraction.
};

/// How far above or below another road a station may be, for the same triangles to carry both. They would keep to the
/// grade of each along that road, lean no more than a bed or a junction does, and hardly miss either.
[[nodiscard]] inline double most_rise_to(const Corridor& corridor, const Stake& stake, const RoadPoint& other) {
    const double gap = distance_between(other.at, stake.at);
    const double chance = smaller((other.half_width + sharing_reach - gap) / (sharing_reach - crowding_reach), 1.0);
    if (chance < 0.01 || (!corridor.latitude.suits_any_grid && gap >= corridor.half_width + other.half_width)) {
        return endless;
    }
    // The way from there to here is a run along that road and a run along this one. Parallel roads have no such way.
    const auto across = [&](Point2 left) {
        return magnitude((stake.at.x - other.at.x) * left.x + (stake.at.y - other.at.y) * left.y);
    };
    const double skew = larger(magnitude(other.left.x * stake.left.y - other.left.y * stake.left.x), 1e-9);
    const double along_roads = (corridor.grade * across(other.left) + other.grade * across(stake.left) + 1e-6) / skew;
    const double rise = smaller(along_roads, larger(bed_lean, corridor.grade + other.grade) * gap) * corridor.cell;
    const double misses = 0.15 * (corridor.most_miss() + most_miss_for(other.grade, corridor.cell));
    return (rise + corridor.latitude.warp + smaller(misses, corridor.separation / 2)) /
           chance; // It fades, so that no price jumps at its edge.
}

/// A road that passes over or under another stays off the ground for a cell on either side, because a triangle cannot
/// climb away in both directions. These are the metres by which a station lies within that.
[[nodiscard]] inline double crowding_by(const Corridor& corridor, const Stake& stake, const RoadPoint& other) {
    return (other.half_width + crowding_reach - distance_between(other.at, stake.at)) * corridor.cell;
}

/// Narrows a station's `graded` to suit the earlier roads, and notes how they crowd it.
inline void share_with_earlier_roads(const Corridor& corridor, Stake& stake) {
    corridor.earlier_tree.for_legs_near(stake.at, stake.at, sharing_reach, [&](std::size_t number) {
        if (const RoadLeg& leg = corridor.earlier[number]; is_on_ground(leg.from(), leg.to())) {
            const RoadStation nearest = nearest_on(leg.from(), leg.to(), stake.at);
            const RoadPoint other{nearest.at, left_of(leg.from().at, leg.to().at), leg.half_width, leg.grade};
            stake.graded = stake.graded.within(Range::at(nearest.height).widened(most_rise_to(corridor, stake, other)));
            if (const double crowding = crowding_by(corridor, stake, other); crowding > stake.crowding) {
                stake.crowding = crowding;
                stake.beside = nearest.height;
            }
        }
    });
}

} // namespace elevation::detail::inline ELEVATION_ISA::network
