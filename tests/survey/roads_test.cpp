#include <elevation/surface/height.hpp>
#include <elevation/survey/roads.hpp>

#include "ground.hpp"

#include <algorithm>
#include <numbers>

namespace elevation::test {
namespace {

/// A station every 10 m.
std::vector<Station> stations(std::initializer_list<double> heights) {
    std::vector<Station> profile;
    for (const double height : heights) {
        profile.push_back({{}, 10.0 * static_cast<double>(profile.size()), height});
    }
    return profile;
}

double weight_of(std::span<const Station> ground, std::size_t i) {
    return ground[std::min(i + 1, ground.size() - 1)].distance - ground[i - 1].distance;
}

/// The least error of any road whose heights are whole centimetres from −3 to 3 m, by trying every one.
double least_error(std::span<const Station> ground, const ProfileOptions& options) {
    constexpr double none = 1e30;
    std::vector<double> cost(601, none);
    cost[static_cast<std::size_t>(std::lround(ground.front().height * 100) + 300)] = 0;
    for (std::size_t i = 1; i < ground.size(); ++i) {
        const std::ptrdiff_t reach = std::lround((ground[i].distance - ground[i - 1].distance) * options.max_grade);
        std::vector<double> next(cost.size(), none);
        for (std::ptrdiff_t z = 0; z <= 600; ++z) {
            const double fill = static_cast<double>(z - 300) / 100 - ground[i].height;
            if (fill <= options.max_fill.value_or(9) + 1e-9 && -fill <= options.max_cut.value_or(9) + 1e-9) {
                next[static_cast<std::size_t>(z)] =
                    weight_of(ground, i) * fill * fill +
                    *std::min_element(cost.begin() + std::max<std::ptrdiff_t>(z - reach, 0),
                                      cost.begin() + std::min<std::ptrdiff_t>(z + reach, 600) + 1);
            }
        }
        cost = next;
    }
    return cost[static_cast<std::size_t>(std::lround(ground.back().height * 100) + 300)];
}

} // namespace

TEST_CASE("road classes have their usual grades") {
    CHECK(max_grade_of(RoadClass::freeway) == 6);
    CHECK(max_grade_of(RoadClass::highway) == 8);
    CHECK(max_grade_of(RoadClass::collector) == 10);
    CHECK(max_grade_of(RoadClass::local) == 12);
    CHECK(max_grade_of(RoadClass::alley) == 15);
    CHECK(max_grade_of(RoadClass::unpaved) == 20);
}

TEST_CASE("a ground profile lies on the drawn surface, between its stations too") {
    const CornerLayer<float> heights = rough_hills(2, {21, 21});
    const std::vector<Point2> line{{0, 0}, {7, 7}, {7, 7}, {20, 7}, {20, 20}, {3.3, 11.9}, {12.5, 0.25}};
    const Buffer<Station> profile = must(ground_profile(heights, 16, line));
    CHECK(is_close(profile.back().distance,
                   16 * (std::hypot(7, 7) + 26 + std::hypot(16.7, 8.1) + std::hypot(9.2, 11.65)), 1e-9));
    CHECK((profile.back().at == line.back()));
    for (std::size_t i = 1; i < profile.size(); ++i) {
        const Station from = profile[i - 1];
        const Station to = profile[i];
        const Point2 between{std::lerp(from.at.x, to.at.x, 0.4), std::lerp(from.at.y, to.at.y, 0.4)};
        CHECK(is_close(std::lerp(from.height, to.height, 0.4), height_at(Surface::of(heights), between).z, 1e-4));
    }
}

TEST_CASE("a centreline may skirt missing ground but not cross it or leave the map") {
    CornerLayer<float> heights = blank<float>({9, 9});
    heights[{4, 4}] = gap;
    const auto along = [&](std::vector<Point2> line) { return ground_profile(heights, 1, line); };
    CHECK(along({{0, 3}, {8, 3}}));
    CHECK(fails(along({{0, 3.5}, {8, 3.5}}), ErrorCode::invalid_argument, "missing ground after 3 m, on tile (3, 3)"));
    CHECK(fails(along({{2, 3.8}, {4.2, 6}}), ErrorCode::invalid_argument, "missing ground"));
    CHECK(fails(along({{4, 4}, {0, 0}}), ErrorCode::invalid_argument, "starts on missing ground"));
    CHECK(fails(along({{0, 0}, {9, 0}}), ErrorCode::invalid_argument, "point 1 of centreline is (9, 0), off the map"));
    CHECK(fails(along({{gap, 0}, {1, 0}}), ErrorCode::invalid_argument, "nan"));
    CHECK(fails(along({{1, 1}, {1, 1}}), ErrorCode::invalid_argument, "no length"));
    CHECK(fails(along({}), ErrorCode::invalid_argument, "no length"));
}

TEST_CASE("steep stretches are the unbroken runs over the grade") {
    const Buffer<SteepStretch> steep = must(steep_stretches(stations({0, 0.6, 1.6, 3.6, 3.6, 2.1}), 6));
    REQUIRE(steep.size() == 2);
    CHECK((steep[0].first == 1 && steep[0].last == 3 && is_close(steep[0].steepest, 20, 1e-9)));
    CHECK((steep[1].first == 4 && steep[1].last == 5 && is_close(steep[1].steepest, -15, 1e-9)));
    CHECK(fails(steep_stretches(stations({0, gap}), 6), ErrorCode::invalid_argument,
                "station 1 of profile: height is nan"));
    CHECK(fails(steep_stretches(std::vector<Station>(2), 6), ErrorCode::invalid_argument, "no farther"));
}

TEST_CASE("a fitted profile keeps its grade and its pins, and no other lies closer to the ground") {
    Random random{4};
    std::int32_t solved = 0;
    for (std::int32_t trial = 0; trial < 120; ++trial) {
        std::vector<Station> ground{{}};
        for (std::int32_t i = 0; i < 24; ++i) {
            const double height =
                std::round(std::clamp(ground.back().height * 70 + random.below(241) - 120, -250.0, 250.0)) / 100;
            ground.push_back({{}, ground.back().distance + 1 + random.below(4), height});
        }
        ProfileOptions options{.max_grade = 2.0 + random.below(12)};
        if (trial % 2 == 0) {
            options.max_cut = 0.9;
            options.max_fill = 1.3;
        }
        CAPTURE(trial);
        const Result<Buffer<Station>> road = fit_profile(ground, options);
        const double least = least_error(ground, options);
        REQUIRE(static_cast<bool>(road) == (least < 1e29));
        if (!road) {
            continue;
        }
        ++solved;
        double error = 0;
        for (std::size_t i = 1; i < ground.size(); ++i) {
            error += weight_of(ground, i) * std::pow((*road)[i].height - ground[i].height, 2);
        }
        CHECK((error <= least + 1e-9 && error > least - 0.01));
        CHECK(must(steep_stretches(*road, options.max_grade)).empty());
        CHECK(((*road)[0].height == 0 && road->back().height == ground.back().height));
    }
    CHECK((solved > 60 && solved < 120));
}

TEST_CASE("where no profile exists, the error says why") {
    CHECK(fails(fit_profile(stations({0, 0, 4}), {.max_grade = 10}), ErrorCode::impossible,
                "the ends differ by 4 m in 20 m, a grade of 20%; at 10% the road must be 40 m long"));
    CHECK(fails(fit_profile(stations({0, 5, 0}), {.max_grade = 10, .max_cut = 3}), ErrorCode::impossible,
                "at 10 m along, a grade of 10% needs a cut of 4 m, over max_cut of 3 m"));
    CHECK(fails(fit_profile(stations({0, -5, 0}), {.max_grade = 10, .max_fill = 3}), ErrorCode::impossible,
                "a fill of 4 m"));
    CHECK(fails(fit_profile(stations({0, 0}), {.max_grade = 0}), ErrorCode::invalid_argument, "max_grade is 0"));
    CHECK(fails(fit_profile(stations({0, 0}), {.end_height = gap}), ErrorCode::invalid_argument, "end_height is nan"));
    const Buffer<Station> ramp =
        must(fit_profile(stations({0, 0, 0}), {.max_grade = 10, .start_height = 1, .end_height = 3}));
    CHECK(is_close(ramp[1].height, 2, 1e-9));
}

TEST_CASE("a centreline that follows a contour is level on rough ground") {
    Random random{6};
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        const CornerLayer<float> heights = rough_hills(seed, {40, 40}, 0, seed % 2 == 0 ? 90 : 0);
        const Point2 start{5 + 30 * fraction(random), 5 + 30 * fraction(random)};
        if (const Result<Buffer<Point2>> line = follow_contour(heights, 10, start, {}, 300); line) {
            const Buffer<Station> profile = must(ground_profile(heights, 10, *line));
            CHECK(must(steep_stretches(profile, 1e-4)).empty());
            CHECK(profile.back().distance < 300.001);
        } else {
            CHECK(fails(line, ErrorCode::invalid_argument, "no ground"));
        }
    }
}

