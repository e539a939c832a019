#pragma once

#include <elevation/core/result.hpp>
#include <elevation/core/samples.hpp>

namespace elevation {

/// The numbers never change.
enum class SnapKind : std::uint8_t {
    none = 0,     ///< Nothing is within the tolerance.
    grid = 1,     ///< A node of the construction grid.
    contour = 2,  ///< The nearest point of a contour.
    crossing = 3, ///< Where a contour crosses a line of the construction grid.
};

struct Snap {
    SnapKind kind = SnapKind::none;
    Point2 point{};                 ///< In tiles. The point that was given, if nothing is near.
    std::optional<double> height{}; ///< The contour's, or else the ground's. None where there is no ground.
};

struct SnapOptions {
    double tolerance = 4;                 ///< How far the point may move, in metres.
    std::optional<double> grid_spacing{}; ///< Metres between the lines of the construction grid. None: no grid.
    Point2 grid_origin{};                 ///< One of its nodes, in tiles.
    std::optional<double> interval{};     ///< Metres between contours, as in `ContourOptions`. None: no contours.
    double base = 0;                      ///< The height of one contour.
};

/// Moves `point` to the nearest crossing within the tolerance, and failing that to the nearest node or contour. It
/// never moves to where there is no ground. It reads only the heights nearby and allocates nothing, so it can follow a
/// cursor over ground that is being edited.
[[nodiscard]] ELEVATION_API Result<Snap> snap(Samples<const float> heights, double cell_size, Point2 point,
                                              const SnapOptions& options);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/survey/snapping.ipp>
#endif
