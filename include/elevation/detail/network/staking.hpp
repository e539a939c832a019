#pragma once

// Sets out a road's stations, and finds where they lie on the roads that are built. Stations are spaced along the road
// and not along the grid, so they move with the plan.

#include <elevation/detail/network/corridor.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// A place that must have a station.
struct Mark {
    double distance = 0;
    Point2 at{};
    bool is_bend = false; ///< A point of the centreline.
    std::optional<double> pin{};
    std::optional<double> twin{}; ///< The earlier distance at which the road is at the same place.
};

class Staking {
public:
    explicit Staking(Corridor& corridor)
        : corridor_(corridor), bends_(corridor.allocator), marks_(corridor.allocator), legs_(corridor.allocator) {}

    Status set_out() {
        ELEVATION_TRY(take_bends());
        ELEVATION_TRY(legs_.build(corridor_.heights.tiles(), bends_));
        ELEVATION_TRY(marks_.assign(bends_));
        for (const RoadPin& pin : corridor_.design.pins) {
            Mark mark = nearest_to(pin.at);
            mark.pin = pin.height;
            add(mark);
        }
        mark_other_roads();
        mark_own_crossings();
        ELEVATION_TRY(status_);
        ELEVATION_TRY(place_stakes());
        pair_twins();
        return corridor_.legs.build(corridor_.heights.tiles(), corridor_.stakes);
    }

private:
    Status take_bends() {
        for (const Point2 at : corridor_.design.centreline) {
            const double step = bends_.empty() ? 0 : distance_between(bends_.back().at, at) * corridor_.cell;
            if (bends_.empty() || step >= least_leg) {
                ELEVATION_TRY(bends_.push_back({bends_.empty() ? 0 : bends_.back().distance + step, at, true}));
            }
        }
        if (bends_.size() < 2) {
            return Error{ErrorCode::invalid_argument, "centreline is shorter than ", least_leg, " m"};
        }
        return {};
    }

    void add(const Mark& mark) {
        keep_failure(status_, marks_.size() < 4 * max_stations ? marks_.push_back(mark) : too_many_stations());
    }

    [[nodiscard]] static Status too_many_stations() {
        return Error{ErrorCode::too_large, "centreline needs over ", max_stations, " stations"};
    }

    [[nodiscard]] Mark on_leg(std::size_t leg, double share) const {
        return {blend(bends_[leg].distance, bends_[leg + 1].distance, share),
                part_way(bends_[leg].at, bends_[leg + 1].at, share)};
    }

    [[nodiscard]] Mark nearest_to(Point2 point) const {
        Mark nearest = on_leg(0, 0);
        for (std::size_t leg = 0; leg + 1 < bends_.size(); ++leg) {
            const Mark mark = on_leg(leg, closest_share(bends_[leg].at, bends_[leg + 1].at, point));
            nearest = distance_between(mark.at, point) < distance_between(nearest.at, point) ? mark : nearest;
        }
        return nearest;
    }

    void mark_other_roads() {
        corridor_.for_roads_near(legs_.bounds(), corridor_.half_width, [&](std::uint32_t number, const Road& road) {
            const std::span<const RoadStation> other = corridor_.roads.stations_of(number);
            for (std::size_t i = 0; i + 1 < other.size(); ++i) {
                legs_.for_legs_near(other[i].at, other[i + 1].at, 0, [&](std::size_t leg) {
                    if (const std::optional<double> share =
                            crossing_share(bends_[leg].at, bends_[leg + 1].at, other[i].at, other[i + 1].at)) {
                        add(on_leg(leg, *share));
                    }
                });
            }
            for (const Point2 end : {other.front().at, other.back().at}) {
                const Mark mark = nearest_to(end);
                if (2 * distance_between(mark.at, end) * corridor_.cell <=
                    road.standard.width + corridor_.standard.width) {
                    add(mark);
                }
            }
        });
    }

