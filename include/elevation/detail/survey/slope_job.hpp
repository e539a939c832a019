#pragma once

#include <elevation/core/grid.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/detail/base/std_impl.hpp>

namespace elevation::detail {

struct SlopeJob {
    Grid<const float> heights;
    Grid<float> out;
    Rect area;   ///< Within the grid, and not empty.
    float scale; ///< Percent for each unit of Horn's weighted sum: 100 / (8 × cell size).
};

inline namespace ELEVATION_ISA {
namespace survey {

/// The rise over two cells along a line of three samples. Returns false if no two of them are there.
inline bool rise_along(float before, float middle, float after, float& rise) {
    if (!is_missing(before) && !is_missing(after)) {
        rise = after - before;
        return true;
    }
    if (is_missing(middle) || (is_missing(before) && is_missing(after))) {
        return false;
    }
    rise = 2 * (is_missing(before) ? after - middle : middle - before);
    return true;
}

/// Horn's sum of three parallel lines in the direction `step`, weighted 1, 2, 1, from those that exist.
inline float weighted_rise(Grid<const float> heights, Tile at, Tile step) {
    float rise[3]{};
    bool known[3]{};
    for (std::int32_t line = 0; line < 3; ++line) {
        const Tile middle{at.x + (line - 1) * step.y, at.y + (line - 1) * step.x};
        known[line] = rise_along(heights.value_or({middle.x - step.x, middle.y - step.y}, missing_height),
                                 heights.value_or(middle, missing_height),
                                 heights.value_or({middle.x + step.x, middle.y + step.y}, missing_height), rise[line]);
    }
    if (known[0] && known[2]) {
        return known[1] ? (rise[0] + rise[2]) + (rise[1] + rise[1]) : 2 * (rise[0] + rise[2]);
    }
    return 4 * (known[1] ? rise[1] : rise[0] + rise[2]);
}

/// The square of the slope at a sample that has a height, in Horn's units, whichever neighbours it lacks.
inline float ragged_slope_squared(Grid<const float> heights, Tile at) {
    const float east = weighted_rise(heights, at, {1, 0});
    const float north = weighted_rise(heights, at, {0, 1});
    return east * east + north * north;
}

inline float slope_squared(Grid<const float> heights, Tile at) {
    if (at.x == 0 || at.y == 0 || at.x == heights.width() - 1 || at.y == heights.height() - 1) {
        return ragged_slope_squared(heights, at);
    }
    const float* const below = heights.row(at.y - 1) + at.x;
    const float* const here = heights.row(at.y) + at.x;
    const float* const above = heights.row(at.y + 1) + at.x;
    if (!all_finite(below[-1], below[0], below[1], here[-1], here[1], above[-1], above[0], above[1])) {
        return ragged_slope_squared(heights, at);
    }
    const float east = ((below[1] - below[-1]) + (above[1] - above[-1])) + 2 * (here[1] - here[-1]);
    const float north = ((above[-1] - below[-1]) + (above[1] - below[1])) + 2 * (above[0] - below[0]);
    return east * east + north * north;
}

} // namespace survey

inline void run_scalar(const SlopeJob& job) {
    for (std::int32_t y = job.area.y0; y < job.area.y1; ++y) {
        for (std::int32_t x = job.area.x0; x < job.area.x1; ++x) {
            job.out[{x, y}] = is_missing(job.heights[{x, y}])
                                  ? missing_height
                                  : std::sqrt(survey::slope_squared(job.heights, {x, y})) * job.scale;
        }
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
