/* Water that flows over the ground, with its weather, its waterworks and its seasons. It is all integers, and the same
 * on every machine. An ElvTile here is the column and row of a sample, and an ElvRect holds tiles. */
#ifndef ELEVATION_C_WATER_H
#define ELEVATION_C_WATER_H

#include <elevation/c/ground.h>

ELV_BEGIN

/* Depths and the bed are whole units. A volume is that depth over one sample's cell. */
#define ELV_WATER_UNITS_PER_METRE 65536
#define ELV_MAX_WATER_DEPTH 4000        /* In metres. */
#define ELV_MAX_WATER_LEVEL_MM 12000000 /* Ground, the sea and waterworks lie within this of zero. */
#define ELV_MAX_WATERWORKS 65536

enum {
    ELV_WATER_EXIT_EAST = 1,
    ELV_WATER_EXIT_NORTH = 2,
    ELV_WATER_EXIT_WEST = 4,
    ELV_WATER_EXIT_SOUTH = 8,
    ELV_WATER_EXIT_HOLES = 16,
    ELV_WATER_EXIT_ALL = 31
};

/* Tile centres if the terrain has levels, and otherwise corners. */
#define ELV_USUAL_PLACEMENT (-1)

typedef struct ElvWaterOptions {
    uint32_t size;
    ELV_ONE_OF(ELV_AT) int32_t placement; /* Or ELV_USUAL_PLACEMENT. */
    double cell_size;                     /* Metres: 0.05 to 10,000. NaN: the map's, or else 1 / `smooth_scale`. */
    int32_t roughness_1000ths;            /* Manning's n: 1 to 1,000. Concrete is 13, a river 35 and a wood 100. */
    int32_t flow_depth; /* The metres of depth that flow, which set the time step: 2, 4, 8, 16, 32 or 64. */
    ELV_BITS(ELV_WATER_EXIT) uint32_t open; /* Where water may leave. The rest are walls. */
    uint32_t reserved;
} ElvWaterOptions;

typedef struct ElvWaterSimulation ElvWaterSimulation;

ELV_API void elv_water_defaults(ElvWaterOptions* options, uint32_t size);

/* Dry ground. It keeps no view of the terrain. */
ELV_API ElvStatus elv_water_simulation_create(ElvContext* context, const ElvTerrain* terrain,
                                              ELV_OR_NULL const ElvWaterOptions* options, ElvWaterSimulation** out);

/* The same, with the map's cell size and sea level. The sea has yet to come in: settling brings it at once. */
ELV_API ElvStatus elv_water_simulation_create_for_map(ElvContext* context, const ElvMap* map,
                                                      ELV_OR_NULL const ElvWaterOptions* options,
                                                      ElvWaterSimulation** out);
ELV_API void elv_water_simulation_destroy(ElvWaterSimulation* water);

/* Follows an edit to the tiles of `dirty`. Each sample keeps its depth, so raised ground sheds its water. */
ELV_API ElvStatus elv_water_simulation_update(ElvContext* context, ElvWaterSimulation* water, const ElvTerrain* terrain,
                                              ELV_OR_NULL const ElvRect* dirty);

typedef struct ElvWeather {
    uint32_t size;
    int32_t rain_um_per_hour;        /* Micrometres that run off: 0 to 1,000,000. A downpour is 30,000. */
    int32_t evaporation_um_per_hour; /* With what soaks in: 0 to 1,000,000. A summer's day is 200. */
    int32_t inflow_percent;          /* Scales each inflow: 0 to 10,000. */
    ELV_BOOL int32_t has_sea;        /* Beyond the open sides. It comes in over lower ground. */
    int32_t sea_level_mm;
} ElvWeather;

ELV_API void elv_weather_defaults(ElvWeather* weather, uint32_t size);

/* It holds until it is set again. */
ELV_API ElvStatus elv_water_simulation_set_weather(ElvContext* context, ElvWaterSimulation* water,
                                                   const ElvWeather* weather);
ELV_API ElvStatus elv_water_simulation_weather(ElvContext* context, const ElvWaterSimulation* water, ElvWeather* out,
                                               uint32_t size);

enum {
    ELV_WATERWORK_SPRING = 0, /* Adds its rate. */
    ELV_WATERWORK_INFLOW = 1, /* A river from beyond the map: a spring on the edge, which closes the edge behind it. */
    ELV_WATERWORK_DRAIN = 2,  /* Takes away up to its rate, of the water above its level. */
    ELV_WATERWORK_PUMP = 3,   /* Moves up to its rate to `to`, of the water above its level. */
    ELV_WATERWORK_WEIR = 4,   /* Lets the water above its level spill between `at` and `to`. */
    ELV_WATERWORK_CULVERT = 5 /* A pipe between `at` and `to`, with its floor at its level. */
};

