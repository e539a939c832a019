/* Sight and fog of war: integers only. */
#ifndef ELEVATION_C_SIGHT_H
#define ELEVATION_C_SIGHT_H

#include <elevation/c/basics.h>

ELV_BEGIN

/* Radii and biases are in 1/256 tile. */
#define ELV_SIGHT_UNIT 256

enum { ELV_VIEWER_FLYING = 1 }; /* It sees the plain disc. */

typedef struct ElvViewer {
    ElvTile tile;
    int32_t radius_256ths;
    ELV_BITS(ELV_VIEWER) uint32_t flags; /* The other bits must be zero. */
    uint32_t reserved;
} ElvViewer;

typedef struct ElvSightOptions {
    uint32_t size;
    int32_t bias_down_256ths; /* Range gained for each level that a tile lies below the viewer. */
    int32_t bias_up_256ths;   /* Range lost for each level above. */
    int32_t max_gain_256ths;
    int32_t max_loss_256ths;
} ElvSightOptions;

ELV_API void elv_sight_defaults(ElvSightOptions* options, uint32_t size);

/* Sets each uint8_t that any viewer sees to 1, and clears none. */
ELV_API ElvStatus elv_reveal(ElvContext* context, const ElvTerrain* terrain, ELV_ARRAY(count) const ElvViewer* viewers,
                             size_t count, const ElvGrid* visible, ELV_OR_NULL const ElvSightOptions* options,
                             ELV_OR_NULL const ElvRect* area);

/* The same with a bit a tile. A row has (width + 63) / 64 words, and tile x is bit x % 64 of its word x / 64. */
ELV_API ElvStatus elv_reveal_bits(ElvContext* context, const ElvTerrain* terrain,
                                  ELV_ARRAY(count) const ElvViewer* viewers, size_t count,
                                  ELV_ARRAY(word_count) ELV_IN_OUT uint64_t* words, size_t word_count,
                                  ELV_OR_NULL const ElvSightOptions* options, ELV_OR_NULL const ElvRect* area);

/* How far each viewer sees tiles that lie `drop` levels below it, or above if that is negative, in 1/256 tile. Below 0
 * it sees none of them. */
ELV_API ElvStatus elv_sight_range(ElvContext* context, ELV_ARRAY(count) const ElvViewer* viewers, size_t count,
                                  int32_t drop, ELV_ARRAY(count) int64_t* out,
                                  ELV_OR_NULL const ElvSightOptions* options);

/* Whether each viewer sees its tile: that is within range, and not behind one of the terrain's sight blockers. */
ELV_API ElvStatus elv_sees(ElvContext* context, const ElvTerrain* terrain, ELV_ARRAY(count) const ElvViewer* viewers,
                           ELV_ARRAY(count) const ElvTile* tiles, size_t count, ELV_ARRAY(count) ELV_BOOL uint8_t* out,
                           ELV_OR_NULL const ElvSightOptions* options);

/* Writes 1 or 0 for each pair: whether the terrain leaves the line between them clear. The heights of the two ends
 * above their tiles are in 1/256 level. */
ELV_API ElvStatus elv_line_of_sight(ElvContext* context, const ElvTerrain* terrain,
                                    ELV_ARRAY(count) const ElvTile* from, ELV_ARRAY(count) const ElvTile* to,
                                    size_t count, uint16_t eye_256ths, uint16_t target_256ths,
                                    ELV_ARRAY(count) ELV_BOOL uint8_t* out);

enum { ELV_SIGHT_BIASED = 0, ELV_SIGHT_NEVER_UPWARD = 1, ELV_SIGHT_OCCLUDED = 2 };
enum { ELV_VISIBILITY_HIDDEN = 0, ELV_VISIBILITY_EXPLORED = 1, ELV_VISIBILITY_VISIBLE = 2 };

typedef struct ElvFogOptions {
    uint32_t size;
    int32_t teams;
    ELV_ONE_OF(ELV_SIGHT) int32_t mode;
    uint16_t eye_256ths; /* For ELV_SIGHT_OCCLUDED. */
    uint16_t target_256ths;
} ElvFogOptions;

typedef struct ElvFog ElvFog;

ELV_API void elv_fog_defaults(ElvFogOptions* options, uint32_t size);
ELV_API ElvStatus elv_fog_create(ElvContext* context, const ElvTerrain* terrain,
                                 ELV_OR_NULL const ElvFogOptions* options, ELV_OR_NULL const ElvSightOptions* sight,
                                 ElvFog** out);
ELV_API void elv_fog_destroy(ElvFog* fog);

