#pragma once

// The steps of a folded block, in the form that a sweep reads. Each step is known at both its ends, so a tile keeps
// only four: three towards the fold and one along its line. Named like that, they are the same for rows and columns,
// and for both lines of a pair.

#include <elevation/detail/simd/line_pair.hpp>
#include <elevation/detail/walk/walk_blocks.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

/// The number of each is its bit in a tile's ways.
enum Way : std::uint8_t { ahead, inward_ahead, inward, inward_behind };

/// The number of a way's bit in a byte of exits, for the low (0) or the high (1) line of a pair.
ELEVATION_INLINE constexpr int exit_of(int way, Lines form, int line) {
    // A column is a row mirrored about the north-east, and the high line is the low one after half a turn.
    return ((form == rows ? way : 10 - way) + 4 * line) % 8;
}

#if ELEVATION_X86_BITS >= 256

template <Lines Form>
ELEVATION_INLINE Pair ways_of(Pair exits) {
    if constexpr (Form == rows) {
        return opposite_nibbles(exits);
    } else {
        constexpr auto ways_among = [](int line, int bits) {
            int ways = 0;
            for (int way = 0; way < 4; ++way) {
                ways |= ((bits >> exit_of(way, Form, line)) & 1) << way;
            }
            return ways;
        };
        static constexpr LaneTable of_low_bits{ways_among};
        static constexpr LaneTable of_high_bits{[=](int line, int bits) { return ways_among(line, bits << 4); }};
        return look_up(of_low_bits, exits & pair_of(15, 15)) | look_up(of_high_bits, high_nibbles(exits));
    }
}

template <Way Which, std::uint8_t Cost>
ELEVATION_INLINE Pair toll(Pair ways) {
    static constexpr LaneTable tolls{[](int /*line*/, int bits) { return ((bits >> Which) & 1) != 0 ? Cost : 255; }};
    return look_up(tolls, ways);
}

#else

/// From a pair of lines of exits.
template <Lines Form>
ELEVATION_INLINE Pair ways_of(Pair exits) {
    const auto ways = [](Line bytes, int line) {
        const Batch<std::uint16_t> words = xsimd::bitwise_cast<std::uint16_t>(bytes);
        const auto moved = [=](Way way, std::uint8_t bits) {
            const int distance = exit_of(way, Form, line) - way;
            return xsimd::bitwise_cast<std::uint8_t>(distance < 0 ? words << -distance : words >> distance) &
                   Line{bits};
        };
        return Form == rows ? moved(ahead, 15)
                            : moved(ahead, 1) | moved(inward_ahead, 2) | moved(inward, 4) | moved(inward_behind, 8);
    };
    return {ways(exits.low, 0), ways(exits.high, 1)};
}

/// `Cost` in the lanes that have a way, and more than any headroom in the others.
template <Way Which, std::uint8_t Cost>
ELEVATION_INLINE Pair toll(Pair ways) {
    const auto line = [](Line bits) { return bytes_where((bits & Line{1U << Which}) == Line{0}) | Line{Cost}; };
    return {line(ways.low), line(ways.high)};
}

#endif

} // namespace elevation::detail::inline ELEVATION_ISA::walking
