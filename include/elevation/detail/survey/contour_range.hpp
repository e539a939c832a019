#pragma once

// Which contours a set of options asks for, on the CPU and the GPU alike.

#include <elevation/detail/survey/contour_walk.hpp>
#include <elevation/survey/contours.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// Turns a float's bits into an integer that sorts as the float does, and back. Compilers vectorise comparisons of
/// these where they may not reorder floats.
[[nodiscard]] constexpr std::int32_t order_of(std::int32_t bits) { return bits ^ ((bits >> 31) & INT32_MAX); }

/// The part of a series that is drawn.
struct ContourRange {
    ContourSeries series;
    std::int64_t first = 0;
    std::int32_t count = 0;
};

inline Result<ContourRange> choose_range(float lowest, float highest, const ContourOptions& options) {
    const ContourSeries series{options.base, options.interval};
    const float bottom = options.lowest ? larger(lowest, static_cast<float>(*options.lowest)) : lowest;
    const float top = options.highest ? smaller(highest, static_cast<float>(*options.highest)) : highest;
    if (top < bottom) {
        return ContourRange{series};
    }
    if (const double count = std::floor((double{top} - bottom) / options.interval); count > options.max_heights) {
        return Error{ErrorCode::too_large,
                     "an interval of ",
                     options.interval,
                     " from ",
                     bottom,
                     " to ",
                     top,
                     " makes ",
                     count,
                     " contour heights, over the limit of ",
                     options.max_heights};
    }
    ELEVATION_TRY(series.resolves(bottom));
    ELEVATION_TRY(series.resolves(top));
    const std::int64_t under = series.number_under(bottom);
    const std::int64_t first = series.threshold(under) == bottom ? under : under + 1;
    return ContourRange{series, first, static_cast<std::int32_t>(series.number_under(top) - first + 1)};
}

[[nodiscard]] inline Status require_contour_options(const ContourOptions& options) {
    ELEVATION_TRY(ContourSeries{options.base, options.interval}.validate());
    ELEVATION_TRY(allow_height("lowest", options.lowest));
    return allow_height("highest", options.highest);
}

} // namespace elevation::detail::inline ELEVATION_ISA::survey
