#include <elevation/surface/drape.hpp>
#include <elevation/surface/height.hpp>

#include "surface/scenes.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::test {
namespace {

std::vector<DrapedVertex> draped(const Surface& surface, const Quad& quad, const DrapeOptions& options = {.lift = 0}) {
    std::vector<DrapedVertex> vertices(must(draped_quad_size(surface, quad)));
    REQUIRE(must(drape_quad(surface, quad, vertices, options)) == vertices.size());
    return vertices;
}

std::vector<Point3> draped_line(const Surface& surface, const std::vector<Point2>& points,
                                const DrapeOptions& options = {.lift = 0}) {
    std::vector<Point3> ends(must(draped_line_size(surface, points)));
    REQUIRE(must(drape_line(surface, points, ends, options)) == ends.size());
    return ends;
}

double area_of(std::span<const DrapedVertex> vertices) {
    double area = 0;
    for (std::size_t i = 0; i < vertices.size(); i += 3) {
        const Point3 first = vertices[i].position;
        area += cross(vertices[i + 1].position - first, vertices[i + 2].position - first).z / 2;
    }
    return area;
}

/// Points on a circle, which make a convex outline.
Point2 on_ring(double angle) { return {6.1 + 3.7 * std::cos(angle), 5.8 + 3.7 * std::sin(angle)}; }

} // namespace

