#include "land.hpp"

#include <elevation/survey/layers.hpp>

#include "drainage.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_WATER_KIND_RIVER == static_cast<int>(WaterKind::river) &&
              ELV_WATER_KIND_LAKE == static_cast<int>(WaterKind::lake) &&
              ELV_WATER_KIND_SEA == static_cast<int>(WaterKind::sea));
static_assert(offsetof(ElvPollutionSource, reach) == offsetof(PollutionSource, reach) &&
              offsetof(ElvPollutionSource, strength) == offsetof(PollutionSource, strength));

namespace {

Result<SurfaceWaterOptions> options_of(const ElvSurfaceWaterOptions* options, Placement placement) {
    const Result<ElvSurfaceWaterOptions> given = read_sized("water options", options, elv_surface_water_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({{"depths_65536ths", &given->depths_65536ths, ELV_TYPE_INT32},
                               {"depths_in_metres", &given->depths_in_metres, ELV_TYPE_FLOAT}}));
    return SurfaceWaterOptions{.sea_level = unless_missing(given->sea_level),
                               .lake_depth = given->lake_depth,
                               .river_runoff = given->river_runoff,
                               .depths_65536ths = placed<const std::int32_t>(given->depths_65536ths, placement),
                               .depths_in_metres = placed<const float>(given->depths_in_metres, placement),
                               .wet_depth = given->wet_depth};
}

Result<WaterTableOptions> options_of(const ElvWaterTableOptions* options, Placement placement) {
    const Result<ElvWaterTableOptions> given = read_sized("water_table options", options, elv_water_table_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all(
        {{"drainage", &given->drainage, ELV_TYPE_FLOAT}, {"natural_ground", &given->natural_ground, ELV_TYPE_FLOAT}}));
    return WaterTableOptions{.transmissivity = given->transmissivity,
                             .decay_depth = given->decay_depth,
                             .max_depth = given->max_depth,
                             .drainage = placed<const float>(given->drainage, placement),
                             .reach = given->reach,
                             .natural_ground = placed<const float>(given->natural_ground, placement),
                             .sea_level = unless_missing(given->sea_level)};
}

Result<BuildabilityOptions> options_of(const ElvBuildabilityOptions* options, Placement placement) {
    const Result<ElvBuildabilityOptions> given = read_sized("buildability options", options, elv_buildability_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({{"protected_land", &given->protected_land, ELV_TYPE_UINT8},
                               {"pollution", &given->pollution, ELV_TYPE_FLOAT}}));
    return BuildabilityOptions{.easy_slope = given->easy_slope,
                               .max_slope = given->max_slope,
                               .flood_level = unless_missing(given->flood_level),
                               .max_flood_depth = given->max_flood_depth,
                               .protected_land = placed<const std::uint8_t>(given->protected_land, placement),
                               .max_pollution = unless_missing(given->max_pollution),
                               .pollution = placed<const float>(given->pollution, placement)};
}

Result<WaterPollutionOptions> options_of(const ElvWaterPollutionOptions* options) {
    const Result<ElvWaterPollutionOptions> given =
        read_sized("water_pollution options", options, elv_water_pollution_defaults);
    ELEVATION_TRY(given);
    return WaterPollutionOptions{given->potency};
}

Result<LandValueOptions> options_of(const ElvLandValueOptions* options, Samples<const float> heights) {
    const Result<ElvLandValueOptions> given = read_sized("land_value options", options, elv_land_value_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({{"demand", &given->demand, ELV_TYPE_FLOAT},
                               {"zoning", &given->zoning, ELV_TYPE_UINT8},
                               array("zone_demand", given->zone_demand, given->zone_count)}));
    const auto placement_of = [&](const ElvGrid& grid) {
        return Size{grid.width, grid.height} == heights.tiles() ? Placement::tile_centres : heights.placement();
    };
    return LandValueOptions{.slope_weight = given->slope_weight,
                            .water_weight = given->water_weight,
                            .view_weight = given->view_weight,
                            .max_slope = given->max_slope,
                            .water_reach = given->water_reach,
                            .view_reach = given->view_reach,
                            .pollution_loss = given->pollution_loss,
                            .demand = placed<const float>(given->demand, placement_of(given->demand)),
                            .zoning = placed<const std::uint8_t>(given->zoning, placement_of(given->zoning)),
                            .zone_demand = {given->zone_demand, given->zone_count}};
}

Result<LandInputs> inputs_of(const ElvGround* ground, const ElvLandInputs* inputs) {
    const Result<Ground> land = ground_of(ground);
    ELEVATION_TRY(land);
    const Result<ElvLandInputs> given = read_sized("inputs", inputs, elv_land_inputs_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({array("sources", given->sources, given->source_count)}));
    const Placement placement = land->heights.placement();
    LandInputs all{.heights = land->heights,
                   .cell_size = land->cell_size,
                   .sources = as_span_of<const PollutionSource>(given->sources, given->source_count)};
    ELEVATION_TRY(assign(all.rainfall, rainfall_of(given->rainfall, placement)));
    ELEVATION_TRY(assign(all.water, options_of(given->water, placement)));
    ELEVATION_TRY(assign(all.water_table, options_of(given->water_table, placement)));
    ELEVATION_TRY(assign(all.buildability, options_of(given->buildability, placement)));
    ELEVATION_TRY(assign(all.water_pollution, options_of(given->water_pollution)));
    ELEVATION_TRY(assign(all.land_value, options_of(given->land_value, all.heights)));
    return all;
}

} // namespace

