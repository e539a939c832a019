/* Maps made from nothing, edits to their tiers, and the history that undoes them. */
#include "expect.h"

enum { EVERY_LAYER = 127, SIDE = 12 };

static int at(const ElvGrid* grid, int x, int y) { return ((const uint8_t*)grid->data)[y * grid->stride + x]; }
static int same(ElvRect a, int x0, int y0, int x1, int y1) {
    return a.x0 == x0 && a.y0 == y0 && a.x1 == x1 && a.y1 == y1;
}

static void a_map_keeps_what_it_is_given(void) {
    ElvMap* map = NULL;
    ElvMap* copy = NULL;
    ElvTerrain terrain;
    ElvTerrain other;
    ElvTile tile;
    ElvSite sites[2] = {{{1, 2}, 0}, {{5, 3}, 1}};
    size_t count = 0;
    FAILS(elv_map_create_empty(context, 0, 4, 0, &map), ELV_INVALID_ARGUMENT, "no tiles");
    FAILS(elv_map_create_empty(context, 20000, 4, 0, &map), ELV_TOO_LARGE, "20000");
    FAILS(elv_map_create_empty(context, 6, 4, 128, &map), ELV_UNSUPPORTED, "layers");
    OK(elv_map_create_empty(context, 6, 4, ELV_LAYER_LEVEL, &map));
    for (int i = 1; i < 7; ++i) {
        const ElvGrid* grids[7] = {&terrain.level, &terrain.ramp,           &terrain.smooth,     &terrain.blocked,
                                   &terrain.holes, &terrain.sight_blockers, &terrain.unbuildable};
        OK(elv_map_add_layers(context, map, 1U << i));
        OK(elv_map_terrain(context, map, &terrain, sizeof terrain));
        EXPECT(grids[0]->width == 6 && grids[i]->data != NULL && (i == 6 || grids[i + 1]->data == NULL));
    }
    EXPECT(isnan(elv_map_sea_level(map)) && elv_map_cell_aspect(map) == 1);
    OK(elv_map_set_starts(context, map, sites, 2));
    OK(elv_map_set_expansions(context, map, sites + 1, 1));
    OK(elv_map_set_cell_size(context, map, 30, 0.5));
    OK(elv_map_set_scales(context, map, 2, 0.25F));
    OK(elv_map_set_sea_level(context, map, 1.5));
    sites[0].tile.x = 6;
    FAILS(elv_map_set_starts(context, map, sites, 1), ELV_INVALID_ARGUMENT, "off the map");
    FAILS(elv_map_set_cell_size(context, map, 10, 0), ELV_INVALID_ARGUMENT, "cell_aspect");
    FAILS(elv_map_set_scales(context, map, 3, NAN), ELV_INVALID_ARGUMENT, "smooth_scale");
    FAILS(elv_map_set_sea_level(context, map, 1e300), ELV_INVALID_ARGUMENT, "sea_level");

    OK(elv_map_clone(context, map, &copy));
    OK(elv_map_terrain(context, copy, &other, sizeof other));
    EXPECT(elv_map_starts(copy, &count)[0].tile.x == 1 && count == 2);
    EXPECT(elv_map_expansions(copy, &count)[0].player == 1 && count == 1);
    EXPECT(elv_map_cell_size(copy) == 30 && elv_map_cell_aspect(copy) == 0.5 && elv_map_sea_level(copy) == 1.5);
    EXPECT(other.tier_height == 2 && other.smooth_scale == 0.25F);
    OK(elv_first_difference(context, &terrain, &other, &tile));
    EXPECT(tile.x == -1 && tile.y == -1);
    ((uint8_t*)other.unbuildable.data)[2 * 6 + 3] = 1;
    OK(elv_first_difference(context, &terrain, &other, &tile));
    EXPECT(tile.x == 3 && tile.y == 2);
    OK(elv_map_set_sea_level(context, copy, NAN));
    EXPECT(isnan(elv_map_sea_level(copy)));
    elv_map_destroy(copy);
    elv_map_destroy(map);
}

