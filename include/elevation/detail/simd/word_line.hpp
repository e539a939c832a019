#pragma once

// A line of sixteen 16-bit lanes, each below 2¹⁵: one register from AVX2 up, and two batches elsewhere.

#include <elevation/detail/simd/batch.hpp>

namespace elevation::detail::inline ELEVATION_ISA::words {

#if ELEVATION_X86_BITS >= 256

struct Line {
    __m256i all;
};

ELEVATION_INLINE __m256i load_whole(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }
ELEVATION_INLINE void store_whole(void* to, __m256i bits) { _mm256_storeu_si256(static_cast<__m256i*>(to), bits); }

ELEVATION_INLINE Line line_of(std::int16_t value) { return {_mm256_set1_epi16(value)}; }
ELEVATION_INLINE Line load_line(const std::uint16_t* from) { return {load_whole(from)}; }
ELEVATION_INLINE void store_line(std::uint16_t* to, Line a) { store_whole(to, a.all); }

ELEVATION_INLINE Line line_of_bytes(const std::uint8_t* from) {
    return {_mm256_cvtepu8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)))};
}

ELEVATION_INLINE Line line_of_bytes(const std::uint8_t* low, const std::uint8_t* high) {
    return {_mm256_or_si256(line_of_bytes(low).all, _mm256_slli_epi16(line_of_bytes(high).all, 8))};
}

ELEVATION_INLINE Line operator|(Line a, Line b) { return {_mm256_or_si256(a.all, b.all)}; }
ELEVATION_INLINE Line operator-(Line a, Line b) { return {_mm256_subs_epu16(a.all, b.all)}; }
ELEVATION_INLINE Line greater_of(Line a, Line b) { return {_mm256_max_epi16(a.all, b.all)}; }
ELEVATION_INLINE Line lesser_of(Line a, Line b) { return {_mm256_min_epi16(a.all, b.all)}; }
ELEVATION_INLINE Line where_above(Line a, Line b) {
    return {_mm256_and_si256(a.all, _mm256_cmpgt_epi16(a.all, b.all))};
}
ELEVATION_INLINE bool any(Line a) { return _mm256_testz_si256(a.all, a.all) == 0; }

ELEVATION_INLINE std::int32_t greatest(Line a) {
    const __m128i half = _mm_max_epi16(_mm256_castsi256_si128(a.all), _mm256_extracti128_si256(a.all, 1));
    return ~_mm_cvtsi128_si32(_mm_minpos_epu16(_mm_xor_si128(half, _mm_set1_epi16(-1)))) & 0xFFFF;
}

template <int Step>
ELEVATION_INLINE Line moved(Line a) {
    if constexpr (Step > 0) {
        return {_mm256_alignr_epi8(a.all, _mm256_permute2x128_si256(a.all, a.all, 0x08), 14)};
    } else if constexpr (Step < 0) {
        return {_mm256_alignr_epi8(_mm256_permute2x128_si256(a.all, a.all, 0x81), a.all, 2)};
    } else {
        return a;
    }
}

/// Loading the halves apart leaves only shuffles within halves.
ELEVATION_INLINE void transpose(const std::uint16_t* from, std::uint16_t* to) {
    for (int side = 0; side < 16; side += 8) {
        __m256i a[8];
        __m256i b[8];
        ELEVATION_UNROLL(8)
        for (int i = 0; i < 8; ++i) {
            const auto* const low = reinterpret_cast<const __m128i*>(from + 16 * i + side);
            a[i] = _mm256_loadu2_m128i(low + 16, low);
        }
        ELEVATION_UNROLL(3)
        for (int round = 0; round < 3; ++round) {
            ELEVATION_UNROLL(4)
            for (int i = 0; i < 4; ++i) {
                b[2 * i] = _mm256_unpacklo_epi16(a[i], a[i + 4]);
                b[2 * i + 1] = _mm256_unpackhi_epi16(a[i], a[i + 4]);
            }
            ELEVATION_UNROLL(8)
            for (int i = 0; i < 8; ++i) {
                a[i] = b[i];
            }
        }
        ELEVATION_UNROLL(8)
        for (int i = 0; i < 8; ++i) {
            store_whole(to + 16 * (side + i), a[i]);
        }
    }
}

