// Without PROJ, a file that names a coordinate system is refused by name, and the others read as ever.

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
    return failures;
}
