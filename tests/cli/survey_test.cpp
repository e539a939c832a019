#include <elevation/core/missing.hpp>
#include <elevation/formats/asc.hpp>

#include "program.hpp"
#include "support/outcomes.hpp"

#include <cmath>

namespace elevation::test {
namespace {

/// Cells of 10 m on a slope of 10% that falls eastwards, with a pit in it and one sample missing.
constexpr std::string_view hillside = "ncols 7\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 10\nNODATA_value -1\n"
                                      "9 8 7 6 5 4 -1\n9 8 7 1 5 4 3\n9 8 7 6 5 4 3\n";

CornerLayer<float> layer_of(const Program& program, const std::string& name_and_options) {
    program.output_of("layer hill.asc " + name_and_options + " -o out.asc");
    return must(decode_asc(file_bytes(program.path("out.asc")))).heights;
}

} // namespace

TEST_CASE("survey layers are written in metres and percent, and keep their gaps") {
    const Program program;
    put_file(program.path("hill.asc"), hillside);
    CHECK(layer_of(program, "slope")[{1, 1}] == 10);
    CHECK(layer_of(program, "filled")[{3, 1}] == 5);
    CHECK(layer_of(program, "flow")[{1, 1}] == 2);
    CHECK(layer_of(program, "buildable")[{1, 1}] == 0.5F);
    CHECK(layer_of(program, "buildable --sea-level 8")[{1, 1}] == 0);
    CHECK(layer_of(program, "water_table")[{3, 1}] == 0);
    CHECK(layer_of(program, "water_table --rain 2")[{0, 1}] < layer_of(program, "water_table")[{0, 1}]);
    const CornerLayer<float> value = layer_of(program, "land_value");
    CHECK(is_missing(value[{6, 2}]));
    CHECK(layer_of(program, "land_value --at 1,1 --radius 3")[{1, 1}] < value[{1, 1}] / 2);
    CHECK(program.run("layer hill.asc water_table --rain -1 -o out.asc").is_failure("rainfall.depth is -1"));
}

TEST_CASE("ground in cells of kilometres is not all river") {
    const Program program;
    put_file(program.path("hill.asc"), "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 2000\n9 8 7\n9 8 7\n");
    CHECK(layer_of(program, "buildable")[{1, 1}] == 1);
}

TEST_CASE("contours with no interval suit the range of the heights") {
    const Program program;
    for (const auto& [top, words] : {std::pair{"65535", "every 2000;"}, {"1", "every 0.05;"}, {"900", ""}}) {
        put_file(program.path("h.asc"), std::string{"ncols 2 nrows 2 0 0 0 "} + top);
        const std::string printed = program.output_of("contours h.asc -o out.svg");
        CHECK((*words == 0 ? printed.empty() : printed.find(words) != std::string::npos));
        CHECK(file_text(program.path("out.svg")).find("<path") != std::string::npos);
    }
}

TEST_CASE("info claims no symmetry for a heightmap") {
    const Program program;
    put_file(program.path("hill.asc"), "ncols 3 nrows 3 1 2 3 4 5 6 7 8 0");
    CHECK(program.output_of("info hill.asc").find("symmetr") == std::string::npos);
    CHECK(program.output_of("info hill.asc --json").find("\"symmetry\": null") != std::string::npos);
}

TEST_CASE("contours are drawn over survey layers unless declined, and export by the file's name") {
    const Program program;
    put_file(program.path("hill.asc"), hillside);
    const auto picture = [&](const std::string& options) {
        program.output_of("render hill.asc --width 200 -o out.png " + options);
        return file_text(program.path("out.png"));
    };
    CHECK((picture("--layer flow") != picture("--layer flow --contours none")));
    CHECK((picture("") != picture("--contours 2")));
    CHECK(program.run("render hill.asc --contours 0 -o out.png").is_failure("interval is 0"));

    program.output_of("contours hill.asc --interval 100 --base 8.5 -o out.geojson");
    CHECK(file_text(program.path("out.geojson")).find("[[5,0],[5,10],[5,20]]") != std::string::npos);
    program.output_of("contours hill.asc --interval 2 -o out.svg");
    CHECK(file_text(program.path("out.svg")).find("data-height=\"6\"") != std::string::npos);
    program.output_of("contours hill.asc --interval 1 --base 3.5 -o out.svg");
    CHECK(file_text(program.path("out.svg")).find("\"major\" data-height=\"8.5\"") != std::string::npos);
    CHECK(program.run("contours hill.asc --interval 0.00001 -o out.svg").is_failure("over the limit"));
    CHECK(program.run("contours hill.asc -o out.txt").is_failure(".svg or .geojson"));
}

} // namespace elevation::test
