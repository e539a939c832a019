#pragma once

// Areas for a unit larger than a tile are found among its positions, where it is a point and each thing in its way
// reaches `side` − 1 tiles farther west and south. These take a map there, and bring passes and walls back.

#include <elevation/detail/areas/borders.hpp>
#include <elevation/tiers/clearance.hpp>
#include <elevation/tiers/foundation.hpp>

namespace elevation::detail::inline ELEVATION_ISA::area_finding {

inline constexpr std::int32_t longest_side = 32;

inline Rect footprint_at(Tile position, std::int32_t side) { return Rect::at(position, {side, side}); }

/// A map that is open just where the unit fits. It may view `memory`.
inline Result<Tiers> positions_of(const Tiers& tiers, std::int32_t side, Grid<std::uint8_t> memory,
                                  Workspace& workspace) {
    if (side == 1) {
        return tiers;
    }
    ELEVATION_TRY(bake_clearance(tiers, side, memory, workspace));
    survey::for_samples(Rect::of(tiers.size), [&](Tile tile) { memory[tile] = memory[tile] < side ? 1 : 0; });
    return Tiers{.size = tiers.size, .blocked = memory};
}

/// Moves the ends of a pass from among positions to the walls that made them, which lie in a footprint's span of them.
/// An end that no wall made stays at the unit's middle.
inline void measure_on_map(const Tiers& tiers, std::int32_t side, Pass& pass) {
    const auto nearest_wall = [&](Corner end, Tile other) {
        std::optional<Tile> best;
        survey::for_samples(footprint_at({end.x, end.y}, side), [&](Tile corner) {
            if (corner != other && (!best || squared_distance(corner, other) < squared_distance(*best, other)) &&
                !fits(tiers, footprint_at({corner.x - 1, corner.y - 1}, 2))) {
                best = corner;
            }
        });
        return best.value_or(Tile{end.x + side / 2, end.y + side / 2});
    };
    const Tile right = nearest_wall(pass.ends[1], {pass.ends[0].x + side / 2, pass.ends[0].y + side / 2});
    const Tile left = nearest_wall(pass.ends[0], right);
    set_ends(pass, {left, nearest_wall(pass.ends[1], left)});
}

inline bool may_build_on(const Tiers& tiers, Tile tile, const WallOffOptions& options) {
    return !options.firm_only || foundation_of(tiers, Rect::at(tile)) == Foundation::firm;
}

inline void sort_by_rows(std::span<Tile> tiles) {
    std::sort(tiles.begin(), tiles.end(), [](Tile a, Tile b) { return a.y != b.y ? a.y < b.y : a.x < b.x; });
}

/// Replaces positions with tiles that close them all. The first that is still open takes the tile of its footprint that
/// closes the most, and of those the nearest to its middle. Each footprint has a tile that may be built on.
inline void close_positions(const Tiers& tiers, std::int32_t side, const WallOffOptions& options, Buffer<Tile>& wall) {
    const auto closed_by = [side](Tile tile) {
        return [tile, side](Tile position) { return footprint_at(position, side).contains(tile); };
    };
    Tile* end = wall.end();
    for (Tile* first = wall.begin(); first != end; ++first) {
        const Tile middle{first->x + side / 2, first->y + side / 2};
        Tile best = middle;
        std::ptrdiff_t most = 0;
        survey::for_samples(footprint_at(*first, side), [&](Tile tile) {
            const std::ptrdiff_t closed =
                may_build_on(tiers, tile, options) ? std::count_if(first, end, closed_by(tile)) : 0;
            if (closed > most || (closed == most && squared_distance(tile, middle) < squared_distance(best, middle))) {
                best = tile;
                most = closed;
            }
        });
        end = std::remove_if(first + 1, end, closed_by(best));
        *first = best;
    }
    wall.truncate(static_cast<std::size_t>(end - wall.begin()));
    sort_by_rows(wall);
}

} // namespace elevation::detail::inline ELEVATION_ISA::area_finding
