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
                                        ELV_OR_NULL const ElvRect* dirty);
ELV_API void elv_pick_index_destroy(ElvPickIndex* index);
ELV_API size_t elv_pick_index_memory_bytes(const ElvPickIndex* index);

typedef struct ElvPickOptions {
    uint32_t size;
    uint32_t reserved;
    double max_distance; /* In tiles. */
    ElvRect area;

    /* For a batch in which rays that follow each other run close together, as the pixels of small squares of a screen
     * do. They then share their work, and the last bits of a hit may depend on its neighbours. */
    ELV_BOOL int32_t coherent;
    uint32_t reserved_2;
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
ELV_API ElvStatus elv_rays_to_engine(ElvContext* context, ELV_OR_NULL const ElvFrame* frame,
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
    float cell_aspect;                 /* A tile's length from west to east over that from south to north. */
    ELV_BOOL int32_t uvs;              /* Whether elv_mesh_create makes texture coordinates. */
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

/* The ground's run from (0, 0) at the map's south-west corner to (1, 1) at its north-east. A wall's are in tiles. */
typedef struct ElvUv {
    float u, v;
} ElvUv;

ELV_API ElvStatus elv_write_mesh_with_uvs(ElvContext* context, const ElvTerrain* terrain,
                                          ELV_ARRAY(vertex_count) ElvFloat3* positions,
                                          ELV_ARRAY(vertex_count) ELV_OR_NULL ElvFloat3* normals,
                                          ELV_ARRAY(vertex_count) ELV_OR_NULL ElvUv* uvs, size_t vertex_count,
                                          ELV_ARRAY(index_count) uint32_t* indices, size_t index_count,
                                          ELV_OR_NULL const ElvMeshOptions* options, ELV_OR_NULL ElvMeshSize* written);

/* The tiles whose triangles or normals an edit to `dirty` may have changed: mesh each chunk that meets them again. */
ELV_API ElvStatus elv_mesh_area_of(ElvContext* context, ELV_OR_NULL const ElvRect* dirty, ElvRect* out);

/* A mesh that owns its memory, for exporters and colliders. It is made within the context's limits. */
typedef struct ElvMesh ElvMesh;

ELV_API ElvStatus elv_mesh_create(ElvContext* context, const ElvTerrain* terrain,
                                  ELV_OR_NULL const ElvMeshOptions* options, ElvMesh** out);
ELV_API void elv_mesh_destroy(ElvMesh* mesh);

/* These last as long as the mesh. A triangle has three indices. */
ELV_API ELV_ARRAY(count) const ElvFloat3* elv_mesh_positions(const ElvMesh* mesh, size_t* count);
ELV_API ELV_ARRAY(count) const ElvFloat3* elv_mesh_normals(const ElvMesh* mesh, size_t* count);
ELV_API ELV_ARRAY(count) const ElvUv* elv_mesh_uvs(const ElvMesh* mesh, size_t* count);
ELV_API ELV_ARRAY(count) const uint32_t* elv_mesh_indices(const ElvMesh* mesh, size_t* count);

/* So many come first, and the rest are walls. */
ELV_API size_t elv_mesh_ground_triangles(const ElvMesh* mesh);

/* The sides and the floor that make any mesh of terrain watertight, in the space and winding of `frame`: a wall from
 * each open edge down to `floor_height`, which is in tiles on the map. The result's ground triangles are the floor. */
ELV_API ElvStatus elv_close_sides(ElvContext* context, ELV_ARRAY(vertex_count) const ElvFloat3* positions,
                                  size_t vertex_count, ELV_ARRAY(index_count) const uint32_t* indices,
                                  size_t index_count, double floor_height, ELV_OR_NULL const ElvFrame* frame,
                                  ElvMesh** out);

ELV_END

#endif
