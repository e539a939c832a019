#pragma once

// How the walk kernel divides a map: into blocks of 16 × 16 tiles that share their outer rows and columns with their
// neighbours, so that every step lies within a block.

#include <elevation/core/coordinates.hpp>
#include <elevation/detail/base/std_impl.hpp>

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

/// The costs of a wide block, as folded rows of their slack below `BlockState::top`.
struct alignas(64) Slack {
    std::uint8_t lanes[block_area];
};

/// Only a block that is spilled, or one of corridors, uses this memory.
template <class Distance>
struct alignas(64) Block {
    Distance costs[block_area];
    std::uint8_t exits[block_area]; ///< Only for `BlockKind::corridors`, as `turns` is.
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
    wide,      ///< Its costs are all in its `Slack`.
    spilled,   ///< They span more than a byte holds, so the earlier ones are in `Block::costs`.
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
    bool unfinished; ///< A route in it stopped at `top`, and is to go on.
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

/// The blocks that have news, in a ring of buckets by its least cost. Each bucket is a circular list, served in order
/// of arrival, which gives a block the most time to hear from its other neighbours.
class BlockQueue {
public:
    /// `states` has one more for each bucket, to head its list.
    BlockQueue(BlockLayout layout, BlockState* states) : states_(states), heads_(layout.count()) {
        // The rim stays due at 0, so nothing wakes it.
        std::memset(states, 0, static_cast<std::size_t>(heads_) * sizeof(BlockState));
        for (std::int32_t row = 0; row < layout.up; ++row) {
            for (std::int32_t column = 0; column < layout.across; ++column) {
                BlockState& state = states[layout.index(column, row)];
                state.due = idle;
                state.x = static_cast<std::uint16_t>(column * block_pitch);
                state.y = static_cast<std::uint16_t>(row * block_pitch);
            }
        }
        for (std::uint32_t bucket = 0; bucket < bucket_count; ++bucket) {
            states[head_of(bucket)].before = states[head_of(bucket)].after = head_of(bucket);
        }
    }

    /// No cost below this will change again.
    [[nodiscard]] ELEVATION_INLINE std::uint32_t floor() const { return now_ * bucket_width; }

    /// `cost` is less than `floor()` + 256. With no news the block is due never, which spares the caller a branch.
    ELEVATION_INLINE void wake(std::int32_t block, std::uint32_t cost, bool has_news = true) {
        BlockState& state = states_[block];
        const std::uint32_t due = larger(cost / bucket_width, now_) | (static_cast<std::uint32_t>(has_news) - 1);
        if (due < state.due) {
            take_out(state);
            BlockState& head = states_[head_of(due)];
            state.due = due;
            state.before = head.before;
            state.after = head_of(due);
            head.before = states_[head.before].after = block;
            occupied_ |= 1U << (due % bucket_count);
        }
    }

    /// The next block to visit, or −1 when there is none.
    ELEVATION_INLINE std::int32_t next() {
        if (occupied_ == 0) {
            return -1;
        }
        now_ = first_occupied();
        const std::int32_t block = states_[head_of(now_)].after;
        take_out(states_[block]);
        return block;
    }

    /// A guess at the block after the one that `next` gave, or −1.
    [[nodiscard]] ELEVATION_INLINE std::int32_t upcoming() const {
        return occupied_ == 0 ? -1 : states_[head_of(first_occupied())].after;
    }

private:
    static constexpr std::uint32_t idle = UINT32_MAX;

    [[nodiscard]] ELEVATION_INLINE std::int32_t head_of(std::uint32_t bucket) const {
        return heads_ + static_cast<std::int32_t>(bucket % bucket_count);
    }

    [[nodiscard]] ELEVATION_INLINE std::uint32_t first_occupied() const {
        return now_ + static_cast<std::uint32_t>(std::countr_zero((occupied_ * 0x10001U) >> (now_ % bucket_count)));
    }

    /// An idle block points to block 0, on the rim, so it needs no branch of its own.
    ELEVATION_INLINE void take_out(BlockState& state) {
        const std::int32_t before = state.before;
        const std::int32_t after = state.after;
        states_[before].after = after;
        states_[after].before = before;
        const std::int32_t head = head_of(state.due);
        occupied_ ^= static_cast<std::uint32_t>(((before ^ head) | (after ^ head)) == 0) << (state.due % bucket_count);
        state.before = state.after = 0;
        state.due = idle;
    }

    BlockState* states_;
    std::int32_t heads_;
    std::uint32_t occupied_ = 0; ///< A bit for each bucket that holds a block.
    std::uint32_t now_ = 0;      ///< The bucket being emptied, counted from cost 0.
};

} // namespace walking

template <class Distance>
std::uint64_t walk_blocks_bytes(Size size) {
    return static_cast<std::uint64_t>(walking::BlockLayout{size}.count()) *
               (sizeof(walking::Block<Distance>) + sizeof(walking::Slack) + sizeof(walking::Borders<Distance>) +
                sizeof(walking::BlockState)) +
           walking::bucket_count * sizeof(walking::BlockState);
}

} // namespace elevation::detail::inline ELEVATION_ISA
