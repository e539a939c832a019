#pragma once

#include <elevation/detail/grid/tile_line.hpp>
#include <elevation/tiers/line_of_sight.hpp>

namespace elevation {

ELEVATION_API bool line_of_sight(const Tiers& tiers, Tile from, Tile to, SightHeights heights) {
    if (!tiers.size.contains(from) || !tiers.size.contains(to)) {
        return false;
    }
    const auto top_of = [&](Tile tile) { return std::int64_t{tiers.level_at(tile)} * 256; };
    const std::int64_t start = top_of(from) + heights.eye_256ths;
    const std::int64_t climb = top_of(to) + heights.target_256ths - start;
    // Over any one tile, the line is lowest where it enters or where it leaves.
    return detail::every_step_along(from, to, [&](const detail::LineStep& step) {
        std::int64_t top =
            detail::larger(step.from == from ? 0 : top_of(step.from), step.to == to ? 0 : top_of(step.to));
        if (is_diagonal(step.direction)) {
            top = detail::larger(top,
                                 detail::smaller(top_of({step.from.x, step.to.y}), top_of({step.to.x, step.from.y})));
        }
        return (top - start) * step.length <= climb * step.along;
    });
}

} // namespace elevation
