#include <elevation/tiers/distance.hpp>
#include <elevation/tiers/exits.hpp>
#include <elevation/tiers/flow.hpp>
#include <elevation/tiers/graph.hpp>
#include <elevation/tiers/line_of_sight.hpp>
#include <elevation/tiers/plateau_graph.hpp>
#include <elevation/tiers/straight_walk.hpp>

#include "../../bench/peers/a_star.hpp"
#include "tiers/terrain_trials.hpp"

#include <iterator>
#include <set>

namespace elevation::test {
namespace {

static_assert(std::forward_iterator<Steps>);

Layer<std::uint8_t> exits_of(const Map& map) {
    Workspace workspace;
    Layer<std::uint8_t> exits = bytes(map.size);
    must(bake_exits(map.tiers(), exits, workspace));
    return exits;
}

/// Calls `visit(tile before, tile, part, parts)` for points close together along a line. They include every point at
/// which it meets a border, and each is asked about from just before and just after.
template <class Visit>
void sample_line(Tile from, Tile to, Visit visit) {
    const std::int32_t parts = 2 * std::max(std::abs(to.x - from.x), 1) * std::max(std::abs(to.y - from.y), 1);
    const auto tile_at = [&](std::int32_t half_parts) {
        return Tile{(from.x * 2 * parts + parts + (to.x - from.x) * half_parts) / (2 * parts),
                    (from.y * 2 * parts + parts + (to.y - from.y) * half_parts) / (2 * parts)};
    };
    for (std::int32_t part = 1; part < parts; ++part) {
        visit(tile_at(2 * part - 1), tile_at(2 * part + 1), part, parts);
    }
}

template <class Distance>
void check_flow(const Map& map, std::span<const Tile> goals) {
    Workspace walker;
    Layer<Distance> distance = must(Layer<Distance>::create(map.size));
    must(walk_distance(map.tiers(), goals, distance, walker, {.limit = 150}));
    Layer<std::uint8_t> expected = bytes(map.size);
    for (const Tile tile : tiles_in(map.size)) {
        for (const std::size_t number : {7U, 5U, 3U, 1U, 6U, 4U, 2U, 0U}) {
            const Tile next = neighbour(tile, all_directions[number]);
            if (can_step(map.tiers(), tile, next) && distance[tile] != unreachable<Distance> &&
                std::int64_t{distance[tile]} - distance[next] == (number % 2 == 0 ? 5 : 7)) {
                expected[tile] = static_cast<std::uint8_t>(1U << number);
            }
        }
    }
    const Layer<std::uint8_t> exits = exits_of(map);
    Strided<Distance> strided{distance};
    for (Workspace& workspace : every_backend()) {
        CAPTURE(map.size, name_of(workspace.backend()));
        Strided<std::uint8_t> flow{map.level};
        must(bake_flow_field(exits, strided.grid(), flow.grid(), workspace, {3, 0, 999, 999}));
        CHECK(flow.grid()[{0, 0}] == map.level[{0, 0}]);
        must(bake_flow_field(exits, strided.grid(), flow.grid(), workspace, {0, 0, 3, 999}));
        CHECK(difference(flow.grid(), expected.grid()) == same);
        CHECK(flow.padding_is_intact());
    }
}

} // namespace

TEST_CASE("a tile's steps are the legal ones, at 5 and 7, and never leave the map") {
    const Map map = random_map(3, {14, 11});
    const Layer<std::uint8_t> exits = exits_of(map);
    for (const Tile tile : tiles_in(map.size)) {
        std::vector<Step> expected;
        for (const Direction direction : all_directions) {
            if (const Tile to = neighbour(tile, direction); can_step(map.tiers(), tile, to)) {
                expected.push_back({to, direction, to.x != tile.x && to.y != tile.y ? 7U : 5U});
            }
        }
        for (const Steps steps : {steps_from(map.tiers(), tile), steps_from(exits, tile)}) {
            REQUIRE(std::vector<Step>(steps.begin(), steps.end()) == expected);
        }
    }
    const std::uint8_t every_way = 0xFF;
    CHECK(steps_from({&every_way, {1, 1}}, {0, 0}).empty());
    CHECK(steps_from(exits, {INT32_MAX, -1}).empty());
    CHECK(steps_from(map.tiers(), {INT32_MIN, INT32_MAX}).empty());
    CHECK(walk_estimate({1, 1}, {4, -9}) == 3 * 7 + 7 * 5);
    CHECK(walk_estimate({INT32_MIN, 0}, {INT32_MAX, 0}) == UINT32_MAX);
}

TEST_CASE("A* finds routes that cost the walk distance, and they straighten into legs that can be walked") {
    Workspace workspace;
    const Map map = roomy_map(12, {60, 50});
    const Layer<std::uint8_t> exits = exits_of(map);
    Layer<std::uint32_t> distance = must(Layer<std::uint32_t>::create(map.size));
    Random random{12};
    std::size_t tiles = 0;
    std::size_t waypoints = 0;
    for (int order = 0; order < 150; ++order) {
        const Tile start = random_tile(random, Rect::of(map.size));
        const Tile goal = random_tile(random, Rect::at(start).grown(16).clipped(Rect::of(map.size)));
        CAPTURE(start, goal);
        must(walk_distance(map.tiers(), {&start, 1}, distance, workspace));
        std::vector<Tile> path = example::find_path(exits, start, goal);
        REQUIRE(path.empty() == (start != goal && (!map.tiers().is_open(start) || distance[goal] == UINT32_MAX)));
        if (path.empty()) {
            continue;
        }
        std::uint32_t cost = 0;
        for (std::size_t i = 1; i < path.size(); ++i) {
            REQUIRE(can_step(map.tiers(), path[i - 1], path[i]));
            cost += walk_estimate(path[i - 1], path[i]);
        }
        REQUIRE(cost == distance[goal]);
        REQUIRE(walk_estimate(start, goal) <= cost);
        const std::span<const Tile> legs = straighten_path(map.tiers(), path);
        REQUIRE((legs.front() == start && legs.back() == goal));
        for (std::size_t i = 1; i < legs.size(); ++i) {
            REQUIRE(can_walk_straight(exits, legs[i - 1], legs[i]));
        }
        tiles += path.size();
        waypoints += legs.size();
    }
    CHECK(waypoints > 50);
    CHECK(waypoints < tiles / 2);
    CHECK(straighten_path(exits, {}).empty());
}

TEST_CASE("straight walks and lines of sight equal sampling the line finely, from either end") {
    const Map map = roomy_map(5, {30, 30});
    const Tiers tiers = map.tiers();
    const Layer<std::uint8_t> exits = exits_of(map);
    Random random{5};
    int walkable = 0;
    int clear = 0;
    for (int line = 0; line < 3000; ++line) {
        const Tile from = random_tile(random, Rect::of(map.size));
        const Tile to = random_tile(random, Rect::at(from).grown(7).clipped(Rect::of(map.size)));
        const SightHeights heights{static_cast<std::uint16_t>(64 * random.below(6)),
                                   static_cast<std::uint16_t>(64 * random.below(6))};
        bool walks = tiers.is_open(from);
        bool seen = true;
        sample_line(from, to, [&](Tile before, Tile after, std::int32_t part, std::int32_t parts) {
            walks &= before == after || can_step(tiers, before, after);
            const std::int32_t height = (map.level[from] * 256 + heights.eye_256ths) * (parts - part) +
                                        (map.level[to] * 256 + heights.target_256ths) * part;
            const auto hides = [&](Tile tile) {
                return tile != from && tile != to && map.level[tile] * 256 * parts > height;
            };
            seen &= !hides(before) && !hides(after) && !(hides({before.x, after.y}) && hides({after.x, before.y}));
        });
        CAPTURE(from, to);
        REQUIRE(can_walk_straight(tiers, from, to) == walks);
        REQUIRE(can_walk_straight(tiers, to, from) == walks);
        REQUIRE((from == to || can_walk_straight(exits, from, to) == walks));
        REQUIRE(line_of_sight(tiers, from, to, heights) == seen);
        REQUIRE(line_of_sight(tiers, to, from, {heights.target_256ths, heights.eye_256ths}) == seen);
        walkable += walks ? 1 : 0;
        clear += seen ? 1 : 0;
    }
    CHECK((walkable > 300 && clear > 300 && clear < 2700));
    CHECK_FALSE(can_walk_straight(Tiers{{9, 9}}, {0, 0}, {INT32_MIN, INT32_MAX}));
    CHECK_FALSE(line_of_sight(Tiers{{9, 9}}, {9, 0}, {0, 0}));
}

TEST_CASE("a ridge hides what is behind it, and a cliff's edge hides its foot") {
    const Map map = draw({"0020000", //
                          "2220000"});
    CHECK(line_of_sight(map.tiers(), {0, 1}, {2, 1}));
    CHECK_FALSE(line_of_sight(map.tiers(), {1, 1}, {3, 1}));
    CHECK(line_of_sight(map.tiers(), {2, 0}, {3, 0}));
    CHECK_FALSE(line_of_sight(map.tiers(), {1, 0}, {3, 0}));
    CHECK(line_of_sight(map.tiers(), {1, 0}, {6, 0}, {.eye_256ths = 256}));
    CHECK_FALSE(line_of_sight(draw({"01", "10"}).tiers(), {0, 1}, {1, 0}));
}

TEST_CASE("a flow field takes the first step of a shortest route to the nearest goal, on every back end") {
    for (const Size size : awkward_sizes()) {
        const Map map = roomy_map(size.area(), size);
        Random random{size.area()};
        std::vector<Tile> goals(1 + size.area() / 300);
        for (Tile& goal : goals) {
            goal = random_tile(random, Rect::of(size));
        }
        check_flow<std::uint16_t>(map, goals);
        check_flow<std::uint32_t>(map, goals);
    }
    Workspace workspace;
    Layer<std::uint8_t> exits = bytes({3, 3});
    const Layer<std::uint16_t> distance = must(Layer<std::uint16_t>::create({3, 3}));
    CHECK(fails(bake_flow_field(bytes({3, 2}), distance, exits, workspace), ErrorCode::size_mismatch,
                "distance is 3 x 3"));
    CHECK(fails(bake_flow_field(exits, distance, exits, workspace), ErrorCode::invalid_argument, "same memory"));
    Layer<std::uint16_t> reused = must(Layer<std::uint16_t>::create({3, 3}));
    const Grid<std::uint8_t> over_it{reinterpret_cast<std::uint8_t*>(reused.grid().row(0)), {3, 3}};
    CHECK(fails(bake_flow_field(exits, reused, over_it, workspace), ErrorCode::invalid_argument, "as distance"));
}

TEST_CASE("each ramp knows its width, foot and top, and the plateaus that it joins") {
    const Map map = draw({"1111111c22", //
                          "1bbb111b11", //
                          "0aaa000000", //
                          "000000aa0#"});
    Workspace workspace;
    PlateauGraph built = must(PlateauGraph::create(map.tiers(), workspace));
    const PlateauGraph graph = std::move(built);
    REQUIRE(graph.chokepoints().size() == 2);
    REQUIRE(graph.plateaus().size() == 4);
    const auto listed = [](std::span<const std::uint32_t> list) { return std::vector(list.begin(), list.end()); };

    const Chokepoint& wide = graph.chokepoints()[0];
    CHECK(std::vector(wide.tiles.begin(), wide.tiles.end()) ==
          std::vector<Tile>{{1, 1}, {2, 1}, {3, 1}, {1, 2}, {2, 2}, {3, 2}});
    CHECK((wide.width == 3 && wide.foot == Tile{2, 1} && wide.top == Tile{2, 2}));
    CHECK(listed(wide.plateaus) == std::vector<std::uint32_t>{0, 1});
    const Chokepoint& narrow = graph.chokepoints()[1];
    CHECK((narrow.width == 1 && narrow.foot == Tile{7, 2} && narrow.top == Tile{7, 3}));
    CHECK(listed(narrow.plateaus) == std::vector<std::uint32_t>{1, 2, 3});

    const Plateau& middle = graph.plateaus()[1];
    CHECK((middle.level == 1 && middle.area == 11 && middle.first == Tile{0, 2} && middle.bounds == Rect{0, 2, 7, 4}));
    CHECK(listed(middle.chokepoints) == std::vector<std::uint32_t>{0, 1});
    CHECK(graph.plateau_at({6, 0}) == 0U); // Flagged, but it leads nowhere.
    CHECK(graph.chokepoint_at({7, 3}) == 1U);
    CHECK_FALSE((graph.plateau_at({7, 3}) || graph.plateau_at({9, 0}) || graph.chokepoint_at({-1, 0})));
    CHECK_FALSE(built.plateau_at({0, 0})); // NOLINT(bugprone-use-after-move)

    const PlateauGraph stairs = must(PlateauGraph::create(draw({"abbc2", "abb12", "ab112"}).tiers(), workspace));
    REQUIRE(stairs.chokepoints().size() == 1);
    CHECK(stairs.chokepoints()[0].width == 1);
    CHECK(stairs.chokepoints()[0].foot == Tile{0, 1});
    CHECK(stairs.chokepoints()[0].top == Tile{3, 2});
}

TEST_CASE("every step stays in one plateau or chokepoint, or follows a link of the graph") {
    Workspace workspace;
    const Map map = random_map(9, {50, 40}, 4);
    const PlateauGraph graph = must(PlateauGraph::create(map.tiers(), workspace));
    using Links = std::set<std::pair<std::uint32_t, std::uint32_t>>;
    Links walked;
    for (const Tile tile : tiles_in(map.size)) {
        const std::optional<std::uint32_t> plateau = graph.plateau_at(tile);
        const std::optional<std::uint32_t> ramp = graph.chokepoint_at(tile);
        REQUIRE(plateau.has_value() + ramp.has_value() == (map.tiers().is_open(tile) ? 1 : 0));
        REQUIRE((!plateau || graph.plateaus()[*plateau].level == map.level[tile]));
        for (const Step step : Steps{tile, static_cast<std::uint8_t>(exits_at(map.tiers(), tile) & 0x55)}) {
            const std::optional<std::uint32_t> next = graph.plateau_at(step.to);
            if (ramp && next) {
                walked.emplace(*ramp, *next);
            } else {
                REQUIRE((ramp ? graph.chokepoint_at(step.to) == ramp : !next || next == plateau));
            }
        }
    }
    Links from_ramps;
    Links from_plateaus;
    for (std::uint32_t ramp = 0; ramp < graph.chokepoints().size(); ++ramp) {
        for (const std::uint32_t plateau : graph.chokepoints()[ramp].plateaus) {
            from_ramps.emplace(ramp, plateau);
        }
    }
    for (std::uint32_t plateau = 0; plateau < graph.plateaus().size(); ++plateau) {
        for (const std::uint32_t ramp : graph.plateaus()[plateau].chokepoints) {
            from_plateaus.emplace(ramp, plateau);
        }
    }
    CHECK(walked.size() > 40);
    CHECK((from_ramps == walked && from_plateaus == walked));

    CountingAllocator memory{.refuse_after = 0};
    for (; !PlateauGraph::create(map.tiers(), workspace, memory.hook()); ++memory.refuse_after) {
        REQUIRE(memory.live_bytes == 0);
        memory.allocations = 0;
    }
    CHECK(memory.refuse_after > 4);
}

} // namespace elevation::test
