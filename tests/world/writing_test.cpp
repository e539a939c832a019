#include <elevation/edit/tier_edits.hpp>
#include <elevation/surface/lod.hpp>

#include "world/worlds.hpp"

namespace elevation::test {
namespace {

World four_flat_pages(MemoryStore& store) {
    World world = must(World::create(PageStorage::of(store), {.load_distance = 64}));
    for (const PageKey key : {page_at(0, 0), page_at(1, 0), page_at(0, 1), page_at(1, 1)}) {
        must(world.create_page(key));
    }
    look_at(world, {128, 128});
    return world;
}

void write_corner(World& world, Tile south_west, float height) {
    const std::array<float, 4> corners{height, 0, 0, 0};
    must(world.write(Surface::of({corners.data(), {2, 2}}), south_west));
    world.end_stroke();
}

/// The holes among the 4 × 4 tiles around a corner, each of which must be blocked, and no other tile.
std::int32_t holes_around(const World& world, Tile corner) {
    std::int32_t holes = 0;
    for (std::int32_t y = corner.y - 2; y < corner.y + 2; ++y) {
        for (std::int32_t x = corner.x - 2; x < corner.x + 2; ++x) {
            const bool is_hole = world.height_at({x + 0.5, y + 0.5}).footing == Footing::hole;
            holes += is_hole ? 1 : 0;
            for (const PageKey key : {page_at(0, 0), page_at(1, 0), page_at(0, 1), page_at(1, 1)}) {
                const Page page = *world.page(key);
                const Tile tile{x - page.origin().x, y - page.origin().y};
                const std::uint8_t expected = is_hole ? blocked_by::hole : 0;
                CAPTURE(x, y);
                REQUIRE(page.surface.tiers.blocked.value_or(tile, expected) == expected);
            }
        }
    }
    return holes;
}

} // namespace

TEST_CASE("blocking follows a corner that goes missing and comes back, across pages and through undo") {
    for (const Tile corner : {Tile{10, 10}, {128, 128}, {127, 129}, {130, 126}}) {
        MemoryStore store;
        World world = four_flat_pages(store);
        const MemoryStore::Pages start = store.pages;
        write_corner(world, corner, missing_height);
        CHECK(holes_around(world, corner) == 4);
        must(world.repair_holes(Rect::at(corner).grown(3)));
        CHECK(holes_around(world, corner) == 4);
        write_corner(world, corner, 0);
        CHECK(holes_around(world, corner) == 0);
        must(world.undo());
        CHECK(holes_around(world, corner) == 4);
        must(world.undo());
        CHECK(holes_around(world, corner) == 0);
        must(world.flush());
        CHECK((store.pages == start));
    }
}

TEST_CASE("a gap that is filled in a copy, or by its corner alone, is ground again") {
    MemoryStore store;
    World world = four_flat_pages(store);
    std::array<float, 9> corners{};
    corners[4] = missing_height;
    must(world.write(Surface::of({corners.data(), {3, 3}}), {127, 9}));
    Map copy = must(world.copy({120, 0, 140, 20}));
    write_corner(world, {128, 10}, 1);
    CHECK(holes_around(world, {128, 10}) == 0);

    must(world.write(copy.surface(), {120, 0}));
    CHECK(holes_around(world, {128, 10}) == 4);
    copy.smooth.grid().fill(0);
    copy.centres.grid().fill(0);
    copy.blocked[{0, 0}] = blocked_by::anything;
    must(world.write(copy.surface(), {120, 0}));
    CHECK(holes_around(world, {128, 10}) == 0);
    CHECK(must(world.copy(Rect::at({120, 0}))).blocked[{0, 0}] == blocked_by::anything);
}

TEST_CASE("a copy written back unchanged changes nothing") {
    for (const bool rugged : {false, true}) {
        MemoryStore store;
        World world = must(World::create(PageStorage::of(store), {.load_distance = 64}));
        lay(world, (rugged ? rugged_ground(1, {200, 100}) : rough_ground(1, {200, 100})).surface());
        look_at(world, {128, 64});
        const std::size_t writes = store.writes;
        CHECK(must(world.write(must(world.copy({-5, 50, 250, 140})).surface(), {-5, 50})).empty());
        world.end_stroke();
        must(world.flush());
        CHECK((store.writes == writes && world.undo_count() == 0 && look_at(world, {128, 64}).events.empty()));
        CHECK(world.page({})->surface.tiers.level.empty() == !rugged);
    }
}

TEST_CASE("a page has levels only while it or its border has some") {
    MemoryStore store;
    World world = four_flat_pages(store);
    const auto has_levels = [&](std::int32_t x) { return !world.page(page_at(x, 0))->surface.tiers.level.empty(); };
    Map copy = must(world.copy({100, 0, 140, 20}));
    copy.smooth[{5, 5}] = 3;
    must(world.write(copy.surface(), {100, 0}));
    CHECK(LodTree::create(world.page({})->surface));
    world.end_stroke();
    copy.level[{0, 0}] = 1;
    must(world.write(copy.surface(), {100, 0}));
    CHECK((has_levels(0) && !has_levels(1)));
    copy.level[{27, 0}] = 1;
    must(world.write(copy.surface(), {100, 0}));
    CHECK((has_levels(0) && has_levels(1)));
    must(world.undo());
    CHECK((!has_levels(0) && !has_levels(1)));
}

TEST_CASE("however the storage fails during undo, redo or blend, any of them then settles the stroke") {
    MemoryStore store;
    World world = four_flat_pages(store);
    const MemoryStore::Pages before = store.pages;
    Workspace workspace;
    must(world.sculpt({.centre = {128, 128}}, workspace));
    must(world.stream({}));
    const MemoryStore::Pages after = store.pages;
    const auto call = [&](char name) {
        return name == 'u' ? world.undo() : name == 'r' ? world.redo() : world.blend(1);
    };
    for (const std::string_view calls : {"uu", "ur", "ub", "rr", "ru", "rb"}) {
        for (const std::size_t good_writes : {1U, 5U, 7U}) {
            CAPTURE(calls, good_writes);
            must(calls[0] == 'u' ? world.redo() : world.undo());
            const std::size_t undos = world.undo_count();
            for (std::int32_t failures = 0; failures < 2; ++failures) {
                store.full_from = store.writes + good_writes;
                CHECK(fails(call(calls[0]), ErrorCode::io, "full"));
                CHECK((world.undo_count() == undos && world.redo_count() == 1 - undos));
            }
            store.full_from = SIZE_MAX;
            must(call(calls[1]));
            must(world.commit());
            const bool nothing_to_blend = calls == "rb" && good_writes == 1;
            const bool is_done = calls[1] != 'u' && !nothing_to_blend;
            CHECK((store.committed == (is_done ? after : before)));
            CHECK(world.undo_count() == (is_done ? 1 : 0));
        }
    }
}

TEST_CASE("a world undoes a carved ramp whole: its flags, its face, and the levels beside it") {
    Map map = draw({"000111", //
                    "000111"});
    must(place_blocker(map, {2, 0, 3, 2}, blocked_by::cliff_face));
    MemoryStore store;
    World world = must(World::create(PageStorage::of(store)));
    lay(world, map.surface(), {125, 0});
    look_at(world, {128, 0});
    const Rect area{125, 0, 131, 2};
    const Map before = must(world.copy(area));
    Map carved = must(before.clone());
    must(carve_ramp(carved, everywhere));
    must(set_level(carved, {5, 0, 6, 2}, 2));
    must(world.write(carved.surface(), {125, 0}));
    CHECK(world.can_step({127, 0}, {128, 0}));
    must(world.undo());
    CHECK(difference(must(world.copy(area)), before) == same);
    must(world.redo());
    CHECK(difference(must(world.copy(area)), carved) == same);
}

} // namespace elevation::test
