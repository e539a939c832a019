#include <elevation/core/frame.hpp>
#include <elevation/surface/height.hpp>
#include <elevation/surface/pick.hpp>

#include "support/maps.hpp"

#include <cmath>

namespace elevation::test {
namespace {

std::vector<Frame> awkward_frames() {
    std::vector<Frame> frames;
    for (const double size : {0.1, 0.3, 1.0 / 3, 0.07, double{0.1F}, 1.0, 2.54, 100.0}) {
        for (const Point3 origin : {Point3{}, Point3{10.1, -3.3, 77.7}, Point3{-0.3, 0.3, 0.3}}) {
            frames.insert(frames.end(), {Frame{.tile_size = size, .origin = origin}, Frame::unreal(size, origin),
                                         Frame::unity(size, origin), Frame::godot(size, origin)});
        }
    }
    return frames;
}

Point3 through_floats(Point3 point) {
    const Float3 floats = detail::floats_of(point);
    return {floats.x, floats.y, floats.z};
}

} // namespace

static_assert(Frame::godot(0.1).to_map(Frame::godot(0.1).to_engine(Point3{3, 3, 0})) == Point3{3, 3, 0});

TEST_CASE("a map's edges and corners are ground after the trip through any frame, in doubles or floats") {
    Workspace workspace;
    for (const std::int32_t side : {3, 7, 29}) {
        const Surface surface{.tiers = {.size = {side, side}}};
        const PickIndex index = must(PickIndex::create(surface, workspace));
        for (const Frame& frame : awkward_frames()) {
            for (const std::int32_t place : {0, 1, 2, 3, 5, 6, 7, 8}) {
                const Point3 above{side * std::fmod(place, 3) / 2, side * std::floor(place / 3.0) / 2, 5};
                const Point3 sent = frame.to_engine(above);
                for (const Point3 point : {sent, through_floats(sent)}) {
                    const Ray plumb = frame.to_map(Ray{point, frame.to_engine(Vector3{0, 0, -1})});
                    CAPTURE(side, place, frame.tile_size, frame.origin.x);
                    REQUIRE(height_at(surface, flattened(frame.to_map(point))));
                    REQUIRE(pick(surface, index, plumb));
                }
            }
        }
    }
}

TEST_CASE("a frame keeps each corner in its own tile, and a point just off the map stays off") {
    for (const Frame& frame : awkward_frames()) {
        for (const std::int32_t line : {-131072, -7, 0, 3, 6, 43, 32768}) {
            const Point3 corner{1.0 * line, 1.0 * line, 0};
            REQUIRE(frame.tile_at(frame.to_engine(corner)) == Tile{line, line});
            REQUIRE(frame.tile_at(frame.to_engine(corner + Vector3{-1e-6, -1e-6, 0})) == Tile{line - 1, line - 1});
        }
    }
    CHECK(Frame{}.to_map(Point3{std::nextafter(3.0, 4.0), 0, 0}).x > 3);
    CHECK(Frame::unreal().tile_at({std::nextafter(300.0F, 0.0F), 0, 0}).x == 2);
}

} // namespace elevation::test
