#pragma once

#include <elevation/core/tiers.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation {

/// The crossing rule: two tiles connect if they share a level, or are one level apart and both ramps.
/// Movement, distance, spread, coverage and the mesh all get their answer from this one function.
/// `Level` is an integer and `Flag` a bool, or they are a SIMD batch and its mask.
template <class Level, class Flag>
[[nodiscard]] ELEVATION_INLINE constexpr Flag crossable(Level a, Level b, Flag ramp_a, Flag ramp_b) {
    // Comparing before subtracting keeps levels 0 and 255 apart in lanes of one byte.
    const Flag one_apart = ((a > b) && (a - b == Level{1})) || ((b > a) && (b - a == Level{1}));
    return (a == b) || (one_apart && ramp_a && ramp_b);
}

/// The rule between two tiles, blocked or not. The edge between neighbours on the map is a wall when this is false.
[[nodiscard]] ELEVATION_INLINE constexpr bool connects(const Tiers& tiers, Tile a, Tile b) {
    return tiers.size.contains(a) && tiers.size.contains(b) &&
           crossable(tiers.level_at(a), tiers.level_at(b), tiers.is_ramp(a), tiers.is_ramp(b));
}

/// Whether a flyer may take one step: the two tiles are neighbours, and on the map.
[[nodiscard]] ELEVATION_INLINE constexpr bool can_fly(const Tiers& tiers, Tile from, Tile to) {
    return tiers.size.contains(from) && tiers.size.contains(to) && from != to &&
           detail::magnitude(to.x - from.x) <= 1 && detail::magnitude(to.y - from.y) <= 1;
}

/// Whether a ground unit may take one step: both tiles are open and connect. A diagonal also needs all four straight
/// steps around its corner. The answer is the same in both directions, and false for tiles that are not neighbours.
[[nodiscard]] ELEVATION_INLINE constexpr bool can_step(const Tiers& tiers, Tile from, Tile to) {
    if (!can_fly(tiers, from, to) || !tiers.is_open(from) || !tiers.is_open(to) || !connects(tiers, from, to)) {
        return false;
    }
    if (from.x == to.x || from.y == to.y) {
        return true;
    }
    const Tile across{to.x, from.y};
    const Tile along{from.x, to.y};
    return tiers.is_open(across) && tiers.is_open(along) && connects(tiers, from, across) &&
           connects(tiers, across, to) && connects(tiers, from, along) && connects(tiers, along, to);
}

/// The legal steps out of one tile, as `exit_bit`s; 0 off the map. `bake_exits` does a whole map at once.
[[nodiscard]] ELEVATION_INLINE constexpr std::uint8_t exits_at(const Tiers& tiers, Tile tile) {
    std::uint8_t exits = 0;
    for (const Direction direction : all_directions) {
        if (can_step(tiers, tile, neighbour(tile, direction))) {
            exits |= exit_bit(direction);
        }
    }
    return exits;
}

} // namespace elevation
