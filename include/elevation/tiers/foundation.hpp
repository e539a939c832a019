#pragma once

#include <elevation/core/tiers.hpp>

namespace elevation {

/// Whether a building can stand on a footprint, and if not, the first of these reasons. The numbers never change.
enum class Foundation : std::uint8_t {
    firm = 0,
    off_map = 1,     ///< Some of it is off the map, or it is empty.
    blocked = 2,     ///< One of its tiles is blocked by a reason in `Tiers::stops`.
    uneven = 3,      ///< Its tiles are not all on one level.
    by_ramp = 4,     ///< It holds a ramp or touches one, even at a corner: such ground may tilt.
    unbuildable = 5, ///< One of its tiles is marked in `Tiers::unbuildable`, whatever `Tiers::stops` is.
};

/// `Regions::would_seal` tells whether the building would also cut a route.
[[nodiscard]] ELEVATION_API Foundation foundation_of(const Tiers& tiers, Rect footprint);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/exits/foundation.ipp>
#endif
