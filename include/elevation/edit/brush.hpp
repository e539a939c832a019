#pragma once

#include <elevation/core/geometry.hpp>
#include <elevation/core/result.hpp>

namespace elevation {

/// What a brush does. The numbers never change.
enum class BrushTool : std::uint8_t {
    push = 0,   ///< Lowers the ground by `speed × seconds`.
    pull = 1,   ///< Raises it by as much.
    pinch = 2,  ///< Drags the sample nearest the centre to `height`. Those around follow, and keep their detail.
    level = 3,  ///< Moves towards `height`, or without one towards the weighted average under the brush.
    smooth = 4, ///< Moves each sample towards the mean of those next to it. An even slope stays as it is.
    noise = 5,  ///< Adds up to ± `speed × seconds` of a pattern that is fixed to the map.
    punch = 6,  ///< Makes a hole of each tile whose middle is within the radius.
    repair = 7, ///< Closes those holes. The heights under a hole are kept, and other tools still move them.
};

inline constexpr double max_brush_radius = 1024;

inline constexpr std::size_t max_confines_points = 4096;

/// The tiles that a brush may change, such as a lot or a selection: those that are in both `area` and `outline`.
/// A corner moves only if all four tiles around it are, so the rim stays and no tile outside changes at all.
struct Confines {
    Rect area = everywhere;

    /// A polygon of 3 to `max_confines_points` points, each within ±10⁹, in either order. It holds the tiles whose
    /// middles it encloses an odd number of times, so it may be concave or cross itself. It is not copied. Empty: none.
    std::span<const Point2> outline{};
};

/// One dab of a round brush. Distances are in tiles, and heights in the unit of the grid.
struct Brush {
    BrushTool tool = BrushTool::pull;
    Point2 centre{};     ///< It may be off the map.
    double radius = 4;   ///< From 0.001 to `max_brush_radius`. Nothing at or beyond it moves.
    double softness = 1; ///< The outer share of the radius over which the effect fades: 0 is sharp, 1 soft.

    // Each is from 0 to 10⁹. `pinch` and the hole tools act at once, and read none.
    double speed = 1;   ///< Of `push`, `pull` and `noise`: height a second.
    double rate = 1;    ///< Of `level` and `smooth`: the share of the way a second. No dab goes past the end.
    double seconds = 1; ///< How long this dab presses, such as the time of a frame.

    std::optional<float> height{}; ///< The goal of `pinch`, which needs one, and of `level`.
    std::uint64_t seed = 0;        ///< Of `noise`.
    double feature_size = 4;       ///< The width of a bump of `noise`; from 1 to 10⁶.

    /// Count a stroke's dabs here, from 1, and small ones add up on high ground too. Floats near 40,000 are 0.004
    /// apart, so a dab of 0.001 would round to nothing every time. Numbered dabs round up or down by turns, in the
    /// share that keeps their sum true. At 0 each rounds to the nearest float. `pinch` does not read it.
    std::uint32_t dab_number = 0;

    Confines within{}; ///< `level` averages only what may move, and a `pinch` of a sample that may not does nothing.
};

/// Whether every field is within its range.
[[nodiscard]] ELEVATION_API Status validate(const Brush& brush);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/edit/brush.ipp>
#endif
