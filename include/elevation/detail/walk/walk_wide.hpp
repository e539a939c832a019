#pragma once

// Shortest paths within one block, held as folded lines of headroom.
//
// A sweep carries costs from each line to the next, straight and diagonally, through the block in both directions at
// once: inwards from both outer lines, across the fold, and outwards again. That leaves only the steps along the
// lines, since a diagonal has straight steps around it that beat any route which doubles back. If one of those still
// gains anything, the block is transposed and swept the other way.

#include <elevation/core/grid.hpp>
#include <elevation/detail/simd/line_pair.hpp>
#include <elevation/detail/walk/walk_blocks.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

// The steps of a folded block, in the form that a sweep reads. Each step is known at both its ends, so a tile keeps
// only four: three towards the fold and one along its line. Named like that, they are the same for rows and columns,
// and for both lines of a pair.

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

/// `line`, raised by the steps from the `outer` line, whose `ways` they are.
ELEVATION_INLINE Pair step_inwards(Pair line, Pair outer, Pair ways) {
    return greater_of(greater_of(line, outer - toll<inward, straight_cost>(ways)),
                      greater_of(from_along<-1>(outer - toll<inward_ahead, diagonal_cost>(ways)),
                                 from_along<1>(outer - toll<inward_behind, diagonal_cost>(ways))));
}

/// `line`, raised by the steps from the `inner` line, which are its own `ways` reversed.
ELEVATION_INLINE Pair step_outwards(Pair line, Pair inner, Pair ways) {
    return greater_of(greater_of(line, inner - toll<inward, straight_cost>(ways)),
                      greater_of(from_along<1>(inner) - toll<inward_ahead, diagonal_cost>(ways),
                                 from_along<-1>(inner) - toll<inward_behind, diagonal_cost>(ways)));
}

/// Leaves its result in both `lines` and `room`. Returns whether a step along a line would still gain anything.
ELEVATION_INLINE bool sweep(Pair (&lines)[8], const std::uint8_t* ways, std::uint8_t* room) {
    for (int i = 1; i < 8; ++i) {
        lines[i] = step_inwards(lines[i], lines[i - 1], load_pair_at(ways, i - 1));
    }
    Pair inner = swapped(lines[7]);
    Pair steep = pair_of(0, 0);
    for (int i = 7; i >= 0; --i) {
        const Pair own_ways = load_pair_at(ways, i);
        inner = lines[i] = step_outwards(lines[i], inner, own_ways);
        store_pair_at(room, i, inner);
        steep = steep | (steep_ahead<straight_cost>(inner) & own_ways);
    }
    return any(steep & pair_of(1U << ahead, 1U << ahead));
}

/// One visit to a block that is settled by sweeps.
class OpenBlock {
public:
    /// `room` is the block's `Room`.
    ELEVATION_INLINE OpenBlock(Grid<const std::uint8_t> exits, std::uint8_t* room) : room_{room, by_columns_} {
        Pair lines[8];
        const std::uint8_t* low = exits.row(0);
        const std::uint8_t* high = exits.row(block_pitch);
        for (int i = 0; i < 8; ++i, low += exits.stride(), high -= exits.stride()) {
            lines[i] = load_pair(low, high);
            all_exits_ = all_exits_ | lines[i];
            store_pair_at(ways_[rows], i, ways_of<rows>(lines[i]));
        }
        transpose(lines);
        for (int i = 0; i < 8; ++i) {
            store_pair_at(ways_[columns], i, ways_of<columns>(lines[i]));
        }
    }

    [[nodiscard]] ELEVATION_INLINE bool has_diagonals() const { return any(all_exits_ & pair_of(0xAA, 0xAA)); }

    /// The block as folded rows or columns, once it is settled.
    [[nodiscard]] ELEVATION_INLINE const std::uint8_t* room(Lines form) const { return room_[form]; }

    /// `outer` is what the neighbours know of the outer rows and columns, and a `fresh` block knows nothing else.
    /// The first sweep goes from line to line of `form`. Returns whether a route may have run out of headroom.
    ELEVATION_INLINE bool settle(bool fresh, const Pair (&outer)[2], Lines form) {
        static constexpr Room unreached{};
        const std::uint8_t* const known[2]{room_[rows], unreached.lanes};
        Pair lines[8];
        for (int i = 0; i < 8; ++i) {
            lines[i] = load_pair_at(known[fresh ? 1 : 0], i);
        }
        // One branch, seldom taken, in place of two that are hard to predict.
        if (const int needs_transposing = form & (fresh ? 0 : 1); needs_transposing != 0) {
            transpose(lines);
        }
        lines[0] = greater_of(lines[0], outer[form]);
        raise_ends(lines, outer[crosswise(form)]);
        bool unsettled = true;
        for (std::uint32_t sweeps = 0; unsettled && sweeps < most_sweeps; ++sweeps) {
            unsettled = sweep(lines, ways_[form], room_[form]);
            transpose(lines);
            form = crosswise(form);
        }

        Pair least = pair_of(255, 255);
        for (int i = 0; i < 8; ++i) {
            store_pair_at(room_[form], i, lines[i]);
            least = lesser_of(least, less_one(lines[i]));
        }
        return any(pair_of(diagonal_cost, diagonal_cost) - least);
    }

private:
    /// Two sweeps take each route at least a step further. Exits that disagree at their ends might never settle.
    static constexpr std::uint32_t most_sweeps = 2 * (most_room / straight_cost + 1);

    alignas(Pair) std::uint8_t ways_[2][block_area];
    alignas(Pair) std::uint8_t by_columns_[block_area];
    Pair all_exits_ = pair_of(0, 0);
    std::uint8_t* room_[2];
};

} // namespace elevation::detail::inline ELEVATION_ISA::walking
