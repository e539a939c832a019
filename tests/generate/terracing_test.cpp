#include <elevation/generate/footprint.hpp>
#include <elevation/generate/masks.hpp>
#include <elevation/generate/terraces.hpp>
#include <elevation/generate/terracing.hpp>
#include <elevation/io.hpp>
#include <elevation/surface/height.hpp>
#include <elevation/surface/pick.hpp>
#include <elevation/tiers/crossing.hpp>

#include "generate/fields.hpp"
#include "generate/promises.hpp"
#include "support/files.hpp"

#include <set>

namespace elevation::test {
namespace {

template <class Function>
Map heightmap_of(Size size, Function height) {
    Map map;
    map.size = size;
    map.smooth = tabulate<float, Corner>(size.corners(), height);
    return map;
}

Map terraced(const Map& relief, const TerracingOptions& options) {
    Workspace workspace;
    return must(terrace(relief.surface(), workspace, options));
}

std::size_t count_levels(const Map& map) {
    std::set<int> levels;
    first_against(map.size, [&](int x, int y) {
        if (map.tiers().is_open({x, y})) {
            levels.insert(map.level[{x, y}]);
        }
        return true;
    });
    return levels.size();
}

void check_playable(const Map& relief, const Map& map) {
    Workspace workspace;
    Layer<std::uint8_t> eroded = must(Layer<std::uint8_t>::copy_of(map.level));
    must(erode_terraces(eroded, workspace));
    CHECK(difference(eroded.grid(), map.level.grid()) == same);
    CHECK(count_regions(map.tiers()) == count_regions({.size = map.size, .blocked = map.blocked}));

    const PickIndex index = must(PickIndex::create(map.surface(), workspace));
    CHECK(first_against({40, 40}, [&](int x, int y) {
              const Point2 at{(x + 0.37) * map.size.width / 40, (y + 0.61) * map.size.height / 40};
              const Height was = height_at(relief.surface(), at);
              const Picked picked = pick(map.surface(), index, {{at.x, at.y, 1e5}, {0, 0, -1}});
              if (!was) {
                  return !picked && !map.tiers().is_open({static_cast<int>(at.x), static_cast<int>(at.y)});
              }
              return picked && is_close(picked->point.z, was.z, map.tier_height / 2 + 0.01);
          }) == nowhere);
}

using Derive = Status (*)(const Surface&, const Water&, Grid<std::uint8_t>, const MaskOptions&);

/// The south row of a mask.
std::vector<int> derived(Derive derive, const Map& map, const Water& water = {}, const MaskOptions& options = {}) {
    Layer<std::uint8_t> out = must(Layer<std::uint8_t>::create(map.size, 99));
    must(derive(map.surface(), water, out, options));
    return {out.grid().row(0), out.grid().row(0) + map.size.width};
}

} // namespace

TEST_CASE("an even slope becomes equal terraces, level at each cliff and untouched between") {
    const Map relief = heightmap_of({80, 8}, [](int x, int) { return x * 0.1; });
    const Map map = terraced(relief, {.levels = 4, .tier_height = 1.0F});
    CHECK(first_against(map.size, [&](int x, int y) { return map.level[{x, y}] == x / 20; }) == nowhere);
    const Surface cliffs{.tiers = {map.size, map.level}, .smooth = map.smooth};
    for (const double x : {2.0, 10.0, 30.0, 50.0, 70.0}) {
        CHECK(is_close(height_at(cliffs, {x, 4}).z, x * 0.1));
    }
    CHECK(is_close(height_at(cliffs, {36, 4}).z, height_at(cliffs, {39.9, 4}).z));
    CHECK(is_close(height_at(cliffs, {40, 4}).z, height_at(cliffs, {44, 4}).z));
    CHECK(first_against({79, 1}, [&](int x, int) {
              return height_at(cliffs, {x + 1.5, 4}).z > height_at(cliffs, {x + 0.5, 4}).z - 0.02;
          }) == nowhere);
}

TEST_CASE("cliffs of a band or more leave level terraces, with no ditch or rampart") {
    const Map relief = heightmap_of({80, 8}, [](int x, int) { return x * 0.1; });
    for (const float tier_height : {2.0F, 5.0F}) {
        const Map map = terraced(relief, {.levels = 4, .tier_height = tier_height});
        CHECK(first_against({60, 9}, [&](int x, int y) {
                  return is_close(map.smooth[{x + 10, y}], 1, 0.1);
              }) == nowhere);
    }
}

TEST_CASE("hills in metres, with gaps, a precipice and a spike, come out terraced, connected and pickable") {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        CAPTURE(seed);
        const Size size{70 + 9 * static_cast<int>(seed), 90 - 8 * static_cast<int>(seed)};
        const Altitude hills = rolling_altitude(size, seed, {1200, 1500});
        Map relief = heightmap_of(size, [&](int x, int y) {
            const bool is_gap = std::hypot(x - 30, y - 30) < 9 || (x == 50 && y > 5);
            return is_gap ? missing_height : hills.raw()[{x, y}] + (x > 60 ? 200.0F : 0.0F);
        });
        relief.smooth[{10, 10}] += 9000;
        relief.smooth_scale = 1 / 30.0F;
        const Map map = terraced(relief, {.levels = 6});
        CHECK(count_levels(map) == 6);
        CHECK(count_regions(map.tiers()) == 1);
        check_playable(relief, map);
    }
}

