/* Erosion of a whole ground, or under a brush. Lengths are in the unit of the heights, as is the ground's `cell_size`,
 * which it needs. */
#ifndef ELEVATION_C_EROSION_H
#define ELEVATION_C_EROSION_H

#include <elevation/c/ground.h>

ELV_BEGIN

/* The rates are for one step, and suit a map of any scale. */
typedef struct ElvErosionOptions {
    uint32_t size;
    int32_t steps;      /* 0 to 1,000,000. A frame's dab needs only one or two. */
    double incision;    /* How fast running water cuts down: 0 to 1,000. */
    double deposition;  /* How much of its load settles: 0 to 10. At 0 all of it leaves the map. */
    double talus_slope; /* The percent above which ground slumps: 0 to 1,000,000. */
    double slumping;    /* How fast it does: 0 to 1. */
    double creep;       /* How fast every slope rounds off: 0 to 1. */
    double uplift;      /* The height that the land gains: 0 to 1,000,000. */
    double wander;      /* How far water strays from the steepest way down: 0 to 1. */
    uint64_t seed;      /* Of where it strays. */
    double sea_level;   /* NaN: there is no sea. */
    ElvGrid hardness;   /* float for each height, from 0 to 1, which never wears. Absent: 0. */

    /* Called after each step. If it returns 0, erosion stops there and keeps what it has done. It must not use this
     * call's context. It may be null. */
    int32_t (*progress)(void* user, int32_t steps_done);
    void* user;
} ElvErosionOptions;

/* Volumes are in the unit of the heights, cubed. */
typedef struct ElvErosionReport {
    uint32_t size;
    uint32_t reserved;
    ElvRect changed; /* The tiles that may have changed. */
    double uplifted; /* The ground's volume has grown by uplifted + deposited - eroded. */
    double eroded;
    double deposited;
    double left; /* Over the edge, down holes and into the sea. */
} ElvErosionReport;

ELV_API void elv_erosion_defaults(ElvErosionOptions* options, uint32_t size);

/* Wears valleys into the ground, lays the earth down again, and lets steep slopes slump. Locked tiles, holes and
 * missing heights stay as they are. The change joins the open stroke of `history`. */
ELV_API ElvStatus elv_erode(ElvContext* context, const ElvGround* ground, ELV_OR_NULL const ElvErosionOptions* options,
                            ELV_OR_NULL ElvHistory* history, ELV_OR_NULL ElvErosionReport* out, uint32_t size);

typedef struct ElvErosionBrush {
    uint32_t size;
    uint32_t reserved;
    ElvPoint2 centre;   /* It may be off the map. */
    double radius;      /* From 0.001 to 1,024 tiles. Nothing at or beyond it moves. */
    double softness;    /* 0 is sharp, and 1 soft. */
    ElvConfines within; /* The ground outside stays as it is, and its rain still runs in. */
} ElvErosionBrush;

ELV_API void elv_erosion_brush_defaults(ElvErosionBrush* brush, uint32_t size);

/* The same under a brush, in a time that follows its size. */
ELV_API ElvStatus elv_erode_dab(ElvContext* context, const ElvGround* ground, const ElvErosionBrush* brush,
                                ELV_OR_NULL const ElvErosionOptions* options, ELV_OR_NULL ElvHistory* history,
                                ELV_OR_NULL ElvErosionReport* out, uint32_t size);

/* For elv_reserve: enough for this many heights, or for any dab of this radius. */
ELV_API size_t elv_erode_scratch_bytes(int32_t columns, int32_t rows);
ELV_API size_t elv_erode_dab_scratch_bytes(double radius);

ELV_END

#endif
