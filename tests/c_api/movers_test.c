/* Links, movers, distances, routes, bodies and decks, on maps small enough to work out by hand. */
#include "expect.h"

#define SAME(a, ...) EXPECT(memcmp(&(a), &__VA_ARGS__, sizeof(a)) == 0)

/* The terrace, where the south-east tile is mud, and a level costs 10 to climb. */
static uint8_t exits[2][4];
static uint8_t weights[2][4] = {{1, 1, 1, 4}, {1, 1, 1, 1}};
static ElvLinks* links;
static ElvMover* mover;

static const ElvPlace home = {{0, 0}, 0};
static const ElvPlace foot = {{1, 1}, 0};
static const ElvPlace brink = {{2, 1}, 0};
static const ElvRect ramp = {1, 0, 3, 1};

static ElvFloor floor_of(const ElvTerrain* terrain, void* baked) {
    ElvFloor made;
    elv_floor_defaults(&made, sizeof made);
    made.terrain = terrain;
    made.exits = grid_of(baked, terrain->width, terrain->height, ELV_TYPE_UINT8);
    OK(elv_bake_exits(context, terrain, &made.exits, NULL));
    return made;
}

/* The mover sees the edit, since it only views the grids. */
static void set_ramp(uint8_t present) {
    const ElvTerrain terrain = terrace();
    terrace_ramp[0][1] = terrace_ramp[0][2] = present;
    floor_of(&terrain, exits);
}

static void make_mover(void) {
    const ElvTerrain terrain = terrace();
    ElvFloor ground = floor_of(&terrain, exits);
    ElvMoverOptions options;
    ElvLinks* other = NULL;
    elv_mover_defaults(&options, sizeof options);
    OK(elv_links_create(context, 4, 2, NULL, 0, &links));
    OK(elv_links_create(context, 5, 2, NULL, 0, &other));
    ground.weights = grid_of(weights, 4, 2, ELV_TYPE_FLOAT);
    FAILS(elv_mover_create(context, &ground, NULL, &mover), ELV_INVALID_ARGUMENT, "weights");
    ground.weights.type = ELV_TYPE_UINT8;
    options.links = other;
    FAILS(elv_mover_create(context, &ground, &options, &mover), ELV_SIZE_MISMATCH, "links are for a map of");
    elv_links_destroy(other);
    options.links = links;
    options.side = 0;
    FAILS(elv_mover_create(context, &ground, &options, &mover), ELV_INVALID_ARGUMENT, "side is 0");
    options.side = 1;
    options.climb_cost = 10;
    OK(elv_mover_create(context, &ground, &options, &mover));
    weights[1][0] = 0;
    FAILS(elv_mover_create(context, &ground, &options, &mover), ELV_INVALID_ARGUMENT, "the weight at");
    FAILS(elv_mover_validate(context, mover, NULL), ELV_INVALID_ARGUMENT, "the weight at");
    OK(elv_mover_validate(context, mover, &ramp));
    weights[1][0] = 1;
}

