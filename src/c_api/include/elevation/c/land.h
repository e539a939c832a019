/* The layers that a city builder derives from its ground. An ElvLand holds them all and keeps them up to date, and each
 * also has a call of its own. Heights are in metres. Grids have a value for each height, and hold floats unless a
 * comment says otherwise. */
#ifndef ELEVATION_C_LAND_H
#define ELEVATION_C_LAND_H

#include <elevation/c/drainage.h>

ELV_BEGIN

/* What a grid named `water` holds, as uint8_t. */
enum { ELV_WATER_KIND_DRY = 0, ELV_WATER_KIND_RIVER = 1, ELV_WATER_KIND_LAKE = 2, ELV_WATER_KIND_SEA = 3 };

typedef struct ElvSurfaceWaterOptions {
    uint32_t size;
    uint32_t reserved;
    double sea_level;    /* NaN: no sea. */
    double lake_depth;   /* Metres of water in a hollow from which it is a lake. */
    double river_runoff; /* Cubic metres a year that make a river. */
    double wet_depth;    /* The metres from which the depths below count as open water. */
    /* Where the water really is, in place of a guess from the ground. Set at most one. */
    ElvGrid depths_65536ths;  /* int32_t, in 1/65,536 metre, as a water simulation has them. */
    ElvGrid depths_in_metres; /* float. */
} ElvSurfaceWaterOptions;

typedef struct ElvWaterTableOptions {
    uint32_t size;
    uint32_t reserved;
    double transmissivity;  /* Square metres a year that the soil carries when it is full. */
    double decay_depth;     /* Metres down over which it carries e times less. */
    double max_depth;       /* Metres. */
    double reach;           /* Metres from open water at which it no longer draws the table; cut to 64 cells. */
    double sea_level;       /* Land above it drains no lower. NaN: no sea, or that of an ElvLand's water. */
    ElvGrid drainage;       /* float: multiplies `transmissivity`. Absent: 1. */
    ElvGrid natural_ground; /* float: before any grading. Absent: the heights, or the first that an ElvLand saw. */
} ElvWaterTableOptions;

typedef struct ElvBuildabilityOptions {
    uint32_t size;
    uint32_t reserved;
    double easy_slope;      /* Percent up to which slope costs nothing. */
    double max_slope;       /* Percent from which nothing is built. */
    double flood_level;     /* Metres that the sea reaches in a storm. NaN: it does not. */
    double max_flood_depth; /* Metres of flood from which nothing is built. */
    double max_pollution;   /* From which nothing is built. NaN: pollution does not count. */
    ElvGrid protected_land; /* uint8_t, non-zero where nothing may be built. */
    ElvGrid pollution;      /* float, of the ground. If it is absent an ElvLand takes its own. */
} ElvBuildabilityOptions;

typedef struct ElvPollutionSource {
    ElvPoint2 at;    /* In tiles. */
    double reach;    /* Metres; above 0. */
    double strength; /* At its middle, from 0 to 1. */
} ElvPollutionSource;

typedef struct ElvWaterPollutionOptions {
    uint32_t size;
    uint32_t reserved;
    double potency; /* Water is wholly fouled when 1 / `potency` of it fell on wholly polluted ground. */
} ElvWaterPollutionOptions;

typedef struct ElvLandValueOptions {
    uint32_t size;
    uint32_t reserved;
    double slope_weight; /* The three weights count in proportion to each other. */
    double water_weight;
    double view_weight;
    double max_slope;      /* Percent at which level ground's worth is all gone. */
    double water_reach;    /* Metres from clean water at which its worth is all gone. */
    double view_reach;     /* Metres to the farthest ground that blocks or makes a view. */
    double pollution_loss; /* The share of its value that wholly polluted ground loses. */
    /* The game's own market, which multiplies the value. These two grids may instead have a value for each tile. */
    ElvGrid demand;                                  /* float. Absent: 1. */
    ElvGrid zoning;                                  /* uint8_t: the number of a zone. Absent: 0. */
    ELV_ARRAY(zone_count) const double* zone_demand; /* For up to 256 zones. Those beyond it have 1. */
    size_t zone_count;
} ElvLandValueOptions;

ELV_API void elv_surface_water_defaults(ElvSurfaceWaterOptions* options, uint32_t size);
ELV_API void elv_water_table_defaults(ElvWaterTableOptions* options, uint32_t size);
ELV_API void elv_buildability_defaults(ElvBuildabilityOptions* options, uint32_t size);
ELV_API void elv_water_pollution_defaults(ElvWaterPollutionOptions* options, uint32_t size);
ELV_API void elv_land_value_defaults(ElvLandValueOptions* options, uint32_t size);

/* All that the layers are made from, beside the ground. Null options are the defaults. No call keeps any of it. */
typedef struct ElvLandInputs {
    uint32_t size;
    uint32_t reserved;
    ELV_ARRAY(source_count) const ElvPollutionSource* sources;
    size_t source_count;
    ELV_OR_NULL const ElvRainfall* rainfall;
    ELV_OR_NULL const ElvSurfaceWaterOptions* water;
    ELV_OR_NULL const ElvWaterTableOptions* water_table;
    ELV_OR_NULL const ElvBuildabilityOptions* buildability;
    ELV_OR_NULL const ElvWaterPollutionOptions* water_pollution;
    ELV_OR_NULL const ElvLandValueOptions* land_value;
} ElvLandInputs;

ELV_API void elv_land_inputs_defaults(ElvLandInputs* inputs, uint32_t size);

