#include <elevation/surface/height.hpp>
#include <elevation/tiers/crossing.hpp>

#include "support/meshes.hpp"
#include "surface/scenes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace elevation::test {
namespace {

using Place = std::array<double, 3>;

Place place_of(Point3 point) { return {point.x, point.y, point.z}; }

bool has_ground(const Surface& surface, Tile tile) {
    bool solid = surface.size().contains(tile) && surface.holes.value_or(tile, 0) == 0 &&
                 !is_missing(surface.centres.value_or(tile, 0));
    for (int i = 0; i < 4; ++i) {
        solid = solid && !is_missing(surface.smooth.value_or({tile.x + i % 2, tile.y + i / 2}, 0));
    }
    return solid;
}

/// The mean level of the tiles that a flood from `tile` reaches around one corner.
double flooded_level(const Tiers& tiers, Tile tile, Corner corner) {
    std::vector<Tile> reached{tile};
    double sum = 0;
    for (std::size_t i = 0; i < reached.size(); ++i) {
        const Tile from = reached[i];
        sum += tiers.level_at(from);
        for (const Tile next : {Tile{2 * corner.x - 1 - from.x, from.y}, Tile{from.x, 2 * corner.y - 1 - from.y}}) {
            if (connects(tiers, from, next) && std::find(reached.begin(), reached.end(), next) == reached.end()) {
                reached.push_back(next);
            }
        }
    }
    return sum / static_cast<double>(reached.size());
}

/// The tile behind a triangle's middle, or in front of it.
Tile tile_by(const Triangle& triangle, double outwards) {
    const Point3 first = triangle.corners[0];
    const Point3 middle = first + ((triangle.corners[1] - first) + (triangle.corners[2] - first)) * (1.0 / 3);
    return Frame{}.tile_at(middle + triangle.normal() * (triangle.is_wall ? outwards : 0));
}

/// Whether the mesh may end at an edge: it lies beside a hole or the map's edge.
bool is_rim(const Surface& surface, Place from, Place to) {
    const double x = (from[0] + to[0]) / 2;
    const double y = (from[1] + to[1]) / 2;
    for (int i = 0; i < 4; ++i) {
        if (!has_ground(surface, Frame{}.tile_at({x + (i % 2 == 0 ? -0.01 : 0.01), y + (i < 2 ? -0.01 : 0.01), 0}))) {
            return true;
        }
    }
    return false;
}

/// Away from rims, each edge is used as often in one direction as in the other.
int count_open_edges(const Surface& surface, const Triangles& mesh) {
    std::map<std::pair<Place, Place>, int> balance;
    for (const Triangle& triangle : mesh.all()) {
        for (std::size_t i = 0; i < 3; ++i) {
            const Place from = place_of(triangle.corners[i]);
            const Place to = place_of(triangle.corners[(i + 1) % 3]);
            balance[{std::min(from, to), std::max(from, to)}] += from < to ? 1 : -1;
        }
    }
    return static_cast<int>(std::count_if(balance.begin(), balance.end(), [&](const auto& edge) {
        return edge.second != 0 && !is_rim(surface, edge.first.first, edge.first.second);
    }));
}

/// Edges that have a wall and should not, or the reverse, or whose wall faces uphill or has no area.
int count_wrong_walls(const Surface& surface, const Triangles& mesh) {
    std::set<std::array<std::int32_t, 4>> walls;
    int wrong = 0;
    for (const Triangle& triangle : mesh.all()) {
        wrong += is_missing(triangle.normal().z) || (triangle.normal().z == 0) != triangle.is_wall ? 1 : 0;
        if (triangle.is_wall) {
            walls.insert({tile_by(triangle, -0.1).x, tile_by(triangle, -0.1).y, tile_by(triangle, 0.1).x,
                          tile_by(triangle, 0.1).y});
        }
    }
    for (std::int32_t i = 0; i < surface.size().width * surface.size().height * 4; ++i) {
        const Tile tile{i / 4 % surface.size().width, i / 4 / surface.size().width};
        const Tile other = neighbour(tile, all_directions[i % 4 * 2]);
        const bool wanted = surface.size().contains(other) && !connects(surface.tiers, tile, other) &&
                            surface.tiers.level_at(tile) > surface.tiers.level_at(other) &&
                            (has_ground(surface, tile) || has_ground(surface, other));
        wrong += wanted != (walls.erase({tile.x, tile.y, other.x, other.y}) == 1) ? 1 : 0;
    }
    return wrong + static_cast<int>(walls.size());
}

/// Each triangle's positions and normals.
std::multiset<std::array<float, 18>> lit_triangles(const Mesh& mesh) {
    std::multiset<std::array<float, 18>> triangles;
    for (std::size_t i = 0; i < mesh.triangles(); ++i) {
        std::array<Float3, 6> values{};
        for (std::size_t k = 0; k < 3; ++k) {
            values[k] = mesh.positions[mesh.indices[3 * i + k]];
            values[3 + k] = mesh.normals[mesh.indices[3 * i + k]];
        }
        triangles.insert(std::bit_cast<std::array<float, 18>>(values));
    }
    return triangles;
}

} // namespace

