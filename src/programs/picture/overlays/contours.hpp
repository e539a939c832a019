#pragma once

#include <elevation/core/samples.hpp>

#include "picture/map_picture.hpp"

namespace elevation::picture {

/// The smallest of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `least`, which is above 0.
[[nodiscard]] double round_step(double least);

struct ContourStyle {
    std::optional<double> interval{}; ///< None: a round number that keeps the lines apart.
    Rect area = everywhere;           ///< The tiles that the picture shows.
};

/// Draws the contours of `heights`, every fifth heavier and labelled with its height. Returns their key for a legend.
[[nodiscard]] Result<LegendEntry> draw_contours(MapPicture& picture, CornerGrid<const float> heights,
                                                Workspace& workspace, const ContourStyle& style = {});

} // namespace elevation::picture
