#include <elevation/tiers/distance.hpp>
#include <elevation/tiers/exits.hpp>
#include <elevation/tiers/flow.hpp>
#include <elevation/tiers/graph.hpp>
#include <elevation/tiers/regions.hpp>
#include <elevation/tiers/straight_walk.hpp>

#include "tiers/terrain_trials.hpp"
#include "tiers/terrains.hpp"

#include <queue>
#include <tuple>

namespace elevation::test {
namespace {

Layer<std::uint8_t> exits_to_edit(const Tiers& tiers) {
    Layer<std::uint8_t> exits = bytes(tiers.size);
    Workspace workspace;
    must(bake_exits(tiers, exits, workspace));
    return exits;
}

/// Dijkstra's algorithm with a heap, over the bits as they stand.
Layer<std::uint32_t> directed_costs(const std::vector<Tile>& sources, const WalkOptions& options) {
    const Grid<const std::uint8_t> exits = options.exits;
    Layer<std::uint32_t> costs = must(Layer<std::uint32_t>::create(exits.size(), UINT32_MAX));
    using Entry = std::tuple<std::uint32_t, std::int32_t, std::int32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap;
    for (const Tile source : sources) {
        heap.emplace(0, source.x, source.y);
    }
    while (!heap.empty()) {
        const auto [cost, x, y] = heap.top();
        heap.pop();
        if (cost > options.limit || costs[{x, y}] != UINT32_MAX) {
            continue;
        }
        costs[{x, y}] = cost;
        for (const Direction way : all_directions) {
            const Tile next = neighbour({x, y}, way);
            if (exits.contains(next) && costs[next] == UINT32_MAX &&
                (options.toward ? exits[next] & exit_bit(opposite(way)) : exits[{x, y}] & exit_bit(way)) != 0) {
                heap.emplace(cost + step_cost(way), next.x, next.y);
            }
        }
    }
    return costs;
}

/// Each tile's step is legal, and is as much nearer as it costs.
bool flows_to_goals(Grid<const std::uint8_t> flow, Grid<const std::uint8_t> exits, Grid<const std::uint32_t> costs) {
    bool right = true;
    for (const Tile tile : tiles_in(flow.size())) {
        const Steps steps = steps_from(flow, tile);
        right = right && (flow[tile] & ~exits[tile]) == 0 &&
                (steps.empty() ? costs[tile] == 0 || costs[tile] == UINT32_MAX
                               : costs[steps.front().to] + steps.front().cost == costs[tile]);
    }
    return right;
}

void check_directed(const std::vector<Tile>& sources, const WalkOptions& options) {
    const Size size = options.exits.size();
    const Layer<std::uint32_t> expected = directed_costs(sources, options);
    Layer<std::uint16_t> narrow = must(Layer<std::uint16_t>::create(size));
    for (const Tile tile : tiles_in(size)) {
        narrow[tile] = static_cast<std::uint16_t>(expected[tile]);
    }
    for (Workspace& workspace : every_backend()) {
        CAPTURE(size, options.limit, options.toward, name_of(workspace.backend()));
        Layer<std::uint32_t> wide = must(Layer<std::uint32_t>::create(size));
        Strided<std::uint16_t> out{must(Layer<std::uint16_t>::create(size))};
        must(walk_distance({.size = size}, sources, wide, workspace, options));
        must(walk_distance({.size = size}, sources, out.grid(), workspace, options));
        CHECK(difference(wide.grid(), expected.grid()) == same);
        CHECK(difference(out.grid(), narrow.grid()) == same);
        CHECK(out.padding_is_intact());
        if (options.toward) {
            Layer<std::uint8_t> flow = bytes(size);
            must(bake_flow_field(options.exits, wide, flow, workspace));
            CHECK(flows_to_goals(flow, options.exits, wide));
        }
    }
}

} // namespace

TEST_CASE("edited exits: a ledge is jumped down and never climbed") {
    Layer<std::uint8_t> level = bytes({40, 1});
    level.grid().window({0, 0, 20, 1}).fill(1);
    const Tiers tiers{.size = level.size(), .level = level};
    Layer<std::uint8_t> exits = exits_to_edit(tiers);
    exits[{19, 0}] |= exit_bit(Direction::east);
    const Tile top[]{{0, 0}};
    const Tile foot[]{{39, 0}};
    for (Workspace& workspace : every_backend()) {
        Layer<std::uint16_t> costs = must(Layer<std::uint16_t>::create(tiers.size));
        must(walk_distance(tiers, top, costs, workspace, {.exits = exits}));
        CHECK(costs[foot[0]] == 195);
        must(walk_distance(tiers, foot, costs, workspace, {.exits = exits}));
        CHECK(costs[top[0]] == unreachable<std::uint16_t>);
        must(walk_distance(tiers, foot, costs, workspace, {.exits = exits, .toward = true}));
        CHECK(costs[top[0]] == 195);
        CHECK(
            fails(Regions::create(exits, workspace), ErrorCode::invalid_argument, "(19, 0) to (20, 0) and none back"));
    }
    CHECK(can_walk_straight(exits, top[0], foot[0]));
    CHECK_FALSE(can_walk_straight(exits, foot[0], top[0]));
}

TEST_CASE("edited exits: random bytes give the directed distances and flow") {
    Random random{9};
    for (const Size size : {Size{1, 40}, Size{40, 1}, Size{17, 16}, Size{70, 33}}) {
        for (const unsigned kept : {0xFFU, 0x55U, 0x17U, 0xAAU}) {
            Layer<std::uint8_t> exits = bytes(size);
            for (std::uint8_t& bits : exits.cells()) {
                bits = static_cast<std::uint8_t>((random.next() | (random.below(2) == 0 ? 0 : random.next())) & kept);
            }
            std::vector<Tile> sources = random_tiles(kept, size, 4);
            sources.push_back(sources[0]);
            check_directed(sources, {.limit = kept == 0x55 ? 60 : UINT32_MAX - 1, .exits = exits});
            check_directed(sources, {.exits = exits, .toward = true});
        }
    }
}

TEST_CASE("edited exits: any one changed bit is noticed, wherever it is") {
    Random random{4};
    std::vector<Workspace> workspaces = every_backend();
    for (const Size size : {Size{2, 2}, Size{9, 3}, Size{66, 3}, Size{131, 4}}) {
        Layer<std::uint8_t> exits = exits_to_edit({.size = size});
        for (std::int32_t trial = 0; trial < 120; ++trial) {
            const Tile inside = random_tile(random, Rect::of(size));
            const Tile tile{trial % 3 == 0 ? (size.width - 1) * (trial % 2) : inside.x, inside.y};
            const Direction way = all_directions[random.below(8)];
            const Tile next = neighbour(tile, way);
            // Without both ends of a straight step, the diagonals beside it cut a corner.
            const bool both_ends = !is_diagonal(way) && size.contains(next) && random.below(2) == 0;
            const auto flip = [&] {
                exits[tile] ^= exit_bit(way);
                if (both_ends) {
                    exits[next] ^= exit_bit(opposite(way));
                }
            };
            flip();
            for (Workspace& workspace : workspaces) {
                CAPTURE(size, tile, next, both_ends, name_of(workspace.backend()));
                CHECK(Regions::create(exits, workspace).ok() == !size.contains(next));
            }
            flip();
        }
    }
}

TEST_CASE("edited exits: steps off the map lead nowhere, in corridors too") {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        const Size size{33 + 2 * static_cast<std::int32_t>(seed), 45 - 2 * static_cast<std::int32_t>(seed)};
        Layer<std::uint8_t> exits = exits_to_edit(maze(seed, size).tiers());
        for (const Tile tile : tiles_in(size)) {
            for (const Direction way : all_directions) {
                if (!size.contains(neighbour(tile, way)) && (seed % 4 == 0 || !is_diagonal(way))) {
                    exits[tile] |= exit_bit(way);
                }
            }
        }
        check_directed({{0, 0}}, {.exits = exits, .toward = seed % 2 == 0});
    }
}

