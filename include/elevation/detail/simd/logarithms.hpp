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

/// The upper half of each lane, times `weight` / 65,536, with zeros below it. No lane is negative.
[[nodiscard]] ELEVATION_INLINE Batch<std::int32_t> coarse_products(Batch<std::int32_t> logs, std::uint32_t weight) {
    [[maybe_unused]] const Batch<std::uint32_t> upper{weight << 16U};
#if ELEVATION_X86_BITS == 512
    return _mm512_mulhi_epu16(logs, upper);
#elif ELEVATION_X86_BITS == 256
    return _mm256_mulhi_epu16(logs, upper);
#elif ELEVATION_X86_BITS == 128
    return _mm_mulhi_epu16(logs, upper);
#else
    return (logs >> 16) * static_cast<std::int32_t>(weight) & ~0xFFFF;
#endif
}

/// `logs` less numbers whose lower halves are zero, both unsigned. Where that would be negative, only the lower half of
/// `logs` is left, which stands for a number far below 1.
[[nodiscard]] ELEVATION_INLINE Batch<std::int32_t> coarse_differences(Batch<std::int32_t> logs,
                                                                      Batch<std::int32_t> coarse) {
    return xsimd::bitwise_cast<std::int32_t>(
        xsimd::ssub(xsimd::bitwise_cast<std::uint16_t>(logs), xsimd::bitwise_cast<std::uint16_t>(coarse)));
}

} // namespace elevation::detail::inline ELEVATION_ISA
