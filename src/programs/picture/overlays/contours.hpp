#pragma once

#include <elevation/core/samples.hpp>

#include "picture/map_picture.hpp"

namespace elevation::picture {

struct ContourStyle {
    std::optional<double> interval{}; ///< None: a round number that keeps the lines apart.
    Rect area = everywhere;           ///< The tiles that the picture shows.
};

/// Draws the contours of `heights`, every fifth heavier and labelled with its height. Returns their key for a legend.
[[nodiscard]] Result<LegendEntry> draw_contours(MapPicture& picture, CornerGrid<const float> heights,
                                                Workspace& workspace, const ContourStyle& style = {});

} // namespace elevation::picture
