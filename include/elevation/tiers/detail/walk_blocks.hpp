#pragma once

// How the walk kernel divides a map: into blocks of 16 × 16 tiles that share their outer rows and columns with their
// neighbours, so that every step lies within a block.

#include <elevation/core/coordinates.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace walking {

inline constexpr std::int32_t block_side = 16;
inline constexpr std::int32_t block_pitch = block_side - 1;

/// Blocks wait in a ring of buckets by cost, which spans what a byte can hold.
inline constexpr std::uint32_t bucket_count = 16;
inline constexpr std::uint32_t bucket_width = 256 / bucket_count;

inline constexpr std::int32_t block_area = block_side * block_side;

enum Lines : std::uint8_t { rows = 0, columns = 1 };

template <class Distance>
struct alignas(64) Block {
    Distance costs[block_area];
    std::uint8_t ways[block_area]; ///< Only for `BlockKind::corridors`, as `turns` is.
    std::int8_t turns[block_area];
    std::byte unused[64]; ///< An odd number of cache lines spreads blocks over the cache.
};

/// The costs along a block's south row and west column, which it and its neighbours both keep up to date.
template <class Distance>
struct Borders {
    Distance lines[2][block_side];
};

enum class BlockKind : std::uint8_t { untouched, open, corridors };

struct BlockState {
    /// For rows and columns, the tiles that neighbours have improved: 16 bits for the first line, then the last.
    std::uint32_t news[2];
    std::uint32_t due;    ///< The bucket in which it is next visited.
    std::uint16_t listed; ///< A bit for each bucket of the ring that holds it.
    bool news_inside;     ///< It has a source, or a route that stopped for want of headroom.
    BlockKind kind;
    std::uint16_t x; ///< Of its first tile.
    std::uint16_t y;
};

/// Numbers the blocks by rows, with a rim of blocks around them that are never visited.
struct BlockLayout {
    std::int32_t across;
    std::int32_t up;

    ELEVATION_INLINE explicit BlockLayout(Size tiles)
        : across(larger(divide_up(tiles.width - 1, block_pitch), 1)),
          up(larger(divide_up(tiles.height - 1, block_pitch), 1)) {}

    [[nodiscard]] ELEVATION_INLINE std::int32_t stride() const { return across + 1; }
    [[nodiscard]] ELEVATION_INLINE std::int32_t count() const { return stride() * (up + 2); }
    [[nodiscard]] ELEVATION_INLINE std::int32_t index(std::int32_t column, std::int32_t row) const {
        return (row + 1) * stride() + column;
    }

    [[nodiscard]] ELEVATION_INLINE std::int32_t holding(Tile tile) const {
        return index(smaller(tile.x / block_pitch, across - 1), smaller(tile.y / block_pitch, up - 1));
    }
};

} // namespace walking

template <class Distance>
std::uint64_t walk_blocks_bytes(Size size) {
    return static_cast<std::uint64_t>(walking::BlockLayout{size}.count()) *
           (sizeof(walking::Block<Distance>) + sizeof(walking::Borders<Distance>) + sizeof(walking::BlockState) +
            walking::bucket_count * sizeof(std::int32_t));
}

} // namespace elevation::detail::inline ELEVATION_ISA
