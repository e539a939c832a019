#include "picture/map_picture.hpp"

#include <elevation/core/validate.hpp>
#include <elevation/surface/height.hpp>

#include "picture/views.hpp"

#include <cmath>

namespace elevation::picture {
namespace {

Status check_options(const PictureOptions& options, Size size) {
    if (options.width < 16 || options.width > 8192) {
        return Error{ErrorCode::invalid_argument, "the width is ", options.width, ", and must be from 16 to 8192"};
    }
    if (!(options.pitch >= 1 && options.pitch <= 90) || is_missing(options.bearing)) {
        return Error{ErrorCode::invalid_argument, "the pitch is ", options.pitch, ", and must be from 1 to 90"};
    }
    if (!(options.relief >= 0 && options.relief <= 1e6)) {
        return Error{ErrorCode::invalid_argument, "the relief is ", options.relief, ", and must be from 0 to 1000000"};
    }
    if (options.area.clipped(Rect::of(size)).empty()) {
        return Error{ErrorCode::invalid_argument, "the area ", options.area, " holds no tile of a map of ", size};
    }
    return {};
}

/// A picture's grey values, read as tiles, would be a forest of spikes.
double natural_relief(const Surface& surface) {
    Surface heights = surface;
    heights.tiers.level = {};
    const HeightSpan span = height_span(heights, Rect::of(surface.size()));
    const double side = std::max(surface.size().width, surface.size().height);
    return surface.smooth_scale == 1 && span.high - span.low > std::max(side / 4, 16.0)
               ? side / 8 / (span.high - span.low)
               : 1;
}

} // namespace

Result<MapPicture> MapPicture::draw(const Surface& surface, Workspace& workspace, const PictureOptions& options) {
    ELEVATION_TRY(validate(surface));
    ELEVATION_TRY(check_options(options, surface.size()));
    MapPicture picture{surface, options.view, options.area.clipped(Rect::of(surface.size()))};
    picture.surface_.smooth_scale *= static_cast<float>(options.relief > 0 ? options.relief : natural_relief(surface));

    const Rect area = picture.area_;
    const std::int32_t side = std::max(area.size().width, area.size().height);
    const std::int32_t whole_pixels = options.width / side;
    picture.pixels_per_tile_ = whole_pixels > 0 ? whole_pixels : 1 / std::ceil(1.0 * side / options.width);
    const Result<Landscape> landscape =
        Landscape::create(picture.surface_, area, whole_pixels, options.tint, workspace);
    ELEVATION_TRY(landscape);
    const Progress progress = options.progress ? options.progress : [](double) {};

    if (options.view == View::above) {
        picture.canvas_ = view_from_above(*landscape, picture.pixels_per_tile_, progress);
        return picture;
    }
    const Point3 low{1.0 * area.x0, 1.0 * area.y0, landscape->floor()};
    const Point3 high{1.0 * area.x1, 1.0 * area.y1, landscape->heights().high};
    picture.camera_ = Camera{low, high, options.bearing, options.pitch, options.width};
    Result<Canvas> canvas = view_in_perspective(*landscape, picture.camera_, workspace, progress);
    ELEVATION_TRY(canvas);
    picture.canvas_ = *std::move(canvas);
    return picture;
}

Spot MapPicture::spot_of(Point2 point) const {
    if (view_ == View::above) {
        return {(point.x - area_.x0) * pixels_per_tile_, (area_.y1 - point.y) * pixels_per_tile_};
    }
    return camera_.spot_of({point.x, point.y, height_at(surface_, point).value_or(0)});
}

void MapPicture::line(std::span<const Point2> points, Colour paint, double width) {
    std::vector<std::vector<Spot>> pieces(1);
    const auto visit = [&](Point2 point) {
        const bool inside = point.x >= area_.x0 && point.x <= area_.x1 && point.y >= area_.y0 && point.y <= area_.y1;
        if (view_ == View::above || (inside && height_at(surface_, point))) {
            pieces.back().push_back(spot_of(point));
        } else if (!pieces.back().empty()) {
            pieces.emplace_back();
        }
    };
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Point2 from = points[i > 0 ? i - 1 : 0];
        const double length = view_ == View::above ? 0 : std::hypot(points[i].x - from.x, points[i].y - from.y);
        const std::int32_t steps = 1 + static_cast<std::int32_t>(std::fmin(length, max_side));
        for (std::int32_t step = 1; step <= steps; ++step) {
            const double share = 1.0 * step / steps;
            visit({std::lerp(from.x, points[i].x, share), std::lerp(from.y, points[i].y, share)});
        }
    }
    canvas_.stroke(pieces, paint, width);
}

void MapPicture::marker(Point2 point, Colour paint, std::string_view label, double radius) {
    if (point.x < area_.x0 || point.x > area_.x1 || point.y < area_.y0 || point.y > area_.y1) {
        return;
    }
    const Spot spot = spot_of(point);
    canvas_.disc({spot.x + 1, spot.y + 1.5}, radius + 2, faded(ink, 0.35F));
    canvas_.disc(spot, radius + 1.5, white);
    canvas_.disc(spot, radius, paint);
    if (Canvas::text_width(label, radius) < 1.8 * radius) {
        canvas_.text(spot, label, {white, radius, Align::centre});
    } else {
        canvas_.text({spot.x + radius + 6, spot.y}, label, {.colour = ink, .halo = faded(white, 0.9F)});
    }
}

void MapPicture::mark_sites(const Map& map) {
    for (const Site& site : map.expansions) {
        marker(centre_of(site.tile), distinct_colour(static_cast<std::uint32_t>(site.player)), {}, 4);
    }
    for (const Site& site : map.starts) {
        const auto player = static_cast<std::uint32_t>(site.player);
        marker(centre_of(site.tile), distinct_colour(player), std::to_string(player + 1), 10);
    }
}

void MapPicture::legend(std::string_view title, std::span<const LegendEntry> entries) {
    constexpr double pitch = 18;
    constexpr double left = 18;
    double width = Canvas::text_width(title, 10);
    for (const LegendEntry& entry : entries) {
        width = std::max(width, pitch + Canvas::text_width(entry.label, 9));
    }
    const double bottom = canvas_.size().height - 10;
    double y = bottom - pitch * static_cast<double>(entries.size()) - 14;
    canvas_.fill({left - 8, y - 14}, {left + width + 8, bottom}, faded(white, 0.9F));
    canvas_.text({left, y}, title);
    for (const LegendEntry& entry : entries) {
        y += pitch;
        canvas_.fill({left, y - 6}, {left + 12, y + 6}, over(white, entry.colour));
        canvas_.text({left + pitch, y}, entry.label, {.size = 9});
    }
}

Colour distinct_colour(std::uint32_t index) {
    constexpr std::array<std::uint32_t, 12> palette{0xD7263D, 0x1F6FEB, 0x12A594, 0x8E44AD, 0xE0A100, 0xF2711C,
                                                    0x2B9348, 0xE255A1, 0x5C6773, 0x4FB3E8, 0x14532D, 0x7A4B2A};
    return rgb(palette[index % palette.size()]);
}

} // namespace elevation::picture
