#pragma once

// The walk kernel's unit of work: two lines of 16 bytes side by side. xsimd has no operations within the halves of a
// vector, so AVX2 and wider use one native register, and other instruction sets two batches.
//
// Eight pairs hold a block of 16 lines folded in two: pair i is line i beside line 15 − i.
// A byte is the slack of a cost below some `top`: 0 for a cost of `top` or more, and at most `most_slack`.

#include <elevation/detail/simd/masks.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

/// Short of 255 by a straight step, so that the difference of two lanes cannot wrap into one.
inline constexpr std::uint8_t most_slack = 250;

#if ELEVATION_X86_BITS >= 256

struct LinePair {
    __m256i both;
};

ELEVATION_INLINE __m256i load_bits(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }
ELEVATION_INLINE void store_bits(void* to, __m256i bits) { _mm256_storeu_si256(static_cast<__m256i*>(to), bits); }

ELEVATION_INLINE LinePair pair_of(std::uint8_t low, std::uint8_t high) {
    const auto eight = [](std::uint8_t byte) { return same_bits<long long>(byte * std::uint64_t{0x0101010101010101}); };
    return {_mm256_setr_epi64x(eight(low), eight(low), eight(high), eight(high))};
}

ELEVATION_INLINE LinePair load_pair(const std::uint8_t* low, const std::uint8_t* high) {
    return {_mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(high), reinterpret_cast<const __m128i*>(low))};
}

ELEVATION_INLINE LinePair load_pair(const std::uint8_t* both) { return {load_bits(both)}; }
ELEVATION_INLINE void store_pair(std::uint8_t* both, LinePair a) { store_bits(both, a.both); }

ELEVATION_INLINE LinePair operator|(LinePair a, LinePair b) { return {_mm256_or_si256(a.both, b.both)}; }
ELEVATION_INLINE LinePair greater_of(LinePair a, LinePair b) { return {_mm256_max_epu8(a.both, b.both)}; }
ELEVATION_INLINE LinePair lesser_of(LinePair a, LinePair b) { return {_mm256_min_epu8(a.both, b.both)}; }
ELEVATION_INLINE LinePair operator&(LinePair a, LinePair b) { return {_mm256_and_si256(a.both, b.both)}; }
ELEVATION_INLINE LinePair operator-(LinePair a, LinePair b) { return {_mm256_subs_epu8(a.both, b.both)}; }
ELEVATION_INLINE LinePair swapped(LinePair a) { return {_mm256_permute2x128_si256(a.both, a.both, 1)}; }
ELEVATION_INLINE bool any(LinePair a) { return _mm256_testz_si256(a.both, a.both) == 0; }

ELEVATION_INLINE LinePair where(LinePair condition, LinePair a) {
    return {_mm256_andnot_si256(_mm256_cmpeq_epi8(condition.both, _mm256_setzero_si256()), a.both)};
}

ELEVATION_INLINE LinePair less_one(LinePair a) { return {_mm256_add_epi8(a.both, _mm256_set1_epi8(-1))}; }

ELEVATION_INLINE std::uint32_t non_zero_lanes(LinePair a) {
    return ~static_cast<std::uint32_t>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(a.both, _mm256_setzero_si256())));
}

/// The low four bits of each lane of the low line, and the high four of the high line.
ELEVATION_INLINE LinePair opposite_nibbles(LinePair a) {
    return LinePair{_mm256_srlv_epi64(a.both, _mm256_setr_epi64x(0, 0, 4, 4))} & pair_of(15, 15);
}

ELEVATION_INLINE LinePair high_nibbles(LinePair a) { return LinePair{_mm256_srli_epi16(a.both, 4)} & pair_of(15, 15); }

/// 16 bytes for each line, from a function of the line (0 or 1) and the lane.
struct LaneTable {
    std::uint8_t bytes[32]{};

    template <class ByteAt>
    ELEVATION_INLINE constexpr explicit LaneTable(ByteAt byte_at) {
        for (int i = 0; i < 32; ++i) {
            bytes[i] = static_cast<std::uint8_t>(byte_at(i / 16, i % 16));
        }
    }
};

/// Each lane takes the entry of its line's table that it names, or 0 if it is negative.
ELEVATION_INLINE LinePair look_up(const LaneTable& table, LinePair lanes) {
    return {_mm256_shuffle_epi8(load_bits(table.bytes), lanes.both)};
}

/// Each lane takes the lane of its own line that `order` names, or 0 for −1.
ELEVATION_INLINE LinePair reordered(LinePair a, const LaneTable& order) {
    return {_mm256_shuffle_epi8(a.both, load_bits(order.bytes))};
}

