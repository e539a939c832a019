#pragma once

// Heights to and from the fixed scale of an integer format.

#include <elevation/core/detail/std_impl.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/formats/read_options.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline constexpr double largest_float = 3.4028234663852886e38;

/// Missing if a float cannot hold it. Files round the largest float when they print it, so a little over still fits.
[[nodiscard]] inline float to_height(double value) {
    if (is_missing(value) || magnitude(value) > largest_float * 1.000001) {
        return missing_height;
    }
    return static_cast<float>(clamped(value, -largest_float, largest_float));
}

[[nodiscard]] inline Status require_height_range(HeightRange range) {
    ELEVATION_TRY(require_between("the low end of range", range.low, -largest_float, largest_float));
    return require_between("the high end of range", range.high, range.low, largest_float);
}

/// 0 at the low end, and 1 at the high end.
[[nodiscard]] inline double share_of(HeightRange range, double height) {
    return range.high > range.low ? (height - range.low) / (range.high - range.low) : 0;
}

/// The lowest and highest heights, or zeros if all are missing.
template <class T, class At>
[[nodiscard]] HeightRange extent_of(Grid<T, At> heights) {
    HeightRange extent{largest_float, -largest_float};
    for (std::int32_t y = 0; y < heights.height(); ++y) {
        for (std::int32_t x = 0; x < heights.width(); ++x) {
            if (const float height = heights[{x, y}]; !is_missing(height)) {
                extent = {smaller<double>(extent.low, height), larger<double>(extent.high, height)};
            }
        }
    }
    return extent.low <= extent.high ? extent : HeightRange{};
}

} // namespace elevation::detail::inline ELEVATION_ISA
