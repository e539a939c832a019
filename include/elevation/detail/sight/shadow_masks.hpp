#pragma once

// The geometry of one quadrant: which tiles lie behind a place, and which of their lines have passed it by some share
// of their way.

#include <elevation/detail/base/bits.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/sight/shadows.hpp>

namespace elevation::detail::inline ELEVATION_ISA::shading {

/// Marks the tiles whose lines pass through the inside of this one, which is not the viewer's.
template <class Word>
void draw_behind_tile(std::int32_t x, std::int32_t y, Word* rows) {
    constexpr std::int32_t side = quadrant_side<Word>;
    std::int32_t first = x;
    std::int32_t end = x;
    for (std::int32_t row = y; row < side; ++row) {
        while (first < side && (2 * y + 1) * first <= (2 * x - 1) * row) {
            ++first;
        }
        while (end < side && (y == 0 || (2 * y - 1) * end < (2 * x + 1) * row)) {
            ++end;
        }
        rows[row] = static_cast<Word>((std::uint64_t{1} << end) - (std::uint64_t{1} << first));
    }
    rows[y] &= static_cast<Word>(~(1U << x));
}

/// Marks the tiles whose lines pass exactly through the far corner of this one.
template <class Word>
void draw_behind_corner(std::int32_t x, std::int32_t y, Word* rows) {
    for (std::int32_t row = y + 1; row < quadrant_side<Word>; ++row) {
        const std::int32_t column = row * (2 * x + 1) / (2 * y + 1);
        if (column < quadrant_side<Word> && column * (2 * y + 1) == row * (2 * x + 1)) {
            rows[row] = static_cast<Word>(1U << column);
        }
    }
}

/// `index` is the band's.
template <class Word>
ELEVATION_NOINLINE void draw_masks(std::uint64_t places, std::int32_t index, bool corners, ShadowBand<Word>& band) {
    constexpr std::int32_t side = quadrant_side<Word>;
    std::memset(band.masks[64], 0, sizeof band.masks[64]);
    for_each_bit(places, [&](std::int32_t bit) {
        const std::int32_t place = 64 * index + bit;
        std::memset(band.masks[bit], 0, sizeof band.masks[bit]);
        if (corners) {
            draw_behind_corner(place % side, place / side, band.masks[bit]);
        } else if (place != 0) {
            draw_behind_tile(place % side, place / side, band.masks[bit]);
        }
        if (std::memcmp(band.masks[bit], band.masks[64], sizeof band.masks[bit]) != 0) {
            band.casting |= std::uint64_t{1} << bit;
        }
    });
    band.drawn |= places;
}

/// A quadrant's rows with no bits, and then as many with all.
template <class Word>
struct Threshold {
    Word rows[16 * sizeof(Word)]{};

    constexpr Threshold() {
        for (std::int32_t row = quadrant_side<Word>; row < 2 * quadrant_side<Word>; ++row) {
            rows[row] = static_cast<Word>(UINT32_MAX);
        }
    }
};

template <class Word>
inline constexpr Threshold<Word> threshold{};

/// For lines that pass the height of some ground at one share of their way: the targets whose lines have crossed each
/// border between rows, or between columns, by then. Border k lies before row k.
template <class Word>
struct Crossings {
    const Word* rows[8 * sizeof(Word) + 2];
    Word columns[8 * sizeof(Word) + 2];
    std::int32_t crossed; ///< The borders that some line to a tile in reach has crossed.

    /// The share is `height / climb`, which is from 0 to under 1. A line that only grazes the ground passes.
    ELEVATION_INLINE void measure(std::int32_t height, std::int32_t climb, std::int32_t reach) {
        constexpr std::int32_t side = quadrant_side<Word>;
        // The first target is one more than (2k − 1) climb / 2 height.
        const std::int32_t parts = 2 * magnitude(height);
        std::int32_t along = magnitude(climb) - (climb < 0 ? 1 : 0);
        crossed = 0;
        for (std::int32_t first = 0; first <= reach; along += 2 * magnitude(climb)) {
            rows[crossed] = threshold<Word>.rows + side - first;
            columns[crossed++] = static_cast<Word>(UINT32_MAX << first);
            first = along < parts * side ? along / parts + 1 : side;
        }
        for (std::int32_t border = crossed; border < side + 2; ++border) {
            rows[border] = threshold<Word>.rows;
            columns[border] = 0;
        }
    }
};

} // namespace elevation::detail::inline ELEVATION_ISA::shading
