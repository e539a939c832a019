#include <elevation/formats/asc.hpp>
#include <elevation/survey/drainage.hpp>

#include "ground.hpp"
#include "support/files.hpp"

namespace elevation::test {
namespace {

/// Starts under deep water and lets it out, over and over, until nothing moves.
CornerLayer<float> drained_slowly(const CornerLayer<float>& heights) {
    CornerLayer<float> water = shaped(heights.size(), [](double, double) { return 1e9; });
    for (bool moved = true; std::exchange(moved, false);) {
        for_corners(heights.size(), [&](Corner at) {
            float level = water[at];
            for_corners({3, 3}, [&](Corner step) {
                const Corner next{at.x + step.x - 1, at.y + step.y - 1};
                level = std::min(level, is_missing(heights.grid().value_or(next, gap)) ? -1e9F : water[next]);
            });
            level = is_missing(heights[at]) ? gap : std::max(level, heights[at]);
            moved |= level < water[at];
            water[at] = level;
        });
    }
    return water;
}

Corner downstream(Corner at, std::uint8_t code) {
    const Tile next = neighbour({at.x, at.y}, static_cast<Direction>(code));
    return {next.x, next.y};
}

CornerLayer<float> read_grid(const std::string& path) { return must(decode_asc(file_bytes(path))).heights; }

} // namespace

TEST_CASE("hollows fill to their lowest pass, and every drop of rain reaches an outlet") {
    Workspace workspace;
    for (std::uint64_t seed = 0; seed < 16; ++seed) {
        CAPTURE(seed);
        const Size size = seed < 3 ? Size{1 + static_cast<std::int32_t>(seed), 9} : Size{45, 38};
        const CornerLayer<float> heights = rough_hills(seed, size, seed % 2 == 0 ? 4 : 0, seed % 4 == 3 ? 60 : 0);
        Strided<float, Corner> strided{heights};
        Strided<float, Corner> out{heights};
        must(fill_depressions(strided.grid(), out.grid(), workspace));
        const CornerGrid<const float> filled = out.grid();
        CHECK(disagreement(filled, drained_slowly(heights), 0) == same);

        const CornerLayer<float> pattern = rough_hills(seed + 99, size);
        CornerLayer<std::uint8_t> directions = blank<std::uint8_t>(size);
        CornerLayer<float> runoff = blank<float>(size);
        CornerLayer<std::uint32_t> sheds = blank<std::uint32_t>(size);
        must(find_flow_directions(filled, directions, workspace));
        must(accumulate_runoff(directions, 4, runoff, workspace, {.depth = 0.5, .pattern = pattern}));
        must(label_watersheds(directions, sheds, workspace));

        CornerLayer<float> expected = shaped(size, [](double, double) { return 0; });
        bool sound = true;
        for_corners(size, [&](Corner start) {
            if (is_missing(heights[start])) {
                expected[start] = gap;
                sound &= directions[start] == flow_missing && sheds[start] == no_watershed;
                return;
            }
            Corner at = start;
            for (; expected[at] += 8 * pattern[start], directions[at] != flow_outlet;
                 at = downstream(at, directions[at])) {
                sound &= filled[downstream(at, directions[at])] <= filled[at];
            }
            bool on_rim = false;
            for (std::uint8_t code = 0; code < 8; ++code) {
                on_rim |= is_missing(filled.value_or(downstream(at, code), gap));
            }
            sound &= on_rim && sheds[start] == static_cast<std::uint32_t>(at.y * size.width + at.x);
        });
        CHECK(sound);
        CHECK(disagreement(runoff, expected, 1e-5) == same);
    }
}

TEST_CASE("water takes the steepest way down, stops in an unfilled pit, and ends at the sea") {
    Workspace workspace;
    CornerLayer<std::uint8_t> directions = blank<std::uint8_t>({3, 3});
    const auto middle = [&](const CornerLayer<float>& heights, std::optional<double> sea) {
        must(find_flow_directions(heights, directions, workspace, sea));
        return directions[{1, 1}];
    };
    CHECK(Direction{middle(rows_of({{9, 9, 1}, {9, 5, 2}, {9, 9, 9}}), {})} == Direction::east);
    CHECK(Direction{middle(rows_of({{9, 9, 0}, {9, 5, 2}, {9, 9, 9}}), {})} == Direction::north_east);
    CHECK(middle(rows_of({{9, 9, 9}, {9, 5, 9}, {9, 9, 9}}), {}) == flow_outlet);
    CHECK(middle(rows_of({{9, 9, 0}, {9, 5, 2}, {9, 9, 9}}), 5) == flow_outlet);
}

TEST_CASE("on a flat valley floor the water gathers along the middle") {
    Workspace workspace;
    const CornerLayer<float> valley = shaped({20, 9}, [](double x, double y) {
        return x == 19 && y == 4 ? 0 : (x == 0 || x == 19 || y == 0 || y == 8 ? 9 : 1);
    });
    CornerLayer<std::uint8_t> directions = blank<std::uint8_t>(valley.size());
    CornerLayer<float> flow = blank<float>(valley.size());
    must(find_flow_directions(valley, directions, workspace));
    must(accumulate_flow(directions, flow, workspace));
    CHECK(flow[{19, 4}] == 180);
    CHECK(flow[{10, 4}] > 60);
    CHECK(flow[{10, 1}] == 2);
}

TEST_CASE("a flood comes in from the border or its source, and a dyke keeps it out") {
    Workspace workspace;
    const CornerLayer<float> heights = rows_of({{9, 9, 9, 9, 9, 9}, {1, 2, 5, 0, 9, gap}, {9, 9, 9, 9, 9, 9}});
    CornerLayer<float> depth = blank<float>(heights.size());
    const auto middle_row_is = [&](std::initializer_list<float> row) {
        return disagreement(depth, rows_of({{0, 0, 0, 0, 0, 0}, row, {0, 0, 0, 0, 0, 0}}), 0);
    };
    must(flood(heights, 5, depth, workspace));
    CHECK(middle_row_is({4, 3, 0, 0, 0, gap}) == same);
    must(flood(heights, 6, depth, workspace));
    CHECK(middle_row_is({5, 4, 1, 6, 0, gap}) == same);
    must(flood(heights, 5, depth, workspace, std::vector<Point2>{{2.8, 1.2}}));
    CHECK(middle_row_is({0, 0, 0, 5, 0, gap}) == same);
    CHECK(fails(flood(heights, gap, depth, workspace), ErrorCode::invalid_argument, "level is nan"));
    CHECK(fails(flood(heights, 1, depth, workspace, std::vector<Point2>{{7, 0}}), ErrorCode::invalid_argument,
                "off the map"));

    const CornerLayer<float> hills = rough_hills(8, {60, 50}, 0, 200);
    CornerLayer<float> expected = blank<float>(hills.size());
    must(find_sea_passes(hills, expected, workspace));
    for_corners(hills.size(), [&](Corner at) { expected[at] = expected[at] >= 17 ? 0 : 17 - hills[at]; });
    depth = blank<float>(hills.size());
    must(flood(hills, 17, depth, workspace));
    CHECK(disagreement(depth, expected, 0) == same);
}

TEST_CASE("circular or unknown directions and negative rain are errors that write nothing") {
    Workspace workspace;
    std::array<std::uint8_t, 3> codes{0, 0, 4};
    std::array<float, 3> flow{7, 7, 7};
    const std::array<float, 3> rain{1, -1, 1};
    const Grid<const std::uint8_t> directions{codes.data(), {3, 1}};
    const Grid<float> out{flow.data(), {3, 1}};
    CHECK(fails(accumulate_flow(directions, out, workspace), ErrorCode::invalid_argument, "circle through (1, 0)"));
    codes[2] = 9;
    CHECK(fails(accumulate_flow(directions, out, workspace), ErrorCode::invalid_argument, "holds 9 at (2, 0)"));
    codes[2] = 0;
    CHECK(fails(accumulate_runoff(directions, 1, out, workspace, {.pattern = Grid<const float>{rain.data(), {3, 1}}}),
                ErrorCode::invalid_argument, "at (1, 0): rainfall.pattern is -1"));
    CHECK(flow == std::array<float, 3>{7, 7, 7});
}

TEST_CASE("RichDEM's cases of filling and flow accumulation come out as published") {
    Workspace workspace;
    const CornerLayer<float> pitted = read_grid(real_data("hydrology/depressions/testdem1.dem"));
    CornerLayer<float> filled = blank<float>(pitted.size());
    must(fill_depressions(pitted, filled, workspace));
    CHECK(disagreement(filled, read_grid(real_data("hydrology/depressions/testdem1.all.out")), 0) == same);

    std::int32_t cases = 0;
    for (const std::string& path : entries_of(real_data("hydrology/flow_accum"))) {
        if (!path.ends_with(".d8")) {
            continue;
        }
        CAPTURE(path);
        ++cases;
        const CornerLayer<float> codes = read_grid(path);
        CornerLayer<std::uint8_t> directions = blank<std::uint8_t>(codes.size());
        for_corners(codes.size(), [&](Corner at) {
            // Theirs run clockwise from 1, the west.
            const std::array<std::uint8_t, 9> ours{flow_outlet, 4, 3, 2, 1, 0, 7, 6, 5};
            directions[at] = is_missing(codes[at]) ? flow_missing : ours.at(static_cast<std::size_t>(codes[at]));
        });
        CornerLayer<float> flow = blank<float>(codes.size());
        must(accumulate_flow(directions, flow, workspace));
        CHECK(disagreement(flow, read_grid(path.substr(0, path.size() - 2) + "out"), 0) == same);
    }
    CHECK(cases == 24);
}

} // namespace elevation::test
