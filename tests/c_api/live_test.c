/* A live map: what it lends follows each edit and each rollback. */
#include "expect.h"

enum { WIDTH = 16, HEIGHT = 8 };
enum { INFANTRY, JUMPER, KINDS };

/* The east half is a terrace. */
static const ElvRect terrace_tiles = {8, 0, WIDTH, HEIGHT};
static const ElvRect ramp = {7, 3, 9, 4};
static const ElvRect gate = {7, 3, 8, 4};
static const ElvPlace low = {{1, 3}, 0};
static const ElvPlace high = {{12, 3}, 0};

static ElvLiveMap* live;

static uint8_t byte_at(ElvGrid grid, int32_t x, int32_t y) { return ((const uint8_t*)grid.data)[y * grid.stride + x]; }

static ElvTerrain terrain_now(void) {
    ElvTerrain terrain;
    OK(elv_live_map_terrain(context, live, &terrain, sizeof terrain));
    return terrain;
}

static ElvBlocker blocker_on(ElvRect area) {
    ElvBlocker blocker;
    elv_blocker_defaults(&blocker, sizeof blocker);
    blocker.area = area;
    return blocker;
}

static ElvStatus create(const ElvMap* map) {
    static uint8_t weights[HEIGHT][WIDTH];
    ElvMoverKind kinds[KINDS];
    ElvJumpOptions jumps;
    ElvFogOptions fog;
    ElvLiveOptions options;
    memset(weights, 2, sizeof weights);
    elv_mover_kind_defaults(&kinds[INFANTRY], sizeof kinds[0]);
    kinds[INFANTRY].links = 4;
    kinds[INFANTRY].search = 1;
    kinds[JUMPER] = kinds[INFANTRY];
    kinds[INFANTRY].weights = grid_of(weights, WIDTH, HEIGHT, ELV_TYPE_UINT8);
    kinds[INFANTRY].climb_cost = 100;
    kinds[INFANTRY].clearance = 3;
    kinds[INFANTRY].landmarks = 1;
    kinds[INFANTRY].jump_points = 1;
    elv_jump_defaults(&jumps, sizeof jumps);
    kinds[JUMPER].jumps = &jumps;
    kinds[JUMPER].links = 64;
    kinds[JUMPER].stops = ELV_BLOCKED_BY_WATER;
    kinds[JUMPER].regions = 0;
    kinds[JUMPER].reachability = 1;
    elv_fog_defaults(&fog, sizeof fog);
    fog.mode = ELV_SIGHT_NEVER_UPWARD;
    elv_live_defaults(&options, sizeof options);
    options.movers = kinds;
    options.mover_count = KINDS;
    options.layers = ELV_LAYER_SMOOTH | ELV_LAYER_HOLES | ELV_LAYER_SIGHT_BLOCKERS;
    options.pick_index = options.spread = 1;
    options.spread_stops = ELV_BLOCKED_BY_WATER;
    options.fog = &fog;
    options.history_bytes = 1 << 16;
    options.blockers = options.viewers = options.spread_sources = 4;
    return elv_live_map_create(context, map, &options, &live);
}

/* By the kind's own mover, search and indexes. ELV_UNREACHABLE if there is no route. */
static uint32_t cost_between(size_t kind, ElvPlace from, ElvPlace to) {
    const ElvGoal goal = {{to.tile.x, to.tile.y, to.tile.x + 1, to.tile.y + 1}, 0};
    const ElvMover* mover = NULL;
    ElvPathSearch* search = NULL;
    ElvPathOptions options;
    ElvPathResult found;
    OK(elv_live_map_mover(context, live, kind, &mover));
    OK(elv_live_map_search(context, live, kind, &search));
    OK(elv_live_map_path_options(context, live, kind, &options, sizeof options));
    EXPECT((options.landmarks && options.jump_points && options.regions) == (kind == INFANTRY));
    OK(elv_find_path(context, mover, &from, &goal, 1, search, &options, &found, sizeof found));
    return found.outcome == ELV_PATH_OUTCOME_GOAL ? found.cost : ELV_UNREACHABLE;
}

