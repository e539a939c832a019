#pragma once

// The pass of `brinks_job.hpp`, with a tile in each byte of a vector.

#include <elevation/detail/ramps/brinks_job.hpp>
#include <elevation/detail/simd/vector_lanes.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline void run_vector(const BrinksJob& job) {
    job.tiers.size.width < lanes<std::uint8_t> ? run_scalar(job) : ramp_orbits::scan<VectorLanes<std::uint8_t>>(job);
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(BrinksJob);
