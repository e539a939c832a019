#include <elevation/io/world_file.hpp>
#include <elevation/world/hills.hpp>
#include <elevation/world/horizon.hpp>

#include "harness/contest.hpp"
#include "harness/temporary_path.hpp"

#include <cmath>

namespace elevation::bench {
namespace {

constexpr Hills horizon_hills{.seed = 7, .amplitude = 400, .feature_size = 2048};
constexpr std::int32_t stored_pages = 16; ///< A side. The rest of the view is generated, which takes the same memory.

/// Keeps the most that was allocated at once.
struct MemoryMeter {
    std::size_t live = 0;
    std::size_t peak = 0;

    Allocator allocator() {
        return {this,
                [](void* context, std::size_t size, std::size_t alignment) {
                    MemoryMeter& meter = *static_cast<MemoryMeter*>(context);
                    meter.live += size;
                    meter.peak = std::max(meter.peak, meter.live);
                    return ::operator new (size, std::align_val_t{alignment}, std::nothrow);
                },
                [](void* context, void* memory, std::size_t size, std::size_t alignment) {
                    static_cast<MemoryMeter*>(context)->live -= size;
                    ::operator delete (memory, std::align_val_t{alignment});
                }};
    }
};

void store_hills(World& world, Workspace& workspace) {
    CornerLayer<float> heights = must(CornerLayer<float>::create(Size{page_side, page_side}.corners()));
    for (std::int32_t i = 0; i < stored_pages * stored_pages; ++i) {
        const PageKey key = must(PageKey::create(0, i % stored_pages, i / stored_pages));
        const Rect tiles = key.tiles();
        must(generate_hills(horizon_hills, {tiles.x0, tiles.y0}, heights, workspace));
        must(world.create_page(key, Surface::of(heights), {tiles.x0, tiles.y0}));
    }
    must(world.store_horizon({0, 0, 1, 1}));
    must(world.commit());
}

/// A view of 8,192 tiles all round, with every option at its default. Memory is all that the file, the world with its
/// history, the horizon and the workspace allocate, and all that the file may map.
void horizon_jobs(Contest& contest) {
    const TemporaryPath temporary;
    MemoryMeter meter;
    const WorldFile file = must(WorldFile::create(temporary.path.string(), {}, {}, meter.allocator()));
    World world = must(World::create(file.storage(), {}, meter.allocator()));
    Workspace workspace{meter.allocator()};
    store_hills(world, workspace);
    const auto hills = [](Corner origin, std::int32_t step, CornerGrid<float> out, Workspace& scratch) {
        return generate_hills(horizon_hills, origin, step, out, scratch);
    };
    Horizon horizon = must(Horizon::create({.source = HorizonSource::of(hills)}, meter.allocator()));
    const Point2 eye{1000, 1000};
    must(world.stream({&eye, 1}));
    must(horizon.stream(world, eye, workspace));

    const auto report_time = [&](const std::string& job, const std::string& what, double items,
                                 const std::function<void()>& work) {
        // Nothing here has a kernel of its own, so one back end speaks for all.
        if (const std::vector<Row> rows =
                contest.measure({.job = job, .ours = [&](Workspace&) { work(); }, .items = items});
            !rows.empty()) {
            contest.report({.job = job, .map = what, .ours = rows.back().ours});
        }
    };
    std::vector<HorizonPatch> patches(horizon.max_patches());
    report_time("horizon_select", std::to_string(must(horizon.select({}, patches))) + " patches", 1,
                [&] { must(horizon.select({}, patches)); });
    const double ground = world.height_at(eye).z;
    for (const auto& [what, height, fall] : {std::tuple{"from 600 up", 600.0, 0.15}, std::tuple{"grazing", 3.0, 0.0}}) {
        report_time("horizon_pick", what, 64, [&, z = ground + height, rise = -fall] {
            for (std::int32_t i = 0; i < 64; ++i) {
                const Picked picked = horizon.pick({{eye.x, eye.y, z}, {std::cos(i), std::sin(i), rise}});
                keep(&picked);
            }
        });
    }
    report_time("horizon_stream", "the whole view", 1, [&] {
        horizon.clear();
        must(horizon.stream(world, eye, workspace));
    });
    report_time("horizon_stream", "a dab of radius 24", 1, [&] {
        must(world.sculpt({.centre = eye, .radius = 24, .seconds = 1e-3}, workspace));
        must(horizon.stream(world, eye, workspace));
    });
    if (contest.wants("horizon_memory")) {
        contest.report({.job = "horizon_memory",
                        .map = "8192, allocated",
                        .ours = static_cast<double>(meter.peak) / 1e6,
                        .unit = "MB"});
        contest.report({.job = "horizon_memory",
                        .map = "8192, and mapped",
                        .ours = static_cast<double>(meter.peak + WorldFileOptions{}.mapped_bytes) / 1e6,
                        .unit = "MB"});
    }
}

const Entry entry{{"horizon_memory", "horizon_select", "horizon_pick", "horizon_stream"}, Runs::once, horizon_jobs};

} // namespace
} // namespace elevation::bench
