#include <elevation/surface/mesh.hpp>
#include <elevation/tiers/crossing.hpp>

#include "support/meshes.hpp"
#include "world/worlds.hpp"

#include <cmath>

namespace elevation::test {
namespace {

/// Four pages around tile (128, 128) of a map, at the world's middle and at its farthest corners.
constexpr std::array<Tile, 3> origins{{{-128, -128}, {131072 - 256, 131072 - 256}, {-131072, -131072}}};
constexpr Size two_pages{256, 256};

Point2 in_world(Point2 point, Tile origin) { return {point.x + origin.x, point.y + origin.y}; }

/// Mostly beside a border, and often right on one.
double near_a_seam(Random& random) { return 128 * random.below(3) + random.between(-24, 24) / 8.0; }

/// Whether the world's heights, normals, steps and picks are those of one large map.
void compare_queries(World& world, const Map& map, Tile origin) {
    const Surface surface = map.surface();
    Workspace workspace;
    const PickIndex index = must(PickIndex::create(surface, workspace));
    Random random{4};
    std::int32_t hits = 0;
    for (std::int32_t i = 0; i < 4000; ++i) {
        Point2 point{near_a_seam(random), i % 2 == 0 ? near_a_seam(random) : random.below(2048) / 8.0};
        point = i % 4 == 1 ? Point2{point.y, point.x} : point;
        const Point2 there = in_world(point, origin);
        CAPTURE(i, origin, point.x, point.y);
        REQUIRE(world.height_at(there).footing == height_at(surface, point).footing);
        REQUIRE(world.height_at(there).value_or(0) == height_at(surface, point).value_or(0));
        REQUIRE(world.normal_at(there) == normal_at(surface, point));

        const Tile tile{static_cast<std::int32_t>(std::floor(point.x)), static_cast<std::int32_t>(std::floor(point.y))};
        const Tile from{tile.x + origin.x, tile.y + origin.y};
        const Direction way = all_directions[random.below(8)];
        REQUIRE(world.can_step(from, neighbour(from, way)) == can_step(surface.tiers, tile, neighbour(tile, way)));

        const double reach = i % 5 == 0 ? 300 : 6;
        const Vector3 along{between(random, -reach, reach), between(random, -reach, reach), -12};
        const Vector3 direction = i % 7 == 0 ? Vector3{0, 0, -12} : along;
        const Picked expected = pick(surface, index, {Point3{point.x, point.y, 0} + direction * -1, direction});
        const WorldPick actual = world.pick({Point3{there.x, there.y, 0} + direction * -1, direction}, workspace);
        REQUIRE(static_cast<bool>(actual) == static_cast<bool>(expected));
        REQUIRE(!actual.crossed_unloaded);
        if (expected) {
            ++hits;
            REQUIRE(std::abs(actual->distance - expected->distance) < 1e-5);
            REQUIRE(std::abs(actual->point.x - origin.x - expected->point.x) < 1e-5);
        }
    }
    CHECK(hits > 1500);
}

} // namespace

TEST_CASE("heights, normals, steps and picks have no seam, even at the farthest page") {
    const Map map = rugged_ground(1, two_pages);
    for (const Tile origin : origins) {
        MemoryStore store;
        World world = must(World::create(PageStorage::of(store), {.load_distance = 64}));
        lay(world, map.surface(), origin);
        look_at(world, in_world({128, 128}, origin));
        compare_queries(world, map, origin);
        const Map copy = must(world.copy(Rect::at(origin, two_pages)));
        CHECK(difference(copy, map) == same);
        CHECK(difference(copy.level.grid(), map.level.grid()) == same);
        CHECK(difference(copy.ramp.grid(), map.ramp.grid()) == same);
    }
}

TEST_CASE("levels written over flat pages reach their borders and pick indices, and can be undone") {
    const Map flat = rough_ground(2, two_pages);
    const Map rugged = rugged_ground(3, two_pages);
    MemoryStore store;
    World world = must(World::create(PageStorage::of(store), {.load_distance = 64}));
    lay(world, flat.surface());
    look_at(world, {128, 128});
    compare_queries(world, flat, {});
    must(world.write(rugged.surface(), {}));
    compare_queries(world, rugged, {});
    must(world.undo());
    compare_queries(world, flat, {});
}

TEST_CASE("a page's mesh is the large map's, normals along its borders included") {
    const Map map = rugged_ground(5, two_pages);
    MemoryStore store;
    World world = must(World::create(PageStorage::of(store), {.load_distance = 64}));
    lay(world, map.surface());
    look_at(world, {128, 128});
    for (const PageKey key : {page_at(0, 0), page_at(1, 1)}) {
        const Page page = *world.page(key);
        const Mesh actual = mesh_of(page.surface, {.area = Page::area, .frame = page.frame(Frame::unity(2))});
        const Mesh expected = mesh_of(map.surface(), {.area = key.tiles(), .frame = Frame::unity(2)});
        CHECK(
            std::equal(actual.indices.begin(), actual.indices.end(), expected.indices.begin(), expected.indices.end()));
        CHECK(
            std::equal(actual.normals.begin(), actual.normals.end(), expected.normals.begin(), expected.normals.end()));
        CHECK(std::equal(actual.positions.begin(), actual.positions.end(), expected.positions.begin(),
                         expected.positions.end()));
    }
}

TEST_CASE("random strokes across pages equal those on one large grid, and undoing them restores every bit") {
    for (const Tile origin : {Tile{}, origins[1]}) {
        Map map = rugged_ground(6, two_pages);
        MemoryStore store;
        World world =
            must(World::create(PageStorage::of(store), {.load_distance = 64, .locked_by = blocked_by::obstacle}));
        lay(world, map.surface(), origin);
        const MemoryStore::Pages start = store.pages;
        const Point2 middle = in_world({128, 128}, origin);
        look_at(world, middle);
        EditableGround ground = EditableGround::of(map);
        ground.locked = map.blocked;
        ground.locked_by = blocked_by::obstacle;
        Workspace workspace;
        Random random{6};
        for (std::int32_t dab = 0; dab < 300; ++dab) {
            Brush brush = random_brush(random, Rect::of(two_pages), 20);
            brush.centre = {near_a_seam(random), dab % 2 == 0 ? near_a_seam(random) : random.below(2048) / 8.0};
            if (brush.tool == BrushTool::noise && origin != Tile{}) {
                continue; // Its pattern is fixed to the world, and the grid is not there.
            }
            must(sculpt(ground, brush, workspace));
            brush.centre = in_world(brush.centre, origin);
            must(world.sculpt(brush, workspace));
            if (dab % 7 == 0) {
                world.end_stroke();
            }
        }
        const Rect all = Rect::at(origin, two_pages);
        CHECK(difference(must(world.copy(all)), map) == same);
        compare_queries(world, map, origin);

        look_at(world, in_world({10, 10}, origin));
        REQUIRE(world.state_of(must(PageKey::containing(0, {all.x1 - 1, all.y1 - 1}))) == PageState::stored);
        while (!must(world.undo()).empty()) {
        }
        must(world.commit());
        CHECK((store.committed == start));

        while (!must(world.redo()).empty()) {
        }
        look_at(world, middle);
        CHECK(difference(must(world.copy(all)), map) == same);
    }
}

TEST_CASE("strokes around a gap in the world equal those on a grid with missing heights there") {
    MemoryStore store;
    World world = must(World::create(PageStorage::of(store), {.load_distance = 64}));
    lay(world, rough_ground(8, two_pages).surface());
    look_at(world, {128, 128});
    must(world.delete_page(page_at(0, 1)));
    Map map = must(world.copy(Rect::of(two_pages)));
    Workspace workspace;
    Random random{8};
    for (std::int32_t dab = 0; dab < 600; ++dab) {
        Brush brush = random_brush(random, {122, 122, 134, 134}, 8);
        brush.tool = brush.tool >= BrushTool::punch ? BrushTool::smooth : brush.tool;
        must(sculpt(EditableGround::of(map), brush, workspace));
        must(world.sculpt(brush, workspace));
    }
    CHECK(difference(must(world.copy(Rect::of(two_pages))), map) == same);
    CHECK(!world.can_step({127, 127}, {128, 128}, 0));
    CHECK(world.height_at({127.5, 128.5}).footing == Footing::off_map);
}

TEST_CASE("a brush passes over a missing page, stops at an unloaded one and never wraps") {
    MemoryStore store;
    World world = must(World::create(PageStorage::of(store), {.load_distance = 20, .max_focuses = 2}));
    for (const PageKey key : {page_at(1023, 0), page_at(1023, 1), page_at(-1024, 0)}) {
        must(world.create_page(key));
    }
    const std::array<Point2, 2> centres{{{131000, 64}, {-131000, 64}}};
    must(world.stream(centres));
    Workspace workspace;
    CHECK(must(world.sculpt({.centre = {131072, 64}}, workspace)) == Rect{131068, 60, 131072, 68});
    CHECK(world.height_at({131072, 64}).z == 1);
    CHECK(world.height_at({-131072, 64}).z == 0);
    CHECK(must(world.sculpt({.centre = {131000 + 262144.0, 64}}, workspace)).empty());
    CHECK(fails(world.sculpt({.centre = {131000, 126}}, workspace), ErrorCode::not_found, "page (1023, 1)"));
    CHECK(world.height_at({131000, 126}).z == 0);

    must(world.sculpt({.centre = {131000, 0}, .speed = 3}, workspace));
    must(world.stream({}));
    must(world.create_page(page_at(1023, -1)));
    look_at(world, {131000, 0});
    CHECK(std::abs(world.height_at({131000, -1e-6}).z - 3) < 1e-4);
    must(world.blend(0.5));
    CHECK(world.height_at({131000, 0}).z == 1.5F);
    CHECK(std::abs(world.height_at({131000, -1e-6}).z - 1.5) < 1e-4);
    CHECK(fails(world.punch_holes(Rect::at({131000, 0})), ErrorCode::busy, "blend"));
}

TEST_CASE("an undo that the storage fails leaves no page half done") {
    MemoryStore store;
    World world = must(World::create(PageStorage::of(store), {.load_distance = 64}));
    lay(world, rough_ground(7, two_pages).surface());
    const MemoryStore::Pages before = store.pages;
    look_at(world, {128, 128});
    Workspace workspace;
    must(world.sculpt({.centre = {128, 128}}, workspace));
    must(world.stream({}));
    const MemoryStore::Pages after = store.pages;

    store.full_from = store.writes + 6;
    store.full_until = store.full_from + 1;
    CHECK(fails(world.undo(), ErrorCode::io, "full"));
    CHECK((store.pages == after));

    store.full_from = store.writes + 6;
    store.full_until = SIZE_MAX;
    CHECK(fails(world.undo(), ErrorCode::io, "half undone"));
    store.full_from = SIZE_MAX;
    CHECK(fails(world.commit(), ErrorCode::busy, "half undone"));
    must(world.undo());
    must(world.commit());
    CHECK((store.committed == before));
}

TEST_CASE("a dab across pages that is too large for the history costs no earlier stroke") {
    MemoryStore store;
    World world = must(World::create(PageStorage::of(store), {.load_distance = 64, .history_bytes = 100'000}));
    lay(world, rough_ground(7, two_pages).surface());
    look_at(world, {128, 128});
    Workspace workspace;
    for (std::int32_t stroke = 0; stroke < 8; ++stroke) {
        must(world.sculpt({.centre = {128, 128}, .radius = 10}, workspace));
        world.end_stroke();
    }
    must(world.undo());
    CHECK(fails(world.sculpt({.centre = {128, 128}, .radius = 60}, workspace), ErrorCode::too_large, "stroke"));
    CHECK((world.undo_count() == 7 && world.redo_count() == 1));
    must(world.sculpt({.centre = {20, 20}, .radius = 15}, workspace));
}

TEST_CASE("a stroke that is saved is whole in the commit of another map's world") {
    MemoryStore store;
    {
        World world = must(World::create(PageStorage::of(store), {.load_distance = 8}));
        must(world.create_page(page_at(0, 0)));
        must(world.create_page(page_at(1, 0)));
        look_at(world, {128, 64});
        Workspace workspace;
        must(world.sculpt({.centre = {128, 64}}, workspace));
        look_at(world, {200, 64});
        must(world.flush());
        CHECK(store.committed.empty());
    }
    must(must(World::create(PageStorage::of(store), {.map = 1, .load_distance = 0})).commit());
    store.pages = store.committed;
    World again = must(World::create(PageStorage::of(store), {.load_distance = 8}));
    look_at(again, {128, 64});
    CHECK((again.height_at({127, 64}).z > 0 && again.height_at({127, 64}).z == again.height_at({129, 64}).z));
}

TEST_CASE("nothing walks onto a tile that came without a height") {
    std::array<float, 16> corners{};
    corners[5] = missing_height;
    const Surface source = Surface::of({corners.data(), {4, 4}});
    MemoryStore store;
    World world = must(World::create(PageStorage::of(store), {.load_distance = 8}));
    must(world.create_page(page_at(0, 0), source));
    must(world.create_page(page_at(-1, 0)));
    look_at(world, {});
    CHECK((!world.can_step({2, 1}, {1, 1}) && world.can_step({2, 1}, {2, 2})));
    must(world.write(source, {-20, 20}));
    CHECK((!world.can_step({-18, 21}, {-19, 21}) && world.can_step({-18, 21}, {-18, 22})));
    must(world.undo());
    CHECK(world.can_step({-18, 21}, {-19, 21}));
}

TEST_CASE("a map that ends within a page is holes beyond its edge, with no wall there") {
    Map map = draw({"33", "33"});
    map.tier_height = 2;
    MemoryStore store;
    World wrong = must(World::create(PageStorage::of(store), {.load_distance = 0}));
    CHECK(fails(wrong.create_page({}, map.surface()), ErrorCode::invalid_argument, "tier_height"));
    World world = must(World::create(PageStorage::of(store, {.tier_height = 2}), {.load_distance = 0}));
    CHECK(fails(world.create_page(page_at(1, 0), map.surface()), ErrorCode::invalid_argument, "none of the source"));
    must(world.create_page({}, map.surface(), {10, 10}));
    look_at(world, {});
    CHECK(world.height_at({11, 11}).z == 6);
    CHECK(world.height_at({12.5, 11}).footing == Footing::hole);
    CHECK(mesh_of(world.page({})->surface).triangles() == 16);
}

} // namespace elevation::test
