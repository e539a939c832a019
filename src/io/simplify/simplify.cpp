#include <elevation/core/validate.hpp>
#include <elevation/io/simplify.hpp>

#include "thinning.hpp"

#include <algorithm>

namespace elevation {
namespace {

/// `full` with other triangles for its ground, and only the vertices that are still in use, in their order.
Result<Mesh> with_ground(const Mesh& full, std::span<const detail::simplify::Triangle> ground, bool clockwise,
                         Allocator allocator) {
    const std::span<const std::uint32_t> walls = std::span{full.indices}.subspan(3 * full.ground_triangles);
    Mesh mesh{Buffer<Float3>{allocator}, Buffer<Float3>{allocator}, Buffer<std::uint32_t>{allocator}, ground.size(),
              Buffer<Uv>{allocator}};
    ELEVATION_TRY(mesh.indices.reserve(3 * ground.size() + walls.size()));
    for (const auto& [a, b, c] : ground) {
        ELEVATION_TRY(mesh.indices.append(std::array{a, clockwise ? c : b, clockwise ? b : c}));
    }
    ELEVATION_TRY(mesh.indices.append(walls));

    Buffer<std::uint32_t> numbers{allocator}; // From 1, with 0 for a vertex that is dropped.
    ELEVATION_TRY(numbers.resize(full.positions.size()));
    for (const std::uint32_t vertex : mesh.indices) {
        numbers[vertex] = 1;
    }
    for (std::size_t vertex = 0; vertex < numbers.size(); ++vertex) {
        if (numbers[vertex] != 0) {
            ELEVATION_TRY(mesh.positions.push_back(full.positions[vertex]));
            ELEVATION_TRY(mesh.normals.push_back(full.normals[vertex]));
            ELEVATION_TRY(full.uvs.empty() ? Status{} : mesh.uvs.push_back(full.uvs[vertex]));
            numbers[vertex] = static_cast<std::uint32_t>(mesh.positions.size());
        }
    }
    for (std::uint32_t& vertex : mesh.indices) {
        vertex = numbers[vertex] - 1;
    }
    return mesh;
}

} // namespace

Result<SimplifiedMesh> simplify_mesh(const Surface& surface, double max_error, Workspace& workspace,
                                     const MeshOptions& options, Allocator allocator) {
    namespace simplify = detail::simplify;
    ELEVATION_TRY(detail::require_between("max_error", max_error, 0, 1e30));
    MeshSize size;
    ELEVATION_TRY(assign(size, mesh_size(surface, workspace, options)));
    // The full mesh, its copy for measuring, the triangles at work, and a result that may be as large.
    const std::uint64_t tiles = options.area.clipped(Rect::of(surface.size())).size().area();
    ELEVATION_TRY(detail::admit_bytes(options.limits, 96 * std::uint64_t{size.vertices} +
                                                          48 * std::uint64_t{size.triangles()} + 4 * tiles));
    Mesh full;
    simplify::FullGround ground;
    Buffer<simplify::Triangle> triangles;
    ELEVATION_TRY(assign(full, Mesh::create(surface, workspace, options, allocator)));
    ELEVATION_TRY(assign(ground, simplify::FullGround::create(surface, full, workspace, options, allocator)));
    ELEVATION_TRY(assign(triangles, simplify::thin(ground, max_error, allocator)));
    SimplifiedMesh simplified;
    for (const simplify::Triangle triangle : triangles) {
        simplified.error = ground.widest_gap(triangle, simplified.error).distance;
    }
    ELEVATION_TRY(assign(simplified.mesh, with_ground(full, triangles, options.frame.clockwise_fronts, allocator)));
    return simplified;
}

} // namespace elevation
