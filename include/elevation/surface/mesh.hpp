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
    /// A tile's length from west to east over that from south to north, 0.001 to 1000. Its area stays the same. So with
    /// a `Map`'s `cell_aspect` here, and its `cell_size` as the frame's `tile_size`, a mesh is in true metres.
    double cell_aspect = 1;
    /// Whether `Mesh::create` makes texture coordinates. `write_mesh` does so if it has a buffer for them.
    bool uvs = false;
};

/// Texture coordinates. The ground's run from (0, 0) at the map's south-west corner to (1, 1) at its north-east, so one
/// picture covers every chunk. A wall's are in tiles, for a texture that repeats: `u` to the right, and `v` up.
struct Uv {
    float u = 0;
    float v = 0;

    friend constexpr bool operator==(Uv, Uv) = default;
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
    std::span<Uv> uvs{};                ///< Empty: not wanted.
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
    Buffer<Uv> uvs{};                 ///< Empty unless `MeshOptions::uvs` asked for them.

    [[nodiscard]] ELEVATION_API static Result<Mesh> create(const Surface& surface, Workspace& workspace,
                                                           const MeshOptions& options = {}, Allocator allocator = {});

    [[nodiscard]] std::size_t triangles() const { return indices.size() / 3; }
    [[nodiscard]] bool is_wall(std::size_t triangle) const { return triangle >= ground_triangles; }
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/mesh/mesh.ipp>
#endif
