#include <elevation/water/erosion.hpp>

#include "world/worlds.hpp"

namespace elevation::test {
namespace {

/// A rectangle, a tangled polygon or both, within `room`. Its points are eighths, so many a middle lies on a side.
struct Lot {
    Rect area;
    std::vector<Point2> outline;

    Lot(Random& random, Rect room) : area(room) {
        const std::int32_t kind = random.below(3);
        if (kind != 0) {
            area = {room.x0 + random.below(9), room.y0 + random.below(9), room.x1 - random.below(9),
                    room.y1 - random.below(9)};
        }
        for (std::int32_t i = kind == 1 ? 0 : random.between(3, 8); i > 0; --i) {
            outline.push_back(
                {random.between(8 * room.x0, 8 * room.x1) / 8.0, random.between(8 * room.y0, 8 * room.y1) / 8.0});
        }
    }

    [[nodiscard]] bool holds(Tile tile) const {
        const Point2 middle = centre_of(tile);
        bool is_enclosed = outline.empty();
        for (std::size_t i = 0; i < outline.size(); ++i) {
            const Point2 a = outline[i];
            const Point2 b = outline[(i + 1) % outline.size()];
            const double east_of = ((middle.x - a.x) * (b.y - a.y) - (middle.y - a.y) * (b.x - a.x)) * (b.y - a.y);
            is_enclosed ^= (a.y > middle.y) != (b.y > middle.y) && east_of >= 0;
        }
        return is_enclosed && area.contains(tile);
    }

    [[nodiscard]] Layer<std::uint8_t> outside(Size size) const {
        Layer<std::uint8_t> locks = must(Layer<std::uint8_t>::create(size));
        for (std::int32_t i = 0; i < size.width * size.height; ++i) {
            locks[{i % size.width, i / size.width}] = holds({i % size.width, i / size.width}) ? 0 : 1;
        }
        return locks;
    }
};

} // namespace

TEST_CASE("a confined brush gives the bits that locking every tile outside gives") {
    constexpr Size size{78, 24};
    for (Workspace& workspace : every_backend()) {
        Random random{11};
        Map confined = rough_ground(1, size);
        Map locked = rough_ground(1, size);
        for (std::int32_t dab = 0; dab < 70; ++dab) {
            CAPTURE(name_of(workspace.backend()), dab);
            const Lot lot{random, Rect::of(size).grown(-1)};
            const Layer<std::uint8_t> outside = lot.outside(size);
            Brush brush = random_brush(random, Rect::of(size), 45);
            brush.height = 2.5F;
            EditableGround mine = EditableGround::of(confined);
            EditableGround theirs = EditableGround::of(locked);
            theirs.locked = outside;
            if (dab % 4 == 0) {
                mine = {.heights = confined.centres, .holes = confined.holes};
                theirs = {.heights = locked.centres, .holes = locked.holes, .locked = outside};
            }
            const Confines within{lot.area, lot.outline};
            Rect dirty{};
            if (dab % 5 == 0) {
                must(erode(theirs, {brush.centre, brush.radius}, workspace, {.steps = 1}));
                dirty = must(erode(mine, {brush.centre, brush.radius, 0.5, within}, workspace, {.steps = 1})).changed;
            } else {
                must(sculpt(theirs, brush, workspace));
                brush.within = within;
                dirty = must(sculpt(mine, brush, workspace));
            }
            REQUIRE(difference(confined, locked) == same);
            REQUIRE(dirty.clipped(lot.area) == dirty);
        }
    }
}

TEST_CASE("levelling a lot takes the lot's own average, and needs no more scratch than is stated") {
    Map map;
    map.size = {20, 20};
    must(map.add_layers({.smooth = true}));
    map.smooth.grid().fill(100);
    map.smooth.grid().window({3, 3, 5, 5}).fill(1);
    map.smooth[{4, 4}] = 10;
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    must(workspace.reserve(sculpt_scratch_bytes(30)));
    const Point2 square[]{{2, 2}, {6, 2}, {6, 6}, {2, 6}};
    Brush brush{
        .tool = BrushTool::level, .centre = {10, 10}, .radius = 30, .softness = 0, .within = {.outline = square}};
    must(sculpt(EditableGround::of(map), brush, workspace));
    CHECK(
        (map.smooth[{3, 3}] == 2 && map.smooth[{4, 4}] == 2 && map.smooth[{2, 3}] == 100 && map.smooth[{6, 6}] == 100));
    CHECK(memory.allocations == 1);

    brush.within = {.area = {}};
    CHECK(must(sculpt(EditableGround::of(map), brush, workspace)).empty());
    brush.within = {.outline = {square, 2}};
    CHECK(fails(validate(brush), ErrorCode::invalid_argument, "within.outline has 2 points"));
    const Point2 lost[]{{2, 2}, {6, missing_height}, {6, 6}};
    CHECK(fails(erode(EditableGround::of(map), {.within = {.outline = lost}}, workspace), ErrorCode::invalid_argument,
                "point 1 of within.outline"));
}

TEST_CASE("confined dabs across a world's pages equal those on one grid") {
    Map map = rugged_ground(2, {150, 40});
    MemoryStore store;
    World world = must(World::create(PageStorage::of(store), {.load_distance = 64}));
    lay(world, map.surface());
    look_at(world, {128, 20});
    Workspace workspace;
    Random random{12};
    for (std::int32_t dab = 0; dab < 80; ++dab) {
        const Lot lot{random, {114, 6, 142, 34}};
        Brush brush = random_brush(random, {110, 2, 146, 38}, 20);
        brush.within = {lot.area, lot.outline};
        REQUIRE(must(world.sculpt(brush, workspace)) == must(sculpt(EditableGround::of(map), brush, workspace)));
    }
    CHECK(difference(must(world.copy(Rect::of(map.size))), map) == same);
}

} // namespace elevation::test
