#include "world/horizons.hpp"

namespace elevation::test {

TEST_CASE("coarse pages spare reading, and a damaged one, a slow page or a full disk loses nothing") {
    Stores stores;
    World world = must(World::create(stores.storage(), {.load_distance = 0}));
    lay(world, island_ground(false).surface(), {island.x0, island.y0});
    Horizon horizon = must(Horizon::create(short_view));
    Workspace workspace;
    const auto look = [&] {
        horizon.clear();
        stores.fine.reads = 0;
        return must(horizon.stream(world, {700, 0}, workspace));
    };
    stores.fine.fetching = page_at(0, 0);
    CHECK((look().pending != 0 && look().trouble));
    stores.fine.fetching.reset();
    CHECK((look().pending == 0 && stores.fine.reads >= 12));
    const float height = drawn_height(horizon, {10, 10});

    stores.coarse.room = 3;
    must(world.commit());
    CHECK(stores.fine.committed.size() == 12);
    CHECK(fails(world.store_horizon(island), ErrorCode::io, "full"));
    stores.coarse.room = SIZE_MAX;
    must(world.commit());
    CHECK((look().trouble && stores.fine.reads == 0 && drawn_height(horizon, {10, 10}) == height));

    const CoarseStore sound = stores.coarse;
    stores.coarse.pages.at({4, page_at(0, 0).bits()})[999] ^= std::byte{1};
    CHECK(fails(look().trouble, ErrorCode::corrupt, "coarse page of level 4 from page (0, 0)"));
    CHECK(drawn_height(horizon, {10, 10}) == height);
    must(world.commit());
    CHECK((stores.coarse.pages == sound.pages));

    // More changes than a world remembers.
    look_at(world, {10, 10});
    must(world.sculpt({.centre = {32, 32}, .radius = 30, .speed = 50}, workspace));
    for (std::int32_t i = 0; i < 1100; ++i) {
        must(world.punch_holes(Rect::at({100, 100})));
    }
    must(horizon.stream(world, {700, 0}, workspace));
    CHECK(drawn_height(horizon, {32, 32}) > height + 20);
}

} // namespace elevation::test
