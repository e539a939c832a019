#pragma once

#include <elevation/core/map.hpp>

#include "picture/camera.hpp"

namespace elevation::picture {

/// What a `Surface` does not know of itself: how large it really is, and where it lies.
struct MapScale {
    double cell_size = 0;   ///< Metres, or 0 if it is unknown.
    double cell_aspect = 1; ///< As in `Map`.
    Point2 origin{};        ///< Corner (0, 0) in the map's own coordinates.
    Point2 step{};          ///< From corner to corner in those; 0 if the map has none.
    std::string system{};   ///< Their name.
    bool in_degrees = false;

    /// Where the surface is an overview of a world: the tile that it starts at, and how many each of its own spans.
    Tile first_tile{};
    std::int32_t shrink = 1;

    [[nodiscard]] static MapScale of(const Map& map);

    /// The metres from west to east, and from south to north, of one tile of the surface.
    [[nodiscard]] Point2 metres_across() const;
};

/// The smallest of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `least`, which is above 0.
[[nodiscard]] double round_step(double least);

/// Such as "250 m" or "1.5 km".
[[nodiscard]] std::string length_label(double metres);

/// To four significant digits, or all those of a whole number.
[[nodiscard]] std::string number_label(double value);

struct Tick {
    double at = 0; ///< In the surface's tiles.
    std::string label{};
};

/// Numbers along a line, which are `start` at tile 0 and grow by `per_tile`.
struct Ruler {
    double start = 0;
    double per_tile = 1;
    bool is_whole = false;
    std::string_view unit{};
    std::string_view unit_below_zero{}; ///< In place of a minus sign, if it is given.

    /// Round numbers from tile `from` to tile `to`, at least `gap` tiles apart. Where there is none, the first end.
    [[nodiscard]] std::vector<Tick> ticks(double from, double to, double gap) const;
};

struct Coordinates {
    Ruler east{};
    Ruler north{};
    std::string caption{};
};

/// The map's own coordinates if it has any, else metres if it has a cell size, else tiles.
[[nodiscard]] Coordinates coordinates_of(const MapScale& scale, Rect area);

/// The view from above in a margin with coordinates, and with tiles on the far sides if those are something else.
/// `zoom` multiplies the size of lettering.
[[nodiscard]] Canvas ruled_from_above(const Canvas& map, const MapScale& scale, Rect area, double pixels_per_tile,
                                      double zoom);

/// The view in perspective, with coordinates along two edges of the box from `low` to `high` that holds it.
[[nodiscard]] Canvas ruled_in_perspective(const Canvas& map, const MapScale& scale, const Camera& camera, Point3 low,
                                          Point3 high, double zoom);

} // namespace elevation::picture
