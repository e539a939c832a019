#pragma once

#include <elevation/core/result.hpp>

#include "picture/colour.hpp"

#include <string>
#include <vector>

namespace elevation::picture {

/// A position in a picture, from its top-left corner. Pixel (0, 0) has its centre at (0.5, 0.5).
struct Spot {
    double x = 0;
    double y = 0;
};

enum class Align : std::uint8_t { left, centre, right };

struct TextStyle {
    Colour colour = ink;
    double size = 10; ///< The height of a capital, in pixels.
    Align align = Align::left;
    Colour halo{}; ///< An outline that keeps text readable over a map.
};

/// An opaque picture with anti-aliased drawing. Whatever falls outside is clipped.
class Canvas {
public:
    explicit Canvas(Size size, Colour background = white);

    [[nodiscard]] Size size() const { return size_; }

    /// Of a pixel inside the picture.
    [[nodiscard]] Colour colour_at(std::int32_t x, std::int32_t y) const;

    void blend(std::int32_t x, std::int32_t y, Colour paint);
    void fill(Spot top_left, Spot bottom_right, Colour paint);
    void fill_polygon(std::span<const Spot> outline, Colour paint);
    void line(Spot from, Spot to, Colour paint, double width = 1);
    void polyline(std::span<const Spot> spots, Colour paint, double width = 1);

    /// Many lines as one shape, so that where they cross is no darker.
    void stroke(std::span<const std::vector<Spot>> paths, Colour paint, double width);

    void disc(Spot centre, double radius, Colour paint);
    void paste(const Canvas& other, std::int32_t left, std::int32_t top);

    /// Printable ASCII and the degree sign on one line, with the middle of its capitals at the height of `anchor`.
    void text(Spot anchor, std::string_view words, const TextStyle& style = {});
    [[nodiscard]] static double text_width(std::string_view words, double size);

    /// Writes a PNG.
    [[nodiscard]] Status save(const std::string& path) const;

private:
    [[nodiscard]] std::size_t offset_of(std::int32_t x, std::int32_t y) const;

    Size size_;
    std::vector<std::uint8_t> channels_; ///< RGB, the top row first.
};

} // namespace elevation::picture
