#pragma once

#include <elevation/city/road_decks.hpp>

#include <elevation/detail/network/corridor.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::network {

/// The roadway of one structure.
class DeckShape {
public:
    DeckShape(const RoadNetwork& roads, const RoadStructure& structure)
        : stations_(roads.stations_of(structure.road).subspan(structure.first, structure.last - structure.first + 1)),
          tiles_(roads.size()), half_width_(roads.roads()[structure.road].standard.width / 2 / roads.cell_size()) {}

    /// Visits `(from, to, tile)` for the tiles of each leg.
    template <class Visit>
    void for_tiles(const Visit& visit) const {
        for (std::size_t leg = 0; leg + 1 < stations_.size(); ++leg) {
            for_tiles_under(tiles_, stations_[leg].at, stations_[leg + 1].at, half_width_,
                            [&](Tile tile) { visit(stations_[leg], stations_[leg + 1], tile); });
        }
    }

    /// The same for the legs within reach of a point.
    template <class Visit>
    void for_tiles_near(Point2 point, double reach, const Visit& visit) const {
        for (std::size_t leg = 0; leg + 1 < stations_.size(); ++leg) {
            if (distance_to_segment(stations_[leg].at, stations_[leg + 1].at, point) <= reach + half_width_) {
                for_tiles_under(tiles_, stations_[leg].at, stations_[leg + 1].at, half_width_, visit);
            }
        }
    }

private:
    std::span<const RoadStation> stations_;
    Size tiles_;
    double half_width_; ///< In tiles.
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
    Landings(const RoadNetwork& roads, Allocator allocator)
        : roads_(roads), links_(allocator), own_(allocator), others_(allocator) {}

    /// Links the tiles of one floor that lie across a road at a station to those of another floor beside them.
    Status join(std::int32_t floor, std::uint32_t road, std::uint32_t station, std::int32_t other_floor) {
        if (floor == other_floor) {
            return {};
        }
        const Point2 at = roads_.stations_of(road)[station].at;
        const double half_width = roads_.roads()[road].standard.width / 2 / roads_.cell_size();
        Status status;
        own_.clear();
        others_.clear();
        for_tiles_under(roads_.size(), at, at, half_width,
                        [&](Tile tile) { keep_failure(status, own_.push_back(tile)); });
        const auto add_other = [&](Tile tile) { keep_failure(status, others_.push_back(tile)); };
        DeckShape{roads_, roads_.structures()[static_cast<std::size_t>(other_floor) - 1]}.for_tiles_near(
            at, half_width + 2, add_other);
        for (const Tile own : own_) {
            for (const Tile other : others_) {
                if (magnitude(own.x - other.x) + magnitude(own.y - other.y) == 1) {
                    keep_failure(status, links_.push_back(
                                             {{own, floor}, {other, other_floor}, straight_cost, link_kind::landing}));
                    keep_failure(status, links_.push_back(
                                             {{other, other_floor}, {own, floor}, straight_cost, link_kind::landing}));
                }
            }
        }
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
    const RoadNetwork& roads_;
    Buffer<Link> links_;
    Buffer<Tile> own_;
    Buffer<Tile> others_;
};

} // namespace detail::inline ELEVATION_ISA::network

ELEVATION_API Result<Deck> make_road_deck(const RoadNetwork& network, std::size_t structure, Allocator allocator) {
    using namespace detail::network;
    if (structure >= network.structures().size()) {
        return Error{ErrorCode::not_found, "there is no structure ", structure, ": the network has ",
                     network.structures().size()};
    }
    const DeckShape shape{network, network.structures()[structure]};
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

ELEVATION_API Result<Buffer<Link>> make_road_links(const RoadNetwork& network, Allocator allocator) {
    using namespace detail::network;
    const std::span<const RoadStructure> structures = network.structures();
    if (structures.size() > std::size_t{max_decks}) {
        return Error{ErrorCode::too_large, structures.size(), " bridges and tunnels are over the limit of ", max_decks,
                     " decks"};
    }
    Landings landings{network, allocator};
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
