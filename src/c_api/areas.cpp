#include <elevation/detail/shape/arguments.hpp>
#include <elevation/tactics/areas.hpp>
#include <elevation/tiers/plateau_graph.hpp>

#include "arrays.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(offsetof(ElvPassStep, to) == offsetof(PassStep, to));

/// A graph with its parts converted, since C has no spans to put in them.
template <class Graph, class Node, class Edge>
struct GraphForC {
    Graph graph;
    Buffer<Node> nodes;
    Buffer<Edge> edges;
};

using Plateaus = GraphForC<PlateauGraph, ElvPlateau, ElvChokepoint>;
using Areas = GraphForC<AreaGraph, ElvArea, ElvPass>;

struct ElvPlateauGraph : Handle<Plateaus> {};
struct ElvAreaGraph : Handle<Areas> {};

namespace {

ElvTile for_c(Tile tile) { return {tile.x, tile.y}; }
ElvCorner for_c(Corner corner) { return {corner.x, corner.y}; }
ElvRect for_c(Rect tiles) { return detail::same_bits<ElvRect>(tiles); }

ElvPlateau for_c(const Plateau& plateau) {
    return {for_c(plateau.first), for_c(plateau.bounds), plateau.area, plateau.level};
}

ElvChokepoint for_c(const Chokepoint& ramp) { return {for_c(ramp.foot), for_c(ramp.top), ramp.width}; }
ElvArea for_c(const Area& area) { return {for_c(area.centre), for_c(area.bounds), area.tile_count}; }

ElvPass for_c(const Pass& pass) {
    return {{pass.areas[0], pass.areas[1]},
            {for_c(pass.ends[0]), for_c(pass.ends[1])},
            pass.width_256ths,
            for_c(pass.middle)};
}

template <class Part, class Converted>
Status convert(std::span<const Part> parts, Buffer<Converted>& out, Allocator allocator) {
    return assign(out, convert_all<Converted>("part", parts, allocator, [](const Part& part) { return for_c(part); }));
}

/// Exposes one span of the part with this number.
template <class To, class Part, class From>
const To* expose_of(std::span<const Part> parts, std::uint32_t number, std::span<const From> Part::*field,
                    std::size_t* count) {
    return expose<To>(number < parts.size() ? parts[number].*field : std::span<const From>{}, count);
}

/// None if there is no graph.
template <class Owner, class Graph, class Part>
std::span<const Part> parts_of(const Owner* handle, std::span<const Part> (Graph::*parts)() const) {
    return handle == nullptr ? std::span<const Part>{} : (handle->value.graph.*parts)();
}

template <class Owner, class Lookup>
ElvStatus number_tiles(ElvContext* context, const Owner* graph, const ElvTile* tiles, std::size_t count,
                       std::uint32_t* out, Lookup part_at) {
    return attempt(context, {{"graph", graph}, array("tiles", tiles, count), array("out", out, count)}, [&] {
        return answer_each<Tile>(tiles, count, out,
                                 [&](Tile tile) { return (graph->value.graph.*part_at)(tile).value_or(UINT32_MAX); });
    });
}

} // namespace

ElvStatus elv_plateau_graph_create(ElvContext* context, const ElvTerrain* terrain, ElvPlateauGraph** out) {
    return attempt_on(context, tiers_of(terrain), {{"out", out}}, [&](const Tiers& tiers) -> Status {
        Plateaus made;
        ELEVATION_TRY(assign(made.graph, PlateauGraph::create(tiers, context->workspace, context->allocator)));
        ELEVATION_TRY(convert(made.graph.plateaus(), made.nodes, context->allocator));
        ELEVATION_TRY(convert(made.graph.chokepoints(), made.edges, context->allocator));
        return hand_over(*context, Result<Plateaus>{std::move(made)}, out);
    });
}

void elv_plateau_graph_destroy(ElvPlateauGraph* graph) { destroy(graph); }

const ElvPlateau* elv_plateau_graph_plateaus(const ElvPlateauGraph* graph, size_t* count) {
    return expose<ElvPlateau>(graph == nullptr ? nullptr : &graph->value.nodes, count);
}

const ElvChokepoint* elv_plateau_graph_chokepoints(const ElvPlateauGraph* graph, size_t* count) {
    return expose<ElvChokepoint>(graph == nullptr ? nullptr : &graph->value.edges, count);
}

const uint32_t* elv_plateau_graph_chokepoints_of(const ElvPlateauGraph* graph, uint32_t plateau, size_t* count) {
    return expose_of<std::uint32_t>(parts_of(graph, &PlateauGraph::plateaus), plateau, &Plateau::chokepoints, count);
}

