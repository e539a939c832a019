#pragma once

#include <elevation/core/grid.hpp>

namespace elevation {

/// The bits of `Tiers::blocked`: why a tile cannot be stood on.
namespace blocked_by {
inline constexpr std::uint8_t cliff_face = 0x01;
inline constexpr std::uint8_t obstacle = 0x02;
inline constexpr std::uint8_t water = 0x04;
inline constexpr std::uint8_t hole = 0x08;
inline constexpr std::uint8_t user = 0xF0; ///< These four are the game's own.
inline constexpr std::uint8_t anything = 0xFF;
} // namespace blocked_by

/// What the simulation may know of a map: integers only, so lockstep code cannot read a float even by mistake.
/// It owns nothing. Each grid is absent or has the map's size.
struct Tiers {
    Size size{};
    Grid<const std::uint8_t> level{};          ///< 0..255. Absent: a flat map.
    Grid<const std::uint8_t> ramp{};           ///< Non-zero on ramps. Absent: every step in level is a cliff.
    Grid<const std::uint8_t> blocked{};        ///< `blocked_by` bits. Absent: nothing is blocked.
    std::uint8_t stops = blocked_by::anything; ///< The reasons that stop this kind of mover.

    /// Non-zero under trees, smoke or tall grass, which are seen and hide what is behind them. Absent: none.
    Grid<const std::uint8_t> sight_blockers{};
    Grid<const std::uint8_t> unbuildable{}; ///< Non-zero where units may walk and nothing may be built. Absent: none.

    /// Level 0 off the map.
    [[nodiscard]] ELEVATION_INLINE constexpr std::uint8_t level_at(Tile tile) const { return level.value_or(tile, 0); }

    [[nodiscard]] ELEVATION_INLINE constexpr bool is_ramp(Tile tile) const { return ramp.value_or(tile, 0) != 0; }

    /// On the map, and not blocked for this mover.
    [[nodiscard]] ELEVATION_INLINE constexpr bool is_open(Tile tile) const {
        return size.contains(tile) && (blocked.value_or(tile, 0) & stops) == 0;
    }

    /// The same map for a mover that only `reasons` stop, such as a hovercraft that ignores water.
    [[nodiscard]] ELEVATION_INLINE constexpr Tiers stopped_by(std::uint8_t reasons) const {
        return {size, level, ramp, blocked, reasons, sight_blockers, unbuildable};
    }
};

} // namespace elevation
