#pragma once

// The height on a tile's two triangles, which are split from south-west to north-east. (u, v) runs from 0 to 1, east
// and north across the tile. Corners are numbered south-west, south-east, north-west, north-east.

#include <elevation/core/grid.hpp>
#include <elevation/detail/base/arithmetic.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// The plane through three corners, and the twist that brings it to the fourth. `Real` is a number or a batch of them.
template <class Real>
struct TileTriangles {
    Real south_west;
    Real east;  ///< The rise along the south side.
    Real north; ///< Along the west side.
    Real twist; ///< How much more the north side rises than the south. It is missing if any corner is.

    ELEVATION_INLINE void set_corners(const Real (&corner)[4]) {
        south_west = corner[0];
        east = corner[1] - corner[0];
        north = corner[2] - corner[0];
        twist = corner[3] - corner[2] - east;
    }

    /// The height above the south-west corner.
    [[nodiscard]] ELEVATION_INLINE Real rise(Real u, Real v) const {
        return multiply_add(smaller(u, v), twist, multiply_add(u, east, v * north));
    }

    [[nodiscard]] ELEVATION_INLINE Real height(Real u, Real v) const { return south_west + rise(u, v); }

private:
    [[nodiscard]] static ELEVATION_INLINE Real multiply_add(Real a, Real b, Real c) {
        if constexpr (SimdBatch<Real>) {
            return fma(a, b, c);
        } else {
            return a * b + c;
        }
    }
};

[[nodiscard]] ELEVATION_INLINE double split_height(const float (&corner)[4], double u, double v) {
    TileTriangles<double> triangles;
    triangles.set_corners({corner[0], corner[1], corner[2], corner[3]});
    return triangles.height(u, v);
}

/// Between four samples of a grid, none of which is missing.
template <class At>
[[nodiscard]] ELEVATION_INLINE double split_height(Grid<const float, At> samples, At south_west, double u, double v) {
    const float* const south = &samples[south_west];
    const float* const north = south + samples.stride();
    return split_height({south[0], south[1], north[0], north[1]}, u, v);
}

} // namespace elevation::detail::inline ELEVATION_ISA
