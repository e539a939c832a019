#include <elevation/io.hpp>

#include "program.hpp"
#include "support/outcomes.hpp"

namespace elevation::test {

TEST_CASE("erode lowers a ridge unless it is hard or under the sea, and says where the earth went") {
    const Program program;
    const std::string head = "ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 10\n";
    put_file(program.path("hill.asc"), head + "0 0 0\n0 8 0\n0 0 0\n");
    put_file(program.path("rock.asc"), head + "1 1 1\n1 1 1\n1 1 1\n");
    std::string printed;
    const auto summit_after = [&](const std::string& options) {
        printed = program.output_of("erode hill.asc -o out.elev " + options);
        return must(load_map(program.path("out.elev"))).smooth[{1, 1}];
    };
    CHECK(summit_after("--steps 1 --incision 1 --deposition 0 --creep 0 --wander 0") == 4);
    CHECK(printed == "Eroded 400 cubic metres, of which 0 settled and 400 left the map.\n");
    CHECK(summit_after("") < 6);
    CHECK(summit_after("--hardness rock.asc") == 8);
    CHECK(summit_after("--sea-level 9") == 8);
    CHECK(program.run("erode hill.asc --creep 2 -o out.elev").is_failure("creep is 2"));
    CHECK(program.run("erode hill.asc --hardness hill.asc -o out.elev").is_failure("hardness is 8"));
    CHECK(program.run("erode hill.asc -o out.png").is_failure("out.png"));
}

} // namespace elevation::test