TEST_CASE("edited exits: steps taken away at both ends give the same distances everywhere") {
    Random random{5};
    for (std::int32_t trial = 0; trial < 8; ++trial) {
        const Size size{40 + trial, 50 - trial};
        Layer<std::uint8_t> exits = exits_to_edit({.size = size});
        const auto cut = [&](Tile tile, unsigned number) {
            const Direction way = all_directions[number % 8];
            if (size.contains(tile) && size.contains(neighbour(tile, way))) {
                exits[tile] &= static_cast<std::uint8_t>(~exit_bit(way));
                exits[neighbour(tile, way)] &= static_cast<std::uint8_t>(~exit_bit(opposite(way)));
            }
        };
        for (const Tile tile : random_tiles(random.next(), size, 1500)) {
            const auto way = static_cast<unsigned>(random.below(8));
            cut(tile, way);
            if (way % 2 == 0 && trial != 0) {
                const Tile next = neighbour(tile, all_directions[way]);
                cut(tile, way + 1);
                cut(tile, way + 7);
                cut(next, way + 3);
                cut(next, way + 5);
            }
        }
        check_directed(random_tiles(1, size, 3), {.exits = exits, .toward = trial % 2 == 0});
    }
}

TEST_CASE("edited exits: regions refuse a one-way step, and stay as they were") {
    Layer<std::uint8_t> exits = exits_to_edit(draw({"0011", "0011"}).tiers());
    Workspace workspace;
    Regions regions = must(Regions::create(exits, workspace));
    exits[{2, 1}] |= exit_bit(Direction::south_west);
    CHECK(fails(regions.update(exits, Rect::at({2, 1}), workspace), ErrorCode::invalid_argument, "(2, 1) to (1, 0)"));
    exits[{1, 0}] |= exit_bit(Direction::north_east);
    CHECK(fails(regions.update(exits, Rect::at({1, 0}), workspace), ErrorCode::invalid_argument, "cuts a corner"));
    CHECK(regions.count() == 2);
}

