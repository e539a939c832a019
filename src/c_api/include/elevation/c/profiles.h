/* Laying out a road: the ground along it, its grades, and snapping to contours and a grid. Heights are in metres, and
 * the ground needs its `cell_size`. */
#ifndef ELEVATION_C_PROFILES_H
#define ELEVATION_C_PROFILES_H

#include <elevation/c/ground.h>

ELV_BEGIN

enum {
    ELV_ROAD_CLASS_FREEWAY = 0,
    ELV_ROAD_CLASS_HIGHWAY = 1,
    ELV_ROAD_CLASS_COLLECTOR = 2,
    ELV_ROAD_CLASS_LOCAL = 3,
    ELV_ROAD_CLASS_ALLEY = 4,
    ELV_ROAD_CLASS_UNPAVED = 5
};

/* The usual limit on the grade of a class, in percent. NaN if there is no such class. */
ELV_API double elv_max_grade_of(ELV_ONE_OF(ELV_ROAD_CLASS) int32_t kind);

/* A profile is a list of up to 100,000 of these, each farther along than the last, and straight between them. */
typedef struct ElvStation {
    ElvPoint2 at;    /* In tiles. */
    double distance; /* Metres from the start, on the plan. */
    double height;
} ElvStation;

typedef struct ElvProfile ElvProfile;

/* The ground along a polyline, with a station wherever it bends. It must not leave the map or cross missing ground. */
ELV_API ElvStatus elv_ground_profile(ElvContext* context, const ElvGround* ground,
                                     ELV_ARRAY(count) const ElvPoint2* centreline, size_t count, ElvProfile** out);
ELV_API ELV_ARRAY(count) const ElvStation* elv_profile_stations(const ElvProfile* profile, size_t* count);
ELV_API void elv_profile_destroy(ElvProfile* profile);

typedef struct ElvSteepStretch {
    uint32_t first; /* The stations where it starts and ends. */
    uint32_t last;
    double steepest; /* Its worst grade in percent: positive uphill. */
} ElvSteepStretch;

/* Writes the stretches that climb or fall by more than `max_grade` percent, and their number to `found`.
 * One for each station is always room enough. */
ELV_API ElvStatus elv_steep_stretches(ElvContext* context, ELV_ARRAY(count) const ElvStation* profile, size_t count,
                                      double max_grade, ELV_ARRAY(capacity) ElvSteepStretch* out, size_t capacity,
                                      size_t* found);

typedef struct ElvProfileOptions {
    uint32_t size;
    uint32_t reserved;
    double max_grade;    /* Percent. */
    double start_height; /* Where the road is pinned. NaN: on the ground. */
    double end_height;
    double max_cut;  /* How far the road may lie below the ground. NaN: any depth. */
    double max_fill; /* How far above it. */
} ElvProfileOptions;

ELV_API void elv_profile_defaults(ElvProfileOptions* options, uint32_t size);

/* The profile that keeps the grade and lies closest to `ground`, with the same stations. ELV_IMPOSSIBLE if none does.
 */
ELV_API ElvStatus elv_fit_profile(ElvContext* context, ELV_ARRAY(count) const ElvStation* ground, size_t count,
                                  ELV_OR_NULL const ElvProfileOptions* options, ElvProfile** out);

/* elv_plan_road, along a profile of your own choosing. */
ELV_API ElvStatus elv_plan_road_along(ElvContext* context, const ElvGround* ground,
                                      ELV_ARRAY(count) const ElvStation* profile, size_t count, double width,
                                      ELV_OR_NULL const ElvGradingOptions* options, ElvEarthworks** out);

typedef struct ElvCentreline ElvCentreline;

/* The contour through `start`, for up to `length` metres in whichever direction sets out closer to `towards`.
 * ELV_IMPOSSIBLE on level ground, a summit or the bottom of a pit. */
ELV_API ElvStatus elv_follow_contour(ElvContext* context, const ElvGround* ground, const ElvPoint2* start,
                                     const ElvPoint2* towards, double length, ElvCentreline** out);
ELV_API ELV_ARRAY(count) const ElvPoint2* elv_centreline_points(const ElvCentreline* centreline, size_t* count);
ELV_API void elv_centreline_destroy(ElvCentreline* centreline);

enum { ELV_SNAP_NONE = 0, ELV_SNAP_GRID = 1, ELV_SNAP_CONTOUR = 2, ELV_SNAP_CROSSING = 3 };

typedef struct ElvSnap {
    ElvPoint2 point; /* In tiles. The point that was given, if nothing is near. */
    double height;   /* The contour's, or else the ground's. NaN where there is no ground. */
    ELV_ONE_OF(ELV_SNAP) int32_t kind;
    uint32_t reserved;
} ElvSnap;

typedef struct ElvSnapOptions {
    uint32_t size;
    uint32_t reserved;
    double tolerance;      /* How far a point may move, in metres. */
    double grid_spacing;   /* Metres between the lines of the construction grid. NaN: no grid. */
    ElvPoint2 grid_origin; /* One of its nodes, in tiles. */
    double interval;       /* Metres between contours. NaN: no contours. */
    double base;           /* The height of one contour. */
} ElvSnapOptions;

ELV_API void elv_snap_defaults(ElvSnapOptions* options, uint32_t size);

/* Moves each point to the nearest crossing of a contour and the grid, and failing that to the nearest node or contour.
 * It allocates nothing. After a failure the earlier points stay written. */
ELV_API ElvStatus elv_snap(ElvContext* context, const ElvGround* ground, ELV_ARRAY(count) const ElvPoint2* points,
                           size_t count, ELV_ARRAY(count) ElvSnap* out, const ElvSnapOptions* options);

ELV_END

#endif