TEST_CASE("an edge has a wall exactly when the rule forbids it, and the mesh has no gaps") {
    for (std::uint64_t variant = 0; variant < 48; ++variant) {
        CAPTURE(variant);
        const Map map = random_scene(variant, variant < 5 ? awkward_sizes()[variant] : Size{19, 16});
        const StridedSurface strided{map};
        const Triangles mesh{strided.surface()};
        CHECK(count_wrong_walls(map.surface(), mesh) == 0);
        CHECK(count_open_edges(map.surface(), mesh) == 0);
    }
}

TEST_CASE("a corner takes the mean level of the tiles that connect around it") {
    for (std::uint64_t variant = 0; variant < 24; ++variant) {
        const Map map = random_scene(variant, {17, 15});
        const Surface surface = map.surface();
        const Triangles mesh{surface};
        Layer<float> area = must(Layer<float>::create(map.size));
        double worst = 0;
        for (const Triangle& triangle : mesh.all()) {
            const Tile tile = tile_by(triangle, -0.1);
            const auto& [a, b, c] = triangle.corners;
            area[tile] += static_cast<float>(cross(b - a, c - a).z / 2);
            for (const Point3 point : triangle.corners) {
                const Corner corner{static_cast<std::int32_t>(point.x), static_cast<std::int32_t>(point.y)};
                if (!triangle.is_wall && corner.x == point.x && corner.y == point.y) {
                    const double expected = map.tier_height * flooded_level(surface.tiers, tile, corner) +
                                            map.smooth_scale * surface.smooth.value_or(corner, 0);
                    worst = std::max(worst, std::abs(point.z - expected) / (1 + std::abs(expected)));
                }
            }
        }
        CHECK(worst < 1e-6);
        for (std::int32_t i = 0; i < 17 * 15; ++i) {
            const Tile tile{i % 17, i / 17};
            REQUIRE(area[tile] == (has_ground(surface, tile) ? 1.0F : 0.0F));
        }
    }
}

TEST_CASE("a cliff that ramps close at both ends keeps its wall") {
    // In the second, the two sides never join: levels 0, 1 and 2 just average to the 1 beside them.
    for (const Map& map : {draw({"ab", "01", "ab"}), draw({"bc", "a1", "bc"})}) {
        const Surface surface = map.surface();
        const Triangles mesh{surface};
        CHECK(count_wrong_walls(surface, mesh) == 0);
        CHECK(count_open_edges(surface, mesh) == 0);
        CHECK(height_at(surface, {1 - 1e-9, 1}).z == height_at(surface, {1, 1}).z);
        CHECK(std::abs(height_at(surface, {1 - 1e-9, 1.5}).z) < 1e-6);
        CHECK(height_at(surface, {1, 1.5}).z == 1);
    }
}

TEST_CASE("a tile is two triangles split south-west to north-east, or four around its centre") {
    const float corners[]{0, 0, 0, 1};
    Surface surface = Surface::of({corners, {2, 2}});
    Workspace workspace;
    CHECK(must(mesh_size(surface, workspace)) == MeshSize{4, 2, 0});
    CHECK(height_at(surface, {0.5, 0.5}).z == 0.5F);
    const float centre = 3;
    surface.centres = {&centre, {1, 1}};
    CHECK(must(mesh_size(surface, workspace)) == MeshSize{5, 4, 0});
    CHECK(height_at(surface, {0.5, 0.5}).z == 3);
}

TEST_CASE("the meshes of rectangles add up to the whole, normals included") {
    for (std::uint64_t variant = 0; variant < 16; ++variant) {
        const Map map = random_scene(variant, {13, 11});
        std::multiset<std::array<float, 18>> parts;
        for (const Rect area : {Rect{-9, -9, 5, 4}, Rect{5, 0, 13, 4}, Rect{0, 4, 1, 11}, Rect{1, 4, 99, 99}, Rect{}}) {
            parts.merge(lit_triangles(mesh_of(map.surface(), {.area = area})));
        }
        CHECK((parts == lit_triangles(mesh_of(map.surface()))));
    }
}

TEST_CASE("a page with a border of two tiles is lit as it is in the whole map") {
    for (std::uint64_t variant = 0; variant < 8; ++variant) {
        const Map map = random_scene(variant, {16, 16});
        const Surface whole = map.surface();
        const Rect window{3, 4, 13, 14};
        const Surface page{{window.size(), whole.tiers.level.window(window), whole.tiers.ramp.window(window)},
                           whole.smooth.window(window),
                           whole.centres.window(window),
                           whole.holes.window(window),
                           whole.tier_height,
                           whole.smooth_scale};
        const Mesh alone = mesh_of(page, {.area = {2, 2, 8, 8}, .frame = {.origin = {3, 4, 0}}});
        CHECK((lit_triangles(alone) == lit_triangles(mesh_of(whole, {.area = window.grown(-2)}))));
    }
}

