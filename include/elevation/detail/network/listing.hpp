#pragma once

// How a plan's lists go into a network's, whether it was just made or is being read from a file.

#include <elevation/detail/network/requirements.hpp>
#include <elevation/detail/underground/dig_log.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

[[nodiscard]] inline RoadPlan blank_plan(Allocator allocator) {
    return {.stations = Buffer<RoadStation>{allocator},
            .structures = Buffer<RoadStructure>{allocator},
            .piers = Buffer<Pier>{allocator},
            .moved_piers = Buffer<MovedPier>{allocator},
            .culverts = Buffer<RoadCulvert>{allocator},
            .crossings = Buffer<RoadCrossing>{allocator},
            .portals = Buffer<Tile>{allocator},
            .grading = {.samples = Buffer<GradedSample>{allocator}}};
}

/// Visits `(first, last, tunnel)`, as a `RoadStructure` has them, for each bridge and tunnel of a road.
template <class Visit>
void for_structures(std::span<const RoadStation> stations, const Visit& visit) {
    const auto count = static_cast<std::uint32_t>(stations.size());
    for (std::uint32_t first = 0, end = 1; first < count; ++end) {
        if (end == count || !are_alike(stations[first].kind, stations[end].kind)) {
            if (stations[first].kind != Roadway::ground) {
                visit(first == 0 ? 0 : first - 1, smaller(end, count - 1), is_tunnel(stations[first].kind));
            }
            first = end;
        }
    }
}

/// Visits each list of a network with a plan's additions to it, and the field of a record that counts it.
template <class Visit>
Status for_lists(NetworkState& state, const RoadPlan& plan, const Visit& visit) {
    ELEVATION_TRY(visit(state.stations, plan.stations, &RoadRecord::stations));
    ELEVATION_TRY(visit(state.structures, plan.structures, &RoadRecord::structures));
    ELEVATION_TRY(visit(state.piers, plan.piers, &RoadRecord::piers));
    ELEVATION_TRY(visit(state.moved_piers, plan.moved_piers, &RoadRecord::moved_piers));
    ELEVATION_TRY(visit(state.culverts, plan.culverts, &RoadRecord::culverts));
    ELEVATION_TRY(visit(state.graded, plan.grading.samples, &RoadRecord::graded));
    return visit(state.crossings, plan.crossings, &RoadRecord::crossings);
}

/// After this, `add_road` cannot fail.
inline Status make_room_for(NetworkState& state, const RoadPlan& plan) {
    ELEVATION_TRY(underground::make_room(state.records, 1));
    ELEVATION_TRY(underground::make_room(state.roads, 1));
    return for_lists(state, plan, [](auto& list, const auto& more, std::size_t RoadRecord::*) {
        return underground::make_room(list, more.size());
    });
}

/// Moves the piers that a road moves, or moves them back.
inline void swap_piers(NetworkState& state, std::size_t road) {
    for (std::size_t i = state.before(road).moved_piers; i < state.records[road].moved_piers; ++i) {
        std::swap(state.piers[state.moved_piers[i].index], state.moved_piers[i].pier);
    }
}

inline Status add_road(NetworkState& state, const RoadPlan& plan, std::uint64_t stroke) {
    RoadRecord record = state.ends();
    ELEVATION_TRY(for_lists(state, plan, [&](auto& list, const auto& more, std::size_t RoadRecord::*count) {
        list.truncate(std::exchange(record.*count, record.*count + more.size()));
        return list.append(more);
    }));
    record.tiles = {};
    for (const RoadStation& station : plan.stations) {
        record.tiles = record.tiles.joined(Rect::at(tile_at(station.at)));
    }
    record.works = {};
    for (const GradedSample& sample : plan.grading.samples) {
        record.works = record.works.joined(Rect::at({sample.column, sample.row}));
    }
    record.revision = ++state.revisions;
    record.stroke = stroke;
    state.roads.truncate(state.built);
    state.records.truncate(state.built);
    ELEVATION_TRY(state.roads.push_back(plan.road));
    ELEVATION_TRY(state.records.push_back(record));
    swap_piers(state, state.built++);
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::network
