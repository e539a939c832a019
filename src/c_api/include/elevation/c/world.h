/* A sparse map of pages, of which only those near some moving focuses are in memory. Tiles and points are the world's,
 * and may be negative. Only creating and copying allocate, apart from the storage and scratch memory that is growing.
 */
#ifndef ELEVATION_C_WORLD_H
#define ELEVATION_C_WORLD_H

#include <elevation/c/paint.h>
#include <elevation/c/storage.h>
#include <elevation/c/surface.h>

ELV_BEGIN

typedef struct ElvWorldOptions {
    uint32_t size;
    int32_t map;                                 /* Which of the storage's maps this is. It has one world at a time. */
    double load_distance;                        /* A page loads when any of it is this many tiles from a focus. */
    uint64_t history_bytes;                      /* 0 for no undo. */
    int32_t max_focuses;                         /* 1..256. The pool has room for all of them to be far apart. */
    ELV_BITS(ELV_BLOCKED_BY) uint32_t locked_by; /* The reasons that lock a tile against brushes and holes. */
    /* Room for more layers in each loaded page. Without it, what a page has stored is kept and not seen. */
    ELV_BOOL int32_t paint;
    ELV_BOOL int32_t sight_blockers;
    ELV_BOOL int32_t unbuildable;
    uint32_t reserved;
} ElvWorldOptions;

typedef struct ElvWorld ElvWorld;

ELV_API void elv_world_defaults(ElvWorldOptions* options, uint32_t size);

/* Takes all the memory that the world will use, about 270 kB a page, within the context's limits. */
ELV_API ElvStatus elv_world_create(ElvContext* context, ElvPageStorage* storage,
                                   ELV_OR_NULL const ElvWorldOptions* options, ElvWorld** out);

/* It does not flush. */
ELV_API void elv_world_destroy(ElvWorld* world);

/* What to give elv_reserve, with brushes of up to this radius. */
ELV_API size_t elv_world_scratch_bytes(double brush_radius);
ELV_API size_t elv_world_pool_pages(const ElvWorld* world);

/* Adds a page to the storage, for streaming to load. It copies its part of `source`, whose tile (0, 0) lies at `origin`
 * or else at the world's, and tiles beyond that are holes. With no source it is flat. `paint` is an ElvPaint for each
 * tile of the source. */
ELV_API ElvStatus elv_world_create_page(ElvContext* context, ElvWorld* world, uint32_t key,
                                        ELV_OR_NULL const ElvTerrain* source, ELV_OR_NULL const ElvTile* origin,
                                        ELV_OR_NULL const ElvGrid* paint);

/* This cannot be undone, and it clears the history. */
ELV_API ElvStatus elv_world_delete_page(ElvContext* context, ELV_REMADE ElvWorld* world, uint32_t key);

enum { ELV_PAGE_STATE_ABSENT = 0, ELV_PAGE_STATE_STORED = 1, ELV_PAGE_STATE_LOADED = 2, ELV_PAGE_STATE_DAMAGED = 3 };

ELV_API ELV_ONE_OF(ELV_PAGE_STATE)
int32_t elv_world_state_of(const ElvWorld* world, uint32_t key);

#define ELV_PAGE_BORDER 2 /* How many tiles of its neighbours a loaded page keeps on each side. */

typedef struct ElvPage {
    uint32_t size;
    uint32_t key;
    ElvTile origin; /* Where tile (0, 0) of the page's terrain lies in the world. */
    ElvRect area;   /* The page's own tiles within that terrain: what to mesh. */
    ElvGrid paint;  /* An ElvPaint for each tile of the terrain. Absent without the world's option. */
} ElvPage;

/* A loaded page, as a small terrain that every call takes; ELV_NOT_FOUND for any other. The views are only to be read,
 * and last until the world next streams or changes. */
ELV_API ElvStatus elv_world_page_terrain(ElvContext* context, const ElvWorld* world, uint32_t key, ElvTerrain* out,
                                         uint32_t size);
