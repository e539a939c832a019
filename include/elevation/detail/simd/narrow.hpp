#pragma once

// Vectors narrower than the back end's own, for work that has too few lanes to fill those.

#include <elevation/detail/simd/masks.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

// For the rows of the window round one viewer. Those are short, so that over 32 bytes a vector is mostly waste.

using WindowArch = std::conditional_t<ELEVATION_X86_BITS == 512, xsimd::avx2, Arch>;

template <class T>
using WindowBatch = xsimd::batch<T, WindowArch>;

template <class T>
inline constexpr std::int32_t window_lanes = static_cast<std::int32_t>(WindowBatch<T>::size);

template <class T>
[[nodiscard]] ELEVATION_INLINE WindowBatch<T> load_window(const T* from) {
    return WindowBatch<T>::load_unaligned(from);
}

/// Not `store`: for a batch of another width, that name finds xsimd's, which needs alignment.
template <class T>
ELEVATION_INLINE void store_window(T* to, WindowBatch<T> values) {
    values.store_unaligned(to);
}

/// The top bit of each lane, and no bit above them.
[[nodiscard]] ELEVATION_INLINE std::uint64_t top_bits(WindowBatch<std::uint8_t> bytes) {
#if ELEVATION_X86_BITS >= 256
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(bytes));
#else
    return bits_where(xsimd::bitwise_cast<std::int8_t>(bytes) < WindowBatch<std::int8_t>{0});
#endif
}

// For one ray: an x with a y, a tile's two triangles, or its four corners.

#if ELEVATION_X86_BITS >= 256
using NarrowArch = std::conditional_t<XSIMD_WITH_FMA3_SSE, xsimd::fma3<xsimd::sse4_2>, xsimd::sse4_2>;
#else
using NarrowArch = Arch;
#endif

using Duo = xsimd::batch<double, NarrowArch>;
using DuoMask = xsimd::batch_bool<double, NarrowArch>;
using Quartet = xsimd::batch<float, NarrowArch>;

[[nodiscard]] ELEVATION_INLINE Duo both_first(Duo values) { return xsimd::zip_lo(values, values); }
[[nodiscard]] ELEVATION_INLINE Duo both_second(Duo values) { return xsimd::zip_hi(values, values); }
[[nodiscard]] ELEVATION_INLINE double second_of(Duo values) { return both_second(values).first(); }
[[nodiscard]] ELEVATION_INLINE double sum_of(Duo values) { return values.first() + second_of(values); }

[[nodiscard]] ELEVATION_INLINE Duo swapped(Duo values) {
#if ELEVATION_X86_BITS >= 128
    return _mm_shuffle_pd(values, values, 1);
#else
    return xsimd::zip_hi(values, both_first(values));
#endif
}

/// The second value in both lanes where `second` is set in both, and the first where it is set in neither.
[[nodiscard]] ELEVATION_INLINE Duo both_of(Duo values, DuoMask second) {
#if ELEVATION_X86_BITS >= 256
    return _mm_permutevar_pd(values, _mm_castpd_si128(second));
#else
    return xsimd::select(second, both_second(values), both_first(values));
#endif
}

[[nodiscard]] ELEVATION_INLINE Duo duo_of(std::int32_t x, std::int32_t y) {
#if ELEVATION_X86_BITS >= 128
    return _mm_cvtepi32_pd(_mm_setr_epi32(x, y, 0, 0));
#else
    return {static_cast<double>(x), static_cast<double>(y)};
#endif
}

/// Two neighbouring floats from each of two places.
[[nodiscard]] ELEVATION_INLINE Quartet two_pairs(const float* first, const float* second) {
#if ELEVATION_X86_BITS >= 128
    const auto pair = [](const float* from) { return _mm_loadl_epi64(reinterpret_cast<const __m128i*>(from)); };
    return _mm_castsi128_ps(_mm_unpacklo_epi64(pair(first), pair(second)));
#else
    return {first[0], first[1], second[0], second[1]};
#endif
}

/// The first two floats, or the last two.
template <std::size_t half>
[[nodiscard]] ELEVATION_INLINE Duo widened(Quartet values) {
#if ELEVATION_X86_BITS >= 128
    return _mm_cvtps_pd(half == 0 ? values.data : _mm_movehl_ps(values, values));
#else
    return {double{values.get(2 * half)}, double{values.get(2 * half + 1)}};
#endif
}

} // namespace elevation::detail::inline ELEVATION_ISA