static void it_keeps_only_what_was_asked(const ElvMap* map) {
    /* From a binding that declares only the first fields of a kind. */
    uint32_t short_kinds[2][3] = {{12, 0, 1}, {12, 0, 0}};
    ElvMoverKind kinds[1];
    ElvLiveOptions options;
    const ElvPickIndex* index = NULL;
    const ElvMover* mover = NULL;
    ElvPathSearch* search = NULL;
    ElvHistory* history = NULL;
    ElvFog* fog = NULL;
    ElvGrid grid;
    elv_live_defaults(&options, sizeof options);
    options.mover_count = 2;
    FAILS(elv_live_map_create(context, map, &options, &live), ELV_INVALID_ARGUMENT, "movers is null");
    options.movers = memcpy(kinds, short_kinds, sizeof short_kinds);
    FAILS(elv_live_map_create(context, map, &options, &live), ELV_INVALID_ARGUMENT, "mover 1: side is 0");
    options.mover_count = 65;
    FAILS(elv_live_map_create(context, map, &options, &live), ELV_TOO_LARGE, "65 kinds");
    options.mover_count = 1;
    OK(elv_live_map_create(context, map, &options, &live));
    EXPECT(elv_live_map_mover_kinds(live) == 1);
    FAILS(elv_live_map_mover(context, live, 1, &mover), ELV_INVALID_ARGUMENT, "kind is 1");
    FAILS(elv_live_map_search(context, live, 0, &search), ELV_NOT_FOUND, "`search`");
    FAILS(elv_live_map_clearance(context, live, 0, &grid), ELV_NOT_FOUND, "`clearance`");
    FAILS(elv_live_map_pick_index(context, live, &index), ELV_NOT_FOUND, "`pick_index`");
    FAILS(elv_live_map_history(context, live, &history), ELV_NOT_FOUND, "`history_bytes`");
    FAILS(elv_live_map_fog(context, live, &fog), ELV_NOT_FOUND, "`fog`");
    FAILS(elv_live_map_undo(context, NULL, NULL), ELV_INVALID_ARGUMENT, "live is null");
    elv_live_map_destroy(live);
}

static void routes_follow_edits(void) {
    const ElvLink portal = {low, high, 3, ELV_LINK_KIND_USER};
    const ElvRegions* regions = NULL;
    const ElvMover* infantry = NULL;
    ElvReachability* reach = NULL;
    ElvGrid exits;
    ElvGrid clearance;
    ElvGrid weights;
    ElvBlocker blocker = blocker_on(gate);
    ElvBlocker read;
    uint64_t id = 0;
    uint8_t can = 0;
    size_t count = 0;
    OK(elv_live_map_regions(context, live, INFANTRY, &regions));
    OK(elv_live_map_mover(context, live, INFANTRY, &infantry));
    OK(elv_live_map_reachability(context, live, JUMPER, &reach));
    OK(elv_live_map_exits(context, live, INFANTRY, &exits));
    OK(elv_live_map_clearance(context, live, INFANTRY, &clearance));
    OK(elv_live_map_weights(context, live, INFANTRY, &weights));
    elv_reachability_destroy(reach); /* It is lent, so this does nothing. */
    OK(elv_reachability_can_reach(context, reach, &high, &low, 1, &can));
    EXPECT(can == 1 && elv_regions_count(regions) == 2 && byte_at(clearance, 0, 0) == 3);
    EXPECT(cost_between(JUMPER, high, low) == 75 && cost_between(INFANTRY, low, high) == ELV_UNREACHABLE);

    OK(elv_live_map_set_links(context, live, INFANTRY, &portal, 1));
    EXPECT(elv_mover_links(infantry, &count)->cost == 3 && count == 1 && cost_between(INFANTRY, low, high) == 3);
    OK(elv_live_map_set_links(context, live, INFANTRY, NULL, 0));
    OK(elv_live_map_carve_ramp(context, live, &ramp, 0xFF, NULL));
    EXPECT(elv_regions_count(regions) == 1 && (byte_at(exits, 7, 3) & ELV_EXIT_EAST) != 0);
    OK(elv_live_map_set_weight(context, live, INFANTRY, &gate, 3));
    OK(elv_live_map_rebuild_landmarks(context, live));
    EXPECT(byte_at(weights, 7, 3) == 3 && cost_between(INFANTRY, low, high) == 215);
    FAILS(elv_live_map_set_weight(context, live, JUMPER, &gate, 3), ELV_SIZE_MISMATCH, "has no weights");

    blocker.blocks_sight = 1;
    blocker.lifts = ELV_BLOCKED_BY_WATER;
    OK(elv_live_map_place(context, live, &blocker, &id));
    OK(elv_live_map_blocker(context, live, id, &read, sizeof read));
    EXPECT(memcmp(&read, &blocker, sizeof read) == 0 && byte_at(terrain_now().sight_blockers, 7, 3) != 0);
    EXPECT(elv_regions_count(regions) == 2 && cost_between(JUMPER, low, high) == 55);
    blocker.reasons = 0;
    OK(elv_live_map_change(context, live, id, &blocker));
    EXPECT(elv_regions_count(regions) == 1);
    OK(elv_live_map_remove(context, live, id));
    FAILS(elv_live_map_blocker(context, live, id, &read, sizeof read), ELV_NOT_FOUND, "no blocker");
    EXPECT(elv_live_map_remove(context, live, id) == ELV_NOT_FOUND);

    OK(elv_live_map_end_stroke(context, live));
    OK(elv_live_map_destroy_ramp(context, live, &ramp, NULL));
    EXPECT(elv_regions_count(regions) == 2);
    OK(elv_live_map_undo(context, live, NULL));
    EXPECT(elv_regions_count(regions) == 1);
    OK(elv_live_map_redo(context, live, NULL));
    EXPECT(elv_regions_count(regions) == 2);
    OK(elv_live_map_undo(context, live, NULL));
}

