#pragma once

#include <elevation/core/geometry.hpp>
#include <elevation/core/grid.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/detail/grid/triangle.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// A field between its corners, over triangles split like the ground's, and level beyond its edge.
/// 0 if the field is absent or the point is not finite.
inline double field_at(CornerGrid<const float> field, Point2 point) {
    if (field.empty() || !all_finite(point.x, point.y)) {
        return 0;
    }
    const double x = clamped<double>(point.x, 0, field.width() - 1);
    const double y = clamped<double>(point.y, 0, field.height() - 1);
    const std::int32_t column = smaller(static_cast<std::int32_t>(x), field.width() - 2);
    const std::int32_t row = smaller(static_cast<std::int32_t>(y), field.height() - 2);
    return split_height(field, Corner{column, row}, x - column, y - row);
}

} // namespace elevation::detail::inline ELEVATION_ISA
