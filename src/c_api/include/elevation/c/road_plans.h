/* What a road is asked to be, and what a plan of it holds. road_network.h plans and builds them. Points are in tiles,
 * heights and lengths in metres, and grades in percent. */
#ifndef ELEVATION_C_ROAD_PLANS_H
#define ELEVATION_C_ROAD_PLANS_H

#include <elevation/c/digging.h>
#include <elevation/c/profiles.h>
#include <elevation/c/water.h>

ELV_BEGIN

typedef struct ElvRoadStandard {
    double max_grade;    /* 0.1 to 100. */
    double width;        /* 0.5 to 200. */
    double curve_radius; /* Of the tightest crest or sag: 1 to 100,000. */
} ElvRoadStandard;

ELV_API ElvStatus elv_standard_of(ElvContext* context, ELV_ONE_OF(ELV_ROAD_CLASS) int32_t kind, ElvRoadStandard* out);

/* In lower case, such as "freeway". */
ELV_API const char* elv_road_class_name(ELV_ONE_OF(ELV_ROAD_CLASS) int32_t kind);

/* A height that the road must have, at the point of its centreline that is nearest to `at`. */
typedef struct ElvRoadPin {
    ElvPoint2 at;
    double height;
} ElvRoadPin;

/* How a new road crosses those that are built: as costs least, only at a junction, or only over or under. */
enum { ELV_ROAD_CROSSING_USUAL = 0, ELV_ROAD_CROSSING_MEET = 1, ELV_ROAD_CROSSING_PASS = 2 };

/* An end that is not pinned lies on the road that it touches, or else on the ground, or on fill beside water. */
typedef struct ElvRoadDesign {
    uint32_t size;
    ELV_ONE_OF(ELV_ROAD_CLASS) int32_t kind;
    ELV_ONE_OF(ELV_ROAD_CROSSING) int32_t crossings;
    uint32_t reserved;
    ElvRoadStandard standard; /* Each field that is NaN, as by default, is that of its class. */
    ELV_ARRAY(centreline_count) const ElvPoint2* centreline; /* Two or more points on the map. */
    size_t centreline_count;
    ELV_ARRAY(pin_count) const ElvRoadPin* pins;
    size_t pin_count;
} ElvRoadDesign;

ELV_API void elv_road_design_defaults(ElvRoadDesign* design, uint32_t size);

/* Lengths are from 0 to 1,000, and prices from 0 to 1,000,000,000. */
typedef struct ElvRoadOptions {
    uint32_t size;
    ELV_BOOL uint8_t bridges;
    ELV_BOOL uint8_t tunnels;
    uint16_t reserved;
    double cut_slope;  /* Percent at which the sides of a cutting rise; above 0. */
    double fill_slope; /* Percent at which the sides of an embankment fall; above 0. */
    double max_reach;  /* A side slope that has not met the ground this far from the road ends in a wall. */
    double max_cut;    /* The deepest cutting, and the deepest trench for a covered tunnel. */
    double max_fill;   /* The highest embankment. */
    double max_pier_height;
    double max_span;         /* Between piers, unless something is in the way; from 1. */
    double headroom;         /* Clear above the roadway, under a bridge and in a tunnel; from 1. */
    double deck_depth;       /* Of a bridge below its roadway, and of a tunnel's roof. */
    double bore_cover;       /* The ground that a bored tunnel needs over its roof. */
    double freeboard;        /* From the water up to the roadway, or to the underside of a bridge. */
    double flood_factor;     /* The flood that is built for, over a stream's mean flow. */
    double least_stream;     /* A flood of fewer cubic metres a second needs no culvert. */
    double max_culvert_area; /* Square metres. Water that needs more is bridged. */
    double line_cover;       /* How far the work stays from a line or a tunnel of the underground. */
    double pavement_price;   /* A square metre, on the ground or not. */
    double wall_price;       /* A square metre of the face of a retaining wall. */
    double deck_price;       /* A square metre of bridge. */
    double pier_price;       /* A metre of its height, for each metre of the road's width. */
    double abutment_price;   /* Each end of a bridge, for each metre of width. */
    double portal_price;     /* Each end of a tunnel, likewise. */
    double culvert_price;    /* A cubic metre of pipe. */
    ELV_OR_NULL const ElvDigPrices* earth_prices;       /* With no underground, all that is dug is clay. */
    ELV_ARRAY(through_count) const ElvConduit* through; /* The lines and tunnels that it may cut. */
    size_t through_count;
    size_t reserved_2;
} ElvRoadOptions;

ELV_API void elv_road_defaults(ElvRoadOptions* options, uint32_t size);

