/* Drainage, the land's layers, profiles and snapping. */
#include "expect.h"

enum { SIDE = 9, SAMPLES = SIDE * SIDE };

/* A valley that falls to the south, in cells of 10 m, with a pit 3 m below its outflow at (4, 4). */
static float heights[SIDE][SIDE];
static float filled[SIDE][SIDE], runoff[SIDE][SIDE], floats[SIDE][SIDE];
static uint8_t directions[SIDE][SIDE], bytes[SIDE][SIDE];

static ElvGrid of_floats(void* data) { return grid_of(data, SIDE, SIDE, ELV_TYPE_FLOAT); }
static ElvGrid of_bytes(void* data) { return grid_of(data, SIDE, SIDE, ELV_TYPE_UINT8); }
static float at(ElvGrid grid, int x, int y) { return ((const float*)grid.data)[y * grid.stride + x]; }

static ElvGround valley(void) {
    for (int y = 0; y < SIDE; ++y) {
        for (int x = 0; x < SIDE; ++x) {
            heights[y][x] = (float)(y + 2 * abs(x - 4));
        }
    }
    heights[4][4] = 0;
    ElvGround ground;
    elv_ground_defaults(&ground, sizeof ground);
    ground.cell_size = 10;
    ground.heights = of_floats(heights);
    return ground;
}

static void water_runs_down_the_valley(void) {
    const ElvGround ground = valley();
    const ElvGrid full = of_floats(filled);
    const ElvGrid ways = of_bytes(directions);
    const ElvGrid flow = of_floats(runoff);
    const ElvGrid out = of_floats(floats);
    OK(elv_fill_depressions(context, &ground, &full));
    OK(elv_find_sea_passes(context, &ground, &out));
    EXPECT(filled[4][4] == 3 && floats[4][4] == 3);
    OK(elv_find_flow_directions(context, &full, &ways, 1.0));
    EXPECT(directions[1][4] == ELV_FLOW_OUTLET);
    OK(elv_find_flow_directions(context, &full, &ways, NAN));
    EXPECT(directions[1][4] < 8 && directions[0][4] == ELV_FLOW_OUTLET);
    OK(elv_accumulate_flow(context, &ways, &out));
    EXPECT(floats[0][4] == (float)SAMPLES);

    ElvRainfall rain;
    elv_rainfall_defaults(&rain, sizeof rain);
    rain.depth = 2;
    rain.pattern = out;
    for (int i = 0; i < SAMPLES; ++i) {
        floats[i / SIDE][i % SIDE] = i == 80 ? 3 : 0;
    }
    OK(elv_accumulate_runoff(context, &ways, 10, &flow, &rain));
    EXPECT(runoff[0][4] == 600);

    uint32_t labels[SIDE][SIDE];
    const ElvGrid sheds = grid_of(labels, SIDE, SIDE, ELV_TYPE_UINT32);
    OK(elv_label_watersheds(context, &ways, &sheds));
    EXPECT(labels[8][8] == 4);
    const ElvPoint2 pit = {4, 4};
    OK(elv_flood(context, &ground, 2, &out, &pit, 1));
    EXPECT(floats[4][4] == 2 && floats[0][4] == 0);
    OK(elv_flood(context, &ground, 2, &out, NULL, 0));
    EXPECT(floats[4][4] == 0 && floats[0][4] == 2);
    FAILS(elv_fill_depressions(context, &ground, &ways), ELV_INVALID_ARGUMENT, "ELV_TYPE_FLOAT");
    FAILS(elv_accumulate_flow(context, NULL, &out), ELV_INVALID_ARGUMENT, "directions is null");
}

static int equals_floats(ElvGrid layer) {
    int same = 1;
    for (int i = 0; i < SAMPLES; ++i) {
        const float difference = at(layer, i % SIDE, i / SIDE) - floats[i / SIDE][i % SIDE];
        same &= difference < 1e-4F && difference > -1e-4F;
    }
    return same;
}

static ElvSurfaceWaterOptions water;
static ElvWaterTableOptions table;
static ElvBuildabilityOptions building;
static ElvWaterPollutionOptions fouling;
static ElvLandValueOptions value;
static ElvLandInputs inputs;

static void use_defaults(void) {
    elv_surface_water_defaults(&water, sizeof water);
    elv_water_table_defaults(&table, sizeof table);
    elv_buildability_defaults(&building, sizeof building);
    elv_water_pollution_defaults(&fouling, sizeof fouling);
    elv_land_value_defaults(&value, sizeof value);
    elv_land_inputs_defaults(&inputs, sizeof inputs);
    inputs.water = &water;
    inputs.water_table = &table;
    inputs.buildability = &building;
    inputs.water_pollution = &fouling;
    inputs.land_value = &value;
}