template <int Step>
ELEVATION_INLINE LinePair from_along(LinePair a) {
    static constexpr LaneTable order{[](int line, int lane) {
        const int from = line == 0 ? lane + Step : lane - Step;
        return from < 16 ? from : -1;
    }};
    return reordered(a, order);
}

template <std::uint8_t Gap>
ELEVATION_INLINE LinePair steep_ahead(LinePair a) {
    // Differences within the gap move to the bottom of a signed byte.
    static constexpr LaneTable bounds{
        [](int line, int lane) { return lane == (line == 0 ? 15 : 0) ? INT8_MAX : INT8_MIN + 2 * Gap; }};
    const __m256i difference = _mm256_sub_epi8(from_along<1>(a).both, a.both);
    return {_mm256_cmpgt_epi8(_mm256_add_epi8(difference, _mm256_set1_epi8(INT8_MIN + Gap)), load_bits(bounds.bytes))};
}

template <int Lanes = 1>
ELEVATION_INLINE LinePair from_after(LinePair a) {
    return {_mm256_srli_si256(a.both, Lanes)};
}

/// From two bytes of each new line in each of four registers, to eight bytes of two new lines in each.
ELEVATION_INLINE void interleave(__m256i (&a)[4]) {
    const __m256i b[4]{_mm256_unpacklo_epi16(a[0], a[1]), _mm256_unpackhi_epi16(a[0], a[1]),
                       _mm256_unpacklo_epi16(a[2], a[3]), _mm256_unpackhi_epi16(a[2], a[3])};
    for (int i = 0; i < 2; ++i) {
        a[2 * i] = _mm256_unpacklo_epi32(b[i], b[i + 2]);
        a[2 * i + 1] = _mm256_unpackhi_epi32(b[i], b[i + 2]);
    }
}

/// The slow moves between halves come first, and join only neighbouring pairs, so most can start before a pass ends.
ELEVATION_INLINE void transpose(LinePair (&lines)[8]) {
    static constexpr LaneTable low_order{[](int line, int lane) { return line == 0 ? lane : lane ^ 14; }};
    static constexpr LaneTable high_order{[](int line, int lane) { return line == 0 ? lane ^ 1 : lane ^ 15; }};
    __m256i of_low[4];
    __m256i of_high[4];
    for (int i = 3; i >= 0; --i) {
        const __m256i early = _mm256_unpacklo_epi8(lines[2 * i].both, lines[2 * i + 1].both);
        const __m256i late = _mm256_unpackhi_epi8(lines[2 * i].both, lines[2 * i + 1].both);
        of_low[i] = reordered({_mm256_inserti128_si256(early, _mm256_castsi256_si128(late), 1)}, low_order).both;
        of_high[3 - i] = reordered({_mm256_permute2x128_si256(early, late, 0x31)}, high_order).both;
    }
    interleave(of_high);
    interleave(of_low);
    for (int i = 0; i < 4; ++i) {
        lines[2 * i] = {_mm256_unpacklo_epi64(of_low[i], of_high[i])};
        lines[2 * i + 1] = {_mm256_unpackhi_epi64(of_low[i], of_high[i])};
    }
}

template <int Index = 0>
ELEVATION_INLINE void raise_ends(LinePair (&lines)[8], LinePair ends) {
    static constexpr LaneTable order{[](int line, int lane) {
        const int first = line == 0 ? Index : 7 - Index;
        return lane == 0 ? first : (lane == 15 ? first + 8 : -1);
    }};
    lines[Index] = greater_of(lines[Index], reordered({_mm256_permute4x64_epi64(ends.both, 0xD8)}, order));
    if constexpr (Index < 7) {
        raise_ends<Index + 1>(lines, ends);
    }
}

ELEVATION_INLINE LinePair slack_below(const std::uint16_t* low, const std::uint16_t* high, std::uint32_t top) {
    const auto line = [top](const std::uint16_t* costs) {
        return _mm256_min_epu16(_mm256_subs_epu16(_mm256_set1_epi16(static_cast<short>(top)), load_bits(costs)),
                                _mm256_set1_epi16(most_slack));
    };
    return {_mm256_permute4x64_epi64(_mm256_packus_epi16(line(low), line(high)), 0xD8)};
}

