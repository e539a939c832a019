#include <elevation/edit/tier_edits.hpp>
#include <elevation/tiers/clearance.hpp>
#include <elevation/tiers/crossing.hpp>
#include <elevation/tiers/exits.hpp>
#include <elevation/tiers/foundation.hpp>
#include <elevation/tiers/regions.hpp>

#include "tiers/terrain_trials.hpp"

#include <algorithm>
#include <map>

namespace elevation::test {
namespace {

/// Flood fill over all eight steps, from each open tile in turn.
template <class IsOpen, class CanStep>
Layer<std::uint32_t> flooded(Size size, IsOpen is_open, CanStep can_go) {
    Layer<std::uint32_t> ids = must(Layer<std::uint32_t>::create(size));
    std::uint32_t count = 0;
    for (const Tile seed : tiles_in(size)) {
        if (!is_open(seed) || ids[seed] != 0) {
            continue;
        }
        ids[seed] = ++count;
        for (std::vector<Tile> stack{seed}; !stack.empty();) {
            const Tile tile = stack.back();
            stack.pop_back();
            for (const Direction direction : all_directions) {
                const Tile next = neighbour(tile, direction);
                if (size.contains(next) && ids[next] == 0 && can_go(tile, direction)) {
                    ids[next] = count;
                    stack.push_back(next);
                }
            }
        }
    }
    return ids;
}

Layer<std::uint32_t> flooded(const Tiers& tiers) {
    return flooded(
        tiers.size, [&](Tile tile) { return tiers.is_open(tile); },
        [&](Tile tile, Direction direction) { return can_step(tiers, tile, neighbour(tile, direction)); });
}

Layer<std::uint32_t> flooded(Grid<const std::uint8_t> exits) {
    return flooded(
        exits.size(), [&](Tile tile) { return exits[tile] != 0; },
        [&](Tile tile, Direction direction) { return (exits[tile] & exit_bit(direction)) != 0; });
}

void require_ids(const Regions& regions, const Layer<std::uint32_t>& expected, Workspace& workspace) {
    Layer<std::uint32_t> asked = must(Layer<std::uint32_t>::create(expected.size()));
    for (const Tile tile : tiles_in(expected.size())) {
        asked[tile] = regions.region_at(tile);
    }
    REQUIRE(difference(asked.grid(), expected.grid()) == same);
    asked.grid().fill(77);
    Strided<std::uint32_t> written{asked};
    must(regions.write(written.grid(), workspace));
    REQUIRE(difference(written.grid(), expected.grid()) == same);
    REQUIRE(written.padding_is_intact());
    REQUIRE(regions.count() == *std::max_element(expected.cells().begin(), expected.cells().end()));
}

bool square_stands(const Tiers& tiers, Tile corner, std::int32_t side) {
    for (std::int32_t y = corner.y; y < corner.y + side; ++y) {
        for (std::int32_t x = corner.x; x < corner.x + side; ++x) {
            if (!tiers.is_open({x, y}) || (x > corner.x && !can_step(tiers, {x, y}, {x - 1, y})) ||
                (y > corner.y && !can_step(tiers, {x, y}, {x, y - 1}))) {
                return false;
            }
        }
    }
    return true;
}

std::uint8_t square_exits(const Tiers& tiers, Tile corner, std::int32_t side) {
    std::uint8_t exits = 0;
    if (!square_stands(tiers, corner, side)) {
        return exits;
    }
    for (const Direction direction : all_directions) {
        bool legal = square_stands(tiers, neighbour(corner, direction), side);
        for (std::int32_t i = 0; legal && i < side * side; ++i) {
            const Tile tile{corner.x + i % side, corner.y + i / side};
            legal = can_step(tiers, tile, neighbour(tile, direction));
        }
        exits |= legal ? exit_bit(direction) : std::uint8_t{0};
    }
    return exits;
}

} // namespace

TEST_CASE("regions equal a flood fill, number for number, on every back end") {
    std::vector<Size> sizes{awkward_sizes().begin(), awkward_sizes().end()};
    sizes.insert(sizes.end(), {{128, 128}, {1, 200}, {129, 129}});
    for (const Size size : sizes) {
        const Map map = random_map(size.area(), size, 1 + size.width % 9);
        Strided<std::uint8_t> level{map.level};
        Strided<std::uint8_t> blocked{map.blocked};
        for (const Tiers& tiers : {map.tiers(), Tiers{size}, Tiers{size, level.grid(), {}, blocked.grid(), 0x0F}}) {
            const Layer<std::uint32_t> expected = flooded(tiers);
            for (Workspace& workspace : every_backend()) {
                CAPTURE(size, name_of(workspace.backend()));
                require_ids(must(Regions::create(tiers, workspace)), expected, workspace);
            }
        }
    }
}

TEST_CASE("every tile of a chequerboard of cliffs is a region of its own") {
    Map map = random_map(1, {128, 65});
    for (const Tile tile : tiles_in(map.size)) {
        map.level[tile] = static_cast<std::uint8_t>((tile.x + tile.y) % 2);
    }
    Workspace workspace;
    const Regions regions = must(Regions::create(Tiers{map.size, map.level}, workspace));
    CHECK(regions.count() == map.size.area());
    CHECK(regions.region_at({5, 64}) == 64 * 128 + 6);
    CHECK_FALSE(regions.can_reach({0, 0}, {1, 1}));
    CHECK_FALSE(must(regions.would_seal({60, 60, 70, 65}, workspace)));
}

TEST_CASE("after any edits, exits, clearance and regions equal a rebuild") {
    constexpr std::int32_t limit = 5;
    constexpr std::int32_t side = 3;
    for (Workspace& workspace : every_backend()) {
        Random random{static_cast<std::uint64_t>(workspace.backend())};
        Map map = roomy_map(random.next(), {134, 70});
        const auto bake_all = [&](std::array<Layer<std::uint8_t>, 3>& grids) {
            must(bake_exits(map.tiers(), grids[0], workspace));
            must(bake_clearance(map.tiers(), limit, grids[1], workspace));
            must(bake_footprint_exits(map.tiers(), side, grids[2], workspace));
        };
        std::array<Layer<std::uint8_t>, 3> kept{bytes(map.size), bytes(map.size), bytes(map.size)};
        std::array<Layer<std::uint8_t>, 3> rebuilt{bytes(map.size), bytes(map.size), bytes(map.size)};
        bake_all(kept);
        Regions regions = must(Regions::create(map.tiers(), workspace));
        Regions for_tanks = must(Regions::create(kept[2], workspace));
        for (int edit = 0; edit < 50; ++edit) {
            const Rect dirty = random_edit(map, random);
            CAPTURE(name_of(workspace.backend()), edit, dirty);
            must(update_exits(map.tiers(), dirty, kept[0], workspace));
            must(update_clearance(map.tiers(), limit, dirty, kept[1], workspace));
            const Rect rewritten = must(update_footprint_exits(map.tiers(), side, dirty, kept[2], workspace));
            must(regions.update(map.tiers(), dirty, workspace));
            must(for_tanks.update(kept[2], rewritten, workspace));
            bake_all(rebuilt);
            for (std::size_t i = 0; i < kept.size(); ++i) {
                REQUIRE(difference(kept[i].grid(), rebuilt[i].grid()) == same);
            }
            require_ids(regions, flooded(map.tiers()), workspace);
            require_ids(for_tanks, flooded(rebuilt[2].grid()), workspace);
        }
    }
}

TEST_CASE("a click on an unreachable plateau goes to the nearest tile that can be reached") {
    Workspace workspace;
    const Map map = roomy_map(3, {200, 140});
    const Regions regions = must(Regions::create(map.tiers(), workspace));
    const Layer<std::uint32_t> ids = flooded(map.tiers());
    const std::vector<Tile> tiles = tiles_in(map.size);
    Random random{3};
    for (int order = 0; order < 200; ++order) {
        const Tile from = random_tile(random, Rect::of(map.size));
        const Tile target = random_tile(random, Rect::of(map.size).grown(order % 2 * 150));
        std::optional<Tile> nearest;
        std::int32_t least = INT32_MAX;
        for (const Tile tile : tiles) {
            const std::int32_t squared =
                (tile.x - target.x) * (tile.x - target.x) + (tile.y - target.y) * (tile.y - target.y);
            if (ids[tile] != 0 && ids[tile] == ids[from] && squared < least) {
                least = squared;
                nearest = tile;
            }
        }
        CAPTURE(from, target);
        REQUIRE(regions.nearest_reachable(from, target) == nearest);
    }
    const Regions flat = must(Regions::create(Tiers{{70, 70}}, workspace));
    CHECK(flat.nearest_reachable({1, 1}, {INT32_MAX, INT32_MIN}) == Tile{69, 0});
    CHECK_FALSE(flat.nearest_reachable({-1, 1}, {1, 1}));
}

TEST_CASE("a building seals a route exactly when placing it would") {
    Workspace workspace;
    Map map = roomy_map(8, {80, 72});
    const Regions regions = must(Regions::create(map.tiers(), workspace));
    const Layer<std::uint32_t> before = flooded(map.tiers());
    Random random{8};
    int sealed = 0;
    for (int trial = 0; trial < 300; ++trial) {
        const Rect footprint = random_area(random, map.size, 14);
        Map built = must(map.clone());
        must(place_blocker(built, footprint));
        const Layer<std::uint32_t> after = flooded(built.tiers());
        std::map<std::uint32_t, std::uint32_t> became;
        bool splits = false;
        for (const Tile tile : tiles_in(map.size)) {
            splits |= after[tile] != 0 && became.emplace(before[tile], after[tile]).first->second != after[tile];
        }
        CAPTURE(footprint);
        REQUIRE(must(regions.would_seal(footprint, workspace)) == splits);
        sealed += splits ? 1 : 0;
        const Tile from = random_tile(random, footprint.grown(3).clipped(Rect::of(map.size)));
        const Tile to = random_tile(random, footprint.grown(3).clipped(Rect::of(map.size)));
        REQUIRE(must(regions.would_seal(footprint, from, to, workspace)) ==
                (before[from] != 0 && before[from] == before[to] && (after[from] == 0 || after[from] != after[to])));
    }
    CHECK(sealed > 10);
    CHECK(sealed < 290);
    require_ids(regions, before, workspace);
}

TEST_CASE("regions answer off the map, refuse other maps, and lose nothing when memory runs out") {
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    Map map = draw({"000", "000"});
    for (std::size_t allowed = 0; allowed < 5; ++allowed) {
        memory.refuse_after = memory.allocations + allowed;
        CHECK(fails(Regions::create(map.tiers(), workspace, memory.hook()), ErrorCode::out_of_memory, "no memory"));
    }
    Workspace ample;
    Regions regions = must(Regions::create(map.tiers(), ample));
    const Rect dirty = must(place_blocker(map, {1, 0, 2, 2}));
    CHECK(fails(regions.update(map.tiers(), dirty, workspace), ErrorCode::out_of_memory, "no memory"));
    CHECK(fails(regions.would_seal(dirty, workspace), ErrorCode::out_of_memory, "no memory"));
    CHECK(regions.can_reach({0, 0}, {2, 0}));

    memory.refuse_after = memory.allocations + 1;
    must(workspace.reserve(Regions::scratch_bytes(map.size)));
    CHECK(must(regions.would_seal(dirty, workspace)));
    CHECK_FALSE(must(regions.would_seal(everywhere, workspace)));
    must(regions.update(map.tiers(), dirty, workspace));
    CHECK(regions.count() == 2);
    CHECK(regions.region_at({3, 0}) == no_region);
    CHECK_FALSE(regions.can_reach({-1, 0}, {-1, 0}));
    CHECK(fails(regions.update(Tiers{{4, 4}}, everywhere, workspace), ErrorCode::size_mismatch, "4 x 4"));
    CHECK(
        fails(regions.update(map.tiers().stopped_by(1), dirty, workspace), ErrorCode::invalid_argument, "stops is 1"));
    CHECK(fails(regions.update(map.level, dirty, workspace), ErrorCode::invalid_argument, "made from tiers"));
    CHECK(fails(regions.write({}, workspace), ErrorCode::size_mismatch, "out is absent"));

    const Regions moved = std::move(regions);
    CHECK(moved.can_reach({0, 0}, {0, 1}));
    CHECK(regions.region_at({0, 0}) == no_region); // NOLINT(bugprone-use-after-move)
    CHECK(fails(regions.update(map.tiers(), everywhere, workspace), ErrorCode::invalid_argument, "moved from"));
}

TEST_CASE("clearance and a big unit's exits equal trying every square, on every back end") {
    for (const Size size : awkward_sizes()) {
        const Map map = roomy_map(size.area(), size);
        Strided<std::uint8_t> blocked{map.blocked};
        const Tiers tiers{size, map.level, map.ramp, blocked.grid()};
        const std::int32_t side = 1 + size.width % 6;
        const std::int32_t limit = size.height % 2 == 0 ? max_footprint : side;
        Layer<std::uint8_t> clearance = bytes(size);
        Layer<std::uint8_t> exits = bytes(size);
        bool fits_agrees = true;
        for (const Tile tile : tiles_in(size)) {
            while (clearance[tile] < limit && square_stands(tiers, tile, clearance[tile] + 1)) {
                ++clearance[tile];
            }
            exits[tile] = square_exits(tiers, tile, side);
            fits_agrees &= fits(tiers, Rect::at(tile, {side, side})) == (clearance[tile] >= side);
        }
        CHECK(fits_agrees);
        for (Workspace& workspace : every_backend()) {
            CAPTURE(size, side, limit, name_of(workspace.backend()));
            Strided<std::uint8_t> out{map.level};
            must(bake_clearance(tiers, limit, out.grid(), workspace));
            CHECK(difference(out.grid(), clearance.grid()) == same);
            must(bake_footprint_exits(tiers, side, out.grid(), workspace));
            CHECK(difference(out.grid(), exits.grid()) == same);
            CHECK(out.padding_is_intact());
        }
    }
}

TEST_CASE("clearance on an open plain runs to the map's edge, and stops at 255") {
    const Tiers plain{{300, 270}};
    Layer<std::uint8_t> expected = bytes(plain.size);
    for (const Tile tile : tiles_in(plain.size)) {
        expected[tile] = static_cast<std::uint8_t>(std::min({300 - tile.x, 270 - tile.y, 255}));
    }
    for (Workspace& workspace : every_backend()) {
        Layer<std::uint8_t> out = bytes(plain.size);
        must(workspace.reserve(bake_clearance_scratch_bytes(plain.size)));
        must(bake_clearance(plain, max_footprint, out, workspace));
        CHECK(difference(out.grid(), expected.grid()) == same);
        CHECK(workspace.capacity() == bake_clearance_scratch_bytes(plain.size));
        CHECK(fails(bake_clearance(plain, 256, out, workspace), ErrorCode::invalid_argument, "limit is 256"));
        CHECK(fails(bake_footprint_exits(plain, 0, out, workspace), ErrorCode::invalid_argument, "side is 0"));
        CHECK(fails(bake_footprint_exits(Tiers{{2, 2}}, 2, out, workspace), ErrorCode::size_mismatch, "out is 300"));
    }
}

TEST_CASE("a tank takes a ramp as wide as itself, and no narrower") {
    const Map map = draw({"11111", //
                          "11111", //
                          "11111", //
                          "1bb11", //
                          "0aa00", //
                          "00000", //
                          "00000", //
                          "00000"});
    Workspace workspace;
    Layer<std::uint8_t> exits = bytes(map.size);
    for (const std::int32_t side : {1, 2, 3}) {
        must(bake_footprint_exits(map.tiers(), side, exits, workspace));
        const Regions regions = must(Regions::create(exits, workspace));
        CHECK(regions.can_reach({0, 0}, {2, 0}));
        CHECK(regions.can_reach({0, 0}, {0, 5}) == (side <= 2));
    }
}

TEST_CASE("a building that lets a soldier by may seal the way for a tank") {
    Map map = draw({"0000000", //
                    "0000000", //
                    "0000000"});
    Workspace workspace;
    Layer<std::uint8_t> exits = bytes(map.size);
    must(bake_footprint_exits(map.tiers(), 2, exits, workspace));
    const Regions tanks = must(Regions::create(exits, workspace));
    for (const std::int32_t row : {0, 1, 2}) {
        const Rect hut = Rect::at({3, row});
        Map built = must(map.clone());
        must(place_blocker(built, hut));
        must(bake_footprint_exits(built.tiers(), 2, exits, workspace));
        CHECK(must(Regions::create(exits, workspace)).can_reach({0, 0}, {5, 0}) == (row != 1));
        CHECK(must(tanks.would_seal({hut.x0 - 1, hut.y0 - 1, hut.x1, hut.y1}, workspace)) == (row == 1));
    }
}

TEST_CASE("a building needs open ground on one level, away from ramps") {
    const Map map = draw({"111111", //
                          "1111b1", //
                          "0000a0", //
                          "000000", //
                          "#00000"});
    const Tiers tiers = map.tiers();
    CHECK(foundation_of(tiers, Rect::at({1, 1}, {2, 2})) == Foundation::firm);
    CHECK(foundation_of(tiers, Rect::at({0, 3}, {3, 2})) == Foundation::firm);
    CHECK(foundation_of(tiers, Rect::at({2, 0}, {2, 2})) == Foundation::by_ramp);
    CHECK(foundation_of(tiers, Rect::at({0, 2}, {2, 2})) == Foundation::uneven);
    CHECK(foundation_of(tiers, Rect::at({0, 0}, {2, 2})) == Foundation::blocked);
    CHECK(foundation_of(tiers.stopped_by(blocked_by::water), Rect::at({0, 0}, {2, 2})) == Foundation::firm);
    CHECK(foundation_of(tiers, Rect::at({5, 0}, {2, 1})) == Foundation::off_map);
    CHECK(foundation_of(tiers, everywhere) == Foundation::off_map);
    CHECK(foundation_of(tiers, {}) == Foundation::off_map);
}

} // namespace elevation::test
