#pragma once

#include <elevation/detail/water/works.hpp>
#include <elevation/water/seasons.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

[[nodiscard]] inline Status require_storm(const Storm& storm) {
    ELEVATION_TRY(require_in_range("start_second", storm.start_second, 0, INT32_MAX));
    ELEVATION_TRY(require_in_range("duration_seconds", storm.duration_seconds, 1, INT32_MAX));
    ELEVATION_TRY(require_in_range("surge_mm", storm.surge_mm, -100'000, 100'000));
    return require_weather({.rain_um_per_hour = storm.rain_um_per_hour, .inflow_percent = storm.inflow_percent});
}

[[nodiscard]] inline Status require_season(const WeatherSchedule& schedule, std::size_t index) {
    const Season& season = schedule.seasons[index];
    const std::int64_t first = index == 0 ? 0 : schedule.seasons[index - 1].second + std::int64_t{1};
    ELEVATION_TRY(require_in_range("second", season.second, first,
                                   schedule.year_seconds > 0 ? schedule.year_seconds - 1 : INT32_MAX));
    if (season.weather.sea_level_mm.has_value() != schedule.seasons[0].weather.sea_level_mm.has_value()) {
        return Error{ErrorCode::invalid_argument, "sea_level_mm must be given in every season, or in none"};
    }
    return require_weather(season.weather);
}

