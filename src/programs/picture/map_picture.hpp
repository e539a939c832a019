#pragma once

#include <elevation/core/map.hpp>
#include <elevation/core/workspace.hpp>

#include "picture/key.hpp"
#include "picture/rulers.hpp"

#include <functional>

namespace elevation::picture {

enum class View : std::uint8_t { above, perspective };

/// A colour to lay over the ground of each tile; clear for none. It is asked about tiles on the map only.
using Tint = std::function<Colour(Tile)>;

struct PictureOptions {
    View view = View::above;

    /// Of the map in pixels, 16..8192. From above it bounds the longer side, in whole tiles.
    std::int32_t width = 1024;

    /// Makes `width` that of the whole sheet. The key then goes below a narrow one, and one under 320 is bare.
    bool width_holds_frame = false;

    Rect area = everywhere; ///< The tiles to show.
    double bearing = 20;    ///< Of the perspective camera, in degrees clockwise from north.
    double pitch = 40;      ///< In degrees down from level, 1..90.

    /// Multiplies `smooth`. 0 means 1, except that relief with no real scale is lowered until it looks like land.
    double relief = 0;

    Tint tint{};
    std::function<void(double)> progress{}; ///< Hears the share that is done, from 0 to 1.

    std::optional<MapScale> scale{}; ///< None: all is measured in tiles, and nothing is said of a cell's size.
    bool bare = false;               ///< Saves the map alone, with no coordinates and no key.
};

/// A picture of terrain, and ways to draw on it in the map's own coordinates. The surface's grids must outlive it.
class MapPicture {
public:
    [[nodiscard]] static Result<MapPicture> draw(const Surface& surface, Workspace& workspace,
                                                 const PictureOptions& options = {});

    /// The same, with the map's own scale and coordinates.
    [[nodiscard]] static Result<MapPicture> draw(const Map& map, Workspace& workspace, PictureOptions options = {});

    /// The map alone, to draw on.
    [[nodiscard]] Canvas& canvas() { return canvas_; }

    /// Where a point on the ground appears.
    [[nodiscard]] Spot spot_of(Point2 point) const;

    /// A line on the ground, `width` pixels wide.
    void line(std::span<const Point2> points, Colour paint, double width = 1);

    void marker(Point2 point, Colour paint, std::string_view label = {}, double radius = 7);

    /// Numbered starts and smaller expansions, in each player's colour.
    void mark_sites(const Map& map);

    /// Adds a legend to the key, which stands beside the map.
    void legend(std::string_view title, std::span<const LegendEntry> entries);

    /// The map with its coordinates around it, and beside it a north arrow, a scale bar, a height key and the legends.
    [[nodiscard]] Canvas sheet() const;

    /// Writes the sheet, or the bare map, as a PNG.
    [[nodiscard]] Status save(const std::string& path) const;

private:
    MapPicture(const Surface& surface, View view, Rect area) : surface_(surface), view_(view), area_(area) {}

    void set_map_width(std::int32_t width, const PictureOptions& options);
    void lay_out(const PictureOptions& options);
    [[nodiscard]] Canvas ruled(const Canvas& map) const;

    Surface surface_;
    View view_;
    Rect area_;
    double pixels_per_tile_ = 1; ///< From above.
    Camera camera_;              ///< In perspective.
    Point3 low_{};               ///< The box that the camera looks at.
    Point3 high_{};
    Canvas canvas_{{1, 1}};
    MapScale scale_;
    Key key_;
    KeySide key_side_ = KeySide::right;
    std::int32_t least_width_ = 0; ///< Of the sheet.
    double zoom_ = 1;              ///< Of its lettering.
    bool bare_ = false;
};

/// Colours that are easy to tell apart, for players and regions.
[[nodiscard]] Colour distinct_colour(std::uint32_t index);

} // namespace elevation::picture
