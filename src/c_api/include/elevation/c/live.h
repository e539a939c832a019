/* One owner for a map that changes and for all that is derived from it, so that nothing goes stale. This header makes
 * one and reads it; live_edits.h changes it, and rolls it back. */
#ifndef ELEVATION_C_LIVE_H
#define ELEVATION_C_LIVE_H

#include <elevation/c/ground.h>
#include <elevation/c/maps.h>
#include <elevation/c/paths.h>
#include <elevation/c/sight.h>
#include <elevation/c/spread.h>
#include <elevation/c/surface.h>
#include <elevation/c/travel.h>

ELV_BEGIN

#define ELV_MAX_MOVER_KINDS 64
#define ELV_MAX_BLOCKERS 1048576
#define ELV_MAX_LIVE_LINKS 268435456 /* Of one kind of mover. */

/* One kind of unit on the ground. Its exits are always kept, and the rest on request. */
typedef struct ElvMoverKind {
    uint32_t size;
    ELV_BITS(ELV_BLOCKED_BY) uint32_t stops;
    int32_t side;             /* Of its footprint. */
    uint32_t climb_cost;      /* 0..ELV_MAX_CLIMB_COST. */
    int32_t clearance;        /* The `limit` of elv_bake_clearance, or 0 for no such grid. */
    ELV_BOOL int32_t regions; /* They know of no links. */
    ELV_BOOL int32_t reachability;
    ELV_BOOL int32_t jump_points;
    ELV_BOOL int32_t landmarks;
    ELV_BOOL int32_t search; /* One that may span ticks: it follows edits, and is rolled back. */
    size_t links;            /* Room for this many, with jumps. To hold more, an edit allocates. */

    ELV_OR_NULL const ElvJumpOptions* jumps; /* The cliffs that it can jump. Null: none. */
    ElvGrid weights;                         /* uint8_t: 1..255. They are copied. Absent: all 1, for good. */
} ElvMoverKind;

ELV_API void elv_mover_kind_defaults(ElvMoverKind* kind, uint32_t size);

typedef struct ElvLiveOptions {
    uint32_t size;
    uint32_t reserved;
    ELV_BITS(ELV_LAYER) uint32_t layers; /* For edits to write. Level, ramp and blocked are always added. */
    ELV_BOOL int32_t pick_index;
    ELV_BOOL int32_t spread;
    ELV_BITS(ELV_BLOCKED_BY) uint32_t spread_stops;

    ELV_ARRAY(mover_count) const ElvMoverKind* movers; /* They are numbered from 0, and all have one `size`. */
    size_t mover_count;
    ELV_OR_NULL const ElvFogOptions* fog;     /* Null: no fog. */
    ELV_OR_NULL const ElvSightOptions* sight; /* Of the fog. */
    size_t history_bytes;                     /* The budget for undo, or 0 for none. */

    /* Room that the map and each of its snapshots take at once. To hold more than this, they allocate. */
    size_t blockers;
    size_t viewers;
    size_t spread_sources;
} ElvLiveOptions;

ELV_API void elv_live_defaults(ElvLiveOptions* options, uint32_t size);

typedef struct ElvLiveMap ElvLiveMap;

/* It copies `map`. One that elv_live_map_save made brings its blockers, weights, links, fog and spread. */
ELV_API ElvStatus elv_live_map_create(ElvContext* context, const ElvMap* map, ELV_OR_NULL const ElvLiveOptions* options,
                                      ElvLiveMap** out);
ELV_API void elv_live_map_destroy(ElvLiveMap* live);

/* The game, for elv_encode_elev. Ids survive. The history and searches are left out. */
ELV_API ElvStatus elv_live_map_save(ElvContext* context, const ElvLiveMap* live, ElvMap** out);

/* What to give elv_reserve. It rises with the links, and only edits and steps of the spread may need more. */
ELV_API size_t elv_live_map_scratch_bytes(const ElvLiveMap* live);

ELV_API size_t elv_live_map_mover_kinds(const ElvLiveMap* live);

/* The views and the handles below last as long as the live map, and see each edit and rollback, so take them once. They
 * serve the ordinary calls, but the live map does their updates. To ask for what the options left out is
 * ELV_NOT_FOUND. */

/* Fills `out`, whose sizeof is `size`, with the map as units find it, with its blockers. Only read its grids. */
ELV_API ElvStatus elv_live_map_terrain(ElvContext* context, const ElvLiveMap* live, ElvTerrain* out, uint32_t size);