[[nodiscard]] inline Status require_schedule(const WeatherSchedule& schedule) {
    if (schedule.seasons.empty()) {
        return Error{ErrorCode::invalid_argument, "a schedule needs at least one season"};
    }
    ELEVATION_TRY(require_in_range("year_seconds", schedule.year_seconds, 0, INT32_MAX));
    ELEVATION_TRY(require_in_range("tide.amplitude_mm", schedule.tide.amplitude_mm, 0, 100'000));
    ELEVATION_TRY(require_in_range("tide.period_seconds", schedule.tide.period_seconds, 1, INT32_MAX));
    for (std::size_t i = 0; i < schedule.seasons.size(); ++i) {
        if (const Status sound = require_season(schedule, i); !sound) {
            return sound.error().within("season ", i);
        }
    }
    bool moves_sea = schedule.tide.amplitude_mm != 0;
    for (std::size_t i = 0; i < schedule.storms.size(); ++i) {
        if (const Status sound = require_storm(schedule.storms[i]); !sound) {
            return sound.error().within("storm ", i);
        }
        moves_sea |= schedule.storms[i].surge_mm != 0;
    }
    if (moves_sea && !schedule.seasons[0].weather.sea_level_mm) {
        return Error{ErrorCode::invalid_argument, "a tide or a surge needs a sea_level_mm in the seasons"};
    }
    return {};
}

[[nodiscard]] inline Weather season_at(const WeatherSchedule& schedule, std::int64_t second) {
    const std::span<const Season> seasons = schedule.seasons;
    const std::int64_t year = schedule.year_seconds;
    const std::int64_t now = year > 0 ? second % year : second;
    const auto next = std::upper_bound(seasons.begin(), seasons.end(), now,
                                       [](std::int64_t time, const Season& season) { return time < season.second; });
    const bool early = next == seasons.begin();
    const bool late = next == seasons.end();
    if (year == 0 && (early || late)) {
        return (early ? seasons.front() : seasons.back()).weather;
    }
    const Season& from = early ? seasons.back() : *(next - 1);
    const Season& to = late ? seasons.front() : *next;
    const std::int64_t start = from.second - (early ? year : 0);
    const std::int64_t length = to.second + (late ? year : 0) - start;
    const auto between = [&](std::int32_t first, std::int32_t last) {
        return first + static_cast<std::int32_t>((last - first) * (now - start) / length);
    };
    const Weather& a = from.weather;
    const Weather& b = to.weather;
    return {between(a.rain_um_per_hour, b.rain_um_per_hour),
            between(a.evaporation_um_per_hour, b.evaporation_um_per_hour), between(a.inflow_percent, b.inflow_percent),
            a.sea_level_mm && b.sea_level_mm ? std::optional{between(*a.sea_level_mm, *b.sea_level_mm)} : std::nullopt};
}

/// By Bhaskara's sine, which is within 0.2% of the true one.
[[nodiscard]] inline std::int64_t tide_at(const Tide& tide, std::int64_t second) {
    constexpr std::int64_t half = 1 << 16;
    const std::int64_t phase = second % tide.period_seconds * 2 * half / tide.period_seconds;
    const std::int64_t arch = phase % half * (half - phase % half);
    return (phase < half ? 16 : -16) * arch * tide.amplitude_mm / (5 * half * half - 4 * arch);
}

[[nodiscard]] inline Weather scheduled_weather(const WeatherSchedule& schedule, std::int64_t second) {
    Weather weather = season_at(schedule, second);
    std::int64_t rain = weather.rain_um_per_hour;
    std::int64_t inflow = weather.inflow_percent;
    std::int64_t sea = weather.sea_level_mm.value_or(0) + tide_at(schedule.tide, second);
    for (const Storm& storm : schedule.storms) {
        const std::int64_t age = clamped<std::int64_t>(second - storm.start_second, 0, storm.duration_seconds);
        const std::int64_t strength = 2 * smaller(age, storm.duration_seconds - age);
        rain += storm.rain_um_per_hour * strength / storm.duration_seconds;
        inflow += storm.inflow_percent * strength / storm.duration_seconds;
        sea += storm.surge_mm * strength / storm.duration_seconds;
    }
    weather.rain_um_per_hour = smaller(saturate_int32(rain), most_rain);
    weather.inflow_percent = smaller(saturate_int32(inflow), most_inflow_percent);
    if (weather.sea_level_mm) {
        weather.sea_level_mm = clamped(saturate_int32(sea), -max_water_level_mm, max_water_level_mm);
    }
    return weather;
}

} // namespace elevation::detail::inline ELEVATION_ISA::water

namespace elevation {

ELEVATION_API Result<Weather> weather_at(const WeatherSchedule& schedule, std::int64_t second) {
    ELEVATION_TRY(detail::water::require_schedule(schedule));
    ELEVATION_TRY(detail::require_in_range("second", second, 0, INT64_MAX));
    return detail::water::scheduled_weather(schedule, second);
}

ELEVATION_API Status record_deepest(const WaterSimulation& water, Samples<std::int32_t> deepest, Rect area) {
    ELEVATION_TRY(detail::water::require_between_steps(water.internal()));
    ELEVATION_TRY(detail::require_grid("deepest", deepest.cells(), water.size()));
    const Rect samples = detail::water::samples_of(water.depths(), area);
    for (std::int32_t y = samples.y0; y < samples.y1; ++y) {
        const std::int32_t* const depths = water.depths().cells().row(y);
        std::int32_t* const record = deepest.cells().row(y);
        for (std::int32_t x = samples.x0; x < samples.x1; ++x) {
            record[x] = detail::larger(record[x], depths[x]);
        }
    }
    return {};
}

ELEVATION_API Result<Rect> run_schedule(const WeatherSchedule& schedule, std::int64_t steps, WaterSimulation& water,
                                        Samples<std::int32_t> deepest, Workspace& workspace) {
    ELEVATION_TRY(detail::water::require_between_steps(water.internal()));
    ELEVATION_TRY(detail::water::require_schedule(schedule));
    ELEVATION_TRY(detail::require_in_range("steps", steps, 0, INT64_MAX));
    const auto record = [&](Rect area) { return deepest.empty() ? Status{} : record_deepest(water, deepest, area); };
    ELEVATION_TRY(record(everywhere));
    Rect moved{};
    for (std::int64_t i = 0; i < steps; ++i) {
        const std::int64_t second = water.steps_taken() * water.step_microseconds() / 1'000'000;
        ELEVATION_TRY(water.set_weather(detail::water::scheduled_weather(schedule, second)));
        const Result<Rect> tiles = water.step(workspace);
        ELEVATION_TRY(tiles);
        ELEVATION_TRY(record(*tiles));
        moved = moved.joined(*tiles);
    }
    return moved;
}

} // namespace elevation
