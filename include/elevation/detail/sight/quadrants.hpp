#pragma once

// Sets of the tiles round a viewer, as bits: how they are read from a map, combined and outlined.

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/sight/shadows.hpp>
#include <elevation/detail/simd/lanes.hpp>

namespace elevation::detail::inline ELEVATION_ISA::shading {

/// The scalar back end's `WindowLanes`.
template <class T>
struct WindowLane : OneLane<T> {
    template <std::size_t Skipped>
    static ELEVATION_INLINE T across(T low, T high) {
        return Skipped == 0 ? low : high;
    }
};

/// A set of tiles as four quadrants: north-east, south-east, north-west and south-west. The axes are in two each.
///
/// It is written only in whole vectors, and never copied: a vector that is loaded soon after it was stored in other
/// pieces stalls the processor.
template <template <class> class Lanes, class Word>
class Quadrants {
public:
    static constexpr std::int32_t side = quadrant_side<Word>;

    ELEVATION_INLINE void clear() {
        for (std::int32_t row = 0; row < 4 * side; row += step) {
            set(row, Rows::all(0));
        }
    }

    ELEVATION_INLINE void add(const Quadrants& other) {
        for (std::int32_t row = 0; row < 4 * side; row += step) {
            set(row, at(row) | other.at(row));
        }
    }

    ELEVATION_INLINE void assign_difference(const Quadrants& all, const Quadrants& removed) {
        for (std::int32_t row = 0; row < 4 * side; row += step) {
            set(row, all.at(row) & ~removed.at(row));
        }
    }

    /// The bits of one band of one quadrant.
    [[nodiscard]] ELEVATION_INLINE std::uint64_t band(std::int32_t quadrant, std::int32_t index) const {
        constexpr std::int32_t band_rows = 64 / side;
        const Word* const first = rows_ + quadrant * side + index * band_rows;
        std::uint64_t bits = 0;
        if constexpr (std::endian::native == std::endian::little) {
            std::memcpy(&bits, first, sizeof bits);
        } else {
            for (std::int32_t row = 0; row < band_rows; ++row) {
                bits |= std::uint64_t{first[row]} << (row * side);
            }
        }
        return bits;
    }

    [[nodiscard]] ELEVATION_INLINE bool is_empty(std::int32_t quadrant) const {
        std::uint64_t any = 0;
        for (std::int32_t index = 0; index < quadrant_bands<Word>; ++index) {
            any |= band(quadrant, index);
        }
        return any == 0;
    }

    /// One of the tiles, or `{-1, -1}` if there are none.
    [[nodiscard]] ELEVATION_INLINE Tile any_tile(Tile eye) const {
        for (std::int32_t quadrant = 0; quadrant < 4; ++quadrant) {
            for (std::int32_t index = 0; index < quadrant_bands<Word>; ++index) {
                if (const std::uint64_t bits = band(quadrant, index); bits != 0) {
                    const std::int32_t place = 64 * index + std::countr_zero(bits);
                    return {quadrant >= 2 ? eye.x - place % side : eye.x + place % side,
                            quadrant % 2 != 0 ? eye.y - place / side : eye.y + place / side};
                }
            }
        }
        return {-1, -1};
    }

    /// Becomes the tiles of a map within `reach` of `eye` that pass a test. `test(x, y)` gives a bit for each tile
    /// under a vector of bytes that starts there. For vectors, the map is at least as wide as two quadrants.
    template <class Test>
    ELEVATION_INLINE void read(Size map, Tile eye, std::int32_t reach, bool with_eye, const Test& test) {
        constexpr std::int32_t tested = Lanes<std::uint8_t>::count;
        const std::int32_t columns = tested == 1 ? smaller(2 * reach + 1, map.width) : 2 * side;
        const std::int32_t first = clamped(eye.x - reach, 0, map.width - columns);
        const std::int32_t own = eye.x - first;
        const std::uint64_t in_reach = UINT64_MAX << larger(own - reach, 0) & UINT64_MAX >> larger(63 - own - reach, 0);
        const auto read_row = [&](std::int32_t y) {
            std::uint64_t bits = 0;
            for (std::int32_t x = 0; x < columns; x += tested) {
                bits |= test(first + x, y) << x;
            }
            return bits & in_reach;
        };
        const auto split = [&](std::int32_t row, std::uint64_t bits) {
            rows_[row] = static_cast<Word>(bits >> own);
            rows_[west + row] = static_cast<Word>(bits << (63 - own) >> (64 - side));
        };
        clear();
        const std::uint64_t own_row = read_row(eye.y) & ~(std::uint64_t{with_eye ? 0U : 1U} << own);
        split(0, own_row);
        split(south, own_row);
        for (std::int32_t row = 1, last = smaller(reach, map.height - 1 - eye.y); row <= last; ++row) {
            split(row, read_row(eye.y + row));
        }
        for (std::int32_t row = 1, last = smaller(reach, eye.y); row <= last; ++row) {
            split(south + row, read_row(eye.y - row));
        }
        mirror_west();
    }

