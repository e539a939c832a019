#include <elevation/survey/land.hpp>

#include "ground.hpp"

namespace elevation::test {
namespace {

/// Every layer from the pure functions, one after another.
void check_layers(const Land& land, const LandInputs& in) {
    Workspace workspace;
    const Size size = in.heights.size();
    std::array<CornerLayer<float>, 10> floats;
    for (CornerLayer<float>& layer : floats) {
        layer = blank<float>(size);
    }
    auto& [slope, filled, runoff, table, buildability, ground, fouled, value, passes, level] = floats;
    Layer<std::uint8_t> directions = must(Layer<std::uint8_t>::create(size));
    Layer<WaterKind> water = must(Layer<WaterKind>::create(size));
    must(measure_slope(in.heights, in.cell_size, slope, workspace));
    must(fill_depressions(in.heights, filled, workspace));
    must(find_flow_directions(filled, directions, workspace, in.water.sea_level));
    must(accumulate_runoff(directions, in.cell_size, runoff, workspace, in.rainfall));
    must(find_sea_passes(in.heights, passes, workspace));
    must(classify_water(in.heights, filled, runoff, water, in.water, passes));
    const Grid<const float> given = in.water.depths_in_metres.cells();
    for (Tile at{}; at.y < size.height; ++at.y) {
        for (at.x = 0; at.x < size.width; ++at.x) {
            const float guess =
                water[at] == WaterKind::sea ? static_cast<float>(*in.water.sea_level) : filled[{at.x, at.y}];
            const float surface = given.empty() ? guess : in.heights.cells()[at] + given[at];
            level[{at.x, at.y}] = water[at] == WaterKind::dry ? gap : surface;
        }
    }
    WaterTableOptions soil = in.water_table;
    soil.natural_ground = land.natural_ground();
    soil.sea_level = in.water.sea_level;
    must(find_water_table(in.heights, level, in.cell_size, table, workspace, in.rainfall, soil));
    must(spread_ground_pollution(in.heights, in.cell_size, in.sources, ground));
    BuildabilityOptions rules = in.buildability;
    rules.pollution = rules.max_pollution && rules.pollution.empty() ? ground : rules.pollution;
    must(rate_buildability(in.heights, given.empty() ? Samples<const float>{filled} : in.heights, slope, water,
                           buildability, rules, passes));
    must(carry_water_pollution(ground, directions, water, fouled, workspace, in.rainfall, in.water_pollution));
    must(appraise_land(in.heights, slope, water, ground, fouled, in.cell_size, value, workspace, in.land_value));

    REQUIRE(disagreement(land.slope(), slope, 1e-5) == same);
    REQUIRE(disagreement(land.filled(), filled, 0) == same);
    REQUIRE(difference(land.directions().cells(), directions.grid()) == same);
    REQUIRE(disagreement(land.runoff(), runoff, 1e-5) == same);
    REQUIRE(std::memcmp(land.water().cells().row(0), water.cells().data(), size.area()) == 0);
    REQUIRE(disagreement(land.water_level(), level, 0) == same);
    REQUIRE(disagreement(land.water_table(), table, 1e-5) == same);
    REQUIRE(disagreement(land.buildability(), buildability, 1e-5) == same);
    REQUIRE(disagreement(land.ground_pollution(), ground, 1e-5) == same);
    REQUIRE(disagreement(land.water_pollution(), fouled, 1e-5) == same);
    REQUIRE(disagreement(land.land_value(), value, 1e-5) == same);
}

template <class T>
T at(Samples<const T> layer, std::int32_t x, std::int32_t y) {
    return layer.cells()[{x, y}];
}

/// Two valleys that fall to a sea in the east, along rows 10 and 30, with a low pass between them at column 20.
CornerLayer<float> two_valleys() {
    return shaped({80, 41}, [](double x, double y) {
        const double across = std::min(std::abs(y - 10), std::abs(y - 30));
        const bool pass = x == 20 && y > 10 && y < 30;
        return 70 - x * 0.5 + (pass ? 0.2 : 2) * across;
    });
}

LandInputs valley_inputs(const CornerLayer<float>& heights) {
    return {.heights = heights,
            .cell_size = 16,
            .water = {.sea_level = 35, .river_runoff = 40000},
            .land_value = {.water_reach = 100, .view_reach = 100}};
}

} // namespace

TEST_CASE("updating the layers after any edit equals recomputing them") {
    Workspace workspace;
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        const Size size{67, 52};
        const bool terraced = seed % 2 == 0;
        Strided<float, Corner> ground{rough_hills(seed, size, terraced ? 3 : 0, seed % 4 == 1 ? 300 : 0)};
        const CornerGrid<float> heights = ground.grid();
        CornerLayer<float> rain = shaped(size, [](double x, double) { return 0.5 + x / 60; });
        CornerLayer<std::uint8_t> park = blank<std::uint8_t>(size);
        std::vector<PollutionSource> sources{{{20, 20}, 150, 0.2}};
        LandInputs inputs{.heights = heights,
                          .cell_size = 16,
                          .sources = sources,
                          .rainfall = {.pattern = rain},
                          .water = {.sea_level = 13, .river_runoff = 9000},
                          .water_table = {.drainage = rain},
                          .buildability = {.flood_level = 15, .protected_land = park},
                          .land_value = {.water_reach = 90, .view_reach = 70}};
        CornerLayer<float> depths = blank<float>(size);
        inputs.water.depths_in_metres = seed >= 5 && seed != 6 ? depths : Samples<const float>{};
        Layer<std::uint8_t> zoning = must(Layer<std::uint8_t>::create(inputs.heights.tiles()));
        std::array<double, 3> zone_demand{1, 2, 0.5};
        if (seed % 3 != 0) {
            inputs.buildability.max_pollution = 0.5;
            inputs.buildability.pollution = seed % 3 == 1 ? depths : Samples<const float>{};
            inputs.land_value.demand = rain;
            inputs.land_value.zoning = zoning;
            inputs.land_value.zone_demand = zone_demand;
        }
        Land land = must(Land::create(inputs, workspace));
        Random random{seed};
        for (std::int32_t edit = 0; edit < 40; ++edit) {
            CAPTURE(seed, edit);
            const Rect range =
                Rect::at({random.below(70) - 3, random.below(55) - 3}, {1 + random.below(14), 1 + random.below(9)})
                    .clipped(Rect::of(size));
            const std::int32_t kind = random.below(20);
            const auto amount = static_cast<float>(3 * (random.below(9) - 4));
            for_corners(range.size(), [&](Corner step) {
                const Corner corner{range.x0 + step.x, range.y0 + step.y};
                heights[corner] = kind < 12 ? heights[corner] + amount : (kind < 16 ? 21 + amount : heights[corner]);
                rain[corner] = kind == 16 ? 0 : rain[corner];
                depths[corner] = kind % 4 == 0 ? amount / 4 : depths[corner];
                park[corner] = kind == 16 ? 1 : park[corner];
                heights[corner] = kind == 17 && step == Corner{} ? gap : heights[corner];
            });
            if (kind == 18) {
                sources.insert(sources.begin(), {{60 * fraction(random), 50 * fraction(random)}, 80, 0.4});
            } else if (kind == 19) {
                sources.back().at.x += 9;
            }
            zoning.grid()
                .window(kind < 18 ? range.clipped(Rect::of(zoning.size())) : Rect{})
                .fill(static_cast<std::uint8_t>(edit % 4));
            zone_demand[static_cast<std::size_t>(edit % 3)] += edit % 5 == 0 ? 0.25 : 0;
            inputs.sources = sources;
            inputs.water.sea_level = edit < 30 ? 13 : 16;

            const Layer<float> old_value = must(Layer<float>::copy_of(land.land_value().cells()));
            const Layer<float> old_table = must(Layer<float>::copy_of(land.water_table().cells()));
            const Rect changed =
                must(land.update(inputs, kind < 18 ? inputs.heights.tiles_touching(range) : Rect{}, workspace));
            check_layers(land, inputs);
            bool within = true;
            for_corners(size, [&](Corner c) {
                within &= changed.contains({std::min(c.x, size.width - 2), std::min(c.y, size.height - 2)}) ||
                          !(std::abs(old_value[{c.x, c.y}] - at(land.land_value(), c.x, c.y)) +
                                std::abs(old_table[{c.x, c.y}] - at(land.water_table(), c.x, c.y)) >
                            0);
            });
            CHECK(within);
        }
    }
}

