#include <elevation/io/map_files.hpp>
#include <elevation/io/simplify.hpp>
#include <elevation/surface/height.hpp>

#include "support/files.hpp"
#include "support/maps.hpp"
#include "support/meshes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace elevation::test {
namespace {

using Corners = std::array<Point3, 3>;

/// In the map's space, and anticlockwise. Every vertex lies on a whole or half tile.
Corners corners_of(const Mesh& mesh, std::size_t triangle, const MeshOptions& options) {
    Corners corners;
    for (std::size_t i = 0; i < 3; ++i) {
        const Float3 at = mesh.positions[mesh.indices[3 * triangle + (options.frame.clockwise_fronts ? 2 - i : i)]];
        const Point3 point = options.frame.to_map(Point3{at.x, at.y, at.z});
        const double stretch = std::sqrt(options.cell_aspect);
        corners[i] = {std::round(2 * point.x / stretch) / 2, std::round(2 * point.y * stretch) / 2, point.z};
    }
    return corners;
}

double area_of(Point3 a, Point3 b, Point3 c) { return cross(b - a, c - a).z / 2; }

/// The ground bends only along lines of whole x, y, x + y and x − y, and of half x and y. So a plane is farthest from
/// it where two of those meet, or one meets the triangle's edge. `height_at` is asked just inside the triangle there.
double farthest_from_ground(const Surface& surface, const Corners& at) {
    const double area = area_of(at[0], at[1], at[2]);
    const Point3 middle = at[0] + ((at[1] - at[0]) + (at[2] - at[0])) * (1.0 / 3);
    double farthest = 0;
    const auto measure = [&](Point3 point) {
        const Point3 inside = point + (middle - point) * 1e-6;
        const Height ground = height_at(surface, flattened(inside));
        farthest = std::max(farthest, ground ? std::abs(inside.z - ground.z) : 1e30);
    };
    for (std::size_t i = 0; i < 3; ++i) {
        const Point3 from = at[i];
        const Point3 to = at[(i + 1) % 3];
        for (const Vector3 across : {Vector3{2, 0, 0}, Vector3{0, 2, 0}, Vector3{1, 1, 0}, Vector3{1, -1, 0}}) {
            const double start = dot(from - Point3{}, across);
            const double end = dot(to - Point3{}, across);
            for (int line = static_cast<int>(std::ceil(std::min(start, end)));
                 start != end && line <= std::max(start, end); ++line) {
                measure(from + (to - from) * ((line - start) / (end - start)));
            }
        }
    }
    const auto [west, east] = std::minmax({at[0].x, at[1].x, at[2].x});
    const auto [south, north] = std::minmax({at[0].y, at[1].y, at[2].y});
    for (int y = static_cast<int>(2 * south); y <= 2 * north; ++y) {
        for (int x = static_cast<int>(2 * west); x <= 2 * east; ++x) {
            const Point3 point{x / 2.0, y / 2.0, 0};
            const Vector3 shares{area_of(point, at[1], at[2]), area_of(at[0], point, at[2]),
                                 area_of(at[0], at[1], point)};
            if (std::min({shares.x, shares.y, shares.z}) > 0) {
                measure({point.x, point.y, dot(shares, {at[0].z, at[1].z, at[2].z}) / area});
            }
        }
    }
    return farthest;
}

using Place = std::array<float, 3>;

Place place_of(const Mesh& mesh, std::size_t index) {
    return std::bit_cast<Place>(mesh.positions[mesh.indices[index]]);
}

/// The ground's edges that have no twin: the rims of the area, of holes and of cliffs.
std::set<std::pair<Place, Place>> open_edges(const Mesh& mesh) {
    std::set<std::pair<Place, Place>> open;
    for (std::size_t i = 0; i < 3 * mesh.ground_triangles; ++i) {
        const Place from = place_of(mesh, i);
        const Place to = place_of(mesh, i - i % 3 + (i + 1) % 3);
        if (open.erase({to, from}) == 0) {
            open.emplace(from, to);
        }
    }
    return open;
}

/// Returns the share of the ground's triangles that is left.
double check_simplified(const Surface& surface, double max_error, const MeshOptions& options) {
    Workspace workspace;
    const SimplifiedMesh made = must(simplify_mesh(surface, max_error, workspace, options));
    const Mesh& mesh = made.mesh;
    const Mesh full = mesh_of(surface, options);
    double farthest = 0;
    double least_area = 1;
    for (std::size_t i = 0; i < mesh.ground_triangles; ++i) {
        const Corners at = corners_of(mesh, i, options);
        least_area = std::min(least_area, area_of(at[0], at[1], at[2]));
        farthest = std::max(farthest, farthest_from_ground(surface, at));
    }
    CHECK(made.error <= max_error);
    CHECK(std::abs(farthest - made.error / options.frame.tile_size) < 2e-5);
    // With the same rims, and none folded over, the triangles cover the same ground once.
    CHECK(least_area > 0);
    CHECK((open_edges(mesh) == open_edges(full)));

    const auto vertex = [](const Mesh& of, std::size_t i) {
        const Uv uv = of.uvs.empty() ? Uv{} : of.uvs[i];
        return std::array{std::bit_cast<Place>(of.positions[i]), std::bit_cast<Place>(of.normals[i]),
                          Place{uv.u, uv.v, 0}};
    };
    REQUIRE(mesh.uvs.size() == (options.uvs ? mesh.positions.size() : 0));
    REQUIRE(mesh.triangles() - mesh.ground_triangles == full.triangles() - full.ground_triangles);
    bool same_walls = true;
    for (std::size_t i = 0; i < 3 * (mesh.triangles() - mesh.ground_triangles); ++i) {
        same_walls &= vertex(mesh, mesh.indices[3 * mesh.ground_triangles + i]) ==
                      vertex(full, full.indices[3 * full.ground_triangles + i]);
    }
    CHECK(same_walls);
    std::size_t matched = 0;
    for (std::size_t i = 0; i < full.positions.size() && matched < mesh.positions.size(); ++i) {
        matched += vertex(full, i) == vertex(mesh, matched) ? 1U : 0U;
    }
    CHECK(matched == mesh.positions.size());
    CHECK(std::set<std::uint32_t>{mesh.indices.begin(), mesh.indices.end()}.size() == mesh.positions.size());
    return static_cast<double>(mesh.ground_triangles) / static_cast<double>(full.ground_triangles);
}

void add_hills(Map& map, Random& random, double roughness) {
    must(map.add_layers({.smooth = true}));
    for (std::int32_t y = 0; y <= map.size.height; ++y) {
        for (std::int32_t x = 0; x <= map.size.width; ++x) {
            map.smooth[{x, y}] =
                static_cast<float>(2 * std::sin(x / 7.0) * std::cos(y / 5.0) + roughness * random.below(1000) / 1000);
        }
    }
}

} // namespace

