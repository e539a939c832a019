#include "road_plans.hpp"
#include "arrays.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(RoadCrossingRule{ELV_ROAD_CROSSING_USUAL} == RoadCrossingRule::usual &&
              RoadCrossingRule{ELV_ROAD_CROSSING_MEET} == RoadCrossingRule::meet &&
              RoadCrossingRule{ELV_ROAD_CROSSING_PASS} == RoadCrossingRule::pass);
static_assert(Roadway{ELV_ROADWAY_GROUND} == Roadway::ground && Roadway{ELV_ROADWAY_BRIDGE} == Roadway::bridge &&
              Roadway{ELV_ROADWAY_BORED_TUNNEL} == Roadway::bored_tunnel &&
              Roadway{ELV_ROADWAY_COVERED_TUNNEL} == Roadway::covered_tunnel);
static_assert(offsetof(ElvRoadPin, height) == offsetof(RoadPin, height));

namespace {

ElvRoadStandard standard_for_c(const RoadStandard& standard) {
    return {standard.max_grade, standard.width, standard.curve_radius};
}

Result<RoadDesign> road_design_of(const ElvRoadDesign* design) {
    const Result<ElvRoadDesign> given = read_sized("design", design, elv_road_design_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({array("centreline", given->centreline, given->centreline_count),
                               array("pins", given->pins, given->pin_count)}));
    RoadDesign wanted{.centreline = as_span_of<const Point2>(given->centreline, given->centreline_count),
                      .pins = as_span_of<const RoadPin>(given->pins, given->pin_count)};
    ELEVATION_TRY(assign(wanted.kind, enumerator("kind", given->kind, RoadClass::unpaved)));
    ELEVATION_TRY(assign(wanted.crossings, enumerator("crossings", given->crossings, RoadCrossingRule::pass)));
    const RoadStandard usual = standard_of(wanted.kind);
    wanted.standard = {unless_missing(given->standard.max_grade).value_or(usual.max_grade),
                       unless_missing(given->standard.width).value_or(usual.width),
                       unless_missing(given->standard.curve_radius).value_or(usual.curve_radius)};
    return wanted;
}

/// They view `through`, which this fills.
Result<RoadOptions> road_options_of(const ElvRoadOptions* options, Buffer<Conduit>& through, Allocator allocator) {
    const Result<ElvRoadOptions> given = read_sized("options", options, elv_road_defaults);
    ELEVATION_TRY(given);
    const Result<DigPrices> earth = dig_prices_of("earth_prices", given->earth_prices);
    ELEVATION_TRY(earth);
    ELEVATION_TRY(assign(through, conduits_of("through", given->through, given->through_count, allocator)));
    return RoadOptions{.prices = {*earth, given->pavement_price, given->wall_price, given->deck_price,
                                  given->pier_price, given->abutment_price, given->portal_price, given->culvert_price},
                       .cut_slope = given->cut_slope,
                       .fill_slope = given->fill_slope,
                       .max_reach = given->max_reach,
                       .max_cut = given->max_cut,
                       .max_fill = given->max_fill,
                       .bridges = given->bridges != 0,
                       .tunnels = given->tunnels != 0,
                       .max_pier_height = given->max_pier_height,
                       .max_span = given->max_span,
                       .headroom = given->headroom,
                       .deck_depth = given->deck_depth,
                       .bore_cover = given->bore_cover,
                       .freeboard = given->freeboard,
                       .flood_factor = given->flood_factor,
                       .least_stream = given->least_stream,
                       .max_culvert_area = given->max_culvert_area,
                       .line_cover = given->line_cover,
                       .through = through};
}

template <class Part>
const Part* list_of(const ElvRoadPlan* plan, Buffer<Part> RoadPlanForC::*list, std::size_t* count) {
    return expose<Part>(plan == nullptr ? nullptr : &(plan->value.*list), count);
}

} // namespace

Result<RoadPlanForC> elevation::c::plan_road_for_c(ElvContext& context, const RoadNetwork& network,
                                                   const RoadGround& ground, const ElvRoadDesign* design,
                                                   const ElvRoadOptions* options) {
    const Result<RoadDesign> road = road_design_of(design);
    ELEVATION_TRY(road);
    Buffer<Conduit> through;
    const Result<RoadOptions> wanted = road_options_of(options, through, context.allocator);
    ELEVATION_TRY(wanted);
    Result<RoadPlan> plan = network.plan(ground, *road, context.workspace, *wanted);
    ELEVATION_TRY(plan);
    RoadPlanForC all{*std::move(plan), ground.stops};
    const auto convert = [&]<class From, class To>(const Buffer<From>& from, Buffer<To>& to) {
        return assign(to, convert_all<To>("part", from, context.allocator, RoadPartForC{}));
    };
    ELEVATION_TRY(convert(all.plan.stations, all.stations));
    ELEVATION_TRY(convert(all.plan.structures, all.structures));
    ELEVATION_TRY(convert(all.plan.piers, all.piers));
    ELEVATION_TRY(convert(all.plan.moved_piers, all.moved_piers));
    ELEVATION_TRY(convert(all.plan.culverts, all.culverts));
    ELEVATION_TRY(convert(all.plan.crossings, all.crossings));
    return all;
}