void elv_surface_water_defaults(ElvSurfaceWaterOptions* options, uint32_t size) {
    const SurfaceWaterOptions usual;
    write_sized({size, 0, missing_height, usual.lake_depth, usual.river_runoff, usual.wet_depth, {}, {}}, options,
                size);
}

void elv_water_table_defaults(ElvWaterTableOptions* options, uint32_t size) {
    const WaterTableOptions usual;
    write_sized(
        {size, 0, usual.transmissivity, usual.decay_depth, usual.max_depth, usual.reach, missing_height, {}, {}},
        options, size);
}

void elv_buildability_defaults(ElvBuildabilityOptions* options, uint32_t size) {
    const BuildabilityOptions usual;
    write_sized(
        {size, 0, usual.easy_slope, usual.max_slope, missing_height, usual.max_flood_depth, missing_height, {}, {}},
        options, size);
}

void elv_water_pollution_defaults(ElvWaterPollutionOptions* options, uint32_t size) {
    write_sized({size, 0, WaterPollutionOptions{}.potency}, options, size);
}

void elv_land_value_defaults(ElvLandValueOptions* options, uint32_t size) {
    const LandValueOptions usual;
    write_sized({size, 0, usual.slope_weight, usual.water_weight, usual.view_weight, usual.max_slope, usual.water_reach,
                 usual.view_reach, usual.pollution_loss, absent_grid, absent_grid, nullptr, 0},
                options, size);
}

void elv_land_inputs_defaults(ElvLandInputs* inputs, uint32_t size) { write_sized({}, inputs, size); }

ElvStatus elv_land_create(ElvContext* context, const ElvGround* ground, const ElvLandInputs* inputs, ElvLand** out) {
    return attempt_on(context, inputs_of(ground, inputs), {{"out", out}}, [&](const LandInputs& all) {
        return hand_over(*context, Land::create(all, context->workspace, context->allocator), out);
    });
}

void elv_land_destroy(ElvLand* land) { destroy(land); }

ElvStatus elv_land_update(ElvContext* context, ElvLand* land, const ElvGround* ground, const ElvLandInputs* inputs,
                          const ElvRect* dirty, ElvRect* changed) {
    return attempt_on(context, inputs_of(ground, inputs), {{"land", land}}, [&](const LandInputs& all) {
        return report(land->value.update(all, rect_of(dirty), context->workspace), changed);
    });
}

size_t elv_land_scratch_bytes(int32_t width, int32_t height) { return Land::scratch_bytes({width, height}); }

