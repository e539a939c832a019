#include <elevation/tiers/clearance.hpp>
#include <elevation/tiers/coverage.hpp>
#include <elevation/tiers/exits.hpp>
#include <elevation/tiers/sight.hpp>
#include <elevation/tiers/state_hash.hpp>

#include "tiers/terrains.hpp"

namespace elevation::test {
namespace {

// The rule as docs/concepts.md and docs/movement.md give it, from the raw grids and with no call to the library's own.

bool can_stand(const Tiers& tiers, Tile tile) {
    const bool on_map = tile.x >= 0 && tile.y >= 0 && tile.x < tiers.size.width && tile.y < tiers.size.height;
    return on_map && (tiers.blocked.value_or(tile, 0) & tiers.stops) == 0;
}

/// Both tiles are open, and they share a level or are ramps one level apart.
bool can_pass(const Tiers& tiers, Tile a, Tile b) {
    const int climb = tiers.level.value_or(a, 0) - tiers.level.value_or(b, 0);
    const bool both_ramps = tiers.ramp.value_or(a, 0) != 0 && tiers.ramp.value_or(b, 0) != 0;
    return can_stand(tiers, a) && can_stand(tiers, b) && (climb == 0 || (both_ramps && (climb == 1 || climb == -1)));
}

/// Bit 0 is east, and the others follow anticlockwise. A diagonal also needs the four straight steps around its corner.
std::uint8_t exits_by_the_manual(const Tiers& tiers, Tile from) {
    constexpr Tile steps[8]{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    unsigned exits = 0;
    for (unsigned bit = 0; bit < 8; ++bit) {
        const Tile to{from.x + steps[bit].x, from.y + steps[bit].y};
        bool legal = can_pass(tiers, from, to);
        if (to.x != from.x && to.y != from.y) {
            for (const Tile beside : {Tile{to.x, from.y}, Tile{from.x, to.y}}) {
                legal = legal && can_pass(tiers, from, beside) && can_pass(tiers, beside, to);
            }
        }
        exits |= legal ? 1U << bit : 0U;
    }
    return static_cast<std::uint8_t>(exits);
}

void check_baking(const Tiers& tiers, Rect area = everywhere) {
    const Layer<std::uint8_t> before = must(Layer<std::uint8_t>::create(tiers.size, 0xA7));
    Layer<std::uint8_t> expected = must(Layer<std::uint8_t>::create(tiers.size));
    for_each_tile_of(tiers.size, [&](Tile tile) {
        expected[tile] = area.contains(tile) ? exits_by_the_manual(tiers, tile) : before[tile];
    });
    for (Workspace& workspace : every_backend()) {
        CAPTURE(tiers.size, area, name_of(workspace.backend()));
        Strided<std::uint8_t> exits{before};
        must(bake_exits(tiers, exits.grid(), workspace, area));
        CHECK(difference(exits.grid(), expected.grid()) == same);
        CHECK(exits.padding_is_intact());
    }
}

} // namespace

TEST_CASE("baked exits follow the rule in the manual on every back end") {
    for (const Size size : awkward_sizes()) {
        for (const std::int32_t patch : {1, 3}) {
            const Map map = random_map(size.area(), size, patch);
            check_baking(map.tiers());
            check_baking(StridedTiers{map.tiers()}.tiers().stopped_by(0x35));
        }
    }
    check_baking(maze(1, {67, 33}).tiers());
}

TEST_CASE("exits are baked with any of the grids absent") {
    const Map map = random_map(2, {70, 9});
    const Tiers all = map.tiers();
    const Grid<const std::uint8_t> none;
    for (int kept = 0; kept < 8; ++kept) {
        check_baking({all.size, kept % 2 == 1 ? all.level : none, kept % 4 >= 2 ? all.ramp : none,
                      kept >= 4 ? all.blocked : none});
    }
}

TEST_CASE("every pair of levels is baked by the rule, and 255 is not next to 0") {
    Map map = random_map(3, {512, 256});
    map.ramp.grid().fill(1);
    for_each_tile_of(map.size, [&](Tile tile) {
        map.level[tile] = static_cast<std::uint8_t>(tile.x % 2 == 0 ? tile.x / 2 : tile.y);
    });
    check_baking(map.tiers());
}

TEST_CASE("every corner of ramps and flats on four levels is baked by the rule") {
    Map map = random_map(3, {128, 128});
    map.blocked = {};
    for_each_tile_of(map.size, [&](Tile tile) {
        const std::int32_t kind = ((tile.y / 2 * 64 + tile.x / 2) >> (3 * (tile.y % 2 * 2 + tile.x % 2))) & 7;
        map.level[tile] = static_cast<std::uint8_t>(kind / 2);
        map.ramp[tile] = static_cast<std::uint8_t>(kind % 2);
    });
    check_baking(map.tiers());
}

TEST_CASE("exits stay right as the ground rises through every level") {
    Map map = random_map(4, {40, 512}, 2);
    for_each_tile_of(map.size, [&](Tile tile) {
        map.level[tile] = static_cast<std::uint8_t>(tile.x == 20 ? 0 : map.level[tile] + tile.y / 2);
    });
    check_baking(map.tiers());
}

TEST_CASE("baking an area writes that area alone") {
    const Map map = random_map(5, {140, 12});
    Random random{5};
    for (int i = 0; i < 40; ++i) {
        const Tile first{random.between(-3, 140), random.between(-3, 12)};
        check_baking(map.tiers(), Rect::at(first, {random.between(0, 130), random.between(1, 6)}));
    }
}

TEST_CASE("long rows are baked by the rule, whole and in part, low and high") {
    for (const std::int32_t width : {192, 193, 255, 256, 257, 290}) {
        Map map = random_map(6, {width, 6}, 2);
        check_baking(map.tiers());
        check_baking({map.size, map.level, map.ramp});
        check_baking(map.tiers(), {1, 1, width - 1, 5});
        check_baking(map.tiers(), {31, 0, width, 6});
        map.level[{width - 1, 3}] = static_cast<std::uint8_t>(map.level[{width - 2, 3}] + 64);
        check_baking(map.tiers());
    }
}

TEST_CASE("baking exits allocates nothing in a reserved workspace, and refuses a grid of the wrong size") {
    const Map map = random_map(6, {50, 20});
    Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(map.size));
    CountingAllocator counter;
    Workspace workspace{counter.hook()};
    must(workspace.reserve(bake_exits_scratch_bytes(map.size)));
    must(bake_exits(map.tiers(), exits, workspace));
    CHECK(counter.allocations == 1);
    CHECK(fails(bake_exits({.size = {50, 21}}, exits, workspace), ErrorCode::size_mismatch, "out is 50 x 20"));
}

TEST_CASE("nothing is baked over the terrain that it is read from") {
    Map map = random_map(3, {40, 9});
    const std::uint64_t before = must(state_hash(map.tiers()));
    const Tiers tiers = map.tiers();
    Workspace workspace;
    for (const Grid<std::uint8_t> out : {map.level.grid(), map.ramp.grid().flipped(), map.blocked.grid()}) {
        for (const Status& status :
             {bake_exits(tiers, out, workspace), bake_clearance(tiers, 4, out, workspace),
              bake_footprint_exits(tiers, 2, out, workspace), coverage(tiers, {}, out, workspace),
              reveal(tiers, Viewer{{3, 3}, 6 * sight_unit}, out, workspace)}) {
            CHECK(fails(status, ErrorCode::invalid_argument, "is the same memory as"));
        }
    }
    CHECK(must(state_hash(tiers)) == before);
}

TEST_CASE("exits may be baked beside the levels in one array, but not over any of them") {
    Layer<std::uint8_t> both = must(Layer<std::uint8_t>::create({16, 9}));
    const Tiers tiers{{8, 8}, both.grid().window({0, 0, 8, 8})};
    Workspace workspace;
    CHECK(fails(bake_exits(tiers, both.grid().window({7, 1, 15, 9}), workspace), ErrorCode::invalid_argument,
                "same memory as level"));
    must(bake_exits(tiers, both.grid().window({8, 0, 16, 8}), workspace));
    CHECK(both[{12, 4}] == 0xFF);
}

} // namespace elevation::test
