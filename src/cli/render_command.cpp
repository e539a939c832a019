#include "cli/commands.hpp"
#include "cli/layers.hpp"
#include "cli/progress.hpp"
#include "cli/reading_options.hpp"
#include "cli/view_options.hpp"

namespace elevation::cli {
namespace {

using picture::MapPicture;

struct RenderArguments {
    MapArgument map{};
    picture::PictureOptions view{};
    std::string layer{};
    LayerRequest request{};
    bool no_sites = false;
    std::string output{};
};

void run_render(const RenderArguments& arguments) {
    const LayerKind* const kind = arguments.layer.empty() ? nullptr : &layer_named(arguments.layer);
    const Map map = read_map(arguments.map);
    Progress progress{"rendering"};
    Workspace workspace;
    picture::PictureOptions options = arguments.view;
    options.progress = [&progress](double share) { progress.set(share); };
    LayerGrid grid;
    if (kind != nullptr) {
        grid = kind->compute(map, arguments.request, workspace);
        options.tint = [&grid](Tile tile) {
            const std::optional<double> value = grid.value_at(tile);
            return value ? grid.colour(*value) : picture::Colour{};
        };
    }
    MapPicture picture = must(MapPicture::draw(map.surface(), workspace, options));
    if (!arguments.no_sites) {
        picture.mark_sites(map);
    }
    for (const Tile tile : arguments.request.at) {
        picture.marker(centre_of(tile), picture::ink, {}, 4);
    }
    if (kind != nullptr) {
        picture.legend(kind->meaning, grid.legend);
    }
    must(picture.save(arguments.output));
}

} // namespace

void add_render(Command& program) {
    Command command = program.subcommand("render", "Draw a map, from above or in perspective");
    RenderArguments& arguments = command.runs(run_render);
    command.value("-o,--output", "OUT.png", "The picture to write", arguments.output, Occurs::once);
    add_view_options(command, arguments.view);
    command.flag("--no-sites", "Leave out starts and expansions", arguments.no_sites);
    command.value("--layer", "NAME", "Lay one of the layers below over the ground", arguments.layer);
    add_layer_options(command, arguments.request);
    add_map_argument(command, arguments.map);
}

} // namespace elevation::cli