static void tier_edits_are_undone(void) {
    const ElvRect east = {6, -5, 99, 99};
    const ElvRect cliff = {5, 2, 7, 4};
    const ElvRect wood = {1, 1, 3, 2};
    const ElvRect yard = {0, 0, 4, 4};
    ElvMap* map = NULL;
    ElvHistory* history = NULL;
    ElvGround ground;
    ElvRect dirty;
    OK(elv_map_create_empty(context, SIDE, SIDE, 0, &map));
    OK(elv_history_create(context, 65536, &history));
    FAILS(elv_set_level(context, map, &east, 1, history, &dirty), ELV_SIZE_MISMATCH, "level is absent");
    OK(elv_map_add_layers(context, map, EVERY_LAYER));
    OK(elv_map_ground(context, map, &ground, sizeof ground));
    FAILS(elv_set_level(context, map, NULL, 1, history, &dirty), ELV_INVALID_ARGUMENT, "area is null");
    FAILS(elv_set_level(context, map, &east, 256, history, &dirty), ELV_INVALID_ARGUMENT, "level is 256");
    FAILS(elv_carve_ramp(context, map, &cliff, 255, history, &dirty), ELV_IMPOSSIBLE, "one level apart");

    const long before = allocations;
    OK(elv_set_level(context, map, &east, 1, history, &dirty));
    EXPECT(same(dirty, 6, 0, SIDE, SIDE) && at(&ground.level, 6, 0) == 1);
    OK(elv_history_end_stroke(context, history, &ground));
    OK(elv_place_blocker(context, map, &cliff, ELV_BLOCKED_BY_OBSTACLE | 16, history, NULL));
    FAILS(elv_carve_ramp(context, map, &cliff, 255, history, &dirty), ELV_IMPOSSIBLE, "no route");
    OK(elv_carve_ramp(context, map, &cliff, ELV_BLOCKED_BY_WATER, history, &dirty));
    EXPECT(same(dirty, 5, 2, 7, 4) && at(&ground.ramp, 5, 2) == 1);
    OK(elv_remove_blocker(context, map, &cliff, ELV_BLOCKED_BY_OBSTACLE, history, NULL));
    EXPECT(at(&ground.blocked, 5, 2) == 16);
    OK(elv_history_end_stroke(context, history, &ground));
    OK(elv_destroy_ramp(context, map, &east, history, &dirty));
    EXPECT(same(dirty, 6, 2, 7, 4) && at(&ground.ramp, 6, 2) == 0);
    OK(elv_place_sight_blocker(context, map, &wood, history, NULL));
    OK(elv_place_blocker(context, map, &yard, ELV_BLOCKED_BY_OBSTACLE, history, NULL));
    OK(elv_fell(context, map, &yard, ELV_BLOCKED_BY_OBSTACLE, history, &dirty));
    EXPECT(same(dirty, 1, 1, 3, 2) && at(&ground.blocked, 1, 1) == 0 && at(&ground.blocked, 0, 0) != 0);
    OK(elv_place_sight_blocker(context, map, &yard, history, NULL));
    OK(elv_remove_sight_blocker(context, map, &wood, history, NULL));
    EXPECT(at(&ground.sight_blockers, 1, 1) == 0 && at(&ground.sight_blockers, 0, 0) == 1);
    OK(elv_punch_holes(context, &ground, &yard, history, NULL));
    OK(elv_repair_holes(context, &ground, &wood, history, &dirty));
    EXPECT(same(dirty, 1, 1, 3, 2) && at(&ground.holes, 1, 1) == 0 && at(&ground.holes, 0, 0) == 1);
    OK(elv_history_undo(context, history, &ground, NULL));
    EXPECT(at(&ground.ramp, 6, 2) == 1 && at(&ground.sight_blockers, 0, 0) == 0 && at(&ground.blocked, 0, 0) == 0);
    EXPECT(elv_history_undo_count(history) == 2 && elv_history_redo_count(history) == 1);

    static char saved[70000];
    const size_t bytes = elv_history_snapshot_bytes(history);
    EXPECT(bytes > elv_history_bytes_used(history) && elv_history_max_snapshot_bytes(history) > 8 * bytes);
    FAILS(elv_history_snapshot(context, history, saved, bytes - 1), ELV_SIZE_MISMATCH, "snapshot takes");
    OK(elv_history_snapshot(context, history, saved, sizeof saved));
    elv_history_clear(history);
    EXPECT(elv_history_undo_count(history) == 0 && elv_history_bytes_used(history) == 0);
    FAILS(elv_history_restore_snapshot(context, history, saved, bytes - 1), ELV_CORRUPT, "");
    OK(elv_history_restore_snapshot(context, history, saved, bytes));
    OK(elv_history_undo(context, history, &ground, NULL));
    OK(elv_history_undo(context, history, &ground, NULL));
    EXPECT(at(&ground.level, 6, 0) == 0 && at(&ground.ramp, 5, 2) == 0 && allocations == before);
    elv_history_destroy(history);
    elv_map_destroy(map);
}

static void a_history_records_your_own_edits(void) {
    ElvPaint paint[2] = {{{0}, {ELV_PAINT_TOTAL}}, {{0}, {ELV_PAINT_TOTAL}}};
    uint16_t depth[2] = {0, 0};
    uint8_t unbuildable[2] = {0, 0};
    ElvHistory* history = NULL;
    ElvGround ground;
    elv_ground_defaults(&ground, sizeof ground);
    ground.paint = grid_of(paint, 2, 1, ELV_TYPE_PAINT);
    ground.water_depth_256ths = grid_of(depth, 2, 1, ELV_TYPE_UINT16);
    ground.unbuildable = grid_of(unbuildable, 2, 1, ELV_TYPE_UINT8);
    OK(elv_history_create(context, 65536, &history));
    for (int way = 0; way < 3; ++way) {
        OK(way == 0   ? elv_history_remember(context, history, &ground, NULL)
           : way == 1 ? elv_history_remember_paint(context, history, &ground, NULL)
                      : elv_history_remember_layers(context, history, &ground, NULL, ELV_LAYER_UNBUILDABLE));
        paint[1].materials[0] = unbuildable[1] = 7;
        depth[1] = 7;
        OK(elv_history_undo(context, history, &ground, NULL));
        EXPECT((depth[1] == 0) == (way == 0) && (paint[1].materials[0] == 0) == (way != 2));
        EXPECT((unbuildable[1] == 0) == (way != 1));
        paint[1].materials[0] = unbuildable[1] = 0;
    }
    ground.paint.type = ELV_TYPE_UINT8;
    FAILS(elv_history_remember(context, history, &ground, NULL), ELV_INVALID_ARGUMENT, "must be ELV_TYPE_PAINT");
    elv_history_destroy(history);
}

