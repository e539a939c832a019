/* Straight walks, footprints, regions, sight and spread. */
#include "expect.h"

static void a_walk_is_straight_only_by_the_ramp(void) {
    const ElvTerrain terrain = terrace();
    const ElvTile from[2] = {{0, 0}, {0, 1}};
    const ElvTile to[2] = {{3, 0}, {3, 1}};
    const ElvTile feet[2] = {{1, 0}, {1, 1}};
    const ElvTile tops[2] = {{2, 0}, {2, 1}};
    const ElvTile route[6] = {{0, 1}, {0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}};
    uint8_t answers[2];
    uint8_t exits[2][4];
    ElvGrid exit_grid = grid_of(exits, 4, 2, ELV_TYPE_UINT8);
    OK(elv_connects(context, &terrain, feet, tops, 2, answers));
    EXPECT(answers[0] && !answers[1]);
    OK(elv_exits_at(context, &terrain, tops, 2, answers));
    EXPECT(answers[1] == (ELV_EXIT_EAST | ELV_EXIT_SOUTH | ELV_EXIT_SOUTH_EAST) && (answers[0] & ELV_EXIT_WEST));
    OK(elv_bake_exits(context, &terrain, &exit_grid, NULL));
    for (int baked = 0; baked < 2; ++baked) {
        ElvTile path[6];
        size_t kept = 0;
        memcpy(path, route, sizeof path);
        OK(baked ? elv_can_walk_straight_from_exits(context, &exit_grid, from, to, 2, answers)
                 : elv_can_walk_straight(context, &terrain, from, to, 2, answers));
        OK(baked ? elv_straighten_path_from_exits(context, &exit_grid, path, 6, &kept)
                 : elv_straighten_path(context, &terrain, path, 6, &kept));
        EXPECT(answers[0] && !answers[1] && kept == 3 && path[1].x == 2 && path[2].x == 3 && path[2].y == 1);
    }

    uint16_t cost[2][4];
    uint8_t flow[2][4];
    const ElvGrid cost_grid = grid_of(cost, 4, 2, ELV_TYPE_UINT16);
    const ElvGrid flow_grid = grid_of(flow, 4, 2, ELV_TYPE_UINT8);
    ElvWalkOptions one_way;
    elv_walk_defaults(&one_way, sizeof one_way);
    one_way.exits = exit_grid;
    exits[0][1] ^= ELV_EXIT_EAST;
    OK(elv_walk_distance(context, &terrain, from, 1, &cost_grid, &one_way));
    EXPECT(cost[1][1] == ELV_DIAGONAL_COST && cost[0][3] == ELV_UNREACHABLE_16);
    OK(elv_walk_distance_toward(context, &terrain, from, 1, &cost_grid, &one_way));
    OK(elv_bake_flow_field(context, &exit_grid, &cost_grid, &flow_grid, NULL));
    EXPECT(cost[0][3] == 3 * ELV_STRAIGHT_COST && flow[0][3] == ELV_EXIT_WEST);
    exit_grid.data = NULL;
    FAILS(elv_can_walk_straight_from_exits(context, &exit_grid, from, to, 2, answers), ELV_SIZE_MISMATCH, "absent");
}

