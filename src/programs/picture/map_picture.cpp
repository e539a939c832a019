#include "picture/map_picture.hpp"

#include <elevation/core/validate.hpp>
#include <elevation/surface/height.hpp>

#include "picture/views.hpp"

#include <cmath>
#include <numbers>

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

/// In metres where the cell size is known, else in levels where there are any, and else as `smooth` has them.
HeightKey height_key_of(const Landscape& landscape, const MapScale& scale, double relief) {
    const Surface& drawn = landscape.surface();
    const bool has_levels = !drawn.tiers.level.empty();
    HeightKey key{has_levels ? "in levels" : "in the map's unit"};
    double per_tile = 1.0 / (has_levels ? drawn.tier_height : drawn.smooth_scale);
    if (scale.cell_size > 0) {
        key.unit = "in metres";
        per_tile = scale.cell_size * scale.shrink / (has_levels ? 1 : relief);
    }
    if (has_levels && !drawn.smooth.empty() && relief != 1) {
        key.unit += ", as drawn";
    }
    const HeightSpan span = landscape.heights();
    key.low = span.low * per_tile;
    key.high = span.high * per_tile;
    if (landscape.shows_through()) {
        for (std::int32_t i = 0; i <= 20; ++i) {
            key.colours.push_back(landscape.colour_of_height(std::lerp(span.low, span.high, i / 20.0)));
        }
    }
    return key;
}

/// The key of a picture, but for its legends and its scale bar.
Key key_of(const Landscape& landscape, const PictureOptions& options, double relief) {
    const MapScale scale = options.scale.value_or(MapScale{});
    const bool from_above = options.view == View::above;
    Key key{.heights = height_key_of(landscape, scale, relief)};
    if (std::vector<LegendEntry> ground = landscape.legend(); !ground.empty() && !key.heights.colours.empty()) {
        key.legends.push_back({"ground", std::move(ground)});
    }

    const Point2 metres = scale.metres_across();
    const Coordinates coordinates = coordinates_of(scale, landscape.area());
    if (scale.cell_size > 0) {
        const std::string across = length_label(metres.x / scale.shrink);
        const std::string up = length_label(metres.y / scale.shrink);
        key.notes.push_back("A tile is " + (across == up ? across + " wide" : across + " by " + up) +
                            (scale.in_degrees ? " in the middle of the map." : "."));
    } else if (options.scale) {
        key.notes.emplace_back("The cell size is unknown, so there is no scale in metres.");
    }
    key.notes.push_back(coordinates.caption +
                        (from_above && !coordinates.east.is_whole ? " Tiles are in grey, above and right." : ""));
    if (from_above) {
        return key;
    }

    constexpr double radians = std::numbers::pi / 180;
    const Spot north{-std::sin(options.bearing * radians),
                     -std::cos(options.bearing * radians) * std::sin(options.pitch * radians)};
    key.north = {north.x / std::hypot(north.x, north.y), north.y / std::hypot(north.x, north.y)};
    const Size size = landscape.area().size();
    key.notes.push_back("No one scale holds in perspective. The ground is " +
                        (scale.cell_size > 0
                             ? length_label(size.width * metres.x) + " by " + length_label(size.height * metres.y) + "."
                             : number_label(1.0 * size.width * scale.shrink) + " by " +
                                   number_label(1.0 * size.height * scale.shrink) + " tiles."));
    if (relief != 1 && !landscape.surface().smooth.empty()) {
        key.notes.push_back("Hills are drawn " + number_label(relief) + " times their height.");
    }
    return key;
}

} // namespace

Result<MapPicture> MapPicture::draw(const Map& map, Workspace& workspace, PictureOptions options) {
    options.scale = MapScale::of(map);
    return draw(map.surface(), workspace, options);
}

