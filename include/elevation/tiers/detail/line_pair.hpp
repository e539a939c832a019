#pragma once

// The walk kernel's unit of work: two lines of 16 bytes side by side. xsimd has no operations within the halves of a
// vector, so AVX2 and wider use one native register, and other instruction sets two batches.
//
// Eight pairs hold a block of 16 lines folded in two: pair i is line i beside line 15 − i.
// A byte is the headroom of a cost below some `top`: 0 for a cost of `top` or more, and at most 255.

#include <elevation/core/detail/simd.hpp>
#include <elevation/tiers/detail/lane_masks.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

#if ELEVATION_X86_BITS >= 256

struct Pair {
    __m256i both;
};

ELEVATION_INLINE __m256i load_bits(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }
ELEVATION_INLINE void store_bits(void* to, __m256i bits) { _mm256_storeu_si256(static_cast<__m256i*>(to), bits); }

ELEVATION_INLINE Pair pair_of(std::uint8_t low, std::uint8_t high) {
    const auto eight = [](std::uint8_t byte) { return same_bits<long long>(byte * std::uint64_t{0x0101010101010101}); };
    return {_mm256_setr_epi64x(eight(low), eight(low), eight(high), eight(high))};
}

ELEVATION_INLINE Pair load_pair(const std::uint8_t* low, const std::uint8_t* high) {
    return {_mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(high), reinterpret_cast<const __m128i*>(low))};
}

ELEVATION_INLINE Pair load_pair(const std::uint8_t* both) { return {load_bits(both)}; }
ELEVATION_INLINE void store_pair(std::uint8_t* both, Pair a) { store_bits(both, a.both); }

ELEVATION_INLINE Pair operator|(Pair a, Pair b) { return {_mm256_or_si256(a.both, b.both)}; }
ELEVATION_INLINE Pair greater_of(Pair a, Pair b) { return {_mm256_max_epu8(a.both, b.both)}; }
ELEVATION_INLINE Pair lesser_of(Pair a, Pair b) { return {_mm256_min_epu8(a.both, b.both)}; }
ELEVATION_INLINE Pair operator&(Pair a, Pair b) { return {_mm256_and_si256(a.both, b.both)}; }
ELEVATION_INLINE Pair operator-(Pair a, Pair b) { return {_mm256_subs_epu8(a.both, b.both)}; }
ELEVATION_INLINE Pair swapped(Pair a) { return {_mm256_permute2x128_si256(a.both, a.both, 1)}; }
ELEVATION_INLINE bool any(Pair a) { return _mm256_testz_si256(a.both, a.both) == 0; }

ELEVATION_INLINE Pair where(Pair condition, Pair a) {
    return {_mm256_andnot_si256(_mm256_cmpeq_epi8(condition.both, _mm256_setzero_si256()), a.both)};
}

template <std::uint8_t Low, std::uint8_t High>
ELEVATION_INLINE Pair where_exit(Pair exits, Pair a) {
    // The instruction passes a lane for a positive condition, and would negate it for the top bit.
    constexpr int shift = (Low | High) >> 7;
    const Pair moved{shift == 0 ? exits.both : _mm256_srli_epi16(exits.both, 1)};
    return {_mm256_sign_epi8(a.both, (moved & pair_of(Low >> shift, High >> shift)).both)};
}

ELEVATION_INLINE std::uint32_t non_zero_lanes(Pair a) {
    return ~static_cast<std::uint32_t>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(a.both, _mm256_setzero_si256())));
}

ELEVATION_INLINE Pair from_before(Pair a) { return {_mm256_slli_si256(a.both, 1)}; }

template <int Lanes = 1>
ELEVATION_INLINE Pair from_after(Pair a) {
    return {_mm256_srli_si256(a.both, Lanes)};
}

ELEVATION_INLINE void transpose(const Pair (&in)[8], Pair (&out)[8]) {
    __m256i a[8];
    __m256i b[8];
    for (int i = 0; i < 8; ++i) {
        a[i] = _mm256_blend_epi32(in[i].both, in[7 - i].both, 0xF0);
    }
    for (int round = 0; round < 3; ++round) {
        for (int i = 0; i < 4; ++i) {
            b[2 * i] = _mm256_unpacklo_epi8(a[i], a[i + 4]);
            b[2 * i + 1] = _mm256_unpackhi_epi8(a[i], a[i + 4]);
        }
        for (int i = 0; i < 8; ++i) {
            a[i] = b[i];
        }
    }
    // Each register now has the first halves of two neighbouring lines, and then their second halves.
    for (int i = 0; i < 4; ++i) {
        out[2 * i] = {_mm256_permute4x64_epi64(_mm256_blend_epi32(a[i], a[7 - i], 0xCC), 0xD8)};
        out[2 * i + 1] = {_mm256_permute4x64_epi64(_mm256_alignr_epi8(a[7 - i], a[i], 8), 0xD8)};
    }
}

