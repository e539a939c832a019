#pragma once

#include <elevation/core/detail/std_api.hpp>
#include <elevation/tiers/detail/walk_blocks.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

/// The blocks that have news, in a ring of buckets by its least cost.
class BlockQueue {
public:
    /// `states` is followed by room for each bucket to list every block.
    BlockQueue(BlockLayout layout, BlockState* states) : states_(states) {
        for (std::int32_t row = -1; row <= layout.up; ++row) {
            for (std::int32_t column = 0; column <= layout.across; ++column) {
                const bool on_rim = row < 0 || row == layout.up || column == layout.across;
                states[layout.index(column, row)] = {{0, 0},
                                                     on_rim ? 0 : idle,
                                                     0,
                                                     false,
                                                     BlockKind::untouched,
                                                     static_cast<std::uint16_t>(column * block_pitch),
                                                     static_cast<std::uint16_t>(row * block_pitch)};
            }
        }
        std::int32_t* list = reinterpret_cast<std::int32_t*>(states + layout.count());
        for (Bucket& bucket : buckets_) {
            bucket = {list, list};
            list += layout.count();
        }
    }

    /// No cost below this will change again.
    [[nodiscard]] ELEVATION_INLINE std::uint32_t floor() const { return now_ * bucket_width; }

    /// `cost` is less than `floor()` + 256.
    ELEVATION_INLINE void wake(std::int32_t block, std::uint32_t cost) {
        BlockState& state = states_[block];
        const std::uint32_t due = larger(cost / bucket_width, now_);
        if (due < state.due) {
            state.due = due;
            Bucket& bucket = buckets_[due % bucket_count];
            *bucket.end = block;
            bucket.end += (state.listed & bit_of(due)) == 0 ? 1 : 0;
            state.listed |= bit_of(due);
            occupied_ |= bit_of(due);
        }
    }

    /// The next block to visit, or −1 when there is none.
    ELEVATION_INLINE std::int32_t next() {
        while (occupied_ != 0) {
            now_ += static_cast<std::uint32_t>(std::countr_zero((occupied_ * 0x10001U) >> (now_ % bucket_count)));
            Bucket& bucket = buckets_[now_ % bucket_count];
            const std::int32_t block = *--bucket.end;
            occupied_ ^= bucket.end == bucket.begin ? bit_of(now_) : 0U;
            BlockState& state = states_[block];
            state.listed ^= bit_of(now_);
            if (state.due == now_) {
                state.due = idle;
                return block;
            }
        }
        return -1;
    }

    /// A guess at the block after the one that `next` gave, or −1.
    [[nodiscard]] ELEVATION_INLINE std::int32_t upcoming() const {
        const Bucket& bucket = buckets_[now_ % bucket_count];
        return bucket.end == bucket.begin ? -1 : bucket.end[-1];
    }

private:
    static constexpr std::uint32_t idle = UINT32_MAX;

    struct Bucket {
        std::int32_t* begin;
        std::int32_t* end;
    };

    static ELEVATION_INLINE std::uint16_t bit_of(std::uint32_t bucket) {
        return static_cast<std::uint16_t>(1U << (bucket % bucket_count));
    }

    BlockState* states_;
    Bucket buckets_[bucket_count]{};
    std::uint32_t occupied_ = 0;
    std::uint32_t now_ = 0; ///< The bucket being emptied, counted from cost 0.
};

} // namespace elevation::detail::inline ELEVATION_ISA::walking
