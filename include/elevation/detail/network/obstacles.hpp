#pragma once

// What stands on the ground. Its height is unknown, so no bridge is sure to clear it.

#include <elevation/city/network.hpp>
#include <elevation/detail/network/legs.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

[[nodiscard]] inline bool is_obstacle(const RoadGround& ground, Tile tile) {
    return (ground.surface.blocked.value_or(tile, 0) & ground.stops) != 0;
}

/// Whether a tile must stay as it is.
[[nodiscard]] inline bool is_kept(const RoadGround& ground, Tile tile) {
    return is_locked(ground.surface, tile) || is_obstacle(ground, tile);
}

/// An obstacle on the one or two legs that end at a station. `road` holds things that each have an `at`.
template <class Point>
[[nodiscard]] std::optional<Tile> obstacle_at(const RoadGround& ground, const Buffer<Point>& road, std::size_t station,
                                              double width) {
    std::optional<Tile> found;
    for (const std::size_t other : {station - 1, station + 1}) {
        if (other < road.size() && !ground.surface.blocked.empty()) {
            for_tiles_covered(ground.surface.tiles(), road[station].at, road[other].at, width / 2 / ground.cell_size,
                              [&](Tile tile) { found = is_obstacle(ground, tile) ? tile : found; });
        }
    }
    return found;
}

} // namespace elevation::detail::inline ELEVATION_ISA::network