ELEVATION_INLINE Line narrowed_above(const std::int32_t* from, std::int32_t base) {
    const __m256i low = load_whole(from);
    const __m256i high = load_whole(from + 8);
    const __m256i bases = _mm256_set1_epi32(base);
    const __m256i above = _mm256_packs_epi32(_mm256_sub_epi32(low, bases), _mm256_sub_epi32(high, bases));
    const __m256i least = _mm256_min_epi16(_mm256_packs_epi32(low, high), _mm256_set1_epi16(1));
    return {_mm256_permute4x64_epi64(_mm256_max_epi16(above, least), 0xD8)};
}

ELEVATION_INLINE void raise_to(std::int32_t* to, Line a, std::int32_t base) {
#if ELEVATION_X86_BITS == 512
    const __m512i wide = _mm512_cvtepu16_epi32(a.all);
    _mm512_storeu_si512(to, _mm512_mask_add_epi32(_mm512_loadu_si512(to), _mm512_test_epi32_mask(wide, wide), wide,
                                                  _mm512_set1_epi32(base)));
#else
    const auto half = [base](std::int32_t* at, __m128i narrow) {
        const __m256i wide = _mm256_cvtepu16_epi32(narrow);
        const __m256i found = _mm256_sign_epi32(_mm256_add_epi32(wide, _mm256_set1_epi32(base)), wide);
        store_whole(at, _mm256_max_epi32(found, load_whole(at)));
    };
    half(to, _mm256_castsi256_si128(a.all));
    half(to + 8, _mm256_extracti128_si256(a.all, 1));
#endif
}

#else

using Half = Batch<std::uint16_t>;
static_assert(Half::size == 8 && std::endian::native == std::endian::little);

struct Line {
    Half low;
    Half high;
};

/// SSE2 compares only signed lanes.
ELEVATION_INLINE Batch<std::int16_t> with_sign(Half a) { return xsimd::bitwise_cast<std::int16_t>(a); }

template <class T>
ELEVATION_INLINE Half half_of(Batch<T> a) {
    return xsimd::bitwise_cast<std::uint16_t>(a);
}

ELEVATION_INLINE Line line_of(std::int16_t value) {
    return {half_of(Batch<std::int16_t>{value}), half_of(Batch<std::int16_t>{value})};
}

ELEVATION_INLINE Line load_line(const std::uint16_t* from) { return {load(from), load(from + 8)}; }

ELEVATION_INLINE void store_line(std::uint16_t* to, Line a) {
    store(to, a.low);
    store(to + 8, a.high);
}

/// Each lane from two bytes. It may use all its bits, and is then only to be stored.
ELEVATION_INLINE Line line_of_bytes(const std::uint8_t* low, const std::uint8_t* high) {
    return {half_of(xsimd::zip_lo(load(low), load(high))), half_of(xsimd::zip_hi(load(low), load(high)))};
}

ELEVATION_INLINE Line line_of_bytes(const std::uint8_t* from) {
    const Batch<std::uint8_t> zero{0};
    return {half_of(xsimd::zip_lo(load(from), zero)), half_of(xsimd::zip_hi(load(from), zero))};
}

ELEVATION_INLINE Line operator|(Line a, Line b) { return {a.low | b.low, a.high | b.high}; }

/// Stops at 0. `b` may use all its bits.
ELEVATION_INLINE Line operator-(Line a, Line b) { return {xsimd::ssub(a.low, b.low), xsimd::ssub(a.high, b.high)}; }

ELEVATION_INLINE Line greater_of(Line a, Line b) {
    return {half_of(larger(with_sign(a.low), with_sign(b.low))), half_of(larger(with_sign(a.high), with_sign(b.high)))};
}

ELEVATION_INLINE Line lesser_of(Line a, Line b) {
    return {half_of(smaller(with_sign(a.low), with_sign(b.low))),
            half_of(smaller(with_sign(a.high), with_sign(b.high)))};
}

/// `a` where it is greater than `b`, and 0 elsewhere.
ELEVATION_INLINE Line where_above(Line a, Line b) {
    return {a.low & half_of(xsimd::bitwise_cast(with_sign(a.low) > with_sign(b.low))),
            a.high & half_of(xsimd::bitwise_cast(with_sign(a.high) > with_sign(b.high)))};
}

ELEVATION_INLINE bool any(Line a) {
    return !xsimd::all(xsimd::bitwise_cast<std::uint8_t>(a.low | a.high) == Batch<std::uint8_t>{0});
}

