#pragma once

#include <elevation/detail/simd/batch.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// The vector that starts at lane `First` of `low`, and runs on into `high`. `First` is the second lane or the last.
template <int First>
[[nodiscard]] ELEVATION_INLINE Batch<std::uint8_t> bytes_from(Batch<std::uint8_t> low, Batch<std::uint8_t> high) {
    static_assert(First == 1 || First == lanes<std::uint8_t> - 1);
#if ELEVATION_X86_BITS == 512
    if constexpr (First == 1) {
        return _mm512_alignr_epi8(_mm512_maskz_alignr_epi64(0xFF, high, low, 2), low, 1);
    } else {
        return _mm512_alignr_epi8(high, _mm512_maskz_alignr_epi64(0xFF, high, low, 6), 15);
    }
#elif ELEVATION_X86_BITS == 256
    const __m256i middle = _mm256_permute2x128_si256(low, high, 0x21);
    return First == 1 ? _mm256_alignr_epi8(middle, low, 1) : _mm256_alignr_epi8(high, middle, 15);
#else
    return xsimd::slide_right<First>(low) | xsimd::slide_left<lanes<std::uint8_t> - First>(high);
#endif
}

} // namespace elevation::detail::inline ELEVATION_ISA
