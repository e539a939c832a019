#include <elevation/detail/world/page_record.hpp>

#include "world/worlds.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace elevation::test {
namespace {

World flat_world(MemoryStore& store, Rect pages, const WorldOptions& options, Allocator allocator = {}) {
    World world = must(World::create(PageStorage::of(store), options, allocator));
    for (std::int32_t y = pages.y0; y < pages.y1; ++y) {
        for (std::int32_t x = pages.x0; x < pages.x1; ++x) {
            must(world.create_page(page_at(x, y)));
        }
    }
    return world;
}

double distance_to(PageKey key, Point2 point) {
    const Rect tiles = key.tiles();
    return std::hypot(point.x - std::clamp<double>(point.x, tiles.x0, tiles.x1),
                      point.y - std::clamp<double>(point.y, tiles.y0, tiles.y1));
}

bool has_event(const StreamReport& report, PageEventKind kind, PageKey key) {
    return std::any_of(report.events.begin(), report.events.end(),
                       [&](const PageEvent& event) { return event.kind == kind && event.key == key; });
}

} // namespace

TEST_CASE("a key is ten bits of map and eleven each of x and y, and never an alias") {
    CHECK(must(PageKey::create(0, -1024, -1024)).bits() == 0);
    CHECK(must(PageKey::create(1023, 1023, 1023)).bits() == 0xFFFFFFFFU);
    const PageKey key = must(PageKey::containing(5, {-1, 256}));
    CHECK(key.bits() == (5U << 22U | 1023U << 11U | 1026U));
    CHECK((key.map() == 5 && key.x() == -1 && key.y() == 2));
    CHECK(key.tiles() == Rect{-128, 256, 0, 384});
    CHECK(fails(PageKey::create(1024, 0, 0), ErrorCode::invalid_argument, "map is 1024"));
    CHECK(fails(PageKey::create(-1, 0, 0), ErrorCode::invalid_argument, "map is -1"));
    CHECK(fails(PageKey::create(0, 1024, 0), ErrorCode::invalid_argument, "x is 1024"));
    CHECK(fails(PageKey::create(0, 0, -1025), ErrorCode::invalid_argument, "y is -1025"));
    CHECK(fails(PageKey::create(0, std::int64_t{1} << 32U, 0), ErrorCode::invalid_argument, "x is 4294967296"));
    CHECK(fails(PageKey::containing(0, {131072, 0}), ErrorCode::invalid_argument, "x is 1024"));
}

TEST_CASE("moving focuses keep every page in range loaded, within budget and with no allocation") {
    for (const double distance : {0.0, 64.0, 128.0, 190.0}) {
        MemoryStore store;
        CountingAllocator counter;
        World world = flat_world(store, {-4, -4, 4, 4}, {.load_distance = distance, .max_focuses = 2}, counter.hook());
        must(world.delete_page(page_at(1, 1)));
        const std::size_t allocations = counter.allocations;
        Random random{9};
        std::set<std::uint32_t> heard;
        std::array<Point2, 2> focuses{};
        for (std::int32_t move = 0; move < 60; ++move) {
            focuses[static_cast<std::size_t>(move % 2)] = {32.0 * random.between(-20, 20), between(random, -600, 600)};
            for (std::size_t pending = 1, calls = 0; pending != 0; ++calls) {
                REQUIRE(calls < 100);
                const auto budget = static_cast<std::size_t>(random.below(4));
                const StreamReport report = must(world.stream(focuses, budget));
                std::size_t swaps = 0;
                for (const PageEvent& event : report.events) {
                    swaps += event.kind == PageEventKind::changed ? 0 : 1;
                    REQUIRE((event.kind == PageEventKind::loaded     ? heard.insert(event.key.bits()).second
                             : event.kind == PageEventKind::unloaded ? heard.erase(event.key.bits()) == 1
                                                                     : heard.contains(event.key.bits())));
                }
                REQUIRE(swaps <= budget);
                pending = report.pending;
            }
            for (const auto& [bits, bytes] : store.pages) {
                const PageKey key = PageKey::from_bits(bits);
                const bool is_loaded = world.state_of(key) == PageState::loaded;
                REQUIRE(is_loaded == heard.contains(bits));
                REQUIRE(
                    (is_loaded || std::min(distance_to(key, focuses[0]), distance_to(key, focuses[1])) >= distance));
            }
        }
        CHECK(must(world.stream({})).pending == 0);
        CHECK(std::none_of(heard.begin(), heard.end(),
                           [&](std::uint32_t bits) { return world.page(PageKey::from_bits(bits)).has_value(); }));
        CHECK(counter.allocations == allocations);
    }
}

