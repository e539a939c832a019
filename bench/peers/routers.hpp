#pragma once

// Other libraries' pathfinders. Each call returns nothing if its library is not installed.

#include "harness/contest.hpp"

namespace elevation::bench {

struct Trip {
    Tile start{};
    Tile goal{};
};

/// Detour on a tiled mesh that Recast makes of the exits beforehand. A query finds both ends' polygons, the corridor
/// and its corners, which are not always those of the shortest route. `arrivals` gets the number that reach their goal.
[[nodiscard]] std::vector<Peer> detour_routers(Grid<const std::uint8_t> exits, std::span<const Trip> trips,
                                               std::size_t& arrivals);

/// libtcod's A*, with a callback that reads the exits.
[[nodiscard]] std::vector<Peer> tcod_routers(Grid<const std::uint8_t> exits, std::span<const Trip> trips,
                                             std::size_t& arrivals);

} // namespace elevation::bench
