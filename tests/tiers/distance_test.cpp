#include <elevation/tiers/coverage.hpp>
#include <elevation/tiers/crossing.hpp>
#include <elevation/tiers/distance.hpp>
#include <elevation/tiers/exits.hpp>

#include "tiers/terrains.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

namespace elevation::test {
namespace {

constexpr std::uint32_t no_route = unreachable<std::uint32_t>;

/// Dijkstra's algorithm with a heap, over single steps.
Layer<std::uint32_t> dijkstra(const Tiers& tiers, const std::vector<Tile>& sources, std::uint32_t limit) {
    Layer<std::uint32_t> costs = must(Layer<std::uint32_t>::create(tiers.size, no_route));
    Layer<std::uint8_t> blocked = must(Layer<std::uint8_t>::create(tiers.size));
    for_each_tile_of(tiers.size, [&](Tile tile) { blocked[tile] = tiers.is_open(tile) ? 0 : 1; });
    const Tiers ground{tiers.size, tiers.level, tiers.ramp, blocked};
    using Entry = std::tuple<std::uint32_t, std::int32_t, std::int32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap;
    for (const Tile source : sources) {
        heap.emplace(0, source.x, source.y);
    }
    while (!heap.empty()) {
        const auto [cost, x, y] = heap.top();
        heap.pop();
        if (cost > limit || costs[{x, y}] != no_route) {
            continue;
        }
        costs[{x, y}] = cost;
        const std::uint8_t was = std::exchange(blocked[{x, y}], 0);
        for (std::int32_t dy = -1; dy <= 1; ++dy) {
            for (std::int32_t dx = -1; dx <= 1; ++dx) {
                if (can_step(ground, {x, y}, {x + dx, y + dy}) && costs[{x + dx, y + dy}] == no_route) {
                    heap.emplace(cost + (dx != 0 && dy != 0 ? 7 : 5), x + dx, y + dy);
                }
            }
        }
        blocked[{x, y}] = was;
    }
    return costs;
}

template <class Distance>
void check_against(const Layer<std::uint32_t>& wide, const Tiers& tiers, const std::vector<Tile>& sources,
                   const WalkOptions& options) {
    const Layer<Distance> before = must(Layer<Distance>::create(tiers.size, 3));
    Layer<Distance> expected = must(Layer<Distance>::create(tiers.size));
    bool fits = true;
    for_each_tile_of(tiers.size, [&](Tile tile) {
        fits = fits && (wide[tile] == no_route || wide[tile] < unreachable<Distance>);
        expected[tile] = static_cast<Distance>(wide[tile]);
    });
    for (Workspace& workspace : every_backend()) {
        CAPTURE(tiers.size, sources.size(), options.limit, sizeof(Distance), name_of(workspace.backend()));
        Strided<Distance> out{before};
        const Status status = walk_distance(tiers, sources, out.grid(), workspace, options);
        CHECK((fits ? static_cast<bool>(status) : fails(status, ErrorCode::too_large, "use 32 bits")));
        CHECK(difference(out.grid(), fits ? std::as_const(expected).grid() : before.grid()) == same);
        CHECK(out.padding_is_intact());
    }
}

void check_walk(const Tiers& tiers, const std::vector<Tile>& sources, const WalkOptions& options = {}) {
    const Layer<std::uint32_t> expected = dijkstra(tiers, sources, options.limit);
    check_against<std::uint16_t>(expected, tiers, sources, options);
    check_against<std::uint32_t>(expected, tiers, sources, options);
}

Layer<std::uint32_t> walk(const Tiers& tiers, const std::vector<Tile>& sources, const WalkOptions& options = {}) {
    Layer<std::uint32_t> costs = must(Layer<std::uint32_t>::create(tiers.size));
    Workspace workspace;
    must(walk_distance(tiers, sources, costs, workspace, options));
    return costs;
}

/// Mostly connected, so routes are long and wind.
Map rolling_map(std::uint64_t seed, Size size) {
    Map map = random_map(seed, size, 2 + static_cast<std::int32_t>(seed % 9));
    for (std::uint8_t& level : map.level.cells()) {
        level = level == 0 ? 1 : 0;
    }
    return map;
}

} // namespace

TEST_CASE("a straight step costs 5 and a diagonal 7") {
    const Layer<std::uint32_t> costs = walk({.size = {40, 40}}, {{1, 2}});
    CHECK(costs[{1, 2}] == 0);
    CHECK(costs[{39, 2}] == 38 * 5);
    CHECK(costs[{31, 32}] == 30 * 7);
    CHECK(costs[{5, 39}] == 4 * 7 + 33 * 5);
}

TEST_CASE("the way up a cliff is round by its ramp") {
    const Map map = draw({"111b2", "000a2"});
    const Layer<std::uint32_t> costs = walk(map.tiers(), {{0, 0}});
    CHECK(costs[{0, 1}] == 7 * 5);
    CHECK(costs[{4, 0}] == no_route);
}

TEST_CASE("walk distance equals Dijkstra's on random, narrow and strided maps") {
    for (const Size size : awkward_sizes()) {
        const Map rough = random_map(size.area(), size);
        const Map rolling = rolling_map(size.area(), size);
        check_walk(rough.tiers(), random_tiles(1, size, 1 + size.area() / 20));
        check_walk(StridedTiers{rolling.tiers()}.tiers(), random_tiles(2, size, 2));
        check_walk({.size = size}, {{size.width - 1, size.height - 1}});
    }
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        const Size size{60 + static_cast<std::int32_t>(seed), 77 - static_cast<std::int32_t>(seed)};
        check_walk(rolling_map(seed, size).tiers().stopped_by(seed % 2 == 0 ? 0xFF : 0x03),
                   random_tiles(seed, size, 1 + seed % 3));
    }
}

