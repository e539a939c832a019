#include "ground.hpp"
#include "arrays.hpp"

#include <elevation/core/samples.hpp>
#include <elevation/survey/contours.hpp>
#include <elevation/survey/slope.hpp>

using namespace elevation;
using namespace elevation::c;

static_assert(sizeof(ElvPaint) == sizeof(Paint) && offsetof(ElvPaint, weights) == offsetof(Paint, weights));
static_assert(ELV_PAINT_TOTAL == paint_total);
static_assert(ELV_SLOPE_CLASS_MODERATE == static_cast<int>(SlopeClass::moderate) &&
              ELV_SLOPE_CLASS_CHALLENGING == static_cast<int>(SlopeClass::challenging) &&
              ELV_SLOPE_CLASS_SEVERE == static_cast<int>(SlopeClass::severe) &&
              ELV_SLOPE_CLASS_MISSING == static_cast<int>(SlopeClass::missing));
static_assert(offsetof(ElvGradedSample, row) == offsetof(GradedSample, row) &&
              offsetof(ElvGradedSample, before) == offsetof(GradedSample, before) &&
              offsetof(ElvGradedSample, after) == offsetof(GradedSample, after));

/// The lines are converted, since C names the bytes that are padding in C++.
struct ContoursForC {
    Buffer<ElvContour> lines;
    Buffer<Point2> points;
};

struct ElvContours : Handle<ContoursForC> {};

namespace {

Result<ContoursForC> converted(Result<Contours> found) {
    ELEVATION_TRY(found);
    ContoursForC contours{Buffer<ElvContour>{found->lines.allocator()}, std::move(found->points)};
    ELEVATION_TRY(contours.lines.reserve(found->lines.size()));
    for (const Contour& line : found->lines) {
        ELEVATION_TRY(contours.lines.push_back({line.height, line.first, line.count, line.closed, {}}));
    }
    return contours;
}

} // namespace

Result<Ground> elevation::c::ground_of(const ElvGround* ground) {
    if (ground == nullptr) {
        return Error{ErrorCode::invalid_argument, "ground is null"};
    }
    const Result<ElvGround> given = read_sized("ground", ground, elv_ground_defaults);
    ELEVATION_TRY(given);
    const Result<Placement> placement = enumerator("placement", given->placement, Placement::tile_centres);
    ELEVATION_TRY(placement);
    ELEVATION_TRY(require_all({{"heights", &given->heights, ELV_TYPE_FLOAT},
                               {"centres", &given->centres, ELV_TYPE_FLOAT},
                               {"holes", &given->holes, ELV_TYPE_UINT8},
                               {"blocked", &given->blocked, ELV_TYPE_UINT8},
                               {"locked", &given->locked, ELV_TYPE_UINT8},
                               {"level", &given->level, ELV_TYPE_UINT8},
                               {"ramp", &given->ramp, ELV_TYPE_UINT8},
                               {"sight_blockers", &given->sight_blockers, ELV_TYPE_UINT8},
                               {"unbuildable", &given->unbuildable, ELV_TYPE_UINT8},
                               {"water_depth_256ths", &given->water_depth_256ths, ELV_TYPE_UINT16},
                               {"paint", &given->paint, ELV_TYPE_PAINT}}));
    return Ground{{.heights = {grid_of<float>(given->heights), *placement},
                   .centres = grid_of<float>(given->centres),
                   .holes = grid_of<std::uint8_t>(given->holes),
                   .blocked = grid_of<std::uint8_t>(given->blocked),
                   .locked = grid_of<const std::uint8_t>(given->locked),
                   .locked_by = reasons_of(given->locked_by),
                   .level = grid_of<std::uint8_t>(given->level),
                   .ramp = grid_of<std::uint8_t>(given->ramp),
                   .sight_blockers = grid_of<std::uint8_t>(given->sight_blockers),
                   .unbuildable = grid_of<std::uint8_t>(given->unbuildable),
                   .water_depth_256ths = grid_of<std::uint16_t>(given->water_depth_256ths),
                   .paint = grid_of<Paint>(given->paint)},
                  given->cell_size};
}

Result<Confines> elevation::c::confines_of(const ElvConfines& within) {
    ELEVATION_TRY(require_all({array("within.outline", within.outline, within.outline_count)}));
    return Confines{rect_of(&within.area), as_span_of<const Point2>(within.outline, within.outline_count)};
}

