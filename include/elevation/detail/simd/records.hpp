#pragma once

// Arrays of records of doubles, to and from lanes of floats.

#include <elevation/detail/simd/moves.hpp>
#include <elevation/detail/simd/narrow.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// A record of six doubles, repeated until it fills whole vectors.
struct RepeatedSix {
    double values[24];
};

/// A record of six doubles a lane, less `base`, as six batches of floats.
ELEVATION_INLINE void load_sixes(const double* from, const RepeatedSix& base, Batch<float> (&out)[6]) {
    constexpr int half = lanes<double>;
    const auto difference = [&](int at) { return load(from + at) - load(base.values + at % (3 * half)); };
    Batch<float> runs[6];
#if ELEVATION_X86_BITS == 512
    for (int i = 0; i < 6; ++i) {
        runs[i] = narrowed(difference(16 * i), difference(16 * i + 8));
    }
    const __m512i evens = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    for (int pair = 0; pair < 3; ++pair) {
        // Every third pair of floats, from three vectors.
        const __m512i thirds = _mm512_add_epi64(_mm512_setr_epi64(0, 3, 6, 9, 12, 15, 18, 21), _mm512_set1_epi64(pair));
        const auto pairs_of = [&](const Batch<float>* three) {
            const __m512d most = _mm512_permutex2var_pd(_mm512_castps_pd(three[0]), thirds, _mm512_castps_pd(three[1]));
            return _mm512_castpd_ps(
                _mm512_mask_permutexvar_pd(most, pair == 0 ? 0xC0 : 0xE0, thirds, _mm512_castps_pd(three[2])));
        };
        out[2 * pair] = _mm512_permutex2var_ps(pairs_of(runs), evens, pairs_of(runs + 3));
        out[2 * pair + 1] = _mm512_permutex2var_ps(pairs_of(runs), Batch<std::int32_t>{evens} + 1, pairs_of(runs + 3));
    }
#elif ELEVATION_X86_BITS == 256
    // Each half of a vector holds four records, and three vectors hold two of those.
    for (int i = 0; i < 6; ++i) {
        runs[i] = narrowed(difference(4 * i), difference(4 * i + 24));
    }
    const auto split = [&](int field, __m256 first, __m256 second) {
        out[field] = _mm256_shuffle_ps(first, second, 0x88);
        out[field + 1] = _mm256_shuffle_ps(first, second, 0xDD);
    };
    split(0, _mm256_blend_ps(runs[0], runs[1], 0xCC), _mm256_blend_ps(runs[3], runs[4], 0xCC));
    split(2, _mm256_shuffle_ps(runs[0], runs[2], 0x4E), _mm256_shuffle_ps(runs[3], runs[5], 0x4E));
    split(4, _mm256_blend_ps(runs[1], runs[2], 0xCC), _mm256_blend_ps(runs[4], runs[5], 0xCC));
#else
    for (int pair = 0; pair < 3; ++pair) {
        runs[0] = narrowed(difference(2 * pair), difference(2 * pair + 12));
        runs[1] = narrowed(difference(2 * pair + 6), difference(2 * pair + 18));
        runs[2] = xsimd::zip_lo(runs[0], runs[1]);
        runs[3] = xsimd::zip_hi(runs[0], runs[1]);
        const auto doubles = [&](int i) { return xsimd::bitwise_cast<double>(runs[i]); };
        out[2 * pair] = xsimd::bitwise_cast<float>(xsimd::zip_lo(doubles(2), doubles(3)));
        out[2 * pair + 1] = xsimd::bitwise_cast<float>(xsimd::zip_hi(doubles(2), doubles(3)));
    }
#endif
}

/// The least lane of each of four batches.
ELEVATION_INLINE void store_least_of_each(float* out, Batch<float> a, Batch<float> b, Batch<float> c, Batch<float> d) {
    float by_lane[lanes<float>][4];
    store_by_lane(by_lane, a, b, c, d);
    constexpr int quarter = lanes<float> / 4;
    const Batch<float> least = smaller(smaller(load(by_lane[0]), load(by_lane[quarter])),
                                       smaller(load(by_lane[2 * quarter]), load(by_lane[3 * quarter])));
    store(by_lane[0], least);
    Quartet four = Quartet::load_unaligned(by_lane[0]);
    for (int i = 1; i < quarter; ++i) {
        four = smaller(four, Quartet::load_unaligned(by_lane[i]));
    }
    four.store_unaligned(out);
}

/// Writes four floats as doubles, each times its `scale` and plus its `offset`.
ELEVATION_INLINE void store_scaled(void* out, const float* values, const double* scale, const double* offset) {
#if ELEVATION_X86_BITS >= 256
    const __m256d all = _mm256_add_pd(_mm256_mul_pd(_mm256_cvtps_pd(_mm_loadu_ps(values)), _mm256_loadu_pd(scale)),
                                      _mm256_loadu_pd(offset));
#else
    const double all[4]{values[0] * scale[0] + offset[0], values[1] * scale[1] + offset[1],
                        values[2] * scale[2] + offset[2], values[3] * scale[3] + offset[3]};
#endif
    std::memcpy(out, &all, sizeof all);
}

} // namespace elevation::detail::inline ELEVATION_ISA
