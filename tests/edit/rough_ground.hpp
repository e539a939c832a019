#pragma once

#include <elevation/edit/sculpt.hpp>

#include "support/maps.hpp"

namespace elevation::test {

inline double between(Random& random, double low, double high) {
    return low + (high - low) * random.below(1 << 20) / (1 << 20);
}

/// Heights at random from −4 to 4, centres that stray from the mean of their corners, and empty holes and blocking.
inline Map rough_ground(std::uint64_t seed, Size size) {
    Random random{seed};
    Map map;
    map.size = size;
    map.smooth = must(CornerLayer<float>::create(size.corners()));
    map.centres = must(Layer<float>::create(size));
    map.holes = must(Layer<std::uint8_t>::create(size));
    map.blocked = must(Layer<std::uint8_t>::create(size));
    for (const std::span<float> heights : {map.smooth.cells(), map.centres.cells()}) {
        for (float& height : heights) {
            height = static_cast<float>(between(random, -4, 4));
        }
    }
    return map;
}

/// Any tool, somewhere in `area`.
inline Brush random_brush(Random& random, Rect area, double largest_radius) {
    Brush brush{.tool = static_cast<BrushTool>(random.below(8))};
    brush.centre = {between(random, area.x0, area.x1), between(random, area.y0, area.y1)};
    brush.radius = between(random, 0.3, largest_radius);
    brush.softness = random.below(4) == 0 ? 0 : between(random, 0.2, 1);
    brush.speed = between(random, 0, 3);
    brush.rate = 3 - brush.speed;
    brush.seconds = 0.5;
    brush.seed = random.next();
    brush.feature_size = between(random, 1, 9);
    if (brush.tool == BrushTool::pinch || random.below(2) == 0) {
        brush.height = static_cast<float>(between(random, -9, 9));
    }
    return brush;
}

/// Empty if the layers that edits change hold the same bits.
inline std::string difference(const Map& actual, const Map& expected) {
    return difference(actual.smooth.grid(), expected.smooth.grid()) +
           difference(actual.centres.grid(), expected.centres.grid()) +
           difference(actual.holes.grid(), expected.holes.grid()) +
           difference(actual.blocked.grid(), expected.blocked.grid()) +
           difference(actual.level.grid(), expected.level.grid()) +
           difference(actual.ramp.grid(), expected.ramp.grid()) +
           difference(actual.sight_blockers.grid(), expected.sight_blockers.grid()) +
           difference(actual.unbuildable.grid(), expected.unbuildable.grid()) +
           difference(actual.water_depth_256ths.grid(), expected.water_depth_256ths.grid());
}

} // namespace elevation::test
