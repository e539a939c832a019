#include "cli/gis_export.hpp"

#include <elevation/io/file.hpp>
#include <elevation/io/gis_files.hpp>

#include "cli/map_part.hpp"
#include "cli/progress.hpp"

namespace elevation::cli {
namespace {

bool is_there(const std::filesystem::path& path) {
    std::error_code unknown;
    return std::filesystem::exists(path, unknown);
}

/// A picture may depend on the .prj beside it, and one that says "metres" would change its heights.
void require_another_prj(const std::string& prj, const MapArgument& source) {
    for (const std::string_view name : paths_of(source)) {
        std::filesystem::path path = path_of(std::string{name});
        std::error_code unknown;
        if ((has_extension(std::string{name}, {".png", ".pgm"}) || is_there(path.replace_extension(".tfw"))) &&
            std::filesystem::equivalent(path.replace_extension(".prj"), path_of(prj), unknown)) {
            throw std::runtime_error{"'" + prj + "' belongs to the file being read: give the output another name"};
        }
    }
}

/// It may be another file's, so it is not ours to remove.
void warn_if_left_over(const std::string& path) {
    if (is_there(path_of(path))) {
        warn(path + " was there before, and readers will take it to describe the new file");
    }
}

} // namespace

bool is_for_gis(const std::string& output) { return has_extension(output, {".tif", ".tiff", ".asc"}); }

void export_for_gis(const MapArgument& source, const Map& map, CornerGrid<const float> ground,
                    const std::string& output) {
    const Georeference place = must(georeference_of(map));
    const bool as_text = has_extension(output, {".asc"});
    const std::string prj = output.substr(0, output.rfind('.')) + ".prj";
    if (place.system.empty()) {
        warn(oblong_advice(map));
        warn_if_left_over(prj);
    } else if (as_text) {
        require_another_prj(prj, source);
    }
    warn_if_left_over(output + ".aux.xml");
    const Progress progress{"writing"};
    must(as_text ? save_asc(output, ground, place) : write_file(output, encode_geotiff(ground, place)));
}

} // namespace elevation::cli
