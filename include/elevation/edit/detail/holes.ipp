#pragma once

#include <elevation/edit/holes.hpp>

namespace elevation {
namespace detail {

ELEVATION_API Status require_holes(const EditableGround& ground) {
    if (ground.holes.empty()) {
        return Error{ErrorCode::size_mismatch, "holes is absent: give the ground a layer of ", ground.heights.tiles(),
                     " zeros first"};
    }
    return {};
}

inline namespace ELEVATION_ISA {

inline Result<Rect> set_holes(const EditableGround& ground, Rect area, bool open, History* history) {
    ELEVATION_TRY(validate(ground));
    ELEVATION_TRY(require_holes(ground));
    const Rect tiles = area.clipped(Rect::of(ground.holes.size()));
    if (history != nullptr) {
        ELEVATION_TRY(history->remember(ground, tiles));
    }
    for (std::int32_t y = tiles.y0; y < tiles.y1; ++y) {
        for (std::int32_t x = tiles.x0; x < tiles.x1; ++x) {
            set_hole(ground, {x, y}, open);
        }
    }
    return tiles;
}

} // namespace ELEVATION_ISA
} // namespace detail

ELEVATION_API Result<Rect> punch_holes(const EditableGround& ground, Rect area, History* history) {
    return detail::set_holes(ground, area, true, history);
}

ELEVATION_API Result<Rect> repair_holes(const EditableGround& ground, Rect area, History* history) {
    return detail::set_holes(ground, area, false, history);
}

} // namespace elevation
