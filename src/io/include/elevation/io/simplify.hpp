#pragma once

#include <elevation/io/config.hpp>
#include <elevation/surface/mesh.hpp>

namespace elevation {

struct SimplifiedMesh {
    Mesh mesh{};
    double error = 0; ///< The greatest vertical distance from the full mesh, measured everywhere. In the frame's units.
};

/// The mesh of `Mesh::create` with fewer triangles, of which no point lies more than `max_error` above or below that
/// one's ground. `max_error` is 0 or more, in the frame's units. The vertices are among that mesh's, unchanged. All the
/// walls stay, and every vertex beside a wall, a hole or the edge of `options.area`, so chunks still meet with no gap.
///
/// meshoptimizer proposes each change, and its own small buffers do not come from `allocator`. In a build without
/// `ELEVATION_SIMPLIFY`, this fails with `ErrorCode::unsupported`.
[[nodiscard]] ELEVATION_IO_API Result<SimplifiedMesh> simplify_mesh(const Surface& surface, double max_error,
                                                                    Workspace& workspace,
                                                                    const MeshOptions& options = {},
                                                                    Allocator allocator = {});

} // namespace elevation
