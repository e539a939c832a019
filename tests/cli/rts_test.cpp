#include <elevation/io.hpp>

#include "cli/program.hpp"
#include "support/maps.hpp"

namespace elevation::test {
namespace {

void save_hill(const Program& program, std::initializer_list<Site> starts) {
    Map map = draw({"00ab1#2", //
                    "00ab112"});
    must(map.starts.assign(starts));
    must(save_map(program.path("hill.elev"), map));
}

bool holds(const std::string& text, std::string_view words) { return text.find(words) != std::string::npos; }

} // namespace

TEST_CASE("regions, clearance and the other derived layers are written and drawn") {
    const Program program;
    save_hill(program, {{{0, 0}, 0}});
    const auto rows_of = [&](const std::string& layer) {
        program.output_of("layer hill.elev " + layer + " -o layer.asc");
        const std::string text = file_text(program.path("layer.asc"));
        return text.substr(text.find('\n', text.find("NODATA_value")) + 1);
    };
    CHECK(rows_of("regions") == "1 1 1 1 1 -9999 2\n1 1 1 1 1 1 2\n");
    CHECK(rows_of("clearance") == "1 1 1 1 1 0 1\n2 2 2 2 1 1 1\n");
    CHECK(rows_of("chokepoints") == "-9999 -9999 2 2 -9999 -9999 -9999\n-9999 -9999 2 2 -9999 -9999 -9999\n");
    CHECK(rows_of("level_distance") == "1 2 5 -9999 -9999 26 -9999\n0 1 4 -9999 -9999 -9999 -9999\n");
    CHECK(rows_of("level-distance") == rows_of("level_distance"));
    CHECK(rows_of("coverage --radius 3").ends_with("\n255 170 85 0 0 0 0\n"));
    const auto picture_of = [&](const std::string& options) {
        program.output_of("render hill.elev --width 70 -o map.png " + options);
        return file_text(program.path("map.png"));
    };
    const std::string plain = picture_of("");
    CHECK((picture_of("--layer regions") != plain));
    CHECK((picture_of("--layer clearance") != plain));
}

TEST_CASE("info reports symmetry, who can reach whom, and how far it is") {
    const Program program;
    save_hill(program, {{{0, 0}, 0}, {{4, 1}, 1}, {{6, 0}, 2}});
    const std::string json = program.output_of("info hill.elev --json");
    CHECK(holds(json, R"("regions": 2,)"));
    CHECK(holds(json, R"("symmetry": "none")"));
    CHECK(holds(json, R"("starts_connected": false)"));
    CHECK(holds(json, R"("reachable_tiles": [11, 11, 2])"));
    CHECK(holds(json, R"("nearest_rival": [22, 22, null])"));
    CHECK(holds(json, R"("ramp_share": 44.44,)"));
    CHECK(holds(json, R"("smooth_scale": 1,)"));
    CHECK(holds(json, R"("start_distances": [[0, 22, null], [22, 0, null], [null, null, 0]])"));

    program.output_of("generate --seed 3 --size 96x96 --symmetry rotate4 -o fair.elev");
    const std::string text = program.output_of("info fair.elev");
    CHECK(holds(text, " rotate4\n"));
    CHECK(holds(text, " 9216, 9216, 9216, 9216\n"));
}

TEST_CASE("a gap between lakes is reported, written and drawn as a pass") {
    const Program program;
    Map map;
    map.size = {21, 10};
    must(map.add_layers({.blocked = true}));
    map.blocked.grid().window({10, 0, 11, 4}).fill(blocked_by::water);
    map.blocked.grid().window({10, 7, 11, 10}).fill(blocked_by::water);
    must(save_map(program.path("lakes.elev"), map));
    CHECK(holds(program.output_of("info lakes.elev"), "1, from 3.0 to 3.0 tiles wide"));
    CHECK(holds(program.output_of("info lakes.elev --json"),
                R"("passes": [{"areas": [1, 2], "ends": [[10, 7], [10, 4]], "width": 3.00}])"));
    program.output_of("layer lakes.elev areas -o areas.asc");
    CHECK(file_text(program.path("areas.asc")).ends_with("\n1 1 1 1 1 1 1 1 1 1 -9999 2 2 2 2 2 2 2 2 2 2\n"));
    program.output_of("layer lakes.elev walls -o walls.asc");
    CHECK(holds(file_text(program.path("walls.asc")), " -9999 3 -9999 "));
    program.output_of("render lakes.elev --width 210 --layer areas -o areas.png");
    CHECK_FALSE(file_text(program.path("areas.png")).empty());
}

TEST_CASE("info has the same keys when fairness cannot be measured") {
    const Program program;
    Map map = draw({"00"});
    must(map.starts.resize(1025));
    must(save_map(program.path("crowd.elev"), map));
    CHECK(holds(program.output_of("info crowd.elev --json"), R"("nearest_rival": null,)"));
    CHECK(holds(program.output_of("info crowd.elev"), "not measured"));
}

} // namespace elevation::test
