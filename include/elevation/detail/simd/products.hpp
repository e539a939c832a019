#pragma once

// Products of 16-bit lanes, for which x86 has single instructions.

#include <elevation/detail/simd/batch.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// The upper half of each product.
[[nodiscard]] ELEVATION_INLINE Batch<std::int16_t> high_products(Batch<std::int16_t> a, std::int32_t weight) {
    const Batch<std::int16_t> b{static_cast<std::int16_t>(weight)};
#if ELEVATION_X86_BITS == 512
    return _mm512_mulhi_epi16(a, b);
#elif ELEVATION_X86_BITS == 256
    return _mm256_mulhi_epi16(a, b);
#elif ELEVATION_X86_BITS == 128
    return _mm_mulhi_epi16(a, b);
#else
    // Even and odd lanes, each widened in place.
    const Batch<std::int32_t> wide_a = xsimd::bitwise_cast<std::int32_t>(a);
    const Batch<std::int32_t> wide_b = xsimd::bitwise_cast<std::int32_t>(b);
    const Batch<std::int32_t> even = ((wide_a << 16) >> 16) * ((wide_b << 16) >> 16);
    const Batch<std::int32_t> odd = (wide_a >> 16) * (wide_b >> 16);
    return xsimd::bitwise_cast<std::int16_t>(((even >> 16) & 0xFFFF) | (odd & ~0xFFFF));
#endif
}

/// For each pair of lanes, the sum of its two products. No lane is negative.
[[nodiscard]] ELEVATION_INLINE Batch<std::int32_t> paired_products(Batch<std::int16_t> a, Batch<std::int16_t> b) {
#if ELEVATION_X86_BITS == 512
    return _mm512_madd_epi16(a, b);
#elif ELEVATION_X86_BITS == 256
    return _mm256_madd_epi16(a, b);
#elif ELEVATION_X86_BITS == 128
    return _mm_madd_epi16(a, b);
#else
    const Batch<std::int32_t> wide_a = xsimd::bitwise_cast<std::int32_t>(a);
    const Batch<std::int32_t> wide_b = xsimd::bitwise_cast<std::int32_t>(b);
    return (wide_a >> 16) * (wide_b >> 16) + (wide_a & 0xFFFF) * (wide_b & 0xFFFF);
#endif
}

/// Of lanes from 0 to 32,767.
[[nodiscard]] ELEVATION_INLINE Batch<std::int32_t> short_squares(Batch<std::int32_t> values) {
    const Batch<std::int16_t> halves = xsimd::bitwise_cast<std::int16_t>(values);
    return ELEVATION_X86_BITS != 0 ? paired_products(halves, halves) : values * values;
}

} // namespace elevation::detail::inline ELEVATION_ISA