    /// Writes the rows within `reach`, and spoils the set.
    ELEVATION_INLINE void write(std::int32_t reach, Shadows& out) {
        const auto joined = [&](std::int32_t row) {
            return std::uint64_t{rows_[west + row]} << (Shadows::middle + 1 - side) | std::uint64_t{rows_[row]}
                                                                                          << Shadows::middle;
        };
        mirror_west();
        out.reach = reach;
        for (std::int32_t row = 0; row <= reach; ++row) {
            out.rows[Shadows::middle + row] = joined(row);
            out.rows[Shadows::middle - row] = joined(south + row);
        }
    }

    /// Finds where lines from the viewer go into this solid, which does not hold the viewer: those of its tiles that
    /// are also `among`, and the corners at which a line would pass between two of its tiles.
    ELEVATION_INLINE void find_front(const Quadrants& among, Quadrants& tiles, Quadrants& corners) const {
        for (std::int32_t row = 0; row < 4 * side; row += step) {
            const Value here = at(row);
            const Value nearer =
                Rows::template across<step - 1>(row % side == 0 ? Rows::all(-1) : at(row - step), here);
            const Value farther =
                Rows::template across<1>(here, (row + step) % side == 0 ? Rows::all(0) : at(row + step));
            tiles.set(row, among.at(row) & ~(nearer & (here << 1 | Rows::all(1))));
            corners.set(row, ~here & farther & here >> 1);
        }
    }

    /// The same for where they come out of it. No line goes beyond `in_reach`, so all there counts as solid.
    ELEVATION_INLINE void find_back(const Quadrants& among, const Quadrants& in_reach, Quadrants& tiles,
                                    Quadrants& corners) const {
        for (std::int32_t row = 0; row < 4 * side; row += step) {
            const std::int32_t next = row + step;
            const auto here = static_cast<Value>(at(row) | ~in_reach.at(row));
            const Value farther = Rows::template across<1>(
                here, next % side == 0 ? Rows::all(-1) : static_cast<Value>(at(next) | ~in_reach.at(next)));
            const Value last = Rows::all(1U << (side - 1));
            tiles.set(row, among.at(row) & ~(farther & (here >> 1 | last)));
            corners.set(row, farther & here >> 1 & ~(farther >> 1));
        }
    }

    using Rows = Lanes<Word>;
    using Value = typename Rows::Value;
    static constexpr std::int32_t step = Rows::count;

    [[nodiscard]] ELEVATION_INLINE Value at(std::int32_t row) const { return Rows::load(rows_ + row); }

    /// The rows may have been promoted to `int`.
    template <class Promoted>
    ELEVATION_INLINE void set(std::int32_t row, const Promoted& rows) {
        Rows::store(rows_ + row, static_cast<Value>(rows));
    }

private:
    static constexpr std::int32_t south = side;
    static constexpr std::int32_t west = 2 * side;

    /// Swaps each run of `Bits` that `pattern` picks with the run above it.
    template <std::int32_t Bits>
    static ELEVATION_INLINE Value swapped(Value rows, std::uint32_t pattern) {
        return static_cast<Value>((rows & Rows::all(pattern)) << Bits | (rows >> Bits & Rows::all(pattern)));
    }

    ELEVATION_INLINE void mirror_west() {
        for (std::int32_t row = west; row < 4 * side; row += step) {
            Value rows = swapped<4>(swapped<2>(swapped<1>(at(row), 0x55555555), 0x33333333), 0x0F0F0F0F);
            if constexpr (side == 32) {
                rows = swapped<8>(rows, 0x00FF00FF);
            }
            set(row, rows << (side / 2) | rows >> (side / 2));
        }
    }

    alignas(32) Word rows_[32 * sizeof(Word)];
};

} // namespace elevation::detail::inline ELEVATION_ISA::shading
