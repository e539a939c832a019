#include <elevation/formats/contour_files.hpp>
#include <elevation/io.hpp>

#include "cli/commands/commands.hpp"
#include "cli/files.hpp"
#include "cli/layers/survey_ground.hpp"
#include "cli/progress.hpp"

#include <algorithm>

namespace elevation::cli {
namespace {

struct ContoursArguments {
    MapArgument map{};
    ContourOptions options{};
    std::string output{};
};

void run_contours(const ContoursArguments& arguments) {
    const std::string& path = arguments.output;
    const bool as_svg = has_extension(path, {".svg"});
    if (!as_svg && !has_extension(path, {".geojson", ".json"})) {
        throw std::runtime_error{path + ": the name must end in .svg or .geojson"};
    }
    require_another_file(path, arguments.map.path);
    const Map map = read_map(arguments.map);
    const Progress progress{"contours"};
    const SurveyGround ground = SurveyGround::of(map);
    Workspace workspace;
    const Contours contours = must(find_contours(ground.heights, workspace, arguments.options));
    const SvgOptions drawing{.pixels_per_tile =
                                 1.0 * std::clamp(1024 / std::max(map.size.width, map.size.height), 1, 64),
                             .major_interval = 5 * arguments.options.interval,
                             .major_base = arguments.options.base};
    must(write_file(path,
                    as_svg ? encode_svg(contours, map.size, drawing) : encode_geojson(contours, {ground.cell_size})));
}

} // namespace

void add_contours(Command& program) {
    Command command = program.subcommand("contours", "Write a map's contours as SVG or GeoJSON");
    ContoursArguments& arguments = command.runs(run_contours);
    command.output("OUT.svg|OUT.geojson", "The file to write", arguments.output);
    command.value("--interval", "METRES", "The height from one contour to the next [10]", arguments.options.interval);
    command.value("--base", "METRES", "The height of one of them [0]", arguments.options.base);
    add_map_argument(command, arguments.map);
}

} // namespace elevation::cli
