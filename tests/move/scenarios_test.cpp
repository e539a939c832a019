#include <elevation/io.hpp>
#include <elevation/move/path.hpp>
#include <elevation/tiers/exits.hpp>

#include "support/files.hpp"
#include "support/outcomes.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace elevation::test {
namespace {

/// The length of a route with a diagonal of √2, and its cost; or nothing if it cuts a corner or leaves the open tiles.
/// It reads bare arrays, since it takes ten million steps without optimisation.
std::optional<std::pair<double, std::uint32_t>> measure_route(const Map& map, std::span<const Place> route) {
    const std::uint8_t* const blocked = map.blocked.cells().data();
    const std::int32_t width = map.size.width;
    const std::int32_t height = map.size.height;
    std::uint32_t steps[3]{};
    const Place* const last = &route.back();
    for (const Place* at = route.data(); at != last; ++at) {
        const Tile a = at[0].tile;
        const Tile b = at[1].tile;
        const std::int32_t squared = (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
        if (squared < 1 || squared > 2 || b.x < 0 || b.y < 0 || b.x >= width || b.y >= height ||
            (blocked[b.y * width + b.x] | blocked[a.y * width + b.x] | blocked[b.y * width + a.x]) != 0) {
            return std::nullopt;
        }
        ++steps[squared];
    }
    return std::pair{steps[1] + std::sqrt(2.0) * steps[2], 5 * steps[1] + 7 * steps[2]};
}

/// Checks the scenarios that start on an open tile, and returns how many those are.
std::ptrdiff_t check_scenarios(const Map& map, const std::string& path) {
    Workspace workspace;
    Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(map.size));
    must(bake_exits(map.tiers(), exits, workspace));
    const Mover mover{{map.tiers(), exits}};
    const Landmarks landmarks = must(Landmarks::create(mover, workspace));
    const JumpPoints jumps = must(JumpPoints::create(mover));
    PathSearch search = must(PathSearch::create(mover));
    Buffer<Place> route;

    std::ifstream scenarios{path + ".scen"};
    std::string word;
    std::getline(scenarios, word);
    Tile start;
    Tile goal;
    double published = 0;
    std::ptrdiff_t count = 0;
    while (scenarios >> word >> word >> word >> word >> start.x >> start.y >> goal.x >> goal.y >> published) {
        start.y = map.size.height - 1 - start.y;
        goal.y = map.size.height - 1 - goal.y;
        if (!map.tiers().is_open(start)) {
            continue;
        }
        ++count;
        const PathResult found = must(find_path(mover, start, goal, route, search, {&landmarks, &jumps}));
        const auto measured = found.outcome == PathOutcome::goal ? measure_route(map, route) : std::nullopt;
        // No route is shorter by their measure than theirs, and none is cheaper by ours than ours.
        const double rounding = 0.005 + 1e-6 * published; // Some files give only two decimals.
        if (!measured || route[0].tile != start || route.back().tile != goal || measured->second != found.cost ||
            measured->first < published - rounding || found.cost / 5.0 > published + rounding) {
            FAIL(path << ", scenario " << count << ": the cost is " << found.cost << ", for a length of " << published);
        }
    }
    return count;
}

TEST_CASE("every Moving AI scenario gets a legal route of the published length") {
    const std::string name = GENERATE("32room_000", "Aftershock", "BigGameHunters", "Cauldron", "IceFloes", "Turbo",
                                      "brc202d", "den520d", "gardenofwar", "maze512-8-0", "random512-20-0");
    const std::string path = real_data("movingai/" + name + ".map");
    std::ptrdiff_t count = check_scenarios(must(load_map(path)), path);
    if (name == "gardenofwar") {
        // Six of its scenarios run from tree to tree, through the forest alone.
        std::string forest = file_text(path);
        std::replace(forest.begin(), forest.end(), '.', '@');
        std::replace(forest.begin(), forest.end(), 'T', '.');
        count += check_scenarios(must(decode_map(std::as_bytes(std::span{forest}))), path);
    }
    const std::string lines = file_text(path + ".scen");
    // Each scenario names its map with two slashes.
    CHECK(2 * count == std::count(lines.begin(), lines.end(), '/'));
}

} // namespace
} // namespace elevation::test
