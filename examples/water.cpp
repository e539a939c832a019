// Lays altitude under a lake and a river, and draws them before and after the water is levelled, to water.png.

#include <elevation/generate/altitude.hpp>

#include "common/must.hpp"
#include "picture/map_picture.hpp"

#include <cmath>
#include <cstdio>

namespace {

using namespace elevation;
using namespace elevation::picture;
using program::must;

constexpr Size size{120, 80};
constexpr std::int32_t panel_width = 600;
constexpr std::int32_t chart_height = 150;
constexpr Point2 lake_middle{72, 58};
constexpr Colour night = rgb(0x20262E);
constexpr Colour river_blue = rgb(0x4C9BE0);
constexpr Colour lake_green = rgb(0x3CC8C0);

Point2 on_river(double x) { return {x, 22 + 9 * std::sin(x / 11)}; }

bool is_lake(Point2 at) {
    return std::hypot((at.x - lake_middle.x) / 26, (at.y - lake_middle.y) / (11 + 2 * std::sin(at.x / 5))) < 1;
}

bool is_river(Point2 at) {
    const bool is_branch = at.y > on_river(at.x).y && std::abs(at.x - 24 - 4 * std::sin(at.y / 7)) < 2;
    return std::abs(at.y - on_river(at.x).y) < 3 || is_branch;
}

/// The heights down the river and across the lake, with 0 to 8 tiles filling the chart.
void draw_profiles(Canvas& canvas, Spot bottom_left, const Altitude& altitude) {
    std::vector<Spot> river;
    std::vector<Spot> lake;
    for (std::int32_t column = 0; column <= size.width; ++column) {
        const double x = column;
        const auto spot = [&](Point2 at) {
            return Spot{bottom_left.x + x * (panel_width - 60) / size.width,
                        bottom_left.y - altitude.offset_at(at) * (chart_height - 20) / 8};
        };
        river.push_back(spot(on_river(x)));
        if (is_lake({x, lake_middle.y})) {
            lake.push_back(spot({x, lake_middle.y}));
        }
    }
    canvas.polyline(river, river_blue, 2.5);
    canvas.polyline(lake, lake_green, 2.5);
    canvas.text({river[0].x, river[0].y - 16}, "river", {.colour = river_blue});
    canvas.text({lake[0].x - 8, lake[0].y}, "lake", {.colour = lake_green, .align = Align::right});
}

Canvas draw_panel(const Altitude& altitude, std::string_view title, Workspace& workspace) {
    Map map;
    map.size = size;
    must(apply_altitude(altitude, map));
    const Tint water = [](Tile tile) {
        return is_lake(centre_of(tile)) ? lake_green : is_river(centre_of(tile)) ? river_blue : Colour{};
    };
    MapPicture view = must(MapPicture::draw(
        map.surface(), workspace,
        {.view = View::perspective, .width = panel_width, .bearing = 10, .pitch = 28, .relief = 1, .tint = water}));

    Canvas panel{{panel_width, view.canvas().size().height + chart_height + 30}, night};
    panel.paste(view.canvas(), 0, 30);
    panel.text({30, 24}, title, {.colour = white, .size = 13});
    draw_profiles(panel, {30, panel.size().height - 10.0}, altitude);
    return panel;
}

void run() {
    Layer<std::uint8_t> wet = must(Layer<std::uint8_t>::create(size));
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            wet[{x, y}] = is_lake(centre_of({x, y})) || is_river(centre_of({x, y})) ? 1 : 0;
        }
    }

    Workspace workspace;
    Altitude altitude = must(Altitude::create(size, AltitudeNoise{.seed = 11}, workspace));
    const Canvas before = draw_panel(altitude, "Raw altitude", workspace);
    must(altitude.level_water(wet, workspace));
    const Canvas after = draw_panel(altitude, "After level_water", workspace);

    Canvas both{{2 * panel_width, std::max(before.size().height, after.size().height)}, night};
    both.paste(before, 0, 0);
    both.paste(after, panel_width, 0);
    must(both.save("water.png"));
}

} // namespace

int main() {
    try {
        run();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "water: %s\n", error.what());
        return 1;
    }
    std::puts("wrote water.png");
}
