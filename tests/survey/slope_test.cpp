#include <elevation/survey/slope.hpp>

#include "ground.hpp"

namespace elevation::test {
namespace {

CornerLayer<float> slope_of(Samples<const float> heights, double cell_size, Workspace& workspace) {
    CornerLayer<float> slope = blank<float>(heights.size());
    must(measure_slope(heights, cell_size, slope, workspace));
    return slope;
}

/// Horn's formula as it is printed. NaN where the neighbourhood is incomplete.
double textbook_slope(CornerGrid<const float> heights, Corner at, double cell_size) {
    double east = 0;
    double north = 0;
    for (std::int32_t dy = -1; dy <= 1; ++dy) {
        for (std::int32_t dx = -1; dx <= 1; ++dx) {
            const double height = heights.value_or({at.x + dx, at.y + dy}, gap);
            east += dx * (dy == 0 ? 2 : 1) * height;
            north += dy * (dx == 0 ? 2 : 1) * height;
        }
    }
    return 100 * std::hypot(east, north) / (8 * cell_size);
}

std::array<std::uint8_t, 4> from_hsl(double hue, double saturation, double lightness) {
    const auto channel = [&](double offset) {
        const double k = std::fmod(offset + hue / 30, 12);
        const double swing = saturation * std::min(lightness, 1 - lightness);
        return static_cast<std::uint8_t>(
            std::lround(255 * (lightness - swing * std::clamp(std::min(k - 3, 9 - k), -1.0, 1.0))));
    };
    return {channel(0), channel(8), channel(4), 255};
}

} // namespace

TEST_CASE("slope is Horn's on every back end, strided and with gaps") {
    for (const Size size : awkward_sizes()) {
        const CornerLayer<float> heights = rough_hills(size.area(), size, 0, 23);
        std::vector<Workspace> backends = every_backend();
        CornerLayer<float> expected = slope_of(heights, 16, backends[0]);
        for_corners(size, [&](Corner at) {
            if (const double printed = textbook_slope(heights, at, 16);
                !is_missing(printed) || is_missing(heights[at])) {
                expected[at] = static_cast<float>(printed);
            }
        });
        for (Workspace& workspace : backends) {
            CAPTURE(size, name_of(workspace.backend()));
            Strided<float, Corner> in{heights};
            Strided<float, Corner> out{heights};
            must(measure_slope(in.grid(), 16, out.grid(), workspace));
            CHECK(disagreement(out.grid(), expected, 1e-5) == same);
            CHECK(out.padding_is_intact());
        }
    }
}

TEST_CASE("a plane has one slope, on its border and beside a gap too") {
    CornerLayer<float> heights = shaped({40, 9}, [](double x, double y) { return 0.75 * x - y; });
    CornerLayer<float> expected = shaped({40, 9}, [](double, double) { return 12.5; });
    for (const Corner at : {Corner{0, 4}, Corner{20, 4}, Corner{21, 5}, Corner{39, 8}}) {
        heights[at] = expected[at] = gap;
    }
    heights[{20, 4}] = INFINITY;
    for (Workspace& workspace : every_backend()) {
        CHECK(disagreement(slope_of(heights, 10, workspace), expected, 1e-6) == same);
    }
}

TEST_CASE("slope in pieces equals slope as a whole, and stays within each piece") {
    const CornerLayer<float> heights = rough_hills(3, {70, 20}, 0, 50);
    for (Workspace& workspace : every_backend()) {
        CornerLayer<float> pieces = blank<float>(heights.size());
        must(measure_slope(heights, 4, pieces, workspace, {5, -9, 44, 11}));
        CHECK((pieces[{4, 3}] == 0 && pieces[{44, 3}] == 0 && pieces[{20, 11}] == 0));
        for (const Rect area : {Rect{0, 0, 5, 11}, Rect{44, 0, 69, 11}, Rect{0, 11, 69, 19}}) {
            must(measure_slope(heights, 4, pieces, workspace, area));
        }
        CHECK(disagreement(pieces, slope_of(heights, 4, workspace), 1e-6) == same);
    }
}

TEST_CASE("updated slope equals slope measured afresh, at the edges too") {
    Workspace workspace;
    CornerLayer<float> heights = rough_hills(3, {20, 12}, 0, 50);
    CornerLayer<float> kept = slope_of(heights, 4, workspace);
    for (const Rect dirty : {Rect{5, 5, 7, 6}, Rect{0, 0, 1, 1}, Rect{18, 10, 19, 11}, Rect{15, 7, 17, 9}}) {
        heights.grid().window(dirty).fill(99);
        CHECK(must(update_slope(heights, 4, dirty, kept, workspace)) == dirty.grown(2).clipped({0, 0, 19, 11}));
        CHECK(disagreement(kept, slope_of(heights, 4, workspace), 1e-6) == same);
    }
}

TEST_CASE("slope classes change at 5, 10 and 15 percent, and have their colours") {
    CHECK(slope_class(4.99F) == SlopeClass::flat);
    CHECK(slope_class(5) == SlopeClass::moderate);
    CHECK(slope_class(10) == SlopeClass::moderate);
    CHECK(slope_class(10.01F) == SlopeClass::challenging);
    CHECK(slope_class(15) == SlopeClass::challenging);
    CHECK(slope_class(15.01F) == SlopeClass::severe);
    CHECK(slope_class(gap) == SlopeClass::missing);
    CHECK(colour_of(SlopeClass::flat) == from_hsl(140, 0.70, 0.45));
    CHECK(colour_of(SlopeClass::moderate) == from_hsl(50, 0.95, 0.50));
    CHECK(colour_of(SlopeClass::challenging) == from_hsl(28, 0.95, 0.52));
    CHECK(colour_of(SlopeClass::severe) == from_hsl(0, 0.80, 0.55));
}

TEST_CASE("slope refuses a bad cell size or grid") {
    Workspace workspace;
    CornerLayer<float> heights = blank<float>({4, 4});
    CornerLayer<float> out = blank<float>({4, 4});
    CornerLayer<float> narrow = blank<float>({3, 4});
    CHECK(fails(measure_slope(heights, 0, out, workspace), ErrorCode::invalid_argument, "cell_size is 0"));
    CHECK(fails(measure_slope(heights, gap, out, workspace), ErrorCode::invalid_argument, "cell_size is nan"));
    CHECK(fails(measure_slope({}, 1, out, workspace), ErrorCode::size_mismatch, "heights is absent"));
    CHECK(fails(measure_slope(heights, 1, narrow, workspace), ErrorCode::size_mismatch, "out is 3 x 4"));
    CHECK(fails(measure_slope(heights, 1, heights, workspace), ErrorCode::invalid_argument, "also an input"));
}

#if defined(__x86_64__) && defined(__GNUC__) && !defined(__AVX__)
TEST_CASE("slope leaves the upper halves of the vector registers clear, so the caller's SSE code keeps its speed") {
    const CornerLayer<float> heights = blank<float>({16, 16});
    CornerLayer<float> slope = blank<float>(heights.size());
    Workspace workspace;
    for (const Backend backend : {Backend::avx2, Backend::avx512}) {
        if (!workspace.set_backend(backend)) {
            continue;
        }
        std::array<std::array<std::uint64_t, 2>, 8> halves{};
        const Status measured = measure_slope(heights, 1, slope, workspace);
        __asm__ volatile(".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n vextractf128 $1, %%ymm\\n, 16 * \\n(%0)\n .endr"
                         :
                         : "r"(halves.data())
                         : "memory");
        must(measured);
        CHECK(halves == decltype(halves){});
    }
}
#endif

} // namespace elevation::test
