#include <elevation/generate/generate.hpp>
#include <elevation/io.hpp>
#include <elevation/tiers/state_hash.hpp>

#include "cli/program.hpp"
#include "support/outcomes.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace elevation::test {
namespace {

/// A terrace in the east, with a ramp up to it in the south row.
void import_terrace(const Program& program) {
    const std::string header = "ncols 4\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n";
    put_file(program.path("level.asc"), header + "0 0 1 1\n0 0 1 1\n");
    put_file(program.path("ramp.asc"), header + "0 0 0 0\n0 1 1 0\n");
    program.output_of("import --level level.asc --ramp ramp.asc -o terrace.elev");
}

std::string rows_of_layer(const Program& program, const std::string& arguments) {
    program.output_of("layer terrace.elev " + arguments + " -o layer.asc");
    const std::string text = file_text(program.path("layer.asc"));
    return text.substr(text.find('\n', text.find("NODATA_value")) + 1);
}

} // namespace

TEST_CASE("the program generates the map that the library does") {
    const Program program;
    program.output_of("generate --seed 010 --size 96x64 --symmetry mirror-x --players 4 -o m.elev");
    const Map map =
        must(generate({.seed = 10, .width = 96, .height = 64, .symmetry = Symmetry::mirror_x, .players = 4}));
    const std::string hash = fmt::format("{:016x}", must(state_hash(map.tiers())));
    CHECK(program.output_of("info m.elev").find(hash) != std::string::npos);
    const std::string json = program.output_of("info m.elev --json");
    CHECK(json.starts_with("{\n  \"width\": 96,\n  \"height\": 64,"));
    CHECK(json.find("\"hash\": \"" + hash + "\"") != std::string::npos);
}

TEST_CASE("the program measures the rolling hills in tiles") {
    const Program program;
    program.output_of("generate --size 48 --smooth-amplitude 1.5 --smooth-feature-size 9 -o m.elev");
    const Map map = must(load_map(program.path("m.elev")));
    CHECK((map.smooth_recipe && map.smooth_recipe->amplitude_256ths == 384 && map.smooth_recipe->feature_size == 9));
}

TEST_CASE("layers are written north row first") {
    const Program program;
    import_terrace(program);
    CHECK(rows_of_layer(program, "level") == "0 0 1 1\n0 0 1 1\n");
    CHECK(rows_of_layer(program, "ramp") == "0 0 0 0\n0 1 1 0\n");
    CHECK(rows_of_layer(program, "blocked") == "0 0 0 0\n0 0 0 0\n");
    CHECK(rows_of_layer(program, "exits") == "193 112 193 112\n7 29 23 28\n");
    CHECK(rows_of_layer(program, "distance --at 1,1") == "5 0 15 17\n7 5 10 15\n");
    CHECK(rows_of_layer(program, "distance --at 1,1 --at 3,1 --radius 1") == "5 0 5 0\n-9999 5 -9999 5\n");
    CHECK(rows_of_layer(program, "sight --at 1,1 --radius 1") == "1 1 0 0\n0 1 0 0\n");
    CHECK(rows_of_layer(program, "smooth") == "0 0 0 0 0\n0 0 0 0 0\n0 0 0 0 0\n");
}

