#include "expect.h"

/* A town's land, of 10 m tiles. */
static ElvMap* map;
static ElvGround ground;
static ElvRoadNetwork* roads;
static ElvDigHistory* history;

static float* height_at(int x, int y) { return (float*)ground.heights.data + y * ground.heights.stride + x; }
static uint8_t* tile_of(const ElvGrid* grid, ElvTile tile) {
    return (uint8_t*)grid->data + tile.y * grid->stride + tile.x;
}

static void found_town(int32_t width, int32_t height, int (*decimetres)(int x, int y)) {
    OK(elv_map_create_empty(context, width, height, ELV_LAYER_SMOOTH | ELV_LAYER_BLOCKED | ELV_LAYER_HOLES, &map));
    OK(elv_map_set_cell_size(context, map, 10, 1));
    OK(elv_map_ground(context, map, &ground, sizeof ground));
    for (int y = 0; y <= height; ++y) {
        for (int x = 0; x <= width; ++x) {
            *height_at(x, y) = (float)decimetres(x, y) / 10;
        }
    }
    OK(elv_road_network_create(context, width, height, 10, &roads));
    OK(elv_dig_history_create(context, 1 << 20, &history));
}

static void abandon_town(void) {
    elv_dig_history_destroy(history);
    elv_road_network_destroy(roads);
    elv_map_destroy(map);
}

static int peak(int x, int middle, int width, int top) {
    return abs(x - middle) < width ? top - top * abs(x - middle) / width : 0;
}
static int ridge_and_gorge(int x, int y) {
    return 1000 + (y < 20 ? peak(x, 20, 7, 700) : 0) - (x > 33 && x < 53 ? 600 : 0);
}
static int valley(int x, int y) { return 250 + y - peak(x, 20, 6, 50); }

static ElvRoadDesign road_along(int32_t kind, const ElvPoint2 ends[2]) {
    ElvRoadDesign design;
    elv_road_design_defaults(&design, sizeof design);
    design.kind = kind;
    design.centreline = ends;
    design.centreline_count = 2;
    return design;
}

static ElvStatus try_road(const ElvRoadGround* land, const ElvRoadDesign* design, const ElvRoadOptions* options) {
    ElvRoadPlan* plan = NULL;
    const ElvStatus status = elv_road_network_plan(context, roads, NULL, &ground, land, design, options, &plan);
    elv_road_plan_destroy(plan);
    return status;
}

static void each_option_is_heard(const ElvRoadDesign* design) {
    ElvRoadOptions options;
    double* const fields[] = {
        &options.cut_slope,    &options.fill_slope,       &options.max_reach,  &options.max_cut,
        &options.max_fill,     &options.max_pier_height,  &options.max_span,   &options.headroom,
        &options.deck_depth,   &options.bore_cover,       &options.freeboard,  &options.flood_factor,
        &options.least_stream, &options.max_culvert_area, &options.line_cover, &options.pavement_price,
        &options.wall_price,   &options.deck_price,       &options.pier_price, &options.abutment_price,
        &options.portal_price, &options.culvert_price};
    const char* const names[] = {
        "cut_slope",    "fill_slope",       "max_reach",     "max_cut",         "max_fill",    "max_pier_height",
        "max_span",     "headroom",         "deck_depth",    "bore_cover",      "freeboard",   "flood_factor",
        "least_stream", "max_culvert_area", "line_cover",    "prices.pavement", "prices.wall", "prices.deck",
        "prices.pier",  "prices.abutment",  "prices.portal", "prices.culvert"};
    const double usual[] = {100, 50,   50, 30,  25, 200, 40,  5,   1.5,  6,     0.5,
                            40,  0.25, 12, 0.5, 60, 300, 800, 400, 6000, 12000, 500};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; ++i) {
        elv_road_defaults(&options, sizeof options);
        EXPECT(*fields[i] == usual[i]);
        *fields[i] = -1;
        FAILS(try_road(NULL, design, &options), ELV_INVALID_ARGUMENT, names[i]);
    }
    elv_road_defaults(&options, sizeof options);
    options.tunnels = 0;
    FAILS(try_road(NULL, design, &options), ELV_IMPOSSIBLE, "max_cut");
    options.tunnels = 1;
    options.bridges = 0;
    FAILS(try_road(NULL, design, &options), ELV_IMPOSSIBLE, "");
    options.through = &(ElvConduit){99, 0};
    options.through_count = 1;
    FAILS(try_road(NULL, design, &options), ELV_INVALID_ARGUMENT, "through 0: kind");

    ElvRoadDesign odd = *design;
    odd.standard.curve_radius = 0;
    FAILS(try_road(NULL, &odd, NULL), ELV_INVALID_ARGUMENT, "curve_radius");
    odd = *design;
    odd.pins = &(ElvRoadPin){{3, 8}, 300};
    odd.pin_count = 1;
    FAILS(try_road(NULL, &odd, NULL), ELV_IMPOSSIBLE, "");
    odd.crossings = 3;
    FAILS(try_road(NULL, &odd, NULL), ELV_INVALID_ARGUMENT, "crossings");
}

