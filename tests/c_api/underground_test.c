#include "expect.h"

/* That of tests/portability/digging.hpp. */
static void the_pinned_dig(void) {
    ElvMap* map = NULL;
    ElvGround ground;
    OK(elv_map_create_empty(context, 16, 12, ELV_LAYER_SMOOTH, &map));
    OK(elv_map_ground(context, map, &ground, sizeof ground));
    ground.cell_size = 7.3;
    ElvSmoothRecipe hills;
    elv_smooth_recipe_defaults(&hills, sizeof hills);
    hills.seed = 5;
    hills.amplitude_256ths = 2000;
    hills.feature_size = 6;
    OK(elv_generate_smooth(context, &hills, &ground.heights));
    ElvUnderground* below = NULL;
    OK(elv_underground_create(context, &ground, NULL, &below));

    const float* row = (const float*)ground.heights.data + 4 * ground.heights.stride;
    const ElvGradedSample grading[2] = {{4, 4, row[4], -9.5F}, {5, 4, row[5], 9.25F}};
    const ElvPoint2 outline[3] = {{2.1, 2.2}, {7.3, 3.4}, {4.5, 6.6}};
    const ElvPoint3 paths[6] = {{1.1, 1.3, -2.1}, {8.7, 9.9, -2.6},  {14.2, 3.1, -1.7},
                                {0, 7.7, -31},    {9.3, 2.9, -28.4}, {15.1, 11.2, -35.9}};
    const ElvDigPit pit = {0, 3, -6.7, 1, 0};
    const ElvDigPassage passages[2] = {{0, 3, 0.6, 0.4, {ELV_DIG_MATERIAL_CABLE, 3}, ELV_DIG_METHOD_OPEN_CUT, 1},
                                       {3, 3, 8.4, 5.5, {ELV_DIG_MATERIAL_TUNNEL, 1}, ELV_DIG_METHOD_BORED, 0}};
    const ElvDigJobs jobs = {sizeof jobs, 0, NULL, 0, grading, 2, &pit, 1, passages, 2, outline, 3, paths, 6};
    ElvDigPlan* plan = NULL;
    OK(elv_plan_dig(context, below, &ground, &jobs, NULL, &plan));
    OK(elv_apply_dig(context, plan, below, &ground, NULL, NULL));
    EXPECT(elv_underground_hash(below) == 0x0D7E9D969C0E03AFU && row[5] == 9.25F);

    size_t count = 0;
    EXPECT(elv_dig_plan_grading(plan, &count)[0].after == -9.5F && count == 2 && elv_dig_plan_job_count(plan) == 4);
    ElvDigBill bill;
    double cost = 0;
    for (size_t job = 0; job < 4; ++job) {
        OK(elv_dig_plan_job_bill(context, plan, job, &bill, sizeof bill));
        cost += bill.cost;
    }
    EXPECT(bill.bored == bill.cut && bill.boring_cost == 80 * bill.bored && bill.placed[ELV_DIG_MATERIAL_TUNNEL] > 0);
    FAILS(elv_dig_plan_job_bill(context, plan, 4, &bill, sizeof bill), ELV_NOT_FOUND, "no job 4");
    OK(elv_dig_plan_bill(context, plan, &bill, sizeof bill));
    EXPECT(bill.cost == cost);
    FAILS(elv_dig_plan_validate(context, plan, below, &ground), ELV_INVALID_ARGUMENT, "changed");

    ElvUnderground* loaded = NULL;
    FAILS(elv_load_underground(context, map, &loaded), ELV_NOT_FOUND, "");
    OK(elv_store_underground(context, map, below));
    OK(elv_load_underground(context, map, &loaded));
    ElvUndergroundInfo info;
    OK(elv_underground_info(context, loaded, &info, sizeof info));
    EXPECT(elv_underground_hash(loaded) == elv_underground_hash(below) && elv_underground_bytes_used(loaded) > 0);
    EXPECT(info.width == 17 && info.height == 13 && info.columns_per_tile == 7 && info.placement == ELV_AT_CORNERS);
    NEAR(info.column_size * 7, info.cell_size);
    elv_underground_destroy(loaded);
    elv_underground_destroy(below);
    elv_dig_plan_destroy(plan);
    elv_map_destroy(map);
}

