#pragma once

#include <elevation/move/mover.hpp>

#include "picture/map_picture.hpp"

namespace elevation::picture {

/// Draws a route through the middle of its unit, from a small disc to a large one. A link is a thin line between dots.
void draw_route(MapPicture& picture, const Mover& mover, std::span<const Place> route, Colour paint);

} // namespace elevation::picture
