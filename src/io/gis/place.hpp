#pragma once

// Where a map lies, and how large its tiles are there.

#include <elevation/core/geometry.hpp>
#include <elevation/core/map.hpp>

#include <string>

namespace elevation::detail {

/// The map's own system; or WGS 84 if it has none and lies in degrees; or else nothing.
[[nodiscard]] std::string system_of_map(const Map& map);

[[nodiscard]] inline std::string system_text(const Georeference& place) {
    return {place.system.begin(), place.system.end()};
}

/// A whole turn in the system's unit, such as 360. 0 unless it counts angles.
[[nodiscard]] double full_turn_of(const std::string& system);

/// For a writer, which cannot do without one.
[[nodiscard]] Status require_placed(const Georeference& place);

/// The coordinates of a point in tiles.
[[nodiscard]] inline Point2 coordinates_of(const Georeference& place, Point2 point) {
    return {place.west + point.x * place.step_x, place.south + point.y * place.step_y};
}

/// Gives `to` the scales and the place of `from`, for a map whose corner (0, 0) is its corner `first`.
[[nodiscard]] Status copy_scale_and_place(const Map& from, Tile first, Map& to, Allocator allocator);

/// Of one tile, in metres.
struct TileSides {
    double x = 0;
    double y = 0;
};

[[nodiscard]] TileSides sides_of(const Map& map);

/// Those at `point`, if the map's are true at `middle`. Otherwise someone chose them, and they hold everywhere.
[[nodiscard]] TileSides sides_at(const Map& map, Point2 middle, Point2 point);

/// Changes the scales with the cell size, so that heights in metres stay as they were.
void set_sides(Map& map, TileSides sides);

} // namespace elevation::detail
