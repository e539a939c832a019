/* What lies below a ground: soil and rock, fill, utility lines and tunnels. Points are in tiles, and heights in metres.
 * Each call takes the ground, whose heights have the size and placement that the underground was made for. A
 * `water_table` holds a float for each height: its depth, as an ElvLand has it. Without one it is out of reach. */
#ifndef ELEVATION_C_UNDERGROUND_H
#define ELEVATION_C_UNDERGROUND_H

#include <elevation/c/ground.h>

ELV_BEGIN

/* Those from TOPSOIL to FILL are earth, and those after them are conduits. */
enum {
    ELV_DIG_MATERIAL_AIR = 0,
    ELV_DIG_MATERIAL_TOPSOIL = 1,
    ELV_DIG_MATERIAL_CLAY = 2,
    ELV_DIG_MATERIAL_SAND = 3,
    ELV_DIG_MATERIAL_GRAVEL = 4,
    ELV_DIG_MATERIAL_SOFT_ROCK = 5,
    ELV_DIG_MATERIAL_HARD_ROCK = 6,
    ELV_DIG_MATERIAL_FILL = 7,
    ELV_DIG_MATERIAL_WATER_MAIN = 8,
    ELV_DIG_MATERIAL_SEWER = 9,
    ELV_DIG_MATERIAL_GAS_MAIN = 10,
    ELV_DIG_MATERIAL_CABLE = 11,
    ELV_DIG_MATERIAL_CULVERT = 12,
    ELV_DIG_MATERIAL_TUNNEL = 13
};

#define ELV_MATERIAL_COUNT 14 /* An array of this length has a figure for each of those. */
#define ELV_MAX_STRATA 8
#define ELV_MAX_CONDUIT_ID 4194303
#define ELV_MAX_BOREHOLE_INTERVALS 43
#define ELV_MAX_BOREHOLE_HEIGHT_MM 100000000 /* Every column runs from this far below zero to this far above. */

/* In lower case, such as "soft rock". */
ELV_API const char* elv_dig_material_name(ELV_ONE_OF(ELV_DIG_MATERIAL) int32_t material);

/* A bed of soil or rock, which follows the natural ground. */
typedef struct ElvStratum {
    ELV_ONE_OF(ELV_DIG_MATERIAL) int32_t material; /* Any earth. */
    uint32_t reserved;
    double thickness;    /* Metres: 0 to 10,000. */
    ElvGrid thicknesses; /* float for each height. Where it is NaN or absent, `thickness` stands in. */
} ElvStratum;

/* What lies below before any digging. All of it is copied. */
typedef struct ElvGeology {
    uint32_t size;
    ELV_ONE_OF(ELV_DIG_MATERIAL) int32_t bedrock;
    double column_size;                                /* Metres. It is rounded so that 1 to 64 columns span a tile. */
    ELV_ARRAY(stratum_count) const ElvStratum* strata; /* From the top down. By default topsoil, clay and soft rock. */
    size_t stratum_count;
    ElvGrid natural_ground; /* float: what the strata hang from. Give it if brushes or erosion will move the heights. */
} ElvGeology;

typedef struct ElvUnderground ElvUnderground;

ELV_API void elv_geology_defaults(ElvGeology* geology, uint32_t size);

/* It needs the ground's `cell_size`, and keeps no view of it. */
ELV_API ElvStatus elv_underground_create(ElvContext* context, const ElvGround* ground,
                                         ELV_OR_NULL const ElvGeology* geology, ElvUnderground** out);
ELV_API void elv_underground_destroy(ElvUnderground* underground);

typedef struct ElvUndergroundInfo {
    uint32_t size;
    ELV_ONE_OF(ELV_AT) int32_t placement;
    int32_t width; /* In samples. */
    int32_t height;
    int32_t columns_per_tile;
    uint32_t reserved;
    double cell_size; /* Metres. */
    double column_size;
} ElvUndergroundInfo;

ELV_API ElvStatus elv_underground_info(ElvContext* context, const ElvUnderground* underground, ElvUndergroundInfo* out,
                                       uint32_t size);
ELV_API size_t elv_underground_bytes_used(const ElvUnderground* underground);

/* Of all that has been dug, for lockstep peers to compare: 0 if nothing has. It takes no time. */
ELV_API uint64_t elv_underground_hash(const ElvUnderground* underground);

/* A run of one material, from `bottom_mm` up to but not including `top_mm`. */
typedef struct ElvBoreholeInterval {
    int32_t bottom_mm;
    int32_t top_mm;
    ELV_ONE_OF(ELV_DIG_MATERIAL) int32_t material;
    uint32_t id; /* Of a conduit. Otherwise 0. */
} ElvBoreholeInterval;

typedef struct ElvBorehole {
    uint32_t first;         /* Its first interval. They run from the lowest up, with no gaps. */
    uint32_t count;         /* 0 off the map and where a height is missing. */
    int32_t ground_mm;      /* The surface as the heights have it, whatever is dug below. */
    int32_t groundwater_mm; /* The height of the water table. */
} ElvBorehole;

/* The column under each point. ELV_MAX_BOREHOLE_INTERVALS for each is always room enough. This and the next three
 * allocate nothing. */
ELV_API ElvStatus elv_underground_boreholes(ElvContext* context, const ElvUnderground* underground,
                                            const ElvGround* ground, ELV_OR_NULL const ElvGrid* water_table,
                                            ELV_ARRAY(count) const ElvPoint2* points, size_t count,
                                            ELV_ARRAY(count) ElvBorehole* out,
                                            ELV_ARRAY(capacity) ElvBoreholeInterval* intervals, size_t capacity);

