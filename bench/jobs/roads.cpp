#include <elevation/city/network.hpp>

#include "common/countryside.hpp"
#include "harness/contest.hpp"

namespace elevation::bench {
namespace {

/// The same highway of 5 km over the same hills, in the corner of a map of any size. The rest of the map is level.
void race_road_plan(Contest& contest, const Map& hills, std::int32_t side, bool among_streets) {
    Workspace spare;
    Map map;
    map.size = {side, side};
    must(map.add_layers({.smooth = true, .holes = true}));
    for (std::int32_t y = 0; y <= hills.size.height; ++y) {
        std::copy_n(&hills.smooth[{0, y}], hills.size.width + 1, &map.smooth[{0, y}]);
    }
    RoadGround ground{EditableGround::of(map), hills.cell_size};
    const RoadDrainage drainage = must(RoadDrainage::create(ground, spare));
    ground = drainage.added_to(ground);
    RoadNetwork network = must(RoadNetwork::create(map.size, hills.cell_size));
    for (std::int32_t x = 30; among_streets && x < 230; x += 10) {
        const std::array<Point2, 2> street{{{1.0 * x, 4}, {1.0 * x, 252}}};
        must(network.build(must(network.plan(ground, {.centreline = street}, spare)), ground));
    }

    const std::array<Point2, 2> line{{{15, 18}, {236, 239}}};
    const auto plan = [&](Workspace& workspace) {
        const RoadPlan made = must(network.plan(ground, {RoadClass::highway, line}, workspace));
        keep(&made);
    };
    for (Row row : contest.measure({.job = "road_plan", .ours = plan})) {
        row.map = std::to_string(side) + " x " + std::to_string(side) + (among_streets ? ", across 20 streets" : "");
        contest.report(row);
    }
}

void road_plan(Contest& contest) {
    Workspace workspace;
    const Map hills = must(program::countryside(1, {256, 256}, workspace));
    race_road_plan(contest, hills, 256, false);
    race_road_plan(contest, hills, contest.settings().rounds == 1 ? 512 : 4096, false);
    race_road_plan(contest, hills, 256, true);
}

const Entry entry{{"road_plan"}, Runs::once, road_plan};

} // namespace
} // namespace elevation::bench
