/* Steps, exits, distances, clearance and regions: integers only. */
#ifndef ELEVATION_C_MOVEMENT_H
#define ELEVATION_C_MOVEMENT_H

#include <elevation/c/basics.h>

ELV_BEGIN

/* Writes 1 or 0 for each pair of tiles: whether a ground unit, or a flyer, may take that one step. */
ELV_API ElvStatus elv_can_step(ElvContext* context, const ElvTerrain* terrain, ELV_ARRAY(count) const ElvTile* from,
                               ELV_ARRAY(count) const ElvTile* to, size_t count,
                               ELV_ARRAY(count) ELV_BOOL uint8_t* out);
ELV_API ElvStatus elv_can_fly(ElvContext* context, const ElvTerrain* terrain, ELV_ARRAY(count) const ElvTile* from,
                              ELV_ARRAY(count) const ElvTile* to, size_t count, ELV_ARRAY(count) ELV_BOOL uint8_t* out);

/* Each writes uint8_t. Exits are bits, from bit 0: E, NE, N, NW, W, SW, S, SE. */
ELV_API ElvStatus elv_bake_exits(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* out,
                                 ELV_OR_NULL const ElvRect* area);
ELV_API ElvStatus elv_bake_footprint_exits(ElvContext* context, const ElvTerrain* terrain, int32_t side,
                                           const ElvGrid* out, ELV_OR_NULL const ElvRect* area);
ELV_API ElvStatus elv_bake_clearance(ElvContext* context, const ElvTerrain* terrain, int32_t limit, const ElvGrid* out,
                                     ELV_OR_NULL const ElvRect* area);

/* Each follows an edit to the tiles of `dirty`. `written` gets the tiles that it wrote again, and may be null. */
ELV_API ElvStatus elv_update_exits(ElvContext* context, const ElvTerrain* terrain, const ElvRect* dirty,
                                   const ElvGrid* out, ELV_OR_NULL ElvRect* written);
ELV_API ElvStatus elv_update_footprint_exits(ElvContext* context, const ElvTerrain* terrain, int32_t side,
                                             const ElvRect* dirty, const ElvGrid* out, ELV_OR_NULL ElvRect* written);
ELV_API ElvStatus elv_update_clearance(ElvContext* context, const ElvTerrain* terrain, int32_t limit,
                                       const ElvRect* dirty, const ElvGrid* out, ELV_OR_NULL ElvRect* written);

#define ELV_UNREACHABLE UINT32_MAX

typedef struct ElvWalkOptions {
    uint32_t size;
    uint32_t limit; /* The highest cost to report. */
    ElvGrid exits;  /* uint8_t: baked exits, such as a big unit's. Absent: the call bakes its own. */
} ElvWalkOptions;

ELV_API void elv_walk_defaults(ElvWalkOptions* options, uint32_t size);

/* Writes uint32_t: the cost to the nearest source, at 5 a straight step and 7 a diagonal. */
ELV_API ElvStatus elv_walk_distance(ElvContext* context, const ElvTerrain* terrain,
                                    ELV_ARRAY(count) const ElvTile* sources, size_t count, const ElvGrid* out,
                                    ELV_OR_NULL const ElvWalkOptions* options);

/* Writes uint32_t: the squared straight distance to the nearest source on the tile's own level. */
ELV_API ElvStatus elv_level_distance(ElvContext* context, const ElvTerrain* terrain,
                                     ELV_ARRAY(count) const ElvTile* sources, size_t count, const ElvGrid* out,
                                     ELV_OR_NULL const ElvRect* area);

/* Both are walk distances. */
typedef struct ElvCoverageOptions {
    uint32_t size;
    uint32_t inner; /* The weight is 255 up to here. */
    uint32_t outer; /* It falls evenly to 0 here. */
} ElvCoverageOptions;

ELV_API void elv_coverage_defaults(ElvCoverageOptions* options, uint32_t size);

/* Writes uint8_t: a blend weight that never climbs a cliff. */
ELV_API ElvStatus elv_coverage(ElvContext* context, const ElvTerrain* terrain, ELV_ARRAY(count) const ElvTile* sources,
                               size_t count, const ElvGrid* out, ELV_OR_NULL const ElvCoverageOptions* options);

/* Writes uint8_t: the exit bit of the first step towards the nearest source of `distance`, or 0. */
ELV_API ElvStatus elv_bake_flow_field(ElvContext* context, const ElvGrid* exits, const ElvGrid* distance,
                                      const ElvGrid* out, ELV_OR_NULL const ElvRect* area);

typedef struct ElvRegions ElvRegions;

ELV_API ElvStatus elv_regions_create(ElvContext* context, const ElvTerrain* terrain, ElvRegions** out);
ELV_API ElvStatus elv_regions_update(ElvContext* context, ElvRegions* regions, const ElvTerrain* terrain,
                                     const ElvRect* dirty);
ELV_API void elv_regions_destroy(ElvRegions* regions);
ELV_API uint32_t elv_regions_count(const ElvRegions* regions);

/* Two tiles can reach each other if they have the same number, and it is not 0. */
ELV_API ElvStatus elv_regions_at(ElvContext* context, const ElvRegions* regions, ELV_ARRAY(count) const ElvTile* tiles,
                                 size_t count, ELV_ARRAY(count) uint32_t* out);

/* Where to send each unit at `from` that is ordered to `target`. One that is in no region stays at `from`. */
ELV_API ElvStatus elv_regions_nearest_reachable(ElvContext* context, const ElvRegions* regions,
                                                ELV_ARRAY(count) const ElvTile* from,
                                                ELV_ARRAY(count) const ElvTile* target, size_t count,
                                                ELV_ARRAY(count) ElvTile* out);

ELV_END

#endif
