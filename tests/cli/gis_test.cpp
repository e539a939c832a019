#include <elevation/io.hpp>

#include "cli/program.hpp"
#include "support/maps.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <sstream>

namespace elevation::test {
namespace {

std::string survey(const std::string& name) { return fixture("heightmaps/" + name); }

/// What one of GDAL's programs prints, run in the program's folder.
std::string gdal(const Program& program, const std::string& command) {
    const auto runs = [&](const std::string& line) {
        // NOLINTNEXTLINE(bugprone-command-processor): running GDAL's programs is the point.
        return std::system(("cd \"" + program.path("") + "\" && " + line + " > log 2>&1").c_str()) == 0;
    };
    const bool ran = runs(command);
    std::string printed = file_text(program.path("log"));
    if (!ran && !runs("gdalinfo --version")) {
        SKIP("GDAL's programs are not on PATH");
    }
    INFO(command << ": " << printed);
    REQUIRE((ran && printed.find("ERROR") == std::string::npos && printed.find("Warning") == std::string::npos));
    return printed;
}

/// The longitude and latitude of a corner, to a metre or better, or why it has none.
std::string whereabouts(const Georeference& place, Point2 corner) {
    Contours stroke;
    must(stroke.points.assign(std::array{corner, corner}));
    must(stroke.lines.push_back({.count = 2}));
    const Result<Buffer<std::byte>> json = encode_wgs84_geojson(stroke, place);
    if (!json) {
        return place.system.empty() ? "no system" : "not on Earth";
    }
    const std::string text{reinterpret_cast<const char*>(json->data()), json->size()};
    char* end = nullptr;
    const double longitude = std::strtod(&text[text.find("[[") + 2], &end);
    return std::to_string(longitude) + " " + std::to_string(std::strtod(end + 1, nullptr));
}

/// GDAL reads each export and writes down what it understood, to be compared with the source.
void check_cropped_exports(const std::string& path) {
    const Program program;
    const Heightmap source = must(load_heightmap(path));
    const Size all = source.heights.size();
    const Tile first{all.width / 4, all.height / 3};
    const Size tiles{std::min(all.width / 2, 90), all.height - 1 - first.y};
    const Georeference& place = source.georeference;
    const std::string corner = whereabouts(place, {1.0 * first.x, 1.0 * first.y});
    for (const std::string name : {"a.tif", "b.asc"}) {
        CAPTURE(path, name);
        const Printed printed = program.run(fmt::format("export \"{}\" -o {} --area {},{},{}x{}", path, name, first.x,
                                                        first.y, tiles.width, tiles.height));
        const bool has_two_steps = file_text(program.path(name)).find("\ndx ") != std::string::npos;
        REQUIRE((has_two_steps ? printed.err.find("has dx and dy") != std::string::npos : printed.err.empty()));
        gdal(program, "gdal_translate -q -ot Float32 -co GEOTIFF_VERSION=1.1 " + name + " back.tif");
        const Heightmap back = must(load_heightmap(program.path("back.tif")));
        const Georeference& found = back.georeference;
        REQUIRE(back.heights.size() == tiles.corners());
        CHECK(std::abs((found.west - place.west) / place.step_x - first.x) < 1e-6);
        CHECK(std::abs((found.south - place.south) / place.step_y - first.y) < 1e-6);
        CHECK(std::abs(found.step_x / place.step_x - 1) + std::abs(found.step_y / place.step_y - 1) < 1e-9);
        CHECK(std::abs(back.cell_size_y / source.cell_size_y - 1) < 1e-3);
        CHECK(back.height_unit == 1);
        if (!place.system.empty()) {
            CHECK(whereabouts(found, {}) == corner);
        }
        std::size_t wrong = 0;
        for (std::int32_t y = 0; y <= tiles.height; ++y) {
            for (std::int32_t x = 0; x <= tiles.width; ++x) {
                const double metres = source.heights[{first.x + x, first.y + y}] * source.height_unit;
                const float height = back.heights[{x, y}];
                const double slack = source.height_unit == 1 ? 0 : std::abs(metres) * 3e-7;
                wrong += (is_missing(metres) ? is_missing(height) : std::abs(height - metres) <= slack) ? 0U : 1U;
            }
        }
        CHECK(wrong == 0);
    }
}

std::set<std::string> vertices_in(const std::string& path) {
    std::set<std::string> vertices;
    std::istringstream lines{file_text(path)};
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("v ")) {
            vertices.insert(line);
        }
    }
    return vertices;
}

} // namespace

TEST_CASE("GDAL reads a cropped export with the same heights in the same place") {
    for (const char* const name : {"no_data.tif", "degrees.tif", "feet_up.tif", "feet_by_code.tif", "spelled_out.tif",
                                   "moon_degrees.tif", "depths.tif"}) {
        check_cropped_exports(survey(name));
    }
}

