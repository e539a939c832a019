#pragma once

#include <elevation/core/map.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/core/samples.hpp>
#include <elevation/surface/paint.hpp>

namespace elevation {

/// The grids that an edit may change, and the mask that protects them. It owns nothing. An edit needs only the grid
/// that it is for, so `{.heights = grid}` sculpts any floats. Each grid but `heights` is absent or has one value for
/// each tile.
struct EditableGround {
    Samples<float> heights{};
    Grid<float> centres{};             ///< Follow their corners. Only with heights at corners.
    Grid<std::uint8_t> holes{};        ///< Non-zero where a tile has no ground.
    Grid<std::uint8_t> blocked{};      ///< Its `blocked_by::hole` bit follows `holes`, so nothing walks into one.
    Grid<const std::uint8_t> locked{}; ///< A locked tile keeps its corners, centre, hole, level, ramp and paint.
    std::uint8_t locked_by = 0xFF;     ///< The bits of `locked` that lock, should it be a grid of `blocked_by` reasons.

    Grid<std::uint8_t> level{}; ///< The cliff brush changes this, `ramp` and the cliff faces of `blocked`.
    Grid<std::uint8_t> ramp{};

    // No brush changes these. They are here for a `History` to record.
    Grid<std::uint8_t> sight_blockers{};
    Grid<std::uint8_t> unbuildable{};
    Grid<std::uint16_t> water_depth_256ths{};

    Grid<Paint> paint{}; ///< `paint_material` changes this. A `Map` has none, so set it after `of`.

    [[nodiscard]] constexpr Size tiles() const {
        if (!heights.empty()) {
            return heights.tiles();
        }
        for (const Size size : {holes.size(), level.size(), ramp.size(), blocked.size(), sight_blockers.size(),
                                unbuildable.size(), paint.size()}) {
            if (!size.empty()) {
                return size;
            }
        }
        return water_depth_256ths.size();
    }

    /// The layers that the map has now, with nothing locked. `Map::add_layers` makes those that it lacks.
    [[nodiscard]] static EditableGround of(Map& map) {
        return {.heights = map.smooth,
                .centres = map.centres,
                .holes = map.holes,
                .blocked = map.blocked,
                .level = map.level,
                .ramp = map.ramp,
                .sight_blockers = map.sight_blockers,
                .unbuildable = map.unbuildable,
                .water_depth_256ths = map.water_depth_256ths};
    }
};

/// Whether the heights cover 1..`max_side` tiles a side, and `centres`, `holes`, `blocked` and `locked` are absent or
/// fit them. The other grids are checked by the calls that use them.
[[nodiscard]] ELEVATION_API Status validate(const EditableGround& ground);

namespace detail {

/// The same, but a map of slabs may have no heights.
[[nodiscard]] ELEVATION_API Status require_grids(const EditableGround& ground);

[[nodiscard]] inline bool is_locked(const EditableGround& ground, Tile tile) {
    return (ground.locked.value_or(tile, 0) & ground.locked_by) != 0;
}

} // namespace detail
} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/edit/editable_ground.ipp>
#endif
