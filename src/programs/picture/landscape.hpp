#pragma once

#include "picture/map_picture.hpp"

namespace elevation::picture {

struct HeightSpan {
    double low = 0;
    double high = 0;
};

/// Of the middles of the tiles in `area`, or of an even sample of them on a large map.
[[nodiscard]] HeightSpan height_span(const Surface& surface, Rect area);

inline constexpr Colour rock = rgb(0x8A7A69);
inline constexpr Colour backdrop = rgb(0x20262E);

/// What the ground looks like, from whichever side: its colours and its light.
class Landscape {
public:
    /// `pixels_per_tile` is about how finely it will be seen.
    [[nodiscard]] static Result<Landscape> create(const Surface& surface, Rect area, std::int32_t pixels_per_tile,
                                                  Tint tint, Workspace& workspace);

    [[nodiscard]] const Surface& surface() const { return surface_; }
    [[nodiscard]] Rect area() const { return area_; }
    [[nodiscard]] HeightSpan heights() const { return heights_; }

    /// The height of the underside of the slab that a perspective view cuts the map into.
    [[nodiscard]] double floor() const;

    /// The ground at a point, with `sunlight` from 0 in a cast shadow to 1 in the open.
    [[nodiscard]] Colour ground(Point3 point, float sunlight = 1) const;

    [[nodiscard]] Colour wall(Point3 point, Tile top, Float3 normal, float sunlight) const;

    /// The colour of level ground in the open, `z` tiles high.
    [[nodiscard]] Colour colour_of_height(double z) const;

    /// Whether the tint leaves enough of the ground its own colours for a key to them to be of use.
    [[nodiscard]] bool shows_through() const;

    /// The colours other than those of height that the area has, and the tint does not hide.
    [[nodiscard]] std::vector<LegendEntry> legend() const;

private:
    Landscape() = default;

    [[nodiscard]] float light_at(Point2 point) const;

    Surface surface_{};
    Rect area_{};
    HeightSpan heights_{};
    Tint tint_{};
    std::int32_t shades_per_tile_ = 1;
    Layer<std::uint8_t> shade_;
};

} // namespace elevation::picture
