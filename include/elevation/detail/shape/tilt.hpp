#pragma once

// How ramps tilt the ground, in integers. Each corner of a tile takes the mean level of the tiles that the crossing
// rule connects to it around that corner, directly or not. Tiles that connect so agree on both ends of their edge, and
// across any other edge the higher tile's corners are never the lower ones.

#include <elevation/tiers/crossing.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Corners are numbered south-west, south-east, north-west, north-east, and sides east, north, west, south.
/// A side runs anticlockwise around its tile.
inline constexpr int side_start[4]{1, 3, 2, 0};
inline constexpr int side_end[4]{3, 2, 0, 1};

[[nodiscard]] ELEVATION_INLINE constexpr Direction direction_of_side(int side) {
    return static_cast<Direction>(2 * side);
}

[[nodiscard]] ELEVATION_INLINE constexpr Corner corner_of(Tile tile, int corner) {
    return {tile.x + (corner & 1), tile.y + (corner >> 1)};
}

/// The scalar form of xsimd's `select`.
[[nodiscard]] ELEVATION_INLINE constexpr std::int32_t select(bool condition, std::int32_t yes, std::int32_t no) {
    return condition ? yes : no;
}

/// The tiles around one corner that one of them connects to, itself included.
template <class Level, class Flag>
struct CornerGroup {
    Level rise; ///< The sum of their levels above its own.
    Level count;
    Flag has_beside; ///< Whether its neighbour to the east or west is among them.
    Flag has_ahead;  ///< Likewise to the north or south.
};

/// 3 × 3 tiles, the south row first. Past the map's edge they repeat the last tile, which changes no mean.
/// `Level` and `Flag` are as for `crossable`.
template <class Level, class Flag>
struct TilesAround {
    static constexpr int middle = 4;

    Level level[9];
    Flag joins_east[8]; ///< Whether the rule joins each tile to the next. The east column's are not set.
    Flag joins_north[6];

    /// Both give a tile's value from its number.
    template <class LevelOf, class IsRamp>
    ELEVATION_INLINE TilesAround(const LevelOf& level_of, const IsRamp& is_ramp) {
        Flag ramp[9];
        for (int i = 0; i < 9; ++i) {
            level[i] = level_of(i);
            ramp[i] = is_ramp(i);
        }
        for (int i = 0; i < 6; ++i) {
            const int west = i + i / 2;
            joins_east[west] = crossable(level[west], level[west + 1], ramp[west], ramp[west + 1]);
            joins_north[i] = crossable(level[i], level[i + 3], ramp[i], ramp[i + 3]);
        }
    }

    [[nodiscard]] static ELEVATION_INLINE constexpr int beside(int corner) { return (corner & 1) != 0 ? 5 : 3; }
    [[nodiscard]] static ELEVATION_INLINE constexpr int ahead(int corner) { return (corner & 2) != 0 ? 7 : 1; }
    [[nodiscard]] static ELEVATION_INLINE constexpr int across(int corner) {
        return beside(corner) + ahead(corner) - middle;
    }

    /// For two tiles in one row, and two in one column, that are neighbours.
    [[nodiscard]] ELEVATION_INLINE Flag joins_in_row(int a, int b) const { return joins_east[smaller(a, b)]; }
    [[nodiscard]] ELEVATION_INLINE Flag joins_in_column(int a, int b) const { return joins_north[smaller(a, b)]; }

    /// `first` is east or west of `own`, and `second` north or south.
    [[nodiscard]] ELEVATION_INLINE CornerGroup<Level, Flag> group(int own, int first, int second) const {
        const int last = first + second - own;
        const Flag to_first = joins_in_row(own, first);
        const Flag to_second = joins_in_column(own, second);
        const Flag on_from_first = joins_in_column(first, last);
        const Flag on_from_second = joins_in_row(second, last);
        const Flag has_last = (to_first && on_from_first) || (to_second && on_from_second);
        const Flag has_first = to_first || (has_last && on_from_first);
        const Flag has_second = to_second || (has_last && on_from_second);
        const Level zero{0};
        const Level one{1};
        return {select(has_first, level[first] - level[own], zero) +
                    select(has_second, level[second] - level[own], zero) +
                    select(has_last, level[last] - level[own], zero),
                one + select(has_first, one, zero) + select(has_second, one, zero) + select(has_last, one, zero),
                has_first, has_second};
    }

    /// At a corner of the middle tile.
    [[nodiscard]] ELEVATION_INLINE CornerGroup<Level, Flag> group(int corner) const {
        return group(middle, beside(corner), ahead(corner));
    }
};

using Neighbourhood = TilesAround<std::int32_t, bool>;

/// Means of up to four levels are whole numbers of these.
inline constexpr std::int32_t twelfths_per_level = 12;

struct Tilt {
    std::int32_t twelfths[4]; ///< The level of each corner.
    /// A bit for each side that the rule forbids, though both its ends meet the neighbour's. Its wall would have no
    /// area, so the middle of that side keeps the tile's own level.
    unsigned notches;
};

