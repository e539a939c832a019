/* Shortest routes for any mover, and the indexes that make them quick. Integers only. */
#ifndef ELEVATION_C_PATHS_H
#define ELEVATION_C_PATHS_H

#include <elevation/c/movement.h>
#include <elevation/c/movers.h>

ELV_BEGIN

/* Where a route may end: any place of `area`, on one floor. It may be blocked, or off the map. */
typedef struct ElvGoal {
    ElvRect area;
    int32_t deck;
} ElvGoal;

/* The places where a unit of `side` touches a building's footprint, by an edge or a corner. */
ELV_API ElvStatus elv_goal_beside(ElvContext* context, const ElvRect* footprint, int32_t side, int32_t deck,
                                  ElvGoal* out);

/* For each tile, a cost that no route from it to the tiles of `to` is below: a heuristic that needs no index. */
ELV_API ElvStatus elv_travel_estimate(ElvContext* context, const ElvMover* mover, ELV_ARRAY(count) const ElvTile* from,
                                      size_t count, const ElvRect* to, ELV_ARRAY(count) uint32_t* out);

/* One mover's costs from and toward six far-flung places: a heuristic that knows of cliffs, weights and links. It takes
 * 48 bytes a place, and holds no pointer to the mover. */
typedef struct ElvLandmarks ElvLandmarks;

ELV_API ElvStatus elv_landmarks_create(ElvContext* context, const ElvMover* mover, ElvLandmarks** out);
ELV_API void elv_landmarks_destroy(ElvLandmarks* landmarks);

/* Follows an edit to the exits, weights, levels or links of `dirty`, so that estimates stay admissible. */
ELV_API ElvStatus elv_landmarks_update(ElvContext* context, ElvLandmarks* landmarks, const ElvMover* mover,
                                       ELV_OR_NULL const ElvRect* dirty);

/* Lets them learn of new walls, which an update never does. */
ELV_API ElvStatus elv_landmarks_rebuild(ElvContext* context, ElvLandmarks* landmarks, const ElvMover* mover);

/* What to give elv_reserve for those three. */
ELV_API size_t elv_landmarks_scratch_bytes(const ElvMover* mover);

ELV_API size_t elv_landmarks_memory_bytes(const ElvLandmarks* landmarks);

/* Rises whenever an estimate changes. A search of your own that began before then is stale. */
ELV_API uint32_t elv_landmarks_revision(const ElvLandmarks* landmarks);

/* For each pair of places, by their numbers, a cost that no route between them is below. */
ELV_API ElvStatus elv_landmarks_estimate(ElvContext* context, const ElvLandmarks* landmarks,
                                         ELV_ARRAY(count) const uint32_t* from, ELV_ARRAY(count) const uint32_t* to,
                                         size_t count, ELV_ARRAY(count) uint32_t* out);

/* Writes 1 only where there is no route. A 0 promises nothing. */
ELV_API ElvStatus elv_landmarks_rules_out(ElvContext* context, const ElvLandmarks* landmarks,
                                          ELV_ARRAY(count) const uint32_t* from, ELV_ARRAY(count) const uint32_t* to,
                                          size_t count, ELV_ARRAY(count) ELV_BOOL uint8_t* out);

/* For rolling back. The bytes are for this process only, and those after the snapshot are ignored. */
ELV_API size_t elv_landmarks_snapshot_bytes(const ElvLandmarks* landmarks);
ELV_API ElvStatus elv_landmarks_snapshot(ElvContext* context, const ElvLandmarks* landmarks,
                                         ELV_ARRAY(capacity) void* out, size_t capacity);
ELV_API ElvStatus elv_landmarks_restore_snapshot(ElvContext* context, ElvLandmarks* landmarks,
                                                 ELV_ARRAY(count) const void* snapshot, size_t count);

/* For jump-point search: how far a route can run from each tile of the ground before it may need to turn. It has
 * nothing to do with jumps off cliffs. It takes 16 bytes a tile, and holds no pointer to the mover. */
typedef struct ElvJumpPoints ElvJumpPoints;

ELV_API ElvStatus elv_jump_points_create(ElvContext* context, const ElvMover* mover, ElvJumpPoints** out);
ELV_API void elv_jump_points_destroy(ElvJumpPoints* points);

/* Follows an edit to the exits, weights, levels or links of `dirty`, and then equals a rebuild. */
ELV_API ElvStatus elv_jump_points_update(ElvContext* context, ElvJumpPoints* points, const ElvMover* mover,
                                         ELV_OR_NULL const ElvRect* dirty);

ELV_API size_t elv_jump_points_memory_bytes(const ElvJumpPoints* points);

/* The end of a run of steps one way. If that way is shut, or is a dead end, it is where the run began, at no cost. */
typedef struct ElvJumpPoint {
    ElvTile tile;
    uint32_t cost;                      /* Of the run. */
    ELV_BITS(ELV_EXIT) uint32_t onward; /* The ways to try from `tile`. */
} ElvJumpPoint;

