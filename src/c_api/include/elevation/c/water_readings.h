/* What a game takes from a water simulation: metres and floats, a mesh and a flow texture, rivers, and wading. Each
 * grid has the size of the water's `depths`, unless it says otherwise. */
#ifndef ELEVATION_C_WATER_READINGS_H
#define ELEVATION_C_WATER_READINGS_H

#include <elevation/c/surface.h>
#include <elevation/c/water.h>

ELV_BEGIN

typedef struct ElvWaterReading {
    float depth;   /* In metres. */
    float surface; /* In metres. NaN where it is dry. */
    float east;    /* Metres a second. */
    float north;
} ElvWaterReading;

/* Each is blended from the four samples around its point. Off the map it is dry. */
ELV_API ElvStatus elv_water_at(ElvContext* context, const ElvWaterSimulation* water,
                               ELV_ARRAY(count) const ElvPoint2* points, size_t count,
                               ELV_ARRAY(count) ElvWaterReading* out);

/* Writes that field of a reading to each grid of floats that is given. In a hole `depth` is NaN. */
ELV_API ElvStatus elv_write_water(ElvContext* context, const ElvWaterSimulation* water,
                                  ELV_OR_NULL const ElvGrid* depth, ELV_OR_NULL const ElvGrid* surface,
                                  ELV_OR_NULL const ElvGrid* east, ELV_OR_NULL const ElvGrid* north,
                                  ELV_OR_NULL const ElvRect* area);

typedef struct ElvFlowTextureOptions {
    uint32_t size;
    uint32_t reserved;
    double full_speed;  /* Metres a second, above 0. */
    double full_depth;  /* Metres, above 0. */
    double least_depth; /* Water thinner than this many metres is drawn dry. */
    ElvRect area;
} ElvFlowTextureOptions;

ELV_API void elv_flow_texture_defaults(ElvFlowTextureOptions* options, uint32_t size);

/* Each uint32_t of `out` is a pixel of an RGBA8 texture. In the order of memory its bytes are the speed east and north,
 * where 128 is still and 255 is `full_speed`; the depth, which is 0 only where it is dry; and foam. */
ELV_API ElvStatus elv_write_flow_texture(ElvContext* context, const ElvWaterSimulation* water, const ElvGrid* out,
                                         ELV_OR_NULL const ElvFlowTextureOptions* options);

typedef struct ElvWaterMeshOptions {
    uint32_t size;
    uint32_t reserved;
    double least_depth;                /* Water thinner than this many metres is drawn dry. */
    ElvRect area;                      /* Areas that share no tile share no triangle, and meet exactly. */
    ELV_OR_NULL const ElvFrame* frame; /* Of the output. */
    size_t reserved_2;
} ElvWaterMeshOptions;

ELV_API void elv_water_mesh_defaults(ElvWaterMeshOptions* options, uint32_t size);

/* Its triangles count as ground. */
ELV_API ElvStatus elv_water_mesh_size(ElvContext* context, const ElvWaterSimulation* water,
                                      ELV_OR_NULL const ElvWaterMeshOptions* options, ElvMeshSize* out);

/* The water's surface, which runs on under the shore. The buffers are as elv_write_mesh takes them. */
ELV_API ElvStatus elv_write_water_mesh(ElvContext* context, const ElvWaterSimulation* water,
                                       ELV_ARRAY(vertex_count) ElvFloat3* positions,
                                       ELV_ARRAY(vertex_count) ELV_OR_NULL ElvFloat3* normals, size_t vertex_count,
                                       ELV_ARRAY(index_count) uint32_t* indices, size_t index_count,
                                       ELV_OR_NULL const ElvWaterMeshOptions* options,
                                       ELV_OR_NULL ElvMeshSize* written);

/* After a step that returned `moved`, mesh again each chunk that meets `out`. */
ELV_API ElvStatus elv_water_mesh_area_of(ElvContext* context, ELV_OR_NULL const ElvRect* moved, ElvRect* out);

/* For elv_reserve: what meshing an area of this many tiles takes. */
ELV_API size_t elv_water_mesh_scratch_bytes(int32_t width, int32_t height);

typedef struct ElvRiverOptions {
    uint32_t size;
    int32_t least_stations; /* From 2. */
    double least_discharge; /* Cubic metres a second, above 0. */
    double least_depth;     /* Metres. Thinner water is the bank. */
} ElvRiverOptions;

/* A place in the middle of a river's current. */
typedef struct ElvRiverStation {
    ElvPoint2 at;
    float surface;   /* In metres. */
    float width;     /* Metres from bank to bank, and at least one cell. */
    float discharge; /* Cubic metres a second. */
    uint32_t reserved;
} ElvRiverStation;

#define ELV_NO_RIVER (-1)

typedef struct ElvRiver {
    uint32_t first; /* Its first station. They run downstream, about a cell apart. */
    uint32_t count;
    int32_t joins; /* The earlier river that its last station lies on, or ELV_NO_RIVER. */
} ElvRiver;

typedef struct ElvRivers ElvRivers;

ELV_API void elv_river_defaults(ElvRiverOptions* options, uint32_t size);

/* The rivers that flow at this moment, the strongest first. */
ELV_API ElvStatus elv_trace_rivers(ElvContext* context, const ElvWaterSimulation* water,
                                   ELV_OR_NULL const ElvRiverOptions* options, ElvRivers** out);
ELV_API ELV_ARRAY(count) const ElvRiver* elv_rivers_list(const ElvRivers* rivers, size_t* count);
ELV_API ELV_ARRAY(count) const ElvRiverStation* elv_rivers_stations(const ElvRivers* rivers, size_t* count);
ELV_API void elv_rivers_destroy(ElvRivers* rivers);

/* How water slows and stops a kind of mover. */
typedef struct ElvWadingOptions {
    uint32_t size;
    int32_t wade_mm;                            /* From this depth it wades: 1 to `swim_mm`. */
    int32_t swim_mm;                            /* From this depth it swims: up to 4,000,000. */
    int32_t swift_mm_per_second;                /* A current this quick counts as deep. From 1. */
    ELV_BITS(ELV_BLOCKED_BY) uint8_t wade_bits; /* Set wherever it is too deep to stay dry. */
    ELV_BITS(ELV_BLOCKED_BY) uint8_t swim_bits; /* Set where it swims. All other bits are left alone. */
    uint8_t wade_weight;                        /* From 1. The weight rises to this just short of `swim_mm`. */
    uint8_t swim_weight;
    uint32_t reserved;
    ElvRect area;        /* Such as what a step returned. */
    ElvGrid dry_weights; /* uint8_t for each tile: the ground's own, which water never lowers. Absent: all ones. */
} ElvWadingOptions;

ELV_API void elv_wading_defaults(ElvWadingOptions* options, uint32_t size);

/* Writes the water into `blocked` and `weights`, which hold a uint8_t for each tile. `dirty` gets the tiles that now
 * differ: none while the water moves within the same classes. */
ELV_API ElvStatus elv_update_wading(ElvContext* context, const ElvWaterSimulation* water,
                                    ELV_OR_NULL const ElvGrid* blocked, ELV_OR_NULL const ElvGrid* weights,
                                    ELV_OR_NULL const ElvWadingOptions* options, ELV_OR_NULL ElvRect* dirty);

ELV_END

#endif
