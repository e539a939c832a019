#include <elevation/generate/generate.hpp>
#include <elevation/io.hpp>

#include "cli/commands/commands.hpp"
#include "cli/files.hpp"
#include "cli/progress.hpp"

#include <fmt/format.h>

#include <cmath>

namespace elevation::cli {
namespace {

struct GenerateArguments {
    GenerateOptions options{};
    Size size{options.width, options.height};
    double smooth_amplitude = options.smooth_amplitude_256ths / 256.0;
    std::string output{};
};

void run_generate(const GenerateArguments& arguments) {
    require_format(arguments.output, {".elev"});
    GenerateOptions options = arguments.options;
    options.width = arguments.size.width;
    options.height = arguments.size.height;
    if (arguments.smooth_amplitude < 0 || arguments.smooth_amplitude > 256) {
        throw std::runtime_error{
            fmt::format("--smooth-amplitude is {}, and must be from 0 to 256", arguments.smooth_amplitude)};
    }
    options.smooth_amplitude_256ths = static_cast<std::int32_t>(std::lround(256 * arguments.smooth_amplitude));
    const Progress progress{"generating"};
    must(save_map(arguments.output, must_with_flags(generate(options))));
}

} // namespace

void add_generate(Command& program) {
    Command command = program.subcommand("generate", "Make a map from a seed");
    GenerateArguments& arguments = command.runs(run_generate);
    GenerateOptions& options = arguments.options;
    command.output("M.elev", "The map to write", arguments.output);
    command.value("--seed", "N", "The same seed and options always give the same map [0]", options.seed);
    command.value("--size", "WxH", "In tiles [128x128]", arguments.size);
    command.option("--symmetry", "NAME",
                   "none, mirror_x, mirror_y, mirror_xy, diagonal, rotate2, rotate4 or dihedral [none]",
                   [&options](const std::string& name) { options.symmetry = must(symmetry_named(snake_case(name))); });
    command.value("--players", "N", "The number of starts [2, or 4 if the symmetry needs it]", options.players);
    command.value("--expansions", "N", "The most expansion sites for each player [4]", options.expansions);
    command.value("--levels", "N", "The most levels to use [8]", options.levels);
    command.value("--ramp-share", "PERCENT", "Of the tiles beside another level, those that are ramps [36]",
                  options.ramp_share);
    command.value("--ramp-width", "TILES", "Of the narrowest ramp [4]", options.ramp_width);
    command.value("--unit-side", "TILES", "Of a square unit that must reach every start and expansion [1]",
                  options.unit_side);
    command.value("--smooth-amplitude", "TILES", "The height of the rolling hills, to the nearest 1/256 [1]",
                  arguments.smooth_amplitude);
    command.value("--smooth-feature-size", "TILES", "The width of the rolling hills [24]", options.smooth_feature_size);
    command.value("--generator-version", "N", "The version of the generator [1]", options.version);
    add_limit_options(command, options.limits);
}

} // namespace elevation::cli
