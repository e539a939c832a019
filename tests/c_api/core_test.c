/* The five core jobs, the surveys, and the conventions of the interface. */
#include "expect.h"

static void a_generated_map_survives_its_file(void) {
    ElvGenerateOptions options;
    ElvMap* maps[3] = {NULL, NULL, NULL};
    ElvBytes* file = NULL;
    ElvTerrain terrain;
    uint64_t hashes[3] = {0, 1, 2};
    size_t count = 0;
    elv_generate_defaults(&options, sizeof options);
    options.width = options.height = 96;
    options.symmetry = ELV_SYMMETRY_ROTATE2;
    OK(elv_generate(context, &options, &maps[0]));
    const ElvSite* starts = elv_map_starts(maps[0], &count);
    EXPECT(count == 2 && starts[1].tile.x == 95 - starts[0].tile.x && starts[1].player == 1);
    OK(elv_encode_elev(context, maps[0], &file));
    const void* bytes = elv_bytes_data(file, &count);
    FAILS(elv_decode_elev(context, bytes, count - 1, &maps[1]), ELV_CORRUPT, "");
    ElvW3eOptions reading;
    elv_w3e_defaults(&reading, sizeof reading);
    FAILS(elv_decode_w3e(context, bytes, count, NULL, 0, &reading, &maps[1]), ELV_CORRUPT, "");
    reading.ramp_rule = 4;
    FAILS(elv_decode_w3e(context, bytes, count, NULL, 0, &reading, &maps[1]), ELV_INVALID_ARGUMENT, "ramp_rule is 4");
    OK(elv_decode_elev(context, bytes, count, &maps[1]));
    FAILS(elv_map_terrain(context, maps[1], &terrain, 0), ELV_INVALID_ARGUMENT, "size is 0");
    OK(elv_map_terrain(context, maps[1], &terrain, sizeof terrain));
    OK(elv_map_create(context, &terrain, &maps[2]));
    for (int i = 0; i < 3; ++i) {
        OK(elv_map_terrain(context, maps[i], &terrain, sizeof terrain));
        OK(elv_state_hash(context, &terrain, &hashes[i]));
        EXPECT(hashes[i] == hashes[0] && terrain.smooth.width == 97);
        elv_map_destroy(maps[i]);
    }
    OK(elv_set_limits(context, 64, 1000000));
    FAILS(elv_decode_elev(context, bytes, count, &maps[0]), ELV_TOO_LARGE, "64");
    OK(elv_set_limits(context, 16384, UINT32_MAX));
    elv_bytes_destroy(file);
}

