#pragma once

// Loops over a mover's places.

#include <elevation/move/moves.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Calls `visit` with each place of `area`, on every floor, until it returns false.
template <class Visit>
void for_each_place(const Mover& mover, Rect area, const Visit& visit) {
    for (std::int32_t deck = 0; deck < mover.floor_count(); ++deck) {
        const Rect part = area.clipped(mover.floor_of(deck).area());
        for (std::int32_t y = part.y0; y < part.y1; ++y) {
            for (std::int32_t x = part.x0; x < part.x1; ++x) {
                if (!visit(Place{{x, y}, deck})) {
                    return;
                }
            }
        }
    }
}

/// Calls `visit` with the number of each place that one move leads to. `number` is that of `place`.
template <class Visit>
ELEVATION_INLINE void for_each_successor(const Mover& mover, std::uint32_t number, Place place, const Visit& visit) {
    const Floor& on = mover.floor_of(place.deck);
    for (unsigned ways = steps_from(on.exits, on.local(place.tile)).exits(); ways != 0; ways &= ways - 1) {
        const Tile by = neighbour({}, static_cast<Direction>(std::countr_zero(ways)));
        visit(number + static_cast<std::uint32_t>(by.y * on.tiers.size.width + by.x));
    }
    if (mover.links != nullptr && mover.links->any_from(place.tile)) {
        for (const Move move : Moves<false>{mover, place, 0, mover.links->from(place)}) {
            visit(mover.number_of(move.place));
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA
