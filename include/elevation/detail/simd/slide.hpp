#pragma once

#include <elevation/detail/simd/batch.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Each lane's predecessor along a row: the last lane of `before`, and then all but the last of `values`.
[[nodiscard]] ELEVATION_INLINE Batch<std::int32_t> previous_lanes(Batch<std::int32_t> before,
                                                                  Batch<std::int32_t> values) {
#if ELEVATION_X86_BITS == 512
    return _mm512_maskz_alignr_epi32(0xFFFF, values, before, 15);
#elif ELEVATION_X86_BITS == 256
    return _mm256_alignr_epi8(values, _mm256_permute2x128_si256(before, values, 0x21), 12);
#else
    return xsimd::slide_left<4>(values) | xsimd::slide_right<12>(before);
#endif
}

} // namespace elevation::detail::inline ELEVATION_ISA
