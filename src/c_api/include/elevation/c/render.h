/* What a GPU needs to draw the ground: the patch for level of detail, and textures of normals and holes. */
#ifndef ELEVATION_C_RENDER_H
#define ELEVATION_C_RENDER_H

#include <elevation/c/ground.h>
#include <elevation/c/lod.h>

ELV_BEGIN

typedef struct ElvPatchVertex {
    uint16_t column;
    uint16_t row;
} ElvPatchVertex;

/* The one grid that every patch is drawn with, as an instance. Upload it once. */
typedef struct ElvPatchMesh ElvPatchMesh;

/* `patch_quads` is that of the tree or horizon. Triangles face up once their vertices are in `frame`. */
ELV_API ElvStatus elv_patch_mesh_create(ElvContext* context, int32_t patch_quads, ELV_OR_NULL const ElvFrame* frame,
                                        ElvPatchMesh** out);
ELV_API void elv_patch_mesh_destroy(ElvPatchMesh* mesh);

/* Row by row from the south; and three a triangle. */
ELV_API ELV_ARRAY(count) const ElvPatchVertex* elv_patch_mesh_vertices(const ElvPatchMesh* mesh, size_t* count);
ELV_API ELV_ARRAY(count) const uint32_t* elv_patch_mesh_indices(const ElvPatchMesh* mesh, size_t* count);

/* The vertex shader, step for step: writes where each vertex of `mesh` is drawn for one patch, in the map's space. */
ELV_API ElvStatus elv_place_patch(ElvContext* context, const ElvTerrain* terrain, const ElvPatchMesh* mesh,
                                  const ElvLodPatch* patch, const ElvPoint3* eye, ELV_ARRAY(count) ElvFloat3* out,
                                  size_t count);

/* Writes the normals of the tiles in `area` as RGB10A2, a uint32_t each: east, north and up from the lowest bits, and
 * then two that are set where there is ground. In a shader a normal is (texel.rgb * 1023.0 - 512.0) / 511.0. `out` has
 * a value for each tile, or if the terrain has no levels it may have one for each corner. */
ELV_API ElvStatus elv_bake_normals(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* out,
                                   ELV_OR_NULL const ElvRect* area);

/* Follows an edit to the tiles of `dirty`. `written` gets the tiles to upload again. */
ELV_API ElvStatus elv_update_normals(ElvContext* context, const ElvTerrain* terrain, ELV_OR_NULL const ElvRect* dirty,
                                     const ElvGrid* out, ELV_OR_NULL ElvRect* written);

/* What to give elv_reserve, for either call on an area of this size. */
ELV_API size_t elv_bake_normals_scratch_bytes(int32_t width, int32_t height);

/* Where there is no ground, as an R8 texture with mipmaps that a fragment shader discards by. */
typedef struct ElvHoleMask ElvHoleMask;

/* `levels` is the number of mipmaps, 1..12; 8 suits most maps. */
ELV_API ElvStatus elv_hole_mask_create(ElvContext* context, const ElvTerrain* terrain, int32_t levels,
                                       ElvHoleMask** out);
ELV_API ElvStatus elv_hole_mask_update(ElvContext* context, ElvHoleMask* mask, const ElvTerrain* terrain,
                                       ELV_OR_NULL const ElvRect* dirty, ELV_OR_NULL ElvRect* written);
ELV_API void elv_hole_mask_destroy(ElvHoleMask* mask);
ELV_API int32_t elv_hole_mask_levels(const ElvHoleMask* mask);

/* A view of one mipmap, only to be read, that lasts as long as the mask: uint8_t, 0 only where all of a texel's tiles
 * have ground, and 255 only where none has. */
ELV_API ElvStatus elv_hole_mask_texels(ElvContext* context, const ElvHoleMask* mask, int32_t level, ElvGrid* out);

/* The texels of a mipmap that hold some tiles: what to upload after an update. */
ELV_API ElvStatus elv_hole_mask_texels_over(ElvContext* context, const ElvHoleMask* mask, const ElvRect* tiles,
                                            int32_t level, ElvRect* out);

enum { ELV_HOLE_COVER_NONE = 0, ELV_HOLE_COVER_SOME = 1, ELV_HOLE_COVER_ALL = 2 };

/* How much of each area has no ground. Skip a patch that is all hole, and draw one with none without discarding. */
ELV_API ElvStatus elv_hole_mask_cover(ElvContext* context, const ElvHoleMask* mask,
                                      ELV_ARRAY(count) const ElvRect* areas, size_t count,
                                      ELV_ARRAY(count) ELV_ONE_OF(ELV_HOLE_COVER) uint8_t* out);

ELV_END

#endif