TEST_CASE("following a contour goes the way asked, as far as asked, and once round a hill") {
    const CornerLayer<float> cone = shaped({41, 41}, [](double x, double y) { return -std::hypot(x - 20, y - 20); });
    const auto length_of = [&](const Buffer<Point2>& line) {
        return must(ground_profile(cone, 2, line)).back().distance;
    };
    const Buffer<Point2> north = must(follow_contour(cone, 2, {30, 20}, {30, 99}, 15));
    const Buffer<Point2> south = must(follow_contour(cone, 2, {30, 20}, {30, -99}, 1e12));
    CHECK((north.back().y > 26 && south[1].y < 20 && south.back() == south[0]));
    CHECK(is_close(length_of(north), 15, 1e-9));
    CHECK(is_close(length_of(south), 40 * std::numbers::pi, 0.5));
    CHECK(fails(follow_contour(cone, 2, {20, 20}, {}, 9), ErrorCode::impossible, "summit"));
    CHECK(fails(follow_contour(blank<float>({4, 4}), 2, {1.5, 2}, {}, 9), ErrorCode::impossible, "level"));
    CHECK(fails(follow_contour(cone, 2, {9, 9}, {}, 0), ErrorCode::invalid_argument, "length is 0"));
}

} // namespace elevation::test
