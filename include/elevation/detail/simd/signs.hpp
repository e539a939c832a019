#pragma once

// Choices by the sign of each lane, for which AVX2 needs no comparison.

#include <elevation/detail/simd/batch.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

[[nodiscard]] ELEVATION_INLINE Batch<std::int32_t>
select_by_sign(Batch<std::int32_t> signs, Batch<std::int32_t> if_negative, Batch<std::int32_t> otherwise) {
#if ELEVATION_X86_BITS == 256
    return _mm256_castps_si256(
        _mm256_blendv_ps(_mm256_castsi256_ps(otherwise), _mm256_castsi256_ps(if_negative), _mm256_castsi256_ps(signs)));
#else
    return xsimd::select(signs < Batch<std::int32_t>{0}, if_negative, otherwise);
#endif
}

/// `values`, negated where `signs` is negative. Where it is 0, some back ends keep them and some give 0.
[[nodiscard]] ELEVATION_INLINE Batch<std::int32_t> with_signs(Batch<std::int32_t> values, Batch<std::int32_t> signs) {
#if ELEVATION_X86_BITS == 256
    return _mm256_sign_epi32(values, signs);
#elif ELEVATION_X86_BITS == 128
    return (values ^ (signs >> 31)) - (signs >> 31);
#else
    return select_by_sign(signs, -values, values);
#endif
}

} // namespace elevation::detail::inline ELEVATION_ISA
