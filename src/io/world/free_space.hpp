#pragma once

#include "world_layout.hpp"

#include <algorithm>

namespace elevation::detail {

/// The blocks of a world file that may be written: those that neither the last commit nor a later write uses.
class FreeSpace {
public:
    using Extent = world_layout::Extent;

    explicit FreeSpace(Allocator allocator) : gaps_(allocator) {}

    /// As a commit leaves it.
    [[nodiscard]] Status find(const world_layout::Header& header, std::span<const world_layout::Entry> entries) {
        ELEVATION_TRY(world_layout::find_free_space(header, entries, gaps_));
        committed_ = entries.size() + 1;
        return reserve(entries.size());
    }

    /// Lets each of this many pages be written again and again with no allocation: a gap follows each stretch in use.
    [[nodiscard]] Status reserve(std::size_t pages) {
        const std::size_t gaps = committed_ + pages + 2;
        return gaps <= gaps_.capacity() ? Status{} : gaps_.reserve(gaps + gaps / 2);
    }

    /// The first place at or after `from` with room for `bytes`. The last gap has no end, so there always is one.
    [[nodiscard]] std::uint64_t first_fit(std::uint64_t bytes, std::uint64_t from = 0) const {
        const Extent* const gap = std::find_if(gaps_.begin(), gaps_.end(), [&](Extent free) {
            return larger(free.at, from) + bytes <= free.at + free.bytes;
        });
        return larger(gap->at, from);
    }

    /// `used` lies within one gap.
    void take(Extent used) {
        Extent* const gap = first_after(used.at) - 1;
        const Extent rest{used.at + used.bytes, gap->at + gap->bytes - used.at - used.bytes};
        if (gap->at != used.at) {
            gap->bytes = used.at - gap->at;
            release(rest);
        } else if (rest.bytes != 0) {
            *gap = rest;
        } else {
            remove(gap);
        }
    }

    void release(Extent freed) {
        if (freed.bytes == 0) {
            return;
        }
        Extent* const next = first_after(freed.at);
        const bool joins_next = next != gaps_.end() && next->at == freed.at + freed.bytes;
        if (next != gaps_.begin() && next[-1].at + next[-1].bytes == freed.at) {
            next[-1].bytes += freed.bytes + (joins_next ? next->bytes : 0);
            if (joins_next) {
                remove(next);
            }
        } else if (joins_next) {
            *next = {freed.at, freed.bytes + next->bytes};
        } else {
            static_cast<void>(gaps_.push_back(freed)); // `reserve` made the room.
            std::rotate(next, gaps_.end() - 1, gaps_.end());
        }
    }

private:
    [[nodiscard]] Extent* first_after(std::uint64_t at) {
        return std::partition_point(gaps_.begin(), gaps_.end(), [at](Extent gap) { return gap.at <= at; });
    }

    void remove(Extent* gap) {
        std::copy(gap + 1, gaps_.end(), gap);
        gaps_.pop_back();
    }

    Buffer<Extent> gaps_; ///< In order, and no two touch.
    std::size_t committed_ = 0;
};

} // namespace elevation::detail
