#include <elevation/generate/terracing.hpp>
#include <elevation/io.hpp>

#include "cli/commands/commands.hpp"
#include "cli/depth_file.hpp"
#include "cli/map_part.hpp"
#include "cli/progress.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace elevation::cli {
namespace {

struct ImportArguments {
    MapArgument source{};
    std::string level{};
    std::string ramp{};
    std::string blocked{};
    std::optional<std::int32_t> terrace{};
    std::optional<float> tier_height{};
    std::optional<float> sea_level{}; ///< In metres.
    std::string output{};
};

Map read_source(const MapArgument& source, std::string& advice) {
    // A pipe cannot be read again if it turns out to hold a whole map.
    std::error_code unknown;
    if (!is_part(source) && std::filesystem::is_regular_file(path_of(source.path), unknown)) {
        const Progress progress{"reading"};
        if (Result<Heightmap> heightmap = load_heightmap(source.path, source.reading)) {
            advice = heightmap->from_colours ? fmt::format("{}\n", colours_advice) : "";
            Map map = must(to_map(*std::move(heightmap)));
            for (const std::string& line : {tile_name_advice(source, map), oblong_advice(map)}) {
                advice += line.empty() ? "" : line + "\n";
            }
            return map;
        }
    }
    return read_map(source);
}

Map read_grids(const ImportArguments& arguments) {
    ReadOptions whole = arguments.source.reading;
    whole.resample = {};
    return part_of(must_with_flags(load_asc_tiers(arguments.level, arguments.ramp, arguments.blocked, whole)),
                   arguments.source);
}

Map terraced(Map relief, const TerracingOptions& options) {
    const Progress progress{"terracing"};
    Workspace workspace;
    Map map = must(terrace(relief.surface(), workspace, options));
    map.cell_size = relief.cell_size;
    map.cell_aspect = relief.cell_aspect;
    map.georeference = std::move(relief.georeference);
    map.water_depth_256ths = std::move(relief.water_depth_256ths);
    must(map.starts.assign(relief.starts));
    must(map.expansions.assign(relief.expansions));
    must(map.unknown_chunks.assign(relief.unknown_chunks));
    return map;
}

void run_import(const ImportArguments& arguments) {
    const bool from_grids = !arguments.level.empty();
    if (from_grids != arguments.source.path.empty() || (!from_grids && !(arguments.ramp + arguments.blocked).empty())) {
        throw std::runtime_error{"give either FILE, or --level with any of --ramp and --blocked"};
    }
    if (has_extension(arguments.output, {".png", ".r16", ".raw", ".tif", ".tiff", ".asc"})) {
        throw std::runtime_error{"import writes .elev; for " + arguments.output + ", use elevation export"};
    }
    require_format(arguments.output, {".elev"});
    std::string advice;
    Map map = from_grids ? read_grids(arguments) : read_source(arguments.source, advice);
    if (arguments.terrace) {
        map = terraced(std::move(map), {.levels = *arguments.terrace, .tier_height = arguments.tier_height});
    } else if (arguments.tier_height) {
        map.tier_height = *arguments.tier_height;
    }
    if (arguments.sea_level) {
        map.sea_level = static_cast<float>(*arguments.sea_level / metres_per_tile(map));
    }
    {
        const Progress progress{"writing"};
        must(save_map(arguments.output, map));
    }
    if (!arguments.output.starts_with("/dev/")) {
        fmt::print("{}", advice);
    }
}

} // namespace

void add_import(Command& program) {
    Command command = program.subcommand("import", "Convert a map or a heightmap, or build a map from grids");
    ImportArguments& arguments = command.runs(run_import);
    command.output("M.elev", "The map to write", arguments.output);
    command.value("--level", "L.asc", "A grid of levels, in place of FILE", arguments.level);
    command.value("--ramp", "R.asc", "A grid that is not zero on ramps", arguments.ramp);
    command.value("--blocked", "B.asc", "A grid of the reasons why tiles are blocked", arguments.blocked);
    command.value("--terrace", "N", "Cut the relief into N levels, joined by ramps", arguments.terrace);
    command.value("--tier-height", "TILES", "The height of a cliff [the map's, or to suit --terrace]",
                  arguments.tier_height);
    command.value("--sea-level", "METRES", "The height of the sea, which the map keeps [the map's, or no sea]",
                  arguments.sea_level);
    add_part_arguments(command, arguments.source, "FILE", Occurs::repeatedly);
}

} // namespace elevation::cli
