#pragma once

#include <elevation/core/geometry.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/core/surface.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {

/// What lies at a point. The numbers never change.
enum class Footing : std::uint8_t {
    ground = 0,
    hole = 1,       ///< The tile is marked as a hole, or one of its heights is missing.
    off_map = 2,    ///< Also the answer for a point that is not finite.
    not_loaded = 3, ///< Only in a streamed world.
};

/// The height of the ground at a point, or why there is none.
struct Height {
    float z = missing_height; ///< In tiles; missing unless there is ground.
    Footing footing = Footing::off_map;

    ELEVATION_INLINE explicit constexpr operator bool() const { return footing == Footing::ground; }
    [[nodiscard]] constexpr float value_or(float fallback) const { return footing == Footing::ground ? z : fallback; }
};

/// The height of the mesh at a point. A point on an edge belongs to the tile east or north of it, and the map's own
/// east and north edges to its last tiles.
[[nodiscard]] ELEVATION_API Height height_at(const Surface& surface, Point2 point);

/// The unit normal of the triangle at a point; straight up where there is no ground.
[[nodiscard]] ELEVATION_API Float3 normal_at(const Surface& surface, Point2 point);

/// `height_at` for each point, equal to it but for a float's rounding. `out` is as long as `points`.
/// It needs no scratch memory.
[[nodiscard]] ELEVATION_API Status heights_at(const Surface& surface, std::span<const Point2> points,
                                              std::span<Height> out, Workspace& workspace);

/// `normal_at` for each point, in the same way.
[[nodiscard]] ELEVATION_API Status normals_at(const Surface& surface, std::span<const Point2> points,
                                              std::span<Float3> out, Workspace& workspace);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/shape/height.ipp>
#endif