ELEVATION_INLINE std::int32_t greatest(Line a) {
    Batch<std::int16_t> best = larger(with_sign(a.low), with_sign(a.high));
    best = larger(best, xsimd::slide_right<8>(best));
    best = larger(best, xsimd::slide_right<4>(best));
    return larger(best, xsimd::slide_right<2>(best)).get(0);
}

/// Each lane goes `Step` (1, 0 or −1) further along the line, and 0 comes in at the end.
template <int Step>
ELEVATION_INLINE Line moved(Line a) {
    if constexpr (Step > 0) {
        return {xsimd::slide_left<2>(a.low), xsimd::slide_left<2>(a.high) | xsimd::slide_right<14>(a.low)};
    } else if constexpr (Step < 0) {
        return {xsimd::slide_right<2>(a.low) | xsimd::slide_left<14>(a.high), xsimd::slide_right<2>(a.high)};
    } else {
        return a;
    }
}

/// Sixteen lines, into other memory.
ELEVATION_INLINE void transpose(const std::uint16_t* from, std::uint16_t* to) {
    for (int quarter = 0; quarter < 4; ++quarter) {
        const int row = quarter / 2 * 8;
        const int column = quarter % 2 * 8;
        Half a[8];
        Half b[8];
        ELEVATION_UNROLL(8)
        for (int i = 0; i < 8; ++i) {
            a[i] = load(from + 16 * (row + i) + column);
        }
        ELEVATION_UNROLL(3)
        for (int round = 0; round < 3; ++round) {
            ELEVATION_UNROLL(4)
            for (int i = 0; i < 4; ++i) {
                b[2 * i] = xsimd::zip_lo(a[i], a[i + 4]);
                b[2 * i + 1] = xsimd::zip_hi(a[i], a[i + 4]);
            }
            ELEVATION_UNROLL(8)
            for (int i = 0; i < 8; ++i) {
                a[i] = b[i];
            }
        }
        ELEVATION_UNROLL(8)
        for (int i = 0; i < 8; ++i) {
            store(to + 16 * (column + i) + row, a[i]);
        }
    }
}

/// Eight values, each clamped to a signed lane.
ELEVATION_INLINE Batch<std::int16_t> packed(Batch<std::int32_t> low, Batch<std::int32_t> high) {
#if ELEVATION_X86_BITS == 128
    return _mm_packs_epi32(low, high);
#else
    const auto lanes_of = [](Batch<std::int32_t> wide) {
        return xsimd::bitwise_cast<std::int16_t>(
            clamped(wide, Batch<std::int32_t>{INT16_MIN}, Batch<std::int32_t>{INT16_MAX}));
    };
    const Batch<std::int16_t> a = xsimd::zip_lo(lanes_of(low), lanes_of(high));
    const Batch<std::int16_t> b = xsimd::zip_hi(lanes_of(low), lanes_of(high));
    return xsimd::zip_lo(xsimd::zip_lo(a, b), xsimd::zip_hi(a, b));
#endif
}

/// How far each of sixteen values lies above `base`, up to what a lane holds. Only a value of 0 gives less than 1.
/// None is negative.
ELEVATION_INLINE Line narrowed_above(const std::int32_t* from, std::int32_t base) {
    const auto half = [base](const std::int32_t* at) {
        const Batch<std::int32_t> low = load(at);
        const Batch<std::int32_t> high = load(at + 4);
        return half_of(larger(packed(low - base, high - base), smaller(packed(low, high), Batch<std::int16_t>{1})));
    };
    return {half(from), half(from + 8)};
}

/// Writes `base` plus each lane that is not 0. That is more than the value which it replaces.
ELEVATION_INLINE void raise_to(std::int32_t* to, Line a, std::int32_t base) {
    const auto quarter = [base](std::int32_t* at, Half zipped) {
        const Batch<std::int32_t> wide = xsimd::bitwise_cast<std::int32_t>(zipped);
        store(at, xsimd::select(wide == Batch<std::int32_t>{0}, load(at), wide + base));
    };
    quarter(to, xsimd::zip_lo(a.low, Half{0}));
    quarter(to + 4, xsimd::zip_hi(a.low, Half{0}));
    quarter(to + 8, xsimd::zip_lo(a.high, Half{0}));
    quarter(to + 12, xsimd::zip_hi(a.high, Half{0}));
}

#endif

} // namespace elevation::detail::inline ELEVATION_ISA::words
