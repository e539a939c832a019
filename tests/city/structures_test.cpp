#include <elevation/city/road_decks.hpp>
#include <elevation/move/path.hpp>
#include <elevation/tiers/clearance.hpp>
#include <elevation/water/readings.hpp>

#include "towns.hpp"

#include <numeric>

namespace elevation::test {
namespace {

double ridge_and_gorge(double x, double) { return 100 + 70 * bump(x, 25, 6) - 60 * bump(x, 60, 5); }

/// The floors of the cheapest route, each once for each visit.
std::vector<std::int32_t> floors_between(Town& town, Tile start, Tile goal, std::int32_t side = 1) {
    std::vector<Deck> decks;
    std::vector<Layer<std::uint8_t>> exits;
    std::vector<Floor> floors;
    const auto exits_of = [&](const Map& map) -> Grid<const std::uint8_t> {
        must(bake_footprint_exits(map.tiers(), side, exits.emplace_back(must(Layer<std::uint8_t>::create(map.size))),
                                  town.workspace));
        return exits.back();
    };
    for (std::size_t i = 0; i < town.roads.structures().size(); ++i) {
        const Deck& deck = decks.emplace_back(must(make_road_deck(town.roads, i, side)));
        floors.push_back(deck.as_floor(exits_of(deck.map)));
    }
    const Links links = must(Links::create(town.map.size, must(make_road_links(town.roads, side))));
    const Mover mover{.ground = {town.map.tiers(), exits_of(town.map)}, .decks = floors, .links = &links, .side = side};
    must(validate(mover));
    PathSearch search = must(PathSearch::create(mover));
    Buffer<Place> route;
    must(find_path(mover, start, goal, route, search, {.or_nearest = false}));
    std::vector<std::int32_t> visited;
    for (const Place place : route) {
        if (visited.empty() || visited.back() != place.deck) {
            visited.push_back(place.deck);
        }
    }
    return visited;
}

void block_columns(Town& town, std::int32_t first, std::int32_t end) {
    town.map.blocked.grid().window({first, 0, end, town.map.size.height}).fill(blocked_by::cliff_face);
}

} // namespace

TEST_CASE("a ridge is tunnelled and a gorge bridged only where that is cheaper, and the bill adds up") {
    Town town{{85, 24}, 10, ridge_and_gorge};
    const Centreline line{{2, 8}, {83, 15}};
    const RoadPlan plan = must(town.plan(RoadClass::highway, line));
    REQUIRE(plan.structures.size() == 2);
    const RoadBill& bill = plan.road.bill;
    CHECK((plan.structures[0].tunnel && !plan.structures[1].tunnel &&
           count_of(plan.stations, Roadway::bored_tunnel) > 10));
    CHECK((plan.piers.size() >= 2 && plan.piers[1].top - plan.piers[1].foot > 20));
    CHECK(std::abs(plan.structures[1].cost - bill.bridge_cost) < bill.pavement_cost);
    CHECK(bill.cost == bill.digging_cost + bill.filling_cost + bill.pavement_cost + bill.wall_cost + bill.bridge_cost +
                           bill.tunnel_cost + bill.culvert_cost);

    const RoadOptions any_depth{.max_reach = 200, .max_cut = 100, .max_fill = 100};
    RoadOptions open_only = any_depth;
    open_only.bridges = open_only.tunnels = false;
    CHECK(must(town.plan(RoadClass::highway, line, any_depth)).road.bill.cost <
          must(town.plan(RoadClass::highway, line, open_only)).road.bill.cost);
    RoadOptions dear = any_depth;
    dear.prices.deck = dear.prices.earth.place[DigMaterial::tunnel] = 1e5;
    CHECK(must(town.plan(RoadClass::highway, line, dear)).structures.empty());
    RoadOptions dear_boring = any_depth;
    dear_boring.prices.earth.boring = 1e4;
    CHECK(count_of(must(town.plan(RoadClass::highway, line, dear_boring)).stations, Roadway::covered_tunnel) > 10);
    CHECK(fails(town.plan(RoadClass::highway, line, {.tunnels = false}), ErrorCode::impossible, "max_cut"));
}

TEST_CASE("a route runs through a tunnel and over a bridge, and the portals are holes") {
    for (const std::int32_t fine : {1, 4}) {
        Town town{
            {85 * fine, 24 * fine}, 10.0 / fine, [&](double x, double y) { return ridge_and_gorge(x / fine, y); }};
        block_columns(town, 24 * fine, 26 * fine);
        block_columns(town, 59 * fine, 61 * fine);
        const Tile goal{83 * fine, 3};
        CHECK(floors_between(town, {1, 1}, goal).empty());
        const RoadPlan plan = town.build(RoadClass::local, {{2.0 * fine, 4.0 * fine}, {83.0 * fine, 20.0 * fine}});
        CHECK(floors_between(town, {1, 1}, goal) == std::vector{0, 1, 0, 2, 0});
        CHECK(floors_between(town, goal, {1, 1}) == std::vector{0, 2, 0, 1, 0});
        CHECK(std::ranges::count(town.map.holes.cells(), 1) == std::ssize(plan.portals));
        CHECK(std::ranges::any_of(plan.portals, [&](Tile tile) { return tile.x < 24 * fine; }));
        CHECK(std::ranges::any_of(plan.portals, [&](Tile tile) { return tile.x > 26 * fine; }));

        const Deck bridge = must(make_road_deck(town.roads, 1));
        const RoadStation& middle = plan.stations[(plan.structures[1].first + plan.structures[1].last) / 2];
        CHECK(std::abs(bridge.as_surface().height_at(middle.at).z * town.map.cell_size - middle.height) < 0.1);
    }
}

TEST_CASE("a big unit takes a tunnel and a bridge that are wide enough for it, whichever way they run") {
    for (const double north : {6.0, 13.0, 40.0}) {
        Town town{{170, 92}, 5, [](double x, double y) { return ridge_and_gorge(x / 2, y); }};
        block_columns(town, 48, 52);
        block_columns(town, 118, 122);
        town.build(RoadClass::freeway, {{4, 12}, {166, 2 * north}}); // 4.8 tiles wide.
        for (const std::int32_t side : {2, 3}) {
            CHECK(floors_between(town, {1, 1}, {160, 1}, side) == std::vector{0, 1, 0, 2, 0});
        }
        CHECK(floors_between(town, {160, 1}, {1, 1}, 3) == std::vector{0, 2, 0, 1, 0});
        CHECK(must(make_road_links(town.roads, 6)).empty());
        CHECK(fails(make_road_links(town.roads, 0), ErrorCode::invalid_argument, "side is 0"));
    }
}

TEST_CASE("a road may join another in a tunnel, and one under a bridge moves the pier in its way") {
    Town town{{85, 40}, 10, [](double x, double y) {
                  return 100 + (ridge_and_gorge(x, y) - 100) * (x < 40 ? bump(y, 12, 14) : 1);
              }};
    const RoadPlan first = town.build({RoadClass::highway, Centreline{{2, 12}, {83, 12}}}, {.max_fill = 10});
    const RoadPlan branch = town.build(RoadClass::local, {{25, 12}, {25, 39}});
    CHECK((branch.crossings[0].is_junction() && is_tunnel(branch.stations[0].kind)));
    town.map.blocked.grid().window({0, 20, 85, 22}).fill(blocked_by::cliff_face);
    CHECK(floors_between(town, {2, 12}, {25, 38}) == std::vector{0, 1, 3, 0});

    const Pier pier = first.piers[first.piers.size() / 2];
    const RoadPlan under = town.build(RoadClass::local, {{pier.at.x, 1}, {pier.at.x, 30}});
    REQUIRE(under.moved_piers.size() == 1);
    CHECK(std::abs(town.roads.piers()[under.moved_piers[0].index].at.x - pier.at.x) >= 0.5);
    CHECK(keeps_its_promises(town));
    must(town.roads.undo(town.ground, town.history));
    CHECK(std::ranges::equal(town.roads.piers(), first.piers));
}

TEST_CASE("an embankment does not run on down a gorge, and piers stand on the ground as each road leaves it") {
    const auto wedge = [](double x, double middle) { return std::max(1 - std::abs(x - middle) / 7, 0.0); };
    const auto land = [&](double x, double) { return 100 + 70 * wedge(x, 20) - 60 * wedge(x, 45); };
    Town town{{60, 24}, 10, land};
    const RoadPlan first = town.build(
        {.kind = RoadClass::highway, .centreline = Centreline{{2, 8}, {58, 8}}, .standard = RoadStandard{8, 12, 2000}});
    CHECK(std::abs(ground_of(town, {46.5, 8}) - land(46.5, 8)) < 1e-3);
    CHECK((!first.piers.empty() && keeps_its_promises(town)));

    // Roads under the bridge: through a pier, beside it, and in a trench.
    const Pier pier = first.piers.back();
    std::size_t refooted = 0;
    for (const auto& [aside, rise] : {std::pair{0.0, 0.0}, {0.8, 0.0}, {-0.8, 0.0}, {0.0, -9.0}}) {
        const double x = pier.at.x + aside;
        const std::vector<RoadPin> pins{{{x, 1}, land(x, 8) + rise}, {{x, 20}, land(x, 8) + rise}};
        const RoadPlan under = town.build({RoadClass::local, Centreline{{x, 1}, {x, 20}}, pins},
                                          {.max_cut = 12, .bridges = false, .tunnels = rise < 0});
        CHECK(keeps_its_promises(town));
        CHECK((town.roads.piers().back().at == pier.at) == (aside != 0));
        refooted += aside != 0 ? under.moved_piers.size() : 0;
        must(town.roads.undo(town.ground, town.history));
        CHECK(std::ranges::equal(town.roads.piers(), first.piers));
    }
    CHECK(refooted >= 2);
}

TEST_CASE("on a hillside that is steeper than its side slopes, a road has a wall at each edge") {
    Town town{{100, 70}, 2, [](double, double y) { return 2.4 * y; }};
    const RoadPlan plan = must(town.plan(RoadClass::local, {{0, 35}, {100, 35}}, {.bridges = false, .tunnels = false}));
    CHECK(most_moved(plan, 2, 2) == std::pair{0.0, 0.0});
    // The ground climbs 9.6 m across the roadway. The walls stand 0.46 m out, where the slopes have lost 0.4 m more.
    CHECK(std::abs(plan.road.bill.wall_cost / (200 * 10 * 300) - 1) < 0.01);
}

TEST_CASE("a steep bridge has all its piers") {
    Town town{{24, 6}, 20, [](double x, double) { return 100 + 3.8 * x - (x > 2 && x < 22 ? 80 : 0); }};
    const RoadPlan plan = town.build(RoadClass::unpaved, {{0, 3}, {24, 3}});
    REQUIRE(plan.structures.size() == 1);
    const double length =
        plan.stations[plan.structures[0].last].distance - plan.stations[plan.structures[0].first].distance;
    REQUIRE(plan.piers.size() + 1 == static_cast<std::size_t>(std::ceil(length / 40)));
    for (std::size_t i = 1; i < plan.piers.size(); ++i) {
        CHECK(plan.piers[i].distance - plan.piers[i - 1].distance < 40.001);
    }
}

TEST_CASE("a big unit turns at a junction in a tunnel") {
    Town town{{100, 80}, 5, [](double x, double y) { return 100 + 70 * bump(x, 50, 12) * bump(y, 24, 28); }};
    town.build(RoadClass::freeway, {{4, 24}, {96, 24}});
    town.build(RoadClass::highway, {{50, 24}, {54, 78}});
    town.map.blocked.grid().window({0, 40, 100, 44}).fill(blocked_by::cliff_face);
    CHECK(floors_between(town, {4, 24}, {54, 76}, 2) == std::vector{0, 1, 2, 0});
    CHECK(floors_between(town, {4, 24}, {54, 76}, 4).empty());
}

TEST_CASE("a stream keeps flowing through its culvert, and a river and the sea are bridged") {
    const auto valley = [](double x, double y) { return 20 + 0.1 * y + std::min(0.8 * std::abs(x - 20), 5.0); };
    Town town{{40, 30}, 10, valley};
    town.drain();
    const Centreline line{{2, 12.3}, {38, 14}};
    const RoadPlan plan = town.build({RoadClass::highway, line}, {.flood_factor = 2000, .least_stream = 1});
    REQUIRE((plan.structures.empty() && plan.culverts.size() == 1));
    CHECK(plan.road.bill.culvert_cost == plan.culverts[0].cost);
    const auto depth_upstream = [&](bool with_culvert) {
        WaterSimulation water = must(WaterSimulation::create(town.map));
        must(water.add({.at = {20, 25}, .litres_per_second = 1000}));
        const WaterworkId pipe = with_culvert ? must(water.add(plan.culverts[0].pipe)) : WaterworkId{};
        must(water.step(town.workspace, water.steps_in(2400)));
        CHECK((!with_culvert || std::abs(water.litres_per_second(pipe) - 1000) < 50));
        CHECK((!with_culvert || water_at(water, {20, 13.15}).depth == 0));
        return water_at(water, centre_of(plan.culverts[0].pipe.at)).depth;
    };
    CHECK(depth_upstream(true) < depth_upstream(false) / 2);

    must(town.roads.undo(town.ground, town.history));
    const RoadPlan flood = town.build({RoadClass::highway, line}, {.flood_factor = 50'000, .least_stream = 20});
    CHECK((flood.structures.size() == 1 && flood.culverts.empty() &&
           town.map.smooth[{20, 13}] == static_cast<float>(valley(20, 13))));

    must(town.roads.undo(town.ground, town.history));
    town.ground.sea_level = 24;
    CHECK(fails(town.plan(RoadClass::highway, line, {.bridges = false}), ErrorCode::impossible, "clear of the water"));
    CHECK(town.build(RoadClass::highway, line).structures.size() == 1);
    CHECK(keeps_its_promises(town));
}

TEST_CASE("with an underground, digging is priced by what it goes through, and one undo restores it all") {
    Town town{{85, 24}, 10, ridge_and_gorge};
    const Centreline line{{2, 8}, {83, 15}};
    const double in_clay = must(town.plan(RoadClass::highway, line)).road.bill.cost;
    Underground below = must(Underground::create(town.map.smooth, 10, {.column_size = 2}));
    town.ground.underground = &below;
    const CornerLayer<float> water_table = must(CornerLayer<float>::create(town.map.size.corners(), 20));
    town.ground.water_table = water_table;
    const std::vector<std::byte> untouched = town.bytes();

    const RoadPlan plan = town.build(RoadClass::highway, line);
    const RoadBill& bill = plan.road.bill;
    const DigPrices prices;
    const std::array<double, material_count>& dug = bill.dug.values;
    CHECK((bill.cost > in_clay && bill.wet_cut > 0 && bill.dug[DigMaterial::hard_rock] > 1000 &&
           bill.dug[DigMaterial::topsoil] > 10));
    CHECK(std::abs(std::accumulate(dug.begin(), dug.end(), 0.0) - bill.cut - bill.tunnelled) < 1e-6);
    CHECK(
        std::abs(std::inner_product(dug.begin(), dug.end(), prices.dig.values.begin(), bill.wet_cut * prices.wet_cut) -
                 bill.digging_cost) < 1e-4);
    const RoadStation& inside = plan.stations[(plan.structures[0].first + plan.structures[0].last) / 2];
    CHECK(below.borehole(town.map.smooth, inside.at).at(inside.height + 2).conduit() ==
          Conduit{DigMaterial::tunnel, first_road_conduit});

    must(town.roads.undo(town.ground, town.history));
    CHECK((town.bytes() == untouched && below.hash() == 0 && town.roads.roads().empty()));
}

TEST_CASE("a road stays clear of a water main, unless it is told that it may cut it") {
    Town town{{60, 20}, 10, [](double x, double y) { return 100 + 9 * bump(x, 30, 4) + 0.5 * y; }};
    Underground below = must(Underground::create(town.map.smooth, 10));
    const std::vector<Point3> path{{30.2, 0, -2}, {30.2, 20, -2}};
    const Conduit main{DigMaterial::water_main, 7};
    must(apply_dig(must(plan_passage(below, town.map.smooth, {.path = path, .holds = main, .follows_ground = true})),
                   below, town.ground.surface));
    town.ground.underground = &below;
    const auto is_whole = [&] {
        for (std::int32_t i = 0; i < 200; ++i) {
            const Borehole column = below.borehole(town.map.smooth, {30.2 + 0.01, 0.05 + i / 10.0});
            const Borehole beside = below.borehole(town.map.smooth, {30.2 - 0.01, 0.05 + i / 10.0});
            if (!column.conduit_between(0, column.ground_mm / 1e3) &&
                !beside.conduit_between(0, beside.ground_mm / 1e3)) {
                return false;
            }
        }
        return true;
    };
    const Centreline line{{2, 10}, {58, 10}};
    const double careful = town.build(RoadClass::freeway, line).road.bill.cost;
    CHECK(is_whole());
    must(town.roads.undo(town.ground, town.history));
    const std::vector<RoadPin> low{{{30.2, 10}, 110}};
    CHECK(fails(town.roads.plan(town.ground, {RoadClass::freeway, line, low}, town.workspace), ErrorCode::impossible,
                "water main 7"));
    CHECK(town.build({RoadClass::freeway, line}, {.through = {&main, 1}}).road.bill.cost < careful);
    CHECK_FALSE(is_whole());
}

} // namespace elevation::test
