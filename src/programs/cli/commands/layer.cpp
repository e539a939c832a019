#include <elevation/formats/asc.hpp>
#include <elevation/io.hpp>

#include "cli/commands/commands.hpp"
#include "cli/files.hpp"
#include "cli/layers/layers.hpp"
#include "cli/progress.hpp"

namespace elevation::cli {
namespace {

struct LayerArguments {
    MapArgument map{};
    std::string name{};
    LayerRequest request{};
    std::string output{};
};

void run_layer(const LayerArguments& arguments) {
    const LayerKind& kind = layer_named(arguments.name);
    require_format(arguments.output, {".asc"});
    require_another_file(arguments.output, arguments.map.path);
    require_other_files(arguments.output, arguments.request.mover);
    const Map map = read_map(arguments.map);
    const Progress progress{kind.name};
    Workspace workspace;
    const LayerGrid grid = kind.compute(map, arguments.request, workspace);
    const AscOptions options{.cell_size = map.cell_size > 0 ? map.cell_size : 1, .missing = grid.missing};
    const auto encode = [&]<class T>(const Layer<T>& values) {
        return encode_asc(Samples<const T>{values.grid(), grid.placement}, options);
    };
    must(write_file(arguments.output, std::visit(encode, grid.values)));
}

} // namespace

void add_layer(Command& program) {
    Command command = program.subcommand("layer", "Write one grid of a map as an ESRI ASCII grid");
    LayerArguments& arguments = command.runs(run_layer);
    command.output("OUT.asc", "The grid to write", arguments.output);
    add_layer_options(command, arguments.request, arguments.name);
    add_map_argument(command, arguments.map);
    command.value("NAME", "", "One of the layers below", arguments.name, Occurs::once);
}

} // namespace elevation::cli
