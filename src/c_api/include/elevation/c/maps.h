/* Maps that the library owns: generated, decoded and encoded. */
#ifndef ELEVATION_C_MAPS_H
#define ELEVATION_C_MAPS_H

#include <elevation/c/basics.h>

ELV_BEGIN

typedef struct ElvMap ElvMap;

enum {
    ELV_SYMMETRY_NONE = 0,
    ELV_SYMMETRY_MIRROR_X = 1,
    ELV_SYMMETRY_MIRROR_Y = 2,
    ELV_SYMMETRY_MIRROR_XY = 3,
    ELV_SYMMETRY_DIAGONAL = 4,
    ELV_SYMMETRY_ROTATE2 = 5,
    ELV_SYMMETRY_ROTATE4 = 6,
    ELV_SYMMETRY_DIHEDRAL = 7
};

typedef struct ElvGenerateOptions {
    uint32_t size;
    uint32_t version; /* Of the generator. */
    uint64_t seed;
    int32_t width;
    int32_t height;
    ELV_ONE_OF(ELV_SYMMETRY) int32_t symmetry;
    int32_t players; /* 0: four for MIRROR_XY, ROTATE4 and DIHEDRAL, and otherwise two. */
    int32_t expansions;
    int32_t levels;
    int32_t ramp_share; /* Percent. */
    int32_t ramp_width;
    int32_t smooth_amplitude_256ths; /* In 1/256 tile. */
    int32_t smooth_feature_size;
    int32_t unit_side; /* Of the largest unit, which can then walk between all starts and expansions; 1..32. */
    uint32_t reserved;
} ElvGenerateOptions;

ELV_API void elv_generate_defaults(ElvGenerateOptions* options, uint32_t size);
ELV_API ElvStatus elv_generate(ElvContext* context, ELV_OR_NULL const ElvGenerateOptions* options, ElvMap** out);

/* The limits on what this context generates and decodes: by default 16,384 tiles a side and 4 GiB. */
ELV_API ElvStatus elv_set_limits(ElvContext* context, int32_t longest_side, uint64_t max_bytes);

/* A map that holds a copy of each grid of `terrain`. */
ELV_API ElvStatus elv_map_create(ElvContext* context, const ElvTerrain* terrain, ElvMap** out);

enum {
    ELV_LAYER_LEVEL = 1,
    ELV_LAYER_RAMP = 2,
    ELV_LAYER_SMOOTH = 4,
    ELV_LAYER_BLOCKED = 8,
    ELV_LAYER_HOLES = 16,
    ELV_LAYER_SIGHT_BLOCKERS = 32,
    ELV_LAYER_UNBUILDABLE = 64
};

/* A flat map of `width` x `height` tiles, within the context's limits, with these layers all zero. */
ELV_API ElvStatus elv_map_create_empty(ElvContext* context, int32_t width, int32_t height,
                                       ELV_BITS(ELV_LAYER) uint32_t layers, ElvMap** out);

/* Makes those of `layers` that are absent, as zeros. No edit allocates, so call this once for the layers that edits
 * will write, and take views afterwards. */
ELV_API ElvStatus elv_map_add_layers(ElvContext* context, ElvMap* map, ELV_BITS(ELV_LAYER) uint32_t layers);

/* A deep copy, with all that came with the map. */
ELV_API ElvStatus elv_map_clone(ElvContext* context, const ElvMap* map, ElvMap** out);

/* From the bytes of an .elev file, and back. */
ELV_API ElvStatus elv_decode_elev(ElvContext* context, ELV_ARRAY(count) const void* bytes, size_t count, ElvMap** out);
ELV_API ElvStatus elv_encode_elev(ElvContext* context, const ElvMap* map, ElvBytes** out);

/* The pixel of a picture that lies at the map's (0, 0). With the first, the top of the picture is north. */
enum { ELV_IMAGE_ORIGIN_BOTTOM_LEFT = 0, ELV_IMAGE_ORIGIN_TOP_LEFT = 1 };

enum {
    ELV_RAMP_RULE_AUTOMATIC = 0,
    ELV_RAMP_RULE_CORNER_FLAGS = 1,
    ELV_RAMP_RULE_SLOPES = 2,
    ELV_RAMP_RULE_PATHING = 3
};

typedef struct ElvW3eOptions {
    uint32_t size;
    ELV_ONE_OF(ELV_RAMP_RULE) int32_t ramp_rule;
    ELV_BOOL int32_t dense_levels; /* Non-zero: levels are renumbered from 0, with no gaps. */
} ElvW3eOptions;

ELV_API void elv_w3e_defaults(ElvW3eOptions* options, uint32_t size);

/* From a Warcraft III terrain. `wpm` may be null. */
ELV_API ElvStatus elv_decode_w3e(ElvContext* context, ELV_ARRAY(w3e_count) const void* w3e, size_t w3e_count,
                                 ELV_ARRAY(wpm_count) ELV_OR_NULL const void* wpm, size_t wpm_count,
                                 ELV_OR_NULL const ElvW3eOptions* options, ElvMap** out);

ELV_API void elv_map_destroy(ElvMap* map);

/* Fills `out`, whose sizeof is `size`, with the map's own grids. They last as long as the map, and may be written.
 * One that the map lacks, as a generated map lacks `blocked` and `holes`, has null `data`: point it at your own. */
ELV_API ElvStatus elv_map_terrain(ElvContext* context, ElvMap* map, ElvTerrain* out, uint32_t size);

typedef struct ElvSite {
    ElvTile tile;
    int32_t player;
} ElvSite;

ELV_API ELV_ARRAY(count) const ElvSite* elv_map_starts(const ElvMap* map, size_t* count);
ELV_API ELV_ARRAY(count) const ElvSite* elv_map_expansions(const ElvMap* map, size_t* count);

/* Each replaces the map's sites with a copy of these, which lie on the map. Players count from 0, and the starts are
 * one a player, in their order. What the two calls above returned is then stale. */
ELV_API ElvStatus elv_map_set_starts(ElvContext* context, ElvMap* map, ELV_ARRAY(count) const ElvSite* starts,
                                     size_t count);
ELV_API ElvStatus elv_map_set_expansions(ElvContext* context, ElvMap* map, ELV_ARRAY(count) const ElvSite* expansions,
                                         size_t count);

/* The width of a tile in metres, or 0. */
ELV_API double elv_map_cell_size(const ElvMap* map);

/* A tile's true length from west to east over that from south to north: below 1 in a grid of degrees. */
ELV_API double elv_map_cell_aspect(const ElvMap* map);
ELV_API ElvStatus elv_map_set_cell_size(ElvContext* context, ElvMap* map, double cell_size, double cell_aspect);

/* As in ElvTerrain. Both are above 0. Take views again afterwards. */
ELV_API ElvStatus elv_map_set_scales(ElvContext* context, ElvMap* map, float tier_height, float smooth_scale);

/* The height of the sea, in tiles. NaN: the map has none. */
ELV_API double elv_map_sea_level(const ElvMap* map);
ELV_API ElvStatus elv_map_set_sea_level(ElvContext* context, ElvMap* map, double sea_level);

/* What lockstep peers compare. */
ELV_API ElvStatus elv_state_hash(ElvContext* context, const ElvTerrain* terrain, uint64_t* out);

/* The first tile, row by row from the south, at which two maps of one size differ in something that the hash covers.
 * (-1, -1) if they agree. */
ELV_API ElvStatus elv_first_difference(ElvContext* context, const ElvTerrain* a, const ElvTerrain* b, ElvTile* out);

ELV_END

#endif
