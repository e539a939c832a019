#pragma once

// Shortest paths within one block, held as folded lines of headroom.
//
// A sweep carries costs from each line to the next, straight and diagonally, through the block in both directions at
// once: inwards from both outer lines, across the fold, and outwards again. That leaves only the steps along the
// lines, since a diagonal has straight steps around it that beat any route which doubles back. If one of those still
// gains anything, the block is transposed and swept the other way.

#include <elevation/tiers/detail/line_pair.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

enum Lines : std::uint8_t { rows = 0, columns = 1 };

/// The exit that leads `lanes` along a line, and `lines` across to another.
consteval std::uint8_t exit_towards(Lines form, std::int32_t along, std::int32_t across) {
    const Tile step = form == rows ? Tile{along, across} : Tile{across, along};
    for (const Direction direction : all_directions) {
        if (neighbour({}, direction) == step) {
            return exit_bit(direction);
        }
    }
    return 0;
}

/// Improves `line` from the line `before` it, which for the low half lies `Side` lines away.
template <Lines Form, std::int32_t Side>
ELEVATION_INLINE Pair step_from(Pair before, Pair line, Pair exits) {
    const Pair back = exits & pair_of(exit_towards(Form, -1, Side), exit_towards(Form, -1, -Side));
    const Pair straight = exits & pair_of(exit_towards(Form, 0, Side), exit_towards(Form, 0, -Side));
    const Pair ahead = exits & pair_of(exit_towards(Form, 1, Side), exit_towards(Form, 1, -Side));
    const Pair diagonal = greater_of(where(back, from_before(before)), where(ahead, from_after(before)));
    return greater_of(greater_of(line, where(straight, before) - pair_of(straight_cost, straight_cost)),
                      diagonal - pair_of(diagonal_cost, diagonal_cost));
}

/// Returns whether the block is settled.
template <Lines Form>
ELEVATION_INLINE bool sweep(Pair (&lines)[8], const std::uint8_t* exits) {
    for (int i = 1; i < 8; ++i) {
        lines[i] = step_from<Form, -1>(lines[i - 1], lines[i], load_pair(exits + 32 * i));
    }
    Pair before = swapped(lines[7]);
    Pair gains = pair_of(0, 0);
    for (int i = 7; i >= 0; --i) {
        const Pair own = load_pair(exits + 32 * i);
        before = lines[i] = step_from<Form, 1>(before, lines[i], own);
        const Pair back = own & pair_of(exit_towards(Form, -1, 0), exit_towards(Form, -1, 0));
        const Pair ahead = own & pair_of(exit_towards(Form, 1, 0), exit_towards(Form, 1, 0));
        const Pair beside = greater_of(where(back, from_before(before)), where(ahead, from_after(before)));
        gains = greater_of(gains, beside - before);
    }
    return !any(gains - pair_of(straight_cost, straight_cost));
}

} // namespace elevation::detail::inline ELEVATION_ISA::walking
