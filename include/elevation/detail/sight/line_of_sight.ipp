#pragma once

#include <elevation/detail/sight/sight_lines.hpp>
#include <elevation/tiers/line_of_sight.hpp>

namespace elevation {

ELEVATION_API bool line_of_sight(const Tiers& tiers, Tile from, Tile to, SightHeights heights) {
    return tiers.size.contains(from) && tiers.size.contains(to) &&
           detail::passes_ground(tiers, from, to, heights.eye_256ths, heights.target_256ths) &&
           detail::passes_blockers(tiers, from, to);
}

} // namespace elevation