TEST_CASE("walk distance equals Dijkstra's in mazes") {
    for (const std::int32_t width : {1, 2, 3, 7}) {
        const Map map = maze(7, {101, 76}, width);
        check_walk(map.tiers(), {{0, 0}});
        check_walk(map.tiers(), random_tiles(3, map.size, 6));
    }
}

TEST_CASE("walk distance equals Dijkstra's where corridors loop, cross and open into rooms") {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        Map map = maze(seed, {92, 77});
        for (const Tile room : random_tiles(seed, map.size, 4)) {
            map.level.grid().window(Rect::at(room, {9, 6})).fill(0);
        }
        for (const Tile door : random_tiles(seed + 1, map.size, seed * seed * 40)) {
            map.level[{door.x, door.y & ~1}] = 0;
            map.level[{door.x & ~1, (door.y * 7) % 77}] = 0;
        }
        check_walk(map.tiers(), {{0, 0}, {90, 30}});
        check_walk(map.tiers(), {{44, 44}}, {.limit = static_cast<std::uint32_t>(200 + 37 * seed)});
    }
}

TEST_CASE("tiles beyond the limit are unreachable, and those at it are not") {
    const Map map = rolling_map(5, {90, 61});
    for (const std::uint32_t limit : {0U, 4U, 5U, 6U, 7U, 35U, 75U, 247U, 254U, 255U, 256U, 300U, 70000U}) {
        check_walk(map.tiers(), random_tiles(limit, map.size, 1 + limit % 3), {.limit = limit});
    }
    CHECK(walk({.size = {9, 1}}, {{0, 0}}, {.limit = 35})[{7, 0}] == 35);
    CHECK(walk({.size = {9, 1}}, {{0, 0}}, {.limit = 34})[{7, 0}] == no_route);
}

TEST_CASE("a route too long for 16 bits is an error, and never wraps") {
    check_walk({.size = {13107, 1}}, {{0, 0}});
    check_walk({.size = {1, 13108}}, {{0, 0}});
    for (const std::uint32_t limit : {65534U, 65536U, 65537U}) {
        check_walk({.size = {13108, 2}}, {{13107, 0}}, {.limit = limit});
    }
    const Map map = maze(8, {401, 401});
    const Layer<std::uint32_t> costs = walk(map.tiers(), {{0, 0}});
    CHECK(std::count_if(costs.cells().begin(), costs.cells().end(),
                        [](std::uint32_t cost) { return cost > 65535 && cost != no_route; }) > 0);
    check_walk(map.tiers(), {{0, 0}});
}

TEST_CASE("routes from a building start beside it, on the tiles that the rule allows") {
    const Map map = draw({"0011", "0##1", "0##1", "0000"});
    const std::vector<Tile> building{{1, 1}, {2, 1}, {1, 2}, {2, 2}};
    const Layer<std::uint32_t> costs = walk(map.tiers(), building);
    CHECK(costs[{2, 2}] == 0);
    CHECK(costs[{0, 1}] == 5);
    CHECK(costs[{0, 0}] == 7);
    CHECK(costs[{3, 0}] == 10);
    CHECK(costs[{3, 1}] == no_route);
    check_walk(map.tiers(), building);
}

TEST_CASE("with no source nothing is reached") { check_walk({.size = {20, 3}}, {}); }

