/* Plateaus, areas and shots. */
#include "expect.h"

static void a_ramp_joins_two_plateaus(void) {
    const ElvTerrain terrain = terrace();
    const ElvTile tiles[3] = {{3, 1}, {1, 0}, {-1, 0}};
    ElvPlateauGraph* graph = NULL;
    uint32_t numbers[3];
    size_t count = 0;
    OK(elv_plateau_graph_create(context, &terrain, &graph));
    const ElvPlateau* const plateaus = elv_plateau_graph_plateaus(graph, &count);
    EXPECT(count == 2 && plateaus[1].first.x == 3 && plateaus[1].bounds.x0 == 2);
    EXPECT(plateaus[1].area == 3 && plateaus[1].level == 1);
    const ElvChokepoint* const ramp = elv_plateau_graph_chokepoints(graph, &count);
    EXPECT(count == 1 && ramp->foot.x == 1 && ramp->top.x == 2 && ramp->width == 1);
    EXPECT(elv_plateau_graph_chokepoints_of(graph, 1, &count)[0] == 0 && count == 1);
    EXPECT(elv_plateau_graph_plateaus_of(graph, 0, &count)[1] == 1 && count == 2);
    EXPECT(elv_plateau_graph_tiles_of(graph, 0, &count)[1].x == 2 && count == 2);
    EXPECT(elv_plateau_graph_tiles_of(graph, 1, &count) == NULL && count == 0);
    EXPECT(elv_plateau_graph_plateaus_of(NULL, 0, NULL) == NULL);
    OK(elv_plateau_graph_plateau_at(context, graph, tiles, 3, numbers));
    EXPECT(numbers[0] == 1 && numbers[1] == ELV_NO_PLATEAU && numbers[2] == ELV_NO_PLATEAU);
    OK(elv_plateau_graph_chokepoint_at(context, graph, tiles, 3, numbers));
    EXPECT(numbers[0] == ELV_NO_CHOKEPOINT && numbers[1] == 0);
    elv_plateau_graph_destroy(graph);
}

static size_t passes_with(const ElvTerrain* terrain, const ElvAreaOptions* options) {
    ElvAreaGraph* graph = NULL;
    size_t count = 99;
    OK(elv_area_graph_create(context, terrain, options, &graph));
    elv_area_graph_passes(graph, &count);
    elv_area_graph_destroy(graph);
    return count;
}

static void a_gap_between_trees_is_a_pass(void) {
    static uint8_t blocked[13][29];
    static uint8_t unbuildable[13][29];
    const ElvTile tiles[3] = {{0, 0}, {28, 12}, {14, 0}};
    ElvTerrain terrain;
    elv_terrain_defaults(&terrain, sizeof terrain);
    terrain.width = 29;
    terrain.height = 13;
    terrain.blocked = grid_of(blocked, 29, 13, ELV_TYPE_UINT8);
    terrain.unbuildable = grid_of(unbuildable, 29, 13, ELV_TYPE_UINT8);
    memset(unbuildable, 1, sizeof unbuildable);
    for (int y = 0; y < 13; ++y) {
        blocked[y][14] = y < 5 || y > 7 ? ELV_BLOCKED_BY_OBSTACLE : 0;
    }
    ElvAreaGraph* graph = NULL;
    ElvGrid grid;
    uint32_t numbers[3];
    size_t count = 0;
    OK(elv_reserve(context, elv_area_graph_scratch_bytes(29, 13)));
    OK(elv_area_graph_create(context, &terrain, NULL, &graph));
    const ElvArea* const areas = elv_area_graph_areas(graph, &count);
    EXPECT(count == 2 && areas[0].centre.y == 6 && areas[1].bounds.x1 == 29);
    EXPECT(areas[0].tile_count + areas[1].tile_count == 29 * 13 - 10);
    const ElvPass* const pass = elv_area_graph_passes(graph, &count);
    EXPECT(count == 1 && pass->areas[1] == 1 && pass->width_256ths == 3 * 256);
    EXPECT(pass->ends[0].y == 8 && pass->ends[1].y == 5 && pass->middle.y == 6);
    EXPECT(elv_area_graph_passes_of(graph, 1, &count)[0] == 0 && count == 1);
    const ElvPassStep* const steps = elv_area_graph_steps_of(graph, 0, &count);
    EXPECT(count == 3 && steps[0].from.y == 7 && steps[0].to.x == steps[0].from.x + 1);
    OK(elv_area_graph_area_at(context, graph, tiles, 3, numbers));
    OK(elv_area_graph_grid(context, graph, &grid));
    EXPECT(numbers[0] == 0 && numbers[1] == 1 && numbers[2] == ELV_NO_AREA && ((uint32_t*)grid.data)[28] == 2);

    ElvWallOffOptions walling;
    ElvTile wall[3];
    elv_wall_off_defaults(&walling, sizeof walling);
    FAILS(elv_wall_off(context, &terrain, graph, 0, wall, 2, NULL, &count), ELV_SIZE_MISMATCH, "there are 3");
    count = 0;
    OK(elv_wall_off(context, &terrain, graph, 0, NULL, 0, NULL, &count));
    EXPECT(count == 3);
    FAILS(elv_wall_off(context, &terrain, graph, 1, wall, 3, NULL, &count), ELV_INVALID_ARGUMENT, "pass is 1");
    OK(elv_wall_off(context, &terrain, graph, 0, wall, 3, &walling, &count));
    EXPECT(count == 3 && wall[0].y == 5 && wall[2].y == 7);
    walling.firm_only = 1;
    walling.reach = 2;
    FAILS(elv_wall_off(context, &terrain, graph, 0, wall, 3, &walling, &count), ELV_IMPOSSIBLE, "reach of 2");
    elv_area_graph_destroy(graph);

    ElvAreaOptions options[4];
    for (int i = 0; i < 4; ++i) {
        elv_area_defaults(&options[i], sizeof options[i]);
    }
    options[0].pass_percent = 10;
    options[1].least_tiles = 200;
    options[2].unit_side = 4;
    options[3].ignored_side = 256;
    EXPECT(passes_with(&terrain, &options[0]) + passes_with(&terrain, &options[1]) == 0);
    EXPECT(passes_with(&terrain, &options[2]) == 0);
    FAILS(elv_area_graph_create(context, &terrain, &options[3], &graph), ELV_INVALID_ARGUMENT, "ignored_side");
}