static void a_road_under_the_bridge(ElvUnderground* below, const ElvPier* pier) {
    const ElvPoint2 ends[2] = {{pier->at.x, 1}, {pier->at.x, 18}};
    ElvRoadDesign design = road_along(ELV_ROAD_CLASS_LOCAL, ends);
    design.crossings = ELV_ROAD_CROSSING_MEET;
    FAILS(try_road(NULL, &design, NULL), ELV_IMPOSSIBLE, "");
    design.crossings = ELV_ROAD_CROSSING_PASS;
    ElvRoadPlan* plan = NULL;
    size_t count = 0;
    OK(elv_road_network_plan(context, roads, below, &ground, NULL, &design, NULL, &plan));
    const ElvMovedPier* moved = elv_road_plan_moved_piers(plan, &count);
    EXPECT(count == 1 && fabs(moved->pier.at.x - pier->at.x) >= 0.5);
    const ElvRoadCrossing* planned = elv_road_plan_crossings(plan, &count);
    EXPECT(count == 1 && planned->road == 1 && planned->other_road == 0 && planned->rise < -20);
    OK(elv_road_network_build(context, roads, plan, below, &ground, history, NULL));
    ElvRoadCrossing built;
    OK(elv_road_network_crossings(context, roads, &built, 1, &count));
    EXPECT(count == 1 && built.station == planned->station && built.rise == planned->rise);
    OK(elv_road_network_undo(context, roads, below, &ground, history, NULL));
    elv_road_plan_destroy(plan);
}

static void the_network_has_the_plan(const ElvRoadNetwork* network, const ElvRoadPlan* plan) {
    ElvRoadStation stations[200];
    ElvRoadStructure structures[2];
    ElvPier piers[16];
    size_t count = 0;
    size_t planned = 0;
    const long before = allocations;
    OK(elv_road_network_stations_of(context, network, 0, stations, 200, &count));
    EXPECT(memcmp(stations, elv_road_plan_stations(plan, &planned), count * sizeof *stations) == 0 && count == planned);
    OK(elv_road_network_piers(context, network, piers, 16, &count));
    EXPECT(memcmp(piers, elv_road_plan_piers(plan, &planned), count * sizeof *piers) == 0 && count == planned);
    OK(elv_road_network_structures(context, network, NULL, 0, &count));
    EXPECT(count == 2);
    FAILS(elv_road_network_structures(context, network, structures, 1, &count), ELV_SIZE_MISMATCH, "there are 2");
    OK(elv_road_network_structures(context, network, structures, 2, &count));
    EXPECT(structures[0].tunnel && !structures[1].tunnel &&
           stations[structures[1].first + 1].kind == ELV_ROADWAY_BRIDGE);
    FAILS(elv_road_network_stations_of(context, network, 1, stations, 200, &count), ELV_NOT_FOUND, "no road 1");

    ElvRoad road;
    ElvRoadNetworkInfo info;
    OK(elv_road_network_road(context, network, 0, &road, sizeof road));
    OK(elv_road_network_info(context, network, &info, sizeof info));
    EXPECT(info.width == 60 && info.height == 24 && info.road_count == 1 && info.cell_size == 10);
    EXPECT(road.kind == ELV_ROAD_CLASS_HIGHWAY && road.standard.width == 12 && road.standard.max_grade == 8);
    NEAR(road.pavement_cost, 560 * 12 * 60);
    NEAR(road.cost, road.digging_cost + road.filling_cost + road.pavement_cost + road.wall_cost + road.bridge_cost +
                        road.tunnel_cost + road.culvert_cost);
    EXPECT(road.tunnelled > 1000 && road.dug[ELV_DIG_MATERIAL_HARD_ROCK] > 1000 && allocations == before);
}

static ElvFloor floor_of(ElvMap* land, ElvTerrain* terrain, uint8_t* exits) {
    ElvFloor storey;
    elv_floor_defaults(&storey, sizeof storey);
    OK(elv_map_terrain(context, land, terrain, sizeof *terrain));
    storey.terrain = terrain;
    storey.exits = grid_of(exits, terrain->width, terrain->height, ELV_TYPE_UINT8);
    OK(elv_bake_exits(context, terrain, &storey.exits, NULL));
    return storey;
}

