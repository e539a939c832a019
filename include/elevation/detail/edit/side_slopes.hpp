#pragma once

// What a pad or a road asks of the ground at a point. Beyond its edge, the ground must lie between the side of an
// embankment that falls away from it and the side of a cutting that rises from it.

#include <elevation/edit/earthworks.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// Samples this many tiles from the work are where its side slopes start: more than a cell's diagonal.
inline constexpr double footing = 1.5;

struct Grade {
    double height;  ///< What the ground becomes.
    double outside; ///< Tiles beyond the edge of the work; 0 on it.
    double work;    ///< The height of the work at its nearest.
};

/// `GradingOptions` by the tile.
struct SideSlopes {
    SideSlopes(const GradingOptions& options, double cell_size)
        : rise(options.cut_slope / 100 * cell_size), fall(options.fill_slope / 100 * cell_size),
          verge(options.verge / cell_size), reach(options.max_reach / cell_size) {}

    [[nodiscard]] double hold(double ground, double edge, double outside) const {
        return clamped(ground, edge - fall * outside, edge + rise * outside);
    }

    double rise;
    double fall;
    double verge;
    double reach;
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
