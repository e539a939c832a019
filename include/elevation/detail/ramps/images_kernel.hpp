#pragma once

// The passes of `images_job.hpp`, with a tile in each lane of a vector.

#include <elevation/detail/ramps/images_job.hpp>
#include <elevation/detail/simd/vector_lanes.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline void run_vector(const FoldJob& job) {
    job.field.width() < lanes<std::int16_t> ? run_scalar(job) : images::fold<VectorLanes<std::int16_t>>(job);
}

inline void run_vector(const MatchJob& job) {
    job.grid.width() < lanes<std::uint8_t> ? run_scalar(job) : images::match<VectorLanes<std::uint8_t>>(job);
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(FoldJob);
ELEVATION_KERNEL(MatchJob);
