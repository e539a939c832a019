#pragma once

// A dab in the pieces that a world needs, which sculpts a copy of part of itself. `edit/sculpt.hpp` brings their
// definitions.

#include <elevation/core/workspace.hpp>
#include <elevation/edit/brush.hpp>
#include <elevation/edit/editable_ground.hpp>

namespace elevation::detail {

[[nodiscard]] constexpr bool edits_holes(const Brush& brush) {
    return brush.tool == BrushTool::punch || brush.tool == BrushTool::repair;
}

/// The tiles that a sound brush may change, on a map without end. With heights at corners, it reads no others.
[[nodiscard]] ELEVATION_API Rect dab_tiles(const Brush& brush, Placement placement);

/// No fewer than the columns or rows of corners around those tiles, for any radius.
[[nodiscard]] constexpr std::int32_t dab_side(double radius) {
    return static_cast<std::int32_t>(2 * (is_missing(radius) ? 0 : clamped(radius, 0.0, max_brush_radius))) + 4;
}

/// These apply a sound brush to sound ground, whose tile (0, 0) lies at `origin` on the brush's map.
/// Each sample's result depends on its place on that map alone, never on how the ground was cut out of it.
[[nodiscard]] ELEVATION_API Status apply_height_dab(const EditableGround& ground, Tile origin, const Brush& brush,
                                                    Workspace& workspace);
ELEVATION_API void apply_hole_dab(const EditableGround& ground, Tile origin, const Brush& brush);

} // namespace elevation::detail
