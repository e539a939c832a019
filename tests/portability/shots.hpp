#pragma once

// The hash of heights, impacts and arcs, over slabs and over quantised rolling ground.

#include "lockstep.hpp"

namespace elevation::test {

inline void add_shots(const ShotGround& ground, Fingerprint& print) {
    Dice random{4};
    const auto above = [&](std::int32_t x, std::int32_t y) {
        return FinePoint{x, y, ground_height_256ths(ground, x, y).value_or(0) + random.below(300)};
    };
    for (std::int32_t i = 0; i < 1500; ++i) {
        const std::int32_t grain = i % 3 == 0 ? 128 : 1; // Coarse shots run along edges and through corners.
        const std::int32_t x = random.below(ground.tiers.size.width * 256 / grain) * grain;
        const std::int32_t y = random.below(ground.tiers.size.height * 256 / grain) * grain;
        const std::int32_t east = random.between(-4096 / grain, 4096 / grain) * grain;
        const std::int32_t north = random.between(-4096 / grain, 4096 / grain) * grain;
        const Shot shot{above(x, y), above(x + east, y + north), i % 2 * random.below(400)};
        const Impact impact = first_impact(ground, shot);
        for (const std::int32_t number :
             {static_cast<std::int32_t>(impact.kind), impact.point.x_256ths, impact.point.y_256ths,
              impact.point.z_256ths, impact.tile.x, impact.tile.y, impact.step, impact.steps, impact.normal_x,
              impact.normal_y, lowest_arc_256ths(ground, shot.from, shot.to).value_or(-1)}) {
            print.add(static_cast<std::uint32_t>(number));
        }
    }
}

inline Result<std::uint64_t> hash_shots(Workspace& workspace) {
    Result<Map> map = battlefield(workspace);
    ELEVATION_TRY(map);
    map->tier_height = 0.75F;
    Result<CornerLayer<std::int32_t>> smooth = CornerLayer<std::int32_t>::create(map->size.corners());
    ELEVATION_TRY(smooth);
    ELEVATION_TRY(quantise_smooth(map->surface(), *smooth));
    const Result<ShotGround> rolling = shot_ground_of(map->surface(), *smooth);
    ELEVATION_TRY(rolling);
    Fingerprint print;
    add_shots({map->tiers()}, print);
    add_shots(*rolling, print);
    return print.value;
}

/// It never changes, as those of `pins` do not.
inline constexpr Pin shots_pin{"shots", hash_shots, 0x7D9BA53989AB2D16U};

} // namespace elevation::test