/* It holds 65 bytes a sample. */
typedef struct ElvLand ElvLand;

/* The ground needs its `cell_size`. */
ELV_API ElvStatus elv_land_create(ElvContext* context, const ElvGround* ground, ELV_OR_NULL const ElvLandInputs* inputs,
                                  ElvLand** out);
ELV_API void elv_land_destroy(ElvLand* land);

/* `dirty` holds the tiles on which any grid has changed; new sources and settings are noticed without it. `changed`
 * gets the tiles outside which no layer did. It allocates nothing unless the sources have grown in number. */
ELV_API ElvStatus elv_land_update(ElvContext* context, ElvLand* land, const ElvGround* ground,
                                  ELV_OR_NULL const ElvLandInputs* inputs, ELV_OR_NULL const ElvRect* dirty,
                                  ELV_OR_NULL ElvRect* changed);

/* What to give elv_reserve, for this many samples. */
ELV_API size_t elv_land_scratch_bytes(int32_t width, int32_t height);

/* Views that last as long as the land, and must only be read. Each is what the call of its name writes. */
typedef struct ElvLandLayers {
    uint32_t size;
    ELV_ONE_OF(ELV_AT) int32_t placement;
    ElvGrid slope;            /* float. */
    ElvGrid filled;           /* float. */
    ElvGrid directions;       /* uint8_t. */
    ElvGrid runoff;           /* float. */
    ElvGrid water;            /* uint8_t. */
    ElvGrid water_table;      /* float. */
    ElvGrid buildability;     /* float. */
    ElvGrid ground_pollution; /* float. */
    ElvGrid water_pollution;  /* float. */
    ElvGrid land_value;       /* float. */
    ElvGrid water_level;      /* float: the height of open water. NaN on dry land. */
    ElvGrid natural_ground;   /* float. Store it with a saved game, for ElvWaterTableOptions. */
} ElvLandLayers;

ELV_API ElvStatus elv_land_layers(ElvContext* context, const ElvLand* land, ElvLandLayers* out, uint32_t size);

/* Writes an ELV_WATER_KIND for each height. Without `sea_passes`, every gap in the ground is a coast. */
ELV_API ElvStatus elv_classify_water(ElvContext* context, const ElvGround* ground, const ElvGrid* filled,
                                     const ElvGrid* runoff, const ElvGrid* out,
                                     ELV_OR_NULL const ElvSurfaceWaterOptions* options,
                                     ELV_OR_NULL const ElvGrid* sea_passes);

/* Writes the metres from the ground down to water. `water_level` is the height of open water, and NaN on dry land. */
ELV_API ElvStatus elv_find_water_table(ElvContext* context, const ElvGround* ground,
                                       ELV_OR_NULL const ElvGrid* water_level, const ElvGrid* out,
                                       ELV_OR_NULL const ElvRainfall* rainfall,
                                       ELV_OR_NULL const ElvWaterTableOptions* options);

/* The same as a wetness index for hillsides, which takes all level ground for wet. */
ELV_API ElvStatus elv_estimate_water_table(ElvContext* context, const ElvGrid* runoff, const ElvGrid* slope,
                                           const ElvGrid* water, double cell_size, const ElvGrid* out,
                                           ELV_OR_NULL const ElvWaterTableOptions* options);

/* Writes from 1 on easy ground to 0 where nothing can stand. */
ELV_API ElvStatus elv_rate_buildability(ElvContext* context, const ElvGround* ground, const ElvGrid* filled,
                                        const ElvGrid* slope, const ElvGrid* water, const ElvGrid* out,
                                        ELV_OR_NULL const ElvBuildabilityOptions* options,
                                        ELV_OR_NULL const ElvGrid* sea_passes);

/* Each writes from 0 to 1. */
ELV_API ElvStatus elv_spread_ground_pollution(ElvContext* context, const ElvGround* ground,
                                              ELV_ARRAY(count) const ElvPollutionSource* sources, size_t count,
                                              const ElvGrid* out);
ELV_API ElvStatus elv_carry_water_pollution(ElvContext* context, const ElvGrid* ground_pollution,
                                            const ElvGrid* directions, const ElvGrid* water, const ElvGrid* out,
                                            ELV_OR_NULL const ElvRainfall* rainfall,
                                            ELV_OR_NULL const ElvWaterPollutionOptions* options);

/* Writes the land's value: from 0 to 1, times the demand. */
ELV_API ElvStatus elv_appraise_land(ElvContext* context, const ElvGround* ground, const ElvGrid* slope,
                                    const ElvGrid* water, const ElvGrid* ground_pollution,
                                    const ElvGrid* water_pollution, const ElvGrid* out,
                                    ELV_OR_NULL const ElvLandValueOptions* options);

typedef struct ElvPackOptions {
    uint32_t size;
    ELV_ONE_OF(ELV_AT) int32_t placement; /* Of the layer, which says what `area` holds. */
    double zero_at;                       /* The value that becomes 0. */
    double full_at;                       /* The value that becomes 255. It may be the smaller. */
    ElvRect area;
    int32_t missing; /* What NaN becomes, 0..255. */
    uint32_t reserved;
} ElvPackOptions;

ELV_API void elv_pack_defaults(ElvPackOptions* options, uint32_t size);

/* Scales any layer into a texture of uint8_t, rounding and clamping. */
ELV_API ElvStatus elv_pack_layer(ElvContext* context, const ElvGrid* layer, const ElvGrid* out,
                                 ELV_OR_NULL const ElvPackOptions* options);

ELV_END

#endif