/* Level ground at 0, of 8 x 8 tiles of 4 m: 2 m of sand on gravel, with water from 1 m down. */
static float heights[9][9];
static float ones[9][9];
static ElvGround ground;
static ElvGrid water_table;
static const ElvConduit sewer = {ELV_DIG_MATERIAL_SEWER, 12};

static ElvUnderground* plot(void) {
    for (int i = 0; i < 81; ++i) {
        ones[i / 9][i % 9] = 1;
    }
    elv_ground_defaults(&ground, sizeof ground);
    ground.cell_size = 4;
    ground.heights = grid_of(heights, 9, 9, ELV_TYPE_FLOAT);
    water_table = grid_of(ones, 9, 9, ELV_TYPE_FLOAT);
    ElvUnderground* below = NULL;
    ElvGeology options;
    NAMES(elv_geology_defaults, bedrock, 99, elv_underground_create(context, &ground, &options, &below));
    NAMES(elv_geology_defaults, column_size, 0, elv_underground_create(context, &ground, &options, &below));
    elv_geology_defaults(&options, sizeof options);
    EXPECT(options.stratum_count == 3 && options.strata[1].material == ELV_DIG_MATERIAL_CLAY);
    const ElvStratum sand[2] = {{ELV_DIG_MATERIAL_SAND, 0, 1, {0}}, {ELV_DIG_MATERIAL_SAND, 0, 7, water_table}};
    options.strata = sand;
    options.stratum_count = 2;
    options.bedrock = ELV_DIG_MATERIAL_GRAVEL;
    options.natural_ground = grid_of(heights, 8, 9, ELV_TYPE_FLOAT);
    FAILS(elv_underground_create(context, &ground, &options, &below), ELV_SIZE_MISMATCH, "natural_ground");
    options.natural_ground = ground.heights;
    OK(elv_underground_create(context, &ground, &options, &below));
    return below;
}

/* A pit of 8 x 8 m and 3 m deep, in the middle. */
static ElvStatus plan_basement(const ElvUnderground* below, const ElvDigOptions* options, ElvDigPlan** plan) {
    const ElvPoint2 square[4] = {{3, 3}, {5, 3}, {5, 5}, {3, 5}};
    const ElvDigPit pit = {0, 4, -3, 0, 0};
    const ElvDigJobs jobs = {sizeof jobs, 0, NULL, 0, NULL, 0, &pit, 1, NULL, 0, square, 4, NULL, 0};
    return elv_plan_dig(context, below, &ground, &jobs, options, plan);
}

static size_t conflicts_of_basement(const ElvUnderground* below, const ElvDigOptions* options) {
    ElvDigPlan* plan = NULL;
    size_t count = 0;
    OK(plan_basement(below, options, &plan));
    const ElvDigConflict* conflicts = elv_dig_plan_conflicts(plan, &count);
    EXPECT(count == 0 ||
           (conflicts->conduit.kind == sewer.kind && conflicts->conduit.id == 12 && conflicts->at.x >= 3));
    EXPECT(elv_dig_plan_validate(context, plan, below, &ground) == (count == 0 ? ELV_OK : ELV_IMPOSSIBLE));
    elv_dig_plan_destroy(plan);
    return count;
}

