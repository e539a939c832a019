#include "cli/commands/commands.hpp"
#include "cli/gis_export.hpp"
#include "cli/layers/layers.hpp"
#include "cli/progress.hpp"

#include <cmath>

namespace elevation::cli {
namespace {

struct LayerArguments {
    MapArgument map{};
    std::string name{};
    LayerRequest request{};
    bool georeference = false;
    std::string output{};
};

AscOutput output_for(const LayerArguments& arguments, const Map& map) {
    if (!arguments.georeference) {
        return asc_at_origin(map, arguments.output);
    }
    if (map.georeference.empty()) {
        throw std::runtime_error{"--georeference is only for a map that says where it lies"};
    }
    // A .prj says that heights are metres.
    if (arguments.name == "smooth" && std::abs(map.smooth_scale * map.cell_size - 1) > 1e-6) {
        throw std::runtime_error{"smooth is not in metres here: to write the heights in place, use elevation export"};
    }
    return asc_in_place(arguments.map, map, arguments.output);
}

void run_layer(const LayerArguments& arguments) {
    const LayerKind& kind = layer_named(arguments.name);
    require_format(arguments.output, {".asc"});
    require_another_file(arguments.output, arguments.map.path);
    require_other_files(arguments.output, arguments.request.mover);
    const Map map = read_map(arguments.map);
    AscOutput output = output_for(arguments, map);
    const Progress progress{kind.name};
    Workspace workspace;
    const LayerGrid grid = kind.compute(map, arguments.request, workspace);
    output.options.missing = grid.missing;
    const auto encode = [&]<class T>(const Layer<T>& values) {
        return encode_asc(Samples<const T>{values.grid(), grid.placement}, output.options);
    };
    output.write(std::visit(encode, grid.values));
}

} // namespace

void add_layer(Command& program) {
    Command command = program.subcommand("layer", "Write one grid of a map as an ESRI ASCII grid");
    LayerArguments& arguments = command.runs(run_layer);
    command.output("OUT.asc", "The grid to write", arguments.output);
    command.flag("--georeference", "Write it in the map's own place, with a .prj [in metres from (0, 0)]",
                 arguments.georeference);
    add_layer_options(command, arguments.request, arguments.name);
    add_map_argument(command, arguments.map);
    command.value("NAME", "", "One of the layers below", arguments.name, Occurs::once);
}

} // namespace elevation::cli
