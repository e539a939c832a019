#include <elevation/move/reachability.hpp>
#include <elevation/tiers/exits.hpp>

#include "move/journeys.hpp"

namespace elevation::test {
namespace {

/// Compares the answers from a few places to all with Dijkstra's. Returns how many of those routes go one way only.
std::size_t expect_plain_reach(Reachability& reach, const RandomLand& land, Random& random, int trials) {
    const Mover mover = land.mover();
    const std::vector<PlainEdge> edges = plain_edges(mover);
    std::size_t wrong = 0;
    std::size_t one_way = 0;
    for (int trial = 0; trial < trials; ++trial) {
        const Place from = trial == 0 ? land.list[0].from : land.any_place(random);
        const std::vector<std::uint64_t> out = plain_costs(edges, mover.place_count(), {mover.number_of(from)});
        const std::vector<std::uint64_t> back = plain_costs(edges, mover.place_count(), {mover.number_of(from)}, true);
        for (std::uint32_t number = 0; number < mover.place_count(); ++number) {
            const Place to = mover.place_at(number);
            const bool goes = out[number] != no_route;
            const bool returns = back[number] != no_route;
            wrong += reach.can_reach(from, to) != goes || reach.can_reach(to, from) != returns ||
                             reach.can_go_and_return(from, to) != (goes && returns)
                         ? 1U
                         : 0U;
            one_way += goes != returns ? 1U : 0U;
        }
    }
    CHECK(wrong == 0);
    return one_way;
}

TEST_CASE("what can be reached over one-way steps, links and decks is what Dijkstra reaches") {
    std::size_t one_way = 0;
    std::vector<Workspace> backends = every_backend();
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        CAPTURE(seed);
        const RandomLand land{seed, {.size = {26, 19}, .patch = 4, .side = seed < 4 ? 1 : 2, .decks = 4, .links = 60}};
        Reachability reach = must(Reachability::create(land.mover(), backends[seed % backends.size()]));
        Random random{seed};
        one_way += expect_plain_reach(reach, land, random, 4);
    }
    CHECK(one_way > 1000);
}

TEST_CASE("reachability follows edits to tiles, to single steps and to links") {
    RandomLand land{9, {.size = {70, 10}, .patch = 5, .links = 40}};
    Workspace workspace;
    Reachability reach = must(Reachability::create(land.mover(), workspace));
    Random random{1};
    for (int edit = 0; edit < 12; ++edit) {
        CAPTURE(edit);
        const Place at = land.any_place(random);
        const auto deck = static_cast<std::size_t>(at.deck);
        const Tile origin = land.floors[deck].origin;
        Rect dirty = Rect::at(land.floors[deck].local(at.tile), {2, 6});
        if (edit % 2 == 0) {
            land.maps[deck].blocked.grid().window(dirty).fill(static_cast<std::uint8_t>(edit % 4));
            dirty = must(update_footprint_exits(land.maps[deck].tiers(), 1, dirty, land.exits[deck], workspace));
        } else {
            for_each_tile_of(dirty.clipped(Rect::of(land.maps[deck].size)).size(), [&](Tile offset) {
                land.exits[deck][{dirty.x0 + offset.x, dirty.y0 + offset.y}] &=
                    static_cast<std::uint8_t>(random.next());
            });
        }
        must(reach.update(land.mover(), Rect::at({origin.x + dirty.x0, origin.y + dirty.y0}, dirty.size()), workspace));
        const Link added[]{{land.any_place(random), land.any_place(random)}};
        must(reach.update(land.mover(), must(land.links.add(added, workspace)), workspace));
        land.list[0].from = at;
        expect_plain_reach(reach, land, random, 2);
    }
}

TEST_CASE("of many jumps off one cliff, reachability finds the next when an edit takes one away or parts it") {
    // A ledge along row 1 overlooks row 0. Only its far east end joins it to the strip along row 3.
    constexpr Size size{200, 4};
    Map map;
    map.size = size;
    must(map.add_layers({.level = true, .blocked = true}));
    map.level.grid().window({0, 1, 200, 4}).fill(1);
    map.blocked.grid().window({0, 2, 199, 3}).fill(blocked_by::obstacle);
    Workspace workspace;
    Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(size));
    must(bake_exits(map.tiers(), exits, workspace));
    const Tile ledge{5, 1};
    const Tile strip{5, 3};
    const Tile below{100, 0};
    const Link jumps[]{{ledge, below}, {Tile{6, 1}, Tile{101, 0}}, {strip, Tile{102, 0}}};
    Links links = must(Links::create(size, jumps));
    const Mover mover{.ground = {map.tiers(), exits}, .links = &links};
    Reachability reach = must(Reachability::create(mover, workspace));
    const auto set_blocked = [&](Tile tile, std::uint8_t reason) {
        map.blocked[tile] = reason;
        must(reach.update(mover, must(update_exits(map.tiers(), Rect::at(tile), exits, workspace)), workspace));
    };
    const auto remove_jump = [&](Tile from) {
        must(reach.update(mover, must(links.replace(link_kind::plain, Rect::at(from), {}, workspace)), workspace));
    };

    set_blocked({199, 2}, blocked_by::obstacle);
    CHECK(!reach.can_reach(strip, ledge));
    CHECK(reach.can_reach(strip, below));
    CHECK(reach.can_reach(ledge, below));
    remove_jump(strip);
    CHECK(!reach.can_reach(strip, below));
    set_blocked(below, blocked_by::obstacle);
    CHECK(reach.can_reach(ledge, Tile{150, 0}));
    CHECK(!reach.can_reach(ledge, Tile{50, 0}));
    remove_jump({6, 1});
    CHECK(!reach.can_reach(ledge, Tile{150, 0}));
    set_blocked(below, 0);
    CHECK(reach.can_reach(ledge, Tile{50, 0}));
    CHECK(!reach.can_go_and_return(ledge, below));
}

TEST_CASE("reachability knows no place that does not exist, and no other floors") {
    const RandomLand land{1, {}};
    Workspace workspace;
    Reachability reach = must(Reachability::create(land.mover(), workspace));
    for (const Place nowhere : {Place{{-1, 0}}, Place{{0, 0}, 3}, Place{{0, 0}, -1}}) {
        CHECK(!reach.can_reach(nowhere, nowhere));
        CHECK(!reach.can_go_and_return(Tile{1, 1}, nowhere));
    }
    CHECK(fails(reach.update({land.floors[0]}, {}, workspace), ErrorCode::size_mismatch, "floors"));
    Reachability unmade;
    CHECK(!unmade.can_reach({}, {}));
    CHECK(!unmade.update(land.mover(), {}, workspace).ok());
}

} // namespace
} // namespace elevation::test
