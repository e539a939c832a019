#pragma once

#include <elevation/core/workspace.hpp>
#include <elevation/edit/brush.hpp>
#include <elevation/edit/history.hpp>

namespace elevation {

/// Called after each step with the number done. If it returns false, erosion stops there and keeps what it has done.
struct ErosionProgress {
    bool (*report)(void* context, std::int32_t steps_done) = nullptr;
    void* context = nullptr;
};

/// Lengths are in the unit of the heights. The rates are for one step, and suit a map of any scale.
struct ErosionOptions {
    double cell_size = 1;    ///< The width of a tile, such as `1 / Map::smooth_scale`: 10⁻⁶ to 10⁶.
    std::int32_t steps = 50; ///< 0 to 1,000,000.

    /// Running water lowers the ground by `incision × √(area that it drains) × slope`. 0 to 1,000, and stable at any.
    double incision = 0.02;

    /// Its load settles to a depth of `deposition × volume carried / area drained`, and fills lakes. 0 to 10.
    /// At 0 all of it leaves the map.
    double deposition = 0.5;

    double talus_slope = 80; ///< The percent above which ground slumps: 0 to 1,000,000.
    double slumping = 0.5;   ///< How fast it does: 0 to 1.
    double creep = 0.05;     ///< How fast every slope rounds off: 0 to 1.
    double uplift = 0;       ///< The height that the land gains: 0 to 1,000,000.

    /// How far water strays from the steepest way down: 0 to 1. At 0 valleys follow the grid's eight directions.
    double wander = 0.8;
    std::uint64_t seed = 0; ///< Of where it strays. The pattern is fixed to the map.

    /// The sea takes what rivers bring, and keeps its bed. Low land behind a dyke is not sea. Absent: there is none.
    std::optional<double> sea_level{};

    /// For each height, from 0 to 1, which never wears or slumps. Earth still settles on it. Absent: 0.
    Samples<const float> hardness{};

    ErosionProgress progress{};
};

/// Where a dab erodes. It gathers the rain of the square around it, and what its water carries farther is gone.
struct ErosionBrush {
    Point2 centre{};       ///< In tiles. It may be off the map.
    double radius = 16;    ///< From 0.001 to `max_brush_radius` tiles. Nothing at or beyond it moves.
    double softness = 0.5; ///< The outer share of the radius over which the effect fades: 0 is sharp, 1 soft.
    Confines within{};     ///< The ground outside stays as if it were locked, and its rain still runs in.
};

/// Volumes are in the unit of the heights, cubed, and each sample stands for one cell.
struct ErosionReport {
    Rect changed{};       ///< The tiles that may have changed.
    double uplifted = 0;  ///< The ground's volume has grown by `uplifted + deposited − eroded`.
    double eroded = 0;    ///< From the samples that end lower than uplift alone would leave them.
    double deposited = 0; ///< On those that end higher.
    double left = 0; ///< Over the edge, down holes and into the sea: `eroded − deposited`, to a float's rounding.
};

/// Wears valleys into the ground by stream power, lays the earth down again, and lets steep slopes slump.
///
/// Water crosses lakes, and leaves where it has no way down on the border or beside a gap. Those outlets are the base
/// that rivers cut down to, so they never rise. Locked tiles, holes and missing heights stay as they are. A centre
/// height keeps its offset from the mean of its corners. With a `history`, the change joins its open stroke.
/// Heights lie within ±10⁹. Every back end gives the same bits.
[[nodiscard]] ELEVATION_API Result<ErosionReport> erode(const EditableGround& ground, Workspace& workspace,
                                                        const ErosionOptions& options = {}, History* history = nullptr);

/// The same under a brush, in a time that follows its size. A frame's dab needs only a step or two.
[[nodiscard]] ELEVATION_API Result<ErosionReport> erode(const EditableGround& ground, const ErosionBrush& brush,
                                                        Workspace& workspace, const ErosionOptions& options = {},
                                                        History* history = nullptr);

/// Enough to erode this many heights, at about 41 bytes each, or for any dab of this radius.
[[nodiscard]] ELEVATION_API std::size_t erode_scratch_bytes(Size samples);
[[nodiscard]] ELEVATION_API std::size_t erode_scratch_bytes(double radius);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/erosion/erosion.ipp>
#endif
