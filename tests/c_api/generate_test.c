/* The generator's steps, terracing, tracing and altitude. */
#include "expect.h"

enum { SIDE = 16, CORNERS = SIDE + 1 };

static float field[CORNERS][CORNERS];
static uint8_t level[SIDE][SIDE], bytes[SIDE][SIDE];

static ElvGrid of_corners(void* data) { return grid_of(data, CORNERS, CORNERS, ELV_TYPE_FLOAT); }
static ElvGrid of_tiles(void* data) { return grid_of(data, SIDE, SIDE, ELV_TYPE_UINT8); }
static int byte_at(ElvGrid grid, int x, int y) { return ((const uint8_t*)grid.data)[y * grid.stride + x]; }
static float float_at(ElvGrid grid, int x, int y) { return ((const float*)grid.data)[y * grid.stride + x]; }

static ElvTerrain plain(void) {
    ElvTerrain terrain;
    elv_terrain_defaults(&terrain, sizeof terrain);
    terrain.width = terrain.height = SIDE;
    return terrain;
}

/* Fills `field` with a slope that climbs to the east. */
static ElvGrid slope_of(float rise) {
    for (int i = 0; i < CORNERS * CORNERS; ++i) {
        field[i / CORNERS][i % CORNERS] = rise * (float)(i % CORNERS);
    }
    return of_corners(field);
}

static void symmetries_have_names_and_orbits(void) {
    const ElvTile tile = {1, 2};
    ElvTile images[8];
    int32_t symmetry = 0;
    size_t found = 0;
    OK(elv_symmetry_named(context, elv_symmetry_name(ELV_SYMMETRY_ROTATE2), &symmetry));
    EXPECT(symmetry == ELV_SYMMETRY_ROTATE2 && *elv_symmetry_name(8) == 0);
    FAILS(elv_symmetry_named(context, "spiral", &symmetry), ELV_INVALID_ARGUMENT, "rotate4");
    EXPECT(elv_allows_symmetry(ELV_SYMMETRY_ROTATE4, 8, 8) && !elv_allows_symmetry(ELV_SYMMETRY_ROTATE4, 8, 9));
    OK(elv_orbit_of(context, &tile, symmetry, 10, 20, images, 8, &found));
    EXPECT(found == 2 && images[1].x == 8 && images[1].y == 17);
    FAILS(elv_orbit_of(context, &tile, ELV_SYMMETRY_DIHEDRAL, 9, 9, images, 4, &found), ELV_SIZE_MISMATCH, "are 8");
}

static void drawn_levels_get_ramps_and_are_assessed(void) {
    ElvTerrain terrain = plain();
    terrain.level = of_tiles(level);
    terrain.ramp = of_tiles(bytes);
    for (int y = 0; y < SIDE; ++y) {
        memset(&level[y][6], 3, 4);
    }
    OK(elv_erode_terraces(context, &terrain.level));
    EXPECT(level[0][5] == 0 && level[0][6] == 1 && level[0][9] == 1);

    ElvRampOptions options;
    ElvRampReport ramps;
    elv_ramp_defaults(&options, sizeof options);
    options.symmetry = ELV_SYMMETRY_MIRROR_X;
    options.share = 100;
    OK(elv_generate_ramps(context, &terrain, &terrain.ramp, &options, &ramps, sizeof ramps));
    EXPECT(ramps.regions == 1 && ramps.ramp_tiles == ramps.edge_tiles && ramps.edge_tiles >= 4 * SIDE);
    options.width = 33;
    FAILS(elv_generate_ramps(context, &terrain, &terrain.ramp, &options, NULL, 0), ELV_INVALID_ARGUMENT, "width is 33");

    const ElvSite starts[2] = {{{1, 8}, 0}, {{14, 8}, 1}};
    const ElvSite mine = {{1, 10}, 0};
    ElvFairness* fairness = NULL;
    ElvFairnessReport report;
    size_t count = 0;
    OK(elv_assess_fairness(context, &terrain, starts, 2, &mine, 1, &fairness));
    OK(elv_fairness_report(context, fairness, &report, sizeof report));
    EXPECT(report.symmetry == ELV_SYMMETRY_MIRROR_XY && report.starts_connected && !report.sites_symmetric);
    const ElvStartReport* each = elv_fairness_starts(fairness, &count);
    EXPECT(count == 2 && each[0].own_tiles == report.open_tiles / 2 && each[0].nearest_expansion == 10);
    EXPECT(elv_fairness_distances(fairness, &count)[1] == 65 && count == 4 && each[1].nearest_rival == 65);
    elv_fairness_destroy(fairness);
}

