#include "waters.hpp"

#include <cmath>
#include <thread>

namespace elevation::test {
namespace {

/// The step on a walled map, with every face found from the same old state, and nothing asleep.
class PlainWater {
public:
    explicit PlainWater(const WaterSimulation& water)
        : law_(water.internal().law), bed_(must(Layer<std::int32_t>::copy_of(water.bed().cells()))),
          depth_(must(Layer<std::int32_t>::copy_of(water.depths().cells()))),
          speeds_{must(Layer<std::int32_t>::create(water.size())), must(Layer<std::int32_t>::create(water.size()))} {}

    [[nodiscard]] Grid<const std::int32_t> depths() const { return depth_; }

    void step() {
        Layer<std::int32_t> next = must(Layer<std::int32_t>::copy_of(depth_));
        for (std::int32_t y = 0; y < depth_.size().height; ++y) {
            for (std::int32_t x = 0; x < depth_.size().width; ++x) {
                for (std::int32_t axis = 0; axis < 2; ++axis) {
                    if (const Tile other{x + 1 - axis, y + axis}; depth_.size().contains(other)) {
                        const std::int32_t volume = cross({x, y}, other, speeds_[axis][{x, y}]);
                        next[{x, y}] -= volume;
                        next[other] += volume;
                    }
                }
            }
        }
        depth_ = std::move(next);
    }

private:
    static constexpr std::int64_t octave = 1 << 23;

    static std::int64_t log_of(std::int64_t value) { return std::bit_cast<std::int32_t>(static_cast<float>(value)); }

    static std::int64_t exp_of(std::int64_t log) {
        return log < 0 ? 0 : static_cast<std::int64_t>(std::bit_cast<float>(static_cast<std::int32_t>(log)));
    }

    std::int32_t cross(Tile a, Tile b, std::int32_t& speed) const {
        const std::int64_t fall = bed_[a] + depth_[a] - bed_[b] - depth_[b];
        const std::int64_t pushed = speed + fall;
        const Tile upstream = pushed < 0 ? b : a;
        const std::int64_t depth =
            std::clamp(bed_[upstream] + depth_[upstream] - std::max(bed_[a], bed_[b]), 0, law_.most);
        const std::int64_t ease = log_of(depth) / 65536 * 43691 / 65536 * 65536 - law_.log_roughness;
        const std::int64_t was = std::abs(speed);
        const std::int64_t friction = std::min(2 * (log_of(was) - ease), 2 * ease - 4 * octave);
        const std::int64_t climb = std::max<std::int64_t>(was - std::abs(pushed), 0) * (pushed * speed > 0 ? 1 : 0);
        const std::int64_t drop = climb > 0 ? 0 : std::min<std::int64_t>(std::abs(fall), (1 << 24) - 1);
        const std::int64_t limit = std::max(ease + log_of(drop) / 2, 2 * ease - 2 * octave);
        const std::int64_t loss = exp_of(friction) + std::max<std::int64_t>(climb, law_.least_friction);
        const std::int64_t next =
            std::clamp<std::int64_t>(std::abs(pushed) - loss, 0, exp_of(std::min(limit, log_of(law_.most - 1))));
        const std::int64_t volume = (next >> law_.speed_shift) * (depth >> law_.depth_shift) >> law_.product_shift;
        speed = static_cast<std::int32_t>(pushed < 0 ? -next : next);
        return static_cast<std::int32_t>(pushed < 0 ? -volume : volume);
    }

