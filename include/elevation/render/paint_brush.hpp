#pragma once

#include <elevation/core/workspace.hpp>
#include <elevation/edit/brush.hpp>
#include <elevation/edit/history.hpp>
#include <elevation/surface/paint.hpp>

namespace elevation {

/// One dab of a round brush that moves one material's weight towards `goal`. The others on a tile share the rest in
/// the proportions that they had. On a tile that has four others, the lightest is worn away first, so nothing jumps.
struct PaintBrush {
    std::uint8_t material = 1;
    Point2 centre{};     ///< It may be off the map.
    double radius = 4;   ///< From 0.001 to `max_brush_radius`. No tile whose middle is at or beyond it changes.
    double softness = 1; ///< The outer share of the radius over which the effect fades: 0 is sharp, 1 soft.

    // Each is from 0 to 10⁹, and a product over 1 counts as 1.
    double rate = 1;    ///< The share of `paint_total` that the weight moves in a second.
    double seconds = 1; ///< How long this dab presses, such as the time of a frame.

    std::uint8_t goal = paint_total; ///< Less leaves a thin coat, and 0 erases.
    std::uint8_t under = 0;          ///< What shows where `material` lay alone and is thinned.

    /// Count a stroke's dabs here, from 1, and those of less than one unit of weight still add up: they round up or
    /// down by turns. At 0 each rounds to the nearest.
    std::uint32_t dab_number = 0;

    Confines within{};

    /// Paints only the tiles that the crossing rule connects to the one nearest `centre`, by a way that stays under the
    /// brush. So paint runs down a ramp and never over a cliff. It reads `level` and `ramp`, and not `blocked`.
    bool stop_at_cliffs = false;
};

/// Whether every field is within its range.
[[nodiscard]] ELEVATION_API Status validate(const PaintBrush& brush);

/// Applies one dab to `ground.paint`, and returns the tiles that it may have changed. `{.paint = grid}` is ground
/// enough. Locked tiles stay as they are. With a `history`, the dab joins its open stroke. Every back end gives the
/// same bytes.
[[nodiscard]] ELEVATION_API Result<Rect> paint_material(const EditableGround& ground, const PaintBrush& brush,
                                                        Workspace& workspace, History* history = nullptr);

/// Enough for any dab of this radius.
[[nodiscard]] ELEVATION_API std::size_t paint_material_scratch_bytes(double radius);

namespace detail {

// A dab in the pieces that a world needs, which paints a copy of part of itself. The brush is sound.

/// The tiles that it may change, and those whose levels it reads if it stops at cliffs, on a map without end.
[[nodiscard]] ELEVATION_API Rect paint_dab_tiles(const PaintBrush& brush);
[[nodiscard]] ELEVATION_API Rect paint_dab_reach(const PaintBrush& brush);

/// Tile (0, 0) of `ground` lies at `origin` on the brush's map. The result does not depend on how the ground was cut
/// out of that map, so long as a brush that stops at cliffs has all of its reach.
[[nodiscard]] ELEVATION_API Status apply_paint_dab(const EditableGround& ground, Tile origin, const PaintBrush& brush,
                                                   Workspace& workspace);

} // namespace detail
} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/paint/paint_brush.ipp>
#endif
