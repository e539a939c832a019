#pragma once

#include <elevation/generate/altitude.hpp>

namespace elevation {

/// Where a rigid prop goes: straight up from its place on the relief, by the offset under its pivot.
[[nodiscard]] inline Point3 place_prop(const Altitude& altitude, Point3 pivot) {
    return {pivot.x, pivot.y, pivot.z + altitude.offset_at({pivot.x, pivot.y})};
}

/// A plane that is nowhere vertical.
struct Incline {
    Point3 through{};
    double rise_east = 0; ///< Per tile.
    double rise_north = 0;

    [[nodiscard]] constexpr double height_at(Point2 point) const {
        return through.z + rise_east * (point.x - through.x) + rise_north * (point.y - through.y);
    }
};

/// The plane for a patch of grass that lay level at `pivot` on the relief, and covers a square `width` tiles across
/// (from 0 to 256). It tilts with the altitude, and sinks just so far that no blade floats.
[[nodiscard]] ELEVATION_API Result<Incline> place_grass(const Altitude& altitude, Point3 pivot, double width);

/// The deck of a rigid bridge between two landings on the relief. It meets each where the altitude has moved it, runs
/// straight whatever lies under it, and is level from side to side. The landings must lie apart on the map.
///
/// It only says where to draw a prop. It changes no map, so no unit can cross the deck or pass under it.
[[nodiscard]] ELEVATION_API Result<Incline> place_bridge(const Altitude& altitude, Point3 landing,
                                                         Point3 other_landing);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/altitude/placing.ipp>
#endif