TEST_CASE("exits baked beforehand give the same distances") {
    const Map map = rolling_map(6, {70, 50});
    Strided<std::uint8_t> exits{map.level};
    Workspace workspace;
    must(bake_exits(map.tiers(), exits.grid(), workspace));
    check_walk(map.tiers(), {{30, 30}, {35, 20}}, {.exits = exits.grid()});
    check_walk(map.tiers(), {{30, 30}, {35, 20}}, {.limit = 60, .exits = exits.grid()});

    // Steps off the map lead nowhere.
    exits.grid().fill(0xFF);
    check_walk({.size = map.size}, {{0, 0}}, {.exits = exits.grid()});
}

TEST_CASE("no route takes a short cut through exits that lead off the map") {
    for (std::uint64_t seed = 0; seed < 15; ++seed) {
        const Map map = rolling_map(seed, {60, 60});
        Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(map.size));
        Workspace workspace;
        must(bake_exits(map.tiers(), exits, workspace));
        const Rect part{3, 5, 34 + static_cast<std::int32_t>(seed), 36 + static_cast<std::int32_t>(seed * 7 % 15)};
        const Tiers whole = map.tiers();
        check_walk({part.size(), whole.level.window(part), whole.ramp.window(part), whole.blocked.window(part)},
                   random_tiles(seed, part.size(), 3), {.exits = exits.grid().window(part)});
    }
}

TEST_CASE("walk distance equals Dijkstra's where routes pass a place early and return late") {
    // The far side of the wall is reached at every remove from the near side's cost, up to several bytes' worth.
    Layer<std::uint8_t> level = must(Layer<std::uint8_t>::create({120, 14}));
    level.grid().window({0, 6, 117, 7}).fill(2);
    const Tiers tiers{.size = level.size(), .level = level};
    for (std::int32_t x = 0; x < 120; x += 7) {
        check_walk(tiers, {{x, 0}});
        check_walk(tiers, {{x, 13}}, {.limit = 700});
    }
}

TEST_CASE("a search with bad arguments or no memory says so, and writes nothing") {
    const Tiers flat{.size = {8, 8}};
    Layer<std::uint32_t> out = must(Layer<std::uint32_t>::create(flat.size, 3));
    const Layer<std::uint8_t> small = must(Layer<std::uint8_t>::create({7, 8}));
    const Tile sources[]{{1, 1}, {8, 0}};
    CountingAllocator counter{.refuse_after = 0};
    Workspace workspace{counter.hook()};
    CHECK(fails(walk_distance(flat, sources, out, workspace), ErrorCode::invalid_argument, "source 1 is at (8, 0)"));
    CHECK(fails(walk_distance(flat, {}, out, workspace, {.exits = small}), ErrorCode::size_mismatch, "exits is 7 x 8"));
    CHECK(fails(walk_distance({.size = {9, 9}}, {}, out, workspace), ErrorCode::size_mismatch, "out is 8 x 8"));
    CHECK(fails(walk_distance(flat, {sources, 1}, out, workspace), ErrorCode::out_of_memory, "scratch"));
    CHECK(std::count(out.cells().begin(), out.cells().end(), 3U) == 64);
}

TEST_CASE("walk distance and coverage allocate nothing in a reserved workspace") {
    for (const Size size : {Size{1, 300}, Size{90, 70}}) {
        Layer<std::uint32_t> costs = must(Layer<std::uint32_t>::create(size));
        Layer<std::uint8_t> weights = must(Layer<std::uint8_t>::create(size));
        const Tile sources[]{{0, 0}};
        for (const Workspace& model : every_backend()) {
            CountingAllocator counter;
            Workspace workspace{counter.hook()};
            must(workspace.set_backend(model.backend()));
            must(workspace.reserve(walk_distance_scratch_bytes(size)));
            must(walk_distance({.size = size}, sources, costs, workspace));
            CHECK(counter.allocations == 1);
            must(workspace.reserve(coverage_scratch_bytes(size)));
            must(coverage({.size = size}, sources, weights, workspace, {.outer = 65535}));
            CHECK(counter.allocations == 2);
        }
    }
}

TEST_CASE("dirt runs under obstacles and up a ramp, and never climbs a cliff") {
    const Map map = draw({"1111111", "0#ab111"});
    const Tile sources[]{{0, 0}};
    for (Workspace& workspace : every_backend()) {
        Layer<std::uint8_t> dirt = must(Layer<std::uint8_t>::create(map.size, 9));
        must(coverage(map.tiers(), sources, dirt, workspace, {.inner = 5, .outer = 25}));
        CHECK(std::vector<int>(dirt.cells().begin(), dirt.cells().end()) ==
              std::vector<int>{255, 255, 191, 128, 64, 0, 0, 0, 0, 0, 64, 38, 0, 0});
        CHECK(fails(coverage(map.tiers(), sources, dirt, workspace, {.inner = 20, .outer = 20}),
                    ErrorCode::invalid_argument, "outer is 20"));
    }
}

} // namespace elevation::test
