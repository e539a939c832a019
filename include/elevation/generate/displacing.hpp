#pragma once

#include <elevation/core/frame.hpp>
#include <elevation/generate/altitude.hpp>

namespace elevation {

/// A mesh of your own, in any space. It owns nothing.
struct DisplacedMesh {
    std::span<Float3> positions{};
    std::span<Float3> normals{};              ///< One for each position. Empty: not wanted.
    std::span<const std::uint32_t> indices{}; ///< Three a triangle.
};

struct DisplaceOptions {
    Frame frame{}; ///< The engine's space, and its winding.

    /// From the mesh's own space to the engine's: three rows of four, each ending in its translation.
    std::array<double, 12> transform{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
};

/// The box around a mesh, in the mesh's own space.
struct MeshBounds {
    Float3 low{};
    Float3 high{};

    friend constexpr bool operator==(MeshBounds, MeshBounds) = default;
};

/// Moves each vertex straight up by the offset at its final position on the map, so meshes that met still meet, and
/// returns the new bounds. Each call adds to the last: keep the original to displace it again.
///
/// Each normal becomes the mean of its triangles', weighted by area, so an edge is as hard as the indices make it.
/// A vertex of no triangle keeps its normal.
[[nodiscard]] ELEVATION_API Result<MeshBounds> displace_mesh(const Altitude& altitude, const DisplacedMesh& mesh,
                                                             Workspace& workspace, const DisplaceOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/altitude/placing.ipp>
#endif
