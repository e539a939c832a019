#pragma once

// Shortest paths within one block, held as folded lines of slack.
//
// A pass carries costs from each line to the next, straight and diagonally, through the block in both directions at
// once: inwards from both outer lines, across the fold, and outwards again. That leaves only the steps along the
// lines, since a diagonal has straight steps around it that beat any route which doubles back. If one of those still
// gains anything, the block is transposed and relaxed crosswise.

#include <elevation/core/grid.hpp>
#include <elevation/detail/simd/line_pair.hpp>
#include <elevation/detail/walk/walk_blocks.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

// The steps of a folded block, in the form that a pass reads. Each step is known at both its ends, so a tile keeps
// only four: three towards the fold and one along its line. Named like that, they are the same for rows and columns,
// and for both lines of a pair.

/// The number of each is its bit in the byte that a tile keeps.
enum KeptStep : std::uint8_t { ahead, inward_ahead, inward, inward_behind };

/// The number of a step's bit in a byte of exits, for the low (0) or the high (1) line of a pair.
ELEVATION_INLINE constexpr int exit_of(int step, Lines form, int line) {
    // A column is a row mirrored about the north-east, and the high line is the low one after half a turn.
    return ((form == rows ? step : 10 - step) + 4 * line) % 8;
}

#if ELEVATION_X86_BITS >= 256

template <Lines Form>
ELEVATION_INLINE LinePair kept_steps(LinePair exits) {
    if constexpr (Form == rows) {
        return opposite_nibbles(exits);
    } else {
        constexpr auto steps_among = [](int line, int bits) {
            int steps = 0;
            for (int step = 0; step < 4; ++step) {
                steps |= ((bits >> exit_of(step, Form, line)) & 1) << step;
            }
            return steps;
        };
        static constexpr LaneTable of_low_bits{steps_among};
        static constexpr LaneTable of_high_bits{[=](int line, int bits) { return steps_among(line, bits << 4); }};
        return look_up(of_low_bits, exits & pair_of(15, 15)) | look_up(of_high_bits, high_nibbles(exits));
    }
}

template <KeptStep Which, std::uint8_t Cost>
ELEVATION_INLINE LinePair cost_of(LinePair steps) {
    static constexpr LaneTable costs{[](int /*line*/, int bits) { return ((bits >> Which) & 1) != 0 ? Cost : 255; }};
    return look_up(costs, steps);
}

#else

/// From a pair of lines of exits.
template <Lines Form>
ELEVATION_INLINE LinePair kept_steps(LinePair exits) {
    const auto steps = [](Line bytes, int line) {
        const Batch<std::uint16_t> words = xsimd::bitwise_cast<std::uint16_t>(bytes);
        const auto moved = [=](KeptStep step, std::uint8_t bits) {
            const int distance = exit_of(step, Form, line) - step;
            return xsimd::bitwise_cast<std::uint8_t>(distance < 0 ? words << -distance : words >> distance) &
                   Line{bits};
        };
        return Form == rows ? moved(ahead, 15)
                            : moved(ahead, 1) | moved(inward_ahead, 2) | moved(inward, 4) | moved(inward_behind, 8);
    };
    return {steps(exits.low, 0), steps(exits.high, 1)};
}

/// `Cost` in the lanes that have a step, and more than any slack in the others.
template <KeptStep Which, std::uint8_t Cost>
ELEVATION_INLINE LinePair cost_of(LinePair steps) {
    const auto line = [](Line bits) { return bytes_where((bits & Line{1U << Which}) == Line{0}) | Line{Cost}; };
    return {line(steps.low), line(steps.high)};
}

#endif

/// `line`, raised from the `outer` line, whose kept `steps` these are.
ELEVATION_INLINE LinePair step_inwards(LinePair line, LinePair outer, LinePair steps) {
    return greater_of(greater_of(line, outer - cost_of<inward, straight_cost>(steps)),
                      greater_of(from_along<-1>(outer - cost_of<inward_ahead, diagonal_cost>(steps)),
                                 from_along<1>(outer - cost_of<inward_behind, diagonal_cost>(steps))));
}