static void units_climb_by_the_ramp(void) {
    ElvTerrain terrain = terrace();
    const ElvTile from[2] = {{1, 1}, {1, 0}};
    const ElvTile to[2] = {{2, 1}, {2, 0}};
    uint8_t legal[2];
    uint8_t exits[2][4];
    uint8_t bytes[2][4];
    uint32_t cost[2][4];
    const ElvGrid exit_grid = grid_of(exits, 4, 2, ELV_TYPE_UINT8);
    const ElvGrid byte_grid = grid_of(bytes, 4, 2, ELV_TYPE_UINT8);
    const ElvGrid cost_grid = grid_of(cost, 4, 2, ELV_TYPE_UINT32);
    OK(elv_can_step(context, &terrain, from, to, 2, legal));
    EXPECT(!legal[0] && legal[1]);
    OK(elv_can_fly(context, &terrain, from, to, 2, legal));
    EXPECT(legal[0] && legal[1]);
    OK(elv_bake_exits(context, &terrain, &exit_grid, NULL));
    OK(elv_walk_distance(context, &terrain, from, 1, &cost_grid, NULL));
    EXPECT(exits[0][1] == 29 && cost[1][2] == 15);
    OK(elv_bake_flow_field(context, &exit_grid, &cost_grid, &byte_grid, NULL));
    EXPECT(bytes[1][2] == 0x40);
    ElvCoverageOptions fade;
    elv_coverage_defaults(&fade, sizeof fade);
    fade.inner = 5;
    fade.outer = 15;
    OK(elv_coverage(context, &terrain, from, 1, &byte_grid, &fade));
    EXPECT(bytes[0][1] == 255 && bytes[1][2] == 0);
    OK(elv_level_distance(context, &terrain, from, 1, &cost_grid, NULL));
    EXPECT(cost[0][0] == 2 && cost[0][2] == ELV_UNREACHABLE);
    OK(elv_bake_clearance(context, &terrain, 4, &byte_grid, NULL));
    EXPECT(bytes[0][0] == 2 && bytes[0][1] == 1);
    OK(elv_bake_footprint_exits(context, &terrain, 2, &byte_grid, NULL));
    EXPECT(bytes[0][0] == 0);

    ElvRegions* regions = NULL;
    ElvTile nearest[2];
    uint32_t numbers[2];
    OK(elv_regions_create(context, &terrain, &regions));
    EXPECT(elv_regions_count(regions) == 1);
    terrain.ramp.data = NULL;
    OK(elv_regions_update(context, regions, &terrain, NULL));
    OK(elv_regions_at(context, regions, to, 2, numbers));
    OK(elv_regions_nearest_reachable(context, regions, from, to, 2, nearest));
    EXPECT(numbers[0] == 2 && nearest[0].x == 1 && nearest[0].y == 1);
    elv_regions_destroy(regions);

    const ElvRect dirty = {1, 0, 2, 1};
    ElvRect written;
    OK(elv_update_exits(context, &terrain, &dirty, &exit_grid, &written));
    EXPECT(exits[0][1] == 28 && written.x0 == 0 && written.x1 == 3);
    OK(elv_update_clearance(context, &terrain, 4, &dirty, &byte_grid, NULL));
    EXPECT(bytes[0][0] == 2);
    OK(elv_update_footprint_exits(context, &terrain, 2, &dirty, &byte_grid, &written));
    EXPECT(bytes[0][0] == 0 && written.x1 == 4);
    OK(elv_mesh_area_of(context, &dirty, &written));
    EXPECT(written.x0 == -1 && written.y1 == 3);
}

static void fog_follows_its_viewers(void) {
    const ElvTerrain terrain = terrace();
    const ElvViewer scout = {{1, 1}, ELV_SIGHT_UNIT, 0, 0};
    const ElvTile tiles[2] = {{0, 1}, {3, 0}};
    uint8_t seen[2][4] = {{0}};
    uint8_t answers[2];
    const ElvGrid seen_grid = grid_of(seen, 4, 2, ELV_TYPE_UINT8);
    OK(elv_reveal(context, &terrain, &scout, 1, &seen_grid, NULL, NULL));
    EXPECT(seen[1][0] == 1 && seen[1][2] == 0);
    OK(elv_line_of_sight(context, &terrain, &scout.tile, &tiles[1], 1, 0, 0, answers));
    EXPECT(answers[0] == 0);

    ElvFogOptions options;
    ElvFog* fog = NULL;
    ElvBytes* saved = NULL;
    uint64_t id = 0;
    size_t count = 0;
    elv_fog_defaults(&options, sizeof options);
    options.teams = 2;
    OK(elv_fog_create(context, &terrain, &options, NULL, &fog));
    OK(elv_fog_add(context, fog, 0, &scout, 1, &id));
    OK(elv_fog_share_sight(context, fog, 0, 1, 1));
    OK(elv_fog_save(context, fog, &saved));
    elv_fog_destroy(fog);
    const void* bytes = elv_bytes_data(saved, &count);
    OK(elv_fog_restore(context, bytes, count, &terrain, &fog));
    OK(elv_fog_move(context, fog, &id, &tiles[1], 1));
    OK(elv_fog_update(context, fog, &terrain, NULL));
    OK(elv_fog_visibility(context, fog, 1, tiles, 2, answers));
    EXPECT(answers[0] == ELV_VISIBILITY_EXPLORED && answers[1] == ELV_VISIBILITY_VISIBLE);
    OK(elv_fog_change(context, fog, &id, &scout, 1));
    OK(elv_fog_write(context, fog, 0, &seen_grid, NULL, NULL));
    EXPECT(seen[1][0] == 255 && seen[0][3] == 128);
    ElvFogShades shades;
    elv_fog_shades_defaults(&shades, sizeof shades);
    shades.explored = 9;
    OK(elv_fog_write(context, fog, 0, &seen_grid, &shades, NULL));
    EXPECT(seen[0][3] == 9);
    ElvViewer flyer = scout;
    flyer.flags = ELV_VIEWER_FLYING;
    OK(elv_fog_change(context, fog, &id, &flyer, 1));
    OK(elv_fog_write(context, fog, 0, &seen_grid, NULL, NULL));
    EXPECT(seen[1][2] == 255);
    flyer.flags = 2;
    FAILS(elv_fog_change(context, fog, &id, &flyer, 1), ELV_UNSUPPORTED, "flags");
    OK(elv_fog_remove(context, fog, &id, 1));
    FAILS(elv_fog_move(context, fog, &id, tiles, 1), ELV_NOT_FOUND, "at index 0");
    elv_bytes_destroy(saved);
    elv_fog_destroy(fog);
}

