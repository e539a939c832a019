#pragma once

// Land to build roads on, and a slow inspector that knows only what the network makes public.

#include <elevation/city/network.hpp>
#include <elevation/formats/elev.hpp>

#include "support/outcomes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace elevation::test {

using Centreline = std::vector<Point2>;

/// It holds views of itself, so it stays where it is made.
struct Town {
    Town(Size tiles, double cell_size, const std::function<double(double, double)>& height) {
        map.size = tiles;
        map.cell_size = cell_size;
        map.smooth_scale = static_cast<float>(1 / cell_size);
        must(map.add_layers({.smooth = true, .blocked = true, .holes = true}));
        for (std::int32_t y = 0; y <= tiles.height; ++y) {
            for (std::int32_t x = 0; x <= tiles.width; ++x) {
                map.smooth[{x, y}] = static_cast<float>(height(x, y));
            }
        }
        ground = {EditableGround::of(map), cell_size};
        roads = must(RoadNetwork::create(tiles, cell_size));
    }

    void drain() {
        drainage = must(RoadDrainage::create(ground, workspace));
        ground = drainage.added_to(ground);
    }

    Result<RoadPlan> plan(RoadClass kind, const Centreline& line, const RoadOptions& options = {}) {
        return roads.plan(ground, {kind, line}, workspace, options);
    }

    RoadPlan build(const RoadDesign& design, const RoadOptions& options = {}) {
        RoadPlan made = must(roads.plan(ground, design, workspace, options));
        must(roads.build(made, ground, &history));
        return made;
    }

    RoadPlan build(RoadClass kind, const Centreline& line) { return build({kind, line}); }

    /// The map with its roads, as a file.
    std::vector<std::byte> bytes() {
        must(store_roads(map, roads));
        const Buffer<std::byte> file = must(encode_elev(map));
        return {file.begin(), file.end()};
    }

    Map map;
    RoadGround ground;
    RoadDrainage drainage;
    RoadNetwork roads;
    DigHistory history = must(DigHistory::create(std::size_t{1} << 21U));
    Workspace workspace;
};

inline double bump(double x, double middle, double width) {
    return std::exp(-(x - middle) * (x - middle) / (width * width));
}

inline std::size_t count_of(std::span<const RoadStation> stations, Roadway kind) {
    return static_cast<std::size_t>(std::ranges::count(stations, kind, &RoadStation::kind));
}

/// The heights of two legs where they cross.
inline std::optional<std::pair<double, double>> heights_where_crossed(const RoadStation* a, const RoadStation* b) {
    const Point2 u{a[1].at.x - a[0].at.x, a[1].at.y - a[0].at.y};
    const Point2 v{b[1].at.x - b[0].at.x, b[1].at.y - b[0].at.y};
    const Point2 w{b[0].at.x - a[0].at.x, b[0].at.y - a[0].at.y};
    const double area = u.x * v.y - u.y * v.x;
    const double s = std::abs(area) < 1e-9 ? -1 : (w.x * v.y - w.y * v.x) / area;
    const double t = std::abs(area) < 1e-9 ? -1 : (w.x * u.y - w.y * u.x) / area;
    if (std::min(s, t) < -1e-9 || std::max(s, t) > 1 + 1e-9) {
        return {};
    }
    return std::pair{std::lerp(a[0].height, a[1].height, s), std::lerp(b[0].height, b[1].height, t)};
}

/// What is wrong with one leg on the ground as it now is, or nothing.
inline const char* fault_under(const Town& town, const RoadStation* leg, double max_grade) {
    const double cell = town.map.cell_size;
    const Buffer<Station> under = must(ground_profile(town.map.smooth, cell, Centreline{leg[0].at, leg[1].at}));
    const double most_miss = 0.5 + std::min(max_grade, 12.0) / 200 * cell;
    for (const Station& cut : under) {
        const double share = cut.distance / under.back().distance;
        if (leg[share < 0.5 ? 0 : 1].kind == Roadway::bridge && !is_tunnel(leg[0].kind) && !is_tunnel(leg[1].kind) &&
            cut.height > std::lerp(leg[0].height, leg[1].height, share) + 0.1) {
            return "its deck is buried";
        }
    }
    if (is_tunnel(leg[0].kind) && leg[0].height > under[0].height + most_miss) {
        return "its tunnel hangs in the air";
    }
    if (leg[0].kind != Roadway::ground || leg[1].kind != Roadway::ground) {
        return nullptr;
    }
    for (const SteepStretch& steep : must(steep_stretches(under, max_grade + 0.25))) {
        if (under[steep.last].distance - under[steep.first].distance > cell / 100) {
            return "the ground under it is too steep";
        }
    }
    return std::abs(under[0].height - leg[0].height) > most_miss ? "it is off the ground" : nullptr;
}

