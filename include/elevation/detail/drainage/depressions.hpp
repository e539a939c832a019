#pragma once

// Priority-Flood (Barnes, Lehman and Mulla, 2014): the filled height of a sample is the lowest pass on any way from
// it to the rim, and a search that always goes on from the lowest sample reached finds it.
//
// After an edit most of those heights still hold. A sample can rise only if its old way out led over ground that now
// stands higher than the sample's old filled height. Those samples and the edited ones are forgotten, and the search
// resumes from around them. It also runs on into the rest wherever it finds a lower way out.

#include <elevation/detail/grid/neighbours.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// Has `patches` take the missing ground that joins the border, and returns whether there is any other.
inline bool take_outer_gaps(Grid<const float> heights, PatchFinder& patches) {
    const auto is_gap = [heights](Tile at) { return is_missing(heights[at]); };
    for_samples(Rect::of(heights.size()), [&](Tile at) {
        if (is_on_border(heights.size(), at) && is_gap(at)) {
            patches.take_patch(at, is_gap);
        }
    });
    bool any_other = false;
    for_samples(Rect::of(heights.size()), [&](Tile at) { any_other |= is_gap(at) && !patches.is_taken(at); });
    return any_other;
}

/// Whether the sea can come in here: on the border, or beside missing ground that is marked in `outer_gaps`.
[[nodiscard]] inline bool is_on_coast(Grid<const float> heights, Grid<const std::uint8_t> outer_gaps, Tile at) {
    bool open = is_on_border(heights.size(), at);
    if (!open) {
        for_inner_neighbours(at,
                             [&](Tile next, Direction) { open |= is_missing(heights[next]) && outer_gaps[next] != 0; });
    }
    return open;
}

class DepressionFiller {
public:
    /// If `outer_gaps` is present, missing ground that it does not mark is a wall.
    DepressionFiller(Grid<const float> heights, Grid<float> filled, Scratch& scratch,
                     Grid<const std::uint8_t> outer_gaps = {})
        : heights_(heights), filled_(filled), outer_gaps_(outer_gaps),
          heap_(scratch.take<Entry>(2 * heights.size().area())), pending_(scratch, heights.size().area()) {}

    void fill() {
        for_samples(Rect::of(heights_.size()), [&](Tile at) {
            const bool missing = is_missing(heights_[at]);
            filled_[at] = missing ? missing_height : unreached;
            if (!missing && is_way_out(at)) {
                filled_[at] = heights_[at];
                push(at);
            }
        });
        search([](Tile) {});
    }

    /// Repairs the filled heights after those of `edited` changed, though not which of them are missing. Returns the
    /// samples that may differ.
    Rect refill(Rect edited, SampleList& forgotten) {
        forget_dammed(edited, forgotten);
        for_samples(edited, [&](Tile at) {
            if (!is_missing(filled_[at]) && filled_[at] != unreached) {
                filled_[at] = unreached;
                forgotten.push(at);
            }
        });

        Rect changed = edited;
        const auto note = [&changed](Tile at) {
            changed = {smaller(changed.x0, at.x), smaller(changed.y0, at.y), larger(changed.x1, at.x + 1),
                       larger(changed.y1, at.y + 1)};
        };
        for (const Spot spot : forgotten.spots()) {
            note(spot.tile());
            if (const float level = lowest_way_out(spot.tile()); level != unreached) {
                heap_[heap_size_++] = {level, spot};
            }
        }
        for (const Entry& entry : std::span{heap_, heap_size_}) {
            filled_[entry.spot.tile()] = entry.level;
        }
        std::make_heap(heap_, heap_ + heap_size_, Higher{});
        search(note);
        return changed;
    }

private:
    static constexpr float unreached = (std::numeric_limits<float>::max)();

    struct Entry {
        float level;
        Spot spot;
    };

    struct Higher {
        bool operator()(const Entry& a, const Entry& b) const { return a.level > b.level; }
    };

    [[nodiscard]] bool is_way_out(Tile at) const {
        return outer_gaps_.empty() ? is_on_rim(heights_, at) : is_on_coast(heights_, outer_gaps_, at);
    }

    void push(Tile at) {
        heap_[heap_size_++] = {filled_[at], Spot::of(at)};
        std::push_heap(heap_, heap_ + heap_size_, Higher{});
    }

    /// Samples that the water covers all take its level, so they need no place in the heap.
    template <class Note>
    void search(const Note& note) {
        while (heap_size_ > 0) {
            std::pop_heap(heap_, heap_ + heap_size_, Higher{});
            const Entry entry = heap_[--heap_size_];
            if (filled_[entry.spot.tile()] < entry.level) {
                continue;
            }
            for (pending_.push(entry.spot.tile()); !pending_.empty();) {
                for_neighbours(heights_.size(), pending_.pop(), [&](Tile next, Direction) {
                    const float old = filled_[next];
                    if (is_missing(old) || old <= entry.level || old <= heights_[next]) {
                        return;
                    }
                    filled_[next] = larger(heights_[next], entry.level);
                    note(next);
                    heights_[next] <= entry.level ? pending_.push(next) : push(next);
                });
            }
        }
    }

    /// An old way out never climbs, so going back along one never descends. The tallest dams go first, since what they
    /// reach includes all that a lower one would from the same place.
    void forget_dammed(Rect edited, SampleList& forgotten) {
        std::size_t dams = 0;
        for_samples(edited, [&](Tile at) {
            if (!is_missing(heights_[at]) && heights_[at] > filled_[at]) {
                heap_[dams++] = {heights_[at], Spot::of(at)};
            }
        });
        std::sort(heap_, heap_ + dams, Higher{});
        Entry* const stack = heap_ + dams;
        for (const Entry& dam : std::span{heap_, dams}) {
            std::size_t size = 0;
            const auto forget = [&](Tile at, float from) {
                if (const float old = filled_[at]; !is_missing(old) && old >= from && old < dam.level) {
                    stack[size++] = {old, Spot::of(at)};
                    filled_[at] = unreached;
                    forgotten.push(at);
                }
            };
            for (forget(dam.spot.tile(), -unreached); size > 0;) {
                const Entry entry = stack[--size];
                for_neighbours(heights_.size(), entry.spot.tile(),
                               [&](Tile next, Direction) { forget(next, entry.level); });
            }
        }
    }

    [[nodiscard]] float lowest_way_out(Tile at) const {
        if (is_way_out(at)) {
            return heights_[at];
        }
        float lowest = unreached;
        for_inner_neighbours(at, [&](Tile next, Direction) {
            lowest = is_missing(filled_[next]) ? lowest : smaller(lowest, filled_[next]);
        });
        return larger(lowest, heights_[at]);
    }

    Grid<const float> heights_;
    Grid<float> filled_;
    Grid<const std::uint8_t> outer_gaps_;
    Entry* heap_; ///< A sample enters it at most twice: with a first guess after an edit, and with its true level.
    std::size_t heap_size_ = 0;
    SampleList pending_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