TEST_CASE("GDAL reads a cropped export of each real survey likewise") {
    for (const std::string& path : entries_of(real_data("georeferenced"))) {
        if (path.ends_with(".tif") || path.ends_with(".asc")) {
            check_cropped_exports(path);
        }
    }
    for (const std::string name :
         {"N44W072.hgt", "eudem_subset.tif", "hugo_site.asc", "rhine_elv0.tif", "srtm_colorado.asc"}) {
        check_cropped_exports(real_data("heightmaps/" + name));
    }
}

TEST_CASE("GDAL finds a known height at a known place, and knows what the heights are") {
    const Program program;
    // Sample (5, 7) of the plane, whose cells of 30 m start at (500000, 4000000).
    program.output_of("export " + survey("int16_strips.tif") + " --area 2,3,9x9 -o a.tif");
    CHECK(gdal(program, "gdallocationinfo -valonly -geoloc a.tif 500151 4000239") == "605\n");
    const std::string info = gdal(program, "gdalinfo a.tif");
    for (const char* const words : {"ID[\"EPSG\",32633]]", "AREA_OR_POINT=Point", "NoData Value=nan",
                                    "Unit Type: metre", "Origin = (500060.000000000000000,4000390.000000000000000)"}) {
        CHECK(info.find(words) != std::string::npos);
    }
    put_file(program.path("feet.png"), file_bytes(survey("grey16.png")));
    put_file(program.path("feet.pgw"), "10\n0\n0\n-10\n3000000\n1700000\n");
    put_file(program.path("feet.prj"), "EPSG:2232+6360");
    CHECK(program.run("export feet.png -o feet.asc").is_failure("belongs to the file being read"));
    program.output_of("export feet.png -o metres.tif");
    CHECK(gdal(program, "gdalinfo metres.tif").find("ID[\"EPSG\",5703]") != std::string::npos);
    program.output_of("contours " + survey("int16_strips.tif") + " --area 0,0,1x1 --interval 150 --wgs84 -o c.geojson");
    CHECK(gdal(program, "ogrinfo -al -so c.geojson").find("Extent: (15.000167, 36.145") != std::string::npos);
    CHECK(file_text(program.path("c.geojson")).find("crs") == std::string::npos);
    CHECK(program.run("contours " + survey("plane.asc") + " --wgs84 -o c.json").is_failure("no coordinate system"));
    CHECK(program.run("contours " + survey("moon_degrees.tif") + " --wgs84 -o c.json").is_failure("another planet"));
    CHECK(program.run("contours " + survey("degrees.tif") + " --wgs84 -o c.svg").is_failure("only for GeoJSON"));
}

TEST_CASE("water lies on the ground that it ran over, and so does a layer on request") {
    const Program program;
    program.output_of("import " + survey("int16_strips.tif") + " --area 2,3,9x9 -o m.elev");
    program.output_of("water m.elev --seconds 1 --deepest deepest.asc -o depth.asc");
    program.output_of("layer m.elev smooth --georeference -o corners.asc");
    program.output_of("layer m.elev exits --georeference -o tiles.asc");
    for (const std::string name : {"depth.asc", "deepest.asc", "corners.asc", "tiles.asc"}) {
        CAPTURE(name);
        const std::string info = gdal(program, "gdalinfo " + name);
        CHECK(info.find("UTM zone 33N") != std::string::npos);
        CHECK(info.find("Center      (  500210.000, 4000240.000)") != std::string::npos);
    }
    program.output_of("water m.elev --seconds 1 --depth depth.asc -o depth.asc");

    program.output_of("layer m.elev exits -o plain.asc");
    CHECK(
        file_text(program.path("plain.asc")).starts_with("ncols 9\nnrows 9\nxllcorner 0\nyllcorner 0\ncellsize 30\n"));
    CHECK(!std::filesystem::exists(program.path("plain.prj")));
    CHECK(program.run("layer m.elev exits -o tiles.asc").err.find("tiles.prj was there before") != std::string::npos);
    CHECK(program.run("layer " + survey("grey16.png") + " exits --georeference -o x.asc").is_failure("where it lies"));
    CHECK(
        program.run("layer " + survey("feet_up.tif") + " smooth --georeference -o x.asc").is_failure("not in metres"));
}

TEST_CASE("a grid and its .prj are replaced together or not at all") {
    const Program program;
    const std::string command = "export " + survey("int16_strips.tif") + " -o ";
    put_file(program.path("a.asc"), "old");
    put_file(program.path("b.prj"), "old");
    std::filesystem::create_directory(program.path("a.prj"));
    for (const char* const name : {"b.asc", "c.asc"}) {
        std::filesystem::create_directory(program.path(name));
    }
    CHECK(program.run(command + "a.asc").is_failure("a.prj"));
    CHECK(program.run(command + "b.asc").is_failure("b.asc"));
    CHECK(program.run(command + "c.asc").is_failure("c.asc"));
    CHECK(file_text(program.path("a.asc")) + file_text(program.path("b.prj")) == "oldold");
    CHECK(!std::filesystem::exists(program.path("c.prj")));

    // A source keeps the .prj that it came with, and may still be exported twice beside itself.
    put_file(program.path("d.tif"), file_bytes(survey("int16_strips.tif")));
    program.output_of("export d.tif -o d.asc");
    program.output_of("export d.tif -o d.asc");
    put_file(program.path("d.prj"), "EPSG:32633");
    CHECK(program.run("water d.tif --seconds 1 -o d.asc").is_failure("belongs to the file being read"));
}

