#include <elevation/survey/land.hpp>
#include <elevation/water/simulation.hpp>

#include "support/maps.hpp"

namespace elevation::test {

TEST_CASE("land takes the simulation's water, so a polder is dry until the sea gets in") {
    Workspace workspace;
    Map map;
    map.size = {30, 14};
    map.cell_size = 16;
    map.smooth_scale = 1.0F / 16;
    map.sea_level = 0;
    map.smooth = must(CornerLayer<float>::create(map.size.corners(), 4));
    map.smooth.grid().window({0, 0, 9, 14}).fill(-5);
    map.smooth.grid().window({11, 1, 29, 13}).fill(-5);
    WaterSimulation water = must(WaterSimulation::create(map));
    must(water.settle(workspace, 10));

    LandInputs inputs{.heights = map.smooth, .cell_size = 16, .water = {.sea_level = 0}};
    CHECK(must(Land::create(inputs, workspace)).water().cells()[{20, 7}] == WaterKind::lake);
    inputs.water.depths_65536ths = water.depths();
    Land land = must(Land::create(inputs, workspace));
    CHECK((land.water().cells()[{5, 7}] == WaterKind::sea && std::abs(land.water_level().cells()[{5, 7}]) < 0.01F));
    CHECK((land.water().cells()[{24, 7}] == WaterKind::dry && land.buildability().cells()[{24, 7}] == 1));
    CHECK(land.water_table().cells()[{24, 7}] > 3);

    must(water.add({.kind = WaterworkKind::culvert, .at = {9, 7}, .to = {11, 7}, .width_mm = 8000}));
    must(land.update(inputs, must(water.step(workspace, 600)), workspace));
    CHECK((land.water().cells()[{24, 7}] == WaterKind::lake && land.buildability().cells()[{24, 7}] == 0));
    const Land rebuilt = must(Land::create(inputs, workspace));
    CHECK(difference(land.water_level().cells(), rebuilt.water_level().cells()) == same);
    CHECK(difference(land.water_table().cells(), rebuilt.water_table().cells()) == same);

    inputs.water.depths_in_metres = map.smooth;
    CHECK(fails(land.update(inputs, {}, workspace), ErrorCode::invalid_argument, "both set"));
    const WaterSimulation at_centres = must(WaterSimulation::create(map, {.placement = Placement::tile_centres}));
    inputs.water = {.depths_65536ths = at_centres.depths()};
    CHECK(fails(land.update(inputs, {}, workspace), ErrorCode::size_mismatch, "depths_65536ths is 30 x 14"));
}

} // namespace elevation::test
