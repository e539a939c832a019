#pragma once

#include <elevation/core/workspace.hpp>
#include <elevation/edit/history.hpp>

namespace elevation {

/// What a cliff brush does to the tiles under it. The numbers never change.
enum class CliffTool : std::uint8_t {
    raise = 0, ///< Each goes up a level, unless it has reached `level`.
    lower = 1, ///< Each goes down a level, unless it has reached `level`.
    set = 2,   ///< Each goes to `level`.
};

/// One dab of a brush that makes terraces. It is all integers, so lockstep peers may each apply it.
struct CliffBrush {
    CliffTool tool = CliffTool::raise;
    Rect area{};        ///< It may reach off the map.
    bool round = false; ///< Only the tiles whose middles are in the ellipse that fits `area`; up to `max_side` wide.

    /// 0..255. `set` needs it. For a drag that raises one terrace, give the level above the one where the drag began.
    std::optional<std::int32_t> level{};

    std::int32_t max_step = 1; ///< The tallest cliff that it may make, in levels: 1..255.
    bool marks_faces = false;  ///< Blocks the foot of each cliff that it makes by `cliff_face`, as on an imported map.
};

/// Applies one dab to `ground.level`, and returns the bounds of the tiles that changed.
///
/// The ground around follows, as little as it must, so that no two neighbours, diagonal ones too, end more than
/// `max_step` apart. A cliff that was taller already may stay, and never grows. A locked tile does not change, and
/// holds back the tiles near it: those go as far as the limit lets them.
///
/// Where a step between levels changes, a ramp stays only if it still joins two tiles that it joined before, and
/// `blocked_by::cliff_face` goes with its cliff as it does for `set_level`. With a `history`, the dab joins its open
/// stroke.
[[nodiscard]] ELEVATION_API Result<Rect> sculpt_cliffs(const EditableGround& ground, const CliffBrush& brush,
                                                       Workspace& workspace, History* history = nullptr);

/// Enough for any dab whose `area` is of this size, on a map of that one.
[[nodiscard]] ELEVATION_API std::size_t sculpt_cliffs_scratch_bytes(Size area, Size map);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/edit/cliff_brush.ipp>
#endif
