#include <elevation/surface/height.hpp>

#include "surface/scenes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace elevation::test {

TEST_CASE("heights and normals are those of the mesh") {
    for (std::uint64_t variant = 0; variant < 28; ++variant) {
        CAPTURE(variant);
        const Map map = random_scene(variant, {15, 12});
        const Triangles mesh{map.surface()};
        Random random{variant};
        double worst = 0;
        for (const Triangle& triangle : mesh.all()) {
            const auto& [a, b, c] = triangle.corners;
            const double share = uniform(random, 0.01, 0.98);
            const Point3 point = a + (b - a) * share + (c - a) * uniform(random, 0.01, 0.99 - share);
            if (!triangle.is_wall) {
                const Vector3 normal = vector_of(normal_at(map.surface(), {point.x, point.y}));
                worst =
                    std::max({worst, std::abs(height_at(map.surface(), {point.x, point.y}).value_or(1e9F) - point.z),
                              length_of(normal + triangle.normal() * -1)});
            }
        }
        CHECK(worst < 1e-4);
    }
}

TEST_CASE("batches of heights and normals equal single ones on every back end") {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    for (std::uint64_t variant = 0; variant < 45; ++variant) {
        const Map map = random_scene(variant, awkward_sizes()[variant % awkward_sizes().size()]);
        const StridedSurface strided{map};
        Random random{variant};
        std::vector<Point2> points{{missing_height, 1}, {1, -infinity}, {1e300, 2}, {-0.0, 0}, {2 - 1e-15, 2 - 1e-15}};
        while (points.size() < 600 + variant) {
            const double x = uniform(random, -0.5, map.size.width + 0.5);
            const double y = uniform(random, -0.5, map.size.height + 0.5);
            points.push_back({points.size() % 9 == 0 ? std::round(x) : x, points.size() % 7 == 0 ? std::round(y) : y});
        }
        for (Workspace& workspace : every_backend()) {
            CAPTURE(variant, name_of(workspace.backend()));
            std::vector<Height> heights(points.size());
            std::vector<Float3> normals(points.size());
            must(heights_at(strided.surface(), points, heights, workspace));
            must(normals_at(strided.surface(), points, normals, workspace));
            int wrong = 0;
            for (std::size_t i = 0; i < points.size(); ++i) {
                const Height height = height_at(map.surface(), points[i]);
                const Vector3 normal = vector_of(normal_at(map.surface(), points[i]));
                const bool on_crease = i < 5 || i % 63 == 0;
                const bool right = heights[i].footing == height.footing && is_missing(heights[i].z) == !height &&
                                   std::abs(heights[i].value_or(0) - height.value_or(0)) < 2e-4F &&
                                   (on_crease || length_of(vector_of(normals[i]) + normal * -1) < 2e-4);
                wrong += right ? 0 : 1;
            }
            CHECK(wrong == 0);
        }
    }
}

TEST_CASE("a batch finds every tilt of a single pair of ramps, in each place on the map and its border") {
    const Size size{5, 4};
    std::vector<Point2> points;
    for (std::int32_t i = 0; i < size.width * size.height; ++i) {
        const Tile tile{i % size.width, i / size.width};
        points.push_back({tile.x + 0.3, tile.y + 0.6});
    }
    for (const Point2 low : points) {
        for (const Point2 high : points) {
            Map map = draw({"00000", "00000", "00000", "00000"});
            map.ramp = must(Layer<std::uint8_t>::create(size));
            const auto tile_of = [](Point2 at) {
                return Tile{static_cast<std::int32_t>(at.x), static_cast<std::int32_t>(at.y)};
            };
            map.ramp[tile_of(low)] = map.ramp[tile_of(high)] = map.level[tile_of(high)] = 1;
            for (Workspace& workspace : every_backend()) {
                CAPTURE(tile_of(low), tile_of(high), name_of(workspace.backend()));
                std::vector<Height> heights(points.size());
                must(heights_at(map.surface(), points, heights, workspace));
                CHECK(std::equal(points.begin(), points.end(), heights.begin(), [&](Point2 point, Height height) {
                    return std::abs(height.z - height_at(map.surface(), point).z) < 1e-5F;
                }));
            }
        }
    }
}

TEST_CASE("off the map, a hole and a missing height each have an answer") {
    const float heights[]{1, 1, 1, missing_height, 1, 1, 1, 1};
    const std::uint8_t holes[]{0, 1, 0};
    Surface surface = Surface::of({heights, {4, 2}}, 2);
    surface.holes = {holes, {3, 1}};
    CHECK(height_at(surface, {0.5, 0.5}).z == 2);
    CHECK(height_at(surface, {0, 1}).z == 2);
    CHECK(height_at(surface, {1.5, 0.5}).footing == Footing::hole);
    CHECK(height_at(surface, {2.5, 0.5}).footing == Footing::hole);
    for (const Point2 point : {Point2{-1e-9, 0}, Point2{0, 1.0001}, Point2{missing_height, 0}, Point2{1e300, 0}}) {
        CHECK(height_at(surface, point).footing == Footing::off_map);
        CHECK(height_at(surface, point).value_or(-1) == -1);
        CHECK(normal_at(surface, point) == Float3{0, 0, 1});
    }
    CHECK(height_at(Surface{}, {0, 0}).footing == Footing::off_map);
}

TEST_CASE("a ramp rises evenly from one level to the next, and a cliff at once") {
    Map map = draw({"0ab13"});
    map.tier_height = 2;
    const std::pair<double, float> profile[]{{0.5, 0}, {1, 0}, {1.5, 0.5F}, {2, 1}, {3, 2}, {3.999, 2}, {4, 6}, {5, 6}};
    for (const auto& [x, z] : profile) {
        CHECK(height_at(map.surface(), {x, 0.3}).z == z);
    }
}

TEST_CASE("a batch of heights needs one output a point") {
    const Map map = draw({"01"});
    Workspace workspace;
    const Point2 points[2]{};
    Height heights[3];
    CHECK(fails(heights_at(map.surface(), points, heights, workspace), ErrorCode::size_mismatch, "out holds 3"));
    CHECK(fails(normals_at(map.surface(), points, {}, workspace), ErrorCode::size_mismatch, "points holds 2"));
    CHECK(fails(heights_at(Surface{}, {}, {}, workspace), ErrorCode::invalid_argument, "no tiles"));
}

} // namespace elevation::test
