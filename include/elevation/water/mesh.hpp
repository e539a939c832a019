#pragma once

#include <elevation/surface/mesh.hpp>
#include <elevation/water/simulation.hpp>

namespace elevation {

struct WaterMeshOptions {
    double least_depth = 0.02; ///< Water thinner than this many metres is drawn dry.

    /// The tiles to mesh. Areas that share no tile share no triangle, and meet exactly. After a step, mesh again each
    /// chunk that meets `water_mesh_area_of` its rectangle.
    Rect area = everywhere;

    Frame frame{}; ///< The space and the winding of the output.
};

[[nodiscard]] constexpr Rect water_mesh_area_of(Rect moved) { return moved.grown(3); }

/// Exactly what `write_water_mesh` writes with these options. Its triangles count as ground.
[[nodiscard]] ELEVATION_API Result<MeshSize> water_mesh_size(const WaterSimulation& water, Workspace& workspace,
                                                             const WaterMeshOptions& options = {});

/// Writes the water's surface, with a vertex at each wet sample. It runs on, level, to the dry samples around, so that
/// the ground cuts it at the shore.
[[nodiscard]] ELEVATION_API Result<MeshSize> write_water_mesh(const WaterSimulation& water, const MeshBuffers& out,
                                                              Workspace& workspace,
                                                              const WaterMeshOptions& options = {});

/// For either call, on an area of this size.
[[nodiscard]] ELEVATION_API std::size_t water_mesh_scratch_bytes(Size size);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/water/mesh.ipp>
#endif
