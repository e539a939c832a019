#pragma once

#include <elevation/tiers/line_of_sight.hpp>
#include <elevation/tiers/viewer.hpp>

namespace elevation {

inline constexpr std::int32_t max_teams = 32;

/// The most viewers that one fog holds, over all its teams.
inline constexpr std::size_t max_viewers = 32766;

/// What hides a tile from a unit on the ground, besides sight blockers. Flyers see their whole disc in every mode.
/// The numbers never change.
enum class SightMode : std::uint8_t {
    biased = 0,       ///< Only range, as in `sees`.
    never_upward = 1, ///< Range, and no tile above the viewer's level is seen.
    occluded = 2,     ///< Range, and the terrain in between, as in `line_of_sight`.
};

struct FogOptions {
    std::int32_t teams = 1; ///< 1..`max_teams`. They are numbered from 0.
    SightMode mode = SightMode::biased;
    SightOptions sight{};   ///< How height changes range, in every mode.
    SightHeights heights{}; ///< For `SightMode::occluded`.

    friend constexpr bool operator==(const FogOptions&, const FogOptions&) = default;
};

/// Names a viewer in a fog until it is removed, across saving too. `ViewerId{}` names none.
enum class ViewerId : std::uint64_t {};

} // namespace elevation
