/* Creep, blight or corruption: integers only. Each source covers the open tiles within a walk distance, which grows
 * step by step, and shrinks again once the source is removed. So it follows ramps, and never climbs a cliff. */
#ifndef ELEVATION_C_SPREAD_H
#define ELEVATION_C_SPREAD_H

#include <elevation/c/basics.h>

ELV_BEGIN

typedef struct ElvSpreadSource {
    uint32_t size;
    ElvRect footprint; /* On the map, and 1..64 tiles a side. It may be blocked, as a building is. */
    int32_t radius;    /* How far it gets from the footprint, in straight steps of walking: 1..1,024. */
    int32_t pace;      /* The walk cost that each step adds or withdraws, from 1. 5 is a tile. */
    uint32_t kinds;    /* The bits that it sets, such as one for each team: 1..255. */
} ElvSpreadSource;

ELV_API void elv_spread_source_defaults(ElvSpreadSource* source, uint32_t size);

typedef struct ElvSpread ElvSpread;

ELV_API ElvStatus elv_spread_create(ElvContext* context, int32_t width, int32_t height, ElvSpread** out);
ELV_API void elv_spread_destroy(ElvSpread* spread);

/* Makes room for this many sources, living or withdrawing, so that adding them allocates nothing. */
ELV_API ElvStatus elv_spread_reserve(ElvContext* context, ElvSpread* spread, size_t sources);

/* A source starts to grow, or to withdraw, at the next step. No id is 0, and a stale one is ELV_NOT_FOUND. */
ELV_API ElvStatus elv_spread_add(ElvContext* context, ElvSpread* spread, const ElvSpreadSource* source, uint64_t* id);
ELV_API ElvStatus elv_spread_remove(ElvContext* context, ElvSpread* spread, uint64_t id);

/* Grows or withdraws each source by its pace. `changed` gets bounds on the tiles that did: empty once all is still. */
ELV_API ElvStatus elv_spread_step(ElvContext* context, ElvSpread* spread, const ElvTerrain* terrain,
                                  ELV_OR_NULL ElvRect* changed);

/* Follows an edit to the tiles of `dirty`, at once: it leaves ground that was cut off, and fills what came in reach. */
ELV_API ElvStatus elv_spread_update(ElvContext* context, ElvSpread* spread, const ElvTerrain* terrain,
                                    ELV_OR_NULL const ElvRect* dirty, ELV_OR_NULL ElvRect* changed);

/* The `kinds` of all the sources that cover each tile: 0 if there are none, and off the map. */
ELV_API ElvStatus elv_spread_at(ElvContext* context, const ElvSpread* spread, ELV_ARRAY(count) const ElvTile* tiles,
                                size_t count, ELV_ARRAY(count) uint8_t* out);

/* A view of those for every tile, uint8_t. It lasts as long as the spread, and must only be read. */
ELV_API ElvStatus elv_spread_grid(ElvContext* context, const ElvSpread* spread, ElvGrid* out);

/* The sources and how far each has grown, as bytes that are the same on every machine. The terrain is not saved: give
 * the map as it was then. Every id means what it did. */
ELV_API ElvStatus elv_spread_save(ElvContext* context, const ElvSpread* spread, ElvBytes** out);
ELV_API ElvStatus elv_spread_restore(ElvContext* context, ELV_ARRAY(count) const void* bytes, size_t count,
                                     const ElvTerrain* terrain, ElvSpread** out);

/* For rolling back: the whole spread, as bytes for this process only. A snapshot takes elv_spread_snapshot_bytes, which
 * grows with the most sources held at once. It can be restored to any spread of the same size, which then gives out the
 * same ids again. Bytes after it are ignored. */
ELV_API size_t elv_spread_snapshot_bytes(const ElvSpread* spread);
ELV_API ElvStatus elv_spread_snapshot(ElvContext* context, const ElvSpread* spread, ELV_ARRAY(capacity) void* out,
                                      size_t capacity);
ELV_API ElvStatus elv_spread_restore_snapshot(ElvContext* context, ElvSpread* spread,
                                              ELV_ARRAY(count) const void* snapshot, size_t count,
                                              ELV_OR_NULL ElvRect* changed);

ELV_END

#endif
