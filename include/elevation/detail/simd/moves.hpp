#pragma once

// Moves between lanes, widths and arrays of structs, which xsimd lacks. x86 has shuffles for them; the rest go through
// memory.

#include <elevation/detail/simd/batch.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

template <class T>
struct TwoBatches {
    Batch<T> first;
    Batch<T> second;
};

/// Two neighbouring doubles from each of a run of structs, `stride` bytes apart.
[[nodiscard]] ELEVATION_INLINE TwoBatches<double> load_pairs(const std::byte* from, std::size_t stride) {
    const auto at = [&](std::size_t lane) { return reinterpret_cast<const double*>(from + lane * stride); };
#if ELEVATION_X86_BITS == 512
    const auto alternate = [&](std::size_t lane) {
        return _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_loadu2_m128d(at(lane + 2), at(lane))),
                                  _mm256_loadu2_m128d(at(lane + 6), at(lane + 4)), 1);
    };
    return {_mm512_unpacklo_pd(alternate(0), alternate(1)), _mm512_unpackhi_pd(alternate(0), alternate(1))};
#elif ELEVATION_X86_BITS == 256
    const __m256d even = _mm256_loadu2_m128d(at(2), at(0));
    const __m256d odd = _mm256_loadu2_m128d(at(3), at(1));
    return {_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd)};
#else
    static_assert(lanes<double> == 2);
    return {xsimd::zip_lo(load(at(0)), load(at(1))), xsimd::zip_hi(load(at(0)), load(at(1)))};
#endif
}

/// The floats at and after each offset.
[[nodiscard]] ELEVATION_INLINE TwoBatches<float> gather_pairs(const float* base, const std::int32_t* offsets) {
#if ELEVATION_X86_BITS >= 256
    const auto two = [&](int lane) {
        const auto one = [&](int i) { return _mm_loadl_epi64(reinterpret_cast<const __m128i*>(base + offsets[i])); };
        return _mm_castsi128_ps(_mm_unpacklo_epi64(one(lane), one(lane + 1)));
    };
    const auto four = [&](int lane) { return _mm256_set_m128(two(lane + 4), two(lane)); };
#endif
#if ELEVATION_X86_BITS == 512
    const auto eight = [&](int lane) {
        return _mm512_insertf32x8(_mm512_castps256_ps512(four(lane)), four(lane + 8), 1);
    };
    return {_mm512_shuffle_ps(eight(0), eight(2), 0x88), _mm512_shuffle_ps(eight(0), eight(2), 0xDD)};
#elif ELEVATION_X86_BITS == 256
    return {_mm256_shuffle_ps(four(0), four(2), 0x88), _mm256_shuffle_ps(four(0), four(2), 0xDD)};
#else
    const auto each = [&](const float* from) {
        return Batch<float>{from[offsets[0]], from[offsets[1]], from[offsets[2]], from[offsets[3]]};
    };
    return {each(base), each(base + 1)};
#endif
}

#if ELEVATION_X86_BITS >= 256
/// The byte or two at each offset. Compilers would put them together in a general register, at twice the cost.
template <class T>
[[nodiscard]] ELEVATION_INLINE Batch<std::int32_t> gather_widened(const T* base, const std::int32_t* offsets) {
    const auto eight = [&]<int... lane>(const std::int32_t* at, std::integer_sequence<int, lane...>) {
        __m128i values = _mm_cvtsi32_si128(base[at[0]]);
        if constexpr (sizeof(T) == 1) {
            ((values = _mm_insert_epi8(values, static_cast<char>(base[at[lane]]), 2 * lane)), ...);
        } else {
            ((values = _mm_insert_epi16(values, static_cast<std::int16_t>(base[at[lane]]), lane)), ...);
        }
        return values;
    };
    constexpr std::integer_sequence<int, 1, 2, 3, 4, 5, 6, 7> rest;
#if ELEVATION_X86_BITS == 512
    return _mm512_cvtepu16_epi32(_mm256_set_m128i(eight(offsets + 8, rest), eight(offsets, rest)));
#else
    return _mm256_cvtepu16_epi32(eight(offsets, rest));
#endif
}
#endif

