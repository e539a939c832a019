#pragma once

#include <elevation/survey/drainage.hpp>

#include "ground.hpp"

namespace elevation::c {

/// For a call that reads no position, to which either placement is the same.
inline constexpr Placement any_placement = Placement::tile_centres;

template <class T>
Samples<T> placed(const ElvGrid& grid, Placement placement = any_placement) {
    return {grid_of<T>(grid), placement};
}

/// A grid with a value for each height of `ground`.
template <class T>
Samples<T> placed(const ElvGrid& grid, const Ground& ground) {
    return placed<T>(grid, ground.heights.placement());
}

Result<Rainfall> rainfall_of(const ElvRainfall* rainfall, Placement placement);

} // namespace elevation::c