TEST_CASE("an edit is followed down a long river for as far as its flow changes, and no farther") {
    CornerLayer<float> heights = shaped({600, 21}, [](double x, double y) { return x * 0.25 + std::abs(y - 10); });
    std::vector<PollutionSource> sources;
    LandInputs inputs{.heights = heights, .cell_size = 16, .land_value = {.water_reach = 100, .view_reach = 100}};
    Workspace workspace;
    Land land = must(Land::create(inputs, workspace));
    CHECK(must(land.update(inputs, {}, workspace)).empty());

    heights[{560, 14}] += 3;
    CHECK(must(land.update(inputs, Rect::at({560, 14}), workspace)).x0 > 500);
    check_layers(land, inputs);

    sources.push_back({{570, 10}, 50, 0.5});
    inputs.sources = sources;
    CHECK(must(land.update(inputs, {}, workspace)).x0 == 0);
    check_layers(land, inputs);
}

TEST_CASE("a dam makes a lake and sends the river, with its pollution, down the next valley") {
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    CornerLayer<float> heights = two_valleys();
    const std::vector<PollutionSource> mill{{{5, 10}, 60, 0.5}};
    LandInputs inputs = valley_inputs(heights);
    inputs.sources = mill;
    Land land = must(Land::create(inputs, workspace, memory.hook()));
    const float before = at(land.runoff(), 60, 30);
    const float value_before = at(land.land_value(), 40, 32);
    CHECK(at(land.water_pollution(), 20, 10) > at(land.water_pollution(), 60, 10));
    CHECK(at(land.water_pollution(), 60, 10) > at(land.water_pollution(), 79, 10));
    CHECK(at(land.water_pollution(), 79, 10) > 0);
    CHECK((at(land.water_pollution(), 60, 30) == 0 && at(land.water_pollution(), 79, 30) == 0));

    const Rect dam{23, 0, 25, 20};
    heights.grid().window(dam).fill(90);
    const std::size_t allocations = memory.allocations;
    must(land.update(inputs, dam, workspace));
    CHECK(memory.allocations == allocations);
    check_layers(land, inputs);
    CHECK(at(land.runoff(), 60, 30) > 1.3F * before);
    CHECK((at(land.water(), 22, 10) == WaterKind::lake && at(land.water(), 19, 10) == WaterKind::lake));
    CHECK((at(land.water_pollution(), 22, 10) > 0 &&
           at(land.water_pollution(), 22, 10) == at(land.water_pollution(), 19, 10)));
    CHECK((at(land.water_pollution(), 60, 30) > 0 && at(land.water_pollution(), 60, 10) == 0));
    CHECK(at(land.land_value(), 40, 32) < value_before);

    heights = two_valleys();
    inputs.heights = heights;
    must(land.update(inputs, dam, workspace));
    CHECK(at(land.runoff(), 60, 30) == before);
}

