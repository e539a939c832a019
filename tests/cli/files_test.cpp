#include <elevation/io.hpp>
#include <elevation/tiers/distance.hpp>

#include "cli/program.hpp"
#include "support/maps.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

using namespace elevation;
using namespace elevation::test;

namespace {

std::string heightmap(const std::string& name) { return "\"" + fixture("heightmaps/" + name) + "\""; }

} // namespace

TEST_CASE("an ambiguous file names the flag that settles it, and that flag does") {
    struct Case {
        std::string name, content, flag, value;
    };
    std::string big_endian;
    for (int i = 0; i < 33 * 33; ++i) {
        big_endian += {static_cast<char>(i * 57 / 256), static_cast<char>(i * 57 % 256)};
    }
    const Program program;
    for (const Case& file : std::vector<Case>{
             {"a.raw", std::string(12, 'a'), "--raw-size", "3x2"},
             {"b.raw", std::string(16, 'a'), "--raw-sample", "float32"},
             {"c.raw", big_endian, "--raw-byte-order", "big"},
             {"d.bin", std::string(8, 'a'), "--raw-sample", "int16"},
             {"e.asc", "ncols 2 nrows 2 1,234 1 2 3", "--decimal-mark", "comma"},
             {"f.asc", "ncols 2 nrows 2 xllcorner 5 yllcorner 50 cellsize 0.1 1 2 3 4", "--cell-unit", "degrees"},
             {"g.asc", "ncols 2 nrows 2 cellsize 0 1 2 3 4", "--cell-size", "30"},
         }) {
        put_file(program.path(file.name), file.content);
        CHECK(program.run("import " + file.name + " -o m.elev").is_failure(file.flag));
        CHECK(!std::filesystem::exists(program.path("m.elev")));
        program.output_of("import " + file.name + " -o good.elev " + file.flag + " " + file.value);
    }
}

TEST_CASE("a damaged file is one line on stderr, whichever library reads it") {
    const Program program;
    for (const std::string name : {"heightmaps/degrees.tif", "heightmaps/grey16.png", "warcraft/ramp.w3x"}) {
        const std::string whole = file_text(fixture(name));
        put_file(program.path("cut"), whole.substr(0, whole.size() / 2));
        CHECK(program.run("info cut").is_failure("damaged"));
    }
}

TEST_CASE("import points out colours and oblong cells") {
    const Program program;
    const auto advice = [&](const std::string& rest) { return program.output_of("import -o m.elev " + rest); };
    CHECK(advice(heightmap("terrarium.png")).find("--encoding") != std::string::npos);
    CHECK(program.run("info " + heightmap("terrarium.png")).err.find("--encoding") != std::string::npos);
    CHECK(advice(heightmap("terrarium.png") + " --encoding terrarium").empty());
    CHECK(advice(heightmap("degrees.tif")).find("55.8 x 111.4 m") != std::string::npos);
    CHECK(advice(heightmap("degrees.tif") + " --square-cells").empty());
}

TEST_CASE("an .hgt whose name does not place it is pointed out") {
    const Program program;
    for (const std::string name : {"dem.hgt", "N00E010.hgt"}) {
        put_file(program.path(name), std::string_view{"\1\1\1\2\1\3\1\4"});
        const std::string map = name + " --raw-size 2x2";
        const std::string imported = program.output_of("import " + map + " -o m.elev");
        const std::string measured = program.run("layer " + map + " slope -o s.asc").err;
        CHECK((imported.find("equator") != std::string::npos) == (name == "dem.hgt"));
        CHECK((measured.find("equator") != std::string::npos) == (name == "dem.hgt"));
    }
}