Result<Brush> elevation::c::brush_of(const ElvBrush* brush) {
    const Result<ElvBrush> given = read_sized("brush", brush, elv_brush_defaults);
    ELEVATION_TRY(given);
    Brush dab{.radius = given->radius,
              .softness = given->softness,
              .speed = given->speed,
              .rate = given->rate,
              .seconds = given->seconds,
              .seed = given->seed,
              .feature_size = given->feature_size,
              .dab_number = given->dab_number};
    ELEVATION_TRY(assign(dab.within, confines_of(given->within)));
    ELEVATION_TRY(assign(dab.tool, enumerator("tool", given->tool, BrushTool::repair)));
    if (!is_missing(given->height)) {
        ELEVATION_TRY(detail::require_between("height", given->height, -1e38, 1e38));
        dab.height = static_cast<float>(given->height);
    }
    return dab;
}

Result<GradingOptions> elevation::c::grading_of(const ElvGradingOptions* options, Placement placement) {
    const Result<ElvGradingOptions> given = read_sized("options", options, elv_grading_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all(
        {{"water_table", &given->water_table, ELV_TYPE_FLOAT}, {"filled", &given->filled, ELV_TYPE_FLOAT}}));
    return GradingOptions{.cut_slope = given->cut_slope,
                          .fill_slope = given->fill_slope,
                          .verge = given->verge,
                          .max_reach = given->max_reach,
                          .prices = {given->cut_price, given->fill_price, given->wet_cut_price, given->haul_price},
                          .water_table = {grid_of<const float>(given->water_table), placement},
                          .filled = {grid_of<const float>(given->filled), placement},
                          .flood_level = unless_missing(given->flood_level)};
}

void elv_ground_defaults(ElvGround* ground, uint32_t size) {
    ElvGround defaults{};
    defaults.locked_by = EditableGround{}.locked_by;
    write_sized(defaults, ground, size);
}

void elv_brush_defaults(ElvBrush* brush, uint32_t size) {
    const Brush usual;
    write_sized({size,
                 static_cast<std::int32_t>(usual.tool),
                 usual.radius,
                 usual.softness,
                 usual.speed,
                 usual.rate,
                 usual.seconds,
                 missing_height,
                 usual.seed,
                 usual.feature_size,
                 usual.dab_number,
                 0,
                 {detail::same_bits<ElvRect>(usual.within.area), nullptr, 0}},
                brush, size);
}

ElvStatus elv_sculpt(ElvContext* context, const ElvGround* ground, const ElvBrush* brush, const ElvPoint2* centres,
                     size_t count, ElvHistory* history, ElvRect* dirty) {
    return attempt_on(
        context, ground_of(ground), {{"brush", brush}, array("centres", centres, count)}, [&](const Ground& land) {
            return dab_each(brush_of(brush), {centres, count}, dirty,
                            [&](const Brush& dab) { return sculpt(land, dab, context->workspace, held_by(history)); });
        });
}

ElvStatus elv_measure_slope(ElvContext* context, const ElvGround* ground, const ElvGrid* out, const ElvRect* area) {
    return attempt_on(context, ground_of(ground), {{"out", out, ELV_TYPE_FLOAT}}, [&](const Ground& land) {
        return measure_slope(land.heights, land.cell_size, {grid_of<float>(*out), land.heights.placement()},
                             context->workspace, rect_of(area));
    });
}

ElvStatus elv_update_slope(ElvContext* context, const ElvGround* ground, const ElvRect* dirty, const ElvGrid* out,
                           ElvRect* written) {
    return attempt_on(context, ground_of(ground), {{"out", out, ELV_TYPE_FLOAT}}, [&](const Ground& land) {
        const Samples<float> slope{grid_of<float>(*out), land.heights.placement()};
        return report(update_slope(land.heights, land.cell_size, rect_of(dirty), slope, context->workspace), written);
    });
}

ElvStatus elv_slope_class(ElvContext* context, const float* slopes, size_t count, uint8_t* out) {
    return answer_batch(context, {array("slopes", slopes, count)}, count, out,
                        [&](std::size_t i) { return static_cast<std::uint8_t>(slope_class(slopes[i])); });
}

void elv_contour_defaults(ElvContourOptions* options, uint32_t size) {
    const ContourOptions usual;
    write_sized(
        {size, usual.max_points, usual.interval, usual.base, missing_height, missing_height, usual.max_heights, 0},
        options, size);
}

