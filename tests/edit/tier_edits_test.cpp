#include <elevation/edit/tier_edits.hpp>
#include <elevation/formats/warcraft.hpp>
#include <elevation/surface/pick.hpp>
#include <elevation/tiers/crossing.hpp>
#include <elevation/tiers/straight_walk.hpp>

#include "support/files.hpp"
#include "tiers/terrain_trials.hpp"

#include <algorithm>
#include <filesystem>

namespace elevation::test {

TEST_CASE("a carved ramp opens a cliff, and a destroyed one closes it") {
    Map map = draw({"0011", //
                    "0011", //
                    "0022"});
    map.ramp = {};
    must(map.add_layers({.ramp = true}));
    map.blocked[{1, 1}] = blocked_by::cliff_face;
    map.blocked[{1, 2}] = blocked_by::cliff_face | blocked_by::obstacle;
    CHECK(fails(carve_ramp(map, {0, 0, 2, 3}), ErrorCode::impossible, "one level apart"));
    CHECK(fails(carve_ramp(map, {0, 0, 4, 1}), ErrorCode::impossible, "[0, 4) x [0, 1)"));
    CHECK(must(destroy_ramp(map, everywhere)).empty());

    CHECK(must(carve_ramp(map, {-9, 1, 9, 9})) == Rect{1, 1, 3, 3});
    CHECK(can_step(map.tiers(), {1, 1}, {2, 1}));
    CHECK(map.blocked[{1, 2}] == blocked_by::obstacle);
    CHECK(must(carve_ramp(map, {0, 1, 4, 3})).empty());
    CHECK(must(destroy_ramp(map, everywhere)) == Rect{1, 1, 3, 3});
    CHECK_FALSE(can_step(map.tiers(), {1, 1}, {2, 1}));
}

TEST_CASE("a ramp is carved through the whole of a thick cliff face, and a taller cliff keeps its own") {
    Map map = draw({"0000111133", //
                    "0000111133"});
    must(place_blocker(map, {1, 0, 9, 2}, blocked_by::cliff_face));
    CHECK(must(carve_ramp(map, {0, 0, 10, 1})) == Rect{1, 0, 7, 1});
    CHECK(can_walk_straight(map.tiers(), {0, 0}, {6, 0}));
    CHECK_FALSE(map.tiers().is_open({7, 0}));
    CHECK_FALSE(map.tiers().is_open({3, 1}));
}

TEST_CASE("an edit names the layer that it lacks, and layers are added all or none") {
    Map map;
    CHECK(fails(map.add_layers({.level = true}), ErrorCode::invalid_argument, "no tiles"));
    map.size = {6, 5};
    CHECK(must(remove_blocker(map, everywhere)).empty());
    CHECK(must(destroy_ramp(map, everywhere)).empty());
    CHECK(fails(set_level(map, everywhere, 0), ErrorCode::size_mismatch, "level is absent: first make that layer"));
    CHECK(fails(carve_ramp(map, everywhere), ErrorCode::size_mismatch, "ramp is absent: first make that layer"));
    CHECK(fails(place_blocker(map, everywhere), ErrorCode::size_mismatch, "blocked is absent: first make that layer"));

    CountingAllocator memory{.refuse_after = 1};
    CHECK(fails(map.add_layers({.level = true, .holes = true}, memory.hook()), ErrorCode::out_of_memory, "no memory"));
    CHECK((map.level.empty() && memory.live_bytes == 0));
    must(map.add_layers({.level = true}));
    must(set_level(map, everywhere, 3));
    must(map.add_layers({.level = true, .smooth = true, .holes = true}));
    CHECK((map.level[{5, 4}] == 3 && map.smooth.size() == Size{7, 6} && map.holes.size() == map.size));
    CHECK((map.ramp.empty() && map.blocked.empty()));
}

TEST_CASE("an edit reports just the tiles that it changed") {
    Map map;
    map.size = {6, 5};
    must(map.add_layers({.level = true, .blocked = true}));
    CHECK(must(set_level(map, everywhere, 0)).empty());
    CHECK(must(place_blocker(map, {6, 0, 9, 9}, blocked_by::water)).empty());
    CHECK(fails(set_level(map, everywhere, 256), ErrorCode::invalid_argument, "level is 256"));
    CHECK(must(set_level(map, {4, 3, 9, 9}, 255)) == Rect{4, 3, 6, 5});
    CHECK(must(set_level(map, {3, 3, 6, 5}, 255)) == Rect{3, 3, 4, 5});
    must(place_blocker(map, {0, 0, 2, 2}));
    must(place_blocker(map, {1, 1, 3, 3}, blocked_by::water));
    CHECK(must(remove_blocker(map, everywhere)) == Rect{0, 0, 2, 2});
    CHECK(map.tiers().is_open({0, 0}));
    CHECK_FALSE(map.tiers().is_open({1, 1}));

    map.size = {7, 5};
    CHECK(fails(place_blocker(map, everywhere), ErrorCode::size_mismatch, "level is 6 x 5"));
}

TEST_CASE("after any edits to levels and ramps, an updated pick index picks as a new one does") {
    Workspace workspace;
    Map map = roomy_map(2, {50, 41});
    PickIndex kept = must(PickIndex::create(map.surface(), workspace));
    Random random{2};
    int hits = 0;
    for (int edit = 0; edit < 80; ++edit) {
        const Rect dirty = random_edit(map, random);
        must(kept.update(map.surface(), dirty, workspace));
        const PickIndex fresh = must(PickIndex::create(map.surface(), workspace));
        for (int ray = 0; ray < 40 && !dirty.empty(); ++ray) {
            const Tile tile = random_tile(random, dirty.grown(2));
            const Point3 target{tile.x + 0.3, tile.y + 0.6, map.tiers().level_at(tile) + 0.1};
            const Vector3 back{random.between(-20, 20) + 0.5, random.between(-20, 20) + 0.5, 7};
            const Ray sight{target + back, target - (target + back)};
            const Picked expected = pick(map.surface(), fresh, sight);
            const Picked actual = pick(map.surface(), kept, sight);
            CAPTURE(edit, dirty, tile);
            REQUIRE(actual->kind == expected->kind);
            REQUIRE(actual->tile == expected->tile);
            hits += expected ? 1 : 0;
        }
    }
    CHECK(hits > 1000);
}

TEST_CASE("a face goes with its cliff, also from just outside the edit") {
    Map map = draw({"0000000", //
                    "0011002", //
                    "0000000"});
    must(place_blocker(map, {1, 0, 6, 3}, blocked_by::cliff_face));
    must(remove_blocker(map, {2, 1, 4, 2}, blocked_by::cliff_face));
    map.blocked[{1, 0}] |= blocked_by::obstacle;
    CHECK(must(set_level(map, {2, 1, 4, 2}, 3)) == Rect{2, 1, 4, 2});
    CHECK(must(set_level(map, {2, 1, 3, 2}, 0)) == Rect{1, 0, 3, 3});
    CHECK(map.tiers().is_open({1, 1}));
    CHECK(map.blocked[{1, 0}] == blocked_by::obstacle);
    CHECK_FALSE(map.tiers().is_open({2, 0}));

    // The face becomes the plateau's top, and the other cliff keeps its own.
    CHECK(must(set_level(map, {4, 1, 5, 2}, 3)) == Rect{4, 1, 5, 2});
    CHECK(map.tiers().is_open({4, 1}));
    CHECK_FALSE(map.tiers().is_open({5, 1}));
}

TEST_CASE("a steep slope stays blocked when no cliff goes") {
    Map map = draw({"00000"});
    must(place_blocker(map, {2, 0, 3, 1}, blocked_by::cliff_face));
    CHECK(must(set_level(map, everywhere, 0)).empty());
    must(set_level(map, {1, 0, 4, 1}, 1));
    CHECK_FALSE(map.tiers().is_open({2, 0}));
}

TEST_CASE("a cut that would open no route is refused, and changes nothing") {
    for (const std::string_view row : {"22433", "00133", "00#11"}) {
        Map map = draw({row});
        must(place_blocker(map, {1, 0, 4, 1}, blocked_by::cliff_face));
        const Map before = must(map.clone());
        CHECK(fails(carve_ramp(map, everywhere), ErrorCode::impossible, "would open no route"));
        CHECK(difference(map.ramp.grid(), before.ramp.grid()) == same);
        CHECK(difference(map.blocked.grid(), before.blocked.grid()) == same);
    }
    Map rocks = draw({"00#11"});
    CHECK(must(carve_ramp(rocks, everywhere, blocked_by::cliff_face)) == Rect{2, 0, 4, 1});
}

TEST_CASE("a cut passes a taller cliff that lies outside it, and a wide one may turn a corner") {
    Map map = draw({"03000", //
                    "00011"});
    must(place_blocker(map, {1, 0, 3, 1}, blocked_by::cliff_face));
    must(carve_ramp(map, {0, 0, 5, 1}));
    CHECK(can_walk_straight(map.tiers(), {0, 0}, {4, 0}));

    Map bend = draw({"00#4", //
                     "#011"});
    must(place_blocker(bend, {1, 0, 2, 2}, blocked_by::cliff_face));
    must(carve_ramp(bend, everywhere));
    CHECK((can_step(bend.tiers(), {0, 1}, {1, 1}) && can_step(bend.tiers(), {1, 0}, {2, 0})));
}

TEST_CASE("on the real maps, a cut through a face joins its ends or fails, and levelling leaves no face") {
    int routes = 0;
    for (const std::string& folder : entries_of(real_data("w3e"))) {
        CAPTURE(folder);
        const std::string wpm = folder + "/war3map.wpm";
        Map map = must(decode_w3e(file_bytes(folder + "/war3map.w3e"),
                                  std::filesystem::exists(wpm) ? file_bytes(wpm) : std::vector<std::byte>{}));
        const Map before = must(map.clone());
        const Tiers old = before.tiers();
        for (const Tile from : tiles_in(map.size)) {
            for (const Direction along : {Direction::east, Direction::north}) {
                Tile to = neighbour(from, along);
                if (!old.is_open(from) || old.is_open(to)) {
                    continue;
                }
                while (old.blocked.value_or(to, 0) == blocked_by::cliff_face) {
                    to = neighbour(to, along);
                }
                const Rect cut = Rect::at(from).joined(Rect::at(to));
                if (!old.is_open(to) || !carve_ramp(map, cut)) {
                    continue;
                }
                CAPTURE(cut);
                REQUIRE(can_walk_straight(map.tiers(), from, to));
                ++routes;
                for (Tile tile = from; cut.contains(tile); tile = neighbour(tile, along)) {
                    map.ramp[tile] = before.ramp[tile];
                    map.blocked[tile] = before.blocked[tile];
                }
            }
        }
        must(set_level(map, everywhere, 2));
        CHECK(std::count(map.blocked.cells().begin(), map.blocked.cells().end(), blocked_by::cliff_face) == 0);
    }
    CHECK(routes > 2000);
}

} // namespace elevation::test
