#include <elevation/io.hpp>
#include <elevation/tactics/areas.hpp>
#include <elevation/tiers/clearance.hpp>
#include <elevation/tiers/regions.hpp>

#include "support/files.hpp"
#include "tactics/wall_trial.hpp"
#include "tiers/terrains.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace elevation::test {
namespace {

/// Two rooms of 13 × 13, and between them three columns that are blocked but for `gap` rows in the middle.
Map two_rooms(std::int32_t gap, std::uint8_t reason = blocked_by::obstacle) {
    Map map;
    map.size = {29, 13};
    must(map.add_layers({.level = true, .ramp = true, .blocked = true}));
    map.blocked.grid().window({13, 0, 16, 13}).fill(reason);
    map.blocked.grid().window(Rect::at({13, 6 - gap / 2}, {3, gap})).fill(0);
    return map;
}

/// Bars of rock, and a hill with some ramps.
Map barred_ground(std::uint64_t seed, Size size) {
    Random random{seed};
    Map map;
    map.size = size;
    must(map.add_layers({.level = true, .ramp = true, .blocked = true}));
    for (std::size_t bar = 0; bar < size.area() / 28; ++bar) {
        const std::int32_t length = 1 + random.below(7);
        const Rect tiles = Rect::at(random_tile(random, size), bar % 2 == 0 ? Size{length, 1} : Size{1, length});
        (bar % 5 == 4 ? map.ramp : map.blocked).grid().window(tiles).fill(1);
    }
    map.level.grid().window(Rect::at(random_tile(random, size)).grown(4)).fill(1);
    return map;
}

std::vector<Tile> listed_tiles(const Buffer<Tile>& wall) { return {wall.begin(), wall.end()}; }

void check_areas_of(const Tiers& tiers, const AreaGraph& graph, const AreaOptions& options) {
    Layer<std::int32_t> depths = must(Layer<std::int32_t>::create(tiers.size, -1));
    std::uint32_t met = 0;
    std::size_t misplaced = 0;
    for_each_tile_of(tiers.size, [&](Tile first) {
        misplaced += graph.area_at(first).has_value() != tiers.is_open(first) ? 1U : 0U;
        if (!tiers.is_open(first) || depths[first] >= 0) {
            return;
        }
        REQUIRE(graph.area_at(first) == met); // So each area is in one piece, and they are in order.
        const std::vector<Tile> tiles =
            walk_within(tiers, {first}, depths, [&](Tile tile) { return graph.area_at(tile) == met; });
        Rect bounds{};
        for (const Tile tile : tiles) {
            bounds = bounds.joined(Rect::at(tile));
        }
        const Area& area = graph.areas()[met++];
        REQUIRE((area.tile_count == std::ssize(tiles) && area.bounds == bounds && is_among(tiles, area.centre)));
        REQUIRE((area.tile_count >= options.least_tiles || area.passes.empty()));
    });
    CHECK(misplaced == 0);
    CHECK(met == graph.areas().size());
}

/// The corner on the left hand of a step, or on its right.
Corner corner_beside(PassStep step, std::int32_t left) {
    return {(step.from.x + step.to.x + 1 - left * (step.to.y - step.from.y)) / 2,
            (step.from.y + step.to.y + 1 + left * (step.to.x - step.from.x)) / 2};
}

void check_passes_of(const Tiers& tiers, const AreaGraph& graph) {
    std::vector<std::array<std::int32_t, 4>> listed;
    std::vector<std::vector<std::uint32_t>> ways_out(graph.areas().size());
    for (std::uint32_t number = 0; number < graph.passes().size(); ++number) {
        const Pass& pass = graph.passes()[number];
        const Corner start = corner_beside(pass.steps[0], 1);
        Corner at = start;
        for (const PassStep step : pass.steps) {
            REQUIRE((graph.area_at(step.from) == pass.areas[0] && graph.area_at(step.to) == pass.areas[1] &&
                     corner_beside(step, 1) == at));
            at = corner_beside(step, -1);
            listed.push_back({step.from.x, step.from.y, step.to.x, step.to.y});
        }
        const auto sides_between = [](Corner a, Corner b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y); };
        REQUIRE((sides_between(start, pass.ends[0]) <= 2 && (sides_between(at, pass.ends[1]) <= 2 || at == start)));
        const double width = std::hypot(pass.ends[0].x - pass.ends[1].x, pass.ends[0].y - pass.ends[1].y);
        REQUIRE(std::abs(pass.width_256ths + 0.5 - 256 * width) < 0.501);
        ways_out[pass.areas[0]].push_back(number);
        ways_out[pass.areas[1]].push_back(number);
    }
    std::vector<std::array<std::int32_t, 4>> expected;
    for_each_tile_of(tiers.size, [&](Tile from) {
        for (const Tile to :
             {Tile{from.x - 1, from.y}, {from.x + 1, from.y}, {from.x, from.y - 1}, {from.x, from.y + 1}}) {
            if (graph.grid()[from] < graph.grid().value_or(to, 0) && can_step(tiers, from, to)) {
                expected.push_back({from.x, from.y, to.x, to.y});
            }
        }
    });
    std::sort(listed.begin(), listed.end());
    std::sort(expected.begin(), expected.end());
    CHECK((listed == expected));
    for (std::size_t area = 0; area < ways_out.size(); ++area) {
        REQUIRE(std::ranges::equal(ways_out[area], graph.areas()[area].passes));
    }
}

