/* The generator's steps, each for levels of your own: symmetry, terraces, ramps, hills and fairness. Also levels from
 * real relief, or from an engine's scene. */
#ifndef ELEVATION_C_TERRACES_H
#define ELEVATION_C_TERRACES_H

#include <elevation/c/maps.h>
#include <elevation/c/surface.h>

ELV_BEGIN

/* Such as "rotate2". Empty if there is no such symmetry. */
ELV_API const char* elv_symmetry_name(ELV_ONE_OF(ELV_SYMMETRY) int32_t symmetry);
ELV_API ElvStatus elv_symmetry_named(ElvContext* context, const char* name, ELV_ONE_OF(ELV_SYMMETRY) int32_t* out);
ELV_API ELV_BOOL int32_t elv_allows_symmetry(ELV_ONE_OF(ELV_SYMMETRY) int32_t symmetry, int32_t width, int32_t height);

/* Writes `tile` and then each of its other images, and their number to `found`: where to repeat a mine to keep a map
 * fair. There are at most 8, and none if the tile is off the map or the symmetry does not fit it. */
ELV_API ElvStatus elv_orbit_of(ElvContext* context, const ElvTile* tile, ELV_ONE_OF(ELV_SYMMETRY) int32_t symmetry,
                               int32_t width, int32_t height, ELV_ARRAY(capacity) ElvTile* out, size_t capacity,
                               size_t* found);

/* Lowers the uint8_t of `level` until neighbours differ by at most one, and each tile is in a level block of 2 x 2. */
ELV_API ElvStatus elv_erode_terraces(ElvContext* context, const ElvGrid* level);

typedef struct ElvRampOptions {
    uint32_t size;
    ELV_ONE_OF(ELV_SYMMETRY) int32_t symmetry; /* The levels and the blocked tiles must have it. */
    uint64_t seed;
    int32_t share; /* The percentage of edge tiles to make ramps. Reachability outranks it. */
    int32_t width; /* Of the narrowest ramp, in tiles, 1..32. */
} ElvRampOptions;

typedef struct ElvRampReport {
    uint32_t size;
    int32_t edge_tiles; /* Open tiles beside an open tile one level up or down. */
    int32_t ramp_tiles;
    int32_t regions; /* Of open ground. More than 1 where blocked tiles or taller cliffs cut some off. */
} ElvRampReport;

ELV_API void elv_ramp_defaults(ElvRampOptions* options, uint32_t size);

/* Writes a uint8_t for each tile, 1 on ramps. `out` may be the terrain's own `ramp`. */
ELV_API ElvStatus elv_generate_ramps(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* out,
                                     ELV_OR_NULL const ElvRampOptions* options, ELV_OR_NULL ElvRampReport* report,
                                     uint32_t size);

typedef struct ElvSmoothRecipe {
    uint32_t size;
    uint32_t version; /* Of the generator. */
    uint64_t seed;
    int32_t amplitude_256ths; /* The bound on either side of zero, in 1/256 tile; up to 65,536. */
    int32_t feature_size;     /* The width of a hill, in tiles; 2 to 32,768. */
} ElvSmoothRecipe;

ELV_API void elv_smooth_recipe_defaults(ElvSmoothRecipe* recipe, uint32_t size);

/* Writes a float for each corner, in tiles, with the same bits on every machine. */
ELV_API ElvStatus elv_generate_smooth(ElvContext* context, ELV_OR_NULL const ElvSmoothRecipe* recipe,
                                      const ElvGrid* out);

/* Distances are walk costs, and UINT32_MAX where there is no route. */
typedef struct ElvStartReport {
    int32_t reachable_tiles;
    int32_t own_tiles; /* Those that are nearer to it than to any other start. */
    uint32_t nearest_rival;
    uint32_t nearest_expansion;
} ElvStartReport;

typedef struct ElvFairnessReport {
    uint32_t size;
    ELV_ONE_OF(ELV_SYMMETRY) int32_t symmetry; /* The richest that the map has. */
    ELV_BOOL int32_t sites_symmetric;
    ELV_BOOL int32_t starts_connected;
    int32_t open_tiles;
} ElvFairnessReport;

/* How evenly a map treats its players. */
typedef struct ElvFairness ElvFairness;

