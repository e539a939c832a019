#include "cli/commands/commands.hpp"
#include "cli/files.hpp"
#include "cli/layers/layers.hpp"
#include "cli/layers/survey_ground.hpp"
#include "cli/progress.hpp"
#include "cli/view_options.hpp"
#include "picture/overlays/contours.hpp"

namespace elevation::cli {
namespace {

using picture::MapPicture;

struct RenderArguments {
    MapArgument map{};
    picture::PictureOptions view{};
    std::string layer{};
    LayerRequest request{};
    bool no_sites = false;
    std::optional<bool> contours{}; ///< None: as the layer prefers.
    std::optional<double> interval{};
    std::string output{};
};

void run_render(const RenderArguments& arguments) {
    const LayerKind* const kind = arguments.layer.empty() ? nullptr : &layer_named(arguments.layer);
    require_format(arguments.output, {".png"});
    require_another_file(arguments.output, arguments.map.path);
    require_other_files(arguments.output, arguments.request.mover);
    const Map map = read_map(arguments.map);
    Progress progress{"rendering"};
    Workspace workspace;
    picture::PictureOptions options = arguments.view;
    options.progress = [&progress](double share) { progress.set(share); };
    LayerGrid grid;
    if (kind != nullptr) {
        grid = kind->compute(map, arguments.request, workspace);
        options.tint = [&grid](Tile tile) {
            if (const picture::Colour cover = grid.cover ? grid.cover(tile) : picture::Colour{}; cover.alpha > 0) {
                return cover;
            }
            const std::optional<double> value = grid.value_at(tile);
            return value ? grid.colour(*value) : picture::Colour{};
        };
    }
    MapPicture picture = must(MapPicture::draw(map.surface(), workspace, options));
    if (arguments.contours.value_or(kind != nullptr && kind->has_contours)) {
        const picture::ContourStyle style{arguments.interval, options.area};
        grid.legend.push_back(must(draw_contours(picture, SurveyGround::of(map).heights, workspace, style)));
    }
    if (!arguments.no_sites) {
        picture.mark_sites(map);
    }
    for (const Tile tile : arguments.request.at) {
        picture.marker(centre_of(tile), picture::ink, {}, 4);
    }
    if (kind != nullptr || !grid.legend.empty()) {
        picture.legend(kind != nullptr ? kind->meaning : "height", grid.legend);
    }
    must(picture.save(arguments.output));
}

} // namespace

void add_render(Command& program) {
    Command command = program.subcommand("render", "Draw a map, from above or in perspective");
    RenderArguments& arguments = command.runs(run_render);
    command.output("OUT.png", "The picture to write", arguments.output);
    add_view_options(command, arguments.view);
    command.flag("--no-sites", "Leave out starts and expansions", arguments.no_sites);
    command.option("--contours", "METRES|auto|none",
                   "The interval of contours [auto over slope and the layers after it]",
                   [&arguments](const std::string& text) {
                       arguments.contours = text != "none";
                       if (text != "none" && text != "auto") {
                           parse(text, arguments.interval);
                       }
                   });
    command.value("--layer", "NAME", "Lay one of the layers below over the ground", arguments.layer);
    add_layer_options(command, arguments.request, arguments.layer, true);
    add_map_argument(command, arguments.map);
}

} // namespace elevation::cli
