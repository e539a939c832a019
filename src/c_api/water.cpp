#include "water.hpp"
#include "arrays.hpp"

#include <elevation/water/seasons.hpp>

#include "maps.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_WATER_UNITS_PER_METRE == water_units_per_metre && ELV_MAX_WATER_DEPTH == max_water_depth &&
              ELV_MAX_WATER_LEVEL_MM == max_water_level_mm && ELV_MAX_WATERWORKS == max_waterworks);
static_assert(ELV_WATER_EXIT_EAST == water_exit::east && ELV_WATER_EXIT_NORTH == water_exit::north &&
              ELV_WATER_EXIT_WEST == water_exit::west && ELV_WATER_EXIT_SOUTH == water_exit::south &&
              ELV_WATER_EXIT_HOLES == water_exit::holes && ELV_WATER_EXIT_ALL == water_exit::all);
static_assert(WaterworkKind{ELV_WATERWORK_SPRING} == WaterworkKind::spring &&
              WaterworkKind{ELV_WATERWORK_INFLOW} == WaterworkKind::inflow &&
              WaterworkKind{ELV_WATERWORK_DRAIN} == WaterworkKind::drain &&
              WaterworkKind{ELV_WATERWORK_PUMP} == WaterworkKind::pump &&
              WaterworkKind{ELV_WATERWORK_WEIR} == WaterworkKind::weir &&
              WaterworkKind{ELV_WATERWORK_CULVERT} == WaterworkKind::culvert);

struct ScheduleForC {
    Buffer<Season> seasons;
    Buffer<Storm> storms;
    std::int32_t year_seconds = 0;
    Tide tide{};

    [[nodiscard]] WeatherSchedule view() const { return {seasons, year_seconds, tide, storms}; }
};

struct ElvWeatherSchedule : Handle<ScheduleForC> {};

namespace {

Result<WaterOptions> water_options_of(const ElvWaterOptions* options) {
    const Result<ElvWaterOptions> given = read_sized("options", options, elv_water_defaults);
    ELEVATION_TRY(given);
    WaterOptions wanted{.cell_size = unless_missing(given->cell_size),
                        .roughness_1000ths = given->roughness_1000ths,
                        .flow_depth = given->flow_depth};
    ELEVATION_TRY(detail::require_in_range("open", given->open, 0, ELV_WATER_EXIT_ALL));
    wanted.open = static_cast<std::uint8_t>(given->open);
    ELEVATION_TRY(detail::require_in_range("placement", given->placement, ELV_USUAL_PLACEMENT, ELV_AT_TILE_CENTRES));
    if (given->placement != ELV_USUAL_PLACEMENT) {
        wanted.placement = static_cast<Placement>(given->placement);
    }
    return wanted;
}

/// Of an `ElvWeather` or an `ElvSeason`.
template <class Given>
Weather weather_of(const Given& given) {
    return {given.rain_um_per_hour, given.evaporation_um_per_hour, given.inflow_percent,
            given.has_sea != 0 ? std::optional{given.sea_level_mm} : std::nullopt};
}

ElvWeather weather_for_c(const Weather& weather) {
    return {0,
            weather.rain_um_per_hour,
            weather.evaporation_um_per_hour,
            weather.inflow_percent,
            weather.sea_level_mm.has_value(),
            weather.sea_level_mm.value_or(0)};
}

Result<Waterwork> waterwork_of(const ElvWaterwork* work) {
    const Result<ElvWaterwork> given = read_sized("work", work, elv_waterwork_defaults);
    ELEVATION_TRY(given);
    Waterwork wanted{.at = tile_of(given->at),
                     .size = {given->columns, given->rows},
                     .to = tile_of(given->to),
                     .litres_per_second = given->litres_per_second,
                     .level_mm = given->has_level != 0 ? std::optional{given->level_mm} : std::nullopt,
                     .width_mm = given->width_mm,
                     .height_mm = given->height_mm,
                     .one_way = given->one_way != 0};
    ELEVATION_TRY(assign(wanted.kind, enumerator("kind", given->kind, WaterworkKind::culvert)));
    return wanted;
}

Result<ScheduleForC> schedule_of(const ElvWeatherScheduleOptions& given, Allocator allocator) {
    ScheduleForC schedule{{}, {}, given.year_seconds, {given.tide_amplitude_mm, given.tide_period_seconds}};
    const auto season_of = [](const ElvSeason& season) { return Season{season.second, weather_of(season)}; };
    const auto storm_of = [](const ElvStorm& storm) {
        return Storm{storm.start_second, storm.duration_seconds, storm.rain_um_per_hour, storm.inflow_percent,
                     storm.surge_mm};
    };
    ELEVATION_TRY(assign(schedule.seasons,
                         convert_all<Season>("seasons", given.seasons, given.season_count, allocator, season_of)));
    ELEVATION_TRY(
        assign(schedule.storms, convert_all<Storm>("storms", given.storms, given.storm_count, allocator, storm_of)));
    ELEVATION_TRY(weather_at(schedule.view(), 0));
    return schedule;
}

} // namespace