static void a_land_holds_what_each_call_writes(void) {
    const ElvGround ground = valley();
    const ElvPollutionSource works = {{4, 7}, 30, 0.5};
    const double zone_demand[2] = {1, 3};
    uint8_t zones[SIDE - 1][SIDE - 1] = {{0}};
    use_defaults();
    water.sea_level = 0.5;
    building.max_slope = 60;
    fouling.potency = 2;
    value.zoning = grid_of(zones, SIDE - 1, SIDE - 1, ELV_TYPE_UINT8);
    value.zone_demand = zone_demand;
    value.zone_count = 2;
    inputs.sources = &works;
    inputs.source_count = 1;

    ElvLand* land = NULL;
    ElvLandLayers all;
    OK(elv_reserve(context, elv_land_scratch_bytes(SIDE, SIDE)));
    OK(elv_land_create(context, &ground, &inputs, &land));
    OK(elv_land_layers(context, land, &all, sizeof all));
    EXPECT(all.placement == ELV_AT_CORNERS && at(all.filled, 4, 4) == 3 && at(all.water_level, 4, 4) == 3);
    EXPECT(at(all.ground_pollution, 4, 7) == 0.5F && at(all.natural_ground, 0, 1) == 9);

    const ElvGrid out = of_floats(floats);
    const ElvGrid kinds = of_bytes(bytes);
    OK(elv_classify_water(context, &ground, &all.filled, &all.runoff, &kinds, &water, NULL));
    EXPECT(bytes[4][4] == ELV_WATER_KIND_LAKE && bytes[0][4] == ELV_WATER_KIND_SEA &&
           bytes[8][8] == ELV_WATER_KIND_DRY);
    EXPECT(((const uint8_t*)all.water.data)[4 * all.water.stride + 4] == ELV_WATER_KIND_LAKE);
    table.sea_level = water.sea_level;
    OK(elv_find_water_table(context, &ground, &all.water_level, &out, NULL, &table));
    EXPECT(equals_floats(all.water_table));
    OK(elv_estimate_water_table(context, &all.runoff, &all.slope, &all.water, 10, &out, &table));
    EXPECT(floats[4][4] == 0 && floats[8][8] > 0);
    OK(elv_rate_buildability(context, &ground, &all.filled, &all.slope, &all.water, &out, &building, &all.filled));
    EXPECT(equals_floats(all.buildability) && floats[7][1] > 0);
    OK(elv_spread_ground_pollution(context, &ground, &works, 1, &out));
    EXPECT(equals_floats(all.ground_pollution));
    OK(elv_carry_water_pollution(context, &all.ground_pollution, &all.directions, &all.water, &out, NULL, &fouling));
    EXPECT(equals_floats(all.water_pollution) && floats[4][4] > 0);
    OK(elv_appraise_land(context, &ground, &all.slope, &all.water, &all.ground_pollution, &all.water_pollution, &out,
                         &value));
    EXPECT(equals_floats(all.land_value));

    const ElvRect rezoned = {1, 1, 2, 2};
    const long before = allocations;
    ElvRect changed;
    zones[1][1] = 1;
    OK(elv_land_update(context, land, &ground, &inputs, &rezoned, &changed));
    NEAR(at(all.land_value, 1, 1), 3 * floats[1][1]);
    EXPECT(changed.x0 <= 1 && changed.x1 >= 2 && allocations == before);

    int32_t depths[SIDE][SIDE] = {{0}};
    depths[8][8] = 65536;
    water.depths_65536ths = grid_of(depths, SIDE, SIDE, ELV_TYPE_INT32);
    OK(elv_land_update(context, land, &ground, &inputs, NULL, NULL));
    EXPECT(at(all.water_level, 8, 8) == 17 && isnan(at(all.water_level, 4, 4)));

    ElvPackOptions pack;
    elv_pack_defaults(&pack, sizeof pack);
    pack.zero_at = 16;
    pack.full_at = 21;
    pack.missing = 7;
    pack.area.x0 = 7;
    bytes[8][6] = 99;
    OK(elv_pack_layer(context, &all.water_level, &kinds, &pack));
    EXPECT(bytes[8][8] == 51 && bytes[8][7] == 7 && bytes[8][6] == 99);
    pack.missing = 256;
    FAILS(elv_pack_layer(context, &all.slope, &kinds, &pack), ELV_INVALID_ARGUMENT, "missing is 256");
    elv_land_destroy(land);
}

