#include <elevation/formats/contour_files.hpp>
#include <elevation/survey/contours.hpp>
#include <elevation/survey/snapping.hpp>

#include "ground.hpp"

#include <algorithm>
#include <numbers>
#include <set>

namespace elevation::test {
namespace {

using Piece = std::array<double, 5>; // The height, then the two ends.

Piece piece(double height, Point2 from, Point2 to) {
    const auto tidy = [](double value) { return std::round(value * 1e6 + 0.123); };
    return {height, tidy(from.x), tidy(from.y), tidy(to.x), tidy(to.y)};
}

Contours contours_of(Samples<const float> heights, const ContourOptions& options) {
    Workspace workspace;
    return must(find_contours(heights, workspace, options));
}

/// Marching squares on one cell: going round it anticlockwise, each fall through the level starts a piece, which
/// ends at the next rise if the high ground is joined, and otherwise at the previous one.
void add_pieces(CornerGrid<const float> heights, Corner cell, double level, std::vector<Piece>& pieces) {
    const std::array<Corner, 4> at{cell, {cell.x + 1, cell.y}, {cell.x + 1, cell.y + 1}, {cell.x, cell.y + 1}};
    const auto height = [&](std::size_t i) { return double{heights[at[i % 4]]}; };
    if (std::isnan(height(0) + height(1) + height(2) + height(3))) {
        return;
    }
    const auto crossing = [&](std::size_t i) {
        const double t = (level - height(i)) / (height(i + 1) - height(i));
        return Point2{std::lerp(at[i % 4].x, at[(i + 1) % 4].x, t), std::lerp(at[i % 4].y, at[(i + 1) % 4].y, t)};
    };
    const double pass =
        (height(0) * height(2) - height(1) * height(3)) / (height(0) + height(2) - height(1) - height(3));
    for (std::size_t fall = 0; fall < 4; ++fall) {
        if (height(fall) >= level && height(fall + 1) < level) {
            std::size_t rise = fall;
            while (height(rise) >= level || height(rise + 1) < level) {
                rise += pass >= level ? 1 : 3;
            }
            if (crossing(fall) != crossing(rise)) {
                pieces.push_back(piece(level, crossing(fall), crossing(rise)));
            }
        }
    }
}

/// Removes each piece that is also there backwards.
void drop_retraced(std::vector<Piece>& pieces) {
    const std::set<Piece> all{pieces.begin(), pieces.end()};
    std::erase_if(pieces, [&all](const Piece& p) { return all.contains({p[0], p[3], p[4], p[1], p[2]}); });
}

double signed_area(std::span<const Point2> ring) {
    double twice = 0;
    for (std::size_t i = 1; i < ring.size(); ++i) {
        twice += ring[i - 1].x * ring[i].y - ring[i].x * ring[i - 1].y;
    }
    return twice / 2;
}

std::string text_of(const Buffer<std::byte>& bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

} // namespace

TEST_CASE("contours are the pieces of marching squares, joined as far as they go") {
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        const Size size = seed < 4 ? Size{2 + static_cast<std::int32_t>(seed), 2} : Size{37, 29};
        const bool ties = seed % 2 == 0;
        const CornerLayer<float> heights = rough_hills(seed, size, ties ? 1 : 0, seed % 3 == 2 ? 15 : 0);
        Strided<float, Corner> strided{heights};
        const Contours contours = contours_of(strided.grid(), {.interval = 0.5});
        std::vector<Piece> expected;
        for (std::int32_t rung = 0; rung < 90; ++rung) {
            for_corners({size.width - 1, size.height - 1},
                        [&](Corner cell) { add_pieces(heights, cell, rung / 2.0, expected); });
        }
        drop_retraced(expected);
        std::vector<Piece> actual;
        std::vector<Piece> loose_ends;
        bool rings_close = true;
        for (const Contour& line : contours.lines) {
            const std::span<const Point2> points = contours.points_of(line);
            for (std::size_t i = 1; i < points.size(); ++i) {
                actual.push_back(piece(line.height, points[i - 1], points[i]));
            }
            rings_close &= !line.closed || points.front() == points.back();
            if (!line.closed && !ties) {
                loose_ends.push_back(piece(line.height, points.front(), {}));
                loose_ends.push_back(piece(line.height, points.back(), {}));
            }
        }
        CAPTURE(seed);
        for (std::vector<Piece>* const pieces : {&actual, &expected, &loose_ends}) {
            std::sort(pieces->begin(), pieces->end());
        }
        CHECK((actual == expected));
        CHECK(rings_close);
        CHECK((std::adjacent_find(loose_ends.begin(), loose_ends.end()) == loose_ends.end()));
        CHECK(std::is_sorted(contours.lines.begin(), contours.lines.end(),
                             [](const Contour& a, const Contour& b) { return a.height < b.height; }));
    }
}

TEST_CASE("contours circle a hill anticlockwise and a pit clockwise") {
    for (const double sign : {1.0, -1.0}) {
        const CornerLayer<float> cone =
            shaped({61, 61}, [&](double x, double y) { return -sign * std::hypot(x - 30, y - 30); });
        const Contours contours = contours_of(cone, {.lowest = -sign * 20, .highest = -sign * 20});
        REQUIRE(contours.lines.size() == 1);
        CHECK(contours.lines[0].closed);
        CHECK(is_close(signed_area(contours.points), sign * std::numbers::pi * 400, 2));
    }
}

TEST_CASE("a saddle joins its high corners below the pass and parts them above it") {
    const CornerLayer<float> heights = rows_of({{0, 0, 0, 0}, {0, 9, 0, 0}, {0, 0, 3, 0}, {0, 0, 0, 0}});
    const auto rings_at = [&](double level) {
        return contours_of(heights, {.base = level, .lowest = level, .highest = level}).lines.size();
    };
    CHECK(rings_at(2.2) == 1);
    CHECK(rings_at(2.25) == 1);
    CHECK(rings_at(2.3) == 2);
}

TEST_CASE("a plateau at a contour's height is outlined, and a lone peak or a plain is not") {
    const CornerLayer<float> heights =
        rows_of({{0, 0, 0, 0, 0, 0}, {0, .7F, .7F, 0, .7F, 0}, {0, .7F, .7F, 0, 0, 0}, {0, 0, 0, 0, 0, 0}});
    const Contours contours = contours_of(heights, {.interval = 0.1, .lowest = 0.65});
    REQUIRE(contours.lines.size() == 1);
    CHECK(contours.lines[0].count == 5);
    CHECK(signed_area(contours.points) == 1);
    CHECK(contours_of(blank<float>({5, 5}), {}).lines.empty());
}

TEST_CASE("a ridge one sample wide at a contour's height has no line, and takes none from what it touches") {
    const ContourOptions at_one{.base = 1, .lowest = 1, .highest = 1};
    CHECK(contours_of(rows_of({{0, 0, 0, 0, 0}, {0, 1, 1, 1, 0}, {0, 0, 0, 0, 0}}), at_one).lines.empty());
    CHECK(contours_of(rows_of({{0, 1, 0}, {0, 1, 0}, {0, 1, 0}}), at_one).lines.empty());
    const Contours hills =
        contours_of(rows_of({{0, 0, 0, 0, 0, 0, 0, 0}, {0, 1, 1, 2, 1, 1, 2, 0}, {0, 0, 0, 0, 0, 0, 0, 0}}), at_one);
    REQUIRE(hills.lines.size() == 2);
    CHECK(signed_area(hills.points_of(hills.lines[0])) + signed_area(hills.points_of(hills.lines[1])) == 1.75);

    Random random{3};
    for (std::int32_t trial = 0; trial < 150; ++trial) {
        const CornerLayer<float> heights = shaped({9, 8}, [&](double, double) {
            return std::array{0.F, 0.F, 0.F, 1.F, 1.F, 1.F, 2.F, trial % 3 == 0 ? gap : 0.F}[static_cast<std::size_t>(
                random.below(8))];
        });
        std::vector<Piece> expected;
        for_corners({8, 7}, [&](Corner cell) { add_pieces(heights, cell, 1, expected); });
        drop_retraced(expected);
        const Contours contours = contours_of(heights, at_one);
        std::vector<Piece> actual;
        for (const Contour& line : contours.lines) {
            const std::span<const Point2> points = contours.points_of(line);
            REQUIRE((!line.closed || points.front() == points.back()));
            for (std::size_t i = 1; i < points.size(); ++i) {
                actual.push_back(piece(1, points[i - 1], points[i]));
            }
        }
        CAPTURE(trial);
        REQUIRE(std::is_permutation(actual.begin(), actual.end(), expected.begin(), expected.end()));
    }
}

TEST_CASE("contours of heights at tile centres lie half a tile in") {
    const std::array<float, 4> heights{0, 20, 0, 20};
    const Contours contours = contours_of(Grid<const float>{heights.data(), {2, 2}}, {.highest = 10});
    REQUIRE(contours.points.size() == 2);
    CHECK((contours.points[0] == Point2{1, 1.5} && contours.points[1] == Point2{1, 0.5}));
}

TEST_CASE("contours refuse zero intervals, absurd counts and ground that is all missing") {
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    CornerLayer<float> heights = rough_hills(1, {64, 64});
    const auto attempt = [&](const ContourOptions& options) { return find_contours(heights, workspace, options); };
    CHECK(fails(attempt({.interval = 0}), ErrorCode::invalid_argument, "interval is 0"));
    CHECK(fails(attempt({.interval = -1}), ErrorCode::invalid_argument, "interval is -1"));
    CHECK(fails(attempt({.interval = gap}), ErrorCode::invalid_argument, "interval is nan"));
    CHECK(fails(attempt({.base = gap}), ErrorCode::invalid_argument, "base is nan"));
    CHECK(fails(attempt({.interval = 1e-5}), ErrorCode::too_large, "contour heights, over the limit of 100000"));
    CHECK(memory.allocations == 0);
    CHECK(fails(attempt({.interval = 0.001, .max_points = 1000000}), ErrorCode::too_large, "contour points"));
    CHECK(memory.peak_bytes < 1000000);
    for (std::size_t allowed = 0; allowed < 8; ++allowed) {
        workspace = Workspace{memory.hook()};
        memory.refuse_after = memory.allocations + allowed;
        CHECK(fails(attempt({}), ErrorCode::out_of_memory, "no memory"));
    }
    heights[{3, 3}] = -3.4e38F;
    CHECK(fails(attempt({}), ErrorCode::too_large, "-3.4e+38"));
    heights.grid().fill(1e30F);
    CHECK(fails(attempt({}), ErrorCode::too_large, "finer than a float"));
    heights.grid().fill(gap);
    CHECK(fails(attempt({}), ErrorCode::invalid_argument, "heights is missing"));
}

TEST_CASE("a point snaps to a crossing first, then to the nearer of a node and a contour") {
    // Cells are 10 m. Contours run north at x = 2.5, 5, 7.5; grid lines lie at every fourth tile.
    CornerLayer<float> heights = shaped({13, 13}, [](double x, double) { return 4 * x; });
    const auto lands = [&](Point2 from, SnapKind kind, Point2 to, std::optional<double> height) {
        const Snap result = must(snap(heights, 10, from, {.tolerance = 5, .grid_spacing = 40, .interval = 10}));
        return result.kind == kind && std::hypot(result.point.x - to.x, result.point.y - to.y) < 1e-9 &&
               result.height == height;
    };
    CHECK(lands({2.7, 2}, SnapKind::contour, {2.5, 2}, 10));
    CHECK(lands({4.1, 3.8}, SnapKind::grid, {4, 4}, 16));
    CHECK(lands({7.9, 4.1}, SnapKind::crossing, {7.5, 4}, 30));
    CHECK(lands({7.8, 4.45}, SnapKind::contour, {7.5, 4.45}, 30));
    CHECK(lands({1.5, 2}, SnapKind::none, {1.5, 2}, 6));
    CHECK(lands({-0.2, 0}, SnapKind::grid, {0, 0}, 0));
    CHECK(lands({-50, 1e8}, SnapKind::none, {-50, 1e8}, {}));
    heights[{4, 4}] = gap;
    CHECK(lands({4.1, 3.8}, SnapKind::none, {4.1, 3.8}, {}));
    CHECK(fails(snap(heights, 10, {gap, 0}, {}), ErrorCode::invalid_argument, "point is (nan"));
    CHECK(fails(snap(heights, 10, {}, {.grid_spacing = 0}), ErrorCode::invalid_argument, "grid_spacing is 0"));
    CHECK(fails(snap(heights, 10, {}, {.interval = 0}), ErrorCode::invalid_argument, "interval is 0"));
    CHECK(
        fails(snap(heights, 10, {}, {.tolerance = 999, .interval = 1e-4}), ErrorCode::too_large, "pieces of contour"));
}

TEST_CASE("snapping finds the nearest point of the contours that are drawn") {
    const CornerLayer<float> heights = rough_hills(5, {24, 24}, 0, 30);
    const Contours contours = contours_of(heights, {.interval = 4});
    Random random{9};
    for (std::int32_t trial = 0; trial < 200; ++trial) {
        const Point2 from{23 * fraction(random), 23 * fraction(random)};
        double nearest = 1e9;
        for (const Contour& line : contours.lines) {
            for (std::uint32_t i = line.first + 1; i < line.first + line.count; ++i) {
                const Point2 a = contours.points[i - 1];
                const Point2 b = contours.points[i];
                const double along = ((from.x - a.x) * (b.x - a.x) + (from.y - a.y) * (b.y - a.y)) /
                                     std::pow(std::hypot(b.x - a.x, b.y - a.y), 2);
                const double t = std::clamp(along, 0.0, 1.0);
                nearest =
                    std::min(nearest, std::hypot(std::lerp(a.x, b.x, t) - from.x, std::lerp(a.y, b.y, t) - from.y));
            }
        }
        const Snap result = must(snap(heights, 2, from, {.tolerance = 2.4, .interval = 4}));
        CHECK(
            is_close(std::hypot(result.point.x - from.x, result.point.y - from.y), nearest <= 1.2 ? nearest : 0, 1e-9));
    }
}

TEST_CASE("contours export as SVG with north up, and as GeoJSON in map units") {
    Contours contours = contours_of(rows_of({{0, 0, 0}, {0, 0.6F, 0}, {0, 0, 0}, {0, 0, 0}}),
                                    {.interval = 0.1, .lowest = 0.3, .highest = 0.3});
    CHECK(text_of(must(encode_svg(contours, {2, 3}, {.pixels_per_tile = 10, .major_interval = 0.3}))) ==
          R"(<svg xmlns="http://www.w3.org/2000/svg" width="20" height="30" viewBox="0 0 2 3">
<g fill="none" stroke="#7a4a21" stroke-linejoin="round">
<path class="major" data-height="0.3" stroke-width="0.14" d="M0.5 1L1 1.5L1.5 1L1 0.5Z"/>
</g>
</svg>
)");
    CHECK(text_of(must(encode_geojson(contours, {.cell_size = 10, .origin = {100, 0}}))) ==
          "{\"type\":\"FeatureCollection\",\"features\":[\n"
          R"({"type":"Feature","properties":{"elevation":0.3},"geometry":{"type":"LineString",)"
          R"("coordinates":[[105,20],[110,15],[115,20],[110,25],[105,20]]}})"
          "\n]}\n");
    contours.points[1].x = gap;
    CHECK(fails(encode_geojson(contours), ErrorCode::invalid_argument, "nan"));
    contours.lines[0].count = 9;
    CHECK(fails(encode_svg(contours, {2, 3}), ErrorCode::invalid_argument, "contour 0 has 9 points"));
}

} // namespace elevation::test
