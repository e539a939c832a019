/* Maps and heightmaps from the bytes of their files. Read the bytes with your engine, and decode those. */
#ifndef ELEVATION_C_FORMATS_H
#define ELEVATION_C_FORMATS_H

#include <elevation/c/maps.h>

ELV_BEGIN

enum {
    ELV_RAW_SAMPLE_AUTOMATIC = 0,
    ELV_RAW_SAMPLE_UINT8 = 1,
    ELV_RAW_SAMPLE_UINT16 = 2,
    ELV_RAW_SAMPLE_INT16 = 3,
    ELV_RAW_SAMPLE_FLOAT32 = 4
};
enum { ELV_BYTE_ORDER_AUTOMATIC = 0, ELV_BYTE_ORDER_LITTLE = 1, ELV_BYTE_ORDER_BIG = 2 };
enum { ELV_DECIMAL_MARK_AUTOMATIC = 0, ELV_DECIMAL_MARK_POINT = 1, ELV_DECIMAL_MARK_COMMA = 2 };
enum { ELV_CELL_UNIT_AUTOMATIC = 0, ELV_CELL_UNIT_METRES = 1, ELV_CELL_UNIT_FEET = 2, ELV_CELL_UNIT_DEGREES = 3 };

/* The heights that the two ends of a scale stand for. Where it is optional, NaN in both is none. */
typedef struct ElvHeightRange {
    double low;
    double high;
} ElvHeightRange;

/* What a file does not say about itself, and what to do with it. Each decoder takes the fields that concern it, and the
 * context's limits. The message of ELV_AMBIGUOUS names the field that settles it. */
typedef struct ElvReadOptions {
    uint32_t size;

    /* Warcraft III maps. */
    ELV_ONE_OF(ELV_RAMP_RULE) int32_t ramp_rule;
    ELV_BOOL int32_t dense_levels; /* Levels are renumbered from 0, with no gaps. */
    ELV_BOOL int32_t trees;        /* They block walking and sight. */

    /* PGM: the pixel that becomes sample (0, 0). */
    ELV_ONE_OF(ELV_IMAGE_ORIGIN) int32_t image_origin;

    /* Files with no header. */
    int32_t raw_width; /* In samples. Zeros: the file must be square. */
    int32_t raw_height;
    ELV_ONE_OF(ELV_RAW_SAMPLE) int32_t raw_sample;
    ELV_ONE_OF(ELV_BYTE_ORDER) int32_t raw_byte_order;
    ELV_BOOL int32_t raw_north_first;

    /* ESRI ASCII grids. */
    ELV_ONE_OF(ELV_DECIMAL_MARK) int32_t decimal_mark;

    /* Every heightmap. */
    ELV_ONE_OF(ELV_CELL_UNIT) int32_t cell_unit; /* Of the file's cell size. */
    double no_data;                              /* A height that means "missing". NaN: none but the file's own. */
    double cell_size;                            /* Metres between samples. 0: the file's. */
    ElvHeightRange range;                        /* For black and white, or else the lowest and highest. Optional. */
    ELV_BOOL int32_t fill_gaps;
    ELV_BOOL int32_t square_cells; /* Oblong cells are resampled to their shorter side. */
    int32_t resample_width;        /* A new size in samples. Zeros: the file's. */
    int32_t resample_height;
} ElvReadOptions;

ELV_API void elv_read_defaults(ElvReadOptions* options, uint32_t size);

/* What the calls that were given it had to leave out of a map, and why. A call that fails adds none. */
typedef struct ElvWarnings ElvWarnings;

ELV_API ElvStatus elv_warnings_create(ElvContext* context, ElvWarnings** out);
ELV_API void elv_warnings_destroy(ElvWarnings* warnings);
ELV_API size_t elv_warnings_count(const ElvWarnings* warnings);

/* ELV_OK and "" if there is no such warning. The text lasts until the warnings next change. */
ELV_API ElvStatus elv_warnings_status(const ElvWarnings* warnings, size_t index);
ELV_API const char* elv_warnings_message(const ElvWarnings* warnings, size_t index);
ELV_API void elv_warnings_clear(ElvWarnings* warnings);

/* The files of a Warcraft III map, each named war3map with this extension. All but the first may be empty. */
typedef struct ElvWarcraftFiles {
    uint32_t size;
    uint32_t reserved;
    ELV_ARRAY(w3e_count) const void* w3e; /* The terrain and its water. */
    size_t w3e_count;
    ELV_ARRAY(wpm_count) const void* wpm; /* The baked pathing. */
    size_t wpm_count;
    ELV_ARRAY(w3i_count) const void* w3i; /* The players and their starts. */
    size_t w3i_count;
    ELV_ARRAY(doo_count) const void* doo; /* Trees and other doodads. */
    size_t doo_count;
    ELV_ARRAY(w3b_count) const void* w3b; /* The map's own kinds of tree. */
    size_t w3b_count;
} ElvWarcraftFiles;

