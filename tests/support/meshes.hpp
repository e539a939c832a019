#pragma once

#include <elevation/surface/mesh.hpp>

#include "support/outcomes.hpp"

namespace elevation::test {

inline Mesh mesh_of(const Surface& surface, const MeshOptions& options = {}) {
    Workspace workspace;
    return must(Mesh::create(surface, workspace, options));
}

} // namespace elevation::test
