#pragma once

// Random maps for movers, and their graph as the manual gives it, written apart from the library's.

#include <elevation/move/moves.hpp>

#include "tiers/terrains.hpp"

#include <algorithm>
#include <queue>

namespace elevation::test {

struct LandOptions {
    Size size{40, 30};
    std::int32_t patch = 6;
    std::int32_t heaviest = 9; ///< 0: no weights.
    std::uint32_t climb_cost = 11;
    std::int32_t side = 1;
    std::int32_t decks = 2;
    std::int32_t links = 30;
    std::int32_t link_costs = 60; ///< Each is below this.
    bool one_way = true;          ///< Whether some exits are cleared.
};

/// A map with decks, weights and links, and the mover that travels it.
struct RandomLand {
    std::vector<Map> maps; ///< The ground first.
    std::vector<Layer<std::uint8_t>> exits;
    std::vector<Layer<std::uint8_t>> weights;
    std::vector<Floor> floors;
    std::vector<Link> list;
    Links links;
    LandOptions options;

    RandomLand(std::uint64_t seed, const LandOptions& wanted) : options(wanted) {
        Random random{seed};
        Workspace workspace;
        for (std::int32_t deck = 0; deck <= options.decks; ++deck) {
            const Size map = options.size;
            const Size size = deck == 0 ? map : Size{1 + random.below(map.width), 1 + random.below(map.height)};
            const Tile origin{random.below(map.width - size.width + 1), random.below(map.height - size.height + 1)};
            maps.push_back(random_map(random.next(), size, options.patch));
            exits.push_back(must(Layer<std::uint8_t>::create(size)));
            weights.push_back(options.heaviest == 0 ? Layer<std::uint8_t>{} : must(Layer<std::uint8_t>::create(size)));
            must(bake_footprint_exits(maps.back().tiers(), options.side, exits.back(), workspace));
            for (std::uint8_t& ways : exits.back().cells()) {
                ways &= static_cast<std::uint8_t>(options.one_way && random.below(8) == 0 ? random.next() : 0xFF);
            }
            for (std::uint8_t& weight : weights.back().cells()) {
                weight = static_cast<std::uint8_t>(1 + random.below(options.heaviest));
            }
            floors.push_back({maps.back().tiers(), exits.back(), weights.back(), origin});
        }
        for (std::int32_t i = 0; i < options.links; ++i) {
            list.push_back({any_place(random), any_place(random),
                            static_cast<std::uint32_t>(i % 8 == 0 ? 0 : random.below(options.link_costs))});
        }
        links = must(Links::create(options.size, list));
    }

    [[nodiscard]] Place any_place(Random& random) const {
        const std::int32_t deck = random.below(options.decks + 1);
        const Floor& on = floors[static_cast<std::size_t>(deck)];
        const Tile tile = random_tile(random, on.tiers.size);
        return {{on.origin.x + tile.x, on.origin.y + tile.y}, deck};
    }

    /// Places that have a step out.
    [[nodiscard]] std::vector<Place> open_places(std::uint64_t seed, std::size_t count) const {
        Random random{seed};
        std::vector<Place> places;
        while (places.size() < count) {
            const Place place = any_place(random);
            if (const Floor& on = floors[static_cast<std::size_t>(place.deck)]; on.exits[on.local(place.tile)] != 0) {
                places.push_back(place);
            }
        }
        return places;
    }

    [[nodiscard]] Mover mover() const {
        return {floors[0], std::span{floors}.subspan(1), &links, options.climb_cost, options.side};
    }
};

struct PlainEdge {
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t cost;

    friend auto operator<=>(const PlainEdge&, const PlainEdge&) = default;
};

/// Every edge, between the numbers of places.
inline std::vector<PlainEdge> plain_edges(const Mover& mover) {
    constexpr Tile ways[8]{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    std::vector<Floor> floors{mover.ground};
    floors.insert(floors.end(), mover.decks.begin(), mover.decks.end());
    std::vector<PlainEdge> edges;
    std::vector<std::int32_t> firsts{0};
    for (const Floor& on : floors) {
        const Size size = on.tiers.size;
        const std::int32_t first = firsts.back();
        for_each_tile_of(size, [&](Tile from) {
            for (unsigned bit = 0; bit < 8; ++bit) {
                const Tile to{from.x + ways[bit].x, from.y + ways[bit].y};
                if ((on.exits[from] >> bit & 1) != 0 && size.contains(to)) {
                    const int rise = std::max(on.tiers.level.value_or(to, 0) - on.tiers.level.value_or(from, 0), 0);
                    edges.push_back({static_cast<std::uint32_t>(first + from.y * size.width + from.x),
                                     static_cast<std::uint32_t>(first + to.y * size.width + to.x),
                                     (bit % 2 == 0 ? 5U : 7U) * on.weights.value_or(to, 1) +
                                         static_cast<std::uint32_t>(rise) * mover.climb_cost});
                }
            }
        });
        firsts.push_back(first + size.width * size.height);
    }
    const auto number_if_open = [&](Place place) -> std::optional<std::uint32_t> {
        const auto deck = static_cast<std::size_t>(place.deck);
        const Tile tile{place.tile.x - floors[deck].origin.x, place.tile.y - floors[deck].origin.y};
        if (!fits(floors[deck].tiers, Rect::at(tile, {mover.side, mover.side}))) {
            return std::nullopt;
        }
        return firsts[deck] + tile.y * floors[deck].tiers.size.width + tile.x;
    };
    for (const Link& link : mover.links != nullptr ? mover.links->all() : std::span<const Link>{}) {
        const std::optional<std::uint32_t> from = number_if_open(link.from);
        const std::optional<std::uint32_t> to = number_if_open(link.to);
        if (from && to) {
            edges.push_back({*from, *to, link.cost});
        }
    }
    return edges;
}

inline constexpr std::uint64_t no_route = UINT64_MAX;

/// Dijkstra's algorithm: the cost from the nearest of `sources` to each place, or with `toward`, the other way.
inline std::vector<std::uint64_t> plain_costs(const std::vector<PlainEdge>& edges, std::uint32_t places,
                                              const std::vector<std::uint32_t>& sources, bool toward = false) {
    std::vector<std::vector<PlainEdge>> leaving(places);
    for (const PlainEdge& edge : edges) {
        leaving[toward ? edge.to : edge.from].push_back(toward ? PlainEdge{edge.to, edge.from, edge.cost} : edge);
    }
    using Entry = std::pair<std::uint64_t, std::uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    for (const std::uint32_t source : sources) {
        open.emplace(0, source);
    }
    std::vector<std::uint64_t> costs(places, no_route);
    while (!open.empty()) {
        const Entry next = open.top();
        open.pop();
        if (costs[next.second] == no_route) {
            costs[next.second] = next.first;
            for (const PlainEdge& edge : leaving[next.second]) {
                if (costs[edge.to] == no_route) {
                    open.emplace(next.first + edge.cost, edge.to);
                }
            }
        }
    }
    return costs;
}

} // namespace elevation::test
