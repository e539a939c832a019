// What a bot asks: areas and passes, their walls, and whether several buildings seal a route.

#include <elevation/tactics/areas.hpp>
#include <elevation/tiers/regions.hpp>

#include "harness/contest.hpp"

namespace elevation::bench {
namespace {

/// The wall of a pass in the middle of the list, as buildings of one tile. The peer builds it and labels the map again.
void race_sealing(Contest& contest, const AreaGraph& graph) {
    const Tiers tiers = contest.map().tiers();
    Workspace setup;
    const std::uint32_t pass = static_cast<std::uint32_t>(graph.passes().size() / 2);
    const Tile from = graph.areas()[graph.passes()[pass].areas[0]].centre;
    const Tile to = graph.areas()[graph.passes()[pass].areas[1]].centre;
    Map walled = must(contest.map().clone());
    must(walled.add_layers({.blocked = true}));
    std::vector<Rect> buildings;
    for (const Tile tile : must(wall_off(tiers, graph, pass, setup))) {
        buildings.push_back(Rect::at(tile));
        walled.blocked[tile] = blocked_by::obstacle;
    }
    const Regions regions = must(Regions::create(tiers, setup));
    Regions rebuilt = must(Regions::create(walled.tiers(), setup));
    bool seals = false;
    contest.run(
        {.job = "areas_seal",
         .ours = [&](Workspace& workspace) { seals = must(regions.would_seal(buildings, from, to, workspace)); },
         .peers = {{"our rebuild", [&] { must(rebuilt.update(walled.tiers(), everywhere, setup)); }}},
         .disagreement = [&](Workspace&) -> std::string {
             return seals == rebuilt.can_reach(from, to) ? "a rebuild says otherwise" : "";
         }});
}

void race_areas(Contest& contest) {
    const Tiers tiers = contest.map().tiers();
    Workspace scalar;
    must(scalar.set_backend(Backend::scalar));
    const AreaGraph expected = must(AreaGraph::create(tiers, scalar));
    AreaGraph graph;
    contest.run({.job = "areas",
                 .ours = [&](Workspace& workspace) { graph = must(AreaGraph::create(tiers, workspace)); },
                 .against_scalar = true,
                 .disagreement = [&](Workspace&) -> std::string {
                     const std::uint32_t* const found = graph.grid().row(0);
                     return std::equal(found, found + tiers.size.area(), expected.grid().row(0)) ? "" : "areas differ";
                 }});
    if (expected.passes().empty()) {
        return;
    }
    const auto wall_every_pass = [&](Workspace& workspace) {
        for (std::uint32_t pass = 0; pass < expected.passes().size(); ++pass) {
            keep(must(wall_off(tiers, expected, pass, workspace)).data());
        }
    };
    contest.run({.job = "areas_wall", .ours = wall_every_pass, .items = static_cast<double>(expected.passes().size())});
    race_sealing(contest, expected);
}

const Entry areas_entry{{"areas", "areas_wall", "areas_seal"}, Runs::on_route_maps, race_areas};

} // namespace
} // namespace elevation::bench
