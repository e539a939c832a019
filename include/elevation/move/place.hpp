#pragma once

#include <elevation/core/coordinates.hpp>

namespace elevation {

/// Somewhere to stand: a tile of the map, and which of the floors there. A tile converts to its place on the ground.
struct Place {
    Tile tile{};           ///< In the map's coordinates, also on a deck.
    std::int32_t deck = 0; ///< 0 is the ground. Decks count from 1.

    constexpr Place() = default;
    ELEVATION_INLINE constexpr Place(Tile at, std::int32_t on_deck = 0) : tile(at), deck(on_deck) {}

    friend constexpr bool operator==(Place, Place) = default;
};

/// The most decks that a map may have.
inline constexpr std::int32_t max_decks = 1023;

} // namespace elevation
