#include <elevation/city/road_decks.hpp>

#include "arrays.hpp"
#include "decks.hpp"
#include "links.hpp"
#include "road_plans.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_MAX_ROADS == max_roads && ELV_FIRST_ROAD_CONDUIT == first_road_conduit);

struct ElvRoadDrainage : Handle<RoadDrainage> {};
struct ElvRoadNetwork : Handle<RoadNetwork> {};

namespace {

/// A `RoadGround` has one pointer for planning, which only reads the underground, and for building.
Result<RoadGround> road_ground_of(const ElvUnderground* underground, const ElvGround* ground,
                                  const ElvRoadGround* road_ground = nullptr) {
    const Result<Ground> land = ground_of(ground);
    ELEVATION_TRY(land);
    const Result<ElvRoadGround> given = read_sized("road_ground", road_ground, elv_road_ground_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({{"directions", &given->directions, ELV_TYPE_UINT8}}));
    const EditableGround& surface = *land;
    RoadGround all{.surface = surface,
                   .cell_size = land->cell_size,
                   .sea_level = unless_missing(given->sea_level),
                   .directions = {grid_of<const std::uint8_t>(given->directions), land->heights.placement()},
                   .underground = held_by(underground)};
    ELEVATION_TRY(assign(all.water, floats_over(*land, "water", &given->water)));
    ELEVATION_TRY(assign(all.ponds, floats_over(*land, "ponds", &given->ponds)));
    ELEVATION_TRY(assign(all.runoff, floats_over(*land, "runoff", &given->runoff)));
    ELEVATION_TRY(assign(all.water_table, floats_over(*land, "water_table", &given->water_table)));
    all.stops = reasons_of(given->stops);
    return all;
}

Status require_road(const ElvRoadNetwork& network, std::size_t road) {
    if (const std::size_t count = network.value.roads().size(); road >= count) {
        return Error{ErrorCode::not_found, "there is no road ", road, ": the network has ", count};
    }
    return {};
}

template <class From, class To>
Status copy_parts(std::span<const From> parts, To* out, std::size_t capacity, std::size_t* found) {
    return copy_found(parts, parts.size(), out, capacity, found, RoadPartForC{});
}

template <class From, class To>
ElvStatus copy_list(ElvContext* context, const ElvRoadNetwork* network,
                    std::span<const From> (RoadNetwork::*list)() const, To* out, std::size_t capacity,
                    std::size_t* found) {
    return attempt(context, {{"network", network}},
                   [&] { return copy_parts((network->value.*list)(), out, capacity, found); });
}

} // namespace

void elv_road_ground_defaults(ElvRoadGround* road_ground, uint32_t size) {
    write_sized({size, RoadGround{}.stops, missing_height, {}, {}, {}, {}, {}}, road_ground, size);
}

ElvStatus elv_road_drainage_create(ElvContext* context, const ElvGround* ground, double sea_level,
                                   const ElvRoadNetwork* built, ElvRoadDrainage** out) {
    return attempt_on(context, road_ground_of(nullptr, ground), {{"out", out}}, [&](RoadGround land) {
        land.sea_level = unless_missing(sea_level);
        return hand_over(*context, RoadDrainage::create(land, context->workspace, held_by(built)), out);
    });
}

void elv_road_drainage_destroy(ElvRoadDrainage* drainage) { destroy(drainage); }

ElvStatus elv_road_drainage_add_to(ElvContext* context, const ElvRoadDrainage* drainage, ElvRoadGround* road_ground) {
    return attempt_on(context, read_sized("road_ground", road_ground, elv_road_ground_defaults),
                      {{"drainage", drainage}, {"road_ground", road_ground}}, [&](ElvRoadGround given) {
                          given.ponds = view_of(drainage->value.ponds.grid());
                          given.directions = view_of(drainage->value.directions.grid());
                          given.runoff = view_of(drainage->value.runoff.grid());
                          return report_sized(given, road_ground, given.size);
                      });
}

ElvStatus elv_road_network_create(ElvContext* context, int32_t width, int32_t height, double cell_size,
                                  ElvRoadNetwork** out) {
    return attempt(context, {{"out", out}}, [&] {
        return hand_over(*context, RoadNetwork::create({width, height}, cell_size, context->allocator), out);
    });
}

void elv_road_network_destroy(ElvRoadNetwork* network) { destroy(network); }

ElvStatus elv_road_network_plan(ElvContext* context, const ElvRoadNetwork* network, const ElvUnderground* underground,
                                const ElvGround* ground, const ElvRoadGround* road_ground, const ElvRoadDesign* design,
                                const ElvRoadOptions* options, ElvRoadPlan** out) {
    return attempt_on(context, road_ground_of(underground, ground, road_ground),
                      {{"network", network}, {"design", design}, {"out", out}}, [&](const RoadGround& land) {
                          return hand_over(*context, plan_road_for_c(*context, network->value, land, design, options),
                                           out);
                      });
}

