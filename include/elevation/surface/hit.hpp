#pragma once

#include <elevation/core/geometry.hpp>

namespace elevation {

/// What a ray met. The numbers never change.
enum class HitKind : std::uint8_t {
    miss = 0,
    ground = 1,
    wall = 2,
    underground =
        3, ///< The ray starts below the ground. The hit is at its origin, with the normal of the ground above.
};

/// Where a ray met the surface. After a miss, only `kind` means anything.
struct Hit {
    Point3 point{};
    double distance = 0; ///< From the ray's origin, in tiles, whatever the length of its direction.
    Tile tile{};         ///< For a wall, the higher of its two tiles.
    Float3 normal{};     ///< The triangle's: up from the ground, or out from a wall.
    HitKind kind = HitKind::miss;
    bool from_behind = false; ///< The ray came from below the surface, by way of a hole or the map's edge.

    ELEVATION_INLINE explicit constexpr operator bool() const { return kind != HitKind::miss; }

    friend constexpr bool operator==(const Hit&, const Hit&) = default;
};

struct PickOptions {
    double max_distance = 1e10; ///< In tiles; 0 or more. The default, like infinity, is no limit.
    Rect area = everywhere;     ///< Only the mesh of these tiles is there to be hit.

    /// For a batch in which rays that follow each other run close together, as the pixels of small squares of a screen
    /// do. They then share their work, and the last bits of a hit may depend on its neighbours.
    bool coherent = false;
};

} // namespace elevation