static ElvHit hit_under(ElvPoint2 point) {
    const ElvRay ray = {{point.x, point.y, 50}, {0, 0, -1}};
    const ElvTerrain terrain = terrain_now();
    const ElvPickIndex* index = NULL;
    ElvHit hit;
    OK(elv_live_map_pick_index(context, live, &index));
    OK(elv_pick(context, &terrain, index, &ray, 1, &hit, NULL));
    return hit;
}

static void picks_follow_edits(void) {
    const ElvRect corner = {0, 7, 1, 8};
    const ElvPoint2 middle = {0.5, 7.5};
    ElvCliffBrush cliffs;
    ElvBrush brush;
    ElvRect dirty;
    ElvMap* bare = NULL;
    ElvHistory* history = NULL;
    OK(elv_live_map_punch_holes(context, live, &corner, &dirty));
    EXPECT(hit_under(middle).kind == ELV_HIT_MISS && memcmp(&dirty, &corner, sizeof dirty) == 0);
    OK(elv_live_map_repair_holes(context, live, &corner, NULL));
    NEAR(hit_under(middle).point.z, 0);
    elv_cliff_brush_defaults(&cliffs, sizeof cliffs);
    cliffs.area = corner;
    OK(elv_live_map_sculpt_cliffs(context, live, &cliffs, NULL));
    NEAR(hit_under(middle).point.z, terrain_now().tier_height);
    OK(elv_live_map_set_level(context, live, &corner, 0, NULL));
    elv_brush_defaults(&brush, sizeof brush);
    brush.tool = ELV_BRUSH_PINCH;
    brush.radius = 2;
    brush.softness = 0;
    brush.height = 3;
    OK(elv_live_map_sculpt(context, live, &brush, &middle, 1, &dirty));
    NEAR(hit_under(middle).point.z, 3 * terrain_now().smooth_scale);
    OK(elv_live_map_end_stroke(context, live));

    OK(elv_live_map_bare_map(context, live, &bare));
    OK(elv_live_map_history(context, live, &history));
    const size_t strokes = elv_history_undo_count(history);
    OK(elv_place_sight_blocker(context, bare, &corner, history, &dirty));
    OK(elv_live_map_update(context, live, &dirty));
    OK(elv_live_map_end_stroke(context, live));
    EXPECT(byte_at(terrain_now().sight_blockers, 0, 7) != 0 && elv_history_undo_count(history) == strokes + 1);
    OK(elv_live_map_fell(context, live, &corner, ELV_BLOCKED_BY_OBSTACLE, NULL));
    EXPECT(byte_at(terrain_now().sight_blockers, 0, 7) == 0);
}

static void changes_are_taken_once(void) {
    const ElvBlocker hut = blocker_on((ElvRect){14, 0, 15, 1});
    const ElvRect chunks[2] = {{0, 0, 2, 2}, {12, 0, 16, 4}};
    ElvLiveChanges changes;
    ElvRect bounds;
    uint64_t id = 0;
    uint8_t meets[2];
    FAILS(elv_live_map_take_changes(context, live, &changes, 3), ELV_INVALID_ARGUMENT, "size is 3");
    OK(elv_live_map_take_changes(context, live, &changes, sizeof changes));
    EXPECT(changes.meshes.count == 1 && changes.spread.rects[0].x1 == WIDTH);
    OK(elv_live_map_place(context, live, &hut, &id));
    OK(elv_live_map_take_changes(context, live, &changes, sizeof changes));
    EXPECT(changes.tiles.count == 1 && changes.routes.count == 1 && changes.meshes.count == 0);
    OK(elv_dirty_rects_meets(context, &changes.tiles, chunks, 2, meets));
    EXPECT(meets[0] == 0 && meets[1] == 1);
    OK(elv_dirty_rects_add(context, &changes.tiles, chunks, 1));
    OK(elv_dirty_rects_bounds(context, &changes.tiles, &bounds));
    EXPECT(changes.tiles.count == 2 && bounds.x0 == 0 && bounds.x1 == 15 && bounds.y1 == 2);
    changes.tiles.count = 33;
    FAILS(elv_dirty_rects_bounds(context, &changes.tiles, &bounds), ELV_INVALID_ARGUMENT, "count is 33");
}

