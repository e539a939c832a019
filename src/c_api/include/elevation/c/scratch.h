/* How much scratch memory the calls on tiers, surfaces and edits need. Give elv_reserve the most that your frames
 * need, and not even the first of them allocates. An update needs what its bake does. */
#ifndef ELEVATION_C_SCRATCH_H
#define ELEVATION_C_SCRATCH_H

#include <elevation/c/basics.h>

ELV_BEGIN

/* For a map of this many tiles; or for meshes, an area. */
ELV_API size_t elv_bake_exits_scratch_bytes(int32_t width, int32_t height);
ELV_API size_t elv_bake_footprint_exits_scratch_bytes(int32_t width, int32_t height);
ELV_API size_t elv_bake_clearance_scratch_bytes(int32_t width, int32_t height);
ELV_API size_t elv_walk_distance_scratch_bytes(int32_t width, int32_t height);
ELV_API size_t elv_coverage_scratch_bytes(int32_t width, int32_t height);
ELV_API size_t elv_regions_scratch_bytes(int32_t width, int32_t height);
ELV_API size_t elv_area_graph_scratch_bytes(int32_t width, int32_t height);
ELV_API size_t elv_hillshade_scratch_bytes(int32_t width, int32_t height);
ELV_API size_t elv_mesh_scratch_bytes(int32_t width, int32_t height);
ELV_API size_t elv_level_distance_scratch_bytes(int32_t width, int32_t height, size_t source_count);

/* For any map and any army. The context also keeps a copy of the largest army that it has revealed for. */
ELV_API size_t elv_reveal_scratch_bytes(void);

/* For any fog. */
ELV_API size_t elv_fog_scratch_bytes(void);

/* For sources whose footprint and radius are no larger than these. */
ELV_API size_t elv_spread_scratch_bytes(int32_t footprint_width, int32_t footprint_height, int32_t radius);

/* For any dab of this radius. */
ELV_API size_t elv_sculpt_scratch_bytes(double radius);

/* For any dab whose area is of the first size, on a map of the second. */
ELV_API size_t elv_sculpt_cliffs_scratch_bytes(int32_t area_width, int32_t area_height, int32_t map_width,
                                               int32_t map_height);

ELV_END

#endif