/* The interval that holds each point. Off the map all is air. */
ELV_API ElvStatus elv_underground_intervals_at(ElvContext* context, const ElvUnderground* underground,
                                               const ElvGround* ground, ELV_ARRAY(count) const ElvPoint3* points,
                                               size_t count, ELV_ARRAY(count) ElvBoreholeInterval* out);

/* The highest conduit under each point that reaches between two heights. Where there is none it is all zeros. */
ELV_API ElvStatus elv_underground_conduits_between(ElvContext* context, const ElvUnderground* underground,
                                                   const ElvGround* ground, ELV_ARRAY(count) const ElvPoint2* points,
                                                   size_t count, double low, double high,
                                                   ELV_ARRAY(count) ElvBoreholeInterval* out);

/* Money for each cubic metre, from 0 to 1,000,000,000. */
typedef struct ElvDigPrices {
    uint32_t size;
    uint32_t reserved;
    double dig[ELV_MATERIAL_COUNT];   /* To take it out. For a conduit, to break through it. */
    double place[ELV_MATERIAL_COUNT]; /* To put it in: fill, and the room that a conduit takes. */
    double wet_cut;                   /* On top of `dig`, below the water table. */
    double boring;                    /* On top of `dig`, where the ground above is left standing. */
    double haul;                      /* Brought in or carted off: the difference between cut and fill. */
} ElvDigPrices;

ELV_API void elv_dig_prices_defaults(ElvDigPrices* prices, uint32_t size);

/* What a square metre at each point costs to take out between two heights, without boring and haul. */
ELV_API ElvStatus elv_underground_digging_costs(ElvContext* context, const ElvUnderground* underground,
                                                const ElvGround* ground, ELV_OR_NULL const ElvGrid* water_table,
                                                ELV_ARRAY(count) const ElvPoint2* points, size_t count, double low,
                                                double high, ELV_ARRAY(count) double* out,
                                                ELV_OR_NULL const ElvDigPrices* prices);

/* A box of voxels, each one column wide. */
typedef struct ElvVoxelBox {
    ElvRect columns; /* Tile (x, y) starts at column (x, y) * `columns_per_tile`. They may be off the map. */
    double bottom;
    double voxel_height; /* 0.001 to 10,000. */
    int32_t count;       /* From the bottom up; at least 1. */
    uint32_t reserved;
} ElvVoxelBox;

/* x runs fastest, then y, then z, and `count` is exactly the number of voxels. No thin line is lost. */
ELV_API ElvStatus elv_read_voxels(ElvContext* context, const ElvUnderground* underground, const ElvGround* ground,
                                  const ElvVoxelBox* box, ELV_ARRAY(count) ELV_ONE_OF(ELV_DIG_MATERIAL) uint8_t* out,
                                  size_t count);

typedef struct ElvSectionOptions {
    uint32_t size;
    uint32_t reserved;
    double spacing;      /* The most metres between strips. NaN: half a column, which misses no line. */
    ElvGrid water_table; /* float. */
} ElvSectionOptions;

typedef struct ElvSectionStrip {
    ElvPoint2 at;
    double distance; /* Metres from the start. */
    ElvBorehole borehole;
} ElvSectionStrip;

typedef struct ElvCrossSection ElvCrossSection;

ELV_API void elv_section_defaults(ElvSectionOptions* options, uint32_t size);

/* What lies under a polyline, in evenly spaced strips. */
ELV_API ElvStatus elv_cross_section(ElvContext* context, const ElvUnderground* underground, const ElvGround* ground,
                                    ELV_ARRAY(count) const ElvPoint2* line, size_t count,
                                    ELV_OR_NULL const ElvSectionOptions* options, ElvCrossSection** out);
ELV_API ELV_ARRAY(count) const ElvSectionStrip* elv_cross_section_strips(const ElvCrossSection* section, size_t* count);
ELV_API ELV_ARRAY(count) const ElvBoreholeInterval* elv_cross_section_intervals(const ElvCrossSection* section,
                                                                                size_t* count);
ELV_API void elv_cross_section_destroy(ElvCrossSection* section);

typedef struct ElvHardnessOptions {
    uint32_t size;
    uint32_t reserved;
    double hardness[ELV_MATERIAL_COUNT]; /* From 0 to 1, which never wears. */
    double depth;                        /* Metres below the ground over which the mean is taken: 0.001 to 10,000. */
    ElvRect area;
} ElvHardnessOptions;

ELV_API void elv_hardness_defaults(ElvHardnessOptions* options, uint32_t size);

/* Writes a float for each height, for ElvErosionOptions: the hardness of what lies just below it. */
ELV_API ElvStatus elv_find_hardness(ElvContext* context, const ElvUnderground* underground, const ElvGround* ground,
                                    const ElvGrid* out, ELV_OR_NULL const ElvHardnessOptions* options);

/* Puts it among the chunks of a map of the same size, for elv_encode_elev, and reads it back: ELV_NOT_FOUND if the map
 * has none. */
ELV_API ElvStatus elv_store_underground(ElvContext* context, ElvMap* map, const ElvUnderground* underground);
ELV_API ElvStatus elv_load_underground(ElvContext* context, const ElvMap* map, ElvUnderground** out);

ELV_END

#endif