ELV_API void elv_warcraft_files_defaults(ElvWarcraftFiles* files, uint32_t size);

/* Any file but the first that cannot be read is left out, with a warning. */
ELV_API ElvStatus elv_decode_warcraft(ElvContext* context, const ElvWarcraftFiles* files,
                                      ELV_OR_NULL const ElvReadOptions* options, ELV_OR_NULL ElvWarnings* warnings,
                                      ElvMap** out);

/* The .map of Moving AI's pathfinding benchmarks. */
ELV_API ElvStatus elv_decode_moving_ai(ElvContext* context, ELV_ARRAY(count) const void* bytes, size_t count,
                                       ELV_OR_NULL const ElvReadOptions* options, ElvMap** out);

/* From ESRI ASCII grids of one size, which hold 0 to 255. The last two may be empty. */
ELV_API ElvStatus elv_decode_asc_tiers(ElvContext* context, ELV_ARRAY(level_count) const void* level,
                                       size_t level_count, ELV_ARRAY(ramp_count) const void* ramp, size_t ramp_count,
                                       ELV_ARRAY(blocked_count) const void* blocked, size_t blocked_count,
                                       ELV_OR_NULL const ElvReadOptions* options, ElvMap** out);

/* The samples of a heightmap file, and what the file says about them. */
typedef struct ElvHeightmap ElvHeightmap;

/* An ESRI ASCII grid; a Netpbm grey map; and RAW, R16 or R32. */
ELV_API ElvStatus elv_decode_asc(ElvContext* context, ELV_ARRAY(count) const void* bytes, size_t count,
                                 ELV_OR_NULL const ElvReadOptions* options, ElvHeightmap** out);
ELV_API ElvStatus elv_decode_pgm(ElvContext* context, ELV_ARRAY(count) const void* bytes, size_t count,
                                 ELV_OR_NULL const ElvReadOptions* options, ElvHeightmap** out);
ELV_API ElvStatus elv_decode_raw(ElvContext* context, ELV_ARRAY(count) const void* bytes, size_t count,
                                 ELV_OR_NULL const ElvReadOptions* options, ElvHeightmap** out);

/* An SRTM tile. Its `name`, such as N44W072.hgt, gives its place. */
ELV_API ElvStatus elv_decode_hgt(ElvContext* context, ELV_ARRAY(count) const void* bytes, size_t count,
                                 const char* name, ELV_OR_NULL const ElvReadOptions* options, ElvHeightmap** out);

/* From a copy of floats, such as a picture that your engine decoded. The rest is as in ElvHeightmapSamples. */
ELV_API ElvStatus elv_heightmap_create(ElvContext* context, const ElvGrid* heights, double cell_size_x,
                                       double cell_size_y, double height_unit, ElvHeightmap** out);
ELV_API void elv_heightmap_destroy(ElvHeightmap* heightmap);

typedef struct ElvHeightmapSamples {
    uint32_t size;
    uint32_t reserved;
    double cell_size_x;        /* Metres between samples from west to east, or 0 if the file does not say. */
    double cell_size_y;        /* From south to north. */
    double height_unit;        /* Metres per unit of `heights`. */
    ElvHeightRange full_range; /* Of black and white. NaN if the format has no fixed scale. */
    ElvGrid heights;           /* float, and NaN in gaps. They last as long as the heightmap, and may be written. */
} ElvHeightmapSamples;

ELV_API ElvStatus elv_heightmap_samples(ElvContext* context, ElvHeightmap* heightmap, ElvHeightmapSamples* out,
                                        uint32_t size);

/* A map whose corners are the samples, with their scale and place, and holes for their gaps. The heightmap stays. */
ELV_API ElvStatus elv_heightmap_to_map(ElvContext* context, const ElvHeightmap* heightmap, ElvMap** out);

/* Gives each NaN among some floats a height, as if a membrane were stretched over it. `filled` gets their number. */
ELV_API ElvStatus elv_fill_gaps(ElvContext* context, const ElvGrid* heights, ELV_OR_NULL size_t* filled);

/* Writes the same ground to floats of another size. The outermost samples stay at the edges. */
ELV_API ElvStatus elv_resample(ElvContext* context, const ElvGrid* heights, const ElvGrid* out);

ELV_END

#endif
