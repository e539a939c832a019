#include <elevation/city/network.hpp>
#include <elevation/io.hpp>

#include "program.hpp"
#include "support/outcomes.hpp"

#include <cmath>
#include <filesystem>

namespace elevation::test {
namespace {

/// A ridge and then a gorge, on a grid of 10 m.
void put_ridge_and_gorge(const Program& program) {
    std::string grid = "ncols 86\nnrows 21\nxllcorner 0\nyllcorner 0\ncellsize 10\n";
    for (std::int32_t i = 0; i < 86 * 21; ++i) {
        const double x = i % 86;
        grid +=
            std::to_string(100 + 70 * std::exp(-(x - 25) * (x - 25) / 36) - 60 * std::exp(-(x - 60) * (x - 60) / 25)) +
            " ";
    }
    put_file(program.path("land.asc"), grid);
}

} // namespace

TEST_CASE("roads builds a plan into a map, writes its profiles, and adds to the roads that a map has") {
    const Program program;
    put_ridge_and_gorge(program);
    put_file(program.path("plan.txt"), "highway 2 10 83 10\nlocal 5.5 1 5.5 19\n");
    const std::string printed = program.output_of("roads land.asc plan.txt -o town.elev --profiles p.csv");
    CHECK(printed.starts_with("Road 0, highway: 810 m, 1 bridge, 1 tunnel; cut "));
    CHECK(printed.find("\nRoad 1, local: 180 m, 1 junction") != std::string::npos);
    const std::string table = file_text(program.path("p.csv"));
    CHECK(table.starts_with("road,x,y,z,kind\n0,2,10,100"));
    CHECK((table.find(",tunnel\n") < table.find(",bridge\n") && table.find("\n1,5.5,19,") != std::string::npos));
    CHECK(!must(load_map(program.path("town.elev"))).holes.empty());

    program.output_of("erode town.elev --steps 3 -o worn.elev");
    const Map paved = must(load_map(program.path("town.elev")));
    const Map worn = must(load_map(program.path("worn.elev")));
    CHECK((worn.smooth[{12, 10}] == paved.smooth[{12, 10}] && worn.smooth[{21, 3}] != paved.smooth[{21, 3}]));

    program.output_of("render town.elev --bare --width 340 -o town.png");
    const Heightmap red = must(load_heightmap(program.path("town.png"), {.encoding = PixelEncoding::red}));
    CHECK(red.heights[{60 * 4, 10 * 4}] == 0xD9); // The bridge.

    for (const char* spelling : {"\xEF\xBB\xBF# A town\r\n\r\nHighway\t2\t10\t83\t10\r\nlocal;5,5;1;5,5;19\r\n",
                                 "class,x,y,x,y\nhighway,2,10,83,10,,\n\"local\" 5.5,1 5.5,19"}) {
        put_file(program.path("spelling.txt"), spelling);
        CHECK(program.output_of("roads land.asc spelling.txt -o spelling.elev") == printed);
    }
    put_file(program.path("more.txt"), "alley 80 2 80 18");
    CHECK(program.output_of("roads town.elev more.txt -o town.elev").starts_with("Road 2, alley: 160 m, 1 junction"));
    CHECK(must(load_roads(must(load_map(program.path("town.elev"))))).roads().size() == 3);

    put_file(program.path("plain.pgm"), "P2 3 3 255 5 5 5 5 5 5 5 5 5");
    put_file(program.path("short.txt"), "alley 0 1 2 1");
    CHECK(program.output_of("roads plain.pgm short.txt -o plain.elev").find("cell size is unknown") !=
          std::string::npos);
}

TEST_CASE("roads says how to turn a map's cliffs into slopes, and builds on those") {
    const Program program;
    put_ridge_and_gorge(program);
    put_file(program.path("plan.txt"), "local 2 10 83 10");
    program.output_of("import land.asc --terrace 4 -o cliffs.elev");
    CHECK(program.run("roads cliffs.elev plan.txt -o town.elev").is_failure("export cliffs.elev -o ground.asc"));
    program.output_of("export cliffs.elev -o ground.asc");
    CHECK(program.output_of("roads ground.asc plan.txt -o town.elev").starts_with("Road 0, local: 810 m"));
}

TEST_CASE("roads names the line of a plan that is wrong or impossible, and writes nothing") {
    const Program program;
    put_ridge_and_gorge(program);
    const auto refuses = [&](const std::string& plan, std::string_view words, const std::string& options = "") {
        put_file(program.path("plan.txt"), plan);
        return program.run("roads land.asc plan.txt -o town.elev " + options).is_failure(words);
    };
    CHECK(refuses("local 2 2 2 9\n\nfreeway 8 10 25 10", "plan.txt: line 3: road 1: at (25, 10), 170 m along",
                  "--profiles p.csv"));
    CHECK(refuses("highway 2 10 83 10", "max_cut", "--no-tunnels"));
    CHECK(refuses("motorway 1 1 2 2", "line 1: 'motorway' is no class of road"));
    CHECK(refuses("local 1 1 2", "it has 3 numbers"));
    CHECK(refuses("local 1 1 2 nan", "'nan'"));
    CHECK(refuses("local 1 1 2 99", "off the map"));
    CHECK(refuses("# Nothing yet", "holds no road"));
    CHECK(refuses("local 2 2 2 9", "is the file being read", "--profiles plan.txt"));
    CHECK(refuses("local 2 2 2 9", "names another format", "--profiles p.png"));
    CHECK((!std::filesystem::exists(program.path("town.elev")) && !std::filesystem::exists(program.path("p.csv"))));
}

} // namespace elevation::test
