#include <elevation/detail/base/digest.hpp>
#include <elevation/water/pollution.hpp>
#include <elevation/water/seasons.hpp>

#include "support/files.hpp"
#include "waters.hpp"

#include <cmath>

namespace elevation::test {
namespace {

std::int64_t sum_of(Samples<const std::int32_t> amounts) {
    std::int64_t sum = 0;
    for (std::int32_t y = 0; y < amounts.size().height; ++y) {
        for (std::int32_t x = 0; x < amounts.size().width; ++x) {
            sum += amounts.cells()[{x, y}];
        }
    }
    return sum;
}

/// What the fixtures hold.
struct SavedGame {
    WaterSimulation water;
    PollutionSimulation pollution;

    void play(std::int32_t steps) {
        Workspace workspace;
        const Outfall outfall{{5, 3}, 70'000};
        must(water.step(workspace, steps));
        must(pollution.follow(water, {&outfall, 1}));
    }
};

SavedGame game_to_save() {
    Map map =
        heightmap_of({13, 8}, 100, [](std::int32_t x, std::int32_t y) { return (12 - x + 2 * std::abs(y - 3)) / 8.0; });
    map.smooth[{9, 5}] = missing_height;
    SavedGame game{must(WaterSimulation::create(map)), {}};
    must(game.water.remove(must(game.water.add({}))));
    add_every_work(game.water);
    must(game.water.set_weather({.rain_um_per_hour = 5000, .evaporation_um_per_hour = 300, .sea_level_mm = 400}));
    game.pollution = must(PollutionSimulation::create(game.water));
    game.play(50);
    return game;
}

std::vector<std::byte> resealed(std::vector<std::byte> bytes, std::size_t offset, std::int32_t value) {
    detail::write_number(&bytes[offset], value);
    detail::write_number(&bytes[bytes.size() - 8], detail::Digest::of(std::span{bytes}.first(bytes.size() - 8)));
    return bytes;
}

} // namespace

TEST_CASE("seasons blend into each other, and come round again") {
    const Season seasons[]{{100, {.rain_um_per_hour = 1000, .inflow_percent = 300, .sea_level_mm = -50}},
                           {300, {.evaporation_um_per_hour = 400, .sea_level_mm = 50}}};
    const Weather between{500, 200, 200, 0};
    CHECK(must(weather_at({seasons}, 0)) == seasons[0].weather);
    CHECK(must(weather_at({seasons}, 200)) == between);
    CHECK(must(weather_at({seasons}, 9999)) == seasons[1].weather);
    CHECK(must(weather_at({seasons, 1000}, 5700)) == between);
    CHECK(must(weather_at({seasons, 1000}, 7020)).rain_um_per_hour == 900);
}

TEST_CASE("a tide is a sine, and a storm peaks half way through") {
    const Season season{.weather = {.rain_um_per_hour = 10, .sea_level_mm = 500}};
    for (std::int32_t second = 0; second < 2000; second += 37) {
        const Weather weather = must(weather_at({.seasons = {&season, 1}, .tide = {2000, 1000}}, second));
        CHECK(std::abs(weather.sea_level_mm.value_or(0) - 500 - 2000 * std::sin(second * 6.283185 / 1000)) < 5);
    }
    const Storm storm{.start_second = 100,
                      .duration_seconds = 400,
                      .rain_um_per_hour = 8000,
                      .inflow_percent = 200,
                      .surge_mm = 3000};
    const WeatherSchedule schedule{.seasons = {&season, 1}, .storms = {&storm, 1}};
    CHECK(must(weather_at(schedule, 100)) == season.weather);
    CHECK(must(weather_at(schedule, 200)) == Weather{4010, 0, 200, 2000});
    CHECK(must(weather_at(schedule, 300)) == Weather{8010, 0, 300, 3500});
    CHECK(must(weather_at(schedule, 500)) == season.weather);
}

TEST_CASE("a schedule that makes no sense is refused") {
    const Season backward[]{{5, {}}, {5, {}}};
    const Season half_a_sea[]{{0, {}}, {9, {.sea_level_mm = 0}}};
    const Storm storm{.rain_um_per_hour = -3};
    CHECK(fails(weather_at({}, 0), ErrorCode::invalid_argument, "at least one season"));
    CHECK(fails(weather_at({backward}, 0), ErrorCode::invalid_argument, "season 1: second is 5"));
    CHECK(fails(weather_at({half_a_sea}, 0), ErrorCode::invalid_argument, "every season, or in none"));
    CHECK(fails(weather_at({.seasons = {backward, 1}, .tide = {100}}, 0), ErrorCode::invalid_argument, "needs a sea"));
    CHECK(fails(weather_at({.seasons = {backward, 1}, .storms = {&storm, 1}}, 0), ErrorCode::invalid_argument,
                "storm 0: rain_um_per_hour is -3"));
}

TEST_CASE("the risk map keeps the deepest water of a surge that has gone") {
    Workspace workspace;
    const Season season{.weather = {.sea_level_mm = 300}};
    const Storm storm{.duration_seconds = 3000, .surge_mm = 1500};
    const WeatherSchedule schedule{.seasons = {&season, 1}, .storms = {&storm, 1}};
    WaterSimulation water = must(WaterSimulation::create(sloping_valley({40, 9})));
    WaterSimulation watched = must(WaterSimulation::create(sloping_valley({40, 9})));
    CornerLayer<std::int32_t> deepest = must(CornerLayer<std::int32_t>::create(water.size()));
    CornerLayer<std::int32_t> expected = must(CornerLayer<std::int32_t>::create(water.size()));
    must(run_schedule(schedule, 7000, water, deepest, workspace));
    for (std::int32_t step = 0; step < 7000; ++step) {
        must(run_schedule(schedule, 1, watched, {}, workspace));
        must(record_deepest(watched, expected));
    }
    CHECK(difference(deepest.grid(), expected.grid()) == same);
    CHECK(std::abs(1.0 * deepest[{30, 4}] / water_units_per_metre - 0.8) < 0.05);
    CHECK(metres_deep(water, {30, 4}) < 0.01);
    CHECK(deepest[{15, 4}] == 0);
}

TEST_CASE("pollution goes downstream, diluted by the river, and all of it is accounted for") {
    Workspace workspace;
    WaterSimulation water = must(WaterSimulation::create(sloping_valley({40, 5})));
    must(water.add({.kind = WaterworkKind::inflow, .at = {0, 2}, .litres_per_second = 2000}));
    must(water.add({.kind = WaterworkKind::pump, .at = {20, 2}, .to = {30, 4}, .litres_per_second = 300}));
    must(water.add({.kind = WaterworkKind::drain, .at = {25, 2}, .litres_per_second = 300}));
    must(water.settle(workspace, 2000));
    PollutionSimulation pollution = must(PollutionSimulation::create(water));
    const Outfall outfall{{10, 2}, 50'000};
    Rect changed{};
    for (std::int32_t round = 0; round < 500; ++round) {
        must(water.step(workspace, 4));
        changed = must(pollution.follow(water, {&outfall, 1}));
    }
    CHECK(changed == Rect{9, 1, 39, 4});
    CHECK(pollution.concentration_at(water, {9, 2}) == 0);
    CHECK(std::abs(pollution.concentration_at(water, {15, 2}) - 25'000) < 500);
    CHECK(std::abs(pollution.concentration_at(water, {30, 3}) - 25'000) < 5000);
    CHECK(pollution.in_ground().cells()[{15, 2}] > 0);
    CHECK(std::abs(static_cast<double>(pollution.ledger().released) - 50'000 * seconds_run(water)) <= 1);
    CHECK(pollution.ledger().left > 0);
    CHECK(sum_of(pollution.in_water()) + sum_of(pollution.in_ground()) == pollution.ledger().balance());
}

TEST_CASE("pollution lingers in dry ground, halves on time, and leaches into a flood") {
    Workspace workspace;
    WaterSimulation water = must(WaterSimulation::create(level_ground({5, 5}, 100), {.open = 0}));
    PollutionSimulation pollution = must(PollutionSimulation::create(water, {.decay_seconds = 7200}));
    const auto wait = [&](std::int32_t seconds, std::int32_t rate) {
        const Outfall outfall{{2, 2}, rate};
        must(water.step(workspace, water.steps_in(seconds)));
        must(pollution.follow(water, {&outfall, 1}));
        return static_cast<double>(pollution.in_ground().cells()[{2, 2}]);
    };
    wait(30, 1'000'000);
    const double spilt = wait(60, 0);
    CHECK(std::abs(wait(7200, 0) / spilt - 0.5) < 0.01);
    CHECK(sum_of(pollution.in_water()) == 0);
    must(water.fill_to(100));
    wait(600, 0);
    CHECK(pollution.concentration_at(water, {2, 2}) > 0);

    const Outfall off_map{{5, 0}, 1};
    CHECK(fails(pollution.follow(water, {&off_map, 1}), ErrorCode::invalid_argument, "off the map"));
    CHECK(fails(PollutionSimulation::create(water, {.soak_seconds = -1}), ErrorCode::invalid_argument,
                "soak_seconds is -1"));
    CHECK(fails(PollutionSimulation{}.follow(water), ErrorCode::invalid_argument, "PollutionSimulation::create"));
}

TEST_CASE("saved water and pollution open whole, and play on as if they had never stopped") {
    SavedGame game = game_to_save();
    const std::vector<std::byte> water = file_bytes(fixture("game.water"));
    const std::vector<std::byte> pollution = file_bytes(fixture("game.pollution"));
    CHECK(std::ranges::equal(must(game.water.save()), water));
    CHECK(std::ranges::equal(must(game.pollution.save()), pollution));

    SavedGame restored{must(WaterSimulation::restore(water, {12, 7})), {}};
    restored.pollution = must(PollutionSimulation::restore(pollution, restored.water));
    CHECK((restored.water.cell_size() == 100 && restored.water.steps_taken() == 50));
    CHECK((restored.water.weather().rain_um_per_hour == 5000 && restored.water.weather().sea_level_mm == 400));
    CHECK(restored.water.ledger() == WaterLedger{0, 2575, 14'795, 49'835, 98, 123, 1});
    CHECK((restored.water.depths().cells()[{5, 3}] == 4467 && restored.water.volume() == 66'983));
    CHECK(restored.pollution.ledger() == PollutionLedger{19'757'181, 2, 286'660});
    CHECK(restored.pollution.in_water().cells()[{5, 3}] == 14'510'391);
    CHECK(restored.pollution.in_ground().cells()[{5, 3}] == 85'212);
    for (SavedGame* const playing : {&game, &restored}) {
        playing->play(300);
    }
    CHECK(must(restored.water.add({})) == must(game.water.add({})));
    CHECK(restored.water.hash() == game.water.hash());
    CHECK(std::ranges::equal(must(restored.pollution.save()), must(game.pollution.save())));
}

TEST_CASE("a damaged save is refused") {
    const std::vector<std::byte> saved = file_bytes(fixture("game.water"));
    const auto damaged = [](std::span<const std::byte> bytes, std::string_view words) {
        return fails(WaterSimulation::restore(bytes, {12, 7}), ErrorCode::corrupt, words);
    };
    std::vector<std::byte> flipped = saved;
    flipped[900] ^= std::byte{4};
    constexpr std::size_t beds = 20 + 22 + 88 + 6 * 58;
    CHECK(damaged({}, "not a saved water"));
    CHECK(damaged(flipped, "checksum"));
    CHECK(damaged(std::span{saved}.first(500), "cut short"));
    CHECK(damaged(resealed(saved, 38, 7), "length"));
    CHECK(damaged(resealed(saved, 42, -1), "rain_um_per_hour is -1"));
    CHECK(damaged(resealed(saved, beds - 6 * 58, 2), "was removed"));
    CHECK(damaged(resealed(saved, beds, INT32_MAX), "a bed is"));
    CHECK(damaged(resealed(saved, beds + 4 * 13 * 8, -1), "a depth is -1"));
    CHECK(damaged(resealed(saved, beds + 4 * 13 * 8, 1 << 20), "does not balance"));
    CHECK(damaged(resealed(saved, saved.size() - 12, INT32_MIN), "a speed is"));
    CHECK(fails(WaterSimulation::restore(resealed(saved, 8, 2), {12, 7}), ErrorCode::unsupported, "version 2"));
    CHECK(fails(WaterSimulation::restore(saved, {7, 12}), ErrorCode::size_mismatch, "12 x 7"));

    const WaterSimulation water = must(WaterSimulation::restore(saved, {12, 7}));
    CHECK(fails(PollutionSimulation::restore(saved, water), ErrorCode::corrupt, "not a saved pollution"));
    CHECK(fails(PollutionSimulation::restore(resealed(file_bytes(fixture("game.pollution")), 64, 99), water),
                ErrorCode::corrupt, "does not balance"));
}

} // namespace elevation::test
