#pragma once

// Pipes for the water that a road's earthworks would hold back.

#include <elevation/detail/network/pricing.hpp>
#include <elevation/detail/network/roadbed.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

[[nodiscard]] inline bool is_built_on(const Corridor& corridor, Tile at) {
    const Sample* const sample = corridor.samples.find(at);
    return sample != nullptr && sample->role != Role::none &&
           (sample->after != sample->before || sample->role == Role::bed);
}

/// The station that is nearest to the middle of a pipe.
[[nodiscard]] inline std::size_t station_by(const Corridor& corridor, const RoadPlan& plan, Point2 middle) {
    const RoadStation* nearest = nullptr;
    for (double reach = 1; nearest == nullptr; reach *= 2) {
        corridor.legs.for_legs_near(middle, middle, reach, [&](std::size_t leg) {
            const RoadStation& station = plan.stations[leg];
            const bool is_nearer =
                nearest == nullptr || distance_between(station.at, middle) < distance_between(nearest->at, middle);
            nearest = is_nearer ? &station : nearest;
        });
    }
    return static_cast<std::size_t>(nearest - plan.stations.data());
}

/// Its mouths are samples, which may lie cells away. It is charged for the width of the road's own embankment.
inline Status add_culvert(const Corridor& corridor, const Pricing& pricing, Tile inlet, Tile outlet, double opening,
                          RoadPlan& plan) {
    const double height = culvert_height(opening);
    const std::size_t station = station_by(corridor, plan, part_way(point_of(inlet), point_of(outlet), 0.5));
    const double rise = plan.stations[station].height - corridor.stakes[station].ground;
    const double cost = pricing.culvert(opening, plan.stations[station].kind == Roadway::ground ? rise : 0);
    plan.road.bill.culvert_cost += cost;
    return plan.culverts.push_back({plan.number,
                                    {.kind = WaterworkKind::culvert,
                                     .at = inlet,
                                     .to = outlet,
                                     .width_mm = floor_of(1000 * opening / height) + 1,
                                     .height_mm = floor_of(1000 * height) + 1},
                                    cost});
}

/// Each stream that runs into the earthworks is piped to where it leaves them.
inline Status pipe_streams(Corridor& corridor, const Pricing& pricing, RoadPlan& plan) {
    const std::span<const Sample> samples = corridor.samples.all();
    Status status;
    for (const Sample& sample : samples) {
        if (!is_built_on(corridor, sample.at) || opening_for(corridor, sample.at) == 0) {
            continue;
        }
        for_neighbours(corridor.heights.size(), sample.at, [&](Tile inlet, Direction) {
            double opening = opening_for(corridor, inlet);
            if (opening == 0 || is_built_on(corridor, inlet) || downstream_of(corridor, inlet) != sample.at ||
                is_missing(corridor.heights.cells()[inlet])) {
                return;
            }
            std::optional<Tile> outlet = sample.at;
            bool is_dammed = false;
            for (std::size_t steps = 0; outlet && is_built_on(corridor, *outlet); ++steps) {
                const Sample& buried = *corridor.samples.find(*outlet);
                is_dammed |= buried.role != Role::slope || buried.after > buried.before;
                outlet = steps < samples.size() ? downstream_of(corridor, *outlet) : std::nullopt;
            }
            if (outlet && is_dammed) {
                opening = smaller(opening, corridor.options.max_culvert_area);
                keep_failure(status,
                             add_culvert(corridor, pricing, inlet, *outlet, larger(opening, least_opening), plan));
            }
        });
    }
    return status;
}

