#include "landmarks.hpp"

#include <elevation/elevation.hpp>

#include "common/must.hpp"

#include <tuple>

namespace example {

using program::must;

namespace {

Tile foot_of_central_ramp(const Tiers& tiers, Workspace& workspace) {
    const Tile middle{tiers.size.width / 2, tiers.size.height / 2};
    const PlateauGraph graph = must(PlateauGraph::create(tiers, workspace));
    std::optional<Tile> nearest;
    for (const Chokepoint& ramp : graph.chokepoints()) {
        const bool faces_camera = ramp.top.y > ramp.foot.y;
        if (faces_camera && (!nearest || walk_estimate(ramp.foot, middle) < walk_estimate(*nearest, middle))) {
            nearest = ramp.foot;
        }
    }
    return nearest.value_or(middle);
}

/// Of the tiles within `steps` of `from`, one with room around it: the highest (`sign` 1) or lowest (−1), then the
/// farthest.
Tile clearing_near(const Tiers& tiers, Tile from, std::int32_t steps, int sign, Workspace& workspace) {
    Layer<std::uint16_t> cost = must(Layer<std::uint16_t>::create(tiers.size));
    must(walk_distance(tiers, {&from, 1}, cost, workspace,
                       {.limit = static_cast<std::uint32_t>(steps) * straight_cost}));
    const auto appeal = [&](Tile tile) {
        const bool roomy = foundation_of(tiers, Rect::at(tile).grown(2)) == Foundation::firm;
        return std::tuple{roomy, sign * tiers.level_at(tile), cost[tile]};
    };
    const Rect area = Rect::at(from).grown(steps).clipped(Rect::of(tiers.size));
    Tile best = from;
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            if (cost[{x, y}] != unreachable<std::uint16_t> && appeal({x, y}) > appeal(best)) {
                best = {x, y};
            }
        }
    }
    return best;
}

} // namespace

Landmarks find_landmarks(const Tiers& tiers, Workspace& workspace) {
    const Tile foot = foot_of_central_ramp(tiers, workspace);
    return {clearing_near(tiers, foot, 8, -1, workspace), clearing_near(tiers, foot, 14, 1, workspace)};
}

} // namespace example
