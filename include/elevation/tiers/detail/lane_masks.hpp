#pragma once

#include <elevation/core/detail/simd.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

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

/// A bit for each lane of bytes, and none above them.
template <class T>
[[nodiscard]] ELEVATION_INLINE std::uint64_t bits_where(Mask<T> mask) {
    return mask.mask() & (UINT64_MAX >> (64 - lanes<T>));
}

/// The top bit of each lane.
[[nodiscard]] ELEVATION_INLINE std::uint64_t top_bits(Batch<std::uint8_t> bytes) {
#if ELEVATION_X86_BITS == 256
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(bytes));
#else
    return bits_where(xsimd::bitwise_cast<std::int8_t>(bytes) < Batch<std::int8_t>{0});
#endif
}

} // namespace elevation::detail::inline ELEVATION_ISA
