#pragma once

// The arithmetic of distance by level, with no gather: a row a lane to find the winning columns, and a tile a lane to
// paint a block from them. `ScalarArithmetic` says what each function does.

#include <elevation/detail/analysis/level_distance_job.hpp>
#include <elevation/detail/simd/moves.hpp>
#include <elevation/detail/simd/products.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace by_level {

struct VectorArithmetic {
    using Ints = Batch<std::int32_t>;
    static constexpr std::int32_t width = lanes<std::int32_t>;
    static constexpr std::int32_t vectors = side / width;

    static void find_ranges(Grid<const std::uint8_t> level, Rect band, LevelRange* ranges) {
        constexpr std::int32_t bytes = lanes<std::uint8_t>;
        std::int32_t x = band.x0 / side * side;
        for (; x + bytes <= smaller(band.x1, level.width()); x += bytes) {
            Batch<std::uint8_t> lowest{255};
            Batch<std::uint8_t> highest{0};
            for (std::int32_t y = band.y0; y < band.y1; ++y) {
                lowest = smaller(lowest, load(level.row(y) + x));
                highest = larger(highest, load(level.row(y) + x));
            }
            std::uint8_t extremes[2][Batch<std::uint8_t>::size];
            store(extremes[0], lowest);
            store(extremes[1], highest);
            for (std::int32_t lane = 0; lane < bytes; lane += side) {
                ranges[(x + lane) / side] = range_of({&extremes[0][lane], {side, 2}, bytes});
            }
        }
        if (x < band.x1) {
            ScalarArithmetic::find_ranges(level, {x, band.y0, band.x1, band.y1}, ranges);
        }
    }

    static ELEVATION_INLINE void nearest_rows(const std::uint16_t* first, const std::uint16_t* last, std::int32_t south,
                                              BandValues& row_gaps) {
        const auto row_gap = [south](std::int32_t v, std::int32_t y) {
            return xsimd::abs(lane_numbers(v) + Ints{south - y});
        };
        Ints nearest[vectors];
        for (std::int32_t v = 0; v < vectors; ++v) {
            nearest[v] = smaller(row_gap(v, *first), row_gap(v, *last));
        }
        for (const std::uint16_t* y = first + 1; y < last; ++y) {
            for (std::int32_t v = 0; v < vectors; ++v) {
                nearest[v] = smaller(nearest[v], row_gap(v, *y));
            }
        }
        for (std::int32_t v = 0; v < vectors; ++v) {
            store(row_gaps.rows + v * width, short_squares(nearest[v]));
        }
    }

    static ELEVATION_INLINE BandValues winners(Candidates candidates, std::int32_t x) {
        Ints best[vectors];
        Ints winner[vectors];
        for (std::int32_t v = 0; v < vectors; ++v) {
            best[v] = winner[v] = Ints{INT32_MAX};
        }
        Ints index{candidates.first};
        for (std::int32_t i = candidates.first; i <= candidates.last; ++i) {
            const Ints across = short_squares(xsimd::abs(Ints{candidates.x[i]} - Ints{x}));
            for (std::int32_t v = 0; v < vectors; ++v) {
                const Ints distance = across + load(candidates.row_gaps[i].rows + v * width);
                winner[v] = xsimd::select(best[v] > distance, index, winner[v]);
                best[v] = smaller(best[v], distance);
            }
            index += Ints{1};
        }
        BandValues result;
        for (std::int32_t v = 0; v < vectors; ++v) {
            store(result.rows + v * width, winner[v]);
        }
        return result;
    }

    static ELEVATION_INLINE void nearest_columns(Candidates candidates, std::int32_t x0, std::int32_t row,
                                                 Slice& nearest) {
        Ints best[slice_rows][vectors];
        for (std::int32_t i = 0; i < slice_rows * vectors; ++i) {
            best[i / vectors][i % vectors] = Ints{INT32_MAX};
        }
        for (std::int32_t i = candidates.first; i <= candidates.last; ++i) {
            for (std::int32_t v = 0; v < vectors; ++v) {
                const Ints across = short_squares(xsimd::abs(lane_numbers(v) + Ints{x0} - Ints{candidates.x[i]}));
                for (std::int32_t y = 0; y < slice_rows; ++y) {
                    best[y][v] = smaller(best[y][v], across + Ints{candidates.row_gaps[i].rows[row + y]});
                }
            }
        }
        for (std::int32_t i = 0; i < slice_rows * vectors; ++i) {
            store(nearest[i / vectors] + i % vectors * width, best[i / vectors][i % vectors]);
        }
    }

    static ELEVATION_INLINE void keep_on_level(const std::int32_t* values, const std::uint8_t* levels,
                                               std::uint8_t level, std::uint32_t* out) {
        std::int32_t* const cells = reinterpret_cast<std::int32_t*>(out);
        for (std::int32_t x = 0; x < side; x += width) {
            store(cells + x, xsimd::select(load_widened(levels + x) == Ints{level}, load(values + x), load(cells + x)));
        }
    }
};

} // namespace by_level

inline void run_vector(const LevelDistanceJob& job) { by_level::paint_bands<by_level::VectorArithmetic>(job); }

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(LevelDistanceJob);