/* `kind` counts the options' `movers`. */
ELV_API ElvStatus elv_live_map_mover(ElvContext* context, const ElvLiveMap* live, size_t kind,
                                     ELV_LENT const ElvMover** out);

/* Fills `out`, whose sizeof is `size`, with the defaults and every index that this kind has. */
ELV_API ElvStatus elv_live_map_path_options(ElvContext* context, const ElvLiveMap* live, size_t kind,
                                            ElvPathOptions* out, uint32_t size);

/* Each is a grid of uint8_t, which must only be read. */
ELV_API ElvStatus elv_live_map_exits(ElvContext* context, const ElvLiveMap* live, size_t kind, ElvGrid* out);
ELV_API ElvStatus elv_live_map_clearance(ElvContext* context, const ElvLiveMap* live, size_t kind, ElvGrid* out);
ELV_API ElvStatus elv_live_map_weights(ElvContext* context, const ElvLiveMap* live, size_t kind, ElvGrid* out);

ELV_API ElvStatus elv_live_map_regions(ElvContext* context, const ElvLiveMap* live, size_t kind,
                                       ELV_LENT const ElvRegions** out);
ELV_API ElvStatus elv_live_map_reachability(ElvContext* context, ElvLiveMap* live, size_t kind,
                                            ELV_LENT ElvReachability** out);

/* For elv_find_path and elv_resume_path with a budget. Its route arrives on the same tick for every peer. */
ELV_API ElvStatus elv_live_map_search(ElvContext* context, ElvLiveMap* live, size_t kind, ELV_LENT ElvPathSearch** out);

ELV_API ElvStatus elv_live_map_pick_index(ElvContext* context, const ElvLiveMap* live,
                                          ELV_LENT const ElvPickIndex** out);

/* Add, move and remove viewers and sources yourself. */
ELV_API ElvStatus elv_live_map_fog(ElvContext* context, ElvLiveMap* live, ELV_LENT ElvFog** out);
ELV_API ElvStatus elv_live_map_spread(ElvContext* context, ElvLiveMap* live, ELV_LENT ElvSpread** out);

/* The map without its blockers. For an edit that live_edits.h lacks, write to it, with the history if that is to be
 * undone, and then call elv_live_map_update. Its size and its set of layers must stay as they are. */
ELV_API ElvStatus elv_live_map_bare_map(ElvContext* context, ElvLiveMap* live, ELV_LENT ElvMap** out);
ELV_API ElvStatus elv_live_map_history(ElvContext* context, ElvLiveMap* live, ELV_LENT ElvHistory** out);

#define ELV_MAX_DIRTY_RECTS 32

/* A few rectangles that cover all that were added, so that edits far apart do not dirty what lies between them. */
typedef struct ElvDirtyRects {
    uint32_t count;
    ElvRect rects[ELV_MAX_DIRTY_RECTS];
} ElvDirtyRects;

/* Those that lie close together become one, and so do the nearest when it is full. */
ELV_API ElvStatus elv_dirty_rects_add(ElvContext* context, ELV_IN_OUT ElvDirtyRects* dirty,
                                      ELV_ARRAY(count) const ElvRect* areas, size_t count);

/* Writes 1 or 0 for each area, such as a chunk of the mesh: whether one of them shares a tile with it. */
ELV_API ElvStatus elv_dirty_rects_meets(ElvContext* context, const ElvDirtyRects* dirty,
                                        ELV_ARRAY(count) const ElvRect* areas, size_t count,
                                        ELV_ARRAY(count) ELV_BOOL uint8_t* out);

/* One rectangle around them all. */
ELV_API ElvStatus elv_dirty_rects_bounds(ElvContext* context, const ElvDirtyRects* dirty, ElvRect* out);

/* What has gone stale of the things that a live map does not hold. Peers may differ in these: they are for caches, and
 * not for the simulation. */
typedef struct ElvLiveChanges {
    uint32_t size;
    ElvDirtyRects tiles;  /* Where the terrain may differ: the `dirty` for any other update. */
    ElvDirtyRects meshes; /* Mesh each chunk that meets these again. Blockers add none. */
    ElvDirtyRects routes; /* Where some mover's steps, costs or links may differ. */
    ElvDirtyRects spread; /* Where the spread's grid may differ. */
} ElvLiveChanges;

/* Fills `out`, whose sizeof is `size`, with all that has changed since the last such call, which for the first is the
 * whole map. Make it once a frame. */
ELV_API ElvStatus elv_live_map_take_changes(ElvContext* context, ElvLiveMap* live, ElvLiveChanges* out, uint32_t size);

ELV_END

#endif