TEST_CASE("the wetness index rises downslope and with rain, and falls with drainage") {
    Workspace workspace;
    const CornerLayer<float> hillside = shaped({40, 5}, [](double x, double) { return -0.5 * x; });
    const CornerLayer<float> drains = shaped({40, 5}, [](double, double) { return std::exp(1.0); });
    const auto depth = [&](std::int32_t x, double rain, Samples<const float> drainage) {
        const LandInputs inputs{
            .heights = hillside, .cell_size = 10, .rainfall = {rain}, .water_table = {.drainage = drainage}};
        const Land land = must(Land::create(inputs, workspace));
        CornerLayer<float> index = blank<float>(land.size());
        must(estimate_water_table(land.runoff(), land.slope(), land.water(), 10, index, inputs.water_table));
        return index[{x, 2}];
    };
    // Ten cells of 100 square metres drain through 10 m of soil on a slope of 5%.
    CHECK(is_close(depth(9, 1, {}), 2 * std::log(20000 * 10 * 0.05 / 1000), 1e-4));
    CHECK(is_close(depth(19, 1, {}), depth(9, 2, {}), 1e-4));
    CHECK(is_close(depth(9, 1, drains), depth(9, 1, {}) + 2, 1e-4));
    CHECK(depth(9, 20, {}) == 0);
    CHECK(depth(9, 0, {}) == 30);
}

