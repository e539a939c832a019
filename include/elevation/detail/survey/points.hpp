#pragma once

// Points and segments on the map, and the ground under them.

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/grid/triangle.hpp>
#include <elevation/detail/survey/requirements.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

[[nodiscard]] inline double squared_distance(Point2 a, Point2 b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

[[nodiscard]] inline double distance_between(Point2 a, Point2 b) { return std::sqrt(squared_distance(a, b)); }

[[nodiscard]] inline Point2 part_way(Point2 from, Point2 to, double share) {
    return {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

/// How far along a segment, from 0 to 1, it comes closest to `point`.
[[nodiscard]] inline double closest_share(Point2 from, Point2 to, Point2 point) {
    const double length = squared_distance(from, to);
    const double along = (point.x - from.x) * (to.x - from.x) + (point.y - from.y) * (to.y - from.y);
    return length > 0 ? clamped(along / length, 0.0, 1.0) : 0;
}

[[nodiscard]] inline double distance_to_segment(Point2 from, Point2 to, Point2 point) {
    return distance_between(point, part_way(from, to, closest_share(from, to, point)));
}

/// The whole number at or below `value`, held to a range that leaves room to add a map's side to it.
[[nodiscard]] inline std::int32_t floor_of(double value) {
    return static_cast<std::int32_t>(std::floor(clamped(value, -1e9, 1e9)));
}

/// The columns and rows of the samples within `reach` tiles of the box that `a` and `b` span.
template <class T>
[[nodiscard]] Rect samples_around(Samples<T> samples, Point2 a, Point2 b, double reach) {
    const double inset = samples.position(0, 0).x;
    return Rect{-floor_of(reach + inset - smaller(a.x, b.x)), -floor_of(reach + inset - smaller(a.y, b.y)),
                floor_of(larger(a.x, b.x) - inset + reach) + 1, floor_of(larger(a.y, b.y) - inset + reach) + 1}
        .clipped(Rect::of(samples.size()));
}

[[nodiscard]] inline bool is_on_map(Size tiles, Point2 point) {
    return all_finite(point.x, point.y) && point.x >= 0 && point.y >= 0 && point.x <= tiles.width &&
           point.y <= tiles.height;
}

/// `name` and `index` say which point it is, as "point 3 of outline".
[[nodiscard]] inline Status require_on_map(const char* name, std::size_t index, Point2 point, Size tiles) {
    if (!is_on_map(tiles, point)) {
        return Error{ErrorCode::invalid_argument, "point ", index,   " of ", name, " is (", point.x, ", ", point.y,
                     "), off the map of ",        tiles,    " tiles"};
    }
    return {};
}

/// The square between four samples, and a point's place in it.
struct CellPoint {
    Tile cell;
    double east;  ///< 0..1.
    double north; ///< 0..1.
};

[[nodiscard]] inline bool cell_has_ground(Grid<const float> heights, Tile cell) {
    const Tile opposite{cell.x + 1, cell.y + 1};
    return heights.contains(cell) && heights.contains(opposite) &&
           all_finite(heights[cell], heights[opposite], heights[{opposite.x, cell.y}], heights[{cell.x, opposite.y}]);
}

/// A cell with ground that holds `point`, if only on its rim. Beyond the outermost tile centres the ground is level.
[[nodiscard]] inline std::optional<CellPoint> locate(Samples<const float> heights, Point2 point) {
    constexpr double slack = 1e-9;
    if (!is_on_map(heights.tiles(), point)) {
        return {};
    }
    const double x = clamped<double>(point.x - heights.position(0, 0).x, 0, heights.size().width - 1);
    const double y = clamped<double>(point.y - heights.position(0, 0).y, 0, heights.size().height - 1);
    for (std::int32_t row = floor_of(y + slack); row >= floor_of(y - slack); --row) {
        for (std::int32_t column = floor_of(x + slack); column >= floor_of(x - slack); --column) {
            if (cell_has_ground(heights.cells(), {column, row})) {
                return CellPoint{{column, row}, clamped(x - column, 0.0, 1.0), clamped(y - row, 0.0, 1.0)};
            }
        }
    }
    return {};
}

/// The height on the triangles that are drawn: each cell is split from south-west to north-east.
[[nodiscard]] inline std::optional<double> ground_at(Samples<const float> heights, Point2 point) {
    const std::optional<CellPoint> place = locate(heights, point);
    if (!place) {
        return {};
    }
    return split_height(heights.cells(), place->cell, place->east, place->north);
}

/// Points closer than this many tiles are one, or rounding would set the grade between them.
inline constexpr double station_gap = 1e-6;

/// The share of the way from `from` to `to` at which a coordinate is next whole, after `share`; 1 if it never is.
[[nodiscard]] inline double next_whole(double from, double to, double share) {
    if (magnitude(to - from) < station_gap) {
        return 1;
    }
    const double here = from + share * (to - from);
    const double whole = to > from ? std::floor(here + 1e-9) + 1 : std::ceil(here - 1e-9) - 1;
    return smaller((whole - from) / (to - from), 1.0);
}

} // namespace elevation::detail::inline ELEVATION_ISA::survey
