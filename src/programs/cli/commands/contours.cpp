#include <elevation/core/missing.hpp>
#include <elevation/formats/contour_files.hpp>
#include <elevation/io.hpp>

#include "cli/commands/commands.hpp"
#include "cli/layers/survey_ground.hpp"
#include "cli/map_part.hpp"
#include "cli/progress.hpp"
#include "picture/overlays/contours.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace elevation::cli {
namespace {

struct ContoursArguments {
    MapArgument map{};
    std::optional<double> interval{};
    double base = 0;
    bool wgs84 = false;
    std::string output{};
};

/// The usual interval if it gives 5 to 200 heights, and otherwise a round one that gives up to 40.
double interval_for(std::span<const float> heights) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const float height : heights) {
        low = is_missing(height) ? low : std::min<double>(low, height);
        high = is_missing(height) ? high : std::max<double>(high, height);
    }
    const double usual = ContourOptions{}.interval;
    const double range = high - low;
    if (range <= 0 || (range >= 5 * usual && range <= 200 * usual)) {
        return usual;
    }
    return picture::round_step(std::max(range / 40, 1e-6));
}

void run_contours(const ContoursArguments& arguments) {
    const std::string& path = arguments.output;
    const bool as_svg = has_extension(path, {".svg"});
    if (!as_svg && !has_extension(path, {".geojson", ".json"})) {
        throw std::runtime_error{path + ": the name must end in .svg or .geojson"};
    }
    require_another_file(path, arguments.map);
    const Map map = arguments.wgs84 ? read_map_as_tiles(arguments.map) : read_map(arguments.map);
    std::optional<Progress> progress{std::in_place, "contours"};
    const SurveyGround ground = SurveyGround::of(map);
    Workspace workspace;
    ContourOptions options{.interval = arguments.interval ? *arguments.interval : interval_for(ground.heights.cells()),
                           .base = arguments.base};
    Result<Contours> found = find_contours(ground.heights, workspace, options);
    // Rough ground has many points at each height.
    while (!arguments.interval && !found && found.error().code() == ErrorCode::too_large && options.interval < 1e30) {
        options.interval = picture::round_step(1.5 * options.interval);
        found = find_contours(ground.heights, workspace, options);
    }
    const Contours contours = must(std::move(found));
    const SvgOptions drawing{.pixels_per_tile =
                                 1.0 * std::clamp(1024 / std::max(map.size.width, map.size.height), 1, 64),
                             .major_interval = 5 * options.interval,
                             .major_base = options.base};
    must(write_file(path, as_svg            ? encode_svg(contours, map.size, drawing)
                          : arguments.wgs84 ? encode_wgs84_geojson(contours, must(georeference_of(map)))
                                            : encode_geojson(contours, {ground.cell_size})));
    progress.reset();
    if (!arguments.interval && options.interval != ContourOptions{}.interval) {
        fmt::print("contours every {:.7g}; choose another with --interval\n", options.interval);
    }
}

} // namespace

void add_contours(Command& program) {
    Command command = program.subcommand("contours", "Write a map's contours as SVG or GeoJSON");
    ContoursArguments& arguments = command.runs(run_contours);
    command.output("OUT.svg|OUT.geojson", "The file to write", arguments.output);
    command.value("--interval", "METRES", "The height from one contour to the next [10, or to suit the range]",
                  arguments.interval);
    command.value("--base", "METRES", "The height of one of them [0]", arguments.base);
    command.flag("--wgs84", "GeoJSON in longitude and latitude [metres from the south-west corner]", arguments.wgs84);
    command.only_for("--wgs84", "GeoJSON", [&arguments] { return !has_extension(arguments.output, {".svg"}); });
    arguments.map.part.ground_only = true;
    add_part_arguments(command, arguments.map);
}

} // namespace elevation::cli
