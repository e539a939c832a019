// Grades a building site and lays a road to it. Prints the bill, and draws plan.png and profile.png.
//
//   road_and_site [HEIGHTMAP [terrain-rgb|terrarium]]

#include <elevation/edit/earthworks.hpp>
#include <elevation/io.hpp>
#include <elevation/survey/land.hpp>

#include "common/countryside.hpp"
#include "common/must.hpp"
#include "picture/overlays/contours.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace {

using namespace elevation;
using namespace elevation::picture;
using program::must;

constexpr double max_grade = max_grade_of(RoadClass::highway);
constexpr double usual_depth = 12; ///< Metres of cut or fill that a road may have without remark.
constexpr std::size_t sites_to_try = 400;
constexpr Colour cut_red = rgb(0xD9482B);
constexpr Colour fill_blue = rgb(0x2F6FD0);

Point2 step_from(Point2 from, double angle, double tiles) {
    return {from.x + tiles * std::cos(angle), from.y + tiles * std::sin(angle)};
}

bool is_dry(const Land& land, Point2 point) {
    const Tile sample{static_cast<std::int32_t>(std::lround(point.x)), static_cast<std::int32_t>(std::lround(point.y))};
    const WaterKind water = land.water().cells().value_or(sample, WaterKind::sea);
    return water == WaterKind::dry || water == WaterKind::river; // A culvert takes a road over a river.
}

/// From the middle of the pad to its corners, in tiles: 80 m, where the map has the detail and the room.
double pad_radius(const Map& map) {
    return std::max(std::min({80 / map.cell_size, map.size.width / 16.0, map.size.height / 16.0}), 2.0);
}

/// The best few places with ground all round them. Dry ground counts most, then a hillside, then the land's value.
std::vector<Tile> candidate_sites(const Map& map, const Land& land) {
    const Grid<const float> value = land.land_value().cells();
    const auto step = static_cast<std::int32_t>(std::ceil(pad_radius(map) / 5));
    std::vector<std::pair<float, Tile>> ranked;
    for (std::int32_t y = 0; y < value.height(); y += 4 * step) {
        for (std::int32_t x = 0; x < value.width(); x += 4 * step) {
            bool has_room = true;
            bool dry = true;
            for (std::int32_t i = 0; has_room && i < 9 * 9; ++i) {
                const float worth = value.value_or({x + (i % 9 - 4) * step, y + (i / 9 - 4) * step}, missing_height);
                has_room = !is_missing(worth);
                dry = dry && worth > 0;
            }
            if (has_room) {
                const bool hillside = land.slope().cells()[{x, y}] > 6;
                ranked.emplace_back((dry ? 4.0F : 0) + (hillside ? 2.0F : 0) + value[{x, y}], Tile{x, y});
            }
        }
    }
    std::stable_sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) { return a.first > b.first; });
    std::vector<Tile> sites;
    for (std::size_t i = 0; i < std::min(ranked.size(), sites_to_try); ++i) {
        sites.push_back(ranked[i].second);
    }
    return sites;
}

struct Road {
    Buffer<Station> ground;
    Buffer<Station> profile;
    double flaws =
        0; ///< Metres of earthwork past `usual_depth`, metres that the end is off the ground, and wet stations.
};

/// A road along `line` that ends as near the ground as its grade allows.
Result<Road> fit_road(const Map& map, const Land& land, std::span<const Point2> line, double start_height) {
    Result<Buffer<Station>> ground = ground_profile(map.smooth, map.cell_size, line);
    ELEVATION_TRY(ground);
    const double climb = ground->back().distance * max_grade / 100;
    const double end_height = std::clamp(ground->back().height, start_height - climb, start_height + climb);
    Result<Buffer<Station>> profile =
        fit_profile(*ground, {.max_grade = max_grade, .start_height = start_height, .end_height = end_height});
    ELEVATION_TRY(profile);
    double flaws = std::abs(end_height - ground->back().height);
    double deepest = usual_depth;
    for (std::size_t i = 0; i < ground->size(); ++i) {
        flaws += is_dry(land, (*ground)[i].at) ? 0 : 1;
        deepest = std::max(deepest, std::abs((*profile)[i].height - (*ground)[i].height));
    }
    return Road{*std::move(ground), *std::move(profile), flaws + (deepest - usual_depth)};
}

