#pragma once

// Masks, and their forms as lanes and as bits.

#include <elevation/detail/simd/batch.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// `is_missing` for each lane, by its bits.
[[nodiscard]] ELEVATION_INLINE Mask<float> missing_lanes(Batch<float> heights) {
    const Batch<std::int32_t> exponent{0x7F800000};
    return xsimd::batch_bool_cast<float>((xsimd::bitwise_cast<std::int32_t>(heights) & exponent) == exponent);
}

/// 0xFF in the lanes of bytes where `mask` is true, and 0 in the others. Except on AVX-512, a mask is that already.
template <class T>
[[nodiscard]] ELEVATION_INLINE Batch<std::uint8_t> bytes_where(Mask<T> mask) {
    static_assert(sizeof(T) == 1);
    if constexpr (sizeof(mask) == sizeof(Batch<T>)) {
        return Batch<std::uint8_t>{mask.data};
    } else {
        return xsimd::bitwise_cast<std::uint8_t>(xsimd::bitwise_cast(mask));
    }
}

/// A bit for each lane, and none above them.
template <class T>
[[nodiscard]] ELEVATION_INLINE std::uint64_t bits_where(Mask<T> mask) {
    return mask.mask() & (UINT64_MAX >> (64 - lanes<T>));
}

/// Zero in the other lanes.
[[nodiscard]] ELEVATION_INLINE Batch<float> only(Mask<float> wanted, Batch<float> values) {
#if ELEVATION_X86_BITS == 128 || ELEVATION_X86_BITS == 256
    return values & Batch<float>{wanted.data};
#else
    return xsimd::select(wanted, values, Batch<float>{0});
#endif
}

/// Zero in these lanes.
[[nodiscard]] ELEVATION_INLINE Batch<float> unless(Mask<float> unwanted, Batch<float> values) {
#if ELEVATION_X86_BITS == 128 || ELEVATION_X86_BITS == 256
    return xsimd::bitwise_andnot(values, Batch<float>{unwanted.data});
#else
    return xsimd::select(unwanted, Batch<float>{0}, values);
#endif
}

} // namespace elevation::detail::inline ELEVATION_ISA
