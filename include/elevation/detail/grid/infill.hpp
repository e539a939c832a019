#pragma once

// Bridges the gaps in a grid: each missing value becomes the mean of the nearest known ones east, west, north and
// south, weighted by nearness. That is exact on a plane, and costs the same for any size of gap.

#include <elevation/core/missing.hpp>
#include <elevation/detail/base/scratch.hpp>

namespace elevation::detail::inline ELEVATION_ISA::infill {

struct Estimate {
    float value;
    float nearness;
};

/// Offers each known value on a line to the missing ones that follow it.
inline void offer_along(Grid<const float> values, Grid<Estimate> estimates, Tile first, std::int32_t dx,
                        std::int32_t dy) {
    std::int32_t distance = 0; // Stays 0 until a known value is met.
    float known = 0;
    for (Tile at = first; values.contains(at); at = {at.x + dx, at.y + dy}) {
        if (!is_missing(values[at])) {
            known = values[at];
            distance = 1;
        } else if (distance > 0) {
            Estimate& estimate = estimates[at];
            const float nearness = 1 / static_cast<float>(distance++);
            estimate.nearness += nearness;
            estimate.value += static_cast<float>((double{known} - estimate.value) * nearness / estimate.nearness);
        }
    }
}

/// A grid with no value at all becomes 0.
inline Status fill(Grid<float> values, Workspace& workspace) {
    Scratch scratch{workspace};
    const Grid<Estimate> estimates = scratch.take_grid<Estimate>(values.size());
    ELEVATION_TRY(scratch.status());
    // The first round completes a row and a column, so the second reaches everything.
    bool has_gaps = true;
    for (std::int32_t round = 0; round < 2 && has_gaps; ++round) {
        estimates.fill({0, 0});
        for (std::int32_t y = 0; y < values.height(); ++y) {
            offer_along(values, estimates, {0, y}, 1, 0);
            offer_along(values, estimates, {values.width() - 1, y}, -1, 0);
        }
        for (std::int32_t x = 0; x < values.width(); ++x) {
            offer_along(values, estimates, {x, 0}, 0, 1);
            offer_along(values, estimates, {x, values.height() - 1}, 0, -1);
        }
        has_gaps = false;
        for (std::int32_t y = 0; y < values.height(); ++y) {
            for (std::int32_t x = 0; x < values.width(); ++x) {
                if (is_missing(values[{x, y}]) && (estimates[{x, y}].nearness > 0 || round == 1)) {
                    values[{x, y}] = estimates[{x, y}].value;
                }
                has_gaps |= is_missing(values[{x, y}]);
            }
        }
    }
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::infill
