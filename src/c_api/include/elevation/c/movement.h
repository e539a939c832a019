/* Steps, exits, straight walks, distances, clearance and regions: integers only. */
#ifndef ELEVATION_C_MOVEMENT_H
#define ELEVATION_C_MOVEMENT_H

#include <elevation/c/basics.h>

ELV_BEGIN

enum {
    ELV_DIRECTION_EAST = 0,
    ELV_DIRECTION_NORTH_EAST = 1,
    ELV_DIRECTION_NORTH = 2,
    ELV_DIRECTION_NORTH_WEST = 3,
    ELV_DIRECTION_WEST = 4,
    ELV_DIRECTION_SOUTH_WEST = 5,
    ELV_DIRECTION_SOUTH = 6,
    ELV_DIRECTION_SOUTH_EAST = 7
};

/* The bit of each direction in a byte of exits. */
enum {
    ELV_EXIT_EAST = 1,
    ELV_EXIT_NORTH_EAST = 2,
    ELV_EXIT_NORTH = 4,
    ELV_EXIT_NORTH_WEST = 8,
    ELV_EXIT_WEST = 16,
    ELV_EXIT_SOUTH_WEST = 32,
    ELV_EXIT_SOUTH = 64,
    ELV_EXIT_SOUTH_EAST = 128
};

/* What a step costs in walk distance. */
#define ELV_STRAIGHT_COST 5
#define ELV_DIAGONAL_COST 7

/* Writes 1 or 0 for each pair of tiles: whether a ground unit, or a flyer, may take that one step. */
ELV_API ElvStatus elv_can_step(ElvContext* context, const ElvTerrain* terrain, ELV_ARRAY(count) const ElvTile* from,
                               ELV_ARRAY(count) const ElvTile* to, size_t count,
                               ELV_ARRAY(count) ELV_BOOL uint8_t* out);
ELV_API ElvStatus elv_can_fly(ElvContext* context, const ElvTerrain* terrain, ELV_ARRAY(count) const ElvTile* from,
                              ELV_ARRAY(count) const ElvTile* to, size_t count, ELV_ARRAY(count) ELV_BOOL uint8_t* out);

/* The crossing rule for each pair, blocked or not: they share a level, or are one level apart and both ramps. */
ELV_API ElvStatus elv_connects(ElvContext* context, const ElvTerrain* terrain, ELV_ARRAY(count) const ElvTile* from,
                               ELV_ARRAY(count) const ElvTile* to, size_t count,
                               ELV_ARRAY(count) ELV_BOOL uint8_t* out);

/* The legal steps out of each tile. None off the map. */
ELV_API ElvStatus elv_exits_at(ElvContext* context, const ElvTerrain* terrain, ELV_ARRAY(count) const ElvTile* tiles,
                               size_t count, ELV_ARRAY(count) ELV_BITS(ELV_EXIT) uint8_t* out);

/* Whether a point can walk the straight line between each pair's centres. The second reads baked exits, uint8_t, such
 * as a big unit's. */
ELV_API ElvStatus elv_can_walk_straight(ElvContext* context, const ElvTerrain* terrain,
                                        ELV_ARRAY(count) const ElvTile* from, ELV_ARRAY(count) const ElvTile* to,
                                        size_t count, ELV_ARRAY(count) ELV_BOOL uint8_t* out);
ELV_API ElvStatus elv_can_walk_straight_from_exits(ElvContext* context, const ElvGrid* exits,
                                                   ELV_ARRAY(count) const ElvTile* from,
                                                   ELV_ARRAY(count) const ElvTile* to, size_t count,
                                                   ELV_ARRAY(count) ELV_BOOL uint8_t* out);

/* Each drops the tiles of a path that a straight walk can skip, and moves the `kept` waypoints to its front. */
ELV_API ElvStatus elv_straighten_path(ElvContext* context, const ElvTerrain* terrain,
                                      ELV_ARRAY(count) ELV_IN_OUT ElvTile* path, size_t count, size_t* kept);
ELV_API ElvStatus elv_straighten_path_from_exits(ElvContext* context, const ElvGrid* exits,
                                                 ELV_ARRAY(count) ELV_IN_OUT ElvTile* path, size_t count, size_t* kept);

/* Each writes uint8_t: ELV_EXIT bits, or for clearance the side of the largest square that fits. */
ELV_API ElvStatus elv_bake_exits(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* out,
                                 ELV_OR_NULL const ElvRect* area);
ELV_API ElvStatus elv_bake_footprint_exits(ElvContext* context, const ElvTerrain* terrain, int32_t side,
                                           const ElvGrid* out, ELV_OR_NULL const ElvRect* area);
ELV_API ElvStatus elv_bake_clearance(ElvContext* context, const ElvTerrain* terrain, int32_t limit, const ElvGrid* out,
                                     ELV_OR_NULL const ElvRect* area);

