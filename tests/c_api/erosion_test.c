#include "expect.h"

/* A cone of 24 x 24 tiles of 10 m. */
static float heights[25][25];
static float before[25][25];

static ElvGround cone(void) {
    for (int i = 0; i < 25 * 25; ++i) {
        heights[i / 25][i % 25] = before[i / 25][i % 25] = (float)(120 - 5 * abs(i % 25 - 12) - 5 * abs(i / 25 - 12));
    }
    ElvGround ground;
    elv_ground_defaults(&ground, sizeof ground);
    ground.cell_size = 10;
    ground.heights = grid_of(heights, 25, 25, ELV_TYPE_FLOAT);
    return ground;
}

static double volume_gained(void) {
    double gained = 0;
    for (int i = 0; i < 25 * 25; ++i) {
        gained += 100.0 * (heights[i / 25][i % 25] - before[i / 25][i % 25]);
    }
    return gained;
}

static int32_t stop_after_three(void* user, int32_t steps_done) {
    *(int32_t*)user = steps_done;
    return steps_done < 3;
}

static void a_whole_map(void) {
    const ElvGround ground = cone();
    ElvErosionOptions options;
    NAMES(elv_erosion_defaults, steps, -1, elv_erode(context, &ground, &options, NULL, NULL, 0));
    NAMES(elv_erosion_defaults, incision, -1, elv_erode(context, &ground, &options, NULL, NULL, 0));
    NAMES(elv_erosion_defaults, deposition, -1, elv_erode(context, &ground, &options, NULL, NULL, 0));
    NAMES(elv_erosion_defaults, talus_slope, -1, elv_erode(context, &ground, &options, NULL, NULL, 0));
    NAMES(elv_erosion_defaults, slumping, -1, elv_erode(context, &ground, &options, NULL, NULL, 0));
    NAMES(elv_erosion_defaults, creep, -1, elv_erode(context, &ground, &options, NULL, NULL, 0));
    NAMES(elv_erosion_defaults, uplift, -1, elv_erode(context, &ground, &options, NULL, NULL, 0));
    NAMES(elv_erosion_defaults, wander, -1, elv_erode(context, &ground, &options, NULL, NULL, 0));
    ElvErosionReport report;
    FAILS(elv_erode(context, &ground, NULL, NULL, &report, 3), ELV_INVALID_ARGUMENT, "sizeof");
    EXPECT(volume_gained() == 0);

    int32_t steps_done = 0;
    elv_erosion_defaults(&options, sizeof options);
    options.uplift = 0.01;
    options.progress = stop_after_three;
    options.user = &steps_done;
    OK(elv_reserve(context, elv_erode_scratch_bytes(25, 25)));
    const long made = allocations;
    OK(elv_erode(context, &ground, &options, NULL, &report, sizeof report));
    const double gained = volume_gained();
    EXPECT(steps_done == 3 && allocations == made && report.eroded > 100 && report.uplifted > 0 &&
           report.changed.x1 == 24);
    EXPECT(fabs(gained - (report.uplifted + report.deposited - report.eroded)) < 1);
    EXPECT(fabs(report.left - (report.eroded - report.deposited)) < 1);

    cone();
    options.seed = 1;
    OK(elv_erode(context, &ground, &options, NULL, NULL, 0));
    EXPECT(volume_gained() != gained);

    cone();
    options.uplift = 0;
    options.sea_level = 500;
    OK(elv_erode(context, &ground, &options, NULL, NULL, 0));
    EXPECT(volume_gained() == 0);

    float rock[25][25];
    for (int i = 0; i < 25 * 25; ++i) {
        rock[i / 25][i % 25] = 1;
    }
    options.sea_level = NAN;
    options.hardness = grid_of(rock, 25, 25, ELV_TYPE_FLOAT);
    OK(elv_erode(context, &ground, &options, NULL, &report, sizeof report));
    EXPECT(report.eroded == 0);
}

static void a_dab_and_its_undo(void) {
    const ElvGround ground = cone();
    ElvHistory* history = NULL;
    OK(elv_history_create(context, 1 << 16, &history));
    ElvErosionBrush options;
    NAMES(elv_erosion_brush_defaults, radius, 0, elv_erode_dab(context, &ground, &options, NULL, history, NULL, 0));
    NAMES(elv_erosion_brush_defaults, softness, 2, elv_erode_dab(context, &ground, &options, NULL, history, NULL, 0));
    FAILS(elv_erode_dab(context, &ground, NULL, NULL, history, NULL, 0), ELV_INVALID_ARGUMENT, "brush is null");
    elv_erosion_brush_defaults(&options, sizeof options);
    options.centre = (ElvPoint2){12, 12};
    options.radius = 5;
    options.within.area = (ElvRect){0, 0, 14, 24};
    OK(elv_reserve(context, elv_erode_dab_scratch_bytes(5)));
    const long made = allocations;
    OK(elv_erode_dab(context, &ground, &options, NULL, history, NULL, 0));
    EXPECT(heights[12][12] < before[12][12] && heights[12][14] == before[12][14] && heights[12][6] == before[12][6]);
    EXPECT(allocations == made && elv_erode_dab_scratch_bytes(5) < elv_erode_dab_scratch_bytes(50));
    OK(elv_history_undo(context, history, &ground, NULL));
    EXPECT(volume_gained() == 0);
    elv_history_destroy(history);
}

int main(void) {
    begin();
    a_whole_map();
    a_dab_and_its_undo();
    return finish();
}