    detail::WaterLaw law_;
    Layer<std::int32_t> bed_;
    Layer<std::int32_t> depth_;
    Layer<std::int32_t> speeds_[2];
};

/// Rough ground up to `relief` metres, and a few columns of water up to `deepest`.
WaterSimulation splashes(std::uint64_t seed, Size samples, double relief, double deepest, const WaterOptions& options) {
    Random random{seed};
    const auto share = [&random] { return random.below(10'001) / 10'000.0; };
    const Map map = heightmap_of(samples, 5, [&](std::int32_t, std::int32_t) { return relief * (2 * share() - 1); });
    WaterSimulation water = must(WaterSimulation::create(map, options));
    CornerLayer<float> depths = must(CornerLayer<float>::create(samples));
    for (std::size_t i = 0; i <= samples.area() / 60; ++i) {
        depths[{random.below(samples.width), random.below(samples.height)}] = static_cast<float>(deepest * share());
    }
    must(water.set_depths(depths));
    return water;
}

std::int32_t shallowest(const WaterSimulation& water) {
    const Layer<std::int32_t> depths = must(Layer<std::int32_t>::copy_of(water.depths().cells()));
    return *std::min_element(depths.cells().begin(), depths.cells().end());
}

/// Open and holed, under every kind of weather and waterwork.
WaterSimulation busy_water(Size samples, std::int32_t rain) {
    Map map = sloping_valley(samples);
    map.smooth[{samples.width - 3, samples.height / 2}] = missing_height;
    WaterSimulation water = must(WaterSimulation::create(map));
    add_every_work(water);
    must(water.set_weather({.rain_um_per_hour = rain, .evaporation_um_per_hour = 3000, .sea_level_mm = 900}));
    return water;
}

} // namespace

TEST_CASE("every back end moves water as the plain step does, though it skips what sleeps") {
    std::uint64_t seed = 0;
    for (const Size size :
         {Size{2, 2}, Size{14, 3}, Size{15, 9}, Size{16, 5}, Size{47, 12}, Size{3, 40}, Size{1060, 2}}) {
        const WaterOptions options{.roughness_1000ths = seed % 2 == 0 ? 35 : 2, .flow_depth = 2 << seed % 6, .open = 0};
        const auto start = [&] { return splashes(seed, size, seed % 3 == 0 ? 0.02 : 1.5, 30, options); };
        PlainWater plain{start()};
        for (std::int32_t step = 0; step < 60; ++step) {
            plain.step();
        }
        for (Workspace& workspace : every_backend()) {
            WaterSimulation water = start();
            must(water.step(workspace, 60));
            CHECK(difference(water.depths().cells(), plain.depths()) == same);
        }
        ++seed;
    }
}

TEST_CASE("every back end moves a sea as the plain step does, on either side of the depth that flows") {
    for (const WaterOptions& options : {WaterOptions{.roughness_1000ths = 35, .flow_depth = 2, .open = 0},
                                        WaterOptions{.roughness_1000ths = 1000, .flow_depth = 2, .open = 0},
                                        WaterOptions{.roughness_1000ths = 35, .flow_depth = 8, .open = 0},
                                        WaterOptions{.roughness_1000ths = 35, .flow_depth = 16, .open = 0}}) {
        for (const std::int32_t level_percent : {105, 150, 220, 2000}) {
            CAPTURE(options.roughness_1000ths, options.flow_depth, level_percent);
            const auto start = [&] {
                WaterSimulation water =
                    splashes(7, {70, 6}, 0.3 * options.flow_depth, 30 * options.flow_depth, options);
                must(water.fill_to(10 * level_percent * options.flow_depth));
                return water;
            };
            PlainWater plain{start()};
            for (std::int32_t step = 0; step < 30; ++step) {
                plain.step();
            }
            for (Workspace& workspace : every_backend()) {
                WaterSimulation water = start();
                must(water.step(workspace, 30));
                CHECK(difference(water.depths().cells(), plain.depths()) == same);
            }
        }
    }
}

TEST_CASE("the quick way through deep water changes no result at an edge, open or closed") {
    for (const std::int32_t width : {13, 14, 15, 16, 30, 145}) {
        for (const std::int32_t open : {0, 1, 4, 5, 10, 15}) {
            CAPTURE(width, open);
            const auto start = [&] {
                WaterSimulation water =
                    splashes(3, {width, 5}, 1, 20, {.flow_depth = 2, .open = static_cast<std::uint8_t>(open)});
                must(water.add({.kind = WaterworkKind::inflow, .at = {width - 1, 3}, .litres_per_second = 9000}));
                must(water.set_weather({.sea_level_mm = 7000}));
                must(water.fill_to(9000));
                return water;
            };
            Workspace plain;
            WaterSimulation never_deep = start();
            std::ranges::fill(never_deep.internal().column_deep, INT32_MAX);
            must(never_deep.step(plain, 80));
            for (Workspace& workspace : every_backend()) {
                WaterSimulation water = start();
                must(water.step(workspace, 80));
                CHECK(water.hash() == never_deep.hash());
            }
        }
    }
}

TEST_CASE("sleep changes no result, with edges, holes, weather and waterworks") {
    Workspace workspace;
    WaterSimulation water = busy_water({70, 25}, 0);
    WaterSimulation woken = busy_water({70, 25}, 0);
    const Map same_ground = [] {
        Map map = sloping_valley({70, 25});
        map.smooth[{67, 12}] = missing_height;
        return map;
    }();
    for (std::int32_t step = 0; step < 600; ++step) {
        must(woken.update(same_ground.surface(), everywhere));
        must(woken.step(workspace));
        must(water.step(workspace));
    }
    CHECK(water.ledger().entered > 0);
    CHECK(water.hash() == woken.hash());
}

TEST_CASE("any split into bands, in any order, gives one answer on every back end") {
    Workspace plain;
    WaterSimulation whole = busy_water({37, 130}, 20'000);
    must(whole.step(plain, 200));
    for (Workspace& workspace : every_backend()) {
        WaterSimulation water = busy_water({37, 130}, 20'000);
        for (std::int32_t step = 0; step < 200; ++step) {
            const std::int32_t bands = must(water.begin_step(1 + step % 11));
            REQUIRE(bands == std::min(1 + step % 11, 8));
            for (std::int32_t band = 0; band < bands; ++band) {
                must(water.run_band(step % 2 == 0 ? band : bands - 1 - band, workspace));
            }
            must(water.finish_step());
        }
        CHECK(water.hash() == whole.hash());
    }
}

TEST_CASE("bands run side by side") {
    Workspace first;
    Workspace second;
    WaterSimulation whole = busy_water({200, 64}, 500'000);
    WaterSimulation water = busy_water({200, 64}, 500'000);
    must(whole.step(first, 30));
    for (std::int32_t step = 0; step < 30; ++step) {
        REQUIRE(must(water.begin_step(2)) == 2);
        std::thread other{[&] { static_cast<void>(water.run_band(1, second)); }};
        const Status ran = water.run_band(0, first);
        other.join();
        must(ran);
        must(water.finish_step());
    }
    CHECK(water.hash() == whole.hash());
}

TEST_CASE("a step in bands refuses calls out of turn") {
    Workspace workspace;
    WaterSimulation water = busy_water({20, 40}, 0);
    CHECK(fails(water.run_band(0, workspace), ErrorCode::invalid_argument, "call begin_step"));
    CHECK(fails(water.finish_step(), ErrorCode::invalid_argument, "call begin_step"));
    CHECK(fails(water.begin_step(0), ErrorCode::invalid_argument, "bands is 0"));
    REQUIRE(must(water.begin_step(2)) == 2);
    CHECK(fails(water.set_weather({}), ErrorCode::busy, "finish_step"));
    CHECK(fails(water.save(), ErrorCode::busy, "finish_step"));
    CHECK(fails(water.run_band(2, workspace), ErrorCode::invalid_argument, "band is 2"));
    must(water.run_band(0, workspace));
    CHECK(fails(water.run_band(0, workspace), ErrorCode::invalid_argument, "already run"));
    CHECK(fails(water.finish_step(), ErrorCode::busy, "band 1 of 2 has not run"));
    must(water.run_band(1, workspace));
    must(water.finish_step());
    CHECK(water.steps_taken() == 1);
}

TEST_CASE("volume balances exactly over 100,000 steps with every source and sink") {
    Workspace workspace;
    WaterSimulation water = busy_water({13, 7}, 0);
    must(water.fill_to(1200));
    for (std::int32_t round = 0; round < 100; ++round) {
        must(water.set_weather({.rain_um_per_hour = round % 7 * 9000,
                                .evaporation_um_per_hour = round % 3 * 5000,
                                .inflow_percent = round % 5 * 80,
                                .sea_level_mm = round % 4 * 700}));
        must(water.step(workspace, 1000));
        REQUIRE(water.volume() == water.ledger().balance());
        REQUIRE(shallowest(water) >= 0);
    }
    const WaterLedger& ledger = water.ledger();
    CHECK(water.steps_taken() == 100'000);
    CHECK(std::min({ledger.placed, ledger.rained, ledger.sprung, ledger.entered, ledger.evaporated, ledger.drained,
                    ledger.left}) > 0);
}

TEST_CASE("water is stable at any depth and slope, and comes to rest") {
    std::uint64_t seed = 0;
    for (const double relief : {0.0, 3.0, 12'000.0}) {
        for (const double deepest : {0.05, 40.0, 4000.0}) {
            for (const std::int32_t flow_depth : {2, 8, 64}) {
                CAPTURE(relief, deepest, flow_depth);
                WaterSimulation water =
                    splashes(++seed, {12, 9}, relief, deepest, {.flow_depth = flow_depth, .open = 0});
                const std::int64_t volume = water.volume();
                CHECK(comes_to_rest(water, 200'000));
                CHECK(water.volume() == volume);
                CHECK(shallowest(water) >= 0);
            }
        }
    }
}

TEST_CASE("a step's rectangle holds every tile whose water changed") {
    Workspace workspace;
    WaterSimulation water = must(WaterSimulation::create(sloping_valley({90, 41})));
    must(water.add({.at = {30, 30}, .litres_per_second = 2000}));
    for (std::int32_t step = 0; step < 150; ++step) {
        Layer<std::int32_t> before = must(Layer<std::int32_t>::copy_of(water.depths().cells()));
        const Rect moved = must(water.step(workspace));
        REQUIRE(moved.size().area() < 1200);
        for (std::int32_t y = moved.y0 + 1; y < moved.y1; ++y) {
            std::copy_n(&water.depths().cells()[{moved.x0 + 1, y}], moved.size().width - 1, &before[{moved.x0 + 1, y}]);
        }
        for (std::int32_t y = 0; y < 41; ++y) {
            REQUIRE(std::memcmp(before.grid().row(y), water.depths().cells().row(y), 90 * sizeof(std::int32_t)) == 0);
        }
    }
}

TEST_CASE("a wide sheet and a sea come to rest, with the rectangles that a restored copy gives") {
    Workspace workspace;
    for (const std::int32_t level_mm : {400, 9000}) {
        WaterSimulation water = splashes(5, {50, 6}, 0.3, 5, {.flow_depth = 2, .open = 0});
        must(water.fill_to(level_mm));
        must(water.fill_to(level_mm + 500, {0, 0, 49, 1}));
        for (Rect moved = everywhere; !moved.empty();) {
            REQUIRE(water.steps_taken() < 50'000);
            WaterSimulation copy = must(WaterSimulation::restore(must(water.save()), {49, 5}));
            moved = must(water.step(workspace));
            REQUIRE(must(copy.step(workspace)) == moved);
            REQUIRE(copy.hash() == water.hash());
        }
        CHECK(water.steps_taken() > 100);
    }
}

TEST_CASE("water takes under 24 bytes a sample, and a step allocates nothing") {
    CountingAllocator counter;
    const Map map = level_ground({257, 257}, 10);
    WaterSimulation water = must(WaterSimulation::create(map, {}, counter.hook()));
    CHECK(counter.peak_bytes < 21 * water.size().area());
    add_every_work(water);
    Workspace workspace{counter.hook()};
    counter.refuse_after = counter.allocations;
    must(water.step(workspace, 10));
    must(water.update(map.surface(), {3, 3, 9, 9}));
    CHECK(fails(water.settle(workspace), ErrorCode::out_of_memory, "no memory"));
    CHECK(fails(WaterSimulation::create(map, {}, counter.hook()), ErrorCode::out_of_memory, "no memory"));
}

} // namespace elevation::test