/* One road and its bill. Volumes are in cubic metres. */
typedef struct ElvRoad {
    uint32_t size;
    uint32_t number; /* From 0, in the order of building. */
    ELV_ONE_OF(ELV_ROAD_CLASS) int32_t kind;
    uint32_t reserved;
    ElvRoadStandard standard;
    double dug[ELV_MATERIAL_COUNT]; /* They add up to `cut` and `tunnelled`. */
    double cut;
    double tunnelled; /* Out of bores and trenches. */
    double wet_cut;   /* The part of those two that is below the water table. */
    double fill;
    double digging_cost;
    double filling_cost; /* With haul. */
    double pavement_cost;
    double wall_cost;
    double bridge_cost; /* Decks, abutments and piers. */
    double tunnel_cost; /* Boring, lining and portals. */
    double culvert_cost;
    double cost; /* The sum of those seven. */
} ElvRoad;

enum { ELV_ROADWAY_GROUND = 0, ELV_ROADWAY_BRIDGE = 1, ELV_ROADWAY_BORED_TUNNEL = 2, ELV_ROADWAY_COVERED_TUNNEL = 3 };

/* A point of a road's profile. It is straight from each to the next, and level from side to side. */
typedef struct ElvRoadStation {
    ElvPoint2 at;
    double distance; /* From the start, on the plan. */
    double height;   /* Of the roadway. */
    double ground;   /* As it was before this road. */
    ELV_ONE_OF(ELV_ROADWAY) int32_t kind;
    uint32_t reserved;
} ElvRoadStation;

/* A bridge or a tunnel. */
typedef struct ElvRoadStructure {
    uint32_t road;
    uint32_t first; /* The road's last station before it, or the road's start. */
    uint32_t last;  /* The first one after it, or the road's end. */
    ELV_BOOL int32_t tunnel;
    double cost; /* Its share of the road's bill, without haul. */
} ElvRoadStructure;

typedef struct ElvPier {
    uint32_t road;
    uint32_t reserved;
    ElvPoint2 at;
    double distance; /* Along that road. */
    double foot;     /* The ground. */
    double top;      /* The underside of the deck. */
} ElvPier;

/* A pier of an earlier bridge, as a new road leaves it: built again beside the road, or with a new foot. */
typedef struct ElvMovedPier {
    uint32_t index; /* Among the network's piers. */
    uint32_t reserved;
    ElvPier pier;
} ElvMovedPier;

/* A pipe under a road, between two samples at corners. */
typedef struct ElvRoadCulvert {
    uint32_t road;
    uint32_t reserved;
    ElvTile at;
    ElvTile to;
    int32_t width_mm;
    int32_t height_mm;
    double cost;
} ElvRoadCulvert;

/* The culvert, ready for elv_water_simulation_add. */
ELV_API ElvStatus elv_road_culvert_pipe(ElvContext* context, const ElvRoadCulvert* culvert, ElvWaterwork* out,
                                        uint32_t size);

/* Where a road meets or passes an earlier one, or itself. */
typedef struct ElvRoadCrossing {
    uint32_t road;
    uint32_t station;
    uint32_t other_road;
    uint32_t other_station; /* The nearest. */
    double rise;            /* From the other's roadway up to this one's: 0 at a junction. */
} ElvRoadCrossing;

/* A preview of one road, which changes nothing until it is built. It keeps no view of what it was made from. */
typedef struct ElvRoadPlan ElvRoadPlan;

ELV_API void elv_road_plan_destroy(ElvRoadPlan* plan);
ELV_API ElvStatus elv_road_plan_road(ElvContext* context, const ElvRoadPlan* plan, ElvRoad* out, uint32_t size);

/* These last as long as the plan. */
ELV_API ELV_ARRAY(count) const ElvRoadStation* elv_road_plan_stations(const ElvRoadPlan* plan, size_t* count);
ELV_API ELV_ARRAY(count) const ElvRoadStructure* elv_road_plan_structures(const ElvRoadPlan* plan, size_t* count);
ELV_API ELV_ARRAY(count) const ElvPier* elv_road_plan_piers(const ElvRoadPlan* plan, size_t* count);
ELV_API ELV_ARRAY(count) const ElvMovedPier* elv_road_plan_moved_piers(const ElvRoadPlan* plan, size_t* count);
ELV_API ELV_ARRAY(count) const ElvRoadCulvert* elv_road_plan_culverts(const ElvRoadPlan* plan, size_t* count);
ELV_API ELV_ARRAY(count) const ElvRoadCrossing* elv_road_plan_crossings(const ElvRoadPlan* plan, size_t* count);

/* The tiles that become holes, and the heights that move. */
ELV_API ELV_ARRAY(count) const ElvTile* elv_road_plan_portals(const ElvRoadPlan* plan, size_t* count);
ELV_API ELV_ARRAY(count) const ElvGradedSample* elv_road_plan_grading(const ElvRoadPlan* plan, size_t* count);

ELV_END

#endif
