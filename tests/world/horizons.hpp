#pragma once

#include <elevation/world/hills.hpp>
#include <elevation/world/horizon.hpp>

#include "world/worlds.hpp"

namespace elevation::test {

/// Small patches and little detail, so that a few pages span many levels.
inline constexpr HorizonOptions short_view{.distance = 900, .patch_quads = 8, .detail_distance = 40};

inline std::vector<HorizonPatch> patches_of(const Horizon& horizon, const Frustum& frustum = {}) {
    std::vector<HorizonPatch> patches(horizon.max_patches());
    patches.resize(must(horizon.select(frustum, patches)));
    return patches;
}

/// The height that is drawn at a point, or NaN.
inline float drawn_height(const Horizon& horizon, Point2 point) {
    const Picked picked = horizon.pick({{point.x, point.y, 1000}, {0, 0, -1}});
    return picked ? static_cast<float>(picked->point.z) : missing_height;
}

} // namespace elevation::test