static void a_shot_clears_a_wall(void) {
    uint8_t level[5] = {0, 0, 1, 0, 0};
    uint8_t holes[5] = {0, 0, 0, 1, 0};
    const ElvFinePoint points[3] = {{128, 128, 0}, {640, 128, 0}, {896, 128, 0}};
    const ElvFinePoint target = {1152, 128, 0};
    ElvShot shots[3] = {{{128, 128, 0}, {1152, 128, 0}, 0}, {{128, 128, 0}, {1152, 128, 0}, 274}, {{0}, {0}, -1}};
    ElvImpact impacts[3];
    ElvShotHeights heights;
    int32_t found[3];
    ElvTerrain terrain;
    elv_terrain_defaults(&terrain, sizeof terrain);
    elv_shot_heights_defaults(&heights, sizeof heights);
    terrain.width = 5;
    terrain.height = 1;
    terrain.level = grid_of(level, 5, 1, ELV_TYPE_UINT8);
    const long before = allocations;
    OK(elv_first_impact(context, &terrain, shots, 3, impacts, NULL));
    const ElvImpact wall = {ELV_IMPACT_WALL, {512, 128, 0}, {2, 0}, 384, 1024, -1, 0};
    EXPECT(memcmp(&impacts[0], &wall, sizeof wall) == 0);
    EXPECT(impacts[1].kind == ELV_IMPACT_NONE && impacts[2].kind == ELV_IMPACT_OUT_OF_RANGE);
    OK(elv_shot_validate(context, &shots[1]));
    FAILS(elv_shot_validate(context, &shots[2]), ELV_INVALID_ARGUMENT, "arc_256ths is -1");
    OK(elv_lowest_arc_256ths(context, &terrain, points, &target, 1, INT32_MAX, &found[0], NULL));
    OK(elv_lowest_arc_256ths(context, &terrain, points, &target, 1, 273, &found[1], NULL));
    EXPECT(found[0] == 274 && found[1] == ELV_MISSING_256THS);

    const ElvFinePoint velocity = {10, 0, 40};
    const int32_t step = 1;
    const int32_t steps = 2;
    ElvFinePoint top;
    OK(elv_ballistic_shot(context, points, &velocity, 4, 20, shots));
    OK(elv_point_along(context, shots, &step, &steps, 1, &top));
    EXPECT(shots[0].to.x_256ths == 328 && shots[0].to.z_256ths == 0 && top.x_256ths == 228 && top.z_256ths == 200);
    FAILS(elv_ballistic_shot(context, points, &velocity, -1, 20, shots), ELV_INVALID_ARGUMENT, "gravity_256ths");

    float smooth[2][6] = {{1, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 1}};
    float centres[5] = {2, 1, 1, 1, 1};
    int32_t smooth_256ths[2][6];
    int32_t centres_256ths[5];
    terrain.smooth = grid_of(smooth, 6, 2, ELV_TYPE_FLOAT);
    terrain.centres = grid_of(centres, 5, 1, ELV_TYPE_FLOAT);
    terrain.holes = grid_of(holes, 5, 1, ELV_TYPE_UINT8);
    terrain.tier_height = 2;
    OK(elv_ground_height_256ths(context, &terrain, points, 3, found, NULL));
    EXPECT(found[0] == 0 && found[1] == 512 && found[2] == ELV_MISSING_256THS);
    heights.smooth_256ths = grid_of(smooth_256ths, 6, 2, ELV_TYPE_INT32);
    heights.centres_256ths = grid_of(centres_256ths, 5, 1, ELV_TYPE_INT32);
    heights.tier_height_256ths = 100;
    OK(elv_quantise_smooth(context, &terrain, &heights.smooth_256ths, NULL, NULL));
    OK(elv_quantise_smooth(context, &terrain, &heights.smooth_256ths, &heights.centres_256ths, NULL));
    OK(elv_ground_height_256ths(context, &terrain, points, 3, found, &heights));
    EXPECT(found[0] == 512 && found[1] == 356 && found[2] == ELV_MISSING_256THS && allocations == before);
    heights.smooth_256ths.width = 5;
    FAILS(elv_first_impact(context, &terrain, shots, 1, impacts, &heights), ELV_SIZE_MISMATCH, "smooth_256ths");
}

int main(void) {
    begin();
    a_ramp_joins_two_plateaus();
    a_gap_between_trees_is_a_pass();
    a_shot_clears_a_wall();
    return finish();
}