TEST_CASE("real heightmaps come out terraced, connected and pickable") {
    for (const char* name : {"srtm_colorado.asc", "hugo_site.asc", "eudem_subset.tif", "rhine_elv0.tif"}) {
        CAPTURE(name);
        const Map relief = must(load_map(real_data("heightmaps") + "/" + name));
        const Map map = terraced(relief, {.levels = 5});
        CHECK(count_levels(map) == 5);
        check_playable(relief, map);
    }
}

TEST_CASE("flat or tiny ground has one level, and keeps its height") {
    for (const Map& relief :
         {heightmap_of({9, 9}, [](int, int) { return 7; }), heightmap_of({1, 9}, [](int, int y) { return y; })}) {
        const Map map = terraced(relief, {});
        CHECK(count_levels(map) == 1);
        CHECK(difference(map.smooth.grid(), relief.smooth.grid()) == same);
    }
}

TEST_CASE("terracing names what it cannot use, and survives a refusing allocator") {
    Workspace workspace;
    Map relief = heightmap_of({12, 12}, [](int x, int) { return x == 0 ? missing_height : static_cast<float>(x); });
    CHECK(fails(terrace(relief.surface(), workspace, {.levels = 257}), ErrorCode::invalid_argument, "levels"));
    CHECK(fails(terrace(relief.surface(), workspace, {.tier_height = 0.0F}), ErrorCode::invalid_argument, "tier_h"));
    for (std::size_t allowed = 0; allowed < 8; ++allowed) {
        CountingAllocator memory{.refuse_after = allowed};
        Workspace starved{memory.hook()};
        CHECK(fails(terrace(relief.surface(), starved), ErrorCode::out_of_memory, "memory"));
    }
    relief.smooth[{4, 4}] = -3e38F;
    CHECK(fails(terrace(relief.surface(), workspace), ErrorCode::invalid_argument, "missing data"));
    relief.smooth.grid().fill(missing_height);
    CHECK(fails(terrace(relief.surface(), workspace), ErrorCode::impossible, "no ground"));
}

TEST_CASE("steep ground blocks walking, and gentler ground blocks building") {
    const std::array<float, 7> metres{0, 1, 3, 12, 23, 23, missing_height};
    Map map = heightmap_of({6, 1}, [&](int x, int) { return metres[static_cast<std::size_t>(x)]; });
    map.smooth_scale = 0.1F;
    map.blocked = tabulate<std::uint8_t>(map.size, [](int x, int) { return x == 4 ? blocked_by::obstacle : 0; });
    CHECK(derived(derive_blocked, map) ==
          std::vector<int>{0, 0, 0, blocked_by::cliff_face, blocked_by::obstacle, blocked_by::hole});
    CHECK(derived(derive_blocked, map, {}, {.walk_slope = 50, .area = {1, 0, 3, 1}}) ==
          std::vector<int>{99, 0, blocked_by::cliff_face, 99, 99, 99});
    CHECK(derived(derive_buildable, map) == std::vector<int>{1, 0, 0, 0, 0, 0});
    CHECK(derived(derive_buildable, map, {}, {.build_slope = 25}) == std::vector<int>{1, 1, 0, 0, 0, 0});
}

