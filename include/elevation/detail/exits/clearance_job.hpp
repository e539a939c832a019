#pragma once

#include <elevation/core/grid.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail {

/// A square of side n + 1 fits where the 2 × 2 block at its corner does, and so do the squares of side n one tile to
/// the east, north and north-east. Rows therefore run from the north.
struct ClearanceJob {
    Grid<const std::uint8_t> exits;   ///< Of `out`'s tiles, and of those to the east and north that they depend on.
    Grid<const std::uint8_t> blocked; ///< Of the same tiles, or absent.
    std::uint8_t stops;
    std::uint8_t limit;
    Grid<std::uint8_t> out;
    std::uint8_t* row; ///< Zeros: the width of `exits`, and `clearance_row_padding` more.
};

/// The longest look ahead along a row, and two of the widest vectors.
inline constexpr std::size_t clearance_row_padding = 256;

/// No cliff or blocker parts a 2 × 2 block if its south-west and north-east tiles have these exits.
inline constexpr std::uint8_t exits_east_and_north = exit_bit(Direction::east) | exit_bit(Direction::north);
inline constexpr std::uint8_t exits_west_and_south = exit_bit(Direction::west) | exit_bit(Direction::south);

inline namespace ELEVATION_ISA {

ELEVATION_INLINE bool block_fits(std::uint8_t south_west, std::uint8_t north_east) {
    return ((south_west & exits_east_and_north) | (north_east & exits_west_and_south)) ==
           (exits_east_and_north | exits_west_and_south);
}

inline void run_scalar(const ClearanceJob& job) {
    for (std::int32_t y = job.exits.height() - 1; y >= 0; --y) {
        std::uint8_t north_east = 0;
        for (std::int32_t x = job.exits.width() - 1; x >= 0; --x) {
            const std::uint8_t north = job.row[x];
            std::int32_t side = (job.blocked.value_or({x, y}, 0) & job.stops) == 0 ? 1 : 0;
            if (block_fits(job.exits[{x, y}], job.exits.value_or({x + 1, y + 1}, 0))) {
                side += smaller(smaller(north, north_east), job.row[x + 1]);
            }
            job.row[x] = static_cast<std::uint8_t>(smaller<std::int32_t>(side, job.limit));
            north_east = north;
            if (job.out.contains({x, y})) {
                job.out[{x, y}] = job.row[x];
            }
        }
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
