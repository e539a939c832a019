#include "cli/gis_export.hpp"

#include <elevation/io/file.hpp>
#include <elevation/io/gis_files.hpp>

#include "cli/progress.hpp"

namespace elevation::cli {
namespace {

/// It may be another file's, so it is not ours to remove.
void warn_if_left_over(const std::string& path) {
    std::error_code unknown;
    if (std::filesystem::exists(path_of(path), unknown)) {
        warn(path + " was there before, and readers will take it to describe the new file");
    }
}

} // namespace

bool is_for_gis(const std::string& output) { return has_extension(output, {".tif", ".tiff", ".asc"}); }

void export_for_gis(const Map& map, CornerGrid<const float> ground, const std::string& output) {
    const Georeference place = must(georeference_of(map));
    if (place.system.empty()) {
        warn(oblong_advice(map));
        warn_if_left_over(output.substr(0, output.rfind('.')) + ".prj");
    }
    warn_if_left_over(output + ".aux.xml");
    const Progress progress{"writing"};
    must(has_extension(output, {".asc"}) ? save_asc(output, ground, place)
                                         : write_file(output, encode_geotiff(ground, place)));
}

} // namespace elevation::cli