static void links_are_sorted_and_found(void) {
    const ElvLink given[2] = {{{{3, 1}, 0}, {{0, 0}, 0}, 1, ELV_LINK_KIND_USER}, {{{0, 0}, 0}, {{1, 0}, 0}, 9, 17}};
    const ElvLink astray = {{{0, 0}, 0}, {{4, 0}, 0}, 0, 0};
    ElvRect changed;
    ElvShortcuts by;
    size_t count = 0;
    uint32_t estimates[1];
    FAILS(elv_links_add(context, links, &astray, 1, NULL), ELV_INVALID_ARGUMENT, "off the map");
    OK(elv_links_reserve(context, links, 8));
    OK(elv_reserve(context, elv_links_scratch_bytes(2)));
    const long before = allocations;
    OK(elv_links_add(context, links, given, 2, &changed));
    EXPECT(allocations == before);
    SAME(changed, (ElvRect){0, 0, 4, 2});
    EXPECT(elv_links_all(links, &count)->cost == 9 && count == 2);
    EXPECT(elv_mover_links(mover, &count)->cost == 9 && count == 2);
    EXPECT(elv_links_all_by_end(links, &count)->cost == 1 && count == 2);
    EXPECT(elv_links_from(links, &home, &count)->kind == 17 && count == 1);
    EXPECT(elv_links_into(links, &home, &count)->kind == ELV_LINK_KIND_USER && count == 1);
    EXPECT(elv_links_from(NULL, &home, &count) == NULL && count == 0);
    OK(elv_links_shortcuts(context, links, &by, sizeof by));
    SAME(by, (ElvShortcuts){sizeof by, 1, {3, 1, 4, 2}, {0, 0, 1, 1}});
    OK(elv_travel_estimate(context, mover, &brink.tile, 1, &by.ends, estimates));
    EXPECT(estimates[0] == 6);
    OK(elv_links_replace(context, links, 17, &ramp, NULL, 0, &changed));
    EXPECT(changed.x0 == changed.x1);
    OK(elv_links_replace(context, links, 17, NULL, NULL, 0, NULL));
    OK(elv_links_replace(context, links, ELV_LINK_KIND_USER, NULL, NULL, 0, NULL));

    ElvJumpOptions jumps;
    elv_jump_defaults(&jumps, sizeof jumps);
    SAME(jumps, (ElvJumpOptions){sizeof jumps, 255, 0, 2, ELV_BLOCKED_BY_CLIFF_FACE, 20});
    jumps.gap = 256;
    FAILS(elv_bake_jumps(context, mover, links, &jumps, NULL), ELV_INVALID_ARGUMENT, "gap is 256");
    jumps.gap = 0;
    jumps.cost = 1;
    OK(elv_bake_jumps(context, mover, links, &jumps, &changed));
    SAME(changed, (ElvRect){1, 1, 3, 2});
    SAME(*elv_links_all(links, &count), (ElvLink){brink, foot, 6, ELV_LINK_KIND_JUMP});
    EXPECT(count == 1);
}

static void costs_have_a_direction(void) {
    const uint32_t never = ELV_UNREACHABLE;
    uint32_t cost[8];
    uint8_t flow[8];
    ElvTravelOptions options;
    elv_travel_defaults(&options, sizeof options);
    options.limit = 20;
    OK(elv_travel_distance_from(context, mover, &home, 1, cost, 8, &options));
    SAME(cost, (uint32_t[]){0, 5, 20, never, 5, 7, never, never});
    options.stop_at = &foot;
    OK(elv_travel_distance_from(context, mover, &home, 1, cost, 8, &options));
    EXPECT(cost[5] == 7 && cost[2] == never);
    FAILS(elv_travel_distance_from(context, mover, &home, 1, cost, 7, NULL), ELV_SIZE_MISMATCH, "7 values");
    OK(elv_travel_distance_from(context, mover, &home, 1, cost, 8, NULL));
    SAME(cost, (uint32_t[]){0, 5, 20, 40, 5, 7, 25, 27});
    FAILS(elv_bake_travel_flow(context, mover, &home, 1, cost, flow, 8), ELV_INVALID_ARGUMENT, "no move accounts");
    OK(elv_travel_distance_toward(context, mover, &home, 1, cost, 8, NULL));
    SAME(cost, (uint32_t[]){0, 5, 10, 15, 5, 7, 13, 17});

    const ElvPlace from[3] = {home, foot, brink};
    const ElvPlace to[3] = {brink, home, foot};
    const ElvMove expected[3] = {{home, 0, ELV_MOVE_KIND_NONE, 0, 0},
                                 {home, 7, ELV_MOVE_KIND_STEP, ELV_DIRECTION_SOUTH_WEST, 0},
                                 {foot, 6, ELV_MOVE_KIND_LINK, 0, ELV_LINK_KIND_JUMP}};
    ElvMove moves[4];
    size_t found = 0;
    OK(elv_bake_travel_flow(context, mover, &home, 1, cost, flow, 8));
    OK(elv_next_move(context, mover, flow, 8, from, 3, moves));
    SAME(expected, moves);
    memset(moves, 1, sizeof moves);
    OK(elv_move_between(context, mover, from, to, 3, moves));
    SAME(expected, moves);
    FAILS(elv_moves_from(context, mover, &brink, moves, 3, &found), ELV_SIZE_MISMATCH, "there are 4");
    OK(elv_moves_from(context, mover, &brink, moves, found, &found));
    EXPECT(moves[2].direction == ELV_DIRECTION_SOUTH_EAST && moves[2].cost == 28 && moves[3].cost == 6);
    OK(elv_moves_into(context, mover, &foot, moves, 4, &found));
    EXPECT(found == 4 && moves[0].direction == ELV_DIRECTION_EAST && moves[3].place.tile.x == 2);
}

