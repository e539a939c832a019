#include "expect.h"

enum { METRE = ELV_WATER_UNITS_PER_METRE };

/* A valley of 16 x 4 tiles of 10 m, which falls by `fall` metres a tile to the east. */
static float valley[5][17];

static ElvTerrain valley_terrain(float fall) {
    for (int i = 0; i < 5 * 17; ++i) {
        valley[i / 17][i % 17] = fall * (float)(16 - i % 17 + 8 * abs(i / 17 - 2));
    }
    ElvTerrain terrain;
    elv_terrain_defaults(&terrain, sizeof terrain);
    terrain.width = 16;
    terrain.height = 4;
    terrain.smooth_scale = 0.1F;
    terrain.smooth = grid_of(valley, 17, 5, ELV_TYPE_FLOAT);
    return terrain;
}

static void a_pond_is_read(const ElvWaterSimulation* water) {
    ElvWaterReading readings[2];
    OK(elv_water_at(context, water, (ElvPoint2[]){{3.5, 2}, {-1, 0}}, 2, readings));
    EXPECT(readings[0].depth == 2 && readings[0].surface == 2 && readings[1].depth == 0 && isnan(readings[1].surface));

    uint32_t pixels[5][17] = {{0}};
    const ElvGrid texture = grid_of(pixels, 17, 5, ELV_TYPE_UINT32);
    ElvFlowTextureOptions flow;
    elv_flow_texture_defaults(&flow, sizeof flow);
    flow.full_depth = 2;
    flow.area = (ElvRect){0, 0, 2, 2};
    OK(elv_write_flow_texture(context, water, &texture, &flow));
    EXPECT(memcmp(&pixels[1][1], "\x80\x80\xFF\0", 4) == 0 && pixels[4][16] == 0);
    flow.least_depth = 3;
    OK(elv_write_flow_texture(context, water, &texture, &flow));
    EXPECT(memcmp(&pixels[1][1], "\x80\x80\0\0", 4) == 0);
    flow.full_speed = 0;
    FAILS(elv_write_flow_texture(context, water, &texture, &flow), ELV_INVALID_ARGUMENT, "full_speed");

    ElvFrame unity;
    ElvWaterMeshOptions mesh;
    elv_frame_defaults(&unity, sizeof unity);
    elv_water_mesh_defaults(&mesh, sizeof mesh);
    unity.axes = ELV_AXES_UNITY;
    mesh.frame = &unity;
    mesh.area = (ElvRect){0, 0, 2, 1};
    ElvMeshSize size;
    ElvFloat3 positions[6];
    ElvFloat3 normals[6];
    uint32_t indices[12];
    OK(elv_reserve(context, elv_water_mesh_scratch_bytes(16, 4)));
    const long before = allocations;
    OK(elv_water_mesh_size(context, water, &mesh, &size));
    EXPECT(size.vertices == 6 && size.ground_triangles == 4 && elv_water_mesh_scratch_bytes(16, 4) > 0);
    OK(elv_write_water_mesh(context, water, positions, normals, 6, indices, 12, &mesh, NULL));
    NEAR(positions[5].y, 0.2);
    NEAR(normals[0].y, 1);
    FAILS(elv_write_water_mesh(context, water, positions, NULL, 5, indices, 12, &mesh, NULL), ELV_SIZE_MISMATCH,
          "positions");
    mesh.least_depth = 3;
    OK(elv_water_mesh_size(context, water, &mesh, &size));
    ElvRect tiles;
    OK(elv_water_mesh_area_of(context, &(ElvRect){5, 5, 6, 6}, &tiles));
    EXPECT(size.vertices == 0 && tiles.x0 == 2 && tiles.y1 == 9);

    uint8_t blocked[4][16] = {{0}};
    uint8_t weights[4][16] = {{0}};
    uint8_t marsh[4][16] = {{20}};
    const ElvGrid blocking = grid_of(blocked, 16, 4, ELV_TYPE_UINT8);
    const ElvGrid weighing = grid_of(weights, 16, 4, ELV_TYPE_UINT8);
    ElvWadingOptions options;
    NAMES(elv_wading_defaults, wade_mm, 0, elv_update_wading(context, water, &blocking, NULL, &options, NULL));
    NAMES(elv_wading_defaults, swim_mm, 0, elv_update_wading(context, water, &blocking, NULL, &options, NULL));
    NAMES(elv_wading_defaults, swift_mm_per_second, 0,
          elv_update_wading(context, water, &blocking, NULL, &options, NULL));
    NAMES(elv_wading_defaults, wade_weight, 0, elv_update_wading(context, water, &blocking, NULL, &options, NULL));
    elv_wading_defaults(&options, sizeof options);
    EXPECT(options.swim_bits == ELV_BLOCKED_BY_WATER);
    options.wade_bits = 16;
    options.swim_bits = 32;
    options.swim_weight = 9;
    options.dry_weights = grid_of(marsh, 16, 4, ELV_TYPE_UINT8);
    options.area = (ElvRect){0, 0, 3, 3};
    OK(elv_update_wading(context, water, &blocking, &weighing, &options, &tiles));
    EXPECT(blocked[1][1] == (16 | 32) && weights[1][1] == 9 && weights[0][0] == 20);
    EXPECT(blocked[3][15] == 0 && tiles.x1 >= 3 && allocations == before);
}

