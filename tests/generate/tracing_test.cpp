#include <elevation/generate/generate.hpp>
#include <elevation/generate/traced_levels.hpp>
#include <elevation/surface/height.hpp>
#include <elevation/tiers/crossing.hpp>
#include <elevation/tiers/distance.hpp>

#include "generate/fields.hpp"

namespace elevation::test {
namespace {

using Trace = Layer<TracedTile>;

/// An engine whose scene is `surface`, placed by `frame`.
auto scene(const Surface& surface, const Frame& frame = {}) {
    return [surface, frame](Point3 from, Point3 to) -> std::optional<Point3> {
        const Point3 start = frame.to_map(from);
        const Height ground = height_at(surface, {start.x, start.y});
        if (!ground || ground.z > start.z || ground.z < frame.to_map(to).z) {
            return std::nullopt;
        }
        return frame.to_engine(Point3{start.x, start.y, ground.z});
    };
}

Trace trace_of(const Map& map, const TraceOptions& options = {}) {
    Trace traced = must(Trace::create(map.size));
    must(trace(scene(map.surface(), options.frame), traced, options));
    return traced;
}

} // namespace

TEST_CASE("rays start just above the grid at shrunken corners, and run 1.1 times its height") {
    std::vector<Ray> rays;
    const auto record = [&rays](Point3 from, Point3 to) {
        rays.push_back({from, to - from});
        return std::nullopt;
    };
    Trace traced = must(Trace::create({1, 1}));
    CHECK(must(trace(record, traced, {.height = 10, .shrink = 0.5})) == 4);
    CHECK(must(trace(record, traced, {.height = 10, .rays = TraceRays::centre})) == 1);
    const std::array<Point2, 5> expected{{{0.25, 0.25}, {0.75, 0.25}, {0.25, 0.75}, {0.75, 0.75}, {0.5, 0.5}}};
    REQUIRE(rays.size() == expected.size());
    for (std::size_t i = 0; i < rays.size(); ++i) {
        CHECK((Point2{rays[i].origin.x, rays[i].origin.y} == expected[i]));
        CHECK(is_close(rays[i].origin.z, 10.01));
        CHECK(is_close(rays[i].direction.z, -11));
        CHECK((rays[i].direction.x == 0 && rays[i].direction.y == 0));
    }
    CHECK((traced[{0, 0}] == TracedTile{.missed = 0xF}));
}

TEST_CASE("a traced tile never reads its taller neighbour, in any engine's space") {
    const Map map = draw({"999", "919", "999"});
    for (const Frame& frame : {Frame{}, Frame::unreal(128, {512, -64, 256}), Frame::unity(2), Frame::godot()}) {
        for (const TraceRays rays : {TraceRays::corners, TraceRays::centre}) {
            const Trace traced = trace_of(map, {.frame = frame, .height = 9, .rays = rays});
            CHECK((traced[{1, 1}] == TracedTile{{1, 1, 1, 1}}));
            CHECK((traced[{2, 1}] == TracedTile{{9, 9, 9, 9}}));
        }
    }
}

TEST_CASE("traced heights are never negative, and a miss is zero and reported") {
    Map map;
    map.size = {3, 1};
    map.smooth = tabulate<float, Corner>({4, 2}, [](int x, int y) { return 2 * x + y - 2; });
    Trace traced = must(Trace::create(map.size));
    CHECK(must(trace(scene(map.surface()), traced, {.height = 4, .shrink = 0.5})) == 3);
    CHECK((traced[{0, 0}] == TracedTile{{0, 0, 0, 0.25F}, 0b0101}));
    CHECK((traced[{1, 0}] == TracedTile{{0.75F, 1.75F, 1.25F, 2.25F}}));
    CHECK((traced[{2, 0}] == TracedTile{{2.75F, 3.75F, 3.25F, 0}, 0b1000}));

    const auto broken = [](Point3, Point3) { return Point3{0, 0, missing_height}; };
    CHECK(must(trace(broken, traced, {.area = {2, 0, 9, 9}})) == 4);
    CHECK(traced[{1, 0}].missed == 0);
    CHECK(fails(trace(broken, traced, {.shrink = 1}), ErrorCode::invalid_argument, "shrink"));
    CHECK(fails(trace(broken, traced, {.height = 0}), ErrorCode::invalid_argument, "height"));
    CHECK(fails(trace(broken, traced, {.frame = Frame::unity(0)}), ErrorCode::invalid_argument, "tile_size"));
}

TEST_CASE("a traced level gets back its own levels, ramps and cliffs") {
    Map map = draw({"0001112222", "00ab112222", "00ab1bc222", "0001112244", "0001112244"});
    map.tier_height = 1.5F;
    for (const TracedLevelOptions& options : {TracedLevelOptions{.levels = 5}, {.tier_height = 1.5F}}) {
        const Map found = must(levels_from_trace(trace_of(map, {.shrink = 0.99}), options));
        CHECK(found.tier_height == 1.5F);
        CHECK(difference(found.level.grid(), map.level.grid()) == same);
        CHECK(difference(found.ramp.grid(), map.ramp.grid()) == same);
        CHECK(first_against({40, 20}, [&](int x, int y) {
                  const Point2 at{x / 4.0, y / 4.0};
                  return is_close(height_at(found.surface(), at).z, height_at(map.surface(), at).z, 0.02);
              }) == nowhere);
    }
}

TEST_CASE("a traced hillside stays walkable, and a tile with no ground becomes a hole") {
    Map map;
    map.size = {24, 3};
    map.smooth = tabulate<float, Corner>({25, 4}, [](int x, int) { return 2 + x * 0.25; });
    map.holes = tabulate<std::uint8_t>(map.size, [](int x, int y) { return x == 5 && y == 2; });
    const Map found = must(levels_from_trace(trace_of(map)));
    CHECK(found.level[{23, 0}] == 3);
    CHECK(first_against({23, 1}, [&](int x, int y) { return can_step(found.tiers(), {x, y}, {x + 1, y}); }) == nowhere);
    CHECK(is_close(height_at(found.surface(), {12, 0.5}).z, 5, 0.02));
    CHECK(height_at(found.surface(), {5.5, 2.5}).footing == Footing::hole);
    CHECK(!found.tiers().is_open({5, 2}));

    CHECK(fails(levels_from_trace(trace_of(map, {.height = 1})), ErrorCode::impossible, "every ray missed"));
    CHECK(fails(levels_from_trace(trace_of(map), {.tier_height = 0.01F}), ErrorCode::too_large, "256 levels"));
    CHECK(fails(levels_from_trace(trace_of(map), {.levels = 0}), ErrorCode::invalid_argument, "levels"));
}

TEST_CASE("no cliff of a traced map can be stepped over, and its ground stays in one piece") {
    Workspace workspace;
    for (std::uint64_t seed = 4; seed < 10; ++seed) {
        Map map = must(generate({.seed = seed, .width = 64, .height = 64}));
        for (float& height : map.smooth.cells()) {
            height += 1; // A trace sees nothing below zero.
        }
        const Trace traced = trace_of(map);
        for (const TracedLevelOptions& options : {TracedLevelOptions{}, {.levels = 8}, {.tier_height = 1.0F}}) {
            const Map found = must(levels_from_trace(traced, options));
            const Tiers tiers = found.tiers();
            Layer<std::uint32_t> distance = must(Layer<std::uint32_t>::create(map.size));
            must(walk_distance(tiers, {&map.starts[0].tile, 1}, distance, workspace));
            CAPTURE(seed, options.levels);
            CHECK(distance[map.starts[1].tile] != unreachable<std::uint32_t>);
            CHECK(first_against(map.size, [&](int x, int y) {
                      const auto leaks = [&](Tile to) {
                          return !connects(map.tiers(), {x, y}, to) && can_step(tiers, {x, y}, to);
                      };
                      return !leaks({x + 1, y}) && !leaks({x, y + 1});
                  }) == nowhere);
        }
    }
}

TEST_CASE("a wall that one level has no room for is blocked at its foot") {
    Trace traced = must(Trace::create({2, 1}));
    traced[{0, 0}] = {{1, 0, 1, 0}};
    traced[{1, 0}] = {{1, 0, 1, 0}};
    const Map found = must(levels_from_trace(traced, {.tier_height = 1.0F}));
    CHECK(found.blocked[{0, 0}] == blocked_by::cliff_face);
    CHECK(found.tiers().is_open({1, 0}));
}

} // namespace elevation::test