TEST_CASE("the nearest page loads first, and a wavering focus reloads nothing") {
    MemoryStore store;
    World world = flat_world(store, {0, 0, 3, 1}, {.load_distance = 100});
    CHECK(look_at(world, {200, 64}, 1).events[0].key == page_at(1, 0));
    CHECK(look_at(world, {200, 64}, 1).events[0].key == page_at(2, 0));
    CHECK(look_at(world, {200, 64}, 1).events[0].key == page_at(0, 0));
    for (const double x : {240.0, 220.0, 240.0}) {
        CHECK(look_at(world, {x, 64}).events.empty());
    }
    CHECK(has_event(look_at(world, {270, 64}), PageEventKind::unloaded, page_at(0, 0)));
}

TEST_CASE("ground, a hole, off the world and not loaded are four answers") {
    MemoryStore store;
    World world = flat_world(store, {0, 0, 2, 1}, {.load_distance = 10});
    look_at(world, {64, 64});
    must(world.punch_holes({9, 18, 10, 20}));
    CHECK(world.height_at({5, 5}).footing == Footing::ground);
    CHECK(world.height_at({9.5, 18.5}).footing == Footing::hole);
    CHECK(world.height_at({200, 5}).footing == Footing::not_loaded);
    CHECK(world.height_at({5, 128}).footing == Footing::ground);
    for (const Point2 point : {Point2{-1e-9, 5}, {5, 128.001}, {1e300, 0}, {NAN, 0}, {5 + 262144.0, 5}}) {
        CHECK(world.height_at(point).footing == Footing::off_map);
    }
    CHECK(world.page(page_at(0, 0))->hole_mask(1, 2) == 0x02020000U);
    CHECK(!world.can_step({8, 18}, {9, 18}));
    CHECK(!world.can_step({127, 5}, {128, 5}, 0));
    CHECK(!world.can_step({INT32_MAX, 5}, {INT32_MIN, 5}));

    Workspace workspace;
    CHECK(!world.pick({{9.5, 18.5, 5}, {0, 0, -1}}, workspace));
    const WorldPick outward = world.pick({{64, 5, 10}, {10, 0, -1}}, workspace);
    CHECK((!outward && outward.crossed_unloaded));
    const WorldPick inward = world.pick({{164, 5, 10}, {-10, 0, -1}}, workspace);
    CHECK((inward && inward.crossed_unloaded));
    CHECK(!world.pick({{64, 5, 1}, {10, 0, -1}}, workspace).crossed_unloaded);
    CHECK(fails(world.pick({{0, NAN, 0}, {0, 0, -1}}, workspace).status, ErrorCode::invalid_argument, "origin"));
    CHECK(fails(world.pick({}, workspace).status, ErrorCode::invalid_argument, "direction"));
    CHECK(fails(world.copy({100, 0, 140, 9}), ErrorCode::not_found, "page (1, 0) of map 0 is not loaded"));
    CHECK(is_missing(must(world.copy({-3, 0, 3, 3})).smooth[{2, 0}]));
}

TEST_CASE("the caller hears of edits, borders and deletions") {
    MemoryStore store;
    World world = flat_world(store, {0, 0, 2, 1}, {});
    look_at(world, {});
    must(world.punch_holes({126, 10, 127, 11}));
    StreamReport report = look_at(world, {});
    REQUIRE(report.events.size() == 2);
    CHECK(report.events[0] == PageEvent{PageEventKind::changed, page_at(0, 0), {124, 8, 128, 13}});
    CHECK(report.events[1] == PageEvent{PageEventKind::changed, page_at(1, 0), {128, 8, 129, 13}});

    must(world.delete_page(page_at(1, 0)));
    CHECK(world.state_of(page_at(1, 0)) == PageState::absent);
    report = look_at(world, {});
    CHECK(has_event(report, PageEventKind::unloaded, page_at(1, 0)));
    CHECK(has_event(report, PageEventKind::changed, page_at(0, 0)));
    CHECK(fails(world.delete_page(page_at(1, 0)), ErrorCode::not_found, "does not exist"));
    CHECK(fails(world.create_page(page_at(0, 0)), ErrorCode::invalid_argument, "exists already"));
    CHECK(fails(world.create_page(must(PageKey::create(1, 0, 0))), ErrorCode::invalid_argument, "map"));
}

TEST_CASE("an edited page that cannot be saved stays loaded") {
    MemoryStore store;
    World world = flat_world(store, {0, 0, 2, 1}, {.load_distance = 0});
    look_at(world, {64, 64});
    must(world.punch_holes(Rect::at({5, 5})));
    store.full_from = 0;
    const StreamReport report = look_at(world, {192, 64});
    CHECK(has_event(report, PageEventKind::unsaved, page_at(0, 0)));
    CHECK(fails(report.trouble, ErrorCode::io, "full"));
    CHECK(report.pending == 1);
    CHECK(fails(world.commit(), ErrorCode::io, "full"));

    store.full_from = SIZE_MAX;
    CHECK(look_at(world, {192, 64}).pending == 0);
    look_at(world, {64, 64});
    CHECK(world.height_at({5.5, 5.5}).footing == Footing::hole);
}

