#include <elevation/tactics/areas.hpp>
#include <elevation/tiers/clearance.hpp>
#include <elevation/tiers/plateau_graph.hpp>
#include <elevation/tiers/regions.hpp>

#include "cli/layers/layers.hpp"
#include "picture/overlays/areas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

namespace elevation::cli {
namespace {

using picture::Colour;
using picture::rgb;

/// Colours the sizes of unit from 1 up, with one colour for all that are `roomy` or more.
void colour_by_room(LayerGrid& grid, std::int32_t roomy) {
    grid.colour = [roomy, stops = std::vector<Colour>{rgb(0xD7263D, 0.85F), rgb(0xFDE725, 0.8F), rgb(0x1F6FEB, 0.6F)}](
                      double side) {
        return side == 0 ? faded(picture::ink, 0.8F) : along(stops, std::min((side - 1) / (roomy - 1), 1.0));
    };
    for (std::int32_t side = 1; side <= roomy; side *= 2) {
        grid.legend.push_back({grid.colour(side), fmt::format("{}{}", side, side == roomy ? " or more" : "")});
    }
}

LayerGrid regions(const Map& map, const LayerRequest& /*request*/, Workspace& workspace) {
    const Regions found = must(Regions::create(map.tiers(), workspace));
    Layer<std::uint32_t> numbers = must(Layer<std::uint32_t>::create(map.size));
    must(found.write(numbers, workspace));
    LayerGrid grid{.values = std::move(numbers), .missing = no_region};
    grid.colour = [](double region) {
        return faded(picture::distinct_colour(static_cast<std::uint32_t>(region)), 0.65F);
    };
    constexpr std::uint32_t listed = 4;
    for (std::uint32_t region = 1; region <= std::min(found.count(), listed); ++region) {
        grid.legend.push_back({grid.colour(region), fmt::format("{} of {}", region, found.count())});
    }
    return grid;
}

LayerGrid clearance(const Map& map, const LayerRequest& /*request*/, Workspace& workspace) {
    Layer<std::uint8_t> sides = must(Layer<std::uint8_t>::create(map.size));
    must(bake_clearance(map.tiers(), max_footprint, sides, workspace));
    LayerGrid grid{.values = std::move(sides)};
    colour_by_room(grid, 8);
    return grid;
}

LayerGrid chokepoints(const Map& map, const LayerRequest& /*request*/, Workspace& workspace) {
    const PlateauGraph graph = must(PlateauGraph::create(map.tiers(), workspace));
    Layer<std::uint32_t> widths = must(Layer<std::uint32_t>::create(map.size));
    for (const Chokepoint& chokepoint : graph.chokepoints()) {
        for (const Tile tile : chokepoint.tiles) {
            widths[tile] = static_cast<std::uint32_t>(chokepoint.width);
        }
    }
    LayerGrid grid{.values = std::move(widths), .missing = 0};
    colour_by_room(grid, 16);
    return grid;
}

LayerGrid areas(const Map& map, const LayerRequest& /*request*/, Workspace& workspace) {
    const std::shared_ptr<const AreaGraph> graph =
        std::make_shared<AreaGraph>(must(AreaGraph::create(map.tiers(), workspace)));
    LayerGrid grid{.values = must(Layer<std::uint32_t>::copy_of(graph->grid())), .missing = 0};
    grid.colour = [colours = picture::area_colours(*graph)](double area) {
        return colours[static_cast<std::size_t>(area) - 1];
    };
    grid.draw_over = [graph](picture::MapPicture& picture) { draw_passes(picture, *graph); };
    if (!graph->areas().empty()) {
        grid.legend.push_back({grid.colour(1), fmt::format("1 of {}", graph->areas().size())});
    }
    grid.legend.push_back({picture::pass_colour, fmt::format("passes: {}", graph->passes().size())});
    return grid;
}

LayerGrid walls(const Map& map, const LayerRequest& /*request*/, Workspace& workspace) {
    const AreaGraph graph = must(AreaGraph::create(map.tiers(), workspace));
    Layer<std::uint32_t> lengths = must(Layer<std::uint32_t>::create(map.size));
    for (std::uint32_t pass = 0; pass < graph.passes().size(); ++pass) {
        const Buffer<Tile> wall = must(wall_off(map.tiers(), graph, pass, workspace));
        for (const Tile tile : wall) {
            lengths[tile] = std::max(lengths[tile], static_cast<std::uint32_t>(wall.size()));
        }
    }
    LayerGrid grid{.values = std::move(lengths), .missing = 0};
    grid.colour_by_range({rgb(0xFF00A0), rgb(0x1030FF)});
    return grid;
}

constexpr LayerKind rts_kinds[]{
    {"regions", "regions, from 1: tiles that can reach each other", regions},
    {"clearance", "clearance: the largest square with this south-west tile", clearance},
    {"chokepoints", "the width of each ramp", chokepoints},
    {"areas", "areas, from 1: open ground between narrow passes", areas},
    {"walls", "the shortest wall across each pass, in tiles", walls},
};

} // namespace

std::span<const LayerKind> rts_layers() { return rts_kinds; }

} // namespace elevation::cli