typedef struct ElvWaterwork {
    uint32_t size;
    ELV_ONE_OF(ELV_WATERWORK) int32_t kind;
    ElvTile at;
    int32_t columns; /* The samples from `at` that share the rate of a spring, an inflow or a drain. Otherwise 1. */
    int32_t rows;
    ElvTile to;
    int32_t litres_per_second;  /* 0 to 100,000,000. */
    ELV_BOOL int32_t has_level; /* Without one, it has the ground's. */
    int32_t level_mm;
    int32_t width_mm; /* 0, which shuts it, to 1,000,000. */
    int32_t height_mm;
    ELV_BOOL int32_t one_way; /* A weir or a culvert has a flap, and passes water only toward `to`. */
} ElvWaterwork;

ELV_API void elv_waterwork_defaults(ElvWaterwork* work, uint32_t size);

/* An id names a waterwork until it is removed, across saving too. It is never 0. A stale one is ELV_NOT_FOUND. */
ELV_API ElvStatus elv_water_simulation_add(ElvContext* context, ElvWaterSimulation* water, const ElvWaterwork* work,
                                           ELV_OR_NULL uint64_t* id);
ELV_API ElvStatus elv_water_simulation_change(ElvContext* context, ElvWaterSimulation* water, uint64_t id,
                                              const ElvWaterwork* work);
ELV_API ElvStatus elv_water_simulation_remove(ElvContext* context, ElvWaterSimulation* water, uint64_t id);

/* What went through each in the last step: negative from `to` toward `at`, and 0 for a stale id. */
ELV_API ElvStatus elv_water_simulation_litres_per_second(ElvContext* context, const ElvWaterSimulation* water,
                                                         ELV_ARRAY(count) const uint64_t* ids, size_t count,
                                                         ELV_ARRAY(count) int64_t* out);

/* Replaces all the water by still water. `depths` holds int32_t in units, or float in metres, where NaN is dry. */
ELV_API ElvStatus elv_water_simulation_set_depths(ElvContext* context, ElvWaterSimulation* water,
                                                  const ElvGrid* depths);

/* Tops up every sample of `area` to a level, whether or not water could get there. */
ELV_API ElvStatus elv_water_simulation_fill_to(ElvContext* context, ElvWaterSimulation* water, int32_t level_mm,
                                               ELV_OR_NULL const ElvRect* area);

/* Adds at once about the water that the weather and the waterworks would bring in the end, and then takes `steps`
 * steps, such as 500, that do not count as taken. */
ELV_API ElvStatus elv_water_simulation_settle(ElvContext* context, ElvWaterSimulation* water, int32_t steps);

/* It allocates nothing. `moved` gets bounds on the tiles where water moved: none once it is still. */
ELV_API ElvStatus elv_water_simulation_step(ElvContext* context, ElvWaterSimulation* water, int64_t steps,
                                            ELV_OR_NULL ElvRect* moved);

/* One step, for a job system. It is split into at most `most_bands` bands of rows. Run each of the `bands` once, in any
 * order or side by side with a context for each thread, and then finish. Meanwhile other changes are ELV_BUSY. */
ELV_API ElvStatus elv_water_simulation_begin_step(ElvContext* context, ElvWaterSimulation* water, int32_t most_bands,
                                                  int32_t* bands);
ELV_API ElvStatus elv_water_simulation_run_band(ElvContext* context, ElvWaterSimulation* water, int32_t band);
ELV_API ElvStatus elv_water_simulation_finish_step(ElvContext* context, ElvWaterSimulation* water,
                                                   ELV_OR_NULL ElvRect* moved);

/* The number of steps that comes nearest to a time. */
ELV_API int64_t elv_water_simulation_steps_in(const ElvWaterSimulation* water, int32_t seconds);

/* Its grids are the simulation's own. They last as long as it does, and must only be read. */
typedef struct ElvWaterInfo {
    uint32_t size;
    ELV_ONE_OF(ELV_AT) int32_t placement;
    double cell_size; /* Metres. */
    int64_t step_microseconds;
    int64_t steps_taken;
    ElvGrid depths; /* int32_t, in units. */
    ElvGrid bed;    /* int32_t, where there is ground. The sum of the two is the height of the water's surface. */
} ElvWaterInfo;

ELV_API ElvStatus elv_water_simulation_info(ElvContext* context, const ElvWaterSimulation* water, ElvWaterInfo* out,
                                            uint32_t size);

/* Writes 0 off the map and in a hole. */
ELV_API ElvStatus elv_water_simulation_has_ground(ElvContext* context, const ElvWaterSimulation* water,
                                                  ELV_ARRAY(count) const ElvTile* samples, size_t count,
                                                  ELV_ARRAY(count) ELV_BOOL uint8_t* out);

