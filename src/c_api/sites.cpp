#include <elevation/city/sites.hpp>

#include "arrays.hpp"
#include "underground.hpp"

using namespace elevation;
using namespace elevation::c;

struct ElvSitePlan : Handle<SitePlan> {};

namespace {

Result<SiteInputs> site_inputs_of(const ElvUnderground* underground, const ElvGround* ground,
                                  const ElvSiteInputs* inputs) {
    const Result<Ground> land = ground_of(ground);
    ELEVATION_TRY(land);
    const Result<ElvSiteInputs> given = read_sized("inputs", inputs, elv_site_inputs_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({{"roads", &given->roads, ELV_TYPE_UINT8}}));
    SiteInputs known{.heights = land->heights,
                     .cell_size = land->cell_size,
                     .underground = held_by(underground),
                     .tiers = {.size = land->tiles(),
                               .level = land->level,
                               .ramp = land->ramp,
                               .blocked = land->blocked,
                               .unbuildable = land->unbuildable},
                     .holes = land->holes,
                     .locked = land->locked,
                     .locked_by = land->locked_by,
                     .roads = grid_of<const std::uint8_t>(given->roads)};
    ELEVATION_TRY(assign(known.buildability, floats_over(*land, "buildability", &given->buildability)));
    ELEVATION_TRY(assign(known.water_table, floats_over(*land, "water_table", &given->water_table)));
    ELEVATION_TRY(assign(known.soil, dig_material_of("soil", given->soil)));
    known.tiers.stops = reasons_of(given->stops);
    return known;
}

Result<BuildingDesign> building_of(const ElvBuildingDesign* building) {
    const Result<ElvBuildingDesign> given = read_sized("building", building, elv_building_design_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({array("outline", given->outline, given->outline_count)}));
    BuildingDesign design{as_span_of<const Point2>(given->outline, given->outline_count), given->bearing, given->load,
                          given->basement};
    design.blocks = reasons_of(given->blocks);
    return design;
}

Result<SiteOptions> site_options_of(const ElvSiteOptions* options) {
    const Result<ElvSiteOptions> given = read_sized("options", options, elv_site_defaults);
    ELEVATION_TRY(given);
    const Result<DigPrices> earth = dig_prices_of("earth_prices", given->earth_prices);
    ELEVATION_TRY(earth);
    return SiteOptions{.least_buildability = given->least_buildability,
                       .max_step = given->max_step,
                       .cut_slope = given->cut_slope,
                       .fill_slope = given->fill_slope,
                       .verge = given->verge,
                       .max_reach = given->max_reach,
                       .strength = figures_of(given->strength),
                       .footing_depth = given->footing_depth,
                       .clearance = given->clearance,
                       .prices = {*earth, given->footing_price, given->pile_price, given->waterproofing_price}};
}

/// Hands over `plan(inputs, building, options)`.
template <class Plan>
ElvStatus plan_building(ElvContext* context, const Result<SiteInputs>& inputs, const ElvBuildingDesign* building,
                        Named point, const ElvSiteOptions* options, ElvSitePlan** out, Plan plan) {
    return attempt_on(context, inputs, {{"building", building}, point, {"out", out}},
                      [&](const SiteInputs& known) -> Status {
                          const Result<BuildingDesign> design = building_of(building);
                          ELEVATION_TRY(design);
                          const Result<SiteOptions> wanted = site_options_of(options);
                          ELEVATION_TRY(wanted);
                          return hand_over(*context, plan(known, *design, *wanted), out);
                      });
}

} // namespace

void elv_site_inputs_defaults(ElvSiteInputs* inputs, uint32_t size) {
    const SiteInputs usual;
    write_sized({size, static_cast<std::int32_t>(usual.soil), usual.tiers.stops, 0, {}, {}, {}}, inputs, size);
}

void elv_building_design_defaults(ElvBuildingDesign* building, uint32_t size) {
    const BuildingDesign usual;
    write_sized({size, usual.blocks, usual.bearing, usual.load, usual.basement, nullptr, 0}, building, size);
}

void elv_site_defaults(ElvSiteOptions* options, uint32_t size) {
    const SiteOptions usual;
    ElvSiteOptions all{size,
                       0,
                       usual.least_buildability,
                       usual.max_step,
                       usual.cut_slope,
                       usual.fill_slope,
                       usual.verge,
                       usual.max_reach,
                       {},
                       usual.footing_depth,
                       usual.clearance,
                       usual.prices.footing,
                       usual.prices.pile,
                       usual.prices.waterproofing,
                       nullptr,
                       0};
    write_figures(usual.strength, all.strength);
    write_sized(all, options, size);
}