static void the_cliff_brush_makes_terraces(void) {
    const ElvRect middle = {4, 4, 8, 8};
    uint8_t level[SIDE][SIDE] = {{0}};
    uint8_t blocked[SIDE][SIDE] = {{0}};
    ElvGround ground;
    ElvCliffBrush brush;
    ElvRect dirty;
    elv_ground_defaults(&ground, sizeof ground);
    ground.level = grid_of(level, SIDE, SIDE, ELV_TYPE_UINT8);
    ground.blocked = grid_of(blocked, SIDE, SIDE, ELV_TYPE_UINT8);
    elv_cliff_brush_defaults(&brush, sizeof brush);
    brush.area = middle;
    brush.round = brush.marks_faces = 1;
    OK(elv_sculpt_cliffs(context, &ground, &brush, NULL, NULL));
    EXPECT(level[5][5] == 1 && level[4][4] == 0 && blocked[5][3] == ELV_BLOCKED_BY_CLIFF_FACE);
    brush.tool = ELV_CLIFF_TOOL_SET;
    FAILS(elv_sculpt_cliffs(context, &ground, &brush, NULL, NULL), ELV_INVALID_ARGUMENT, "level is absent");
    brush.round = brush.marks_faces = 0;
    brush.level = 4;
    brush.max_step = 2;
    OK(elv_sculpt_cliffs(context, &ground, &brush, NULL, &dirty));
    EXPECT(level[4][4] == 4 && level[3][3] == 2 && level[2][2] == 0 && same(dirty, 3, 3, 9, 9));
    brush.tool = 3;
    FAILS(elv_sculpt_cliffs(context, &ground, &brush, NULL, NULL), ELV_INVALID_ARGUMENT, "tool is 3");
}

static void a_brush_is_confined_and_counted(void) {
    static float heights[SIDE][SIDE];
    static ElvPoint2 centres[400];
    const ElvPoint2 south[4] = {{0, 0}, {SIDE, 0}, {SIDE, 6}, {0, 6}};
    ElvGround ground;
    ElvBrush brush;
    elv_ground_defaults(&ground, sizeof ground);
    ground.heights = grid_of(heights, SIDE, SIDE, ELV_TYPE_FLOAT);
    elv_brush_defaults(&brush, sizeof brush);
    for (int i = 0; i < 400; ++i) {
        centres[i].x = centres[i].y = 5;
    }
    brush.softness = 0;
    brush.within.area.x1 = 6;
    brush.within.outline_count = 4;
    FAILS(elv_sculpt(context, &ground, &brush, centres, 1, NULL, NULL), ELV_INVALID_ARGUMENT, "outline is null");
    brush.within.outline = south;
    OK(elv_sculpt(context, &ground, &brush, centres, 1, NULL, NULL));
    EXPECT(heights[5][5] == 1 && heights[5][6] == 0 && heights[6][5] == 0);
    heights[5][5] = 40000;
    brush.speed = 0.001;
    OK(elv_sculpt(context, &ground, &brush, centres, 400, NULL, NULL));
    EXPECT(heights[5][5] == 40000);
    brush.dab_number = 1;
    OK(elv_sculpt(context, &ground, &brush, centres, 400, NULL, NULL));
    EXPECT(heights[5][5] > 40000.35F && heights[5][5] < 40000.45F);

    const ElvPoint2 lot[4] = {{8, 8}, {10, 8}, {10, 10}, {8, 10}};
    ElvEarthworks* plan = NULL;
    size_t count = 0;
    ground.cell_size = 10;
    OK(elv_plan_pad(context, &ground, lot, 4, 2, NULL, &plan));
    const ElvGradedSample* samples = elv_earthworks_samples(plan, &count);
    EXPECT(count == 9 && samples[0].before == 0 && samples[0].after == 2);
    OK(elv_earthworks_validate(context, plan, &ground));
    heights[samples[8].row][samples[8].column] = 1;
    EXPECT(elv_earthworks_validate(context, plan, &ground) != ELV_OK);
    elv_earthworks_destroy(plan);
}

int main(void) {
    begin();
    a_map_keeps_what_it_is_given();
    tier_edits_are_undone();
    a_history_records_your_own_edits();
    the_cliff_brush_makes_terraces();
    a_brush_is_confined_and_counted();
    return finish();
}
