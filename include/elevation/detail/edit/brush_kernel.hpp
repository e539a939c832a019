#pragma once

#include <elevation/detail/edit/brush_job.hpp>
#include <elevation/detail/simd/vector_lanes.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline void run_vector(const StageHeightsJob& arguments) {
    const StageHeightsJob job = arguments;
    const Batch<float> missing = xsimd::bitwise_cast<float>(Batch<std::int32_t>{0x7FC00000});
    const std::int32_t width = job.heights.width();
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        float* const row = job.out.row(y);
        if (!job.heights.contains({0, y - job.first.y})) {
            dab::across_row<VectorLanes<float>>(job.out.width(),
                                                [&](std::int32_t x, std::int32_t) { store(row + x, missing); });
            continue;
        }
        // One vector of the overhang is all that this back end reads.
        const float* const from = job.heights.row(y - job.first.y);
        store(row, missing);
        store(row + job.first.x + width, missing);
        store(row + job.out.width() - brush_overhang, missing);
        dab::across_row<VectorLanes<float>>(width, [&](std::int32_t x, std::int32_t count) {
            store(row + job.first.x + x, load_first(from + x, count, missing_height));
        });
    }
}

inline void run_vector(const DabJob& job) { dab::Passes<VectorLanes<float>>::run(job); }
inline void run_vector(const DabAverageJob& job) { dab::Passes<VectorLanes<float>>::run(job); }
inline void run_vector(const FollowCornersJob& job) { dab::Passes<VectorLanes<float>>::run(job); }

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(StageHeightsJob);
ELEVATION_KERNEL(DabJob);
ELEVATION_KERNEL(DabAverageJob);
ELEVATION_KERNEL(FollowCornersJob);