/* Builds on the ramp, posts a guard and plants creep. Returns the building's id. */
static uint64_t play_a_tick(ElvFog* fog, ElvSpread* spread) {
    const ElvViewer guard = {low.tile, 20 * ELV_SIGHT_UNIT, 0, 0};
    const ElvBlocker building = blocker_on(gate);
    ElvSpreadSource source;
    ElvRect grown;
    uint64_t id = 0;
    elv_spread_source_defaults(&source, sizeof source);
    source.footprint = (ElvRect){6, 3, 7, 4};
    source.pace = 10;
    OK(elv_fog_add(context, fog, 0, &guard, 1, &id));
    OK(elv_spread_add(context, spread, &source, &id));
    OK(elv_live_map_place(context, live, &building, &id));
    OK(elv_live_map_step_spread(context, live, &grown));
    EXPECT(grown.x1 > gate.x0);
    return id;
}

/* Whether that tick has been played. */
static void expect_played(int played) {
    const ElvTile tiles[2] = {{7, 3}, {12, 3}};
    ElvFog* fog = NULL;
    ElvSpread* spread = NULL;
    uint8_t seen[2];
    uint8_t creep = 0;
    OK(elv_live_map_fog(context, live, &fog));
    OK(elv_live_map_spread(context, live, &spread));
    OK(elv_fog_visibility(context, fog, 0, tiles, 2, seen));
    OK(elv_spread_at(context, spread, tiles, 1, &creep));
    EXPECT(seen[0] == (played ? ELV_VISIBILITY_VISIBLE : ELV_VISIBILITY_HIDDEN) && seen[1] == ELV_VISIBILITY_HIDDEN);
    EXPECT(creep == played && cost_between(INFANTRY, low, high) == (played ? ELV_UNREACHABLE : 215));
}

static void a_tick_is_rolled_back_and_saved(void) {
    ElvLiveSnapshot* snapshot = NULL;
    ElvFog* fog = NULL;
    ElvSpread* spread = NULL;
    ElvMap* saved = NULL;
    OK(elv_live_map_fog(context, live, &fog));
    OK(elv_live_map_spread(context, live, &spread));
    OK(elv_live_snapshot_create(context, &snapshot));
    FAILS(elv_live_map_restore_snapshot(context, live, snapshot), ELV_INVALID_ARGUMENT, "is empty");
    OK(elv_live_map_snapshot(context, live, snapshot));
    EXPECT(elv_live_snapshot_size_bytes(snapshot) > WIDTH * HEIGHT && elv_live_map_scratch_bytes(live) > 0);
    const uint64_t id = play_a_tick(fog, spread);
    expect_played(1);

    const long before = allocations;
    OK(elv_live_map_restore_snapshot(context, live, snapshot));
    expect_played(0);
    EXPECT(play_a_tick(fog, spread) == id);
    OK(elv_live_map_snapshot(context, live, snapshot));
    EXPECT(allocations == before);
    elv_live_snapshot_destroy(snapshot);

    OK(elv_live_map_save(context, live, &saved));
    elv_live_map_destroy(live);
    OK(create(saved));
    elv_map_destroy(saved);
    expect_played(1);
    OK(elv_live_map_remove(context, live, id));
}

int main(void) {
    ElvMap* map = NULL;
    begin();
    OK(elv_map_create_empty(context, WIDTH, HEIGHT, ELV_LAYER_LEVEL, &map));
    OK(elv_set_level(context, map, &terrace_tiles, 1, NULL, NULL));
    it_keeps_only_what_was_asked(map);
    OK(create(map));
    elv_map_destroy(map);
    routes_follow_edits();
    picks_follow_edits();
    changes_are_taken_once();
    a_tick_is_rolled_back_and_saved();
    elv_live_map_destroy(live);
    return finish();
}
