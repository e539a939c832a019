#include <elevation/city/sites.hpp>
#include <elevation/surface/height.hpp>

#include "towns.hpp"

namespace elevation::test {
namespace {

constexpr std::array<Point2, 4> cottage = rectangular_outline(12, 8);

bool is_refused(const auto& outcome, std::string_view words) { return fails(outcome, ErrorCode::impossible, words); }

} // namespace

TEST_CASE("the marked tiles are those that a roadway covers") {
    Town town{{30, 30}, 4, [](double, double) { return 50.0; }};
    Layer<std::uint8_t> marked = must(Layer<std::uint8_t>::create(town.map.size, 7));
    town.build(RoadClass::local, {{3, 5}, {20, 5}}); // Its edges lie along y = 4 and y = 6.
    must(mark_roads(town.roads, marked));
    CHECK((marked[{9, 3}] == 0 && marked[{9, 4}] == 1 && marked[{9, 5}] == 1 && marked[{9, 6}] == 0));

    town.build(RoadClass::alley, {{4, 10}, {24, 25}});
    must(mark_roads(town.roads, marked));
    for (std::int32_t along = 0; along <= 250; ++along) {
        for (const double aside : {-0.62, 0.0, 0.62}) {
            REQUIRE(marked[tile_at({4 + 0.08 * along - 0.6 * aside, 10 + 0.06 * along + 0.8 * aside})] == 1);
        }
    }
    CHECK((marked[{14, 20}] == 0 && marked[{16, 16}] == 0));
    must(town.roads.undo(town.ground, town.history));
    must(mark_roads(town.roads, marked));
    CHECK(marked[{14, 17}] == 0);
    CHECK(fails(mark_roads(town.roads, marked.grid().window({0, 0, 5, 5})), ErrorCode::size_mismatch, "out"));
}

TEST_CASE("a road whose tiles are locked can still be joined and crossed") {
    Town town{{60, 60}, 8, [](double x, double y) { return 50 + 0.3 * x + 0.5 * y + 3 * std::sin(x / 5 + y / 7); }};
    town.build(RoadClass::highway, {{2, 27}, {58, 33}});
    Layer<std::uint8_t> marked = must(Layer<std::uint8_t>::create(town.map.size));
    must(mark_roads(town.roads, marked));
    town.ground.surface.locked = marked;
    for (const Centreline& line : {Centreline{{30, 30}, {33, 58}}, Centreline{{12.5, 2}, {17, 58}}}) {
        const RoadPlan plan = town.build({.centreline = line, .crossings = RoadCrossingRule::meet});
        CHECK((plan.crossings.size() == 1 && plan.crossings[0].is_junction()));
    }
    CHECK(broken_promise(town).empty());
}

TEST_CASE("a house keeps off a road, and leaves the ground under it alone") {
    Town town{{40, 40}, 4, [](double x, double y) { return 50 + 0.2 * x + 0.5 * y; }};
    const RoadPlan street = town.build(RoadClass::local, {{2, 18}, {38, 22}});
    const Map paved = must(town.map.clone());
    Layer<std::uint8_t> marked = must(Layer<std::uint8_t>::create(town.map.size));
    must(mark_roads(town.roads, marked));
    SiteInputs inputs = SiteInputs::of(town.map);
    inputs.roads = marked;

    CHECK(is_refused(plan_site(inputs, {cottage}, {20, 20}, town.workspace), "carries a road"));
    for (const double x : {10, 20, 20, 30}) {
        const std::optional<SitePlan> site = must(find_site(inputs, {cottage}, {x, 20}, town.workspace));
        REQUIRE(site.has_value());
        must(build_site(*site, town.ground.surface));
    }
    for (const RoadStation& station : street.stations) {
        REQUIRE(height_at(town.map.surface(), station.at).z == height_at(paved.surface(), station.at).z);
    }
}

TEST_CASE("a road bores under a house or is refused, and leaves the ground under it alone") {
    Town town{{100, 30}, 4, [](double x, double) { return 50 + 14 * bump(x, 50, 16); }};
    const Centreline through{{2, 15}, {98, 15}};
    const RoadPlan stale = must(town.plan(RoadClass::local, through, {.tunnels = false}));
    const SitePlan planned = must(plan_site(SiteInputs::of(town.map), {cottage}, {50, 15}, town.workspace));
    must(build_site(planned, town.ground.surface));
    CHECK(!town.roads.build(stale, town.ground).ok());
    CHECK(is_refused(town.plan(RoadClass::local, through, {.tunnels = false}), "the obstacle on tile (4"));

    for (const Centreline& line : {Centreline{{2, 19}, {98, 19}}, through}) {
        const RoadPlan plan = town.build(RoadClass::local, line);
        CHECK((line != through || plan.stations[plan.stations.size() / 2].kind == Roadway::bored_tunnel));
        CHECK(town.map.smooth[{50, 16}] == planned.floor);
        CHECK(std::ranges::none_of(planned.tiles, [&](Tile tile) { return town.map.holes[tile] != 0; }));
        must(town.roads.undo(town.ground, town.history));
    }
    town.ground.stops = 0;
    CHECK(town.plan(RoadClass::local, through, {.tunnels = false}).ok());
}

TEST_CASE("a road is not built through what has been put on level ground since it was planned") {
    Town town{{30, 10}, 4, [](double, double) { return 50.0; }};
    const RoadPlan plan = must(town.plan(RoadClass::local, {{2, 5}, {28, 5}}));
    town.map.blocked[{15, 5}] = blocked_by::obstacle;
    CHECK(is_refused(town.roads.build(plan, town.ground), "an obstacle has been put on tile (15, 5)"));
}

} // namespace elevation::test
