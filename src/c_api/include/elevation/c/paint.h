/* Materials on the ground: the brush, weights for a shader, and paint in a map's file. */
#ifndef ELEVATION_C_PAINT_H
#define ELEVATION_C_PAINT_H

#include <elevation/c/ground.h>

ELV_BEGIN

/* It moves one material's weight towards `goal`. The others on a tile share the rest. */
typedef struct ElvPaintBrush {
    uint32_t size;
    uint8_t material;
    uint8_t goal;                    /* Less than ELV_PAINT_TOTAL leaves a thin coat, and 0 erases. */
    uint8_t under;                   /* What shows where `material` lay alone and is thinned. */
    ELV_BOOL uint8_t stop_at_cliffs; /* Paint runs down a ramp and never over a cliff. */
    double radius;                   /* In tiles. */
    double softness;                 /* 0 is sharp, and 1 soft. */
    double rate;                     /* The share of ELV_PAINT_TOTAL that the weight moves in a second. */
    double seconds;
    uint32_t dab_number; /* As in ElvBrush. */
    uint32_t reserved;
    ElvConfines within;
} ElvPaintBrush;

ELV_API void elv_paint_brush_defaults(ElvPaintBrush* brush, uint32_t size);

/* As elv_sculpt, on the ground's `paint`. It needs no heights. */
ELV_API ElvStatus elv_paint_material(ElvContext* context, const ElvGround* ground, const ElvPaintBrush* brush,
                                     ELV_ARRAY(count) const ElvPoint2* centres, size_t count,
                                     ELV_OR_NULL ElvHistory* history, ELV_OR_NULL ElvRect* dirty);

/* What to give elv_reserve, for any dab of this radius. */
ELV_API size_t elv_paint_material_scratch_bytes(double radius);

/* Writes a material's share of the ground at each point, from 0 to 1, blended as a shader should. With a `terrain`, no
 * colour bleeds over its cliffs. Here and below, `paint` holds an ElvPaint for each tile. */
ELV_API ElvStatus elv_paint_shares_at(ElvContext* context, const ElvGrid* paint,
                                      ELV_ARRAY(count) const ElvPoint2* points, size_t count, uint8_t material,
                                      ELV_OR_NULL const ElvTerrain* terrain, ELV_ARRAY(count) float* out);

/* Writes a uint32_t for each tile of `area`, an RGBA8 texture: the weights of the four materials that are the bytes of
 * `materials`, the lowest first. */
ELV_API ElvStatus elv_bake_splat_map(ElvContext* context, const ElvGrid* paint, uint32_t materials, const ElvGrid* out,
                                     ELV_OR_NULL const ElvRect* area);

/* Puts paint among what elv_encode_elev writes for a map, and reads it back into a grid of the map's size.
 * ELV_NOT_FOUND if the map has none. */
ELV_API ElvStatus elv_store_paint(ElvContext* context, ElvMap* map, const ElvGrid* paint);
ELV_API ElvStatus elv_load_paint(ElvContext* context, const ElvMap* map, const ElvGrid* out);

ELV_END

#endif
