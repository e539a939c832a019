/* For a 2D or isometric renderer: cliff lips, autotile codes, the order of drawing, and shaded relief. */
#ifndef ELEVATION_C_SPRITES_H
#define ELEVATION_C_SPRITES_H

#include <elevation/c/movement.h>

ELV_BEGIN

/* Writes uint8_t: the ELV_EXIT bit of each side on which the tile tops a wall. A diagonal's bit marks a corner where a
 * wall turns: the tile across it lies lower, and neither side has a lip. */
ELV_API ElvStatus elv_bake_lips(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* out,
                                ELV_OR_NULL const ElvRect* area);

/* Each update here follows an edit to the tiles of `dirty`. `written` gets the tiles that it wrote again. */
ELV_API ElvStatus elv_update_lips(ElvContext* context, const ElvTerrain* terrain, ELV_OR_NULL const ElvRect* dirty,
                                  const ElvGrid* out, ELV_OR_NULL ElvRect* written);

/* One of the mesh's walls, for drawing each cliff as deep as it is. */
typedef struct ElvLip {
    ElvPoint2 from; /* With the higher tile on the left, on the way to `to`. */
    ElvPoint2 to;
    float top[3];  /* Heights at `from`, half way and `to`, in tiles. */
    float foot[3]; /* Beside a ramp it may meet the top at either end. */
    ElvFloat3 normal;
    ELV_BOOL uint8_t exists; /* Without a wall, all is zero. */
    uint8_t reserved[3];
} ElvLip;

/* The wall that each tile tops on one side. There is never one off the map, or for a diagonal. */
ELV_API ElvStatus elv_lip_at(ElvContext* context, const ElvTerrain* terrain, ELV_ARRAY(count) const ElvTile* tiles,
                             size_t count, ELV_ONE_OF(ELV_DIRECTION) int32_t side, ELV_ARRAY(count) ElvLip* out);

/* A tile takes one of so many sprites, by the neighbours that it merges with. Code 0 is a tile alone, and the last one
 * merges all round. */
#define ELV_AUTOTILE_COUNT 47

/* The neighbours that each code stands for: the key to arranging a sheet of sprites. The table lasts for ever. */
ELV_API ELV_ARRAY(count) ELV_BITS(ELV_EXIT) const uint8_t* elv_autotile_neighbours(size_t* count);

/* The code for each of the 256 bytes of ELV_EXIT bits. The table lasts for ever. */
ELV_API ELV_ARRAY(count) const uint8_t* elv_autotile_codes(size_t* count);

/* The codes of a terrace's tiles, uint8_t. A tile merges wherever it has no lip. Off the map the code is 0. */
ELV_API ElvStatus elv_autotile_at(ElvContext* context, const ElvTerrain* terrain, ELV_ARRAY(count) const ElvTile* tiles,
                                  size_t count, ELV_ARRAY(count) uint8_t* out);
ELV_API ElvStatus elv_bake_autotiles(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* out,
                                     ELV_OR_NULL const ElvRect* area);
ELV_API ElvStatus elv_update_autotiles(ElvContext* context, const ElvTerrain* terrain, ELV_OR_NULL const ElvRect* dirty,
                                       const ElvGrid* out, ELV_OR_NULL ElvRect* written);

/* The same for a grid of water, creep, roads or ground types, uint8_t. A tile merges with those that agree with it in
 * `bits`, and past the map's edge. */
ELV_API ElvStatus elv_autotile_at_from_kinds(ElvContext* context, const ElvGrid* kinds, uint8_t bits,
                                             ELV_ARRAY(count) const ElvTile* tiles, size_t count,
                                             ELV_ARRAY(count) uint8_t* out);
ELV_API ElvStatus elv_bake_autotiles_from_kinds(ElvContext* context, const ElvGrid* kinds, uint8_t bits,
                                                const ElvGrid* out, ELV_OR_NULL const ElvRect* area);
ELV_API ElvStatus elv_update_autotiles_from_kinds(ElvContext* context, const ElvGrid* kinds, uint8_t bits,
                                                  ELV_OR_NULL const ElvRect* dirty, const ElvGrid* out,
                                                  ELV_OR_NULL ElvRect* written);

/* What is drawn within one row of tiles, first to last. Any other number up to 255 may go between or after these. */
enum {
    ELV_DEPTH_LAYER_GROUND = 0, /* A tile's top, and the cliff that hangs from it. */
    ELV_DEPTH_LAYER_DECAL = 64, /* Creep, shadows and selection rings. */
    ELV_DEPTH_LAYER_STANDING = 128
};

/* Sprites drawn from the lowest key to the highest hide each other as they should. Give each the spot of its base that
 * is nearest the camera. `camera` is the side that the map is seen from: south for a view with north up, or a diagonal
 * for an isometric one. */
ELV_API ElvStatus elv_depth_key(ElvContext* context, ELV_ARRAY(count) const ElvFinePoint* bases, size_t count,
                                ELV_ONE_OF(ELV_DEPTH_LAYER) int32_t layer, ELV_ONE_OF(ELV_DIRECTION) int32_t camera,
                                ELV_ARRAY(count) uint64_t* out);

typedef struct ElvHillshadeOptions {
    uint32_t size;
    float ambient;           /* The brightness of what faces away: 0 to 1. */
    ElvPoint3 towards_sun;   /* Of any length but zero. By default, the north-west. */
    ElvRect area;            /* The tiles to write. */
    int32_t pixels_per_tile; /* Along each side: 1 to 256. */
    uint32_t reserved;
} ElvHillshadeOptions;

ELV_API void elv_hillshade_defaults(ElvHillshadeOptions* options, uint32_t size);

/* Writes uint8_t: the brightness of the ground seen from above, from 0 for black and for holes to 255 for facing the
 * sun. `out` is the map's size times `pixels_per_tile`. */
ELV_API ElvStatus elv_hillshade(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* out,
                                ELV_OR_NULL const ElvHillshadeOptions* options);
ELV_API ElvStatus elv_update_hillshade(ElvContext* context, const ElvTerrain* terrain, ELV_OR_NULL const ElvRect* dirty,
                                       const ElvGrid* out, ELV_OR_NULL const ElvHillshadeOptions* options,
                                       ELV_OR_NULL ElvRect* written);

/* The brightness, from 0 to 1, of each unit normal: for walls and sprites in the same light. */
ELV_API ElvStatus elv_brightness(ElvContext* context, ELV_ARRAY(count) const ElvFloat3* normals, size_t count,
                                 ELV_ARRAY(count) float* out, ELV_OR_NULL const ElvHillshadeOptions* options);

ELV_END

#endif
