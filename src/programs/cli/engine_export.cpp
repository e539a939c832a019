#include "cli/engine_export.hpp"

#include <elevation/formats/raw.hpp>
#include <elevation/io.hpp>

#include "cli/files.hpp"
#include "cli/progress.hpp"

#include <fmt/format.h>

namespace elevation::cli {
namespace {

void print_setting(std::string_view name, std::string_view value) { fmt::print("  {:<24}{}\n", name, value); }

/// Nine digits hold any float. Adding 0 drops the sign of a zero.
void print_setting(std::string_view name, std::initializer_list<double> numbers) {
    std::string value;
    for (const double number : numbers) {
        value += fmt::format("{}{:.9g}", value.empty() ? "" : ", ", number + 0.0);
    }
    print_setting(name, value);
}

void print_for_unity(const FittedTerrain& terrain) {
    fmt::print("In Unity's Terrain Settings, choose Import Raw and set:\n");
    print_setting("Depth", "Bit 16");
    print_setting("Resolution", std::to_string(terrain.heights.size().width));
    print_setting("Byte Order", "Windows");
    print_setting("Flip Vertically", "off");
    print_setting("Terrain Size", {terrain.scale.x, terrain.scale.y, terrain.scale.z});
    fmt::print("Then in the terrain's Transform:\n");
    print_setting("Position", {terrain.position.x, terrain.position.y, terrain.position.z});
    if (std::max(terrain.scale.x, terrain.scale.z) > 100'000 || terrain.scale.y > 10'000) {
        warn("Unity's inspector keeps a terrain within 100 km a side and 10 km of height. Export less with --area, or "
             "scale a heightmap with --cell-size and --range.");
    }
}

void print_for_unreal(const FittedTerrain& terrain) {
    const Size size = terrain.heights.size();
    const std::int32_t side = terrain.section_quads * terrain.component_sections;
    fmt::print("In Unreal's Landscape mode, choose Import from File and set:\n");
    print_setting("Flip Y Axis", "off");
    print_setting("Location", {terrain.position.x, terrain.position.y, terrain.position.z});
    print_setting("Scale", {terrain.scale.x, terrain.scale.y, terrain.scale.z});
    print_setting("Section Size", fmt::format("{0}x{0} Quads", terrain.section_quads));
    print_setting("Sections Per Component", fmt::format("{0}x{0}", terrain.component_sections));
    print_setting("Number of Components", fmt::format("{}, {}", (size.width - 1) / side, (size.height - 1) / side));
    print_setting("Overall Resolution", fmt::format("{}, {}", size.width, size.height));
}

void print_for_terrain3d(const FittedTerrain& terrain, bool is_r16) {
    fmt::print("On the Importer in addons/terrain_3d/tools/importer.tscn, set:\n");
    print_setting("Region Size", fmt::format("{} or more", terrain.region_size));
    print_setting("Vertex Spacing", {terrain.scale.x});
    print_setting("Import Position", {terrain.position.x, terrain.position.z});
    print_setting("Import Scale", "1");
    print_setting("Height Offset", "0");
    if (is_r16) {
        print_setting("R16 Range", {terrain.range.low, terrain.range.high});
        print_setting("R16 Size", fmt::format("{}, {}", terrain.heights.size().width, terrain.heights.size().height));
    }
    fmt::print("Give the Terrain3D of your own scene the same Region Size and Vertex Spacing.\n");
}

} // namespace

void require_format_for(TerrainImporter importer, const std::string& output) {
    const auto require = [&output](std::initializer_list<std::string_view> extensions, const char* advice) {
        if (!has_extension(output, extensions)) {
            throw std::runtime_error{"'" + output + "' must end in " + advice};
        }
    };
    switch (importer) {
    case TerrainImporter::unity: return require({".raw"}, ".raw for Unity");
    case TerrainImporter::unreal: return require({".png", ".r16", ".raw"}, ".png, .r16 or .raw for Unreal");
    case TerrainImporter::terrain3d: return require({".exr", ".r16", ".raw"}, ".exr, .r16 or .raw for Terrain3D");
    }
}

void export_for(TerrainImporter importer, const Map& map, const FitTerrainOptions& options, const std::string& output) {
    const bool is_exr = has_extension(output, {".exr"});
    FittedTerrain terrain;
    {
        const Progress progress{"writing"};
        terrain = must_with_flags(fit_terrain(map, importer, options));
        must(write_file(output, is_exr                            ? encode_exr(terrain.heights)
                                : has_extension(output, {".png"}) ? encode_png16(terrain.heights, terrain.range)
                                                                  : encode_r16(terrain.r16_rows(), terrain.range)));
    }
    const Size size = terrain.heights.size();
    const Size had = map.size.corners();
    fmt::print("{}x{} samples{}.\n", size.width, size.height,
               size == had ? "" : fmt::format(", resampled from {}x{}", had.width, had.height));
    if (map.cell_size <= 0) {
        fmt::print("The map has no cell size, so a tile is 1 m wide. A heightmap takes --cell-size and --range.\n");
    }
    switch (importer) {
    case TerrainImporter::unity: print_for_unity(terrain); break;
    case TerrainImporter::unreal: print_for_unreal(terrain); break;
    case TerrainImporter::terrain3d: print_for_terrain3d(terrain, !is_exr); break;
    }
    constexpr std::array norths{"+z", "-y", "-z"};
    fmt::print("North is {}, and the south-west corner at height 0 lies at {:.9g}, {:.9g}, {:.9g}.\n",
               norths.at(static_cast<std::size_t>(importer)), terrain.origin.x, terrain.origin.y, terrain.origin.z);
}

} // namespace elevation::cli
