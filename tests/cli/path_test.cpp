#include "cli/program.hpp"
#include "support/outcomes.hpp"

namespace elevation::test {
namespace {

/// Two yards, of which the eastern is shut off.
class Yards : public Program {
public:
    Yards() {
        put_file(path("m.map"), "type octile\nheight 2\nwidth 5\nmap\n...@.\n...@.\n");
        put_file(path("w.asc"), "ncols 5\nnrows 2\n1 1 1 1 1\n1 9 1 1 1\n");
        put_file(path("l.txt"), "2 0 4 0 3\n");
    }
};

TEST_CASE("path prints the cost and tiles of each route, or none") {
    const Yards yards;
    CHECK(yards.output_of("path m.map", "0 0 2 0\n1,1,1,1\n0 0 4 0\n0 0 3 0\n") ==
          "10 0 0 1 0 2 0\n0 1 1\nnone\nnone\n");
    CHECK(yards.output_of("path m.map --weights w.asc --links l.txt", "0 0 4 1\n4 1 0 0\n") ==
          "22 0 0 1 1 2 0 4 0 4 1\nnone\n");
    CHECK(yards.output_of("path m.map --side 2", "0 0 1 0\n0 0 2 0\n") == "5 0 0 1 0\nnone\n");
}

TEST_CASE("path names the line of a trip that it cannot read or make") {
    const Yards yards;
    CHECK(yards.run("path m.map", "0 0 1 0\n0 0 1\n").is_failure("line 2"));
    CHECK(yards.run("path m.map", "0 0 5 0\n").is_failure("line 1: (5, 0) is off the map"));
    CHECK(yards.run("path m.map --side 0").is_failure("side"));
    put_file(yards.path("dear.map"), "type octile\nheight 1\nwidth 6\nmap\n.@.@..\n");
    put_file(yards.path("dear.txt"), "0 0 2 0 2147483647\n2 0 4 0 2147483647\n");
    CHECK(yards.run("path dear.map --links dear.txt", "0 0 5 0\n").is_failure("costs more than the limit"));
}

TEST_CASE("render draws the route that the weights give") {
    const Yards yards;
    const auto picture = [&](const std::string& options) {
        yards.output_of("render m.map --width 160 -o p.png " + options);
        return file_bytes(yards.path("p.png"));
    };
    const std::vector<std::byte> straight = picture("--route 0,0,2,0");
    CHECK((straight != picture("")));
    CHECK((straight != picture("--route 0,0,2,0 --weights w.asc")));
    CHECK(yards.run("render m.map --route 0,0,2 -o p.png").is_failure("a trip such as"));
    CHECK(yards.run("render m.map --side 2 -o p.png").is_failure("--route"));
}

} // namespace
} // namespace elevation::test
