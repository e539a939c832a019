/* The ground's height below a tile, and shots that fly over it. All is in 1/256 tile, and the same on every machine.
 * Heights and arcs reach 32,768 tiles on either side of 0, and x and y 65,536. */
#ifndef ELEVATION_C_SHOTS_H
#define ELEVATION_C_SHOTS_H

#include <elevation/c/basics.h>

ELV_BEGIN

/* Stands for a height that is missing, and for an answer that there is not. */
#define ELV_MISSING_256THS INT32_MIN

/* Writes int32_t: the terrain's `smooth` at corners, and its `centres`, to the nearest 1/256 tile. Only the tiles of
 * `area` and their corners are written. Brushes may not give equal floats on two machines, so peers share the result.
 */
ELV_API ElvStatus elv_quantise_smooth(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* smooth_256ths,
                                      ELV_OR_NULL const ElvGrid* centres_256ths, ELV_OR_NULL const ElvRect* area);

/* Shots meet a terrain's levels, ramps and holes, and these in place of its floats. What is blocked stops none. */
typedef struct ElvShotHeights {
    uint32_t size;
    int32_t tier_height_256ths; /* Of a level: 1..32,768. 0: the terrain's `tier_height`, to the nearest. */
    ElvGrid smooth_256ths;      /* int32_t, from elv_quantise_smooth. Absent: rolling ground does not count. */
    ElvGrid centres_256ths;     /* int32_t. */
} ElvShotHeights;

ELV_API void elv_shot_heights_defaults(ElvShotHeights* heights, uint32_t size);

/* The height of the ground under each point, whose z is not read. It is rounded up, so that a point at this height is
 * never below the ground. ELV_MISSING_256THS off the map and over a hole. */
ELV_API ElvStatus elv_ground_height_256ths(ElvContext* context, const ElvTerrain* terrain,
                                           ELV_ARRAY(count) const ElvFinePoint* points, size_t count,
                                           ELV_ARRAY(count) int32_t* out, ELV_OR_NULL const ElvShotHeights* heights);

/* A flight at an even pace over the ground: a parabola, or with no arc a straight line. Its ends may be off the map. */
typedef struct ElvShot {
    ElvFinePoint from;
    ElvFinePoint to;
    int32_t arc_256ths; /* How far above the straight line it is at half way: 0 or more. */
} ElvShot;

/* Names a field that is out of range. */
ELV_API ElvStatus elv_shot_validate(ElvContext* context, const ElvShot* shot);

/* The first `ticks` of a flight that starts with a velocity, in 1/256 tile a tick, and loses `gravity_256ths` of its
 * upward speed in each. */
ELV_API ElvStatus elv_ballistic_shot(ElvContext* context, const ElvFinePoint* from, const ElvFinePoint* velocity,
                                     int32_t gravity_256ths, int32_t ticks, ElvShot* out);

/* Where each shot is after its `step` of its `steps` equal times, to the nearest. */
ELV_API ElvStatus elv_point_along(ElvContext* context, ELV_ARRAY(count) const ElvShot* shots,
                                  ELV_ARRAY(count) const int32_t* step, ELV_ARRAY(count) const int32_t* steps,
                                  size_t count, ELV_ARRAY(count) ElvFinePoint* out);

enum {
    ELV_IMPACT_NONE = 0,        /* It arrived. */
    ELV_IMPACT_GROUND = 1,      /* A ramp's slope too. */
    ELV_IMPACT_WALL = 2,        /* A cliff; or the side of the ground, from a hole or from off the map. */
    ELV_IMPACT_UNDERGROUND = 3, /* It starts below the ground, and has not moved. */
    ELV_IMPACT_OUT_OF_RANGE = 4 /* elv_shot_validate says why. It has not moved. */
};

typedef struct ElvImpact {
    ELV_ONE_OF(ELV_IMPACT) int32_t kind;
    ElvFinePoint point;
    ElvTile tile; /* That was hit: for a wall, the one behind it. With no impact, the one under `point`. */
    int32_t step; /* A flight of T ticks ends in tick T x `step` / `steps`. */
    int32_t steps;
    int32_t normal_x; /* -1, 0 or 1, away from a wall. Both are set at a corner, and neither for the ground. */
    int32_t normal_y;
} ElvImpact;

/* Where each shot first goes below the ground. The whole curve is tested exactly, so nothing is too thin to be hit. A
 * shot that only touches the ground passes. */
ELV_API ElvStatus elv_first_impact(ElvContext* context, const ElvTerrain* terrain,
                                   ELV_ARRAY(count) const ElvShot* shots, size_t count, ELV_ARRAY(count) ElvImpact* out,
                                   ELV_OR_NULL const ElvShotHeights* heights);

/* The least arc with which a shot between each pair has no impact. ELV_MISSING_256THS if that is above
 * `highest_256ths`, or an end is out of range or below the ground. */
ELV_API ElvStatus elv_lowest_arc_256ths(ElvContext* context, const ElvTerrain* terrain,
                                        ELV_ARRAY(count) const ElvFinePoint* from,
                                        ELV_ARRAY(count) const ElvFinePoint* to, size_t count, int32_t highest_256ths,
                                        ELV_ARRAY(count) int32_t* out, ELV_OR_NULL const ElvShotHeights* heights);

ELV_END

#endif
