#include <elevation/io/simplify.hpp>

namespace elevation {

Result<SimplifiedMesh> simplify_mesh(const Surface& /*surface*/, double /*max_error*/, Workspace& /*workspace*/,
                                     const MeshOptions& /*options*/, Allocator /*allocator*/) {
    return Error{ErrorCode::unsupported,
                 "this build lacks meshoptimizer to simplify a mesh: build with ELEVATION_SIMPLIFY"};
}

} // namespace elevation
