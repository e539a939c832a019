#include <elevation/core/frame.hpp>
#include <elevation/core/gather.hpp>
#include <elevation/core/samples.hpp>

#include "support/maps.hpp"

namespace elevation::test {

static_assert(!std::is_convertible_v<Tile, Corner> && !std::is_convertible_v<Grid<float>, CornerGrid<float>>);
static_assert(!std::is_convertible_v<Grid<const float>, Grid<float>>);
static_assert(!std::is_convertible_v<const Layer<float>&, Samples<float>>);

TEST_CASE("an image stored top row first is wrapped without a copy") {
    const std::array<std::uint8_t, 8> pixels{1, 2, 3, 99, 4, 5, 6, 99};
    const Grid<const std::uint8_t> grid = Grid<const std::uint8_t>{pixels.data(), {3, 2}, 4}.flipped();
    CHECK(grid[{0, 0}] == 4);
    CHECK(grid[{2, 1}] == 3);
    CHECK(grid.value_or({3, 0}, 7) == 7);
    CHECK(grid.value_or({0, -1}, 7) == 7);
    CHECK(grid.window({1, 1, 50, 50}).size() == Size{2, 1});
    CHECK(grid.window({1, 1, 50, 50})[{0, 0}] == 2);
    CHECK(grid.window({3, 0, 9, 9}).empty());
}

TEST_CASE("a window of corners holds those around its tiles") {
    CornerLayer<float> heights = must(CornerLayer<float>::create(Size{4, 4}.corners()));
    CHECK(heights.grid().window(Rect::at({1, 1})).size() == Size{2, 2});
    CHECK(heights.grid().window(everywhere).size() == Size{5, 5});

    const Samples<float> corners = heights;
    CHECK(corners.tiles() == Size{4, 4});
    CHECK(corners.tiles_touching(Rect::at({2, 0})) == Rect{1, 0, 3, 1});
    CHECK(corners.position(2, 0).x == 2);
    const Layer<float> per_tile = must(Layer<float>::create({4, 4}));
    CHECK(Samples<const float>{per_tile}.position(2, 0).x == 2.5);
}

TEST_CASE("rectangles saturate and never wrap") {
    CHECK(everywhere.grown(5) == everywhere);
    CHECK(everywhere.size() == Size{INT32_MAX, INT32_MAX});
    CHECK(Rect::at({INT32_MAX - 1, 0}, {9, 1}).x1 == INT32_MAX);
    CHECK(Rect{}.grown(3).empty());
    CHECK(Rect{}.joined({4, 4, 6, 6}) == Rect{4, 4, 6, 6});
    CHECK(Rect{0, 0, 2, 2}.clipped({2, 0, 4, 2}) == Rect{});
}

TEST_CASE("a field is gathered from an array of structs, by rectangle") {
    struct Cell {
        std::int16_t level;
        unsigned ramp : 1;
    };
    const std::array<Cell, 4> cells{{{1, 0}, {2, 1}, {3, 1}, {4, 0}}};
    const Grid<const Cell> source{cells.data(), {2, 2}};
    std::array<std::uint8_t, 4> out{};
    must(gather(source, &Cell::level, Grid<std::uint8_t>{out.data(), {2, 2}}, {1, 0, 9, 9}));
    CHECK(out == std::array<std::uint8_t, 4>{0, 2, 0, 4});
    const auto ramp_of = [](const Cell& cell) { return cell.ramp; };
    must(gather(source, ramp_of, Grid<std::uint8_t>{out.data(), {2, 2}}));
    CHECK(out == std::array<std::uint8_t, 4>{0, 1, 1, 0});
    CHECK(
        fails(gather(source, &Cell::level, Grid<std::uint8_t>{out.data(), {4, 1}}), ErrorCode::size_mismatch, "4 x 1"));
}

TEST_CASE("an unsound view is named with its cause") {
    const Map map = draw({"001", "001"});
    must(validate(map.surface()));
    const std::array<float, 6> per_tile{};
    CHECK(fails(validate(Tiers{}), ErrorCode::invalid_argument, "0 x 0 has no tiles"));
    CHECK(fails(validate(Tiers{.size = {40000, 1}}), ErrorCode::too_large, "32768"));
    CHECK(fails(validate(Tiers{.size = {2, 3}, .ramp = map.ramp}), ErrorCode::size_mismatch,
                "ramp is 3 x 2, and must be 2 x 3"));
    CHECK(fails(validate(Tiers{map.size, {map.level.cells().data(), map.size, 2}}), ErrorCode::size_mismatch,
                "stride of 2"));
    CHECK(
        fails(validate(Surface{map.tiers(), {per_tile.data(), map.size}}), ErrorCode::size_mismatch, "must be 4 x 3"));
    CHECK(fails(validate(Surface{.tiers = map.tiers(), .tier_height = missing_height}), ErrorCode::invalid_argument,
                "tier_height"));
}

TEST_CASE("each engine's axes are where its manual puts them") {
    const Point3 point{1, 2, 3};
    CHECK((Frame{}.to_engine(point) == point));
    CHECK((Frame::unreal().to_engine(point) == Point3{100, -200, 300}));
    CHECK((Frame::unity().to_engine(point) == Point3{1, 3, 2}));
    CHECK((Frame::godot(5).normal_to_engine({0, 1, 0}) == Float3{0, 0, -1}));
    CHECK((Frame::godot(5).normal_to_map({0, 0, -1}) == Float3{0, 1, 0}));
    CHECK((Frame::godot().to_engine(point) == Point3{1, 3, -2}));
    CHECK((Frame::ogre(2, {10, 20, 30}).to_engine(point) == Point3{12, 26, 26}));
}

TEST_CASE("points, rays and tiles survive the trip through each engine's frame") {
    const Point3 origin{-64, 7, 1000};
    for (const Frame& frame : {Frame{}, Frame::unreal(128, origin), Frame::unity(2, origin), Frame::godot(0.5, origin),
                               Frame::ogre(4, origin)}) {
        const Ray ray{{131071.25, -3.5, 9}, {0.5, -0.25, -1}};
        const Ray back = frame.to_map(frame.to_engine(ray));
        CHECK((back.origin == ray.origin && back.direction == ray.direction));
        for (const Tile tile : {Tile{0, 0}, Tile{-1, 5}, Tile{131071, -131072}}) {
            CHECK(frame.tile_at(frame.centre_of(tile, 3)) == tile);
        }
        CHECK_FALSE(Size{9, 9}.contains(frame.tile_at({missing_height, 1e300, 0})));
        const Vector3 up = cross(frame.to_engine(Vector3{1, 0, 0}), frame.to_engine(Vector3{0, 1, 0}));
        CHECK(dot(up, frame.to_engine(Vector3{0, 0, 1})) == (frame.handedness == Handedness::right ? 1 : -1));
    }
}

} // namespace elevation::test