Result<MapPicture> MapPicture::draw(const Surface& surface, Workspace& workspace, const PictureOptions& options) {
    ELEVATION_TRY(validate(surface));
    ELEVATION_TRY(check_options(options, surface.size()));
    MapPicture picture{surface, options.view, options.area.clipped(Rect::of(surface.size()))};
    const double relief = options.relief > 0 ? options.relief : natural_relief(surface);
    picture.surface_.smooth_scale *= static_cast<float>(relief);
    picture.scale_ = options.scale.value_or(MapScale{});

    // From above the layout says how finely the land is seen. In perspective the land's box decides the layout.
    const Rect area = picture.area_;
    std::int32_t whole_pixels = options.width / std::max(area.size().width, area.size().height);
    if (options.view == View::above) {
        picture.lay_out(options);
        whole_pixels = static_cast<std::int32_t>(picture.pixels_per_tile_);
    }
    const Result<Landscape> landscape =
        Landscape::create(picture.surface_, area, whole_pixels, options.tint, workspace);
    ELEVATION_TRY(landscape);
    const Progress progress = options.progress ? options.progress : [](double) {};
    picture.key_ = key_of(*landscape, options, relief);

    if (options.view == View::above) {
        const MapScale& scale = picture.scale_;
        const Point2 tile =
            scale.cell_size > 0 ? scale.metres_across() : Point2{1.0 * scale.shrink, 1.0 * scale.shrink};
        picture.key_.pixel = {tile.x / picture.pixels_per_tile_, tile.y / picture.pixels_per_tile_,
                              scale.cell_size > 0};
        picture.canvas_ = view_from_above(*landscape, picture.pixels_per_tile_, progress);
        return picture;
    }
    picture.low_ = {1.0 * area.x0, 1.0 * area.y0, landscape->floor()};
    picture.high_ = {1.0 * area.x1, 1.0 * area.y1, landscape->heights().high};
    picture.lay_out(options);
    Result<Canvas> canvas = view_in_perspective(*landscape, picture.camera_, workspace, progress);
    ELEVATION_TRY(canvas);
    picture.canvas_ = *std::move(canvas);
    return picture;
}

void MapPicture::set_map_width(std::int32_t width, const PictureOptions& options) {
    const std::int32_t side = std::max(area_.size().width, area_.size().height);
    const std::int32_t whole_pixels = width / side;
    pixels_per_tile_ = whole_pixels > 0 ? whole_pixels : 1 / std::ceil(1.0 * side / width);
    if (view_ == View::perspective) {
        camera_ = Camera{low_, high_, options.bearing, options.pitch, width};
    }
}

void MapPicture::lay_out(const PictureOptions& options) {
    constexpr std::int32_t narrowest_frame = 320;
    constexpr std::int32_t narrowest_with_key_beside = 640;
    bare_ = options.bare || (options.width_holds_frame && options.width < narrowest_frame);
    // A large picture is seen shrunk to a screen, where its lettering must still be read.
    zoom_ = std::max(1.0, std::round(options.width / (options.width_holds_frame ? 1500.0 : 1200.0)));
    set_map_width(options.width, options);
    if (bare_ || !options.width_holds_frame) {
        return;
    }
    key_side_ = options.width < narrowest_with_key_beside ? KeySide::below : KeySide::right;
    least_width_ = view_ == View::perspective ? options.width : 0;
    const std::int32_t room =
        options.width - (key_side_ == KeySide::right ? static_cast<std::int32_t>(key_width * zoom_) : 0);
    // The margins hold the coordinates, which change with the map's scale.
    for (std::int32_t width = room; width >= 16;) {
        set_map_width(width, options);
        const std::int32_t margins = ruled(Canvas{{1, 1}}).size().width - 1;
        if (width + margins <= room) {
            return;
        }
        width = room - margins;
    }
    bare_ = true;
    set_map_width(options.width, options);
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
    key_.legends.push_back({std::string{title}, {entries.begin(), entries.end()}});
}

Canvas MapPicture::ruled(const Canvas& map) const {
    return view_ == View::above ? ruled_from_above(map, scale_, area_, pixels_per_tile_, zoom_)
                                : ruled_in_perspective(map, scale_, camera_, low_, high_, zoom_);
}

Canvas MapPicture::sheet() const { return with_key(ruled(canvas_), key_, key_side_, least_width_, zoom_); }

Status MapPicture::save(const std::string& path) const { return bare_ ? canvas_.save(path) : sheet().save(path); }

Colour distinct_colour(std::uint32_t index) {
    constexpr std::array<std::uint32_t, 12> palette{0xD7263D, 0x1F6FEB, 0x12A594, 0x8E44AD, 0xE0A100, 0xF2711C,
                                                    0x2B9348, 0xE255A1, 0x5C6773, 0x4FB3E8, 0x14532D, 0x7A4B2A};
    return rgb(palette[index % palette.size()]);
}

} // namespace elevation::picture