TEST_CASE("a ramp is never too steep to walk, and nothing is built on or beside one") {
    Map map = draw({"00ab112"});
    map.tier_height = 9;
    CHECK(derived(derive_blocked, map) == std::vector<int>(7, 0));
    CHECK(derived(derive_buildable, map) == std::vector<int>{1, 0, 0, 0, 0, 1, 1});
}

TEST_CASE("units wade through shallows, and nothing is built in them") {
    Map map = heightmap_of({6, 1}, [](int x, int) { return x * 0.125 - 0.5; });
    const Layer<std::uint8_t> wet = tabulate<std::uint8_t>(map.size, [](int x, int) { return x != 1; });
    const Altitude altitude = altitude_of(map.size, [](int, int) { return 5; });
    must(apply_altitude(altitude, map));
    const Water water{.wet = wet, .offsets = altitude.offsets()};
    CHECK(derived(derive_blocked, map, water) == std::vector<int>{blocked_by::water, 0, 0, 0, 0, 0});
    CHECK(derived(derive_blocked, map, water, {.wading_depth = 0.1F})[2] == blocked_by::water);
    CHECK(derived(derive_buildable, map, water) == std::vector<int>{0, 1, 0, 0, 1, 1});

    Layer<std::uint8_t> out = must(Layer<std::uint8_t>::create(map.size));
    CHECK(fails(derive_blocked(map.surface(), {.height = missing_height}, out), ErrorCode::invalid_argument,
                "water.height"));
    CHECK(fails(derive_blocked(map.surface(), {}, out, {.walk_slope = -1}), ErrorCode::invalid_argument, "walk_slope"));
}

TEST_CASE("a levelled footprint is flat and buildable, and nothing changes outside the dirty tiles") {
    Map before = terraced(heightmap_of({30, 30}, [](int x, int y) { return x * 0.4 + std::sin(y); }), {});
    before.centres = tabulate<float>(before.size, [](int, int) { return 4; });
    Map map = must(before.clone());
    const Rect footprint{12, 10, 20, 16};
    const Rect dirty = must(level_footprint(map, footprint));
    CHECK(dirty == footprint.grown(3));
    CHECK(map.level[{12, 10}] == 2);

    Layer<std::uint8_t> buildable = must(Layer<std::uint8_t>::create(map.size));
    must(derive_buildable(map.surface(), {}, buildable, {.build_slope = 0}));
    const float pad = height_at(map.surface(), {15, 12}).z;
    CHECK(is_close(pad, 16 * 0.4, 0.6));
    CHECK(first_against(map.size, [&](int x, int y) {
              if (footprint.contains({x, y})) {
                  return buildable[{x, y}] == 1 && height_at(map.surface(), {x + 0.3, y + 0.9}).z == pad;
              }
              return dirty.contains({x, y}) ||
                     (map.smooth[{x, y}] == before.smooth[{x, y}] && map.centres[{x, y}] == 4 &&
                      map.level[{x, y}] == before.level[{x, y}] && map.ramp[{x, y}] == before.ramp[{x, y}]);
          }) == nowhere);

    CHECK(fails(level_footprint(map, {28, 0, 31, 3}), ErrorCode::invalid_argument, "footprint"));
    map.smooth[{2, 2}] = missing_height;
    CHECK(fails(level_footprint(map, {0, 0, 4, 4}), ErrorCode::impossible, "hole at (1, 1)"));
}

TEST_CASE("a levelled footprint takes the faces of its cliffs with it") {
    Map map = draw({"000102"});
    map.blocked[{4, 0}] = blocked_by::cliff_face;
    must(level_footprint(map, {1, 0, 4, 1}, {.margin = 0}));
    CHECK_FALSE(map.tiers().is_open({4, 0}));

    map = draw({"000100"});
    map.blocked[{2, 0}] = map.blocked[{4, 0}] = blocked_by::cliff_face;
    CHECK(must(level_footprint(map, {1, 0, 4, 1}, {.margin = 0})).contains({4, 0}));
    CHECK((map.tiers().is_open({2, 0}) && map.tiers().is_open({4, 0})));
}

} // namespace elevation::test