TEST_CASE("one command takes the ground around a place, in square cells, from the tiles that it lies across") {
    const Program program;
    program.output_of("export " + survey("degrees.tif") + " --area 0,0,9x17 -o west.tif");
    REQUIRE(program.run("export " + survey("degrees.tif") + " --area 9,0,9x17 -o east.asc").status == 0);
    program.output_of("import west.tif east.asc --around 10.0095,60 --width 640 --resample 33 -o town.elev");
    const Map town = must(load_map(program.path("town.elev")));
    CHECK((town.size == Size{32, 32} && std::abs(town.cell_size - 20) < 1e-9 && town.cell_aspect == 1));
    CHECK(std::abs(town.smooth[{16, 16}] - (100 + 3 * 9 + 70 * 8.5)) < 1e-3);

    CHECK(program.run("world create west.tif east.asc --square-cells --origin=-3,5 -o w.world").status == 0);
    CHECK(program.output_of("world info w.world").find("of WGS 84") != std::string::npos);
    program.output_of("export w.world --around-xy 10.0095,60 --width 640 --resample 33 -o town.tif");
    CHECK(std::abs(must(load_heightmap(program.path("town.tif"))).heights[{3, 30}] - town.smooth[{3, 30}]) < 1e-2);

    const auto refuses = [&](const std::string& flags, std::string_view words) {
        return program.run("export west.tif " + flags + " -o x.tif").is_failure(words);
    };
    CHECK(refuses("--around 60,10 --width 100", "the longitude comes first"));
    CHECK(refuses("--around 10.001,60", "--width"));
    CHECK(refuses("--width 100", "only for --around"));
    CHECK(refuses("--around 10.001,60 --width 100 --area 0,0,2x2", "--area and"));
    CHECK(refuses("--area 50,0,2x2", "holds no tile"));
    CHECK(refuses(survey("int16_strips.tif"), "coordinate system is not that of west.tif"));
    CHECK(program.run("export east.asc west.tif -o west.tif").is_failure("being read"));
    CHECK(program.run("export west.tif --area 5,0,9x9 -o x.tif").err.find("cut to 5,0,4x9") != std::string::npos);
}

TEST_CASE("the commands read a world as they do the map that it was made from") {
    const Program program;
    Map map = random_map(4, {140, 9});
    must(map.starts.push_back({{1, 1}, 0}));
    must(save_map(program.path("m.elev"), map));
    program.output_of("world create m.elev --map 2 -o m.world");
    for (const std::string command : {"export -o x.asc", "contours -o x.json --area 120,1,15x6"}) {
        const std::string output = program.path(command.starts_with("export") ? "x.asc" : "x.json");
        program.output_of(command + " m.elev");
        const std::string of_map = file_text(output);
        program.output_of(command + " m.world");
        CHECK(file_text(output) == of_map);
    }
    program.output_of("mesh m.world -o all.obj");
    program.output_of("mesh m.world --area 0,0,130x9 -o west.obj");
    program.output_of("mesh m.world --area 130,0,10x9 -o east.obj");
    std::set<std::string> pieces = vertices_in(program.path("west.obj"));
    pieces.merge(vertices_in(program.path("east.obj")));
    CHECK((pieces == vertices_in(program.path("all.obj"))));

    for (const std::string map_name : {"m.elev", "m.world"}) {
        CAPTURE(map_name);
        REQUIRE(program.run(fmt::format("mesh {0} --area 100,1,4x4 --resample 9 -o {0}.obj", map_name)).status == 0);
        CHECK(vertices_in(program.path(map_name + ".obj")).size() >= 81);
        for (const std::string area : {"141,0,2x2", "500,0,2x2", "5,5,0x0"}) {
            CHECK(
                program.run(fmt::format("mesh {} --area {} -o x.obj", map_name, area)).is_failure("which has 140 x 9"));
        }
    }
    CHECK(program.run("mesh " + survey("plane.asc") + " --area 0,0,2x2 --resample 5 -o x.obj")
              .err.find("counts the 4x4 tiles") != std::string::npos);

    CHECK(program.run("export m.world --max-side 100 -o x.png").is_failure("take less with --area"));
    CHECK(program.run("export m.world --map 1 -o x.png").is_failure("map 1 has no pages"));
    CHECK(program.run("export m.world --cell-size 2 -o x.png").is_failure("--cell-size"));
    CHECK(program.run("import m.elev --area 5,0,9x9 -o part.elev").err.find("1 of the 1 starts") != std::string::npos);
    CHECK(program.run("import m.elev --resample 71x10 -o half.elev").status == 0);
    CHECK(must(load_map(program.path("half.elev"))).level.size() == Size{70, 9});
}

} // namespace elevation::test
