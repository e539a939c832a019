#include <elevation/detail/base/bytes.hpp>
#include <elevation/io/world_file.hpp>

#include "support/files.hpp"
#include "world/horizons.hpp"

namespace elevation::test {
namespace {

std::uint32_t version_of_world(const std::string& path) {
    return detail::read_number<std::uint32_t>(&file_bytes(path)[8]);
}

/// Looks at the first release's world from afar, and returns what is drawn in the middle of its eastern page.
double seen_from_afar(World& world) {
    Horizon horizon = must(Horizon::create(short_view));
    Workspace workspace;
    must(must(horizon.stream(world, {600, 64}, workspace)).trouble);
    return drawn_height(horizon, {0, 64});
}

double seen_in_file(const std::string& path) {
    const WorldFile file = must(WorldFile::open(path, {.access = FileAccess::read}));
    World world = must(World::create(file.storage(), {.map = 3, .load_distance = 0}));
    for (const PageKey key : must(file.pages())) {
        must(validate_page(file.storage(), key));
    }
    return seen_from_afar(world);
}

} // namespace

TEST_CASE("a world of the first release has a horizon, stores it at a commit, and loses nothing if that is cut off") {
    const TemporaryFolder folder;
    const std::string path = folder / "w";
    const std::vector<std::byte> released = file_bytes(fixture("first_release.world"));
    put_file(path, released);
    CHECK(seen_in_file(path) == 2);
    {
        const WorldFile file = must(WorldFile::open(path));
        World world = must(World::create(file.storage(), {.map = 3, .load_distance = 0}));
        must(world.commit());
        CHECK((file_bytes(path) == released));
        seen_from_afar(world);
        must(world.commit());
        CHECK((must(file.pages()).size() == 2 && must(file.coarse_pages(7)).size() == 2));
    }
    CHECK((version_of_world(path) == 2 && seen_in_file(path) == 2));

    // The upgrade wrote only to free blocks, and then to one header after the other.
    const std::vector<std::byte> grown = file_bytes(path);
    for (const std::size_t length : {released.size(), released.size() + 70'000, grown.size()}) {
        std::vector<std::byte> cut{grown.data(), grown.data() + length};
        std::copy_n(released.data(), 8192, cut.data());
        put_file(path, cut);
        CHECK((version_of_world(path) == 1 && seen_in_file(path) == 2));
    }
    std::vector<std::byte> torn = grown;
    std::copy_n(&released[4096], 64, &torn[4096]);
    put_file(path, torn);
    CHECK(seen_in_file(path) == 2);

    WorldFile file = must(WorldFile::open(path));
    must(file.compact());
    const PageStorage storage = file.storage();
    const PageKey east = must(PageKey::create(3, 0, 0));
    must(validate_coarse_page(storage, east, 5));
    CHECK(fails(storage.coarse.write(storage.coarse.context, page_at(1, 0), 1, std::span{grown}.first(9)),
                ErrorCode::invalid_argument, "cannot start a coarse page"));
    must(storage.erase(storage.context, east)); // As a program that knows nothing of coarse pages might.
    CHECK(fails(validate_coarse_page(storage, east, 5), ErrorCode::not_found, "does not exist"));
}

TEST_CASE("the first world of version 2 still opens") {
    const WorldFile file = must(WorldFile::open(fixture("horizon.world"), {.access = FileAccess::read}));
    World world = must(World::create(file.storage(), {.paint = true, .sight_blockers = true, .unbuildable = true}));
    must(look_at(world, {}).trouble);
    const Page page = *world.page({});
    CHECK((page.paint[{7, 8}] == Paint::of(9) && page.paint[{8, 8}] == Paint{}));
    CHECK((page.surface.tiers.sight_blockers[{3, 2}] == 1 && page.surface.tiers.unbuildable[{2, 3}] == 1));
    for (std::int32_t level = 1; level <= coarse_levels; ++level) {
        must(validate_coarse_page(file.storage(), {}, level));
    }
    PageStorage coarse_only = file.storage();
    coarse_only.contains = [](void*, PageKey) { return false; };
    world = must(World::create(coarse_only, {.load_distance = 0}));
    CHECK(seen_from_afar(world) == 16);
}

} // namespace elevation::test
