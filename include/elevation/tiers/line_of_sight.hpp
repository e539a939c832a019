#pragma once

#include <elevation/core/tiers.hpp>

namespace elevation {

/// The ends of a line of sight, above their tiles, in 1/256 level. While they are equal, the ground hides
/// each end from the other or neither.
struct SightHeights {
    std::uint16_t eye_256ths = 128;
    std::uint16_t target_256ths = 128;

    friend constexpr bool operator==(SightHeights, SightHeights) = default;
};

/// Whether the terrain leaves the line between two tiles' centres clear, however long it is. False off the map.
///
/// Each tile between them is a block as high as its level, ramp or not; what is `blocked` hides nothing. A line that
/// grazes a block passes. One that goes exactly through a corner is stopped only if both tiles beside it are higher.
///
/// `Tiers::sight_blockers` stop it as in `sees`, for a viewer at `from`, whatever the `heights`. For what flies through
/// smoke, pass tiers without them.
[[nodiscard]] ELEVATION_API bool line_of_sight(const Tiers& tiers, Tile from, Tile to, SightHeights heights = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/sight/line_of_sight.ipp>
#endif
