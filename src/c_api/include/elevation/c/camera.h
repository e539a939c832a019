/* What a camera sees of the map: the pick of every pixel, and the ground in view. */
#ifndef ELEVATION_C_CAMERA_H
#define ELEVATION_C_CAMERA_H

#include <elevation/c/surface.h>

ELV_BEGIN

/* A camera and its picture, in the map's space. Pixel (0, 0) is at the top left, and its middle is at (0.5, 0.5). */
typedef struct ElvCameraView {
    int32_t width; /* In pixels. */
    int32_t height;
    ElvRay corner;        /* Through the picture's top left corner. */
    ElvPoint3 turn_right; /* What one pixel to the right adds to a ray's direction. */
    ElvPoint3 turn_down;
    ElvPoint3 shift_right; /* What it adds to a ray's origin: zero in perspective. */
    ElvPoint3 shift_down;
} ElvCameraView;

/* A camera at the origin of `gaze` that looks along it, with square pixels. `degrees` is the angle from the picture's
 * top to its bottom, above 0 and below 180. `up` must not lie along the gaze, and with none it is +z. */
ELV_API ElvStatus elv_camera_view_perspective(ElvContext* context, const ElvRay* gaze, double degrees, int32_t width,
                                              int32_t height, ELV_OR_NULL const ElvPoint3* up, ElvCameraView* out);

/* Parallel rays, from a picture that is `tiles` high and has the origin of `gaze` at its middle. */
ELV_API ElvStatus elv_camera_view_orthographic(ElvContext* context, const ElvRay* gaze, double tiles, int32_t width,
                                               int32_t height, ELV_OR_NULL const ElvPoint3* up, ElvCameraView* out);

/* The ray through each spot of the picture, such as the mouse's. */
ELV_API ElvStatus elv_camera_view_ray_through(ElvContext* context, const ElvCameraView* view,
                                              ELV_ARRAY(count) const ElvPoint2* spots, size_t count,
                                              ELV_ARRAY(count) ElvRay* out);

typedef struct ElvPickViewOptions {
    uint32_t size;
    uint32_t reserved;
    ElvRect pixels;      /* The part of the picture to write: a thread's band, or a selection box. */
    double max_distance; /* Along each ray, in tiles. */
    ElvRect area;        /* Only the mesh of these tiles is there to be seen. */
} ElvPickViewOptions;

ELV_API void elv_pick_view_defaults(ElvPickViewOptions* options, uint32_t size);

/* Picks the middle of every pixel, into those of the three arrays that are given. Each holds the whole picture, row by
 * row from the top. A depth is in tiles along the gaze. For a miss it is NaN, and the tile is (-1, -1). */
ELV_API ElvStatus elv_pick_view(ElvContext* context, const ElvTerrain* terrain, const ElvPickIndex* index,
                                const ElvCameraView* view, ELV_ARRAY(capacity) ELV_OR_NULL float* depths,
                                ELV_ARRAY(capacity) ELV_OR_NULL ElvTile* tiles,
                                ELV_ARRAY(capacity) ELV_OR_NULL ElvHit* hits, size_t capacity,
                                ELV_OR_NULL const ElvPickViewOptions* options);

/* The ground that a camera has in view, as a polygon on the map. */
typedef struct ElvViewFootprint {
    ElvPoint2 points[20];
    ElvRect bounds; /* Tiles that hold it all. */
    uint32_t count; /* Of its points: 0 if none of the map is in view. */
    uint32_t reserved;
} ElvViewFootprint;

/* Joins the points that the four corners of `pixels` show, or with none those of the picture, and cuts the outline at
 * the map's edge. It is exact on level ground. */
ELV_API ElvStatus elv_view_footprint(ElvContext* context, const ElvTerrain* terrain, const ElvPickIndex* index,
                                     const ElvCameraView* view, ELV_OR_NULL const ElvRect* pixels,
                                     ElvViewFootprint* out);

/* Whether each point lies inside. */
ELV_API ElvStatus elv_view_footprint_contains(ElvContext* context, const ElvViewFootprint* footprint,
                                              ELV_ARRAY(count) const ElvPoint2* points, size_t count,
                                              ELV_ARRAY(count) ELV_BOOL uint8_t* out);

ELV_END

#endif
