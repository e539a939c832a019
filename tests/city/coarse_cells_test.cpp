// What a road owes to the ground, and must not owe to the grid or to the search.

#include <elevation/io.hpp>

#include "support/files.hpp"
#include "support/maps.hpp"
#include "towns.hpp"

namespace elevation::test {
namespace {

constexpr const char* new_hampshire = "heightmaps/N44W072.hgt";
constexpr const char* colorado = "heightmaps/srtm_colorado.asc";

/// 40 by 40 cells of 80 m.
Town town_on(const char* name, Tile corner) {
    const Heightmap land = must(load_heightmap(real_data(name)));
    return {{40, 40}, 80, [&](double x, double y) {
                return land.heights[{corner.x + static_cast<std::int32_t>(x), corner.y + static_cast<std::int32_t>(y)}];
            }};
}

} // namespace

TEST_CASE("a road costs the same on the same triangles, cut five times finer") {
    Town coarse = town_on(colorado, {78, 30});
    Town fine{{200, 200}, 16, [&](double x, double y) { return ground_of(coarse, {x / 5, y / 5}); }};
    for (const double y : {5.0, 5.5}) {
        const double cost = must(coarse.plan(RoadClass::local, {{11, y}, {7, y + 21}})).road.bill.cost;
        CHECK(std::abs(must(fine.plan(RoadClass::local, {{55, 5 * y}, {35, 5 * y + 105}})).road.bill.cost / cost - 1) <
              0.03);
    }
}

TEST_CASE("a plan costs the same on the same land, sampled on two grids half a cell apart") {
    const auto land = [](double x, double y) { return 100 + 9 * std::sin(x / 7) + 7 * std::cos(y / 6 + x / 17); };
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        std::array<double, 2> bills{};
        std::array<std::vector<bool>, 2> built;
        for (const std::size_t grid : {0U, 1U}) {
            const double shift = 0.5 * static_cast<double>(grid);
            const Point2 by = seed % 2 == 0 ? Point2{shift, 0} : Point2{0, shift};
            Town town{{36, 36}, 16, [&](double x, double y) { return land(x - by.x, y - by.y); }};
            Random random{seed};
            for (std::int32_t road = 0; road < 4; ++road) {
                Centreline line(static_cast<std::size_t>(random.between(2, 3)));
                for (Point2& point : line) {
                    point = {random.between(200, 3400) / 100.0 + by.x, random.between(200, 3400) / 100.0 + by.y};
                }
                const Result<RoadPlan> plan =
                    town.plan(RoadClass{static_cast<std::uint8_t>(random.between(0, 5))}, line);
                built[grid].push_back(plan && town.roads.build(*plan, town.ground));
                bills[grid] += plan ? plan->road.bill.cost : 0;
            }
            CHECK(keeps_its_promises(town));
        }
        CAPTURE(seed, bills);
        CHECK(built[0] == built[1]);
        CHECK(std::abs(bills[1] / bills[0] - 1) < 0.1);
    }
}

TEST_CASE("no pin makes a road cheaper, where its cuttings can make its embankments") {
    Town town{{60, 8}, 20, [](double x, double) { return 100 + 34 * bump(x, 16, 5) - 22 * bump(x, 42, 5); }};
    const Centreline line{{1, 4}, {59, 4}};
    const RoadPlan plan = must(town.plan(RoadClass::highway, line));
    CHECK(std::abs(plan.road.bill.cut / plan.road.bill.fill - 1) < 0.1);
    for (const std::size_t station : {30U, 82U}) {
        for (const double rise : {-3.0, 3.0}) {
            const RoadPin pin{plan.stations[station].at, plan.stations[station].height + rise};
            const Result<RoadPlan> pinned =
                town.roads.plan(town.ground, {RoadClass::highway, line, {&pin, 1}}, town.workspace);
            CHECK((!pinned || pinned->road.bill.cost > 0.99 * plan.road.bill.cost));
        }
    }
}

TEST_CASE("a hairpin and a loop on coarse cells are built") {
    Town hairpin = town_on(new_hampshire, {505, 214});
    hairpin.build(RoadClass::highway, {{26.59, 6.84}, {19.95, 20.49}, {23.12, 8.64}});
    CHECK(keeps_its_promises(hairpin));

    Town loop = town_on(colorado, {44, 18});
    CHECK(loop.build(RoadClass::freeway, {{27.16, 24.29}, {6.32, 12.79}, {19.47, 11.61}, {24.78, 24.36}})
              .crossings.size() == 1);
    CHECK(keeps_its_promises(loop));
}

TEST_CASE("a road gives way at a bend that the ground could not follow otherwise") {
    Town town = town_on(colorado, {42, 101});
    town.drain();
    town.build(RoadClass::local, {{30.02, 30.83}, {27.77, 36.86}, {30.9, 13.28}, {5.34, 26.92}});
    CHECK(keeps_its_promises(town));
}

TEST_CASE("earthworks do not bury a bridge") {
    Town steep = town_on(colorado, {7, 23});
    CHECK(count_of(steep.build(RoadClass::unpaved, {{13.48, 17.78}, {37.22, 28.04}, {18.4, 37.21}}).stations,
                   Roadway::bridge) > 0);
    CHECK(keeps_its_promises(steep));
}

TEST_CASE("a road is not cut under a pond, however shallow") {
    Town town{{40, 12}, 10, [](double x, double y) {
                  return std::min(100 + 12 * bump(x, 20, 4), 108.0) - (x == 20 && y == 6 ? 0.04 : 0);
              }};
    const Centreline line{{1, 6}, {39, 6}};
    CHECK(must(town.plan(RoadClass::local, line)).stations[38].height < 107.5);
    town.drain();
    town.build(RoadClass::local, line);
    CHECK(keeps_its_promises(town));
}

} // namespace elevation::test
