/* Heights, picks and meshes, and the way to an engine's axes. */
#ifndef ELEVATION_C_SURFACE_H
#define ELEVATION_C_SURFACE_H

#include <elevation/c/basics.h>

ELV_BEGIN

enum { ELV_FOOTING_GROUND = 0, ELV_FOOTING_HOLE = 1, ELV_FOOTING_OFF_MAP = 2, ELV_FOOTING_NOT_LOADED = 3 };

typedef struct ElvHeight {
    float z; /* NaN unless there is ground. */
    ELV_ONE_OF(ELV_FOOTING) uint8_t footing;
    uint8_t reserved[3];
} ElvHeight;

ELV_API ElvStatus elv_heights_at(ElvContext* context, const ElvTerrain* terrain,
                                 ELV_ARRAY(count) const ElvPoint2* points, size_t count,
                                 ELV_ARRAY(count) ElvHeight* out);
ELV_API ElvStatus elv_normals_at(ElvContext* context, const ElvTerrain* terrain,
                                 ELV_ARRAY(count) const ElvPoint2* points, size_t count,
                                 ELV_ARRAY(count) ElvFloat3* out);

typedef struct ElvRay {
    ElvPoint3 origin;
    ElvPoint3 direction; /* Of any length but zero. */
} ElvRay;

enum { ELV_HIT_MISS = 0, ELV_HIT_GROUND = 1, ELV_HIT_WALL = 2, ELV_HIT_UNDERGROUND = 3 };

typedef struct ElvHit {
    ElvPoint3 point;
    double distance; /* In tiles. */
    ElvTile tile;
    ElvFloat3 normal;
    ELV_ONE_OF(ELV_HIT) uint8_t kind;
    ELV_BOOL uint8_t from_behind;
    uint8_t reserved[2];
} ElvHit;

typedef struct ElvPickIndex ElvPickIndex;

ELV_API ElvStatus elv_pick_index_create(ElvContext* context, const ElvTerrain* terrain, ElvPickIndex** out);
ELV_API ElvStatus elv_pick_index_update(ElvContext* context, ElvPickIndex* index, const ElvTerrain* terrain,
                                        const ElvRect* dirty);
ELV_API void elv_pick_index_destroy(ElvPickIndex* index);

typedef struct ElvPickOptions {
    uint32_t size;
    uint32_t reserved;
    double max_distance; /* In tiles. */
    ElvRect area;
} ElvPickOptions;

ELV_API void elv_pick_defaults(ElvPickOptions* options, uint32_t size);
ELV_API ElvStatus elv_pick(ElvContext* context, const ElvTerrain* terrain, const ElvPickIndex* index,
                           ELV_ARRAY(count) const ElvRay* rays, size_t count, ELV_ARRAY(count) ElvHit* out,
                           ELV_OR_NULL const ElvPickOptions* options);

enum { ELV_AXES_MAP = 0, ELV_AXES_UNREAL = 1, ELV_AXES_UNITY = 2, ELV_AXES_GODOT = 3, ELV_AXES_OGRE = 4 };

/* An engine's axes, winding, scale and origin. Null is the map's own. */
typedef struct ElvFrame {
    uint32_t size;
    ELV_ONE_OF(ELV_AXES) int32_t axes;
    double tile_size; /* Engine units per tile. 0: 100 for Unreal, and otherwise 1. */
    ElvPoint3 origin; /* Where the map's (0, 0, 0) lies in the engine. */
} ElvFrame;

ELV_API void elv_frame_defaults(ElvFrame* frame, uint32_t size);

/* Each converts in place. */
ELV_API ElvStatus elv_rays_to_map(ElvContext* context, ELV_OR_NULL const ElvFrame* frame,
                                  ELV_ARRAY(count) ELV_IN_OUT ElvRay* rays, size_t count);
ELV_API ElvStatus elv_points_to_map(ElvContext* context, ELV_OR_NULL const ElvFrame* frame,
                                    ELV_ARRAY(count) ELV_IN_OUT ElvPoint3* points, size_t count);
ELV_API ElvStatus elv_points_to_engine(ElvContext* context, ELV_OR_NULL const ElvFrame* frame,
                                       ELV_ARRAY(count) ELV_IN_OUT ElvPoint3* points, size_t count);
ELV_API ElvStatus elv_normals_to_map(ElvContext* context, ELV_OR_NULL const ElvFrame* frame,
                                     ELV_ARRAY(count) ELV_IN_OUT ElvFloat3* normals, size_t count);
ELV_API ElvStatus elv_normals_to_engine(ElvContext* context, ELV_OR_NULL const ElvFrame* frame,
                                        ELV_ARRAY(count) ELV_IN_OUT ElvFloat3* normals, size_t count);

/* The ground's triangles come first, and then the walls'. */
typedef struct ElvMeshSize {
    size_t vertices;
    size_t ground_triangles;
    size_t wall_triangles;
} ElvMeshSize;

typedef struct ElvMeshOptions {
    uint32_t size;
    uint32_t reserved;
    ElvRect area;
    ELV_OR_NULL const ElvFrame* frame; /* Of the output. */
} ElvMeshOptions;

ELV_API void elv_mesh_defaults(ElvMeshOptions* options, uint32_t size);
ELV_API ElvStatus elv_mesh_size(ElvContext* context, const ElvTerrain* terrain,
                                ELV_OR_NULL const ElvMeshOptions* options, ElvMeshSize* out);

/* The buffers have room for `vertex_count` and `index_count` values. `normals` and `written` may be null. */
ELV_API ElvStatus elv_write_mesh(ElvContext* context, const ElvTerrain* terrain,
                                 ELV_ARRAY(vertex_count) ElvFloat3* positions,
                                 ELV_ARRAY(vertex_count) ELV_OR_NULL ElvFloat3* normals, size_t vertex_count,
                                 ELV_ARRAY(index_count) uint32_t* indices, size_t index_count,
                                 ELV_OR_NULL const ElvMeshOptions* options, ELV_OR_NULL ElvMeshSize* written);

/* The tiles whose triangles or normals an edit to `dirty` may have changed: mesh each chunk that meets them again. */
ELV_API ElvStatus elv_mesh_area_of(ElvContext* context, const ElvRect* dirty, ElvRect* out);

ELV_END

#endif
