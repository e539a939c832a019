#pragma once

// Flow fields for a mover: one byte a place that says where to go next, by a step or by a link.

#include <elevation/move/moves.hpp>

namespace elevation {

/// A flow field can name only the first so many links out of one place.
inline constexpr std::int32_t max_flow_links = 246;

/// Turns the `travel_distance_toward` some goals into the first move of a cheapest route from each place. `distance`
/// and `out` hold `mover.place_count()` values, and `goals` are those that the distances lead to.
///
/// A place gets 0 if it is a goal, has no route, or is where routes end beside a blocked goal. A step is its
/// `exit_bit`, as in `bake_flow_field`, and any other value is a link. Among equal moves a straight step wins, then a
/// diagonal, then a link.
///
/// No place with a distance is left without a move: distances of another mover or of other goals, or from before an
/// edit, or from `travel_distance_from`, are an error wherever they would strand a unit.
[[nodiscard]] ELEVATION_API Status bake_travel_flow(const Mover& mover, std::span<const Place> goals,
                                                    std::span<const std::uint32_t> distance,
                                                    std::span<std::uint8_t> out, Workspace& workspace);

[[nodiscard]] ELEVATION_API std::size_t bake_travel_flow_scratch_bytes(const Mover& mover);

/// The move that a flow field gives at a place. Nothing where the field holds 0, or if an edit has closed that move.
/// An edit to the links of a place changes their numbers, so bake the field again after one.
[[nodiscard]] ELEVATION_API std::optional<Move> next_move(const Mover& mover, std::span<const std::uint8_t> flow,
                                                          Place place);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/travel/travel_flow.ipp>
#endif
