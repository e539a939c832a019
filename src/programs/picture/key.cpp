#include "picture/key.hpp"

#include "picture/rulers.hpp"

#include <cmath>

namespace elevation::picture {
namespace {

/// Draws a key from the top down, in units of `zoom` pixels, and finds how much room that takes.
class KeyColumn {
public:
    KeyColumn(Canvas& canvas, Spot corner, double zoom) : canvas_(canvas), corner_(corner), zoom_(zoom) {}

    /// Returns its height in pixels.
    std::int32_t draw(const Key& key) {
        north_arrow(key.north);
        if (key.pixel) {
            scale_bars(*key.pixel);
        }
        height_key(key.heights);
        for (const Legend& legend : key.legends) {
            swatches(legend);
        }
        for (const std::string& note : key.notes) {
            paragraph(note, 8, faint_ink);
            y_ += 5;
        }
        return static_cast<std::int32_t>((y_ + 8) * zoom_);
    }

private:
    static constexpr double padding = 14;
    static constexpr double text_room = key_width - 2 * padding;
    static constexpr double section_gap = 14;

    [[nodiscard]] Spot at(double x, double y) const {
        return {corner_.x + (padding + x) * zoom_, corner_.y + y * zoom_};
    }

    void write(double x, double y, std::string_view words, double size, Colour paint = ink) {
        canvas_.text(at(x, y), words, {paint, size * zoom_});
    }

    /// How many bytes fit on a line: whole words, or else whole letters.
    [[nodiscard]] static std::size_t line_length(std::string_view words, double size, double room) {
        std::size_t end = words.size();
        const auto is_too_long = [&] { return Canvas::text_width(words.substr(0, end), size) > room; };
        while (is_too_long() && words.find(' ', 1) < end) {
            end = words.rfind(' ', end - 1);
        }
        const auto splits_a_letter = [&] { return end < words.size() && (words[end] & 0xC0) == 0x80; };
        while (end > 1 && (is_too_long() || splits_a_letter())) {
            --end;
        }
        return end;
    }

    void paragraph(std::string_view words, double size, Colour paint = ink, double indent = 0) {
        while (!words.empty()) {
            const std::size_t end = line_length(words, size, text_room - indent);
            write(indent, y_ + size / 2, words.substr(0, end), size, paint);
            words.remove_prefix(end < words.size() && words[end] == ' ' ? end + 1 : end);
            y_ += size + 6;
        }
    }

    void north_arrow(Spot north) {
        constexpr double radius = 26;
        const auto point = [&](double ahead, double aside) {
            return at(radius + north.x * ahead - north.y * aside, y_ + radius + north.y * ahead + north.x * aside);
        };
        const std::array<Spot, 5> dart{point(11, 0), point(-21, -9), point(-14, 0), point(-21, 9), point(11, 0)};
        canvas_.fill_polygon(std::span{dart}.first(3), ink);
        canvas_.polyline(dart, ink, 1.2 * zoom_);
        canvas_.text(point(21, 0), "N", {ink, 11 * zoom_, Align::centre});
        y_ += 2 * radius + section_gap;
    }

    void scale_bars(const PixelSize& pixel) {
        const bool is_oblong = std::abs(pixel.across / pixel.up - 1) > 0.02;
        scale_bar(pixel.across, pixel.in_metres, false, is_oblong ? " west to east" : "");
        if (is_oblong) {
            scale_bar(pixel.up, pixel.in_metres, true, " south to north");
        }
    }