/// `tile` is on the map.
[[nodiscard]] ELEVATION_INLINE Neighbourhood neighbourhood_of(const Tiers& tiers, Tile tile) {
    const std::int32_t columns[3]{larger(tile.x - 1, 0), tile.x, smaller(tile.x + 1, tiers.size.width - 1)};
    const std::int32_t rows[3]{larger(tile.y - 1, 0), tile.y, smaller(tile.y + 1, tiers.size.height - 1)};
    return {[&](int i) {
                return tiers.level_at({columns[i % 3], rows[i / 3]});
            },
            [&](int i) {
                return tiers.is_ramp({columns[i % 3], rows[i / 3]});
            }};
}

/// Whether the tile could tilt. Two ramps that join at one of its corners include it or an edge neighbour.
[[nodiscard]] ELEVATION_INLINE bool touches_ramp(const Tiers& tiers, Tile tile) {
    const Grid<const std::uint8_t> ramp = tiers.ramp;
    return (ramp.value_or(tile, 0) | ramp.value_or({tile.x - 1, tile.y}, 0) | ramp.value_or({tile.x + 1, tile.y}, 0) |
            ramp.value_or({tile.x, tile.y - 1}, 0) | ramp.value_or({tile.x, tile.y + 1}, 0)) != 0;
}

/// The level of tile `own` at the corner that it shares with `first` and `second`, as for `group`, in twelfths.
[[nodiscard]] ELEVATION_INLINE std::int32_t mean_level(const Neighbourhood& around, int own, int first, int second) {
    constexpr std::int32_t share[5]{0, 12, 6, 4, 3};
    const CornerGroup<std::int32_t, bool> group = around.group(own, first, second);
    return twelfths_per_level * around.level[own] + group.rise * share[group.count];
}

[[nodiscard]] inline Tilt tilt_of(const Neighbourhood& around) {
    constexpr int own = Neighbourhood::middle;
    Tilt tilt{};
    for (int corner = 0; corner < 4; ++corner) {
        tilt.twelfths[corner] = mean_level(around, own, around.beside(corner), around.ahead(corner));
    }
    constexpr int outward[4]{1, 3, -1, -3};
    for (int side = 0; side < 4; ++side) {
        const int other = own + outward[side];
        const bool in_row = side % 2 == 0;
        bool meets = !(in_row ? around.joins_in_row(own, other) : around.joins_in_column(own, other));
        for (int end = 0; end < 2 && meets; ++end) {
            const int aside = other + (2 * end - 1) * outward[(side + 1) % 4];
            meets = mean_level(around, other, in_row ? own : aside, in_row ? aside : own) ==
                    tilt.twelfths[end == 0 ? side_start[side] : side_end[side]];
        }
        tilt.notches |= meets ? 1U << side : 0U;
    }
    return tilt;
}

/// `tile` is on the map.
[[nodiscard]] ELEVATION_INLINE Tilt tilt_of(const Tiers& tiers, Tile tile) {
    if (touches_ramp(tiers, tile)) {
        return tilt_of(neighbourhood_of(tiers, tile));
    }
    const std::int32_t level = twelfths_per_level * tiers.level_at(tile);
    return {{level, level, level, level}, 0};
}

/// Whether `tile` is the higher of two that the rule keeps apart, and so owns the wall between them.
[[nodiscard]] ELEVATION_INLINE bool overlooks(const Tiers& tiers, Tile tile, Tile other) {
    return tiers.size.contains(other) && tiers.level_at(tile) > tiers.level_at(other) && !connects(tiers, tile, other);
}

// A tilt code is a tilt in 16 bits: four for each corner, corner 0 lowest, that say how far it lies above the tile's
// level, in eighths, as a signed number. Thirds are rounded to the nearest. It covers any tile that has no notch and
// whose corners lie within a level of its own, which is nearly all of them.

/// The code of any other tile.
inline constexpr std::uint16_t irregular_tilt = 0x8888;

/// The groups at the four corners of the middle tile, with no branch.
template <class Level, class Flag>
struct CornerGroups {
    CornerGroup<Level, Flag> at[4];
    Flag irregular; ///< True for every tile that has no code, and for a few that do.

    ELEVATION_INLINE explicit CornerGroups(const TilesAround<Level, Flag>& around) : irregular(false) {
        for (int corner = 0; corner < 4; ++corner) {
            at[corner] = around.group(corner);
            irregular = irregular || is_steep(around, corner);
        }
        irregular = irregular || (at[1].has_beside && at[3].has_beside && !around.joins_in_row(4, 5)) ||
                    (at[2].has_ahead && at[3].has_ahead && !around.joins_in_column(4, 7)) ||
                    (at[0].has_beside && at[2].has_beside && !around.joins_in_row(4, 3)) ||
                    (at[0].has_ahead && at[1].has_ahead && !around.joins_in_column(4, 1));
    }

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
                               around.joins_in_column(around.beside(corner), across) &&
                               around.joins_in_row(around.ahead(corner), across);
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
    return groups.irregular ? irregular_tilt : static_cast<std::uint16_t>(code);
}

/// The twelfths that each four bits stand for.
inline constexpr std::int8_t twelfths_of_code[16]{0, 2, 3, 4, 6, 8, 9, 10, 0, -10, -9, -8, -6, -4, -3, -2};

} // namespace elevation::detail::inline ELEVATION_ISA
