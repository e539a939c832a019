/* A mover's map as a graph: its moves, costs over all of it, flow fields, and what can be reached. Integers only. */
#ifndef ELEVATION_C_TRAVEL_H
#define ELEVATION_C_TRAVEL_H

#include <elevation/c/movement.h>
#include <elevation/c/movers.h>

ELV_BEGIN

enum { ELV_MOVE_KIND_NONE = 0, ELV_MOVE_KIND_STEP = 1, ELV_MOVE_KIND_LINK = 2 };

/* An edge of the graph. Where there is none, `place` is where the unit stands, and the rest is zero. */
typedef struct ElvMove {
    ElvPlace place; /* Its other end: where it leads, or for elv_moves_into where it starts. */
    uint32_t cost;
    ELV_ONE_OF(ELV_MOVE_KIND) int32_t kind;
    ELV_ONE_OF(ELV_DIRECTION) int32_t direction; /* The way that a step goes. */
    ELV_ONE_OF(ELV_LINK_KIND) uint32_t link_kind;
} ElvMove;

/* The moves out of a place, or into it, for a pathfinder of your own: up to eight steps, from the east anticlockwise,
 * and then the links that are open. `found` gets how many there are. */
ELV_API ElvStatus elv_moves_from(ElvContext* context, const ElvMover* mover, const ElvPlace* place,
                                 ELV_ARRAY(capacity) ElvMove* out, size_t capacity, size_t* found);
ELV_API ElvStatus elv_moves_into(ElvContext* context, const ElvMover* mover, const ElvPlace* place,
                                 ELV_ARRAY(capacity) ElvMove* out, size_t capacity, size_t* found);

/* The move that a route makes between each pair of places that follow each other: the cheapest, and a step before a
 * link. There is none once an edit has closed the way. */
ELV_API ElvStatus elv_move_between(ElvContext* context, const ElvMover* mover, ELV_ARRAY(count) const ElvPlace* from,
                                   ELV_ARRAY(count) const ElvPlace* to, size_t count, ELV_ARRAY(count) ElvMove* out);

typedef struct ElvTravelOptions {
    uint32_t size;
    uint32_t limit; /* The highest cost to report. Only the places within it are searched. */

    /* Ends the search at this place, such as the unit that needs a route: its cost becomes the limit. */
    ELV_OR_NULL const ElvPlace* stop_at;
} ElvTravelOptions;

ELV_API void elv_travel_defaults(ElvTravelOptions* options, uint32_t size);

/* Writes the cost of the cheapest route from any of `sources` to each place, or ELV_UNREACHABLE. Here and below,
 * `place_count` is what elv_mover_place_count returns. */
ELV_API ElvStatus elv_travel_distance_from(ElvContext* context, const ElvMover* mover,
                                           ELV_ARRAY(count) const ElvPlace* sources, size_t count,
                                           ELV_ARRAY(place_count) uint32_t* out, size_t place_count,
                                           ELV_OR_NULL const ElvTravelOptions* options);

/* The same for routes from each place to any of `goals`: what a flow field needs. */
ELV_API ElvStatus elv_travel_distance_toward(ElvContext* context, const ElvMover* mover,
                                             ELV_ARRAY(count) const ElvPlace* goals, size_t count,
                                             ELV_ARRAY(place_count) uint32_t* out, size_t place_count,
                                             ELV_OR_NULL const ElvTravelOptions* options);

/* What to give elv_reserve for either, with up to `sources` sources or goals. It grows with the mover's links. */
ELV_API size_t elv_travel_distance_scratch_bytes(const ElvMover* mover, size_t sources);

/* A flow field can name only the first so many links out of one place. */
#define ELV_MAX_FLOW_LINKS 246

/* Turns the distances toward `goals` into the first move of a cheapest route from each place: 0 at a goal or with no
 * route, an exit's bit for a step, and any other value for a link. Stale distances are an error. */
ELV_API ElvStatus elv_bake_travel_flow(ElvContext* context, const ElvMover* mover,
                                       ELV_ARRAY(count) const ElvPlace* goals, size_t count,
                                       ELV_ARRAY(place_count) const uint32_t* distance,
                                       ELV_ARRAY(place_count) uint8_t* out, size_t place_count);
ELV_API size_t elv_bake_travel_flow_scratch_bytes(const ElvMover* mover);

/* The move that a flow field gives at each place. There is none where it holds 0, or if an edit has closed that move.
 * An edit to the links of a place changes their numbers, so bake the field again after one. */
ELV_API ElvStatus elv_next_move(ElvContext* context, const ElvMover* mover, ELV_ARRAY(place_count) const uint8_t* flow,
                                size_t place_count, ELV_ARRAY(count) const ElvPlace* places, size_t count,
                                ELV_ARRAY(count) ElvMove* out);

/* Which places a mover can reach from which, when steps and links may go one way. It holds no pointer to the mover. */
typedef struct ElvReachability ElvReachability;

ELV_API ElvStatus elv_reachability_create(ElvContext* context, const ElvMover* mover, ElvReachability** out);
ELV_API void elv_reachability_destroy(ElvReachability* reachability);

/* Follows an edit to the exits or links of `dirty`, on any floor: pass what the updates of both wrote, joined. */
ELV_API ElvStatus elv_reachability_update(ElvContext* context, ElvReachability* reachability, const ElvMover* mover,
                                          ELV_OR_NULL const ElvRect* dirty);

/* Makes room for `moves` links and one-way steps in all. An update allocates only to keep more. */
ELV_API ElvStatus elv_reachability_reserve(ElvContext* context, ElvReachability* reachability, size_t moves);

/* What to give elv_reserve for an update, within that room. */
ELV_API size_t elv_reachability_scratch_bytes(const ElvMover* mover, size_t moves);

/* Writes 1 or 0 for each pair: whether there is a route. It works in the handle's memory, so it is not for two threads
 * at once. */
ELV_API ElvStatus elv_reachability_can_reach(ElvContext* context, ElvReachability* reachability,
                                             ELV_ARRAY(count) const ElvPlace* from, ELV_ARRAY(count) const ElvPlace* to,
                                             size_t count, ELV_ARRAY(count) ELV_BOOL uint8_t* out);

/* Whether there is a route each way, so that a unit that goes can come back. */
ELV_API ElvStatus elv_reachability_can_go_and_return(ElvContext* context, const ElvReachability* reachability,
                                                     ELV_ARRAY(count) const ElvPlace* from,
                                                     ELV_ARRAY(count) const ElvPlace* to, size_t count,
                                                     ELV_ARRAY(count) ELV_BOOL uint8_t* out);

ELV_END

#endif