static void a_jump_down_is_no_way_back(void) {
    const ElvPlace from[2] = {brink, home};
    const ElvPlace to[2] = {home, brink};
    ElvReachability* reach = NULL;
    uint8_t can[2];
    OK(elv_reachability_create(context, mover, &reach));
    OK(elv_reachability_can_go_and_return(context, reach, from, to, 2, can));
    EXPECT(can[0] == 1 && can[1] == 1);
    OK(elv_reachability_reserve(context, reach, 8));
    OK(elv_reserve(context, elv_reachability_scratch_bytes(mover, 8)));
    set_ramp(0);
    const long before = allocations;
    OK(elv_reachability_update(context, reach, mover, NULL));
    OK(elv_reachability_can_reach(context, reach, from, to, 2, can));
    EXPECT(can[0] == 1 && can[1] == 0 && allocations == before);
    OK(elv_reachability_can_go_and_return(context, reach, from, to, 2, can));
    EXPECT(can[0] == 0 && can[1] == 0);
    FAILS(elv_reachability_can_reach(context, reach, from, to, 2, NULL), ELV_INVALID_ARGUMENT, "out is null");
    set_ramp(1);
    elv_reachability_destroy(reach);
}

static void indexes_know_the_terrace(ElvLandmarks* landmarks, ElvJumpPoints* points) {
    const uint32_t ends[2] = {0, 3};
    const int32_t ways[3] = {ELV_DIRECTION_EAST, ELV_DIRECTION_WEST, 8};
    const ElvRect goal = {1, 0, 2, 1};
    static uint8_t saved[1024];
    uint32_t estimate = 0;
    uint8_t ruled_out = 1;
    ElvJumpPoint next[3];
    EXPECT(elv_landmarks_memory_bytes(landmarks) == 8 * 48 && elv_jump_points_memory_bytes(points) == 8 * 16);
    OK(elv_landmarks_estimate(context, landmarks, &ends[0], &ends[1], 1, &estimate));
    OK(elv_landmarks_rules_out(context, landmarks, &ends[0], &ends[1], 1, &ruled_out));
    EXPECT(estimate == 40 && ruled_out == 0);
    FAILS(elv_jump_points_next(context, points, mover, &home.tile, ways, 3, &goal, next), ELV_INVALID_ARGUMENT, "is 8");
    OK(elv_jump_points_next(context, points, mover, &home.tile, ways, 2, &goal, next));
    EXPECT(next[0].tile.x == 1 && next[0].cost == 5 && (next[0].onward & ELV_EXIT_EAST) != 0);
    SAME(next[1], (ElvJumpPoint){{0, 0}, 0, 0});

    const uint32_t revision = elv_landmarks_revision(landmarks);
    const size_t bytes = elv_landmarks_snapshot_bytes(landmarks);
    EXPECT(elv_landmarks_snapshot(context, landmarks, saved, bytes - 1) != ELV_OK);
    OK(elv_landmarks_snapshot(context, landmarks, saved, bytes));
    set_ramp(0);
    OK(elv_reserve(context, elv_landmarks_scratch_bytes(mover)));
    const long before = allocations;
    OK(elv_landmarks_update(context, landmarks, mover, &ramp));
    OK(elv_landmarks_rebuild(context, landmarks, mover));
    OK(elv_landmarks_rules_out(context, landmarks, &ends[0], &ends[1], 1, &ruled_out));
    EXPECT(ruled_out == 1 && elv_landmarks_revision(landmarks) > revision);
    OK(elv_jump_points_update(context, points, mover, NULL));
    OK(elv_jump_points_next(context, points, mover, &(ElvTile){1, 0}, ways, 1, &(ElvRect){2, 0, 3, 1}, next));
    EXPECT(next[0].cost == 0);
    set_ramp(1);
    OK(elv_jump_points_update(context, points, mover, NULL));
    OK(elv_landmarks_restore_snapshot(context, landmarks, saved, sizeof saved));
    EXPECT(elv_landmarks_revision(landmarks) == revision && allocations == before);
}

