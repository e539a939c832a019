// Dams a river, keeps a polder dry beside it, and lets a storm flood the polder and wash out a works' pollution.
//
//   flood [DEM]    writes flood.png; with no file, it makes up some land

#include <elevation/generate/smooth.hpp>
#include <elevation/io.hpp>
#include <elevation/water/pollution.hpp>
#include <elevation/water/readings.hpp>
#include <elevation/water/rivers.hpp>
#include <elevation/water/seasons.hpp>

#include "common/must.hpp"
#include "picture/overlays/water.hpp"

#include <fmt/format.h>

#include <cmath>

namespace {

using namespace elevation;
using namespace elevation::picture;
using program::must;

constexpr std::int32_t wet_season = 8'000; // Micrometres of rain an hour.
constexpr std::int32_t hour = 3600;
constexpr std::int32_t polder_radius = 7; // In tiles.

Tile sample_near(Point2 point) { return tile_at({point.x + 0.5, point.y + 0.5}); }
Point2 ahead_of(Point2 point, Point2 way, double tiles) { return {point.x + way.x * tiles, point.y + way.y * tiles}; }
std::int32_t thousandths(double value) { return static_cast<std::int32_t>(std::lround(value * 1000)); }

/// A station of a river, and the ways downstream and to its left.
struct Reach {
    RiverStation station;
    Point2 along;
    Point2 left;
};

Reach reach_of(std::span<const RiverStation> river, double share) {
    const std::size_t index = 3 + static_cast<std::size_t>(share * static_cast<double>(river.size() - 7));
    const Point2 way{river[index + 3].at.x - river[index - 3].at.x, river[index + 3].at.y - river[index - 3].at.y};
    const Point2 along = ahead_of({}, way, 1 / std::hypot(way.x, way.y));
    return {river[index], along, {-along.y, along.x}};
}

/// The longest river that the wet season makes.
std::vector<RiverStation> find_river(const Map& map, Workspace& workspace) {
    WaterSimulation water = must(WaterSimulation::create(map));
    must(water.set_weather({.rain_um_per_hour = wet_season, .sea_level_mm = water.weather().sea_level_mm}));
    must(water.settle(workspace));
    const double rain_on_a_cell = wet_season * 1e-6 / hour * water.cell_size() * water.cell_size();
    const Rivers rivers =
        must(trace_rivers(water, workspace, {.least_discharge = 100 * rain_on_a_cell, .least_stations = 20}));
    if (rivers.rivers.empty()) {
        throw std::runtime_error{"this land has no river of 20 cells or more"};
    }
    const std::span<const RiverStation> longest = rivers.stations_of(*std::max_element(
        rivers.rivers.begin(), rivers.rivers.end(), [](const River& a, const River& b) { return a.count < b.count; }));
    return {longest.begin(), longest.end()};
}

/// The land and its water.
class Valley {
public:
    explicit Valley(Map map)
        : map_(std::move(map)), water_(must(WaterSimulation::create(map_, {.placement = Placement::corners}))) {}

    [[nodiscard]] WaterSimulation& water() { return water_; }

    /// Gives the ground within `radius` tiles of a point the height, in metres, that `shape` makes of its place and
    /// height.
    template <class Shape>
    void reshape(Point2 centre, double radius, const Shape& shape) {
        const double unit = map_.smooth_scale * water_.cell_size();
        const Rect dirty =
            Rect::at(tile_at(centre)).grown(static_cast<std::int32_t>(radius) + 1).clipped(Rect::of(map_.size));
        for (std::int32_t y = dirty.y0; y <= dirty.y1; ++y) {
            for (std::int32_t x = dirty.x0; x <= dirty.x1; ++x) {
                float& height = map_.smooth[{x, y}];
                if (const Point2 offset{x - centre.x, y - centre.y}; std::hypot(offset.x, offset.y) <= radius) {
                    height = static_cast<float>(shape(offset, height * unit) / unit);
                }
            }
        }
        must(water_.update(map_.surface(), dirty));
    }

