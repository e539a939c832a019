/* Level of detail for a heightmap: where to draw one static patch, whose vertex shader reads the heights from a
 * texture. No mesh is ever rebuilt. */
#ifndef ELEVATION_C_LOD_H
#define ELEVATION_C_LOD_H

#include <elevation/c/surface.h>

ELV_BEGIN

/* The half of space where dot(normal, point) + offset >= 0. Zeros hold all of space. */
typedef struct ElvHalfSpace {
    ElvPoint3 normal;
    double offset;
} ElvHalfSpace;

/* What a camera sees, in the map's space. Zeros see everything. */
typedef struct ElvFrustum {
    ElvHalfSpace sides[6];
} ElvFrustum;

/* From the 16 values, row by row, of the matrix that takes a point of the engine to clip space, as matrix x point. Any
 * depth convention works: OpenGL's, Direct3D's, reversed, or with no far plane. */
ELV_API ElvStatus elv_frustum_of_matrix(ElvContext* context, ELV_ARRAY(count) const double* matrix, size_t count,
                                        ELV_OR_NULL const ElvFrame* frame, ElvFrustum* out);

/* For each box from `low` to `high`: 0 only if it is wholly outside one side. */
ELV_API ElvStatus elv_frustum_may_see(ElvContext* context, const ElvFrustum* frustum,
                                      ELV_ARRAY(count) const ElvPoint3* low, ELV_ARRAY(count) const ElvPoint3* high,
                                      size_t count, ELV_ARRAY(count) ELV_BOOL uint8_t* out);

typedef struct ElvLodOptions {
    uint32_t size;
    int32_t patch_quads;    /* Quads along a side of the static patch: a power of two, 2..256. */
    double detail_distance; /* Tiles from the eye that are drawn in full. Each doubling halves the detail. */
    double morph_share;     /* The outer part of each band over which it blends into the next: 0.05..0.9. */
} ElvLodOptions;

ELV_API void elv_lod_defaults(ElvLodOptions* options, uint32_t size);

/* One instance of the static patch, laid out for a GPU buffer. */
typedef struct ElvLodPatch {
    ElvCorner origin;  /* Its south-west corner. */
    int32_t step;      /* Tiles per quad: 1 at full detail, then 2, 4 and so on. */
    float morph_start; /* Tiles from the eye at which its odd vertices begin to slide onto the even ones. */
    float morph_end;   /* Where they arrive. */
} ElvLodPatch;

typedef struct ElvLodTree ElvLodTree;

/* The terrain needs `smooth`, and no levels: cliffs need a mesh. The tree keeps no pointer to it. */
ELV_API ElvStatus elv_lod_tree_create(ElvContext* context, const ElvTerrain* terrain,
                                      ELV_OR_NULL const ElvLodOptions* options, ElvLodTree** out);
ELV_API ElvStatus elv_lod_tree_update(ElvContext* context, ElvLodTree* tree, const ElvTerrain* terrain,
                                      ELV_OR_NULL const ElvRect* dirty);
ELV_API void elv_lod_tree_destroy(ElvLodTree* tree);

/* Room enough for any selection. */
ELV_API size_t elv_lod_tree_max_patches(const ElvLodTree* tree);
ELV_API int32_t elv_lod_tree_patch_quads(const ElvLodTree* tree);

/* Writes the patches that cover the ground in `frustum`, or with none all of it, nearer ones mostly first. */
ELV_API ElvStatus elv_lod_tree_select(ElvContext* context, const ElvLodTree* tree, const ElvPoint3* eye,
                                      ELV_OR_NULL const ElvFrustum* frustum, ELV_ARRAY(capacity) ElvLodPatch* out,
                                      size_t capacity, size_t* written);

/* Where each of a patch's vertices, given as its column and row, is drawn: what the vertex shader computes. Those
 * beyond the map fold onto its edge. z is NaN beside a missing height. */
ELV_API ElvStatus elv_lod_vertex(ElvContext* context, const ElvTerrain* terrain, const ElvLodPatch* patch,
                                 ELV_ARRAY(count) const ElvCorner* vertices, size_t count, const ElvPoint3* eye,
                                 ELV_ARRAY(count) ElvPoint3* out);

ELV_END

#endif