static void a_pond(void) {
    const ElvTerrain terrain = valley_terrain(0);
    ElvWaterSimulation* water = NULL;
    ElvWaterOptions options;
    NAMES(elv_water_defaults, placement, 2, elv_water_simulation_create(context, &terrain, &options, &water));
    NAMES(elv_water_defaults, roughness_1000ths, 0, elv_water_simulation_create(context, &terrain, &options, &water));
    NAMES(elv_water_defaults, flow_depth, 3, elv_water_simulation_create(context, &terrain, &options, &water));
    NAMES(elv_water_defaults, open, 256, elv_water_simulation_create(context, &terrain, &options, &water));
    options.open = 0;
    OK(elv_water_simulation_create(context, &terrain, &options, &water));

    int32_t units[5][17] = {{METRE}};
    float metres[5][17] = {{0.5F, NAN}};
    ElvGrid depths = grid_of(units, 17, 5, ELV_TYPE_INT32);
    OK(elv_water_simulation_set_depths(context, water, &depths));
    EXPECT(elv_water_simulation_volume(water) == METRE);
    const ElvGrid in_metres = grid_of(metres, 17, 5, ELV_TYPE_FLOAT);
    OK(elv_water_simulation_set_depths(context, water, &in_metres));
    EXPECT(elv_water_simulation_volume(water) == METRE / 2);
    OK(elv_water_simulation_fill_to(context, water, 2000, NULL));
    ElvRect moved;
    OK(elv_water_simulation_step(context, water, 3, &moved));
    ElvWaterInfo info;
    OK(elv_water_simulation_info(context, water, &info, sizeof info));
    EXPECT(moved.x1 <= moved.x0 && info.steps_taken == 3 && info.placement == ELV_AT_CORNERS &&
           info.depths.width == 17);
    EXPECT(((int32_t*)info.depths.data)[4 * info.depths.stride + 16] == 2 * METRE && *(int32_t*)info.bed.data == 0);
    NEAR(info.cell_size, 10);
    EXPECT(llabs(elv_water_simulation_steps_in(water, 600) * info.step_microseconds - 600000000) <=
           info.step_microseconds);
    OK(elv_record_deepest(context, water, &depths, &(ElvRect){0, 0, 1, 1}));
    EXPECT(units[1][1] == 2 * METRE && units[4][16] == 0);
    a_pond_is_read(water);

    depths.type = ELV_TYPE_UINT8;
    FAILS(elv_water_simulation_set_depths(context, water, &depths), ELV_INVALID_ARGUMENT, "ELV_TYPE_INT32");
    FAILS(elv_water_simulation_step(context, NULL, 1, NULL), ELV_INVALID_ARGUMENT, "water is null");
    FAILS(elv_water_simulation_run_band(context, water, 0), ELV_INVALID_ARGUMENT, "begin_step");
    EXPECT(elv_water_simulation_hash(NULL) == 0 && elv_water_simulation_volume(NULL) == 0 &&
           elv_water_simulation_steps_in(NULL, 9) == 0);
    ElvPollutionSimulation* pollution = NULL;
    FAILS(elv_pollution_simulation_create(context, water, &(ElvPollutionRates){16, 0, 5, 0}, &pollution),
          ELV_INVALID_ARGUMENT, "leach_seconds");
    ElvPollutionRates rates;
    elv_pollution_rates_defaults(&rates, sizeof rates);
    EXPECT(rates.soak_seconds == 6 * 3600 && rates.decay_seconds == 30 * 24 * 3600);
    elv_water_simulation_destroy(water);
}

