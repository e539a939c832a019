#include <elevation/detail/base/digest.hpp>
#include <elevation/io.hpp>

#include "../../examples/skirmish.hpp"
#include "support/files.hpp"
#include "tiers/terrain_trials.hpp"

#if __has_include(<boost/graph/astar_search.hpp>)
#include "../../examples/boost_graph.hpp"

#include <boost/graph/astar_search.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#define ELEVATION_TEST_BOOST
#endif

namespace elevation::test {
namespace {

using example::Skirmish;

#if defined(ELEVATION_TEST_BOOST)
void check_boost_costs(const Map& map) {
    Workspace workspace;
    Layer<std::uint8_t> exits = bytes(map.size);
    must(bake_exits(map.tiers(), exits, workspace));
    const example::ExitsGraph graph{exits};
    Layer<std::uint32_t> ours = must(Layer<std::uint32_t>::create(map.size));
    Layer<std::uint32_t> theirs = must(Layer<std::uint32_t>::create(map.size));
    Random random{map.size.area()};
    for (int search = 0; search < 3; ++search) {
        Tile start{};
        do {
            start = random_tile(random, Rect::of(map.size));
        } while (exits[start] == 0);
        must(walk_distance(map.tiers(), {&start, 1}, ours, workspace));
        // With no visitor to stop it, A* settles every tile, whatever its goal.
        const example::EstimateTo estimate{graph, random_tile(random, Rect::of(map.size))};
        if (search < 2) {
            boost::astar_search(graph, graph.vertex_at(start), estimate,
                                boost::distance_map(theirs.cells().data()).visitor(boost::default_astar_visitor{}));
        } else {
            boost::dijkstra_shortest_paths(graph, graph.vertex_at(start), boost::distance_map(theirs.cells().data()));
        }
        CHECK(difference(ours.grid(), theirs.grid()) == same);
    }
}
#else
void check_boost_costs(const Map& /*map*/) { SKIP("Boost's headers are not installed"); }
#endif

/// Plays a part of a game, and checks that no ground unit takes an illegal step, and that nothing allocates.
void referee(const Map& map, std::int32_t ticks) {
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    Skirmish game;
    must(game.begin(map, workspace));
    REQUIRE(game.units().size() == 2000);
    memory.refuse_after = memory.allocations;
    std::size_t illegal = 0;
    for (std::int32_t tick = 0; tick < ticks; ++tick) {
        const std::vector<Skirmish::Unit> before{game.units().begin(), game.units().end()};
        const Map terrain = must(game.map().clone());
        must(game.tick(workspace));
        for (std::size_t i = 0; i < before.size(); ++i) {
            const Skirmish::Unit& unit = game.units()[i];
            const bool walked = !unit.flying && unit.eyes == before[i].eyes && unit.tile != before[i].tile;
            illegal += walked && !can_step(terrain.tiers(), before[i].tile, unit.tile) ? 1U : 0U;
        }
    }
    CHECK(illegal == 0);
    CHECK(game.tally().climbs > 100);
    CHECK(game.tally().towers > 0);
}

} // namespace

TEST_CASE("the state hash covers the integers of a map, and not how they are stored") {
    Map map = draw({"0b", "#3"});
    map.ramp[{1, 1}] = 200;
    const std::uint8_t documented[]{2, 0, 0, 0, 2, 0, 0, 0, 0, 3, 0, 1, 0, 0, 0, 1, 2, 0, 0, 0};
    CHECK(must(state_hash(map.tiers())) == detail::Digest::of(std::as_bytes(std::span{documented})));

    map = random_map(1, {1100, 3});
    const std::uint64_t hash = must(state_hash(map.tiers()));
    Strided<std::uint8_t> level{map.level};
    CHECK(must(state_hash({map.size, level.grid(), map.ramp, map.blocked, blocked_by::water})) == hash);
    const Layer<std::uint8_t> zeros = bytes(map.size);
    CHECK(must(state_hash({map.size, map.level})) == must(state_hash({map.size, map.level, zeros, zeros})));
    CHECK(must(state_hash({{3, 2}})) != must(state_hash({{2, 3}})));
    CHECK(fails(state_hash({{2, 2}, zeros}), ErrorCode::size_mismatch, "level is 1100 x 3"));
}

TEST_CASE("sight blockers and unbuildable tiles join the state hash only once they mark a tile") {
    Map map = draw({"00"});
    const Map bare = must(map.clone());
    must(map.add_layers({.sight_blockers = true, .unbuildable = true}));
    CHECK(must(state_hash(map.tiers())) == must(state_hash(bare.tiers())));
    CHECK_FALSE(must(first_difference(map.tiers(), bare.tiers())));
    map.unbuildable[{1, 0}] = 9;
    CHECK(must(first_difference(map.tiers(), bare.tiers())) == Tile{1, 0});
    map.sight_blockers[{0, 0}] = 200;
    CHECK(must(first_difference(bare.tiers(), map.tiers())) == Tile{0, 0});
    const std::uint8_t documented[]{2, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 'S', 1, 0, 'U', 0, 1};
    CHECK(must(state_hash(map.tiers())) == detail::Digest::of(std::as_bytes(std::span{documented})));
}

TEST_CASE("two maps that hash apart name the first tile where they differ") {
    const Map ours = random_map(2, {1100, 3});
    for (Layer<std::uint8_t> Map::*const layer :
         std::array<Layer<std::uint8_t> Map::*, 3>{&Map::level, &Map::ramp, &Map::blocked}) {
        Map theirs = must(ours.clone());
        CHECK_FALSE(must(first_difference(ours.tiers(), theirs.tiers())));
        for (const Tile tile : {Tile{2, 2}, Tile{1099, 1}}) {
            (theirs.*layer)[tile] = (theirs.*layer)[tile] == 0 ? 1 : 0;
            CHECK(must(first_difference(ours.tiers(), theirs.tiers())) == tile);
            CHECK(must(state_hash(ours.tiers())) != must(state_hash(theirs.tiers())));
        }
    }
    CHECK_FALSE(must(first_difference({{2, 1}}, draw({"00"}).tiers())));
    CHECK(fails(first_difference({{2, 1}}, {{1, 2}}), ErrorCode::size_mismatch, "2 x 1 and the other 1 x 2"));
}

TEST_CASE("Boost.Graph's path costs equal walk distance on made maps") {
    check_boost_costs(roomy_map(4, {70, 45}));
    check_boost_costs(must(generate({.seed = 4})));
}

TEST_CASE("Boost.Graph's path costs equal walk distance on the real maps") {
    for (const std::string& folder : entries_of(real_data("w3e"))) {
        CAPTURE(folder);
        check_boost_costs(must(load_map(folder + "/war3map.w3e")));
    }
}

TEST_CASE("in a skirmish no unit climbs a cliff, and no tick allocates") {
    referee(must(generate(Skirmish::usual_map)), 300);
}

TEST_CASE("a skirmish plays on a real map") { referee(must(load_map(real_data("w3e/LostTemple/war3map.w3e"))), 300); }

} // namespace elevation::test