ElvStatus elv_plan_site(ElvContext* context, const ElvUnderground* underground, const ElvGround* ground,
                        const ElvSiteInputs* inputs, const ElvBuildingDesign* building, const ElvPoint2* at,
                        const ElvSiteOptions* options, ElvSitePlan** out) {
    const auto plan = [&](const SiteInputs& known, const BuildingDesign& design, const SiteOptions& wanted) {
        return plan_site(known, design, {at->x, at->y}, context->workspace, wanted);
    };
    return plan_building(context, site_inputs_of(underground, ground, inputs), building, {"at", at}, options, out,
                         plan);
}

void elv_site_search_defaults(ElvSiteSearchOptions* search, uint32_t size) {
    write_sized({size, 0, SiteSearchOptions{}.tolerance, missing_height, {}}, search, size);
}

ElvStatus elv_find_site(ElvContext* context, const ElvUnderground* underground, const ElvGround* ground,
                        const ElvSiteInputs* inputs, const ElvBuildingDesign* building, const ElvPoint2* point,
                        const ElvSiteSearchOptions* search, const ElvSiteOptions* options, ElvSitePlan** out) {
    const auto plan = [&](const SiteInputs& known, const BuildingDesign& design,
                          const SiteOptions& wanted) -> Result<SitePlan> {
        const Result<ElvSiteSearchOptions> given = read_sized("search", search, elv_site_search_defaults);
        ELEVATION_TRY(given);
        const SiteSearchOptions around{given->tolerance, unless_missing(given->grid_spacing),
                                       detail::same_bits<Point2>(given->grid_origin), wanted};
        Result<std::optional<SitePlan>> found =
            find_site(known, design, {point->x, point->y}, context->workspace, around);
        ELEVATION_TRY(found);
        if (!found->has_value()) {
            return Error{ErrorCode::not_found,
                         "there is no site within ",
                         given->tolerance,
                         " m of (",
                         point->x,
                         ", ",
                         point->y,
                         ")"};
        }
        return **std::move(found);
    };
    return plan_building(context, site_inputs_of(underground, ground, inputs), building, {"point", point}, options, out,
                         plan);
}

void elv_site_plan_destroy(ElvSitePlan* plan) { destroy(plan); }

ElvStatus elv_site_plan_bill(ElvContext* context, const ElvSitePlan* plan, ElvSiteBill* out, uint32_t size) {
    return attempt(context, {{"plan", plan}, {"out", out}}, [&] {
        const SitePlan& site = plan->value;
        const SiteBill& bill = site.bill;
        ElvSiteBill all{size,
                        0,
                        {site.at.x, site.at.y},
                        site.floor,
                        site.lowest,
                        {},
                        bill.cut,
                        bill.wet_cut,
                        bill.fill,
                        bill.footing_area,
                        bill.pile_length,
                        bill.wet_area,
                        bill.cut_cost,
                        bill.fill_cost,
                        bill.haul_cost,
                        bill.footing_cost,
                        bill.pile_cost,
                        bill.pumping_cost,
                        bill.waterproofing_cost,
                        bill.cost};
        write_figures(bill.dug, all.dug);
        return report_sized(all, out, size);
    });
}

const ElvPoint2* elv_site_plan_outline(const ElvSitePlan* plan, size_t* count) {
    return expose<ElvPoint2>(plan == nullptr ? nullptr : &plan->value.outline, count);
}

const ElvTile* elv_site_plan_tiles(const ElvSitePlan* plan, size_t* count) {
    return expose<ElvTile>(plan == nullptr ? nullptr : &plan->value.tiles, count);
}

const ElvGradedSample* elv_site_plan_grading(const ElvSitePlan* plan, size_t* count) {
    return expose<ElvGradedSample>(plan == nullptr ? nullptr : &plan->value.grading.samples, count);
}

ElvStatus elv_build_site(ElvContext* context, const ElvSitePlan* plan, const ElvGround* ground, ElvHistory* history,
                         ElvRect* dirty) {
    return attempt_on(context, ground_of(ground), {{"plan", plan}}, [&](const Ground& land) {
        return report(build_site(plan->value, land, held_by(history)), dirty);
    });
}

ElvStatus elv_build_site_with_underground(ElvContext* context, const ElvSitePlan* plan, ElvUnderground* underground,
                                          const ElvGround* ground, ElvDigHistory* history, ElvRect* dirty) {
    return attempt_on(context, ground_of(ground), {{"plan", plan}, {"underground", underground}},
                      [&](const Ground& land) {
                          return report(build_site(plan->value, underground->value, land, held_by(history)), dirty);
                      });
}
