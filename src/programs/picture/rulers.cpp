#include "picture/rulers.hpp"

#include "picture/landscape.hpp"

#include <cmath>
#include <cstdio>

namespace elevation::picture {
namespace {

constexpr double tick_text = 8.5;
constexpr double tick_length = 5;

/// With the decimals that multiples of `step` need.
std::string multiple_label(double value, double step) {
    std::array<char, 40> text{};
    const int decimals = static_cast<int>(std::clamp(std::ceil(-std::log10(step) - 1e-9), 0.0, 12.0));
    const bool is_plain = std::abs(value) < 1e15;
    std::snprintf(text.data(), text.size(), is_plain ? "%.*f" : "%.*g", is_plain ? decimals : 6, value + 0.0);
    return text.data();
}

double widest(std::span<const Tick> ticks, double size) {
    double width = 0;
    for (const Tick& tick : ticks) {
        width = std::max(width, Canvas::text_width(tick.label, size));
    }
    return width;
}

/// Ticks whose labels have room side by side.
std::vector<Tick> spaced_ticks(const Ruler& ruler, double from, double to, double pixels_per_tile, double zoom) {
    const double width = widest(ruler.ticks(from, to, 50 * zoom / pixels_per_tile), tick_text * zoom);
    return ruler.ticks(from, to, std::max(50 * zoom, width + 18 * zoom) / pixels_per_tile);
}

Coordinates tile_coordinates(const MapScale& scale) {
    return {{1.0 * scale.first_tile.x, 1.0 * scale.shrink, true},
            {1.0 * scale.first_tile.y, 1.0 * scale.shrink, true},
            "Coordinates are in tiles."};
}

/// A tick that points along the unit vector `outward`, and its label beyond it.
void draw_tick(Canvas& canvas, Spot at, Spot outward, const std::string& label, Colour paint, double zoom) {
    const double size = tick_text * zoom;
    const auto out = [&](double pixels) { return Spot{at.x + outward.x * pixels, at.y + outward.y * pixels}; };
    const double half_label = (std::abs(outward.x) * Canvas::text_width(label, size) + std::abs(outward.y) * size) / 2;
    canvas.line(at, out(tick_length * zoom), paint, zoom);
    canvas.text(out((tick_length + 4) * zoom + half_label), label, {paint, size, Align::centre});
}

Canvas with_margins(const Canvas& map, Size before, Size after, Colour paper) {
    Canvas sheet{{before.width + map.size().width + after.width, before.height + map.size().height + after.height},
                 paper};
    sheet.paste(map, before.width, before.height);
    return sheet;
}

struct BoxEdge {
    Point3 from{};
    Point3 to{};
    Spot outward{};
    std::vector<Tick> ticks{};
};

/// Of the box's four edges that run east, or north, the lowest in the picture that has the whole box on one side of it.
/// Nothing written beyond that edge is over the map. It has no ticks if the camera looks along them all.
BoxEdge outer_edge(const Camera& camera, Point3 low, Point3 high, bool runs_east, const Ruler& ruler, double zoom) {
    const auto corner = [&](unsigned bits) {
        return Point3{(bits & 1U) != 0 ? high.x : low.x, (bits & 2U) != 0 ? high.y : low.y,
                      (bits & 4U) != 0 ? high.z : low.z};
    };
    const unsigned along = runs_east ? 1U : 2U;
    BoxEdge best;
    double lowest = -HUGE_VAL;
    for (unsigned first = 0; first < 8; ++first) {
        const Spot from = camera.spot_of(corner(first));
        const Spot to = camera.spot_of(corner(first | along));
        const double length = std::hypot(to.x - from.x, to.y - from.y);
        if (length < 1e-3 || from.y + to.y <= lowest + 1e-3) {
            continue;
        }
        const Spot normal{(to.y - from.y) / length, (from.x - to.x) / length};
        double least = 0;
        double most = 0;
        for (unsigned other = 0; other < 8; ++other) {
            const Spot spot = camera.spot_of(corner(other));
            const double side = (spot.x - from.x) * normal.x + (spot.y - from.y) * normal.y;
            least = std::min(least, side);
            most = std::max(most, side);
        }
        if (least > -1e-3 || most < 1e-3) {
            lowest = from.y + to.y;
            const double sign = most < 1e-3 ? 1 : -1;
            const double start = runs_east ? low.x : low.y;
            const double end = runs_east ? high.x : high.y;
            // The far end of an edge is more crowded than its mean, and labels stack closer along a steep one.
            const double room = (0.7 + 0.8 * std::abs(normal.x)) * length;
            best = {corner(first),
                    corner(first | along),
                    {normal.x * sign, normal.y * sign},
                    spaced_ticks(ruler, start, end, room / (end - start), zoom)};
        }
    }
    return best;
}

} // namespace

MapScale MapScale::of(const Map& map) {
    const Georeference& at = map.georeference;
    const std::string_view wkt{at.system.data(), at.system.size()};
    // Well-known text starts with its name, in quotes. Without any, only a degree is so many metres long.
    const std::string_view name = wkt.substr(wkt.find('"') + 1);
    const bool in_degrees = wkt.empty()
                                ? !at.empty() && map.cell_size > 1e4 * at.step_y
                                : wkt.find("GEOG") != std::string::npos && wkt.find("PROJC") == std::string::npos;
    return {.cell_size = map.cell_size,
            .cell_aspect = map.cell_aspect,
            .origin = {at.west, at.south},
            .step = {at.step_x, at.step_y},
            .system = std::string{name.substr(0, std::min<std::size_t>(name.find('"'), 100))},
            .in_degrees = in_degrees};
}

Point2 MapScale::metres_across() const {
    const double stretch = std::sqrt(cell_aspect);
    return {cell_size * shrink * stretch, cell_size * shrink / stretch};
}

double round_step(double least) {
    const double decade = std::pow(10, std::floor(std::log10(least)));
    for (const double multiple : {1, 2, 5}) {
        if (multiple * decade >= least) {
            return multiple * decade;
        }
    }
    return 10 * decade;
}

std::string number_label(double value) {
    std::array<char, 40> text{};
    const bool is_whole = std::abs(value) >= 1000 && std::abs(value) < 1e15;
    std::snprintf(text.data(), text.size(), is_whole ? "%.0f" : "%.4g", value + 0.0);
    return text.data();
}

std::string length_label(double metres) {
    return metres < 1000 ? number_label(metres) + " m" : number_label(metres / 1000) + " km";
}

std::vector<Tick> Ruler::ticks(double from, double to, double gap) const {
    const auto tick = [this](double value, double step) {
        const bool is_named = value < 0 && !unit_below_zero.empty();
        return Tick{(value - start) / per_tile,
                    multiple_label(is_named ? -value : value, step).append(is_named ? unit_below_zero : unit)};
    };
    const double low = start + from * per_tile;
    const double high = start + to * per_tile;
    const double step = std::max(round_step(gap * per_tile), is_whole ? 1.0 : 0.0);
    const double first = std::ceil(low / step - 1e-9);
    const double count = std::floor(high / step + 1e-9) - first + 1;
    if (!(count >= 1 && count <= 1000)) {
        return {{from, tick(low, is_whole ? 1 : round_step((to - from) * per_tile) / 10).label}};
    }
    std::vector<Tick> found;
    found.reserve(static_cast<std::size_t>(count));
    for (std::int32_t i = 0; i < count; ++i) {
        found.push_back(tick((first + i) * step, step));
    }
    return found;
}

Coordinates coordinates_of(const MapScale& scale, Rect area) {
    if (scale.step.x > 0 && scale.step.y > 0) {
        Coordinates own{{scale.origin.x, scale.step.x},
                        {scale.origin.y, scale.step.y},
                        scale.system.empty() ? "Coordinates are the file's own."
                                             : "Coordinates: " + scale.system + "."};
        if (scale.in_degrees) {
            own.east = {scale.origin.x, scale.step.x, false, "\xC2\xB0 E", "\xC2\xB0 W"};
            own.north = {scale.origin.y, scale.step.y, false, "\xC2\xB0 N", "\xC2\xB0 S"};
        }
        return own;
    }
    if (scale.cell_size <= 0) {
        return tile_coordinates(scale);
    }
    const Point2 metres = scale.metres_across();
    const bool is_large = std::max(area.size().width * metres.x, area.size().height * metres.y) >= 5000;
    const auto ruler = [&](std::int32_t first_tile, double per_tile) {
        const double step = is_large ? per_tile / 1000 : per_tile;
        return Ruler{first_tile * step / scale.shrink, step, false, is_large ? " km" : " m"};
    };
    return {ruler(scale.first_tile.x, metres.x), ruler(scale.first_tile.y, metres.y),
            "Coordinates are from tile 0, 0."};
}

Canvas ruled_from_above(const Canvas& map, const MapScale& scale, Rect area, double pixels_per_tile, double zoom) {
    const auto across = [&](const Ruler& ruler) {
        return spaced_ticks(ruler, area.x0, area.x1, pixels_per_tile, zoom);
    };
    const auto up = [&](const Ruler& ruler) { return ruler.ticks(area.y0, area.y1, 50 * zoom / pixels_per_tile); };
    const Coordinates own = coordinates_of(scale, area);
    const Coordinates tiles = tile_coordinates(scale);
    const bool has_both = !own.east.is_whole;
    const std::vector<Tick> south = across(own.east);
    const std::vector<Tick> west = up(own.north);
    const std::vector<Tick> north = has_both ? across(tiles.east) : std::vector<Tick>{};
    const std::vector<Tick> east = has_both ? up(tiles.north) : std::vector<Tick>{};

    const double size = tick_text * zoom;
    const double overhang = std::max(widest(south, size), widest(north, size)) / 2;
    const auto margin = [&](double text) { return static_cast<std::int32_t>(text + 18 * zoom); };
    const Size before{margin(std::max(widest(west, size), overhang)), margin(has_both ? size : 0)};
    Canvas sheet = with_margins(map, before, {margin(std::max(widest(east, size), overhang)), margin(size)}, white);

    const Spot first{1.0 * before.width, 1.0 * before.height};
    const Spot last{first.x + map.size().width, first.y + map.size().height};
    const double half = zoom / 2;
    sheet.polyline(std::array<Spot, 5>{{{first.x - half, first.y - half},
                                        {last.x + half, first.y - half},
                                        {last.x + half, last.y + half},
                                        {first.x - half, last.y + half},
                                        {first.x - half, first.y - half}}},
                   ink, zoom);
    const auto draw = [&](const std::vector<Tick>& ticks, Spot outward, Colour paint) {
        for (const Tick& tick : ticks) {
            const Spot on_map{first.x + (tick.at - area.x0) * pixels_per_tile,
                              first.y + (area.y1 - tick.at) * pixels_per_tile};
            const Spot on_edge{outward.x < 0 ? first.x - zoom : last.x + zoom,
                               outward.y < 0 ? first.y - zoom : last.y + zoom};
            draw_tick(sheet, outward.x == 0 ? Spot{on_map.x, on_edge.y} : Spot{on_edge.x, on_map.y}, outward,
                      tick.label, paint, zoom);
        }
    };
    draw(south, {0, 1}, ink);
    draw(west, {-1, 0}, ink);
    draw(north, {0, -1}, faint_ink);
    draw(east, {1, 0}, faint_ink);
    return sheet;
}

Canvas ruled_in_perspective(const Canvas& map, const MapScale& scale, const Camera& camera, Point3 low, Point3 high,
                            double zoom) {
    const Tile first = tile_at({low.x, low.y});
    const Tile last = tile_at({high.x, high.y});
    const Coordinates own = coordinates_of(scale, {first.x, first.y, last.x, last.y});
    const std::array<BoxEdge, 2> edges{outer_edge(camera, low, high, true, own.east, zoom),
                                       outer_edge(camera, low, high, false, own.north, zoom)};
    const double label = std::max(widest(edges[0].ticks, tick_text * zoom), widest(edges[1].ticks, tick_text * zoom));
    const Size margin{static_cast<std::int32_t>(label + 14 * zoom), static_cast<std::int32_t>(label / 4 + 24 * zoom)};
    Canvas sheet = with_margins(map, margin, margin, backdrop);

    constexpr Colour chalk = rgb(0xD5DAE1);
    const auto spot_of = [&](Point3 point) {
        const Spot spot = camera.spot_of(point);
        return Spot{spot.x + margin.width, spot.y + margin.height};
    };
    std::vector<Spot> taken;
    for (const BoxEdge& edge : edges) {
        if (!edge.ticks.empty()) {
            // A ruler along the top of the box stands on two posts.
            sheet.polyline(std::array{spot_of({edge.from.x, edge.from.y, low.z}), spot_of(edge.from), spot_of(edge.to),
                                      spot_of({edge.to.x, edge.to.y, low.z})},
                           faded(chalk, 0.6F), zoom);
        }
        for (const Tick& tick : edge.ticks) {
            const bool runs_east = edge.from.y == edge.to.y;
            const Spot at =
                spot_of({runs_east ? tick.at : edge.from.x, runs_east ? edge.from.y : tick.at, edge.from.z});
            const Spot middle{at.x + edge.outward.x * (label / 2 + 9 * zoom), at.y + edge.outward.y * 14 * zoom};
            if (std::none_of(taken.begin(), taken.end(), [&](Spot other) {
                    return std::abs(other.x - middle.x) < label + 4 * zoom && std::abs(other.y - middle.y) < 14 * zoom;
                })) {
                taken.push_back(middle);
                draw_tick(sheet, at, edge.outward, tick.label, chalk, zoom);
            }
        }
    }
    return sheet;
}

} // namespace elevation::picture
