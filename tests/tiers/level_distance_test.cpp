#include <elevation/tiers/level_distance.hpp>

#include "tiers/terrains.hpp"

#include <algorithm>

namespace elevation::test {
namespace {

void check_by_brute_force(const Tiers& tiers, const std::vector<Tile>& sources, Rect area = everywhere) {
    const Layer<std::uint32_t> before = must(Layer<std::uint32_t>::create(tiers.size, 3));
    Layer<std::uint32_t> expected = must(Layer<std::uint32_t>::create(tiers.size, 3));
    for_each_tile_of(tiers.size, [&](Tile tile) {
        if (!area.contains(tile)) {
            return;
        }
        expected[tile] = unreachable<std::uint32_t>;
        for (const Tile source : sources) {
            if (tiers.level_at(source) == tiers.level_at(tile)) {
                const std::int32_t dx = source.x - tile.x;
                const std::int32_t dy = source.y - tile.y;
                expected[tile] = std::min(expected[tile], static_cast<std::uint32_t>(dx * dx + dy * dy));
            }
        }
    });
    for (Workspace& workspace : every_backend()) {
        CAPTURE(tiers.size, sources.size(), area, name_of(workspace.backend()));
        Strided<std::uint32_t> out{before};
        must(level_distance(tiers, sources, out.grid(), workspace, area));
        CHECK(difference(out.grid(), expected.grid()) == same);
        CHECK(out.padding_is_intact());
    }
}

} // namespace

TEST_CASE("distance by level crosses a chasm, and ignores the sources of other levels") {
    const Map map = draw({"2200223"});
    const Tile sources[]{{0, 0}, {3, 0}};
    Layer<std::uint32_t> out = must(Layer<std::uint32_t>::create(map.size));
    Workspace workspace;
    must(level_distance(map.tiers(), sources, out, workspace));
    CHECK(std::vector<std::uint32_t>(out.cells().begin(), out.cells().end()) ==
          std::vector<std::uint32_t>{0, 1, 1, 0, 16, 25, unreachable<std::uint32_t>});
}

TEST_CASE("distance by level equals brute force, from no sources to many") {
    for (const Size size : awkward_sizes()) {
        for (const std::size_t count : {0U, 1U, 9U, 300U}) {
            const Map map = random_map(count, size, count == 9 ? 3 : 20);
            check_by_brute_force(StridedTiers{map.tiers()}.tiers(), random_tiles(count, size, count));
        }
        check_by_brute_force({.size = size}, random_tiles(4, size, 20));
    }
    check_by_brute_force(maze(2, {99, 70}).tiers(), random_tiles(5, {99, 70}, 40));
}

TEST_CASE("distance by level is exact among all 256 levels, and where many sources tie") {
    Map map = random_map(1, {150, 50});
    for_each_tile_of(map.size, [&](Tile tile) { map.level[tile] = static_cast<std::uint8_t>(tile.x * 2 + tile.y); });
    check_by_brute_force(map.tiers(), random_tiles(6, map.size, 600));

    std::vector<Tile> ring;
    for_each_tile_of({131, 131}, [&](Tile tile) {
        if (((tile.x - 64) * (tile.x - 64) + (tile.y - 64) * (tile.y - 64)) / 50 == 72) {
            ring.push_back(tile);
        }
    });
    check_by_brute_force({.size = {131, 131}}, ring);
}

TEST_CASE("distance by level spans the widest and the tallest map") {
    check_by_brute_force({.size = {max_side, 2}}, {{0, 0}, {1, 1}});
    check_by_brute_force({.size = {2, max_side}}, {{1, max_side - 1}});
}

TEST_CASE("an area of distance by level sees the sources outside it") {
    const Map map = random_map(7, {120, 60}, 14);
    Random random{7};
    for (int i = 0; i < 20; ++i) {
        const Tile first{random.between(-9, 120), random.between(-9, 60)};
        check_by_brute_force(map.tiers(), random_tiles(8, map.size, 25),
                             Rect::at(first, {random.between(0, 90), random.between(1, 40)}));
    }
}

TEST_CASE("distance by level checks its sources, and allocates nothing in a reserved workspace") {
    const Map map = random_map(8, {30, 30});
    std::vector<Tile> sources = random_tiles(9, map.size, 500);
    Layer<std::uint32_t> out = must(Layer<std::uint32_t>::create(map.size));
    CountingAllocator counter;
    Workspace workspace{counter.hook()};
    must(workspace.reserve(level_distance_scratch_bytes(map.size, sources.size())));
    must(level_distance(map.tiers(), sources, out, workspace));
    CHECK(counter.allocations == 1);
    sources[3] = {-1, 0};
    CHECK(fails(level_distance(map.tiers(), sources, out, workspace), ErrorCode::invalid_argument,
                "source 3 is at (-1, 0)"));
}

} // namespace elevation::test
