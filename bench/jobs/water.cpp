#include <elevation/io.hpp>
#include <elevation/water/simulation.hpp>

#include "common/countryside.hpp"
#include "harness/contest.hpp"
#include "peers/pipe_model.hpp"

#include <filesystem>

namespace elevation::bench {
namespace {

constexpr std::int32_t steps_a_run = 4;

/// The south-west of an SRTM tile of New Hampshire, or made-up land where the real data is absent.
Map water_land(std::int32_t side, std::string& name) {
    const std::filesystem::path path = std::filesystem::path{ELEVATION_DATA_DIR} / "heightmaps/N44W072.hgt";
    const bool is_real = std::filesystem::exists(path);
    name = (is_real ? "N44W072 " : "countryside ") + std::to_string(side);
    if (!is_real) {
        Workspace workspace;
        return must(program::countryside(3, {side - 1, side - 1}, workspace));
    }
    Map map = must(load_map(path.string()));
    map.size = {side - 1, side - 1};
    map.smooth = must(CornerLayer<float>::copy_of(map.smooth.grid().window(Rect::of(map.size))));
    return map;
}

Layer<float> in_metres(Samples<const std::int32_t> units) {
    Layer<float> metres = must(Layer<float>::create(units.size()));
    for (std::int32_t y = 0; y < units.size().height; ++y) {
        for (std::int32_t x = 0; x < units.size().width; ++x) {
            metres[{x, y}] = static_cast<float>(units.cells()[{x, y}]) / water_units_per_metre;
        }
    }
    return metres;
}

/// Each back end races the pipe model as it is compiled for the same instruction set, from the same water. Times are
/// for a step.
void race_water(Contest& contest, const char* job, const std::string& name, const WaterSimulation& start) {
    const Buffer<std::byte> saved = must(start.save());
    for (const Backend backend : contest.settings().backends) {
        WaterSimulation water = must(WaterSimulation::restore(saved, start.bed().tiles()));
        PipeModel pipes{in_metres(start.bed()), in_metres(start.depths()), static_cast<float>(start.cell_size()),
                        static_cast<float>(start.step_microseconds()) / 1e6F};
        Workspace waking;
        must(water.step(waking)); // A restored simulation is awake all over for a step.
        const auto run_pipes = [&] {
            for (std::int32_t step = 0; step < steps_a_run; ++step) {
                pipes.step(backend);
            }
        };
        const auto disagreement = [&](Workspace&) -> std::string {
            return water.volume() == water.ledger().balance() ? "" : "the ledger does not balance";
        };
        Settings settings = contest.settings();
        settings.backends = {backend};
        std::vector<Row> unused;
        for (Row row : Contest{settings, name, contest.map_path(), contest.map(), unused}.measure(
                 {.job = job,
 .ours = [&](Workspace& workspace) { must(water.step(workspace, steps_a_run)); },
 .peers = {{"float pipe model", run_pipes}},
 .disagreement = disagreement,
 .items = steps_a_run})) {
            row.map = name;
            contest.report(row);
        }
    }
}

void water_jobs(Contest& contest) {
    Workspace workspace;
    for (const std::int32_t side : {513, 1025}) {
        std::string name;
        const Map map = water_land(side, name);
        if (contest.wants("water_step")) {
            // Drowned, under a slope of water that keeps every sample moving while it is timed.
            WaterSimulation water = must(WaterSimulation::create(map, {.open = 0}));
            for (std::int32_t x = 0; x < side; ++x) {
                must(water.fill_to(2'000'000 + 1000 * x, Rect::at({x, 0}, {1, side})));
            }
            must(water.step(workspace, 10));
            race_water(contest, "water_step", name + ", deep", water);

            // A sheet that runs down every slope, which takes the longer way through the kernel.
            must(water.set_depths(must(CornerLayer<float>::create(water.size(), 0.3F))));
            race_water(contest, "water_step", name + ", thin", water);
        }
        if (contest.wants("water_settled")) {
            WaterSimulation water = must(WaterSimulation::create(map));
            must(water.add({.at = {side / 2, side / 2}, .litres_per_second = 20'000}));
            must(water.settle(workspace));
            race_water(contest, "water_settled", name, water);
        }
    }
}

const Entry entry{{"water_step", "water_settled"}, Runs::once, water_jobs};

} // namespace
} // namespace elevation::bench
