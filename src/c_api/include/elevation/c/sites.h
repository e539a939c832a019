/* Where a building can stand, what its foundation costs there, and building it. Points are in tiles, and heights and
 * lengths in metres. The ground needs its `cell_size`. A building takes open, buildable tiles of one level, with no
 * ramp and no hole. Neither it nor its side slopes move a locked tile: so that the ground under other buildings stays,
 * make `locked` the grid of `blocked`, and `locked_by` ELV_BLOCKED_BY_OBSTACLE. */
#ifndef ELEVATION_C_SITES_H
#define ELEVATION_C_SITES_H

#include <elevation/c/digging.h>

ELV_BEGIN

/* What else is known of the ground. Any grid may be absent. */
typedef struct ElvSiteInputs {
    uint32_t size;
    ELV_ONE_OF(ELV_DIG_MATERIAL) int32_t soil; /* All the way down, if there is no underground. Any earth. */
    ELV_BITS(ELV_BLOCKED_BY) uint32_t stops;   /* The bits of the ground's `blocked` that keep a building off. */
    uint32_t reserved;
    ElvGrid buildability; /* float for each height, as an ElvLand has it. */
    ElvGrid water_table;  /* float, likewise. */
    ElvGrid roads;        /* uint8_t for each tile, as elv_mark_roads writes it. Its tiles are locked too. */
} ElvSiteInputs;

ELV_API void elv_site_inputs_defaults(ElvSiteInputs* inputs, uint32_t size);

typedef struct ElvBuildingDesign {
    uint32_t size;
    ELV_BITS(ELV_BLOCKED_BY) uint32_t blocks; /* The bits of `blocked` that its tiles get when it is built. */
    double bearing;  /* Degrees by which it is turned clockwise about the point that places it. */
    double load;     /* Kilopascals over its footprint, about 15 a storey; above 0. */
    double basement; /* Metres dug out below its floor: 0 to 1,000. */
    ELV_ARRAY(outline_count) const ElvPoint2* outline; /* A simple polygon, in metres east and north of that point. */
    size_t outline_count;
} ElvBuildingDesign;

ELV_API void elv_building_design_defaults(ElvBuildingDesign* building, uint32_t size);

typedef struct ElvSiteOptions {
    uint32_t size;
    uint32_t reserved;
    double least_buildability; /* Every sample of its tiles must be above 0 and at least this; up to 1. */
    double max_step;           /* The most metres between the floor and the ground under it. */
    double cut_slope;          /* These three are as in ElvGradingOptions. */
    double fill_slope;
    double verge;
    double max_reach; /* Metres beyond the verge within which the side slopes must meet the ground. */
    double strength[ELV_MATERIAL_COUNT]; /* The kilopascals that each earth bears. Wet soil bears half as much. */
    double footing_depth;                /* Below the lowest floor: 0 to 1,000. */
    double clearance;                    /* How far footings and piles stay above a line or a tunnel: 0 to 1,000. */
    double footing_price;                /* A square metre of footing or raft. */
    double pile_price;                   /* A metre of pile, which carries 500 kN. */
    double waterproofing_price;          /* A square metre of floor or wall below the water table. */
    ELV_OR_NULL const ElvDigPrices* earth_prices;
    size_t reserved_2;
} ElvSiteOptions;

ELV_API void elv_site_defaults(ElvSiteOptions* options, uint32_t size);

/* A preview, which changes nothing until it is built. It keeps no view of what it was made from. */
typedef struct ElvSitePlan ElvSitePlan;

/* Where the building cannot stand the status is ELV_IMPOSSIBLE, and the message names the place and the cause. An
 * underground gives the soil, and the lines and tunnels to keep clear of. */
ELV_API ElvStatus elv_plan_site(ElvContext* context, ELV_OR_NULL const ElvUnderground* underground,
                                const ElvGround* ground, ELV_OR_NULL const ElvSiteInputs* inputs,
                                const ElvBuildingDesign* building, const ElvPoint2* at,
                                ELV_OR_NULL const ElvSiteOptions* options, ElvSitePlan** out);

typedef struct ElvSiteSearchOptions {
    uint32_t size;
    uint32_t reserved;
    double tolerance;      /* How far the building may move, in metres. */
    double grid_spacing;   /* Metres between the nodes that it may stand at. NaN: one tile. */
    ElvPoint2 grid_origin; /* One of those nodes. */
} ElvSiteSearchOptions;

ELV_API void elv_site_search_defaults(ElvSiteSearchOptions* search, uint32_t size);

/* The plan at the node nearest to `point` at which there is one. With none in reach the status is ELV_NOT_FOUND. */
ELV_API ElvStatus elv_find_site(ElvContext* context, ELV_OR_NULL const ElvUnderground* underground,
                                const ElvGround* ground, ELV_OR_NULL const ElvSiteInputs* inputs,
                                const ElvBuildingDesign* building, const ElvPoint2* point,
                                ELV_OR_NULL const ElvSiteSearchOptions* search,
                                ELV_OR_NULL const ElvSiteOptions* options, ElvSitePlan** out);
ELV_API void elv_site_plan_destroy(ElvSitePlan* plan);

typedef struct ElvSiteBill {
    uint32_t size;
    uint32_t reserved;
    ElvPoint2 at;                   /* Where it stands. */
    double floor;                   /* The mean height of the ground under it. */
    double lowest;                  /* Of that ground. Walls that are drawn down to here leave no gap. */
    double dug[ELV_MATERIAL_COUNT]; /* Cubic metres: the pad, its side slopes, the basement and the footings. */
    double cut;                     /* The sum of `dug`. */
    double wet_cut;                 /* The part of `cut` that is below the water table. */
    double fill;
    double footing_area; /* Square metres. */
    double pile_length;  /* Metres, of all piles together. */
    double wet_area;     /* Square metres of floor and wall below the water table. */
    double cut_cost;
    double fill_cost;
    double haul_cost;
    double footing_cost;
    double pile_cost;
    double pumping_cost;
    double waterproofing_cost;
    double cost; /* The sum of those seven. */
} ElvSiteBill;

ELV_API ElvStatus elv_site_plan_bill(ElvContext* context, const ElvSitePlan* plan, ElvSiteBill* out, uint32_t size);

/* Its footprint on the map, the tiles that it covers any part of, and the heights that it grades. */
ELV_API ELV_ARRAY(count) const ElvPoint2* elv_site_plan_outline(const ElvSitePlan* plan, size_t* count);
ELV_API ELV_ARRAY(count) const ElvTile* elv_site_plan_tiles(const ElvSitePlan* plan, size_t* count);
ELV_API ELV_ARRAY(count) const ElvGradedSample* elv_site_plan_grading(const ElvSitePlan* plan, size_t* count);

/* Grades the site and sets `blocks` on its tiles, as one stroke of `history`. It refuses, and changes nothing, if what
 * it grades has changed since the plan was made, or a tile has been taken or locked. */
ELV_API ElvStatus elv_build_site(ElvContext* context, const ElvSitePlan* plan, const ElvGround* ground,
                                 ELV_OR_NULL ElvHistory* history, ELV_OR_NULL ElvRect* dirty);

/* The same for a plan that was made with an underground, in which it digs the basement too. */
ELV_API ElvStatus elv_build_site_with_underground(ElvContext* context, const ElvSitePlan* plan,
                                                  ElvUnderground* underground, const ElvGround* ground,
                                                  ELV_OR_NULL ElvDigHistory* history, ELV_OR_NULL ElvRect* dirty);

ELV_END

#endif
