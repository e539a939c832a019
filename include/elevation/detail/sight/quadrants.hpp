#pragma once

// Sets of the tiles round a viewer, as four quadrants of bits: how they are read from a map, and their outlines.

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/sight/shadows.hpp>

namespace elevation::detail::inline ELEVATION_ISA::shading {

/// The axes are in two quadrants each.
template <class Word>
struct Quadrants {
    static constexpr std::int32_t west = 1;
    static constexpr std::int32_t south = 2;

    Quadrant<Word> of[4];
};

/// Each row is `combine` of the same row of all the others.
template <class Word, class Combine, class... Others>
ELEVATION_INLINE Quadrant<Word> each_row(const Combine& combine, const Quadrant<Word>& first, const Others&... others) {
    Quadrant<Word> result;
    for (std::int32_t y = 0; y < Quadrant<Word>::side; ++y) {
        result.rows[y] = static_cast<Word>(combine(first.rows[y], others.rows[y]...));
    }
    return result;
}

template <class Word>
ELEVATION_INLINE Quadrant<Word> either(const Quadrant<Word>& a, const Quadrant<Word>& b) {
    return each_row([](Word left, Word right) { return left | right; }, a, b);
}

template <class Word>
ELEVATION_INLINE Quadrant<Word> both(const Quadrant<Word>& a, const Quadrant<Word>& b) {
    return each_row([](Word left, Word right) { return left & right; }, a, b);
}

template <class Word>
ELEVATION_INLINE Quadrant<Word> without(const Quadrant<Word>& a, const Quadrant<Word>& b) {
    return each_row([](Word left, Word right) { return left & ~right; }, a, b);
}

template <class Word>
ELEVATION_INLINE Quadrant<Word> mirrored(const Quadrant<Word>& tiles) {
    return each_row(
        [](Word row) {
            const auto swap = [&](std::uint32_t pattern, std::int32_t shift) {
                const auto low = static_cast<Word>(pattern);
                row = static_cast<Word>(static_cast<Word>((row & low) << shift) | ((row >> shift) & low));
            };
            swap(0x55555555, 1);
            swap(0x33333333, 2);
            swap(0x0F0F0F0F, 4);
            swap(0x00FF00FF, 8);
            if constexpr (sizeof(Word) == 4) {
                swap(0x0000FFFF, 16);
            }
            return row;
        },
        tiles);
}

/// A quadrant, row after row, fills this many words of 64 bits.
template <class Word>
inline constexpr std::int32_t long_words = sizeof(Word) * sizeof(Word);

template <class Word>
ELEVATION_INLINE std::uint64_t long_word(const Quadrant<Word>& tiles, std::int32_t index) {
    constexpr std::int32_t rows = 8 / sizeof(Word);
    std::uint64_t bits = 0;
    if constexpr (std::endian::native == std::endian::little) {
        std::memcpy(&bits, tiles.rows + index * rows, sizeof bits);
    } else {
        for (std::int32_t row = 0; row < rows; ++row) {
            bits |= std::uint64_t{tiles.rows[index * rows + row]} << (row * Quadrant<Word>::side);
        }
    }
    return bits;
}

template <class Word>
ELEVATION_INLINE bool is_empty(const Quadrant<Word>& tiles) {
    std::uint64_t any = 0;
    for (std::int32_t i = 0; i < long_words<Word>; ++i) {
        any |= long_word(tiles, i);
    }
    return any == 0;
}

/// Row y of the result is row y + `Step`, and `beyond` where there is none. `Step` is 1 or −1.
template <std::int32_t Step, class Word>
ELEVATION_INLINE Quadrant<Word> rows_at(const Quadrant<Word>& tiles, Word beyond) {
    Quadrant<Word> result;
    std::memcpy(result.rows + (Step < 0 ? 1 : 0), tiles.rows + (Step > 0 ? 1 : 0), sizeof tiles - sizeof beyond);
    result.rows[Step < 0 ? 0 : Quadrant<Word>::side - 1] = beyond;
    return result;
}

/// The part of a solid that can be the first thing that a line meets, or the last.
template <class Word>
struct Outline {
    Quadrant<Word> tiles;
    Quadrant<Word> corners; ///< Where a line would pass between two solid tiles.
};

/// Where lines from the viewer go into `solid`, which does not hold the viewer.
template <class Word>
ELEVATION_INLINE Outline<Word> front_of(const Quadrant<Word>& solid) {
    return {
        each_row([](Word row, Word nearer) { return row & ~(nearer & (row << 1 | 1)); }, solid,
                 rows_at<-1>(solid, static_cast<Word>(UINT32_MAX))),
        each_row([](Word row, Word farther) { return ~row & farther & row >> 1; }, solid, rows_at<1>(solid, Word{0}))};
}

/// Where they come out of `solid`, which may hold the viewer.
template <class Word>
ELEVATION_INLINE Outline<Word> back_of(const Quadrant<Word>& solid) {
    constexpr auto last = static_cast<Word>(1U << (Quadrant<Word>::side - 1));
    const Quadrant<Word> next = rows_at<1>(solid, static_cast<Word>(UINT32_MAX));
    Outline<Word> back{
        each_row([](Word row, Word farther) { return row & ~(farther & (row >> 1 | last)); }, solid, next),
        each_row([](Word row, Word farther) { return farther & row >> 1 & ~(farther >> 1); }, solid, next)};
    back.tiles.rows[0] &= static_cast<Word>(~1U);
    return back;
}

/// The tiles of a map within `reach` of `eye` that pass a test. `test(x, y)` gives a bit for each of `Count` tiles from
/// there east. Unless `Count` is 1, the map is at least as wide as two quadrants.
template <class Word, std::int32_t Count, class Test>
ELEVATION_INLINE Quadrants<Word> tiles_where(Size map, Tile eye, std::int32_t reach, const Test& test) {
    using Tiles = Quadrants<Word>;
    constexpr std::int32_t side = Quadrant<Word>::side;
    const std::int32_t columns = Count == 1 ? smaller(2 * reach + 1, map.width) : 2 * side;
    const std::int32_t first = clamped(eye.x - reach, 0, map.width - columns);
    const std::int32_t own = eye.x - first;
    const std::uint64_t in_reach = UINT64_MAX << larger(own - reach, 0) & UINT64_MAX >> larger(63 - own - reach, 0);
    Tiles tiles{};
    const auto read = [&](std::int32_t half, std::int32_t row, std::int32_t y) {
        std::uint64_t bits = 0;
        for (std::int32_t x = 0; x < columns; x += Count) {
            bits |= test(first + x, y) << x;
        }
        bits &= in_reach;
        tiles.of[half].rows[row] = static_cast<Word>(bits >> own);
        tiles.of[half + Tiles::west].rows[row] = static_cast<Word>(bits << (63 - own) >> (64 - side));
    };
    for (std::int32_t row = smaller(reach, eye.y); row >= 0; --row) {
        read(Tiles::south, row, eye.y - row);
    }
    for (std::int32_t row = smaller(reach, map.height - 1 - eye.y); row >= 0; --row) {
        read(0, row, eye.y + row);
    }
    tiles.of[Tiles::west] = mirrored(tiles.of[Tiles::west]);
    tiles.of[Tiles::south + Tiles::west] = mirrored(tiles.of[Tiles::south + Tiles::west]);
    return tiles;
}

/// One of the tiles, or `{-1, -1}` if there are none.
template <class Word>
ELEVATION_INLINE Tile any_of(const Quadrants<Word>& tiles, Tile eye) {
    for (std::int32_t quarter = 0; quarter < 4; ++quarter) {
        for (std::int32_t i = 0; i < long_words<Word>; ++i) {
            if (const std::uint64_t bits = long_word(tiles.of[quarter], i); bits != 0) {
                const std::int32_t place = 64 * i + std::countr_zero(bits);
                const std::int32_t dx = place % Quadrant<Word>::side;
                const std::int32_t dy = place / Quadrant<Word>::side;
                return {(quarter & Quadrants<Word>::west) != 0 ? eye.x - dx : eye.x + dx,
                        (quarter & Quadrants<Word>::south) != 0 ? eye.y - dy : eye.y + dy};
            }
        }
    }
    return {-1, -1};
}

/// Writes the rows within `reach`.
template <class Word>
ELEVATION_INLINE void join(const Quadrants<Word>& hidden, std::int32_t reach, Shadows& out) {
    using Tiles = Quadrants<Word>;
    const Quadrant<Word> north_west = mirrored(hidden.of[Tiles::west]);
    const Quadrant<Word> south_west = mirrored(hidden.of[Tiles::south + Tiles::west]);
    const auto joined = [](std::uint64_t west, std::uint64_t east) {
        return west << (Shadows::middle + 1 - Quadrant<Word>::side) | east << Shadows::middle;
    };
    out.reach = reach;
    for (std::int32_t row = 0; row <= reach; ++row) {
        out.rows[Shadows::middle + row] = joined(north_west.rows[row], hidden.of[0].rows[row]);
        out.rows[Shadows::middle - row] = joined(south_west.rows[row], hidden.of[Tiles::south].rows[row]);
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA::shading
