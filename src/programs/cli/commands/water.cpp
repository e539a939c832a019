#include <elevation/city/network.hpp>
#include <elevation/formats/chunks.hpp>
#include <elevation/water/readings.hpp>
#include <elevation/water/seasons.hpp>

#include "cli/commands/commands.hpp"
#include "cli/depth_file.hpp"
#include "cli/gis_export.hpp"
#include "cli/progress.hpp"

#include <fmt/format.h>

#include <cmath>

namespace elevation::cli {
namespace {

struct WaterArguments {
    MapArgument map{};
    std::optional<double> seconds{};
    std::optional<std::string> depth{};
    bool closed = false;
    bool settle = false;
    Weather weather{};
    std::vector<std::pair<std::string, Waterwork>> works{}; ///< Each after the words that asked for it.
    WaterOptions options{};
    std::optional<std::string> deepest{};
    std::string output{};
};

/// A number from `low` to `high`, in thousandths.
std::int32_t thousandths_in(const std::string& text, double low, double high) {
    double value = 0;
    parse(text, value);
    if (value < low || value > high) {
        throw std::runtime_error{fmt::format("'{}' is not from {} to {}", text, low, high)};
    }
    return static_cast<std::int32_t>(std::lround(value * 1000));
}

Waterwork waterwork_in(const std::string& text, WaterworkKind kind) {
    const std::ptrdiff_t commas = std::count(text.begin(), text.end(), ',');
    if (commas != 2 && commas != 3) {
        throw std::runtime_error{"'" + text + "' is not a place and a rate, such as 10,4,2.5 or 10,4,3x1,2.5"};
    }
    const std::size_t last = text.rfind(',');
    Rect area;
    parse(text.substr(0, last) + (commas == 2 ? ",1x1" : ""), area);
    return {.kind = kind,
            .at = {area.x0, area.y0},
            .size = area.size(),
            .litres_per_second = thousandths_in(text.substr(last + 1), 0, 100'000)};
}

WaterSimulation starting_water(const Map& map, const WaterArguments& arguments, Workspace& workspace) {
    WaterOptions options = arguments.options;
    options.open = arguments.closed ? 0 : water_exit::all;
    Depths depths;
    if (arguments.depth) {
        depths = read_depths(*arguments.depth, map);
        options.placement = depths.placement;
    }
    WaterSimulation water = must(WaterSimulation::create(map, options));
    Weather weather = arguments.weather;
    weather.sea_level_mm = weather.sea_level_mm ? weather.sea_level_mm : water.weather().sea_level_mm;
    if (arguments.depth) {
        const Status set = water.set_depths(depths.samples());
        must(set ? set : set.error().within(*arguments.depth));
    } else if (weather.sea_level_mm) {
        must(water.set_weather({.sea_level_mm = weather.sea_level_mm}));
        must(water.settle(workspace, 0));
    }
    must(water.set_weather(weather));
    if (find_chunk(map, roads_tag).ok() && water.depths().placement() == Placement::corners) {
        const RoadNetwork roads = must(load_roads(map, arguments.map.reading.limits));
        for (const RoadCulvert& culvert : roads.culverts()) {
            must(water.add(culvert.pipe));
        }
    }
    for (const auto& [words, work] : arguments.works) {
        const Result<WaterworkId> added = water.add(work);
        must(added ? Status{} : added.error().within(words));
    }
    return water;
}

/// Returns the deepest water at each sample, if it was asked for.
Layer<std::int32_t> let_water_run(WaterSimulation& water, const WaterArguments& arguments, Workspace& workspace) {
    Progress progress{"running the water"};
    if (arguments.settle) {
        must(water.settle(workspace));
    }
    Layer<std::int32_t> deepest;
    if (arguments.deepest) {
        deepest = must(Layer<std::int32_t>::copy_of(water.depths().cells()));
    }
    const Weather& weather = water.weather();
    const bool is_left_alone =
        arguments.works.empty() && weather.rain_um_per_hour == 0 && weather.evaporation_um_per_hour == 0;
    const double steps =
        std::round(arguments.seconds.value_or(0) * 1e6 / static_cast<double>(water.step_microseconds()));
    while (static_cast<double>(water.steps_taken()) < steps) {
        const Rect moved = must(water.step(workspace));
        if (arguments.deepest) {
            must(record_deepest(water, deepest, moved));
        }
        if (moved.empty() && is_left_alone) {
            break;
        }
        progress.set(static_cast<double>(water.steps_taken()) / steps);
    }
    return deepest;
}

void run_water(const WaterArguments& arguments) {
    if (!arguments.seconds && !arguments.settle) {
        throw std::runtime_error{"give --seconds, --settle or both"};
    }
    if (const double seconds = arguments.seconds.value_or(0); seconds < 0 || seconds > 1e9) {
        throw std::runtime_error{fmt::format("--seconds is {}, and must be from 0 to 1000000000", seconds)};
    }
    for (const std::string& output : {arguments.output, arguments.deepest.value_or("")}) {
        require_format(output, {".asc"});
        require_another_file(output, arguments.map.path);
    }
    if (arguments.deepest == arguments.output) {
        throw std::runtime_error{"--deepest and -o name the same file"};
    }
    require_another_file(arguments.deepest.value_or(""), arguments.output);
    require_another_file(arguments.deepest.value_or(""), arguments.depth.value_or(""));
    const Map map = read_map(arguments.map);
    const AscOutput depth_file = asc_in_place(arguments.map, map, arguments.output);
    const AscOutput deepest_file =
        arguments.deepest ? asc_in_place(arguments.map, map, *arguments.deepest) : AscOutput{};
    Workspace workspace;
    WaterSimulation water = starting_water(map, arguments, workspace);
    const Layer<std::int32_t> deepest = let_water_run(water, arguments, workspace);

    const Progress progress{"writing"};
    Depths depths{must(Layer<float>::create(water.size())), water.depths().placement()};
    must(write_water(water, {.depth = depths.samples()}));
    depth_file.write(encode_asc(depths.samples(), depth_file.options));
    if (arguments.deepest) {
        for (std::size_t i = 0; i < deepest.cells().size(); ++i) {
            float& metres = depths.metres.cells()[i];
            metres = is_missing(metres) ? metres : static_cast<float>(deepest.cells()[i]) / water_units_per_metre;
        }
        deepest_file.write(encode_asc(depths.samples(), deepest_file.options));
    }
}

void add_sources_and_sinks(Command command, WaterArguments& arguments) {
    Weather& weather = arguments.weather;
    command.option("--rain", "MM", "Millimetres an hour that run off [0]",
                   [&weather](const std::string& text) { weather.rain_um_per_hour = thousandths_in(text, 0, 1000); });
    command.option(
        "--evaporation", "MM", "Millimetres an hour that dry up or soak in [0]",
        [&weather](const std::string& text) { weather.evaporation_um_per_hour = thousandths_in(text, 0, 1000); });
    command.option(
        "--sea-level", "METRES", "The height of the sea beyond the edges [the map's, or no sea]",
        [&weather](const std::string& text) { weather.sea_level_mm = thousandths_in(text, -12'000, 12'000); });
    const auto work = [&](const std::string& name, WaterworkKind kind, const std::string& help) {
        command.option(
            name, "X,Y[,WxH],RATE", help,
            [&arguments, name, kind](const std::string& text) {
                arguments.works.emplace_back(name + " " + text, waterwork_in(text, kind));
            },
            Occurs::repeatedly);
    };
    work("--spring", WaterworkKind::spring, "Cubic metres a second that rise at these samples; repeat it for more");
    work("--inflow", WaterworkKind::inflow, "The same, for a river that comes in over the edge");
    work("--drain", WaterworkKind::drain, "The same, for water that is taken away");
}

} // namespace

void add_water(Command& program) {
    Command command = program.subcommand("water", "Let water flow over a map, and write its depth");
    WaterArguments& arguments = command.runs(run_water);
    command.output("DEPTH.asc", "The metres of water at each sample in the end", arguments.output);
    command.value("--seconds", "T", "How long the water runs", arguments.seconds);
    command.flag("--settle", "Begin with the rivers and lakes that the rain and springs would make", arguments.settle);
    command.value("--depth", "D.asc", "Metres of water to begin with [dry]", arguments.depth);
    command.flag("--closed", "Wall the edges and the holes, so that no water leaves", arguments.closed);
    command.value("--deepest", "OUT.asc", "Also write the deepest that each sample got", arguments.deepest);
    command.option("--roughness", "N", "Manning's n [0.035]", [&arguments](const std::string& text) {
        arguments.options.roughness_1000ths = thousandths_in(text, 0.001, 1);
    });
    command.choice("--flow-depth", "Metres of depth that flow; more allows quicker water, and takes longer [8]",
                   arguments.options.flow_depth, {{"2", 2}, {"4", 4}, {"8", 8}, {"16", 16}, {"32", 32}, {"64", 64}});
    add_sources_and_sinks(command.group("WHERE WATER COMES AND GOES"), arguments);
    for (const char* const name : {"--settle", "--sea-level"}) {
        command.only_for(name, "a map with open edges: leave out --closed", [&arguments] { return !arguments.closed; });
    }
    add_map_argument(command, arguments.map);
}

} // namespace elevation::cli