ElvStatus elv_find_contours(ElvContext* context, const ElvGround* ground, const ElvContourOptions* options,
                            ElvContours** out) {
    return attempt_on(context, ground_of(ground), {{"out", out}}, [&](const Ground& land) -> Status {
        const Result<ElvContourOptions> given = read_sized("options", options, elv_contour_defaults);
        ELEVATION_TRY(given);
        const ContourOptions wanted{.interval = given->interval,
                                    .base = given->base,
                                    .lowest = unless_missing(given->lowest),
                                    .highest = unless_missing(given->highest),
                                    .max_heights = given->max_heights,
                                    .max_points = given->max_points};
        return hand_over(*context, converted(find_contours(land.heights, context->workspace, wanted)), out);
    });
}

const ElvContour* elv_contours_lines(const ElvContours* contours, size_t* count) {
    return expose<ElvContour>(contours == nullptr ? nullptr : &contours->value.lines, count);
}

const ElvPoint2* elv_contours_points(const ElvContours* contours, size_t* count) {
    return expose<ElvPoint2>(contours == nullptr ? nullptr : &contours->value.points, count);
}

void elv_contours_destroy(ElvContours* contours) { destroy(contours); }

void elv_grading_defaults(ElvGradingOptions* options, uint32_t size) {
    const GradingOptions usual;
    write_sized({size,
                 0,
                 usual.cut_slope,
                 usual.fill_slope,
                 usual.verge,
                 usual.max_reach,
                 usual.prices.cut,
                 usual.prices.fill,
                 usual.prices.wet_cut,
                 usual.prices.haul,
                 missing_height,
                 {},
                 {}},
                options, size);
}

ElvStatus elv_plan_pad(ElvContext* context, const ElvGround* ground, const ElvPoint2* outline, size_t count,
                       double height, const ElvGradingOptions* options, ElvEarthworks** out) {
    return attempt_on(context, ground_of(ground), {array("outline", outline, count), {"out", out}},
                      [&](const Ground& land) -> Status {
                          const Result<GradingOptions> grading = grading_of(options, land.heights.placement());
                          ELEVATION_TRY(grading);
                          return hand_over(*context,
                                           plan_pad(land.heights, land.cell_size,
                                                    as_span_of<const Point2>(outline, count), unless_missing(height),
                                                    context->workspace, *grading),
                                           out);
                      });
}

ElvStatus elv_plan_road(ElvContext* context, const ElvGround* ground, const ElvPoint2* centreline, size_t count,
                        double width, double max_grade, const ElvGradingOptions* options, ElvEarthworks** out) {
    return attempt_on(
        context, ground_of(ground), {array("centreline", centreline, count), {"out", out}},
        [&](const Ground& land) -> Status {
            const Result<GradingOptions> grading = grading_of(options, land.heights.placement());
            ELEVATION_TRY(grading);
            const Result<Buffer<Station>> natural = ground_profile(
                land.heights, land.cell_size, as_span_of<const Point2>(centreline, count), context->allocator);
            ELEVATION_TRY(natural);
            const Result<Buffer<Station>> fitted = fit_profile(*natural, {.max_grade = max_grade}, context->allocator);
            ELEVATION_TRY(fitted);
            return hand_over(
                *context, plan_road(land.heights, land.cell_size, *fitted, width, context->workspace, *grading), out);
        });
}

ElvStatus elv_earthworks_bill(ElvContext* context, const ElvEarthworks* plan, ElvBill* out, uint32_t size) {
    return attempt(context, {{"plan", plan}, {"out", out}}, [&] {
        const Bill& bill = plan->value.bill;
        return report_sized({size, bill.exposes_groundwater, bill.flood_risk, bill.needs_retaining_wall, 0, bill.cut,
                             bill.fill, bill.wet_cut, bill.cost, plan->value.pad_height.value_or(missing_height),
                             detail::same_bits<ElvRect>(plan->value.area)},
                            out, size);
    });
}

const ElvGradedSample* elv_earthworks_samples(const ElvEarthworks* plan, size_t* count) {
    return expose<ElvGradedSample>(plan == nullptr ? nullptr : &plan->value.samples, count);
}

ElvStatus elv_earthworks_validate(ElvContext* context, const ElvEarthworks* plan, const ElvGround* ground) {
    return attempt_on(context, ground_of(ground), {{"plan", plan}},
                      [&](const Ground& land) { return validate(plan->value, land); });
}

ElvStatus elv_apply_earthworks(ElvContext* context, const ElvEarthworks* plan, const ElvGround* ground,
                               ElvHistory* history, ElvRect* dirty) {
    return attempt_on(context, ground_of(ground), {{"plan", plan}}, [&](const Ground& land) {
        return report(apply_earthworks(plan->value, land, held_by(history)), dirty);
    });
}

void elv_earthworks_destroy(ElvEarthworks* plan) { destroy(plan); }
