#include "picture/overlays/section.hpp"

#include "picture/rulers.hpp"

#include <fmt/format.h>

#include <cmath>

namespace elevation::picture {
namespace {

constexpr PerMaterial<Colour> material_colours{
    {rgb(0xEAF3FA), rgb(0x5E4B32), rgb(0xC99B6D), rgb(0xEBD99B), rgb(0xB5AC94), rgb(0xB4B1B0), rgb(0x7F838C),
     rgb(0xA9C47F), rgb(0x00B4E6), rgb(0x0B7A3B), rgb(0xFFD400), rgb(0xE02424), rgb(0x8E44AD), rgb(0x24272E)}};
constexpr Colour water_table_colour = rgb(0x1257D6);

/// The part of the picture that holds the section, and the metres that it spans.
struct SectionFrame {
    Spot top_left;
    Spot bottom_right;
    double length = 0;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;

    [[nodiscard]] double width() const { return bottom_right.x - top_left.x; }
    [[nodiscard]] double height() const { return bottom_right.y - top_left.y; }
    [[nodiscard]] double x_of(double distance) const { return top_left.x + width() * distance / length; }

    [[nodiscard]] double y_of(double metres) const {
        return bottom_right.y - height() * std::clamp((metres - low) / (high - low), 0.0, 1.0);
    }
};

SectionFrame section_frame(const CrossSection& section, const SectionStyle& style) {
    SectionFrame frame{{58, 32}, {style.size.width - 120.0, style.size.height - 30.0}, section.strips.back().distance};
    for (const BoreholeInterval& interval : section.intervals) {
        if (interval.material == DigMaterial::air || interval.material >= DigMaterial::fill) {
            frame.low = std::min(frame.low, interval.bottom_mm / 1000.0);
            frame.high = std::max(
                frame.high, (interval.material == DigMaterial::air ? interval.bottom_mm : interval.top_mm) / 1000.0);
        }
    }
    const bool has_ground = frame.low <= frame.high;
    frame.low = (has_ground ? frame.low : 0) - std::max(style.depth, 0.1);
    frame.high = has_ground ? frame.high + 0.06 * (frame.high - frame.low) : 0;
    return frame;
}

/// Calls `mark(value)` at round numbers, about `count` of them.
template <class Mark>
void for_round_numbers(double low, double high, double count, Mark mark) {
    const double step = round_step((high - low) / std::max(count, 1.0));
    for (std::int64_t i = std::llround(std::ceil(low / step)); static_cast<double>(i) * step <= high; ++i) {
        mark(static_cast<double>(i) * step);
    }
}

void draw_section_axes(Canvas& canvas, const SectionFrame& frame) {
    const double left = frame.top_left.x;
    const double bottom = frame.bottom_right.y;
    canvas.polyline(std::array{frame.top_left, Spot{left, bottom}, frame.bottom_right}, ink);
    for_round_numbers(0, frame.length, frame.width() / 80, [&](double distance) {
        canvas.line({frame.x_of(distance), bottom}, {frame.x_of(distance), bottom + 4}, ink);
        canvas.text({frame.x_of(distance), bottom + 15}, fmt::format("{:g} m", distance),
                    {.size = 8, .align = Align::centre});
    });
    for_round_numbers(frame.low, frame.high, frame.height() / 35, [&](double height) {
        canvas.line({left - 4, frame.y_of(height)}, {left, frame.y_of(height)}, ink);
        canvas.text({left - 7, frame.y_of(height)}, fmt::format("{:g} m", height), {.size = 8, .align = Align::right});
    });
    const double stretch = frame.height() / (frame.high - frame.low) / (frame.width() / frame.length);
    canvas.text({frame.bottom_right.x, 16}, fmt::format("heights x {:.3g}", std::round(stretch * 10) / 10),
                {.size = 8, .align = Align::right});
}

/// Conduits come last and are at least 3 pixels each way, or a pipe would vanish in a long section.
PerMaterial<bool> draw_section_strips(Canvas& canvas, const CrossSection& section, const SectionFrame& frame) {
    PerMaterial<bool> shown{};
    const double half = frame.width() / static_cast<double>(section.strips.size() - 1) / 2;
    for (const bool conduits : {false, true}) {
        for (const SectionStrip& strip : section.strips) {
            const double reach = conduits ? std::max(half, 1.5) : half;
            const double left = std::round(std::max(frame.x_of(strip.distance) - reach, frame.top_left.x));
            const double right = std::round(std::min(frame.x_of(strip.distance) + reach, frame.bottom_right.x));
            for (const BoreholeInterval& interval : section.intervals_of(strip)) {
                const double top = frame.y_of(interval.top_mm / 1000.0);
                const double bottom = frame.y_of(interval.bottom_mm / 1000.0);
                if (is_conduit(interval.material) == conduits && left < right && top < bottom) {
                    // Each reaches a pixel into the one below, so that no seam shows.
                    const double lowest = conduits ? std::max(bottom, top + 3) : std::ceil(bottom);
                    canvas.fill({left, top}, {right, lowest}, material_colours[interval.material]);
                    shown[interval.material] = true;
                }
            }
        }
    }
    return shown;
}

bool draw_section_water(Canvas& canvas, const CrossSection& section, const SectionFrame& frame) {
    std::vector<std::vector<Spot>> lines;
    bool is_drawing = false;
    for (const SectionStrip& strip : section.strips) {
        const bool is_seen = strip.groundwater_mm / 1000.0 > frame.low;
        if (is_seen && !is_drawing) {
            lines.emplace_back();
        }
        if (is_seen) {
            lines.back().push_back({frame.x_of(strip.distance), frame.y_of(strip.groundwater_mm / 1000.0)});
        }
        is_drawing = is_seen;
    }
    canvas.stroke(lines, water_table_colour, 1.2);
    return !lines.empty();
}

} // namespace

Canvas section_picture(const CrossSection& section, const SectionStyle& style) {
    Canvas canvas{style.size};
    canvas.text({58, 16}, style.title);
    if (section.strips.size() < 2) {
        return canvas;
    }
    const SectionFrame frame = section_frame(section, style);
    const PerMaterial<bool> shown = draw_section_strips(canvas, section, frame);
    const bool shows_water = draw_section_water(canvas, section, frame);
    draw_section_axes(canvas, frame);

    Spot key{frame.bottom_right.x + 12, frame.top_left.y + 6};
    const auto add_key = [&](const char* name, Colour colour, double half_height) {
        canvas.fill({key.x, key.y - half_height}, {key.x + 14, key.y + half_height}, colour);
        canvas.text({key.x + 20, key.y}, name, {.size = 8});
        key.y += 18;
    };
    for (std::size_t i = 1; i < material_count; ++i) {
        if (shown.values[i]) {
            add_key(name_of(static_cast<DigMaterial>(i)), material_colours.values[i], 6);
        }
    }
    if (shows_water) {
        add_key("water table", water_table_colour, 1);
    }
    return canvas;
}

} // namespace elevation::picture
