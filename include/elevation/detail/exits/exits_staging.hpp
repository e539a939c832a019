#pragma once

// The forms in which the exits kernel holds a row of tiles. `allowed<Steps>` compares two runs of staged tiles, and
// gives every bit in the lanes where a unit can cross, and every bit but `Steps` in the others. `allowed_nearby`
// is cheaper, and need be right only for open tiles at most two levels apart: the three sides of a corner that
// `allowed` tests, and then its diagonals, rule out all others.

#include <elevation/detail/simd/batch.hpp>
#include <elevation/detail/simd/masks.hpp>
#include <elevation/detail/simd/moves.hpp>
#include <elevation/tiers/crossing.hpp>

namespace elevation::detail::inline ELEVATION_ISA::baking {

using Bytes = Batch<std::uint8_t>;

struct StagedRow {
    std::uint8_t* first;
    std::uint8_t* second;
    std::uint8_t* third;
};

/// The level, whether it is a ramp and whether it is open, put to the rule lane by lane.
struct PlainStaging {
    static constexpr std::uint8_t highest_level = 255;

    static ELEVATION_INLINE void stage(StagedRow row, std::int32_t x, Bytes level, Bytes ramp,
                                       Mask<std::uint8_t> open) {
        // The rule looks only at differences, and signed lanes compare faster.
        store(row.first + x, level ^ Bytes{0x80});
        store(row.second + x, bytes_where(ramp != Bytes{0}));
        store(row.third + x, bytes_where(open));
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes allowed_nearby(StagedRow a, std::int32_t ax, StagedRow b, std::int32_t bx) {
        using Signed = Batch<std::int8_t>;
        const auto lanes_at = [](const std::uint8_t* from) { return xsimd::bitwise_cast<std::int8_t>(load(from)); };
        const Mask<std::int8_t> joined =
            crossable(lanes_at(a.first + ax), lanes_at(b.first + bx), lanes_at(a.second + ax) < Signed{0},
                      lanes_at(b.second + bx) < Signed{0});
        return bytes_where(joined) | Bytes{0xFF ^ Steps};
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes allowed(StagedRow a, std::int32_t ax, StagedRow b, std::int32_t bx) {
        return (allowed_nearby<0xFF>(a, ax, b, bx) & load(a.third + ax) & load(b.third + bx)) | Bytes{0xFF ^ Steps};
    }
};

#if ELEVATION_X86_BITS >= 256

/// Two keys a tile, such that one tile's high key less another's low key is 4 × (difference in level + 1) + the number
/// of ramps among them. The rule's answers for these sums fit a table of 16 bytes, which one instruction reads.
/// A closed tile's keys make every sum with them stop at 0, which is a cliff.
struct KeyStaging {
    static constexpr std::uint8_t highest_level = 62;

    static ELEVATION_INLINE void stage(StagedRow row, std::int32_t x, Bytes level, Bytes ramp,
                                       Mask<std::uint8_t> open) {
        const Bytes twice = level + level;
        const Bytes minus_flat = bytes_where(ramp == Bytes{0});
        const Bytes base = twice + twice;
        const Bytes keep = bytes_where(open);
        store(row.first + x, (base + minus_flat + Bytes{6}) & keep);
        store(row.second + x, (base - minus_flat) | ~keep);
    }

    /// The rule's answers for the eight sums from `first`, a byte each.
    static constexpr long long answers(int first, std::uint8_t steps) {
        std::uint64_t bytes = 0;
        for (int sum = first + 7; sum >= first; --sum) {
            const int ramps = sum % 4;
            const bool joined = ramps < 3 && crossable(sum / 4, 1, ramps > 0, ramps > 1);
            bytes = (bytes << 8U) | (joined ? 0xFFU : 0xFFU ^ steps);
        }
        return static_cast<long long>(bytes);
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes look_up(Bytes sums) {
        constexpr long long low = answers(0, Steps);
        constexpr long long high = answers(8, Steps);
        return read_table(low, high, sums);
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes allowed_nearby(StagedRow a, std::int32_t ax, StagedRow b, std::int32_t bx) {
        return look_up<Steps>(xsimd::ssub(load(a.first + ax), load(b.second + bx)));
    }

    template <std::uint8_t Steps>
    static ELEVATION_INLINE Bytes allowed(StagedRow a, std::int32_t ax, StagedRow b, std::int32_t bx) {
        return look_up<Steps>(smaller(xsimd::ssub(load(a.first + ax), load(b.second + bx)), Bytes{15}));
    }
};

using FastestStaging = KeyStaging;
#else
using FastestStaging = PlainStaging;
#endif

} // namespace elevation::detail::inline ELEVATION_ISA::baking