Regions regions_for(const Tiers& tiers, std::int32_t side, Workspace& workspace) {
    Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(tiers.size));
    must(bake_footprint_exits(tiers, side, exits, workspace));
    return must(side == 1 ? Regions::create(tiers, workspace) : Regions::create(exits.grid(), workspace));
}

/// With every pass walled off, the real crossing rule leaves each centre in a region of its own.
void check_walls_part_areas(const Tiers& tiers, const AreaGraph& graph, Workspace& workspace) {
    Layer<std::uint8_t> blocked = must(Layer<std::uint8_t>::copy_of(tiers.blocked));
    for (std::uint32_t pass = 0; pass < graph.passes().size(); ++pass) {
        for (const Tile tile : must(wall_off(tiers, graph, pass, workspace))) {
            blocked[tile] = 1;
        }
    }
    const Regions regions = regions_for({tiers.size, tiers.level, tiers.ramp, blocked}, graph.unit_side(), workspace);
    std::vector<std::uint32_t> found;
    for (const Area& area : graph.areas()) {
        found.push_back(regions.region_at(area.centre));
    }
    std::erase(found, no_region);
    std::sort(found.begin(), found.end());
    CHECK((std::adjacent_find(found.begin(), found.end()) == found.end()));
}

} // namespace

TEST_CASE("areas: a gap between trees, between lakes or in a cliff is a pass") {
    Map cliff = two_rooms(13);
    cliff.level.grid().window({15, 0, 29, 13}).fill(1);
    cliff.ramp.grid().window({14, 5, 16, 8}).fill(1);
    Workspace workspace;
    for (const Map& map : std::array<Map, 3>{two_rooms(3), two_rooms(3, blocked_by::water), std::move(cliff)}) {
        const AreaGraph graph = must(AreaGraph::create(map.tiers(), workspace));
        REQUIRE(graph.areas().size() == 2);
        REQUIRE(graph.passes().size() == 1);
        const Pass& pass = graph.passes()[0];
        CHECK(graph.areas()[0].centre == Tile{6, 6});
        CHECK(pass.width_256ths == 3 * 256);
        CHECK((pass.ends[0].y == 8 && pass.ends[1].y == 5 && pass.middle.y == 6));
        CHECK((pass.ends[0].x == 14 || pass.ends[0].x == 15));
        CHECK(must(wall_off(map.tiers(), graph, 0, workspace)).size() == 3);
    }
    const Map lakes = two_rooms(3, blocked_by::water);
    CHECK(must(AreaGraph::create(lakes.tiers().stopped_by(blocked_by::obstacle), workspace)).areas().size() == 1);
}

TEST_CASE("areas: each option decides what counts as a pass") {
    Workspace workspace;
    const auto passes = [&](const Map& map, AreaOptions options) {
        return must(AreaGraph::create(map.tiers(), workspace, options)).passes().size();
    };
    CHECK(passes(two_rooms(11), {}) == 0);
    CHECK(passes(two_rooms(7), {}) == 1);
    CHECK(passes(two_rooms(7), {.pass_percent = 50}) == 0);
    CHECK(passes(two_rooms(3), {.least_tiles = 200}) == 0);
    Map rock = two_rooms(13);
    rock.blocked.grid().window({13, 5, 16, 8}).fill(1);
    CHECK(passes(rock, {}) == 0);
    CHECK(passes(rock, {.ignored_side = 2}) == 2);
}

