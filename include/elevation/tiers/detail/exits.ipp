#pragma once

#include <elevation/core/detail/dispatch.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/tiers/detail/exits_job.hpp>
#include <elevation/tiers/exits.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/tiers/kernels/exits.hpp>
#endif

namespace elevation {

ELEVATION_API Status bake_exits(const Tiers& tiers, Grid<std::uint8_t> out, Workspace& workspace, Rect area) {
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_grid("out", out, tiers.size));
    if (const Rect inside = area.clipped(Rect::of(tiers.size)); !inside.empty()) {
        detail::dispatch(workspace.backend(), detail::ExitsJob{tiers, out, inside});
    }
    return {};
}

ELEVATION_API std::size_t bake_exits_scratch_bytes(Size /*size*/) { return 0; }

} // namespace elevation
