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

ELEVATION_INLINE Lines crosswise(Lines form) { return static_cast<Lines>(form ^ 1U); }

/// Where a block of folded rows holds a tile: row i lies beside row 15 − i.
ELEVATION_INLINE std::int32_t folded(Tile at) {
    return smaller(2 * at.y, 2 * (block_pitch - at.y) + 1) * block_side + at.x;
}

/// The costs of an open block, as folded rows of their headroom below `BlockState::top`.
struct alignas(64) Room {
    std::uint8_t lanes[block_area];
};

/// Only a block that is reopened, or one of corridors, uses this memory.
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

enum class BlockKind : std::uint8_t {
    untouched,
    open,      ///< Its costs are all in its `Room`.
    reopened,  ///< They span more than a byte holds, so the earlier ones are in `Block::costs`.
    corridors, ///< They are all in `Block::costs`.
};

struct BlockState {
    /// For rows and columns, the tiles that neighbours have improved: 16 bits for the first line, then the last.
    std::uint32_t news[2];
    std::uint32_t top;   ///< Its last visit found the costs below this.
    std::uint32_t due;   ///< The bucket in which it is next visited.
    std::int32_t before; ///< Its neighbours in that bucket.
    std::int32_t after;
    std::uint16_t x; ///< Of its first tile.
    std::uint16_t y;
    bool stranded; ///< A route in it stopped at `top`, and is to go on.
    BlockKind kind;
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
               (sizeof(walking::Block<Distance>) + sizeof(walking::Room) + sizeof(walking::Borders<Distance>) +
                sizeof(walking::BlockState)) +
           walking::bucket_count * sizeof(walking::BlockState);
}

} // namespace elevation::detail::inline ELEVATION_ISA