ELEVATION_INLINE Pair headroom(const std::uint16_t* low, const std::uint16_t* high, std::uint32_t top) {
    const auto line = [top](const std::uint16_t* costs) {
        return _mm256_min_epu16(_mm256_subs_epu16(_mm256_set1_epi16(static_cast<short>(top)), load_bits(costs)),
                                _mm256_set1_epi16(255));
    };
    return {_mm256_permute4x64_epi64(_mm256_packus_epi16(line(low), line(high)), 0xD8)};
}

ELEVATION_INLINE Pair headroom(const std::uint32_t* low, const std::uint32_t* high, std::uint32_t top) {
    const __m256i tops = _mm256_set1_epi32(static_cast<int>(top));
    const auto half = [tops](const std::uint32_t* costs) {
        return _mm256_min_epu32(_mm256_sub_epi32(tops, _mm256_min_epu32(tops, load_bits(costs))),
                                _mm256_set1_epi32(255));
    };
    const __m256i packed = _mm256_packus_epi16(_mm256_packus_epi32(half(low), half(low + 8)),
                                               _mm256_packus_epi32(half(high), half(high + 8)));
    return {_mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))};
}

ELEVATION_INLINE void lower_costs(const std::uint16_t* from, std::uint16_t* to, std::ptrdiff_t apart, Pair room,
                                  std::uint32_t top) {
    const __m256i bytes = _mm256_permute4x64_epi64(room.both, 0xD8);
    const __m256i zero = _mm256_setzero_si256();
    const auto lower = [=](std::ptrdiff_t at, __m256i words) {
        const __m256i found = _mm256_sub_epi16(_mm256_set1_epi16(static_cast<short>(top)), words);
        store_bits(to + at,
                   _mm256_min_epu16(_mm256_or_si256(found, _mm256_cmpeq_epi16(words, zero)), load_bits(from + at)));
    };
    lower(0, _mm256_unpacklo_epi8(bytes, zero));
    lower(apart, _mm256_unpackhi_epi8(bytes, zero));
}

