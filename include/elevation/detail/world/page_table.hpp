#pragma once

#include <elevation/core/buffer.hpp>
#include <elevation/detail/base/random.hpp>
#include <elevation/world/page_key.hpp>

namespace elevation::detail {

/// Finds a number by page key in constant time: linear probing, never more than half full.
class PageTable {
public:
    static constexpr std::uint32_t absent = UINT32_MAX;

    PageTable() = default;
    explicit PageTable(Allocator allocator) : entries_(allocator) {}

    /// Makes room for `count` keys in all. Only this allocates.
    [[nodiscard]] Status reserve(std::size_t count) {
        if (2 * count <= entries_.size()) {
            return {};
        }
        PageTable grown{entries_.allocator()};
        ELEVATION_TRY(grown.entries_.resize(std::bit_ceil(2 * count)));
        for (const Entry& entry : entries_) {
            if (entry.value != absent) {
                grown.set(entry.key, entry.value);
            }
        }
        entries_ = std::move(grown.entries_);
        return {};
    }

    [[nodiscard]] std::uint32_t find(PageKey key) const {
        return entries_.empty() ? absent : entries_[place_of(key)].value;
    }

    void set(PageKey key, std::uint32_t value) { entries_[place_of(key)] = {key, value}; }

    /// Later keys of the same run move back into the gap, so that searches never slow down with use.
    void erase(PageKey key) {
        const std::size_t mask = entries_.size() - 1;
        std::size_t gap = place_of(key);
        for (std::size_t at = (gap + 1) & mask; entries_[at].value != absent; at = (at + 1) & mask) {
            if (((at - home_of(entries_[at].key)) & mask) >= ((at - gap) & mask)) {
                entries_[std::exchange(gap, at)] = entries_[at];
            }
        }
        entries_[gap] = {};
    }

private:
    struct Entry {
        PageKey key{};
        std::uint32_t value = absent;
    };

    [[nodiscard]] std::size_t home_of(PageKey key) const {
        return static_cast<std::uint32_t>(mix(key.bits())) & (entries_.size() - 1);
    }

    [[nodiscard]] std::size_t place_of(PageKey key) const {
        std::size_t at = home_of(key);
        while (entries_[at].value != absent && entries_[at].key != key) {
            at = (at + 1) & (entries_.size() - 1);
        }
        return at;
    }

    Buffer<Entry> entries_;
};

} // namespace elevation::detail
