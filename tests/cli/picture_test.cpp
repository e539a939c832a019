#include <elevation/io/map_files.hpp>

#include "program.hpp"
#include "support/outcomes.hpp"

namespace elevation::test {
namespace {

/// The green of each pixel of what `render` draws with these arguments, the top row first.
CornerLayer<float> rendered(const Program& program, const std::string& arguments) {
    REQUIRE(program.run("render " + arguments + " -o picture.png").status == 0);
    return must(load_heightmap(program.path("picture.png"),
                               {.encoding = PixelEncoding::green, .image_origin = ImageOrigin::top_left}))
        .heights;
}

/// Where `sheet` holds all of `map`, untouched.
std::optional<Corner> place_in_sheet(const CornerLayer<float>& map, const CornerLayer<float>& sheet) {
    const auto matches = [&](Corner first) {
        for (std::int32_t y = 0; y < map.size().height; ++y) {
            const float* const row = map.grid().row(y);
            if (!std::equal(row, row + map.size().width, sheet.grid().row(first.y + y) + first.x)) {
                return false;
            }
        }
        return true;
    };
    for (Corner first{}; first.y + map.size().height <= sheet.size().height; ++first.y) {
        for (first.x = 0; first.x + map.size().width <= sheet.size().width; ++first.x) {
            if (matches(first)) {
                return first;
            }
        }
    }
    return {};
}

/// The longest unbroken run of ink in the key, along a row or a column: the outline of a scale bar.
std::int32_t longest_bar(const CornerLayer<float>& sheet, Corner step) {
    const auto is_ink = [&](Corner at) { return sheet.grid().value_or(at, 255) == 0x1F; };
    std::int32_t longest = 0;
    for (Corner first{}; first.y < sheet.size().height; ++first.y) {
        for (first.x = sheet.size().width - 190; first.x < sheet.size().width; ++first.x) {
            std::int32_t length = 0;
            while (is_ink({first.x + step.x * length, first.y + step.y * length})) {
                ++length;
            }
            longest = std::max(longest, length);
        }
    }
    return longest;
}

} // namespace

TEST_CASE("a picture holds the bare map pixel for pixel, with its legends elsewhere") {
    const Program program;
    program.output_of("generate --seed 3 --size 48x48 --symmetry rotate2 -o m.elev");
    // Both widths give the same whole number of pixels to a tile.
    const auto holds = [&](const std::string& width, const std::string& bare_width, const std::string& options) {
        return place_in_sheet(rendered(program, "m.elev --bare --width " + bare_width + options),
                              rendered(program, "m.elev --width " + width + options));
    };
    CHECK(holds("380", "288", ""));
    CHECK(holds("380", "288", " --layer slope"));
    CHECK(holds("670", "384", " --layer distance"));
    CHECK(holds("380", "288", " --area 5,0,1x48"));
}

TEST_CASE("the width bounds the whole picture, frame and all") {
    const Program program;
    put_file(program.path("far.asc"), "ncols 3\nnrows 2\nxllcorner -12345678\nyllcorner -9876543\ncellsize 0.5\n"
                                      "0 1 2\n1 2 3\n");
    for (const std::int32_t width : {16, 319, 320, 639, 640}) {
        CAPTURE(width);
        const std::string asked = "far.asc --route 0,0,1,0 --width " + std::to_string(width);
        const Size above = rendered(program, asked).size();
        CHECK(above.width <= width);
        CHECK((above.height == width / 2) == (width < 320)); // The map alone is 2 x 1 tiles.
        CHECK(rendered(program, asked + " --view perspective --pitch 1").size().width == width);
    }
    CHECK(rendered(program, "far.asc --width 320 --view perspective --pitch 90 --bearing 0").size().width == 320);
}

TEST_CASE("a scale bar is as long as the ground that it names") {
    const Program program;
    const std::string heights = "0 1 2 3 4\n1 2 3 4 5\n2 3 4 5 6\n3 4 5 6 7\n4 5 6 7 8\n";
    put_file(program.path("oblong.asc"), "ncols 5\nnrows 5\nxllcorner 500\nyllcorner 900\ndx 25\ndy 40\n" + heights);
    // A tile is 256 pixels. So 10 m is 102 across, and 64 up.
    const CornerLayer<float> oblong = rendered(program, "oblong.asc");
    CHECK(longest_bar(oblong, {1, 0}) == 102);
    CHECK(longest_bar(oblong, {0, 1}) == 64);
    CHECK(longest_bar(rendered(program, "oblong.asc --cell-size 8"), {1, 0}) == 64); // 2 m.
}

} // namespace elevation::test
