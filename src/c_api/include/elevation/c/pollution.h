/* Pollution that a simulation's water carries and leaves in the ground, in whole milligrams. */
#ifndef ELEVATION_C_POLLUTION_H
#define ELEVATION_C_POLLUTION_H

#include <elevation/c/water.h>

ELV_BEGIN

/* Half-lives, each at least 60 seconds, or 0 for never. */
typedef struct ElvPollutionRates {
    uint32_t size;
    int32_t soak_seconds;  /* From water into the ground. Dry ground takes it all. */
    int32_t leach_seconds; /* From wet ground back into the water. */
    int32_t decay_seconds; /* In the ground. */
} ElvPollutionRates;

/* It keeps no view of the water, so each call that needs that takes it. */
typedef struct ElvPollutionSimulation ElvPollutionSimulation;

ELV_API void elv_pollution_rates_defaults(ElvPollutionRates* rates, uint32_t size);

/* Clean, and at the water's time. */
ELV_API ElvStatus elv_pollution_simulation_create(ElvContext* context, const ElvWaterSimulation* water,
                                                  ELV_OR_NULL const ElvPollutionRates* rates,
                                                  ElvPollutionSimulation** out);
ELV_API void elv_pollution_simulation_destroy(ElvPollutionSimulation* pollution);

/* A pipe that pollutes the water at a sample, or the ground if that is dry. */
typedef struct ElvOutfall {
    ElvTile at;
    int32_t milligrams_per_second; /* 0 to 1,000,000,000. */
} ElvOutfall;

/* Catches up with the steps that the water has taken since the last call, and allocates nothing. Every fourth step is
 * often enough. `dirty` gets bounds on the tiles that may have changed. */
ELV_API ElvStatus elv_pollution_simulation_follow(ElvContext* context, ElvPollutionSimulation* pollution,
                                                  const ElvWaterSimulation* water,
                                                  ELV_ARRAY(count) const ElvOutfall* outfalls, size_t count,
                                                  ELV_OR_NULL ElvRect* dirty);

/* Its grids are the simulation's own. They last as long as it does, and must only be read. */
typedef struct ElvPollutionInfo {
    uint32_t size;
    ELV_ONE_OF(ELV_AT) int32_t placement;
    ElvGrid in_water;  /* int32_t, at each of the water's samples. */
    ElvGrid in_ground; /* int32_t. */
} ElvPollutionInfo;

ELV_API ElvStatus elv_pollution_simulation_info(ElvContext* context, const ElvPollutionSimulation* pollution,
                                                ElvPollutionInfo* out, uint32_t size);

/* Milligrams in a cubic metre of each sample's water: 0 off the map and on dry ground. */
ELV_API ElvStatus elv_pollution_simulation_concentrations_at(ElvContext* context,
                                                             const ElvPollutionSimulation* pollution,
                                                             const ElvWaterSimulation* water,
                                                             ELV_ARRAY(count) const ElvTile* samples, size_t count,
                                                             ELV_ARRAY(count) int64_t* out);

typedef struct ElvPollutionLedger {
    uint32_t size;
    uint32_t reserved;
    int64_t released;
    int64_t decayed;
    int64_t left;    /* Over the edges, and down holes and drains. */
    int64_t balance; /* The first less the other two: always exactly what is in the water and the ground. */
} ElvPollutionLedger;

ELV_API ElvStatus elv_pollution_simulation_ledger(ElvContext* context, const ElvPollutionSimulation* pollution,
                                                  ElvPollutionLedger* out, uint32_t size);

ELV_API ElvStatus elv_pollution_simulation_save(ElvContext* context, const ElvPollutionSimulation* pollution,
                                                ElvBytes** out);
ELV_API ElvStatus elv_pollution_simulation_restore(ElvContext* context, ELV_ARRAY(count) const void* bytes,
                                                   size_t count, const ElvWaterSimulation* water,
                                                   ElvPollutionSimulation** out);

ELV_END

#endif