/* Each follows an edit to the tiles of `dirty`. `written` gets the tiles that it wrote again, and may be null. */
ELV_API ElvStatus elv_update_exits(ElvContext* context, const ElvTerrain* terrain, ELV_OR_NULL const ElvRect* dirty,
                                   const ElvGrid* out, ELV_OR_NULL ElvRect* written);
ELV_API ElvStatus elv_update_footprint_exits(ElvContext* context, const ElvTerrain* terrain, int32_t side,
                                             ELV_OR_NULL const ElvRect* dirty, const ElvGrid* out,
                                             ELV_OR_NULL ElvRect* written);
ELV_API ElvStatus elv_update_clearance(ElvContext* context, const ElvTerrain* terrain, int32_t limit,
                                       ELV_OR_NULL const ElvRect* dirty, const ElvGrid* out,
                                       ELV_OR_NULL ElvRect* written);

#define ELV_UNREACHABLE UINT32_MAX
#define ELV_UNREACHABLE_16 UINT16_MAX /* In a grid of uint16_t. */

typedef struct ElvWalkOptions {
    uint32_t size;
    uint32_t limit; /* The highest cost to report. */
    ElvGrid exits;  /* uint8_t: baked exits, such as a big unit's. Absent: the call bakes its own. */
} ElvWalkOptions;

ELV_API void elv_walk_defaults(ElvWalkOptions* options, uint32_t size);

/* Writes uint32_t: the cost from the nearest source, at 5 a straight step and 7 a diagonal. A grid of uint16_t is
 * faster, and fails with ELV_TOO_LARGE if a cost is over 65,534. */
ELV_API ElvStatus elv_walk_distance(ElvContext* context, const ElvTerrain* terrain,
                                    ELV_ARRAY(count) const ElvTile* sources, size_t count, const ElvGrid* out,
                                    ELV_OR_NULL const ElvWalkOptions* options);

/* The same for routes toward the sources, as a flow field needs. The two differ only where `exits` has one-way steps.
 */
ELV_API ElvStatus elv_walk_distance_toward(ElvContext* context, const ElvTerrain* terrain,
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

/* Writes uint8_t: the exit bit of the first step towards the nearest source of `distance`, or 0. The distances are
 * uint32_t or uint16_t. */
ELV_API ElvStatus elv_bake_flow_field(ElvContext* context, const ElvGrid* exits, const ElvGrid* distance,
                                      const ElvGrid* out, ELV_OR_NULL const ElvRect* area);

typedef struct ElvRegions ElvRegions;

ELV_API ElvStatus elv_regions_create(ElvContext* context, const ElvTerrain* terrain, ElvRegions** out);
ELV_API ElvStatus elv_regions_update(ElvContext* context, ElvRegions* regions, const ElvTerrain* terrain,
                                     ELV_OR_NULL const ElvRect* dirty);

/* From baked exits, uint8_t, such as a big unit's. A tile with no exit is in no region, and a one-way step is an error.
 * `dirty` is what the update of those exits wrote. */
ELV_API ElvStatus elv_regions_create_from_exits(ElvContext* context, const ElvGrid* exits, ElvRegions** out);
ELV_API ElvStatus elv_regions_update_from_exits(ElvContext* context, ElvRegions* regions, const ElvGrid* exits,
                                                ELV_OR_NULL const ElvRect* dirty);

ELV_API void elv_regions_destroy(ElvRegions* regions);
ELV_API uint32_t elv_regions_count(const ElvRegions* regions);

/* Two tiles can reach each other if they have the same number, and it is not 0. */
ELV_API ElvStatus elv_regions_at(ElvContext* context, const ElvRegions* regions, ELV_ARRAY(count) const ElvTile* tiles,
                                 size_t count, ELV_ARRAY(count) uint32_t* out);

/* Writes uint32_t: that number for every tile. */
ELV_API ElvStatus elv_regions_write(ElvContext* context, const ElvRegions* regions, const ElvGrid* out);

/* Whether there is a route between each pair. */
ELV_API ElvStatus elv_regions_can_reach(ElvContext* context, const ElvRegions* regions,
                                        ELV_ARRAY(count) const ElvTile* from, ELV_ARRAY(count) const ElvTile* to,
                                        size_t count, ELV_ARRAY(count) ELV_BOOL uint8_t* out);

/* Where to send each unit at `from` that is ordered to `target`. One that is in no region stays at `from`. */
ELV_API ElvStatus elv_regions_nearest_reachable(ElvContext* context, const ElvRegions* regions,
                                                ELV_ARRAY(count) const ElvTile* from,
                                                ELV_ARRAY(count) const ElvTile* target, size_t count,
                                                ELV_ARRAY(count) ElvTile* out);

ELV_END

#endif