TEST_CASE("areas: a diagonal gap is measured straight across, and walled corner to corner") {
    Map map;
    map.size = {30, 30};
    must(map.add_layers({.blocked = true}));
    for_each_tile_of(map.size, [&](Tile tile) {
        map.blocked[tile] = tile.x + tile.y == 29 && (tile.x < 13 || tile.x > 16) ? 1 : 0;
    });
    Workspace workspace;
    const AreaGraph graph = must(AreaGraph::create(map.tiers(), workspace));
    REQUIRE(graph.passes().size() == 1);
    CHECK(graph.passes()[0].width_256ths == 1448); // 4√2 tiles.
    CHECK(listed_tiles(must(wall_off(map.tiers(), graph, 0, workspace))) ==
          std::vector<Tile>{{16, 13}, {15, 14}, {14, 15}, {13, 16}});
}

TEST_CASE("areas: a wall keeps off a ramp if asked, and counts the buildings that stand") {
    Map map = two_rooms(3);
    map.ramp.grid().window({13, 5, 16, 8}).fill(1);
    Workspace workspace;
    const AreaGraph graph = must(AreaGraph::create(map.tiers(), workspace));
    // Round the tiles that touch the ramp: five along its mouth, and one at each side.
    CHECK(must(wall_off(map.tiers(), graph, 0, workspace, {.firm_only = true})).size() == 7);
    CHECK(fails(wall_off(map.tiers(), graph, 0, workspace, {.reach = 1, .firm_only = true}), ErrorCode::impossible,
                "no wall on firm ground closes pass 0"));
    map.blocked.grid().window({13, 5, 14, 7}).fill(1);
    CHECK(listed_tiles(must(wall_off(map.tiers(), graph, 0, workspace))) == std::vector<Tile>{{14, 7}});
    map.blocked[{14, 7}] = 1;
    CHECK(must(wall_off(map.tiers(), graph, 0, workspace)).empty());
}

TEST_CASE("areas: they divide any map, and passes hold every step between them, on every back end") {
    std::vector<Workspace> workspaces = every_backend();
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        const Size size = std::array<Size, 4>{{{37, 29}, {1, 40}, {70, 9}, {3, 3}}}[seed % 4];
        const Map map = seed % 3 == 0 ? random_map(seed, size, 6) : barred_ground(seed, size);
        const AreaOptions options{99 - static_cast<std::int32_t>(seed), seed % 5 == 0 ? 1 : 12,
                                  static_cast<std::int32_t>(seed % 7)};
        CAPTURE(seed);
        const AreaGraph graph = must(AreaGraph::create(map.tiers(), workspaces[0], options));
        check_areas_of(map.tiers(), graph, options);
        check_passes_of(map.tiers(), graph);
        check_walls_part_areas(map.tiers(), graph, workspaces[0]);
        StridedTiers strided{map.tiers()};
        for (Workspace& workspace : workspaces) {
            const AreaGraph again = must(AreaGraph::create(strided.tiers(), workspace, options));
            CHECK(difference(again.grid(), graph.grid()) == same);
        }
    }
}

TEST_CASE("areas: a big unit has no pass that it cannot take, and a wall with gaps stops it") {
    Workspace workspace;
    const Map map = two_rooms(5);
    for (std::int32_t side = 1; side <= 6; ++side) {
        CAPTURE(side);
        const AreaGraph graph = must(AreaGraph::create(map.tiers(), workspace, {.least_tiles = 9, .unit_side = side}));
        REQUIRE(graph.areas().size() == 2);
        REQUIRE(graph.passes().size() == (side <= 5 ? 1 : 0));
        if (side <= 5) {
            const Pass& pass = graph.passes()[0];
            CHECK((pass.width_256ths == 5 * 256 && pass.ends[0].y == 9 && pass.ends[1].y == 4));
            CHECK(std::ssize(must(wall_off(map.tiers(), graph, 0, workspace))) == 5 / side);
        }
    }
    CHECK(must(AreaGraph::create(map.tiers(), workspace, {.unit_side = 14})).areas().empty());
    CHECK(must(AreaGraph::create(two_rooms(11).tiers(), workspace, {75, 1, 3, 8})).passes().empty());

    Map ramp = two_rooms(5);
    ramp.ramp.grid().window({13, 4, 16, 9}).fill(1);
    const AreaGraph graph = must(AreaGraph::create(ramp.tiers(), workspace, {.unit_side = 3}));
    for (const Tile tile : must(wall_off(ramp.tiers(), graph, 0, workspace, {.firm_only = true}))) {
        CHECK(foundation_of(ramp.tiers(), Rect::at(tile)) == Foundation::firm);
        ramp.blocked[tile] = 1;
    }
    CHECK_FALSE(regions_for(ramp.tiers(), 3, workspace).can_reach({2, 2}, {24, 2}));
    CHECK(regions_for(ramp.tiers(), 1, workspace).can_reach({2, 2}, {24, 2}));
    CHECK(must(wall_off(ramp.tiers(), graph, 0, workspace)).empty());
}

