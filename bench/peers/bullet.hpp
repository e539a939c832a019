#pragma once

#include <elevation/core/geometry.hpp>

#include "harness/contest.hpp"

namespace elevation::bench {

/// Bullet's heightfield over the corners of a surface, with its accelerator in chunks of 4; nothing without Bullet.
/// It has no walls, so its cliffs are slopes one tile wide. Each ray is cut to the map's range of heights beforehand.
/// The peer writes the distance along each ray, which has a length of one and points down, or infinity for a miss.
[[nodiscard]] std::vector<Peer> bullet_pickers(const Surface& surface, std::span<const Ray> rays,
                                               std::span<float> distances);

} // namespace elevation::bench