static void generation_takes_its_options(void) {
    ElvGenerateOptions options;
    ElvSmoothRecipe recipe;
    ElvMap* map = NULL;
    ElvTerrain terrain;
    elv_generate_defaults(&options, sizeof options);
    elv_smooth_recipe_defaults(&recipe, sizeof recipe);
    options.width = options.height = 32;
    options.seed = recipe.seed = 5;
    options.smooth_amplitude_256ths = recipe.amplitude_256ths = 700;
    options.smooth_feature_size = recipe.feature_size = 9;
    OK(elv_generate(context, &options, &map));
    OK(elv_map_terrain(context, map, &terrain, sizeof terrain));
    const ElvGrid out = of_corners(field);
    OK(elv_generate_smooth(context, &recipe, &out));
    EXPECT(field[7][3] != 0 && field[7][3] == float_at(terrain.smooth, 3, 7));

    const ElvRect base = {4, 4, 8, 8};
    ElvFootprintOptions easing;
    ElvRect dirty;
    elv_footprint_defaults(&easing, sizeof easing);
    easing.margin = 0;
    OK(elv_level_footprint(context, map, &base, &easing, &dirty));
    EXPECT(float_at(terrain.smooth, 4, 4) == float_at(terrain.smooth, 8, 7) && dirty.x1 >= 8 && dirty.x1 <= 10);
    elv_map_destroy(map);
    options.unit_side = 33;
    FAILS(elv_generate(context, &options, &map), ELV_INVALID_ARGUMENT, "unit_side is 33");
}

/* Ground 6 units up from x = 16, and none from x = 30. */
static int32_t cast_at_step(void* user, const ElvPoint3* from, const ElvPoint3* to, ElvPoint3* hit) {
    ++*(int*)user;
    *hit = *to;
    hit->z = from->x < 16 ? 0 : 6;
    return from->x < 30;
}

static void relief_and_scenes_become_levels(void) {
    ElvTerrain terrain = plain();
    ElvTerracingOptions options;
    ElvMap* map = NULL;
    terrain.smooth = slope_of(0.5F);
    elv_terracing_defaults(&options, sizeof options);
    options.levels = 2;
    options.tier_height = 3;
    options.ramp_share = 100;
    OK(elv_terrace(context, &terrain, &options, &map));
    OK(elv_map_terrain(context, map, &terrain, sizeof terrain));
    EXPECT(terrain.tier_height == 3 && byte_at(terrain.level, 15, 0) == 1 && byte_at(terrain.ramp, 8, 0) == 1);
    elv_map_destroy(map);

    int rays = 0;
    const ElvRayCaster caster = {&rays, cast_at_step};
    ElvTracedTile traced[4 * SIDE];
    ElvTraceOptions tracing;
    ElvTracedLevelOptions levels;
    ElvFrame frame;
    uint64_t missed = 0;
    elv_trace_defaults(&tracing, sizeof tracing);
    elv_traced_level_defaults(&levels, sizeof levels);
    elv_frame_defaults(&frame, sizeof frame);
    frame.tile_size = 2;
    tracing.rays = ELV_TRACE_RAYS_CENTRE;
    OK(elv_trace(context, &caster, &frame, traced, 4 * SIDE, SIDE, &tracing, &missed));
    EXPECT(rays == 4 * SIDE && missed == 4 && traced[8].heights[3] == 3 && traced[15].missed == 15);
    FAILS(elv_trace(context, &caster, NULL, traced, 17, SIDE, NULL, NULL), ELV_SIZE_MISMATCH, "rows of 16");
    levels.tier_height = 1.5F;
    OK(elv_levels_from_trace(context, traced, 4 * SIDE, SIDE, &levels, &map));
    OK(elv_map_terrain(context, map, &terrain, sizeof terrain));
    EXPECT(terrain.height == 4 && byte_at(terrain.level, 12, 1) == 2 && byte_at(terrain.holes, 15, 1) != 0);
    elv_map_destroy(map);
}

static void altitude_comes_from_noise_and_images(void) {
    const ElvGrid out = of_corners(field);
    ElvAltitudeNoise noise;
    elv_altitude_noise_defaults(&noise, sizeof noise);
    noise.low = 2;
    noise.high = 3;
    OK(elv_fill_altitude_from_noise(context, &noise, &out));
    EXPECT(field[3][5] >= 2 && field[3][5] <= 3 && field[3][5] != field[12][9]);
    noise.frequency = 1;
    FAILS(elv_fill_altitude_from_noise(context, &noise, &out), ELV_INVALID_ARGUMENT, "frequency");

    uint16_t pixels[2] = {0, 65535};
    ElvAltitudeImage image;
    elv_altitude_image_defaults(&image, sizeof image);
    image.pixels = grid_of(pixels, 1, 2, ELV_TYPE_UINT16);
    OK(elv_fill_altitude_from_image(context, &image, &out));
    NEAR(field[4][0], 2);
    image.origin = ELV_IMAGE_ORIGIN_TOP_LEFT;
    image.footprint.x1 = image.footprint.y1 = 8;
    OK(elv_fill_altitude_from_image(context, &image, &out));
    NEAR(field[2][0], 6);
    image.pixels.type = ELV_TYPE_INT32;
    FAILS(elv_fill_altitude_from_image(context, &image, &out), ELV_INVALID_ARGUMENT, "pixels");
}

