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
} ElvGenerateOptions;

ELV_API void elv_generate_defaults(ElvGenerateOptions* options, uint32_t size);
ELV_API ElvStatus elv_generate(ElvContext* context, ELV_OR_NULL const ElvGenerateOptions* options, ElvMap** out);

/* The limits on what this context generates and decodes: by default 16,384 tiles a side and 4 GiB. */
ELV_API ElvStatus elv_set_limits(ElvContext* context, int32_t longest_side, uint64_t max_bytes);

/* A map that holds a copy of each grid of `terrain`. */
ELV_API ElvStatus elv_map_create(ElvContext* context, const ElvTerrain* terrain, ElvMap** out);

/* From the bytes of an .elev file, and back. */
ELV_API ElvStatus elv_decode_elev(ElvContext* context, ELV_ARRAY(count) const void* bytes, size_t count, ElvMap** out);
ELV_API ElvStatus elv_encode_elev(ElvContext* context, const ElvMap* map, ElvBytes** out);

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

/* The width of a tile in metres, or 0. */
ELV_API double elv_map_cell_size(const ElvMap* map);

/* What lockstep peers compare. */
ELV_API ElvStatus elv_state_hash(ElvContext* context, const ElvTerrain* terrain, uint64_t* out);

ELV_END

#endif
