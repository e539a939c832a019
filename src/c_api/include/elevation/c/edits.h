/* Edits to what the simulation sees: levels, ramps, blockers, terraces and holes. They are all integers, so lockstep
 * peers may each apply them.
 *
 * Each clips `area` to the map. With a `history` it joins the open stroke. `dirty` gets the bounds of the tiles that
 * changed, for the update of whatever is derived from the map. */
#ifndef ELEVATION_C_EDITS_H
#define ELEVATION_C_EDITS_H

#include <elevation/c/ground.h>

ELV_BEGIN

/* Fills `out`, whose sizeof is `size`, with the grids that the map has now and its cell size. Nothing is locked. This
 * is the ground with which to end and undo the strokes of the calls that take a map. */
ELV_API ElvStatus elv_map_ground(ElvContext* context, ElvMap* map, ElvGround* out, uint32_t size);

/* No edit allocates, so one that sets something needs its layer: elv_map_add_layers makes it. */

/* Puts the tiles on `level`, 0..255. A cliff face goes with its cliff, and a new cliff gets none. */
ELV_API ElvStatus elv_set_level(ElvContext* context, ElvMap* map, const ElvRect* area, int32_t level,
                                ELV_OR_NULL ElvHistory* history, ELV_OR_NULL ElvRect* dirty);

/* Makes a ramp of each one-level cliff within `area`, which must hold the tiles on both of its sides. It opens a route
 * for a mover that `stops` stop, such as an ElvTerrain's, or fails with ELV_IMPOSSIBLE. */
ELV_API ElvStatus elv_carve_ramp(ElvContext* context, ElvMap* map, const ElvRect* area,
                                 ELV_BITS(ELV_BLOCKED_BY) uint32_t stops, ELV_OR_NULL ElvHistory* history,
                                 ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_destroy_ramp(ElvContext* context, ElvMap* map, const ElvRect* area,
                                   ELV_OR_NULL ElvHistory* history, ELV_OR_NULL ElvRect* dirty);

/* These set and clear bits of `blocked`, and leave the others. */
ELV_API ElvStatus elv_place_blocker(ElvContext* context, ElvMap* map, const ElvRect* area,
                                    ELV_BITS(ELV_BLOCKED_BY) uint32_t reasons, ELV_OR_NULL ElvHistory* history,
                                    ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_remove_blocker(ElvContext* context, ElvMap* map, const ElvRect* area,
                                     ELV_BITS(ELV_BLOCKED_BY) uint32_t reasons, ELV_OR_NULL ElvHistory* history,
                                     ELV_OR_NULL ElvRect* dirty);

/* Trees, smoke or tall grass. They stop no walker: for a tree, place a blocker too. */
ELV_API ElvStatus elv_place_sight_blocker(ElvContext* context, ElvMap* map, const ElvRect* area,
                                          ELV_OR_NULL ElvHistory* history, ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_remove_sight_blocker(ElvContext* context, ElvMap* map, const ElvRect* area,
                                           ELV_OR_NULL ElvHistory* history, ELV_OR_NULL ElvRect* dirty);

/* Fells trees: takes the sight blockers out of `area`, and clears `reasons` from just the tiles that had one. */
ELV_API ElvStatus elv_fell(ElvContext* context, ElvMap* map, const ElvRect* area,
                           ELV_BITS(ELV_BLOCKED_BY) uint32_t reasons, ELV_OR_NULL ElvHistory* history,
                           ELV_OR_NULL ElvRect* dirty);

enum {
    ELV_CLIFF_TOOL_RAISE = 0, /* Each tile goes up a level, unless it has reached `level`. */
    ELV_CLIFF_TOOL_LOWER = 1, /* Each goes down a level, unless it has reached `level`. */
    ELV_CLIFF_TOOL_SET = 2    /* Each goes to `level`. */
};

#define ELV_NO_LEVEL (-1)

/* One dab of a brush that makes terraces. */
typedef struct ElvCliffBrush {
    uint32_t size;
    ELV_ONE_OF(ELV_CLIFF_TOOL) int32_t tool;
    ElvRect area;
    ELV_BOOL int32_t round;       /* Only the tiles whose middles are in the ellipse that fits `area`. */
    int32_t level;                /* 0..255, or ELV_NO_LEVEL. ELV_CLIFF_TOOL_SET needs one. */
    int32_t max_step;             /* The tallest cliff that it may make, in levels: 1..255. */
    ELV_BOOL int32_t marks_faces; /* Blocks the foot of each cliff that it makes by ELV_BLOCKED_BY_CLIFF_FACE. */
} ElvCliffBrush;

ELV_API void elv_cliff_brush_defaults(ElvCliffBrush* brush, uint32_t size);

/* Applies one dab to the ground's `level`. The tiles around follow, as little as they must, so that no two neighbours
 * end more than `max_step` apart. A locked tile does not change, and holds back those near it. */
ELV_API ElvStatus elv_sculpt_cliffs(ElvContext* context, const ElvGround* ground, const ElvCliffBrush* brush,
                                    ELV_OR_NULL ElvHistory* history, ELV_OR_NULL ElvRect* dirty);

/* These open and close the ground's `holes`, but for locked tiles. `dirty` is all of `area` that is on the map. */
ELV_API ElvStatus elv_punch_holes(ElvContext* context, const ElvGround* ground, const ElvRect* area,
                                  ELV_OR_NULL ElvHistory* history, ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_repair_holes(ElvContext* context, const ElvGround* ground, const ElvRect* area,
                                   ELV_OR_NULL ElvHistory* history, ELV_OR_NULL ElvRect* dirty);

ELV_END

#endif
