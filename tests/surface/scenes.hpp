#pragma once

// Surfaces to test on, and the brute force over a mesh's triangles that the fast paths are held to.

#include <elevation/surface/hit.hpp>
#include <elevation/surface/mesh.hpp>

#include "support/maps.hpp"

namespace elevation::test {

[[nodiscard]] double uniform(Random& random, double low, double high);
[[nodiscard]] double length_of(Vector3 vector);
[[nodiscard]] Vector3 vector_of(Float3 value);

/// `random_map`, with the layers that the bits of `variant` choose. Every eight seeds in a row hold each choice of
/// rough `smooth`, centres, and holes with missing heights. Some have no levels or no ramps, or levels up to 255.
[[nodiscard]] Map random_scene(std::uint64_t variant, Size size);

/// A surface's grids, padded and upside down.
class StridedSurface {
public:
    explicit StridedSurface(const Map& map);
    [[nodiscard]] const Surface& surface() const { return surface_; }

private:
    Strided<std::uint8_t> level_;
    Strided<std::uint8_t> ramp_;
    Strided<std::uint8_t> holes_;
    Strided<float, Corner> smooth_;
    Strided<float> centres_;
    Surface surface_;
};

struct Triangle {
    std::array<Point3, 3> corners;
    bool is_wall;
    Point3 low; ///< Of its bounding box.
    Point3 high;

    [[nodiscard]] Vector3 normal() const;
    [[nodiscard]] double distance_to(Point3 point) const;

    /// How far along a ray of unit length it lies, from either side.
    [[nodiscard]] std::optional<double> crossing(const Ray& ray) const;
};

class Triangles {
public:
    explicit Triangles(const Surface& surface, Rect area = everywhere);

    [[nodiscard]] std::span<const Triangle> all() const { return triangles_; }

    /// The triangles within `reach` of a point.
    [[nodiscard]] std::vector<Triangle> around(Point3 point, double reach) const;

    /// The distances at which a ray of unit length crosses a triangle, the nearest first.
    [[nodiscard]] std::vector<double> crossings(const Ray& ray) const;

    /// Empty if a hit is right to 0.001 tile, and otherwise what is wrong with it.
    [[nodiscard]] std::string fault_of(const Hit& hit, const Ray& ray, double max_distance = 1e10) const;

private:
    std::vector<Triangle> triangles_;
};

} // namespace elevation::test
