/* A world as far as the eye sees, in a fixed amount of memory; and hills without end, to fill one with. */
#ifndef ELEVATION_C_HORIZON_H
#define ELEVATION_C_HORIZON_H

#include <elevation/c/lod.h>
#include <elevation/c/world.h>

ELV_BEGIN

typedef struct ElvHills {
    uint32_t size;
    uint32_t reserved;
    uint64_t seed;
    int32_t amplitude;    /* The bound on either side of zero, in tiles; 0 to 65,536. */
    int32_t feature_size; /* The width of the largest hills, in tiles; 4 to 32,768. */
} ElvHills;

ELV_API void elv_hills_defaults(ElvHills* hills, uint32_t size);

/* Writes floats: the height in tiles of every `step`th corner from `origin` on. `step` is 1 to 512, and divides
 * `origin`. A corner's bits depend on its place alone, so pieces meet without a seam. */
ELV_API ElvStatus elv_generate_hills(ElvContext* context, ELV_OR_NULL const ElvHills* hills, const ElvCorner* origin,
                                     int32_t step, const ElvGrid* out);

/* The ground where a world has no page. `fill` writes as elv_generate_hills does, and may call it with the context that
 * is streaming. NaN is no ground. A corner must get the same bits at every step, so sample and do not average. After a
 * failure, such as ELV_BUSY, the next elv_horizon_stream asks again. */
typedef struct ElvHorizonSource {
    void* user;
    ElvStatus (*fill)(void* user, const ElvCorner* origin, int32_t step, const ElvGrid* out);
} ElvHorizonSource;

typedef struct ElvHorizonOptions {
    uint32_t size;
    int32_t patch_quads;    /* Along a side of the static patch: 8, 16, 32 or 64. */
    double distance;        /* All ground nearer than this to the eye is drawn; 1 to 131,072 tiles. */
    double detail_distance; /* Where full detail ends, in tiles. Each doubling halves the detail. */
    double morph_share;     /* The outer part of each band over which it blends into the next: 0.05..0.9. */
} ElvHorizonOptions;

/* Small textures of heights around the eye, and where to draw one static patch. A cliff becomes a slope. */
typedef struct ElvHorizon ElvHorizon;

ELV_API void elv_horizon_defaults(ElvHorizonOptions* options, uint32_t size);

/* Only this allocates, within the context's limits. The function and `user` of a source must outlast the horizon. */
ELV_API ElvStatus elv_horizon_create(ElvContext* context, ELV_OR_NULL const ElvHorizonOptions* options,
                                     ELV_OR_NULL ELV_KEPT const ElvHorizonSource* source, ElvHorizon** out);
ELV_API void elv_horizon_destroy(ElvHorizon* horizon);

/* Moves the eye, shows every change to `world`, and makes the textures that are missing. Each page that it reads, and
 * each texture that it finishes, spends one of `budget`; SIZE_MAX is no limit. Only a bad argument is an error. */
ELV_API ElvStatus elv_horizon_stream(ElvContext* context, ElvHorizon* horizon, ElvWorld* world, const ElvPoint2* eye,
                                     size_t budget, ELV_OR_NULL ElvStreamReport* report, uint32_t size);

typedef struct ElvHorizonChange {
    uint32_t texture;
    ElvRect texels;
} ElvHorizonChange;

/* What to upload again after the last elv_horizon_stream: at most one a texture. They last until the next. */
ELV_API ELV_ARRAY(count) const ElvHorizonChange* elv_horizon_changes(const ElvHorizon* horizon, size_t* count);

/* Forgets all the ground. Call it if the source's has changed, or before passing another world. */
ELV_API void elv_horizon_clear(ElvHorizon* horizon);

/* One instance of the static patch, laid out for a GPU buffer. */
typedef struct ElvHorizonPatch {
    ElvCorner origin;  /* Its south-west corner, in the world. */
    int32_t step;      /* Tiles per quad: 1, 2, 4 and so on to 128. */
    float morph_start; /* The distance from the eye, seen from above, where its odd vertices begin to slide, */
    float morph_end;   /* and where they arrive on the even ones. In tiles. */
    uint32_t texture;
    ElvCorner texel; /* Where in that texture the height of `origin` is. A quad is one texel. */
} ElvHorizonPatch;

/* Writes the patches that cover the ground in `frustum`, or with none all of it, and their number to `written`.
 * elv_horizon_max_patches is always room enough. */
ELV_API ElvStatus elv_horizon_select(ElvContext* context, const ElvHorizon* horizon,
                                     ELV_OR_NULL const ElvFrustum* frustum, ELV_ARRAY(capacity) ElvHorizonPatch* out,
                                     size_t capacity, size_t* written);
ELV_API size_t elv_horizon_max_patches(const ElvHorizon* horizon);
ELV_API int32_t elv_horizon_patch_quads(const ElvHorizon* horizon);

/* Where each vertex of a selected patch is drawn, row by row from the south, so `count` is the square of one more than
 * its quads. z is NaN where there is no ground. */
ELV_API ElvStatus elv_horizon_vertices(ElvContext* context, const ElvHorizon* horizon, const ElvHorizonPatch* patch,
                                       ELV_ARRAY(count) ElvPoint3* out, size_t count);

/* The first of the drawn triangles that each ray meets. After a bad ray the earlier ones stay written. */
ELV_API ElvStatus elv_horizon_pick(ElvContext* context, const ElvHorizon* horizon, ELV_ARRAY(count) const ElvRay* rays,
                                   size_t count, ELV_ARRAY(count) ElvHit* out,
                                   ELV_OR_NULL const ElvPickOptions* options);

#define ELV_HORIZON_TEXTURE_SIDE 131 /* In texels: 128 quads, and one more on each side. */

/* A view of one layer of an R32F array, only to be read, that lasts as long as the horizon: a float for each
 * height, in tiles. */
ELV_API ElvStatus elv_horizon_texture(ElvContext* context, const ElvHorizon* horizon, uint32_t index, ElvGrid* out);
ELV_API uint32_t elv_horizon_texture_count(const ElvHorizon* horizon);

/* Nearer than this to the eye every corner is drawn where it lies, so a page can be drawn as a mesh instead. */
ELV_API double elv_horizon_exact_distance(const ElvHorizon* horizon);

ELV_END

#endif
