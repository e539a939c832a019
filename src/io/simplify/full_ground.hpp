#pragma once

#include <elevation/surface/mesh.hpp>

#include <algorithm>

namespace elevation::detail::simplify {

/// A vertex of the ground. Its place is in half tiles, so that every test of which side it lies on is exact.
struct Vertex {
    std::int32_t x = 0;
    std::int32_t y = 0;
    float height = 0; ///< As it will be written.
};

/// Anticlockwise from above.
using Triangle = std::array<std::uint32_t, 3>;

/// The same triangle, whichever corner it was listed from.
[[nodiscard]] inline Triangle least_first(Triangle triangle) {
    std::rotate(triangle.begin(), std::min_element(triangle.begin(), triangle.end()), triangle.end());
    return triangle;
}

/// Twice the area, which is negative if they run clockwise.
[[nodiscard]] inline std::int64_t turn(Vertex a, Vertex b, Vertex c) {
    return std::int64_t{b.x - a.x} * (c.y - a.y) - std::int64_t{b.y - a.y} * (c.x - a.x);
}

/// A vertical distance, and where it is in half tiles.
struct Gap {
    double distance = 0;
    Point2 place{};
};

/// The ground with all its triangles, against which larger ones are measured.
class FullGround {
public:
    /// `mesh` is that of `surface` under `options`.
    [[nodiscard]] static Result<FullGround> create(const Surface& surface, const Mesh& mesh, Workspace& workspace,
                                                   const MeshOptions& options, Allocator allocator);

    [[nodiscard]] std::span<const Vertex> vertices() const { return vertices_; }
    [[nodiscard]] std::span<const Triangle> triangles() const { return triangles_; }

    /// The greatest vertical distance between the ground and a triangle that has area, if that is above `floor`, and
    /// else `floor`. Both are planes wherever it overlaps one of the ground's, so that lies at a corner of an overlap.
    [[nodiscard]] Gap widest_gap(Triangle triangle, double floor) const;

private:
    Rect area_{};
    Buffer<Vertex> vertices_{};
    Buffer<Triangle> triangles_{};   ///< Tile by tile, in rows.
    Buffer<std::uint32_t> firsts_{}; ///< Each tile's first triangle, and one more for the end.
};

} // namespace elevation::detail::simplify