ELV_API ElvStatus elv_assess_fairness(ElvContext* context, const ElvTerrain* terrain,
                                      ELV_ARRAY(start_count) const ElvSite* starts, size_t start_count,
                                      ELV_ARRAY(expansion_count) const ElvSite* expansions, size_t expansion_count,
                                      ElvFairness** out);
ELV_API ElvStatus elv_fairness_report(ElvContext* context, const ElvFairness* fairness, ElvFairnessReport* out,
                                      uint32_t size);
ELV_API ELV_ARRAY(count) const ElvStartReport* elv_fairness_starts(const ElvFairness* fairness, size_t* count);

/* A row for each start, with its walk cost to each start. */
ELV_API ELV_ARRAY(count) const uint32_t* elv_fairness_distances(const ElvFairness* fairness, size_t* count);
ELV_API void elv_fairness_destroy(ElvFairness* fairness);

typedef struct ElvTerracingOptions {
    uint32_t size;
    int32_t levels;     /* How many bands of equal height the relief is cut into; 1..256. */
    float tier_height;  /* Of a cliff, in tiles. NaN: half a band, and at most one tile. */
    int32_t ramp_share; /* Percent. */
    int32_t ramp_width;
} ElvTerracingOptions;

ELV_API void elv_terracing_defaults(ElvTerracingOptions* options, uint32_t size);

/* Turns relief into a map to play on. It rounds floats, so lockstep peers share the result and not the call. */
ELV_API ElvStatus elv_terrace(ElvContext* context, const ElvTerrain* relief,
                              ELV_OR_NULL const ElvTerracingOptions* options, ElvMap** out);

typedef struct ElvTracedTile {
    float heights[4]; /* South-west, south-east, north-west, north-east; in tiles above the grid. */
    uint8_t missed;   /* Bit i is set where the ray for `heights[i]` hit nothing. */
    uint8_t reserved[3];
} ElvTracedTile;

/* Your engine's ray cast, in its own space: whether the segment meets ground, and if so the first point of it. */
typedef struct ElvRayCaster {
    void* user;
    ELV_BOOL int32_t (*cast)(void* user, const ElvPoint3* from, const ElvPoint3* to, ElvPoint3* hit);
} ElvRayCaster;

enum { ELV_TRACE_RAYS_CORNERS = 0, ELV_TRACE_RAYS_CENTRE = 1 };

typedef struct ElvTraceOptions {
    uint32_t size;
    ELV_ONE_OF(ELV_TRACE_RAYS) int32_t rays;
    double height; /* Of the grid, in tiles. Rays start just above it. */
    double shrink; /* Scales the corners about the centre, so no ray meets a neighbour; from 0 to below 1. */
    ElvRect area;  /* The tiles to trace. The rest keep their values. */
} ElvTraceOptions;

ELV_API void elv_trace_defaults(ElvTraceOptions* options, uint32_t size);

/* Fills rows of `width` tiles, from the south, with the heights of a scene. The origin of `frame` is the grid's
 * south-west corner and its base. `missed` gets how many rays hit nothing. */
ELV_API ElvStatus elv_trace(ElvContext* context, const ElvRayCaster* caster, ELV_OR_NULL const ElvFrame* frame,
                            ELV_ARRAY(count) ElvTracedTile* out, size_t count, int32_t width,
                            ELV_OR_NULL const ElvTraceOptions* options, ELV_OR_NULL uint64_t* missed);

typedef struct ElvTracedLevelOptions {
    uint32_t size;
    int32_t levels;    /* 1..256. The lowest tile is on the first, and the highest on the last. */
    float tier_height; /* The scene's own height of a level, in tiles, in place of `levels`. NaN: not known. */
} ElvTracedLevelOptions;

ELV_API void elv_traced_level_defaults(ElvTracedLevelOptions* options, uint32_t size);

/* Turns a trace into levels and ramps, and adds no cliff or ramp that the scene lacks. */
ELV_API ElvStatus elv_levels_from_trace(ElvContext* context, ELV_ARRAY(count) const ElvTracedTile* traced, size_t count,
                                        int32_t width, ELV_OR_NULL const ElvTracedLevelOptions* options, ElvMap** out);

ELV_END

#endif
