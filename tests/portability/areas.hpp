#pragma once

// The hash of what a bot reads: areas, passes and their walls.

#include "lockstep.hpp"

namespace elevation::test {

inline Result<std::uint64_t> hash_areas(Workspace& workspace) {
    const Result<Map> map = battlefield(workspace);
    ELEVATION_TRY(map);
    const Result<AreaGraph> graph = AreaGraph::create(map->tiers(), workspace, {75, 64, 3});
    ELEVATION_TRY(graph);
    Fingerprint print;
    const auto add = [&print](std::int32_t a, std::int32_t b) {
        print.add(Size{a, max_side}.area() + Size{b, 1}.area());
    };
    for (const Area& area : graph->areas()) {
        add(area.centre.x, area.centre.y);
        add(area.bounds.y1, area.tile_count);
    }
    for (std::uint32_t number = 0; number < graph->passes().size(); ++number) {
        const Pass& pass = graph->passes()[number];
        print.add(std::uint64_t{pass.areas[0]} << 32U | pass.areas[1]);
        add(pass.ends[0].x, pass.ends[0].y);
        add(pass.middle.x, pass.width_256ths);
        const Result<Buffer<Tile>> wall = wall_off(map->tiers(), *graph, number, workspace, {.reach = 3});
        ELEVATION_TRY(wall);
        for (const Tile tile : *wall) {
            add(tile.x, tile.y);
        }
    }
    return print.value;
}

/// It never changes, as those of `pins` do not.
inline constexpr Pin areas_pin{"areas", hash_areas, 0xCFEA20E12CA517B0U};

} // namespace elevation::test
