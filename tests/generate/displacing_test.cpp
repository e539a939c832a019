#include <elevation/generate/displacing.hpp>
#include <elevation/generate/flight.hpp>
#include <elevation/surface/height.hpp>
#include <elevation/surface/sides.hpp>

#include "generate/fields.hpp"
#include "support/meshes.hpp"

#include <algorithm>
#include <map>

namespace elevation::test {
namespace {

const std::array<Frame, 4> frames{Frame{}, Frame::unreal(4, {8, 16, 32}), Frame::unity(2), Frame::godot(0.5)};

Point3 point_of(Float3 position) { return {position.x, position.y, position.z}; }

Vector3 normal_on_map(const Frame& frame, Float3 normal) { return frame.to_map(point_of(normal) - Point3{}); }

/// What the triangles of several meshes add up to.
struct Solid {
    std::map<std::array<float, 6>, int> edges; ///< Uses in one direction, less those in the other.
    double volume = 0;                         ///< In tiles, if it is closed.

    void add(const Mesh& mesh, const Frame& frame) {
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
            std::array<Vector3, 3> on_map;
            for (std::size_t side = 0; side < 3; ++side) {
                const Float3 a = mesh.positions[mesh.indices[i + side]];
                const Float3 b = mesh.positions[mesh.indices[i + (side + 1) % 3]];
                ++edges[{a.x, a.y, a.z, b.x, b.y, b.z}];
                --edges[{b.x, b.y, b.z, a.x, a.y, a.z}];
                on_map[side] = frame.to_map(point_of(a)) - Point3{};
            }
            volume += dot(on_map[0], cross(on_map[1], on_map[2])) / (frame.clockwise_fronts ? -6 : 6);
        }
    }

    [[nodiscard]] bool is_closed() const {
        return std::all_of(edges.begin(), edges.end(), [](const auto& edge) { return edge.second == 0; });
    }
};

Solid closed(const Mesh& top, double floor, const Frame& frame = {}) {
    Workspace workspace;
    Solid solid;
    solid.add(top, frame);
    CHECK(!solid.is_closed());
    solid.add(must(close_sides(top.positions, top.indices, floor, workspace, frame)), frame);
    return solid;
}

CornerLayer<float> flight_over(const Map& map, const Water& water = {}, const FlightOptions& options = {}) {
    Workspace workspace;
    CornerLayer<float> out = must(CornerLayer<float>::create(map.size.corners()));
    must(bake_flight_surface(map.surface(), water, out, workspace, options));
    return out;
}

} // namespace

TEST_CASE("altitude lifts the ground by its offset at every point") {
    for (const bool has_centres : {false, true}) {
        Map before = random_map(3, {9, 9});
        before.centres = has_centres ? tabulate<float>({9, 9}, [](int x, int) { return x % 2; }) : Layer<float>{};
        Map after = must(before.clone());
        const Altitude altitude = altitude_of({9, 9}, [](int x, int y) { return (x * 7 + y * y) % 5; });
        must(apply_altitude(altitude, after));
        CHECK(first_against({40, 40}, [&](int x, int y) {
                  const Point2 at{x * 0.223, y * 0.221};
                  return is_close(height_at(after.surface(), at).z - height_at(before.surface(), at).z,
                                  altitude.offset_at(at));
              }) == nowhere);
    }
}

TEST_CASE("a displaced mesh has new heights, normals and bounds in any engine's space") {
    const Altitude altitude = altitude_of({6, 4}, [](int x, int) { return 1 + x * 0.75; });
    Workspace workspace;
    for (const Frame& frame : frames) {
        Mesh mesh = mesh_of({.tiers = {.size = {6, 4}}}, {.frame = frame});
        const MeshBounds bounds =
            must(displace_mesh(altitude, {mesh.positions, mesh.normals, mesh.indices}, workspace, {.frame = frame}));
        for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
            const Point3 at = frame.to_map(point_of(mesh.positions[i]));
            CHECK(is_close(at.z, 1 + at.x * 0.75));
            CHECK(is_close(dot(normal_on_map(frame, mesh.normals[i]), {-0.6, 0, 0.8}), 1));
        }
        const Point3 low = frame.to_map(point_of(bounds.low));
        const Point3 high = frame.to_map(point_of(bounds.high));
        CHECK((std::array{low.x, high.x, low.z, high.z, std::abs(high.y - low.y)} == std::array{0., 6., 1., 5.5, 4.}));
    }
}

TEST_CASE("a vertex takes the offset where its transform puts it") {
    const Altitude altitude = altitude_of({20, 20}, [](int x, int y) { return x + 100 * y; });
    std::array<Float3, 1> vertex{{{1, 2, 3}}};
    Workspace workspace;
    // Doubled, turned so that its own x is up, and moved: the vertex is at (14, 7) on the map.
    must(displace_mesh(altitude, {.positions = vertex}, workspace, {.transform{0, 2, 0, 10, 0, 0, 2, 1, 2, 0, 0, 0}}));
    CHECK((vertex[0] == Float3{1 + 714 / 2.0F, 2, 3}));
}

