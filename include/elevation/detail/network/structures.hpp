#pragma once

// What goes with a finished profile: its bridges and their piers, its tunnels and their portals, and its crossings.

#include <elevation/detail/network/listing.hpp>
#include <elevation/detail/network/roadbed.hpp>
#include <elevation/detail/network/windows.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// Metres from the edge of a roadway to the nearest pier.
inline constexpr double pier_room = 1;

/// Adds each station to the bill, and lists the bridges and tunnels.
inline Status list_structures(const Corridor& corridor, const Pricing& pricing, RoadPlan& plan) {
    const std::span<const RoadStation> stations = plan.stations;
    RoadBill& bill = plan.road.bill;
    for (std::size_t i = 0; i < stations.size(); ++i) {
        if (stations[i].kind == Roadway::ground) {
            pricing.charge(corridor.stakes[i], Roadway::ground, stations[i].height, bill);
        }
    }
    Status status;
    for_structures(stations, [&](std::uint32_t first, std::uint32_t last, bool tunnel) {
        const Roadway kind = tunnel ? Roadway::bored_tunnel : Roadway::bridge;
        double cost = 0;
        for (std::size_t i = first; i <= last; ++i) {
            if (are_alike(stations[i].kind, kind)) {
                cost += pricing.charge(corridor.stakes[i], stations[i].kind, stations[i].height, bill);
            } else {
                cost += pricing.end_of(kind);
                (tunnel ? bill.tunnel_cost : bill.bridge_cost) += pricing.end_of(kind);
            }
        }
        keep_failure(status, plan.structures.push_back({plan.number, first, last, tunnel, cost}));
    });
    return status;
}

/// Whether a pier may stand at this distance along the new road.
[[nodiscard]] inline bool has_footing(const Corridor& corridor, const RoadStation& at) {
    const auto is_behind = [&](const Stake& stake) { return stake.distance < at.distance; };
    const auto next = static_cast<std::size_t>(
        std::partition_point(corridor.stakes.begin() + 1, corridor.stakes.end() - 1, is_behind) -
        corridor.stakes.begin());
    for (const std::size_t station : {next - 1, next}) {
        const Stake& stake = corridor.stakes[station];
        const auto is_below = [&](const Overlap& overlap) { return overlap.touches && overlap.height < at.height - 1; };
        const std::span<const Overlap> overlaps = corridor.overlaps_at(station);
        if (!stake.conduits.empty() || std::any_of(overlaps.begin(), overlaps.end(), is_below)) {
            return false;
        }
    }
    return !is_kept(corridor.ground, tile_at(at.at));
}

/// Whether a pier stands on a leg of a road that passes under its bridge. Only a bore with its full cover passes under
/// the pier itself.
[[nodiscard]] inline bool is_in_the_way(const Corridor& corridor, const Pier& pier, const RoadStation& from,
                                        const RoadStation& to, double width) {
    const double height = blend(from.height, to.height, closest_share(from.at, to.at, pier.at));
    const bool is_below_foot = from.kind == Roadway::bored_tunnel && to.kind == Roadway::bored_tunnel &&
                               height + corridor.separation + corridor.options.bore_cover <= pier.foot;
    return !is_below_foot && height + corridor.options.headroom / 2 < pier.top &&
           distance_to_segment(from.at, to.at, pier.at) * corridor.cell < width / 2 + pier_room;
}

[[nodiscard]] inline bool blocks_a_road(const Corridor& corridor, const RoadPlan& plan, const Pier& pier) {
    bool blocks = false;
    corridor.legs.for_legs_near(
        pier.at, pier.at, corridor.half_width + pier_room / corridor.cell, [&](std::size_t leg) {
            blocks |=
                is_in_the_way(corridor, pier, plan.stations[leg], plan.stations[leg + 1], corridor.standard.width);
        });
    return blocks;
}

[[nodiscard]] inline bool blocks_an_earlier_road(const Corridor& corridor, const Pier& pier) {
    bool blocks = false;
    corridor.for_roads_near(
        Rect::at(tile_at(pier.at)), pier_room / corridor.cell, [&](std::uint32_t number, const Road& road) {
            const std::span<const RoadStation> other = corridor.roads.stations_of(number);
            for (std::size_t i = 0; i + 1 < other.size(); ++i) {
                blocks |= is_in_the_way(corridor, pier, other[i], other[i + 1], road.standard.width);
            }
        });
    return blocks;
}