Status elevation::c::report_road(const Road& road, std::size_t number, ElvRoad* out, std::uint32_t size) {
    const RoadBill& bill = road.bill;
    ElvRoad all{size,
                static_cast<std::uint32_t>(number),
                static_cast<std::int32_t>(road.kind),
                0,
                standard_for_c(road.standard),
                {},
                bill.cut,
                bill.tunnelled,
                bill.wet_cut,
                bill.fill,
                bill.digging_cost,
                bill.filling_cost,
                bill.pavement_cost,
                bill.wall_cost,
                bill.bridge_cost,
                bill.tunnel_cost,
                bill.culvert_cost,
                bill.cost};
    write_figures(bill.dug, all.dug);
    return report_sized(all, out, size);
}

ElvStatus elv_standard_of(ElvContext* context, int32_t kind, ElvRoadStandard* out) {
    return attempt_on(context, enumerator("kind", kind, RoadClass::unpaved), {{"out", out}}, [&](RoadClass given) {
        *out = standard_for_c(standard_of(given));
        return Status{};
    });
}

const char* elv_road_class_name(int32_t kind) {
    return name_of(static_cast<RoadClass>(kind >= 0 && kind <= ELV_ROAD_CLASS_UNPAVED ? kind : UINT8_MAX));
}

void elv_road_design_defaults(ElvRoadDesign* design, uint32_t size) {
    const RoadDesign usual;
    write_sized({size,
                 static_cast<std::int32_t>(usual.kind),
                 static_cast<std::int32_t>(usual.crossings),
                 0,
                 {missing_height, missing_height, missing_height},
                 nullptr,
                 0,
                 nullptr,
                 0},
                design, size);
}

void elv_road_defaults(ElvRoadOptions* options, uint32_t size) {
    const RoadOptions usual;
    const RoadPrices& prices = usual.prices;
    write_sized({size,
                 usual.bridges,
                 usual.tunnels,
                 0,
                 usual.cut_slope,
                 usual.fill_slope,
                 usual.max_reach,
                 usual.max_cut,
                 usual.max_fill,
                 usual.max_pier_height,
                 usual.max_span,
                 usual.headroom,
                 usual.deck_depth,
                 usual.bore_cover,
                 usual.freeboard,
                 usual.flood_factor,
                 usual.least_stream,
                 usual.max_culvert_area,
                 usual.line_cover,
                 prices.pavement,
                 prices.wall,
                 prices.deck,
                 prices.pier,
                 prices.abutment,
                 prices.portal,
                 prices.culvert,
                 nullptr,
                 nullptr,
                 0,
                 0},
                options, size);
}

ElvStatus elv_road_culvert_pipe(ElvContext* context, const ElvRoadCulvert* culvert, ElvWaterwork* out, uint32_t size) {
    return attempt(context, {{"culvert", culvert}, {"out", out}}, [&]() -> Status {
        if (culvert->reserved != 0) {
            return too_new("culvert", "`reserved`");
        }
        ElvWaterwork pipe{};
        elv_waterwork_defaults(&pipe, sizeof(pipe));
        pipe.kind = ELV_WATERWORK_CULVERT;
        pipe.at = culvert->at;
        pipe.to = culvert->to;
        pipe.width_mm = culvert->width_mm;
        pipe.height_mm = culvert->height_mm;
        return report_sized(pipe, out, size);
    });
}

void elv_road_plan_destroy(ElvRoadPlan* plan) { destroy(plan); }

ElvStatus elv_road_plan_road(ElvContext* context, const ElvRoadPlan* plan, ElvRoad* out, uint32_t size) {
    return attempt(context, {{"plan", plan}, {"out", out}},
                   [&] { return report_road(plan->value.plan.road, plan->value.plan.number, out, size); });
}

const ElvRoadStation* elv_road_plan_stations(const ElvRoadPlan* plan, size_t* count) {
    return list_of(plan, &RoadPlanForC::stations, count);
}

const ElvRoadStructure* elv_road_plan_structures(const ElvRoadPlan* plan, size_t* count) {
    return list_of(plan, &RoadPlanForC::structures, count);
}

const ElvPier* elv_road_plan_piers(const ElvRoadPlan* plan, size_t* count) {
    return list_of(plan, &RoadPlanForC::piers, count);
}

const ElvMovedPier* elv_road_plan_moved_piers(const ElvRoadPlan* plan, size_t* count) {
    return list_of(plan, &RoadPlanForC::moved_piers, count);
}

const ElvRoadCulvert* elv_road_plan_culverts(const ElvRoadPlan* plan, size_t* count) {
    return list_of(plan, &RoadPlanForC::culverts, count);
}

const ElvRoadCrossing* elv_road_plan_crossings(const ElvRoadPlan* plan, size_t* count) {
    return list_of(plan, &RoadPlanForC::crossings, count);
}

const ElvTile* elv_road_plan_portals(const ElvRoadPlan* plan, size_t* count) {
    return expose<ElvTile>(plan == nullptr ? nullptr : &plan->value.plan.portals, count);
}

const ElvGradedSample* elv_road_plan_grading(const ElvRoadPlan* plan, size_t* count) {
    return expose<ElvGradedSample>(plan == nullptr ? nullptr : &plan->value.plan.grading.samples, count);
}
