#pragma once

#include <elevation/core/detail/simd.hpp>
#include <elevation/surface/detail/height_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline void run_vector(const HeightsJob& job) { run_scalar(job); }

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(HeightsJob);
