// Roads that lie within a cell or two of each other, wherever the samples fall.

#include <elevation/detail/network/sparse_system.hpp>

#include "support/maps.hpp"
#include "towns.hpp"

namespace elevation::test {
namespace {

struct Street {
    RoadClass kind = RoadClass::local;
    Centreline line;
    RoadCrossingRule crossings = RoadCrossingRule::usual;
};

/// Builds the streets on four grids of 80 m, a quarter of a cell apart, and returns the last one's plan on each.
std::vector<RoadPlan> on_four_grids(const std::function<double(double, double)>& land,
                                    const std::vector<Street>& streets) {
    std::vector<RoadPlan> plans;
    for (const double shift : {0.0, 0.25, 0.5, 0.75}) {
        Town town{{22, 22}, 80, [&](double x, double y) { return land(x - shift, y - shift); }};
        plans.emplace_back();
        for (Street street : streets) {
            for (Point2& point : street.line) {
                point = {point.x + shift, point.y + shift};
            }
            plans.back() = town.build({.kind = street.kind, .centreline = street.line, .crossings = street.crossings});
        }
        CHECK(keeps_its_promises(town));
    }
    return plans;
}

/// The dearest over the cheapest.
double spread_of(const std::vector<RoadPlan>& plans) {
    const auto cost_of = [](const RoadPlan& plan) { return plan.road.bill.cost; };
    return cost_of(*std::ranges::max_element(plans, {}, cost_of)) /
           cost_of(*std::ranges::min_element(plans, {}, cost_of));
}

/// A ridge along y. A freeway that crosses it lies in a cutting.
double ridge(double x, double) { return 100 + 40 * bump(x, 10, 3); }

} // namespace

TEST_CASE("a street bridges another road's cutting at one price") {
    const std::vector<RoadPlan> plans =
        on_four_grids(ridge, {{RoadClass::freeway, {{4, 10}, {16, 10}}}, {RoadClass::unpaved, {{10, 1}, {10, 20}}}});
    CHECK((plans[0].structures.size() == 1 && plans[0].crossings[0].rise > 10));
    CHECK(spread_of(plans) < 1.03);
}

TEST_CASE("an overpass on level land has one price") {
    CHECK(spread_of(on_four_grids([](double, double) { return 100.0; },
                                  {{RoadClass::highway, {{1, 9}, {20, 11}}},
                                   {RoadClass::alley, {{9, 1}, {11, 20}}, RoadCrossingRule::pass}})) < 1.03);
}

TEST_CASE("two steep roads meet on the ground, which is fitted for both") {
    const std::vector<RoadPlan> plans =
        on_four_grids([](double x, double y) { return 100 + 4 * x + 14 * y; },
                      {{RoadClass::highway, {{1, 10}, {20, 10}}}, {RoadClass::unpaved, {{9, 1}, {11, 20}}}});
    for (const RoadPlan& plan : plans) {
        CHECK((plan.structures.empty() && plan.crossings[0].is_junction()));
    }
    CHECK(spread_of(plans) < 1.03);
}

TEST_CASE("a hairpin has one price") {
    CHECK(spread_of(on_four_grids([](double, double y) { return 100 + 24 * y; },
                                  {{RoadClass::local, {{1, 8}, {19, 10}, {1, 12}}}})) < 1.03);
}

TEST_CASE("a road does not pay for earth that only the grid has moved, before or after the map is saved") {
    Town town{{22, 22}, 80, ridge};
    const Centreline across{{10, 1}, {10, 20}};
    town.build(RoadClass::freeway, {{4, 10.5}, {16, 10.5}});
    REQUIRE(town.map.smooth[{10, 11}] < 130);
    const RoadPlan plan = must(town.plan(RoadClass::unpaved, across));
    CHECK(plan.road.bill.cut + plan.road.bill.fill < 5000);
    town.roads = must(load_roads(must(decode_elev(town.bytes()))));
    CHECK(must(town.plan(RoadClass::unpaved, across)).road == plan.road);
}

TEST_CASE("a road does not pay to lengthen a pier that its own cutting is far from") {
    Town town{{22, 22}, 80, [](double x, double y) { return 160 - 60 * bump(x, 10, 2) + 8 * bump(y, 10, 1.5); }};
    town.build({RoadClass::highway, Centreline{{6, 10}, {14, 10}}}, {.max_fill = 5});
    const Point2 first = town.roads.piers()[town.roads.piers().size() / 2].at;
    const double x = (first.x + town.roads.piers()[town.roads.piers().size() / 2 - 1].at.x) / 2;
    const RoadPlan plan = town.build({.centreline = Centreline{{x, 2}, {x, 18}}, .standard = RoadStandard{2, 4, 400}});
    CHECK((!plan.moved_piers.empty() && plan.road.bill.bridge_cost == 0));
    CHECK(keeps_its_promises(town));
}

TEST_CASE("a road pays to lengthen a pier that stands in the side of its cutting") {
    Town town{{80, 60}, 4, [](double, double) { return 100; }};
    const RoadPin high[]{{{4, 30}, 140}, {{76, 30}, 140}};
    town.build({RoadClass::highway, Centreline{{4, 30}, {76, 30}}, high});
    const Pier pier = town.roads.piers()[town.roads.piers().size() / 2];
    const double x = pier.at.x + 2;
    const RoadPin low[]{{{x, 2}, 92}, {{x, 30}, 92}, {{x, 58}, 92}};
    const RoadPlan plan = town.build({RoadClass::alley, Centreline{{x, 2}, {x, 58}}, low}, {.tunnels = false});
    REQUIRE(plan.moved_piers.size() == 1);
    const Pier& moved = plan.moved_piers[0].pier;
    CHECK((moved.at == pier.at && moved.foot < pier.foot - 1));
    CHECK(plan.road.bill.bridge_cost > 0);
}

TEST_CASE("a road that must make a crossroads with a freeway still balances its earth") {
    Town town{{60, 8}, 20, [](double x, double) { return 100 + 34 * bump(x, 16, 5) - 22 * bump(x, 42, 5); }};
    town.build(RoadClass::freeway, {{57, 0}, {57, 8}});
    const RoadPlan plan = must(town.plan(RoadClass::highway, {{1, 4}, {59, 4}}));
    CHECK((plan.crossings[0].is_junction() && std::abs(plan.road.bill.cut / plan.road.bill.fill - 1) < 0.1));
}

TEST_CASE("a street crosses a highway on a slope with no structure, however fine the cells") {
    for (const double cell : {0.5, 1.0, 4.0}) {
        const auto side = static_cast<std::int32_t>(80 / cell);
        Town town{{side, side}, cell, [&](double, double y) { return 100 + 0.08 * cell * y; }};
        town.build(RoadClass::highway, {{4 / cell, 40 / cell}, {76 / cell, 40 / cell}});
        const RoadPlan plan = town.build(RoadClass::local, {{40 / cell, 4 / cell}, {40 / cell, 76 / cell}});
        CHECK((plan.structures.empty() && plan.crossings[0].is_junction()));
    }
}

TEST_CASE("a road starts on the ground as the player has left it, and not on an embankment that is gone") {
    Town town{{100, 60}, 4, [](double x, double) { return 100 - 12 * bump(4 * x, 200, 70); }};
    const RoadPin pins[]{{{50, 20}, 100}};
    town.build({RoadClass::local, Centreline{{2, 20}, {98, 20}}, pins}, {.bridges = false});
    REQUIRE(ground_of(town, {50, 23}) > 95);
    for (std::int32_t y = 22; y < 30; ++y) {
        std::fill_n(&town.map.smooth[{45, y}], 11, 88.0F);
    }
    CHECK(std::abs(must(town.plan(RoadClass::alley, {{50, 24}, {50, 50}})).stations[0].height - 88) < 1);
}

TEST_CASE("drainage that is found after a road is built takes its embankment for no dam") {
    Town town{{40, 40}, 16, [](double x, double y) { return 100 + 0.3 * y - 10 * bump(x, 20, 4); }};
    town.drain();
    town.build(RoadClass::highway, {{2, 10}, {38, 10}});
    const auto ponds_with = [&](const RoadNetwork* built) {
        const RoadDrainage drainage = must(RoadDrainage::create(town.ground, town.workspace, built));
        return std::ranges::count_if(drainage.ponds.cells(), [](float level) { return !is_missing(level); });
    };
    CHECK(ponds_with(nullptr) > 0);
    CHECK(ponds_with(&town.roads) == 0);
}

TEST_CASE("sparse equations are solved, whatever ties them") {
    Random random{5};
    for (const std::uint32_t count : {1U, 7U, 60U}) {
        std::vector<double> answer(count);
        std::ranges::generate(answer, [&] { return random.between(-50, 50); });
        std::vector<std::pair<std::uint32_t, std::uint32_t>> springs;
        detail::network::SparseSystem system{Allocator{}};
        must(system.reset(count));
        for (std::uint32_t i = 0; i < 3 * count; ++i) {
            const auto other = static_cast<std::uint32_t>(random.between(0, 999)) % count;
            if (other != i % count) {
                springs.emplace_back(i % count, other);
                must(system.tie(i % count, other));
            }
        }
        must(system.settle_order());
        system.zero();
        std::fill_n(system.entries().begin(), count, 1.0);
        std::vector<double> forces = answer;
        for (const auto& [a, b] : springs) {
            system.entries()[a] += 1;
            system.entries()[b] += 1;
            system.entries()[system.entry_of(a, b)] -= 1;
            forces[a] += answer[a] - answer[b];
            forces[b] += answer[b] - answer[a];
        }
        system.factorise();
        system.solve(forces);
        CHECK(std::ranges::equal(forces, answer, [](double a, double b) { return std::abs(a - b) < 1e-9; }));
    }
}

} // namespace elevation::test
