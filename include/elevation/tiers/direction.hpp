#pragma once

#include <elevation/core/coordinates.hpp>

namespace elevation {

/// The eight ways out of a tile. The number of each is its bit in a byte of exits.
enum class Direction : std::uint8_t {
    east = 0,
    north_east = 1,
    north = 2,
    north_west = 3,
    west = 4,
    south_west = 5,
    south = 6,
    south_east = 7
};

inline constexpr Direction all_directions[8]{Direction::east,       Direction::north_east, Direction::north,
                                             Direction::north_west, Direction::west,       Direction::south_west,
                                             Direction::south,      Direction::south_east};

/// What a step costs in walk distance. 7/5 is within about 1% of √2.
inline constexpr std::uint32_t straight_cost = 5;
inline constexpr std::uint32_t diagonal_cost = 7;

[[nodiscard]] ELEVATION_INLINE constexpr std::uint8_t exit_bit(Direction direction) {
    return static_cast<std::uint8_t>(1U << static_cast<unsigned>(direction));
}

[[nodiscard]] ELEVATION_INLINE constexpr bool is_diagonal(Direction direction) {
    return (static_cast<unsigned>(direction) & 1U) != 0;
}

[[nodiscard]] ELEVATION_INLINE constexpr std::uint32_t step_cost(Direction direction) {
    return is_diagonal(direction) ? diagonal_cost : straight_cost;
}

[[nodiscard]] ELEVATION_INLINE constexpr Direction opposite(Direction direction) {
    return static_cast<Direction>(static_cast<unsigned>(direction) ^ 4U);
}

/// The tile one step away. It may be off the map.
[[nodiscard]] ELEVATION_INLINE constexpr Tile neighbour(Tile tile, Direction direction) {
    // A hexadecimal digit for each direction, the last being east's, holds its step plus one.
    const unsigned digit = 4 * static_cast<unsigned>(direction);
    return {static_cast<std::int32_t>(static_cast<std::uint32_t>(tile.x) + ((0x21000122U >> digit) & 3U) - 1),
            static_cast<std::int32_t>(static_cast<std::uint32_t>(tile.y) + ((0x00012221U >> digit) & 3U) - 1)};
}

} // namespace elevation
