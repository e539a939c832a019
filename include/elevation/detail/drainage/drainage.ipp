#pragma once

#include <elevation/detail/drainage/depressions.hpp>
#include <elevation/detail/drainage/downstream.hpp>
#include <elevation/detail/drainage/flow_directions.hpp>
#include <elevation/detail/survey/points.hpp>
#include <elevation/survey/drainage.hpp>

namespace elevation {

ELEVATION_API Status fill_depressions(Samples<const float> heights, Samples<float> out, Workspace& workspace) {
    using namespace detail::survey;
    ELEVATION_TRY(require_samples("heights", heights));
    ELEVATION_TRY(require_separate_output(out, heights));
    detail::Scratch scratch{workspace};
    DepressionFiller filler{heights.cells(), out.cells(), scratch};
    ELEVATION_TRY(scratch.status());
    filler.fill();
    return {};
}

ELEVATION_API Status find_sea_passes(Samples<const float> heights, Samples<float> out, Workspace& workspace) {
    using namespace detail::survey;
    ELEVATION_TRY(require_samples("heights", heights));
    ELEVATION_TRY(require_separate_output(out, heights));
    detail::Scratch scratch{workspace};
    const Grid<std::uint8_t> outer_gaps = scratch.take_grid<std::uint8_t>(heights.size());
    PatchFinder patches{scratch, outer_gaps};
    DepressionFiller filler{heights.cells(), out.cells(), scratch, outer_gaps};
    ELEVATION_TRY(scratch.status());
    patches.reset();
    take_outer_gaps(heights.cells(), patches);
    filler.fill();
    return {};
}

ELEVATION_API Status find_flow_directions(Samples<const float> filled, Samples<std::uint8_t> out, Workspace& workspace,
                                          std::optional<double> sea_level) {
    using namespace detail::survey;
    ELEVATION_TRY(require_samples("filled", filled));
    ELEVATION_TRY(require_separate_output(out, filled));
    ELEVATION_TRY(allow_height("sea_level", sea_level));
    detail::Scratch scratch{workspace};
    FlowRouter router{filled.cells(), sea_threshold(sea_level), out.cells(), scratch};
    ELEVATION_TRY(scratch.status());
    router.route(Rect::of(filled.size()));
    return {};
}

ELEVATION_API Status accumulate_flow(Samples<const std::uint8_t> directions, Samples<float> out, Workspace& workspace) {
    return accumulate_runoff(directions, 1, out, workspace, {.depth = 1});
}

ELEVATION_API Status accumulate_runoff(Samples<const std::uint8_t> directions, double cell_size, Samples<float> out,
                                       Workspace& workspace, const Rainfall& rainfall) {
    using namespace detail::survey;
    const Grid<const std::uint8_t> ways = directions.cells();
    ELEVATION_TRY(require_directions(directions));
    ELEVATION_TRY(require_cell_size(cell_size));
    ELEVATION_TRY(require_separate_output(out, directions));
    ELEVATION_TRY(
        require_rainfall(rainfall, ways.size(), everywhere, [&](Tile at) { return ways[at] != flow_missing; }));
    ELEVATION_TRY(rainfall.pattern.empty() ? Status{} : require_separate_output(out, rainfall.pattern));
    return with_flow_order(ways, workspace, [&](std::span<const Spot> order) {
        const RainVolumes rain{rainfall, cell_size};
        out.cells().fill(missing_height);
        for (const Spot spot : order) {
            out.cells()[spot.tile()] = total_at(ways, out.cells(), spot.tile(), rain.at(spot.tile()));
        }
    });
}

ELEVATION_API Status label_watersheds(Samples<const std::uint8_t> directions, Samples<std::uint32_t> out,
                                      Workspace& workspace) {
    using namespace detail::survey;
    ELEVATION_TRY(require_directions(directions));
    ELEVATION_TRY(require_separate_output(out, directions));
    return with_flow_order(directions.cells(), workspace, [&](std::span<const Spot> order) {
        const Grid<std::uint32_t> labels = out.cells();
        labels.fill(no_watershed);
        for (std::size_t i = order.size(); i-- > 0;) {
            const Tile at = order[i].tile();
            const std::optional<Tile> next = receiver_of(directions.cells(), at);
            labels[at] = next ? labels[*next] : static_cast<std::uint32_t>(at.y * labels.width() + at.x);
        }
    });
}

ELEVATION_API Status flood(Samples<const float> heights, double level, Samples<float> out, Workspace& workspace,
                           std::span<const Point2> sources) {
    using namespace detail::survey;
    ELEVATION_TRY(require_samples("heights", heights));
    ELEVATION_TRY(require_height("level", level));
    ELEVATION_TRY(require_separate_output(out, heights));
    for (std::size_t i = 0; i < sources.size(); ++i) {
        ELEVATION_TRY(require_on_map("sources", i, sources[i], heights.tiles()));
    }
    detail::Scratch scratch{workspace};
    const Grid<std::uint8_t> taken = scratch.take_grid<std::uint8_t>(heights.size());
    PatchFinder patches{scratch, taken};
    ELEVATION_TRY(scratch.status());

    const Grid<const float> ground = heights.cells();
    const auto surface = static_cast<float>(level);
    const auto is_low = [ground, surface](Tile at) { return !is_missing(ground[at]) && ground[at] < surface; };
    patches.reset();
    for (const Point2 source : sources) {
        const double to_nearest = 0.5 - heights.position(0, 0).x;
        patches.take_patch({detail::smaller(floor_of(source.x + to_nearest), ground.width() - 1),
                            detail::smaller(floor_of(source.y + to_nearest), ground.height() - 1)},
                           is_low);
    }
    if (sources.empty()) {
        take_outer_gaps(ground, patches);
    }
    for_samples(sources.empty() ? Rect::of(ground.size()) : Rect{}, [&](Tile at) {
        if (!patches.is_taken(at) && is_low(at) && is_on_coast(ground, taken, at)) {
            patches.take_patch(at, is_low);
        }
    });
    for_samples(Rect::of(ground.size()), [&](Tile at) {
        const float depth = patches.is_taken(at) ? surface - ground[at] : 0;
        out.cells()[at] = is_missing(ground[at]) ? missing_height : depth;
    });
    return {};
}

} // namespace elevation
