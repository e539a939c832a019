/* examples/bridge_skirmish.hpp, move for move, through the C interface. It must end on the same hash. */
#include "expect.h"

enum { WIDTH = 64, HEIGHT = 44, PLAYERS = 4, UNITS = 64, MOST_PLACES = 3000, MOST_WAYPOINTS = 512 };
enum { ROAD = 2, GRASS = 3, MUD = 8 };
enum { SOLDIER, JUMPER, CART, GIANT, KINDS };

static const ElvBody bodies[KINDS] = {{90, 90, 1}, {90, 90, 1}, {220, 170, 0}, {360, 360, 1}};
static const ElvPlace homes[PLAYERS] = {{{3, 12}, 0}, {{58, 31}, 0}, {{29, 2}, 0}, {{32, 39}, 0}};

/* What one kind of unit knows of the terrain. */
typedef struct Ways {
    uint8_t exits[HEIGHT][WIDTH];
    uint8_t bridge_exits[HEIGHT * WIDTH];
    ElvLinks* links;
    ElvMover* mover;
} Ways;

typedef struct Unit {
    int kind;
    int player;
    int target;
    int health;
    int patience;
    ElvPosition position;
    size_t next;
    size_t waypoint_count;
    ElvPlace waypoints[MOST_WAYPOINTS];
} Unit;

static ElvMap* map;
static ElvMap* bridge;
static ElvTerrain floors[2];
static ElvTile origins[2];
static uint8_t weights[HEIGHT][WIDTH];
static uint8_t bridge_weights[HEIGHT * WIDTH];
static Ways ways[KINDS];
static ElvPathSearch* search;
static uint8_t flows[PLAYERS][MOST_PLACES];
static size_t places;
static Unit units[UNITS];
static int hatched;
static ElvRect tower;
static uint64_t dice = 1;
static uint64_t hash = 0xCBF29CE484222325U;

static int32_t roll(int32_t count) {
    dice = dice * 6364136223846793005U + 1442695040888963407U;
    return (int32_t)(((dice >> 32) * (uint32_t)count) >> 32);
}

static int32_t side_of(const Unit* unit) { return elv_body_side(&bodies[unit->kind]); }

static ElvPlace place_of(ElvPosition position, int32_t side) {
    ElvPlace place;
    OK(elv_place_of(context, &position, 1, side, &place));
    return place;
}

static ElvPosition position_of(ElvPlace place, int32_t side) {
    ElvPosition position;
    OK(elv_position_of(context, &place, 1, side, &position));
    return position;
}

static ElvPosition toward(ElvPosition from, ElvPosition to, int32_t distance) {
    OK(elv_position_toward(context, &from, &to, &distance, 1, &to));
    return to;
}

static ElvPosition nearest_fit(const Unit* unit, const ElvBody* body, ElvPosition from) {
    ElvFitOptions options;
    ElvFit fit;
    elv_fit_defaults(&options, sizeof options);
    options.same_level = 1;
    OK(elv_nearest_fit(context, ways[unit->kind].mover, body, &from, 1, &fit, &options));
    return fit.position;
}

static void weigh(ElvRect area, uint8_t weight) {
    for (int32_t y = area.y0; y < area.y1; ++y) {
        memset(&weights[y][area.x0], weight, (size_t)(area.x1 - area.x0));
    }
}

