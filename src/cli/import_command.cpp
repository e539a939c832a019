#include <elevation/io.hpp>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/reading_options.hpp"

namespace elevation::cli {
namespace {

struct ImportArguments {
    MapArgument source{};
    std::string level{};
    std::string ramp{};
    std::string blocked{};
    std::string output{};
};

void run_import(const ImportArguments& arguments) {
    const bool from_grids = !arguments.level.empty();
    if (from_grids != arguments.source.path.empty() || (!from_grids && !(arguments.ramp + arguments.blocked).empty())) {
        throw std::runtime_error{"give either FILE, or --level with any of --ramp and --blocked"};
    }
    const Map map =
        from_grids ? must(load_asc_tiers(arguments.level, arguments.ramp, arguments.blocked, arguments.source.reading))
                   : read_map(arguments.source);
    const Progress progress{"writing"};
    must(save_map(arguments.output, map));
}

} // namespace

void add_import(Command& program) {
    Command command = program.subcommand("import", "Convert a map or a heightmap, or build a map from grids");
    ImportArguments& arguments = command.runs(run_import);
    command.value("FILE", "", "An .elev file, a Warcraft III map or a heightmap", arguments.source.path);
    command.value("-o,--output", "M.elev", "The map to write", arguments.output, Occurs::once);
    command.value("--level", "L.asc", "A grid of levels, in place of FILE", arguments.level);
    command.value("--ramp", "R.asc", "A grid that is not zero on ramps", arguments.ramp);
    command.value("--blocked", "B.asc", "A grid of the reasons why tiles are blocked", arguments.blocked);
    add_reading_options(command, arguments.source.reading);
}

} // namespace elevation::cli
