#pragma once

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/walk/walk_blocks.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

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
            unlink(state);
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
        unlink(states_[block]);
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

    /// An idle block is linked to block 0, on the rim, so it needs no branch of its own.
    ELEVATION_INLINE void unlink(BlockState& state) {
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

} // namespace elevation::detail::inline ELEVATION_ISA::walking
