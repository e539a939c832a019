#pragma once

#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/generate/placing.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::placing {

inline Status require_place(const char* name, Point3 point) {
    for (const double coordinate : {point.x, point.y, point.z}) {
        ELEVATION_TRY(require_between(name, coordinate, -1e9, 1e9));
    }
    return {};
}

/// How far a plane rises above the offsets over a rectangle, at most. Both are flat on each triangle, so that is at a
/// corner of a tile's part of the rectangle, or where its diagonal enters or leaves that part.
inline double greatest_gap(const Altitude& altitude, const Incline& plane, Point2 from, Point2 to) {
    double gap = 0;
    const auto measure = [&](Point2 at) { gap = larger(gap, plane.height_at(at) - altitude.offset_at(at)); };
    for (auto y = static_cast<std::int32_t>(std::floor(from.y)); y <= to.y; ++y) {
        for (auto x = static_cast<std::int32_t>(std::floor(from.x)); x <= to.x; ++x) {
            const Point2 low{larger(from.x - x, 0.0), larger(from.y - y, 0.0)};
            const Point2 high{smaller(to.x - x, 1.0), smaller(to.y - y, 1.0)};
            for (const Point2 corner : {low, high, Point2{low.x, high.y}, Point2{high.x, low.y}}) {
                measure({x + corner.x, y + corner.y});
            }
            const double enters = larger(low.x, low.y);
            const double leaves = smaller(high.x, high.y);
            if (enters <= leaves) {
                measure({x + enters, y + enters});
                measure({x + leaves, y + leaves});
            }
        }
    }
    return gap;
}

} // namespace detail::inline ELEVATION_ISA::placing

ELEVATION_API Result<Incline> place_grass(const Altitude& altitude, Point3 pivot, double width) {
    ELEVATION_TRY(detail::placing::require_place("pivot", pivot));
    ELEVATION_TRY(detail::require_between("width", width, 0, 256));
    const Point2 from{pivot.x - width / 2, pivot.y - width / 2};
    const Point2 to{pivot.x + width / 2, pivot.y + width / 2};
    Incline plane{.through = place_prop(altitude, {pivot.x, pivot.y, 0})};
    if (width > 1e-9) {
        const double north_east = altitude.offset_at(to) - altitude.offset_at(from);
        const double south_east = altitude.offset_at({to.x, from.y}) - altitude.offset_at({from.x, to.y});
        plane.rise_east = (north_east + south_east) / (2 * width);
        plane.rise_north = (north_east - south_east) / (2 * width);
    }
    plane.through.z += pivot.z - detail::placing::greatest_gap(altitude, plane, from, to);
    return plane;
}

ELEVATION_API Result<Incline> place_bridge(const Altitude& altitude, Point3 landing, Point3 other_landing) {
    ELEVATION_TRY(detail::placing::require_place("landing", landing));
    ELEVATION_TRY(detail::placing::require_place("other_landing", other_landing));
    const Point3 start = place_prop(altitude, landing);
    const Vector3 span = place_prop(altitude, other_landing) - start;
    const double squared = span.x * span.x + span.y * span.y;
    if (squared < 1e-12) {
        return Error{ErrorCode::invalid_argument, "both landings are at (", landing.x, ", ", landing.y, ")"};
    }
    return Incline{start, span.z * span.x / squared, span.z * span.y / squared};
}

} // namespace elevation