static void routes_span_ticks(void) {
    const ElvGoal goal = {{3, 1, 4, 2}, 0};
    const ElvGoal beyond = {{9, 1, 10, 2}, 0};
    const ElvPlace expected[4] = {home, {{1, 0}, 0}, {{2, 0}, 0}, {{3, 1}, 0}};
    static uint8_t saved[8192];
    ElvPathSearch* search = NULL;
    ElvLandmarks* landmarks = NULL;
    ElvJumpPoints* points = NULL;
    ElvPathOptions options;
    ElvPathResult found;
    ElvGoal beside;
    size_t count = 0;
    OK(elv_goal_beside(context, &goal.area, 2, 1, &beside));
    SAME(beside, (ElvGoal){{1, -1, 5, 3}, 1});
    OK(elv_path_search_create(context, mover, &search));
    OK(elv_landmarks_create(context, mover, &landmarks));
    OK(elv_jump_points_create(context, mover, &points));
    indexes_know_the_terrace(landmarks, points);
    EXPECT(elv_path_search_memory_bytes(search) == 8 * 44);

    const long before = allocations;
    elv_path_defaults(&options, sizeof options);
    OK(elv_find_path(context, mover, &home, &beyond, 1, search, &options, &found, sizeof found));
    EXPECT(found.outcome == ELV_PATH_OUTCOME_NEAREST && found.cost == 27);
    options.or_nearest = 0;
    OK(elv_find_path(context, mover, &home, &beyond, 1, search, &options, &found, sizeof found));
    elv_path_search_route(search, &count);
    EXPECT(found.outcome == ELV_PATH_OUTCOME_NONE && count == 0);
    FAILS(elv_find_path(context, mover, &home, &beside, 1, search, NULL, &found, sizeof found), ELV_INVALID_ARGUMENT,
          "on deck 1");
    FAILS(elv_resume_path(context, mover, search, NULL, &found, sizeof found), ELV_INVALID_ARGUMENT, "no search");

    options.budget = 1;
    options.landmarks = landmarks;
    options.jump_points = points;
    FAILS(elv_find_path(context, mover, &home, &goal, 1, search, &options, &found, 0), ELV_INVALID_ARGUMENT, "size");
    EXPECT(!elv_path_search_is_pending(search) && !elv_path_search_update(search, NULL));
    OK(elv_find_path(context, mover, &home, &goal, 1, search, &options, &found, sizeof found));
    EXPECT(found.outcome == ELV_PATH_OUTCOME_PENDING && found.expanded == 1 && elv_path_search_is_pending(search));
    EXPECT(elv_path_search_snapshot_bytes(search) <= sizeof saved);
    OK(elv_path_search_snapshot(context, search, saved, sizeof saved));
    options.budget = 100;
    OK(elv_resume_path(context, mover, search, &options, &found, sizeof found));
    const ElvPathResult first = found;
    EXPECT(found.outcome == ELV_PATH_OUTCOME_GOAL && found.cost == 27);
    SAME(expected, *elv_path_search_route(search, &count));
    OK(elv_path_search_restore_snapshot(context, search, saved, sizeof saved));
    OK(elv_resume_path(context, mover, search, &options, &found, sizeof found));
    SAME(found, first);
    OK(elv_path_search_restore_snapshot(context, search, saved, sizeof saved));
    EXPECT(elv_path_search_update(search, &ramp) == 1);
    OK(elv_resume_path(context, mover, search, &options, &found, sizeof found));
    EXPECT(found.expanded == first.expanded + 1 && allocations == before);

    elv_jump_points_destroy(points);
    elv_landmarks_destroy(landmarks);
    elv_path_search_destroy(search);
}

