#pragma once

// Walk distance for a mover: with weights, climbing, one-way steps, links and decks. A route then has a direction, so
// there is a call for each.

#include <elevation/move/mover.hpp>
#include <elevation/tiers/distance.hpp>

namespace elevation {

struct TravelOptions {
    std::uint32_t limit = UINT32_MAX; ///< The highest cost to report. Only the places within it are searched.

    /// Ends the search at this place, such as the unit that needs a route: its cost becomes the limit, if it is lower.
    std::optional<Place> stop_at{};
};

/// Writes the cost of the cheapest route from any of `sources` to each place. `out` holds `mover.place_count()` values;
/// without decks, the `cells()` of a layer will do. A place with no route, or beyond the limit, gets `unreachable`.
///
/// A source costs 0. For a unit of side 1 it may be blocked, as a building is: its routes then start with the steps
/// that it would have if it alone were open.
///
/// A cost never wraps: if one within the limit is over 4,294,967,294, the call fails with `ErrorCode::too_large`.
[[nodiscard]] ELEVATION_API Status travel_distance_from(const Mover& mover, std::span<const Place> sources,
                                                        std::span<std::uint32_t> out, Workspace& workspace,
                                                        const TravelOptions& options = {});

/// The same for routes from each place to any of `goals`: what a flow field needs.
[[nodiscard]] ELEVATION_API Status travel_distance_toward(const Mover& mover, std::span<const Place> goals,
                                                          std::span<std::uint32_t> out, Workspace& workspace,
                                                          const TravelOptions& options = {});

/// Enough for either call with up to `sources` sources or goals, on any back end. It grows with the mover's links.
[[nodiscard]] ELEVATION_API std::size_t travel_distance_scratch_bytes(const Mover& mover, std::size_t sources);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/travel/travel_distance.ipp>
#endif
