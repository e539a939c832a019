// Grades a building site and lays a road to it. Prints the bill, and draws plan.png and profile.png.
//
//   road_and_site [HEIGHTMAP]

#include <elevation/edit/earthworks.hpp>
#include <elevation/io.hpp>
#include <elevation/survey/land.hpp>

#include "picture/contour_overlay.hpp"
#include "program/countryside.hpp"
#include "program/must.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace {

using namespace elevation;
using namespace elevation::picture;
using program::must;

constexpr double max_grade = max_grade_of(RoadClass::highway);
constexpr double road_width = 14;
constexpr Colour cut_red = rgb(0xD9482B);
constexpr Colour fill_blue = rgb(0x2F6FD0);

Point2 step_from(Point2 from, double angle, double tiles) {
    return {from.x + tiles * std::cos(angle), from.y + tiles * std::sin(angle)};
}

/// The most valuable hillside in the middle of the map that has dry ground all round it.
Point2 choose_site(const Land& land) {
    const Size size = land.size();
    std::optional<Tile> best;
    for (std::int32_t y = size.height / 4; y < size.height * 3 / 4; ++y) {
        for (std::int32_t x = size.width / 4; x < size.width * 3 / 4; ++x) {
            const float slope = land.slope().cells()[{x, y}];
            bool suits = slope > 6 && slope < 15 &&
                         (!best || land.land_value().cells()[{x, y}] > land.land_value().cells()[*best]);
            for (std::int32_t i = 0; suits && i < 17 * 17; ++i) {
                suits = land.land_value().cells().value_or({x - 8 + i % 17, y - 8 + i / 17}, 0) > 0;
            }
            best = suits ? Tile{x, y} : best;
        }
    }
    if (!best) {
        throw std::runtime_error{"the middle of the map has no dry hillside of 6 to 15% with room for a site"};
    }
    return land.slope().position(best->x, best->y);
}

struct Road {
    Buffer<Station> ground;
    Buffer<Station> profile;
};

/// Leaves the gate along its contour, then strikes out across country on the bearing that climbs or falls the most.
Road lay_road(const Map& map, Point2 site, Point2 gate, double pad_height) {
    const double span = std::min(std::min(map.size.width, map.size.height) / 5.0, 60.0);
    const Point2 away{2 * gate.x - site.x, 2 * gate.y - site.y};
    const Buffer<Point2> contour =
        must(follow_contour(map.smooth, map.cell_size, gate, away, span / 2 * map.cell_size));
    const double outwards = std::atan2(contour.back().y - site.y, contour.back().x - site.x);
    std::optional<Road> best;
    std::string why_not;
    const auto climb = [&](const Buffer<Station>& stations) { return std::abs(stations.back().height - pad_height); };
    for (std::int32_t turn = -6; turn <= 6; ++turn) {
        std::vector<Point2> line{contour.begin(), contour.end()};
        for (std::int32_t leg = 1; leg <= 12; ++leg) {
            line.push_back(
                step_from(line.back(), outwards + turn * std::min(leg, 4) * std::numbers::pi / 56, span / 12));
        }
        Result<Buffer<Station>> ground = ground_profile(map.smooth, map.cell_size, line);
        Result<Buffer<Station>> profile =
            ground ? fit_profile(*ground,
                                 {.max_grade = max_grade, .start_height = pad_height, .max_cut = 25, .max_fill = 25})
                   : ground.error();
        if (!profile) {
            why_not = profile.error().message();
        } else if (!best || climb(*profile) > climb(best->profile)) {
            best = Road{*std::move(ground), *std::move(profile)};
        }
    }
    if (!best) {
        throw std::runtime_error{"no road fits: " + why_not};
    }
    return *std::move(best);
}

void print_bill(const char* name, const Bill& bill) {
    fmt::print("{:<6}{:>11.0f}{:>11.0f}{:>11.0f}{:>13.0f}{}{}{}\n", name, bill.cut, bill.fill, bill.wet_cut, bill.cost,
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
    const Rect area = works.grown(18);
    MapPicture plan = must(MapPicture::draw(map.surface(), workspace, {.width = 900, .area = area, .tint = earth}));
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

void run(const char* path) {
    Workspace workspace;
    Map map = must(path != nullptr ? load_map(path) : program::countryside(7, {512, 512}, workspace));
    if (map.cell_size == 0) {
        map.cell_size = 16; // A picture has no scale of its own.
        map.smooth_scale = 1.0F / 16;
    }
    const CornerLayer<float> before = must(CornerLayer<float>::copy_of(map.smooth));
    const std::optional<double> sea = path == nullptr ? std::optional{program::countryside_sea_level} : std::nullopt;
    const LandInputs inputs{.heights = map.smooth, .cell_size = map.cell_size, .water = {.sea_level = sea}};
    Land land = must(Land::create(inputs, workspace));
    History history = must(History::create());
    const GradingOptions grading{
        .verge = 0.75 * map.cell_size, .water_table = land.water_table(), .filled = land.filled(), .flood_level = sea};
    const auto build = [&](const Earthworks& plan) {
        const Rect dirty = must(apply_earthworks(plan, EditableGround::of(map), &history));
        must(land.update(inputs, dirty, workspace));
    };

    // The site's long side follows the contour through its middle.
    const Point2 site = choose_site(land);
    const Point2 along = must(follow_contour(map.smooth, map.cell_size, site, {}, 5 * map.cell_size)).back();
    const double bearing = std::atan2(along.y - site.y, along.x - site.x);
    std::vector<Point2> outline;
    for (const double corner : {0.6, std::numbers::pi - 0.6, std::numbers::pi + 0.6, -0.6}) {
        outline.push_back(step_from(site, bearing + corner, 6));
    }
    const Earthworks pad = must(plan_pad(map.smooth, map.cell_size, outline, std::nullopt, workspace, grading));
    const Road road = lay_road(map, site, step_from(site, bearing, 6 * std::cos(0.6)), *pad.pad_height);
    build(pad);
    const Earthworks corridor =
        must(plan_road(map.smooth, map.cell_size, road.profile, road_width, workspace, grading));
    build(corridor);

    const Buffer<SteepStretch> steep = must(steep_stretches(road.ground, max_grade));
    fmt::print("The site is at ({}, {}), balanced at {:.2f} m.\n", site.x, site.y, *pad.pad_height);
    fmt::print("The road runs {:.0f} m within {}%, over ground that is steeper in {} places.\n\n",
               road.profile.back().distance, max_grade, steep.size());
    fmt::print("{:<6}{:>11}{:>11}{:>11}{:>13}\n", "", "cut m3", "fill m3", "wet m3", "cost");
    print_bill("site", pad.bill);
    print_bill("road", corridor.bill);
    fmt::print("total {:>46.0f}\n\nDrawing plan.png and profile.png\n", pad.bill.cost + corridor.bill.cost);
    draw_plan(map, before, land, outline, road, pad.area.joined(corridor.area), workspace);
    draw_profile(road, steep);
}

} // namespace

int main(int argc, char** argv) {
    try {
        if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
            throw std::runtime_error{"usage: road_and_site [HEIGHTMAP]"};
        }
        run(argc == 2 ? argv[1] : nullptr);
    } catch (const std::exception& failure) {
        fmt::print(stderr, "road_and_site: {}\n", failure.what());
        return 1;
    }
    return 0;
}