static void the_cursor_lands_on_the_mesh(void) {
    const ElvTerrain terrain = terrace();
    const ElvPoint2 points[2] = {{3.5, 1.5}, {9, 9}};
    ElvHeight heights[2];
    ElvFloat3 normals[2];
    ElvFrame unity;
    elv_frame_defaults(&unity, sizeof unity);
    unity.axes = ELV_AXES_UNITY;
    unity.tile_size = 2;
    OK(elv_heights_at(context, &terrain, points, 2, heights));
    OK(elv_normals_at(context, &terrain, points, 2, normals));
    OK(elv_normals_to_engine(context, &unity, normals, 2));
    EXPECT(heights[0].z == 1 && heights[1].footing == ELV_FOOTING_OFF_MAP && normals[0].y == 1);
    OK(elv_normals_to_map(context, &unity, normals, 2));
    EXPECT(normals[0].z == 1);

    ElvPickIndex* index = NULL;
    ElvRay rays[2] = {{{7, 10, 3}, {0, -1, 0}}, {{7, 10, 3}, {0, 1, 0}}};
    ElvHit hits[2];
    memset(hits, 0xFF, sizeof hits);
    OK(elv_pick_index_create(context, &terrain, &index));
    OK(elv_pick_index_update(context, index, &terrain, NULL));
    OK(elv_rays_to_map(context, &unity, rays, 2));
    OK(elv_pick(context, &terrain, index, rays, 2, hits, NULL));
    EXPECT(hits[0].kind == ELV_HIT_GROUND && hits[0].tile.x == 3 && hits[1].kind == ELV_HIT_MISS);
    EXPECT(hits[0].reserved[0] == 0 && hits[1].reserved[1] == 0);
    OK(elv_points_to_engine(context, &unity, &hits[0].point, 1));
    NEAR(hits[0].point.y, 2);
    OK(elv_points_to_map(context, &unity, &hits[0].point, 1));
    NEAR(hits[0].point.y, 1.5);
    elv_pick_index_destroy(index);

    ElvMeshSize size;
    ElvFloat3 positions[200];
    uint32_t indices[200];
    ElvMeshOptions options;
    elv_mesh_defaults(&options, sizeof options);
    options.frame = &unity;
    OK(elv_mesh_size(context, &terrain, &options, &size));
    EXPECT(size.ground_triangles >= 16 && size.wall_triangles >= 1);
    FAILS(elv_write_mesh(context, &terrain, positions, NULL, 3, indices, 200, &options, NULL), ELV_SIZE_MISMATCH, "");
    OK(elv_write_mesh(context, &terrain, positions, NULL, 200, indices, 200, &options, &size));
    EXPECT(positions[indices[0]].y == 0 && positions[indices[3 * size.ground_triangles - 1]].y == 2);

    ElvFrame unreal;
    ElvPoint3 point = {1, 0, 0};
    elv_frame_defaults(&unreal, sizeof unreal);
    unreal.axes = ELV_AXES_UNREAL;
    OK(elv_points_to_engine(context, &unreal, &point, 1));
    EXPECT(point.x == 100);
    options.reserved = 1;
    FAILS(elv_mesh_size(context, &terrain, &options, &size), ELV_UNSUPPORTED, "reserved");
}

