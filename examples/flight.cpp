// Flies across a world twelve times the size of its pool, cutting a canyon as it goes, with generated hills around
// it out to the horizon. Then it opens the file again and finds every edit there. It writes flight.world, the view back
// along the canyon as flight-horizon.png, and flight.png.

#include <elevation/io/world_file.hpp>
#include <elevation/world/hills.hpp>
#include <elevation/world/horizon.hpp>

#include "common/must.hpp"
#include "picture/map_picture.hpp"
#include "picture/overlays/horizon.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <vector>

namespace {

using namespace elevation;
using program::must;

constexpr const char* path = "flight.world";
constexpr Size pages{27, 4};
constexpr std::int32_t frames = 1600;
constexpr std::int32_t frames_a_commit = 400;
constexpr double brush_radius = 24;
constexpr Hills hills{.seed = 7};

/// The library takes all its memory through this hook, which counts the calls.
Allocator counting(std::size_t& allocations) {
    return {&allocations,
            [](void* count, std::size_t size, std::size_t alignment) {
                ++*static_cast<std::size_t*>(count);
                return ::operator new (size, std::align_val_t{alignment}, std::nothrow);
            },
            [](void*, void* memory, std::size_t, std::size_t alignment) {
                ::operator delete (memory, std::align_val_t{alignment});
            }};
}

/// The memory that the process holds, mapped pages of the file included, where the system tells.
std::string resident_memory() {
    std::ifstream status{"/proc/self/status"};
    for (std::string word; status >> word;) {
        if (word == "VmRSS:" && status >> word) {
            return word + " kB";
        }
    }
    return "unknown";
}

Point2 course(std::int32_t frame) {
    const double x = 64 + frame * (pages.width - 1.0) * page_side / frames;
    return {x, pages.height * page_side * (0.5 + 0.3 * std::sin(x / 170))};
}

void make_world() {
    std::filesystem::remove(path);
    const WorldFile file = must(WorldFile::create(path));
    World world = must(World::create(file.storage(), {.load_distance = 0, .history_bytes = 0}));
    CornerLayer<float> heights = must(CornerLayer<float>::create(Size{page_side, page_side}.corners()));
    Workspace workspace;
    for (std::int32_t y = 0; y < pages.height; ++y) {
        for (std::int32_t x = 0; x < pages.width; ++x) {
            const Tile origin{x * page_side, y * page_side};
            must(generate_hills(hills, {origin.x, origin.y}, heights, workspace));
            must(world.create_page(must(PageKey::create(0, x, y)), Surface::of(heights), origin));
        }
    }
    must(world.store_horizon(Rect::of({pages.width * page_side, pages.height * page_side})));
    must(world.commit());
}

/// The ground where there are no pages.
Status fill_hills(void* /*context*/, Corner origin, std::int32_t step, CornerGrid<float> out, Workspace& workspace) {
    return generate_hills(hills, origin, step, out, workspace);
}

/// The camera turns round, and sees the canyon in pages that were unloaded long ago.
void look_back(const Horizon& horizon, Point2 camera) {
    const picture::HorizonView view{.eye = {camera.x, camera.y, 260}, .bearing = 270, .pitch = 14, .size = {768, 320}};
    must(must(picture::draw_horizon(horizon, view)).save("flight-horizon.png"));
    if (const Picked distant = horizon.pick({view.eye, {-1, 0, -0.05}})) {
        fmt::print("picked the ground {:.0f} tiles away\n", distant->distance);
    }
}

/// Returns the height of the canyon's floor under each frame's camera, as it was left.
std::vector<float> fly() {
    std::size_t allocations = 0;
    const Allocator allocator = counting(allocations);
    const WorldFile file = must(WorldFile::open(path, {.mapped_bytes = 7U << 20U}, allocator));
    World world = must(World::create(file.storage(), {.load_distance = 128, .history_bytes = 1U << 20U}, allocator));
    Horizon horizon = must(Horizon::create({.distance = 8192, .source = {.fill = fill_hills}}, allocator));
    std::vector<HorizonPatch> patches(horizon.max_patches());
    Workspace workspace{allocator};
    must(workspace.reserve(World::scratch_bytes(brush_radius)));
    fmt::print("{} pages, and a pool of {}\n", pages.area(), world.pool_pages());

    const Point2 start = course(0);
    must(world.stream({&start, 1}));
    must(horizon.stream(world, start, workspace));
    std::vector<float> floor(frames);
    std::size_t loads = 0;
    std::size_t in_flight = 0;
    for (std::int32_t frame = 0; frame < frames; ++frame) {
        const std::size_t before = allocations;
        const Point2 camera = course(frame);
        const StreamReport report = must(world.stream({&camera, 1}, 2));
        must(report.trouble);
        for (const PageEvent& event : report.events) {
            loads += event.kind == PageEventKind::loaded ? 1 : 0; // An engine would mesh `*world.page(event.key)` here.
        }
        if (const WorldPick cursor = world.pick({{camera.x, camera.y, 300}, {0, 0, -1}}, workspace)) {
            const Point2 at{cursor->point.x, cursor->point.y};
            must(world.sculpt(
                {.tool = BrushTool::push, .centre = at, .radius = brush_radius, .speed = 150, .seconds = 1.0 / 60},
                workspace));
        }
        // An engine would upload the report's `changes` here, and draw the patches.
        must(must(horizon.stream(world, camera, workspace, 16)).trouble);
        const std::size_t drawn = must(horizon.select(Frustum{}, patches));
        if (frame % 20 == 19) {
            world.end_stroke();
        }
        // The brush has left these behind for good, or has stopped.
        for (std::int32_t past = std::max(frame - 20, 0); past <= frame; ++past) {
            floor[static_cast<std::size_t>(past)] = world.height_at(course(past)).z;
        }
        in_flight += allocations - before;
        if ((frame + 1) % frames_a_commit == 0) {
            must(world.commit());
            fmt::print("frame {:4}: {:3} pages loaded, {} patches, {} allocations in flight, resident memory {}\n",
                       frame + 1, loads, drawn, in_flight, resident_memory());
        }
    }
    if (in_flight != 0) {
        throw std::runtime_error{"the flight allocated memory"};
    }
    look_back(horizon, course(frames - 1));
    return floor;
}

void look_again(const std::vector<float>& floor) {
    const WorldFile file = must(WorldFile::open(path, {.access = FileAccess::read}));
    World world = must(World::create(file.storage(), {.load_distance = 512}));
    for (std::int32_t frame = 0; frame < frames; ++frame) {
        const Point2 camera = course(frame);
        must(world.stream({&camera, 1}));
        if (world.height_at(camera).z != floor[static_cast<std::size_t>(frame)]) {
            throw std::runtime_error{fmt::format("the edit of frame {} is not in the file", frame)};
        }
    }
    fmt::print("reopened: all {} edits are there\n", frames);

    const Rect view = Rect::at({(pages.width - 7) * page_side, 0}, {6 * page_side, pages.height * page_side});
    const Point2 middle{(view.x0 + view.x1) / 2.0, (view.y0 + view.y1) / 2.0};
    must(world.stream({&middle, 1}));
    const Map map = must(world.copy(view));
    Workspace workspace;
    const picture::MapScale scale{.cell_size = map.cell_size, .first_tile = {view.x0, view.y0}};
    must(must(picture::MapPicture::draw(map.surface(), workspace, {.width = 768, .scale = scale})).save("flight.png"));
}

} // namespace

int main() try {
    make_world();
    look_again(fly());
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "flight: {}\n", error.what());
    return 1;
}
