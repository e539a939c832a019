#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/exits/exits_job.hpp>
#include <elevation/tiers/exits.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/exits/exits_kernel.hpp>
#endif

namespace elevation {

ELEVATION_API Status bake_exits(const Tiers& tiers, Grid<std::uint8_t> out, Workspace& workspace, Rect area) {
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_tier_output("out", out, tiers));
    if (const Rect inside = area.clipped(Rect::of(tiers.size)); !inside.empty()) {
        detail::Scratch scratch{workspace};
        std::uint8_t* const rows =
            scratch.take<std::uint8_t>(detail::exits_scratch_rows * detail::exits_scratch_pitch(inside.size().width));
        ELEVATION_TRY(scratch.status());
        detail::dispatch(workspace.backend(), detail::ExitsJob{tiers, out, inside, rows});
    }
    return {};
}

ELEVATION_API std::size_t bake_exits_scratch_bytes(Size size) {
    return detail::Scratch::bytes_for<std::uint8_t>(detail::exits_scratch_rows *
                                                    detail::exits_scratch_pitch(size.width));
}

ELEVATION_API Result<Rect> update_exits(const Tiers& tiers, Rect dirty, Grid<std::uint8_t> out, Workspace& workspace) {
    const Rect area = dirty.grown(1).clipped(Rect::of(tiers.size));
    ELEVATION_TRY(bake_exits(tiers, out, workspace, area));
    return area;
}

} // namespace elevation
