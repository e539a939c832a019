/* Where rain goes: hollows, flow directions, runoff, watersheds and floods. Every grid has a value for each height, and
 * no output may be one of its call's inputs. */
#ifndef ELEVATION_C_DRAINAGE_H
#define ELEVATION_C_DRAINAGE_H

#include <elevation/c/ground.h>

ELV_BEGIN

/* Writes floats: the heights, with every hollow raised to where it overflows. */
ELV_API ElvStatus elv_fill_depressions(ElvContext* context, const ElvGround* ground, const ElvGrid* out);

/* Writes floats: the lowest level at which the sea, coming in at the border, reaches each sample. */
ELV_API ElvStatus elv_find_sea_passes(ElvContext* context, const ElvGround* ground, const ElvGrid* out);

/* A flow direction is a uint8_t: the number of a direction, 0 to 7, or one of these. */
enum { ELV_FLOW_OUTLET = 8, ELV_FLOW_MISSING = 255 };

/* From the floats of elv_fill_depressions. Samples at or below `sea_level` are outlets; NaN: there is no sea. */
ELV_API ElvStatus elv_find_flow_directions(ElvContext* context, const ElvGrid* filled, const ElvGrid* out,
                                           double sea_level);

/* Writes floats: how many samples drain through each one, itself included. */
ELV_API ElvStatus elv_accumulate_flow(ElvContext* context, const ElvGrid* directions, const ElvGrid* out);

typedef struct ElvRainfall {
    uint32_t size;
    uint32_t reserved;
    double depth;    /* Metres a year that run off. */
    ElvGrid pattern; /* float: multiplies `depth` at each sample. Absent: even rain. */
} ElvRainfall;

ELV_API void elv_rainfall_defaults(ElvRainfall* rainfall, uint32_t size);

/* The same in cubic metres a year. `cell_size` is in metres. */
ELV_API ElvStatus elv_accumulate_runoff(ElvContext* context, const ElvGrid* directions, double cell_size,
                                        const ElvGrid* out, ELV_OR_NULL const ElvRainfall* rainfall);

#define ELV_NO_WATERSHED 4294967295u

/* Writes uint32_t: the outlet that each sample drains to, as row * width + column, or ELV_NO_WATERSHED. */
ELV_API ElvStatus elv_label_watersheds(ElvContext* context, const ElvGrid* directions, const ElvGrid* out);

/* Writes floats: the depth of water that stands at `level`. It spreads from the samples nearest to `sources`, which are
 * in tiles, or with none comes in as the sea does. */
ELV_API ElvStatus elv_flood(ElvContext* context, const ElvGround* ground, double level, const ElvGrid* out,
                            ELV_ARRAY(count) const ElvPoint2* sources, size_t count);

ELV_END

#endif