inline bool is_under_water(const Town& town, const RoadStation& station) {
    const Tile nearest = tile_at({station.at.x + 0.5, station.at.y + 0.5});
    const auto floods = [&](Samples<const float> surface) {
        const float level = surface.cells().value_or(nearest, missing_height);
        return !is_missing(level) && level > station.height + 0.05 && station.kind != Roadway::bored_tunnel;
    };
    return floods(town.ground.water) || floods(town.ground.ponds) ||
           station.height < town.ground.sea_level.value_or(-1e9);
}

inline double ground_of(const Town& town, Point2 at) {
    return must(ground_profile(town.map.smooth, 1, Centreline{at, {at.x < 1 ? 2.0 : 0.0, at.y}}))[0].height;
}

inline bool is_buried(const Town& town, const RoadStation& end) {
    return end.kind == Roadway::ground && ground_of(town, end.at) > end.height + 0.5 + 0.065 * town.map.cell_size;
}

/// What is wrong with a pier, or nothing.
inline const char* fault_of(const Town& town, const Pier& pier) {
    for (std::size_t number = 0; number < town.roads.roads().size(); ++number) {
        const double reach = town.roads.roads()[number].standard.width / 2 / town.map.cell_size;
        for (const RoadStation& station : town.roads.stations_of(number)) {
            if (std::hypot(station.at.x - pier.at.x, station.at.y - pier.at.y) < reach &&
                station.height + 4 < pier.top && station.height + 12 > pier.foot) {
                return "a road runs through it";
            }
        }
    }
    return std::abs(std::min(ground_of(town, pier.at), pier.top) - pier.foot) > 0.01 ? "it is off the ground" : nullptr;
}

/// The most that a plan raises, and lowers, a sample that is over `tiles` from the edge of its road on the ground.
inline std::pair<double, double> most_moved(const RoadPlan& plan, double cell_size, double tiles) {
    const double reach = plan.road.standard.width / 2 / cell_size + tiles;
    std::pair<double, double> most{};
    for (const GradedSample& sample : plan.grading.samples) {
        const auto is_near = [&](const RoadStation& station) {
            return station.kind == Roadway::ground &&
                   std::hypot(station.at.x - sample.column, station.at.y - sample.row) <= reach;
        };
        const double rise = sample.after - sample.before;
        if ((rise > most.first || -rise > most.second) && std::ranges::none_of(plan.stations, is_near)) {
            most = {std::max(most.first, rise), std::max(most.second, -rise)};
        }
    }
    return most;
}

/// The first promise that a road of the town breaks, or nothing.
inline std::string broken_promise(const Town& town) {
    for (const Pier& pier : town.roads.piers()) {
        if (const char* const fault = fault_of(town, pier)) {
            return "the pier of road " + std::to_string(pier.road) + " at " + std::to_string(pier.distance) +
                   " m: " + fault;
        }
    }
    for (std::size_t number = 0; number < town.roads.roads().size(); ++number) {
        const RoadStandard standard = town.roads.roads()[number].standard;
        const std::span<const RoadStation> road = town.roads.stations_of(number);
        const auto slope = [&](std::size_t i) {
            return (road[i + 1].height - road[i].height) / (road[i + 1].distance - road[i].distance);
        };
        for (std::size_t i = 0; i + 1 < road.size(); ++i) {
            const char* fault = fault_under(town, &road[i], standard.max_grade);
            fault = 100 * std::abs(slope(i)) > standard.max_grade + 1e-4 ? "it is too steep" : fault;
            fault = (i == 0 && is_buried(town, road.front())) || (i + 2 == road.size() && is_buried(town, road.back()))
                        ? "its end is buried"
                        : fault;
            fault = is_under_water(town, road[i]) ? "it is under water" : fault;
            if (i > 0 && std::abs(slope(i) - slope(i - 1)) * standard.curve_radius >
                             (road[i + 1].distance - road[i - 1].distance) / 2 * 1.001) {
                fault = "its grade changes too fast";
            }
            for (std::size_t earlier = 0; earlier <= number; ++earlier) {
                const std::span<const RoadStation> other = town.roads.stations_of(earlier);
                const RoadStation* const legs = other.data();
                const std::size_t count = earlier == number ? i : other.size();
                for (std::size_t j = 0; j + 1 < count; ++j) {
                    if (legs[j].at.x > road[i].at.x + 8 || legs[j].at.x < road[i].at.x - 8) {
                        continue;
                    }
                    const std::optional<std::pair<double, double>> heights = heights_where_crossed(&road[i], &legs[j]);
                    const double gap = heights ? std::abs(heights->first - heights->second) : 0;
                    fault = gap > 0.01 && gap < 6.49 ? "it neither meets nor clears a road" : fault;
                }
            }
            if (fault != nullptr) {
                return "road " + std::to_string(number) + " at " + std::to_string(road[i].distance) + " m: " + fault;
            }
        }
    }
    return {};
}

/// If not, the test's log says where.
inline bool keeps_its_promises(const Town& town) {
    const std::string broken = broken_promise(town);
    UNSCOPED_INFO(broken);
    return broken.empty();
}

} // namespace elevation::test
