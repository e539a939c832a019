#include <elevation/io.hpp>
#include <elevation/survey/drainage.hpp>

#include "support/files.hpp"
#include "waters.hpp"

#include <cmath>

namespace elevation::test {
namespace {

constexpr double gravity = 9.807;

bool is_within(double actual, double expected, double share) {
    UNSCOPED_INFO(actual << " against " << expected);
    return std::abs(actual - expected) <= share * std::abs(expected);
}

/// Cells of 10 m, with a wall 5 m high across the middle column.
Map divided_pool() {
    return heightmap_of({13, 5}, 10, [](std::int32_t x, std::int32_t) { return x == 6 ? 5 : 0; });
}

/// A bowl 4 m deep, whose rim has a saddle in the east.
Map basin() {
    return heightmap_of({31, 25}, 10, [](std::int32_t x, std::int32_t y) {
        const double radius = std::hypot(x - 12, y - 12);
        return 8 - 0.08 * (radius - 9) * (radius - 9) + (radius > 3 ? 0.02 * (y - 12) * (y - 12) - 0.1 * x : -1.2);
    });
}

void check_still(const Map& map, std::int32_t level_mm) {
    for (Workspace& workspace : every_backend()) {
        WaterSimulation water = must(WaterSimulation::create(map, {.open = 0}));
        must(water.fill_to(level_mm));
        const Layer<std::int32_t> before = must(Layer<std::int32_t>::copy_of(water.depths().cells()));
        CHECK(water.volume() > 0);
        CHECK(must(water.step(workspace, 50)).empty());
        CHECK(difference(water.depths().cells(), before.grid()) == same);
    }
}

} // namespace

TEST_CASE("a lake at rest among cliffs does not move") { check_still(random_map(3, {50, 40}), 1700); }

TEST_CASE("a lake at rest on real ground does not move") {
    check_still(must(load_map(real_data("heightmaps/srtm_colorado.asc"))), 2'700'123);
}

TEST_CASE("a released column settles level") {
    for (const double cell_size : {1.0, 30.0}) {
        WaterSimulation water = must(WaterSimulation::create(level_ground({33, 33}, cell_size), {.open = 0}));
        must(water.fill_to(10'000, {4, 6, 13, 15}));
        CHECK(comes_to_rest(water, 10'000));
        for (const Tile at : {Tile{0, 0}, Tile{32, 0}, Tile{0, 32}, Tile{32, 32}, Tile{16, 16}, Tile{8, 10}}) {
            CHECK(std::abs(metres_deep(water, at) - 10.0 * 100 / (33 * 33)) < 0.001);
        }
    }
}

TEST_CASE("a spring fills a basin to the pass that fill_depressions finds") {
    Workspace workspace;
    const Map map = basin();
    CornerLayer<float> filled = must(CornerLayer<float>::create(map.size.corners()));
    must(fill_depressions(map.smooth, filled, workspace));
    const double pass = filled[{12, 12}];
    REQUIRE(pass > map.smooth[{12, 12}] + 3);

    WaterSimulation water = must(WaterSimulation::create(map));
    const WaterworkId spring = must(water.add({.at = {12, 12}, .litres_per_second = 20'000}));
    WaterSimulation settled = must(WaterSimulation::restore(must(water.save()), map.size));
    must(water.step(workspace, 10'000));
    CHECK(water.ledger().left > 0);
    must(settled.settle(workspace));
    CHECK(std::abs(water_level(settled, {12, 12}) - water_level(water, {12, 12})) < 0.1);

    must(water.remove(spring));
    CHECK(comes_to_rest(water, 300'000));
    CHECK(std::abs(water_level(water, {12, 12}) - pass) < 0.015);
}

TEST_CASE("a channel reaches Manning's depth") {
    struct Channel {
        double cell_size;
        double slope;
        double discharge; ///< For each metre of width.
        std::int32_t roughness;
    };
    Workspace workspace;
    for (const Channel& channel : {Channel{1, 0.01, 0.5, 35}, Channel{10, 0.002, 3, 20}, Channel{10, 0.05, 0.05, 100},
                                   Channel{30, 0.0005, 0.3, 35}, Channel{30, 0.01, 0.003, 35}}) {
        const Map map = heightmap_of({200, 2}, channel.cell_size, [&](std::int32_t x, std::int32_t) {
            return (200 - x) * channel.cell_size * channel.slope;
        });
        WaterSimulation water =
            must(WaterSimulation::create(map, {.roughness_1000ths = channel.roughness, .open = water_exit::east}));
        const std::int32_t litres = static_cast<std::int32_t>(channel.discharge * channel.cell_size * 2000);
        must(water.add({.kind = WaterworkKind::inflow, .size = {1, 2}, .litres_per_second = litres}));
        must(water.step(workspace, 15'000));
        const double depth = std::pow(channel.discharge * channel.roughness / 1000 / std::sqrt(channel.slope), 0.6);
        CHECK(is_within(metres_deep(water, {30, 0}), depth, 0.06));
        CHECK(is_within(water.current_at({30, 0}).east_mm_per_second, 1000 * channel.discharge / depth, 0.07));
    }
}

TEST_CASE("a dam break is as near to Ritter's as the manual says") {
    Workspace workspace;
    WaterSimulation water =
        must(WaterSimulation::create(level_ground({400, 2}, 1), {.roughness_1000ths = 1, .open = 0}));
    must(water.fill_to(1000, {0, 0, 199, 1}));
    must(water.step(workspace, water.steps_in(20)));
    const double wave = std::sqrt(gravity);
    double error = 0;
    double cells = 0;
    double front = 0;
    double passed = 0;
    for (std::int32_t x = 0; x < 400; ++x) {
        const double speed = (x - 199.5) / seconds_run(water);
        if (speed > -wave && speed < 2 * wave) {
            error += std::abs(metres_deep(water, {x, 0}) - (2 * wave - speed) * (2 * wave - speed) / (9 * gravity));
            ++cells;
        }
        front = metres_deep(water, {x, 0}) > 0.01 ? speed : front;
        passed += speed > 0 ? metres_deep(water, {x, 0}) : 0;
    }
    CHECK(is_within(error / cells, 0.10, 0.05));
    CHECK(is_within(front / (2 * wave), 0.35, 0.03));
    CHECK(is_within(passed / (8.0 / 27 * wave * seconds_run(water)), 1.21, 0.01));
}

TEST_CASE("the slightest rain and the weakest spring arrive in full") {
    Workspace workspace;
    WaterSimulation water = must(WaterSimulation::create(level_ground({9, 9}, 30), {.open = 0}));
    must(water.set_weather({.rain_um_per_hour = 100}));
    must(water.add({.at = {4, 4}, .litres_per_second = 1}));
    must(water.step(workspace, water.steps_in(20 * 3600)));
    CHECK(is_within(cubic_metres(water, water.ledger().rained), 0.002 * 81 * 900, 0.01));
    CHECK(is_within(cubic_metres(water, water.ledger().sprung), 72, 0.001));
}

TEST_CASE("water falls off a cliff, and never climbs one") {
    Workspace workspace;
    WaterSimulation water = must(WaterSimulation::create(draw({"9944400", "9944400"}), {.cell_size = 4, .open = 0}));
    CHECK(water.depths().placement() == Placement::tile_centres);
    CHECK(water_level(water, {2, 0}) == 16);
    must(water.fill_to(19'000, {2, 0, 5, 2}));
    CHECK(comes_to_rest(water, 50'000));
    CHECK(metres_deep(water, {1, 0}) == 0);
    CHECK(metres_deep(water, {3, 0}) < 0.01);
    CHECK(is_within(metres_deep(water, {6, 1}), 4.5, 0.002));
}

TEST_CASE("the sea stops at a dyke, even with a hole behind it, until the dyke is breached") {
    Workspace workspace;
    Map map = divided_pool();
    map.sea_level = 0.2F;
    map.smooth[{11, 0}] = missing_height;
    WaterSimulation water = must(WaterSimulation::create(map, {.open = water_exit::west | water_exit::holes}));
    must(water.settle(workspace));
    CHECK(metres_deep(water, {5, 2}) == 2);
    CHECK(metres_deep(water, {9, 2}) == 0);
    CHECK(must(water.step(workspace)).empty());

    map.smooth[{6, 2}] = 1;
    map.smooth[{11, 0}] = 0;
    must(water.update(map.surface(), {5, 0, 12, 3}));
    CHECK(comes_to_rest(water, 50'000));
    CHECK(is_within(metres_deep(water, {11, 0}), 2, 0.001));
    CHECK(water.volume() == water.ledger().balance());
}

TEST_CASE("an update by rectangle gives the bed of a rebuild") {
    Map map = random_map(8, {40, 30});
    for (const Placement placement : {Placement::corners, Placement::tile_centres}) {
        WaterSimulation water = must(WaterSimulation::create(map, {.placement = placement}));
        Random random{1};
        for (std::int32_t edit = 0; edit < 200; ++edit) {
            const Tile tile{random.below(40), random.below(30)};
            map.level[tile] = static_cast<std::uint8_t>(random.below(3));
            map.ramp[tile] = static_cast<std::uint8_t>(random.below(2));
            must(water.update(map.surface(), Rect::at(tile)));
        }
        const WaterSimulation rebuilt = must(WaterSimulation::create(map, {.placement = placement}));
        CHECK(std::ranges::equal(water.internal().bed, rebuilt.internal().bed));
    }
}

TEST_CASE("an inflow closes the edge behind it, for as long as it is there") {
    Workspace workspace;
    WaterSimulation water = must(WaterSimulation::create(level_ground({9, 3}, 10), {.open = water_exit::west}));
    const WaterworkId river =
        must(water.add({.kind = WaterworkKind::inflow, .size = {1, 3}, .litres_per_second = 1000}));
    must(water.set_weather({.inflow_percent = 250}));
    must(water.step(workspace, 500));
    CHECK(is_within(cubic_metres(water, water.volume()), 2.5 * seconds_run(water), 0.001));
    must(water.remove(river));
    must(water.step(workspace, 10));
    CHECK(water.ledger().left > 0);
}

TEST_CASE("a weir and a culvert pass what their formulas say") {
    Workspace workspace;
    const auto litres_through = [&](Waterwork work, std::int32_t below_mm) {
        WaterSimulation water = must(WaterSimulation::create(divided_pool(), {.open = 0}));
        must(water.fill_to(3000, {0, 0, 5, 4}));
        must(water.fill_to(below_mm, {7, 0, 12, 4}));
        work.at = {5, 2};
        work.to = {7, 2};
        const WaterworkId id = must(water.add(work));
        must(water.step(workspace));
        return static_cast<double>(water.litres_per_second(id));
    };
    CHECK(is_within(litres_through({.kind = WaterworkKind::weir, .level_mm = 2000, .width_mm = 3000}, 0), 1705 * 3,
                    0.01));
    CHECK(litres_through({.kind = WaterworkKind::weir, .level_mm = 3100}, 0) == 0);
    CHECK(is_within(litres_through({.kind = WaterworkKind::culvert}, 2000), 600 * std::sqrt(2 * gravity), 0.01));
    CHECK(is_within(litres_through({.kind = WaterworkKind::culvert}, 4000), -600 * std::sqrt(2 * gravity), 0.01));
    CHECK(litres_through({.kind = WaterworkKind::culvert, .one_way = true}, 4000) == 0);
}

TEST_CASE("a pump lifts water down to its level, and a culvert lets it back until both sides are level") {
    WaterSimulation water = must(WaterSimulation::create(divided_pool(), {.open = 0}));
    must(water.fill_to(2000));
    Waterwork work{
        .kind = WaterworkKind::pump, .at = {2, 2}, .to = {10, 2}, .litres_per_second = 4000, .level_mm = 500};
    const WaterworkId id = must(water.add(work));
    CHECK(comes_to_rest(water, 50'000));
    CHECK(is_within(metres_deep(water, {0, 0}), 0.5, 0.03));
    CHECK(is_within(metres_deep(water, {12, 4}), 3.5, 0.01));
    work.kind = WaterworkKind::culvert;
    must(water.change(id, work));
    CHECK(comes_to_rest(water, 50'000));
    CHECK(is_within(metres_deep(water, {0, 0}), 2, 0.001));
}

TEST_CASE("settling fills only the hollows that water reaches, and only to a spillway") {
    Workspace workspace;
    Map map = sloping_valley({60, 21});
    map.smooth[{10, 18}] -= 3;
    for (std::int32_t y = 0; y < 21; ++y) {
        map.smooth[{40, y}] = 9;
    }
    WaterSimulation water = must(WaterSimulation::create(map));
    must(water.add({.at = {3, 10}, .litres_per_second = 3000}));
    const WaterworkId spillway = must(
        water.add({.kind = WaterworkKind::weir, .at = {39, 10}, .to = {41, 10}, .level_mm = 4000, .width_mm = 10'000}));
    must(water.settle(workspace));
    CHECK(water.steps_taken() == 0);
    CHECK(metres_deep(water, {10, 18}) == 0);
    CHECK(is_within(water_level(water, {36, 12}), 4.31, 0.05));
    CHECK(water.litres_per_second(spillway) > 1000);
    CHECK(metres_deep(water, {55, 10}) > 0.05);
    CHECK(water.volume() == water.ledger().balance());
}

TEST_CASE("settling leaves a hollow dry only if its pump can cope") {
    Workspace workspace;
    const auto depth_with = [&](std::int32_t litres, const Weather& weather) {
        WaterSimulation water = must(WaterSimulation::create(basin()));
        must(water.set_weather(weather));
        must(water.add({.at = {10, 12}, .litres_per_second = 100}));
        must(water.add({.kind = WaterworkKind::pump, .at = {12, 12}, .to = {0, 0}, .litres_per_second = litres}));
        must(water.settle(workspace, 0));
        return metres_deep(water, {13, 12});
    };
    CHECK(depth_with(200, {}) < 0.5);
    CHECK(depth_with(50, {}) > 2.5);
    CHECK(depth_with(200, {.sea_level_mm = 20'000}) > 15);
}

TEST_CASE("water refuses what makes no sense, and stays as it was") {
    Map map = sloping_valley({13, 8});
    WaterSimulation water = must(WaterSimulation::create(map));
    const std::uint64_t hash = water.hash();
    const auto refused = [](const auto& outcome, std::string_view words) {
        return fails(outcome, ErrorCode::invalid_argument, words);
    };
    CHECK(refused(water.set_weather({.rain_um_per_hour = -1}), "rain_um_per_hour is -1"));
    CHECK(refused(water.set_weather({.sea_level_mm = INT32_MAX}), "sea_level_mm"));
    CHECK(refused(water.add({.at = {13, 0}}), "off the map of 13 x 8 samples"));
    CHECK(refused(water.add({.at = {12, 0}, .size = {2, 1}}), "off the map"));
    CHECK(refused(water.add({.kind = WaterworkKind::pump, .to = {-1, 0}}), "to is"));
    CHECK(refused(water.add({.kind = WaterworkKind::weir}), "must differ"));
    CHECK(refused(water.add({.kind = WaterworkKind::inflow, .at = {3, 3}}), "not on the map's edge"));
    CHECK(refused(water.add({.litres_per_second = -5}), "litres_per_second is -5"));
    CHECK(fails(water.remove({}), ErrorCode::not_found, "no waterwork"));

    CornerLayer<float> depths = must(CornerLayer<float>::create({13, 8}, 1));
    depths[{4, 5}] = 4000.5F;
    CHECK(refused(water.set_depths(depths), "is 4000.5 m, and must be from 0 to 4000"));
    depths[{4, 5}] = -1;
    CHECK(refused(water.set_depths(depths), "is -1 m"));
    CHECK(fails(water.set_depths(must(Layer<float>::create({12, 7}))), ErrorCode::size_mismatch, "depths"));
    map.smooth[{0, 0}] = 7;
    map.smooth[{6, 6}] = 3e38F;
    CHECK(refused(water.update(map.surface(), everywhere), "within 12000 m"));
    CHECK(fails(water.update(level_ground({3, 3}, 1).surface(), everywhere), ErrorCode::size_mismatch, "ground is"));
    CHECK(water.hash() == hash);

    CHECK(refused(WaterSimulation::create(map, {.cell_size = 0}), "cell_size"));
    CHECK(refused(WaterSimulation::create(map, {.flow_depth = 12}), "flow_depth is 12"));
    Workspace workspace;
    WaterSimulation unmade;
    CHECK(refused(unmade.step(workspace), "WaterSimulation::create"));
    CHECK(unmade.volume() == 0);
    CHECK(unmade.current_at({0, 0}) == WaterCurrent{});
}

} // namespace elevation::test
