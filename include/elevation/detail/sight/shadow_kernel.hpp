#pragma once

// A row of the map round a viewer is one compare, and the shadow of a tile within 15 is one vector of 256 bits.

#include <elevation/detail/sight/shadow_job.hpp>
#include <elevation/detail/simd/window_lanes.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline void run_vector(const ShadowJob& job) {
    job.tiers->size.width < shading::columns_for(job.reach) ? job.scalar(job) : shading::cast<WindowLanes>(job);
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(ShadowJob);
