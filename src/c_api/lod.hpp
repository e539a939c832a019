#pragma once

#include <elevation/surface/frustum.hpp>
#include <elevation/surface/lod.hpp>

#include "surface.hpp"

struct ElvLodTree : elevation::c::Handle<elevation::LodTree> {};

namespace elevation::c {

/// Null sees everything.
inline Frustum frustum_of(const ElvFrustum* frustum) {
    return frustum == nullptr ? Frustum{} : detail::same_bits<Frustum>(*frustum);
}

Result<LodOptions> lod_options_of(const ElvLodOptions* options);

} // namespace elevation::c
