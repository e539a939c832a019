#pragma once

#include <elevation/detail/simd/logarithms.hpp>
#include <elevation/detail/simd/shifts.hpp>
#include <elevation/detail/simd/signs.hpp>
#include <elevation/detail/simd/slide.hpp>
#include <elevation/detail/simd/vector_lanes.hpp>
#include <elevation/detail/water/step_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace water {

struct VectorCells : VectorLanes<std::int32_t> {
    using Shift = ShiftCount;

    static ELEVATION_INLINE Value abs(Value values) { return xsimd::abs(values); }
    static ELEVATION_INLINE Value log(Value values) { return rough_logs(values); }
    static ELEVATION_INLINE Value exp(Value values) { return rough_exps(values); }

    static ELEVATION_INLINE Value two_thirds(Value logs) { return coarse_products(logs, two_thirds_65536ths); }
    static ELEVATION_INLINE Value excess(Value logs, Value coarse) { return coarse_differences(logs, coarse); }

    /// Doubling a logarithm drops the sign that came with it.
    static ELEVATION_INLINE Value squared_ratio(Value values, Value coarse) {
        Batch<std::uint32_t> logs = xsimd::bitwise_cast<std::uint32_t>(log(values));
        return exp(excess(xsimd::bitwise_cast<std::int32_t>(logs + logs), coarse + coarse));
    }

    static ELEVATION_INLINE Value shifted_product(Value a, Value b, Shift shift) {
        return xsimd::bitwise_cast<std::int32_t>(
            shifted_right(xsimd::bitwise_cast<std::uint32_t>(a) * xsimd::bitwise_cast<std::uint32_t>(b), shift));
    }

    static ELEVATION_INLINE Value by_sign(Value signs, Value if_negative, Value otherwise) {
        return select_by_sign(signs, if_negative, otherwise);
    }

    static ELEVATION_INLINE Value with_sign(Value values, Value signs) { return with_signs(values, signs); }
    static ELEVATION_INLINE void fetch(const std::int32_t* cells) { fetch_early(cells); }
    static ELEVATION_INLINE Value previous(Value before, Value values) { return previous_lanes(before, values); }
};

} // namespace water

inline void run_vector(const WaterStepJob& job) { water::Sweep<water::VectorCells>::run(job); }

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(WaterStepJob);
