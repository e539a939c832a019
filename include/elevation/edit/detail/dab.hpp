#pragma once

// A dab in the pieces that a world needs, which sculpts a copy of part of itself.

#include <elevation/core/workspace.hpp>
#include <elevation/edit/brush.hpp>
#include <elevation/edit/editable_ground.hpp>

namespace elevation::detail {

[[nodiscard]] constexpr bool edits_holes(const Brush& brush) {
    return brush.tool == BrushTool::punch || brush.tool == BrushTool::repair;
}

/// The tiles that a sound brush may change, on a map without end. With heights at corners, it reads no others.
[[nodiscard]] ELEVATION_API Rect dab_tiles(const Brush& brush, Placement placement);

/// Applies a sound brush to sound ground, whose tile (0, 0) lies at `origin` on the brush's map.
/// Each sample's result depends on its place on that map alone, never on how the ground was cut out of it.
[[nodiscard]] ELEVATION_API Status apply_dab(const EditableGround& ground, Tile origin, const Brush& brush,
                                             Workspace& workspace);

} // namespace elevation::detail

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/edit/detail/dab.ipp>
#endif
