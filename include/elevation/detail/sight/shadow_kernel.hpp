#pragma once

// A row of the map round a viewer is one compare, and the shadow of a tile within 15 is one vector of 256 bits.

#include <elevation/detail/sight/shadow_job.hpp>
#include <elevation/detail/simd/window_lanes.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline void run_vector(const ShadowJob& job) {
    if (job.tiers->size.width < shading::columns_for(job.reach)) {
        job.scalar(job);
    } else if (job.reach < quadrant_side<std::uint16_t>) {
        shading::Caster<WindowLanes, std::uint16_t>{job, job.tables->narrow}.cast();
    } else {
        shading::Caster<WindowLanes, std::uint32_t>{job, job.tables->wide}.cast();
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(ShadowJob);
