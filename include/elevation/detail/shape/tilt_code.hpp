#pragma once

// The short form of a tile's tilt that `PickTables::tilts` holds. It covers any tile that has no notch and whose
// corners lie within a level of its own, which is nearly all of them.

#include <elevation/detail/shape/pick_tables.hpp>
#include <elevation/detail/shape/tilt.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// The groups at the four corners of the middle tile, with no branch.
template <class Level, class Flag>
struct CornerGroups {
    CornerGroup<Level, Flag> at[4];
    Flag irregular; ///< True for every tile that has no short form, and for a few that do.

    ELEVATION_INLINE explicit CornerGroups(const TilesAround<Level, Flag>& around)
        : at{around.group(0), around.group(1), around.group(2), around.group(3)},
          irregular(is_steep(around, 0) || is_steep(around, 1) || is_steep(around, 2) || is_steep(around, 3) ||
                    (at[1].has_beside && at[3].has_beside && !around.joins(4, 5)) ||
                    (at[2].has_ahead && at[3].has_ahead && !around.joins(4, 7)) ||
                    (at[0].has_beside && at[2].has_beside && !around.joins(4, 3)) ||
                    (at[0].has_ahead && at[1].has_ahead && !around.joins(4, 1))) {}

    /// How far a corner lies above the tile's level, in eighths: ±3 for a third, and ±5 for two.
    [[nodiscard]] ELEVATION_INLINE Level eighths(int corner) const {
        const Level rise = at[corner].rise;
        const Level twice = rise + rise;
        const Level zero{0};
        return twice + select(at[corner].count == Level{2}, twice, zero) +
               select(at[corner].count == Level{3}, clamped(rise, Level{-1}, Level{1}), zero);
    }

private:
    /// Whether the corner may lie a whole level from the tile, or from a neighbour that it then meets by chance.
    [[nodiscard]] ELEVATION_INLINE Flag is_steep(const TilesAround<Level, Flag>& around, int corner) const {
        const int across = around.across(corner);
        const Flag passed_by = at[corner].count == Level{1} && around.level[across] == around.level[around.middle] &&
                               around.joins(around.beside(corner), across) &&
                               around.joins(around.ahead(corner), across);
        return passed_by || !(at[corner].count > larger(at[corner].rise, Level{0} - at[corner].rise));
    }
};

[[nodiscard]] inline std::uint16_t tilt_code_of(const Tiers& tiers, Tile tile) {
    if (!touches_ramp(tiers, tile)) {
        return 0;
    }
    const CornerGroups<std::int32_t, bool> groups{neighbourhood_of(tiers, tile)};
    unsigned code = 0;
    for (int corner = 0; corner < 4; ++corner) {
        code |= (static_cast<unsigned>(groups.eighths(corner)) & 15U) << (4 * corner);
    }
    return groups.irregular ? PickTables::irregular : static_cast<std::uint16_t>(code);
}

/// The twelfths that each four bits stand for.
inline constexpr std::int8_t twelfths_of_code[16]{0, 2, 3, 4, 6, 8, 9, 10, 0, -10, -9, -8, -6, -4, -3, -2};

} // namespace elevation::detail::inline ELEVATION_ISA