    void mark_own_crossings() {
        for (std::size_t later = 2; later + 1 < bends_.size(); ++later) {
            const Point2 from = bends_[later].at;
            const Point2 to = bends_[later + 1].at;
            legs_.for_legs_near(from, to, 0, [&](std::size_t leg) {
                const std::optional<double> share =
                    leg + 1 < later ? crossing_share(bends_[leg].at, bends_[leg + 1].at, from, to) : std::nullopt;
                if (share) {
                    const Mark first = on_leg(leg, *share);
                    Mark second = on_leg(later, closest_share(from, to, first.at));
                    second.twin = first.distance;
                    add(first);
                    add(second);
                }
            });
        }
    }

    /// Of marks that are too close together, a bend gives the place.
    Status place_stakes() {
        std::sort(marks_.begin(), marks_.end(), [](const Mark& a, const Mark& b) { return a.distance < b.distance; });
        Buffer<Stake>& stakes = corridor_.stakes;
        for (std::size_t next = 0; next < marks_.size();) {
            const double start = marks_[next].distance;
            Stake stake{marks_[next].at, start};
            for (; next < marks_.size() && marks_[next].distance - start < least_leg / 2; ++next) {
                const Mark& mark = marks_[next];
                if (mark.is_bend) {
                    stake.at = mark.at;
                    stake.distance = mark.distance;
                }
                if (mark.pin && stake.pin && *mark.pin != *stake.pin) {
                    return Error{ErrorCode::invalid_argument, "two pins at (", mark.at.x, ", ", mark.at.y, ") differ"};
                }
                stake.pin = mark.pin ? mark.pin : stake.pin;
                stake.is_mark |= !mark.is_bend && !mark.pin;
            }
            ELEVATION_TRY(stakes.empty() ? Status{} : fill_up_to(stake));
            ELEVATION_TRY(stakes.push_back(stake));
        }
        return {};
    }

    Status fill_up_to(const Stake& to) {
        Buffer<Stake>& stakes = corridor_.stakes;
        const Point2 from = stakes.back().at;
        const double start = stakes.back().distance;
        const double legs = larger(std::ceil((to.distance - start) / corridor_.spacing - 1e-9), 1.0);
        if (static_cast<double>(stakes.size()) + legs > max_stations) {
            return too_many_stations();
        }
        for (std::int32_t i = 1; i < legs; ++i) {
            ELEVATION_TRY(stakes.push_back({part_way(from, to.at, i / legs), blend(start, to.distance, i / legs)}));
        }
        return {};
    }

    void pair_twins() {
        Buffer<Stake>& stakes = corridor_.stakes;
        const auto number_at = [&](double distance) {
            const auto is_behind = [&](const Stake& stake) { return stake.distance < distance - least_leg / 2; };
            return static_cast<std::uint32_t>(std::partition_point(stakes.begin(), stakes.end() - 1, is_behind) -
                                              stakes.begin());
        };
        for (const Mark& mark : marks_) {
            if (mark.twin) {
                stakes[number_at(mark.distance)].twin = number_at(*mark.twin);
            }
        }
    }

    Corridor& corridor_;
    Buffer<Mark> bends_;
    Buffer<Mark> marks_;
    LegTree legs_;
    Status status_;
};

/// Adds an overlap for each station and each leg of one road near it.
inline Status gather_overlaps(Corridor& corridor, std::uint32_t number, const Road& road) {
    const std::span<const RoadStation> other = corridor.roads.stations_of(number);
    const double touching = (road.standard.width + corridor.standard.width) / 2;
    const double reach = (touching + corridor.spacing) / corridor.cell + 2 * triangle_reach;
    Status status;
    for (std::uint32_t i = 0; i + 1 < other.size(); ++i) {
        const auto consider = [&](std::size_t station) {
            Stake& stake = corridor.stakes[station];
            const double share = closest_share(other[i].at, other[i + 1].at, stake.at);
            const Point2 nearest = part_way(other[i].at, other[i + 1].at, share);
            const double gap = distance_between(nearest, stake.at) * corridor.cell;
            const double height = blend(other[i].height, other[i + 1].height, share);
            stake.by_a_road |= gap <= reach * corridor.cell && is_on_ground(other[i], other[i + 1]);
            if (gap < touching + corridor.spacing) {
                const bool ends = corridor.is_end(station) || distance_between(nearest, other.front().at) < 1e-6 ||
                                  distance_between(nearest, other.back().at) < 1e-6;
                keep_failure(status, corridor.overlaps.push_back({static_cast<std::uint32_t>(station), number,
                                                                  share < 0.5 ? i : i + 1, 0, gap, height,
                                                                  gap <= touching, gap <= touching && ends}));
            }
        };
        corridor.legs.for_legs_near(other[i].at, other[i + 1].at, reach, [&](std::size_t leg) {
            consider(leg);
            if (leg + 2 == corridor.stakes.size()) {
                consider(leg + 1);
            }
        });
    }
    return status;
}

