#pragma once

// The passes of `terraces_job.hpp`, with a tile in each byte of a vector.

#include <elevation/detail/mapgen/terraces_job.hpp>
#include <elevation/detail/simd/vector_lanes.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline void run_vector(const ErodeTerracesJob& job) {
    job.level.width() < lanes<std::uint8_t> ? run_scalar(job) : terraces::erode<VectorLanes<std::uint8_t>>(job);
}

inline void run_vector(const RoundTerracesJob& job) {
    job.level.width() < lanes<std::uint8_t> ? run_scalar(job) : terraces::round_off<VectorLanes<std::uint8_t>>(job);
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(ErodeTerracesJob);
ELEVATION_KERNEL(RoundTerracesJob);
