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

} // namespace elevation::detail::inline ELEVATION_ISA
