#pragma once

#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/survey/requirements.hpp>
#include <elevation/detail/survey/slope_job.hpp>
#include <elevation/survey/slope.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/survey/slope_kernel.hpp>
#endif

namespace elevation {

ELEVATION_API Status measure_slope(Samples<const float> heights, double cell_size, Samples<float> out,
                                   Workspace& workspace, Rect area) {
    ELEVATION_TRY(detail::survey::require_ground(heights, cell_size));
    ELEVATION_TRY(detail::survey::require_separate_output(out, heights));
    if (const Rect inside = detail::survey::samples_owned_by(area, heights); !inside.empty()) {
        const auto scale = static_cast<float>(100 / (8 * cell_size));
        detail::dispatch(workspace.backend(), detail::SlopeJob{heights.cells(), out.cells(), inside, scale});
    }
    return {};
}

ELEVATION_API Result<Rect> update_slope(Samples<const float> heights, double cell_size, Rect dirty, Samples<float> out,
                                        Workspace& workspace) {
    const Rect area = dirty.grown(2).clipped(Rect::of(heights.tiles()));
    ELEVATION_TRY(measure_slope(heights, cell_size, out, workspace, area));
    return area;
}

ELEVATION_API const char* name_of(SlopeClass kind) {
    switch (kind) {
    case SlopeClass::flat: return "flat";
    case SlopeClass::moderate: return "moderate";
    case SlopeClass::challenging: return "challenging";
    case SlopeClass::severe: return "severe";
    default: return "missing";
    }
}

} // namespace elevation
