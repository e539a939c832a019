#pragma once

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/edit/brush_job.hpp>
#include <elevation/detail/edit/dab.hpp>
#include <elevation/edit/holes.hpp>
#include <elevation/edit/sculpt.hpp>

namespace elevation {

ELEVATION_API Result<Rect> sculpt(const EditableGround& ground, const Brush& brush, Workspace& workspace,
                                  History* history) {
    ELEVATION_TRY(detail::edits_holes(brush) ? detail::require_grids(ground) : validate(ground));
    ELEVATION_TRY(validate(brush));
    if (detail::edits_holes(brush)) {
        ELEVATION_TRY(detail::require_holes(ground));
    }
    const Rect tiles = detail::dab_tiles(brush, ground.heights.placement()).clipped(Rect::of(ground.tiles()));
    if (history != nullptr) {
        const EditableGround touched = detail::edits_holes(brush)
                                           ? EditableGround{ground.heights, {}, ground.holes, ground.blocked}
                                           : EditableGround{ground.heights, ground.centres};
        ELEVATION_TRY(history->remember(touched, tiles));
    }
    if (detail::edits_holes(brush)) {
        detail::apply_hole_dab(ground, {}, brush);
    } else {
        ELEVATION_TRY(detail::apply_height_dab(ground, {}, brush, workspace));
    }
    return tiles;
}

ELEVATION_API std::size_t sculpt_scratch_bytes(double radius) {
    const auto rows = static_cast<std::size_t>(detail::dab_side(radius));
    const std::size_t columns = rows + std::size_t{detail::brush_overhang};
    return 3 * detail::Scratch::bytes_for<float>(rows * columns) + detail::Scratch::bytes_for<float>(4 * columns) +
           detail::Scratch::bytes_for<std::int32_t>(columns);
}

} // namespace elevation
