#pragma once

#include <elevation/core/tiers.hpp>
#include <elevation/detail/base/std_api.hpp>

namespace elevation {

/// Whether a point can walk the straight line between two tiles' centres: each edge that the line crosses is a legal
/// step, and so is each corner that it goes exactly through. The answer is the same in both directions, and false if
/// either tile is blocked or off the map.
///
/// Only that centre line is tested. It may pass as close to a cliff as it likes, so a body of any width may clip one.
/// `sweep_body`, in `<elevation/move/body.hpp>`, tests the whole body.
[[nodiscard]] ELEVATION_API bool can_walk_straight(const Tiers& tiers, Tile from, Tile to);

/// The same from baked exits, a big unit's included. A tile with no exit counts as blocked.
/// A one-way step is taken only in its own direction.
[[nodiscard]] ELEVATION_API bool can_walk_straight(Grid<const std::uint8_t> exits, Tile from, Tile to);

/// Drops each tile of a path that a straight walk can skip, and returns the waypoints that are left, which it has moved
/// to the front of `path`. The first and last tiles stay. Like `can_walk_straight`, it tests centre lines;
/// `straighten_route` does the same for a body.
[[nodiscard]] ELEVATION_API std::span<Tile> straighten_path(const Tiers& tiers, std::span<Tile> path);
[[nodiscard]] ELEVATION_API std::span<Tile> straighten_path(Grid<const std::uint8_t> exits, std::span<Tile> path);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/exits/straight_walk.ipp>
#endif