static void bodies_stop_at_the_cliff(void) {
    const ElvBody disc = {64, 64, 1};
    const ElvBody oval = {64, 65, 1};
    const ElvPosition from[2] = {{384, 384, 0}, {500, 384, 0}};
    const ElvPosition to[2] = {{640, 420, 0}, {0, 0, 0}};
    ElvSweepResult moved[2];
    ElvFitOptions close;
    ElvFit fit;
    FAILS(elv_sweep_body(context, mover, &oval, from, to, 2, moved), ELV_INVALID_ARGUMENT, "disc");
    FAILS(elv_sweep_body(context, mover, NULL, from, to, 2, moved), ELV_INVALID_ARGUMENT, "body is null");
    FAILS(elv_place_of(context, NULL, 0, 0, NULL), ELV_INVALID_ARGUMENT, "side is 0");
    OK(elv_sweep_body(context, mover, &disc, from, to, 2, moved));
    SAME(moved[0].position, (ElvPosition){448, 393, 0});
    EXPECT(moved[0].outcome == ELV_SWEEP_OUTCOME_WALL && moved[0].normal_x < 0 && moved[0].normal_y == 0);
    EXPECT(moved[1].outcome == ELV_SWEEP_OUTCOME_NO_ROOM);
    OK(elv_slide_body(context, mover, &disc, from, to, 1, moved));
    SAME(moved[0].position, (ElvPosition){448, 420, 0});
    OK(elv_nearest_fit(context, mover, &disc, &from[1], 1, &fit, NULL));
    SAME(fit, (ElvFit){{448, 384, 0}, 1});
    elv_fit_defaults(&close, sizeof close);
    close.reach_256ths = 51;
    OK(elv_nearest_fit(context, mover, &disc, &from[1], 1, &fit, &close));
    SAME(fit, (ElvFit){from[1], 0});
}

