#pragma once

// A network's bridges and tunnels as units travel them. Structure i is deck i + 1 of a `Mover`.

#include <elevation/city/network.hpp>
#include <elevation/move/decks.hpp>

namespace elevation {

/// The deck of one of `network.structures()`. Its heights are the roadway's, in metres. The tiles off the roadway are
/// holes, and blocked; a road that is narrower than a tile has those that its centreline touches. `side` is that of
/// your largest unit, 1..`max_footprint`: the deck runs on along the road until such a unit stands on both floors at
/// once.
[[nodiscard]] ELEVATION_API Result<Deck> make_road_deck(const RoadNetwork& network, std::size_t structure,
                                                        std::int32_t side = 1, Allocator allocator = {});

/// The steps on and off those decks, both ways, at their ends and at the junctions on them, for a unit of `side` tiles.
/// There are none where the roadway is too narrow for it. Their kind is `landing`. Use them in place of
/// `bake_landings`, which goes by levels, and would join a deck to the ground all along its sides.
[[nodiscard]] ELEVATION_API Result<Buffer<Link>> make_road_links(const RoadNetwork& network, std::int32_t side = 1,
                                                                 Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/network/decks.ipp>
#endif