TEST_CASE("slope, floods, water and protection each make land harder to build on") {
    const CornerLayer<float> heights = rows_of({{9, 9, 9, 9, 1.75F, 9, 9, gap}});
    const CornerLayer<float> filled = rows_of({{9, 9, 9, 9.5F, 1.75F, 9, 9, gap}});
    const CornerLayer<float> slope = rows_of({{5, 10, 15, 0, 0, 0, 0, gap}});
    CornerLayer<WaterKind> water = blank<WaterKind>({8, 1});
    CornerLayer<std::uint8_t> park = blank<std::uint8_t>({8, 1});
    water[{5, 0}] = WaterKind::river;
    park[{6, 0}] = 1;
    CornerLayer<float> out = blank<float>({8, 1});
    must(rate_buildability(heights, filled, slope, water, out, {.flood_level = 2, .protected_land = park}));
    CHECK(disagreement(out, rows_of({{1, 0.5F, 0, 0.5F, 0.75F, 0, 0, gap}}), 1e-6) == same);
}

TEST_CASE("ground pollution fades to nothing at a source's radius, and adds up to 1") {
    CornerLayer<float> heights = blank<float>({7, 1});
    heights[{4, 0}] = gap;
    CornerLayer<float> out = blank<float>({7, 1});
    must(spread_ground_pollution(
        heights, 10, std::vector<PollutionSource>{{{0, 0}, 20, 0.5}, {{6, 0}, 20, 0.8}, {{6, 0}, 20, 0.8}}, out));
    CHECK(disagreement(out, rows_of({{0.5F, 0.28125F, 0, 0, gap, 0.9F, 1}}), 1e-6) == same);
}

TEST_CASE("land is worth more level, by clean water, with a view and unpolluted") {
    Workspace workspace;
    const Size size{41, 41};
    CornerLayer<float> heights = blank<float>(size);
    CornerLayer<float> slope = blank<float>(size);
    CornerLayer<float> ground = blank<float>(size);
    CornerLayer<float> fouled = blank<float>(size);
    CornerLayer<WaterKind> water = blank<WaterKind>(size);
    CornerLayer<float> out = blank<float>(size);
    const auto worth = [&](double expected) {
        must(appraise_land(heights, slope, water, ground, fouled, 20, out, workspace));
        return is_close(out[{20, 20}], expected, 1e-5);
    };
    CHECK(worth(0.4 + 0.15));
    slope[{20, 20}] = 15;
    CHECK(worth(0.2 + 0.15));
    water[{20, 25}] = WaterKind::lake;
    CHECK(worth(0.2 + 0.225 + 0.15));
    CHECK(out[{20, 25}] == 0);
    fouled[{20, 25}] = 0.5F;
    CHECK(worth(0.2 + 0.075 + 0.15));
    heights[{20, 20}] = 100;
    CHECK(worth(0.2 + 0.075 + 0.3));
    heights[{20, 20}] = -100;
    CHECK(worth(0.2 + 0.075));
    ground[{20, 20}] = 1;
    CHECK(worth(0.0275));
}

TEST_CASE("a layer packs into bytes either way up") {
    const CornerLayer<float> depth = rows_of({{-1, 0, 1, 4, 9, gap}});
    std::array<std::uint8_t, 6> bytes{};
    const Grid<std::uint8_t> out{bytes.data(), {6, 1}};
    must(pack_layer(depth, out, {.zero_at = 4, .full_at = 0, .missing = 7}));
    CHECK(bytes == std::array<std::uint8_t, 6>{255, 255, 191, 0, 0, 7});
    must(pack_layer(depth, out, {.area = {1, 0, 3, 9}}));
    CHECK(bytes == std::array<std::uint8_t, 6>{255, 0, 255, 0, 0, 7});
    CHECK(fails(pack_layer(depth, out, {.zero_at = 1}), ErrorCode::invalid_argument, "must differ"));
}

