// The recipes of docs/exporting.md, by rays.

#include <elevation/surface/height.hpp>

#include "support/maps.hpp"
#include "support/meshes.hpp"

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <btBulletCollisionCommon.h>

#include <algorithm>

namespace elevation::test {
namespace {

btVector3 bullet_vector(Point3 at) {
    return {static_cast<btScalar>(at.x), static_cast<btScalar>(at.y), static_cast<btScalar>(at.z)};
}

/// From and to the map's space.
std::optional<Point3> cast_at(btCollisionShape& shape, Point3 position, const Frame& space, Point3 from, Point3 to) {
    const btVector3 start = bullet_vector(space.to_engine(from));
    const btVector3 end = bullet_vector(space.to_engine(to));
    btCollisionObject object;
    object.setCollisionShape(&shape);
    btCollisionWorld::ClosestRayResultCallback closest{start, end};
    const btQuaternion upright = btQuaternion::getIdentity();
    btCollisionWorld::rayTestSingle(btTransform{upright, start}, btTransform{upright, end}, &object, &shape,
                                    btTransform{upright, bullet_vector(position)}, closest);
    const btVector3& hit = closest.m_hitPointWorld;
    return closest.hasHit() ? std::optional{space.to_map(Point3{hit.x(), hit.y(), hit.z()})} : std::nullopt;
}

/// In tiles, of rays that fall on each tile, on both sides of both diagonals. Huge if they disagree about a hole.
double worst_difference(btCollisionShape& shape, Point3 position, const Frame& space, const Surface& surface) {
    double worst = 0;
    for (std::int32_t i = 0; i < surface.size().width * surface.size().height; ++i) {
        for (const Point2 within : {Point2{0.45, 0.2}, Point2{0.8, 0.45}, Point2{0.55, 0.8}, Point2{0.2, 0.55}}) {
            const Tile tile{i % surface.size().width, i / surface.size().width};
            const Point2 at{tile.x + within.x, tile.y + within.y};
            const std::optional<Point3> hit = cast_at(shape, position, space, {at.x, at.y, 20}, {at.x, at.y, -20});
            const Height ground = height_at(surface, at);
            worst = std::max(worst, hit && ground ? std::abs(hit->z - ground.z) : hit || ground ? 1e9 : 0);
        }
    }
    return worst;
}

void add_bumps(Map& map) {
    Random random{11};
    must(map.add_layers({.smooth = true}));
    map.smooth_scale = 0.25F;
    for (float& height : map.smooth.cells()) {
        height = 3 + static_cast<float>(random.below(400)) / 100;
    }
}

double height_field_difference(const Map& map, const Frame& space, bool north_first, bool flip_quad_edges) {
    const Size corners = map.size.corners();
    const CornerGrid<const float> rows = north_first ? map.smooth.grid().flipped() : map.smooth.grid();
    std::vector<float> heights;
    for (std::int32_t y = 0; y < corners.height; ++y) {
        heights.insert(heights.end(), rows.row(y), rows.row(y) + corners.width);
    }
    const auto [low, high] = std::ranges::minmax(heights);
    const bool z_up = space.up == UpAxis::z;
    btHeightfieldTerrainShape shape{corners.width, corners.height, heights.data(), low,
                                    high,          z_up ? 2 : 1,   flip_quad_edges};
    const double tile = space.tile_size;
    const double rise = tile * map.smooth_scale;
    shape.setLocalScaling(bullet_vector(z_up ? Point3{tile, tile, rise} : Point3{tile, rise, tile}));
    const Point3 middle{map.size.width / 2.0, map.size.height / 2.0, (low + high) / 2 * map.smooth_scale};
    return worst_difference(shape, space.to_engine(middle), space, map.surface());
}

} // namespace

TEST_CASE("Bullet's height field has our triangles, if its diagonals are flipped just where the south row is first") {
    Map map;
    map.size = {13, 8};
    add_bumps(map);
    for (const auto& [space, north_first] : {std::pair{Frame{.tile_size = 2, .origin = {5, -3, 1}}, false},
                                             {Frame::unity(2), false},
                                             {Frame::ogre(2, {-6, 10, 4}), true}}) {
        CHECK(height_field_difference(map, space, north_first, !north_first) < 1e-4);
        CHECK(height_field_difference(map, space, north_first, north_first) > 0.1);
    }
}

TEST_CASE("Bullet's triangle mesh has our cliffs, centre heights and holes, which its height field cannot") {
    Map map = random_map(4, {13, 8});
    add_bumps(map);
    map.centres = must(Layer<float>::create(map.size, 5));
    must(map.add_layers({.holes = true}));
    map.holes[{4, 4}] = 1;
    map.smooth[{9, 2}] = missing_height;
    const Frame space = Frame::ogre(2, {-6, 10, 4});
    Mesh mesh = mesh_of(map.surface(), {.frame = space});

    btIndexedMesh part;
    part.m_numTriangles = static_cast<int>(mesh.triangles());
    part.m_triangleIndexBase = reinterpret_cast<const unsigned char*>(mesh.indices.data());
    part.m_triangleIndexStride = 3 * sizeof(std::uint32_t);
    part.m_numVertices = static_cast<int>(mesh.positions.size());
    part.m_vertexBase = reinterpret_cast<const unsigned char*>(mesh.positions.data());
    part.m_vertexStride = sizeof(Float3);
    part.m_vertexType = PHY_FLOAT;
    btTriangleIndexVertexArray triangles;
    triangles.addIndexedMesh(part);
    btBvhTriangleMeshShape shape{&triangles, true};
    CHECK(worst_difference(shape, {}, space, map.surface()) < 1e-4);

    REQUIRE(mesh.triangles() > mesh.ground_triangles);
    for (std::size_t wall = mesh.ground_triangles; wall < mesh.triangles(); ++wall) {
        Point3 middle{};
        for (std::size_t i = 0; i < 3; ++i) {
            const Float3 at = mesh.positions[mesh.indices[3 * wall + i]];
            middle = middle + (space.to_map(Point3{at.x, at.y, at.z}) - Point3{}) * (1.0 / 3);
        }
        const Float3 normal = space.normal_to_map(mesh.normals[mesh.indices[3 * wall]]);
        const Vector3 out = Vector3{normal.x, normal.y, 0} * 0.01;
        CHECK(cast_at(shape, {}, space, middle + out, middle + out * -1));
    }
}

} // namespace elevation::test
