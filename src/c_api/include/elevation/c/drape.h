/* Shadows, decals and lines, laid on the ground so that no part floats or sinks. */
#ifndef ELEVATION_C_DRAPE_H
#define ELEVATION_C_DRAPE_H

#include <elevation/c/surface.h>

ELV_BEGIN

typedef struct ElvDrapeOptions {
    uint32_t size;
    uint32_t reserved;
    double lift;                       /* Tiles above the ground, so that the two do not fight in the depth buffer. */
    ELV_OR_NULL const ElvFrame* frame; /* The space and winding of the output. The input is always in the map's. */
    size_t reserved_2;
} ElvDrapeOptions;

ELV_API void elv_drape_defaults(ElvDrapeOptions* options, uint32_t size);

/* An outline seen from above: convex, and in either direction. Its corners have the texture coordinates (0, 0), (1, 0),
 * (1, 1) and (0, 1), in that order. */
typedef struct ElvQuad {
    ElvPoint2 corners[4];
} ElvQuad;

typedef struct ElvDrapedVertex {
    ElvPoint3 position;
    ElvFloat3 normal; /* Of the ground's triangle. */
    float u, v;
    uint32_t reserved;
} ElvDrapedVertex;

/* Cuts a quad along the mesh's edges, and writes three vertices for each triangle. Walls, holes and what lies off the
 * map get nothing. `written` gets the number of vertices. */
ELV_API ElvStatus elv_drape_quad(ElvContext* context, const ElvTerrain* terrain, const ElvQuad* quad,
                                 ELV_ARRAY(capacity) ElvDrapedVertex* out, size_t capacity,
                                 ELV_OR_NULL const ElvDrapeOptions* options, size_t* written);

/* The number of vertices that elv_drape_quad writes. */
ELV_API ElvStatus elv_draped_quad_size(ElvContext* context, const ElvTerrain* terrain, const ElvQuad* quad,
                                       ELV_OR_NULL const ElvDrapeOptions* options, size_t* out);

/* Writes both ends of each segment of the line through `points`. It runs straight up and down walls, and breaks off at
 * holes and at the map's edge. For a ring, end with the first point. `written` gets the number of ends. */
ELV_API ElvStatus elv_drape_line(ElvContext* context, const ElvTerrain* terrain,
                                 ELV_ARRAY(count) const ElvPoint2* points, size_t count,
                                 ELV_ARRAY(capacity) ElvPoint3* out, size_t capacity,
                                 ELV_OR_NULL const ElvDrapeOptions* options, size_t* written);

/* The number of ends that elv_drape_line writes. */
ELV_API ElvStatus elv_draped_line_size(ElvContext* context, const ElvTerrain* terrain,
                                       ELV_ARRAY(count) const ElvPoint2* points, size_t count,
                                       ELV_OR_NULL const ElvDrapeOptions* options, size_t* out);

ELV_END

#endif