TEST_CASE("a broken mesh is refused, and not moved") {
    const Altitude altitude = rolling_altitude({4, 4}, 1, {2, 3});
    std::array<Float3, 3> positions{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
    const std::array<std::uint32_t, 4> indices{0, 1, 2, 3};
    const std::span<const std::uint32_t> all{indices};
    Workspace workspace;
    CHECK(fails(displace_mesh(altitude, {positions, {}, all}, workspace), ErrorCode::size_mismatch, "indices"));
    CHECK(fails(displace_mesh(altitude, {positions, {}, all.last(3)}, workspace), ErrorCode::invalid_argument, "is 3"));
    CHECK(fails(displace_mesh(altitude, {positions}, workspace, {.transform{}}), ErrorCode::invalid_argument, "flat"));
    CHECK(fails(close_sides(positions, all.first(3), 0, workspace), ErrorCode::invalid_argument, "floor_height"));
    positions[2].x = missing_height;
    CHECK(fails(displace_mesh(altitude, {positions}, workspace), ErrorCode::invalid_argument, "position 2"));
    CHECK(fails(close_sides(positions, all.first(3), -1, workspace), ErrorCode::invalid_argument, "position 2"));
    CHECK(positions[0].z == 0);
}

TEST_CASE("closed sides face outwards, and hold the ground's volume") {
    const Map map = draw({"020", "110"});
    Workspace workspace;
    for (const Frame& frame : frames) {
        const Mesh top = mesh_of(map.surface(), {.frame = frame});
        CHECK(closed(top, -2, frame).is_closed());
        CHECK(is_close(closed(top, -2, frame).volume, 4 + 6 * 2));

        const Mesh sides = must(close_sides(top.positions, top.indices, -2, workspace, frame));
        CHECK(sides.ground_triangles == 10);
        for (std::size_t i = 0; i < sides.positions.size(); ++i) {
            const Point3 at = frame.to_map(point_of(sides.positions[i]));
            CHECK(dot(normal_on_map(frame, sides.normals[i]), at - Point3{1.5, 1, -1}) >= 1);
            CHECK((sides.is_wall(i / 3) || at.z == -2));
        }
    }
}

TEST_CASE("displaced ground with cliffs, ramps and holes closes watertight") {
    Workspace workspace;
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        CAPTURE(seed);
        Map map = random_map(seed, {9, 7}, 2);
        if (seed % 2 == 1) {
            map.holes = tabulate<std::uint8_t>(map.size, [](int x, int y) { return x % 4 == 0 && y % 3 == 1; });
        }
        Mesh mesh = mesh_of(map.surface(), {.area = seed % 3 == 0 ? Rect{2, 2, 7, 6} : everywhere});
        must(displace_mesh(rolling_altitude(map.size, seed), {mesh.positions, mesh.normals, mesh.indices}, workspace));
        CHECK(closed(mesh, -1).is_closed());
    }
    Map ring = draw({"111", "111", "111"});
    ring.holes = tabulate<std::uint8_t>({3, 3}, [](int x, int y) { return x == 1 && y == 1; });
    CHECK(is_close(closed(mesh_of(ring.surface()), 0).volume, 8));
}

TEST_CASE("flyers keep their clearance over ground and over water") {
    Map map;
    map.size = {12, 4};
    map.smooth = tabulate<float, Corner>({13, 5}, [](int x, int) { return x - 4; });
    const Layer<std::uint8_t> wet = tabulate<std::uint8_t>(map.size, [](int x, int) { return x < 6; });
    const Altitude tide = altitude_of(map.size, [](int, int) { return 0.5; });
    const CornerLayer<float> usual = flight_over(map, {wet, -1.5F, tide.offsets()});
    const CornerLayer<float> low = flight_over(map, {}, {.clearance = 1});
    CHECK(first_against({13, 5}, [&](int x, int y) {
              return is_close(usual[{x, y}], std::max(x - 4, -1) + 3) && is_close(low[{x, y}], x - 3);
          }) == nowhere);
}

TEST_CASE("flyers clear every cliff, ramp and bump") {
    Map map = random_map(8, {12, 12});
    map.centres = tabulate<float>(map.size, [](int x, int y) { return (x + y) % 3 - 1; });
    const CornerLayer<float> flight = flight_over(map, {}, {.ignored = 0});
    CHECK(first_against({49, 49}, [&](int x, int y) {
              const Point2 at{x / 4.0, y / 4.0};
              return height_at(Surface::of(flight), at).z - height_at(map.surface(), at).z > 2.9999;
          }) == nowhere);
}

TEST_CASE("the flight surface runs through a peak that is marked as an obstacle") {
    Map map = draw({"00000", "07900", "09800", "00000"});
    map.smooth = tabulate<float, Corner>({6, 5}, [](int x, int y) { return x + 2 * y; });
    map.blocked = tabulate<std::uint8_t>(map.size, [&](int x, int y) {
        return map.level[{x, y}] > 0 ? blocked_by::obstacle : blocked_by::water;
    });
    const CornerLayer<float> flight = flight_over(map);
    CHECK(first_against({6, 5}, [&](int x, int y) { return is_close(flight[{x, y}], x + 2 * y + 3); }) == nowhere);
    CHECK(flight_over(map, {}, {.ignored = 0})[{2, 2}] == 9 + 6 + 3);
    CHECK(flight_over(map, {}, {.ignored = blocked_by::anything})[{2, 2}] == 3);
}

} // namespace elevation::test