TEST_CASE("pick answers each line, however the lines were saved") {
    const Program program;
    import_terrace(program);
    const std::string answers = "3.500000 1.500000 1.000000\nmiss\n";
    using namespace std::string_view_literals;
    for (const std::string_view rays :
         {"3.5 1.5 9 0 0 -1\n3.5 1.5 9 0 0 1\n"sv,
          "\xEF\xBB\xBF"
          "3.5\t1.5\t9\t0\t0\t-1\r\n\r\n 3.5 1.5 9 0 0 +1"sv,
          "ox,oy,oz,dx,dy,dz\r3.5,1.5,9,0,0,-1\r# up\r3.5, 1.5, 9, 0, 0, 1\r"sv,
          "dx dy dz OX OY OZ\n0 0 -1 3.5 1.5 9\n0 0 1 3.5 1.5 9\n"sv,
          "sep=,\nname,ox,oy,oz,dx,dy,dz\n\"a, b\",3.5,1.5,9,0,0,-1\n,3.5,1.5,9,0,0,1\n"sv,
          "3.5,1.5,9 0,0,-1\n3.5, 1.5, 9, 0,0,1\n"sv, "3,5 1,500 9 0 0 -1\n3,500 1,500 9 0 0 1\n"sv,
          "3,5;1,5;9;0;0;-1\n\"3,5\",\"1,5\",\"9\",\"0\",\"0\",\"1\"\n"sv}) {
        CHECK(program.output_of("pick terrace.elev", rays) == answers);
    }
    CHECK(program.output_of("pick terrace.elev --details", "1 1.99 0.75 1 0 0")
              .starts_with("2.000000 1.990000 0.750000 wall 1.000000 2 1 -1"));
    const Printed buried = program.run("pick terrace.elev", "3.5 1.5 0 0 0 1");
    CHECK(buried.out == "3.500000 1.500000 0.000000\n");
    CHECK(buried.err == "elevation: line 1: the ray starts underground\n");
    CHECK(program.run("pick terrace.elev", "\n1 1 nan 0 0 -1\n").is_failure("line 2: 'nan' is not a finite number"));
    CHECK(program.run("pick terrace.elev", "1 1 5 0 0\n").is_failure("line 1: it has 5 fields"));
    CHECK(program.run("pick terrace.elev", "1,5 1 5 0 -1\n").is_failure("line 1: it has 5 fields"));
    CHECK(program.run("pick terrace.elev", "1 1 1,200 0 0 -1\n").is_failure("'1,200' may hold a thousands separator"));
    CHECK(program.run("pick terrace.elev", "#N/A,1,5,0,0,-1\n").is_failure("line 1: 'N/A'"));
    CHECK(program.run("pick terrace.elev", "1 1 5 0 0 0\n").is_failure("line 1"));
}

TEST_CASE("pick passes over a title, but never over a bad ray or unknown headings") {
    const Program program;
    import_terrace(program);
    const std::string ray = "3.5 1.5 9 0 0 -1\n";
    for (const std::string title : {"Rays for level 3\n\n", "Rays,,,,,\nExported 25 12 2026\nox,oy,oz,dx,dy,dz\n",
                                    "Rays cast over the northern ridge\nox oy oz dx dy dz\n"}) {
        CHECK(program.output_of("pick terrace.elev", title + ray) == "3.500000 1.500000 1.000000\n");
    }
    CHECK(program.run("pick terrace.elev", "Rays\nu v w x y z\n" + ray)
              .is_failure("line 2: 'u' starts neither numbers nor the headings ox oy"));
    CHECK(program.run("pick terrace.elev", "3.5 1.5 nine\n" + ray).is_failure("line 1: it has 3 fields"));
    CHECK(program.run("pick terrace.elev", "No rays here\n").is_failure("line 1: it has 3 fields"));
    CHECK(program.run("pick terrace.elev", "ox oy oz dx dy dz\nRays\n" + ray).is_failure("line 2"));
}

TEST_CASE("pick reads the text that an .asc file may be saved as") {
    const Program program;
    import_terrace(program);
    const std::string answer = "3.500000 1.500000 1.000000\n";
    // The comment's letter has the bytes of two line endings.
    const std::u16string rays = u"3.5\u20091.5\u00A09 0 0 \u22121 # \u0D0A 1\r\n3.5 1.5 9 0 0 \u20131\r\nx";
    for (const std::u16string& text : {rays, u'\uFEFF' + rays}) {
        for (const unsigned first_shift : {0U, 8U}) {
            std::string bytes;
            for (const char16_t unit : text) {
                bytes += {static_cast<char>(unit >> first_shift), static_cast<char>(unit >> (8 - first_shift))};
            }
            const Printed printed = program.run("pick terrace.elev", bytes);
            CHECK(printed.out == answer + answer);
            CHECK(printed.is_failure("line 3: it has 1 field, and a ray is six: ox oy oz dx dy dz"));
        }
    }
    CHECK(program.output_of("pick terrace.elev", "3.5\u202F1.5 9 0 0 \u22121\n\x1A") == answer);
    CHECK(program.output_of("pick terrace.elev", "").empty());
    CHECK(program.run("pick terrace.elev", "\uFF13 1 5 0 0 -1").is_failure("'\uFF13' is not a finite number"));
    CHECK(program.run("pick terrace.elev", std::string(4097, '1')).is_failure("line 1: it is longer than 4096"));
}

