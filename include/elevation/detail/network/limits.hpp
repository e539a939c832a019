#pragma once

// How far each sample may move, given the water on it, the lines under it, and locks.

#include <elevation/detail/network/corridor.hpp>
#include <elevation/survey/drainage.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// Metres. Thinner water is a wet surface.
inline constexpr double least_depth = 0.05;

/// Metres a second through a culvert in flood, for which the water stands about a metre higher at its inlet.
inline constexpr double culvert_speed = 2.5;

/// Square metres.
inline constexpr double least_opening = 0.8;

[[nodiscard]] inline double culvert_height(double opening) { return smaller(std::sqrt(opening), 3.0); }

/// The square metres of culvert that would carry a sample's stream in flood, or 0 if it has none.
[[nodiscard]] inline double opening_for(const Corridor& corridor, Tile sample) {
    constexpr double seconds_a_year = 365.25 * 86400;
    const float runoff = corridor.ground.runoff.cells().value_or(sample, missing_height);
    const double flood = is_missing(runoff) ? 0 : runoff / seconds_a_year * corridor.options.flood_factor;
    return flood > 0 && flood >= corridor.options.least_stream ? larger(flood / culvert_speed, least_opening) : 0;
}

[[nodiscard]] inline std::optional<Tile> downstream_of(const Corridor& corridor, Tile sample) {
    const std::uint8_t way = corridor.ground.directions.cells().value_or(sample, flow_missing);
    if (way >= flow_outlet) {
        return {};
    }
    const Tile next = neighbour(sample, static_cast<Direction>(way));
    return is_missing(corridor.heights.cells().value_or(next, missing_height)) ? std::nullopt : std::optional{next};
}

struct Wetness {
    double surface = -endless; ///< Of any water.
    double depth = 0;          ///< Of water that may not be filled in.
    bool is_river = false;     ///< Its stream is too large for a culvert.
};

/// Water that an earlier road has filled in still has its level, and a later road does not dig down to it.
[[nodiscard]] inline Wetness wetness_of(const Corridor& corridor, Tile at) {
    constexpr double river_depth = 0.5; // Where only the flow is known.
    const Sample* const known = corridor.samples.find(at);
    const bool carries_a_road = known != nullptr && known->held_as != Role::none;
    const double ground = corridor.heights.cells()[at];
    const auto surface_in = [&](Samples<const float> grid) {
        const float surface = grid.cells().value_or(at, missing_height);
        const bool counts = !is_missing(surface) &&
                            (surface < ground - least_depth || (!carries_a_road && surface > ground + least_depth));
        return counts ? smaller<double>(surface, highest_ground) : -endless;
    };
    const double sea = corridor.ground.sea_level.value_or(-endless);
    Wetness wet{larger(surface_in(corridor.ground.water), sea > ground + least_depth ? sea : -endless)};
    wet.depth = larger(wet.surface - ground, 0.0);
    wet.is_river = !carries_a_road && opening_for(corridor, at) > corridor.options.max_culvert_area;
    wet.surface =
        larger(wet.surface, larger(surface_in(corridor.ground.ponds), wet.is_river ? ground + river_depth : -endless));
    // A road needs no freeboard over a puddle, but it does not lie under one.
    if (const float pond = corridor.ground.ponds.cells().value_or(at, missing_height);
        !carries_a_road && !is_missing(pond) && magnitude(pond - ground) <= least_depth) {
        wet.surface = larger(wet.surface, pond - corridor.options.freeboard);
    }
    return wet;
}

/// Visits the lines and tunnels in each column along a leg, as `visit(borehole, interval)`. The roads' own tunnels are
/// known as roads, and are left out.
template <class Visit>
void for_conduits_along(const Corridor& corridor, Point2 from, Point2 to, const Visit& visit) {
    const Underground* const underground = corridor.ground.underground;
    if (underground == nullptr || underground->hash() == 0) {
        return;
    }
    const std::span<const Conduit> through = corridor.options.through;
    const std::int32_t steps = floor_of(2 * distance_between(from, to) * underground->columns_per_tile()) + 1;
    for (std::int32_t step = 0; step <= steps; ++step) {
        const Borehole column = underground->borehole(corridor.heights, part_way(from, to, 1.0 * step / steps));
        for (const BoreholeInterval& interval : column.intervals()) {
            const bool is_road = interval.material == DigMaterial::tunnel && interval.id >= first_road_conduit;
            if (is_conduit(interval.material) && !is_road &&
                std::find(through.begin(), through.end(), interval.conduit()) == through.end()) {
                visit(column, interval);
            }
        }
    }
}

/// The sample, with the limits that locks, water and lines put on it.
inline Sample& surveyed(Corridor& corridor, Tile at) {
    Sample& sample = corridor.samples[at];
    if (std::exchange(sample.is_surveyed, true)) {
        return sample;
    }
    for_samples(corridor.heights.tiles_touching(Rect::at(at)),
                [&](Tile tile) { sample.is_locked |= is_kept(corridor.ground, tile); });
    const Wetness wet = wetness_of(corridor, at);
    if (sample.is_locked || wet.is_river || (wet.depth > 0 && !sample.is_fordable)) {
        sample.limits = {sample.before, sample.before};
    }
    // A line through any of the sample's triangles crosses one of the edges that meet at it.
    for (const Point2 edge : {Point2{1, 0}, Point2{0, 1}, Point2{1, 1}}) {
        for_conduits_along(corridor, offset_by(point_of(at), edge, -1), offset_by(point_of(at), edge, 1),
                           [&](const Borehole& column, const BoreholeInterval& line) {
                               const double spare =
                                   (column.ground_mm - line.top_mm) / 1e3 - corridor.options.line_cover;
                               sample.limits.low = larger(sample.limits.low, sample.before - larger(spare, 0.0));
                           });
    }
    return sample;
}

} // namespace elevation::detail::inline ELEVATION_ISA::network