static void buildings_need_firm_ground(void) {
    uint8_t level[3][8] = {{0, 0, 0, 0, 0, 0, 1, 1}, {0, 0, 0, 0, 0, 0, 1, 1}, {0, 0, 0, 0, 0, 0, 1, 1}};
    uint8_t ramp[3][8] = {{0, 0, 0, 0, 0, 1, 1, 0}};
    uint8_t blocked[3][8] = {{0}, {0}, {ELV_BLOCKED_BY_WATER}};
    uint8_t unbuildable[3][8] = {{0}, {0}, {0, 0, 1}};
    const ElvRect plots[6] = {{0, 0, 2, 2}, {7, 0, 9, 1}, {0, 1, 2, 3}, {5, 0, 7, 1}, {3, 0, 5, 2}, {2, 2, 3, 3}};
    uint8_t answers[6];
    ElvTerrain terrain;
    elv_terrain_defaults(&terrain, sizeof terrain);
    terrain.width = 8;
    terrain.height = 3;
    terrain.level = grid_of(level, 8, 3, ELV_TYPE_UINT8);
    terrain.ramp = grid_of(ramp, 8, 3, ELV_TYPE_UINT8);
    terrain.blocked = grid_of(blocked, 8, 3, ELV_TYPE_UINT8);
    terrain.unbuildable = grid_of(unbuildable, 8, 3, ELV_TYPE_UINT8);
    OK(elv_foundation_of(context, &terrain, plots, 6, answers));
    EXPECT(memcmp(answers, "\0\1\2\3\4\5", 6) == 0);
    OK(elv_fits(context, &terrain, plots, 6, answers));
    EXPECT(memcmp(answers, "\1\0\0\1\1\1", 6) == 0);

    const ElvRect wall[2] = {{3, 0, 4, 2}, {3, 2, 4, 3}};
    const ElvTile tiles[3] = {{0, 0}, {1, 1}, {6, 0}};
    uint32_t numbers[3][8];
    const ElvGrid number_grid = grid_of(numbers, 8, 3, ELV_TYPE_UINT32);
    ElvRegions* regions = NULL;
    OK(elv_reserve(context, elv_regions_scratch_bytes(8, 3)));
    OK(elv_regions_create(context, &terrain, &regions));
    const long before = allocations;
    OK(elv_regions_would_seal(context, regions, wall, 1, &answers[0]));
    OK(elv_regions_would_seal(context, regions, wall, 2, &answers[1]));
    OK(elv_regions_would_seal_between(context, regions, wall, 2, &tiles[0], &tiles[1], &answers[2]));
    OK(elv_regions_would_seal_between(context, regions, wall, 2, &tiles[0], &tiles[2], &answers[3]));
    EXPECT(memcmp(answers, "\0\1\0\1", 4) == 0 && allocations == before);
    elv_regions_destroy(regions);

    /* A unit of two tiles cannot take a ramp of one, until that is widened. */
    uint8_t exits[3][8];
    const ElvGrid exit_grid = grid_of(exits, 8, 3, ELV_TYPE_UINT8);
    const ElvRect widened = {5, 1, 7, 2};
    ElvRect written;
    OK(elv_bake_footprint_exits(context, &terrain, 2, &exit_grid, NULL));
    OK(elv_regions_create_from_exits(context, &exit_grid, &regions));
    OK(elv_regions_can_reach(context, regions, tiles, tiles + 1, 2, answers));
    OK(elv_regions_write(context, regions, &number_grid));
    EXPECT(answers[0] && !answers[1] && numbers[0][0] == 1 && numbers[0][6] == 2 && numbers[2][3] == 0);
    ramp[1][5] = ramp[1][6] = 1;
    OK(elv_update_footprint_exits(context, &terrain, 2, &widened, &exit_grid, &written));
    FAILS(elv_regions_update(context, regions, &terrain, &written), ELV_INVALID_ARGUMENT, "made from exits");
    OK(elv_regions_update_from_exits(context, regions, &exit_grid, &written));
    OK(elv_regions_can_reach(context, regions, tiles, tiles + 1, 2, answers));
    EXPECT(answers[1] && elv_regions_count(regions) == 1);
    elv_regions_destroy(regions);
}

