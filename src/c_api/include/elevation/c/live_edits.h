/* Changes to a live map, and rolling them back. After each call here all that it keeps is up to date. One that is
 * refused changes nothing. `dirty` gets the tiles that changed. */
#ifndef ELEVATION_C_LIVE_EDITS_H
#define ELEVATION_C_LIVE_EDITS_H

#include <elevation/c/edits.h>
#include <elevation/c/live.h>

ELV_BEGIN

/* Something that stands on the terrain for a time, and leaves it as it was: a building, a gate, a pier or smoke.
 * Blockers may overlap, and edits and undo pass under them. */
typedef struct ElvBlocker {
    uint32_t size;
    ElvRect area;                              /* At least one of its tiles is on the map. */
    ELV_BITS(ELV_BLOCKED_BY) uint32_t reasons; /* The bits that it sets: by default, an obstacle's. */
    ELV_BITS(ELV_BLOCKED_BY) uint32_t lifts;   /* The terrain's bits that it covers, as a pier does water's. */
    ELV_BOOL int32_t blocks_sight;             /* The map needs ELV_LAYER_SIGHT_BLOCKERS for this. */
} ElvBlocker;

ELV_API void elv_blocker_defaults(ElvBlocker* blocker, uint32_t size);

/* `id` names the blocker until it is removed, and is never 0. A stale one is ELV_NOT_FOUND. */
ELV_API ElvStatus elv_live_map_place(ElvContext* context, ElvLiveMap* live, const ElvBlocker* blocker, uint64_t* id);

/* Opens a gate, or lets smoke drift. */
ELV_API ElvStatus elv_live_map_change(ElvContext* context, ElvLiveMap* live, uint64_t id, const ElvBlocker* blocker);
ELV_API ElvStatus elv_live_map_remove(ElvContext* context, ElvLiveMap* live, uint64_t id);

/* Fills `out`, whose sizeof is `size`. */
ELV_API ElvStatus elv_live_map_blocker(ElvContext* context, const ElvLiveMap* live, uint64_t id, ElvBlocker* out,
                                       uint32_t size);

/* Edits to the terrain, as the calls of the same names make them. They join the history's open stroke. */
ELV_API ElvStatus elv_live_map_set_level(ElvContext* context, ElvLiveMap* live, const ElvRect* area, int32_t level,
                                         ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_live_map_carve_ramp(ElvContext* context, ElvLiveMap* live, const ElvRect* area,
                                          ELV_BITS(ELV_BLOCKED_BY) uint32_t stops, ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_live_map_destroy_ramp(ElvContext* context, ElvLiveMap* live, const ElvRect* area,
                                            ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_live_map_sculpt_cliffs(ElvContext* context, ElvLiveMap* live, const ElvCliffBrush* brush,
                                             ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_live_map_punch_holes(ElvContext* context, ElvLiveMap* live, const ElvRect* area,
                                           ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_live_map_repair_holes(ElvContext* context, ElvLiveMap* live, const ElvRect* area,
                                            ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_live_map_fell(ElvContext* context, ElvLiveMap* live, const ElvRect* area,
                                    ELV_BITS(ELV_BLOCKED_BY) uint32_t reasons, ELV_OR_NULL ElvRect* dirty);

/* Applies a dab at each of `centres` in turn. After a failure the earlier dabs stay, and `dirty` holds them. */
ELV_API ElvStatus elv_live_map_sculpt(ElvContext* context, ElvLiveMap* live, const ElvBrush* brush,
                                      ELV_ARRAY(count) const ElvPoint2* centres, size_t count,
                                      ELV_OR_NULL ElvRect* dirty);

/* These need the options' `history_bytes`. */
ELV_API ElvStatus elv_live_map_end_stroke(ElvContext* context, ElvLiveMap* live);
ELV_API ElvStatus elv_live_map_undo(ElvContext* context, ElvLiveMap* live, ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_live_map_redo(ElvContext* context, ElvLiveMap* live, ELV_OR_NULL ElvRect* dirty);

/* Follows an edit of your own to the bare map's tiles of `dirty`, or to their corners. */
ELV_API ElvStatus elv_live_map_update(ElvContext* context, ElvLiveMap* live, ELV_OR_NULL const ElvRect* dirty);

/* One step of the spread, stopped by the options' `spread_stops`. */
ELV_API ElvStatus elv_live_map_step_spread(ElvContext* context, ElvLiveMap* live, ELV_OR_NULL ElvRect* dirty);

/* `weight` is 1..255. The kind must have been given weights. This and the next are not undone. */
ELV_API ElvStatus elv_live_map_set_weight(ElvContext* context, ElvLiveMap* live, size_t kind, const ElvRect* area,
                                          int32_t weight);

/* Replaces all the links that the game gave a kind, such as portals. Their ends are on the ground, and none is a
 * jump. */
ELV_API ElvStatus elv_live_map_set_links(ElvContext* context, ElvLiveMap* live, size_t kind,
                                         ELV_ARRAY(count) const ElvLink* links, size_t count);

/* Lets all landmarks learn of new walls. Peers call it on the same tick. */
ELV_API ElvStatus elv_live_map_rebuild_landmarks(ElvContext* context, ElvLiveMap* live);

/* A live map as it was, in memory that is used again: keep one for each tick that a rollback may go back to. It is not
 * for a file or a peer. */
typedef struct ElvLiveSnapshot ElvLiveSnapshot;

ELV_API ElvStatus elv_live_snapshot_create(ElvContext* context, ElvLiveSnapshot** out);
ELV_API void elv_live_snapshot_destroy(ElvLiveSnapshot* snapshot);

/* The bytes of state that it holds: 0 until it has been written. */
ELV_API size_t elv_live_snapshot_size_bytes(const ElvLiveSnapshot* snapshot);

/* It allocates the first time that it writes `snapshot`, and then only beyond the room that the options asked for. */
ELV_API ElvStatus elv_live_map_snapshot(ElvContext* context, ElvLiveMap* live, ElvLiveSnapshot* snapshot);

/* Goes back, or forward, to a snapshot of this map, or of one with the same size, scales, layers and options. Every id
 * then means what it did, and undo does what it would have. On the same map it allocates nothing. */
ELV_API ElvStatus elv_live_map_restore_snapshot(ElvContext* context, ElvLiveMap* live, const ElvLiveSnapshot* snapshot);

ELV_END

#endif