    /// `depths` are in the water's units.
    [[nodiscard]] Canvas draw(Samples<const std::int32_t> depths, std::string_view title, Workspace& workspace,
                              const std::function<void(MapPicture&)>& mark, const Tint& stain = {}) const {
        CornerLayer<float> metres = must(CornerLayer<float>::create(depths.size()));
        for (std::int32_t y = 0; y < depths.size().height; ++y) {
            for (std::int32_t x = 0; x < depths.size().width; ++x) {
                metres[{x, y}] = static_cast<float>(depths.cells()[{x, y}]) / water_units_per_metre;
            }
        }
        const WaterOverlay overlay{map_.surface(), metres, water_.cell_size()};
        const Tint tint = [&](Tile tile) {
            return stain && stain(tile).alpha > 0 ? stain(tile) : overlay.colour_at(tile);
        };
        MapPicture picture = must(
            MapPicture::draw(overlay.surface(), workspace, {.width = 640, .tint = tint, .scale = MapScale::of(map_)}));
        mark(picture);
        picture.legend("water", WaterOverlay::legend());
        const Canvas sheet = picture.sheet();
        Canvas panel{{sheet.size().width, sheet.size().height + 28}};
        panel.text({16, 18}, title, {.size = 13});
        panel.paste(sheet, 0, 28);
        return panel;
    }

private:
    Map map_;
    WaterSimulation water_;
};

/// A wall across the valley, and a spillway through it.
void build_dam(Valley& valley, const Reach& reach) {
    const double crest = reach.station.surface + std::max(valley.water().cell_size() / 5, 6.0);
    valley.reshape(reach.station.at, 24, [&](Point2 offset, double height) {
        return std::abs(offset.x * reach.along.x + offset.y * reach.along.y) < 1.2 ? std::max(height, crest) : height;
    });
    must(valley.water().add({.kind = WaterworkKind::weir,
                             .at = sample_near(ahead_of(reach.station.at, reach.along, -2.2)),
                             .to = sample_near(ahead_of(reach.station.at, reach.along, 2.2)),
                             .level_mm = thousandths(crest - 3),
                             .width_mm = thousandths(2 * valley.water().cell_size())}));
}

/// Level land on the bank, below the river. A dyke keeps the river out, and a pump the rain.
Point2 build_polder(Valley& valley, const Reach& reach) {
    WaterSimulation& water = valley.water();
    const Point2 centre = ahead_of(reach.station.at, reach.left, polder_radius + 2);
    double river = reach.station.surface;
    for (std::int32_t tiles = -polder_radius; tiles <= polder_radius; ++tiles) {
        river = std::fmax(river, water_at(water, ahead_of(reach.station.at, reach.along, tiles)).surface);
    }
    valley.reshape(centre, polder_radius, [&](Point2 offset, double) {
        const double distance = std::hypot(offset.x, offset.y);
        return distance > polder_radius - 1.5 ? river + 0.2
                                              : river - 0.5 - 0.005 * water.cell_size() * (polder_radius - distance);
    });
    must(water.add({.kind = WaterworkKind::pump,
                    .at = sample_near(centre),
                    .to = sample_near(reach.station.at),
                    .litres_per_second = thousandths(reach.station.discharge / 2)}));
    return centre;
}

void run(Map map, Workspace& workspace) {
    const std::vector<RiverStation> river = find_river(map, workspace);
    const Reach dam = reach_of(river, 0.45);
    Valley valley{std::move(map)};
    WaterSimulation& water = valley.water();
    const Season season{.weather = {.rain_um_per_hour = wet_season, .sea_level_mm = water.weather().sea_level_mm}};
    const auto start_afresh = [&] {
        must(water.set_depths(must(CornerLayer<std::int32_t>::create(water.size()))));
        must(water.set_weather(season.weather));
        must(water.settle(workspace, 2000));
    };

    start_afresh();
    std::vector<Point2> course;
    std::transform(river.begin(), river.end(), std::back_inserter(course), [](const RiverStation& s) { return s.at; });
    std::vector<Canvas> panels{valley.draw(water.depths(), "The wet season, and the longest river", workspace,
                                           [&](MapPicture& picture) { picture.line(course, white); })};

    build_dam(valley, dam);
    const Point2 polder = build_polder(valley, reach_of(river, 0.8));
    const Point2 field = ahead_of(polder, {1, 0}, polder_radius / 2.0 + 1);
    const auto mark = [&](MapPicture& picture) {
        picture.marker(dam.station.at, ink, "dam", 3);
        picture.marker(polder, ink, "polder", 3);
    };
    start_afresh();
    panels.push_back(valley.draw(water.depths(), "A dam, and a polder with a pump", workspace, mark));
    fmt::print("The river carries {:.1f} m3/s at the dam, and the polder has {:.2f} m of water.\n",
               dam.station.discharge, water_at(water, field).depth);

    const Storm storm{.duration_seconds = 3 * hour, .rain_um_per_hour = 150'000};
    const Outfall outfall{sample_near(ahead_of(dam.station.at, dam.along, 3)), 2000};
    PollutionSimulation pollution = must(PollutionSimulation::create(water));
    CornerLayer<std::int32_t> deepest = must(CornerLayer<std::int32_t>::create(water.size()));
    while (water.steps_taken() < water.steps_in(storm.duration_seconds)) {
        must(run_schedule({.seasons = {&season, 1}, .storms = {&storm, 1}}, 16, water, deepest, workspace));
        must(pollution.follow(water, {&outfall, 1}));
    }
    panels.push_back(valley.draw(deepest, "The deepest water of a storm", workspace, mark));
    panels.push_back(
        valley.draw(water.depths(), "Afterward: pollution left in the ground", workspace, mark, [&](Tile tile) {
            return rgb(0x8E2A1B, std::clamp(std::log10(static_cast<float>(pollution.in_ground().cells()[tile]) + 1) / 5,
                                            0.0F, 1.0F));
        }));
    const Tile sample = sample_near(field);
    fmt::print("The storm floods the polder {:.2f} m deep.\n",
               1.0 * deepest[{sample.x, sample.y}] / water_units_per_metre);

    const Size size = panels[0].size();
    Canvas sheet{{2 * size.width + 4, 2 * size.height + 4}};
    for (std::int32_t i = 0; i < 4; ++i) {
        sheet.paste(panels[static_cast<std::size_t>(i)], i % 2 * (size.width + 4), i / 2 * (size.height + 4));
    }
    must(sheet.save("flood.png"));
    fmt::print("wrote flood.png\n");
}

/// A valley that winds west to the sea, between low hills, on a grid of 40 m.
Map made_up_land(Workspace& workspace) {
    Map map;
    map.size = {160, 100};
    map.cell_size = 40;
    map.smooth_scale = 1.0F / 40;
    map.sea_level = 0.1F;
    map.smooth = must(CornerLayer<float>::create(map.size.corners()));
    must(generate_smooth({.seed = 4, .amplitude_256ths = 256, .feature_size = 22}, map.smooth, workspace));
    for (std::int32_t y = 0; y <= map.size.height; ++y) {
        for (std::int32_t x = 0; x <= map.size.width; ++x) {
            const double aside = y - 50 - 11 * std::sin(x / 15.0);
            const double side = std::hypot(aside, 12) - 12;
            map.smooth[{x, y}] = static_cast<float>(0.15 * x + side * (1 + 0.45 * map.smooth[{x, y}]));
        }
    }
    return map;
}

} // namespace

int main(int argc, char** argv) {
    try {
        Workspace workspace;
        run(argc > 1 ? must(to_map(must(load_heightmap(argv[1])))) : made_up_land(workspace), workspace);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "flood: %s\n", error.what());
        return 1;
    }
}
