/* Any grid of heights: brushes with undo, slope, contours and earthworks. */
#ifndef ELEVATION_C_GROUND_H
#define ELEVATION_C_GROUND_H

#include <elevation/c/maps.h>

ELV_BEGIN

enum { ELV_AT_CORNERS = 0, ELV_AT_TILE_CENTRES = 1 };

/* What one tile looks like: a mix of up to four of 256 materials, whose numbers mean what the game says. Material 0
 * alone is {{0}, {255}}, and not zero bytes. */
typedef struct ElvPaint {
    uint8_t materials[4]; /* Each at most once, and 0 where the weight is. */
    uint8_t weights[4];   /* They add up to ELV_PAINT_TOTAL. Heaviest first; of equals, the lower material. */
} ElvPaint;

#define ELV_PAINT_TOTAL 255

/* A call needs only the grids that it is for, which for most is `heights`. The others have a value for each tile. */
typedef struct ElvGround {
    uint32_t size;
    ELV_ONE_OF(ELV_AT) int32_t placement; /* Of `heights`. */
    double cell_size;                     /* Metres. Slope and earthworks need it. */
    ElvGrid heights;                      /* float. NaN is missing. */
    ElvGrid centres;                      /* float. */
    ElvGrid holes;                        /* uint8_t. */
    ElvGrid blocked;                      /* uint8_t. Its hole bit follows `holes`. */
    ElvGrid locked; /* uint8_t. Nothing changes where it has a bit of `locked_by`, so it may be `blocked`. */
    ELV_BITS(ELV_BLOCKED_BY) uint32_t locked_by;
    uint32_t reserved;
    ElvGrid level; /* uint8_t. The cliff brush changes this, `ramp` and the cliff faces of `blocked`. */
    ElvGrid ramp;  /* uint8_t. */

    /* No brush changes these three. They are here for a history to record. */
    ElvGrid sight_blockers;     /* uint8_t. */
    ElvGrid unbuildable;        /* uint8_t. */
    ElvGrid water_depth_256ths; /* uint16_t. */

    ElvGrid paint; /* ElvPaint. */
} ElvGround;

ELV_API void elv_ground_defaults(ElvGround* ground, uint32_t size);

typedef struct ElvHistory ElvHistory;

/* It takes `budget` bytes at once, and forgets the oldest strokes when they run out. */
ELV_API ElvStatus elv_history_create(ElvContext* context, size_t budget, ElvHistory** out);
ELV_API void elv_history_destroy(ElvHistory* history);
ELV_API ElvStatus elv_history_end_stroke(ElvContext* context, ElvHistory* history, const ElvGround* ground);

