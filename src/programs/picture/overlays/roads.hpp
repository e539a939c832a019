#pragma once

#include <elevation/city/network.hpp>

#include "picture/map_picture.hpp"

namespace elevation::picture {

/// Between two stations, a bridge or a tunnel runs right up to the ground.
[[nodiscard]] Colour colour_of_leg(const RoadStation& from, const RoadStation& to);

/// Draws the roads, with their junctions and culverts, and returns a legend of what there is.
[[nodiscard]] std::vector<LegendEntry> draw_roads(MapPicture& picture, const RoadNetwork& network);

} // namespace elevation::picture
