#pragma once

#include <elevation/detail/base/std_basic.hpp>

namespace elevation {

/// Depths and the bed are whole numbers of 1/65,536 metre. A volume is that depth over one sample's cell.
inline constexpr std::int32_t water_units_per_metre = 65536;

/// Every volume that has come or gone since a simulation was made.
struct WaterLedger {
    std::int64_t placed = 0; ///< By `set_depths`, `fill_to` and `settle`. It may be negative.
    std::int64_t rained = 0;
    std::int64_t sprung = 0;  ///< From springs and inflows.
    std::int64_t entered = 0; ///< From the sea.
    std::int64_t evaporated = 0;
    std::int64_t drained = 0;
    std::int64_t left = 0; ///< Over the edges, and down holes.

    /// Always exactly the volume on the map.
    [[nodiscard]] constexpr std::int64_t balance() const {
        return placed + rained + sprung + entered - evaporated - drained - left;
    }

    friend constexpr bool operator==(const WaterLedger&, const WaterLedger&) = default;
};

} // namespace elevation