/* The ridge and the gorge are walled off, so the road is the only way. */
static void a_unit_takes_the_road(void) {
    for (int32_t y = 0; y < 24; ++y) {
        *tile_of(&ground.blocked, (ElvTile){20, y}) = *tile_of(&ground.blocked, (ElvTile){43, y}) =
            ELV_BLOCKED_BY_CLIFF_FACE;
    }
    ElvLink steps[256];
    ElvMoverOptions options;
    ElvLinks* links = NULL;
    size_t count = 0;
    FAILS(elv_make_road_links(context, roads, 0, steps, 256, &count), ELV_INVALID_ARGUMENT, "side");
    OK(elv_make_road_links(context, roads, 1, steps, 256, &count));
    EXPECT(count >= 8 && steps[0].kind == ELV_LINK_KIND_LANDING);
    OK(elv_links_create(context, 60, 24, steps, count, &links));
    elv_mover_defaults(&options, sizeof options);
    options.links = links;

    uint8_t exits[3][60 * 24];
    ElvTerrain terrains[3];
    ElvFloor floors[3] = {floor_of(map, &terrains[0], exits[0])};
    ElvMap* decks[2] = {NULL, NULL};
    ElvMover* mover = NULL;
    ElvTile origin;
    OK(elv_mover_create(context, &floors[0], &options, &mover));
    FAILS(elv_make_road_deck(context, roads, 2, 1, &decks[0], &origin), ELV_NOT_FOUND, "no structure 2");
    for (size_t i = 0; i < 2; ++i) {
        OK(elv_make_road_deck(context, roads, i, 1, &decks[i], &origin));
        floors[i + 1] = floor_of(decks[i], &terrains[i + 1], exits[i + 1]);
        floors[i + 1].origin = origin;
        OK(elv_mover_add_deck(context, mover, &floors[i + 1]));
    }
    ElvPathSearch* search = NULL;
    ElvPathResult result;
    const ElvGoal goal = {{58, 20, 59, 21}, 0};
    OK(elv_path_search_create(context, mover, &search));
    OK(elv_find_path(context, mover, &(ElvPlace){{1, 1}, 0}, &goal, 1, search, NULL, &result, sizeof result));
    EXPECT(result.outcome == ELV_PATH_OUTCOME_GOAL && result.cost >= 5 * 57);
    elv_path_search_destroy(search);
    elv_mover_destroy(mover);
    elv_links_destroy(links);
    elv_map_destroy(decks[0]);
    elv_map_destroy(decks[1]);
}

static void a_tunnel_and_a_bridge(void) {
    found_town(60, 24, ridge_and_gorge);
    const ElvPoint2 ends[2] = {{2, 8}, {58, 8}};
    ElvRoadDesign design = road_along(ELV_ROAD_CLASS_HIGHWAY, ends);
    design.standard.width = 12;
    each_option_is_heard(&design);
    ElvRoadStandard standard;
    OK(elv_standard_of(context, ELV_ROAD_CLASS_ALLEY, &standard));
    EXPECT(standard.width == 5 && strcmp(elv_road_class_name(ELV_ROAD_CLASS_ALLEY), "alley") == 0);
    FAILS(elv_standard_of(context, 6, &standard), ELV_INVALID_ARGUMENT, "kind");

    ElvUnderground* below = NULL;
    ElvRoadPlan* plan = NULL;
    ElvRoad road;
    ElvRect dirty;
    size_t count = 0;
    OK(elv_underground_create(context, &ground, NULL, &below));
    OK(elv_road_network_plan(context, roads, below, &ground, NULL, &design, NULL, &plan));
    OK(elv_road_plan_road(context, plan, &road, sizeof road));
    EXPECT(road.number == 0 && elv_road_plan_structures(plan, &count)[0].tunnel && count == 2);
    FAILS(elv_road_network_build(context, roads, plan, NULL, &ground, history, NULL), ELV_INVALID_ARGUMENT,
          "underground");
    OK(elv_road_network_build(context, roads, plan, below, &ground, history, &dirty));
    the_network_has_the_plan(roads, plan);
    const ElvTile portal = *elv_road_plan_portals(plan, &count);
    const ElvGradedSample graded = *elv_road_plan_grading(plan, &count);
    EXPECT(*tile_of(&ground.holes, portal) && *height_at(graded.column, graded.row) == graded.after &&
           dirty.x1 > portal.x);
    ElvBoreholeInterval tunnel;
    OK(elv_underground_conduits_between(context, below, &ground, &(ElvPoint2){20, 8}, 1, 0, 200, &tunnel));
    EXPECT(tunnel.id == ELV_FIRST_ROAD_CONDUIT);

    const ElvPier* piers = elv_road_plan_piers(plan, &count);
    EXPECT(count >= 2 && piers[count / 2].top - piers[count / 2].foot > 20);
    a_road_under_the_bridge(below, &piers[count / 2]);
    OK(elv_road_network_undo(context, roads, below, &ground, history, NULL));
    EXPECT(!*tile_of(&ground.holes, portal) && elv_underground_hash(below) == 0);
    OK(elv_road_network_redo(context, roads, below, &ground, history, NULL));

    ElvRoadNetwork* loaded = NULL;
    FAILS(elv_load_roads(context, map, &loaded), ELV_NOT_FOUND, "");
    OK(elv_store_roads(context, map, roads));
    OK(elv_load_roads(context, map, &loaded));
    the_network_has_the_plan(loaded, plan);
    a_unit_takes_the_road();
    elv_road_network_destroy(loaded);
    elv_road_plan_destroy(plan);
    elv_underground_destroy(below);
    abandon_town();
}