static void trees_hide_and_fog_rolls_back(void) {
    uint8_t trees[70] = {0};
    ElvViewer viewers[2] = {{{62, 0}, 4 * ELV_SIGHT_UNIT, 0, 0}, {{62, 0}, 4 * ELV_SIGHT_UNIT, ELV_VIEWER_FLYING, 0}};
    const ElvTile tiles[2] = {{65, 0}, {65, 0}};
    const ElvTile far = {5, 0};
    uint64_t words[2] = {1, 0};
    uint8_t answers[2];
    ElvTerrain terrain;
    elv_terrain_defaults(&terrain, sizeof terrain);
    terrain.width = 70;
    terrain.height = 1;
    terrain.sight_blockers = grid_of(trees, 70, 1, ELV_TYPE_UINT8);
    trees[64] = 1;
    OK(elv_sees(context, &terrain, viewers, tiles, 2, answers, NULL));
    EXPECT(!answers[0] && answers[1]);
    FAILS(elv_reveal_bits(context, &terrain, viewers, 1, words, 1, NULL, NULL), ELV_SIZE_MISMATCH, "room for 1");
    OK(elv_reveal_bits(context, &terrain, viewers, 1, words, 2, NULL, NULL));
    EXPECT(words[0] == UINT64_C(0xFC00000000000001) && words[1] == 1);

    ElvFogOptions options;
    ElvSightOptions sight;
    ElvFog* fog = NULL;
    ElvViewer found[2];
    uint64_t ids[2];
    elv_fog_defaults(&options, sizeof options);
    elv_sight_defaults(&sight, sizeof sight);
    options.teams = 3;
    sight.bias_up_256ths = -1;
    FAILS(elv_sees(context, &terrain, viewers, tiles, 2, answers, &sight), ELV_INVALID_ARGUMENT, "bias_up");
    sight.bias_up_256ths = 9;
    int64_t range = 0;
    OK(elv_sight_range(context, viewers, 1, -2, &range, &sight));
    EXPECT(range == viewers[0].radius_256ths - 18);
    OK(elv_fog_create(context, &terrain, &options, &sight, &fog));
    options.teams = sight.bias_up_256ths = 0;
    OK(elv_fog_options(context, fog, &options, sizeof options));
    OK(elv_fog_sight_options(context, fog, &sight, sizeof sight));
    EXPECT(options.teams == 3 && sight.bias_up_256ths == 9);
    OK(elv_fog_reserve(context, fog, 2));
    OK(elv_reserve(context, elv_fog_scratch_bytes()));
    const long before = allocations;
    OK(elv_fog_add(context, fog, 0, viewers, 2, ids));
    const size_t bytes = elv_fog_snapshot_bytes(fog);
    void* const saved = malloc(bytes);
    FAILS(elv_fog_snapshot(context, fog, saved, bytes - 1), ELV_SIZE_MISMATCH, "");
    OK(elv_fog_snapshot(context, fog, saved, bytes));
    OK(elv_fog_remove(context, fog, &ids[1], 1));
    FAILS(elv_fog_viewer(context, fog, ids, 2, found), ELV_NOT_FOUND, "at index 1");
    OK(elv_fog_explore(context, fog, 0, NULL));
    OK(elv_fog_visibility(context, fog, 0, &far, 1, &answers[0]));
    OK(elv_fog_restore_snapshot(context, fog, saved, bytes));
    OK(elv_fog_visibility(context, fog, 0, &far, 1, &answers[1]));
    OK(elv_fog_viewer(context, fog, ids, 2, found));
    EXPECT(answers[0] == ELV_VISIBILITY_EXPLORED && answers[1] == ELV_VISIBILITY_HIDDEN);
    EXPECT(memcmp(found, viewers, sizeof found) == 0 && allocations == before);
    free(saved);
    elv_fog_destroy(fog);
}

static void creep_climbs_the_ramp(void) {
    ElvTerrain terrain = terrace();
    const ElvTile tiles[3] = {{2, 0}, {3, 0}, {9, 9}};
    const ElvRect hive = {0, 0, 1, 1};
    ElvSpread* spread = NULL;
    ElvSpread* loaded = NULL;
    ElvBytes* file = NULL;
    ElvSpreadSource source;
    ElvRect changed;
    ElvGrid grid;
    uint8_t kinds[3];
    uint64_t id = 0;
    size_t count = 0;
    char saved[1024];
    FAILS(elv_spread_create(context, 0, 2, &spread), ELV_INVALID_ARGUMENT, "");
    OK(elv_spread_create(context, 4, 2, &spread));
    OK(elv_spread_reserve(context, spread, 1));
    OK(elv_reserve(context, elv_spread_scratch_bytes(1, 1, 2)));
    const long before = allocations;
    elv_spread_source_defaults(&source, sizeof source);
    source.footprint = hive;
    source.radius = 2;
    source.pace = 2 * ELV_STRAIGHT_COST;
    source.kinds = 256;
    FAILS(elv_spread_add(context, spread, &source, &id), ELV_INVALID_ARGUMENT, "kinds is 256");
    source.kinds = 6;
    OK(elv_spread_add(context, spread, &source, &id));
    OK(elv_spread_step(context, spread, &terrain, NULL));
    OK(elv_spread_step(context, spread, &terrain, &changed));
    OK(elv_spread_at(context, spread, tiles, 3, kinds));
    OK(elv_spread_grid(context, spread, &grid));
    const uint8_t* const row = grid.data;
    EXPECT(kinds[0] == 6 && kinds[1] == 0 && kinds[2] == 0 && row[2] == 6 && changed.x1 == changed.x0);
    OK(elv_spread_snapshot(context, spread, saved, sizeof saved));
    terrain.ramp.data = NULL;
    OK(elv_spread_update(context, spread, &terrain, NULL, &changed));
    EXPECT(row[1] == 6 && row[2] == 0 && changed.x1 >= 3);
    OK(elv_spread_remove(context, spread, id));
    FAILS(elv_spread_remove(context, spread, id), ELV_NOT_FOUND, "");
    OK(elv_spread_restore_snapshot(context, spread, saved, elv_spread_snapshot_bytes(spread), &changed));
    EXPECT(row[2] == 6 && changed.x1 >= 3 && allocations == before);

    terrain = terrace();
    OK(elv_spread_save(context, spread, &file));
    const void* const bytes = elv_bytes_data(file, &count);
    FAILS(elv_spread_restore(context, bytes, count - 1, &terrain, &loaded), ELV_CORRUPT, "");
    OK(elv_spread_restore(context, bytes, count, &terrain, &loaded));
    OK(elv_spread_at(context, loaded, tiles, 1, kinds));
    EXPECT(kinds[0] == 6);
    OK(elv_spread_remove(context, loaded, id));
    elv_bytes_destroy(file);
    elv_spread_destroy(loaded);
    elv_spread_destroy(spread);
}

