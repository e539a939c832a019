#pragma once

// What stops one line between two tiles of a map. These are the definitions that cast shadows must equal.

#include <elevation/core/tiers.hpp>
#include <elevation/detail/grid/tile_line.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Whether no sight blocker between the two hides `to` from a viewer on the ground at `from`.
inline bool passes_blockers(const Tiers& tiers, Tile from, Tile to) {
    const auto hides = [&](Tile tile) {
        return tiers.sight_blockers.value_or(tile, 0) != 0 && tiers.level_at(tile) >= tiers.level_at(from);
    };
    return tiers.sight_blockers.empty() || every_step_along(from, to, [&](const LineStep& step) {
               const bool pinched =
                   is_diagonal(step.direction) && hides({step.from.x, step.to.y}) && hides({step.to.x, step.from.y});
               return !pinched && (step.to == to || !hides(step.to));
           });
}

/// Whether the ground between the two stays under a line whose ends are this far above them.
inline bool passes_ground(const Tiers& tiers, Tile from, Tile to, std::int32_t eye_256ths, std::int32_t target_256ths) {
    const auto top_of = [&](Tile tile) { return std::int64_t{tiers.level_at(tile)} * 256; };
    const std::int64_t start = top_of(from) + eye_256ths;
    const std::int64_t climb = top_of(to) + target_256ths - start;
    // Over any one tile, the line is lowest where it enters or where it leaves.
    return every_step_along(from, to, [&](const LineStep& step) {
        std::int64_t top = larger(step.from == from ? 0 : top_of(step.from), step.to == to ? 0 : top_of(step.to));
        if (is_diagonal(step.direction)) {
            top = larger(top, smaller(top_of({step.from.x, step.to.y}), top_of({step.to.x, step.from.y})));
        }
        return (top - start) * step.length <= climb * step.along;
    });
}

} // namespace elevation::detail::inline ELEVATION_ISA