/// `line`, raised from the `inner` line by its own kept `steps`, reversed.
ELEVATION_INLINE LinePair step_outwards(LinePair line, LinePair inner, LinePair steps) {
    return greater_of(greater_of(line, inner - cost_of<inward, straight_cost>(steps)),
                      greater_of(from_along<1>(inner) - cost_of<inward_ahead, diagonal_cost>(steps),
                                 from_along<-1>(inner) - cost_of<inward_behind, diagonal_cost>(steps)));
}

/// Leaves its result in both `lines` and `slack`. Returns whether a step along a line would still gain anything.
ELEVATION_INLINE bool relax(LinePair (&lines)[8], const std::uint8_t* steps, std::uint8_t* slack) {
    for (int i = 1; i < 8; ++i) {
        lines[i] = step_inwards(lines[i], lines[i - 1], load_pair_at(steps, i - 1));
    }
    LinePair inner = swapped(lines[7]);
    LinePair steep = pair_of(0, 0);
    for (int i = 7; i >= 0; --i) {
        const LinePair own_steps = load_pair_at(steps, i);
        inner = lines[i] = step_outwards(lines[i], inner, own_steps);
        store_pair_at(slack, i, inner);
        steep = steep | (steep_ahead<straight_cost>(inner) & own_steps);
    }
    return any(steep & pair_of(1U << ahead, 1U << ahead));
}

/// One visit to a block that is settled by passes.
class WideBlock {
public:
    /// `slack` is the block's `Slack`.
    ELEVATION_INLINE WideBlock(Grid<const std::uint8_t> exits, std::uint8_t* slack) : slack_{slack, by_columns_} {
        LinePair lines[8];
        const std::uint8_t* low = exits.row(0);
        const std::uint8_t* high = exits.row(block_pitch);
        for (int i = 0; i < 8; ++i, low += exits.stride(), high -= exits.stride()) {
            lines[i] = load_pair(low, high);
            all_exits_ = all_exits_ | lines[i];
            store_pair_at(steps_[rows], i, kept_steps<rows>(lines[i]));
        }
        transpose(lines);
        for (int i = 0; i < 8; ++i) {
            store_pair_at(steps_[columns], i, kept_steps<columns>(lines[i]));
        }
    }

    [[nodiscard]] ELEVATION_INLINE bool has_diagonals() const { return any(all_exits_ & pair_of(0xAA, 0xAA)); }

    /// The block as folded rows or columns, once it is settled.
    [[nodiscard]] ELEVATION_INLINE const std::uint8_t* slack(Lines form) const { return slack_[form]; }

    /// `outer` is what the neighbours know of the outer rows and columns, and a `fresh` block knows nothing else.
    /// The first pass goes from line to line of `form`. Returns whether a route may have run out of slack.
    ELEVATION_INLINE bool settle(bool fresh, const LinePair (&outer)[2], Lines form) {
        static constexpr Slack unreached{};
        const std::uint8_t* const known[2]{slack_[rows], unreached.lanes};
        LinePair lines[8];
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
        for (std::uint32_t passes = 0; unsettled && passes < most_passes; ++passes) {
            unsettled = relax(lines, steps_[form], slack_[form]);
            transpose(lines);
            form = crosswise(form);
        }

        LinePair least = pair_of(255, 255);
        for (int i = 0; i < 8; ++i) {
            store_pair_at(slack_[form], i, lines[i]);
            least = lesser_of(least, less_one(lines[i]));
        }
        return any(pair_of(diagonal_cost, diagonal_cost) - least);
    }

private:
    /// Two passes take each route at least a step further.
    static constexpr std::uint32_t most_passes = 2 * (most_slack / straight_cost + 1);

    alignas(LinePair) std::uint8_t steps_[2][block_area];
    alignas(LinePair) std::uint8_t by_columns_[block_area];
    LinePair all_exits_ = pair_of(0, 0);
    std::uint8_t* slack_[2];
};

} // namespace elevation::detail::inline ELEVATION_ISA::walking
