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

/// Two neighbouring samples at exactly the contour's height, with lower ground on both sides, are a ridge of no width.
/// If the way ahead runs along one, this moves `edge` round to the other side of it, as if it were cut.
ELEVATION_INLINE bool turn_at_ridge(Grid<const float> heights, float threshold, CutEdge& edge) {
    if (edge.high_height != threshold) {
        return false;
    }
    const Tile step{edge.high.y - edge.low.y, edge.low.x - edge.high.x};
    const Tile ahead{edge.high.x + step.x, edge.high.y + step.y};
    const Tile across{2 * edge.high.x - edge.low.x, 2 * edge.high.y - edge.low.y};
    if (!heights.contains(ahead) || !heights.contains(across) || is_missing(heights[ahead]) ||
        heights[ahead] != threshold) {
        return false;
    }
    for (const Tile side :
         {Tile{edge.low.x + step.x, edge.low.y + step.y}, across, {across.x + step.x, across.y + step.y}}) {
        if (is_missing(heights[side]) || heights[side] >= threshold) {
            return false;
        }
    }
    edge = {edge.high, across, edge.high_height, heights[across]};
    return true;
}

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