TEST_CASE("a refused update leaves the layers as they were") {
    CountingAllocator memory;
    Workspace workspace;
    const CornerLayer<float> heights = two_valleys();
    const LandInputs inputs = valley_inputs(heights);
    Land land = must(Land::create(inputs, workspace));
    const auto refuses = [&](const std::function<void(LandInputs&)>& spoil, ErrorCode code, std::string_view words) {
        LandInputs bad = inputs;
        spoil(bad);
        return fails(land.update(bad, everywhere, workspace), code, words);
    };
    const CornerLayer<float> small = blank<float>({3, 3});
    const std::vector<PollutionSource> sources{{}, {.reach = 0}};
    CHECK(refuses([&](LandInputs& in) { in.heights = small; }, ErrorCode::size_mismatch, "heights is 3 x 3"));
    CHECK(refuses([&](LandInputs& in) { in.water_table.drainage = small; }, ErrorCode::size_mismatch,
                  "drainage is 3 x 3"));
    CHECK(refuses([&](LandInputs& in) { in.sources = sources; }, ErrorCode::invalid_argument, "source 1: reach is 0"));
    CHECK(refuses([](LandInputs& in) { in.water.sea_level = gap; }, ErrorCode::invalid_argument, "sea_level is nan"));
    CHECK(
        refuses([](LandInputs& in) { in.buildability.max_slope = 5; }, ErrorCode::invalid_argument, "max_slope is 5"));
    CHECK(refuses([](LandInputs& in) { in.land_value = {0, 0, 0}; }, ErrorCode::invalid_argument, "weights is 0"));
    workspace = Workspace{memory.hook()};
    memory.refuse_after = 0;
    CHECK(refuses([](LandInputs& in) { in.cell_size = 3; }, ErrorCode::out_of_memory, "no memory"));
    check_layers(land, inputs);
    CHECK(fails(Land::create({.heights = heights}, workspace), ErrorCode::invalid_argument, "cell_size is 0"));
    CHECK(fails(Land{}.update(inputs, everywhere, workspace), ErrorCode::invalid_argument, "not made by Land::create"));
}

TEST_CASE("pollution lowers buildability, and demand multiplies value by the zone, only when they are given") {
    Workspace workspace;
    const CornerLayer<float> plain = shaped({21, 21}, [](double, double) { return 5; });
    const std::array<PollutionSource, 1> works{{{{5, 5}, 64, 0.3}}};
    LandInputs inputs{.heights = plain, .cell_size = 16, .sources = works};
    Land land = must(Land::create(inputs, workspace));
    const float value = at(land.land_value(), 20, 20);
    CHECK(at(land.buildability(), 5, 5) == 1);

    Layer<std::uint8_t> zoning = must(Layer<std::uint8_t>::create({20, 20}));
    zoning.grid().window({15, 15, 20, 20}).fill(1);
    Layer<float> demand = must(Layer<float>::create({20, 20}, 1.5F));
    std::array<double, 2> zone_demand{1, 2};
    inputs.buildability.max_pollution = 0.4;
    inputs.land_value = {.demand = demand, .zoning = zoning, .zone_demand = zone_demand};
    must(land.update(inputs, {}, workspace));
    CHECK((is_close(at(land.buildability(), 5, 5), 0.25, 1e-6) && at(land.buildability(), 15, 5) == 1));
    CHECK(is_close(at(land.land_value(), 20, 20), 3 * value, 1e-6));
    CHECK(is_close(at(land.land_value(), 14, 20), 1.5 * value, 1e-6));

    zone_demand[1] = 0;
    CHECK(must(land.update(inputs, {}, workspace)) == Rect{14, 14, 20, 20});
    CHECK(at(land.land_value(), 15, 15) == 0);

    zone_demand[1] = -1;
    CHECK(fails(land.update(inputs, {}, workspace), ErrorCode::invalid_argument, "zone 1"));
    zone_demand[1] = 1;
    demand[{3, 4}] = -2;
    CHECK(fails(land.update(inputs, Rect::at({3, 4}), workspace), ErrorCode::invalid_argument, "demand is -2"));
    inputs.land_value = {.zoning = zoning.grid().window({0, 0, 5, 5})};
    CHECK(fails(land.update(inputs, {}, workspace), ErrorCode::size_mismatch, "zoning"));
    CornerLayer<float> out = blank<float>(plain.size());
    CHECK(fails(rate_buildability(plain, plain, land.slope(), land.water(), out, {.max_pollution = 1}),
                ErrorCode::size_mismatch, "pollution is absent"));
}

} // namespace elevation::test