/* Here and below, `dirty` gets the tiles that changed, and may be null. */
ELV_API ElvStatus elv_history_undo(ElvContext* context, ElvHistory* history, const ElvGround* ground,
                                   ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_history_redo(ElvContext* context, ElvHistory* history, const ElvGround* ground,
                                   ELV_OR_NULL ElvRect* dirty);

/* Sets the ground between its state before the last stroke (0) and after it (1), to animate an undo. */
ELV_API ElvStatus elv_history_blend(ElvContext* context, ElvHistory* history, const ElvGround* ground, double amount,
                                    ELV_OR_NULL ElvRect* dirty);

/* Call one of these before you change the tiles of `area`, or their corners, by your own means. The first records every
 * grid, and may allocate beyond the budget for those that are not heights, holes, blocking or paint. */
ELV_API ElvStatus elv_history_remember(ElvContext* context, ElvHistory* history, const ElvGround* ground,
                                       ELV_OR_NULL const ElvRect* area);
ELV_API ElvStatus elv_history_remember_layers(ElvContext* context, ElvHistory* history, const ElvGround* ground,
                                              ELV_OR_NULL const ElvRect* area, ELV_BITS(ELV_LAYER) uint32_t layers);
ELV_API ElvStatus elv_history_remember_paint(ElvContext* context, ElvHistory* history, const ElvGround* ground,
                                             ELV_OR_NULL const ElvRect* area);

/* How many closed strokes can be undone, and redone. */
ELV_API size_t elv_history_undo_count(const ElvHistory* history);
ELV_API size_t elv_history_redo_count(const ElvHistory* history);
ELV_API size_t elv_history_bytes_used(const ElvHistory* history);

/* Forgets every stroke, after which the history may serve another ground. */
ELV_API void elv_history_clear(ElvHistory* history);

/* For rolling back with the ground: every stroke, the open one too, as bytes for this process only. A snapshot takes
 * elv_history_snapshot_bytes now, and at most elv_history_max_snapshot_bytes unless the history allocates. It can be
 * restored to any history with the same budget. Bytes after it are ignored. */
ELV_API size_t elv_history_snapshot_bytes(const ElvHistory* history);
ELV_API size_t elv_history_max_snapshot_bytes(const ElvHistory* history);
ELV_API ElvStatus elv_history_snapshot(ElvContext* context, const ElvHistory* history, ELV_ARRAY(capacity) void* out,
                                       size_t capacity);
ELV_API ElvStatus elv_history_restore_snapshot(ElvContext* context, ElvHistory* history,
                                               ELV_ARRAY(count) const void* snapshot, size_t count);

/* The tiles that a brush may change, such as a lot or a selection: those that are in `area`, and whose middles are in
 * `outline` if it has points. A corner moves only if all four tiles around it may. */
typedef struct ElvConfines {
    ElvRect area;                                      /* A brush's defaults make it the whole map. */
    ELV_ARRAY(outline_count) const ElvPoint2* outline; /* A polygon of 3 to 4,096 points. It may cross itself. */
    size_t outline_count;
} ElvConfines;

enum {
    ELV_BRUSH_PUSH = 0,
    ELV_BRUSH_PULL = 1,
    ELV_BRUSH_PINCH = 2,
    ELV_BRUSH_LEVEL = 3,
    ELV_BRUSH_SMOOTH = 4,
    ELV_BRUSH_NOISE = 5,
    ELV_BRUSH_PUNCH = 6,
    ELV_BRUSH_REPAIR = 7
};

typedef struct ElvBrush {
    uint32_t size;
    ELV_ONE_OF(ELV_BRUSH) int32_t tool;
    double radius;   /* In tiles. */
    double softness; /* 0 is sharp, and 1 soft. */
    double speed;    /* Of push, pull and noise: height a second. */
    double rate;     /* Of level and smooth: the share of the way a second. */
    double seconds;
    double height; /* The goal of pinch and level. NaN: none. */
    uint64_t seed; /* Of noise. */
    double feature_size;

    /* Count a stroke's dabs here, from 1, and those too small for a float on high ground still add up. Each further
     * centre of one call takes the next number. At 0 each dab rounds to the nearest. */
    uint32_t dab_number;
    uint32_t reserved;
    ElvConfines within;
} ElvBrush;

ELV_API void elv_brush_defaults(ElvBrush* brush, uint32_t size);

/* Applies a dab at each of `centres` in turn. `history` may be null. After a failure the earlier dabs stay, and `dirty`
 * holds them. */
ELV_API ElvStatus elv_sculpt(ElvContext* context, const ElvGround* ground, const ElvBrush* brush,
                             ELV_ARRAY(count) const ElvPoint2* centres, size_t count, ELV_OR_NULL ElvHistory* history,
                             ELV_OR_NULL ElvRect* dirty);

/* Writes a float for each height: the slope in percent. */
ELV_API ElvStatus elv_measure_slope(ElvContext* context, const ElvGround* ground, const ElvGrid* out,
                                    ELV_OR_NULL const ElvRect* area);

/* Follows an edit to the tiles of `dirty`. `written` gets the tiles that it wrote again, and may be null. */
ELV_API ElvStatus elv_update_slope(ElvContext* context, const ElvGround* ground, ELV_OR_NULL const ElvRect* dirty,
                                   const ElvGrid* out, ELV_OR_NULL ElvRect* written);

/* How hard ground is to build on. */
enum {
    ELV_SLOPE_CLASS_FLAT = 0,        /* Under 5%. */
    ELV_SLOPE_CLASS_MODERATE = 1,    /* Up to 10%. */
    ELV_SLOPE_CLASS_CHALLENGING = 2, /* Up to 15%. */
    ELV_SLOPE_CLASS_SEVERE = 3,
    ELV_SLOPE_CLASS_MISSING = 4 /* No ground. */
};

/* The class of each slope, in percent. */
ELV_API ElvStatus elv_slope_class(ElvContext* context, ELV_ARRAY(count) const float* slopes, size_t count,
                                  ELV_ARRAY(count) ELV_ONE_OF(ELV_SLOPE_CLASS) uint8_t* out);

typedef struct ElvContourOptions {
    uint32_t size;
    uint32_t max_points;
    double interval;
    double base;
    double lowest; /* NaN: no bound. */
    double highest;
    uint32_t max_heights; /* More distinct heights than this are an error, as are more points than `max_points`. */
    uint32_t reserved;
} ElvContourOptions;

/* Higher ground is on its left. */
typedef struct ElvContour {
    double height;
    uint32_t first; /* Its first point. */
    uint32_t count;
    ELV_BOOL uint8_t closed;
    uint8_t reserved[7];
} ElvContour;

typedef struct ElvContours ElvContours;

ELV_API void elv_contour_defaults(ElvContourOptions* options, uint32_t size);
ELV_API ElvStatus elv_find_contours(ElvContext* context, const ElvGround* ground,
                                    ELV_OR_NULL const ElvContourOptions* options, ElvContours** out);
ELV_API ELV_ARRAY(count) const ElvContour* elv_contours_lines(const ElvContours* contours, size_t* count);
ELV_API ELV_ARRAY(count) const ElvPoint2* elv_contours_points(const ElvContours* contours, size_t* count);
ELV_API void elv_contours_destroy(ElvContours* contours);

typedef struct ElvGradingOptions {
    uint32_t size;
    uint32_t reserved;
    double cut_slope; /* Percent. */
    double fill_slope;
    double verge; /* Metres. */
    double max_reach;
    double cut_price; /* For each cubic metre. */
    double fill_price;
    double wet_cut_price;
    double haul_price;
    double flood_level;  /* NaN: none. */
    ElvGrid water_table; /* float: its depth under each height. It may be absent. */
    ElvGrid filled;      /* float: the heights with their hollows filled. It may be absent. */
} ElvGradingOptions;

typedef struct ElvBill {
    uint32_t size;
    ELV_BOOL uint8_t exposes_groundwater;
    ELV_BOOL uint8_t flood_risk;
    ELV_BOOL uint8_t needs_retaining_wall;
    uint8_t reserved;
    double cut; /* Cubic metres. */
    double fill;
    double wet_cut;
    double cost;
    double pad_height; /* NaN for a road. */
    ElvRect area;
} ElvBill;

/* A plan, which changes nothing until it is applied. */
typedef struct ElvEarthworks ElvEarthworks;

ELV_API void elv_grading_defaults(ElvGradingOptions* options, uint32_t size);

/* A level pad at `height`, or if that is NaN at the height that balances cut and fill. */
ELV_API ElvStatus elv_plan_pad(ElvContext* context, const ElvGround* ground, ELV_ARRAY(count) const ElvPoint2* outline,
                               size_t count, double height, ELV_OR_NULL const ElvGradingOptions* options,
                               ElvEarthworks** out);

/* A road of `width` metres that starts and ends on the ground, and keeps as close to it as `max_grade` percent allows.
 */
ELV_API ElvStatus elv_plan_road(ElvContext* context, const ElvGround* ground,
                                ELV_ARRAY(count) const ElvPoint2* centreline, size_t count, double width,
                                double max_grade, ELV_OR_NULL const ElvGradingOptions* options, ElvEarthworks** out);

/* Fills `out`, whose sizeof is `size`. */
ELV_API ElvStatus elv_earthworks_bill(ElvContext* context, const ElvEarthworks* plan, ElvBill* out, uint32_t size);

typedef struct ElvGradedSample {
    int32_t column;
    int32_t row;
    float before;
    float after;
} ElvGradedSample;

/* Each height under the work or its side slopes, once: for a preview. They last as long as the plan. */
ELV_API ELV_ARRAY(count) const ElvGradedSample* elv_earthworks_samples(const ElvEarthworks* plan, size_t* count);

/* Whether the plan can be carried out: the ground that it grades is as it was, and it moves no locked tile. */
ELV_API ElvStatus elv_earthworks_validate(ElvContext* context, const ElvEarthworks* plan, const ElvGround* ground);
ELV_API ElvStatus elv_apply_earthworks(ElvContext* context, const ElvEarthworks* plan, const ElvGround* ground,
                                       ELV_OR_NULL ElvHistory* history, ELV_OR_NULL ElvRect* dirty);
ELV_API void elv_earthworks_destroy(ElvEarthworks* plan);

ELV_END

#endif
