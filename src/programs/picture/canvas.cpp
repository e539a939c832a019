#include "picture/canvas.hpp"

#include <elevation/io/png.hpp>

#include "picture/lettering.hpp"

#include <cmath>
#include <tuple>

namespace elevation::picture {
namespace {

/// The pixel that holds a coordinate, kept within 0..`count`.
std::int32_t pixel_within(double coordinate, std::int32_t count) {
    return coordinate > 0 ? static_cast<std::int32_t>(std::min<double>(coordinate, count)) : 0;
}

double distance_to_segment(Spot spot, Spot from, Spot to) {
    const Spot run{to.x - from.x, to.y - from.y};
    const Spot offset{spot.x - from.x, spot.y - from.y};
    const double length_squared = std::max(run.x * run.x + run.y * run.y, 1e-12);
    const double share = std::clamp((offset.x * run.x + offset.y * run.y) / length_squared, 0.0, 1.0);
    const Spot gap{offset.x - share * run.x, offset.y - share * run.y};
    return std::sqrt(gap.x * gap.x + gap.y * gap.y);
}

struct Dab {
    std::int32_t y;
    std::int32_t x;
    float cover;
};

void dab_segment(Spot from, Spot to, double width, Size size, std::vector<Dab>& dabs) {
    const double reach = width / 2 + 0.5;
    const std::int32_t last_row = pixel_within(std::max(from.y, to.y) + reach + 1, size.height);
    for (std::int32_t y = pixel_within(std::min(from.y, to.y) - reach, size.height); y < last_row; ++y) {
        // Only the part of the segment within reach of this row matters.
        const auto x_at = [&](double height, double if_level) {
            const bool level = std::abs(to.y - from.y) < 1e-9;
            return level ? if_level
                         : std::lerp(from.x, to.x, std::clamp((height - from.y) / (to.y - from.y), 0.0, 1.0));
        };
        const double a = x_at(y + 0.5 - reach, from.x);
        const double b = x_at(y + 0.5 + reach, to.x);
        const std::int32_t last_column = pixel_within(std::max(a, b) + reach + 1, size.width);
        for (std::int32_t x = pixel_within(std::min(a, b) - reach, size.width); x < last_column; ++x) {
            const double cover = std::min({reach - distance_to_segment({x + 0.5, y + 0.5}, from, to), width, 1.0});
            if (cover > 0) {
                dabs.push_back({y, x, static_cast<float>(cover)});
            }
        }
    }
}

} // namespace

Canvas::Canvas(Size size, Colour background) : size_(size), channels_(size.area() * 3) {
    fill({0, 0}, {static_cast<double>(size.width), 1}, background);
    for (std::int32_t y = 1; y < size.height; ++y) {
        std::copy_n(channels_.data(), offset_of(0, 1), channels_.data() + offset_of(0, y));
    }
}

std::size_t Canvas::offset_of(std::int32_t x, std::int32_t y) const {
    return (Size{size_.width, y}.area() + static_cast<std::size_t>(x)) * 3;
}

Colour Canvas::colour_at(std::int32_t x, std::int32_t y) const {
    const std::uint8_t* const pixel = &channels_[offset_of(x, y)];
    return rgb(std::uint32_t{pixel[0]} << 16U | std::uint32_t{pixel[1]} << 8U | pixel[2]);
}

void Canvas::blend(std::int32_t x, std::int32_t y, Colour paint) {
    if (!size_.contains({x, y})) {
        return;
    }
    std::uint8_t* channel = &channels_[offset_of(x, y)];
    for (const float value : {paint.red, paint.green, paint.blue}) {
        const float old = *channel;
        *channel++ =
            static_cast<std::uint8_t>(std::lrint(old + (std::clamp(value, 0.F, 1.F) * 255 - old) * paint.alpha));
    }
}

void Canvas::fill(Spot top_left, Spot bottom_right, Colour paint) {
    const Rect area{pixel_within(top_left.x + 0.5, size_.width), pixel_within(top_left.y + 0.5, size_.height),
                    pixel_within(bottom_right.x + 0.5, size_.width), pixel_within(bottom_right.y + 0.5, size_.height)};
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            blend(x, y, paint);
        }
    }
}

void Canvas::fill_polygon(std::span<const Spot> outline, Colour paint) {
    std::vector<double> crossings;
    for (std::int32_t y = 0; y < size_.height; ++y) {
        const double middle = y + 0.5;
        crossings.clear();
        for (std::size_t i = 0; i < outline.size(); ++i) {
            const Spot from = outline[i];
            const Spot to = outline[(i + 1) % outline.size()];
            if ((from.y <= middle) != (to.y <= middle)) {
                crossings.push_back(std::lerp(from.x, to.x, (middle - from.y) / (to.y - from.y)));
            }
        }
        std::sort(crossings.begin(), crossings.end());
        for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
            fill({crossings[i], middle - 0.5}, {crossings[i + 1], middle + 0.5}, paint);
        }
    }
}

void Canvas::stroke(std::span<const std::vector<Spot>> paths, Colour paint, double width) {
    std::vector<Dab> dabs;
    for (const std::vector<Spot>& path : paths) {
        for (std::size_t i = path.size() > 1 ? 1 : 0; i < path.size(); ++i) {
            dab_segment(path[i > 0 ? i - 1 : 0], path[i], width, size_, dabs);
        }
    }
    // Each pixel takes its best cover once, so that joints are no darker than the rest.
    std::sort(dabs.begin(), dabs.end(),
              [](const Dab& a, const Dab& b) { return std::tie(a.y, a.x, b.cover) < std::tie(b.y, b.x, a.cover); });
    for (std::size_t i = 0; i < dabs.size(); ++i) {
        if (i == 0 || dabs[i].x != dabs[i - 1].x || dabs[i].y != dabs[i - 1].y) {
            blend(dabs[i].x, dabs[i].y, faded(paint, dabs[i].cover));
        }
    }
}

void Canvas::polyline(std::span<const Spot> spots, Colour paint, double width) {
    const std::vector<Spot> path{spots.begin(), spots.end()};
    stroke({&path, 1}, paint, width);
}

void Canvas::line(Spot from, Spot to, Colour paint, double width) { polyline(std::array{from, to}, paint, width); }

void Canvas::disc(Spot centre, double radius, Colour paint) { line(centre, centre, paint, 2 * radius); }

void Canvas::paste(const Canvas& other, std::int32_t left, std::int32_t top) {
    const Rect area = Rect::at({left, top}, other.size_).clipped(Rect::of(size_));
    for (std::int32_t y = area.y0; y < area.y1 && !area.empty(); ++y) {
        std::copy_n(&other.channels_[other.offset_of(area.x0 - left, y - top)], offset_of(area.x1 - area.x0, 0),
                    &channels_[offset_of(area.x0, y)]);
    }
}

double Canvas::text_width(std::string_view words, double size) { return lettering(words, {}, size).width; }

void Canvas::text(Spot anchor, std::string_view words, const TextStyle& style) {
    const double before = style.align == Align::left ? 0 : style.align == Align::centre ? 0.5 : 1;
    const Spot baseline{anchor.x - before * text_width(words, style.size), anchor.y + style.size / 2};
    const Lettering letters = lettering(words, baseline, style.size);
    const double pen = std::max(1.1, style.size / 8);
    if (style.halo.alpha > 0) {
        stroke(letters.strokes, style.halo, pen + 3);
    }
    stroke(letters.strokes, style.colour, pen);
}

Status Canvas::save(const std::string& path) const { return save_png(path, channels_, size_, PixelFormat::rgb); }

} // namespace elevation::picture