TEST_CASE("every command that measures oblong cells says so, and info shows where a map lies") {
    const Program program;
    program.output_of("import " + heightmap("degrees.tif") + " --terrace 2 -o m.elev");
    for (const std::string& map : {heightmap("degrees.tif"), std::string{"m.elev"}}) {
        for (const std::string& command : {"layer " + map + " slope -o s.asc", "mesh " + map + " -o m.obj"}) {
            const Printed printed = program.run(command);
            CHECK(printed.status == 0);
            CHECK(printed.err.find("off by up to 41%") != std::string::npos);
        }
    }
    program.output_of("layer " + heightmap("degrees.tif") + " slope --square-cells -o s.asc");
    const std::string facts = program.run("info m.elev").out;
    CHECK(facts.find("WGS 84\n") != std::string::npos);
    CHECK(facts.find("10.0005, 59.9915 in steps of 0.001 x 0.001") != std::string::npos);
}

TEST_CASE("a heightmap comes back from each format that it is exported to") {
    const Program program;
    const Heightmap plane = must(load_heightmap(fixture("heightmaps/plane.asc")));
    for (const std::string name : {"out.png", "out.R16", "out.asc"}) {
        program.output_of("export " + heightmap("int16_strips.tif") + " -o " + name);
        const Size raw_size = name == "out.R16" ? Size{19, 18} : Size{};
        const Heightmap loaded = must(load_heightmap(program.path(name), {.raw_size = raw_size}));
        CHECK(difference(loaded.heights.grid(), plane.heights.grid()) == same);
    }
    CHECK(program.run("export " + heightmap("no_data.tif") + " -o x.r16").is_failure("--fill-gaps"));
    program.output_of("import " + heightmap("no_data.tif") + " -o gaps.elev");
    program.output_of("export gaps.elev --fill-gaps -o whole.r16");
    program.output_of("export " + heightmap("no_data.tif") + " --fill-gaps -o x.r16");
    CHECK(file_text(program.path("whole.r16")) == file_text(program.path("x.r16")));
    program.output_of("contours gaps.elev -o x.SVG");
    CHECK(file_text(program.path("x.SVG")).find("<svg") != std::string::npos);
    CHECK(program.run("export out.png -o x.jpg").is_failure(".png"));
    CHECK(program.run("import out.png -o x.asc").is_failure("elevation export"));

    must(save_map(program.path("steps.elev"), draw({"0033"})));
    CHECK(program.output_of("export steps.elev -o steps.png --output-range -2,6").ends_with("--range=-2,6\n"));
    program.output_of("import steps.png --range=-2,6 -o back.elev");
    CHECK(std::abs(must(load_map(program.path("back.elev"))).smooth[{3, 0}] - 3) < 1e-4F);
}

TEST_CASE("an exported map is as steep as it was, whatever the unit of its heights") {
    const Program program;
    put_file(program.path("steps.asc"), "ncols 4 nrows 2 cellsize 30 0 0 3 3 0 0 3 3");
    for (const std::string source : {"--level steps.asc", "steps.asc --cell-unit feet"}) {
        program.output_of("import -o m.elev " + source);
        program.output_of("export m.elev -o out.asc");
        const Map back = must(load_map(program.path("out.asc")));
        CHECK(std::abs(back.smooth[{3, 0}] * back.smooth_scale - (source[0] == '-' ? 3 : 0.1F)) < 1e-5F);
    }
    CHECK(program.run("import --level steps.asc --square-cells -o m.elev").is_failure("--square-cells"));
}

TEST_CASE("the tiles around a heightmap's gap are holes that no route crosses") {
    const Program program;
    put_file(program.path("gap.asc"), "ncols 5 nrows 2 NODATA_value -1 0 0 -1 0 0 0 0 0 0 0");
    CHECK(program.output_of("info gap.asc --json").find("\"hole\": 2},\n  \"holes\": 2,") != std::string::npos);
    program.output_of("layer gap.asc distance --at 0,0 -o out.asc");
    CHECK(file_text(program.path("out.asc")).ends_with("\n0 -9999 -9999 -9999\n"));
}

