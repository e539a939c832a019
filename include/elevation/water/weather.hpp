#pragma once

#include <elevation/detail/base/std_api.hpp>

namespace elevation {

/// Ground, the sea and the levels of waterworks lie within this many millimetres of zero.
inline constexpr std::int32_t max_water_level_mm = 12'000'000;

/// What the sky, the sea and the land beyond the map do to its water. The default does nothing.
struct Weather {
    std::int32_t rain_um_per_hour = 0;        ///< Micrometres that run off: 0 to 1,000,000. A downpour is 30,000.
    std::int32_t evaporation_um_per_hour = 0; ///< With what soaks in: 0 to 1,000,000. A summer's day is 200.
    std::int32_t inflow_percent = 100;        ///< Scales each `WaterworkKind::inflow`: 0 to 10,000.

    /// The sea stands at this level beyond the open sides, and comes in over lower ground. Absent: there is none.
    std::optional<std::int32_t> sea_level_mm{};

    friend constexpr bool operator==(const Weather&, const Weather&) = default;
};

} // namespace elevation
