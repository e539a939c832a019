#include "drainage.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_FLOW_OUTLET == flow_outlet && ELV_FLOW_MISSING == flow_missing && ELV_NO_WATERSHED == no_watershed);

Result<Rainfall> elevation::c::rainfall_of(const ElvRainfall* rainfall, Placement placement) {
    const Result<ElvRainfall> given = read_sized("rainfall", rainfall, elv_rainfall_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({{"pattern", &given->pattern, ELV_TYPE_FLOAT}}));
    return Rainfall{given->depth, placed<const float>(given->pattern, placement)};
}

ElvStatus elv_fill_depressions(ElvContext* context, const ElvGround* ground, const ElvGrid* out) {
    return attempt_on(context, ground_of(ground), {{"out", out, ELV_TYPE_FLOAT}}, [&](const Ground& land) {
        return fill_depressions(land.heights, placed<float>(*out, land), context->workspace);
    });
}

ElvStatus elv_find_sea_passes(ElvContext* context, const ElvGround* ground, const ElvGrid* out) {
    return attempt_on(context, ground_of(ground), {{"out", out, ELV_TYPE_FLOAT}}, [&](const Ground& land) {
        return find_sea_passes(land.heights, placed<float>(*out, land), context->workspace);
    });
}

ElvStatus elv_find_flow_directions(ElvContext* context, const ElvGrid* filled, const ElvGrid* out, double sea_level) {
    return attempt(context, {{"filled", filled, ELV_TYPE_FLOAT}, {"out", out, ELV_TYPE_UINT8}}, [&] {
        return find_flow_directions(placed<const float>(*filled), placed<std::uint8_t>(*out), context->workspace,
                                    unless_missing(sea_level));
    });
}

ElvStatus elv_accumulate_flow(ElvContext* context, const ElvGrid* directions, const ElvGrid* out) {
    return attempt(context, {{"directions", directions, ELV_TYPE_UINT8}, {"out", out, ELV_TYPE_FLOAT}}, [&] {
        return accumulate_flow(placed<const std::uint8_t>(*directions), placed<float>(*out), context->workspace);
    });
}

void elv_rainfall_defaults(ElvRainfall* rainfall, uint32_t size) {
    write_sized({size, 0, Rainfall{}.depth, {}}, rainfall, size);
}

ElvStatus elv_accumulate_runoff(ElvContext* context, const ElvGrid* directions, double cell_size, const ElvGrid* out,
                                const ElvRainfall* rainfall) {
    return attempt_on(context, rainfall_of(rainfall, any_placement),
                      {{"directions", directions, ELV_TYPE_UINT8}, {"out", out, ELV_TYPE_FLOAT}},
                      [&](const Rainfall& rain) {
                          return accumulate_runoff(placed<const std::uint8_t>(*directions), cell_size,
                                                   placed<float>(*out), context->workspace, rain);
                      });
}

ElvStatus elv_label_watersheds(ElvContext* context, const ElvGrid* directions, const ElvGrid* out) {
    return attempt(context, {{"directions", directions, ELV_TYPE_UINT8}, {"out", out, ELV_TYPE_UINT32}}, [&] {
        return label_watersheds(placed<const std::uint8_t>(*directions), placed<std::uint32_t>(*out),
                                context->workspace);
    });
}

ElvStatus elv_flood(ElvContext* context, const ElvGround* ground, double level, const ElvGrid* out,
                    const ElvPoint2* sources, size_t count) {
    return attempt_on(context, ground_of(ground), {{"out", out, ELV_TYPE_FLOAT}, array("sources", sources, count)},
                      [&](const Ground& land) {
                          return flood(land.heights, level, placed<float>(*out, land), context->workspace,
                                       as_span_of<const Point2>(sources, count));
                      });
}