/// A batch of doubles, rounded to floats.
ELEVATION_INLINE void store_narrowed(float* to, Batch<double> values) {
#if ELEVATION_X86_BITS == 512
    _mm256_storeu_ps(to, _mm512_cvtpd_ps(values));
#elif ELEVATION_X86_BITS == 256
    _mm_storeu_ps(to, _mm256_cvtpd_ps(values));
#elif ELEVATION_X86_BITS == 128
    _mm_storel_epi64(reinterpret_cast<__m128i*>(to), _mm_castps_si128(_mm_cvtpd_ps(values)));
#else
    to[0] = static_cast<float>(values.get(0));
    to[1] = static_cast<float>(values.get(1));
#endif
}

/// Two batches of doubles, rounded into one of floats.
[[nodiscard]] ELEVATION_INLINE Batch<float> narrowed(Batch<double> low, Batch<double> high) {
#if ELEVATION_X86_BITS == 512
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(low)), _mm512_cvtpd_ps(high), 1);
#elif ELEVATION_X86_BITS == 256
    return _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low));
#elif ELEVATION_X86_BITS == 128
    return _mm_movelh_ps(_mm_cvtpd_ps(low), _mm_cvtpd_ps(high));
#else
    return {static_cast<float>(low.get(0)), static_cast<float>(low.get(1)), static_cast<float>(high.get(0)),
            static_cast<float>(high.get(1))};
#endif
}

/// A byte or a word for each lane. xsimd's own converting load goes through memory.
template <class T>
[[nodiscard]] ELEVATION_INLINE Batch<std::int32_t> load_widened(const T* from) {
    static_assert(std::is_same_v<T, std::uint8_t> || sizeof(T) == 2);
#if ELEVATION_X86_BITS == 512
    if constexpr (sizeof(T) == 1) {
        return _mm512_cvtepu8_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
    } else {
        const __m256i words = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
        return std::is_signed_v<T> ? _mm512_cvtepi16_epi32(words) : _mm512_cvtepu16_epi32(words);
    }
#elif ELEVATION_X86_BITS == 256
    if constexpr (sizeof(T) == 1) {
        return _mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(from)));
    } else {
        const __m128i words = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
        return std::is_signed_v<T> ? _mm256_cvtepi16_epi32(words) : _mm256_cvtepu16_epi32(words);
    }
#else
    return {from[0], from[1], from[2], from[3]};
#endif
}

/// The low byte of each lane.
ELEVATION_INLINE void store_low_bytes(std::uint8_t* to, Batch<std::int32_t> values) {
#if ELEVATION_X86_BITS == 512
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm512_cvtepi32_epi8(values));
#elif ELEVATION_X86_BITS == 256
    const __m256i halves = _mm256_shuffle_epi8(values, _mm256_set1_epi32(0x0C080400));
    _mm_storel_epi64(reinterpret_cast<__m128i*>(to),
                     _mm_unpacklo_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1)));
#else
    std::int32_t each[lanes<std::int32_t>];
    store(each, values);
    for (int lane = 0; lane < lanes<std::int32_t>; ++lane) {
        to[lane] = static_cast<std::uint8_t>(each[lane]);
    }
#endif
}

