#pragma once

#include <elevation/core/frame.hpp>

namespace elevation {

/// The half of space where `dot(normal, point) + offset >= 0`. The default holds all of space.
struct HalfSpace {
    Vector3 normal{};
    double offset = 0;
};

/// What a camera sees, in the map's space. The default sees everything.
struct Frustum {
    std::array<HalfSpace, 6> sides{};

    /// From the matrix that takes a point of the engine to clip space, as `clip = matrix × point`, row by row.
    /// Any depth convention works: OpenGL's, Direct3D's, reversed, or with no far plane.
    [[nodiscard]] static constexpr Frustum of_matrix(const std::array<double, 16>& rows, const Frame& frame = {}) {
        Frustum frustum;
        for (std::size_t side = 0; side < 6; ++side) {
            const double sign = side % 2 == 0 ? 1 : -1;
            const auto term = [&](std::size_t column) {
                return rows[12 + column] + sign * rows[side / 2 * 4 + column];
            };
            const Vector3 normal{term(0), term(1), term(2)};
            frustum.sides[side] = {frame.to_map(normal) * frame.tile_size,
                                   term(3) + dot(normal, frame.origin - Point3{})};
        }
        return frustum;
    }

    /// False only if the box from `low` to `high` is wholly outside one side.
    [[nodiscard]] constexpr bool may_see(Point3 low, Point3 high) const {
        for (const HalfSpace& side : sides) {
            const Vector3 foremost{side.normal.x > 0 ? high.x : low.x, side.normal.y > 0 ? high.y : low.y,
                                   side.normal.z > 0 ? high.z : low.z};
            if (dot(side.normal, foremost) + side.offset < 0) {
                return false;
            }
        }
        return true;
    }
};

} // namespace elevation
