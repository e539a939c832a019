/* Units that move by less than a tile: boxes and discs that stop at walls, or slide along them. All is in integers of
 * 1/256 tile, and nothing allocates.
 *
 * A wall is an edge between tiles that the mover's exits do not cross, the side of a blocked tile, or the edge of the
 * map or of a deck. A landing is a gap in a deck's edge. Other links are the game's to take. */
#ifndef ELEVATION_C_BODIES_H
#define ELEVATION_C_BODIES_H

#include <elevation/c/movers.h>

ELV_BEGIN

#define ELV_BODY_UNIT 256
#define ELV_MAX_BODY_RADIUS 32640

/* A disc, or a box with its sides along the axes. */
typedef struct ElvBody {
    int32_t radius_x_256ths; /* Half its width: 1..ELV_MAX_BODY_RADIUS. */
    int32_t radius_y_256ths; /* Half its height. A disc's two radii are equal. */
    ELV_BOOL int32_t is_disc;
} ElvBody;

/* The side of the smallest footprint that holds it: that of the mover to plan its routes with. */
ELV_API int32_t elv_body_side(const ElvBody* body);

/* Where a body's centre is. */
typedef struct ElvPosition {
    int32_t x_256ths;
    int32_t y_256ths;
    int32_t deck; /* The floor under the centre. 0 is the ground. */
} ElvPosition;

/* The centre of a unit of `side` x `side` tiles at each place. */
ELV_API ElvStatus elv_position_of(ElvContext* context, ELV_ARRAY(count) const ElvPlace* places, size_t count,
                                  int32_t side, ELV_ARRAY(count) ElvPosition* out);

/* The place of such a unit whose centre is nearest. For side 1, that is the tile under the position. */
ELV_API ElvStatus elv_place_of(ElvContext* context, ELV_ARRAY(count) const ElvPosition* positions, size_t count,
                               int32_t side, ELV_ARRAY(count) ElvPlace* out);

/* The position so far along each line from `from` to `to`, or `to` if that is nearer, with the deck of `to`. It knows
 * no walls: it makes the target of one tick's elv_slide_body. `out` may be `from` or `to`. */
ELV_API ElvStatus elv_position_toward(ElvContext* context, ELV_ARRAY(count) const ElvPosition* from,
                                      ELV_ARRAY(count) const ElvPosition* to,
                                      ELV_ARRAY(count) const int32_t* distances_256ths, size_t count,
                                      ELV_ARRAY(count) ElvPosition* out);

/* Writes 1 or 0 for each position: whether the body's centre is on an open tile, and it overlaps no wall. Here and
 * below, a batch is of units that have one mover and one body. */
ELV_API ElvStatus elv_body_fits(ElvContext* context, const ElvMover* mover, const ElvBody* body,
                                ELV_ARRAY(count) const ElvPosition* positions, size_t count,
                                ELV_ARRAY(count) ELV_BOOL uint8_t* out);

enum {
    ELV_SWEEP_OUTCOME_CLEAR = 0,  /* It met no wall. */
    ELV_SWEEP_OUTCOME_WALL = 1,   /* It met one. */
    ELV_SWEEP_OUTCOME_NO_ROOM = 2 /* It did not fit where it began, and has not moved. elv_nearest_fit gets it out. */
};

typedef struct ElvSweepResult {
    ElvPosition position; /* Where the body is left. */
    ELV_ONE_OF(ELV_SWEEP_OUTCOME) int32_t outcome;
    int32_t normal_x; /* Points away from the last wall that it met, for a bounce. It has any length. */
    int32_t normal_y;
} ElvSweepResult;

/* Moves each body straight from `from` toward `to`, and leaves it at the last position before the first wall. It
 * changes deck as its centre crosses a landing. The deck of `to` picks the way where both floors go on. */
ELV_API ElvStatus elv_sweep_body(ElvContext* context, const ElvMover* mover, const ElvBody* body,
                                 ELV_ARRAY(count) const ElvPosition* from, ELV_ARRAY(count) const ElvPosition* to,
                                 size_t count, ELV_ARRAY(count) ElvSweepResult* out);

/* The same, but it slides along a flat wall, and a disc rolls round a corner. */
ELV_API ElvStatus elv_slide_body(ElvContext* context, const ElvMover* mover, const ElvBody* body,
                                 ELV_ARRAY(count) const ElvPosition* from, ELV_ARRAY(count) const ElvPosition* to,
                                 size_t count, ELV_ARRAY(count) ElvSweepResult* out);

typedef struct ElvFitOptions {
    uint32_t size;
    int32_t reach_256ths;        /* How far to look. Time follows the tiles that are searched. */
    ELV_BOOL int32_t same_level; /* Keeps the centre on the level that it has, and so off a cliff's foot. */
} ElvFitOptions;

ELV_API void elv_fit_defaults(ElvFitOptions* options, uint32_t size);

typedef struct ElvFit {
    ElvPosition position; /* Where the search began, if nothing was found. */
    ELV_BOOL int32_t found;
} ElvFit;

/* The nearest position to each of `from`, on its deck, where the body fits. The distance is a straight line, whatever
 * lies between, so `from` may be inside a building or off the map. */
ELV_API ElvStatus elv_nearest_fit(ElvContext* context, const ElvMover* mover, const ElvBody* body,
                                  ELV_ARRAY(count) const ElvPosition* from, size_t count, ELV_ARRAY(count) ElvFit* out,
                                  ELV_OR_NULL const ElvFitOptions* options);

/* Drops the places of a route that the body can skip at no more cost, and moves the `kept` waypoints that are left to
 * its front. The body goes straight from the position of one to that of the next. Both ends of each link stay. */
ELV_API ElvStatus elv_straighten_route(ElvContext* context, const ElvMover* mover, const ElvBody* body,
                                       ELV_IN_OUT ELV_ARRAY(count) ElvPlace* route, size_t count, size_t* kept);

ELV_END

#endif
