#pragma once

#include <elevation/edit/history.hpp>

namespace elevation {

/// Makes a hole of each tile of `area` that is not locked, and returns the part of `area` that is on the map.
/// `ground.holes` must exist. Heights, picks and meshes all honour it; `BrushTool::punch` makes round ones.
[[nodiscard]] ELEVATION_API Result<Rect> punch_holes(const EditableGround& ground, Rect area,
                                                     History* history = nullptr);

/// Closes those holes again. A tile beside a missing height stays open until that has a value, and blocked until it is
/// repaired after that.
[[nodiscard]] ELEVATION_API Result<Rect> repair_holes(const EditableGround& ground, Rect area,
                                                      History* history = nullptr);

namespace detail {

[[nodiscard]] ELEVATION_API Status require_holes(const EditableGround& ground);

[[nodiscard]] inline bool lacks_a_height(const EditableGround& ground, Tile tile) {
    const std::int32_t reach = ground.heights.placement() == Placement::corners ? 1 : 0;
    const auto at = [&](std::int32_t dx, std::int32_t dy) {
        return ground.heights.cells().value_or({tile.x + dx, tile.y + dy}, 0);
    };
    return !all_finite(at(0, 0), at(reach, 0), at(0, reach), at(reach, reach));
}

/// Opens or closes one tile of the map, unless it is locked.
inline void set_hole(const EditableGround& ground, Tile tile, bool open) {
    if (is_locked(ground, tile)) {
        return;
    }
    ground.holes[tile] = open ? 1 : 0;
    if (!ground.blocked.empty()) {
        const int others = ground.blocked[tile] & ~blocked_by::hole;
        const bool no_ground = open || lacks_a_height(ground, tile);
        ground.blocked[tile] = static_cast<std::uint8_t>(no_ground ? others | blocked_by::hole : others);
    }
}

inline void set_holes(const EditableGround& ground, Rect tiles, bool open) {
    for (std::int32_t y = tiles.y0; y < tiles.y1; ++y) {
        for (std::int32_t x = tiles.x0; x < tiles.x1; ++x) {
            set_hole(ground, {x, y}, open);
        }
    }
}

} // namespace detail
} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/edit/holes.ipp>
#endif
