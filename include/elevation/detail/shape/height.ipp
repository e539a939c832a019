#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/shape/arguments.hpp>
#include <elevation/detail/shape/height_job.hpp>
#include <elevation/surface/height.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/shape/height_kernel.hpp>
#endif

namespace elevation {

ELEVATION_API Height height_at(const Surface& surface, Point2 point) { return detail::find_height(surface, point); }

ELEVATION_API Float3 normal_at(const Surface& surface, Point2 point) { return detail::find_normal(surface, point); }

ELEVATION_API Status heights_at(const Surface& surface, std::span<const Point2> points, std::span<Height> out,
                                Workspace& workspace) {
    ELEVATION_TRY(validate(surface));
    ELEVATION_TRY(detail::require_one_each(out.size(), "points", points.size()));
    detail::dispatch(workspace.backend(),
                     detail::HeightsJob{surface, points.data(), points.size(), out.data(), nullptr});
    return {};
}

ELEVATION_API Status normals_at(const Surface& surface, std::span<const Point2> points, std::span<Float3> out,
                                Workspace& workspace) {
    ELEVATION_TRY(validate(surface));
    ELEVATION_TRY(detail::require_one_each(out.size(), "points", points.size()));
    detail::dispatch(workspace.backend(),
                     detail::HeightsJob{surface, points.data(), points.size(), nullptr, out.data()});
    return {};
}

} // namespace elevation