TEST_CASE("a simplified mesh is as far from the ground as it says, and keeps its cliffs, holes and rims") {
    const std::array frames{Frame{}, Frame::unity(4, {8, -2, 16}), Frame::unreal(), Frame::godot(0.5)};
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        CAPTURE(seed);
        Random random{seed};
        Map map = random_map(seed, {30, 21}, seed < 2 ? 3 : 12);
        add_hills(map, random, seed % 2 == 0 ? 0.2 : 0);
        must(map.add_layers({.holes = true}));
        map.holes[{9, 9}] = map.holes[{10, 10}] = map.holes[{0, 4}] = 1;
        map.smooth[{20, 6}] = missing_height;
        if (seed % 3 == 0) {
            map.centres = must(Layer<float>::create(map.size));
            for (std::int32_t i = 0; i < 30 * 21; ++i) {
                map.centres[{i % 30, i / 30}] =
                    map.smooth[{i % 30, i / 30}] + 0.01F * static_cast<float>(random.below(20));
            }
        }
        const MeshOptions options{.area = seed < 5 ? everywhere : Rect{3, 2, 40, 19},
                                  .frame = frames[seed % 4],
                                  .cell_aspect = seed == 7 ? 0.64 : 1,
                                  .uvs = seed % 2 == 1};
        CHECK(check_simplified(map.surface(), (seed == 4 ? 50 : 0.3) * options.frame.tile_size, options) < 0.95);
    }
}

TEST_CASE("a plane needs little more than its rim, a spike stays, and noise cannot be simplified") {
    Map map;
    map.size = {40, 30};
    CHECK(check_simplified(map.surface(), 0, {}) < 0.08);
    must(map.add_layers({.smooth = true}));
    map.smooth[{17, 11}] = 1;
    CHECK(check_simplified(map.surface(), 0.1, {}) < 0.09);
    Random random{3};
    add_hills(map, random, 0);
    CHECK(check_simplified(map.surface(), 0.1, {}) < 0.2);
    add_hills(map, random, 1);
    CHECK(check_simplified(map.surface(), 0, {}) == 1);
    CHECK(check_simplified(map.surface(), 1, {.area = Rect::at({5, 5}, {1, 1})}) == 1);
}

TEST_CASE("simplifying checks its arguments and its memory") {
    const Map map = random_map(1, {12, 9}, 6);
    Workspace workspace;
    CHECK(fails(simplify_mesh(map.surface(), -1, workspace), ErrorCode::invalid_argument, "max_error"));
    CHECK(fails(simplify_mesh(map.surface(), missing_height, workspace), ErrorCode::invalid_argument, "max_error"));
    CHECK(fails(simplify_mesh(map.surface(), 1, workspace, {.limits = {.max_bytes = 9000}}), ErrorCode::too_large, ""));
    CHECK(must(simplify_mesh(map.surface(), 1, workspace, {.area = {20, 20, 30, 30}})).mesh.triangles() == 0);
    CountingAllocator all;
    must(simplify_mesh(map.surface(), 1, workspace, {}, all.hook()));
    CHECK(fails(simplify_mesh(map.surface(), 1, workspace, {.limits = {.max_bytes = all.peak_bytes - 1}}),
                ErrorCode::too_large, ""));
    for (std::size_t allowed = 0; allowed < all.allocations; ++allowed) {
        CountingAllocator few{.refuse_after = allowed};
        CHECK(fails(simplify_mesh(map.surface(), 1, workspace, {}, few.hook()), ErrorCode::out_of_memory, ""));
        CHECK(few.live_bytes == 0);
    }
}

TEST_CASE("part of an SRTM tile is simplified to within five metres") {
    const Map map = must(load_map(real_data("heightmaps/N44W072.hgt")));
    const MeshOptions metres{
        .area = Rect::at({800, 300}, {64, 64}), .frame = Frame::ogre(map.cell_size), .cell_aspect = map.cell_aspect};
    CHECK(check_simplified(map.surface(), 5, metres) < 0.5);
}

} // namespace elevation::test
