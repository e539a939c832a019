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

#include <algorithm>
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

bool is_dry(const Land& land, Point2 point) {
    const Tile sample{static_cast<std::int32_t>(std::lround(point.x)), static_cast<std::int32_t>(std::lround(point.y))};
    const WaterKind water = land.water().cells().value_or(sample, WaterKind::sea);
    return water == WaterKind::dry || water == WaterKind::river; // A culvert takes a road over a river.
}

/// Every fourth sample that is on a hillside with dry ground all round it, the most valuable first.
std::vector<Tile> candidate_sites(const Land& land) {
    const Grid<const float> value = land.land_value().cells();
    std::vector<Tile> sites;
    for (std::int32_t y = 0; y < value.height(); y += 4) {
        for (std::int32_t x = 0; x < value.width(); x += 4) {
            bool suits = land.slope().cells()[{x, y}] > 6;
            for (std::int32_t i = 0; suits && i < 9 * 9; ++i) {
                suits = value.value_or({x - 4 + i % 9, y - 4 + i / 9}, 0) > 0;
            }
            if (suits) {
                sites.push_back({x, y});
            }
        }
    }
    std::stable_sort(sites.begin(), sites.end(), [value](Tile a, Tile b) { return value[a] > value[b]; });
    return sites;
}

struct Road {
    Buffer<Station> ground;
    Buffer<Station> profile;
};

/// Leaves the gate along its contour, then strikes out across country, on the dry bearing that climbs the highest.
Result<Road> lay_road(const Map& map, const Land& land, Point2 site, Point2 gate, double pad_height) {
    const double span = std::min({map.size.width / 4.0, map.size.height / 4.0, std::max(1100 / map.cell_size, 24.0)});
    const Point2 away{2 * gate.x - site.x, 2 * gate.y - site.y};
    const Result<Buffer<Point2>> contour =
        follow_contour(map.smooth, map.cell_size, gate, away, span / 3 * map.cell_size);
    ELEVATION_TRY(contour);
    if (std::hypot(contour->back().x - site.x, contour->back().y - site.y) < span / 3) {
        return Error{ErrorCode::impossible, "the contour turns back towards the site"};
    }
    const double outwards = std::atan2(contour->back().y - site.y, contour->back().x - site.x);
    const ProfileOptions limits{.max_grade = max_grade, .start_height = pad_height, .max_cut = 12, .max_fill = 12};
    Result<Road> best = Error{ErrorCode::impossible, "no dry road keeps its grade"};
    for (std::int32_t turn = -6; turn <= 6; ++turn) {
        std::vector<Point2> line{contour->begin(), contour->end()};
        for (std::int32_t leg = 1; leg <= 12; ++leg) {
            line.push_back(
                step_from(line.back(), outwards + turn * std::min(leg, 4) * std::numbers::pi / 56, span / 12));
        }
        Result<Buffer<Station>> ground = ground_profile(map.smooth, map.cell_size, line);
        if (!ground ||
            !std::all_of(ground->begin(), ground->end(), [&](const Station& s) { return is_dry(land, s.at); })) {
            continue;
        }
        Result<Buffer<Station>> profile = fit_profile(*ground, limits);
        if (profile && (!best || profile->back().height > best->profile.back().height)) {
            best = Road{*std::move(ground), *std::move(profile)};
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
    const Result<Buffer<Point2>> contour = follow_contour(map.smooth, map.cell_size, site, {}, 4 * map.cell_size);
    ELEVATION_TRY(contour);
    const double bearing = std::atan2(contour->back().y - site.y, contour->back().x - site.x);
    const double radius = std::clamp(80 / map.cell_size, 2.0, 5.0);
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

Scheme choose_scheme(const Map& map, const Land& land, const GradingOptions& grading, Workspace& workspace) {
    std::string why_not = "it has no dry hillside with room for one";
    for (const Tile site : candidate_sites(land)) {
        Result<Scheme> scheme = design(map, land, land.slope().position(site.x, site.y), grading, workspace);
        if (scheme) {
            return *std::move(scheme);
        }
        why_not = scheme.error().message();
    }
    throw std::runtime_error{"no site on this map works: " + why_not};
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
    const Rect area = works.grown(22);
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

    const auto [outline, pad, road] = choose_scheme(map, land, grading, workspace);
    build(pad);
    const Earthworks corridor =
        must(plan_road(map.smooth, map.cell_size, road.profile, road_width, workspace, grading));
    build(corridor);

    const Buffer<SteepStretch> steep = must(steep_stretches(road.ground, max_grade));
    fmt::print("The site balances at {:.2f} m.\n", *pad.pad_height);
    fmt::print("The road runs {:.0f} m within {}%, over ground with {} steeper stretches.\n\n",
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
