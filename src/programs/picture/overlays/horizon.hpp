#pragma once

#include <elevation/world/horizon.hpp>

#include "picture/canvas.hpp"

namespace elevation::picture {

struct HorizonView {
    Point3 eye{};       ///< Over the point that the horizon was last streamed to.
    double bearing = 0; ///< In degrees clockwise from north,
    double pitch = 10;  ///< and down from level.
    Size size{960, 400};
    double haze_distance = 8192; ///< Where the ground has all but faded into the sky.
    bool shows_levels = false;   ///< Colours each level of detail, and every other patch darker.
};

/// Draws a horizon as an engine would, triangle by triangle. The sky shows through any crack.
[[nodiscard]] Result<Canvas> draw_horizon(const Horizon& horizon, const HorizonView& view);

} // namespace elevation::picture
