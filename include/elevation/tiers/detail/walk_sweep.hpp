#pragma once

// Shortest paths within one block, held as folded lines of headroom.
//
// A sweep carries costs from each line to the next, straight and diagonally, through the block in both directions at
// once: inwards from both outer lines, across the fold, and outwards again. That leaves only the steps along the
// lines, since a diagonal has straight steps around it that beat any route which doubles back. If one of those still
// gains anything, the block is transposed and swept the other way.

#include <elevation/tiers/detail/line_pair.hpp>
#include <elevation/tiers/detail/walk_blocks.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

/// The exit that leads one tile `along` a line, `across` to another, or both.
constexpr std::uint8_t exit_towards(Lines form, std::int32_t along, std::int32_t across) {
    const Tile step = form == rows ? Tile{along, across} : Tile{across, along};
    for (const Direction direction : all_directions) {
        if (neighbour({}, direction) == step) {
            return exit_bit(direction);
        }
    }
    return 0;
}

/// The best of each lane's two neighbours in `from`, which for the low half lies `Side` lines away.
template <Lines Form, std::int32_t Side>
ELEVATION_INLINE Pair best_beside(Pair from, Pair exits) {
    return greater_of(where_exit<exit_towards(Form, -1, Side), exit_towards(Form, -1, -Side)>(exits, from_before(from)),
                      where_exit<exit_towards(Form, 1, Side), exit_towards(Form, 1, -Side)>(exits, from_after(from)));
}

template <Lines Form, std::int32_t Side>
ELEVATION_INLINE Pair step_from(Pair from, Pair line, Pair exits) {
    const Pair straight = where_exit<exit_towards(Form, 0, Side), exit_towards(Form, 0, -Side)>(exits, from);
    return greater_of(greater_of(line, straight - pair_of(straight_cost, straight_cost)),
                      best_beside<Form, Side>(from, exits) - pair_of(diagonal_cost, diagonal_cost));
}

template <Lines Form>
ELEVATION_INLINE void sweep(Pair (&lines)[8], const Pair (&exits)[8]) {
    for (int i = 1; i < 8; ++i) {
        lines[i] = step_from<Form, -1>(lines[i - 1], lines[i], exits[i]);
    }
    Pair from = swapped(lines[7]);
    for (int i = 7; i >= 0; --i) {
        from = lines[i] = step_from<Form, 1>(from, lines[i], exits[i]);
    }
}

/// After a sweep: whether no step along a line gains anything.
template <Lines Form>
ELEVATION_INLINE bool is_settled(const Pair (&lines)[8], const Pair (&exits)[8]) {
    Pair gains = pair_of(0, 0);
    for (int i = 7; i >= 0; --i) {
        gains = greater_of(gains, best_beside<Form, 0>(lines[i], exits[i]) - lines[i]);
    }
    return !any(gains - pair_of(straight_cost, straight_cost));
}

/// Settles `lines[rows]`, and leaves the same block in `lines[columns]`. `outer_columns` is what the neighbours know
/// of the first and last column. A sweep starts from the sides that have news.
ELEVATION_INLINE void settle(Pair (&lines)[2][8], const Pair (&exits)[2][8], Pair outer_columns, bool news_in_rows,
                             bool news_in_columns) {
    while (true) {
        if (news_in_rows) {
            sweep<rows>(lines[rows], exits[rows]);
            if (!news_in_columns && is_settled<rows>(lines[rows], exits[rows])) {
                return transpose(lines[rows], lines[columns]);
            }
        }
        transpose(lines[rows], lines[columns]);
        lines[columns][0] = greater_of(lines[columns][0], outer_columns);
        sweep<columns>(lines[columns], exits[columns]);
        news_in_rows = !is_settled<columns>(lines[columns], exits[columns]);
        news_in_columns = false;
        transpose(lines[columns], lines[rows]);
        if (!news_in_rows) {
            return;
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA::walking
