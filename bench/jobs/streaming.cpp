#include <elevation/generate/generate.hpp>
#include <elevation/io/world_file.hpp>
#include <elevation/world/world.hpp>

#include "harness/contest.hpp"
#include "harness/temporary_path.hpp"

#include <cstring>

namespace elevation::bench {
namespace {

constexpr std::int32_t columns = 16;
constexpr std::int32_t rows = 5;

void write_strip(const std::string& path, const Surface& surface) {
    const WorldFile file = must(WorldFile::create(path, {surface.tier_height, surface.smooth_scale}));
    World world = must(World::create(file.storage(), {.load_distance = 0, .history_bytes = 0}));
    for (std::int32_t i = 0; i < columns * rows; ++i) {
        must(world.create_page(must(PageKey::create(0, i % columns, i / columns)), surface));
    }
    must(world.commit());
}

/// A centre flies along a strip of pages and back. A swap is all that `stream` does for one page that comes and one
/// that goes: finding, checking and copying the one, and the borders of both. The peer copies the same stored pages, in
/// the same order, from a mapping of the whole file into a pool of the same size.
void race_swaps(Contest& contest, const Surface& surface, const std::string& name, std::size_t mapped_bytes) {
    const TemporaryPath temporary;
    const std::string path = temporary.path.string();
    write_strip(path, surface);
    const WorldFile file = must(WorldFile::open(path, {FileAccess::read, mapped_bytes}));
    const WorldFile mapped_whole = must(WorldFile::open(path, {FileAccess::read}));
    const PageStorage storage = mapped_whole.storage();
    World world = must(World::create(file.storage(), {.load_distance = 256}));

    std::vector<PageKey> loads;
    const auto fly = [&] {
        loads.clear();
        for (std::int32_t step = 0; step < 2 * (columns - 5); ++step) {
            const Point2 centre{(columns - 2.5 - std::abs(columns - 6 - step)) * page_side, rows * page_side / 2.0};
            for (const PageEvent& event : must(world.stream({&centre, 1})).events) {
                if (event.kind == PageEventKind::loaded) {
                    loads.push_back(event.key);
                }
            }
        }
    };
    fly();
    fly();
    std::vector<std::span<const std::byte>> stored;
    stored.reserve(loads.size());
    for (const PageKey key : loads) {
        stored.push_back(must(storage.read(storage.context, key))); // The file is small enough to stay mapped.
    }
    std::vector<std::byte> pool(world.pool_pages() * max_page_bytes);
    const auto copy = [&] {
        for (std::size_t i = 0; i < stored.size(); ++i) {
            std::memcpy(&pool[i % world.pool_pages() * max_page_bytes], stored[i].data(), stored[i].size());
        }
        keep(pool.data());
    };
    // Streaming takes no workspace, and always runs on the best back end.
    Row row = contest
                  .measure({.job = "page_swap",
                            .ours = [&](Workspace&) { fly(); },
                            .peers = {{"memcpy", copy}},
                            .items = static_cast<double>(stored.size())})
                  .back();
    row.map = name;
    row.backend = best_backend();
    contest.report(row);
}

void page_swap(Contest& contest) {
    Map map = must(generate({.seed = 1, .width = columns * page_side, .height = rows * page_side}));
    race_swaps(contest, map.surface(), "pages with tiers", WorldFileOptions{}.mapped_bytes);
    race_swaps(contest, Surface::of(map.smooth, map.smooth_scale), "pages of heights", WorldFileOptions{}.mapped_bytes);
    // With one window, nearly every page is mapped anew, as on a first flight over a file that the system has cached.
    race_swaps(contest, map.surface(), "tiers, mapped anew", 0);
}

const Entry entry{{"page_swap"}, Runs::once, page_swap};

} // namespace
} // namespace elevation::bench