/// Leaves the gate along its contour, if that leads away. Then it strikes out across country, on the bearing with the
/// fewest flaws that climbs the highest.
Result<Road> lay_road(const Map& map, const Land& land, Point2 site, Point2 gate, double pad_height) {
    const double span = std::min({map.size.width / 4.0, map.size.height / 4.0, std::max(1100 / map.cell_size, 24.0)});
    const Point2 away{2 * gate.x - site.x, 2 * gate.y - site.y};
    const Result<Buffer<Point2>> contour =
        follow_contour(map.smooth, map.cell_size, gate, away, span / 3 * map.cell_size);
    const bool leads_away = contour && std::hypot(contour->back().x - site.x, contour->back().y - site.y) >= span / 3;
    const std::vector<Point2> start = leads_away ? std::vector(contour->begin(), contour->end()) : std::vector{gate};
    const double outwards = std::atan2(start.back().y - site.y, start.back().x - site.x);
    const auto rank = [](const Road& road) { return std::pair{road.flaws, -road.profile.back().height}; };
    Result<Road> best = Error{ErrorCode::impossible, "every road runs off the ground"};
    for (std::int32_t turn = -6; turn <= 6; ++turn) {
        std::vector<Point2> line = start;
        for (std::int32_t leg = 1; leg <= 12; ++leg) {
            line.push_back(
                step_from(line.back(), outwards + turn * std::min(leg, 4) * std::numbers::pi / 56, span / 12));
        }
        Result<Road> road = fit_road(map, land, line, pad_height);
        if (road && (!best || rank(*road) < rank(*best))) {
            best = std::move(road);
        }
    }
    return best;
}

struct Scheme {
    std::vector<Point2> outline;
    Earthworks pad;
    Road road;
};

/// A balanced pad whose long side follows the contour through `site`, and a road from its end.
Result<Scheme> design(const Map& map, const Land& land, Point2 site, const GradingOptions& grading,
                      Workspace& workspace) {
    const double radius = pad_radius(map);
    const Result<Buffer<Point2>> contour = follow_contour(map.smooth, map.cell_size, site, {}, radius * map.cell_size);
    const Point2 ahead = contour ? contour->back() : Point2{map.size.width / 2.0, map.size.height / 2.0};
    const double bearing = std::atan2(ahead.y - site.y, ahead.x - site.x);
    std::vector<Point2> outline;
    for (const double corner : {0.6, std::numbers::pi - 0.6, std::numbers::pi + 0.6, -0.6}) {
        outline.push_back(step_from(site, bearing + corner, radius));
    }
    Result<Earthworks> pad = plan_pad(map.smooth, map.cell_size, outline, std::nullopt, workspace, grading);
    ELEVATION_TRY(pad);
    Result<Road> road = lay_road(map, land, site, step_from(site, bearing, radius * std::cos(0.6)), *pad->pad_height);
    ELEVATION_TRY(road);
    return Scheme{outline, *std::move(pad), *std::move(road)};
}

/// The best site with a flawless road, or else the one whose road comes closest.
Result<Scheme> choose_scheme(const Map& map, const Land& land, const GradingOptions& grading, Workspace& workspace) {
    Result<Scheme> best = Error{ErrorCode::impossible, "the map has no room for a site: that takes 9 x 9 heights"};
    for (const Tile site : candidate_sites(map, land)) {
        Result<Scheme> scheme = design(map, land, land.slope().position(site.x, site.y), grading, workspace);
        if (!best || (scheme && scheme->road.flaws < best->road.flaws)) {
            best = std::move(scheme);
        }
        if (best && best->road.flaws == 0) {
            break;
        }
    }
    return best;
}

void print_bill(const char* name, const Bill& bill) {
    fmt::print("{:<6}{:>13.0f}{:>13.0f}{:>13.0f}{:>15.0f}{}{}{}\n", name, bill.cut, bill.fill, bill.wet_cut, bill.cost,
               bill.exposes_groundwater ? "  exposes groundwater" : "", bill.flood_risk ? "  flood risk" : "",
               bill.needs_retaining_wall ? "  needs a wall" : "");
}

