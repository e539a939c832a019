#pragma once

#include <elevation/core/samples.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {

/// One polyline of equal height. Higher ground is on its left, so it runs anticlockwise round a hill.
struct Contour {
    double height = 0;
    std::uint32_t first = 0; ///< Its first point in `Contours::points`.
    std::uint32_t count = 0; ///< At least 2. No point equals the one before it.
    bool closed = false;     ///< A ring, whose last point repeats its first. Other lines end where the ground does.
};

struct Contours {
    Buffer<Contour> lines{}; ///< The lowest first.
    Buffer<Point2> points{}; ///< In tiles.

    [[nodiscard]] std::span<const Point2> points_of(const Contour& line) const {
        return {points.data() + line.first, line.count};
    }
};

struct ContourOptions {
    double interval = 10;                ///< Metres from one contour to the next; at least 1e-6.
    double base = 0;                     ///< The heights are `base` plus whole multiples of `interval`.
    std::optional<double> lowest{};      ///< No contour lies below this.
    std::optional<double> highest{};     ///< Nor above this. One shoreline has `base`, `lowest` and `highest` equal.
    std::uint32_t max_heights = 100000;  ///< More different heights are an error.
    std::uint32_t max_points = 50000000; ///< As are more points, of 16 bytes each.
};

/// The contours of `heights`, each joined from end to end, in memory from the workspace's allocator.
///
/// Points lie on the lines between neighbouring samples, and a cell with a missing corner has no contours. A sample at
/// exactly a contour's height counts as above it, so a plateau at that height is outlined. A lone peak is not, and
/// nor is a ridge one sample wide: no stretch is drawn twice.
/// A saddle is decided by the bilinear surface through its four corners.
[[nodiscard]] ELEVATION_API Result<Contours> find_contours(Samples<const float> heights, Workspace& workspace,
                                                           const ContourOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/survey/contours.ipp>
#endif