ElvStatus elv_road_network_build(ElvContext* context, ElvRoadNetwork* network, const ElvRoadPlan* plan,
                                 ElvUnderground* underground, const ElvGround* ground, ElvDigHistory* history,
                                 ElvRect* dirty) {
    return attempt_on(context, road_ground_of(underground, ground), {{"network", network}, {"plan", plan}},
                      [&](RoadGround land) {
                          land.stops = plan->value.stops;
                          return report(network->value.build(plan->value.plan, land, held_by(history)), dirty);
                      });
}

ElvStatus elv_road_network_undo(ElvContext* context, ElvRoadNetwork* network, ElvUnderground* underground,
                                const ElvGround* ground, ElvDigHistory* history, ElvRect* dirty) {
    return attempt_on(context, road_ground_of(underground, ground), {{"network", network}, {"history", history}},
                      [&](const RoadGround& land) { return report(network->value.undo(land, history->value), dirty); });
}

ElvStatus elv_road_network_redo(ElvContext* context, ElvRoadNetwork* network, ElvUnderground* underground,
                                const ElvGround* ground, ElvDigHistory* history, ElvRect* dirty) {
    return attempt_on(context, road_ground_of(underground, ground), {{"network", network}, {"history", history}},
                      [&](const RoadGround& land) { return report(network->value.redo(land, history->value), dirty); });
}

ElvStatus elv_road_network_info(ElvContext* context, const ElvRoadNetwork* network, ElvRoadNetworkInfo* out,
                                uint32_t size) {
    return attempt(context, {{"network", network}, {"out", out}}, [&] {
        const RoadNetwork& roads = network->value;
        return report_sized({size, roads.size().width, roads.size().height,
                             static_cast<std::uint32_t>(roads.roads().size()), roads.cell_size()},
                            out, size);
    });
}

ElvStatus elv_road_network_road(ElvContext* context, const ElvRoadNetwork* network, size_t road, ElvRoad* out,
                                uint32_t size) {
    return attempt(context, {{"network", network}, {"out", out}}, [&]() -> Status {
        ELEVATION_TRY(require_road(*network, road));
        return report_road(network->value.roads()[road], road, out, size);
    });
}

ElvStatus elv_road_network_stations_of(ElvContext* context, const ElvRoadNetwork* network, size_t road,
                                       ElvRoadStation* out, size_t capacity, size_t* found) {
    return attempt(context, {{"network", network}}, [&]() -> Status {
        ELEVATION_TRY(require_road(*network, road));
        return copy_parts(network->value.stations_of(road), out, capacity, found);
    });
}

ElvStatus elv_road_network_structures(ElvContext* context, const ElvRoadNetwork* network, ElvRoadStructure* out,
                                      size_t capacity, size_t* found) {
    return copy_list(context, network, &RoadNetwork::structures, out, capacity, found);
}

ElvStatus elv_road_network_piers(ElvContext* context, const ElvRoadNetwork* network, ElvPier* out, size_t capacity,
                                 size_t* found) {
    return copy_list(context, network, &RoadNetwork::piers, out, capacity, found);
}

ElvStatus elv_road_network_culverts(ElvContext* context, const ElvRoadNetwork* network, ElvRoadCulvert* out,
                                    size_t capacity, size_t* found) {
    return copy_list(context, network, &RoadNetwork::culverts, out, capacity, found);
}

ElvStatus elv_road_network_crossings(ElvContext* context, const ElvRoadNetwork* network, ElvRoadCrossing* out,
                                     size_t capacity, size_t* found) {
    return copy_list(context, network, &RoadNetwork::crossings, out, capacity, found);
}

ElvStatus elv_make_road_deck(ElvContext* context, const ElvRoadNetwork* network, size_t structure, int32_t side,
                             ElvMap** deck, ElvTile* origin) {
    return attempt(context, {{"network", network}, {"deck", deck}, {"origin", origin}}, [&] {
        return hand_over_deck(*context, make_road_deck(network->value, structure, side, context->allocator), deck,
                              origin);
    });
}

ElvStatus elv_make_road_links(ElvContext* context, const ElvRoadNetwork* network, int32_t side, ElvLink* out,
                              size_t capacity, size_t* found) {
    return attempt(context, {{"network", network}}, [&]() -> Status {
        const Result<Buffer<Link>> links = make_road_links(network->value, side, context->allocator);
        ELEVATION_TRY(links);
        return copy_found<Link>(*links, out, capacity, found);
    });
}

ElvStatus elv_mark_roads(ElvContext* context, const ElvRoadNetwork* network, const ElvGrid* out) {
    return attempt(context, {{"network", network}, {"out", out, ELV_TYPE_UINT8}},
                   [&] { return mark_roads(network->value, grid_of<std::uint8_t>(*out)); });
}

ElvStatus elv_store_roads(ElvContext* context, ElvMap* map, const ElvRoadNetwork* network) {
    return attempt(context, {{"map", map}, {"network", network}},
                   [&] { return store_roads(ready_for_chunk(*context, *map), network->value); });
}

ElvStatus elv_load_roads(ElvContext* context, const ElvMap* map, ElvRoadNetwork** out) {
    return attempt(context, {{"map", map}, {"out", out}}, [&] {
        return hand_over(*context, load_roads(map->value, context->limits, context->allocator), out);
    });
}