TEST_CASE("a damaged page is named once, a slow one is asked for again, and the rest load") {
    MemoryStore store;
    World world = flat_world(store, {0, 0, 3, 1}, {});
    store.pages[page_at(0, 0).bits()][70'000] ^= std::byte{4};
    store.fetching = page_at(1, 0);
    const StreamReport report = look_at(world, {100, 64});
    CHECK(fails(report.trouble, ErrorCode::corrupt, "page (0, 0) of map 0 is damaged"));
    CHECK(has_event(report, PageEventKind::damaged, page_at(0, 0)));
    CHECK(has_event(report, PageEventKind::loaded, page_at(2, 0)));
    CHECK(report.pending == 1);
    CHECK(world.height_at({5, 5}).footing == Footing::not_loaded);

    store.fetching.reset();
    store.reads = 0;
    CHECK(has_event(look_at(world, {100, 64}), PageEventKind::loaded, page_at(1, 0)));
    CHECK(store.reads == 1);
    must(world.delete_page(page_at(0, 0)));
    must(world.create_page(page_at(0, 0)));
    CHECK(has_event(look_at(world, {100, 64}), PageEventKind::loaded, page_at(0, 0)));
}

TEST_CASE("any flipped bit of a page is noticed, and every back end sums it alike") {
    MemoryStore store;
    World world = must(World::create(PageStorage::of(store), {.load_distance = 0}));
    lay(world, rugged_ground(1, {128, 128}).surface());
    std::vector<std::byte>& bytes = store.pages.begin()->second;
    CHECK(bytes.size() == max_page_bytes);
    for (const Workspace& workspace : every_backend()) {
        CHECK(detail::page_checksum(bytes, workspace.backend()) == detail::page_checksum(bytes, Backend::scalar));
    }
    for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += bit < 512 || bit > 8 * bytes.size() - 2000 ? 7U : 1999U) {
        bytes[bit / 8] ^= std::byte{1} << (bit % 8);
        REQUIRE(!validate_page(PageStorage::of(store), page_at(0, 0)));
        bytes[bit / 8] ^= std::byte{1} << (bit % 8);
    }
    store.pages[page_at(1, 0).bits()] = bytes;
    CHECK(fails(validate_page(PageStorage::of(store), page_at(1, 0)), ErrorCode::corrupt, "bytes of page (0, 0)"));
}

TEST_CASE("a world refuses unsound options, and is harmless once moved from") {
    MemoryStore store;
    const PageStorage storage = PageStorage::of(store);
    CHECK(fails(World::create({}), ErrorCode::invalid_argument, "storage"));
    CHECK(fails(World::create(storage, {.map = 1024}), ErrorCode::invalid_argument, "map"));
    CHECK(fails(World::create(storage, {.load_distance = NAN}), ErrorCode::invalid_argument, "load_distance"));
    CHECK(fails(World::create(storage, {.load_distance = 16384}), ErrorCode::too_large, "a pool of"));
    for (CountingAllocator refusing{.refuse_after = 0}; !World::create(storage, {.load_distance = 0}, refusing.hook());
         refusing = {.refuse_after = refusing.refuse_after + 1}) {
        REQUIRE(refusing.live_bytes == 0);
    }
    World world = flat_world(store, {0, 0, 1, 1}, {});
    const std::array<Point2, 2> focuses{{{0, 0}, {0, NAN}}};
    CHECK(fails(world.stream(focuses), ErrorCode::too_large, "max_focuses"));
    CHECK(fails(world.stream({&focuses[1], 1}), ErrorCode::invalid_argument, "finite"));
    CHECK(look_at(world, {-1e308, 1e308}).events.empty());
    look_at(world, {});

    const World taken = std::move(world);
    CHECK(taken.height_at({1, 1}));
    // NOLINTBEGIN(bugprone-use-after-move)
    CHECK(world.height_at({1, 1}).footing == Footing::off_map);
    CHECK(fails(world.stream({}), ErrorCode::invalid_argument, "moved from"));
    CHECK(fails(world.punch_holes(everywhere), ErrorCode::invalid_argument, "moved from"));
    CHECK(fails(world.undo(), ErrorCode::invalid_argument, "moved from"));
    // NOLINTEND(bugprone-use-after-move)
}

} // namespace elevation::test
