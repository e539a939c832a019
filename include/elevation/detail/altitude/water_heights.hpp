#pragma once

#include <elevation/detail/altitude/altitude_limit.hpp>
#include <elevation/generate/water.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline Status require_water(const Water& water, Size size, Rect area = everywhere) {
    ELEVATION_TRY(allow_grid("water.wet", water.wet, size));
    ELEVATION_TRY(allow_grid("water.offsets", water.offsets, size.corners()));
    ELEVATION_TRY(require_between("water.height", water.height, -altitude_limit, altitude_limit));
    return require_values_between("water.offsets", water.offsets.window(area), -altitude_limit, altitude_limit);
}

inline float water_height(const Water& water, Corner corner) {
    return water.height + water.offsets.value_or(corner, 0);
}

} // namespace elevation::detail::inline ELEVATION_ISA