ElvStatus elv_land_layers(ElvContext* context, const ElvLand* land, ElvLandLayers* out, uint32_t size) {
    return attempt(context, {{"land", land}, {"out", out}}, [&] {
        const Land& all = land->value;
        const Grid<const WaterKind> kinds = all.water().cells();
        const Grid<const std::uint8_t> water{reinterpret_cast<const std::uint8_t*>(kinds.row(0)), kinds.size(),
                                             kinds.stride()};
        return report_sized({size, static_cast<std::int32_t>(all.slope().placement()), view_of(all.slope().cells()),
                             view_of(all.filled().cells()), view_of(all.directions().cells()),
                             view_of(all.runoff().cells()), view_of(water), view_of(all.water_table().cells()),
                             view_of(all.buildability().cells()), view_of(all.ground_pollution().cells()),
                             view_of(all.water_pollution().cells()), view_of(all.land_value().cells()),
                             view_of(all.water_level().cells()), view_of(all.natural_ground().cells())},
                            out, size);
    });
}

ElvStatus elv_classify_water(ElvContext* context, const ElvGround* ground, const ElvGrid* filled, const ElvGrid* runoff,
                             const ElvGrid* out, const ElvSurfaceWaterOptions* options, const ElvGrid* sea_passes) {
    return attempt_on(context, ground_of(ground),
                      {{"filled", filled, ELV_TYPE_FLOAT},
                       {"runoff", runoff, ELV_TYPE_FLOAT},
                       {"out", out, ELV_TYPE_UINT8},
                       {"sea_passes", or_absent(sea_passes), ELV_TYPE_FLOAT}},
                      [&](const Ground& land) -> Status {
                          const Result<SurfaceWaterOptions> wanted = options_of(options, land.heights.placement());
                          ELEVATION_TRY(wanted);
                          return classify_water(land.heights, placed<const float>(*filled, land),
                                                placed<const float>(*runoff, land), placed<WaterKind>(*out, land),
                                                *wanted, placed<const float>(*or_absent(sea_passes), land));
                      });
}

ElvStatus elv_find_water_table(ElvContext* context, const ElvGround* ground, const ElvGrid* water_level,
                               const ElvGrid* out, const ElvRainfall* rainfall, const ElvWaterTableOptions* options) {
    return attempt_on(context, ground_of(ground),
                      {{"water_level", or_absent(water_level), ELV_TYPE_FLOAT}, {"out", out, ELV_TYPE_FLOAT}},
                      [&](const Ground& land) -> Status {
                          const Result<Rainfall> rain = rainfall_of(rainfall, land.heights.placement());
                          ELEVATION_TRY(rain);
                          const Result<WaterTableOptions> wanted = options_of(options, land.heights.placement());
                          ELEVATION_TRY(wanted);
                          return find_water_table(land.heights, placed<const float>(*or_absent(water_level), land),
                                                  land.cell_size, placed<float>(*out, land), context->workspace, *rain,
                                                  *wanted);
                      });
}

ElvStatus elv_estimate_water_table(ElvContext* context, const ElvGrid* runoff, const ElvGrid* slope,
                                   const ElvGrid* water, double cell_size, const ElvGrid* out,
                                   const ElvWaterTableOptions* options) {
    return attempt_on(context, options_of(options, any_placement),
                      {{"runoff", runoff, ELV_TYPE_FLOAT},
                       {"slope", slope, ELV_TYPE_FLOAT},
                       {"water", water, ELV_TYPE_UINT8},
                       {"out", out, ELV_TYPE_FLOAT}},
                      [&](const WaterTableOptions& wanted) {
                          return estimate_water_table(placed<const float>(*runoff), placed<const float>(*slope),
                                                      placed<const WaterKind>(*water), cell_size, placed<float>(*out),
                                                      wanted);
                      });
}

ElvStatus elv_rate_buildability(ElvContext* context, const ElvGround* ground, const ElvGrid* filled,
                                const ElvGrid* slope, const ElvGrid* water, const ElvGrid* out,
                                const ElvBuildabilityOptions* options, const ElvGrid* sea_passes) {
    return attempt_on(context, ground_of(ground),
                      {{"filled", filled, ELV_TYPE_FLOAT},
                       {"slope", slope, ELV_TYPE_FLOAT},
                       {"water", water, ELV_TYPE_UINT8},
                       {"out", out, ELV_TYPE_FLOAT},
                       {"sea_passes", or_absent(sea_passes), ELV_TYPE_FLOAT}},
                      [&](const Ground& land) -> Status {
                          const Result<BuildabilityOptions> wanted = options_of(options, land.heights.placement());
                          ELEVATION_TRY(wanted);
                          return rate_buildability(land.heights, placed<const float>(*filled, land),
                                                   placed<const float>(*slope, land),
                                                   placed<const WaterKind>(*water, land), placed<float>(*out, land),
                                                   *wanted, placed<const float>(*or_absent(sea_passes), land));
                      });
}

