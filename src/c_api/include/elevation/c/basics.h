/* What every part of the C interface shares: statuses, the context, coordinates and grids. */
#ifndef ELEVATION_C_BASICS_H
#define ELEVATION_C_BASICS_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(ELEVATION_C_BUILDING)
#define ELV_API __declspec(dllexport)
#elif defined(_WIN32)
#define ELV_API __declspec(dllimport)
#else
#define ELV_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define ELV_BEGIN extern "C" {
#define ELV_END }
#else
#define ELV_BEGIN
#define ELV_END
#endif

/* What a pointer or a number means, for readers and for programs that write bindings. A pointer with none of these
 * points to one value, or is text. They compile to nothing. */
#ifndef ELV_ARRAY
#define ELV_ARRAY(count) /* To `count` values, or bytes if it is a `void*`. It may be null if there are none. */
#define ELV_OR_NULL      /* It may be null. */
#define ELV_LENT         /* To a handle that another owns. It lasts as long as its owner: do not destroy it. */
#define ELV_IN_OUT /* To what the call reads and then changes. Other values that are not const are only written. */
#define ELV_KEPT   /* To what a handle goes on using after the call, so it must outlive that handle. */
#define ELV_REMADE /* To a handle whose grids the call may free or move: take views of them again. */
#define ELV_ONE_OF(prefix) /* One of the constants whose names begin so. */
#define ELV_BITS(prefix)   /* Any of them, joined with `|`. */
#define ELV_BOOL           /* Zero for no. The library writes 1 for yes. */
#endif

ELV_BEGIN

/* A call that fills an array of yours takes its `capacity`, and too little is ELV_SIZE_MISMATCH. If it has `found`,
 * that gets the list's length even then, and a `capacity` of 0 only counts. If it has `written`, a call of its own
 * tells how much room it needs. */

typedef int32_t ElvStatus;
enum {
    ELV_OK = 0,
    ELV_INVALID_ARGUMENT = 1,
    ELV_SIZE_MISMATCH = 2,
    ELV_TOO_LARGE = 3,
    ELV_OUT_OF_MEMORY = 4,
    ELV_CORRUPT = 5,
    ELV_UNSUPPORTED = 6,
    ELV_AMBIGUOUS = 7,
    ELV_IMPOSSIBLE = 8,
    ELV_NOT_FOUND = 9,
    ELV_IO = 10,
    ELV_BUSY = 11
};

typedef struct ElvTile {
    int32_t x, y;
} ElvTile;

/* Corner (x, y) is the south-west corner of tile (x, y). */
typedef struct ElvCorner {
    int32_t x, y;
} ElvCorner;

/* The tiles with x in [x0, x1) and y in [y0, y1). */
typedef struct ElvRect {
    int32_t x0, y0, x1, y1;
} ElvRect;

/* In tiles: x east, y north, z up. */
typedef struct ElvPoint2 {
    double x, y;
} ElvPoint2;

typedef struct ElvPoint3 {
    double x, y, z;
} ElvPoint3;

typedef struct ElvFloat3 {
    float x, y, z;
} ElvFloat3;

/* A position in space that lockstep peers can share, in 1/256 tile. The middle of tile x is at 256 x + 128. */
typedef struct ElvFinePoint {
    int32_t x_256ths, y_256ths, z_256ths;
} ElvFinePoint;

enum {
    ELV_TYPE_UINT8 = 1,
    ELV_TYPE_UINT32 = 2,
    ELV_TYPE_FLOAT = 3,
    ELV_TYPE_UINT16 = 4,
    ELV_TYPE_INT16 = 5,
    ELV_TYPE_INT32 = 6,
    ELV_TYPE_PAINT = 7 /* ElvPaint. */
};

/* A view of rows that someone else owns. Each use says what type they must hold. With null `data` it is absent,
 * and otherwise it needs its width, height and type. */
typedef struct ElvGrid {
    void* data;    /* The first value of the south row. */
    int32_t width; /* In values: one more than the map's tiles, for corners. */
    int32_t height;
    ptrdiff_t stride; /* In values, from one row to the next one north. It may be negative; 0 means `width`. */
    ELV_ONE_OF(ELV_TYPE) int32_t type;
    uint32_t reserved;
} ElvGrid;

enum { ELV_BLOCKED_BY_CLIFF_FACE = 1, ELV_BLOCKED_BY_OBSTACLE = 2, ELV_BLOCKED_BY_WATER = 4, ELV_BLOCKED_BY_HOLE = 8 };

/* A view of a map: your own arrays, or those of an ElvMap. Any grid may be absent. Steps, distances, regions and sight
 * read the integers alone. */
typedef struct ElvTerrain {
    uint32_t size;
    int32_t width; /* In tiles. */
    int32_t height;
    ELV_BITS(ELV_BLOCKED_BY) uint32_t stops; /* The bits of `blocked` that stop this kind of mover. */
    float tier_height;                       /* Tiles per level. */
    float smooth_scale;                      /* Tiles per unit of `smooth`. */
    ElvGrid level;                           /* uint8_t. */
    ElvGrid ramp;                            /* uint8_t, non-zero on ramps. */
    ElvGrid blocked;                         /* uint8_t, the ELV_BLOCKED_BY bits and four of your own. */
    ElvGrid smooth;                          /* float, at corners. NaN is a hole. */
    ElvGrid centres;                         /* float. */
    ElvGrid holes;                           /* uint8_t. */
    ElvGrid sight_blockers;                  /* uint8_t, non-zero under trees or smoke. */
    ElvGrid unbuildable;                     /* uint8_t, non-zero where nothing may be built. */
} ElvTerrain;

ELV_API void elv_terrain_defaults(ElvTerrain* terrain, uint32_t size);

/* Such as "0.1.0". */
ELV_API const char* elv_version(void);

typedef struct ElvAllocator {
    void* user;
    void* (*allocate)(void* user, size_t size, size_t alignment); /* Returns null to refuse. */
    void (*deallocate)(void* user, void* memory, size_t size, size_t alignment);
} ElvAllocator;

/* Scratch memory, a back end and the last error. Keep one for each thread. What is made through a context takes its
 * memory from that context's allocator, and may outlive the context. */
typedef struct ElvContext ElvContext;

/* `allocator` may be null. Returns null if there is no memory. */
ELV_API ELV_OR_NULL ElvContext* elv_context_create(ELV_OR_NULL const ElvAllocator* allocator);
ELV_API void elv_context_destroy(ElvContext* context);

/* Why the last failed call failed, in UTF-8. It lasts until the next failure. */
ELV_API const char* elv_error_message(const ElvContext* context);

/* "scalar", "sse2", "avx2", "avx512", "neon" or "wasm". */
ELV_API const char* elv_backend(const ElvContext* context);
ELV_API ElvStatus elv_set_backend(ElvContext* context, const char* name);

/* Takes scratch memory ahead of time. Otherwise it grows on first use. */
ELV_API ElvStatus elv_reserve(ElvContext* context, size_t bytes);

/* Bytes that the library wrote, for you to store. */
typedef struct ElvBytes ElvBytes;

ELV_API ELV_ARRAY(count) const void* elv_bytes_data(const ElvBytes* bytes, size_t* count);
ELV_API void elv_bytes_destroy(ElvBytes* bytes);

ELV_END

#endif