static void lay_out_map(void) {
    const ElvRect all = {0, 0, WIDTH, HEIGHT};
    const ElvRect gorge = {26, 0, 38, 44};
    const ElvRect hills[4] = {{0, 6, 13, 19}, {51, 25, 64, 38}, {17, 24, 22, 30}, {42, 14, 47, 19}};
    const ElvRect ramps[4] = {{2, 18, 6, 20}, {58, 24, 62, 26}, {25, 37, 27, 41}, {37, 3, 39, 7}};
    const ElvRect rocks[4] = {{30, 12, 33, 14}, {33, 29, 35, 32}, {18, 15, 20, 17}, {44, 26, 46, 28}};
    const ElvRect swamps[3] = {{26, 7, 35, 11}, {26, 33, 38, 35}, {46, 20, 52, 24}};
    const ElvRect roads[4] = {{2, 21, 26, 23}, {38, 21, 46, 23}, {52, 21, 62, 23}, {35, 2, 37, 27}};
    const ElvTile banks[2] = {{25, 20}, {38, 20}};
    const ElvBridgeOptions wide = {sizeof wide, 4, 2};
    OK(elv_map_create_empty(context, WIDTH, HEIGHT, ELV_LAYER_LEVEL | ELV_LAYER_RAMP | ELV_LAYER_BLOCKED, &map));
    OK(elv_map_terrain(context, map, &floors[0], sizeof floors[0]));
    OK(elv_set_level(context, map, &all, 1, NULL, NULL));
    OK(elv_set_level(context, map, &gorge, 0, NULL, NULL));
    for (int i = 0; i < 4; ++i) {
        OK(elv_set_level(context, map, &hills[i], 2, NULL, NULL));
    }
    weigh(all, GRASS);
    for (int i = 0; i < 3; ++i) {
        weigh(swamps[i], MUD);
    }
    for (int i = 0; i < 4; ++i) {
        OK(elv_carve_ramp(context, map, &ramps[i], floors[0].stops, NULL, NULL));
        OK(elv_place_blocker(context, map, &rocks[i], ELV_BLOCKED_BY_OBSTACLE, NULL, NULL));
        weigh(roads[i], ROAD);
    }
    OK(elv_make_bridge(context, &floors[0], &banks[0], &banks[1], &wide, &bridge, &origins[1]));
    OK(elv_map_terrain(context, bridge, &floors[1], sizeof floors[1]));
    memset(bridge_weights, ROAD, sizeof bridge_weights);
}

static void follow_edit(int kind, const ElvRect* dirty) {
    const ElvGrid exits = grid_of(ways[kind].exits, WIDTH, HEIGHT, ELV_TYPE_UINT8);
    OK(elv_update_footprint_exits(context, &floors[0], elv_body_side(&bodies[kind]), dirty, &exits, NULL));
    OK(elv_update_landings(context, ways[kind].mover, dirty, ways[kind].links, NULL));
    if (kind == JUMPER) {
        ElvJumpOptions jumps;
        elv_jump_defaults(&jumps, sizeof jumps);
        jumps.up = 1;
        OK(elv_update_jumps(context, ways[kind].mover, dirty, ways[kind].links, &jumps, NULL));
    }
}

static ElvFloor floor_of(int deck, void* exits, void* costs) {
    ElvFloor made;
    elv_floor_defaults(&made, sizeof made);
    made.origin = origins[deck];
    made.terrain = &floors[deck];
    made.exits = grid_of(exits, floors[deck].width, floors[deck].height, ELV_TYPE_UINT8);
    made.weights = grid_of(costs, floors[deck].width, floors[deck].height, ELV_TYPE_UINT8);
    return made;
}

static void learn_ways(int kind) {
    Ways* own = &ways[kind];
    const ElvFloor ground = floor_of(0, own->exits, weights);
    const ElvFloor deck = floor_of(1, own->bridge_exits, bridge_weights);
    ElvMoverOptions options;
    OK(elv_links_create(context, WIDTH, HEIGHT, NULL, 0, &own->links));
    OK(elv_links_reserve(context, own->links, 1024));
    elv_mover_defaults(&options, sizeof options);
    options.links = own->links;
    options.climb_cost = 10;
    options.side = elv_body_side(&bodies[kind]);
    OK(elv_bake_footprint_exits(context, &floors[1], options.side, &deck.exits, NULL));
    OK(elv_mover_create(context, &ground, &options, &own->mover));
    OK(elv_mover_add_deck(context, own->mover, &deck));
    follow_edit(kind, NULL);
}

static void bake_flows(void) {
    static uint32_t distance[MOST_PLACES];
    for (int i = 0; i < PLAYERS; ++i) {
        OK(elv_travel_distance_toward(context, ways[SOLDIER].mover, &homes[i], 1, distance, places, NULL));
        OK(elv_bake_travel_flow(context, ways[SOLDIER].mover, &homes[i], 1, distance, flows[i], places));
    }
}

