#pragma once

#include <elevation/core/frame.hpp>
#include <elevation/core/limits.hpp>
#include <elevation/core/surface.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {

struct MeshOptions {
    /// The tiles to mesh. A wall goes with the higher of its two tiles, so areas that share no tile share no triangle.
    /// Where they meet, their positions and normals are the same.
    Rect area = everywhere;
    /// The space and the winding of the output. Positions are floats, so move its origin to keep a far area precise.
    Frame frame{};
    /// On the memory of `Mesh::create`. The other calls allocate no mesh.
    Limits limits{};
};

/// The tiles whose triangles or normals an edit to `dirty` may have changed: mesh each chunk that meets them again.
[[nodiscard]] constexpr Rect mesh_area_of(Rect dirty) { return dirty.grown(2); }

/// How much a mesh holds. The ground's triangles come first and then the walls', so each is one draw call.
struct MeshSize {
    std::size_t vertices = 0;
    std::size_t ground_triangles = 0;
    std::size_t wall_triangles = 0;

    [[nodiscard]] constexpr std::size_t triangles() const { return ground_triangles + wall_triangles; }
    [[nodiscard]] constexpr std::size_t indices() const { return 3 * triangles(); }

    friend constexpr bool operator==(MeshSize, MeshSize) = default;
};

/// Where a mesh is written. Each may be longer than it has to be.
struct MeshBuffers {
    std::span<Float3> positions{};
    std::span<Float3> normals{};        ///< Smooth over the ground, and flat on walls. Empty: not wanted.
    std::span<std::uint32_t> indices{}; ///< Three a triangle.
};

/// Exactly what `write_mesh` writes with these options. More than 2³² − 1 vertices or indices is an error.
[[nodiscard]] ELEVATION_API Result<MeshSize> mesh_size(const Surface& surface, Workspace& workspace,
                                                       const MeshOptions& options = {});

/// Writes the triangles that heights, draping and picking use: the ground of every tile but the holes, and a wall on
/// every edge that the crossing rule forbids, unless it lies between two holes. There are no gaps and no T-junctions.
[[nodiscard]] ELEVATION_API Result<MeshSize> write_mesh(const Surface& surface, const MeshBuffers& out,
                                                        Workspace& workspace, const MeshOptions& options = {});

/// For any call here, on an area of this size.
[[nodiscard]] ELEVATION_API std::size_t mesh_scratch_bytes(Size size);

/// A mesh that owns its memory, for exporters and colliders.
struct Mesh {
    Buffer<Float3> positions{};
    Buffer<Float3> normals{};
    Buffer<std::uint32_t> indices{};  ///< Three a triangle.
    std::size_t ground_triangles = 0; ///< These come first, and the rest are walls.

    [[nodiscard]] ELEVATION_API static Result<Mesh> create(const Surface& surface, Workspace& workspace,
                                                           const MeshOptions& options = {}, Allocator allocator = {});

    [[nodiscard]] std::size_t triangles() const { return indices.size() / 3; }
    [[nodiscard]] bool is_wall(std::size_t triangle) const { return triangle >= ground_triangles; }
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/mesh/mesh.ipp>
#endif