ELV_API ElvStatus elv_world_page(ElvContext* context, const ElvWorld* world, uint32_t key, ElvPage* out, uint32_t size);

/* The frame that puts a page's terrain in its place, given that of the whole world. */
ELV_API ElvStatus elv_page_frame(ElvContext* context, uint32_t key, ELV_OR_NULL const ElvFrame* world, ElvFrame* out,
                                 uint32_t size);

/* The holes of a loaded page's 16 x 16 chunks, row by row from the south, so `count` is 256. Bit 8 y + x is a chunk's
 * tile (x, y). */
ELV_API ElvStatus elv_world_page_hole_masks(ElvContext* context, const ElvWorld* world, uint32_t key,
                                            ELV_ARRAY(count) uint64_t* out, size_t count);

enum {
    ELV_PAGE_EVENT_LOADED = 0,
    ELV_PAGE_EVENT_UNLOADED = 1, /* It left the range or was deleted. */
    ELV_PAGE_EVENT_CHANGED = 2,  /* It was edited, or its border was, or a neighbour came or went. */
    ELV_PAGE_EVENT_DAMAGED = 3,  /* It could not be read. The rest of the world carries on without it. */
    ELV_PAGE_EVENT_UNSAVED = 4   /* It could not be saved, so it stays loaded. */
};

typedef struct ElvPageEvent {
    ELV_ONE_OF(ELV_PAGE_EVENT) uint8_t kind;
    uint8_t reserved[3];
    uint32_t key;
    ElvRect area; /* The page's tiles, in the world. Of a change, only those whose mesh may differ. */
} ElvPageEvent;

typedef struct ElvStreamReport {
    uint32_t size;
    ElvStatus trouble; /* Unless it is ELV_OK, elv_error_message has the first cause. */
    uint64_t pending;  /* What is still to be loaded or made. */
} ElvStreamReport;

/* Loads pages in range of a focus, nearest first, and unloads those beyond. At most `budget` pages come or go, and
 * SIZE_MAX is no limit. Only a bad argument is an error: a page that cannot be read or saved is an event. */
ELV_API ElvStatus elv_world_stream(ElvContext* context, ELV_REMADE ElvWorld* world,
                                   ELV_ARRAY(count) const ElvPoint2* focuses, size_t count, size_t budget,
                                   ELV_OR_NULL ElvStreamReport* report, uint32_t size);

/* What happened between the last two calls of elv_world_stream, and in the last. They last until the next. */
ELV_API ELV_ARRAY(count) const ElvPageEvent* elv_world_events(const ElvWorld* world, size_t* count);

/* The first hands every edited page to the storage. The second also makes all the storage's changes permanent. */
ELV_API ElvStatus elv_world_flush(ElvContext* context, ElvWorld* world);
ELV_API ElvStatus elv_world_commit(ElvContext* context, ElvWorld* world);

/* Flushes, and writes the coarse pages that are missing over `area`. It commits nothing. */
ELV_API ElvStatus elv_world_store_horizon(ElvContext* context, ElvWorld* world, ELV_OR_NULL const ElvRect* area);

/* As for a terrain. A footing may also be ELV_FOOTING_NOT_LOADED, and no step touches a page that is not loaded. */
ELV_API ElvStatus elv_world_heights_at(ElvContext* context, const ElvWorld* world,
                                       ELV_ARRAY(count) const ElvPoint2* points, size_t count,
                                       ELV_ARRAY(count) ElvHeight* out);
ELV_API ElvStatus elv_world_normals_at(ElvContext* context, const ElvWorld* world,
                                       ELV_ARRAY(count) const ElvPoint2* points, size_t count,
                                       ELV_ARRAY(count) ElvFloat3* out);
ELV_API ElvStatus elv_world_can_step(ElvContext* context, const ElvWorld* world, ELV_ARRAY(count) const ElvTile* from,
                                     ELV_ARRAY(count) const ElvTile* to, size_t count,
                                     ELV_BITS(ELV_BLOCKED_BY) uint32_t stops, ELV_ARRAY(count) ELV_BOOL uint8_t* out);

