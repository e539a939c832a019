#pragma once

#include <elevation/tactics/areas.hpp>

#include "picture/map_picture.hpp"

namespace elevation::picture {

inline constexpr Colour pass_colour = white;

/// A colour for each area, as far as may be unlike those of the areas that it leads to.
[[nodiscard]] std::vector<Colour> area_colours(const AreaGraph& graph);

/// Draws each pass from end to end, with its width in tiles if the picture has room for that.
void draw_passes(MapPicture& picture, const AreaGraph& graph);

} // namespace elevation::picture