void draw_plan(const Map& map, const CornerLayer<float>& before, const Land& land, std::vector<Point2> outline,
               const Road& road, Rect works, Workspace& workspace) {
    const Tint earth = [&](Tile tile) {
        float change = 0;
        for (const Corner at :
             {Corner{tile.x, tile.y}, {tile.x + 1, tile.y}, {tile.x, tile.y + 1}, {tile.x + 1, tile.y + 1}}) {
            change += (map.smooth[at] - before[at]) / 4;
        }
        if (std::abs(change) > 0.05F) {
            return faded(change < 0 ? cut_red : fill_blue, std::min(0.25F + std::abs(change) / 8, 0.9F));
        }
        return land.water().cells()[tile] != WaterKind::dry ? rgb(0x7FD0E0, 0.9F) : rgb(0xEFEBD8, 0.65F);
    };
    const Rect area = works.grown(22);
    MapPicture plan = must(MapPicture::draw(map, workspace, {.width = 900, .area = area, .tint = earth}));
    const LegendEntry contours = must(draw_contours(plan, map.smooth, workspace, {.area = area}));
    std::vector<Point2> centreline;
    for (const Station& station : road.profile) {
        centreline.push_back(station.at);
    }
    outline.push_back(outline.front());
    plan.line(outline, ink, 2.5);
    plan.line(centreline, ink, 5);
    plan.line(centreline, white, 2);
    plan.marker(centreline.front(), ink, "A");
    plan.marker(centreline.back(), ink, "B");
    plan.legend("plan",
                std::vector<LegendEntry>{{cut_red, "cut"}, {fill_blue, "fill"}, {rgb(0x7FD0E0), "water"}, contours});
    must(plan.save("plan.png"));
}

void draw_profile(const Road& road, std::span<const SteepStretch> steep) {
    const auto [lowest, highest] = std::minmax_element(
        road.ground.begin(), road.ground.end(), [](const Station& a, const Station& b) { return a.height < b.height; });
    const double top = std::max(highest->height, road.profile[0].height);
    const double bottom = std::min(lowest->height, road.profile[0].height);
    const double rung = round_step(std::max(top - bottom, 1.0) / 6);
    const double low = rung * (std::ceil(bottom / rung) - 1);
    const double high = rung * (std::floor(top / rung) + 1);
    const double length = road.ground.back().distance;
    const auto spot = [&](double distance, double height) {
        return Spot{64 + 810 * distance / length, 290 - 240 * (height - low) / (high - low)};
    };
    const auto spot_of = [&](const Station& station) { return spot(station.distance, station.height); };

    Canvas chart{{900, 330}};
    std::vector<Spot> ground;
    std::vector<Spot> fitted;
    std::vector<Spot> lesser;
    for (std::size_t i = 0; i < road.ground.size(); ++i) {
        ground.push_back(spot_of(road.ground[i]));
        fitted.push_back(spot_of(road.profile[i]));
        lesser.push_back({ground[i].x, std::max(ground[i].y, fitted[i].y)});
    }
    const auto fill_under = [&](std::vector<Spot> line, Colour paint) {
        line.insert(line.end(), {spot(length, low), spot(0, low)});
        chart.fill_polygon(line, paint);
    };
    fill_under(ground, mixed(white, cut_red, 0.7F));
    fill_under(fitted, mixed(white, fill_blue, 0.7F));
    fill_under(lesser, rgb(0xE9E2CF));
    for (std::int32_t i = 0; low + i * rung < high + rung / 2; ++i) {
        const double height = low + i * rung;
        chart.line(spot(0, height), spot(length, height), faded(ink, 0.15F));
        chart.text({56, spot(0, height).y}, fmt::format("{:.6g} m", height), {.size = 8, .align = Align::right});
    }
    const double stride = round_step(length / 9);
    for (std::int32_t i = 0; i * stride <= length; ++i) {
        chart.text({spot(i * stride, low).x, 312}, fmt::format("{:.6g} m", i * stride),
                   {.size = 8, .align = Align::centre});
    }
    for (const SteepStretch& stretch : steep) {
        chart.fill({ground[stretch.first].x, 293}, {ground[stretch.last].x, 299}, rgb(0xF0A000));
    }
    chart.polyline(ground, rgb(0x6B4A24), 1.2);
    chart.polyline(fitted, ink, 2.2);
    chart.text(
        {64, 22},
        fmt::format("The road from A to B, in black. Cut is red, fill blue, and ground over {}% amber.", max_grade));
    must(chart.save("profile.png"));
}