/// An order for `xsimd::swizzle` that brings the lanes whose bits are set to the front.
[[nodiscard]] ELEVATION_INLINE Batch<std::uint32_t> chosen_first(std::uint32_t chosen) {
#if ELEVATION_X86_BITS == 512
    return _mm512_maskz_compress_epi32(static_cast<__mmask16>(chosen),
                                       _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
#else
    constexpr std::uint32_t count = lanes<std::uint32_t>;
    struct Orders {
        std::uint8_t of[1U << count][count];
    };
    static constexpr Orders orders = [] {
        Orders all{};
        for (std::uint32_t bits = 0; bits < 1U << count; ++bits) {
            for (std::uint32_t lane = 0, next = 0; lane < count; next += bits >> lane++ & 1U) {
                all.of[bits][next] = static_cast<std::uint8_t>(lane);
            }
        }
        return all;
    }();
    return xsimd::bitwise_cast<std::uint32_t>(load_widened(orders.of[chosen]));
#endif
}

#if ELEVATION_X86_BITS >= 256
/// Reads a table of 16 bytes, given as its two halves, at each lane's index.
[[nodiscard]] ELEVATION_INLINE Batch<std::uint8_t> read_table(long long low, long long high,
                                                              Batch<std::uint8_t> indices) {
#if ELEVATION_X86_BITS == 512
    return _mm512_shuffle_epi8(_mm512_set_epi64(high, low, high, low, high, low, high, low), indices);
#else
    return _mm256_shuffle_epi8(_mm256_set_epi64x(high, low, high, low), indices);
#endif
}
#endif

/// The first two of four floats that hold whole numbers.
ELEVATION_INLINE void store_two_wholes(void* out, const float* from) {
#if ELEVATION_X86_BITS >= 128
    _mm_storel_epi64(static_cast<__m128i*>(out), _mm_cvttps_epi32(_mm_loadu_ps(from)));
#else
    const std::int32_t wholes[2]{static_cast<std::int32_t>(from[0]), static_cast<std::int32_t>(from[1])};
    std::memcpy(out, wholes, sizeof wholes);
#endif
}

/// Adds four pairs of floats, and writes the sums as doubles.
ELEVATION_INLINE void store_sum(void* out, const float* a, const float* b) {
#if ELEVATION_X86_BITS >= 256
    const __m256d sums = _mm256_add_pd(_mm256_cvtps_pd(_mm_loadu_ps(a)), _mm256_cvtps_pd(_mm_loadu_ps(b)));
#else
    const double sums[4]{double{a[0]} + b[0], double{a[1]} + b[1], double{a[2]} + b[2], double{a[3]} + b[3]};
#endif
    std::memcpy(out, &sums, sizeof sums);
}

/// Four batches, as four values for each lane.
ELEVATION_INLINE void store_by_lane(float (*out)[4], Batch<float> a, Batch<float> b, Batch<float> c, Batch<float> d) {
#if ELEVATION_X86_BITS == 512
    const __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const __m512i zips[2]{low, Batch<std::int32_t>{low} + 8};
    for (int quarter = 0; quarter < 4; ++quarter) {
        _mm512_storeu_ps(out[4 * quarter],
                         _mm512_permutex2var_ps(_mm512_permutex2var_ps(a, zips[quarter / 2], c), zips[quarter % 2],
                                                _mm512_permutex2var_ps(b, zips[quarter / 2], d)));
    }
#elif ELEVATION_X86_BITS == 256
    const __m256 pairs[4]{_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(a, b),
                          _mm256_unpackhi_ps(c, d)};
    _mm256_storeu2_m128(out[4], out[0], _mm256_shuffle_ps(pairs[0], pairs[1], 0x44));
    _mm256_storeu2_m128(out[5], out[1], _mm256_shuffle_ps(pairs[0], pairs[1], 0xEE));
    _mm256_storeu2_m128(out[6], out[2], _mm256_shuffle_ps(pairs[2], pairs[3], 0x44));
    _mm256_storeu2_m128(out[7], out[3], _mm256_shuffle_ps(pairs[2], pairs[3], 0xEE));
#else
    const Batch<float> rows[4]{xsimd::zip_lo(xsimd::zip_lo(a, c), xsimd::zip_lo(b, d)),
                               xsimd::zip_hi(xsimd::zip_lo(a, c), xsimd::zip_lo(b, d)),
                               xsimd::zip_lo(xsimd::zip_hi(a, c), xsimd::zip_hi(b, d)),
                               xsimd::zip_hi(xsimd::zip_hi(a, c), xsimd::zip_hi(b, d))};
    std::memcpy(out, rows, sizeof rows);
#endif
}

} // namespace elevation::detail::inline ELEVATION_ISA
