#include "surface/scenes.hpp"
#include "support/meshes.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::test {
namespace {

constexpr double tolerance = 0.001;

double distance_to_segment(Point3 point, Point3 from, Point3 to) {
    const Vector3 along = to - from;
    return length_of(point - (from + along * std::clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0)));
}

/// Whether a point projects onto a triangle, its edges included.
bool lies_over(const Triangle& triangle, Point3 point) {
    const Vector3 normal = triangle.normal();
    for (std::size_t i = 0; i < 3; ++i) {
        const Point3 from = triangle.corners[i];
        if (dot(cross(triangle.corners[(i + 1) % 3] - from, point - from), normal) < -1e-11) {
            return false;
        }
    }
    return true;
}

void roughen(std::span<float> heights, Random& random, bool with_missing) {
    for (float& height : heights) {
        height = with_missing && random.below(60) == 0 ? missing_height : static_cast<float>(uniform(random, -1, 1));
    }
}

} // namespace

double uniform(Random& random, double low, double high) {
    return low + (high - low) * static_cast<double>(random.next() >> 11U) * 0x1p-53;
}

double length_of(Vector3 vector) { return std::sqrt(dot(vector, vector)); }

Vector3 vector_of(Float3 value) { return {value.x, value.y, value.z}; }

Map random_scene(std::uint64_t variant, Size size) {
    Random random{variant, 7};
    Map map = random_map(variant, size, 1 + static_cast<std::int32_t>(variant % 3));
    const bool with_holes = (variant & 4U) != 0;
    if ((variant & 1U) != 0) {
        map.smooth = must(CornerLayer<float>::create(size.corners()));
        roughen(map.smooth.cells(), random, with_holes);
    }
    if ((variant & 2U) != 0) {
        map.centres = must(Layer<float>::create(size));
        roughen(map.centres.cells(), random, with_holes);
    }
    if (with_holes) {
        map.holes = must(Layer<std::uint8_t>::create(size));
        for (std::uint8_t& hole : map.holes.cells()) {
            hole = random.below(14) == 0 ? 200 : 0;
        }
    }
    for (std::uint8_t& level : map.level.cells()) {
        level = static_cast<std::uint8_t>(level + (variant % 5 == 3 ? 126 : variant % 5 == 4 ? 252 : 0));
    }
    if (variant % 11 == 9) {
        map.level = {};
    } else if (variant % 11 == 10) {
        map.ramp = {};
    }
    constexpr float tier_heights[]{1, 0.25F, 4, 0.7F, 2.3F, 1, 0.5F};
    map.tier_height = tier_heights[variant % 7];
    map.smooth_scale = variant % 3 == 0 ? 1.0F : 0.3F;
    return map;
}

StridedSurface::StridedSurface(const Map& map)
    : level_(map.level), ramp_(map.ramp), holes_(map.holes), smooth_(map.smooth),
      centres_(map.centres), surface_{{map.size, level_.grid(), ramp_.grid()},
                                      smooth_.grid(),
                                      centres_.grid(),
                                      holes_.grid(),
                                      map.tier_height,
                                      map.smooth_scale} {}

Vector3 Triangle::normal() const {
    const Vector3 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    return area * (1 / length_of(area));
}

double Triangle::distance_to(Point3 point) const {
    if (lies_over(*this, point)) {
        return std::abs(dot(point - corners[0], normal()));
    }
    return std::min({distance_to_segment(point, corners[0], corners[1]),
                     distance_to_segment(point, corners[1], corners[2]),
                     distance_to_segment(point, corners[2], corners[0])});
}

std::optional<double> Triangle::crossing(const Ray& ray) const {
    const Vector3 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    const double closing = dot(area, ray.direction);
    if (closing == 0) {
        return std::nullopt;
    }
    const double t = dot(area, corners[0] - ray.origin) / closing;
    const Point3 point = ray.origin + ray.direction * t;
    const bool is_near = point.x >= low.x - 1 && point.x <= high.x + 1 && point.y >= low.y - 1 && point.y <= high.y + 1;
    return t >= 0 && is_near && lies_over(*this, point) ? std::optional{t} : std::nullopt;
}

Triangles::Triangles(const Surface& surface, Rect area) {
    const Mesh mesh = mesh_of(surface, {.area = area});
    for (std::size_t i = 0; i < mesh.triangles(); ++i) {
        const auto corner = [&](std::size_t k) {
            return Point3{} + vector_of(mesh.positions[mesh.indices[3 * i + k]]);
        };
        const Point3 a = corner(0);
        const Point3 b = corner(1);
        const Point3 c = corner(2);
        triangles_.push_back({{a, b, c},
                              mesh.is_wall(i),
                              {std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y}), 0},
                              {std::max({a.x, b.x, c.x}), std::max({a.y, b.y, c.y}), 0}});
    }
}

std::vector<Triangle> Triangles::around(Point3 point, double reach) const {
    std::vector<Triangle> found;
    for (const Triangle& triangle : triangles_) {
        if (point.y <= triangle.high.y + reach && point.y >= triangle.low.y - reach &&
            point.x <= triangle.high.x + reach && point.x >= triangle.low.x - reach &&
            triangle.distance_to(point) <= reach) {
            found.push_back(triangle);
        }
    }
    return found;
}

std::vector<double> Triangles::crossings(const Ray& ray) const {
    std::vector<double> found;
    for (const Triangle& triangle : triangles_) {
        const Vector3 offset = triangle.low - ray.origin;
        const bool is_beside = std::abs(offset.x * ray.direction.y - offset.y * ray.direction.x) > 1.5;
        if (const std::optional<double> t = is_beside ? std::nullopt : triangle.crossing(ray)) {
            found.push_back(*t);
        }
    }
    std::sort(found.begin(), found.end());
    return found;
}

std::string Triangles::fault_of(const Hit& hit, const Ray& any_ray, double max_distance) const {
    const Ray ray{any_ray.origin, any_ray.direction * (1 / length_of(any_ray.direction))};
    const double reached = hit ? hit.distance : max_distance;
    std::vector<double> stops = crossings(ray);
    stops.push_back(reached);
    for (std::size_t i = 0; stops[i] < reached; ++i) {
        // It may graze a triangle, if it then stays by the mesh until it comes out again. Fine steps find its depth.
        const double until = std::min({stops[i + 1], reached, stops[i] + 2});
        for (int step = 1; step <= 8 && i % 2 == 0; ++step) {
            if (around(ray.origin + ray.direction * (stops[i] + (until - stops[i]) * step / 8), tolerance).empty()) {
                return "it passed through a triangle at " + std::to_string(stops[i]);
            }
        }
    }
    if (!hit) {
        return {};
    }
    if (hit.distance > max_distance + tolerance) {
        return "it is too far";
    }
    if (!(length_of(ray.origin + ray.direction * hit.distance - hit.point) <= tolerance)) {
        return "it is off the ray";
    }
    if (std::abs(hit.point.x - hit.tile.x - 0.5) > 0.5 || std::abs(hit.point.y - hit.tile.y - 0.5) > 0.5) {
        return "it is outside its tile";
    }
    for (const Triangle& triangle : around(hit.point, tolerance)) {
        if (triangle.is_wall == (hit.kind == HitKind::wall) &&
            length_of(triangle.normal() + vector_of(hit.normal) * -1) < tolerance) {
            const double facing = dot(triangle.normal(), ray.direction);
            return std::abs(facing) > tolerance && hit.from_behind != (facing > 0) ? "it has the wrong side" : "";
        }
    }
    return "no triangle there has its kind and normal";
}

} // namespace elevation::test