/// On the ground as the new road leaves it. Where that reaches the deck, it has no height.
[[nodiscard]] inline Pier footed(const Corridor& corridor, Pier pier) {
    pier.foot = smaller(corridor.ground_after(pier.at).value_or(pier.foot), pier.top);
    return pier;
}

[[nodiscard]] inline Pier pier_under(const Corridor& corridor, std::uint32_t road, const RoadStation& at) {
    return footed(corridor, {road, at.at, at.distance, at.ground, at.height - corridor.options.deck_depth});
}

/// The ground at a pier before the new road and after it, by the roads' own cross-sections. The bill goes by these.
inline Result<std::pair<double, double>> ground_at_pier(const Corridor& corridor, const RoadPlan& plan,
                                                        const Pier& pier) {
    BuiltGround ground{corridor};
    ELEVATION_TRY(ground.look_along(pier.at, pier.at));
    const double before = ground.at(pier.at).value_or(pier.foot);
    double after = before;
    double least = endless;
    const double reach = corridor.half_width + corridor.options.max_reach / corridor.cell;
    corridor.legs.for_legs_near(pier.at, pier.at, reach, [&](std::size_t number) {
        const RoadLeg leg = corridor.own_leg(plan.stations[number]);
        if (const double gap = distance_to_segment(leg.from().at, leg.to().at, pier.at); gap < least) {
            least = gap;
            after = ground.shaped_by(leg, pier.at, before);
        }
    });
    return std::pair{before, after};
}

/// Evenly, but for a step aside from what is in the way. A span grows where that is not enough.
inline Status place_piers(const Corridor& corridor, const Pricing& pricing, RoadStructure& bridge, RoadPlan& plan) {
    const double start = plan.stations[bridge.first].distance;
    const double length = plan.stations[bridge.last].distance - start;
    const std::int32_t spans = -floor_of(-length / corridor.options.max_span);
    for (std::int32_t i = 1; i < spans; ++i) {
        for (const double aside : {0.0, -0.15, 0.15, -0.3, 0.3, -0.45, 0.45}) {
            const RoadStation at = station_at(plan.stations, start + (i + aside) * length / spans);
            const Pier pier = pier_under(corridor, plan.number, at);
            if (has_footing(corridor, at) && !blocks_a_road(corridor, plan, pier) &&
                !blocks_an_earlier_road(corridor, pier)) {
                ELEVATION_TRY(pier.top > pier.foot ? plan.piers.push_back(pier) : Status{});
                const Result<std::pair<double, double>> ground = ground_at_pier(corridor, plan, pier);
                ELEVATION_TRY(ground);
                const double cost = pier.top > pier.foot ? pricing.pier(pier.top - ground->second) : 0;
                bridge.cost += cost;
                plan.road.bill.bridge_cost += cost;
                break;
            }
        }
    }
    return {};
}

/// The nearest place along its bridge where an earlier pier is in no road's way.
inline Result<Pier> step_aside(const Corridor& corridor, const RoadPlan& plan, const Pier& pier) {
    const std::span<const RoadStation> bridge = corridor.roads.stations_of(pier.road);
    for (std::int32_t step = 2; step <= 8 * corridor.options.max_span; ++step) {
        const std::int32_t metres = step % 2 == 0 ? step / 2 : -(step / 2);
        const double distance = clamped(pier.distance + metres, 0.0, bridge.back().distance);
        const Pier moved = pier_under(corridor, pier.road, station_at(bridge, distance));
        if (!blocks_a_road(corridor, plan, moved) && !blocks_an_earlier_road(corridor, moved)) {
            return moved;
        }
    }
    return Error{ErrorCode::impossible,
                 "at (",
                 rounded(pier.at.x),
                 ", ",
                 rounded(pier.at.y),
                 "), a pier of road ",
                 pier.road,
                 " is in its way, and has no other place within 4 times max_span"};
}