static void things_stand_on_an_altitude(void) {
    const ElvGrid raw = slope_of(0.25F);
    const ElvGrid wet = of_tiles(bytes);
    ElvAltitude* altitude = NULL;
    OK(elv_altitude_create(context, &raw, &altitude));

    const ElvPoint3 landings[2] = {{4, 2, 1}, {12, 2, 1}};
    ElvIncline planes[2];
    OK(elv_place_grass(context, altitude, landings, 2, 1, planes));
    NEAR(planes[1].rise_east, 0.25);
    NEAR(planes[1].through.z, 4);
    OK(elv_place_bridge(context, altitude, &landings[0], &landings[1], planes));
    NEAR(planes[0].rise_east, 0.25);

    ElvFloat3 positions[3] = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}};
    ElvFloat3 normals[3] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    const uint32_t indices[3] = {0, 1, 2};
    ElvDisplaceOptions moved;
    ElvMeshBounds bounds;
    elv_displace_defaults(&moved, sizeof moved);
    moved.transform[3] = 8;
    OK(elv_displace_mesh(context, altitude, positions, normals, 3, indices, 3, NULL, &moved, &bounds));
    EXPECT(bounds.low.z == 2 && bounds.high.z == 3 && positions[1].z == 3 && normals[0].x < 0);

    const ElvPoint2 shores[2] = {{6, 7}, {10, 7}};
    const ElvTile outlet = {6, 7};
    double offsets[2];
    ElvLevelWaterOptions options;
    elv_level_water_defaults(&options, sizeof options);
    memset(bytes, 0, sizeof bytes);
    memset(&bytes[7][6], 1, 4);
    options.outlets = &outlet;
    options.outlet_count = 1;
    OK(elv_altitude_level_water(context, altitude, &wet, &options));
    OK(elv_altitude_offsets_at(context, altitude, shores, 2, offsets));
    EXPECT(offsets[1] > offsets[0] && offsets[1] < offsets[0] + 0.33);
    OK(elv_altitude_level_water(context, altitude, &wet, NULL));
    OK(elv_altitude_offsets_at(context, altitude, shores, 2, offsets));
    EXPECT(offsets[0] == 2 && offsets[1] == 2);
    OK(elv_altitude_raw_at(context, altitude, shores, 2, offsets));
    EXPECT(offsets[0] == 1.5 && offsets[1] == 2.5);

    ElvTerrain terrain = plain();
    ElvMap* map = NULL;
    ElvAltitude* stored = NULL;
    ElvGrid kept;
    OK(elv_map_create(context, &terrain, &map));
    OK(elv_apply_altitude(context, altitude, map));
    OK(elv_altitude_of(context, map, &stored));
    OK(elv_altitude_grids(context, stored, &kept, NULL));
    OK(elv_map_terrain(context, map, &terrain, sizeof terrain));
    EXPECT(float_at(terrain.smooth, 10, 7) == 2 && float_at(kept, 10, 7) == 2);
    OK(elv_remove_altitude(context, map));
    OK(elv_map_terrain(context, map, &terrain, sizeof terrain));
    EXPECT(terrain.smooth.data == NULL);
    elv_map_destroy(map);
    elv_altitude_destroy(stored);
    elv_altitude_destroy(altitude);
}

static void water_and_slopes_block_and_flyers_clear_them(void) {
    static float flight[CORNERS][CORNERS];
    const ElvGrid out = of_tiles(level);
    const ElvGrid air = of_corners(flight);
    ElvTerrain terrain = plain();
    ElvStandingWater water;
    ElvMaskOptions options;
    ElvFlightOptions flying;
    elv_standing_water_defaults(&water, sizeof water);
    elv_mask_defaults(&options, sizeof options);
    elv_flight_defaults(&flying, sizeof flying);
    terrain.smooth = slope_of(0.25F);
    memset(bytes, 1, sizeof bytes);
    water.wet = of_tiles(bytes);
    water.height = 1;
    options.wading_depth = 0.5F;
    options.build_slope = 30;
    OK(elv_derive_blocked(context, &terrain, &water, &out, &options));
    EXPECT(level[3][1] == ELV_BLOCKED_BY_WATER && level[3][2] == 0);
    OK(elv_derive_buildable(context, &terrain, &water, &out, &options));
    EXPECT(level[3][2] == 0 && level[3][9] == 1);
    options.walk_slope = 20;
    options.area.y0 = 4;
    OK(elv_derive_blocked(context, &terrain, NULL, &out, &options));
    EXPECT(level[3][1] == 0 && level[4][1] == ELV_BLOCKED_BY_CLIFF_FACE);
    flying.clearance = 5;
    OK(elv_bake_flight_surface(context, &terrain, &water, &air, &flying));
    EXPECT(flight[3][0] == 6 && flight[3][16] == 9);
}

int main(void) {
    begin();
    symmetries_have_names_and_orbits();
    drawn_levels_get_ramps_and_are_assessed();
    generation_takes_its_options();
    relief_and_scenes_become_levels();
    altitude_comes_from_noise_and_images();
    things_stand_on_an_altitude();
    water_and_slopes_block_and_flyers_clear_them();
    return finish();
}
