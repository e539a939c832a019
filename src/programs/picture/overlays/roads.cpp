#include "picture/overlays/roads.hpp"

namespace elevation::picture {
namespace {

constexpr std::array<Colour, 4> roadway_colours{ink, rgb(0xD9480F), rgb(0x9C36B5), rgb(0xF783AC)};
constexpr std::array<const char*, 4> roadway_names{"road", "bridge", "bored tunnel", "covered tunnel"};
constexpr Colour culvert_blue = rgb(0x2F7FD0);

std::size_t roadway_of_leg(const RoadStation& from, const RoadStation& to) {
    return static_cast<std::size_t>(std::max(from.kind, to.kind));
}

} // namespace

Colour colour_of_leg(const RoadStation& from, const RoadStation& to) {
    return roadway_colours[roadway_of_leg(from, to)];
}

std::vector<LegendEntry> draw_roads(MapPicture& picture, const RoadNetwork& network) {
    std::array<bool, 4> is_drawn{};
    // Tunnels lie under the ground's roads, and bridges over them.
    for (const Roadway kind : {Roadway::bored_tunnel, Roadway::covered_tunnel, Roadway::ground, Roadway::bridge}) {
        const auto roadway = static_cast<std::size_t>(kind);
        for (std::size_t road = 0; road < network.roads().size(); ++road) {
            const std::span<const RoadStation> stations = network.stations_of(road);
            std::vector<Point2> stretch;
            for (std::size_t i = 0; i < stations.size(); ++i) {
                stretch.push_back(stations[i].at);
                if (i + 1 < stations.size() && roadway_of_leg(stations[i], stations[i + 1]) == roadway) {
                    continue;
                }
                if (stretch.size() > 1) {
                    picture.line(stretch, roadway_colours[roadway], 1 + network.roads()[road].standard.width / 7);
                    is_drawn[roadway] = true;
                }
                stretch.clear();
            }
        }
    }
    std::vector<LegendEntry> legend;
    for (std::size_t roadway = 0; roadway < is_drawn.size(); ++roadway) {
        if (is_drawn[roadway]) {
            legend.push_back({roadway_colours[roadway], roadway_names[roadway]});
        }
    }
    for (const RoadCulvert& culvert : network.culverts()) {
        const Waterwork& pipe = culvert.pipe;
        picture.marker({(pipe.at.x + pipe.to.x) / 2.0, (pipe.at.y + pipe.to.y) / 2.0}, culvert_blue, {}, 2.5);
    }
    if (!network.culverts().empty()) {
        legend.push_back({culvert_blue, "culvert"});
    }
    bool has_junction = false;
    for (const RoadCrossing& crossing : network.crossings()) {
        if (crossing.is_junction()) {
            picture.marker(network.stations_of(crossing.road)[crossing.station].at, white, {}, 2);
            has_junction = true;
        }
    }
    if (has_junction) {
        legend.push_back({white, "junction"});
    }
    return legend;
}

} // namespace elevation::picture
