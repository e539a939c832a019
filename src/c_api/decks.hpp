#pragma once

#include <elevation/move/decks.hpp>

#include "maps.hpp"

namespace elevation::c {

/// C holds a deck as a map and an origin.
Status hand_over_deck(const ElvContext& context, Result<Deck> made, ElvMap** deck, ElvTile* origin);

} // namespace elevation::c