typedef struct ElvWaterCurrent {
    int32_t east_mm_per_second;
    int32_t north_mm_per_second;
} ElvWaterCurrent;

/* Zero off the map and on dry ground. */
ELV_API ElvStatus elv_water_simulation_currents_at(ElvContext* context, const ElvWaterSimulation* water,
                                                   ELV_ARRAY(count) const ElvTile* samples, size_t count,
                                                   ELV_ARRAY(count) ElvWaterCurrent* out);

/* Every volume that has come or gone since the simulation was made. */
typedef struct ElvWaterLedger {
    uint32_t size;
    uint32_t reserved;
    int64_t placed; /* By setting depths, filling and settling. It may be negative. */
    int64_t rained;
    int64_t sprung;  /* From springs and inflows. */
    int64_t entered; /* From the sea. */
    int64_t evaporated;
    int64_t drained;
    int64_t left;    /* Over the edges, and down holes. */
    int64_t balance; /* The first four less the next three: always exactly the volume on the map. */
} ElvWaterLedger;

ELV_API ElvStatus elv_water_simulation_ledger(ElvContext* context, const ElvWaterSimulation* water, ElvWaterLedger* out,
                                              uint32_t size);

/* The sum of the depths. */
ELV_API int64_t elv_water_simulation_volume(const ElvWaterSimulation* water);

/* Of all that is saved, for lockstep peers to compare. */
ELV_API uint64_t elv_water_simulation_hash(const ElvWaterSimulation* water);

/* Everything, with the bed. `width` and `height` are the map's, in tiles. */
ELV_API ElvStatus elv_water_simulation_save(ElvContext* context, const ElvWaterSimulation* water, ElvBytes** out);
ELV_API ElvStatus elv_water_simulation_restore(ElvContext* context, ELV_ARRAY(count) const void* bytes, size_t count,
                                               int32_t width, int32_t height, ElvWaterSimulation** out);

/* The weather at one time of the year, with the fields of an ElvWeather. Between two of them it changes evenly. */
typedef struct ElvSeason {
    int32_t second;
    int32_t rain_um_per_hour;
    int32_t evaporation_um_per_hour;
    int32_t inflow_percent;   /* 100 leaves each inflow at its own rate. */
    ELV_BOOL int32_t has_sea; /* In all seasons or in none. A tide or a surge needs one. */
    int32_t sea_level_mm;
} ElvSeason;

/* What a storm adds to the weather at its height, which is half way through it. It comes once. */
typedef struct ElvStorm {
    int32_t start_second;
    int32_t duration_seconds; /* From 1. */
    int32_t rain_um_per_hour;
    int32_t inflow_percent;
    int32_t surge_mm; /* Within 100,000 of zero. */
} ElvStorm;

/* Times count from a simulation's first step. */
typedef struct ElvWeatherScheduleOptions {
    uint32_t size;
    int32_t year_seconds;        /* The seasons come round again after this long. 0: the last one stays. */
    int32_t tide_amplitude_mm;   /* From the mean to high water: 0 to 100,000. */
    int32_t tide_period_seconds; /* From 1. */
    ELV_ARRAY(season_count) const ElvSeason* seasons; /* At least one, in order of time. */
    size_t season_count;
    ELV_ARRAY(storm_count) const ElvStorm* storms;
    size_t storm_count;
} ElvWeatherScheduleOptions;

/* It holds a copy of its seasons and storms. */
typedef struct ElvWeatherSchedule ElvWeatherSchedule;

ELV_API void elv_weather_schedule_defaults(ElvWeatherScheduleOptions* options, uint32_t size);
ELV_API ElvStatus elv_weather_schedule_create(ElvContext* context, const ElvWeatherScheduleOptions* options,
                                              ElvWeatherSchedule** out);
ELV_API void elv_weather_schedule_destroy(ElvWeatherSchedule* schedule);
ELV_API ElvStatus elv_weather_at(ElvContext* context, const ElvWeatherSchedule* schedule, int64_t second,
                                 ElvWeather* out, uint32_t size);

/* Raises each int32_t of `deepest` to the depth there. Started from zeros, it becomes a map of flood risk. */
ELV_API ElvStatus elv_record_deepest(ElvContext* context, const ElvWaterSimulation* water, const ElvGrid* deepest,
                                     ELV_OR_NULL const ElvRect* area);

/* Steps, with the schedule's weather set before each step and `deepest` recorded after it. */
ELV_API ElvStatus elv_run_schedule(ElvContext* context, const ElvWeatherSchedule* schedule, int64_t steps,
                                   ElvWaterSimulation* water, ELV_OR_NULL const ElvGrid* deepest,
                                   ELV_OR_NULL ElvRect* moved);

ELV_END

#endif
