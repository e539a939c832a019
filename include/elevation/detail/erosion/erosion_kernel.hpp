#pragma once

#include <elevation/detail/erosion/erosion_job.hpp>
#include <elevation/detail/simd/vector_lanes.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline void run_vector(const SlumpJob& job) { erosion::Passes<VectorLanes<float>>::run(job); }
inline void run_vector(const ChooseWaysJob& job) { erosion::Passes<VectorLanes<float>>::run(job); }
inline void run_vector(const CountTributariesJob& job) { erosion::Passes<VectorLanes<float>>::run(job); }
inline void run_vector(const StreamPowerJob& job) { erosion::Passes<VectorLanes<float>>::run(job); }

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(SlumpJob);
ELEVATION_KERNEL(ChooseWaysJob);
ELEVATION_KERNEL(CountTributariesJob);
ELEVATION_KERNEL(StreamPowerJob);
