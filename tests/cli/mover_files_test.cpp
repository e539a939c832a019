#include <elevation/io.hpp>

#include "cli/program.hpp"
#include "support/maps.hpp"

namespace elevation::test {
namespace {

/// A cliff runs between the third tile and the fourth, and the last is blocked.
struct Ledge {
    Program program;

    Ledge() { must(save_map(program.path("ledge.elev"), draw({"11100#"}))); }

    void write(std::string_view name, std::string_view text) const {
        must(write_file(program.path(name), std::as_bytes(std::span{text})));
    }

    void write_weights(const std::string& row, int columns = 6) const {
        write("w.asc", "ncols " + std::to_string(columns) +
                           "\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9999\n" + row + "\n");
    }

    [[nodiscard]] Printed run(const std::string& options) const {
        return program.run("layer ledge.elev distance -o /dev/stdout " + options);
    }
};

} // namespace

TEST_CASE("the layer distance takes weights and links, from its sources or toward them") {
    const Ledge ledge;
    ledge.write_weights("1 3 1 1 2 -9999");
    ledge.write("l.txt", "# a jump down\r\n2,0,3.0,0,2E+01\r\n");
    CHECK(ledge.run("--at 0,0 --weights w.asc").out.ends_with("\n0 15 20 -9999 -9999 -9999\n"));
    CHECK(ledge.run("--at 0,0 --weights w.asc --links l.txt").out.ends_with("\n0 15 20 40 50 -9999\n"));
    CHECK(ledge.run("--at 4,0 --links l.txt").out.ends_with("\n-9999 -9999 -9999 5 0 -9999\n"));
    CHECK(ledge.run("--at 4,0 --links l.txt --toward").out.ends_with("\n35 30 25 5 0 -9999\n"));
    CHECK(ledge.run("--at 4,0 --links l.txt --toward --radius 5").out.ends_with("\n-9999 -9999 25 5 0 -9999\n"));
}

TEST_CASE("bad weights and links are refused by file and line") {
    const Ledge ledge;
    const auto with_weights = [&](const std::string& row, int columns = 6) {
        ledge.write_weights(row, columns);
        return ledge.run("--at 0,0 --weights w.asc");
    };
    CHECK(with_weights("1 0 1 1 1 1").is_failure("w.asc: the weight at (1, 0) is 0"));
    CHECK(with_weights("1 256 1 1 1 1").is_failure("is 256, and must be a whole number from 1 to 255"));
    CHECK(with_weights("1 -9999 1 1 1 1").is_failure("(1, 0) has no weight"));
    CHECK(with_weights("1 1", 2).is_failure("2 x 1 weights"));

    const auto with_links = [&](std::string_view text) {
        ledge.write("l.txt", text);
        return ledge.run("--at 0,0 --links l.txt");
    };
    CHECK(with_links("0 0 1 0 5\n0 0 6 0 5\n")
              .is_failure("l.txt: line 2: the link from (0, 0) to (6, 0) has an end off"));
    CHECK(with_links("0 0 1 0\n").is_failure("line 1: it has 4 fields"));
    CHECK(with_links("0 0 1 0 2.000\n").is_failure("'2.000' is not a whole number"));
    CHECK(with_links("0 0 1 0 -5\n").is_failure("line 1: cost is -5, and must be from 0 to 2147483647"));
    CHECK(with_links("0 0 1 0 4000000000\n").is_failure("must be from 0 to 2147483647"));

    CHECK(ledge.program.run("layer ledge.elev sight --toward -o s.asc").is_failure("the layer distance"));
    CHECK(ledge.program.run("layer ledge.elev distance --weights w.asc -o w.asc").is_failure("being read"));
}

} // namespace elevation::test