/// A picture has no scale of its own, so it gets cells wide enough to make hills of its relief.
Map load_ground(const char* path, PixelEncoding encoding) {
    Map map = must(load_map(path, {.encoding = encoding}));
    if (map.smooth.empty()) {
        throw std::runtime_error{std::string{path} + " has levels but no heights"};
    }
    if (map.cell_size == 0) {
        double lowest = HUGE_VAL;
        double highest = -HUGE_VAL;
        for (const float height : map.smooth.cells()) {
            lowest = is_missing(height) ? lowest : std::min<double>(lowest, height);
            highest = is_missing(height) ? highest : std::max<double>(highest, height);
        }
        map.cell_size = std::max(std::round(10 * (highest - lowest) / std::max(map.size.width, map.size.height)), 16.0);
        map.smooth_scale = static_cast<float>(1 / map.cell_size);
        fmt::print("The file has no scale, so its cells are taken to be {} m wide.\n", map.cell_size);
    }
    return map;
}

void run(const char* path, PixelEncoding encoding) {
    Workspace workspace;
    Map map = path != nullptr ? load_ground(path, encoding) : must(program::countryside(7, {512, 512}, workspace));
    const CornerLayer<float> before = must(CornerLayer<float>::copy_of(map.smooth));
    const std::optional<double> sea = path == nullptr ? std::optional{program::countryside_sea_level} : std::nullopt;
    const double river_runoff = std::max(1e6, 80 * map.cell_size * map.cell_size); // The rain on 100 cells or more.
    const LandInputs inputs{
        .heights = map.smooth, .cell_size = map.cell_size, .water = {.sea_level = sea, .river_runoff = river_runoff}};
    Land land = must(Land::create(inputs, workspace));
    History history = must(History::create());
    const GradingOptions grading{
        .verge = 0.75 * map.cell_size, .water_table = land.water_table(), .filled = land.filled(), .flood_level = sea};
    const auto build = [&](const Earthworks& plan) {
        const Rect dirty = must(apply_earthworks(plan, EditableGround::of(map), &history));
        must(land.update(inputs, dirty, workspace));
    };

    const auto [outline, pad, road] = must(choose_scheme(map, land, grading, workspace));
    build(pad);
    const double road_width = std::min(14.0, pad_radius(map) * map.cell_size / 2);
    const Earthworks corridor =
        must(plan_road(map.smooth, map.cell_size, road.profile, road_width, workspace, grading));
    build(corridor);

    const Buffer<SteepStretch> steep = must(steep_stretches(road.ground, max_grade));
    fmt::print("The site balances at {:.2f} m.\n", *pad.pad_height);
    fmt::print("The road runs {:.0f} m within {}%, over ground with {} steeper stretches.\n\n",
               road.profile.back().distance, max_grade, steep.size());
    fmt::print("{:<6}{:>13}{:>13}{:>13}{:>15}\n", "", "cut m3", "fill m3", "wet m3", "cost");
    print_bill("site", pad.bill);
    print_bill("road", corridor.bill);
    fmt::print("total {:>54.0f}\n\nDrawing plan.png and profile.png\n", pad.bill.cost + corridor.bill.cost);
    draw_plan(map, before, land, outline, road, pad.area.joined(corridor.area), workspace);
    draw_profile(road, steep);
}

} // namespace

int main(int argc, char** argv) {
    try {
        const std::string_view name = argc == 3 ? argv[2] : "";
        const PixelEncoding encoding = name == "terrain-rgb" ? PixelEncoding::terrain_rgb
                                       : name == "terrarium" ? PixelEncoding::terrarium
                                                             : PixelEncoding::grey;
        if ((argc > 2 && encoding == PixelEncoding::grey) || (argc > 1 && argv[1][0] == '-')) {
            throw std::runtime_error{"usage: road_and_site [HEIGHTMAP [terrain-rgb|terrarium]]"};
        }
        run(argc > 1 ? argv[1] : nullptr, encoding);
    } catch (const std::exception& failure) {
        fmt::print(stderr, "road_and_site: {}\n", failure.what());
        return 1;
    }
    return 0;
}
