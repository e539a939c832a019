#pragma once

// The passes of `cliffs_job.hpp` and `symmetry_job.hpp`, with a tile in each lane of a vector.

#include <elevation/detail/ramps/cliffs_job.hpp>
#include <elevation/detail/ramps/symmetry_job.hpp>
#include <elevation/detail/simd/vector_lanes.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline void run_vector(const CliffsJob& job) {
    job.tiers.size.width < lanes<std::uint8_t> ? run_scalar(job) : ramps::scan<VectorLanes<std::uint8_t>>(job);
}

inline void run_vector(const SymmetriseJob& job) {
    job.field.width() < lanes<std::int16_t> ? run_scalar(job) : ramps::symmetrise<VectorLanes<std::int16_t>>(job);
}

inline void run_vector(const SymmetryCheckJob& job) {
    job.grid.width() < lanes<std::uint8_t> ? run_scalar(job) : ramps::check_symmetry<VectorLanes<std::uint8_t>>(job);
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(CliffsJob);
ELEVATION_KERNEL(SymmetriseJob);
ELEVATION_KERNEL(SymmetryCheckJob);
