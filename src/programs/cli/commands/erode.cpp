#include <elevation/city/network.hpp>
#include <elevation/formats/chunks.hpp>
#include <elevation/io.hpp>
#include <elevation/water/erosion.hpp>

#include "cli/commands/commands.hpp"
#include "cli/files.hpp"
#include "cli/progress.hpp"

#include <fmt/format.h>

namespace elevation::cli {
namespace {

struct ErodeArguments {
    MapArgument map{};
    ErosionOptions options{};
    std::string hardness{};
    std::string output{};
};

ErosionReport erode_with_bar(const EditableGround& ground, ErosionOptions options) {
    struct Bar {
        Progress progress;
        double steps;
    };
    Bar bar{Progress{"eroding"}, static_cast<double>(options.steps)};
    options.progress = {[](void* context, std::int32_t steps_done) {
                            Bar& shown = *static_cast<Bar*>(context);
                            shown.progress.set(steps_done / shown.steps);
                            return true;
                        },
                        &bar};
    Workspace workspace;
    return must(erode(ground, workspace, options));
}

void run_erode(const ErodeArguments& arguments) {
    require_format(arguments.output, {".elev"});
    Map map = read_map(arguments.map);
    if (map.smooth.empty()) {
        throw std::runtime_error{arguments.map.path + " has only levels, and no smooth heights to erode"};
    }
    const Heightmap hardness = arguments.hardness.empty() ? Heightmap{} : must(load_heightmap(arguments.hardness));

    // Flags are in metres where the map has a real scale, and otherwise in the unit of its heights.
    ErosionOptions options = arguments.options;
    options.cell_size = 1 / double{map.smooth_scale};
    options.hardness = hardness.heights;
    const double metres = map.cell_size > 0 ? map.cell_size * map.smooth_scale : 1;
    const double unit = std::abs(metres - 1) < 1e-6 ? 1 : metres;
    options.uplift /= unit;
    if (options.sea_level) {
        *options.sea_level /= unit;
    } else if (map.sea_level && map.level.empty()) {
        options.sea_level = *map.sea_level * options.cell_size;
    }

    Layer<std::uint8_t> paved;
    if (find_chunk(map, roads_tag).ok()) {
        paved = must(Layer<std::uint8_t>::create(map.size));
        must(mark_roads(must(load_roads(map, arguments.map.reading.limits)), paved));
    }
    EditableGround ground = EditableGround::of(map);
    ground.locked = paved;
    const ErosionReport report = erode_with_bar(ground, options);
    {
        const Progress progress{"writing"};
        must(save_map(arguments.output, map));
    }
    if (!arguments.output.starts_with("/dev/")) {
        const double cubed = unit * unit * unit;
        fmt::print("Eroded {:.4g} cubic {}, of which {:.4g} settled and {:.4g} left the map.\n", report.eroded * cubed,
                   map.cell_size > 0 ? "metres" : "units", report.deposited * cubed, report.left * cubed);
    }
}

} // namespace

void add_erode(Command& program) {
    Command command = program.subcommand("erode", "Wear valleys into the ground");
    ErodeArguments& arguments = command.runs(run_erode);
    ErosionOptions& options = arguments.options;
    const auto rate = [&command](const std::string& name, const std::string& form, const std::string& help,
                                 auto& target) {
        command.value(name, form, fmt::format("{} [{}]", help, target), target);
    };
    add_map_argument(command, arguments.map);
    command.output("OUT.elev", "The map to write", arguments.output);
    rate("--steps", "N", "How long to erode", options.steps);
    rate("--incision", "RATE", "How fast running water cuts", options.incision);
    rate("--deposition", "RATE", "How readily its load settles, 0 to 10", options.deposition);
    rate("--talus-slope", "PERCENT", "The slope above which ground slumps", options.talus_slope);
    rate("--slumping", "RATE", "How fast it slumps, 0 to 1", options.slumping);
    rate("--creep", "RATE", "How fast every slope rounds off, 0 to 1", options.creep);
    rate("--uplift", "METRES", "What the land gains in a step", options.uplift);
    rate("--wander", "SHARE", "How far water strays from the steepest way, 0 to 1", options.wander);
    rate("--seed", "N", "Of where it strays", options.seed);
    command.value("--sea-level", "METRES", "Rivers cut no lower [the map's]", options.sea_level);
    command.value("--hardness", "H.asc", "A grid of 0 to 1 for each height; 1 never wears", arguments.hardness);
}

} // namespace elevation::cli
