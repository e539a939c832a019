#pragma once

#include <elevation/detail/shape/tilt.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// What `bake_lips` writes for a tile on the map.
[[nodiscard]] inline std::uint8_t lips_of(const Tiers& tiers, Tile tile) {
    bool tops[4];
    for (int side = 0; side < 4; ++side) {
        tops[side] = overlooks(tiers, tile, neighbour(tile, direction_of_side(side)));
    }
    std::uint8_t lips = 0;
    for (int side = 0; side < 4; ++side) {
        const Direction diagonal = all_directions[2 * side + 1];
        const Tile across = neighbour(tile, diagonal);
        const int corner = side_end[side];
        if (tops[side]) {
            lips |= exit_bit(direction_of_side(side));
        } else if (!tops[(side + 1) % 4] && tiers.size.contains(across) &&
                   tiers.level_at(across) < tiers.level_at(tile) &&
                   tilt_of(tiers, across).twelfths[3 - corner] < tilt_of(tiers, tile).twelfths[corner]) {
            lips |= exit_bit(diagonal);
        }
    }
    return lips;
}

} // namespace elevation::detail::inline ELEVATION_ISA