TEST_CASE("a slip in the output's name destroys no map") {
    const Program program;
    program.output_of("export " + heightmap("plane.asc") + " -o h.png");
    program.output_of("import h.png -o m.elev");
    const std::string before = file_text(program.path("h.png")) + file_text(program.path("m.elev"));
    CHECK(program.run("render h.png -o ./h.png").is_failure("being read"));
    CHECK(program.run("export h.png -o h.png").is_failure("being read"));
    CHECK(program.run("layer m.elev level -o m.elev").is_failure("writes .asc"));
    CHECK(program.run("mesh h.png -o m.elev").is_failure("writes .obj or .glb"));
    CHECK(program.run("generate -o h.png").is_failure("writes .elev"));
    CHECK(program.run("render m.elev -o m.jpg").is_failure("writes .png"));
    CHECK(file_text(program.path("h.png")) + file_text(program.path("m.elev")) == before);
}

TEST_CASE("mesh writes the library's own space unless asked otherwise") {
    const Program program;
    must(save_map(program.path("m.elev"), draw({"02"})));
    const auto has_vertex = [&](const std::string& options, const std::string& vertex) {
        program.output_of("mesh m.elev -o m.obj " + options);
        return file_text(program.path("m.obj")).find("v " + vertex + "\n") != std::string::npos;
    };
    CHECK(has_vertex("", "2 1 2"));
    CHECK(has_vertex("--frame unreal", "200 -100 200"));
    CHECK(has_vertex("--frame unity --tile-size 3", "6 6 3"));
    CHECK(!has_vertex("--area 0,0,1x1", "2 1 2"));
    program.output_of("mesh m.elev -o m.glb");
    CHECK(file_text(program.path("m.glb")).starts_with("glTF"));
    for (const std::string name : {"m.obj", "m.glb"}) {
        program.output_of("mesh m.elev --frame ogre -o " + name);
        const std::string anticlockwise = file_text(program.path(name));
        program.output_of("mesh m.elev --frame godot -o " + name);
        CHECK(file_text(program.path(name)) == anticlockwise);
    }
    CHECK(program.run("mesh m.elev -o m.glb --frame unity").is_failure("glTF"));
}

TEST_CASE("a real DEM becomes a terraced, connected, pickable map in one command") {
    const Program program;
    program.output_of("import \"" + real_data("heightmaps/srtm_colorado.asc") + "\" --terrace 6 -o m.elev");
    const Map map = must(load_map(program.path("m.elev")));
    CHECK(*std::max_element(map.level.cells().begin(), map.level.cells().end()) == 5);
    CHECK(map.cell_size > 70);

    Workspace workspace;
    Layer<std::uint32_t> costs = must(Layer<std::uint32_t>::create(map.size));
    must(walk_distance(map.tiers(), std::array{Tile{0, 0}}, costs.grid(), workspace));
    CHECK(std::count(costs.cells().begin(), costs.cells().end(), unreachable<std::uint32_t>) == 0);
    CHECK(program.output_of("pick m.elev", "70.5 70.5 500 0 0 -1\n").starts_with("70.5"));
}

TEST_CASE("a Warcraft III map keeps its starts, water and trees, and says what it loses") {
    const Program program;
    program.output_of("import \"" + fixture("warcraft/lake") + "\" --trees -o lake.elev");
    program.output_of("import lake.elev --terrace 2 -o terraced.elev");
    for (const std::string name : {"lake.elev", "terraced.elev"}) {
        const std::string facts = program.output_of("info --json " + name);
        for (const char* const fact :
             {R"("sight_blockers": 3)", R"("unbuildable": 10)", R"("x": 3, "y": 1, "player": 1)",
              R"("water": {"tiles": 8, "wading": 3, "deepest": 0.78125})"}) {
            CAPTURE(facts, fact);
            CHECK(facts.find(fact) != std::string::npos);
        }
    }
    program.output_of("layer lake.elev water_depth -o depth.asc");
    CHECK(must(load_heightmap(program.path("depth.asc"))).heights[{4, 0}] == 50 / 256.F);
    CHECK(program.run("world create lake.elev -o lake.world").err.find("left out") != std::string::npos);

    const Printed bare = program.run("import \"" + fixture("warcraft/ramp.w3x") + "\" --trees -o ramp.elev");
    CHECK(bare.status == 0);
    CHECK(bare.err.ends_with("ramp.w3x: there is no .doo, so the map has no trees\n"));
}
