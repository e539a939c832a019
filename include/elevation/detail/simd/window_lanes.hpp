#pragma once

#include <elevation/detail/simd/narrow.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// As much of `OneLane` as the window round a viewer needs, a `WindowBatch` at a time.
template <class T>
struct WindowLanes {
    using Value = WindowBatch<T>;
    using Flag = xsimd::batch_bool<T, WindowArch>;
    static constexpr std::int32_t count = window_lanes<T>;

    static ELEVATION_INLINE Value load(const T* from) { return load_window(from); }
    static ELEVATION_INLINE void store(T* to, Value values) { store_window(to, values); }
    static ELEVATION_INLINE Value all(Number auto value) { return Value{static_cast<T>(value)}; }
    static ELEVATION_INLINE Value higher(Value a, Value b) { return larger(a, b); }

    /// The vector that starts `Skipped` lanes into `low`, and runs on into `high`. `Skipped` is 1 or `count` − 1.
    template <std::size_t Skipped>
    static ELEVATION_INLINE Value across(Value low, Value high) {
        constexpr std::size_t bytes = Skipped * sizeof(T);
#if ELEVATION_X86_BITS >= 256
        const __m256i middle = _mm256_permute2x128_si256(low, high, 0x21);
        return bytes < 16 ? _mm256_alignr_epi8(middle, low, bytes % 16) : _mm256_alignr_epi8(high, middle, bytes % 16);
#else
        return xsimd::slide_right<bytes>(low) | xsimd::slide_left<sizeof(Value) - bytes>(high);
#endif
    }

    /// For lanes of bytes.
    static ELEVATION_INLINE std::uint64_t bits(Flag flag) { return top_bits(Value{flag.data}); }
};

/// The first or the second half of the lanes, each twice as wide.
template <int Half>
[[nodiscard]] ELEVATION_INLINE WindowBatch<std::int16_t> widened_half(WindowBatch<std::int8_t> bytes) {
#if ELEVATION_X86_BITS >= 256
    return _mm256_cvtepi8_epi16(Half == 0 ? _mm256_castsi256_si128(bytes) : _mm256_extracti128_si256(bytes, 1));
#else
    return xsimd::bitwise_cast<std::int16_t>(Half == 0 ? xsimd::zip_lo(bytes, bytes) : xsimd::zip_hi(bytes, bytes)) >>
           8;
#endif
}

/// 0xFF in each lane whose bit is set, and 0 in the others: the reverse of `top_bits`.
[[nodiscard]] ELEVATION_INLINE WindowBatch<std::uint8_t> bytes_of_bits(std::uint64_t bits) {
    using Bytes = WindowBatch<std::uint8_t>;
    constexpr std::uint64_t each_byte = 0x0101010101010101;
#if ELEVATION_X86_BITS >= 256
    const Bytes eights = _mm256_shuffle_epi8(_mm256_set1_epi32(static_cast<std::int32_t>(bits)),
                                             _mm256_setr_epi64x(0, each_byte, 2 * each_byte, 3 * each_byte));
#else
    const Bytes eights = xsimd::bitwise_cast<std::uint8_t>(
        WindowBatch<std::uint64_t>{(bits & 0xFFU) * each_byte, (bits >> 8U & 0xFFU) * each_byte});
#endif
    const Bytes own = xsimd::bitwise_cast<std::uint8_t>(WindowBatch<std::uint64_t>{std::uint64_t{0x8040201008040201}});
    return Bytes{((eights & own) == own).data};
}

} // namespace elevation::detail::inline ELEVATION_ISA
