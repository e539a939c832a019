// Without PROJ, a file that names a coordinate system is refused by name, and the others read as ever.

#include <elevation/io/gis_files.hpp>
#include <elevation/io/map_files.hpp>

#include <cstdio>

int main() {
    using namespace elevation;
    int failures = 0;
    const auto expect = [&failures](bool holds, const char* name) {
        std::printf("%s: %s\n", name, holds ? "right" : "WRONG");
        failures += holds ? 0 : 1;
    };
    for (const char* const name : {"int16_strips.tif", "feet_up.tif", "feet_across.asc", "notes.png"}) {
        const Result<Map> map = load_map(name);
        expect(!map && map.error().code() == ErrorCode::unsupported &&
                   std::string_view{map.error().message()}.find("ELEVATION_PROJ") != std::string_view::npos,
               name);
    }
    for (const char* const name : {"plane.asc", "world_file.tif", "masked.tif"}) {
        const Result<Map> map = load_map(name);
        expect(map && map->cell_size == 30, name);
    }
    const Result<Map> told = load_map("int16_strips.tif", {.cell_unit = CellUnit::metres});
    expect(told && told->cell_size == 30, "with cell_unit");

    Georeference place{500000, 4000000, 30, 30};
    const auto is_refused = [](const auto& outcome) {
        return !outcome && std::string_view{outcome.error().message()}.find("ELEVATION_PROJ") != std::string_view::npos;
    };
    expect(place.system.assign(std::string_view{"EPSG:32633"}) && is_refused(encode_wgs84_geojson({}, place)),
           "GeoJSON");
    expect(told && is_refused(save_asc("no such folder/out.asc", told->smooth, place)), ".prj");
    return failures;
}
