#pragma once

#include <elevation/detail/grid/tile_line.hpp>
#include <elevation/tiers/crossing.hpp>
#include <elevation/tiers/straight_walk.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

template <class Terrain>
std::span<Tile> keep_turning_points(const Terrain& terrain, std::span<Tile> path) {
    std::size_t kept = smaller<std::size_t>(path.size(), 1);
    for (std::size_t i = 1; i < path.size(); ++i) {
        if (i + 1 == path.size() || !can_walk_straight(terrain, path[kept - 1], path[i + 1])) {
            path[kept++] = path[i];
        }
    }
    return path.first(kept);
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API bool can_walk_straight(const Tiers& tiers, Tile from, Tile to) {
    return tiers.is_open(from) && tiers.is_open(to) &&
           detail::every_step_along(from, to,
                                    [&](const detail::LineStep& step) { return can_step(tiers, step.from, step.to); });
}

ELEVATION_API bool can_walk_straight(Grid<const std::uint8_t> exits, Tile from, Tile to) {
    return exits.value_or(from, 0) != 0 && exits.value_or(to, 0) != 0 &&
           detail::every_step_along(from, to, [&](const detail::LineStep& step) {
               return (exits[step.from] & exit_bit(step.direction)) != 0;
           });
}

ELEVATION_API std::span<Tile> straighten_path(const Tiers& tiers, std::span<Tile> path) {
    return detail::keep_turning_points(tiers, path);
}

ELEVATION_API std::span<Tile> straighten_path(Grid<const std::uint8_t> exits, std::span<Tile> path) {
    return detail::keep_turning_points(exits, path);
}

} // namespace elevation
