#include "expect.h"

/* XXH64, with which the portability test folds saved pollution into its pin. */
static const uint64_t prime[5] = {0x9E3779B185EBCA87U, 0xC2B2AE3D27D4EB4FU, 0x165667B19E3779F9U, 0x85EBCA77C2B2AE63U,
                                  0x27D4EB2F165667C5U};
static uint64_t turned(uint64_t bits, int by) { return bits << by | bits >> (64 - by); }
static uint64_t folded(uint64_t sum, uint64_t word) { return turned(sum + word * prime[1], 31) * prime[0]; }

static uint64_t take(const uint8_t** at, int bytes) {
    uint64_t word = 0;
    for (int i = 0; i < bytes; ++i) {
        word |= (uint64_t)(*at)[i] << (8 * i);
    }
    *at += bytes;
    return word;
}

static uint64_t digest_of(const ElvBytes* bytes) {
    size_t count = 0;
    const uint8_t* at = elv_bytes_data(bytes, &count);
    uint64_t sums[4] = {prime[0] + prime[1], prime[1], 0, 0 - prime[0]};
    for (size_t word = 0; word < count / 32 * 4; ++word) {
        sums[word % 4] = folded(sums[word % 4], take(&at, 8));
    }
    uint64_t hash = turned(sums[0], 1) + turned(sums[1], 7) + turned(sums[2], 12) + turned(sums[3], 18);
    for (int i = 0; i < 4; ++i) {
        hash = (hash ^ folded(0, sums[i])) * prime[0] + prime[3];
    }
    hash += count;
    for (size_t i = 0; i < count % 32 / 8; ++i) {
        hash = turned(hash ^ folded(0, take(&at, 8)), 27) * prime[0] + prime[3];
    }
    hash = count % 8 < 4 ? hash : turned(hash ^ take(&at, 4) * prime[0], 23) * prime[1] + prime[2];
    for (size_t i = 0; i < count % 4; ++i) {
        hash = turned(hash ^ take(&at, 1) * prime[4], 11) * prime[0];
    }
    hash = (hash ^ hash >> 33) * prime[1];
    hash = (hash ^ hash >> 29) * prime[2];
    return hash ^ hash >> 32;
}

static ElvWaterwork waterwork(int32_t kind, int32_t x, int32_t y, int32_t litres_per_second) {
    ElvWaterwork work;
    elv_waterwork_defaults(&work, sizeof work);
    work.kind = kind;
    work.at = (ElvTile){x, y};
    work.litres_per_second = litres_per_second;
    return work;
}

static ElvWaterSimulation* water_on_hills(ElvMap** map, ElvTerrain* terrain) {
    ElvGenerateOptions generate;
    elv_generate_defaults(&generate, sizeof generate);
    generate.seed = 2026;
    generate.width = 53;
    generate.height = 48;
    OK(elv_generate(context, &generate, map));
    OK(elv_map_add_layers(context, *map, ELV_LAYER_SMOOTH | ELV_LAYER_HOLES));
    OK(elv_map_terrain(context, *map, terrain, sizeof *terrain));
    ElvSmoothRecipe hills;
    elv_smooth_recipe_defaults(&hills, sizeof hills);
    hills.seed = 5;
    hills.amplitude_256ths = 128;
    hills.feature_size = 12;
    OK(elv_generate_smooth(context, &hills, &terrain->smooth));
    ElvWaterOptions options;
    elv_water_defaults(&options, sizeof options);
    options.cell_size = 7.5;
    ElvWaterSimulation* water = NULL;
    OK(elv_water_simulation_create_for_map(context, *map, &options, &water));

    ElvWaterwork works[6] = {
        waterwork(ELV_WATERWORK_SPRING, 25, 22, 30000), waterwork(ELV_WATERWORK_INFLOW, 0, 20, 12000),
        waterwork(ELV_WATERWORK_DRAIN, 27, 22, 900),    waterwork(ELV_WATERWORK_PUMP, 24, 22, 2000),
        waterwork(ELV_WATERWORK_WEIR, 25, 23, 0),       waterwork(ELV_WATERWORK_CULVERT, 25, 21, 0)};
    works[1].rows = 4;
    works[2].columns = works[2].rows = 2;
    works[3].to = (ElvTile){40, 40};
    works[4].to = (ElvTile){25, 30};
    works[4].width_mm = 3000;
    works[5].to = (ElvTile){25, 12};
    for (int i = 0; i < 6; ++i) {
        OK(elv_water_simulation_add(context, water, &works[i], NULL));
    }
    return water;
}

