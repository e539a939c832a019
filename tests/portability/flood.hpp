#pragma once

#include <elevation/elevation.hpp>
#if !defined(ELEVATION_SINGLE_HEADER)
#include <elevation/detail/base/digest.hpp>
#endif

namespace elevation::test {

/// A tide and a storm over hills and cliffs, with every kind of waterwork, an edit, bands and pollution.
inline Result<std::uint64_t> hash_flood(Workspace& workspace) {
    Result<Map> map = generate({.seed = 2026, .width = 53, .height = 48}, workspace);
    ELEVATION_TRY(map);
    ELEVATION_TRY(map->add_layers({.smooth = true, .holes = true}));
    ELEVATION_TRY(generate_smooth({.seed = 5, .amplitude_256ths = 128, .feature_size = 12}, map->smooth, workspace));
    Result<WaterSimulation> water = WaterSimulation::create(*map, {.cell_size = 7.5});
    ELEVATION_TRY(water);
    for (const Waterwork& work : std::initializer_list<Waterwork>{
             {.at = {25, 22}, .litres_per_second = 30'000},
             {.kind = WaterworkKind::inflow, .at = {0, 20}, .size = {1, 4}, .litres_per_second = 12'000},
             {.kind = WaterworkKind::drain, .at = {27, 22}, .size = {2, 2}, .litres_per_second = 900},
             {.kind = WaterworkKind::pump, .at = {24, 22}, .to = {40, 40}, .litres_per_second = 2000},
             {.kind = WaterworkKind::weir, .at = {25, 23}, .to = {25, 30}, .width_mm = 3000},
             {.kind = WaterworkKind::culvert, .at = {25, 21}, .to = {25, 12}}}) {
        ELEVATION_TRY(water->add(work));
    }
    const Season season{.weather = {.evaporation_um_per_hour = 900, .sea_level_mm = 1500}};
    const Storm storm{.duration_seconds = 80, .rain_um_per_hour = 900'000, .inflow_percent = 400, .surge_mm = 2500};
    const WeatherSchedule schedule{.seasons = {&season, 1}, .tide = {700, 50}, .storms = {&storm, 1}};
    ELEVATION_TRY(water->set_weather(season.weather));
    ELEVATION_TRY(water->settle(workspace, 20));
    Result<PollutionSimulation> pollution = PollutionSimulation::create(*water);
    ELEVATION_TRY(pollution);
    const Outfall outfall{{25, 22}, 5'000'000};
    for (std::int32_t round = 0; round < 20; ++round) {
        ELEVATION_TRY(run_schedule(schedule, 9, *water, {}, workspace));
        map->holes[{2 * round, 25}] = 1;
        ELEVATION_TRY(water->update(map->surface(), Rect::at({2 * round, 25})));
        const Result<std::int32_t> bands = water->begin_step(3);
        ELEVATION_TRY(bands);
        for (std::int32_t band = *bands; band-- > 0;) {
            ELEVATION_TRY(water->run_band(band, workspace));
        }
        ELEVATION_TRY(water->finish_step());
        ELEVATION_TRY(pollution->follow(*water, {&outfall, 1}));
    }
    const Result<Buffer<std::byte>> saved = pollution->save();
    ELEVATION_TRY(saved);
    return water->hash() ^ detail::Digest::of(*saved);
}

} // namespace elevation::test
