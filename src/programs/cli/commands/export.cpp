#include <elevation/formats/gaps.hpp>
#include <elevation/formats/raw.hpp>
#include <elevation/io.hpp>
#include <elevation/surface/height.hpp>

#include "cli/commands/commands.hpp"
#include "cli/engine_export.hpp"
#include "cli/gis_export.hpp"
#include "cli/map_part.hpp"
#include "cli/progress.hpp"

#include <fmt/format.h>

#include <cmath>

namespace elevation::cli {
namespace {

struct ExportArguments {
    MapArgument map{};
    std::optional<HeightRange> range{};
    std::optional<TerrainImporter> importer{};
    std::string output{};
};

/// The ground at each corner, levels included: in metres if the map has a cell size, and else in the unit of `smooth`.
CornerLayer<float> ground_of(Map& map) {
    const bool keeps_unit = map.cell_size <= 0 || std::abs(map.smooth_scale * map.cell_size - 1) < 1e-6;
    const double units_per_tile = keeps_unit ? 1 / double{map.smooth_scale} : map.cell_size;
    if (map.level.empty() && map.holes.empty() && !map.smooth.empty()) {
        for (float& height : keeps_unit ? std::span<float>{} : map.smooth.cells()) {
            height = static_cast<float>(height * (map.smooth_scale * map.cell_size));
        }
        return std::move(map.smooth);
    }
    const Surface surface = map.surface();
    CornerLayer<float> ground = must(CornerLayer<float>::create(map.size.corners(), missing_height));
    for (std::int32_t y = 0; y <= map.size.height; ++y) {
        for (std::int32_t x = 0; x <= map.size.width; ++x) {
            if (const Height height = height_at(surface, {static_cast<double>(x), static_cast<double>(y)})) {
                ground[{x, y}] = static_cast<float>(height.z * units_per_tile);
            }
        }
    }
    return ground;
}

void run_export(const ExportArguments& arguments) {
    const std::string& output = arguments.output;
    if (arguments.importer) {
        require_format_for(*arguments.importer, output);
    } else if (!has_extension(output, {".png", ".r16", ".raw", ".exr", ".tif", ".tiff", ".asc"})) {
        throw std::runtime_error{"'" + output + "' must end in .png, .r16, .raw, .exr, .tif or .asc"};
    }
    const bool for_gis = is_for_gis(output);
    const bool as_exr = has_extension(output, {".exr"});
    if ((for_gis || as_exr) && arguments.range) {
        throw std::runtime_error{"--output-range is for 16-bit files: .exr, .tif and .asc hold the heights themselves"};
    }
    require_another_file(output, arguments.map);
    // A whole map has gaps too, which no reader fills. Only a part, or a resampled map, needs them filled sooner.
    MapArgument source = arguments.map;
    source.reading.fill_gaps &= is_part(source) || source.reading.square_cells || source.reading.resample != Size{};
    if (arguments.importer) {
        const ReadOptions& reading = arguments.map.reading;
        return export_for(*arguments.importer, read_map_as_tiles(source),
                          {arguments.range, reading.fill_gaps, reading.limits}, output);
    }
    Map map = for_gis ? read_map_as_tiles(source) : read_map(source);
    CornerLayer<float> ground = ground_of(map);
    if (arguments.map.reading.fill_gaps) {
        must(fill_gaps(ground));
    }
    if (for_gis) {
        return export_for_gis(source, map, ground, output);
    }
    if (as_exr) {
        const Progress progress{"writing"};
        return must(write_file(output, encode_exr(ground)));
    }
    const HeightRange range = arguments.range ? *arguments.range : range_for_16_bits(ground);
    {
        const Progress progress{"writing"};
        const Buffer<std::byte> file =
            must_with_flags(has_extension(output, {".png"}) ? encode_png16(ground, range) : encode_r16(ground, range));
        must(write_file(output, file));
    }
    fmt::print("{}x{} samples; read them back with --range={},{}\n", ground.size().width, ground.size().height,
               range.low, range.high);
}

} // namespace

void add_export(Command& program) {
    Command command =
        program.subcommand("export", "Write the ground as a heightmap: 16-bit PNG, R16, EXR, GeoTIFF or .asc");
    ExportArguments& arguments = command.runs(run_export);
    command.output("OUT.png", "The heightmap to write: .png, .r16, .raw, .exr, .tif or .asc", arguments.output);
    command.choice("--for", "Fit it to this terrain importer, and print the settings to give that", arguments.importer,
                   {{"unity", TerrainImporter::unity},
                    {"unreal", TerrainImporter::unreal},
                    {"terrain3d", TerrainImporter::terrain3d}});
    add_range_option(command, "--output-range", "The heights that 0 and 65535 stand for [whatever loses least]",
                     arguments.range);
    arguments.map.part.ground_only = true;
    add_part_arguments(command, arguments.map);
}

} // namespace elevation::cli