/* Each field reaches the check of its own name. */
static void bad_options_are_refused(void) {
    const ElvGround ground = valley();
    const ElvGrid few_floats = grid_of(floats, 2, 2, ELV_TYPE_FLOAT);
    const ElvGrid few_bytes = grid_of(bytes, 2, 2, ELV_TYPE_UINT8);
    ElvLand* land = NULL;
#define REFUSED(options, field, bad)                                                                                   \
    (use_defaults(), (options).field = (bad),                                                                          \
     EXPECT(elv_land_create(context, &ground, &inputs, &land) != ELV_OK &&                                             \
            strstr(elv_error_message(context), #field) != NULL))
    REFUSED(water, lake_depth, -1);
    REFUSED(water, river_runoff, -1);
    REFUSED(water, wet_depth, -1);
    REFUSED(water, depths_in_metres, few_floats);
    REFUSED(table, transmissivity, -1);
    REFUSED(table, decay_depth, -1);
    REFUSED(table, max_depth, -1);
    REFUSED(table, reach, -1);
    REFUSED(table, drainage, few_floats);
    REFUSED(table, natural_ground, few_floats);
    REFUSED(building, easy_slope, -1);
    REFUSED(building, flood_level, 1e30);
    REFUSED(building, max_flood_depth, -1);
    REFUSED(building, max_pollution, -1);
    REFUSED(building, protected_land, few_bytes);
    REFUSED(building, pollution, few_floats);
    REFUSED(fouling, potency, -1);
    REFUSED(value, slope_weight, -1);
    REFUSED(value, water_weight, -1);
    REFUSED(value, view_weight, -1);
    REFUSED(value, max_slope, -1);
    REFUSED(value, water_reach, -1);
    REFUSED(value, view_reach, -1);
    REFUSED(value, pollution_loss, -1);
    REFUSED(value, demand, few_floats);
    use_defaults();
    value.zone_count = 1;
    FAILS(elv_land_create(context, &ground, &inputs, &land), ELV_INVALID_ARGUMENT, "zone_demand is null");
    inputs.source_count = 1;
    FAILS(elv_land_create(context, &ground, &inputs, &land), ELV_INVALID_ARGUMENT, "sources is null");
}

static void a_road_is_fitted_over_the_pit(void) {
    const ElvGround ground = valley();
    const ElvPoint2 line[2] = {{4, 1}, {4, 7}};
    ElvProfile* natural = NULL;
    ElvProfile* fitted = NULL;
    size_t count = 0;
    size_t found = 0;
    OK(elv_ground_profile(context, &ground, line, 2, &natural));
    const ElvStation* stations = elv_profile_stations(natural, &count);
    EXPECT(count == 7 && stations[3].at.y == 4 && stations[3].distance == 30 && stations[3].height == 0);

    ElvSteepStretch steep[7];
    EXPECT(elv_max_grade_of(ELV_ROAD_CLASS_LOCAL) == 12 && isnan(elv_max_grade_of(6)));
    OK(elv_steep_stretches(context, stations, count, 12, NULL, 0, &found));
    OK(elv_steep_stretches(context, stations, count, 12, steep, 7, &found));
    EXPECT(found > 0 && steep[0].first == 2 && steep[found - 1].last == 4);
    NEAR(steep[found - 1].steepest, 50);

    ElvProfileOptions options;
    elv_profile_defaults(&options, sizeof options);
    options.max_fill = 0.5;
    options.max_cut = 0.25;
    EXPECT(elv_fit_profile(context, stations, count, &options, &fitted) == ELV_IMPOSSIBLE);
    options.max_fill = NAN;
    options.max_grade = 10;
    options.start_height = 1.5;
    options.end_height = 7.5;
    OK(elv_fit_profile(context, stations, count, &options, &fitted));
    stations = elv_profile_stations(fitted, &count);
    NEAR(stations[3].height, 4.5);
    ElvEarthworks* plan = NULL;
    ElvBill bill;
    OK(elv_plan_road_along(context, &ground, stations, count, 8, NULL, &plan));
    OK(elv_earthworks_bill(context, plan, &bill, sizeof bill));
    EXPECT(bill.fill > 100);
    elv_earthworks_destroy(plan);
    elv_profile_destroy(natural);
    elv_profile_destroy(fitted);

    const ElvPoint2 start = {7, 2.5};
    const ElvPoint2 towards = {6, 5};
    ElvCentreline* level = NULL;
    OK(elv_follow_contour(context, &ground, &start, &towards, 15, &level));
    const ElvPoint2* points = elv_centreline_points(level, &count);
    EXPECT(count >= 2 && points[count - 1].y > 3.5);
    NEAR(points[count - 1].y + 2 * (points[count - 1].x - 4), 8.5);
    elv_centreline_destroy(level);
}

static void points_snap(void) {
    const ElvGround ground = valley();
    const ElvPoint2 points[2] = {{7.1, 1.1}, {6.1, 2.1}};
    const long before = allocations;
    ElvSnap snapped[2];
    ElvSnapOptions options;
    elv_snap_defaults(&options, sizeof options);
    options.tolerance = 2;
    options.grid_spacing = 20;
    options.grid_origin.x = options.grid_origin.y = 1;
    OK(elv_snap(context, &ground, points, 2, snapped, &options));
    EXPECT(snapped[0].kind == ELV_SNAP_GRID && snapped[0].point.x == 7 && snapped[0].height == 7);
    EXPECT(snapped[1].kind == ELV_SNAP_NONE && snapped[1].point.x == 6.1);
    options.interval = 10;
    options.base = 6.25;
    OK(elv_snap(context, &ground, points, 2, snapped, &options));
    EXPECT(snapped[1].kind == ELV_SNAP_CONTOUR && snapped[1].height == 6.25 && allocations == before);
}

int main(void) {
    begin();
    water_runs_down_the_valley();
    a_land_holds_what_each_call_writes();
    bad_options_are_refused();
    a_road_is_fitted_over_the_pit();
    points_snap();
    return finish();
}