static void hatch(Unit* unit) {
    ElvPosition spot = position_of(homes[unit->player], 1);
    spot.x_256ths += roll(6 * ELV_BODY_UNIT) - 3 * ELV_BODY_UNIT;
    spot.y_256ths += roll(6 * ELV_BODY_UNIT) - 3 * ELV_BODY_UNIT;
    unit->position = nearest_fit(unit, &bodies[unit->kind], spot);
    unit->health = 30 + roll(200);
    unit->target = unit->player ^ 1;
    unit->patience = 0;
}

static void plan(Unit* unit) {
    const int32_t half = side_of(unit) * ELV_BODY_UNIT / 2;
    const ElvBody footprint = {half, half, 0};
    const ElvPlace start = place_of(nearest_fit(unit, &footprint, unit->position), side_of(unit));
    const ElvTile home = homes[unit->target].tile;
    const ElvGoal goal = {{home.x, home.y, home.x + 1, home.y + 1}, 0};
    ElvPathResult found;
    size_t count = 0;
    OK(elv_find_path(context, ways[unit->kind].mover, &start, &goal, 1, search, NULL, &found, sizeof found));
    const ElvPlace* route = elv_path_search_route(search, &count);
    memcpy(unit->waypoints, route, count * sizeof *route);
    OK(elv_straighten_route(context, ways[unit->kind].mover, &bodies[unit->kind], unit->waypoints, count,
                            &unit->waypoint_count));
    unit->next = 0;
    unit->patience = 200;
}

/* Where a unit is heading. Returns 0 once it has arrived. */
static int find_waypoint(Unit* unit, ElvPlace* waypoint) {
    if (unit->kind == SOLDIER) {
        const ElvPlace here = place_of(unit->position, 1);
        ElvMove move;
        OK(elv_next_move(context, ways[SOLDIER].mover, flows[unit->target], places, &here, 1, &move));
        *waypoint = move.place;
        return move.kind != ELV_MOVE_KIND_NONE;
    }
    if (--unit->patience < 0) {
        plan(unit);
    }
    *waypoint = unit->waypoints[unit->next];
    return unit->next < unit->waypoint_count;
}

static void pass_waypoint(Unit* unit) {
    if (++unit->next != unit->waypoint_count) {
        const ElvPlace* next = &unit->waypoints[unit->next];
        ElvMove move;
        OK(elv_move_between(context, ways[unit->kind].mover, next - 1, next, 1, &move));
        if (move.link_kind == ELV_LINK_KIND_JUMP) {
            unit->position = position_of(move.place, side_of(unit));
        }
    }
}

static uint8_t level_under(const Unit* unit) {
    const ElvPlace at = place_of(unit->position, 1);
    const ElvGrid* level = &floors[at.deck].level;
    const uint8_t* row = (const uint8_t*)level->data + (at.tile.y - origins[at.deck].y) * level->stride;
    return row[at.tile.x - origins[at.deck].x];
}

static ElvPosition jostled(Unit* unit, ElvPosition aim, int32_t push) {
    ElvPosition away = aim;
    for (const Unit* other = units; other != units + hatched; ++other) {
        const int32_t x = unit->position.x_256ths - other->position.x_256ths;
        const int32_t y = unit->position.y_256ths - other->position.y_256ths;
        const int32_t reach = bodies[unit->kind].radius_x_256ths + bodies[other->kind].radius_x_256ths;
        if (other != unit && x * x + y * y < reach * reach && level_under(other) == level_under(unit)) {
            away.x_256ths += x;
            away.y_256ths += y;
            unit->health -= other->player != unit->player;
        }
    }
    return toward(aim, away, push);
}

static void march(Unit* unit) {
    ElvPlace waypoint;
    if (!find_waypoint(unit, &waypoint)) {
        unit->target ^= 1;
        unit->patience = 0;
        return;
    }
    const ElvPlace here = place_of(unit->position, 1);
    const int32_t speed = 128 / (here.deck == 0 ? weights[here.tile.y][here.tile.x] : ROAD);
    const ElvPosition goal = position_of(waypoint, side_of(unit));
    const ElvPosition to = jostled(unit, toward(unit->position, goal, speed), speed * 2 / 3);
    ElvSweepResult moved;
    OK(elv_slide_body(context, ways[unit->kind].mover, &bodies[unit->kind], &unit->position, &to, 1, &moved));
    unit->position = moved.position;
    unit->patience -= moved.outcome == ELV_SWEEP_OUTCOME_WALL ? 8 : 0;
    const ElvPosition ahead = toward(unit->position, goal, ELV_BODY_UNIT / 2);
    if (unit->kind != SOLDIER && memcmp(&ahead, &goal, sizeof goal) == 0) {
        pass_waypoint(unit);
    }
    if (unit->health <= 0) {
        hatch(unit);
    }
    const int32_t values[3] = {unit->position.x_256ths, unit->position.y_256ths, unit->position.deck};
    for (int i = 0; i < 3; ++i) {
        hash = (hash ^ (uint32_t)values[i]) * 0x100000001B3U;
    }
}