ElvStatus elv_spread_ground_pollution(ElvContext* context, const ElvGround* ground, const ElvPollutionSource* sources,
                                      size_t count, const ElvGrid* out) {
    return attempt_on(context, ground_of(ground), {array("sources", sources, count), {"out", out, ELV_TYPE_FLOAT}},
                      [&](const Ground& land) {
                          return spread_ground_pollution(land.heights, land.cell_size,
                                                         as_span_of<const PollutionSource>(sources, count),
                                                         placed<float>(*out, land));
                      });
}

ElvStatus elv_carry_water_pollution(ElvContext* context, const ElvGrid* ground_pollution, const ElvGrid* directions,
                                    const ElvGrid* water, const ElvGrid* out, const ElvRainfall* rainfall,
                                    const ElvWaterPollutionOptions* options) {
    return attempt_on(context, options_of(options),
                      {{"ground_pollution", ground_pollution, ELV_TYPE_FLOAT},
                       {"directions", directions, ELV_TYPE_UINT8},
                       {"water", water, ELV_TYPE_UINT8},
                       {"out", out, ELV_TYPE_FLOAT}},
                      [&](const WaterPollutionOptions& wanted) -> Status {
                          const Result<Rainfall> rain = rainfall_of(rainfall, any_placement);
                          ELEVATION_TRY(rain);
                          return carry_water_pollution(
                              placed<const float>(*ground_pollution), placed<const std::uint8_t>(*directions),
                              placed<const WaterKind>(*water), placed<float>(*out), context->workspace, *rain, wanted);
                      });
}

ElvStatus elv_appraise_land(ElvContext* context, const ElvGround* ground, const ElvGrid* slope, const ElvGrid* water,
                            const ElvGrid* ground_pollution, const ElvGrid* water_pollution, const ElvGrid* out,
                            const ElvLandValueOptions* options) {
    return attempt_on(context, ground_of(ground),
                      {{"slope", slope, ELV_TYPE_FLOAT},
                       {"water", water, ELV_TYPE_UINT8},
                       {"ground_pollution", ground_pollution, ELV_TYPE_FLOAT},
                       {"water_pollution", water_pollution, ELV_TYPE_FLOAT},
                       {"out", out, ELV_TYPE_FLOAT}},
                      [&](const Ground& land) -> Status {
                          const Result<LandValueOptions> wanted = options_of(options, land.heights);
                          ELEVATION_TRY(wanted);
                          return appraise_land(
                              land.heights, placed<const float>(*slope, land), placed<const WaterKind>(*water, land),
                              placed<const float>(*ground_pollution, land), placed<const float>(*water_pollution, land),
                              land.cell_size, placed<float>(*out, land), context->workspace, *wanted);
                      });
}

void elv_pack_defaults(ElvPackOptions* options, uint32_t size) {
    const PackOptions usual;
    write_sized(
        {size, ELV_AT_CORNERS, usual.zero_at, usual.full_at, detail::same_bits<ElvRect>(usual.area), usual.missing, 0},
        options, size);
}

ElvStatus elv_pack_layer(ElvContext* context, const ElvGrid* layer, const ElvGrid* out, const ElvPackOptions* options) {
    return attempt_on(
        context, read_sized("options", options, elv_pack_defaults),
        {{"layer", layer, ELV_TYPE_FLOAT}, {"out", out, ELV_TYPE_UINT8}}, [&](const ElvPackOptions& given) -> Status {
            const Result<Placement> at = enumerator("placement", given.placement, Placement::tile_centres);
            ELEVATION_TRY(at);
            ELEVATION_TRY(detail::require_in_range("missing", given.missing, 0, 255));
            return pack_layer(
                placed<const float>(*layer, *at), placed<std::uint8_t>(*out, *at),
                {given.zero_at, given.full_at, static_cast<std::uint8_t>(given.missing), rect_of(&given.area)});
        });
}
