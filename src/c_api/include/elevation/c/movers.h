/* How one kind of unit travels: where it may step, what each step costs, and its links and decks. Integers only.
 *
 * A step costs 5, or 7 on a diagonal, times the weight of the tile that it enters, plus `climb_cost` for each level
 * that it rises. A big unit's place is its south-west tile. */
#ifndef ELEVATION_C_MOVERS_H
#define ELEVATION_C_MOVERS_H

#include <elevation/c/links.h>

ELV_BEGIN

#define ELV_MAX_CLIMB_COST 65535

/* The number of a place that does not exist. */
#define ELV_NO_PLACE UINT32_MAX

/* The ground, or one deck, as a kind of mover finds it. Its grids all have the size of `terrain`. */
typedef struct ElvFloor {
    uint32_t size;
    uint32_t reserved;
    ElvTile origin;            /* Where the grids' tile (0, 0) lies on the map. The ground's is (0, 0). */
    const ElvTerrain* terrain; /* Its `stops` are the mover's. A deck's levels count from the ground's zero. */
    ElvGrid exits;             /* uint8_t: from elv_bake_footprint_exits. Clear a bit to go one way. */
    ElvGrid weights;           /* uint8_t: 1..255 times the cost of a step into each tile. Absent: all 1. */
} ElvFloor;

ELV_API void elv_floor_defaults(ElvFloor* floor, uint32_t size);

typedef struct ElvMoverOptions {
    uint32_t size;
    uint32_t reserved;
    uint32_t climb_cost; /* 0..ELV_MAX_CLIMB_COST. Going down is free. */
    int32_t side;        /* Of the unit's footprint, which the exits were baked for. */
    ELV_OR_NULL const ElvLinks* links;
} ElvMoverOptions;

ELV_API void elv_mover_defaults(ElvMoverOptions* options, uint32_t size);

/* A view that has been checked, so that a query need not check it again. It copies the structs that describe it, and
 * none of the values: it sees each edit to its grids and its links, and those must outlive it. Threads may share it. */
typedef struct ElvMover ElvMover;

ELV_API ElvStatus elv_mover_create(ElvContext* context, ELV_KEPT const ElvFloor* ground,
                                   ELV_KEPT ELV_OR_NULL const ElvMoverOptions* options, ElvMover** out);
ELV_API void elv_mover_destroy(ElvMover* mover);

/* The first that is added is deck 1. Each lies within the map, and is reached by links alone. Add them before you make
 * searches and indexes for the mover. To take one away, make another mover. */
ELV_API ElvStatus elv_mover_add_deck(ElvContext* context, ElvMover* mover, ELV_KEPT const ElvFloor* deck);

/* Whether, within `area`, no weight has become 0, and no link starts with an end on a deck that is missing. */
ELV_API ElvStatus elv_mover_validate(ElvContext* context, const ElvMover* mover, ELV_OR_NULL const ElvRect* area);

/* The ground and the decks. */
ELV_API int32_t elv_mover_floor_count(const ElvMover* mover);

/* As elv_links_all gives them. */
ELV_API ELV_ARRAY(count) const ElvLink* elv_mover_links(const ElvMover* mover, size_t* count);

/* Writes 1 or 0 for each place: whether the unit has room there. */
ELV_API ElvStatus elv_mover_can_stand(ElvContext* context, const ElvMover* mover,
                                      ELV_ARRAY(count) const ElvPlace* places, size_t count,
                                      ELV_ARRAY(count) ELV_BOOL uint8_t* out);

/* Places are numbered from 0: the ground row by row from the south, and then each deck in the same way. So one array
 * holds a value for every place, and it begins with an ordinary grid of the map. */
ELV_API uint32_t elv_mover_place_count(const ElvMover* mover);

/* The number of a floor's south-west place, or ELV_NO_PLACE. */
ELV_API uint32_t elv_mover_first_number(const ElvMover* mover, int32_t deck);

/* A place that does not exist gets ELV_NO_PLACE. */
ELV_API ElvStatus elv_mover_number_of(ElvContext* context, const ElvMover* mover,
                                      ELV_ARRAY(count) const ElvPlace* places, size_t count,
                                      ELV_ARRAY(count) uint32_t* out);

/* A number that no place has gets the tile (-1, -1). */
ELV_API ElvStatus elv_mover_place_at(ElvContext* context, const ElvMover* mover,
                                     ELV_ARRAY(count) const uint32_t* numbers, size_t count,
                                     ELV_ARRAY(count) ElvPlace* out);

/* The links that terrain implies. Each call below replaces the links of its own kind in `links`, which are usually the
 * mover's own, and leaves the others. They read the mover's exits, so bake or update those first. `changed` gets the
 * tiles around both ends of the links that came or went. */

typedef struct ElvJumpOptions {
    uint32_t size;
    int32_t down;                           /* The most levels that one jump may drop: 0..255. */
    int32_t up;                             /* The most that it may rise. */
    int32_t gap;                            /* The most tiles of cliff face that it may cross: 0..255. */
    ELV_BITS(ELV_BLOCKED_BY) uint32_t over; /* The reasons for a blocked tile that it may pass over. */
    uint32_t cost;                          /* Added to 5 for each tile of its length, and the mover's climb. */
} ElvJumpOptions;

ELV_API void elv_jump_defaults(ElvJumpOptions* options, uint32_t size);

/* Makes a jump wherever the mover can leave the ground at a cliff, going east, north, west or south. */
ELV_API ElvStatus elv_bake_jumps(ElvContext* context, const ElvMover* mover, ElvLinks* links,
                                 ELV_OR_NULL const ElvJumpOptions* options, ELV_OR_NULL ElvRect* changed);

/* Follows an edit to the tiles of `dirty`. */
ELV_API ElvStatus elv_update_jumps(ElvContext* context, const ElvMover* mover, ELV_OR_NULL const ElvRect* dirty,
                                   ElvLinks* links, ELV_OR_NULL const ElvJumpOptions* options,
                                   ELV_OR_NULL ElvRect* changed);

/* Makes a landing for each straight step from one floor to another that the crossing rule allows. A big unit needs a
 * deck that runs on over each bank for its side less 1. */
ELV_API ElvStatus elv_bake_landings(ElvContext* context, const ElvMover* mover, ElvLinks* links,
                                    ELV_OR_NULL ElvRect* changed);

/* Follows an edit to the tiles or the weights of `dirty`, on any floor, or the coming of a deck there. */
ELV_API ElvStatus elv_update_landings(ElvContext* context, const ElvMover* mover, ELV_OR_NULL const ElvRect* dirty,
                                      ElvLinks* links, ELV_OR_NULL ElvRect* changed);

/* What to give elv_reserve for any of those four that makes up to `count` links. */
ELV_API size_t elv_link_making_scratch_bytes(size_t count);

ELV_END

#endif
