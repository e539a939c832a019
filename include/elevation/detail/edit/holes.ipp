#pragma once

#include <elevation/edit/holes.hpp>

namespace elevation {
namespace detail {

ELEVATION_API Status require_holes(const EditableGround& ground) {
    if (ground.holes.empty()) {
        return Error{ErrorCode::size_mismatch, "holes is absent: give the ground a layer of ", ground.tiles(),
                     " zeros, as add_layers does for `holes`"};
    }
    return {};
}

inline namespace ELEVATION_ISA {

inline Result<Rect> edit_holes(const EditableGround& ground, Rect area, bool open, History* history) {
    ELEVATION_TRY(require_grids(ground));
    ELEVATION_TRY(require_holes(ground));
    const Rect tiles = area.clipped(Rect::of(ground.holes.size()));
    if (history != nullptr) {
        ELEVATION_TRY(history->remember(ground, tiles, {.blocked = true, .holes = true}));
    }
    set_holes(ground, tiles, open);
    return tiles;
}

} // namespace ELEVATION_ISA
} // namespace detail

ELEVATION_API Result<Rect> punch_holes(const EditableGround& ground, Rect area, History* history) {
    return detail::edit_holes(ground, area, true, history);
}

ELEVATION_API Result<Rect> repair_holes(const EditableGround& ground, Rect area, History* history) {
    return detail::edit_holes(ground, area, false, history);
}

} // namespace elevation