const uint32_t* elv_plateau_graph_plateaus_of(const ElvPlateauGraph* graph, uint32_t chokepoint, size_t* count) {
    return expose_of<std::uint32_t>(parts_of(graph, &PlateauGraph::chokepoints), chokepoint, &Chokepoint::plateaus,
                                    count);
}

const ElvTile* elv_plateau_graph_tiles_of(const ElvPlateauGraph* graph, uint32_t chokepoint, size_t* count) {
    return expose_of<ElvTile>(parts_of(graph, &PlateauGraph::chokepoints), chokepoint, &Chokepoint::tiles, count);
}

ElvStatus elv_plateau_graph_plateau_at(ElvContext* context, const ElvPlateauGraph* graph, const ElvTile* tiles,
                                       size_t count, uint32_t* out) {
    return number_tiles(context, graph, tiles, count, out, &PlateauGraph::plateau_at);
}

ElvStatus elv_plateau_graph_chokepoint_at(ElvContext* context, const ElvPlateauGraph* graph, const ElvTile* tiles,
                                          size_t count, uint32_t* out) {
    return number_tiles(context, graph, tiles, count, out, &PlateauGraph::chokepoint_at);
}

void elv_area_defaults(ElvAreaOptions* options, uint32_t size) {
    const AreaOptions usual;
    write_sized({size, usual.pass_percent, usual.least_tiles, usual.ignored_side, usual.unit_side}, options, size);
}

ElvStatus elv_area_graph_create(ElvContext* context, const ElvTerrain* terrain, const ElvAreaOptions* options,
                                ElvAreaGraph** out) {
    return attempt_on(context, tiers_of(terrain), {{"out", out}}, [&](const Tiers& tiers) -> Status {
        const Result<ElvAreaOptions> given = read_sized("options", options, elv_area_defaults);
        ELEVATION_TRY(given);
        const AreaOptions wanted{given->pass_percent, given->least_tiles, given->ignored_side, given->unit_side};
        Areas made;
        ELEVATION_TRY(assign(made.graph, AreaGraph::create(tiers, context->workspace, wanted, context->allocator)));
        ELEVATION_TRY(convert(made.graph.areas(), made.nodes, context->allocator));
        ELEVATION_TRY(convert(made.graph.passes(), made.edges, context->allocator));
        return hand_over(*context, Result<Areas>{std::move(made)}, out);
    });
}

void elv_area_graph_destroy(ElvAreaGraph* graph) { destroy(graph); }

const ElvArea* elv_area_graph_areas(const ElvAreaGraph* graph, size_t* count) {
    return expose<ElvArea>(graph == nullptr ? nullptr : &graph->value.nodes, count);
}

const ElvPass* elv_area_graph_passes(const ElvAreaGraph* graph, size_t* count) {
    return expose<ElvPass>(graph == nullptr ? nullptr : &graph->value.edges, count);
}

const uint32_t* elv_area_graph_passes_of(const ElvAreaGraph* graph, uint32_t area, size_t* count) {
    return expose_of<std::uint32_t>(parts_of(graph, &AreaGraph::areas), area, &Area::passes, count);
}

const ElvPassStep* elv_area_graph_steps_of(const ElvAreaGraph* graph, uint32_t pass, size_t* count) {
    return expose_of<ElvPassStep>(parts_of(graph, &AreaGraph::passes), pass, &Pass::steps, count);
}

ElvStatus elv_area_graph_area_at(ElvContext* context, const ElvAreaGraph* graph, const ElvTile* tiles, size_t count,
                                 uint32_t* out) {
    return number_tiles(context, graph, tiles, count, out, &AreaGraph::area_at);
}

ElvStatus elv_area_graph_grid(ElvContext* context, const ElvAreaGraph* graph, ElvGrid* out) {
    return attempt(context, {{"graph", graph}, {"out", out}}, [&] {
        *out = view_of(graph->value.graph.grid());
        return Status{};
    });
}

void elv_wall_off_defaults(ElvWallOffOptions* options, uint32_t size) {
    const WallOffOptions usual;
    write_sized({size, usual.reach, usual.firm_only}, options, size);
}

ElvStatus elv_wall_off(ElvContext* context, const ElvTerrain* terrain, const ElvAreaGraph* graph, uint32_t pass,
                       ElvTile* out, size_t capacity, const ElvWallOffOptions* options, size_t* found) {
    return attempt_on(context, tiers_of(terrain), {{"graph", graph}}, [&](const Tiers& tiers) -> Status {
        const Result<ElvWallOffOptions> given = read_sized("options", options, elv_wall_off_defaults);
        ELEVATION_TRY(given);
        const Result<Buffer<Tile>> wall =
            wall_off(tiers, graph->value.graph, pass, context->workspace, {given->reach, given->firm_only != 0});
        ELEVATION_TRY(wall);
        return copy_found<Tile>(*wall, out, capacity, found);
    });
}