static void a_culvert(void) {
    found_town(40, 30, valley);
    ElvRoadDrainage* drainage = NULL;
    ElvRoadGround land;
    ElvRoadOptions options;
    elv_road_ground_defaults(&land, sizeof land);
    elv_road_defaults(&options, sizeof options);
    options.flood_factor = 2000;
    options.least_stream = 1;
    OK(elv_road_drainage_create(context, &ground, NAN, NULL, &drainage));
    OK(elv_road_drainage_add_to(context, drainage, &land));
    const ElvPoint2 ends[2] = {{2, 12.3}, {38, 14}};
    const ElvRoadDesign design = road_along(ELV_ROAD_CLASS_HIGHWAY, ends);
    ElvRoadPlan* plan = NULL;
    size_t count = 0;
    OK(elv_road_network_plan(context, roads, NULL, &ground, &land, &design, &options, &plan));
    const ElvRoadCulvert* planned = elv_road_plan_culverts(plan, &count);
    EXPECT(count == 1 && planned->at.x == 20 && planned->at.y > 13 && planned->to.y < 13 && planned->cost > 0);

    ElvRoadGround other = land;
    other.sea_level = 500;
    FAILS(try_road(&other, &design, NULL), ELV_IMPOSSIBLE, "");
    other = land;
    other.water = other.water_table = grid_of(ground.heights.data, 3, 3, ELV_TYPE_FLOAT);
    FAILS(try_road(&other, &design, NULL), ELV_SIZE_MISMATCH, "water is");
    other.water = land.water;
    FAILS(try_road(&other, &design, NULL), ELV_SIZE_MISMATCH, "water_table is");
    *tile_of(&ground.blocked, (ElvTile){20, 13}) = ELV_BLOCKED_BY_OBSTACLE;
    FAILS(elv_road_network_build(context, roads, plan, NULL, &ground, NULL, NULL), ELV_IMPOSSIBLE, "obstacle");
    land.stops = 0;
    elv_road_plan_destroy(plan);
    OK(elv_road_network_plan(context, roads, NULL, &ground, &land, &design, &options, &plan));
    OK(elv_road_network_build(context, roads, plan, NULL, &ground, NULL, NULL));

    ElvRoadCulvert culvert;
    ElvWaterwork pipe;
    ElvWaterSimulation* water = NULL;
    OK(elv_road_network_culverts(context, roads, &culvert, 1, &count));
    OK(elv_road_culvert_pipe(context, &culvert, &pipe, sizeof pipe));
    EXPECT(pipe.kind == ELV_WATERWORK_CULVERT && pipe.to.y == culvert.to.y && pipe.width_mm == culvert.width_mm);
    OK(elv_map_set_scales(context, map, 1, 0.1F));
    OK(elv_water_simulation_create_for_map(context, map, NULL, &water));
    OK(elv_water_simulation_add(context, water, &pipe, NULL));
    elv_water_simulation_destroy(water);

    uint8_t marks[30][40];
    const ElvGrid marked = grid_of(marks, 40, 30, ELV_TYPE_UINT8);
    OK(elv_mark_roads(context, roads, &marked));
    EXPECT(marks[13][20] == 1 && marks[20][20] == 0);
    elv_road_plan_destroy(plan);
    elv_road_drainage_destroy(drainage);
    abandon_town();
}

int main(void) {
    begin();
    a_tunnel_and_a_bridge();
    a_culvert();
    return finish();
}
