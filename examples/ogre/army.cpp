#include "army.hpp"

#include "common/must.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace example {

using program::must;

namespace {

constexpr double tiles_a_second = 5;
constexpr double longest_tick = 1.0 / 30;
constexpr std::int32_t sight_radius = 13 * sight_unit;
constexpr std::size_t army_size = 9;

/// The first place is the middle, and the other eight are around it.
Tile place_in_ranks(Tile middle, std::size_t place) {
    return place == 0 ? middle : neighbour(neighbour(middle, all_directions[place - 1]), all_directions[place - 1]);
}

} // namespace

Army::Army(LiveMap& map, Tile camp, Workspace& workspace)
    : map_(map), workspace_(workspace), distance_(must(Layer<std::uint32_t>::create(map.size()))),
      flow_(must(Layer<std::uint8_t>::create(map.size()))) {
    for (std::size_t place = 0; place < army_size; ++place) {
        const Tile tile = map_.regions(0).nearest_reachable(camp, place_in_ranks(camp, place)).value_or(camp);
        const ViewerId viewer = must(map_.fog().add(0, {.tile = tile, .radius_256ths = sight_radius}, workspace_));
        units_.push_back({.position = centre_of(tile), .tile = tile, .viewer = viewer});
    }
}

bool Army::is_walking() const {
    return std::any_of(units_.begin(), units_.end(), [](const Unit& unit) { return !unit.route.empty(); });
}

int Army::select(Rect area) {
    int count = 0;
    for (Unit& unit : units_) {
        unit.selected = area.contains(unit.tile);
        count += unit.selected ? 1 : 0;
    }
    return count;
}

void Army::order(Tile target) {
    std::size_t place = 0;
    for (Unit& unit : units_) {
        if (unit.selected) {
            const std::optional<Tile> goal =
                map_.regions(0).nearest_reachable(unit.tile, place_in_ranks(target, place++));
            unit.route = goal ? route(unit.tile, *goal) : std::deque<Tile>{};
            unit.ramp_tiles = 0;
        }
    }
}

void Army::walk(double seconds) {
    const int ticks = static_cast<int>(std::ceil(seconds / longest_tick));
    for (int tick = 0; tick < ticks; ++tick) {
        for (Unit& unit : units_) {
            if (!unit.route.empty()) {
                advance(unit, seconds / ticks);
            }
        }
    }
}

std::deque<Tile> Army::route(Tile from, Tile to) {
    must(walk_distance(map_.tiers(), {&to, 1}, distance_, workspace_, {.exits = map_.exits(0)}));
    must(bake_flow_field(map_.exits(0), distance_, flow_, workspace_));
    std::vector<Tile> path{from};
    for (Steps next = steps_from(flow_, from); !next.empty(); next = steps_from(flow_, path.back())) {
        path.push_back(next.front().to);
    }
    const std::span<Tile> waypoints = straighten_path(map_.exits(0), path);
    return {waypoints.begin(), waypoints.end()};
}

void Army::advance(Unit& unit, double seconds) {
    const Point2 goal = centre_of(unit.route.front());
    const double east = goal.x - unit.position.x;
    const double north = goal.y - unit.position.y;
    const double share = tiles_a_second * seconds / std::hypot(east, north);
    if (share >= 1) {
        unit.position = goal;
        unit.route.pop_front();
    } else {
        unit.position = {unit.position.x + east * share, unit.position.y + north * share};
        const double turn = std::remainder(std::atan2(north, east) - unit.heading, 2 * std::numbers::pi);
        unit.heading += turn * 10 * seconds;
    }
    const Tile tile{static_cast<std::int32_t>(unit.position.x), static_cast<std::int32_t>(unit.position.y)};
    if (tile != unit.tile) {
        unit.tile = tile;
        unit.ramp_tiles += map_.tiers().is_ramp(tile) ? 1 : 0;
        must(map_.fog().move(unit.viewer, tile, workspace_));
    }
}

} // namespace example