void elv_water_defaults(ElvWaterOptions* options, uint32_t size) {
    const WaterOptions usual;
    write_sized({size, ELV_USUAL_PLACEMENT, missing_height, usual.roughness_1000ths, usual.flow_depth, usual.open, 0},
                options, size);
}

ElvStatus elv_water_simulation_create(ElvContext* context, const ElvTerrain* terrain, const ElvWaterOptions* options,
                                      ElvWaterSimulation** out) {
    return attempt_on(context, surface_of(terrain), {{"out", out}}, [&](const Surface& surface) -> Status {
        const Result<WaterOptions> wanted = water_options_of(options);
        ELEVATION_TRY(wanted);
        return hand_over(*context, WaterSimulation::create(surface, *wanted, context->allocator), out);
    });
}

ElvStatus elv_water_simulation_create_for_map(ElvContext* context, const ElvMap* map, const ElvWaterOptions* options,
                                              ElvWaterSimulation** out) {
    return attempt_on(
        context, water_options_of(options), {{"map", map}, {"out", out}}, [&](const WaterOptions& wanted) {
            return hand_over(*context, WaterSimulation::create(map->value, wanted, context->allocator), out);
        });
}

void elv_water_simulation_destroy(ElvWaterSimulation* water) { destroy(water); }

ElvStatus elv_water_simulation_update(ElvContext* context, ElvWaterSimulation* water, const ElvTerrain* terrain,
                                      const ElvRect* dirty) {
    return attempt_on(context, surface_of(terrain), {{"water", water}},
                      [&](const Surface& surface) { return water->value.update(surface, rect_of(dirty)); });
}

void elv_weather_defaults(ElvWeather* weather, uint32_t size) { write_sized(weather_for_c({}), weather, size); }

ElvStatus elv_water_simulation_set_weather(ElvContext* context, ElvWaterSimulation* water, const ElvWeather* weather) {
    return attempt_on(context, read_sized("weather", weather, elv_weather_defaults),
                      {{"water", water}, {"weather", weather}},
                      [&](const ElvWeather& given) { return water->value.set_weather(weather_of(given)); });
}

ElvStatus elv_water_simulation_weather(ElvContext* context, const ElvWaterSimulation* water, ElvWeather* out,
                                       uint32_t size) {
    return attempt(context, {{"water", water}, {"out", out}},
                   [&] { return report_sized(weather_for_c(water->value.weather()), out, size); });
}

void elv_waterwork_defaults(ElvWaterwork* work, uint32_t size) {
    const Waterwork usual;
    write_sized({size,
                 ELV_WATERWORK_SPRING,
                 {},
                 usual.size.width,
                 usual.size.height,
                 {},
                 0,
                 0,
                 0,
                 usual.width_mm,
                 usual.height_mm,
                 0},
                work, size);
}

ElvStatus elv_water_simulation_add(ElvContext* context, ElvWaterSimulation* water, const ElvWaterwork* work,
                                   uint64_t* id) {
    return attempt_on(context, waterwork_of(work), {{"water", water}, {"work", work}},
                      [&](const Waterwork& wanted) -> Status {
                          const Result<WaterworkId> added = water->value.add(wanted);
                          ELEVATION_TRY(added);
                          if (id != nullptr) {
                              *id = static_cast<std::uint64_t>(*added);
                          }
                          return {};
                      });
}