TEST_CASE("any ramp byte but 0 is a ramp, at any level, on every back end") {
    Random random{6};
    for (const std::int32_t base : {0, 13, 29, 61, 125, 252}) {
        Map map = random_map(7, {70, 9});
        for (const Tile tile : tiles_in(map.size)) {
            map.level[tile] = static_cast<std::uint8_t>(random.below(30) == 0 ? 255 - base : map.level[tile] + base);
            map.ramp[tile] = static_cast<std::uint8_t>(random.below(3) == 0 ? 0 : 1U << random.below(8));
        }
        Layer<std::uint8_t> expected = bytes(map.size);
        for (const Tile tile : tiles_in(map.size)) {
            expected[tile] = exits_at(map.tiers(), tile);
        }
        for (Workspace& workspace : every_backend()) {
            Layer<std::uint8_t> exits = bytes(map.size);
            must(bake_exits(map.tiers(), exits, workspace));
            CHECK(difference(exits.grid(), expected.grid()) == same);
        }
    }
}

TEST_CASE("the manual's swimmer crosses water, and nothing else that is blocked") {
    Map map = draw({"00"});
    const Tiers swimmer = map.tiers().stopped_by(blocked_by::anything ^ blocked_by::water);
    for (unsigned reasons = 0; reasons < 256; ++reasons) {
        map.blocked[{1, 0}] = static_cast<std::uint8_t>(reasons);
        CHECK(can_step(swimmer, {0, 0}, {1, 0}) == (reasons == 0 || reasons == blocked_by::water));
    }
}

TEST_CASE("a straight walk tests its centre line, however close a cliff is") {
    const Map map = draw({"000100", "000000", "000000"});
    CHECK(can_walk_straight(map.tiers(), {0, 0}, {5, 2}));
}

} // namespace elevation::test
