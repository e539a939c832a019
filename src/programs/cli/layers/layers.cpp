#include "cli/layers/layers.hpp"

#include <elevation/core/missing.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace elevation::cli {
namespace {

std::vector<const LayerKind*> all_layers() {
    std::vector<const LayerKind*> kinds;
    for (const std::span<const LayerKind> group : {terrain_layers(), rts_layers(), survey_layers()}) {
        for (const LayerKind& kind : group) {
            kinds.push_back(&kind);
        }
    }
    return kinds;
}

} // namespace

std::optional<double> LayerGrid::value_at(Tile tile) const {
    const double value = std::visit([tile](const auto& layer) { return static_cast<double>(layer[tile]); }, values);
    const bool absent = is_missing(value) || (missing && value == static_cast<double>(*missing));
    return absent ? std::nullopt : std::optional{value};
}

void LayerGrid::colour_by_range(std::vector<picture::Colour> stops) {
    const Size size = std::visit([](const auto& layer) { return layer.size(); }, values);
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            if (const std::optional<double> value = value_at({x, y})) {
                low = std::min(low, *value);
                high = std::max(high, *value);
            }
        }
    }
    colour = [stops = std::move(stops), low, high](double value) { return along(stops, (value - low) / (high - low)); };
    legend.clear();
    const bool whole = !std::holds_alternative<Layer<float>>(values);
    for (std::int32_t step = 0; step <= 4 && low <= high; ++step) {
        const double exact = std::lerp(low, high, step / 4.0);
        const double value = whole ? std::round(exact) : exact;
        const std::string label = whole ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
        if (legend.empty() || legend.back().label != label) {
            legend.push_back({colour(value), label});
        }
    }
}

const LayerKind& layer_named(const std::string& name) {
    std::string names;
    for (const LayerKind* kind : all_layers()) {
        if (snake_case(name) == kind->name) {
            return *kind;
        }
        names += fmt::format("{}{}", names.empty() ? "" : ", ", kind->name);
    }
    throw std::runtime_error{fmt::format("there is no layer '{}'; the layers are {}", name, names)};
}

void add_layer_options(Command& command, LayerRequest& request, const std::string& name, bool marks_tiles) {
    command.value("--at", "X,Y", "A source, a viewer or a polluter; repeat it for more [the map's starts]", request.at,
                  Occurs::repeatedly);
    command.value("--radius", "R", "In tiles: the range of sight [6] or coverage [8], or a cap on distance",
                  request.radius);
    command.flag("--flying", "The viewers of sight are flyers", request.flying);
    add_mover_options(command, request.mover);
    command.flag("--toward", "Distance is that of routes to the sources, and not from them", request.toward);
    command.value("--sea-level", "METRES",
                  "The height of the sea, for flow and the layers after it [the map's, or no sea]", request.sea_level);
    command.value("--rain", "METRES", "The runoff of a year, for water_table and the layers after it [0.8]",
                  request.rain);
    const auto only_for = [&](const char* option, const std::vector<std::string>& layers) {
        command.only_for(option, fmt::format("the layer{} {}", layers.size() == 1 ? "" : "s", fmt::join(layers, ", ")),
                         [&name, layers] {
                             return !name.empty() &&
                                    std::count(layers.begin(), layers.end(), layer_named(name).name) != 0;
                         });
    };
    if (!marks_tiles) {
        only_for("--at", {"distance", "level_distance", "coverage", "sight", "land_value"});
    }
    only_for("--radius", {"distance", "coverage", "sight", "land_value"});
    command.only_for("--radius", "sources of pollution here: give --at",
                     [&] { return snake_case(name) != "land_value" || !request.at.empty(); });
    for (const char* option : {"--weights", "--links"}) {
        command.only_for(option, marks_tiles ? "the layer distance, or a --route" : "the layer distance",
                         [&] { return name == "distance" || !request.routes.empty(); });
    }
    only_for("--toward", {"distance"});
    only_for("--flying", {"sight"});
    only_for("--sea-level", {"flow", "water_table", "buildable", "land_value"});
    only_for("--rain", {"water_table", "buildable", "land_value"});
    std::string list = "Layers:";
    for (const LayerKind* kind : all_layers()) {
        list += fmt::format("\n  {:<15} {}", kind->name, kind->meaning);
    }
    command.footer(list);
}

std::vector<Tile> sources_of(const Map& map, const LayerRequest& request) {
    for (const Tile tile : request.at) {
        if (!map.size.contains(tile)) {
            throw std::runtime_error{fmt::format("--at {},{} is off the map, which is {} x {} tiles", tile.x, tile.y,
                                                 map.size.width, map.size.height)};
        }
    }
    std::vector<Tile> sources = request.at;
    if (request.at.empty()) {
        for (const Site& start : map.starts) {
            sources.push_back(start.tile);
        }
    }
    if (sources.empty()) {
        throw std::runtime_error{"this layer needs --at X,Y, since the map has no starts"};
    }
    return sources;
}

} // namespace elevation::cli
