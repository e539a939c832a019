#include <elevation/survey/land.hpp>

#include "cli/depth_file.hpp"
#include "cli/layers/layers.hpp"
#include "cli/layers/survey_ground.hpp"

#include <fmt/format.h>

#include <cmath>

namespace elevation::cli {
namespace {

using picture::Colour;
using picture::rgb;
using Floats = Layer<float>;

constexpr float opacity = 0.78F;
constexpr Colour water_blue = rgb(0x2B7BD1, 0.95F);

LayerGrid at_corners(Floats values) { return {.values = std::move(values), .placement = Placement::corners}; }

/// Colours from 0 to `top`, with a key at each stop.
LayerGrid on_scale(Samples<const float> values, double top, const std::vector<Colour>& stops) {
    LayerGrid grid = at_corners(must(Floats::copy_of(values.cells())));
    grid.colour = [top, stops](double value) { return along(stops, value / top); };
    for (std::size_t i = 0; i < stops.size(); ++i) {
        grid.legend.push_back(
            {stops[i], fmt::format("{:.3g}", top * static_cast<double>(i) / static_cast<double>(stops.size() - 1))});
    }
    return grid;
}

/// Paints open water as such, whatever the layer's value is there.
LayerGrid with_water(LayerGrid grid, const Land& land) {
    const auto water = std::make_shared<const Layer<WaterKind>>(must(Layer<WaterKind>::copy_of(land.water().cells())));
    grid.cover = [water](Tile tile) { return (*water)[tile] != WaterKind::dry ? water_blue : Colour{}; };
    grid.legend.push_back({water_blue, "water"});
    return grid;
}

std::optional<double> sea_level_of(const Map& map, const LayerRequest& request) {
    return request.sea_level || !map.sea_level ? request.sea_level : *map.sea_level * metres_per_tile(map);
}

Land land_of(const Map& map, const LayerRequest& request, Workspace& workspace) {
    const SurveyGround ground = SurveyGround::of(map);
    std::vector<PollutionSource> sources;
    for (const Tile tile : request.at.empty() ? request.at : sources_of(map, request)) {
        PollutionSource& source = sources.emplace_back(PollutionSource{.at = centre_of(tile)});
        source.reach = request.radius ? *request.radius * ground.cell_size : source.reach;
    }
    // A coarse grid would be all river, since each of its cells gathers a stream's worth of rain.
    const double river_runoff =
        std::max(SurfaceWaterOptions{}.river_runoff, 100 * Rainfall{}.depth * ground.cell_size * ground.cell_size);
    return must(Land::create({.heights = ground.heights,
                              .cell_size = ground.cell_size,
                              .sources = sources,
                              .rainfall = {request.rain},
                              .water = {.sea_level = sea_level_of(map, request), .river_runoff = river_runoff}},
                             workspace));
}

Floats filled_heights(const SurveyGround& ground, Workspace& workspace) {
    Floats heights = must(Floats::create(ground.heights.size()));
    must(fill_depressions(ground.heights, heights, workspace));
    return heights;
}

Colour paint_of(SlopeClass kind) {
    const std::array<std::uint8_t, 4> bytes = colour_of(kind);
    return rgb(std::uint32_t{bytes[0]} << 16U | std::uint32_t{bytes[1]} << 8U | bytes[2]);
}

LayerGrid slope(const Map& map, const LayerRequest& /*request*/, Workspace& workspace) {
    const SurveyGround ground = SurveyGround::of(map);
    Floats percent = must(Floats::create(ground.heights.size()));
    must(measure_slope(ground.heights, ground.cell_size, percent, workspace));
    LayerGrid grid = at_corners(std::move(percent));
    grid.colour = [](double value) { return paint_of(slope_class(static_cast<float>(value))); };
    grid.legend = {{paint_of(SlopeClass::flat), "flat, under 5%"},
                   {paint_of(SlopeClass::moderate), "moderate, to 10%"},
                   {paint_of(SlopeClass::challenging), "challenging, to 15%"},
                   {paint_of(SlopeClass::severe), "severe"}};
    return grid;
}

LayerGrid filled(const Map& map, const LayerRequest& /*request*/, Workspace& workspace) {
    const auto ground = std::make_shared<const SurveyGround>(SurveyGround::of(map));
    const auto level = std::make_shared<const Floats>(filled_heights(*ground, workspace));
    LayerGrid grid = at_corners(must(Floats::copy_of(*level)));
    grid.colour_by_range(
        {rgb(0x5B9A5B, opacity), rgb(0xE3D9A0, opacity), rgb(0xA9744A, opacity), rgb(0xF5F2EE, opacity)});
    grid.cover = [ground, level](Tile tile) {
        return (*level)[tile] > ground->heights[{tile.x, tile.y}] ? water_blue : Colour{};
    };
    grid.legend.push_back({water_blue, "raised by filling"});
    return grid;
}

LayerGrid flow(const Map& map, const LayerRequest& request, Workspace& workspace) {
    Floats samples = filled_heights(SurveyGround::of(map), workspace);
    Layer<std::uint8_t> directions = must(Layer<std::uint8_t>::create(samples.size()));
    must(find_flow_directions(samples, directions, workspace, sea_level_of(map, request)));
    must(accumulate_flow(directions, samples, workspace));
    const double decades = std::max(std::floor(std::log10(static_cast<double>(samples.size().area()))) - 1, 2.0);
    LayerGrid grid = at_corners(std::move(samples));
    grid.colour = [decades](double count) {
        constexpr std::array<Colour, 4> stops{rgb(0xF4F1E8, 0.7F), rgb(0xDCE9EE, 0.7F), rgb(0x3F9BE0, 0.95F),
                                              rgb(0x06246B)};
        return along(stops, std::log10(count) / decades);
    };
    for (std::int64_t count = 1; std::log10(static_cast<double>(count)) < decades + 0.5; count *= 10) {
        grid.legend.push_back({grid.colour(static_cast<double>(count)), std::to_string(count)});
    }
    return grid;
}

std::vector<Colour> poor_to_good() {
    return {rgb(0xB2273A, opacity), rgb(0xF08F4F, opacity), rgb(0xFBF0A8, opacity), rgb(0x8CCB68, opacity),
            rgb(0x12804A, opacity)};
}

LayerGrid water_table(const Map& map, const LayerRequest& request, Workspace& workspace) {
    const Land land = land_of(map, request, workspace);
    LayerGrid grid = on_scale(land.water_table(), 20,
                              {rgb(0x01665E, opacity), rgb(0x6CC0B4, opacity), rgb(0xF3EBD0, opacity),
                               rgb(0xD1A65E, opacity), rgb(0x8C510A, opacity)});
    grid.legend.back().label += " or more";
    return with_water(std::move(grid), land);
}

LayerGrid buildable(const Map& map, const LayerRequest& request, Workspace& workspace) {
    const Land land = land_of(map, request, workspace);
    return with_water(on_scale(land.buildability(), 1, poor_to_good()), land);
}

LayerGrid land_value(const Map& map, const LayerRequest& request, Workspace& workspace) {
    const Land land = land_of(map, request, workspace);
    return with_water(on_scale(land.land_value(), 1, poor_to_good()), land);
}

constexpr LayerKind survey_kinds[]{
    {"slope", "slope, in percent", slope, true},
    {"filled", "height with hollows filled", filled, true},
    {"flow", "flow: samples drained", flow, true},
    {"water_table", "depth to water, in metres", water_table, true},
    {"buildable", "buildability, 0 to 1", buildable, true},
    {"land_value", "land value, 0 to 1", land_value, true},
};

} // namespace

std::span<const LayerKind> survey_layers() { return survey_kinds; }

} // namespace elevation::cli
