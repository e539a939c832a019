/* Where a streamed world keeps its pages: in a file, in memory, or behind calls of your own. */
#ifndef ELEVATION_C_STORAGE_H
#define ELEVATION_C_STORAGE_H

#include <elevation/c/basics.h>

ELV_BEGIN

#define ELV_PAGE_SIDE 128           /* Tiles. */
#define ELV_COARSE_LEVELS 7         /* A coarse page of level 1 to this stands for 2 x 2 to 128 x 128 pages. */
#define ELV_MAX_STORED_BYTES 347400 /* The most that this version stores under one key. */

/* A page is named by a key, and every uint32_t is one. `map` is 0..1023, and `x` and `y` are -1024..1023, in pages. */
ELV_API ElvStatus elv_page_key_create(ElvContext* context, int32_t map, int32_t x, int32_t y, uint32_t* out);
ELV_API ElvStatus elv_page_key_containing(ElvContext* context, int32_t map, const ElvTile* tile, uint32_t* out);
ELV_API int32_t elv_page_key_map(uint32_t key);
ELV_API int32_t elv_page_key_x(uint32_t key);
ELV_API int32_t elv_page_key_y(uint32_t key);

/* What the numbers in a world's pages mean. */
typedef struct ElvWorldScale {
    uint32_t size;
    uint32_t reserved;
    float tier_height;  /* Tiles per level. */
    float smooth_scale; /* Tiles per unit of height. */
    double cell_size;   /* The width of a tile in metres, or 0. */
} ElvWorldScale;

ELV_API void elv_world_scale_defaults(ElvWorldScale* scale, uint32_t size);

/* Bytes by key and level, which carry their own version and checksum. Level 0 is a page. Any other is a coarse page,
 * named by its south-west page, from which a horizon draws distant ground. Those are made from the pages, so any may be
 * thrown away.
 *
 * It is for one thread at a time, with its worlds. They keep it alive, so it may be destroyed before them. */
typedef struct ElvPageStorage ElvPageStorage;

/* An engine's own archive, database or server. A call that fails must change nothing. */
typedef struct ElvPageCallbacks {
    uint32_t size;
    ELV_BOOL int32_t keeps_coarse_pages; /* Otherwise `level` is always 0. */
    void* user;

    /* Point queries call this, so it must be quick. */
    ELV_BOOL int32_t (*contains)(void* user, uint32_t key, int32_t level);

    /* Sets `count` to the length of the bytes last written, and copies them to `out` if they fit. Storage that fetches
     * in the background returns ELV_BUSY, and the next elv_world_stream asks again. */
    ElvStatus (*read)(void* user, uint32_t key, int32_t level, ELV_ARRAY(capacity) void* out, size_t capacity,
                      size_t* count);

    /* Leave these three null for storage that is only read. The last makes all that the others did permanent, or none.
     */
    ElvStatus (*write)(void* user, uint32_t key, int32_t level, ELV_ARRAY(count) const void* bytes, size_t count);
    ElvStatus (*erase)(void* user, uint32_t key, int32_t level);
    ElvStatus (*commit)(void* user);
} ElvPageCallbacks;

ELV_API void elv_page_callbacks_defaults(ElvPageCallbacks* callbacks, uint32_t size);

/* The functions and `user` must last until the storage and all its worlds are destroyed. */
ELV_API ElvStatus elv_page_storage_create(ElvContext* context, ELV_KEPT const ElvPageCallbacks* callbacks,
                                          ELV_OR_NULL const ElvWorldScale* scale, ElvPageStorage** out);

/* It allocates as pages are written, and a commit does nothing. To keep it, list its pages and read each. */
ELV_API ElvStatus elv_page_storage_create_in_memory(ElvContext* context, ELV_OR_NULL const ElvWorldScale* scale,
                                                    ElvPageStorage** out);

/* It commits nothing. A file closes once its worlds are destroyed too. */
ELV_API void elv_page_storage_destroy(ElvPageStorage* storage);

ELV_API ElvStatus elv_page_storage_scale(ElvContext* context, const ElvPageStorage* storage, ElvWorldScale* out,
                                         uint32_t size);

/* Writes the keys of one level, in order, for a file or memory. `found` gets their number. */
ELV_API ElvStatus elv_page_storage_pages(ElvContext* context, const ElvPageStorage* storage, int32_t level,
                                         ELV_ARRAY(capacity) uint32_t* out, size_t capacity, size_t* found);

/* For copying pages from one storage to another, which has no world yet. Whoever replaces or erases a page so must also
 * erase the coarse pages over it. */
ELV_API ElvStatus elv_page_storage_read(ElvContext* context, ElvPageStorage* storage, uint32_t key, int32_t level,
                                        ELV_ARRAY(capacity) void* out, size_t capacity, size_t* found);
ELV_API ElvStatus elv_page_storage_write(ElvContext* context, ElvPageStorage* storage, uint32_t key, int32_t level,
                                         ELV_ARRAY(count) const void* bytes, size_t count);
ELV_API ElvStatus elv_page_storage_erase(ElvContext* context, ElvPageStorage* storage, uint32_t key, int32_t level);
ELV_API ElvStatus elv_page_storage_commit(ElvContext* context, ElvPageStorage* storage);

/* Reads one page, or coarse page, and tests it as loading would. */
ELV_API ElvStatus elv_validate_page(ElvContext* context, ElvPageStorage* storage, uint32_t key, int32_t level);

enum { ELV_FILE_ACCESS_READ = 0, ELV_FILE_ACCESS_WRITE = 1 };

typedef struct ElvWorldFileOptions {
    uint32_t size;
    ELV_ONE_OF(ELV_FILE_ACCESS) int32_t access; /* One writer or any number of readers. Anyone else gets ELV_BUSY. */
    uint64_t mapped_bytes;                      /* How much of the file is mapped at once. */
    ELV_BOOL int32_t appears_at_commit;         /* A new file is not there until its first commit. */
    uint32_t reserved;
} ElvWorldFileOptions;

ELV_API void elv_world_file_defaults(ElvWorldFileOptions* options, uint32_t size);

/* Storage in one memory-mapped file. After a crash or a full disk it opens as one commit left it. Creating one never
 * replaces another. Paths are UTF-8, and their copies are the only memory that is not from the context's allocator. */
ELV_API ElvStatus elv_world_file_create(ElvContext* context, const char* path, ELV_OR_NULL const ElvWorldScale* scale,
                                        ELV_OR_NULL const ElvWorldFileOptions* options, ElvPageStorage** out);
ELV_API ElvStatus elv_world_file_open(ElvContext* context, const char* path,
                                      ELV_OR_NULL const ElvWorldFileOptions* options, ElvPageStorage** out);

/* Gives a file's free space back to the disk. Changes that are not yet committed make it ELV_BUSY. */
ELV_API ElvStatus elv_world_file_compact(ElvContext* context, ElvPageStorage* file);

/* How many commits have changed a file since it was made. 0 for other storage. */
ELV_API uint64_t elv_world_file_commit_count(const ElvPageStorage* file);

ELV_END

#endif