ElvStatus elv_water_simulation_change(ElvContext* context, ElvWaterSimulation* water, uint64_t id,
                                      const ElvWaterwork* work) {
    return attempt_on(context, waterwork_of(work), {{"water", water}, {"work", work}},
                      [&](const Waterwork& wanted) { return water->value.change(WaterworkId{id}, wanted); });
}

ElvStatus elv_water_simulation_remove(ElvContext* context, ElvWaterSimulation* water, uint64_t id) {
    return attempt(context, {{"water", water}}, [&] { return water->value.remove(WaterworkId{id}); });
}

ElvStatus elv_water_simulation_litres_per_second(ElvContext* context, const ElvWaterSimulation* water,
                                                 const uint64_t* ids, size_t count, int64_t* out) {
    return answer_batch(context, {{"water", water}, array("ids", ids, count)}, count, out,
                        [&](std::size_t i) { return water->value.litres_per_second(WaterworkId{ids[i]}); });
}

ElvStatus elv_water_simulation_set_depths(ElvContext* context, ElvWaterSimulation* water, const ElvGrid* depths) {
    const bool in_metres = depths != nullptr && depths->type == ELV_TYPE_FLOAT;
    return attempt(context, {{"water", water}, {"depths", depths, in_metres ? ELV_TYPE_FLOAT : ELV_TYPE_INT32}}, [&] {
        return in_metres ? water->value.set_depths(water_samples<const float>(depths, water))
                         : water->value.set_depths(water_samples<const std::int32_t>(depths, water));
    });
}

ElvStatus elv_water_simulation_fill_to(ElvContext* context, ElvWaterSimulation* water, int32_t level_mm,
                                       const ElvRect* area) {
    return attempt(context, {{"water", water}}, [&] { return water->value.fill_to(level_mm, rect_of(area)); });
}

ElvStatus elv_water_simulation_settle(ElvContext* context, ElvWaterSimulation* water, int32_t steps) {
    return attempt(context, {{"water", water}}, [&] { return water->value.settle(context->workspace, steps); });
}

ElvStatus elv_water_simulation_step(ElvContext* context, ElvWaterSimulation* water, int64_t steps, ElvRect* moved) {
    return attempt(context, {{"water", water}},
                   [&] { return report(water->value.step(context->workspace, steps), moved); });
}

ElvStatus elv_water_simulation_begin_step(ElvContext* context, ElvWaterSimulation* water, int32_t most_bands,
                                          int32_t* bands) {
    return attempt(context, {{"water", water}, {"bands", bands}},
                   [&] { return assign(*bands, water->value.begin_step(most_bands)); });
}

ElvStatus elv_water_simulation_run_band(ElvContext* context, ElvWaterSimulation* water, int32_t band) {
    return attempt(context, {{"water", water}}, [&] { return water->value.run_band(band, context->workspace); });
}

ElvStatus elv_water_simulation_finish_step(ElvContext* context, ElvWaterSimulation* water, ElvRect* moved) {
    return attempt(context, {{"water", water}}, [&] { return report(water->value.finish_step(), moved); });
}

int64_t elv_water_simulation_steps_in(const ElvWaterSimulation* water, int32_t seconds) {
    return water == nullptr ? 0 : water->value.steps_in(seconds);
}

ElvStatus elv_water_simulation_info(ElvContext* context, const ElvWaterSimulation* water, ElvWaterInfo* out,
                                    uint32_t size) {
    return attempt(context, {{"water", water}, {"out", out}}, [&] {
        const WaterSimulation& now = water->value;
        return report_sized({size, static_cast<std::int32_t>(now.bed().placement()), now.cell_size(),
                             now.step_microseconds(), now.steps_taken(), view_of(now.depths().cells()),
                             view_of(now.bed().cells())},
                            out, size);
    });
}

ElvStatus elv_water_simulation_has_ground(ElvContext* context, const ElvWaterSimulation* water, const ElvTile* samples,
                                          size_t count, uint8_t* out) {
    return answer_batch(context, {{"water", water}, array("samples", samples, count)}, count, out,
                        [&](std::size_t i) { return water->value.has_ground(tile_of(samples[i])); });
}