    /// Round steps are at most 2.5 times apart, so a bar is 60 to 150 units long.
    void scale_bar(double per_pixel, bool in_metres, bool is_upright, std::string_view direction) {
        const double length = round_step(60 * zoom_ * per_pixel);
        const double extent = length / per_pixel / zoom_;
        const std::string label =
            (in_metres ? length_label(length) : number_label(length) + (length > 1 ? " tiles" : " tile"))
                .append(direction);
        const auto point = [&](double along, double aside) {
            return is_upright ? at(aside, y_ + along) : at(along, y_ + aside);
        };
        const std::int32_t parts =
            std::llround(length / std::pow(10, std::floor(std::log10(length) + 1e-9))) == 2 ? 4 : 5;
        canvas_.fill(point(0, 0), point(extent, 6), ink);
        for (std::int32_t part = 1; part < parts; part += 2) {
            canvas_.fill(point(extent * part / parts, 1), point(std::min(extent * (part + 1) / parts, extent - 1), 5),
                         white);
        }
        write(is_upright ? 14 : 0, y_ + (is_upright ? extent / 2 : 16), label, 9);
        y_ += (is_upright ? extent : 21) + section_gap;
    }

    void height_key(const HeightKey& key) {
        paragraph("height, " + key.unit, 10);
        const bool is_level = key.high - key.low <= 1e-6 * std::max(std::abs(key.low), 1e-3);
        if (key.colours.empty() || is_level) {
            const double step = is_level ? 1 : std::pow(10, std::floor(std::log10(key.high - key.low)) - 1);
            const auto rounded = [step](double height) { return number_label(std::round(height / step) * step); };
            paragraph(is_level ? number_label(key.low) + " everywhere"
                               : "about " + rounded(key.low) + " to " + rounded(key.high),
                      9);
            y_ += section_gap - 6;
            return;
        }
        constexpr double tall = 110;
        y_ += 6;
        const Spot top = at(0, y_);
        for (std::int32_t row = 0; row < tall * zoom_; ++row) {
            canvas_.fill({top.x, top.y + row}, {top.x + 14 * zoom_, top.y + row + 1},
                         along(key.colours, 1 - row / (tall * zoom_)));
        }
        // A ruler over one tile measures the bar in shares of its length.
        for (const Tick& tick : Ruler{key.low, key.high - key.low}.ticks(0, 1, 14 / tall)) {
            const double y = y_ + (1 - tick.at) * tall;
            canvas_.line(at(14, y), at(18, y), ink, zoom_);
            write(23, y, tick.label, 9);
        }
        y_ += tall + 4 + section_gap;
    }

    void swatches(const Legend& legend) {
        paragraph(legend.title, 10);
        for (const LegendEntry& entry : legend.entries) {
            canvas_.fill(at(0, y_), at(14, y_ + 13), faded(ink, 0.35F));
            canvas_.fill(at(1, y_ + 1), at(13, y_ + 12), over(white, entry.colour));
            const double next = y_ + 17;
            y_ += 2;
            paragraph(entry.label, 9, ink, 23);
            y_ = std::max(y_, next);
        }
        y_ += section_gap - 4;
    }

    Canvas& canvas_;
    Spot corner_;
    double zoom_;
    double y_ = padding;
};

} // namespace

Canvas with_key(const Canvas& map, const Key& key, KeySide side, std::int32_t least_width, double zoom) {
    Canvas nowhere{{1, 1}};
    const Size column{static_cast<std::int32_t>(key_width * zoom), KeyColumn{nowhere, {}, zoom}.draw(key)};
    const Size own = map.size();
    const bool is_below = side == KeySide::below;
    const Size room = is_below
                          ? Size{std::max({own.width, column.width, least_width}), own.height}
                          : Size{std::max(own.width, least_width - column.width), std::max(own.height, column.height)};
    Canvas sheet{{room.width + (is_below ? 0 : column.width), room.height + (is_below ? column.height : 0)}};
    sheet.fill({0, 0}, {1.0 * room.width, 1.0 * room.height}, map.colour_at(0, 0));
    sheet.paste(map, (room.width - own.width) / 2, 0);
    KeyColumn{sheet, is_below ? Spot{0, 1.0 * room.height} : Spot{1.0 * room.width, 0}, zoom}.draw(key);
    return sheet;
}

} // namespace elevation::picture
