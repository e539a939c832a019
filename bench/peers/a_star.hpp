#pragma once

// A* over the library's graph view, short enough to copy and bend to your game.

#include <elevation/tiers/graph.hpp>

#include <algorithm>
#include <queue>
#include <tuple>
#include <vector>

namespace elevation::example {

/// A shortest route, both ends included; empty if there is none. `exits` comes from `bake_exits`, or from
/// `bake_footprint_exits` for a big unit.
inline std::vector<Tile> find_path(Grid<const std::uint8_t> exits, Tile start, Tile goal) {
    if (!exits.contains(start) || !exits.contains(goal)) {
        return {};
    }
    std::vector<std::uint32_t> costs(exits.size().area(), UINT32_MAX);
    std::vector<Direction> arrivals(exits.size().area());
    const Grid<std::uint32_t> cost{costs.data(), exits.size()};
    const Grid<Direction> arrival{arrivals.data(), exits.size()};

    // Ties break by position, so that every machine finds the same route.
    using Candidate = std::tuple<std::uint32_t, std::int32_t, std::int32_t>;
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> open;
    cost[start] = 0;
    open.emplace(walk_estimate(start, goal), start.y, start.x);
    while (!open.empty()) {
        const auto [estimate, y, x] = open.top();
        const Tile tile{x, y};
        open.pop();
        if (tile == goal) {
            std::vector<Tile> path{goal};
            while (path.back() != start) {
                path.push_back(neighbour(path.back(), opposite(arrival[path.back()])));
            }
            std::reverse(path.begin(), path.end());
            return path;
        }
        if (estimate != cost[tile] + walk_estimate(tile, goal)) {
            continue; // A shorter way here was found after this one was queued.
        }
        for (const Step step : steps_from(exits, tile)) {
            if (cost[tile] + step.cost < cost[step.to]) {
                cost[step.to] = cost[tile] + step.cost;
                arrival[step.to] = step.direction;
                open.emplace(cost[step.to] + walk_estimate(step.to, goal), step.to.y, step.to.x);
            }
        }
    }
    return {};
}

} // namespace elevation::example