/* That of tests/portability/flood.hpp. */
static void the_pinned_flood(void) {
    ElvMap* map = NULL;
    ElvTerrain terrain;
    ElvWaterSimulation* water = water_on_hills(&map, &terrain);
    const ElvSeason season = {0, 0, 900, 100, 1, 1500};
    const ElvStorm storm = {0, 80, 900000, 400, 2500};
    const ElvWeatherScheduleOptions year = {sizeof year, 0, 700, 50, &season, 1, &storm, 1};
    ElvWeatherSchedule* schedule = NULL;
    OK(elv_weather_schedule_create(context, &year, &schedule));
    ElvWeather weather;
    OK(elv_weather_at(context, schedule, 0, &weather, sizeof weather));
    OK(elv_water_simulation_set_weather(context, water, &weather));
    OK(elv_water_simulation_settle(context, water, 20));
    ElvPollutionSimulation* pollution = NULL;
    OK(elv_pollution_simulation_create(context, water, NULL, &pollution));

    const ElvOutfall outfall = {{25, 22}, 5000000};
    const long before = allocations;
    for (int32_t round = 0; round < 20; ++round) {
        OK(elv_run_schedule(context, schedule, 9, water, NULL, NULL));
        ((uint8_t*)terrain.holes.data)[25 * terrain.holes.stride + 2 * round] = 1;
        OK(elv_water_simulation_update(context, water, &terrain, &(ElvRect){2 * round, 25, 2 * round + 1, 26}));
        int32_t bands = 0;
        OK(elv_water_simulation_begin_step(context, water, 3, &bands));
        FAILS(elv_water_simulation_fill_to(context, water, 0, NULL), ELV_BUSY, "");
        while (bands-- > 0) {
            OK(elv_water_simulation_run_band(context, water, bands));
        }
        OK(elv_water_simulation_finish_step(context, water, NULL));
        OK(elv_pollution_simulation_follow(context, pollution, water, &outfall, 1, NULL));
    }
    EXPECT(allocations == before);
    ElvBytes* dirt = NULL;
    OK(elv_pollution_simulation_save(context, pollution, &dirt));
    EXPECT((elv_water_simulation_hash(water) ^ digest_of(dirt)) == 0x39D3D8C3BA91DE6EU);

    ElvWaterLedger ledger;
    OK(elv_water_simulation_ledger(context, water, &ledger, sizeof ledger));
    EXPECT(ledger.balance == elv_water_simulation_volume(water) && ledger.rained > 0 && ledger.evaporated > 0);
    EXPECT(ledger.balance == ledger.placed + ledger.rained + ledger.sprung + ledger.entered - ledger.evaporated -
                                 ledger.drained - ledger.left);
    uint8_t has_ground[3];
    OK(elv_water_simulation_has_ground(context, water, (ElvTile[]){{2, 25}, {3, 25}, {-1, 0}}, 3, has_ground));
    EXPECT(!has_ground[0] && has_ground[1] && !has_ground[2]);

    ElvBytes* saved = NULL;
    ElvWaterSimulation* twin = NULL;
    ElvPollutionSimulation* fouled = NULL;
    size_t count = 0;
    OK(elv_water_simulation_save(context, water, &saved));
    const void* bytes = elv_bytes_data(saved, &count);
    FAILS(elv_water_simulation_restore(context, bytes, count, 48, 53, &twin), ELV_SIZE_MISMATCH, "53 x 48");
    FAILS(elv_pollution_simulation_restore(context, bytes, count, water, &fouled), ELV_CORRUPT, "pollution");
    OK(elv_water_simulation_restore(context, bytes, count, 53, 48, &twin));
    EXPECT(elv_water_simulation_hash(twin) == elv_water_simulation_hash(water));
    bytes = elv_bytes_data(dirt, &count);
    OK(elv_pollution_simulation_restore(context, bytes, count, twin, &fouled));

    ElvPollutionInfo grids;
    ElvPollutionLedger released;
    OK(elv_pollution_simulation_info(context, fouled, &grids, sizeof grids));
    OK(elv_pollution_simulation_ledger(context, fouled, &released, sizeof released));
    int64_t milligrams = 0;
    for (int i = 0; i < 53 * 48; ++i) {
        milligrams += (int64_t)((int32_t*)grids.in_water.data)[i] + ((int32_t*)grids.in_ground.data)[i];
    }
    EXPECT(milligrams > 0 && milligrams == released.balance && grids.placement == ELV_AT_TILE_CENTRES);
    EXPECT(released.balance == released.released - released.decayed - released.left);
    int64_t concentrations[2];
    OK(elv_pollution_simulation_concentrations_at(context, fouled, twin, (ElvTile[]){{25, 22}, {99, 0}}, 2,
                                                  concentrations));
    EXPECT(concentrations[0] > 0 && concentrations[1] == 0);

    elv_pollution_simulation_destroy(fouled);
    elv_pollution_simulation_destroy(pollution);
    elv_water_simulation_destroy(twin);
    elv_water_simulation_destroy(water);
    elv_weather_schedule_destroy(schedule);
    elv_bytes_destroy(saved);
    elv_bytes_destroy(dirt);
    elv_map_destroy(map);
}

int main(void) {
    begin();
    the_pinned_flood();
    return finish();
}