ELEVATION_INLINE LinePair slack_below(const std::uint32_t* low, const std::uint32_t* high, std::uint32_t top) {
    const __m256i tops = _mm256_set1_epi32(static_cast<int>(top));
    const auto half = [tops](const std::uint32_t* costs) {
        return _mm256_min_epu32(_mm256_sub_epi32(tops, _mm256_min_epu32(tops, load_bits(costs))),
                                _mm256_set1_epi32(most_slack));
    };
    const __m256i packed = _mm256_packus_epi16(_mm256_packus_epi32(half(low), half(low + 8)),
                                               _mm256_packus_epi32(half(high), half(high + 8)));
    return {_mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))};
}

ELEVATION_INLINE void lower_costs(const std::uint16_t* from, std::uint16_t* to, const std::uint8_t* slack,
                                  std::uint32_t top) {
    const __m256i words = _mm256_cvtepu8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(slack)));
    const __m256i found = _mm256_sub_epi16(_mm256_set1_epi16(static_cast<short>(top)), words);
    const __m256i none = _mm256_cmpeq_epi16(words, _mm256_setzero_si256());
    store_bits(to, _mm256_min_epu16(_mm256_or_si256(found, none), load_bits(from)));
}

ELEVATION_INLINE void lower_costs(const std::uint32_t* from, std::uint32_t* to, const std::uint8_t* slack,
                                  std::uint32_t top) {
    for (int at = 0; at < 16; at += 8) {
        const __m256i words = _mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(slack + at)));
        const __m256i found = _mm256_sub_epi32(_mm256_set1_epi32(static_cast<int>(top)), words);
        const __m256i none = _mm256_cmpeq_epi32(words, _mm256_setzero_si256());
        store_bits(to + at, _mm256_min_epu32(_mm256_or_si256(found, none), load_bits(from + at)));
    }
}

#else

using Line = Batch<std::uint8_t>;
static_assert(Line::size == 16);

struct LinePair {
    Line low;
    Line high;
};

ELEVATION_INLINE LinePair pair_of(std::uint8_t low, std::uint8_t high) { return {Line{low}, Line{high}}; }
ELEVATION_INLINE LinePair load_pair(const std::uint8_t* low, const std::uint8_t* high) {
    return {load(low), load(high)};
}
ELEVATION_INLINE LinePair load_pair(const std::uint8_t* both) { return load_pair(both, both + 16); }

ELEVATION_INLINE void store_pair(std::uint8_t* both, LinePair a) {
    store(both, a.low);
    store(both + 16, a.high);
}

ELEVATION_INLINE LinePair operator|(LinePair a, LinePair b) { return {a.low | b.low, a.high | b.high}; }
ELEVATION_INLINE LinePair operator&(LinePair a, LinePair b) { return {a.low & b.low, a.high & b.high}; }
ELEVATION_INLINE LinePair greater_of(LinePair a, LinePair b) { return {larger(a.low, b.low), larger(a.high, b.high)}; }
ELEVATION_INLINE LinePair lesser_of(LinePair a, LinePair b) { return {smaller(a.low, b.low), smaller(a.high, b.high)}; }
ELEVATION_INLINE LinePair swapped(LinePair a) { return {a.high, a.low}; }
ELEVATION_INLINE bool any(LinePair a) { return !xsimd::all((a.low | a.high) == Line{0}); }

/// Stops at 0.
ELEVATION_INLINE LinePair operator-(LinePair a, LinePair b) {
    return {xsimd::ssub(a.low, b.low), xsimd::ssub(a.high, b.high)};
}

/// `a` in the lanes where `condition` is not 0, and 0 in the others.
ELEVATION_INLINE LinePair where(LinePair condition, LinePair a) {
    return {a.low & ~bytes_where(condition.low == Line{0}), a.high & ~bytes_where(condition.high == Line{0})};
}

/// 0 wraps to 255.
ELEVATION_INLINE LinePair less_one(LinePair a) { return {a.low - Line{1}, a.high - Line{1}}; }

/// A bit a lane, the low line first.
ELEVATION_INLINE std::uint32_t non_zero_lanes(LinePair a) {
    return ~static_cast<std::uint32_t>((a.low == Line{0}).mask() | ((a.high == Line{0}).mask() << 16U));
}

/// Each lane of the low line takes the one `Step` (1 or −1) further along it, or 0 at the end. The high line runs the
/// other way, as if the block had made half a turn.
template <int Step>
ELEVATION_INLINE LinePair from_along(LinePair a) {
    if constexpr (Step > 0) {
        return {xsimd::slide_right<1>(a.low), xsimd::slide_left<1>(a.high)};
    } else {
        return {xsimd::slide_left<1>(a.low), xsimd::slide_right<1>(a.high)};
    }
}