/* For an A* of your own: the end of the run from one tile in each of `directions`, cut short where it meets `goal` or
 * can turn straight for it. */
ELV_API ElvStatus elv_jump_points_next(ElvContext* context, const ElvJumpPoints* points, const ElvMover* mover,
                                       const ElvTile* from,
                                       ELV_ARRAY(count) ELV_ONE_OF(ELV_DIRECTION) const int32_t* directions,
                                       size_t count, const ElvRect* goal, ELV_ARRAY(count) ElvJumpPoint* out);

/* The memory of one search, and the route that it found. Keep one for each thread, and one for each search that spans
 * ticks. It takes 44 bytes a place, and touches 8 of them until a search comes there. */
typedef struct ElvPathSearch ElvPathSearch;

/* It serves every mover that has no more places than this one. Only a search for over 64 goals then allocates. */
ELV_API ElvStatus elv_path_search_create(ElvContext* context, const ElvMover* mover, ElvPathSearch** out);
ELV_API void elv_path_search_destroy(ElvPathSearch* search);

/* The indexes are optional. Each is made for the same mover, and has followed every edit. */
typedef struct ElvPathOptions {
    uint32_t size;
    uint32_t reserved;
    uint32_t budget;             /* The most places that this call may expand: 1 or more. */
    ELV_BOOL int32_t or_nearest; /* If no goal can be reached, go as near to one as the unit can get. */

    ELV_OR_NULL const ElvLandmarks* landmarks;    /* They aim the search, and change no route. */
    ELV_OR_NULL const ElvJumpPoints* jump_points; /* They may pick another route of the same cost. */
    ELV_OR_NULL const ElvRegions* regions;        /* For a goal that is walled off. Ignored if the mover has links. */
} ElvPathOptions;

ELV_API void elv_path_defaults(ElvPathOptions* options, uint32_t size);

enum {
    ELV_PATH_OUTCOME_NONE = 0,    /* No room at the start; or no goal can be reached, and `or_nearest` is off. */
    ELV_PATH_OUTCOME_GOAL = 1,    /* The route ends at a goal. */
    ELV_PATH_OUTCOME_NEAREST = 2, /* It ends as near to a goal as the unit can get. */
    ELV_PATH_OUTCOME_PENDING = 3  /* The budget ran out. Call elv_resume_path. */
};

typedef struct ElvPathResult {
    uint32_t size;
    ELV_ONE_OF(ELV_PATH_OUTCOME) int32_t outcome;
    uint32_t cost;     /* Of the route, if there is one. */
    uint32_t expanded; /* How much of its budget this call used. */
} ElvPathResult;

/* Finds the cheapest route from `start` to any of `goals`, and fills `out`, whose sizeof is `size`. Every machine finds
 * the same route, under any budget. For hundreds of goals, use a flow field. */
ELV_API ElvStatus elv_find_path(ElvContext* context, const ElvMover* mover, const ElvPlace* start,
                                ELV_ARRAY(count) const ElvGoal* goals, size_t count, ElvPathSearch* search,
                                ELV_OR_NULL const ElvPathOptions* options, ElvPathResult* out, uint32_t size);

/* Goes on with a pending search, for the same mover. With options that differ in more than the budget, it begins
 * again. */
ELV_API ElvStatus elv_resume_path(ElvContext* context, const ElvMover* mover, ElvPathSearch* search,
                                  ELV_OR_NULL const ElvPathOptions* options, ElvPathResult* out, uint32_t size);

/* Every place of the route that the last of those two calls found, with both ends, or none. It lasts until the next,
 * so copy it for the unit. It is no part of a snapshot. */
ELV_API ELV_ARRAY(count) const ElvPlace* elv_path_search_route(const ElvPathSearch* search, size_t* count);

ELV_API ELV_BOOL int32_t elv_path_search_is_pending(const ElvPathSearch* search);

/* Follows an edit to the exits, weights, levels or links of `dirty`. Returns whether the pending search had looked
 * there, so that elv_resume_path will begin it again. */
ELV_API ELV_BOOL int32_t elv_path_search_update(ElvPathSearch* search, ELV_OR_NULL const ElvRect* dirty);

ELV_API size_t elv_path_search_memory_bytes(const ElvPathSearch* search);

/* For rolling back, so that a route arrives on the same tick. The size follows how far a pending search has come. The
 * bytes are for this process only, and those after the snapshot are ignored. */
ELV_API size_t elv_path_search_snapshot_bytes(const ElvPathSearch* search);
ELV_API ElvStatus elv_path_search_snapshot(ElvContext* context, const ElvPathSearch* search,
                                           ELV_ARRAY(capacity) void* out, size_t capacity);
ELV_API ElvStatus elv_path_search_restore_snapshot(ElvContext* context, ElvPathSearch* search,
                                                   ELV_ARRAY(count) const void* snapshot, size_t count);

ELV_END

#endif
