#include <elevation/generate/generate.hpp>
#include <elevation/surface/height.hpp>

#include "surface/picker.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace elevation::test {
namespace {

/// Every shot between two points of a lattice with one in each tile, at `within` it and some height over the ground.
/// They are sorted by the square of their length.
std::map<double, std::vector<Ray>> all_shots(const Surface& surface, Point2 within, double height) {
    std::vector<Point3> points;
    for (std::int32_t y = 0; y + within.y <= surface.size().height; ++y) {
        for (std::int32_t x = 0; x + within.x <= surface.size().width; ++x) {
            const Point2 spot{x + within.x, y + within.y};
            if (const Height ground = height_at(surface, spot)) {
                points.push_back({spot.x, spot.y, ground.z + height});
            }
        }
    }
    std::map<double, std::vector<Ray>> shots;
    for (const Point3 from : points) {
        for (const Point3 to : points) {
            if (from != to) {
                shots[dot(to - from, to - from)].push_back({from, to - from});
            }
        }
    }
    return shots;
}

/// How far a ray goes before it touches a triangle, edges included.
double first_touch(const Triangles& mesh, Point3 origin, Vector3 direction) {
    const std::vector<double> touches = mesh.crossings({origin, direction * (1 / length_of(direction))});
    const auto first = std::upper_bound(touches.begin(), touches.end(), 1e-5);
    return first == touches.end() ? HUGE_VAL : *first;
}

/// A hit must lie on the mesh, and no later than the first touch.
void check_shots(const Triangles& mesh, Picker& picker, std::span<const Ray> rays, double reach) {
    const std::vector<std::vector<Hit>> ways = picker.pick_all_and_in_beams(rays, {.max_distance = reach});
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const Ray& ray = rays[i];
        const Hit& hit = ways[0][i];
        double touch = first_touch(mesh, ray.origin, ray.direction);
        if (!mesh.around(ray.origin, 1e-6).empty()) {
            touch = std::max(touch, first_touch(mesh, ray.origin + Vector3{0, 0, 1e-6}, ray.direction));
        }
        const bool is_right =
            hit ? hit.distance < touch + 1e-6 && !mesh.around(hit.point, 1e-5).empty() : touch > reach + 1e-12;
        const bool all_agree = std::all_of(ways.begin(), ways.end(), [&](const std::vector<Hit>& hits) {
            return hits[i].kind == hit.kind && length_of(hits[i].point - hit.point) < 0.001;
        });
        if (!is_right || !all_agree) {
            std::string answers;
            for (const std::vector<Hit>& hits : ways) {
                answers += " " + std::to_string(int(hits[i].kind)) + " at " + std::to_string(hits[i].distance);
            }
            CAPTURE(ray.origin.x, ray.origin.y, ray.origin.z, ray.direction.x, ray.direction.y, ray.direction.z, reach);
            FAIL("first touch at " << touch << ", and the answers are" << answers);
        }
    }
}

void check_all_shots(Point2 within) {
    for (const std::uint64_t variant : {0U, 8U, 4U, 2U}) {
        CAPTURE(variant);
        Map map = random_scene(variant, {variant == 0 ? 6 : 5, 5});
        map.tier_height = variant == 8 ? 0.5F : 1;
        std::fill(map.centres.cells().begin(), map.centres.cells().end(), 0.0F);
        const Triangles mesh{map.surface()};
        Picker picker{map.surface()};
        std::vector<Ray> endless;
        for (const auto& [square, rays] : all_shots(map.surface(), within, variant == 0 ? 1 : 0.5)) {
            check_shots(mesh, picker, rays, std::sqrt(square));
            endless.insert(endless.end(), rays.begin(), rays.end());
        }
        check_shots(mesh, picker, endless, 1e10);
    }
}

} // namespace

TEST_CASE("a graze is a hit for every shot from centre to centre") { check_all_shots({0.5, 0.5}); }

TEST_CASE("a graze is a hit for every shot from corner to corner") { check_all_shots({0, 0}); }

TEST_CASE("a graze is a hit for every shot between the middles of west sides") { check_all_shots({0, 0.5}); }

TEST_CASE("a graze is a hit for every shot between the middles of south sides") { check_all_shots({0.5, 0}); }

TEST_CASE("a graze stops a ray at a cliff's corner, along its face and over its brink, from either side") {
    const Map map = draw({"000", "020", "000"});
    Picker picker{map.surface()};
    picker.expect({{0.5, 1.5, 1}, {1, -1, 0}}, HitKind::wall, {1, 1, 1});
    picker.expect({{1.5, 0.5, 1}, {-1, 1, 0}}, HitKind::wall, {1, 1, 1});
    picker.expect({{1, 0.5, 1}, {0, 1, 0}}, HitKind::wall, {1, 1, 1});
    picker.expect({{2, 0.5, 1}, {0, 1, 0}}, HitKind::wall, {2, 1, 1});
    picker.expect({{0.5, 1.5, 2}, {1, 0, 0}}, HitKind::ground, {1, 1.5, 2});
    picker.expect({{1.5, 1.5, 2.5}, {1, 0, -1}}, HitKind::ground, {2, 1.5, 2});
    picker.expect({{2, 2, 9}, {0, 0, -1}}, HitKind::ground, {2, 2, 2});
    picker.expect({{0.5, 1.5, 1}, {1, 0, 0}}, HitKind::wall, {1, 1.5, 1}, {.max_distance = 0.5});
    picker.expect({{0.5, 1.4999, 1}, {1, -1, 0}}, HitKind::miss);
}

TEST_CASE("every way of picking agrees on a graze in long shots over a generated map") {
    Map map = must(generate({.seed = 1}));
    map.smooth = {};
    std::vector<Ray> rays{{{113.5, 30.5, 5.5}, {-5, 2, 1}}};
    Random random{1};
    while (rays.size() < 4000) {
        const auto eye = [&] {
            const double offset = rays.size() % 2 == 0 ? 0.5 : 0;
            const Point2 spot{random.below(100) + offset, random.below(100) + offset};
            return Point3{spot.x, spot.y, height_at(map.surface(), spot).z + (rays.size() % 3 == 0 ? 2.5 : 0.5)};
        };
        if (const Point3 from = eye(), to = eye(); from != to) {
            rays.push_back({from, to - from});
        }
    }
    const std::vector<std::vector<Hit>> ways = Picker{map.surface()}.pick_all_and_in_beams(rays);
    for (const std::vector<Hit>& hits : ways) {
        CHECK(std::equal(hits.begin(), hits.end(), ways[0].begin(), [](const Hit& a, const Hit& b) {
            return a.kind == b.kind && length_of(a.point - b.point) < 0.001;
        }));
    }
}

} // namespace elevation::test
