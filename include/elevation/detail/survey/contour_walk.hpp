#pragma once

// The geometry of a contour: which heights have one, and how it gets from one cell to the next.

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/survey/requirements.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// The heights of contours, by number.
struct ContourSeries {
    double base;
    double interval;

    [[nodiscard]] double height(std::int64_t number) const { return base + static_cast<double>(number) * interval; }

    /// What samples are compared with. It is a float so that a sample of 0.7 equals a contour at 0.7.
    [[nodiscard]] float threshold(std::int64_t number) const { return static_cast<float>(height(number)); }

    /// The highest contour that `sample` reaches. It must have passed `resolves`.
    [[nodiscard]] std::int64_t number_under(float sample) const {
        auto number = static_cast<std::int64_t>(std::floor((sample - base) / interval)) + 1;
        while (threshold(number) > sample) {
            --number;
        }
        return number;
    }

    /// Whether floats as large as `sample` tell one contour from the next.
    [[nodiscard]] Status resolves(float sample) const {
        if (magnitude<double>(sample) > interval * 0x1p22) {
            return Error{ErrorCode::too_large, "an interval of ", interval, " is finer than a float holds a height of ",
                         sample};
        }
        return {};
    }

    [[nodiscard]] Status validate() const {
        ELEVATION_TRY(require_positive("interval", interval));
        ELEVATION_TRY(require_between("interval", interval, 1e-6, largest_measure));
        return require_height("base", base);
    }
};

/// Where a contour passes between two neighbouring samples. It goes on into the cell that keeps `high` on its left.
struct CutEdge {
    Tile high;
    Tile low;
    float high_height;
    float low_height;

    /// In columns and rows. It is exactly `high` where that sample equals the threshold.
    [[nodiscard]] ELEVATION_INLINE Point2 point(float threshold) const {
        const double along = (double{high_height} - threshold) / (double{high_height} - low_height);
        return {high.x + along * (low.x - high.x), high.y + along * (low.y - high.y)};
    }
};

/// Moves `edge` to the side by which the contour leaves the cell ahead. Returns false if that cell has no ground.
ELEVATION_INLINE bool cross_cell(Grid<const float> heights, float threshold, CutEdge& edge) {
    const Tile step{edge.high.y - edge.low.y, edge.low.x - edge.high.x};
    const Tile left{edge.high.x + step.x, edge.high.y + step.y};
    const Tile right{edge.low.x + step.x, edge.low.y + step.y};
    if (!heights.contains(left)) {
        return false;
    }
    const float left_height = heights[left];
    const float right_height = heights[right];
    if (!all_finite(left_height, right_height)) {
        return false;
    }
    bool turns_right = right_height >= threshold;
    if (turns_right && left_height < threshold) {
        // A saddle. The two high corners are joined if the bilinear surface's pass is not below the contour.
        const double level = threshold;
        turns_right =
            (edge.high_height - level) * (right_height - level) >= (edge.low_height - level) * (left_height - level);
    }
    if (turns_right) {
        edge = {right, edge.low, right_height, edge.low_height};
    } else if (left_height >= threshold) {
        edge = {left, right, left_height, right_height};
    } else {
        edge = {edge.high, left, edge.high_height, left_height};
    }
    return true;
}

} // namespace elevation::detail::inline ELEVATION_ISA::survey
