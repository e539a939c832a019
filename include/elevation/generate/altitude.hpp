#pragma once

#include <elevation/core/geometry.hpp>
#include <elevation/core/map.hpp>
#include <elevation/generate/altitude_sources.hpp>

namespace elevation {

struct LevelWaterOptions {
    double max_grade = 8;   ///< A river's steepest, in percent; from 0 to 100. At 0, rivers lie as flat as lakes.
    double shore_width = 3; ///< Land within this many tiles of water takes the water's offset; from 0.
    double fade_width = 7;  ///< Land this far from water keeps the raw field; from `shore_width` to 32.

    /// Non-zero on the wet tiles that flow. Each stretch of other water is flat, such as the sea at a river's mouth or
    /// a lake along its course. Absent: a whole body flows if it has a spring, an outlet or several mouths.
    Grid<const std::uint8_t> flowing{};

    std::span<const Tile> springs{}; ///< Wet tiles that their water runs away from.
    std::span<const Tile> outlets{}; ///< Wet tiles that their water runs to. One in a mouth names that whole mouth.
};

/// A field of offsets that lies under a map's relief and lifts all of it, in tiles. It blocks nothing.
/// It is a snapshot: it keeps no reference to its source, or to any map. A default one is off, and 0 everywhere.
class Altitude {
public:
    Altitude() = default;

    /// `size` is the map's, in tiles.
    [[nodiscard]] static ELEVATION_API Result<Altitude> create(Size size, const AltitudeNoise& noise,
                                                               Workspace& workspace, Allocator allocator = {});
    [[nodiscard]] static ELEVATION_API Result<Altitude> create(Size size, const AltitudeImage& image,
                                                               Workspace& workspace, Allocator allocator = {});

    /// From a field of your own, in tiles; each value within ±1,000,000.
    [[nodiscard]] static ELEVATION_API Result<Altitude> create(CornerGrid<const float> raw, Allocator allocator = {});

    /// The altitude that `apply_altitude` gave a map, as after loading it; off if it has none. A map does not keep the
    /// raw field, so `raw` equals `offsets`.
    [[nodiscard]] static ELEVATION_API Result<Altitude> of(const Map& map, Allocator allocator = {});

    /// Corrects the offsets so that water lies as water does. `wet` is non-zero on water; absent, there is none.
    /// It starts from the raw field each time, so calls do not add up. Tiles that touch at a corner are one body.
    ///
    /// - A body in which nothing flows is flat, at the mean of the raw field over it. Unless the options say otherwise,
    ///   that is one with one mouth or none. A mouth is a place where it meets the map's edge.
    /// - Any other drains to its `outlets`. With none, it takes a mouth that holds no spring: one of still water first,
    ///   and then the lowest. With no such mouth, it takes the tile farthest from its springs, or else its lowest.
    /// - A river's height depends only on the distance to its outlet over flowing water, and never falls as that grows.
    /// - The bed shares the water's offset, so it keeps its depth. The shore is drawn to it.
    [[nodiscard]] ELEVATION_API Status level_water(Grid<const std::uint8_t> wet, Workspace& workspace,
                                                   const LevelWaterOptions& options = {});

    /// The offset at any point, over the same triangles as the ground. Off the map it is that of the nearest point on
    /// it, and at a point that is not finite it is 0.
    [[nodiscard]] ELEVATION_API double offset_at(Point2 point) const;

    /// The same before water was levelled.
    [[nodiscard]] ELEVATION_API double raw_at(Point2 point) const;

    /// The offset at the middle of a tile. No edit or clamp of the tile's own height changes it.
    [[nodiscard]] double offset_of(Tile tile) const { return offset_at(centre_of(tile)); }

    /// Views last until the next `level_water`. They are absent while the altitude is off.
    [[nodiscard]] CornerGrid<const float> offsets() const { return levelled_.empty() ? raw_.grid() : levelled_.grid(); }
    [[nodiscard]] CornerGrid<const float> raw() const { return raw_; }

    [[nodiscard]] bool is_off() const { return raw_.empty(); }

    /// In tiles.
    [[nodiscard]] Size size() const { return is_off() ? Size{} : Size{raw().width() - 1, raw().height() - 1}; }

private:
    template <class Source>
    static Result<Altitude> filled_from(const Source& source, Size size, Workspace& workspace, Allocator allocator);

    Allocator allocator_{};
    CornerLayer<float> raw_;
    CornerLayer<float> levelled_; ///< Absent while there is no water.
};

/// Adds the offsets to `smooth` and `centres`, in place of any altitude that the map has, so it is never added twice.
/// Levels, ramps and starts stay as they are. An altitude that is off removes the map's. Every tile is dirtied.
[[nodiscard]] ELEVATION_API Status apply_altitude(const Altitude& altitude, Map& map, Allocator allocator = {});

/// Takes the map's altitude away. Heights get back their old bits, apart from those edited meanwhile, which keep the
/// edit. A `smooth` that was absent or seeded is so again, unless it was edited. Allocates nothing.
/// Both calls may make or free `smooth`, so take views of the map afterwards.
[[nodiscard]] ELEVATION_API Status remove_altitude(Map& map);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/altitude/altitude.ipp>
#endif