/// An earlier pier in the road's way is built again beside it. One whose ground the road moves gets a new foot, and the
/// road pays for what that adds to it.
inline Status move_piers(const Corridor& corridor, const Pricing& pricing, RoadPlan& plan) {
    const std::span<const Pier> piers = corridor.roads.piers();
    for (std::uint32_t index = 0; index < piers.size(); ++index) {
        const Pier& was = piers[index];
        const bool is_regraded = magnitude(corridor.ground_after(was.at).value_or(0) -
                                           ground_at(corridor.heights, was.at).value_or(0)) > 1e-3;
        Pier pier = is_regraded ? footed(corridor, was) : was;
        if (blocks_a_road(corridor, plan, pier) || (is_regraded && blocks_an_earlier_road(corridor, pier))) {
            ELEVATION_TRY(assign(pier, step_aside(corridor, plan, pier)));
        } else if (pier == was) {
            continue;
        }
        const Result<std::pair<double, double>> ground = ground_at_pier(corridor, plan, pier);
        ELEVATION_TRY(ground);
        const double built = (pier.at == was.at ? ground->first : pier.top) - ground->second;
        ELEVATION_TRY(plan.moved_piers.push_back({index, pier}));
        plan.road.bill.bridge_cost +=
            pricing.pier(built) * corridor.roads.roads()[pier.road].standard.width / corridor.standard.width;
    }
    return {};
}

/// A tunnel's first tile at each end is a hole, and so is each where the ground does not cover its roof. A tile that
/// carries a road on the ground never is.
inline Status find_portals(Corridor& corridor, RoadPlan& plan) {
    const std::span<const RoadStation> stations = plan.stations;
    const auto for_tiles_of = [&](std::size_t leg, const auto& visit) {
        for_tiles_under(corridor.heights.tiles(), stations[leg].at, stations[leg + 1].at, corridor.half_width, visit);
    };
    for (std::size_t i = 0; i < stations.size(); ++i) {
        if (stations[i].kind == Roadway::ground) {
            const std::size_t next = i + 1 < stations.size() && stations[i + 1].kind == Roadway::ground ? i + 1 : i;
            for_tiles_under(corridor.heights.tiles(), stations[i].at, stations[next].at, corridor.half_width,
                            [&](Tile tile) { corridor.samples[tile].is_spoken_for = true; });
        }
    }
    Status status;
    const auto open = [&](Tile tile) {
        Sample& sample = corridor.samples[tile];
        if (!sample.is_paved && !is_kept(corridor.ground, tile) && !std::exchange(sample.is_spoken_for, true)) {
            keep_failure(status, plan.portals.push_back(tile));
        }
    };
    const auto open_first = [&](std::size_t leg, std::size_t step, std::size_t end) {
        for (bool found = false; !found && leg != end; leg += step) {
            for_tiles_of(leg, [&](Tile tile) {
                found |= !corridor.samples[tile].is_spoken_for ||
                         std::find(plan.portals.begin(), plan.portals.end(), tile) != plan.portals.end();
                open(tile);
            });
        }
    };
    for (const RoadStructure& structure : plan.structures) {
        if (structure.tunnel && !is_tunnel(stations[structure.first].kind)) {
            open_first(structure.first, 1, structure.last);
        }
        if (structure.tunnel && !is_tunnel(stations[structure.last].kind)) {
            open_first(structure.last - 1, SIZE_MAX, std::size_t{structure.first} - 1);
        }
        for (std::size_t i = structure.first; structure.tunnel && i < structure.last; ++i) {
            if (corridor.ground_after(stations[i].at) < stations[i].height + corridor.options.headroom) {
                for_tiles_of(i, open);
            }
        }
    }
    ELEVATION_TRY(status);
    return corridor.samples.status();
}

inline Status list_crossings(const Corridor& corridor, RoadPlan& plan) {
    const auto add = [&](std::uint32_t station, std::uint32_t road, std::uint32_t other_station, double height) {
        const double rise = plan.stations[station].height - height;
        return plan.crossings.push_back(
            {plan.number, station, road, other_station, magnitude(rise) < corridor.separation / 2 ? 0 : rise});
    };
    for (std::uint32_t station = 0; station < corridor.stakes.size(); ++station) {
        for (const Overlap& overlap : corridor.overlaps_at(station)) {
            ELEVATION_TRY(overlap.is_nearest ? add(station, overlap.road, overlap.other_station, overlap.height)
                                             : Status{});
        }
        if (const std::uint32_t twin = corridor.stakes[station].twin; twin != no_station) {
            ELEVATION_TRY(add(station, plan.number, twin, plan.stations[twin].height));
        }
    }
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::network
