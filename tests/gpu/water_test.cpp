#include "gpu/devices.hpp"
#include "water/waters.hpp"

namespace elevation::test {
namespace {

/// Steps one copy on the CPU and one on the GPU. The hash holds every depth, speed, count and remainder.
void check_steps_alike(WaterSimulation& on_cpu, std::int64_t steps) {
    Workspace workspace;
    WaterSimulation twin = must(WaterSimulation::restore(must(on_cpu.save()), on_cpu.bed().tiles()));
    gpu::Water water = must(gpu::Water::create(shared_device(), twin));
    for (const std::int64_t some : {std::int64_t{1}, steps}) {
        must(on_cpu.step(workspace, some));
        must(water.step(some));
        must(water.read(twin));
        REQUIRE(twin.ledger() == on_cpu.ledger());
        REQUIRE(twin.hash() == on_cpu.hash());
    }
    must(on_cpu.step(workspace, 3));
    must(twin.step(workspace, 3));
    CHECK(twin.hash() == on_cpu.hash());
    CHECK(fails(water.read(twin), ErrorCode::invalid_argument, "has changed since"));
}

} // namespace

TEST_CASE("Water steps to the CPU's bits, whatever the ground, the options, the weather and the works") {
    WaterLedger seen{};
    std::int32_t passages_that_ran = 0;
    for (std::uint64_t seed = 0; seed < 48; ++seed) {
        CAPTURE(seed);
        detail::Random random{seed};
        const Size samples{random.between(12, 45), random.between(7, 30)};
        const double relief = std::array{0.05, 2.0, 40.0, 11'000.0}[seed % 4];
        const double cell_size = std::array{0.05, 1.0, 10.0, 30.0, 10'000.0}[seed % 5];
        const Map map = heightmap_of(samples, cell_size, [&](std::int32_t, std::int32_t) {
            return random.below(60) == 0 ? missing_height : between(random, -relief, relief);
        });
        WaterSimulation water =
            must(WaterSimulation::create(map, {.roughness_1000ths = std::array{1, 35, 1000}[seed % 3],
                                               .flow_depth = 2 << random.below(6),
                                               .open = static_cast<std::uint8_t>(random.below(32))}));
        must(water.set_weather({.rain_um_per_hour = random.below(2) * random.below(1'000'000),
                                .evaporation_um_per_hour = random.below(2) * random.below(200'000),
                                .inflow_percent = random.below(10'000),
                                .sea_level_mm = seed % 7 < 3 ? std::optional{random.below(3000)} : std::nullopt}));
        must(water.fill_to(static_cast<std::int32_t>(1000 * relief), {0, 0, 6, 9}));
        const WaterworkId removed = must(water.add({.at = {1, 1}}));
        add_every_work(water);
        must(water.add({.at = {}, .size = samples, .litres_per_second = seed % 6 == 0 ? 100'000'000 : 17}));
        const WaterworkId passage =
            must(water.add({.kind = seed % 2 == 0 ? WaterworkKind::weir : WaterworkKind::culvert,
                            .at = {11, 5},
                            .to = {2, 2},
                            .width_mm = random.below(2) == 0 ? 1'000'000 : 3,
                            .height_mm = random.below(1'000'000)}));
        must(water.remove(removed));
        check_steps_alike(water, seed == 1 ? 600 : 40);
        passages_that_ran += water.litres_per_second(passage) != 0 ? 1 : 0;
        seen.entered |= water.ledger().entered;
        seen.sprung |= water.ledger().sprung;
        seen.left |= water.ledger().left;
        seen.drained |= water.ledger().drained;
        seen.evaporated |= water.ledger().evaporated;
    }
    CHECK(seen.sprung > UINT32_MAX);
    CHECK(passages_that_ran > 10);
    CHECK((seen.entered != 0 && seen.left != 0 && seen.drained != 0 && seen.evaporated != 0));
}

TEST_CASE("A dam breaks on the GPU as on the CPU, and shows in metres") {
    WaterSimulation simulation = must(WaterSimulation::create(sloping_valley({130, 41})));
    must(simulation.fill_to(25'000, {0, 0, 30, 41}));
    check_steps_alike(simulation, 150);

    const gpu::Water water = must(gpu::Water::create(shared_device(), simulation));
    const gpu::Texture<float> depths = blank_texture(simulation.size());
    must(water.show_depths(depths));
    CHECK(metres_deep(simulation, {45, 20}) > 1);
    CHECK(off_gpu(depths)[{45, 20}] == metres_deep(simulation, {45, 20}));
    CHECK(fails(water.show_depths(blank_texture({3, 3})), ErrorCode::size_mismatch, "must be 130 x 41"));
    must(simulation.begin_step(1));
    CHECK(fails(gpu::Water::create(shared_device(), simulation), ErrorCode::busy, "has begun"));
}

} // namespace elevation::test