static void a_bill(const ElvUnderground* below) {
    ElvDigPrices prices;
    ElvDigOptions options;
    elv_dig_prices_defaults(&prices, sizeof prices);
    elv_dig_defaults(&options, sizeof options);
    prices.dig[ELV_DIG_MATERIAL_SAND] = 1;
    prices.wet_cut = 2;
    prices.haul = 3;
    options.prices = &prices;
    options.water_table = water_table;
    ElvDigPlan* plan = NULL;
    ElvDigBill bill;
    ElvRect area;
    OK(plan_basement(below, &options, &plan));
    OK(elv_dig_plan_bill(context, plan, &bill, sizeof bill));
    OK(elv_dig_plan_area(context, plan, &area));
    EXPECT(bill.dug[ELV_DIG_MATERIAL_SAND] == 128 && bill.dug[ELV_DIG_MATERIAL_GRAVEL] == 64 && bill.cut == 192);
    EXPECT(bill.wet_cut == 128 && bill.wet_cost == 256 && bill.hauled == 192 && bill.haul_cost == 576);
    EXPECT(bill.material_cost[ELV_DIG_MATERIAL_SAND] == 128 && bill.cost == 128 + 64 * 9 + 256 + 576);
    EXPECT(area.x0 == 3 && area.y1 == 5);
    double cost = 0;
    OK(elv_underground_digging_costs(context, below, &ground, &water_table, &(ElvPoint2){1, 1}, 1, -3, 9, &cost,
                                     &prices));
    NEAR(cost, 2 + 9 + 2 * 2);
    elv_dig_plan_destroy(plan);
}

static void readings_of_the_sewer(const ElvUnderground* below) {
    const long before = allocations;
    const ElvPoint2 points[3] = {{1, 1}, {4, 4.1}, {-1, 0}};
    ElvBorehole holes[3];
    ElvBoreholeInterval found[3 * ELV_MAX_BOREHOLE_INTERVALS];
    FAILS(elv_underground_boreholes(context, below, &ground, NULL, points, 3, holes, found, 6), ELV_SIZE_MISMATCH,
          "there are 7");
    OK(elv_underground_boreholes(context, below, &ground, &water_table, points, 3, holes, found, 7));
    EXPECT(holes[0].count == 3 && holes[1].first == 3 && holes[2].count == 0 && holes[0].groundwater_mm == -1000);
    EXPECT(found[1].material == ELV_DIG_MATERIAL_SAND && found[1].bottom_mm == -2000 && found[4].id == 12);
    OK(elv_underground_intervals_at(context, below, &ground, &(ElvPoint3){4, 4.1, -1}, 1, found));
    EXPECT(strcmp(elv_dig_material_name(found[0].material), "fill") == 0 &&
           strstr(elv_dig_material_name(256), "unknown") != NULL);
    OK(elv_underground_conduits_between(context, below, &ground, points, 2, -9, 0, found));
    EXPECT(found[0].material == ELV_DIG_MATERIAL_AIR && found[1].top_mm == -3500);

    uint8_t voxels[6];
    OK(elv_read_voxels(context, below, &ground, &(ElvVoxelBox){{16, 16, 17, 17}, -5, 1, 6, 0}, voxels, 6));
    EXPECT(memcmp(voxels, "\4\11\7\7\7\0", 6) == 0);
    float hardness[9][9] = {{0}};
    const ElvGrid out = grid_of(hardness, 9, 9, ELV_TYPE_FLOAT);
    ElvHardnessOptions rock;
    elv_hardness_defaults(&rock, sizeof rock);
    rock.hardness[ELV_DIG_MATERIAL_GRAVEL] = 1;
    rock.depth = 4;
    rock.area = (ElvRect){0, 0, 2, 2};
    OK(elv_find_hardness(context, below, &ground, &out, &rock));
    EXPECT(hardness[1][1] == 0.5F && hardness[8][8] == 0 && allocations == before);

    ElvSectionOptions options;
    ElvCrossSection* section = NULL;
    size_t count = 0;
    elv_section_defaults(&options, sizeof options);
    options.spacing = 8;
    options.water_table = water_table;
    OK(elv_cross_section(context, below, &ground, (ElvPoint2[]){{4, 2.125}, {4, 6.125}}, 2, &options, &section));
    const ElvSectionStrip* strips = elv_cross_section_strips(section, &count);
    EXPECT(count == 3 && strips[1].distance == 8 && strips[1].at.y == 4.125 &&
           strips[1].borehole.groundwater_mm == -1000);
    EXPECT(elv_cross_section_intervals(section, &count)[strips[1].borehole.first + 1].id == 12 && count == 10);
    elv_cross_section_destroy(section);

    ElvGround other = ground;
    other.placement = ELV_AT_TILE_CENTRES;
    FAILS(elv_underground_conduits_between(context, below, &other, points, 1, 0, 0, found), ELV_SIZE_MISMATCH,
          "placement");
    other.heights.width = 8;
    FAILS(elv_underground_conduits_between(context, below, &other, points, 1, 0, 0, found), ELV_SIZE_MISMATCH,
          "heights");
}

