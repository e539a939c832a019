#include <elevation/io.hpp>
#include <elevation/survey/contours.hpp>
#include <elevation/survey/land.hpp>

#include "common/countryside.hpp"
#include "harness/contest.hpp"
#include "peers/gdal.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace elevation::bench {
namespace {

constexpr double contour_interval = 10;

void report(Contest& contest, std::vector<Row> rows, const std::string& name) {
    for (Row& row : rows) {
        row.map = name;
        contest.report(row);
    }
}

/// For a job whose time no back end changes.
std::vector<Row> measure_once(const Contest& contest, const Race& race) {
    Settings settings = contest.settings();
    settings.backends = {settings.backends.back()};
    std::vector<Row> unused;
    return Contest{settings, contest.map_name(), contest.map_path(), contest.map(), unused}.measure(race);
}

std::vector<Row> race_slope(const Contest& contest, const Map& map, Gdal* gdal) {
    CornerLayer<float> slope = must(CornerLayer<float>::create(map.smooth.size()));
    Race race{.job = "slope",
              .ours = [&](Workspace& workspace) { must(measure_slope(map.smooth, map.cell_size, slope, workspace)); }};
    if (gdal != nullptr) {
        race.peers = {{"GDAL", [gdal] { gdal->run_slope(); }}};
        race.disagreement = [&](Workspace&) {
            const std::vector<float> theirs = gdal->slope();
            const Size size = map.smooth.size();
            for (std::int32_t y = 1; y < size.height - 1; ++y) {
                for (std::int32_t x = 1; x < size.width - 1; ++x) {
                    if (!(std::abs(Grid<const float>{theirs.data(), size}[{x, y}] - slope[{x, y}]) <= 0.01F)) {
                        return "sample " + std::to_string(x) + ", " + std::to_string(y);
                    }
                }
            }
            std::fill(slope.cells().begin(), slope.cells().end(), -1.0F);
            return std::string{};
        };
    }
    return contest.measure(race);
}

/// The different points that lie strictly between two samples, away from the border.
std::vector<std::pair<double, double>> crossings_of(std::span<const Point2> points, Size tiles) {
    std::vector<std::pair<double, double>> crossings;
    const auto is_whole = [](double value) { return std::abs(value - std::round(value)) < 1e-3; };
    for (const Point2 point : points) {
        constexpr double margin = 0.7071; // No crossing of whole heights falls on it.
        if (point.x > margin && point.y > margin && point.x < tiles.width - margin && point.y < tiles.height - margin &&
            is_whole(point.x) != is_whole(point.y)) {
            crossings.emplace_back(std::round(point.x * 4096), std::round(point.y * 4096));
        }
    }
    std::sort(crossings.begin(), crossings.end());
    crossings.erase(std::unique(crossings.begin(), crossings.end()), crossings.end());
    return crossings;
}

std::vector<Row> race_contours(const Contest& contest, const Map& map, Gdal* gdal) {
    Contours contours;
    Race race{.job = "contours", .ours = [&](Workspace& workspace) {
                  contours = {};
                  contours = must(find_contours(map.smooth, workspace, {.interval = contour_interval}));
              }};
    if (gdal != nullptr) {
        race.peers = {{"GDAL", [gdal] { gdal->run_contours(contour_interval); }}};
        race.disagreement = [&](Workspace&) {
            const bool same = crossings_of(contours.points, map.size) == crossings_of(gdal->contour_points(), map.size);
            return same ? "" : "the points differ";
        };
    }
    return measure_once(contest, race);
}

/// Raises a smooth mound, 32 samples across, and returns the tiles that it touches.
Rect raise_mound(CornerLayer<float>& heights, Corner first, float rise) {
    constexpr std::int32_t side = 32;
    for (std::int32_t y = 0; y < side; ++y) {
        for (std::int32_t x = 0; x < side; ++x) {
            const double inside = std::max(0.0, 1 - std::pow(std::hypot(x - 15.5, y - 15.5) / 16, 2));
            heights[{first.x + x, first.y + y}] += rise * static_cast<float>(inside * inside);
        }
    }
    return Rect::at({first.x - 1, first.y - 1}, {side + 1, side + 1});
}

/// The mean over strokes on a 4 × 4 lattice, wherever they fall: on hills, in lakes or across rivers.
std::vector<Row> race_layers(const Contest& contest, const Map& map) {
    CornerLayer<float> heights = must(CornerLayer<float>::copy_of(map.smooth));
    std::vector<PollutionSource> sources;
    std::vector<Corner> strokes;
    for (std::int32_t i = 0; i < 16; ++i) {
        strokes.push_back({(2 * (i % 4) + 1) * map.size.width / 8, (2 * (i / 4) + 1) * map.size.height / 8});
        sources.push_back({.at = {strokes.back().x + 40.0, strokes.back().y - 20.0}});
    }
    const LandInputs inputs{.heights = heights,
                            .cell_size = map.cell_size,
                            .sources = sources,
                            .water = {.sea_level = program::countryside_sea_level}};
    Workspace own;
    Land edited = must(Land::create(inputs, own));
    Land recomputed = must(Land::create(inputs, own));
    float rise = 4;
    const auto stroke_all = [&](Workspace& workspace) {
        for (const Corner first : strokes) {
            must(edited.update(inputs, raise_mound(heights, first, rise), workspace));
        }
        rise = -rise;
    };
    const auto recompute = [&] { must(recomputed.update(inputs, everywhere, own)); };
    const auto disagreement = [&](Workspace&) {
        recompute();
        const float* const values = edited.land_value().cells().row(0);
        const bool same = std::equal(values, values + heights.size().area(), recomputed.land_value().cells().row(0),
                                     [](float a, float b) { return std::abs(a - b) <= 1e-5F; });
        return same ? "" : "land values differ";
    };
    std::vector<Row> rows = measure_once(contest, {.job = "layers_edit",
                                                   .ours = stroke_all,
                                                   .peers = {{"our full recomputation", recompute}},
                                                   .disagreement = disagreement});
    for (Row& row : rows) {
        row.ours /= static_cast<double>(strokes.size());
    }
    return rows;
}

void survey_map(Contest& contest, const Map& map, const std::string& name) {
    const std::unique_ptr<Gdal> gdal = contest.settings().with_peers ? Gdal::open(map.smooth, map.cell_size) : nullptr;
    report(contest, race_slope(contest, map, gdal.get()), name);
    report(contest, race_contours(contest, map, gdal.get()), name);
    if (contest.wants("layers_edit")) {
        report(contest, race_layers(contest, map), name);
    }
}

void survey(Contest& contest) {
    Workspace workspace;
    survey_map(contest, must(program::countryside(7, {1024, 1024}, workspace)), "countryside 1025");
    if (const std::string real = ELEVATION_DATA_DIR "/heightmaps/N44W072.hgt"; std::filesystem::exists(real)) {
        survey_map(contest, must(load_map(real)), "N44W072 1201");
    }
}

const Entry entry{{"slope", "contours", "layers_edit"}, Runs::once, survey};

} // namespace
} // namespace elevation::bench
