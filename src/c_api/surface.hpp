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

} // namespace elevation::c