/* The first hit of each ray among the loaded pages, and whether it passed one that is not loaded before that. After a
 * bad ray the earlier ones stay written. */
ELV_API ElvStatus elv_world_pick(ElvContext* context, ElvWorld* world, ELV_ARRAY(count) const ElvRay* rays,
                                 size_t count, ELV_ARRAY(count) ElvHit* out,
                                 ELV_OR_NULL ELV_ARRAY(count) ELV_BOOL uint8_t* crossed_unloaded,
                                 ELV_OR_NULL const ElvPickOptions* options);

/* Leave out the layers that are not wanted. They are as in ElvTerrain, and the last three need the world's options. */
typedef struct ElvWorldGrids {
    uint32_t size;
    uint32_t reserved;
    ElvGrid smooth;         /* float. */
    ElvGrid centres;        /* float. */
    ElvGrid holes;          /* uint8_t. */
    ElvGrid blocked;        /* uint8_t. */
    ElvGrid level;          /* uint8_t. */
    ElvGrid ramp;           /* uint8_t. */
    ElvGrid sight_blockers; /* uint8_t. */
    ElvGrid unbuildable;    /* uint8_t. */
    ElvGrid paint;          /* ElvPaint. */
} ElvWorldGrids;

ELV_API void elv_world_grids_defaults(ElvWorldGrids* grids, uint32_t size);

/* Copies a loaded rectangle into grids of its size. Off the world they get blocked holes with missing heights. */
ELV_API ElvStatus elv_world_read(ElvContext* context, const ElvWorld* world, const ElvRect* area,
                                 const ElvWorldGrids* out);

/* The same as a new map, without paint. */
ELV_API ElvStatus elv_world_copy(ElvContext* context, const ElvWorld* world, const ElvRect* area, ElvMap** out);

/* Each edit joins the open stroke, and `dirty` gets the tiles that it may have changed. It passes over pages that do
 * not exist, and is ELV_NOT_FOUND if it needs one that is not loaded. The brushes are as for elv_sculpt. */
ELV_API ElvStatus elv_world_sculpt(ElvContext* context, ElvWorld* world, const ElvBrush* brush,
                                   ELV_ARRAY(count) const ElvPoint2* centres, size_t count, ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_world_paint_material(ElvContext* context, ElvWorld* world, const ElvPaintBrush* brush,
                                           ELV_ARRAY(count) const ElvPoint2* centres, size_t count,
                                           ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_world_punch_holes(ElvContext* context, ElvWorld* world, const ElvRect* area,
                                        ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_world_repair_holes(ElvContext* context, ElvWorld* world, const ElvRect* area,
                                         ELV_OR_NULL ElvRect* dirty);

/* Each writes the grids that `source` has, with its tile (0, 0) at `origin`, locked or not. It must not be a view of
 * this world's own page. */
ELV_API ElvStatus elv_world_write(ElvContext* context, ElvWorld* world, const ElvTerrain* source, const ElvTile* origin,
                                  ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_world_write_paint(ElvContext* context, ElvWorld* world, const ElvGrid* source,
                                        const ElvTile* origin, ELV_OR_NULL ElvRect* dirty);

/* As for a history, and also on pages that are no longer loaded. After a failure of the storage, call again. */
ELV_API ElvStatus elv_world_end_stroke(ElvContext* context, ElvWorld* world);
ELV_API ElvStatus elv_world_undo(ElvContext* context, ElvWorld* world, ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_world_redo(ElvContext* context, ElvWorld* world, ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_world_blend(ElvContext* context, ElvWorld* world, double amount, ELV_OR_NULL ElvRect* dirty);
ELV_API size_t elv_world_undo_count(const ElvWorld* world);
ELV_API size_t elv_world_redo_count(const ElvWorld* world);

ELV_END

#endif
