#pragma once

#include <elevation/core/backend.hpp>
#include <elevation/core/grid.hpp>

namespace elevation {

class PickIndex;

namespace detail {

/// What the numbers of `PickTables::headroom` mean. 255 steps reach from the ceiling to below the whole map.
struct HeadroomScale {
    double ceiling = 0; ///< At or above the map's top.
    double step = 0;    ///< In tiles.
    double per_step = 0;

    friend bool operator==(const HeadroomScale&, const HeadroomScale&) = default;
};

/// Views of what a `PickIndex` owns.
struct PickTables {
    /// Blocks are 4 tiles wide at depth 0, and 4 times as wide at each depth after it, up to one for the whole map.
    static constexpr std::int32_t block_shift = 2;
    static constexpr std::int32_t block_side = 1 << block_shift;
    static constexpr std::int32_t most_depths = 8;

    /// A block's bounds, and the map's, lie at least this far beyond its heights.
    static constexpr float margin = 1.0F / 1024;

    Grid<std::uint16_t> tilts{}; ///< Each tile's `tilt_code_of`.

    /// How many steps below the ceiling a ray is still above all of a tile. It is 0 if a height is missing.
    Grid<std::uint8_t> headroom{};
    HeadroomScale scale{};

    Grid<float> tops[most_depths]{};    ///< A little above everything in each block.
    Grid<float> bottoms[most_depths]{}; ///< A little below it.
    std::int32_t depths = 0;
    float top = 0; ///< Of the whole map.
    float bottom = 0;
    float tier_height = 0; ///< Of the surface that the bounds hold for.
    float smooth_scale = 0;
    Backend backend = Backend::scalar; ///< For single picks, which take no workspace.
};

inline const PickTables& tables_of(const PickIndex& index);

} // namespace detail
} // namespace elevation