/// Straight across, unless a stream's culvert is there already.
inline Status pipe_across(const Corridor& corridor, const Pricing& pricing, const Stake& stake, RoadPlan& plan) {
    for (const RoadCulvert& culvert : plan.culverts) {
        if (distance_to_segment(point_of(culvert.pipe.at), point_of(culvert.pipe.to), stake.at) <
            corridor.half_width + 2) {
            return {};
        }
    }
    std::array<Tile, 2> mouths{};
    for (const std::size_t side : {0U, 1U}) {
        for (std::int32_t step = 1; step == 1 || is_built_on(corridor, mouths[side]); ++step) {
            const Point2 point = offset_by(stake.at, stake.left, side == 0 ? step / 2.0 : step / -2.0);
            mouths[side] = tile_at({point.x + 0.5, point.y + 0.5});
        }
        if (is_missing(corridor.heights.cells().value_or(mouths[side], missing_height))) {
            return {}; // The water leaves the map here.
        }
    }
    return mouths[0] == mouths[1]
               ? Status{}
               : add_culvert(corridor, pricing, mouths[0], mouths[1], larger(stake.opening, least_opening), plan);
}

/// The lowest of the nearest samples that no road is on.
[[nodiscard]] inline std::optional<Tile> open_ground_near(const Corridor& corridor, Tile buried) {
    const Grid<const float> heights = corridor.heights.cells();
    const std::int32_t farthest = floor_of(corridor.half_width + corridor.options.max_reach / corridor.cell) + 3;
    std::optional<Tile> best;
    for (std::int32_t reach = 1; !best && reach < 2 * farthest; reach *= 2) {
        for_samples(Rect::at(buried).grown(reach + 1).clipped(Rect::of(heights.size())), [&](Tile at) {
            const Sample* const sample = corridor.samples.find(at);
            const bool is_open = !is_built_on(corridor, at) && (sample == nullptr || sample->held_as == Role::none);
            if (is_open && !is_missing(heights[at]) && (!best || heights[at] < heights[*best])) {
                best = at;
            }
        });
    }
    return best;
}

/// Where the earthworks bury a mouth of an earlier culvert, a new one carries its water on from the other mouth.
inline Status extend_culverts(const Corridor& corridor, const Pricing& pricing, RoadPlan& plan) {
    for (const RoadCulvert& culvert : corridor.roads.culverts()) {
        const Waterwork& pipe = culvert.pipe;
        std::array<std::optional<Tile>, 2> mouths{pipe.at, pipe.to};
        bool is_buried = false;
        for (std::optional<Tile>& mouth : mouths) {
            const Sample* const sample = corridor.samples.find(*mouth);
            if (sample != nullptr && sample->after > sample->before + least_depth) {
                mouth = open_ground_near(corridor, *mouth);
                is_buried = true;
            }
        }
        if (is_buried && mouths[0] && mouths[1] && *mouths[0] != *mouths[1]) {
            const double opening = clamped(1e-6 * pipe.width_mm * pipe.height_mm, least_opening, 1000.0);
            ELEVATION_TRY(add_culvert(corridor, pricing, *mouths[0], *mouths[1], opening, plan));
        }
    }
    return {};
}

/// Standing water that an embankment parts is joined again at its deepest.
inline Status place_culverts(Corridor& corridor, const Pricing& pricing, RoadPlan& plan) {
    ELEVATION_TRY(pipe_streams(corridor, pricing, plan));
    ELEVATION_TRY(extend_culverts(corridor, pricing, plan));
    const std::span<const Stake> stakes = corridor.stakes;
    const auto is_wet = [&](std::size_t i) {
        return plan.stations[i].kind == Roadway::ground && stakes[i].graded.high >= endless &&
               (stakes[i].opening > 0 || stakes[i].water > stakes[i].ground + least_depth);
    };
    return for_stretches(stakes.size(), is_wet, [&](std::size_t first, std::size_t last) {
        const auto is_better = [](const Stake& a, const Stake& b) {
            return std::pair{-a.opening, a.ground} < std::pair{-b.opening, b.ground};
        };
        return pipe_across(corridor, pricing, *std::min_element(&stakes[first], &stakes[last] + 1, is_better), plan);
    });
}

} // namespace elevation::detail::inline ELEVATION_ISA::network
