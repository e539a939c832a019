#pragma once

// Visiting a grid of samples, eight neighbours at a time.

#include <elevation/core/missing.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// A sample's column and row in half the space of a `Tile`.
struct Spot {
    std::uint16_t x;
    std::uint16_t y;

    [[nodiscard]] static ELEVATION_INLINE Spot of(Tile at) {
        return {static_cast<std::uint16_t>(at.x), static_cast<std::uint16_t>(at.y)};
    }
    [[nodiscard]] ELEVATION_INLINE Tile tile() const { return {x, y}; }
};

/// A stack or a queue of samples in scratch memory. Its user knows that it cannot overflow.
class SampleList {
public:
    SampleList(Scratch& scratch, std::size_t capacity) : spots_(scratch.take<Spot>(capacity)) {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] Tile operator[](std::size_t index) const { return spots_[index].tile(); }
    [[nodiscard]] std::span<Spot> spots() const { return {spots_, size_}; }

    void push(Tile at) { spots_[size_++] = Spot::of(at); }
    Tile pop() { return spots_[--size_].tile(); }
    void clear() { size_ = 0; }

private:
    Spot* spots_;
    std::size_t size_ = 0;
};

[[nodiscard]] ELEVATION_INLINE bool is_on_border(Size size, Tile at) {
    return at.x == 0 || at.y == 0 || at.x == size.width - 1 || at.y == size.height - 1;
}

/// Calls `visit(neighbour, direction)` for a sample that is not on the border. Straight steps come first.
template <class Visit>
ELEVATION_INLINE void for_inner_neighbours(Tile at, const Visit& visit) {
    visit(Tile{at.x + 1, at.y}, Direction::east);
    visit(Tile{at.x, at.y + 1}, Direction::north);
    visit(Tile{at.x - 1, at.y}, Direction::west);
    visit(Tile{at.x, at.y - 1}, Direction::south);
    visit(Tile{at.x + 1, at.y + 1}, Direction::north_east);
    visit(Tile{at.x - 1, at.y + 1}, Direction::north_west);
    visit(Tile{at.x - 1, at.y - 1}, Direction::south_west);
    visit(Tile{at.x + 1, at.y - 1}, Direction::south_east);
}

/// The same for any sample, leaving out what is beyond the border.
template <class Visit>
ELEVATION_INLINE void for_neighbours(Size size, Tile at, const Visit& visit) {
    if (!is_on_border(size, at)) {
        return for_inner_neighbours(at, visit);
    }
    for (const int number : {0, 2, 4, 6, 1, 3, 5, 7}) {
        const auto direction = static_cast<Direction>(number);
        if (const Tile next = neighbour(at, direction); size.contains(next)) {
            visit(next, direction);
        }
    }
}

template <class Visit>
ELEVATION_INLINE void for_samples(Rect area, const Visit& visit) {
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            visit(Tile{x, y});
        }
    }
}

/// Whether water can leave the map here: on the border, or beside missing ground.
[[nodiscard]] inline bool is_on_rim(Grid<const float> heights, Tile at) {
    if (is_on_border(heights.size(), at)) {
        return true;
    }
    bool gap = false;
    for_inner_neighbours(at, [&](Tile next, Direction) { gap |= is_missing(heights[next]); });
    return gap;
}

/// Finds connected patches a run of a row at a time, which is several times quicker than a sample at a time.
class PatchFinder {
public:
    struct Run {
        std::uint16_t y;
        std::uint16_t x0;
        std::uint16_t x1;
    };

    PatchFinder(Scratch& scratch, Size size) : PatchFinder(scratch, scratch.take_grid<std::uint8_t>(size)) {}

    /// It marks the samples that it takes in `taken`, and needs no `reset` if those are all 0.
    PatchFinder(Scratch& scratch, Grid<std::uint8_t> taken)
        : taken_(taken), runs_(scratch.take<Run>(Size{taken.width() / 2 + 1, taken.height()}.area())) {}

    /// Call this first.
    void reset() { taken_.fill(0); }

    [[nodiscard]] bool is_taken(Tile at) const { return taken_[at] != 0; }

    /// The runs of the patch of samples that are `inside` around `seed`. None if it was found before.
    template <class Inside>
    std::span<const Run> take_patch(Tile seed, const Inside& inside) {
        std::size_t count = 0;
        const Size size = taken_.size();
        const auto take_runs = [&](std::int32_t y, std::int32_t x0, std::int32_t x1) {
            std::uint8_t* const taken = taken_.row(y);
            for (std::int32_t x = x0; x < x1; ++x) {
                if (taken[x] != 0) {
                    const void* const clear = std::memchr(taken + x, 0, static_cast<std::size_t>(x1 - x));
                    x = clear != nullptr
                            ? static_cast<std::int32_t>(static_cast<const std::uint8_t*>(clear) - taken) - 1
                            : x1;
                } else if (inside(Tile{x, y})) {
                    std::int32_t first = x;
                    while (first > 0 && inside(Tile{first - 1, y})) {
                        --first;
                    }
                    while (x < size.width && inside(Tile{x, y})) {
                        ++x;
                    }
                    std::memset(taken + first, 1, static_cast<std::size_t>(x - first));
                    runs_[count++] = {static_cast<std::uint16_t>(y), static_cast<std::uint16_t>(first),
                                      static_cast<std::uint16_t>(x)};
                }
            }
        };
        take_runs(seed.y, seed.x, seed.x + 1);
        for (std::size_t i = 0; i < count; ++i) {
            const Run run = runs_[i];
            for (const std::int32_t y : {run.y - 1, run.y + 1}) {
                if (y >= 0 && y < size.height) {
                    take_runs(y, larger(run.x0 - 1, 0), smaller(run.x1 + 1, size.width));
                }
            }
        }
        return {runs_, count};
    }

private:
    Grid<std::uint8_t> taken_;
    Run* runs_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
