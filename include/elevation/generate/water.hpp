#pragma once

#include <elevation/core/grid.hpp>

namespace elevation {

/// Where water lies, and how high: at `height + offsets` tiles. It owns nothing, and the default is none.
/// Ground above that height is dry, so a mask of all ones floods a heightmap to a sea level.
struct Water {
    Grid<const std::uint8_t> wet{};    ///< Non-zero on water.
    float height = 0;                  ///< Over the relief, without altitude.
    CornerGrid<const float> offsets{}; ///< `Altitude::offsets`, after `level_water`. Absent: zeros.
};

} // namespace elevation
