/* Digging in an underground: plans with their bills, and undo above and below ground together. Points are in tiles, and
 * heights and widths in metres. The same digs on the same heights give the same volume on every machine. */
#ifndef ELEVATION_C_DIGGING_H
#define ELEVATION_C_DIGGING_H

#include <elevation/c/underground.h>

ELV_BEGIN

/* A stroke is every dig and edit from one end of a stroke to the next. */
typedef struct ElvDigHistory ElvDigHistory;

/* It takes `budget` bytes for the surface, as an ElvHistory does, and up to about as much again as it needs them. */
ELV_API ElvStatus elv_dig_history_create(ElvContext* context, size_t budget, ElvDigHistory** out);
ELV_API void elv_dig_history_destroy(ElvDigHistory* history);

/* For the edits that join an open stroke: brushes, holes and erosion. Do not end, undo or redo strokes through it. */
ELV_API ElvStatus elv_dig_history_surface(ElvContext* context, ElvDigHistory* history, ELV_LENT ElvHistory** out);
ELV_API ElvStatus elv_dig_history_end_stroke(ElvContext* context, ElvDigHistory* history, const ElvGround* ground);

/* These end an open stroke first. They refuse if the underground has been dug without this history since. */
ELV_API ElvStatus elv_dig_history_undo(ElvContext* context, ElvDigHistory* history, ElvUnderground* underground,
                                       const ElvGround* ground, ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_dig_history_redo(ElvContext* context, ElvDigHistory* history, ElvUnderground* underground,
                                       const ElvGround* ground, ELV_OR_NULL ElvRect* dirty);

/* Takes back the open stroke, if there is one, and leaves nothing to redo of it. */
ELV_API ElvStatus elv_dig_history_cancel_stroke(ElvContext* context, ElvDigHistory* history,
                                                ElvUnderground* underground, const ElvGround* ground,
                                                ELV_OR_NULL ElvRect* dirty);

/* How many closed strokes can be undone, and redone. */
ELV_API size_t elv_dig_history_undo_count(const ElvDigHistory* history);
ELV_API size_t elv_dig_history_redo_count(const ElvDigHistory* history);
ELV_API size_t elv_dig_history_bytes_used(const ElvDigHistory* history);

/* Of the last stroke done, from 1. No number is used twice, so data of your own can follow undo and redo by it. */
ELV_API uint64_t elv_dig_history_stroke_number(const ElvDigHistory* history);

/* One line, culvert or tunnel. All that is laid under the same kind and id is one conduit, and may branch. */
typedef struct ElvConduit {
    ELV_ONE_OF(ELV_DIG_MATERIAL) int32_t kind;
    uint32_t id; /* Your own number for it: 0 to ELV_MAX_CONDUIT_ID. */
} ElvConduit;

/* A hole with upright sides, such as a basement. It leaves the heights as they are. */
typedef struct ElvDigPit {
    uint32_t first; /* Its part of `outlines`: a simple polygon on the map. */
    uint32_t count;
    double floor;
    ELV_BOOL int32_t backfilled; /* Whether it is filled again, up to the ground. */
    uint32_t reserved;
} ElvDigPit;

enum { ELV_DIG_METHOD_OPEN_CUT = 0, ELV_DIG_METHOD_BORED = 1 };

/* A trench, a utility line, a culvert or a tunnel. It is a box in section, of whole columns. */
typedef struct ElvDigPassage {
    uint32_t first; /* Its part of `paths`: two or more points on the map, whose z is the height of its floor. */
    uint32_t count;
    double width;     /* Above 0. */
    double height;    /* From its floor to its roof: 0.001 to 10,000. */
    ElvConduit holds; /* Air leaves an open trench or a cave. A conduit in an open cut is covered with fill. */
    ELV_ONE_OF(ELV_DIG_METHOD) int32_t method;
    ELV_BOOL int32_t follows_ground; /* Whether z counts from the ground: -2 is then 2 m deep all the way. */
} ElvDigPassage;

/* Jobs that are priced and done together. They run in this order, each on the ground that the last one leaves. */
typedef struct ElvDigJobs {
    uint32_t size;
    uint32_t reserved;
    ELV_ARRAY(removal_count) const ElvConduit* removals; /* What lay in the ground is replaced by fill. */
    size_t removal_count;
    ELV_ARRAY(grading_count) const ElvGradedSample* grading; /* New heights, such as those of earthworks: one job. */
    size_t grading_count;
    ELV_ARRAY(pit_count) const ElvDigPit* pits;
    size_t pit_count;
    ELV_ARRAY(passage_count) const ElvDigPassage* passages;
    size_t passage_count;
    ELV_ARRAY(outline_point_count) const ElvPoint2* outlines; /* The points of all the pits, */
    size_t outline_point_count;
    ELV_ARRAY(path_point_count) const ElvPoint3* paths; /* and of all the passages. */
    size_t path_point_count;
} ElvDigJobs;

ELV_API void elv_dig_jobs_defaults(ElvDigJobs* jobs, uint32_t size);

typedef struct ElvDigOptions {
    uint32_t size;
    uint32_t reserved;
    double clearance;    /* How far above and below a conduit digging must stay: 0 to 10,000. */
    ElvGrid water_table; /* float. */
    ELV_ARRAY(around_count) const ElvConduit* around; /* Known, and left whole: the work goes round or joins them. */
    size_t around_count;
    ELV_ARRAY(through_count) const ElvConduit* through; /* Known, and cut where they are in the way. */
    size_t through_count;
    ELV_OR_NULL const ElvDigPrices* prices;
    size_t reserved_2;
} ElvDigOptions;

ELV_API void elv_dig_defaults(ElvDigOptions* options, uint32_t size);

/* A preview, which changes nothing until it is applied. It keeps no view of what it was made from. */
typedef struct ElvDigPlan ElvDigPlan;

ELV_API ElvStatus elv_plan_dig(ElvContext* context, const ElvUnderground* underground, const ElvGround* ground,
                               const ElvDigJobs* jobs, ELV_OR_NULL const ElvDigOptions* options, ElvDigPlan** out);
ELV_API void elv_dig_plan_destroy(ElvDigPlan* plan);

/* Volumes are in cubic metres. Every figure is a whole number of 1,024ths, so they add up exactly. */
typedef struct ElvDigBill {
    uint32_t size;
    uint32_t reserved;
    double dug[ELV_MATERIAL_COUNT];
    double placed[ELV_MATERIAL_COUNT];
    double cut;     /* The sum of `dug`. */
    double wet_cut; /* The part of `cut` that is below the water table. */
    double bored;   /* The part of `cut` that is bored. */
    double hauled;
    double material_cost[ELV_MATERIAL_COUNT]; /* Of digging and placing each. */
    double wet_cost;
    double boring_cost;
    double haul_cost;
    double cost; /* The sum of `material_cost` and those three. */
} ElvDigBill;

/* Of all its jobs, or of one. They are numbered from 0 in their order, and no grading is no job. */
ELV_API ElvStatus elv_dig_plan_bill(ElvContext* context, const ElvDigPlan* plan, ElvDigBill* out, uint32_t size);
ELV_API ElvStatus elv_dig_plan_job_bill(ElvContext* context, const ElvDigPlan* plan, size_t job, ElvDigBill* out,
                                        uint32_t size);
ELV_API size_t elv_dig_plan_job_count(const ElvDigPlan* plan);

/* The tiles that it works on. */
ELV_API ElvStatus elv_dig_plan_area(ElvContext* context, const ElvDigPlan* plan, ElvRect* out);

/* The heights that move. */
ELV_API ELV_ARRAY(count) const ElvGradedSample* elv_dig_plan_grading(const ElvDigPlan* plan, size_t* count);

/* A conduit that is in the way, and is neither in `around` nor in `through`. */
typedef struct ElvDigConflict {
    ElvConduit conduit;
    ElvPoint3 at; /* A place where the work meets it. */
} ElvDigConflict;

/* With any, the plan cannot be carried out. */
ELV_API ELV_ARRAY(count) const ElvDigConflict* elv_dig_plan_conflicts(const ElvDigPlan* plan, size_t* count);

/* Whether it can be: it has no conflict, it moves no locked tile, and all that it works on is as it was. */
ELV_API ElvStatus elv_dig_plan_validate(ElvContext* context, const ElvDigPlan* plan, const ElvUnderground* underground,
                                        const ElvGround* ground);

/* Carries out all of it or none. The change joins the open stroke of `history`. */
ELV_API ElvStatus elv_apply_dig(ElvContext* context, const ElvDigPlan* plan, ElvUnderground* underground,
                                const ElvGround* ground, ELV_OR_NULL ElvDigHistory* history,
                                ELV_OR_NULL ElvRect* dirty);

ELV_END

#endif
