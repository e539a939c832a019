/* Where a map lies on Earth, new maps from parts of it, and data of your own in its file. */
#ifndef ELEVATION_C_PLACES_H
#define ELEVATION_C_PLACES_H

#include <elevation/c/formats.h>
#include <elevation/c/storage.h>

ELV_BEGIN

/* Corner (x, y) is at (west + x * step_x, south + y * step_y), in metres, feet or degrees, as `system` says. */
typedef struct ElvGeoreference {
    uint32_t size;
    uint32_t reserved;
    double west;
    double south;
    double step_x; /* Above 0, or 0 if the map has no place. */
    double step_y;
    ELV_ARRAY(system_count) const uint8_t* system; /* Well-known text in UTF-8, with no final zero. Empty if unknown. */
    size_t system_count;
} ElvGeoreference;

ELV_API void elv_georeference_defaults(ElvGeoreference* georeference, uint32_t size);

/* The text lasts until the map's place is next set. Setting copies it, and null removes the place. */
ELV_API ElvStatus elv_map_georeference(ElvContext* context, const ElvMap* map, ElvGeoreference* out, uint32_t size);
ELV_API ElvStatus elv_map_set_georeference(ElvContext* context, ElvMap* map,
                                           ELV_OR_NULL const ElvGeoreference* georeference);

/* The same for one of a world file's maps, 0..1023, with its elv_map_cell_aspect. The text lasts until a place is next
 * read from that file. A new place counts from the next commit. */
ELV_API ElvStatus elv_world_file_place(ElvContext* context, ElvPageStorage* file, int32_t map, ElvGeoreference* out,
                                       uint32_t size, ELV_OR_NULL double* cell_aspect);
ELV_API ElvStatus elv_world_file_set_place(ElvContext* context, ElvPageStorage* file, int32_t map,
                                           ELV_OR_NULL const ElvGeoreference* georeference, double cell_aspect);

/* The tiles of `area` as a map of their own, bit for bit. Like the next call, it keeps the map's place on Earth and
 * leaves out its chunks, each with a warning. */
ELV_API ElvStatus elv_crop_map(ElvContext* context, const ElvMap* map, const ElvRect* area,
                               ELV_OR_NULL ElvWarnings* warnings, ElvMap** out);

typedef struct ElvResampleOptions {
    uint32_t size;
    ELV_BOOL int32_t has_extent; /* Otherwise the new map covers all of the old one. */
    ElvPoint2 south_west;        /* Of the ground that the new map covers, in the old one's tiles. */
    ElvPoint2 north_east;
} ElvResampleOptions;

ELV_API void elv_resample_defaults(ElvResampleOptions* options, uint32_t size);

/* The same ground in `width` x `height` tiles. Slopes and heights in metres stay as they were, and cliffs stay sheer.
 */
ELV_API ElvStatus elv_resample_map(ElvContext* context, const ElvMap* map, int32_t width, int32_t height,
                                   ELV_OR_NULL const ElvResampleOptions* options, ELV_OR_NULL ElvWarnings* warnings,
                                   ElvMap** out);

/* A chunk is any bytes under a tag of 4 characters, which travel in a map's .elev file. Tags in capitals are the
 * library's, so give yours a lower-case letter. The first call copies a chunk, or is ELV_NOT_FOUND. */
ELV_API ElvStatus elv_find_chunk(ElvContext* context, const ElvMap* map, const char* tag, ElvBytes** out);
ELV_API ElvStatus elv_set_chunk(ElvContext* context, ElvMap* map, const char* tag, ELV_ARRAY(count) const void* payload,
                                size_t count);
ELV_API ElvStatus elv_remove_chunk(ElvContext* context, ElvMap* map, const char* tag);

ELV_END

#endif