/* Whether a building comes within three tiles of some others. */
static int crowds(ElvRect site, ElvTile first, int32_t width, int32_t height) {
    return site.x0 - 3 < first.x + width && first.x < site.x1 + 3 && site.y0 - 3 < first.y + height &&
           first.y < site.y1 + 3;
}

static void move_tower(void) {
    const ElvTile at = place_of(units[roll(hatched)].position, 2).tile;
    const ElvRect site = {at.x, at.y, at.x + 2, at.y + 2};
    const ElvRect ruin = tower;
    uint8_t foundation = 0;
    int crowded = crowds(site, origins[1], floors[1].width, floors[1].height);
    for (int i = 0; i < PLAYERS; ++i) {
        crowded |= crowds(site, homes[i].tile, 1, 1);
    }
    OK(elv_foundation_of(context, &floors[0], &site, 1, &foundation));
    if (foundation != ELV_FOUNDATION_FIRM || crowded) {
        return;
    }
    tower = site;
    OK(elv_remove_blocker(context, map, &ruin, ELV_BLOCKED_BY_OBSTACLE, NULL, NULL));
    OK(elv_place_blocker(context, map, &site, ELV_BLOCKED_BY_OBSTACLE, NULL, NULL));
    for (int kind = 0; kind < KINDS; ++kind) {
        follow_edit(kind, &ruin);
        follow_edit(kind, &site);
    }
    for (Unit* unit = units; unit != units + hatched; ++unit) {
        uint8_t fits = 0;
        OK(elv_body_fits(context, ways[unit->kind].mover, &bodies[unit->kind], &unit->position, 1, &fits));
        if (!fits) {
            unit->position = nearest_fit(unit, &bodies[unit->kind], unit->position);
            unit->patience = 0;
        }
    }
    bake_flows();
}

static void play(void) {
    const int ranks[8] = {JUMPER, SOLDIER, CART, SOLDIER, GIANT, SOLDIER, JUMPER, SOLDIER};
    for (int tick = 1; tick <= 600; ++tick) {
        for (int player = 0; tick % 8 == 1 && hatched < UNITS && player < PLAYERS; ++player) {
            units[hatched].kind = ranks[hatched / PLAYERS % 8];
            units[hatched].player = player;
            hatch(&units[hatched++]);
        }
        for (int i = 0; i < hatched; ++i) {
            march(&units[i]);
        }
        if (tick % 60 == 0) {
            move_tower();
        }
    }
}

int main(void) {
    begin();
    lay_out_map();
    for (int kind = 0; kind < KINDS; ++kind) {
        learn_ways(kind);
    }
    places = elv_mover_place_count(ways[SOLDIER].mover);
    EXPECT(places <= MOST_PLACES);
    OK(elv_reserve(context, elv_travel_distance_scratch_bytes(ways[SOLDIER].mover, 1)));
    OK(elv_reserve(context, elv_bake_travel_flow_scratch_bytes(ways[SOLDIER].mover)));
    OK(elv_reserve(context, elv_link_making_scratch_bytes(1024)));
    OK(elv_path_search_create(context, ways[SOLDIER].mover, &search));

    const long before = allocations;
    bake_flows();
    play();
    EXPECT(hash == 0xDBB28886E1176EF4U);
    EXPECT(allocations == before);

    elv_path_search_destroy(search);
    for (int kind = 0; kind < KINDS; ++kind) {
        elv_mover_destroy(ways[kind].mover);
        elv_links_destroy(ways[kind].links);
    }
    elv_map_destroy(bridge);
    elv_map_destroy(map);
    return finish();
}