TEST_CASE("areas: a big unit's hold just its positions, and its passes just its steps between them") {
    Workspace workspace;
    std::size_t passes = 0;
    for (std::uint64_t seed = 0; seed < 9; ++seed) {
        CAPTURE(seed);
        const std::int32_t side = 2 + static_cast<std::int32_t>(seed % 3);
        const Map map = barred_ground(seed, {47, 38});
        const AreaGraph graph = must(AreaGraph::create(map.tiers(), workspace, {85, 6, 1, side}));
        Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(map.size));
        must(bake_footprint_exits(map.tiers(), side, exits, workspace));
        std::size_t wrong = 0;
        for (const Pass& pass : graph.passes()) {
            for (const PassStep step : pass.steps) {
                const bool onward = step.from.x < step.to.x || step.from.y < step.to.y;
                exits[onward ? step.from : step.to] ^=
                    exit_bit(step.from.y == step.to.y ? Direction::east : Direction::north);
                wrong += graph.area_at(step.from) != pass.areas[0] || graph.area_at(step.to) != pass.areas[1] ? 1U : 0U;
            }
        }
        for_each_tile_of(map.size, [&](Tile tile) {
            wrong += graph.area_at(tile).has_value() != fits(map.tiers(), Rect::at(tile, {side, side})) ? 1U : 0U;
            for (const Direction way : {Direction::east, Direction::north}) {
                const bool leaves = graph.area_at(tile) != graph.area_at(neighbour(tile, way));
                wrong += (exits[tile] & exit_bit(way)) != 0 && leaves ? 1U : 0U;
            }
        });
        CHECK(wrong == 0);
        check_walls_part_areas(map.tiers(), graph, workspace);
        passes += graph.passes().size();
    }
    CHECK(passes > 50);
}

TEST_CASE("areas: trying every wall finds none shorter, and none as short that is nearer") {
    Workspace workspace;
    std::array<int, 6> of_length{};
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        const Map map = barred_ground(seed, {26, 22});
        const AreaGraph graph = must(AreaGraph::create(map.tiers(), workspace, {85, 10, 0}));
        const WallOffOptions options{static_cast<std::int32_t>(seed % 5), seed % 3 == 0};
        for (std::uint32_t pass = 0; pass < graph.passes().size(); ++pass) {
            CAPTURE(seed, pass);
            WallTrial trial{map.tiers(), graph, graph.passes()[pass], options};
            const Result<Buffer<Tile>> wall = wall_off(map.tiers(), graph, pass, workspace, options);
            if (!wall) {
                trial.build(trial.tiles());
                REQUIRE_FALSE(trial.best_with(0));
                ++of_length[0];
            } else if (wall->size() < of_length.size()) {
                REQUIRE_FALSE(wall->empty());
                REQUIRE_FALSE(trial.best_with(wall->size() - 1));
                const std::optional<std::int32_t> nearest = trial.best_with(wall->size());
                REQUIRE(nearest == trial.build(*wall));
                REQUIRE(trial.best_with(0));
                ++of_length[wall->size()];
            }
        }
    }
    CAPTURE(of_length);
    CHECK(*std::min_element(of_length.begin(), of_length.end()) > 0);
}