/// 255 in the lanes whose slack differs by more than `Gap` from that of the next along the line, and 0 in the
/// others. `Gap` is at most 255 − `most_slack`.
template <std::uint8_t Gap>
ELEVATION_INLINE LinePair steep_ahead(LinePair a) {
    const auto steep = [](Line difference) {
        return bytes_where(xsimd::bitwise_cast<std::int8_t>(difference + Line{128 + Gap}) >
                           Batch<std::int8_t>{INT8_MIN + 2 * Gap});
    };
    const LinePair next = from_along<1>(a);
    return LinePair{steep(next.low - a.low), steep(next.high - a.high)} & from_along<1>(pair_of(255, 255));
}

/// Each lane of either line takes a later one, or 0 past the end.
template <int Lanes = 1>
ELEVATION_INLINE LinePair from_after(LinePair a) {
    return {xsimd::slide_right<Lanes>(a.low), xsimd::slide_right<Lanes>(a.high)};
}

/// A folded block by rows becomes the same by columns, and back.
ELEVATION_INLINE void transpose(LinePair (&lines)[8]) {
    Line a[16];
    Line b[16];
    for (int i = 0; i < 8; ++i) {
        a[i] = lines[i].low;
        a[15 - i] = lines[i].high;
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
        lines[i] = {a[i], a[15 - i]};
    }
}

/// Raises the first and last lane of each line to `ends`, which is the outer pair of the transposed block.
ELEVATION_INLINE void raise_ends(LinePair (&lines)[8], LinePair ends) {
    const LinePair zero = pair_of(0, 0);
    LinePair raised[8]{ends, zero, zero, zero, zero, zero, zero, zero};
    transpose(raised);
    for (int i = 0; i < 8; ++i) {
        lines[i] = greater_of(lines[i], raised[i]);
    }
}

/// Two lines of costs as bytes. xsimd cannot narrow lanes, and compilers vectorise the loop.
template <class Distance>
ELEVATION_INLINE LinePair slack_below(const Distance* low, const Distance* high, std::uint32_t top) {
    const auto line = [top = static_cast<Distance>(top)](const Distance* costs) {
        std::uint8_t bytes[16];
        for (int i = 0; i < 16; ++i) {
            bytes[i] = static_cast<std::uint8_t>(
                smaller<Distance>(static_cast<Distance>(top - smaller(costs[i], top)), most_slack));
        }
        return load(bytes);
    };
    return {line(low), line(high)};
}

/// The first or second half of the lanes, each twice as wide.
template <class Wide, class Narrow>
ELEVATION_INLINE Batch<Wide> widened(Batch<Narrow> a, int half) {
    static_assert(std::endian::native == std::endian::little);
    const Batch<Narrow> zero{0};
    return xsimd::bitwise_cast<Wide>(half == 0 ? xsimd::zip_lo(a, zero) : xsimd::zip_hi(a, zero));
}

/// Copies a line of costs, lowered to those that `slack` stands for.
template <class Distance>
ELEVATION_INLINE void lower_costs(const Distance* from, Distance* to, const std::uint8_t* slack, std::uint32_t top) {
    using Costs = Batch<Distance>;
    const auto lower = [=](int at, Costs found) {
        const Costs costs = (Costs{static_cast<Distance>(top)} - found) | xsimd::bitwise_cast(found == Costs{0});
        store(to + at, smaller(costs, load(from + at)));
    };
    const Line bytes = load(slack);
    for (int half = 0; half < 2; ++half) {
        const Batch<std::uint16_t> words = widened<std::uint16_t>(bytes, half);
        if constexpr (sizeof(Distance) == 2) {
            lower(8 * half, words);
        } else {
            lower(8 * half, widened<Distance>(words, 0));
            lower(8 * half + 4, widened<Distance>(words, 1));
        }
    }
}

#endif

/// Has no loop, which a compiler would turn into a `memset` that is slow to start.
template <std::size_t Bytes>
ELEVATION_INLINE void fill_bytes(void* to, std::uint8_t value) {
    if constexpr (Bytes == sizeof(LinePair)) {
        store_pair(static_cast<std::uint8_t*>(to), pair_of(value, value));
    } else {
        fill_bytes<Bytes / 2>(to, value);
        fill_bytes<Bytes / 2>(static_cast<std::uint8_t*>(to) + Bytes / 2, value);
    }
}

/// Pair `i` of a folded block.
ELEVATION_INLINE LinePair load_pair_at(const std::uint8_t* block, int i) { return load_pair(block + 32 * i); }
ELEVATION_INLINE void store_pair_at(std::uint8_t* block, int i, LinePair a) { store_pair(block + 32 * i, a); }

} // namespace elevation::detail::inline ELEVATION_ISA::walking
