#include "world/worlds.hpp"

namespace elevation::test {
namespace {

constexpr Rect painted_land{-128, -128, 128, 128};

std::vector<Paint> paint_in(const World& world) {
    std::vector<Paint> paint(painted_land.size().area());
    must(world.read(painted_land, {.paint = {paint.data(), painted_land.size()}}));
    return paint;
}

} // namespace

TEST_CASE("paint on a world is paint on one grid, and is undone and redone wherever its pages are") {
    Map map = rugged_ground(8, painted_land.size());
    MemoryStore store;
    const WorldOptions options{.load_distance = 60, .locked_by = blocked_by::obstacle, .paint = true};
    World world = must(World::create(PageStorage::of(store), options));
    lay(world, map.surface(), {-128, -128});
    const MemoryStore::Pages bare = store.pages;
    look_at(world, {});
    std::vector<Paint> expected(map.size.area());
    const EditableGround ground{.locked = map.blocked,
                                .locked_by = blocked_by::obstacle,
                                .level = map.level,
                                .ramp = map.ramp,
                                .paint = {expected.data(), map.size}};
    CountingAllocator counter;
    Workspace workspace{counter.hook()};
    must(workspace.reserve(World::scratch_bytes(30)));
    const std::size_t allocations = counter.allocations;
    Random random{8};
    for (std::int32_t dab = 0; dab < 30; ++dab) {
        PaintBrush brush{.material = static_cast<std::uint8_t>(random.below(7)),
                         .centre = {random.between(-90, 90) / 4.0, random.between(-90, 90) / 4.0},
                         .radius = between(random, 1, 30),
                         .rate = 0.6,
                         .stop_at_cliffs = dab % 2 == 0};
        must(world.paint_material(brush, workspace));
        brush.centre = {brush.centre.x + 128, brush.centre.y + 128};
        must(paint_material(ground, brush, workspace));
    }
    CHECK(counter.allocations == allocations);
    CHECK((paint_in(world) == expected));
    CHECK((world.page(page_at(0, 0))->paint[{0, 1}] == ground.paint[{126, 127}] &&
           !(ground.paint[{126, 127}] == Paint{})));

    must(world.stream({}));
    CHECK(fails(world.paint_material({}, workspace), ErrorCode::not_found, "not loaded"));
    must(world.undo());
    CHECK((store.pages == bare));
    must(world.redo());
    look_at(world, {});
    CHECK((paint_in(world) == expected));
    must(world.undo());
    CHECK((paint_in(world) == std::vector<Paint>(expected.size())));
}

TEST_CASE("a world sees the layers that it has room for, and keeps the others") {
    Map map = rugged_ground(9, {256, 128});
    map.sight_blockers = std::move(random_map(1, map.size).ramp);
    map.unbuildable = std::move(random_map(2, map.size).ramp);
    const Rect whole = Rect::of(map.size);
    MemoryStore store;
    const auto open = [&store](unsigned room) {
        World world = must(World::create(PageStorage::of(store), {.load_distance = 99,
                                                                  .history_bytes = 1 << 20,
                                                                  .paint = (room & 1U) != 0,
                                                                  .sight_blockers = (room & 2U) != 0,
                                                                  .unbuildable = (room & 4U) != 0}));
        look_at(world, {128, 0});
        return world;
    };
    World world = open(7);
    lay(world, map.surface());
    look_at(world, {128, 0});
    const Paint sand = Paint::of(9);
    must(world.write_paint({&sand, {1, 1}}, {0, 5}));
    CHECK((world.page({})->paint[{0, 7}] == sand)); // A border with no page behind it repeats the edge.
    must(world.flush());
    CHECK(store.pages.at(PageKey{}.bits()).size() == max_stored_bytes);
    const MemoryStore::Pages laid = store.pages;

    for (unsigned room = 0; room < 8; ++room) {
        CAPTURE(room);
        world = open(room);
        const Map copy = must(world.copy(whole));
        CHECK(((room & 1U) != 0 ? world.page({})->paint[{2, 7}] == sand : world.page({})->paint.empty()));
        CHECK(((room & 2U) != 0 ? difference(copy.sight_blockers.grid(), map.sight_blockers.grid()) == same
                                : copy.sight_blockers.empty()));
        CHECK(((room & 4U) != 0 ? difference(copy.unbuildable.grid(), map.unbuildable.grid()) == same
                                : copy.unbuildable.empty()));
        const std::array<std::uint8_t, 2> bytes{77, 77};
        const Grid<const std::uint8_t> pair{bytes.data(), {2, 1}};
        must(world.write({.tiers = {.size = {2, 1}, .level = pair, .sight_blockers = pair, .unbuildable = pair}},
                         {127, 0}));
        const Tiers tiers = world.page({})->surface.tiers;
        CHECK(tiers.sight_blockers.value_or({130, 2}, 0) == ((room & 2U) != 0 ? 77 : 0));
        CHECK(tiers.unbuildable.value_or({130, 2}, 0) == ((room & 4U) != 0 ? 77 : 0));
        must(world.stream({}));
        CHECK((store.pages != laid));
        must(world.undo());
        CHECK((store.pages == laid));
    }
    world = open(0);
    CHECK(fails(world.write_paint({&sand, {1, 1}}, {}), ErrorCode::unsupported, "WorldOptions::paint"));
    CHECK(fails(world.read(whole, {.unbuildable = map.unbuildable}), ErrorCode::unsupported,
                "WorldOptions::unbuildable"));
    must(world.create_page(page_at(0, 1), map.surface(), {0, 128}));
    CHECK(store.pages.at(page_at(0, 1).bits()).size() == max_page_bytes);
}

TEST_CASE("a world that asks for no more layers has the pool of the first release") {
    MemoryStore store;
    const WorldOptions options{.history_bytes = 0, .limits = {.max_bytes = 7'029'880}};
    CountingAllocator counter;
    CHECK(must(World::create(PageStorage::of(store), options, counter.hook())).pool_pages() == 25);
    CHECK(counter.peak_bytes < 7'600'000); // Its 7.2 MB, and room to pass one page of any kind.
}

} // namespace elevation::test
