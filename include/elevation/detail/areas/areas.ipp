#pragma once

// Three stages: the room about each tile, a watershed of that room, and the borders that it leaves.

#include <elevation/core/validate.hpp>
#include <elevation/detail/areas/big_unit.hpp>
#include <elevation/detail/areas/borders.hpp>
#include <elevation/detail/areas/wall_cut.hpp>
#include <elevation/detail/areas/watershed.hpp>
#include <elevation/tactics/areas.hpp>

namespace elevation {

ELEVATION_API Result<AreaGraph> AreaGraph::create(const Tiers& tiers, Workspace& workspace, const AreaOptions& options,
                                                  Allocator allocator) {
    namespace finding = detail::area_finding;
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_in_range("pass_percent", options.pass_percent, 1, 99));
    ELEVATION_TRY(detail::require_in_range("least_tiles", options.least_tiles, 1, INT32_MAX));
    ELEVATION_TRY(detail::require_in_range("ignored_side", options.ignored_side, 0, 255));
    ELEVATION_TRY(detail::require_in_range("unit_side", options.unit_side, 1, finding::longest_side));

    AreaGraph graph;
    graph.unit_side_ = options.unit_side;
    graph.areas_ = Buffer<Area>{allocator};
    graph.passes_ = Buffer<Pass>{allocator};
    graph.steps_ = Buffer<PassStep>{allocator};
    graph.ways_out_ = Buffer<std::uint32_t>{allocator};
    ELEVATION_TRY(assign(graph.numbers_, Layer<std::uint32_t>::create(tiers.size, 0, allocator)));

    detail::Scratch scratch{workspace};
    const Grid<std::uint16_t> room = scratch.take_grid<std::uint16_t>(tiers.size);
    const Grid<std::uint32_t> shortcuts = scratch.take_grid<std::uint32_t>(tiers.size);
    const Grid<std::uint8_t> marks = scratch.take_grid<std::uint8_t>(tiers.size); // For each stage in turn.
    const Grid<std::uint8_t> exits = scratch.take_grid<std::uint8_t>(tiers.size);
    ELEVATION_TRY(scratch.status());
    ELEVATION_TRY(bake_footprint_exits(tiers, options.unit_side, exits, workspace));
    const Result<Tiers> positions = finding::positions_of(tiers, options.unit_side, marks, workspace);
    ELEVATION_TRY(positions);
    const finding::RoomGrids grids{exits, room, shortcuts};
    // Among a unit's positions, each thing is larger by all of the unit but one tile.
    ELEVATION_TRY(finding::measure_room(grids, options.ignored_side + options.unit_side - 1, workspace));

    finding::Watershed watershed{grids, graph.numbers_, scratch};
    ELEVATION_TRY(scratch.status());
    ELEVATION_TRY(watershed.run(*positions, options, graph.areas_));

    finding::Borders borders{exits, graph.grid(), marks};
    ELEVATION_TRY(borders.trace(graph.passes_, graph.steps_));
    for (Pass& pass : options.unit_side > 1 ? std::span<Pass>{graph.passes_} : std::span<Pass>{}) {
        finding::measure_on_map(tiers, options.unit_side, pass);
    }
    ELEVATION_TRY(finding::list_ways_out(graph.passes_, graph.areas_, graph.ways_out_));
    return graph;
}

ELEVATION_API std::size_t AreaGraph::scratch_bytes(Size size) {
    if (!detail::require_map_size(size)) {
        return 0;
    }
    namespace finding = detail::area_finding;
    const std::size_t baking =
        detail::larger(bake_footprint_exits_scratch_bytes(size), bake_clearance_scratch_bytes(size));
    const std::size_t dividing =
        detail::larger(finding::measure_room_scratch_bytes(size), finding::Watershed::scratch_bytes(size));
    return detail::Scratch::bytes_for<std::uint16_t>(size.area()) +
           detail::Scratch::bytes_for<std::uint32_t>(size.area()) +
           2 * detail::Scratch::bytes_for<std::uint8_t>(size.area()) + detail::larger(baking, dividing);
}

ELEVATION_API std::optional<std::uint32_t> AreaGraph::area_at(Tile tile) const {
    const std::uint32_t number = grid().value_or(tile, 0);
    return number == 0 ? std::nullopt : std::optional<std::uint32_t>{number - 1};
}

ELEVATION_API Result<Buffer<Tile>> wall_off(const Tiers& tiers, const AreaGraph& graph, std::uint32_t pass,
                                            Workspace& workspace, const WallOffOptions& options) {
    namespace finding = detail::area_finding;
    ELEVATION_TRY(detail::require_made("AreaGraph", graph.size()));
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_shape("tiers", tiers.size, tiers.size.width, graph.size()));
    ELEVATION_TRY(detail::require_in_range("reach", options.reach, 0, max_wall_off_reach));
    if (pass >= graph.passes().size()) {
        return Error{ErrorCode::invalid_argument, "pass is ", pass, ", and the graph has ", graph.passes().size()};
    }

    Rect window{};
    for (const PassStep step : graph.passes()[pass].steps) {
        window = window.joined(Rect::at(step.from)).joined(Rect::at(step.to));
    }
    window = window.grown(options.reach + 1);
    detail::Scratch scratch{workspace};
    finding::WallGround ground{tiers,
                               graph,
                               graph.passes()[pass],
                               window,
                               scratch.take_grid<std::uint32_t>(window.size()),
                               scratch.take<finding::WallSite>(window.size().area())};
    ELEVATION_TRY(scratch.status());
    ground.indices.fill(finding::no_site);
    ground.gather(0, options.reach);
    ground.gather(1, options.reach);
    if (ground.count > finding::WallFlow::most_sites) {
        return Error{ErrorCode::too_large,         "pass ", pass, " has ", ground.count, " tiles in reach, over ",
                     finding::WallFlow::most_sites};
    }

    finding::WallFlow flow{ground, scratch};
    ELEVATION_TRY(scratch.status());
    if (!flow.run(options)) {
        return Error{ErrorCode::impossible, "no wall on firm ground closes pass ", pass, " within a reach of ",
                     options.reach};
    }
    Buffer<Tile> wall{workspace.allocator()};
    for (std::uint32_t site = 0; site < ground.count; ++site) {
        if (flow.is_cut(site)) {
            ELEVATION_TRY(wall.push_back(ground.sites[site].tile));
        }
    }
    finding::sort_by_rows(wall);
    if (graph.unit_side() > 1) {
        finding::close_positions(tiers, graph.unit_side(), options, wall);
    }
    return wall;
}

} // namespace elevation
