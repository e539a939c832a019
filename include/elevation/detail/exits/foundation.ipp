#pragma once

#include <elevation/tiers/foundation.hpp>

namespace elevation {

ELEVATION_API Foundation foundation_of(const Tiers& tiers, Rect footprint) {
    if (footprint.empty() || footprint.clipped(Rect::of(tiers.size)) != footprint) {
        return Foundation::off_map;
    }
    const std::uint8_t level = tiers.level_at({footprint.x0, footprint.y0});
    const Rect around = footprint.grown(1);
    bool uneven = false;
    bool by_ramp = false;
    bool unbuildable = false;
    for (std::int32_t y = around.y0; y < around.y1; ++y) {
        for (std::int32_t x = around.x0; x < around.x1; ++x) {
            const bool under = footprint.contains({x, y});
            if (under && !tiers.is_open({x, y})) {
                return Foundation::blocked;
            }
            uneven |= under && tiers.level_at({x, y}) != level;
            by_ramp |= tiers.is_ramp({x, y});
            unbuildable |= under && tiers.unbuildable.value_or({x, y}, 0) != 0;
        }
    }
    if (uneven || by_ramp) {
        return uneven ? Foundation::uneven : Foundation::by_ramp;
    }
    return unbuildable ? Foundation::unbuildable : Foundation::firm;
}

} // namespace elevation