TEST_CASE("a ridge on the border of two meshes points straight up from both sides") {
    const float heights[]{0, 1, 2, 1, 0, 0, 1, 2, 1, 0};
    for (const Rect area : {Rect{0, 0, 2, 1}, Rect{2, 0, 4, 1}}) {
        const Mesh mesh = mesh_of(Surface::of({heights, {5, 2}}), {.area = area});
        for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
            const float slope = mesh.positions[i].x < 2 ? 1.0F : mesh.positions[i].x > 2 ? -1.0F : 0.0F;
            CHECK(mesh.normals[i].x == -slope * mesh.normals[i].z);
        }
    }
}

TEST_CASE("a mesh in an engine's frame has that engine's axes and winding") {
    const Map map = draw({"0ab1", "0021"});
    const Mesh plain = mesh_of(map.surface());
    // Whether (b − a) × (c − a) of a front face, in the engine's own numbers, points along its normal.
    const std::pair<Frame, bool> engines[]{
        {Frame::ogre(2, {1, 2, 3}), true}, {Frame::godot(), false}, {Frame::unity(4), true}, {Frame::unreal(), false}};
    for (const auto& [frame, along_normal] : engines) {
        const Mesh mesh = mesh_of(map.surface(), {.frame = frame});
        for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
            const Point3 back = frame.to_map(Point3{} + vector_of(mesh.positions[i]));
            CHECK(length_of(back - (Point3{} + vector_of(plain.positions[i]))) < 1e-6);
            CHECK(frame.to_map(vector_of(mesh.normals[i])) == vector_of(plain.normals[i]));
        }
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
            const Point3 a = Point3{} + vector_of(mesh.positions[mesh.indices[i]]);
            const Point3 b = Point3{} + vector_of(mesh.positions[mesh.indices[i + 1]]);
            const Point3 c = Point3{} + vector_of(mesh.positions[mesh.indices[i + 2]]);
            CHECK((dot(cross(b - a, c - a), vector_of(mesh.normals[mesh.indices[i]])) > 0) == along_normal);
        }
    }
}

TEST_CASE("a mesh fills the caller's buffers without allocating, or leaves them alone") {
    const Map map = random_scene(7, {12, 9});
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    must(workspace.reserve(mesh_scratch_bytes(map.size)));
    const MeshSize size = must(mesh_size(map.surface(), workspace));
    std::vector<Float3> positions(size.vertices);
    std::vector<Float3> too_few(size.vertices - 1);
    std::vector<std::uint32_t> indices(size.indices());
    const auto write = [&](const MeshBuffers& out, const Frame& frame = {}) {
        return write_mesh(map.surface(), out, workspace, {.frame = frame});
    };
    CHECK(fails(write({too_few, {}, indices}), ErrorCode::size_mismatch, "positions has room for"));
    CHECK(fails(write({positions, too_few, indices}), ErrorCode::size_mismatch, "normals has room for"));
    CHECK(fails(write({positions, {}, {}}), ErrorCode::size_mismatch, "indices has room for 0"));
    CHECK(fails(write({positions, {}, indices}, {.tile_size = 0}), ErrorCode::invalid_argument, "frame.tile_size"));
    CHECK(fails(mesh_size(map.surface(), workspace, {.frame = {.tile_size = 0}}), ErrorCode::invalid_argument,
                "tile_size"));
    CHECK((positions == std::vector<Float3>(size.vertices) && indices == std::vector<std::uint32_t>(size.indices())));

    CHECK(must(write({positions, {}, indices})) == size);
    CHECK(memory.allocations == 1);
    const Mesh owned = mesh_of(map.surface());
    CHECK(std::equal(positions.begin(), positions.end(), owned.positions.begin(), owned.positions.end()));
    CHECK(std::equal(indices.begin(), indices.end(), owned.indices.begin(), owned.indices.end()));
}

TEST_CASE("an owning mesh keeps to its budget and its allocator") {
    const Map map = random_scene(1, {12, 9});
    Workspace workspace;
    CHECK(fails(Mesh::create(map.surface(), workspace, {.limits = {.max_bytes = 1000}}), ErrorCode::too_large,
                "limit of 1000"));
    CHECK(fails(Mesh::create(Surface{}, workspace), ErrorCode::invalid_argument, "no tiles"));
    for (std::size_t allowed = 0; allowed < 3; ++allowed) {
        CountingAllocator memory{.refuse_after = allowed};
        CHECK(fails(Mesh::create(map.surface(), workspace, {}, memory.hook()), ErrorCode::out_of_memory, "no memory"));
        CHECK(memory.live_bytes == 0);
    }
}

} // namespace elevation::test
