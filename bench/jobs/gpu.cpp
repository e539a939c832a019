// The shaders beside the CPU's kernels. The GPU is timed by the wall clock, until its work is done, and inputs are
// already on it. The rows have no ratio, so `./dev publish` leaves them out.

#include <elevation/gpu.hpp>
#include <elevation/survey/slope.hpp>

#include "common/countryside.hpp"
#include "harness/contest.hpp"

#include <chrono>
#include <cstdio>

namespace elevation::bench {
namespace {

std::int32_t side_for(const Contest& contest) { return contest.settings().rounds > 1 ? 1024 : 128; }

void race_the_gpu(Contest& contest, const gpu::Device& device, const Race& race,
                  const std::function<Status()>& shaders) {
    const std::vector<Row> rows = contest.measure(race);
    if (rows.empty()) {
        return;
    }
    Row row = rows.back();
    const std::string hills = std::to_string(side_for(contest)) + " hills, ";
    row.map = hills + "CPU";
    contest.report(row);
    row.map = hills + (device.is_software() ? "software" : "GPU");
    row.ours = 1e300;
    for (std::int32_t round = 0; round <= contest.settings().rounds; ++round) { // The first compiles them.
        const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
        must(shaders());
        must(device.wait());
        const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
        row.ours = std::min(row.ours, taken.count() / race.items);
    }
    contest.report(row);
}

void shaders_and_kernels(Contest& contest) {
    const gpu::Device device = must(gpu::Device::open());
    std::printf("The shaders run on %s%s.\n", device.adapter_name(),
                device.is_software() ? ", which is software: their times say nothing of a GPU" : "");
    const std::int32_t side = side_for(contest);
    Workspace own;
    Map map = must(program::countryside(11, {side, side}, own));
    const Size size = map.smooth.size();
    const gpu::Texture<float> heights = must(gpu::Texture<float>::copy_of(device, map.smooth));
    const gpu::Texture<float> out = must(gpu::Texture<float>::create(device, size));
    CornerLayer<float> layer = must(CornerLayer<float>::create(size));
    const auto race = [&](const char* job, const std::function<void(Workspace&)>& ours,
                          const std::function<Status()>& shaders, double items = 1) {
        race_the_gpu(contest, device, {.job = job, .ours = ours, .items = items}, shaders);
    };

    WaterSimulation simulation = must(WaterSimulation::create(map));
    must(simulation.set_weather({.rain_um_per_hour = 30'000}));
    gpu::Water water = must(gpu::Water::create(device, simulation));
    race(
        "gpu_water", [&](Workspace& workspace) { must(simulation.step(workspace, 10)); },
        [&] { return water.step(10); }, 10);
    race(
        "gpu_slope", [&](Workspace& workspace) { must(measure_slope(map.smooth, 16, layer, workspace)); },
        [&] { return gpu::measure_slope(heights, 16, out); });
    race(
        "gpu_water_table", [&](Workspace& workspace) { must(find_water_table(map.smooth, {}, 16, layer, workspace)); },
        [&] { return gpu::find_water_table(heights, {}, 16, out); });
    race(
        "gpu_contours", [&](Workspace& workspace) { must(find_contours(map.smooth, workspace)); },
        [&]() -> Status {
            ELEVATION_TRY(gpu::ContourSegments::create(heights));
            return {};
        });

    CornerLayer<float> filled = must(CornerLayer<float>::create(size));
    must(fill_depressions(map.smooth, filled, own));
    const gpu::Texture<float> filled_texture = must(gpu::Texture<float>::copy_of(device, filled));
    const gpu::Texture<std::uint8_t> ways = must(gpu::Texture<std::uint8_t>::create(device, size));
    CornerLayer<std::uint8_t> directions = must(CornerLayer<std::uint8_t>::create(size));
    race(
        "gpu_flow",
        [&](Workspace& workspace) {
            must(find_flow_directions(filled, directions, workspace));
            must(accumulate_flow(directions, layer, workspace));
        },
        [&] {
            must(gpu::find_flow_directions(filled_texture, ways));
            return gpu::accumulate_flow(ways, out);
        });

    const LodTree tree = must(LodTree::create(map.surface()));
    gpu::Ground ground = must(gpu::Ground::create(heights, tree));
    std::vector<LodPatch> patches(tree.max_patches());
    const gpu::Camera camera = must(gpu::Camera::perspective({{0, 0, 40}, {1, 1, -0.3}}, 60, {1920, 1080}));
    race(
        "gpu_lod", [&](Workspace&) { must(tree.select(camera.eye, Frustum::of_matrix(camera.matrix), patches)); },
        [&] { return ground.prepare(camera); });

    const EditableGround editable{.heights = map.smooth};
    const Brush brush{.tool = BrushTool::smooth, .centre = {side / 2.0, side / 2.0}, .radius = side / 4.0};
    race(
        "gpu_brush", [&](Workspace& workspace) { must(sculpt(editable, brush, workspace)); },
        [&]() -> Status {
            ELEVATION_TRY(gpu::sculpt(heights, editable, brush));
            return {};
        });
}

const Entry entry{{"gpu_water", "gpu_slope", "gpu_water_table", "gpu_contours", "gpu_flow", "gpu_lod", "gpu_brush"},
                  Runs::once,
                  shaders_and_kernels};

} // namespace
} // namespace elevation::bench