/// Settles where the roads of one run of overlaps cross, and in which ways they may.
inline Encounter weigh_encounter(const Corridor& corridor, std::span<Overlap> run) {
    constexpr double reluctance = 1e12; // More than any road costs.
    Overlap& nearest =
        *std::min_element(run.begin(), run.end(), [](const Overlap& a, const Overlap& b) { return a.gap < b.gap; });
    bool at_end = false;
    for (Overlap& overlap : run) {
        const Stake& stake = corridor.stakes[overlap.station];
        overlap.encounter = static_cast<std::uint32_t>(corridor.encounters.size());
        overlap.is_nearest = overlap.touches && (&overlap == &nearest || (stake.is_mark && overlap.gap < least_leg));
        overlap.is_exact = overlap.is_nearest && (stake.is_mark || corridor.is_end(overlap.station));
        at_end |= overlap.at_end;
    }
    const RoadCrossingRule rule = corridor.design.crossings;
    const bool has_freeway =
        corridor.design.kind == RoadClass::freeway || corridor.roads.roads()[nearest.road].kind == RoadClass::freeway;
    if (!nearest.touches) {
        return {};
    }
    if (rule == RoadCrossingRule::meet) {
        return {{endless, 0, endless}};
    }
    if (at_end) {
        return {{reluctance, 0, reluctance}};
    }
    return {{0, rule == RoadCrossingRule::pass ? endless : has_freeway ? reluctance : 0, 0}};
}

inline Status find_encounters(Corridor& corridor) {
    Status status;
    const double reach = corridor.half_width + corridor.spacing / corridor.cell + 2 * triangle_reach;
    corridor.for_roads_near(corridor.legs.bounds(), reach, [&](std::uint32_t number, const Road& road) {
        keep_failure(status, gather_overlaps(corridor, number, road));
    });
    ELEVATION_TRY(status);

    Buffer<Overlap>& all = corridor.overlaps;
    std::sort(all.begin(), all.end(), [](const Overlap& a, const Overlap& b) {
        return std::pair{std::pair{a.road, a.station}, std::pair{a.gap, a.other_station}} <
               std::pair{std::pair{b.road, b.station}, std::pair{b.gap, b.other_station}};
    });
    const auto same_pair = [](const Overlap& a, const Overlap& b) {
        return a.road == b.road && a.station == b.station;
    };
    all.truncate(static_cast<std::size_t>(std::unique(all.begin(), all.end(), same_pair) - all.begin()));
    for (std::size_t first = 0, end = 1; first < all.size(); ++end) {
        if (end == all.size() || all[end].road != all[first].road || all[end].station != all[end - 1].station + 1) {
            ELEVATION_TRY(corridor.encounters.push_back(weigh_encounter(corridor, {&all[first], end - first})));
            first = end;
        }
    }

    std::sort(all.begin(), all.end(), [](const Overlap& a, const Overlap& b) {
        return std::pair{a.station, a.road} < std::pair{b.station, b.road};
    });
    for (std::size_t i = all.size(); i-- > 0;) {
        corridor.stakes[all[i].station].first_overlap = i;
        ++corridor.stakes[all[i].station].overlap_count;
    }
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::network