ElvStatus elv_water_simulation_currents_at(ElvContext* context, const ElvWaterSimulation* water, const ElvTile* samples,
                                           size_t count, ElvWaterCurrent* out) {
    return answer_batch(context, {{"water", water}, array("samples", samples, count)}, count, out, [&](std::size_t i) {
        const WaterCurrent current = water->value.current_at(tile_of(samples[i]));
        return ElvWaterCurrent{current.east_mm_per_second, current.north_mm_per_second};
    });
}

ElvStatus elv_water_simulation_ledger(ElvContext* context, const ElvWaterSimulation* water, ElvWaterLedger* out,
                                      uint32_t size) {
    return attempt(context, {{"water", water}, {"out", out}}, [&] {
        const WaterLedger& ledger = water->value.ledger();
        return report_sized({size, 0, ledger.placed, ledger.rained, ledger.sprung, ledger.entered, ledger.evaporated,
                             ledger.drained, ledger.left, ledger.balance()},
                            out, size);
    });
}

int64_t elv_water_simulation_volume(const ElvWaterSimulation* water) {
    return water == nullptr ? 0 : water->value.volume();
}

uint64_t elv_water_simulation_hash(const ElvWaterSimulation* water) {
    return water == nullptr ? 0 : water->value.hash();
}

ElvStatus elv_water_simulation_save(ElvContext* context, const ElvWaterSimulation* water, ElvBytes** out) {
    return attempt(context, {{"water", water}, {"out", out}},
                   [&] { return hand_over(*context, water->value.save(context->allocator), out); });
}

ElvStatus elv_water_simulation_restore(ElvContext* context, const void* bytes, size_t count, int32_t width,
                                       int32_t height, ElvWaterSimulation** out) {
    return attempt(context, {array("bytes", bytes, count), {"out", out}}, [&] {
        return hand_over(*context,
                         WaterSimulation::restore(bytes_of(bytes, count), {width, height}, context->allocator), out);
    });
}

void elv_weather_schedule_defaults(ElvWeatherScheduleOptions* options, uint32_t size) {
    const WeatherSchedule usual;
    write_sized({size, usual.year_seconds, usual.tide.amplitude_mm, usual.tide.period_seconds, nullptr, 0, nullptr, 0},
                options, size);
}

ElvStatus elv_weather_schedule_create(ElvContext* context, const ElvWeatherScheduleOptions* options,
                                      ElvWeatherSchedule** out) {
    return attempt_on(context, read_sized("options", options, elv_weather_schedule_defaults),
                      {{"options", options}, {"out", out}}, [&](const ElvWeatherScheduleOptions& given) {
                          return hand_over(*context, schedule_of(given, context->allocator), out);
                      });
}

void elv_weather_schedule_destroy(ElvWeatherSchedule* schedule) { destroy(schedule); }

ElvStatus elv_weather_at(ElvContext* context, const ElvWeatherSchedule* schedule, int64_t second, ElvWeather* out,
                         uint32_t size) {
    return attempt(context, {{"schedule", schedule}, {"out", out}}, [&]() -> Status {
        const Result<Weather> weather = weather_at(schedule->value.view(), second);
        ELEVATION_TRY(weather);
        return report_sized(weather_for_c(*weather), out, size);
    });
}

ElvStatus elv_record_deepest(ElvContext* context, const ElvWaterSimulation* water, const ElvGrid* deepest,
                             const ElvRect* area) {
    return attempt(context, {{"water", water}, {"deepest", deepest, ELV_TYPE_INT32}}, [&] {
        return record_deepest(water->value, water_samples<std::int32_t>(deepest, water), rect_of(area));
    });
}

ElvStatus elv_run_schedule(ElvContext* context, const ElvWeatherSchedule* schedule, int64_t steps,
                           ElvWaterSimulation* water, const ElvGrid* deepest, ElvRect* moved) {
    return attempt(context, {{"schedule", schedule}, {"water", water}, {"deepest", or_absent(deepest), ELV_TYPE_INT32}},
                   [&] {
                       return report(run_schedule(schedule->value.view(), steps, water->value,
                                                  water_samples<std::int32_t>(deepest, water), context->workspace),
                                     moved);
                   });
}
