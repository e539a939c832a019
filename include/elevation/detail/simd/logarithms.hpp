#pragma once

// `rough_log` and `rough_exp` for each lane. A rough logarithm has the bits of the float that equals its number, so
// each is one conversion, which is exact and the same everywhere.

#include <elevation/detail/base/whole_maths.hpp>
#include <elevation/detail/simd/batch.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

[[nodiscard]] ELEVATION_INLINE Batch<std::int32_t> rough_logs(Batch<std::int32_t> values) {
    return xsimd::bitwise_cast<std::int32_t>(xsimd::batch_cast<float>(values));
}

[[nodiscard]] ELEVATION_INLINE Batch<std::int32_t> rough_exps(Batch<std::int32_t> logs) {
    return xsimd::batch_cast<std::int32_t>(xsimd::bitwise_cast<float>(logs));
}

} // namespace elevation::detail::inline ELEVATION_ISA
