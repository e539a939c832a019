#include <elevation/survey/land.hpp>

#include "ground.hpp"

namespace elevation::test {
namespace {

float table_depth(const Land& land, std::int32_t x, std::int32_t y) { return land.water_table().cells()[{x, y}]; }

/// A valley along row 20 that falls westwards, in cells of 16 m.
CornerLayer<float> dry_valley() {
    return shaped({70, 41}, [](double x, double y) { return 100 + 0.4 * x + 3 * std::abs(y - 20); });
}

/// The sea at 0 west of a dyke along column 10, and land 5 m below it to the east.
CornerLayer<float> polder() {
    return shaped({30, 15},
                  [](double x, double y) { return x == 10 || (x > 10 && (x == 29 || y == 0 || y == 14)) ? 4 : -5; });
}

} // namespace

TEST_CASE("a pad raised on a hilltop leaves the water table where it was") {
    Workspace workspace;
    CornerLayer<float> heights =
        shaped({61, 61}, [](double x, double y) { return 200 - 1.5 * std::hypot(x - 30, y - 30); });
    LandInputs inputs{.heights = heights, .cell_size = 16};
    Land land = must(Land::create(inputs, workspace));
    const float before = table_depth(land, 30, 30);
    CHECK((before > 8 && before < 15));

    const Rect pad{24, 24, 36, 36};
    heights.grid().window(pad).fill(210);
    must(land.update(inputs, pad, workspace));
    CHECK(is_close(table_depth(land, 30, 30), before + 10, 1e-3));

    inputs.water_table.natural_ground = land.natural_ground();
    const Land rebuilt = must(Land::create(inputs, workspace));
    CHECK(disagreement(rebuilt.water_table(), land.water_table(), 0) == same);

    inputs.water_table.natural_ground = heights;
    must(land.update(inputs, everywhere, workspace));
    CHECK(table_depth(land, 30, 30) < 4);
}

TEST_CASE("a puddle hardly lifts the water table, and water on a raised pad not at all") {
    Workspace workspace;
    CornerLayer<float> heights = shaped({41, 41}, [](double x, double) { return 100 + 1.6 * x; });
    CornerLayer<float> depths = blank<float>(heights.size());
    const LandInputs inputs{.heights = heights, .cell_size = 16, .water = {.depths_in_metres = depths}};
    Land land = must(Land::create(inputs, workspace));
    const float dry = table_depth(land, 19, 20);

    depths[{20, 20}] = 0.06F;
    must(land.update(inputs, Rect::at({20, 20}), workspace));
    CHECK((dry > 8 && table_depth(land, 19, 20) > dry - 1));

    const Rect pad{20, 16, 29, 25};
    depths.grid().window(pad).fill(0.06F);
    must(land.update(inputs, pad, workspace));
    CHECK(table_depth(land, 19, 20) == 0);

    heights.grid().window(pad).fill(150);
    must(land.update(inputs, pad, workspace));
    CHECK((table_depth(land, 19, 20) == dry && table_depth(land, 20, 20) > 25));
}

TEST_CASE("under a flat map the water table lies at one depth, which rain raises and drainage lowers") {
    Workspace workspace;
    const CornerLayer<float> plain = shaped({40, 40}, [](double, double) { return 12; });
    const CornerLayer<float> drains = shaped({40, 40}, [](double, double) { return 3; });
    const auto lies_at = [&](double depth, double rain, Samples<const float> drainage) {
        const LandInputs inputs{
            .heights = plain, .cell_size = 16, .rainfall = {rain}, .water_table = {.drainage = drainage}};
        const Land land = must(Land::create(inputs, workspace));
        return disagreement(land.water_table(), shaped(plain.size(), [&](double, double) { return depth; }), 1e-4);
    };
    CHECK(lies_at(2 * std::log(6.0), 0.8, {}) == same);
    CHECK(lies_at(2 * std::log(3.0), 2, {}) == same);
    CHECK(lies_at(2 * std::log(16.0), 0.8, drains) == same);
    CHECK(lies_at(30, 0, {}) == same);
}

TEST_CASE("the water table rises to meet a new lake at its shore") {
    Workspace workspace;
    CornerLayer<float> heights = dry_valley();
    const LandInputs inputs{.heights = heights, .cell_size = 16};
    Land land = must(Land::create(inputs, workspace));
    CHECK(table_depth(land, 20, 26) > 11);

    const Rect dam{8, 12, 9, 28};
    heights.grid().window(dam).fill(125.5F);
    must(land.update(inputs, dam, workspace));
    REQUIRE((land.water().cells()[{20, 25}] == WaterKind::lake && land.water().cells()[{20, 26}] == WaterKind::dry));
    CHECK(is_close(table_depth(land, 20, 26), heights[{20, 26}] - 125.5, 1e-3));
    CHECK(table_depth(land, 20, 36) > 11);
}

TEST_CASE(
    "behind a low coast the water table lies at the sea's level, however deep the sea, and under reclaimed land") {
    Workspace workspace;
    for (const double bed : {-0.5, -40.0}) {
        CornerLayer<float> heights = shaped({80, 9}, [bed](double x, double) { return x < 40 ? bed : 1.5; });
        const LandInputs inputs{.heights = heights, .cell_size = 16, .water = {.sea_level = 0}};
        Land land = must(Land::create(inputs, workspace));
        for (const std::int32_t coast : {40, 5}) {
            CAPTURE(bed, coast);
            heights.grid().window({coast, 0, 40, 9}).fill(1.5F);
            must(land.update(inputs, {coast, 0, 40, 9}, workspace));
            const CornerLayer<float> expected =
                shaped(heights.size(), [coast](double x, double) { return x < coast ? 0 : 1.5; });
            CHECK(disagreement(land.water_table(), expected, 1e-5) == same);
        }
    }
}

TEST_CASE("a polder's water table lies under its fields, and rises to the sea's level where the land does") {
    Workspace workspace;
    const auto rising = [](double x, double) { return x < 3 ? -9 : x == 3 ? 4 : 0.1 * (x - 100); };
    const CornerLayer<float> heights = shaped({200, 5}, rising);
    const CornerLayer<float> sea = shaped(heights.size(), [](double x, double) { return x < 3 ? 0 : gap; });
    CornerLayer<float> depth = blank<float>(heights.size());
    must(find_water_table(heights, sea, 16, depth, workspace, {}, {.sea_level = 0}));
    CHECK(is_close(depth[{30, 2}], 0.3 + 2 * std::log(6.0), 1e-3));
    CHECK(is_close(depth[{120, 2}], 2, 1e-3));
    for (std::int32_t x = 15; x < 199; ++x) {
        const float rise = (heights[{x + 1, 2}] - depth[{x + 1, 2}]) - (heights[{x, 2}] - depth[{x, 2}]);
        REQUIRE((depth[{x, 2}] > 0.3F && rise > -1e-4F && rise < 0.21F));
    }
    CHECK(fails(find_water_table(heights, sea, 16, depth, workspace, {}, {.sea_level = gap}),
                ErrorCode::invalid_argument, "sea_level"));
}

TEST_CASE("the water table beside a lake is the same however deep the lake is") {
    Workspace workspace;
    const auto beside_lake = [&](double bed) {
        const CornerLayer<float> heights = shaped({40, 9}, [bed](double x, double) { return x < 15 ? bed : 102; });
        const CornerLayer<float> lake = shaped(heights.size(), [](double x, double) { return x < 15 ? 100 : gap; });
        CornerLayer<float> depth = blank<float>(heights.size());
        must(find_water_table(heights, lake, 16, depth, workspace));
        return depth;
    };
    CHECK(disagreement(beside_lake(40), beside_lake(99), 0) == same);
}

TEST_CASE("the water table is smoother than the ground, and nowhere at its surface without open water") {
    Workspace workspace;
    const CornerLayer<float> hills = rough_hills(3, {60, 50});
    CornerLayer<float> depth = blank<float>(hills.size());
    must(find_water_table(hills, {}, 16, depth, workspace, {}, {.max_depth = 100}));
    double ground_bends = 0;
    double table_bends = 0;
    for_corners({58, 50}, [&](Corner at) {
        const auto bend = [at](const CornerLayer<float>& of) {
            return of[at] - 2 * of[{at.x + 1, at.y}] + of[{at.x + 2, at.y}];
        };
        ground_bends += std::abs(bend(hills));
        table_bends += std::abs(bend(hills) - bend(depth));
        REQUIRE(depth[at] > 3.5F);
    });
    CHECK(table_bends < ground_bends / 3);
    CHECK(fails(find_water_table(hills, {}, 16, depth, workspace, {}, {.reach = 0}), ErrorCode::invalid_argument,
                "reach is 0"));
}

TEST_CASE("a missing sample behind a dyke makes no sea, and missing ground that joins the border does") {
    Workspace workspace;
    CornerLayer<float> heights = polder();
    CornerLayer<float> depth = blank<float>(heights.size());
    heights[{20, 7}] = gap;
    const LandInputs inputs{
        .heights = heights, .cell_size = 16, .water = {.sea_level = 0}, .buildability = {.flood_level = 2}};
    Land land = must(Land::create(inputs, workspace));
    must(flood(heights, 0, depth, workspace));
    CHECK((land.water().cells()[{5, 7}] == WaterKind::sea && depth[{5, 7}] == 5));
    CHECK((land.water().cells()[{15, 7}] == WaterKind::dry && depth[{15, 7}] == 0));
    CHECK(land.buildability().cells()[{15, 7}] == 1);

    heights[{10, 3}] = -1;
    must(land.update(inputs, Rect::at({10, 3}), workspace));
    CHECK(land.water().cells()[{25, 7}] == WaterKind::sea);
    heights[{10, 3}] = 4;
    must(land.update(inputs, Rect::at({10, 3}), workspace));
    CHECK(land.water().cells()[{25, 7}] == WaterKind::dry);

    heights.grid().window({20, 7, 21, 14}).fill(gap);
    must(land.update(inputs, everywhere, workspace));
    must(flood(heights, 0, depth, workspace));
    CHECK((land.water().cells()[{15, 7}] == WaterKind::sea && depth[{15, 7}] == 5));
}

TEST_CASE("to the sea, missing ground inland is as good as a wall") {
    Workspace workspace;
    const CornerLayer<float> hills = rough_hills(8, {60, 50});
    CornerLayer<float> holed = must(CornerLayer<float>::copy_of(hills));
    CornerLayer<float> walled = must(CornerLayer<float>::copy_of(hills));
    for_corners({14, 12}, [&](Corner at) {
        holed[{4 * at.x + 2, 4 * at.y + 2}] = gap;
        walled[{4 * at.x + 2, 4 * at.y + 2}] = 1000;
    });
    CornerLayer<float> passes = blank<float>(hills.size());
    CornerLayer<float> expected = blank<float>(hills.size());
    must(find_sea_passes(holed, passes, workspace));
    must(fill_depressions(walled, expected, workspace));
    for_corners(hills.size(), [&](Corner at) { expected[at] = is_missing(holed[at]) ? gap : expected[at]; });
    CHECK(disagreement(passes, expected, 0) == same);
}

} // namespace elevation::test
