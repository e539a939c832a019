#pragma once

#include <elevation/core/frame.hpp>
#include <elevation/surface/hit.hpp>
#include <elevation/surface/mesh.hpp>
#include <elevation/surface/pick_index.hpp>

#include "bridge.hpp"

struct ElvPickIndex : elevation::c::Handle<elevation::PickIndex> {};
struct ElvMesh : elevation::c::Handle<elevation::Mesh> {};

namespace elevation::c {

Result<Frame> frame_of(const ElvFrame* frame);
Result<PickOptions> pick_options_of(const ElvPickOptions* options);
Result<MeshOptions> mesh_options_of(const ElvMeshOptions* options);

/// `normals` may be null.
inline MeshBuffers mesh_buffers_of(ElvFloat3* positions, ElvFloat3* normals, std::size_t vertex_count,
                                   std::uint32_t* indices, std::size_t index_count) {
    return {as_span_of<Float3>(positions, vertex_count),
            as_span_of<Float3>(normals, normals == nullptr ? 0 : vertex_count),
            {indices, index_count}};
}

/// `out` may be null.
Status report(const Result<MeshSize>& size, ElvMeshSize* out);

} // namespace elevation::c
