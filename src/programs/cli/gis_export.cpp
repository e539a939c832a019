#include "cli/gis_export.hpp"

#include <elevation/io/file.hpp>
#include <elevation/io/gis_files.hpp>

#include "cli/map_part.hpp"
#include "cli/progress.hpp"

#include <algorithm>

namespace elevation::cli {
namespace {

std::string prj_beside(const std::string& path) { return path.substr(0, path.rfind('.')) + ".prj"; }

/// A heightmap may depend on the .prj beside it, and one that says "metres" would change its heights.
void require_another_prj(const AscOutput& output, const MapArgument& source) {
    const std::string prj = prj_beside(output.path);
    for (const std::string_view name : paths_of(source)) {
        const std::string path{name};
        std::error_code unknown;
        if (has_extension(path, {".png", ".pgm", ".exr", ".tif", ".tiff", ".asc"}) &&
            std::filesystem::equivalent(path_of(prj_beside(path)), path_of(prj), unknown) &&
            !std::ranges::equal(must(read_file(prj)), output.prj)) {
            throw std::runtime_error{"'" + prj + "' belongs to the file being read: give the output another name"};
        }
    }
}

/// They may be another file's, so they are not ours to remove.
void warn_of_left_overs(const std::string& output, bool has_system) {
    const auto warn_if_there = [](const std::string& path) {
        if (std::error_code unknown; std::filesystem::exists(path_of(path), unknown)) {
            warn(path + " was there before, and readers will take it to describe the new file");
        }
    };
    if (!has_system && is_for_gis(output)) {
        warn_if_there(prj_beside(output));
    }
    warn_if_there(output + ".aux.xml");
}

} // namespace

void AscOutput::write(const Result<Buffer<std::byte>>& grid) const {
    must(detail::write_asc_and_prj(path, grid, prj, {}));
}

AscOutput asc_in_place(const MapArgument& source, const Map& map, const std::string& path) {
    const Georeference place = must(georeference_of(map));
    AscOutput output{path, detail::asc_options_of(place)};
    if (!place.system.empty() && has_extension(path, {".asc"})) {
        Result<Buffer<std::byte>> prj = detail::encode_prj(place, {});
        if (!prj && prj.error().code() == ErrorCode::unsupported) {
            warn(path + " gets no .prj: " + prj.error().message());
        } else {
            output.prj = must(std::move(prj));
            require_another_prj(output, source);
        }
    }
    warn_of_left_overs(path, !output.prj.empty());
    if (output.options.cell_size_y) {
        warn(path + " has dx and dy in place of cellsize, since its steps differ. GDAL reads that, and can make a "
                    "GeoTIFF of it for tools that do not.");
    }
    return output;
}

AscOutput asc_at_origin(const Map& map, const std::string& path) {
    if (std::error_code unknown; has_extension(path, {".asc"}) && !map.georeference.empty() &&
                                 std::filesystem::exists(path_of(prj_beside(path)), unknown)) {
        warn(prj_beside(path) + " was there before, and the new file is not in its system without --georeference");
    }
    return {path, {.cell_size = map.cell_size > 0 ? map.cell_size : 1}};
}

bool is_for_gis(const std::string& output) { return has_extension(output, {".tif", ".tiff", ".asc"}); }

void export_for_gis(const MapArgument& source, const Map& map, CornerGrid<const float> ground,
                    const std::string& output) {
    const Georeference place = must(georeference_of(map));
    const bool keeps_cells = place.step_x != place.step_y || !place.system.empty();
    warn(keeps_cells ? "" : oblong_advice(map));
    if (has_extension(output, {".asc"})) {
        const AscOutput grid = asc_in_place(source, map, output);
        const Progress progress{"writing"};
        return grid.write(encode_asc(ground, grid.options));
    }
    warn_of_left_overs(output, !place.system.empty());
    const Progress progress{"writing"};
    must(write_file(output, encode_geotiff(ground, place)));
}

} // namespace elevation::cli
