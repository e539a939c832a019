// A mover's distances beside Dijkstra's algorithm, which gives the same answer. Both start from baked exits, and write
// 32 bits. Roads and mud are what games have; noise, a weight drawn for each tile, is the least kind to sweeps.

#include <elevation/move/link_making.hpp>
#include <elevation/move/reachability.hpp>
#include <elevation/move/travel_distance.hpp>
#include <elevation/move/travel_flow.hpp>
#include <elevation/tiers/exits.hpp>

#include "harness/contest.hpp"
#include "peers/weighted_dijkstra.hpp"

#include <random>

namespace elevation::bench {
namespace {

using Bytes = Layer<std::uint8_t>;

std::int32_t draw_below(std::minstd_rand& random, std::int32_t count) {
    return static_cast<std::int32_t>(random() / 256 % static_cast<std::uint32_t>(count));
}

Tile draw_tile(std::minstd_rand& random, Size size) {
    return {draw_below(random, size.width), draw_below(random, size.height)};
}

/// Grass of weight 2, with pools of mud of 6 under straight roads of 1.
Bytes paint_roads_and_mud(Size size) {
    std::minstd_rand random{3};
    Bytes weights = must(Bytes::create(size, 2));
    for (std::size_t pool = 0; pool < size.area() / 1500; ++pool) {
        const Tile centre = draw_tile(random, size);
        const std::int32_t radius = 3 + draw_below(random, 10);
        const Rect around = Rect::at(centre).grown(radius).clipped(Rect::of(size));
        for (std::int32_t y = around.y0; y < around.y1; ++y) {
            for (std::int32_t x = around.x0; x < around.x1; ++x) {
                if ((x - centre.x) * (x - centre.x) + (y - centre.y) * (y - centre.y) <= radius * radius) {
                    weights[{x, y}] = 6;
                }
            }
        }
    }
    const std::int32_t steps = std::max(size.width, size.height);
    for (std::int32_t road = 0; road < steps / 24; ++road) {
        const Tile from = draw_tile(random, size);
        const Tile to = draw_tile(random, size);
        for (std::int32_t step = 0; step < steps; ++step) {
            const Tile at{from.x + (to.x - from.x) * step / steps, from.y + (to.y - from.y) * step / steps};
            weights.grid().window(Rect::at(at, {2, 2})).fill(1);
        }
    }
    return weights;
}

Bytes paint_noise(Size size, std::int32_t heaviest) {
    std::minstd_rand random{3};
    Bytes weights = must(Bytes::create(size));
    for (std::uint8_t& weight : weights.cells()) {
        weight = static_cast<std::uint8_t>(1 + draw_below(random, heaviest));
    }
    return weights;
}

/// Searches from 1, 8 and 64 sources. A processor learns the branches of a small search that is repeated, as no game
/// repeats it, so small maps get more.
std::vector<std::vector<Tile>> draw_searches(const Bytes& exits) {
    std::vector<Tile> open;
    for (std::int32_t y = 0; y < exits.size().height; ++y) {
        for (std::int32_t x = 0; x < exits.size().width; ++x) {
            if (exits[{x, y}] != 0) {
                open.push_back({x, y});
            }
        }
    }
    std::minstd_rand random{7};
    std::vector<std::vector<Tile>> searches;
    for (std::size_t tiles = 0; tiles < 200000; tiles += exits.size().area()) {
        for (const std::size_t count : {1U, 8U, 64U}) {
            std::vector<Tile>& sources = searches.emplace_back();
            while (sources.size() < count && !open.empty()) {
                sources.push_back(open[random() % open.size()]);
            }
        }
    }
    return searches;
}

void race_weights(Contest& contest, const Bytes& exits, const Bytes& weights, const std::string& name) {
    const Mover mover{{contest.map().tiers(), exits, weights}};
    const std::vector<std::vector<Tile>> searches = draw_searches(exits);
    std::vector<std::vector<Place>> places;
    places.reserve(searches.size());
    for (const std::vector<Tile>& sources : searches) {
        places.emplace_back(sources.begin(), sources.end());
    }
    std::vector<std::uint32_t> ours(mover.place_count());
    Race race{.job = "walk_weighted", .items = static_cast<double>(searches.size())};
    race.ours = [&](Workspace& workspace) {
        for (const std::vector<Place>& sources : places) {
            must(travel_distance_from(mover, sources, ours, workspace));
        }
    };
    WeightedDijkstra dijkstra{exits, weights};
    for (const bool unrolled : {false, true}) {
        race.peers.push_back({"bucket-queue Dijkstra", [&, unrolled] {
                                  for (const std::vector<Tile>& sources : searches) {
                                      keep(dijkstra.search(sources, unrolled).data());
                                  }
                              }});
    }
    race.disagreement = [&](Workspace& workspace) -> std::string {
        for (std::size_t i = 0; i < searches.size(); ++i) {
            must(travel_distance_from(mover, places[i], ours, workspace));
            if (ours != dijkstra.search(searches[i], true)) {
                return "the distances differ";
            }
        }
        return {};
    };
    for (Row row : contest.measure(race)) {
        row.map = contest.map_name() + ", " + name;
        contest.report(row);
    }
}

/// What else a jumper keeps, with no peer: a flow field, and its links and reachability as built and after a building.
void time_jumper(Contest& contest, const Bytes& exits, const Bytes& weights) {
    const Size size = exits.size();
    Links links = must(Links::create(size));
    const Mover mover{.ground = {contest.map().tiers(), exits, weights}, .links = &links, .climb_cost = 10};
    Workspace setup;
    must(bake_jumps(mover, links, setup));
    Reachability reach = must(Reachability::create(mover, setup));
    const std::vector<Tile> tiles = draw_searches(exits)[1];
    const std::vector<Place> goals{tiles.begin(), tiles.end()};
    std::vector<std::uint32_t> costs(mover.place_count());
    std::vector<std::uint8_t> flow(mover.place_count());
    must(travel_distance_toward(mover, goals, costs, setup));
    const Rect building = Rect::at({size.width / 2, size.height / 2}, {4, 4}).grown(1);

    contest.run({"mover_distance",
                 [&](Workspace& workspace) { must(travel_distance_toward(mover, goals, costs, workspace)); }});
    contest.run(
        {"mover_flow", [&](Workspace& workspace) { must(bake_travel_flow(mover, goals, costs, flow, workspace)); }});
    contest.run({"mover_build", [&](Workspace& workspace) {
                     must(bake_jumps(mover, links, workspace));
                     reach = must(Reachability::create(mover, workspace));
                 }});
    contest.run({"mover_update", [&](Workspace& workspace) {
                     const Rect relinked = must(update_jumps(mover, building, links, workspace));
                     must(reach.update(mover, building.joined(relinked), workspace));
                 }});
}

void walk_with_weights(Contest& contest) {
    const Size size = contest.map().size;
    Bytes exits = must(Bytes::create(size));
    Workspace workspace;
    must(bake_exits(contest.map().tiers(), exits, workspace));
    const Bytes roads = paint_roads_and_mud(size);
    if (contest.wants("walk_weighted")) {
        race_weights(contest, exits, roads, "roads");
        race_weights(contest, exits, paint_noise(size, 9), "noise to 9");
        race_weights(contest, exits, paint_noise(size, 255), "noise to 255");
    }
    time_jumper(contest, exits, roads);
}

const Entry with_weights{{"walk_weighted", "mover_distance", "mover_flow", "mover_build", "mover_update"},
                         Runs::on_route_maps,
                         walk_with_weights};

} // namespace
} // namespace elevation::bench