static void a_river(void) {
    const ElvTerrain terrain = valley_terrain(0.1F);
    ElvWaterSimulation* water = NULL;
    OK(elv_water_simulation_create(context, &terrain, NULL, &water));
    ElvWaterwork inflow;
    elv_waterwork_defaults(&inflow, sizeof inflow);
    inflow.kind = ELV_WATERWORK_INFLOW;
    inflow.at = (ElvTile){0, 2};
    uint64_t ids[2] = {0, 0};
    OK(elv_water_simulation_add(context, water, &inflow, &ids[0]));
    inflow.litres_per_second = 4000;
    OK(elv_water_simulation_change(context, water, ids[0], &inflow));
    OK(elv_water_simulation_settle(context, water, 400));
    int64_t litres[2];
    OK(elv_water_simulation_litres_per_second(context, water, ids, 2, litres));
    EXPECT(llabs(litres[0] - 4000) < 20 && litres[1] == 0);

    ElvWaterCurrent current;
    float east[5][17];
    float surface[5][17];
    const ElvGrid grids[2] = {grid_of(surface, 17, 5, ELV_TYPE_FLOAT), grid_of(east, 17, 5, ELV_TYPE_FLOAT)};
    OK(elv_water_simulation_currents_at(context, water, &(ElvTile){8, 2}, 1, &current));
    OK(elv_write_water(context, water, NULL, &grids[0], &grids[1], NULL, NULL));
    EXPECT(current.east_mm_per_second > 500 && current.north_mm_per_second == 0);
    NEAR(east[2][8], current.east_mm_per_second / 1000.0);
    EXPECT(surface[2][8] > valley[2][8] && isnan(surface[0][8]));

    ElvRivers* rivers = NULL;
    ElvRiverOptions options;
    NAMES(elv_river_defaults, least_stations, 1, elv_trace_rivers(context, water, &options, &rivers));
    NAMES(elv_river_defaults, least_discharge, 0, elv_trace_rivers(context, water, &options, &rivers));
    NAMES(elv_river_defaults, least_depth, -1, elv_trace_rivers(context, water, &options, &rivers));
    OK(elv_trace_rivers(context, water, NULL, &rivers));
    size_t count = 0;
    const ElvRiver* river = elv_rivers_list(rivers, &count);
    EXPECT(count == 1 && river->first == 0 && river->joins == -1);
    const ElvRiverStation* stations = elv_rivers_stations(rivers, &count);
    EXPECT(count == river->count && count > 10 && fabs(stations[8].discharge - 4.0) < 0.2 && stations[8].width >= 9.9);
    NEAR(stations[8].at.y, 2);
    elv_rivers_destroy(rivers);

    /* A pipe that leads upstream carries water backwards, until it is given a flap. */
    ElvWaterwork gate;
    elv_waterwork_defaults(&gate, sizeof gate);
    gate.kind = ELV_WATERWORK_CULVERT;
    gate.at = (ElvTile){12, 2};
    gate.to = (ElvTile){4, 2};
    OK(elv_water_simulation_add(context, water, &gate, &ids[1]));
    for (gate.one_way = 0; gate.one_way <= 1; ++gate.one_way) {
        OK(elv_water_simulation_change(context, water, ids[1], &gate));
        OK(elv_water_simulation_step(context, water, 2, NULL));
        OK(elv_water_simulation_litres_per_second(context, water, ids, 2, litres));
        EXPECT(gate.one_way ? litres[1] == 0 : litres[1] < 0);
    }
    gate.has_level = 1;
    gate.level_mm = INT32_MAX;
    FAILS(elv_water_simulation_add(context, water, &gate, NULL), ELV_INVALID_ARGUMENT, "level_mm");
    gate.kind = 256;
    FAILS(elv_water_simulation_add(context, water, &gate, NULL), ELV_INVALID_ARGUMENT, "kind");
    OK(elv_water_simulation_remove(context, water, ids[0]));
    FAILS(elv_water_simulation_remove(context, water, ids[0]), ELV_NOT_FOUND, "");
    elv_water_simulation_destroy(water);
}

static void seasons(void) {
    const ElvSeason year[2] = {{0, 0, 0, 100, 0, 0}, {100, 1000, 0, 200, 0, 0}};
    ElvWeatherScheduleOptions options;
    ElvWeatherSchedule* schedule = NULL;
    elv_weather_schedule_defaults(&options, sizeof options);
    FAILS(elv_weather_schedule_create(context, &options, &schedule), ELV_INVALID_ARGUMENT, "one season");
    options.season_count = 2;
    FAILS(elv_weather_schedule_create(context, &options, &schedule), ELV_INVALID_ARGUMENT, "seasons is null");
    options.seasons = year;
    options.year_seconds = 200;
    OK(elv_weather_schedule_create(context, &options, &schedule));
    ElvWeather weather;
    OK(elv_weather_at(context, schedule, 250, &weather, sizeof weather));
    EXPECT(weather.rain_um_per_hour == 500 && weather.inflow_percent == 150 && !weather.has_sea);

    const ElvTerrain terrain = valley_terrain(0);
    ElvWaterSimulation* water = NULL;
    int32_t deepest[5][17] = {{0}};
    const ElvGrid record = grid_of(deepest, 17, 5, ELV_TYPE_INT32);
    OK(elv_water_simulation_create(context, &terrain, NULL, &water));
    OK(elv_water_simulation_fill_to(context, water, 1000, NULL));
    OK(elv_run_schedule(context, schedule, 20, water, &record, NULL));
    OK(elv_water_simulation_weather(context, water, &weather, sizeof weather));
    EXPECT(deepest[0][0] == METRE && weather.rain_um_per_hour > 0);
    elv_weather_defaults(&weather, sizeof weather);
    EXPECT(weather.size == sizeof weather && weather.inflow_percent == 100);
    elv_water_simulation_destroy(water);
    elv_weather_schedule_destroy(schedule);
}

int main(void) {
    begin();
    a_pond();
    a_river();
    seasons();
    return finish();
}