TEST_CASE("render writes a picture of whole tiles from above, and one in perspective") {
    const Program program;
    import_terrace(program);
    using namespace std::string_literals;
    program.output_of("render terrace.elev --width 70 --layer distance --at 0,0 -o above.png");
    CHECK(file_text(program.path("above.png")).substr(12, 12) == "IHDR\0\0\0\x44\0\0\0\x22"s);
    program.output_of("render terrace.elev --width 70 --view perspective -o side.png");
    CHECK(file_text(program.path("side.png")).substr(12, 8) == "IHDR\0\0\0\x46"s);
}

TEST_CASE("a failure is one line and status 1, and writes nothing") {
    const Program program;
    import_terrace(program);
    const std::pair<const char*, const char*> cases[]{
        {"", "subcommand is required"},
        {"explode", "'explode' is not expected"},
        {"generate", "--output is required"},
        {"generate --size 12by3 -o out", "--size: '12by3' is not a size"},
        {"generate --seed -1 -o out", "--seed: '-1' is not a whole number"},
        {"generate --symmetry spiral -o out", "rotate4"},
        {"generate --size 64x32 --symmetry rotate4 -o out", "square"},
        {"generate --size 20000x64 -o out", "16384"},
        {"generate --smooth-amplitude 300 -o out", "--smooth-amplitude is 300"},
        {"generate -o -", "/dev/stdout"},
        {"info terrace.elev --encoding terrain_rgb", "--encoding is only for PNG, TIFF and EXR"},
        {"info level.asc --raw-north-first", "--raw-north-first is only for RAW"},
        {"import --level level.asc --dense-levels -o out", "--dense-levels is only for Warcraft III"},
        {"layer terrace.elev distance --at 0,0 --flying -o out", "--flying is only for"},
        {"render terrace.elev --sea-level 300 -o out", "--sea-level is only for the layers flow,"},
        {"layer terrace.elev filled --sea-level 1 -o out", "--sea-level is only for"},
        {"layer terrace.elev flow --rain 0.8 -o out", "--rain is only for"},
        {"layer terrace.elev slope --at 0,0 -o out", "--at is only for"},
        {"layer terrace.elev level-distance --at 0,0 --radius 2 -o out", "--radius is only for"},
        {"layer terrace.elev land-value --radius 2 -o out", "give --at"},
        {"render terrace.elev --pitch 30 -o out", "--pitch is only for --view perspective"},
        {"world render w --bearing 30 -o out", "--bearing is only for --view perspective"},
        {"world create --seed 1 --fill-gaps -o out", "--fill-gaps is only for reading a MAP"},
        {"info nowhere.elev", "nowhere.elev"},
        {"layer terrace.elev moisture -o out", "the layers are level, ramp"},
        {"layer terrace.elev distance -o out", "needs --at"},
        {"layer terrace.elev sight --at 4,0 -o out", "off the map"},
        {"layer terrace.elev sight --at 0,0 --radius -2 -o out", "--radius is -2"},
        {"render terrace.elev --width 100000 -o out", "8192"},
        {"render terrace.elev --area 9,9,2x2 -o out", "holds no tile"},
    };
    for (const auto& [arguments, words] : cases) {
        CAPTURE(arguments);
        CHECK(program.run(arguments).is_failure(words));
        CHECK_FALSE(std::filesystem::exists(program.path("out")));
    }
}

TEST_CASE("every command has help") {
    const Program program;
    for (const std::string command :
         {"generate", "import", "export", "info", "layer", "pick", "render", "contours", "world", "mesh"}) {
        CHECK(program.output_of("--help").find(command) != std::string::npos);
        CHECK(program.output_of(command + " --help").find("elevation " + command) != std::string::npos);
    }
}

} // namespace elevation::test