static void a_plane_is_surveyed_graded_and_sculpted(void) {
    static float heights[21][21];
    static float slope[21][21];
    const ElvGrid slope_grid = grid_of(slope, 21, 21, ELV_TYPE_FLOAT);
    for (int i = 0; i < 21 * 21; ++i) {
        heights[i / 21][i % 21] = (float)(i % 21);
    }
    ElvGround ground;
    elv_ground_defaults(&ground, sizeof ground);
    ground.heights = grid_of(heights, 21, 21, ELV_TYPE_FLOAT);
    FAILS(elv_measure_slope(context, &ground, &slope_grid, NULL), ELV_INVALID_ARGUMENT, "cell_size is 0");
    ground.cell_size = 10;
    OK(elv_measure_slope(context, &ground, &slope_grid, NULL));
    NEAR(slope[5][5], 10);
    const float slopes[5] = {4.9F, 10, 15, 15.1F, NAN};
    uint8_t classes[5];
    OK(elv_slope_class(context, slopes, 5, classes));
    EXPECT(classes[0] == ELV_SLOPE_CLASS_FLAT && classes[1] == ELV_SLOPE_CLASS_MODERATE &&
           classes[2] == ELV_SLOPE_CLASS_CHALLENGING && classes[3] == ELV_SLOPE_CLASS_SEVERE &&
           classes[4] == ELV_SLOPE_CLASS_MISSING);

    ElvContourOptions spacing;
    ElvContours* contours = NULL;
    size_t count = 0;
    elv_contour_defaults(&spacing, sizeof spacing);
    spacing.base = 2.5;
    OK(elv_find_contours(context, &ground, &spacing, &contours));
    const ElvContour* lines = elv_contours_lines(contours, &count);
    EXPECT(count == 2 && lines[1].height == 12.5 && !lines[1].closed);
    NEAR(elv_contours_points(contours, NULL)[lines[1].first].x, 12.5);
    elv_contours_destroy(contours);
    spacing.max_heights = 1;
    FAILS(elv_find_contours(context, &ground, &spacing, &contours), ELV_TOO_LARGE, "heights");

    const ElvPoint2 square[4] = {{8, 8}, {12, 8}, {12, 12}, {8, 12}};
    ElvHistory* history = NULL;
    ElvEarthworks* plan = NULL;
    ElvBill bill;
    ElvBrush brush;
    ElvRect dirty;
    OK(elv_history_create(context, 65536, &history));
    FAILS(elv_plan_road(context, &ground, square, 2, 8, 6, NULL, &plan), ELV_IMPOSSIBLE, "");
    OK(elv_plan_pad(context, &ground, square, 4, NAN, NULL, &plan));
    FAILS(elv_earthworks_bill(context, plan, &bill, 0), ELV_INVALID_ARGUMENT, "size is 0");
    OK(elv_earthworks_bill(context, plan, &bill, sizeof bill));
    NEAR(bill.pad_height, 10);
    OK(elv_apply_earthworks(context, plan, &ground, history, NULL));
    NEAR(heights[10][9], 10);
    OK(elv_update_slope(context, &ground, &bill.area, &slope_grid, NULL));
    NEAR(slope[10][10], 0);
    OK(elv_history_undo(context, history, &ground, &dirty));
    EXPECT(heights[10][9] == 9 && dirty.x0 <= 9 && dirty.x1 > 9 && bill.cost > 0);
    elv_brush_defaults(&brush, sizeof brush);
    brush.radius = 2;
    OK(elv_sculpt(context, &ground, &brush, square, 2, history, &dirty));
    OK(elv_history_end_stroke(context, history, &ground));
    OK(elv_history_undo(context, history, &ground, NULL));
    OK(elv_history_redo(context, history, &ground, NULL));
    EXPECT(heights[8][8] == 9 && heights[8][12] == 13 && dirty.x0 < 8 && dirty.x1 > 12);
    OK(elv_history_blend(context, history, &ground, 0.5, NULL));
    NEAR(heights[8][8], 8.5);
    OK(elv_history_undo(context, history, &ground, NULL));
    OK(elv_sculpt(context, &ground, &brush, NULL, 0, history, &dirty));
    EXPECT(heights[0][0] == 0 && dirty.x1 == dirty.x0);

    static uint8_t blocked[20][20];
    blocked[8][8] = ELV_BLOCKED_BY_OBSTACLE;
    blocked[8][12] = ELV_BLOCKED_BY_WATER;
    ground.locked = grid_of(blocked, 20, 20, ELV_TYPE_UINT8);
    ground.locked_by = ELV_BLOCKED_BY_OBSTACLE;
    OK(elv_sculpt(context, &ground, &brush, square, 2, NULL, NULL));
    EXPECT(heights[8][8] == 8 && heights[8][12] == 13);
    ground.locked.width = 0;
    FAILS(elv_sculpt(context, &ground, &brush, square, 2, NULL, NULL), ELV_SIZE_MISMATCH, "locked has data");
    elv_earthworks_destroy(plan);
    elv_history_destroy(history);
}

