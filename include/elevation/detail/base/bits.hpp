#pragma once

// Words used as sets of bits.

#include <elevation/detail/base/std_api.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// `std::popcount`, which is a library call on the x86 baseline.
[[nodiscard]] ELEVATION_INLINE std::int32_t count_bits(std::uint64_t bits) {
#if defined(__POPCNT__) || defined(ELEVATION_PASS_AVX2) || (defined(__GNUC__) && !defined(__SSE2__))
    return __builtin_popcountll(bits);
#else
    bits -= (bits >> 1U) & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + ((bits >> 2U) & 0x3333333333333333U);
    return static_cast<std::int32_t>((((bits + (bits >> 4U)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U) >> 56U);
#endif
}

/// Calls `visit` with the number of each set bit.
template <class Visit>
ELEVATION_INLINE void for_each_bit(std::uint64_t bits, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) {
        visit(std::countr_zero(bits));
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA
