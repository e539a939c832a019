#pragma once

#include <elevation/city/road_decks.hpp>

#include <elevation/detail/network/corridor.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::network {

/// The metres that a deck runs on past its structure: a footprint's diagonal, and a tile for the steps in its outline.
[[nodiscard]] inline double apron_for(const RoadNetwork& roads, std::int32_t side) {
    return side == 1 ? 0 : (1.5 * side + 1) * roads.cell_size();
}

/// The roadway between two distances along a road. Past an end that lies on the ground, it runs straight on.
class DeckShape {
public:
    DeckShape(const RoadNetwork& roads, std::uint32_t road, double start, double end)
        : stations_(roads.stations_of(road)), tiles_(roads.size()),
          half_width_(roads.roads()[road].standard.width / 2 / roads.cell_size()),
          start_(stations_.front().kind == Roadway::ground ? start : larger(start, 0.0)),
          end_(stations_.back().kind == Roadway::ground ? end : smaller(end, stations_.back().distance)) {}

    [[nodiscard]] static DeckShape of(const RoadNetwork& roads, const RoadStructure& structure, double apron) {
        const std::span<const RoadStation> stations = roads.stations_of(structure.road);
        return {roads, structure.road, stations[structure.first].distance - apron,
                stations[structure.last].distance + apron};
    }

    /// Visits `(from, to, tile)` for the tiles of each leg.
    template <class Visit>
    void for_tiles(const Visit& visit) const {
        const auto is_behind = [this](const RoadStation& station) { return station.distance <= start_; };
        auto to = std::partition_point(stations_.begin() + 1, stations_.end() - 1, is_behind);
        for (double start = start_; to != stations_.end(); start = (to++)->distance) {
            const RoadStation& from = *(to - 1);
            const double end = to + 1 == stations_.end() ? end_ : smaller(end_, to->distance);
            const auto point_at = [&](double distance) {
                return part_way(from.at, to->at, (distance - from.distance) / (to->distance - from.distance));
            };
            for_tiles_under(tiles_, point_at(start), point_at(end), half_width_,
                            [&](Tile tile) { visit(from, *to, tile); });
            if (end >= end_) {
                return;
            }
        }
    }

private:
    std::span<const RoadStation> stations_;
    Size tiles_;
    double half_width_; ///< In tiles.
    double start_;
    double end_;
};

/// The deck that carries a station, or 0 for the ground.
[[nodiscard]] inline std::int32_t floor_under(const RoadNetwork& roads, std::uint32_t road, std::uint32_t station) {
    if (roads.stations_of(road)[station].kind == Roadway::ground) {
        return 0;
    }
    const std::span<const RoadStructure> all = roads.structures();
    const bool in_tunnel = is_tunnel(roads.stations_of(road)[station].kind);
    auto found = std::partition_point(all.begin(), all.end(), [&](const RoadStructure& structure) {
        return std::pair{structure.road, structure.last} < std::pair{road, station};
    });
    found += found->tunnel == in_tunnel ? 0 : 1; // A bridge that leads straight into a tunnel shares a leg with it.
    return static_cast<std::int32_t>(found - all.begin()) + 1;
}

class Landings {
public:
    Landings(const RoadNetwork& roads, std::int32_t side, Allocator allocator)
        : roads_(roads), side_(side), apron_(apron_for(roads, side)), allocator_(allocator), links_(allocator) {}

    /// Links the places of one floor that lie on a road at a station to those of another floor beside them.
    Status join(std::int32_t floor, std::uint32_t road, std::uint32_t station, std::int32_t other_floor) {
        if (floor == other_floor) {
            return {};
        }
        const DeckShape approach = approach_to(road, station);
        Rect area{};
        approach.for_tiles(
            [&](const RoadStation&, const RoadStation&, Tile tile) { area = area.joined(Rect::at(tile).grown(1)); });
        const RoadStructure& structure = roads_.structures()[static_cast<std::size_t>(other_floor) - 1];
        const Result<Layer<std::uint8_t>> own = room_on(approach, area);
        ELEVATION_TRY(own);
        const Result<Layer<std::uint8_t>> other = room_on(DeckShape::of(roads_, structure, apron_), area);
        ELEVATION_TRY(other);
        Status status;
        for_samples(Rect::of(area.size()), [&](Tile at) {
            for (const Tile next : {Tile{at.x - 1, at.y}, {at.x + 1, at.y}, {at.x, at.y - 1}, {at.x, at.y + 1}}) {
                if ((*own)[at] == side_ && other->grid().value_or(next, 0) == side_) {
                    const Place from{{area.x0 + at.x, area.y0 + at.y}, floor};
                    const Place to{{area.x0 + next.x, area.y0 + next.y}, other_floor};
                    keep_failure(status, links_.push_back({from, to, straight_cost, link_kind::landing}));
                    keep_failure(status, links_.push_back({to, from, straight_cost, link_kind::landing}));
                }
            }
        });
        return status;
    }

    [[nodiscard]] Buffer<Link> finish() {
        const auto key = [](const Link& link) {
            return std::array{link.from.deck, link.from.tile.y, link.from.tile.x,
                              link.to.deck,   link.to.tile.y,   link.to.tile.x};
        };
        std::sort(links_.begin(), links_.end(), [&](const Link& a, const Link& b) { return key(a) < key(b); });
        links_.truncate(static_cast<std::size_t>(std::unique(links_.begin(), links_.end()) - links_.begin()));
        return std::move(links_);
    }

private:
    /// The road within an apron of a station. On the ground it stops where a structure starts, for the ground beyond
    /// that is under a bridge or over a tunnel.
    [[nodiscard]] DeckShape approach_to(std::uint32_t road, std::uint32_t station) const {
        const std::span<const RoadStation> stations = roads_.stations_of(road);
        const auto reach = [&](std::size_t step) {
            const auto run_to = [&](std::size_t i) {
                return magnitude(stations[i].distance - stations[station].distance);
            };
            for (std::size_t i = station; i + step < stations.size() && run_to(i) < apron_; i += step) {
                if (stations[i].kind == Roadway::ground && stations[i + step].kind != Roadway::ground &&
                    stations[station].kind == Roadway::ground) {
                    return run_to(i);
                }
            }
            return apron_;
        };
        return {roads_, road, stations[station].distance - reach(SIZE_MAX), stations[station].distance + reach(1)};
    }

    /// For each tile of `area`, the side of the largest unit that has room on a roadway there, up to `side_`.
    [[nodiscard]] Result<Layer<std::uint8_t>> room_on(const DeckShape& shape, Rect area) const {
        Layer<std::uint8_t> room;
        ELEVATION_TRY(assign(room, Layer<std::uint8_t>::create(area.size(), 0, allocator_)));
        shape.for_tiles([&](const RoadStation&, const RoadStation&, Tile tile) {
            if (area.contains(tile)) {
                room[{tile.x - area.x0, tile.y - area.y0}] = 1;
            }
        });
        for (std::int32_t y = area.size().height - 2; y >= 0; --y) {
            for (std::int32_t x = area.size().width - 2; x >= 0; --x) {
                const std::int32_t beyond = smaller(smaller(room[{x + 1, y}], room[{x, y + 1}]), room[{x + 1, y + 1}]);
                room[{x, y}] = static_cast<std::uint8_t>(room[{x, y}] * smaller(beyond + 1, side_));
            }
        }
        return room;
    }

    const RoadNetwork& roads_;
    std::int32_t side_;
    double apron_;
    Allocator allocator_;
    Buffer<Link> links_;
};

} // namespace detail::inline ELEVATION_ISA::network

ELEVATION_API Result<Deck> make_road_deck(const RoadNetwork& network, std::size_t structure, std::int32_t side,
                                          Allocator allocator) {
    using namespace detail::network;
    ELEVATION_TRY(detail::require_in_range("side", side, 1, max_footprint));
    if (structure >= network.structures().size()) {
        return Error{ErrorCode::not_found, "there is no structure ", structure, ": the network has ",
                     network.structures().size()};
    }
    const DeckShape shape = DeckShape::of(network, network.structures()[structure], apron_for(network, side));
    Rect area{};
    double first_height = 0;
    shape.for_tiles([&](const RoadStation& from, const RoadStation&, Tile tile) {
        first_height = area.empty() ? from.height : first_height;
        area = area.joined(Rect::at(tile));
    });
    Deck deck;
    deck.origin = {area.x0, area.y0};
    Map& map = deck.map;
    map.size = area.size();
    map.cell_size = network.cell_size();
    map.smooth_scale = static_cast<float>(1 / network.cell_size());
    CornerLayer<float> gaps; // From each corner to the nearest leg so far.
    ELEVATION_TRY(assign(gaps, CornerLayer<float>::create(map.size.corners(), static_cast<float>(endless), allocator)));
    ELEVATION_TRY(assign(map.smooth,
                         CornerLayer<float>::create(map.size.corners(), static_cast<float>(first_height), allocator)));
    ELEVATION_TRY(assign(map.holes, Layer<std::uint8_t>::create(map.size, 1, allocator)));
    ELEVATION_TRY(assign(map.blocked, Layer<std::uint8_t>::create(map.size, blocked_by::hole, allocator)));
    shape.for_tiles([&](const RoadStation& from, const RoadStation& to, Tile tile) {
        map.holes[{tile.x - area.x0, tile.y - area.y0}] = 0;
        map.blocked[{tile.x - area.x0, tile.y - area.y0}] = 0;
        for_samples(Rect::at(tile, {2, 2}), [&](Tile at) {
            const Corner corner{at.x - area.x0, at.y - area.y0};
            if (const auto gap = static_cast<float>(distance_to_segment(from.at, to.at, point_of(at)));
                gap < gaps[corner]) {
                // The leg's own plane, carried on past its ends, since a tile may be longer than a leg.
                const Point2 left = left_of(from.at, to.at);
                const double along = (at.x - from.at.x) * left.y - (at.y - from.at.y) * left.x;
                const double share = along * network.cell_size() / (to.distance - from.distance);
                gaps[corner] = gap;
                map.smooth[corner] = static_cast<float>(blend(from.height, to.height, share));
            }
        });
    });
    return deck;
}

ELEVATION_API Result<Buffer<Link>> make_road_links(const RoadNetwork& network, std::int32_t side, Allocator allocator) {
    using namespace detail::network;
    ELEVATION_TRY(detail::require_in_range("side", side, 1, max_footprint));
    const std::span<const RoadStructure> structures = network.structures();
    if (structures.size() > std::size_t{max_decks}) {
        return Error{ErrorCode::too_large, structures.size(), " bridges and tunnels are over the limit of ", max_decks,
                     " decks"};
    }
    Landings landings{network, side, allocator};
    const auto join = [&](std::uint32_t road, std::uint32_t station, std::int32_t deck) {
        return landings.join(floor_under(network, road, station), road, station, deck);
    };
    for (std::size_t i = 0; i < structures.size(); ++i) {
        ELEVATION_TRY(join(structures[i].road, structures[i].first, static_cast<std::int32_t>(i) + 1));
        ELEVATION_TRY(join(structures[i].road, structures[i].last, static_cast<std::int32_t>(i) + 1));
    }
    for (const RoadCrossing& crossing : network.crossings()) {
        if (const std::int32_t deck = floor_under(network, crossing.other_road, crossing.other_station);
            crossing.is_junction() && deck != 0) {
            ELEVATION_TRY(join(crossing.road, crossing.station, deck));
        } else if (const std::int32_t own = floor_under(network, crossing.road, crossing.station);
                   crossing.is_junction() && own != 0) {
            ELEVATION_TRY(join(crossing.other_road, crossing.other_station, own));
        }
    }
    return landings.finish();
}

} // namespace elevation