static void structs_may_grow_and_mistakes_are_named(void) {
    const ElvTerrain terrain = terrace();
    const ElvTile source = {0, 0};
    uint32_t cost[2][4];
    const ElvGrid out = grid_of(cost, 4, 2, ELV_TYPE_UINT32);
    struct {
        ElvWalkOptions known;
        uint64_t later;
    } newer;
    elv_walk_defaults(&newer.known, sizeof newer);
    OK(elv_walk_distance(context, &terrain, &source, 1, &out, &newer.known));
    newer.later = 1;
    FAILS(elv_walk_distance(context, &terrain, &source, 1, &out, &newer.known), ELV_UNSUPPORTED, "field");
    newer.known.size = offsetof(ElvWalkOptions, exits);
    newer.known.limit = 5;
    newer.known.exits = grid_of(cost, 1, 1, ELV_TYPE_UINT32);
    OK(elv_walk_distance(context, &terrain, &source, 1, &out, &newer.known));
    EXPECT(cost[0][1] == 5 && cost[0][2] == ELV_UNREACHABLE);
    newer.known.size = 0;
    FAILS(elv_walk_distance(context, &terrain, &source, 1, &out, &newer.known), ELV_INVALID_ARGUMENT, "size is 0");
    FAILS(elv_walk_distance(context, &terrain, NULL, 1, &out, NULL), ELV_INVALID_ARGUMENT, "sources is null");
    FAILS(elv_bake_exits(context, NULL, &terrain.ramp, NULL), ELV_INVALID_ARGUMENT, "terrain is null");
    ElvTerrain sizeless = terrain;
    sizeless.level = grid_of(terrace_level, 0, 0, ELV_TYPE_UINT8);
    FAILS(elv_walk_distance(context, &sizeless, &source, 1, &out, NULL), ELV_SIZE_MISMATCH, "level has data");
    FAILS(elv_bake_exits(context, &terrain, &out, NULL), ELV_INVALID_ARGUMENT, "must be ELV_TYPE_UINT8");
    ElvGrid odd = out;
    odd.type = 0;
    FAILS(elv_walk_distance(context, &terrain, &source, 1, &odd, NULL), ELV_INVALID_ARGUMENT, "out: its type is 0");
    odd.reserved = 1;
    FAILS(elv_walk_distance(context, &terrain, &source, 1, &odd, NULL), ELV_UNSUPPORTED, "reserved");
    FAILS(elv_set_backend(context, "mmx"), ELV_INVALID_ARGUMENT, "mmx");
    EXPECT(elv_bake_exits(NULL, &terrain, &out, NULL) == ELV_INVALID_ARGUMENT);
    OK(elv_set_backend(context, "scalar"));
    EXPECT(strcmp(elv_backend(context), "scalar") == 0);
}

int main(void) {
    begin();
    OK(elv_reserve(context, 4096));
    a_generated_map_survives_its_file();
    units_climb_by_the_ramp();
    fog_follows_its_viewers();
    the_cursor_lands_on_the_mesh();
    a_plane_is_surveyed_graded_and_sculpted();
    structs_may_grow_and_mistakes_are_named();
    return finish();
}
