#pragma once

#include <elevation/water/simulation.hpp>

namespace elevation {

/// The weather at one time of the year. Between two of them it changes evenly.
struct Season {
    std::int32_t second = 0;
    Weather weather{};
};

/// A sine wave on the sea, rising through its mean at time 0.
struct Tide {
    std::int32_t amplitude_mm = 0;        ///< From the mean to high water: 0 to 100,000.
    std::int32_t period_seconds = 44'712; ///< From 1.
};

/// What a storm adds to the weather at its height, which is half way through it. It builds and fades evenly.
struct Storm {
    std::int32_t start_second = 0;        ///< It comes once.
    std::int32_t duration_seconds = 3600; ///< From 1.
    std::int32_t rain_um_per_hour = 0;
    std::int32_t inflow_percent = 0;
    std::int32_t surge_mm = 0; ///< Within 100,000 of zero.
};

/// Weather over time, counted from a simulation's first step. It owns nothing. Sums stop at the limits of `Weather`.
struct WeatherSchedule {
    /// At least one, in order of time. All have a sea level or none has, and a tide or a surge needs one.
    std::span<const Season> seasons{};

    /// The seasons come round again after this long. 0: the last one stays.
    std::int32_t year_seconds = 0;

    Tide tide{};
    std::span<const Storm> storms{};
};

/// The weather at a time from 0.
[[nodiscard]] ELEVATION_API Result<Weather> weather_at(const WeatherSchedule& schedule, std::int64_t second);

/// Raises each of `deepest`, a grid of the water's size and units, to the depth there. Started from zeros, and given
/// the rectangle of each step, it becomes a map of flood risk.
[[nodiscard]] ELEVATION_API Status record_deepest(const WaterSimulation& water, Samples<std::int32_t> deepest,
                                                  Rect area = everywhere);

/// `water.step`, with the schedule's weather set before each step, and unless `deepest` is absent, `record_deepest`
/// after each.
[[nodiscard]] ELEVATION_API Result<Rect> run_schedule(const WeatherSchedule& schedule, std::int64_t steps,
                                                      WaterSimulation& water, Samples<std::int32_t> deepest,
                                                      Workspace& workspace);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/water/seasons.ipp>
#endif
