/* Any grid of heights: brushes with undo, slope, contours and earthworks. */
#ifndef ELEVATION_C_GROUND_H
#define ELEVATION_C_GROUND_H

#include <elevation/c/basics.h>

ELV_BEGIN

enum { ELV_AT_CORNERS = 0, ELV_AT_TILE_CENTRES = 1 };

/* Only `heights` is needed. The other grids have a value for each tile. */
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
ELV_API ElvStatus elv_update_slope(ElvContext* context, const ElvGround* ground, const ElvRect* dirty,
                                   const ElvGrid* out, ELV_OR_NULL ElvRect* written);

typedef struct ElvContourOptions {
    uint32_t size;
    uint32_t max_points;
    double interval;
    double base;
    double lowest; /* NaN: no bound. */
    double highest;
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
ELV_API ElvStatus elv_apply_earthworks(ElvContext* context, const ElvEarthworks* plan, const ElvGround* ground,
                                       ELV_OR_NULL ElvHistory* history, ELV_OR_NULL ElvRect* dirty);
ELV_API void elv_earthworks_destroy(ElvEarthworks* plan);

ELV_END

#endif
