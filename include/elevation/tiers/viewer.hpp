#pragma once

#include <elevation/core/tiers.hpp>
#include <elevation/detail/sight/sight_lines.hpp>

namespace elevation {

/// Sight is measured in 1/256 tile: a radius of six tiles is `6 * sight_unit`.
inline constexpr std::int32_t sight_unit = 256;

/// The most that a radius, a bias or a cap may be. It spans any map.
inline constexpr std::int32_t max_sight = 2 * max_side * sight_unit;

/// A unit that sees. One off the map sees nothing.
struct Viewer {
    Tile tile{};
    std::int32_t radius_256ths = 0; ///< On level ground, in 1/256 tile: 0..`max_sight`.
    bool flying = false;            ///< A flyer sees the plain disc, whatever lies under it.

    friend constexpr bool operator==(const Viewer&, const Viewer&) = default;
};

/// How height changes sight. All are in 1/256 tile, 0..`max_sight`.
struct SightOptions {
    std::int32_t bias_down_256ths = sight_unit; ///< Range gained for each level that a tile lies below the viewer.
    std::int32_t bias_up_256ths = sight_unit;   ///< Range lost for each level that it lies above.
    std::int32_t max_gain_256ths = max_sight;   ///< The cap on all that is gained.
    std::int32_t max_loss_256ths = max_sight;   ///< The cap on all that is lost.

    friend constexpr bool operator==(const SightOptions&, const SightOptions&) = default;
};

/// How far a viewer sees tiles that lie `drop` levels below it (above, if negative), in 1/256 tile. Below 0 it sees
/// none of them. It never falls as `drop` grows, so the viewer's own level as `drop` bounds all that it sees.
[[nodiscard]] ELEVATION_INLINE constexpr std::int64_t sight_range(const Viewer& viewer, std::int32_t drop,
                                                                  const SightOptions& options = {}) {
    const std::int64_t levels = viewer.flying ? 0 : drop;
    return levels >= 0 ? viewer.radius_256ths +
                             detail::smaller<std::int64_t>(levels * options.bias_down_256ths, options.max_gain_256ths)
                       : viewer.radius_256ths -
                             detail::smaller<std::int64_t>(-levels * options.bias_up_256ths, options.max_loss_256ths);
}

/// Whether `tile` is on the map and within the viewer's `sight_range`, centre to centre, and not behind one of the
/// `Tiers::sight_blockers`. The ground itself blocks nothing here.
///
/// A blocker is seen, and hides each tile whose line from the viewer crosses it. A line exactly through a corner is
/// stopped only if both tiles beside it block. A viewer looks out of the blocker that it stands in, and over those on
/// lower levels than its own. A flyer looks over them all.
[[nodiscard]] ELEVATION_INLINE constexpr bool sees(const Tiers& tiers, const Viewer& viewer, Tile tile,
                                                   const SightOptions& options = {}) {
    if (!tiers.size.contains(viewer.tile) || !tiers.size.contains(tile)) {
        return false;
    }
    const std::int64_t range = detail::clamped<std::int64_t>(
        sight_range(viewer, tiers.level_at(viewer.tile) - tiers.level_at(tile), options), -1, max_sight);
    const std::int64_t dx = tile.x - viewer.tile.x;
    const std::int64_t dy = tile.y - viewer.tile.y;
    return range >= 0 && dx * dx + dy * dy <= range * range / (sight_unit * sight_unit) &&
           (tiers.sight_blockers.empty() || viewer.flying || detail::passes_blockers(tiers, viewer.tile, tile));
}

} // namespace elevation
