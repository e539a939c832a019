#pragma once

#include <elevation/core/grid.hpp>

namespace elevation {

/// The size of the grid of 64-bit words that holds one bit for each of this many tiles.
[[nodiscard]] ELEVATION_INLINE constexpr Size bit_words(Size tiles) {
    return {static_cast<std::int32_t>(detail::divide_up<std::int64_t>(tiles.width, 64)), tiles.height};
}

/// A view of one bit a tile: tile (x, y) is bit x % 64 of word x / 64 in row y. It owns nothing.
/// `Layer<std::uint64_t>::create(bit_words(size))` makes the words, and `words.fill(0)` clears them.
struct BitGrid {
    Grid<std::uint64_t> words{};

    /// False outside the words.
    [[nodiscard]] ELEVATION_INLINE constexpr bool test(Tile tile) const {
        return ((words.value_or({tile.x >> 6, tile.y}, 0) >> (tile.x & 63)) & 1U) != 0;
    }

    /// Unchecked.
    ELEVATION_INLINE constexpr void set(Tile tile) const {
        words[{tile.x >> 6, tile.y}] |= std::uint64_t{1} << (tile.x & 63);
    }
};

} // namespace elevation
