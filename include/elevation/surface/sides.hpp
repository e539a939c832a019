#pragma once

#include <elevation/surface/mesh.hpp>

namespace elevation {

/// The sides and the floor that make a mesh of terrain watertight: a wall from each open edge, those of holes too, down
/// to `floor_height`. That is in tiles on the map, and lies below every vertex. Make them after any displacement.
///
/// The mesh may be any, in the space and winding of `frame`. Vertices at one position count as one, and the result
/// repeats those positions exactly. Its normals are flat, and its `ground_triangles` are the floor. It takes its
/// memory from the workspace's allocator.
[[nodiscard]] ELEVATION_API Result<Mesh> close_sides(std::span<const Float3> positions,
                                                     std::span<const std::uint32_t> indices, double floor_height,
                                                     Workspace& workspace, const Frame& frame = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/mesh/sides.ipp>
#endif