/* Each call gets a fresh context with just what its function asks for. */
static void reserved_scratch_is_enough(void) {
    enum { SIDE = 40 };
    static uint8_t level[SIDE][SIDE];
    static uint8_t bytes[SIDE][SIDE];
    static uint32_t words[SIDE][SIDE];
    static float heights[SIDE][SIDE];
    const ElvGrid byte_grid = grid_of(bytes, SIDE, SIDE, ELV_TYPE_UINT8);
    const ElvGrid word_grid = grid_of(words, SIDE, SIDE, ELV_TYPE_UINT32);
    const ElvViewer viewer = {{9, 9}, 1000, 0, 0};
    const ElvPoint2 centre = {9, 9};
    const size_t needs[11] = {elv_bake_exits_scratch_bytes(SIDE, SIDE),
                              elv_bake_footprint_exits_scratch_bytes(SIDE, SIDE),
                              elv_bake_clearance_scratch_bytes(SIDE, SIDE),
                              elv_walk_distance_scratch_bytes(SIDE, SIDE),
                              elv_coverage_scratch_bytes(SIDE, SIDE),
                              elv_level_distance_scratch_bytes(SIDE, SIDE, 1),
                              elv_hillshade_scratch_bytes(SIDE, SIDE),
                              elv_mesh_scratch_bytes(SIDE, SIDE),
                              elv_sculpt_scratch_bytes(4),
                              elv_sculpt_cliffs_scratch_bytes(5, 5, SIDE, SIDE),
                              elv_reveal_scratch_bytes()};
    ElvContext* const shared = context;
    ElvTerrain terrain;
    ElvGround ground;
    ElvBrush brush;
    ElvCliffBrush cliffs;
    ElvMeshSize size;
    elv_terrain_defaults(&terrain, sizeof terrain);
    elv_ground_defaults(&ground, sizeof ground);
    elv_brush_defaults(&brush, sizeof brush);
    elv_cliff_brush_defaults(&cliffs, sizeof cliffs);
    terrain.width = terrain.height = SIDE;
    terrain.level = ground.level = grid_of(level, SIDE, SIDE, ELV_TYPE_UINT8);
    ground.heights = grid_of(heights, SIDE, SIDE, ELV_TYPE_FLOAT);
    ground.placement = ELV_AT_TILE_CENTRES;
    cliffs.area.x1 = cliffs.area.y1 = 5;
    level[3][3] = 1;
    for (int call = 0; call < 11; ++call) {
        begin();
        OK(elv_reserve(context, needs[call]));
        const long before = allocations;
        switch (call) {
        case 0: OK(elv_bake_exits(context, &terrain, &byte_grid, NULL)); break;
        case 1: OK(elv_bake_footprint_exits(context, &terrain, 3, &byte_grid, NULL)); break;
        case 2: OK(elv_bake_clearance(context, &terrain, 3, &byte_grid, NULL)); break;
        case 3: OK(elv_walk_distance(context, &terrain, &viewer.tile, 1, &word_grid, NULL)); break;
        case 4: OK(elv_coverage(context, &terrain, &viewer.tile, 1, &byte_grid, NULL)); break;
        case 5: OK(elv_level_distance(context, &terrain, &viewer.tile, 1, &word_grid, NULL)); break;
        case 6: OK(elv_hillshade(context, &terrain, &byte_grid, NULL)); break;
        case 7: OK(elv_mesh_size(context, &terrain, NULL, &size)); break;
        case 8: OK(elv_sculpt(context, &ground, &brush, &centre, 1, NULL, NULL)); break;
        case 9: OK(elv_sculpt_cliffs(context, &ground, &cliffs, NULL, NULL)); break;
        default: OK(elv_reveal(context, &terrain, &viewer, 1, &byte_grid, NULL, NULL)); break;
        }
        EXPECT(allocations == before + (call == 10)); /* The copy of the army. */
        elv_context_destroy(context);
    }
    context = shared;
}

int main(void) {
    begin();
    a_walk_is_straight_only_by_the_ramp();
    buildings_need_firm_ground();
    trees_hide_and_fog_rolls_back();
    creep_climbs_the_ramp();
    reserved_scratch_is_enough();
    return finish();
}