TEST_CASE("areas: bad arguments and a lack of memory are errors, and the stated scratch is enough") {
    const Map map = two_rooms(3);
    Workspace workspace;
    const AreaGraph graph = must(AreaGraph::create(map.tiers(), workspace));
    constexpr ErrorCode invalid = ErrorCode::invalid_argument;
    CHECK(fails(AreaGraph::create(map.tiers(), workspace, {.pass_percent = 100}), invalid, "pass_percent is 100"));
    CHECK(fails(AreaGraph::create(map.tiers(), workspace, {.least_tiles = 0}), invalid, "least_tiles is 0"));
    CHECK(fails(AreaGraph::create(map.tiers(), workspace, {.ignored_side = -1}), invalid, "ignored_side is -1"));
    CHECK(fails(AreaGraph::create(map.tiers(), workspace, {.unit_side = 33}), invalid, "unit_side is 33"));
    CHECK(fails(wall_off(map.tiers(), graph, 1, workspace), invalid, "pass is 1"));
    CHECK(fails(wall_off(map.tiers(), graph, 0, workspace, {.reach = 65}), invalid, "reach is 65"));
    CHECK(fails(wall_off(Tiers{{5, 5}}, graph, 0, workspace), ErrorCode::size_mismatch, "5 x 5"));
    CHECK_FALSE(wall_off(map.tiers(), AreaGraph{}, 0, workspace).ok());
    CHECK_FALSE(graph.area_at({-1, 0}));
    CHECK(must(AreaGraph::create(draw({"##"}).tiers(), workspace)).areas().empty());

    CountingAllocator memory;
    for (std::size_t allowed = 0;; ++allowed) {
        memory.refuse_after = memory.allocations + allowed;
        Workspace starved{memory.hook()};
        const Result<AreaGraph> made = AreaGraph::create(map.tiers(), starved, {}, memory.hook());
        if (made && wall_off(map.tiers(), *made, 0, starved)) {
            break;
        }
        REQUIRE((made || made.error().code() == ErrorCode::out_of_memory));
    }
    CHECK(memory.live_bytes == 0);
    CountingAllocator scratch;
    Workspace reserved{scratch.hook()};
    must(reserved.reserve(AreaGraph::scratch_bytes({90, 70})));
    must(AreaGraph::create(maze(1, {90, 70}).tiers(), reserved));
    must(AreaGraph::create(maze(1, {90, 70}).tiers(), reserved, {.unit_side = 2}));
    CHECK(scratch.allocations == 1);
}

TEST_CASE("areas: with its levels erased, a StarCraft II map still shows its main bases") {
    Workspace workspace;
    int starts = 0;
    int matched = 0;
    for (const std::string& folder : entries_of(real_data("starcraft2"))) {
        CAPTURE(folder);
        const Map map = must(load_asc_tiers(folder + "/level.asc", folder + "/ramp.asc", folder + "/blocked.asc"));
        const Tiers erased{.size = map.size, .blocked = map.blocked};
        const AreaGraph graph = must(AreaGraph::create(erased, workspace));
        CHECK(graph.areas().size() <= 60);
        check_walls_part_areas(erased, graph, workspace);
        std::istringstream lines{file_text(folder + "/starts.txt")};
        for (Tile start; lines >> start.x >> start.y; ++starts) {
            // The main base is what the start reaches without changing level.
            Layer<std::int32_t> depths = must(Layer<std::int32_t>::create(map.size, -1));
            const std::vector<Tile> base = walk_within(map.tiers(), {start}, depths,
                                                       [&](Tile tile) { return map.level[tile] == map.level[start]; });
            const std::uint32_t area = graph.area_at(start).value();
            const std::ptrdiff_t both = std::ranges::count_if(base, [&](Tile t) { return graph.area_at(t) == area; });
            matched += 10 * both >= 7 * (std::ssize(base) + graph.areas()[area].tile_count - both) ? 1 : 0;
        }
    }
    CHECK(starts >= 18);
    CHECK(10 * matched >= 9 * starts);
}

TEST_CASE("areas: the walls of Warcraft III and Moving AI maps part their areas") {
    Workspace workspace;
    for (const char* name : {"w3e/LostTemple/war3map.w3e", "w3e/Scrimmage/war3map.w3e", "w3e/TerenasStand/war3map.w3e",
                             "movingai/den520d.map", "movingai/IceFloes.map"}) {
        CAPTURE(name);
        const Map map = must(load_map(real_data(name)));
        const AreaGraph graph = must(AreaGraph::create(map.tiers(), workspace));
        CHECK(graph.passes().size() >= 4);
        check_walls_part_areas(map.tiers(), graph, workspace);
    }
}

} // namespace elevation::test
