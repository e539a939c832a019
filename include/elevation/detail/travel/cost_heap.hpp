#pragma once

#include <elevation/detail/base/std_impl.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// A binary heap of numbered items, the cheapest first, in which an item's cost can be lowered.
class CostHeap {
public:
    struct Entry {
        std::uint32_t cost;
        std::uint32_t item;
    };

    /// Both arrays have room for every item.
    ELEVATION_INLINE CostHeap(Entry* entries, std::uint32_t* positions, std::size_t items)
        : entries_(entries), positions_(positions) {
        std::memset(positions, 0xFF, items * sizeof(std::uint32_t));
    }

    [[nodiscard]] ELEVATION_INLINE bool empty() const { return size_ == 0; }

    /// Adds the item, or lowers its cost, unless it is there at no more than `cost`.
    ELEVATION_INLINE void offer(std::uint32_t item, std::uint32_t cost) {
        const std::uint32_t at = positions_[item];
        if (at == absent) {
            rise(size_++, {cost, item});
        } else if (cost < entries_[at].cost) {
            rise(at, {cost, item});
        }
    }

    /// The gap sinks to the bottom, with no branch to predict, and the last entry rises from there.
    ELEVATION_INLINE Entry pop() {
        const Entry cheapest = entries_[0];
        const Entry last = entries_[--size_];
        std::uint32_t gap = 0;
        for (std::uint32_t child = 1; child < size_; child = 2 * gap + 1) {
            child += entries_[child + 1].cost < entries_[child].cost ? 1 : 0;
            put(gap, entries_[child]);
            gap = child;
        }
        if (gap < size_) {
            rise(gap, last);
        }
        positions_[cheapest.item] = absent;
        return cheapest;
    }

private:
    static constexpr std::uint32_t absent = UINT32_MAX;

    ELEVATION_INLINE void put(std::uint32_t at, Entry entry) {
        entries_[at] = entry;
        positions_[entry.item] = at;
    }

    ELEVATION_INLINE void rise(std::uint32_t at, Entry entry) {
        for (; at > 0 && entry.cost < entries_[(at - 1) / 2].cost; at = (at - 1) / 2) {
            put(at, entries_[(at - 1) / 2]);
        }
        put(at, entry);
    }

    Entry* entries_;
    std::uint32_t* positions_;
    std::uint32_t size_ = 0;
};

} // namespace elevation::detail::inline ELEVATION_ISA
