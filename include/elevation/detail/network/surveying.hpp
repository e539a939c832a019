#pragma once

// Reads the land at each station of a road: its cross-section, its water, and what lies below.

#include <elevation/detail/network/earlier_roads.hpp>
#include <elevation/detail/network/limits.hpp>
#include <elevation/detail/network/sharing.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// Off the map and over missing ground, a section goes on level.
inline void take_section(const Corridor& corridor, const BuiltGround& ground, const StripWidths& widths, Stake& stake) {
    const double width = corridor.standard.width;
    const auto rise_at = [&](double aside, float last) {
        const std::optional<double> height = ground.at(offset_by(stake.at, stake.left, aside / corridor.cell));
        return height ? static_cast<float>(clamped(*height, -highest_ground, highest_ground) - stake.ground) : last;
    };
    std::size_t strip = 0;
    for (; strip < roadway_strips; ++strip) {
        stake.section[strip] = rise_at(((static_cast<double>(strip) + 0.5) / roadway_strips - 0.5) * width, 0);
    }
    for (const double side : {1.0, -1.0}) {
        double edge = width / 2;
        float last = 0;
        for (const double across : widths) {
            stake.section[strip++] = last = rise_at(side * (edge + across / 2), last);
            edge += across;
        }
    }
}

/// The bed of a road that is narrower than two cells is far wider than the road. It leans with the hillside, by a
/// quarter of a metre at the roadway's edge at most, or else the streets of a town would leave each other no room to
/// climb.
inline void take_crossfall(const Corridor& corridor, Stake& stake) {
    constexpr double reach = 1.5;
    double rise = 0;
    for (const double along : {-reach, 0.0, reach}) {
        const Point2 middle = offset_by(stake.at, {stake.left.y, -stake.left.x}, along);
        const std::optional<double> left = ground_at(corridor.heights, offset_by(middle, stake.left, reach));
        const std::optional<double> right = ground_at(corridor.heights, offset_by(middle, stake.left, -reach));
        rise += left && right ? (*left - *right) / 3 : 0;
    }
    const double most = corridor.half_width < 1 ? smaller(0.06, 0.5 / corridor.standard.width) : 0;
    stake.crossfall = clamped(rise / (2 * reach * corridor.cell), -most, most);
}

inline void take_strata(const Corridor& corridor, Stake& stake) {
    if (!corridor.ground.water_table.empty()) {
        const Samples<const float> table{corridor.ground.water_table.cells(), Placement::corners};
        stake.dry_depth = larger(ground_at(table, stake.at).value_or(endless), 0.0);
    }
    if (corridor.ground.underground == nullptr) {
        return;
    }
    const Borehole column = corridor.ground.underground->borehole(corridor.heights, stake.at);
    std::size_t count = 0;
    for (std::size_t i = column.count; i-- > 0;) {
        if (const BoreholeInterval& interval = column.log[i]; is_earth(interval.material)) {
            const bool goes_on = count > 0 && stake.strata[count - 1].material == interval.material;
            count += goes_on || count == stake.strata.size() ? 0U : 1U;
            stake.strata[count - 1] = {static_cast<float>(column.ground_mm - interval.bottom_mm) / 1000,
                                       interval.material};
        }
    }
    stake.strata_count = larger<std::size_t>(count, 1);
}

/// Visits the one or two halves of legs that a station stands for.
template <class Visit>
void for_halves_of(const Corridor& corridor, std::size_t station, const Visit& visit) {
    const Point2 at = corridor.stakes[station].at;
    for (const std::size_t other : {station - 1, station + 1}) {
        if (other < corridor.stakes.size()) {
            visit(at, part_way(at, corridor.stakes[other].at, 0.5));
        }
    }
}

/// Returns the depth of the water at the station that may not be filled in, or a trace if there is any nearby.
inline double take_water(Corridor& corridor, std::size_t station) {
    Stake& stake = corridor.stakes[station];
    // Even where an earlier road's bed has taken the place of the water, this one does not lie under its level.
    for (const Samples<const float> surfaces : {corridor.ground.water, corridor.ground.ponds}) {
        const float surface = surfaces.cells().value_or(tile_at({stake.at.x + 0.5, stake.at.y + 0.5}), missing_height);
        if (stake.by_a_road && !is_missing(surface)) {
            stake.water = larger(stake.water, smaller<double>(surface, highest_ground));
        }
    }
    double depth = 0;
    for_halves_of(corridor, station, [&](Point2 from, Point2 to) {
        for_samples_under(corridor.heights, from, to, corridor.half_width, [&](Tile at, Role role) {
            const Wetness wet = wetness_of(corridor, at);
            stake.water = larger(stake.water, wet.surface);
            stake.in_river |= wet.is_river && role == Role::bed;
            if (wet.depth > 0 && role == Role::bed) {
                depth = larger(depth, larger(smaller(wet.surface - stake.ground, wet.depth), 1e-6));
            }
        });
        for_samples(samples_around(corridor.heights, from, to, triangle_reach), [&](Tile at) {
            const double opening = opening_for(corridor, at);
            const std::optional<Tile> next = opening > 0 ? downstream_of(corridor, at) : std::nullopt;
            if (next && crossing_share(from, to, point_of(at), point_of(*next))) {
                stake.opening = larger(stake.opening, smaller(opening, corridor.options.max_culvert_area));
            }
        });
    });
    return depth;
}

