#pragma once

// What every writer of contours needs.

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/survey/requirements.hpp>
#include <elevation/survey/contours.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// Users may build or filter contours themselves, and neither format has a way to write a NaN.
[[nodiscard]] inline Status require_contours(const Contours& contours) {
    for (std::size_t i = 0; i < contours.lines.size(); ++i) {
        const Contour& line = contours.lines[i];
        if (line.count < 2 || std::uint64_t{line.first} + line.count > contours.points.size()) {
            return Error{ErrorCode::invalid_argument,
                         "contour ",
                         i,
                         " has ",
                         line.count,
                         " points from number ",
                         line.first,
                         ", and needs 2 or more of the ",
                         contours.points.size()};
        }
        ELEVATION_TRY(require_finite("the height of a contour", line.height));
    }
    for (const Point2 point : contours.points) {
        ELEVATION_TRY(require_finite_point("a point of a contour", point));
    }
    return {};
}

/// Drops the digits that only rounding put there: the third multiple of 0.1 is written 0.3.
[[nodiscard]] inline double to_places(double value, double per_unit) {
    const double scaled = std::round(value * per_unit);
    return scaled == 0 ? 0 : scaled / per_unit;
}

[[nodiscard]] inline double written_height(const Contour& line) {
    return magnitude(line.height) < 1e6 ? to_places(line.height, 1e9) : line.height;
}

} // namespace elevation::detail::inline ELEVATION_ISA::survey
