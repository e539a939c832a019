#include <elevation/formats/asc.hpp>

#include "program.hpp"
#include "support/outcomes.hpp"

#include <cmath>

namespace elevation::test {
namespace {

std::string water_grid(const std::string& row) {
    return "ncols 7\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 10\nNODATA_value -1\n" + row + row + row;
}

CornerLayer<float> depths_after(const Program& program, const std::string& arguments, const char* name = "out.asc") {
    program.output_of("water " + arguments + " -o out.asc");
    return must(decode_asc(file_bytes(program.path(name)))).heights;
}

} // namespace

TEST_CASE("water levels out between walls, and runs off open edges") {
    const Program program;
    put_file(program.path("flat.asc"), water_grid("2 2 2 2 2 2 -1\n"));
    put_file(program.path("column.asc"), water_grid("3 -1 0 0 0 0 0\n"));
    CHECK(depths_after(program, "flat.asc --seconds 60")[{2, 1}] == 0);
    const CornerLayer<float> level = depths_after(program, "flat.asc --seconds 1e9 --depth column.asc --closed");
    CHECK(std::abs(level[{5, 1}] - 0.5) < 0.001);
    CHECK(is_missing(level[{6, 1}]));
    CHECK(depths_after(program, "flat.asc --seconds 3600 --depth column.asc")[{2, 1}] < 0.02);
    CHECK(depths_after(program, "flat.asc --seconds 600 --depth column.asc --deepest d.asc", "d.asc")[{0, 1}] == 3);
    CHECK(std::abs(depths_after(program, "flat.asc --seconds 7200 --closed --rain 30 --evaporation 5")[{2, 1}] - 0.05) <
          0.001);
    CHECK(std::abs(
              depths_after(program, "flat.asc --seconds 1800 --closed --spring 0,0,2x3,1.5 --drain 4,1,0.5")[{2, 1}] -
              1) < 0.05);
}

TEST_CASE("a map keeps its sea, for water and for render") {
    const Program program;
    put_file(program.path("coast.asc"), water_grid("0 1 2 3 4 5 6\n"));
    program.output_of("import coast.asc --sea-level 2.5 -o coast.elev");
    CHECK(depths_after(program, "coast.elev --seconds 10")[{1, 1}] == 1.5F);
    CHECK(depths_after(program, "coast.elev --settle --sea-level 4")[{1, 1}] == 3);
    program.output_of("render coast.asc --width 64 -o dry.png");
    program.output_of("render coast.elev --width 64 -o sea.png");
    program.output_of("render coast.elev --width 64 --water out.asc -o surge.png");
    CHECK(file_bytes(program.path("sea.png")) != file_bytes(program.path("dry.png")));
    CHECK(file_bytes(program.path("sea.png")) != file_bytes(program.path("surge.png")));
}

TEST_CASE("water says what is wrong with its arguments") {
    const Program program;
    put_file(program.path("flat.asc"), water_grid("2 2 2 2 2 2 2\n"));
    put_file(program.path("deep.asc"), water_grid("0 5000 0 0 0 0 0\n"));
    const auto refused = [&](const std::string& arguments, std::string_view words) {
        return program.run("water flat.asc -o out.asc " + arguments).is_failure(words);
    };
    CHECK(refused("", "give --seconds"));
    CHECK(refused("--seconds -1", "--seconds is -1"));
    CHECK(refused("--seconds 1 --rain -2", "--rain"));
    CHECK(refused("--seconds 1 --spring 7,0,1", "--spring 7,0,1: at is (7, 0), off the map"));
    CHECK(refused("--seconds 1 --spring 1,1", "a place and a rate"));
    CHECK(refused("--seconds 1 --depth deep.asc", "deep.asc: the depth at (1, 0) is 5000 m"));
    CHECK(refused("--seconds 1 --depth deep.asc --resample 4x2", "it has 7 x 3 depths"));
    CHECK(refused("--seconds 1 --closed --sea-level 3", "leave out --closed"));
    CHECK(refused("--seconds 1 --deepest out.asc", "the same file"));
}

} // namespace elevation::test
