#pragma once

// Where the side of a cutting or an embankment ends. The bill and the grading both go by this.

#include <elevation/detail/network/corridor.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// The width of each strip of a side slope, in metres. Together they span `max_reach`.
using StripWidths = std::array<double, side_strips>;

[[nodiscard]] inline StripWidths side_strip_widths(double reach) {
    constexpr double growth = 1.25;
    StripWidths widths{};
    double width = reach * (growth - 1) / (std::pow(growth, side_strips) - 1);
    for (double& strip : widths) {
        strip = std::exchange(width, width * growth);
    }
    return widths;
}

/// The heights that neither a cutting nor an embankment reaches, so many metres from the edge of a roadway at `height`.
[[nodiscard]] inline Range between_slopes(const RoadOptions& options, double height, double metres) {
    return {height - options.fill_slope / 100 * metres, height + options.cut_slope / 100 * metres};
}

struct SideSlope {
    std::array<double, side_strips> depths{}; ///< Of the cut in each strip; below 0, of the fill.
    std::size_t strips = 0;                   ///< Those that it covers.
    double reach = 0;                         ///< Their width.
    double wall = endless;                    ///< The height of the one that it ends in, or 0.
};

/// A side slope runs out from the edge of a roadway at `height` until it meets the ground. If it would first pass
/// `max_reach`, `max_cut` or `max_fill`, it ends in a wall where it comes nearest. So it does not chase a hillside that
/// is steeper than itself. `ground_in(strip, metres_out)` is called for each strip in turn.
template <class Ground>
[[nodiscard]] SideSlope run_out(const RoadOptions& options, const StripWidths& widths, double height,
                                const Ground& ground_in) {
    SideSlope slope;
    double edge = 0;
    for (std::size_t strip = 0; strip < side_strips && slope.wall > 0; ++strip) {
        const double out = edge + widths[strip] / 2;
        const double ground = ground_in(strip, out);
        const double depth = ground - between_slopes(options, height, out).nearest_to(ground);
        slope.depths[strip] = depth;
        edge += widths[strip];
        if (magnitude(depth) < slope.wall) {
            slope.strips = strip + 1;
            slope.reach = edge;
            slope.wall = magnitude(depth);
        } else if (depth > options.max_cut || -depth > options.max_fill) {
            break;
        }
    }
    return slope;
}

} // namespace elevation::detail::inline ELEVATION_ISA::network