static void a_bridge_is_a_floor(void) {
    static uint8_t level[2][4] = {{1, 0, 0, 1}, {1, 0, 0, 1}};
    uint8_t gorge_exits[8];
    uint8_t deck_exits[2];
    ElvTerrain terrains[2] = {terrace()};
    ElvFloorSurface floors[2] = {{&terrains[0], NULL, {0, 0}}, {&terrains[1], NULL, {0, 0}}};
    ElvBridgeOptions narrow;
    ElvMap* bridge = NULL;
    ElvMover* walker = NULL;
    terrains[0].level.data = level;
    terrains[0].ramp.data = NULL;
    terrains[0].tier_height = 1;
    elv_bridge_defaults(&narrow, sizeof narrow);
    narrow.width = 1;
    EXPECT(elv_make_bridge(context, terrains, &home.tile, &brink.tile, NULL, &bridge, &floors[1].origin) != ELV_OK);
    OK(elv_make_bridge(context, terrains, &(ElvTile){0, 1}, &(ElvTile){3, 1}, &narrow, &bridge, &floors[1].origin));
    OK(elv_map_terrain(context, bridge, &terrains[1], sizeof terrains[1]));
    EXPECT(floors[1].origin.x == 1 && floors[1].origin.y == 1 && terrains[1].width == 2 && terrains[1].height == 1);

    const ElvFloor ground = floor_of(&terrains[0], gorge_exits);
    ElvFloor deck = floor_of(&terrains[1], deck_exits);
    OK(elv_mover_create(context, &ground, NULL, &walker));
    deck.origin.x = 3;
    FAILS(elv_mover_add_deck(context, walker, &deck), ELV_INVALID_ARGUMENT, "do not lie within");
    deck.origin = floors[1].origin;
    OK(elv_mover_add_deck(context, walker, &deck));
    EXPECT(elv_mover_floor_count(walker) == 2 && elv_mover_place_count(walker) == 10);
    EXPECT(elv_mover_first_number(walker, 1) == 8 && elv_mover_first_number(walker, 2) == ELV_NO_PLACE);

    ElvPlace places[2] = {{{2, 1}, 1}, {{2, 0}, 1}};
    uint32_t numbers[2];
    uint8_t room[2];
    size_t count = 0;
    OK(elv_mover_can_stand(context, walker, places, 2, room));
    OK(elv_mover_number_of(context, walker, places, 2, numbers));
    EXPECT(room[0] == 1 && room[1] == 0 && numbers[0] == 9 && numbers[1] == ELV_NO_PLACE);
    OK(elv_mover_place_at(context, walker, numbers, 2, places));
    SAME(places, (ElvPlace[]){{{2, 1}, 1}, {{-1, -1}, 0}});
    OK(elv_bake_landings(context, walker, links, NULL));
    SAME(*elv_links_from(links, places, &count), (ElvLink){places[0], {{3, 1}, 0}, 5, ELV_LINK_KIND_LANDING});

    const ElvPoint2 points[3] = {{2.5, 1.5}, {2.5, 1.5}, {2.5, 1.5}};
    const ElvRay rays[3] = {{{2.5, 1.5, 9}, {0, 0, -1}}, {{2.5, 0.5, 9}, {0, 0, -1}}, {{0, 0, 0}, {0, 0, 0}}};
    int32_t decks[3] = {0, 1, -1};
    ElvPickIndex* indexes[2] = {NULL, NULL};
    ElvHeight heights[3];
    ElvHit hits[3];
    OK(elv_floor_heights_at(context, floors, 2, points, decks, 3, heights));
    EXPECT(heights[0].z == 0 && heights[1].z == 1 && heights[2].footing == ELV_FOOTING_OFF_MAP);
    for (int i = 0; i < 2; ++i) {
        OK(elv_pick_index_create(context, &terrains[i], &indexes[i]));
        floors[i].index = indexes[i];
    }
    const long before = allocations;
    OK(elv_pick_floors(context, floors, 2, rays, 2, hits, decks, NULL));
    EXPECT(decks[0] == 1 && decks[1] == 0 && hits[0].tile.x == 2 && hits[0].tile.y == 1 && allocations == before);
    NEAR(hits[0].distance + 1, hits[1].distance);
    FAILS(elv_pick_floors(context, floors, 2, rays, 3, hits, decks, NULL), ELV_INVALID_ARGUMENT, "at index 2");
    floors[1].terrain = NULL;
    FAILS(elv_pick_floors(context, floors, 2, rays, 2, hits, decks, NULL), ELV_INVALID_ARGUMENT, "floor 1");

    elv_pick_index_destroy(indexes[0]);
    elv_pick_index_destroy(indexes[1]);
    elv_mover_destroy(walker);
    elv_map_destroy(bridge);
}

int main(void) {
    begin();
    make_mover();
    links_are_sorted_and_found();
    costs_have_a_direction();
    a_jump_down_is_no_way_back();
    routes_span_ticks();
    bodies_stop_at_the_cliff();
    a_bridge_is_a_floor();
    elv_mover_destroy(mover);
    elv_links_destroy(links);
    return finish();
}