/* Makes room for this many viewers, so that adding them allocates nothing. */
ELV_API ElvStatus elv_fog_reserve(ElvContext* context, ElvFog* fog, size_t viewers);

/* Each fills `out`, whose sizeof is `size`, with what the fog was made with. */
ELV_API ElvStatus elv_fog_options(ElvContext* context, const ElvFog* fog, ElvFogOptions* out, uint32_t size);
ELV_API ElvStatus elv_fog_sight_options(ElvContext* context, const ElvFog* fog, ElvSightOptions* out, uint32_t size);

/* These four take their viewers in order, and stop at the first that fails. The message gives its index. */
ELV_API ElvStatus elv_fog_add(ElvContext* context, ElvFog* fog, int32_t team, ELV_ARRAY(count) const ElvViewer* viewers,
                              size_t count, ELV_ARRAY(count) uint64_t* ids);
ELV_API ElvStatus elv_fog_move(ElvContext* context, ElvFog* fog, ELV_ARRAY(count) const uint64_t* ids,
                               ELV_ARRAY(count) const ElvTile* to, size_t count);
ELV_API ElvStatus elv_fog_change(ElvContext* context, ElvFog* fog, ELV_ARRAY(count) const uint64_t* ids,
                                 ELV_ARRAY(count) const ElvViewer* viewers, size_t count);
ELV_API ElvStatus elv_fog_remove(ElvContext* context, ElvFog* fog, ELV_ARRAY(count) const uint64_t* ids, size_t count);

/* Reads viewers back, and stops in the same way. A stale id is ELV_NOT_FOUND. */
ELV_API ElvStatus elv_fog_viewer(ElvContext* context, const ElvFog* fog, ELV_ARRAY(count) const uint64_t* ids,
                                 size_t count, ELV_ARRAY(count) ElvViewer* out);

/* Marks an area as explored, as for a game that starts with the terrain known. */
ELV_API ElvStatus elv_fog_explore(ElvContext* context, ElvFog* fog, int32_t team, ELV_OR_NULL const ElvRect* area);

/* Follows an edit to the levels or the sight blockers of `dirty`. */
ELV_API ElvStatus elv_fog_update(ElvContext* context, ElvFog* fog, const ElvTerrain* terrain,
                                 ELV_OR_NULL const ElvRect* dirty);

/* One way: allies call it twice. */
ELV_API ElvStatus elv_fog_share_sight(ElvContext* context, ElvFog* fog, int32_t from_team, int32_t to_team,
                                      ELV_BOOL int32_t shared);

/* Writes ELV_VISIBILITY_HIDDEN, ELV_VISIBILITY_EXPLORED or ELV_VISIBILITY_VISIBLE for each tile. */
ELV_API ElvStatus elv_fog_visibility(ElvContext* context, const ElvFog* fog, int32_t team,
                                     ELV_ARRAY(count) const ElvTile* tiles, size_t count,
                                     ELV_ARRAY(count) ELV_ONE_OF(ELV_VISIBILITY) uint8_t* out);

/* The byte that a fog texture holds for each visibility: by default 0, 128 and 255. */
typedef struct ElvFogShades {
    uint32_t size;
    uint8_t hidden;
    uint8_t explored;
    uint8_t visible;
    uint8_t reserved;
} ElvFogShades;

ELV_API void elv_fog_shades_defaults(ElvFogShades* shades, uint32_t size);

/* Writes uint8_t, for a texture. */
ELV_API ElvStatus elv_fog_write(ElvContext* context, const ElvFog* fog, int32_t team, const ElvGrid* out,
                                ELV_OR_NULL const ElvFogShades* shades, ELV_OR_NULL const ElvRect* area);

ELV_API ElvStatus elv_fog_save(ElvContext* context, const ElvFog* fog, ElvBytes** out);
ELV_API ElvStatus elv_fog_restore(ElvContext* context, ELV_ARRAY(count) const void* bytes, size_t count,
                                  const ElvTerrain* terrain, ElvFog** out);

/* For rolling back: the whole fog, as bytes for this process only. A snapshot takes elv_fog_snapshot_bytes, which grows
 * with the most viewers held at once. It can be restored to any fog of the same size and options, which then gives out
 * the same ids again. Bytes after it are ignored. */
ELV_API size_t elv_fog_snapshot_bytes(const ElvFog* fog);
ELV_API ElvStatus elv_fog_snapshot(ElvContext* context, const ElvFog* fog, ELV_ARRAY(capacity) void* out,
                                   size_t capacity);
ELV_API ElvStatus elv_fog_restore_snapshot(ElvContext* context, ElvFog* fog, ELV_ARRAY(count) const void* snapshot,
                                           size_t count);

ELV_END

#endif
