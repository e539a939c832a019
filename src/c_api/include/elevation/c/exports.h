/* Bytes for other programs: grids, heightmaps, meshes and contours. */
#ifndef ELEVATION_C_EXPORTS_H
#define ELEVATION_C_EXPORTS_H

#include <elevation/c/formats.h>
#include <elevation/c/ground.h>
#include <elevation/c/surface.h>

ELV_BEGIN

typedef struct ElvAscOptions {
    uint32_t size;
    ELV_ONE_OF(ELV_AT) int32_t placement; /* Of the values. */
    double cell_size;
    double cell_size_y; /* From south to north. NaN: the same. Not every tool reads another. */
    double missing;     /* The value in a grid of integers that means no data. NaN: none. */
    ElvPoint2 origin;   /* Where the map's south-west corner lies in the file's coordinates. */
} ElvAscOptions;

ELV_API void elv_asc_defaults(ElvAscOptions* options, uint32_t size);

/* An ESRI ASCII grid, from float, uint8_t, uint16_t, uint32_t or int32_t. Every value reads back exactly. */
ELV_API ElvStatus elv_encode_asc(ElvContext* context, const ElvGrid* values, ELV_OR_NULL const ElvAscOptions* options,
                                 ElvBytes** out);

/* The range that loses least of some floats in 16 bits. */
ELV_API ElvStatus elv_range_for_16_bits(ElvContext* context, const ElvGrid* heights, ElvHeightRange* out);

/* Floats as unsigned 16-bit samples, little-endian, in the grid's order. A height outside the range is an error. */
ELV_API ElvStatus elv_encode_r16(ElvContext* context, const ElvGrid* heights, const ElvHeightRange* range,
                                 ElvBytes** out);

/* Wavefront OBJ, with the groups "ground" and "walls". */
ELV_API ElvStatus elv_encode_obj(ElvContext* context, const ElvMesh* mesh, ElvBytes** out);

enum { ELV_UP_AXIS_Y = 0, ELV_UP_AXIS_Z = 1 };

/* Binary glTF 2.0, of a mesh in the axes of the map, which has z up, or of Godot or OGRE, which have y. */
ELV_API ElvStatus elv_encode_glb(ElvContext* context, const ElvMesh* mesh, ELV_ONE_OF(ELV_UP_AXIS) int32_t up,
                                 ElvBytes** out);

typedef struct ElvSvgOptions {
    uint32_t size;
    uint32_t reserved;
    double pixels_per_tile;
    double major_interval; /* Contours at its multiples are drawn heavier. 0: none are. */
    double major_base;     /* The height that those multiples count from. */
} ElvSvgOptions;

ELV_API void elv_svg_defaults(ElvSvgOptions* options, uint32_t size);

/* A drawing of contours on a map of `width` x `height` tiles, north up. */
ELV_API ElvStatus elv_encode_svg(ElvContext* context, const ElvContours* contours, int32_t width, int32_t height,
                                 ELV_OR_NULL const ElvSvgOptions* options, ElvBytes** out);

typedef struct ElvGeoJsonOptions {
    uint32_t size;
    uint32_t reserved;
    double cell_size; /* The width of a tile in the file's coordinates. */
    ElvPoint2 origin; /* Where the map's south-west corner lies in them. */
} ElvGeoJsonOptions;

ELV_API void elv_geojson_defaults(ElvGeoJsonOptions* options, uint32_t size);

/* A LineString for each contour, with its height in the property "elevation". It names no coordinate system. */
ELV_API ElvStatus elv_encode_geojson(ElvContext* context, const ElvContours* contours,
                                     ELV_OR_NULL const ElvGeoJsonOptions* options, ElvBytes** out);

ELV_END

#endif
