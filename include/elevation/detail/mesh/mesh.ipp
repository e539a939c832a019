#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/mesh/mesher.hpp>
#include <elevation/detail/shape/arguments.hpp>
#include <elevation/surface/mesh.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// The arguments are checked, and the buffers are empty or large enough.
[[nodiscard]] inline Result<MeshSize> run_mesher(const Surface& surface, const MeshBuffers& out, Workspace& workspace,
                                                 const MeshOptions& options) {
    const Rect area = options.area.clipped(Rect::of(surface.size()));
    Scratch scratch{workspace};
    Mesher mesher{surface, area, options.frame, scratch};
    ELEVATION_TRY(scratch.status());
    const MeshCounts counts = mesher.run(out);
    if (larger(counts.vertices, 3 * counts.triangles) > UINT32_MAX) {
        return Error{ErrorCode::too_large,
                     "the mesh of ",
                     area,
                     " has ",
                     counts.triangles,
                     " triangles, too many for 32-bit indices"};
    }
    return MeshSize{static_cast<std::size_t>(counts.vertices), static_cast<std::size_t>(counts.ground_triangles),
                    static_cast<std::size_t>(counts.triangles - counts.ground_triangles)};
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<MeshSize> mesh_size(const Surface& surface, Workspace& workspace, const MeshOptions& options) {
    ELEVATION_TRY(detail::require_sound_frame(options.frame));
    ELEVATION_TRY(validate(surface));
    return detail::run_mesher(surface, {}, workspace, options);
}

ELEVATION_API Result<MeshSize> write_mesh(const Surface& surface, const MeshBuffers& out, Workspace& workspace,
                                          const MeshOptions& options) {
    MeshSize size;
    ELEVATION_TRY(assign(size, mesh_size(surface, workspace, options)));
    ELEVATION_TRY(detail::require_room_for("positions", out.positions.size(), size.vertices));
    ELEVATION_TRY(detail::require_room_for("normals", out.normals.size(), out.normals.empty() ? 0 : size.vertices));
    ELEVATION_TRY(detail::require_room_for("indices", out.indices.size(), size.indices()));
    return detail::run_mesher(surface, out, workspace, options);
}

ELEVATION_API std::size_t mesh_scratch_bytes(Size size) {
    return detail::Mesher::bytes_for(detail::clamped(size.width, 0, max_side));
}

ELEVATION_API Result<Mesh> Mesh::create(const Surface& surface, Workspace& workspace, const MeshOptions& options,
                                        Allocator allocator) {
    MeshSize size;
    ELEVATION_TRY(assign(size, mesh_size(surface, workspace, options)));
    ELEVATION_TRY(detail::admit_bytes(options.limits, std::uint64_t{size.vertices} * 2 * sizeof(Float3) +
                                                          std::uint64_t{size.indices()} * sizeof(std::uint32_t)));
    Mesh mesh{Buffer<Float3>{allocator}, Buffer<Float3>{allocator}, Buffer<std::uint32_t>{allocator},
              size.ground_triangles};
    ELEVATION_TRY(mesh.positions.resize(size.vertices));
    ELEVATION_TRY(mesh.normals.resize(size.vertices));
    ELEVATION_TRY(mesh.indices.resize(size.indices()));
    ELEVATION_TRY(detail::run_mesher(surface, {mesh.positions, mesh.normals, mesh.indices}, workspace, options));
    return mesh;
}

} // namespace elevation
