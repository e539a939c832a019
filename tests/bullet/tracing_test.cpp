#include <elevation/generate/traced_levels.hpp>
#include <elevation/tiers/crossing.hpp>

#include "generate/fields.hpp"

#include <btBulletCollisionCommon.h>

#include <memory>

namespace elevation::test {
namespace {

constexpr int ground_group = 1 << 6;
constexpr int prop_group = 1 << 7;

/// Bullet's y is up. Tiles are two metres wide, and the grid's base is ten metres up.
constexpr Frame frame = Frame::ogre(2, {-6, 10, 4});

btVector3 to_bullet(Point3 point) {
    return {static_cast<btScalar>(point.x), static_cast<btScalar>(point.y), static_cast<btScalar>(point.z)};
}

/// From the west: a floor, a ramp up its south row, a plateau two tiles high, and a column with nothing in it.
/// A crate and a boulder lie on top.
class Courtyard {
public:
    static constexpr Size size{9, 4};

    Courtyard() {
        add_box({0, 0, -1}, {8, 4, 0.5}, ground_group);
        add_box({5, 0, 0.5}, {8, 4, 2.5}, ground_group);
        const auto on_map = [](double x, double y, double z) { return to_bullet(frame.to_engine(Point3{x, y, z})); };
        ramp_.addTriangle(on_map(1, 0, 0.5), on_map(5, 0, 2.5), on_map(5, 1, 2.5));
        ramp_.addTriangle(on_map(1, 0, 0.5), on_map(5, 1, 2.5), on_map(1, 1, 0.5));
        add(std::make_unique<btBvhTriangleMeshShape>(&ramp_, true), {0, 0, 0}, ground_group);
        add_box({1, 2, 0.5}, {2, 3, 1.5}, prop_group);
        add(std::make_unique<btSphereShape>(2.0F), on_map(6.5, 2.5, 3), prop_group);
    }

    /// A ray that only meets the objects of `groups`.
    [[nodiscard]] std::optional<Point3> cast(Point3 from, Point3 to, int groups) const {
        btCollisionWorld::ClosestRayResultCallback closest{to_bullet(from), to_bullet(to)};
        closest.m_collisionFilterMask = groups;
        world_.rayTest(to_bullet(from), to_bullet(to), closest);
        if (!closest.hasHit()) {
            return std::nullopt;
        }
        return Point3{closest.m_hitPointWorld.x(), closest.m_hitPointWorld.y(), closest.m_hitPointWorld.z()};
    }

private:
    void add(std::unique_ptr<btCollisionShape> shape, const btVector3& position, int group) {
        btCollisionObject& object = *objects_.emplace_back(std::make_unique<btCollisionObject>());
        object.setCollisionShape(shapes_.emplace_back(std::move(shape)).get());
        object.setWorldTransform(btTransform{btQuaternion::getIdentity(), position});
        world_.addCollisionObject(&object, group, btBroadphaseProxy::AllFilter);
    }

    void add_box(Point3 low, Point3 high, int group) {
        const btVector3 first = to_bullet(frame.to_engine(low));
        const btVector3 second = to_bullet(frame.to_engine(high));
        add(std::make_unique<btBoxShape>(((second - first) / 2).absolute()), (first + second) / 2, group);
    }

    btTriangleMesh ramp_;
    std::vector<std::unique_ptr<btCollisionShape>> shapes_;
    std::vector<std::unique_ptr<btCollisionObject>> objects_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btCollisionWorld world_{&dispatcher_, &broadphase_, &configuration_};
};

Layer<TracedTile> trace_courtyard(int groups, TraceRays rays, std::uint64_t misses) {
    const Courtyard courtyard;
    Layer<TracedTile> traced = must(Layer<TracedTile>::create(Courtyard::size));
    const auto cast = [&](Point3 from, Point3 to) { return courtyard.cast(from, to, groups); };
    CHECK(must(trace(cast, traced, {.frame = frame, .height = 6, .rays = rays})) == misses);
    return traced;
}

double true_height(double x, int row) {
    if (x > 5) {
        return x < 8 ? 2.5 : 0;
    }
    return row == 0 && x > 1 ? x / 2 : 0.5;
}

} // namespace

TEST_CASE("a Bullet world is traced through its props, to the ground") {
    for (const TraceRays rays : {TraceRays::corners, TraceRays::centre}) {
        const double reach = rays == TraceRays::corners ? 0.45 : 0;
        const Layer<TracedTile> traced = trace_courtyard(ground_group, rays, rays == TraceRays::corners ? 16 : 4);
        for (std::size_t ray = 0; ray < 4; ++ray) {
            CHECK(first_against(Courtyard::size, [&](int x, int y) {
                      const double expected = true_height(x + 0.5 + (ray % 2 == 0 ? -reach : reach), y);
                      return is_close(traced[{x, y}].heights[ray], expected, 0.01) &&
                             traced[{x, y}].missed == (x == 8 ? 0xF : 0);
                  }) == nowhere);
        }
    }
}

TEST_CASE("the same rays meet the props once their group is admitted") {
    const Layer<TracedTile> traced = trace_courtyard(ground_group | prop_group, TraceRays::centre, 4);
    CHECK(is_close(traced[{1, 2}].heights[0], 1.5, 0.01));
    CHECK(is_close(traced[{6, 2}].heights[0], 4, 0.01));
}

TEST_CASE("a traced Bullet world is climbed by its ramp alone") {
    const Map map = must(levels_from_trace(trace_courtyard(ground_group, TraceRays::corners, 16), {.levels = 2}));
    const Map expected = draw({"000001110", "000001110", "000001110", "0ab111110"});
    CHECK(difference(map.level.grid(), expected.level.grid()) == same);
    CHECK(difference(map.ramp.grid(), expected.ramp.grid()) == same);
    CHECK(can_step(map.tiers(), {1, 0}, {2, 0}));
    CHECK(can_step(map.tiers(), {2, 0}, {3, 0}));
    CHECK(!can_step(map.tiers(), {2, 1}, {2, 0})); // The ramp's side stands half a level high there.
    CHECK(!can_step(map.tiers(), {4, 2}, {5, 2}));
    CHECK(!map.tiers().is_open({8, 1}));
}

} // namespace elevation::test
