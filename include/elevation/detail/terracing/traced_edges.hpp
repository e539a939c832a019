#pragma once

// Makes a map's crossings agree with a trace. Two levels that meet with no step between them become ramps. That alone
// would let some walls be crossed: rounding can put both sides on one level, and a ramp is a whole tile, so two that
// serve other edges can face each other over a wall. Such a wall is closed by the first of these that works: a tile
// takes its other nearest level, a tile stops being a ramp, or the foot of the wall is blocked.

#include <elevation/core/map.hpp>
#include <elevation/detail/shape/tilt.hpp>
#include <elevation/generate/tracing.hpp>

namespace elevation::detail::inline ELEVATION_ISA::traced_levels {

constexpr bool was_hit(const TracedTile& tile, unsigned ray) { return (unsigned{tile.missed} >> ray & 1U) == 0; }

/// Of the rays that hit, if any did.
inline std::optional<double> mean_of(const TracedTile& tile) {
    double sum = 0;
    double hits = 0;
    for (unsigned ray = 0; ray < 4; ++ray) {
        sum += was_hit(tile, ray) ? tile.heights[ray] : 0;
        hits += was_hit(tile, ray) ? 1 : 0;
    }
    return hits > 0 ? std::optional{sum / hits} : std::nullopt;
}

class TracedEdges {
public:
    /// `map` has each tile's nearest level, for tiles that stand from `low` to `high`.
    TracedEdges(Grid<const TracedTile> traced, double low, double high, Map& map)
        : traced_(traced), low_(low), top_level_(std::round((high - low) / map.tier_height)), map_(map) {}

    Status settle(Allocator allocator) {
        const Rect whole = Rect::of(map_.size);
        lay_ramps(whole);
        for_each_leak(whole, [&](Tile foot, Tile top) { static_cast<void>(try_shift(foot, -1) || try_shift(top, 1)); });
        bool has_faces = false;
        for_each_leak(whole, [&](Tile foot, Tile top) {
            if (map_.level[foot] == map_.level[top]) {
                has_faces = true;
            } else {
                map_.ramp[climbs_from(foot) <= climbs_from(top) ? foot : top] = 0;
            }
        });
        if (has_faces) {
            ELEVATION_TRY(map_.add_layers({.blocked = true}, allocator));
            for_each_leak(whole, [&](Tile foot, Tile) { map_.blocked[foot] |= blocked_by::cliff_face; });
        }
        return {};
    }

private:
    /// What lies across one side of a tile.
    enum class Edge : std::uint8_t { unknown, unbroken, wall_up, wall_down };

    static Tile across(Tile tile, int side) { return neighbour(tile, direction_of_side(side)); }

    [[nodiscard]] Edge edge_of(Tile tile, int side) const {
        const Tile other = across(tile, side);
        if (!map_.size.contains(other)) {
            return Edge::unknown;
        }
        bool is_seen = true;
        float tallest = 0;
        for (const int corner : {smaller(side_start[side], side_end[side]), larger(side_start[side], side_end[side])}) {
            const auto ray = static_cast<unsigned>(corner);
            const unsigned facing = ray ^ (side % 2 == 0 ? 1U : 2U);
            if (was_hit(traced_[tile], ray) && was_hit(traced_[other], facing)) {
                const float step = traced_[other].heights[facing] - traced_[tile].heights[ray];
                tallest = magnitude(step) > magnitude(tallest) ? step : tallest;
            } else {
                is_seen = false;
            }
        }
        if (3 * magnitude(tallest) >= map_.tier_height) {
            return tallest > 0 ? Edge::wall_up : Edge::wall_down;
        }
        return is_seen ? Edge::unbroken : Edge::unknown;
    }

    /// How many of a tile's sides need it to be a ramp.
    [[nodiscard]] int climbs_from(Tile tile) const {
        int count = 0;
        for (int side = 0; side < 4; ++side) {
            const std::uint8_t own = map_.level[tile];
            const std::uint8_t other = map_.level.grid().value_or(across(tile, side), own);
            count += own != other && crossable(own, other, true, true) && edge_of(tile, side) == Edge::unbroken ? 1 : 0;
        }
        return count;
    }

    template <class Visit>
    void for_each_tile(Rect area, Visit visit) const {
        area = area.clipped(Rect::of(map_.size));
        for (std::int32_t y = area.y0; y < area.y1; ++y) {
            for (std::int32_t x = area.x0; x < area.x1; ++x) {
                visit(Tile{x, y});
            }
        }
    }

    /// Visits the foot and the top of each wall that the map's levels and ramps would let a unit cross.
    template <class Visit>
    void for_each_leak(Rect feet, Visit visit) const {
        for_each_tile(feet, [&](Tile tile) {
            for (int side = 0; side < 4; ++side) {
                if (edge_of(tile, side) == Edge::wall_up && connects(map_.tiers(), tile, across(tile, side))) {
                    visit(tile, across(tile, side));
                }
            }
        });
    }

    void lay_ramps(Rect area) {
        for_each_tile(area, [&](Tile tile) { map_.ramp[tile] = climbs_from(tile) > 0 ? 1 : 0; });
    }

    /// The walls that connect and the unbroken edges that do not, among all that a tile's level decides.
    [[nodiscard]] int faults_around(Tile middle) const {
        const Tiers tiers = map_.tiers();
        int faults = 0;
        for_each_tile(Rect::at({middle.x - 2, middle.y - 2}, {4, 4}), [&](Tile tile) {
            for (int side = 0; side < 2; ++side) {
                const Edge edge = edge_of(tile, side);
                const bool is_joined = connects(tiers, tile, across(tile, side));
                faults += edge != Edge::unknown && is_joined != (edge == Edge::unbroken) ? 1 : 0;
            }
        });
        return faults;
    }

    /// Moves a tile by a level, if that is still within a level of its height and leaves fewer faults.
    bool try_shift(Tile tile, int by) {
        const std::uint8_t level = map_.level[tile];
        const double height = (mean_of(traced_[tile]).value_or(0) - low_) / map_.tier_height;
        if (level + by < 0 || level + by > top_level_ || magnitude(height - (level + by)) >= 1) {
            return false;
        }
        const auto put_on = [&](int to) {
            map_.level[tile] = static_cast<std::uint8_t>(to);
            lay_ramps(Rect::at(tile).grown(1));
        };
        const int before = faults_around(tile);
        put_on(level + by);
        const bool is_better = faults_around(tile) < before;
        if (!is_better) {
            put_on(level);
        }
        return is_better;
    }

    Grid<const TracedTile> traced_;
    double low_;
    double top_level_;
    Map& map_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::traced_levels
