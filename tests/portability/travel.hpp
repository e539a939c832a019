#pragma once

// The hash of what movers find: links, distances, flow fields and reachability, over weights and a bridge.

#include "lockstep.hpp"

namespace elevation::test {

inline Status add_journeys(const Mover& mover, std::span<const Place> ends, Workspace& workspace, Fingerprint& print) {
    Result<Layer<std::uint32_t>> costs =
        Layer<std::uint32_t>::create({static_cast<std::int32_t>(mover.place_count()), 1});
    ELEVATION_TRY(costs);
    Result<Layer<std::uint8_t>> flow = Layer<std::uint8_t>::create(costs->size());
    ELEVATION_TRY(flow);
    ELEVATION_TRY(travel_distance_from(mover, ends, costs->cells(), workspace, {.limit = 900}));
    print.add(*costs);
    ELEVATION_TRY(travel_distance_toward(mover, ends.first(3), costs->cells(), workspace));
    ELEVATION_TRY(bake_travel_flow(mover, ends.first(3), costs->cells(), flow->cells(), workspace));
    print.add(*costs);
    print.add(*flow);

    Result<Reachability> reach = Reachability::create(mover, workspace);
    ELEVATION_TRY(reach);
    for (const Place from : ends) {
        for (const Place to : ends) {
            print.add(reach->can_reach(from, to) ? 1U : 0U);
        }
    }
    return {};
}

inline Result<std::uint64_t> hash_travel(Workspace& workspace) {
    Result<Map> map = battlefield(workspace);
    ELEVATION_TRY(map);
    for (const Rect bank : {Rect{18, 40, 22, 43}, Rect{70, 40, 74, 43}}) {
        map->level.grid().window(bank).fill(static_cast<std::uint8_t>(bank.x0 / 35));
        map->blocked.grid().window(bank).fill(0);
    }
    const Result<Deck> bridge = make_bridge(map->surface(), {21, 40}, {70, 40}, {.width = 3, .apron = 1});
    ELEVATION_TRY(bridge);
    Result<Layer<std::uint8_t>> exits = Layer<std::uint8_t>::create(map->size);
    Result<Layer<std::uint8_t>> weights = Layer<std::uint8_t>::create(map->size);
    Result<Layer<std::uint8_t>> deck_exits = Layer<std::uint8_t>::create(bridge->map.size);
    ELEVATION_TRY(exits);
    ELEVATION_TRY(weights);
    ELEVATION_TRY(deck_exits);
    Dice random{3};
    for (std::uint8_t& weight : weights->cells()) {
        weight = static_cast<std::uint8_t>(random.below(50) == 0 ? 255 : random.between(1, 6));
    }
    const std::array<Tile, 40> tiles = scattered_tiles(map->size);
    std::array<Place, 16> ends{Place{{45, 41}, 1}};
    for (std::size_t i = 1; i < ends.size(); ++i) {
        ends[i] = tiles[i];
    }

    Fingerprint print;
    for (const std::int32_t side : {1, 2}) {
        ELEVATION_TRY(bake_footprint_exits(map->tiers(), side, *exits, workspace));
        ELEVATION_TRY(bake_footprint_exits(bridge->map.tiers(), side, *deck_exits, workspace));
        const Link portals[]{{tiles[20], tiles[21], 0}, {tiles[22], tiles[23], 70}};
        Result<Links> links = Links::create(map->size, portals);
        ELEVATION_TRY(links);
        const Floor decks[]{bridge->as_floor(*deck_exits)};
        const Mover mover{{map->tiers(), *exits, *weights}, decks, &*links, 17, side};
        ELEVATION_TRY(bake_jumps(mover, *links, workspace));
        ELEVATION_TRY(bake_landings(mover, *links, workspace));
        for (const Link& link : links->all()) {
            print.add(std::uint64_t{mover.number_of(link.from)} << 32U | mover.number_of(link.to));
            print.add(link.cost);
        }
        ELEVATION_TRY(add_journeys(mover, ends, workspace, print));
    }
    return print.value;
}

/// It never changes, as those of `pins` do not.
inline constexpr Pin travel_pin{"travel", hash_travel, 0xC4EE26B895741EE9U};

} // namespace elevation::test
