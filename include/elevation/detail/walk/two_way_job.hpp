#pragma once

// Baked exits hold each step at both its ends, and a diagonal only with the straight steps beside it. The walk kernel
// and regions rely on both, and exits that were edited by hand may have neither.

#include <elevation/core/grid.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail {

/// A step that baked exits would not hold.
struct OddStep {
    enum class Kind : std::uint8_t { none, one_way, cuts_corner };

    Kind kind = Kind::none;
    Tile from{};
    Direction direction{};
};

/// Finds the first odd step, row by row from the south. Steps that leave the grid do not count.
struct TwoWayJob {
    Grid<const std::uint8_t> exits;
    OddStep* found; ///< Left alone if there is none.
};

inline namespace ELEVATION_ISA {

inline void run_scalar(const TwoWayJob& job) {
    for (std::int32_t y = 0; y < job.exits.height(); ++y) {
        for (std::int32_t x = 0; x < job.exits.width(); ++x) {
            const unsigned exits = job.exits[{x, y}];
            const unsigned with_both_sides = (exits << 1U) & (exits >> 1U | exits << 7U);
            for (const Direction direction : all_directions) {
                const Tile next = neighbour({x, y}, direction);
                if ((exits & exit_bit(direction)) == 0 || !job.exits.contains(next)) {
                    continue;
                }
                const bool one_way = (job.exits[next] & exit_bit(opposite(direction))) == 0;
                if (one_way || (is_diagonal(direction) && (with_both_sides & exit_bit(direction)) == 0)) {
                    *job.found = {one_way ? OddStep::Kind::one_way : OddStep::Kind::cuts_corner, {x, y}, direction};
                    return;
                }
            }
        }
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
