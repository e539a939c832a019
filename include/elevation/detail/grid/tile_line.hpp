#pragma once

#include <elevation/tiers/direction.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Where the line between two tiles' centres passes from one tile into the next.
struct LineStep {
    Tile from;
    Tile to;
    Direction direction; ///< Diagonal only where the line goes exactly through a corner.
    std::int64_t along;  ///< The share of the whole line up to here is `along / length`.
    std::int64_t length;
};

/// Whether `passes(step)` holds all the way from `start` to `end`, which are both on a map.
/// The reverse line makes the same steps.
template <class Passes>
bool every_step_along(Tile start, Tile end, Passes passes) {
    const std::int64_t columns = magnitude(end.x - start.x);
    const std::int64_t rows = magnitude(end.y - start.y);
    const bool east = end.x > start.x;
    const bool north = end.y > start.y;
    const Direction across = east ? Direction::east : Direction::west;
    const Direction along = north ? Direction::north : Direction::south;
    const Direction diagonal = north ? (east ? Direction::north_east : Direction::north_west)
                                     : (east ? Direction::south_east : Direction::south_west);
    // The line meets its first column border after 1 of 2 × columns parts, the next after 3, and so on.
    std::int64_t column_part = 1;
    std::int64_t row_part = 1;
    for (Tile tile = start; tile != end;) {
        const std::int64_t lead = column_part * rows - row_part * columns;
        const Direction direction = lead == 0 ? diagonal : (lead < 0 ? across : along);
        const Tile next = neighbour(tile, direction);
        if (!passes(lead <= 0 ? LineStep{tile, next, direction, column_part, 2 * columns}
                              : LineStep{tile, next, direction, row_part, 2 * rows})) {
            return false;
        }
        column_part += lead <= 0 ? 2 : 0;
        row_part += lead >= 0 ? 2 : 0;
        tile = next;
    }
    return true;
}

} // namespace elevation::detail::inline ELEVATION_ISA
