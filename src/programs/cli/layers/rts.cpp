#include <elevation/tiers/clearance.hpp>
#include <elevation/tiers/plateau_graph.hpp>
#include <elevation/tiers/regions.hpp>

#include "cli/layers/layers.hpp"

#include <fmt/format.h>

#include <algorithm>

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

constexpr LayerKind rts_kinds[]{
    {"regions", "regions, from 1: tiles that can reach each other", regions},
    {"clearance", "clearance: the largest square with this south-west tile", clearance},
    {"chokepoints", "the width of each ramp", chokepoints},
};

} // namespace

std::span<const LayerKind> rts_layers() { return rts_kinds; }

} // namespace elevation::cli
