#pragma once

// The scalar back end of distance by level, which also says what each step of the vector one does.

#include <elevation/detail/analysis/level_distance_bands.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace by_level {

inline LevelRange range_of(Grid<const std::uint8_t> levels) {
    if (levels.empty()) {
        return {0, 0};
    }
    LevelRange range{255, 0};
    for (std::int32_t y = 0; y < levels.height(); ++y) {
        for (std::int32_t x = 0; x < levels.width(); ++x) {
            range = {smaller(range.lowest, levels[{x, y}]), larger(range.highest, levels[{x, y}])};
        }
    }
    return range;
}

/// No sum here overflows, since blocks and bands end within `max_side`.
struct PlainLanes {
    /// The levels in each block of a band.
    static void find_ranges(Grid<const std::uint8_t> level, Rect band, LevelRange* ranges) {
        for (std::int32_t block = band.x0 / side; block * side < band.x1; ++block) {
            ranges[block] = range_of(level.window(band.clipped({block * side, 0, (block + 1) * side, max_side})));
        }
    }

    /// The squared rise from each row of the band at `south` to the nearest of the rows from `first` to `last`.
    static void nearest_rows(const std::uint16_t* first, const std::uint16_t* last, std::int32_t south,
                             BandValues& rises) {
        for (std::int32_t row = 0; row < side; ++row) {
            const std::int32_t y = south + row;
            while (first != last && first[1] - y <= y - first[0]) {
                ++first;
            }
            rises.rows[row] = (*first - y) * (*first - y);
        }
    }

    /// For each row, the first of the candidates that is nearest to `x`.
    static BandValues winners(Candidates candidates, std::int32_t x) {
        BandValues winner{};
        for (std::int32_t row = 0; row < side; ++row) {
            std::int32_t best = INT32_MAX;
            for (std::int32_t i = candidates.first; i <= candidates.last; ++i) {
                const std::int32_t squared =
                    (candidates.x[i] - x) * (candidates.x[i] - x) + candidates.rises[i].rows[row];
                winner.rows[row] = squared < best ? i : winner.rows[row];
                best = smaller(best, squared);
            }
        }
        return winner;
    }

    /// The squared distance to the nearest candidate, for the tiles from `x0` in the band's rows from `row`.
    static void nearest_columns(Candidates candidates, std::int32_t x0, std::int32_t row, Slice& nearest) {
        for (std::int32_t y = 0; y < slice_rows; ++y) {
            for (std::int32_t x = 0; x < side; ++x) {
                std::int32_t best = INT32_MAX;
                for (std::int32_t i = candidates.first; i <= candidates.last; ++i) {
                    const std::int32_t dx = candidates.x[i] - x0 - x;
                    best = smaller(best, dx * dx + candidates.rises[i].rows[row + y]);
                }
                nearest[y][x] = best;
            }
        }
    }

    /// Copies a block's row of values to the tiles that are on `level`.
    static void keep_on_level(const std::int32_t* values, const std::uint8_t* levels, std::uint8_t level,
                              std::uint32_t* out) {
        for (std::int32_t x = 0; x < side; ++x) {
            // Not `?:`, whose conditional loads GCC 12 vectorises for AVX-512 with one row's mask for every row.
            const std::uint32_t on_level = 0U - static_cast<std::uint32_t>(levels[x] == level);
            out[x] = (static_cast<std::uint32_t>(values[x]) & on_level) | (out[x] & ~on_level);
        }
    }
};

} // namespace by_level

inline void run_scalar(const LevelDistanceJob& job) { by_level::paint_bands<by_level::PlainLanes>(job); }

} // namespace elevation::detail::inline ELEVATION_ISA
