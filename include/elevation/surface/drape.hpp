#pragma once

#include <elevation/core/frame.hpp>
#include <elevation/core/result.hpp>
#include <elevation/core/surface.hpp>

namespace elevation {

/// The outline of a shadow or a decal, seen from above: convex, in either direction, and within 10⁹ tiles.
/// Its corners have the texture coordinates (0, 0), (1, 0), (1, 1) and (0, 1), in that order.
using Quad = std::array<Point2, 4>;

struct DrapedVertex {
    Point3 position{};
    Float3 normal{}; ///< Of the ground's triangle.
    float u = 0;
    float v = 0;
};

struct DrapeOptions {
    double lift = 1.0 / 128; ///< Tiles above the ground, so that the two do not fight in the depth buffer.
    Frame frame{};           ///< The space and the winding of the output. The input is always in the map's.
};

/// Cuts a quad along the mesh's edges and lays each piece on its triangle, so that no part floats or sinks. Walls,
/// holes and what lies off the map get nothing. Writes three vertices a triangle, and returns how many vertices.
[[nodiscard]] ELEVATION_API Result<std::size_t>
drape_quad(const Surface& surface, const Quad& quad, std::span<DrapedVertex> out, const DrapeOptions& options = {});

/// The number of vertices that `drape_quad` writes.
[[nodiscard]] ELEVATION_API Result<std::size_t> draped_quad_size(const Surface& surface, const Quad& quad,
                                                                 const DrapeOptions& options = {});

/// Lays the line through `points` on the ground. It runs straight up and down walls, and breaks off at holes and at
/// the map's edge. For a ring, end with the first point. Writes both ends of each segment, and returns how many ends.
[[nodiscard]] ELEVATION_API Result<std::size_t> drape_line(const Surface& surface, std::span<const Point2> points,
                                                           std::span<Point3> out, const DrapeOptions& options = {});

/// The number of ends that `drape_line` writes.
[[nodiscard]] ELEVATION_API Result<std::size_t> draped_line_size(const Surface& surface, std::span<const Point2> points,
                                                                 const DrapeOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/drape/drape.ipp>
#endif