ELEVATION_INLINE void lower_costs(const std::uint32_t* from, std::uint32_t* to, std::ptrdiff_t apart, Pair room,
                                  std::uint32_t top) {
    const __m256i bytes = _mm256_permutevar8x32_epi32(room.both, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
    const __m256i zero = _mm256_setzero_si256();
    const auto lower = [=](std::ptrdiff_t at, __m256i words) {
        const __m256i found = _mm256_sub_epi32(_mm256_set1_epi32(static_cast<int>(top)), words);
        store_bits(to + at,
                   _mm256_min_epu32(_mm256_or_si256(found, _mm256_cmpeq_epi32(words, zero)), load_bits(from + at)));
    };
    lower(0, _mm256_unpacklo_epi16(_mm256_unpacklo_epi8(bytes, zero), zero));
    lower(8, _mm256_unpackhi_epi16(_mm256_unpacklo_epi8(bytes, zero), zero));
    lower(apart, _mm256_unpacklo_epi16(_mm256_unpackhi_epi8(bytes, zero), zero));
    lower(apart + 8, _mm256_unpackhi_epi16(_mm256_unpackhi_epi8(bytes, zero), zero));
}

#else

using Line = Batch<std::uint8_t>;
static_assert(Line::size == 16);

struct Pair {
    Line low;
    Line high;
};

ELEVATION_INLINE Pair pair_of(std::uint8_t low, std::uint8_t high) { return {Line{low}, Line{high}}; }
ELEVATION_INLINE Pair load_pair(const std::uint8_t* low, const std::uint8_t* high) { return {load(low), load(high)}; }
ELEVATION_INLINE Pair load_pair(const std::uint8_t* both) { return load_pair(both, both + 16); }

ELEVATION_INLINE void store_pair(std::uint8_t* both, Pair a) {
    store(both, a.low);
    store(both + 16, a.high);
}

ELEVATION_INLINE Pair operator|(Pair a, Pair b) { return {a.low | b.low, a.high | b.high}; }
ELEVATION_INLINE Pair operator&(Pair a, Pair b) { return {a.low & b.low, a.high & b.high}; }
ELEVATION_INLINE Pair greater_of(Pair a, Pair b) { return {larger(a.low, b.low), larger(a.high, b.high)}; }
ELEVATION_INLINE Pair lesser_of(Pair a, Pair b) { return {smaller(a.low, b.low), smaller(a.high, b.high)}; }
ELEVATION_INLINE Pair swapped(Pair a) { return {a.high, a.low}; }
ELEVATION_INLINE bool any(Pair a) { return !xsimd::all((a.low | a.high) == Line{0}); }

/// Stops at 0.
ELEVATION_INLINE Pair operator-(Pair a, Pair b) { return {xsimd::ssub(a.low, b.low), xsimd::ssub(a.high, b.high)}; }

/// `a` in the lanes where `condition` is not 0, and 0 in the others.
ELEVATION_INLINE Pair where(Pair condition, Pair a) {
    return {a.low & ~bytes_where(condition.low == Line{0}), a.high & ~bytes_where(condition.high == Line{0})};
}

/// `a` in the lanes that have an exit: `Low` in the low line, and `High` in the other.
template <std::uint8_t Low, std::uint8_t High>
ELEVATION_INLINE Pair where_exit(Pair exits, Pair a) {
    return where(exits & pair_of(Low, High), a);
}

/// A bit a lane, the low line first.
ELEVATION_INLINE std::uint32_t non_zero_lanes(Pair a) {
    return ~static_cast<std::uint32_t>((a.low == Line{0}).mask() | ((a.high == Line{0}).mask() << 16U));
}

/// Each lane takes its neighbour's value within the line, or 0 at the end.
ELEVATION_INLINE Pair from_before(Pair a) { return {xsimd::slide_left<1>(a.low), xsimd::slide_left<1>(a.high)}; }

template <int Lanes = 1>
ELEVATION_INLINE Pair from_after(Pair a) {
    return {xsimd::slide_right<Lanes>(a.low), xsimd::slide_right<Lanes>(a.high)};
}

/// A folded block by rows becomes the same by columns, and back.
ELEVATION_INLINE void transpose(const Pair (&in)[8], Pair (&out)[8]) {
    Line a[16];
    Line b[16];
    for (int i = 0; i < 8; ++i) {
        a[i] = in[i].low;
        a[15 - i] = in[i].high;
    }
    for (int round = 0; round < 4; ++round) {
        for (int i = 0; i < 8; ++i) {
            b[2 * i] = xsimd::zip_lo(a[i], a[i + 8]);
            b[2 * i + 1] = xsimd::zip_hi(a[i], a[i + 8]);
        }
        for (int i = 0; i < 16; ++i) {
            a[i] = b[i];
        }
    }
    for (int i = 0; i < 8; ++i) {
        out[i] = {a[i], a[15 - i]};
    }
}

/// Two lines of costs as bytes. xsimd cannot narrow lanes, and compilers vectorise the loop.
template <class Distance>
ELEVATION_INLINE Pair headroom(const Distance* low, const Distance* high, std::uint32_t top) {
    const auto line = [top = static_cast<Distance>(top)](const Distance* costs) {
        std::uint8_t bytes[16];
        for (int i = 0; i < 16; ++i) {
            bytes[i] =
                static_cast<std::uint8_t>(smaller<Distance>(static_cast<Distance>(top - smaller(costs[i], top)), 255));
        }
        return load(bytes);
    };
    return {line(low), line(high)};
}

/// Copies two lines of costs that lie `apart`, lowered to those that `room` stands for.
template <class Distance>
ELEVATION_INLINE void lower_costs(const Distance* from, Distance* to, std::ptrdiff_t apart, Pair room,
                                  std::uint32_t top) {
    const auto lower = [from, to, top = static_cast<Distance>(top)](std::ptrdiff_t at, Line line) {
        std::uint8_t bytes[16];
        Distance costs[16];
        store(bytes, line);
        for (int i = 0; i < 16; ++i) {
            costs[i] = smaller(from[at + i], static_cast<Distance>(bytes[i] == 0 ? ~Distance{0} : top - bytes[i]));
        }
        std::memcpy(to + at, costs, sizeof costs);
    };
    lower(0, room.low);
    lower(apart, room.high);
}

#endif

} // namespace elevation::detail::inline ELEVATION_ISA::walking
