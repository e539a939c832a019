#include <elevation/survey/roads.hpp>
#include <elevation/survey/snapping.hpp>

#include "arrays.hpp"
#include "ground.hpp"

using namespace elevation;
using namespace elevation::c;

struct ElvProfile : Handle<Buffer<Station>> {};
struct ElvCentreline : Handle<Buffer<Point2>> {};

static_assert(ELV_ROAD_CLASS_FREEWAY == static_cast<int>(RoadClass::freeway) &&
              ELV_ROAD_CLASS_UNPAVED == static_cast<int>(RoadClass::unpaved));
static_assert(ELV_SNAP_GRID == static_cast<int>(SnapKind::grid) &&
              ELV_SNAP_CONTOUR == static_cast<int>(SnapKind::contour) &&
              ELV_SNAP_CROSSING == static_cast<int>(SnapKind::crossing));
static_assert(offsetof(ElvStation, distance) == offsetof(Station, distance) &&
              offsetof(ElvStation, height) == offsetof(Station, height));

double elv_max_grade_of(int32_t kind) {
    const Result<RoadClass> known = enumerator("kind", kind, RoadClass::unpaved);
    return known ? max_grade_of(*known) : missing_height;
}

ElvStatus elv_ground_profile(ElvContext* context, const ElvGround* ground, const ElvPoint2* centreline, size_t count,
                             ElvProfile** out) {
    return attempt_on(
        context, ground_of(ground), {array("centreline", centreline, count), {"out", out}}, [&](const Ground& land) {
            const std::span<const Point2> points = as_span_of<const Point2>(centreline, count);
            return hand_over(*context, ground_profile(land.heights, land.cell_size, points, context->allocator), out);
        });
}

const ElvStation* elv_profile_stations(const ElvProfile* profile, size_t* count) {
    return expose<ElvStation>(held_by(profile), count);
}

void elv_profile_destroy(ElvProfile* profile) { destroy(profile); }

ElvStatus elv_steep_stretches(ElvContext* context, const ElvStation* profile, size_t count, double max_grade,
                              ElvSteepStretch* out, size_t capacity, size_t* found) {
    return attempt(context, {array("profile", profile, count)}, [&]() -> Status {
        const Result<Buffer<SteepStretch>> steep =
            steep_stretches(as_span_of<const Station>(profile, count), max_grade, context->allocator);
        ELEVATION_TRY(steep);
        return copy_found(*steep, steep->size(), out, capacity, found, [](const SteepStretch& stretch) {
            return ElvSteepStretch{stretch.first, stretch.last, stretch.steepest};
        });
    });
}

void elv_profile_defaults(ElvProfileOptions* options, uint32_t size) {
    write_sized({size, 0, ProfileOptions{}.max_grade, missing_height, missing_height, missing_height, missing_height},
                options, size);
}

ElvStatus elv_fit_profile(ElvContext* context, const ElvStation* ground, size_t count, const ElvProfileOptions* options,
                          ElvProfile** out) {
    return attempt_on(context, read_sized("options", options, elv_profile_defaults),
                      {array("ground", ground, count), {"out", out}}, [&](const ElvProfileOptions& given) {
                          const ProfileOptions wanted{.max_grade = given.max_grade,
                                                      .start_height = unless_missing(given.start_height),
                                                      .end_height = unless_missing(given.end_height),
                                                      .max_cut = unless_missing(given.max_cut),
                                                      .max_fill = unless_missing(given.max_fill)};
                          const std::span<const Station> stations = as_span_of<const Station>(ground, count);
                          return hand_over(*context, fit_profile(stations, wanted, context->allocator), out);
                      });
}

ElvStatus elv_plan_road_along(ElvContext* context, const ElvGround* ground, const ElvStation* profile, size_t count,
                              double width, const ElvGradingOptions* options, ElvEarthworks** out) {
    return attempt_on(
        context, ground_of(ground), {array("profile", profile, count), {"out", out}},
        [&](const Ground& land) -> Status {
            const Result<GradingOptions> grading = grading_of(options, land.heights.placement());
            ELEVATION_TRY(grading);
            const std::span<const Station> stations = as_span_of<const Station>(profile, count);
            return hand_over(
                *context, plan_road(land.heights, land.cell_size, stations, width, context->workspace, *grading), out);
        });
}

ElvStatus elv_follow_contour(ElvContext* context, const ElvGround* ground, const ElvPoint2* start,
                             const ElvPoint2* towards, double length, ElvCentreline** out) {
    return attempt_on(context, ground_of(ground), {{"start", start}, {"towards", towards}, {"out", out}},
                      [&](const Ground& land) {
                          return hand_over(*context,
                                           follow_contour(land.heights, land.cell_size, {start->x, start->y},
                                                          {towards->x, towards->y}, length, context->allocator),
                                           out);
                      });
}

const ElvPoint2* elv_centreline_points(const ElvCentreline* centreline, size_t* count) {
    return expose<ElvPoint2>(held_by(centreline), count);
}

void elv_centreline_destroy(ElvCentreline* centreline) { destroy(centreline); }

void elv_snap_defaults(ElvSnapOptions* options, uint32_t size) {
    const SnapOptions usual;
    write_sized({size,
                 0,
                 usual.tolerance,
                 missing_height,
                 {usual.grid_origin.x, usual.grid_origin.y},
                 missing_height,
                 usual.base},
                options, size);
}

ElvStatus elv_snap(ElvContext* context, const ElvGround* ground, const ElvPoint2* points, size_t count, ElvSnap* out,
                   const ElvSnapOptions* options) {
    return attempt_on(
        context, ground_of(ground), {array("points", points, count), array("out", out, count), {"options", options}},
        [&](const Ground& land) -> Status {
            const Result<ElvSnapOptions> given = read_sized("options", options, elv_snap_defaults);
            ELEVATION_TRY(given);
            const SnapOptions wanted{.tolerance = given->tolerance,
                                     .grid_spacing = unless_missing(given->grid_spacing),
                                     .grid_origin = detail::same_bits<Point2>(given->grid_origin),
                                     .interval = unless_missing(given->interval),
                                     .base = given->base};
            for (const Point2 point : as_span_of<const Point2>(points, count)) {
                const Result<Snap> found = snap(land.heights, land.cell_size, point, wanted);
                ELEVATION_TRY(found);
                *out++ = {detail::same_bits<ElvPoint2>(found->point), found->height.value_or(missing_height),
                          static_cast<std::int32_t>(found->kind), 0};
            }
            return {};
        });
}
