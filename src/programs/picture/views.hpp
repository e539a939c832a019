#pragma once

#include "picture/landscape.hpp"

namespace elevation::picture {

using Progress = std::function<void(double)>;

/// As a 2D game would draw it, from hillshade and cliff lips.
[[nodiscard]] Canvas view_from_above(const Landscape& landscape, double pixels_per_tile, const Progress& progress);

/// By picking: four rays a pixel, and one from each hit towards the sun.
[[nodiscard]] Result<Canvas> view_in_perspective(const Landscape& landscape, const Camera& camera, Workspace& workspace,
                                                 const Progress& progress);

} // namespace elevation::picture
