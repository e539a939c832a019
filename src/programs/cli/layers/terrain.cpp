#include <elevation/move/travel_distance.hpp>
#include <elevation/tiers/coverage.hpp>
#include <elevation/tiers/distance.hpp>
#include <elevation/tiers/exits.hpp>
#include <elevation/tiers/level_distance.hpp>
#include <elevation/tiers/sight.hpp>

#include "cli/layers/layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace elevation::cli {
namespace {

using picture::Colour;
using picture::rgb;
using Bytes = Layer<std::uint8_t>;

std::vector<Colour> near_to_far() {
    return {rgb(0xFDE725, 0.8F), rgb(0x35B779, 0.8F), rgb(0x31688E, 0.8F), rgb(0x440154, 0.8F)};
}

Bytes copy_or_zeros(const Bytes& layer, Size size) {
    return must(layer.empty() ? Bytes::create(size) : Bytes::copy_of(layer));
}

/// `--radius` in units of which there are `per_tile`.
std::int64_t radius_of(const LayerRequest& request, double fallback, double per_tile, double longest) {
    const double tiles = request.radius.value_or(fallback);
    if (tiles < 0 || tiles > longest) {
        throw std::runtime_error{fmt::format("--radius is {}, and must be from 0 to {:.0f}", tiles, longest)};
    }
    return std::llround(tiles * per_tile);
}

LayerGrid marking(Bytes values, Colour paint, const std::string& label) {
    return {.values = std::move(values),
            .colour = [paint](double value) { return value != 0 ? paint : Colour{}; },
            .legend = {{paint, label}}};
}

LayerGrid level(const Map& map, const LayerRequest& /*request*/, Workspace& /*workspace*/) {
    // Wider than a byte, to leave a value for holes: `import --level` reads those back.
    Layer<std::uint32_t> levels = must(Layer<std::uint32_t>::create(map.size));
    const Tiers tiers = map.tiers();
    for (std::int32_t y = 0; y < map.size.height; ++y) {
        for (std::int32_t x = 0; x < map.size.width; ++x) {
            levels[{x, y}] = map.holes.grid().value_or({x, y}, 0) != 0 ? UINT32_MAX : tiers.level_at({x, y});
        }
    }
    LayerGrid grid{.values = std::move(levels), .missing = UINT32_MAX};
    grid.colour_by_range(near_to_far());
    return grid;
}

LayerGrid ramp(const Map& map, const LayerRequest& /*request*/, Workspace& /*workspace*/) {
    return marking(copy_or_zeros(map.ramp, map.size), rgb(0xFF7A00, 0.9F), "ramp");
}

LayerGrid blocked(const Map& map, const LayerRequest& /*request*/, Workspace& /*workspace*/) {
    return marking(copy_or_zeros(map.blocked, map.size), rgb(0xD7263D, 0.7F), "blocked");
}

LayerGrid sight_blockers(const Map& map, const LayerRequest& /*request*/, Workspace& /*workspace*/) {
    return marking(copy_or_zeros(map.sight_blockers, map.size), rgb(0x8E44AD, 0.8F), "blocks sight");
}

LayerGrid unbuildable(const Map& map, const LayerRequest& /*request*/, Workspace& /*workspace*/) {
    return marking(copy_or_zeros(map.unbuildable, map.size), rgb(0xE255A1, 0.6F), "unbuildable");
}

LayerGrid water_depth(const Map& map, const LayerRequest& /*request*/, Workspace& /*workspace*/) {
    Layer<float> depths = must(Layer<float>::create(map.size));
    const std::span<const std::uint16_t> stored = map.water_depth_256ths.cells();
    std::transform(stored.begin(), stored.end(), depths.cells().begin(),
                   [](std::uint16_t depth) { return static_cast<float>(depth) / 256; });
    LayerGrid grid{.values = std::move(depths)};
    grid.colour_by_range({rgb(0xA8DCF5, 0.9F), rgb(0x3689D4), rgb(0x0B2658)});
    grid.colour = [wet = grid.colour](double depth) { return depth > 0 ? wet(depth) : Colour{}; };
    return grid;
}

LayerGrid exits(const Map& map, const LayerRequest& /*request*/, Workspace& workspace) {
    Bytes bits = must(Bytes::create(map.size));
    must(bake_exits(map.tiers(), bits, workspace));
    const auto colour = [](double value) {
        return rgb(0xD7263D, 0.11F * static_cast<float>(8 - std::popcount(static_cast<std::uint8_t>(value))));
    };
    return {.values = std::move(bits),
            .colour = colour,
            .legend = {{colour(0xFF), "8 exits"}, {colour(0x1F), "5"}, {colour(0), "none"}}};
}

LayerGrid distance(const Map& map, const LayerRequest& request, Workspace& workspace) {
    Layer<std::uint32_t> costs = must(Layer<std::uint32_t>::create(map.size));
    WalkOptions options;
    if (request.radius) {
        options.limit = static_cast<std::uint32_t>(radius_of(request, 0, straight_cost, 5e8));
    }
    const std::vector<Tile> sources = sources_of(map, request);
    if (request.mover.weights || request.mover.links) {
        const LoadedMover loaded = read_mover(map, request.mover, workspace);
        const std::vector<Place> places{sources.begin(), sources.end()};
        must((request.toward ? travel_distance_toward : travel_distance_from)(loaded.mover(), places, costs.cells(),
                                                                              workspace, {options.limit}));
    } else {
        must(walk_distance(map.tiers(), sources, costs, workspace, options));
    }
    LayerGrid grid{.values = std::move(costs), .missing = unreachable<std::uint32_t>};
    grid.colour_by_range(near_to_far());
    return grid;
}

LayerGrid distance_by_level(const Map& map, const LayerRequest& request, Workspace& workspace) {
    Layer<std::uint32_t> squares = must(Layer<std::uint32_t>::create(map.size));
    must(level_distance(map.tiers(), sources_of(map, request), squares, workspace));
    LayerGrid grid{.values = std::move(squares), .missing = unreachable<std::uint32_t>};
    grid.colour_by_range(near_to_far());
    return grid;
}

LayerGrid blend_weight(const Map& map, const LayerRequest& request, Workspace& workspace) {
    const std::int64_t outer = radius_of(request, 8, straight_cost, 13107);
    Bytes weights = must(Bytes::create(map.size));
    must(coverage(map.tiers(), sources_of(map, request), weights, workspace,
                  {.outer = static_cast<std::uint32_t>(std::max<std::int64_t>(outer, 1))}));
    const auto colour = [](double weight) { return rgb(0x7A4B2A, static_cast<float>(weight / 255)); };
    return {.values = std::move(weights), .colour = colour, .legend = {{colour(255), "255"}, {colour(128), "128"}}};
}

LayerGrid sight(const Map& map, const LayerRequest& request, Workspace& workspace) {
    const auto radius = static_cast<std::int32_t>(radius_of(request, 6, sight_unit, 2.0 * max_side));
    std::vector<Viewer> viewers;
    for (const Tile tile : sources_of(map, request)) {
        viewers.push_back({tile, radius, request.flying});
    }
    Bytes visible = must(Bytes::create(map.size));
    must(reveal(map.tiers(), viewers, visible.grid(), workspace));
    constexpr Colour fog = rgb(0x10141C, 0.55F);
    return {.values = std::move(visible),
            .colour = [fog](double seen) { return seen != 0 ? Colour{} : fog; },
            .legend = {{fog, "unseen"}}};
}

LayerGrid smooth(const Map& map, const LayerRequest& /*request*/, Workspace& /*workspace*/) {
    const Grid<const float> heights = Samples<const float>{map.smooth}.cells();
    LayerGrid grid{
        .values = must(heights.empty() ? Layer<float>::create(map.size.corners()) : Layer<float>::copy_of(heights)),
        .placement = Placement::corners};
    grid.colour_by_range({rgb(0x2166AC, 0.85F), rgb(0xF7F7F7, 0.85F), rgb(0xB2182B, 0.85F)});
    return grid;
}

constexpr LayerKind terrain_kinds[]{
    {"level", "level", level},
    {"ramp", "ramps", ramp},
    {"blocked", "blocked: 1 cliff face, 2 obstacle, 4 water, 8 hole", blocked},
    {"sight_blockers", "what hides the tiles behind it, such as trees", sight_blockers},
    {"unbuildable", "where nothing may be built", unbuildable},
    {"water_depth", "depth of the map's own water, in tiles", water_depth},
    {"exits", "legal steps, from bit 0: E NE N NW W SW S SE", exits},
    {"distance", "walk distance: 5 a step, 7 a diagonal", distance},
    {"level_distance", "squared straight distance to a source on the same level", distance_by_level},
    {"coverage", "coverage: a blend weight that never climbs a cliff", blend_weight},
    {"sight", "sight: 1 where seen", sight},
    {"smooth", "smooth height, at corners", smooth},
};

} // namespace

std::span<const LayerKind> terrain_layers() { return terrain_kinds; }

} // namespace elevation::cli