/// A stretch of water whose section a culvert can take is crossed on one, at its lowest station. A wider one is
/// bridged.
inline void settle_crossing(Corridor& corridor, std::size_t first, std::size_t end, double area) {
    const std::span<Stake> wet{&corridor.stakes[first], end - first};
    if (area > corridor.options.max_culvert_area) {
        for (Stake& stake : wet) {
            stake.in_river = true;
        }
        return;
    }
    Stake& lowest =
        *std::min_element(wet.begin(), wet.end(), [](const Stake& a, const Stake& b) { return a.ground < b.ground; });
    lowest.opening = larger(lowest.opening, larger(area, least_opening));
    for (std::size_t station = first; station < end; ++station) {
        for_halves_of(corridor, station, [&](Point2 from, Point2 to) {
            for_samples_under(corridor.heights, from, to, corridor.half_width,
                              [&](Tile at, Role) { corridor.samples[at].is_fordable = true; });
        });
    }
}

/// The corners of a station's triangle that may not move make a point of the ground that the road must be able to
/// reach. If none may, that point is the station itself.
inline void take_limits(Corridor& corridor, Stake& stake) {
    const double hardly = 0.1 + corridor.cell / 200;
    Range snug{};
    for (const double side : {1.0, -1.0}) {
        double weights = 0;
        double limit = 0;
        double grade = corridor.grade;
        Point2 middle{};
        for_samples(samples_around(corridor.heights, stake.at, stake.at, 1), [&](Tile at) {
            if (const double weight = weight_at(at, stake.at); weight > 1e-6) {
                const Sample& sample = surveyed(corridor, at);
                if (const double bound = side > 0 ? sample.limits.high : sample.limits.low;
                    magnitude(bound) < endless) {
                    weights += weight;
                    limit += weight * bound;
                    middle = offset_by(middle, point_of(at), weight);
                    grade = larger(grade, sample.limits.high < endless ? 0.2 : 0);
                    stake.is_locked |= sample.is_locked;
                }
            }
        });
        if (weights > 0) {
            const double run = distance_between(stake.at, offset_by({}, middle, 1 / weights)) * corridor.cell;
            (side > 0 ? snug.high : snug.low) = limit / weights + side * (hardly + grade * run);
        }
    }
    const bool is_strict = stake.is_locked && !stake.by_a_road;
    stake.graded = snug.widened(is_strict ? 0 : larger(0.9 * corridor.most_miss() - hardly, 0.0));
    share_with_earlier_roads(corridor, stake);
    stake.off_ground = corridor.ground.surface.holes.value_or(tile_at(stake.at), 0) != 0;
}

inline void take_conduits(Corridor& corridor, std::size_t station) {
    Stake& stake = corridor.stakes[station];
    const auto note = [&](const Borehole&, const BoreholeInterval& line) {
        stake.conduit = line.top_mm / 1e3 > stake.conduits.high ? line.conduit() : stake.conduit;
        stake.conduits = stake.conduits.joined({line.bottom_mm / 1e3, line.top_mm / 1e3});
    };
    // Whole legs, since the road is straight between two stations that must both be clear.
    const double reach = corridor.half_width + 1 / corridor.cell;
    for_halves_of(corridor, station, [&](Point2 from, Point2 half_way) {
        for (const double aside : {-reach, 0.0, reach}) {
            for_conduits_along(corridor, offset_by(from, stake.left, aside),
                               offset_by(part_way(from, half_way, 2), stake.left, aside), note);
        }
    });
    for_conduits_along(corridor, offset_by(stake.at, stake.left, -reach), offset_by(stake.at, stake.left, reach), note);
}

inline Status survey_corridor(Corridor& corridor) {
    Buffer<Stake>& stakes = corridor.stakes;
    const StripWidths widths = side_strip_widths(corridor.options.max_reach);
    ELEVATION_TRY(find_earlier_roads(corridor));
    BuiltGround ground{corridor};
    const double aside = corridor.half_width + corridor.options.max_reach / corridor.cell;
    for (std::size_t i = 0; i < stakes.size(); ++i) {
        Stake& stake = stakes[i];
        const Stake& before = stakes[i == 0 ? 0 : i - 1];
        const Stake& after = stakes[smaller(i + 1, stakes.size() - 1)];
        stake.left = left_of(before.at, after.at);
        stake.length = (after.distance - before.distance) / 2;
        ELEVATION_TRY(
            ground.look_along(offset_by(stake.at, stake.left, aside), offset_by(stake.at, stake.left, -aside)));
        stake.ground = ground.at(stake.at).value_or(endless);
        if (magnitude(stake.ground) > highest_ground) {
            return Error{ErrorCode::invalid_argument, corridor.place_of(i).message(),
                         ", the ground is missing, or over 100 km from zero"};
        }
        take_section(corridor, ground, widths, stake);
        take_crossfall(corridor, stake);
        take_strata(corridor, stake);
        take_conduits(corridor, i);
        stake.obstacle = obstacle_at(corridor.ground, stakes, i, corridor.standard.width);
    }
    double area = 0;
    for (std::size_t i = 0, first = 0; i <= stakes.size(); ++i) {
        if (const double depth = i < stakes.size() ? take_water(corridor, i) : 0; depth > 0) {
            area += depth * stakes[i].length;
            continue;
        }
        if (first < i) {
            settle_crossing(corridor, first, i, std::exchange(area, 0));
        }
        first = i + 1;
    }
    return corridor.samples.status();
}

} // namespace elevation::detail::inline ELEVATION_ISA::network
