#include <elevation/io/map_files.hpp>
#include <elevation/survey/slope.hpp>

#include "gpu/devices.hpp"
#include "support/files.hpp"

#include <map>

namespace elevation::test {
namespace {

template <class T = float>
CornerLayer<T> layer_like(const CornerLayer<float>& heights) {
    return must(CornerLayer<T>::create(heights.size()));
}

void check_flow(const CornerLayer<float>& filled, std::optional<double> sea_level) {
    Workspace workspace;
    CornerLayer<std::uint8_t> directions = layer_like<std::uint8_t>(filled);
    const gpu::Texture<std::uint8_t> ways = blank_texture<std::uint8_t>(filled.size());
    must(find_flow_directions(filled, directions, workspace, sea_level));
    must(gpu::find_flow_directions(on_gpu(filled), ways, sea_level));
    REQUIRE(std::ranges::equal(off_gpu(ways).cells(), directions.cells()));

    CornerLayer<float> totals = layer_like(filled);
    const gpu::Texture<float> out = blank_texture(filled.size());
    must(accumulate_flow(directions, totals, workspace));
    must(gpu::accumulate_flow(ways, out));
    CHECK(worst_error(off_gpu(out).cells(), totals.cells()) == 0);
}

/// Every layer of the land, each from the CPU's inputs.
void check_layers(const CornerLayer<float>& heights, double cell_size, double sea_level, bool with_extras) {
    Workspace workspace;
    const gpu::Texture<float> ground = on_gpu(heights);
    const gpu::Texture<float> out = blank_texture(heights.size());
    const auto error_from = [&out](const CornerLayer<float>& expected, double share = 0) {
        return worst_error(off_gpu(out).cells(), expected.cells(), share);
    };
    CornerLayer<float> slope = layer_like(heights);
    must(measure_slope(heights, cell_size, slope, workspace));
    must(gpu::measure_slope(ground, cell_size, out));
    CHECK(error_from(slope, 1e-5) < 1e-4);

    CornerLayer<float> filled = layer_like(heights);
    must(fill_depressions(heights, filled, workspace));
    check_flow(filled, sea_level);
    CornerLayer<std::uint8_t> directions = layer_like<std::uint8_t>(heights);
    CornerLayer<float> runoff = layer_like(heights);
    must(find_flow_directions(filled, directions, workspace, sea_level));
    must(accumulate_runoff(directions, cell_size, runoff, workspace));
    must(gpu::accumulate_runoff(on_gpu(directions), cell_size, out));
    CHECK(error_from(runoff, 1e-4) == 0);

    const PollutionSource sources[]{{{20.3, 30.9}, 300, 0.8}, {{25, 28}, 200, 0.9}, {{-6, 50}, 500, 0.4}, {{1e9, 0}}};
    CornerLayer<float> pollution = layer_like(heights);
    must(spread_ground_pollution(heights, cell_size, sources, pollution));
    must(gpu::spread_ground_pollution(ground, cell_size, sources, out));
    CHECK(error_from(pollution) < 1e-5);

    CornerLayer<WaterKind> water = layer_like<WaterKind>(heights);
    must(classify_water(heights, filled, runoff, water, {.sea_level = sea_level, .river_runoff = 1e5}));
    CornerLayer<float> level = layer_like(heights);
    CornerLayer<float> natural = layer_like(heights);
    CornerLayer<float> factors = layer_like(heights);
    CornerLayer<std::uint8_t> parks = layer_like<std::uint8_t>(heights);
    detail::Random random{3};
    for (std::size_t i = 0; i < level.cells().size(); ++i) {
        level.cells()[i] = water.cells()[i] == WaterKind::dry ? missing_height : filled.cells()[i];
        natural.cells()[i] = i % 11 == 0 ? missing_height : heights.cells()[i] - (i % 7 < 5 ? 0.0F : 1.0F);
        factors.cells()[i] = static_cast<float>(random.below(9)) / 4;
        parks.cells()[i] = random.below(9) == 0 ? 200 : 0;
    }
    CornerLayer<float> table = layer_like(heights);
    CornerLayer<float> rating = layer_like(heights);
    if (with_extras) {
        must(
            find_water_table(heights, level, cell_size, table, workspace, {0.5, factors},
                             {.drainage = pollution, .reach = 210, .natural_ground = natural, .sea_level = sea_level}));
        must(gpu::find_water_table(ground, on_gpu(level), cell_size, out, {0.5}, {.reach = 210, .sea_level = sea_level},
                                   {on_gpu(factors), on_gpu(pollution), on_gpu(natural)}));
        CHECK(error_from(table) < 2e-3);
        CornerLayer<float> passes = layer_like(heights);
        must(find_sea_passes(heights, passes, workspace));
        BuildabilityOptions options{.flood_level = sea_level + 4, .max_flood_depth = 3, .max_pollution = 0.7};
        must(gpu::rate_buildability(ground, on_gpu(filled), on_gpu(slope), on_gpu(water), out, options,
                                    {on_gpu(passes), on_gpu(parks), on_gpu(pollution)}));
        options.protected_land = parks;
        options.pollution = pollution;
        must(rate_buildability(heights, filled, slope, water, rating, options, passes));
    } else {
        must(find_water_table(heights, level, cell_size, table, workspace));
        must(gpu::find_water_table(ground, on_gpu(level), cell_size, out));
        CHECK(error_from(table) < 2e-3);
        must(find_water_table(heights, {}, cell_size, table, workspace));
        must(gpu::find_water_table(ground, {}, cell_size, out));
        CHECK(error_from(table) < 2e-3);
        must(gpu::rate_buildability(ground, on_gpu(filled), on_gpu(slope), on_gpu(water), out));
        must(rate_buildability(heights, filled, slope, water, rating));
    }
    CHECK(error_from(rating) < 1e-4);
}

/// Pairs off each step of the CPU's lines with a segment of the GPU's.
void check_contours(Samples<const float> heights, const ContourOptions& options) {
    Workspace workspace;
    const Contours expected = must(find_contours(heights, workspace, options));
    const gpu::Texture<float> texture = must(gpu::Texture<float>::copy_of(shared_device(), heights));
    std::multimap<std::pair<float, double>, gpu::ContourSegment> found;
    for (const gpu::ContourSegment& segment : must(must(gpu::ContourSegments::create(texture, options)).read())) {
        found.insert({{segment.height, segment.start_x}, segment});
    }
    constexpr double tolerance = 1e-4;
    std::size_t unpaired = 0;
    for (const Contour& line : expected.lines) {
        const std::span<const Point2> points = expected.points_of(line);
        const float height = static_cast<float>(line.height);
        for (std::size_t i = 1; i < points.size(); ++i) {
            const auto last = found.upper_bound({height, points[i - 1].x + tolerance});
            const auto twin =
                std::find_if(found.lower_bound({height, points[i - 1].x - tolerance}), last, [&](const auto& entry) {
                    const gpu::ContourSegment& segment = entry.second;
                    return std::max({std::abs(segment.start_y - points[i - 1].y), std::abs(segment.end_x - points[i].x),
                                     std::abs(segment.end_y - points[i].y)}) < tolerance;
                });
            if (twin == last) {
                ++unpaired;
            } else {
                found.erase(twin);
            }
        }
    }
    CHECK(expected.points.size() > 50);
    CHECK(unpaired == 0);
    CHECK(found.empty());
}

} // namespace

TEST_CASE("The land's layers and contours are the CPU's on hills with gaps") {
    for (const std::int32_t gaps : {0, 150}) {
        const Map map = hills_with_gaps(11, {110, 75}, gaps);
        check_layers(map.smooth, 16, 5, gaps != 0);
        check_contours(map.smooth, {.interval = 2.5, .base = 0.7});
    }
}

TEST_CASE("And on real ground") {
    const Map map = must(load_map(real_data("heightmaps/srtm_colorado.asc")));
    check_layers(map.smooth, 30, std::ranges::min(map.smooth.cells()) + 10, true);
    check_contours(map.smooth, {.interval = 25});
}

TEST_CASE("Flow and contours agree on flats, ties, ridges and saddles") {
    detail::Random random{8};
    for (const Size size : {Size{1, 1}, {1, 9}, {40, 33}, {33, 40}}) {
        CornerLayer<float> steps = must(CornerLayer<float>::create(size));
        std::ranges::generate(steps.cells(), [&] {
            return random.below(70) == 0 ? missing_height : static_cast<float>(random.between(-1, size.width / 20));
        });
        check_flow(steps, {});
        if (size.width > 1) {
            check_contours(steps, {.interval = 1});
            check_contours(Grid<const float>{steps.cells().data(), size},
                           {.interval = 0.5, .lowest = 0, .highest = 0.5});
        }
    }
    CornerLayer<float> canal = must(CornerLayer<float>::create({201, 21}, 5));
    canal.grid().window({0, 2, 195, 17}).fill(1);
    check_flow(canal, {});
}

TEST_CASE("Flow takes the CPU's way where a straight and a diagonal fall differ by less than a float can tell") {
    detail::Random random{6};
    CornerLayer<float> heights = must(CornerLayer<float>::create({240, 240}, 1e30F));
    for (std::int32_t i = 0; i < 80 * 80; ++i) {
        const Corner at{i % 80 * 3 + 1, i / 80 * 3 + 1};
        const auto any_size = [&] { return std::ldexp(between(random, -1, 1), random.between(-40, 30)); };
        const float top = static_cast<float>(any_size());
        const float straight =
            static_cast<float>(i % 2 == 0 ? top - std::abs(top) * between(random, 0, 3) : any_size());
        heights[at] = top;
        heights[{at.x + 1, at.y}] = straight;
        heights[{at.x, at.y + 1}] = i % 4 == 1 ? static_cast<float>(any_size()) : straight;
        heights[{at.x - 1, at.y - 1}] = static_cast<float>(top - (double{top} - straight) * std::sqrt(2.0));
    }
    check_flow(heights, {});
}

TEST_CASE("The survey's calls refuse what the CPU's do, and grids that a shader cannot read") {
    const Map map = hills_with_gaps(1, {8, 8}, 0);
    const gpu::Texture<float> heights = on_gpu(map.smooth);
    const gpu::Texture<float> out = blank_texture(heights.size());
    CHECK(fails(gpu::measure_slope(heights, 0, out), ErrorCode::invalid_argument, "cell_size"));
    CHECK(fails(gpu::measure_slope(heights, 1, heights), ErrorCode::invalid_argument, "out is also heights"));
    CHECK(fails(gpu::measure_slope(heights, 1, blank_texture({3, 3})), ErrorCode::size_mismatch, "out is 3 x 3"));
    CHECK(fails(gpu::find_water_table(heights, {}, 1, out, {}, {.drainage = map.smooth}), ErrorCode::unsupported,
                "options.drainage"));
    CHECK(fails(gpu::rate_buildability(heights, heights, heights, blank_texture<WaterKind>(out.size()), out,
                                       {.max_pollution = 1}),
                ErrorCode::size_mismatch, "pollution is absent"));
    CHECK(fails(gpu::ContourSegments::create(heights, {.interval = 0.01, .max_points = 9}), ErrorCode::too_large,
                "limit of 9"));
    CHECK(must(gpu::ContourSegments::create(heights, {.lowest = 5000})).size() == 0);

    CornerLayer<std::uint8_t> ways = layer_like<std::uint8_t>(map.smooth);
    ways[{4, 4}] = static_cast<std::uint8_t>(Direction::west);
    CHECK(fails(gpu::accumulate_flow(on_gpu(ways), out), ErrorCode::invalid_argument, "round in a circle"));
    ways[{4, 4}] = 77;
    CHECK(fails(gpu::accumulate_flow(on_gpu(ways), out), ErrorCode::invalid_argument, "holds 77 at (4, 4)"));
    CHECK(std::ranges::max(off_gpu(out).cells()) == 0);
}

} // namespace elevation::test
