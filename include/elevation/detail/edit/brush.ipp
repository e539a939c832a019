#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/edit/brush.hpp>

namespace elevation {

ELEVATION_API Status validate(const Brush& brush) {
    ELEVATION_TRY(detail::require_in_range("tool", static_cast<std::int64_t>(brush.tool), 0,
                                           static_cast<std::int64_t>(BrushTool::repair)));
    ELEVATION_TRY(detail::require_finite("centre.x", brush.centre.x));
    ELEVATION_TRY(detail::require_finite("centre.y", brush.centre.y));
    ELEVATION_TRY(detail::require_between("radius", brush.radius, 0.001, max_brush_radius));
    ELEVATION_TRY(detail::require_between("softness", brush.softness, 0, 1));
    ELEVATION_TRY(detail::require_between("speed", brush.speed, 0, 1e9));
    ELEVATION_TRY(detail::require_between("rate", brush.rate, 0, 1e9));
    ELEVATION_TRY(detail::require_between("seconds", brush.seconds, 0, 1e9));
    ELEVATION_TRY(detail::require_between("feature_size", brush.feature_size, 1, 1e6));
    const std::span<const Point2> outline = brush.within.outline;
    if (!outline.empty() && (outline.size() < 3 || outline.size() > max_confines_points)) {
        return Error{ErrorCode::invalid_argument, "within.outline has ", outline.size(),
                     " points, and must have from 3 to ", max_confines_points};
    }
    for (std::size_t i = 0; i < outline.size(); ++i) {
        if (const Point2 point = outline[i];
            is_missing(point.x) || is_missing(point.y) ||
            detail::larger(detail::magnitude(point.x), detail::magnitude(point.y)) > 1e9) {
            return Error{ErrorCode::invalid_argument,
                         "point ",
                         i,
                         " of within.outline is (",
                         point.x,
                         ", ",
                         point.y,
                         "), and must be within 1e9 tiles of the origin"};
        }
    }
    if (brush.tool == BrushTool::pinch && !brush.height) {
        return Error{ErrorCode::invalid_argument, "height is absent, and a pinch needs one to drag the ground to"};
    }
    return detail::require_finite("height", brush.height.value_or(0.0F));
}

} // namespace elevation