TEST_CASE("a draped quad lies on the mesh, covers its outline once and keeps its texture") {
    for (std::uint64_t variant = 0; variant < 20; ++variant) {
        CAPTURE(variant);
        const Map map = random_scene(variant, {12, 12});
        const Triangles mesh{map.surface()};
        Random random{variant};
        Quad quad;
        for (std::size_t i = 0; i < 4; ++i) {
            quad[i] = on_ring((variant % 2 == 0 ? 1.5 : -1.5) * (static_cast<double>(i) + uniform(random, 0, 0.7)));
        }
        const std::vector<DrapedVertex> vertices = draped(map.surface(), quad);
        int wrong = 0;
        for (std::size_t i = 0; i < vertices.size(); ++i) {
            const auto& [position, normal, u, v] = vertices[i];
            const Point3 next = vertices[i - i % 3 + (i + 1) % 3].position;
            wrong += mesh.around(position + (next - position) * 0.4, 1e-6).empty() ? 1 : 0;
            const double weights[]{(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v};
            Vector3 error{-position.x, -position.y, 0};
            for (std::size_t k = 0; k < 4; ++k) {
                error = error + Vector3{quad[k].x, quad[k].y, 0} * weights[k];
            }
            wrong += length_of(error) < 1e-5 && std::abs(dot(next - position, vector_of(normal))) < 1e-5 ? 0 : 1;
        }
        CHECK(wrong == 0);
        const double whole = std::abs((quad[2].x - quad[0].x) * (quad[3].y - quad[1].y) -
                                      (quad[2].y - quad[0].y) * (quad[3].x - quad[1].x)) /
                             2;
        CHECK((map.holes.empty() ? std::abs(area_of(vertices) - whole) < 1e-9 : area_of(vertices) < whole));
    }
}

TEST_CASE("a draped quad leaves out holes and what lies off the map") {
    Map map = draw({"012", "012"});
    map.holes = must(Layer<std::uint8_t>::create(map.size));
    map.holes[{1, 1}] = 1;
    CHECK(area_of(draped(map.surface(), {{{-1e9, -1e9}, {1e9, -1e9}, {1e9, 1e9}, {-1e9, 1e9}}})) == 5);
    CHECK(draped(map.surface(), {{{1, 0}, {2, 0}, {2, 1}, {1, 1}}}).size() == 6);
    CHECK(draped(map.surface(), {{{7, 0}, {8, 0}, {8, 1}, {7, 1}}}).empty());
    CHECK(draped(map.surface(), {{{1, 1}, {1, 1}, {1, 1}, {1, 1}}}).empty());
}

TEST_CASE("a draped ring lies on the mesh and closes, climbing walls on its way") {
    for (std::uint64_t variant = 0; variant < 20; ++variant) {
        CAPTURE(variant);
        const Map map = random_scene(variant, {12, 12});
        const Triangles mesh{map.surface()};
        std::vector<Point2> ring;
        for (int i = 0; i <= 17; ++i) {
            ring.push_back(on_ring(0.369 * (i % 17)));
        }
        const std::vector<Point3> ends = draped_line(map.surface(), ring);
        int adrift = 0;
        int breaks = 0;
        for (std::size_t i = 0; i < ends.size(); i += 2) {
            adrift += mesh.around(ends[i] + (ends[i + 1] - ends[i]) * 0.4, 1e-6).empty() ? 1 : 0;
            breaks += length_of(ends[(i + 2) % ends.size()] - ends[i + 1]) < 1e-9 ? 0 : 1;
        }
        CHECK((ends.size() > 34 && adrift == 0));
        CHECK((breaks == 0) == map.holes.empty());
    }
}

TEST_CASE("a draped line starts at the map's edge and runs straight up a cliff") {
    const Map map = draw({"02"});
    const std::vector<Point3> expected{{0, 0, 0.5}, {1, 0, 0.5}, {1, 0, 0.5}, {1, 0, 2.5}, {1, 0, 2.5}, {2, 0, 2.5}};
    CHECK((draped_line(map.surface(), {{-2, 0}, {6, 0}}, {.lift = 0.5}) == expected));
    CHECK(draped_line(map.surface(), {{-2, 5}, {6, 5}}).empty());
    CHECK(draped_line(map.surface(), {{0.5, 0.5}, {0.5, 0.5}}).empty());
    CHECK(draped_line(map.surface(), {}).empty());
}

TEST_CASE("a drape comes out in an engine's frame") {
    const Map map = draw({"1"});
    const DrapeOptions options{.lift = 0.5, .frame = Frame::godot(2)};
    const std::vector<DrapedVertex> vertices = draped(map.surface(), {{{0, 0}, {1, 0}, {1, 1}, {0, 1}}}, options);
    const Point3 first = vertices[0].position;
    CHECK((first.y == 3 && vertices[0].normal == Float3{0, 1, 0}));
    CHECK(cross(vertices[1].position - first, vertices[2].position - first).y < 0);
    CHECK(draped_line(map.surface(), {{0, 0}, {0, 1}}, options).back() == Point3{0, 3, -2});
}

TEST_CASE("a drape that cannot be made writes nothing") {
    const Map map = draw({"00", "00"});
    const Surface surface = map.surface();
    const Quad quad{{{0, 0}, {2, 0}, {2, 2}, {0, 2}}};
    DrapedVertex vertices[23];
    Point3 ends[2];
    CHECK(fails(drape_quad(surface, quad, vertices), ErrorCode::size_mismatch,
                "room for 23 values, and needs it for 24"));
    CHECK(fails(drape_line(surface, quad, ends), ErrorCode::size_mismatch, "room for 2"));
    CHECK(fails(drape_line(surface, {}, ends, {.lift = missing_height}), ErrorCode::invalid_argument, "lift"));
    CHECK((vertices[1].position == Point3{} && ends[1] == Point3{}));
    CHECK(fails(draped_quad_size(surface, {{{0, 0}, {2, 0}, {0, 2}, {2, 2}}}), ErrorCode::invalid_argument, "convex"));
    CHECK(fails(draped_quad_size(surface, {{{0, 0}, {2, 0}, {0.5, 0.5}, {0, 2}}}), ErrorCode::invalid_argument,
                "corner 2"));
    CHECK(fails(draped_line_size(surface, {}, {.lift = missing_height}), ErrorCode::invalid_argument, "lift"));
    CHECK(fails(draped_quad_size(surface, {{{0, 0}, {missing_height, 0}}}), ErrorCode::invalid_argument, "quad[1]"));
    CHECK(
        fails(draped_line_size(surface, Quad{{{0, 0}, {0, 0}, {1e12, 0}}}), ErrorCode::invalid_argument, "points[2]"));
}

} // namespace elevation::test
