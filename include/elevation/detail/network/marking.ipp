#pragma once

#include <elevation/city/network.hpp>

#include <elevation/detail/network/legs.hpp>

namespace elevation {

ELEVATION_API Status mark_roads(const RoadNetwork& network, Grid<std::uint8_t> out) {
    using namespace detail::network;
    ELEVATION_TRY(detail::require_made("RoadNetwork", network.size()));
    ELEVATION_TRY(detail::require_grid("out", out, network.size()));
    out.fill(0);
    for (std::size_t road = 0; road < network.roads().size(); ++road) {
        const std::span<const RoadStation> stations = network.stations_of(road);
        const double half_width = network.roads()[road].standard.width / 2 / network.cell_size();
        for (std::size_t leg = 0; leg + 1 < stations.size(); ++leg) {
            if (!is_tunnel(stations[leg].kind) || !is_tunnel(stations[leg + 1].kind)) {
                for_tiles_covered(network.size(), stations[leg].at, stations[leg + 1].at, half_width,
                                  [&](Tile tile) { out[tile] = 1; });
            }
        }
    }
    return {};
}

} // namespace elevation