static void a_sewer_is_laid_and_undone(void) {
    ElvUnderground* below = plot();
    a_bill(below);
    ElvDigHistory* history = NULL;
    OK(elv_dig_history_create(context, 1 << 16, &history));
    const ElvPoint3 path[2] = {{0.5, 4.125, -4}, {7.5, 4.125, -4}};
    ElvDigPassage line = {1, 2, 1, 0.5, sewer, ELV_DIG_METHOD_OPEN_CUT, 0};
    ElvDigJobs jobs;
    elv_dig_jobs_defaults(&jobs, sizeof jobs);
    jobs.passages = &line;
    jobs.passage_count = 1;
    jobs.paths = path;
    jobs.path_point_count = 2;
    ElvDigPlan* plan = NULL;
    FAILS(elv_plan_dig(context, below, &ground, &jobs, NULL, &plan), ELV_INVALID_ARGUMENT,
          "passages 0: it has 2 points from 1");
    line.first = 0;
    OK(elv_plan_dig(context, below, &ground, &jobs, NULL, &plan));
    OK(elv_apply_dig(context, plan, below, &ground, history, NULL));
    OK(elv_dig_history_end_stroke(context, history, &ground));
    elv_dig_plan_destroy(plan);
    const uint64_t laid = elv_underground_hash(below);
    readings_of_the_sewer(below);

    ElvDigOptions options;
    elv_dig_defaults(&options, sizeof options);
    EXPECT(conflicts_of_basement(below, &options) == 0);
    options.clearance = 1;
    EXPECT(conflicts_of_basement(below, &options) == 1);
    options.around = options.through = &sewer;
    options.around_count = 1;
    EXPECT(conflicts_of_basement(below, &options) == 0);
    options.around_count = 0;
    options.through_count = 1;
    EXPECT(conflicts_of_basement(below, &options) == 0);

    /* A removal and an edit of the surface are one stroke. */
    const ElvDigJobs removal = {sizeof removal, 0, &sewer, 1, NULL, 0, NULL, 0, NULL, 0, NULL, 0, NULL, 0};
    ElvHistory* surface = NULL;
    OK(elv_plan_dig(context, below, &ground, &removal, NULL, &plan));
    OK(elv_apply_dig(context, plan, below, &ground, history, NULL));
    OK(elv_dig_history_surface(context, history, &surface));
    OK(elv_history_remember(context, surface, &ground, NULL));
    elv_history_destroy(surface);
    heights[0][0] = 5;
    EXPECT(elv_underground_hash(below) != laid);
    OK(elv_dig_history_cancel_stroke(context, history, below, &ground, NULL));
    EXPECT(elv_underground_hash(below) == laid && heights[0][0] == 0 && elv_dig_history_stroke_number(history) == 1);
    ElvRect dirty;
    OK(elv_dig_history_undo(context, history, below, &ground, &dirty));
    EXPECT(elv_underground_hash(below) == 0 && dirty.x1 == 8 && elv_dig_history_redo_count(history) == 1);
    OK(elv_dig_history_redo(context, history, below, &ground, NULL));
    EXPECT(elv_underground_hash(below) == laid && elv_dig_history_undo_count(history) == 1 &&
           elv_dig_history_bytes_used(history) > 0);
    FAILS(elv_dig_history_undo(context, history, NULL, &ground, NULL), ELV_INVALID_ARGUMENT, "underground is null");
    elv_dig_plan_destroy(plan);
    elv_dig_history_destroy(history);
    elv_underground_destroy(below);
}

int main(void) {
    begin();
    the_pinned_dig();
    a_sewer_is_laid_and_undone();
    return finish();
}
