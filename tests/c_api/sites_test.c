#include "expect.h"

/* A hillside of 16 x 16 tiles of 10 m, which rises by 5% to the east. */
static float heights[17][17];
static uint8_t blocked[16][16];
static ElvGround ground;

static const ElvPoint2 square[4] = {{-8, -8}, {8, -8}, {8, 8}, {-8, 8}};
static const ElvPoint2 middle = {8, 8};

static ElvBuildingDesign house(void) {
    ElvBuildingDesign building;
    elv_building_design_defaults(&building, sizeof building);
    building.outline = square;
    building.outline_count = 4;
    return building;
}

static ElvStatus try_site(const ElvSiteInputs* inputs, const ElvBuildingDesign* building, const ElvSiteOptions* options,
                          ElvSiteBill* bill) {
    ElvSitePlan* plan = NULL;
    const ElvStatus status = elv_plan_site(context, NULL, &ground, inputs, building, &middle, options, &plan);
    EXPECT(status != ELV_OK || elv_site_plan_bill(context, plan, bill, sizeof *bill) == ELV_OK);
    elv_site_plan_destroy(plan);
    return status;
}

static void a_foundation_is_priced(void) {
    ElvBuildingDesign building = house();
    ElvSiteOptions options;
    ElvSiteBill bill;
    NAMES(elv_site_defaults, least_buildability, -1, try_site(NULL, &building, &options, &bill));
    NAMES(elv_site_defaults, max_step, -1, try_site(NULL, &building, &options, &bill));
    NAMES(elv_site_defaults, cut_slope, -1, try_site(NULL, &building, &options, &bill));
    NAMES(elv_site_defaults, fill_slope, -1, try_site(NULL, &building, &options, &bill));
    NAMES(elv_site_defaults, verge, -1, try_site(NULL, &building, &options, &bill));
    NAMES(elv_site_defaults, max_reach, -1, try_site(NULL, &building, &options, &bill));
    NAMES(elv_site_defaults, footing_depth, -1, try_site(NULL, &building, &options, &bill));
    NAMES(elv_site_defaults, clearance, -1, try_site(NULL, &building, &options, &bill));

    float shallow[17][17] = {{0}};
    uint8_t street[16][16] = {{0}};
    ElvDigPrices earth;
    ElvSiteInputs inputs;
    elv_dig_prices_defaults(&earth, sizeof earth);
    elv_site_defaults(&options, sizeof options);
    elv_site_inputs_defaults(&inputs, sizeof inputs);
    earth.wet_cut = 3;
    options.earth_prices = &earth;
    options.footing_price = 7;
    options.waterproofing_price = 5;
    options.strength[ELV_DIG_MATERIAL_SAND] = 1000;
    inputs.soil = ELV_DIG_MATERIAL_SAND;
    inputs.water_table = grid_of(shallow, 17, 17, ELV_TYPE_FLOAT);
    building.basement = 2;
    OK(try_site(&inputs, &building, &options, &bill));
    NEAR(bill.floor, 14);
    EXPECT(bill.lowest < 13.7 && bill.cut > 512 && bill.cut == bill.dug[ELV_DIG_MATERIAL_SAND] && bill.wet_area > 256 &&
           bill.pile_length == 0);
    NEAR(bill.pumping_cost, 3 * bill.wet_cut);
    NEAR(bill.footing_cost, 7 * bill.footing_area);
    NEAR(bill.waterproofing_cost, 5 * bill.wet_area);
    NEAR(bill.fill_cost, 6 * bill.fill);
    NEAR(bill.cost, bill.cut_cost + bill.fill_cost + bill.haul_cost + bill.footing_cost + bill.pile_cost +
                        bill.pumping_cost + bill.waterproofing_cost);
    building.load = 900;
    options.pile_price = 11;
    OK(try_site(&inputs, &building, &options, &bill));
    EXPECT(bill.pile_length > 0 && bill.pile_cost == 11 * bill.pile_length);

    street[8][8] = 1;
    inputs.roads = grid_of(street, 16, 16, ELV_TYPE_UINT8);
    FAILS(try_site(&inputs, &building, NULL, &bill), ELV_IMPOSSIBLE, "road");
    street[8][8] = 0;
    inputs.buildability = inputs.water_table;
    FAILS(try_site(&inputs, &building, NULL, &bill), ELV_IMPOSSIBLE, "build");
}

static void houses(void) {
    ElvBuildingDesign building = house();
    building.bearing = 45;
    building.blocks = 16;
    ElvSitePlan* plan = NULL;
    ElvSiteBill bill;
    size_t count = 0;
    OK(elv_plan_site(context, NULL, &ground, NULL, &building, &middle, NULL, &plan));
    NEAR(elv_site_plan_outline(plan, &count)[0].y, 8);
    const ElvTile tile = *elv_site_plan_tiles(plan, &count);
    const ElvGradedSample graded = *elv_site_plan_grading(plan, &count);
    OK(elv_build_site(context, plan, &ground, NULL, NULL));
    EXPECT(blocked[tile.y][tile.x] == 16 && heights[graded.row][graded.column] == graded.after);
    elv_site_plan_destroy(plan);
    FAILS(try_site(NULL, &building, NULL, &bill), ELV_IMPOSSIBLE, "blocked");
    ElvSiteInputs inputs;
    elv_site_inputs_defaults(&inputs, sizeof inputs);
    inputs.stops = ~16U;
    OK(try_site(&inputs, &building, NULL, &bill));

    ElvUnderground* below = NULL;
    ElvSiteSearchOptions search;
    OK(elv_underground_create(context, &ground, NULL, &below));
    elv_site_search_defaults(&search, sizeof search);
    building = house();
    building.basement = 3;
    search.tolerance = 5;
    FAILS(elv_find_site(context, below, &ground, NULL, &building, &middle, &search, NULL, &plan), ELV_NOT_FOUND,
          "within 5 m");
    search.tolerance = 100;
    search.grid_spacing = 50;
    search.grid_origin = (ElvPoint2){8, 2};
    OK(elv_find_site(context, below, &ground, NULL, &building, &middle, &search, NULL, &plan));
    OK(elv_site_plan_bill(context, plan, &bill, sizeof bill));
    EXPECT(bill.at.x == 8 && bill.at.y == 12);
    FAILS(elv_build_site(context, plan, &ground, NULL, NULL), ELV_INVALID_ARGUMENT, "underground");
    ElvRect dirty;
    ElvDigHistory* history = NULL;
    OK(elv_dig_history_create(context, 1 << 16, &history));
    OK(elv_build_site_with_underground(context, plan, below, &ground, history, &dirty));
    EXPECT(elv_underground_hash(below) != 0 && dirty.y1 > 12 && elv_dig_history_undo_count(history) == 1);
    elv_site_plan_destroy(plan);
    elv_underground_destroy(below);
    elv_dig_history_destroy(history);
}

int main(void) {
    begin();
    for (int i = 0; i < 17 * 17; ++i) {
        heights[i / 17][i % 17] = 10 + 0.5F * (float)(i % 17);
    }
    elv_ground_defaults(&ground, sizeof ground);
    ground.cell_size = 10;
    ground.heights = grid_of(heights, 17, 17, ELV_TYPE_FLOAT);
    ground.blocked = grid_of(blocked, 16, 16, ELV_TYPE_UINT8);
    a_foundation_is_priced();
    houses();
    return finish();
}
