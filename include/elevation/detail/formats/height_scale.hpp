#pragma once

// Heights to and from the fixed scale of an integer format.

#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/detail/base/std_impl.hpp>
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

/// Whether there are heights, and `range` holds them all to within half a step of 16 bits or a float's rounding.
[[nodiscard]] inline Status require_within(Grid<const float> heights, HeightRange range) {
    if (heights.empty()) {
        return Error{ErrorCode::invalid_argument, "heights is absent, so there is nothing to write"};
    }
    ELEVATION_TRY(require_grid("heights", heights, heights.size()));
    ELEVATION_TRY(require_height_range(range));
    const double slack =
        (range.high - range.low) / UINT16_MAX / 2 + (magnitude(range.low) + magnitude(range.high)) * 1e-7;
    for (std::int32_t y = 0; y < heights.height(); ++y) {
        for (std::int32_t x = 0; x < heights.width(); ++x) {
            const float height = heights[{x, y}];
            if (!is_missing(height) && (height < range.low - slack || height > range.high + slack)) {
                return Error{ErrorCode::invalid_argument, "the height at ", Tile{x, y}, " is ",    height,
                             ", outside the range of ",   range.low,        " to ",     range.high};
            }
        }
    }
    return {};
}

[[nodiscard]] inline std::uint16_t to_16_bits(HeightRange range, float height) {
    return static_cast<std::uint16_t>(std::lround(clamped(share_of(range, height), 0.0, 1.0) * UINT16_MAX));
}

} // namespace elevation::detail::inline ELEVATION_ISA
