// Routes a soldier and a tank between two starts with an A* of our own, and straightens their paths.

#include "a_star.hpp"

#include <elevation/elevation.hpp>

#include "common/must.hpp"

#include <fmt/format.h>

using namespace elevation;
using program::must;

int main() try {
    const Map map = must(generate({.seed = 7, .symmetry = Symmetry::rotate2}));
    const Tile start = map.starts[0].tile;
    Workspace workspace;
    Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(map.size));

    for (const std::int32_t side : {1, 3}) {
        must(bake_footprint_exits(map.tiers(), side, exits, workspace));

        // A search for a goal that it cannot reach would visit the whole region. This one always succeeds.
        const Regions regions = must(Regions::create(exits, workspace));
        const std::optional<Tile> goal = regions.nearest_reachable(start, map.starts[1].tile);
        if (!goal) {
            fmt::print("{0} x {0}: no room to move at the start\n", side);
            continue;
        }
        const Mover mover{.ground = {map.tiers(), exits}, .side = side};
        const Landmarks landmarks = must(Landmarks::create(mover, workspace));
        const JumpPoints jumps = must(JumpPoints::create(mover));
        example::AStar a_star{mover, landmarks, jumps};
        std::vector<Tile> path;
        for (const Place place : a_star.find(start, *goal)) {
            path.push_back(place.tile);
        }
        const std::span<const Tile> waypoints = straighten_path(exits, path);
        fmt::print("{0} x {0}: {1} steps to ({2}, {3}), in {4} straight legs\n", side, path.size() - 1, goal->x,
                   goal->y, waypoints.size() - 1);
    }
    return 0;
} catch (const std::exception& failure) {
    fmt::print(stderr, "a_star: {}\n", failure.what());
    return 1;
}
