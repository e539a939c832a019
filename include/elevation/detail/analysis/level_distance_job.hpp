#pragma once

// The separable distance transform, in bands of 16 rows, and for each level only where it has tiles.
//
// Each column that has sources on a level offers each row a parabola: (x − column)² + (rows to its nearest source)².
// The column that wins never moves west as x moves east. So the winners at the middle of a stretch of the band split
// the columns between its halves, and halving down to blocks of 16 × 16 tiles leaves each block a few to try.

#include <elevation/core/grid.hpp>

namespace elevation::detail {

/// The sources of one level in one column, as indices of `LevelDistanceJob::source_rows`.
struct SourceColumn {
    std::uint32_t begin;
    std::uint32_t next; ///< The first that is not south of the current band.
    std::uint32_t end;
};

/// A value for each row of a band.
struct alignas(64) BandValues {
    static constexpr std::int32_t count = 16;
    std::int32_t rows[count];
};

struct LevelRange {
    std::uint8_t lowest;
    std::uint8_t highest;
};

struct LevelDistanceJob {
    Grid<const std::uint8_t> level;
    Grid<std::uint32_t> out;
    Rect area;                         ///< On the map, and not empty.
    const std::uint16_t* source_rows;  ///< Ordered by level, column and row.
    SourceColumn* columns;             ///< Ordered by level and x.
    const std::int32_t* column_x;      ///< For each of `columns`.
    const std::uint32_t* first_column; ///< For each level, and one more.
    BandValues* row_gaps;              ///< Scratch: one for each column of the map.
    LevelRange* ranges;                ///< Scratch: one for each block of a band.
};

inline namespace ELEVATION_ISA {
namespace by_level {

inline constexpr std::int32_t side = BandValues::count;

/// Blocks are painted this many rows at a time.
inline constexpr std::int32_t slice_rows = 4;
using Slice = std::int32_t[slice_rows][side];

/// A run of columns, both ends included.
struct Candidates {
    const std::int32_t* x;
    const BandValues* row_gaps; ///< Squared.
    std::int32_t first;
    std::int32_t last;
};

/// One level of one band. `Arithmetic` is a back end, as `ScalarArithmetic` describes.
template <class Arithmetic>
class BandPainter {
public:
    BandPainter(const LevelDistanceJob& job, Rect band, std::uint8_t level)
        : job_(job), band_(band), level_(level), column_x_(job.column_x + job.first_column[level]) {}

    void paint() const {
        const auto count = static_cast<std::int32_t>(job_.first_column[level_ + 1] - job_.first_column[level_]);
        std::int32_t from = band_.x0 / side;
        std::int32_t to = divide_up(band_.x1, side);
        trim(from, to);
        if (from == to) {
            return;
        }
        for (std::int32_t i = 0; i < count; ++i) {
            measure(job_.columns[job_.first_column[level_] + static_cast<std::uint32_t>(i)], job_.row_gaps[i]);
        }
        const BandValues west = winners(from, 0, count - 1);
        divide(from, to, west, winners(to, lowest_of(west.rows, side), count - 1));
    }

private:
    static ELEVATION_INLINE std::int32_t lowest_of(const std::int32_t* values, std::int32_t count) {
        std::int32_t lowest = INT32_MAX;
        for (std::int32_t i = 0; i < count; ++i) {
            lowest = smaller(lowest, values[i]);
        }
        return lowest;
    }

    static ELEVATION_INLINE std::int32_t highest_of(const std::int32_t* values, std::int32_t count) {
        std::int32_t highest = 0;
        for (std::int32_t i = 0; i < count; ++i) {
            highest = larger(highest, values[i]);
        }
        return highest;
    }

    /// Drops the blocks at either end that cannot hold the level.
    ELEVATION_INLINE void trim(std::int32_t& from, std::int32_t& to) const {
        const auto lacks_level = [this](std::int32_t block) {
            return level_ < job_.ranges[block].lowest || level_ > job_.ranges[block].highest;
        };
        while (from < to && lacks_level(from)) {
            ++from;
        }
        while (from < to && lacks_level(to - 1)) {
            --to;
        }
    }

    ELEVATION_INLINE void measure(SourceColumn& column, BandValues& row_gaps) const {
        const std::int32_t south = band_.y0 / side * side;
        while (column.next < column.end && job_.source_rows[column.next] < south) {
            ++column.next;
        }
        std::uint32_t last = smaller(column.next, column.end - 1);
        while (job_.source_rows[last] < south + side && last + 1 < column.end) {
            ++last;
        }
        const std::uint32_t first = larger(column.next, column.begin + 1) - 1;
        Arithmetic::nearest_rows(job_.source_rows + first, job_.source_rows + last, south, row_gaps);
    }

    /// The winning column of each row, at the west edge of `block`.
    [[nodiscard]] ELEVATION_INLINE BandValues winners(std::int32_t block, std::int32_t first, std::int32_t last) const {
        return Arithmetic::winners({column_x_, job_.row_gaps, first, last}, smaller(block * side, band_.x1 - 1));
    }

    void divide(std::int32_t from, std::int32_t to, const BandValues& west, const BandValues& east) const {
        std::int32_t needed_from = from;
        std::int32_t needed_to = to;
        trim(needed_from, needed_to);
        if (needed_from == needed_to) {
            return;
        }
        const std::int32_t first = lowest_of(west.rows, side);
        const std::int32_t last = highest_of(east.rows, side);
        if (to - from == 1 || last - first < 2) {
            for (std::int32_t block = needed_from; block < needed_to; ++block) {
                if (level_ >= job_.ranges[block].lowest && level_ <= job_.ranges[block].highest) {
                    paint_block(block * side, west, east);
                }
            }
            return;
        }
        const std::int32_t middle = clamped((needed_from + needed_to) / 2, from + 1, to - 1);
        const BandValues between = winners(middle, first, last);
        divide(from, middle, west, between);
        divide(middle, to, between, east);
    }

    void paint_block(std::int32_t x0, const BandValues& west, const BandValues& east) const {
        const std::int32_t south = band_.y0 / side * side;
        for (std::int32_t row = 0; row < side; row += slice_rows) {
            const Rect part = Rect{x0, south + row, x0 + side, south + row + slice_rows}.clipped(band_);
            if (part.empty()) {
                continue;
            }
            Slice nearest;
            Arithmetic::nearest_columns({column_x_, job_.row_gaps, lowest_of(west.rows + row, slice_rows),
                                         highest_of(east.rows + row, slice_rows)},
                                        x0, row, nearest);
            if (part.x1 - part.x0 == side && part.y1 - part.y0 == slice_rows && !job_.level.empty()) {
                for (std::int32_t i = 0; i < slice_rows; ++i) {
                    Arithmetic::keep_on_level(nearest[i], &job_.level[{x0, part.y0 + i}], level_,
                                              &job_.out[{x0, part.y0 + i}]);
                }
                continue;
            }
            for (std::int32_t y = part.y0; y < part.y1; ++y) {
                for (std::int32_t x = part.x0; x < part.x1; ++x) {
                    if (job_.level.value_or({x, y}, 0) == level_) {
                        job_.out[{x, y}] = static_cast<std::uint32_t>(nearest[y - south - row][x - x0]);
                    }
                }
            }
        }
    }

    const LevelDistanceJob& job_;
    Rect band_;
    std::uint8_t level_;
    const std::int32_t* column_x_;
};

template <class Arithmetic>
void paint_bands(const LevelDistanceJob& job) {
    for (std::int32_t south = job.area.y0 / side * side; south < job.area.y1; south += side) {
        const Rect band = job.area.clipped({0, south, max_side, south + side});
        Arithmetic::find_ranges(job.level, band, job.ranges);
        LevelRange all{255, 0};
        for (std::int32_t block = band.x0 / side; block * side < band.x1; ++block) {
            all = {smaller(all.lowest, job.ranges[block].lowest), larger(all.highest, job.ranges[block].highest)};
        }
        job.out.window(band).fill(UINT32_MAX);
        for (std::int32_t level = all.lowest; level <= all.highest; ++level) {
            if (job.first_column[level] != job.first_column[level + 1]) {
                BandPainter<Arithmetic>{job, band, static_cast<std::uint8_t>(level)}.paint();
            }
        }
    }
}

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

/// The scalar back end, which also says what each step of the vector one does.
/// No sum here overflows, since blocks and bands end within `max_side`.
struct ScalarArithmetic {
    /// The levels in each block of a band.
    static void find_ranges(Grid<const std::uint8_t> level, Rect band, LevelRange* ranges) {
        for (std::int32_t block = band.x0 / side; block * side < band.x1; ++block) {
            ranges[block] = range_of(level.window(band.clipped({block * side, 0, (block + 1) * side, max_side})));
        }
    }

    /// The squared gap from each row of the band at `south` to the nearest of the rows from `first` to `last`.
    static void nearest_rows(const std::uint16_t* first, const std::uint16_t* last, std::int32_t south,
                             BandValues& row_gaps) {
        for (std::int32_t row = 0; row < side; ++row) {
            const std::int32_t y = south + row;
            while (first != last && first[1] - y <= y - first[0]) {
                ++first;
            }
            row_gaps.rows[row] = (*first - y) * (*first - y);
        }
    }

    /// For each row, the first of the candidates that is nearest to `x`.
    static BandValues winners(Candidates candidates, std::int32_t x) {
        BandValues winner{};
        for (std::int32_t row = 0; row < side; ++row) {
            std::int32_t best = INT32_MAX;
            for (std::int32_t i = candidates.first; i <= candidates.last; ++i) {
                const std::int32_t squared =
                    (candidates.x[i] - x) * (candidates.x[i] - x) + candidates.row_gaps[i].rows[row];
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
                    best = smaller(best, dx * dx + candidates.row_gaps[i].rows[row + y]);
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

inline void run_scalar(const LevelDistanceJob& job) { by_level::paint_bands<by_level::ScalarArithmetic>(job); }

} // namespace ELEVATION_ISA
} // namespace elevation::detail
