#include <elevation/edit/earthworks.hpp>

#include "ground.hpp"

#include <numbers>

namespace elevation::test {
namespace {

constexpr double pi = std::numbers::pi;

std::vector<Point2> box(double x0, double y0, double x1, double y1) { return {{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}}; }

Earthworks pad(Samples<const float> heights, double cell_size, const std::vector<Point2>& outline,
               std::optional<double> height, const GradingOptions& options = {}) {
    Workspace workspace;
    return must(plan_pad(heights, cell_size, outline, height, workspace, options));
}

CornerLayer<float> copy(const CornerLayer<float>& heights) { return must(CornerLayer<float>::copy_of(heights)); }

bool within(double actual, double expected, double share) {
    UNSCOPED_INFO(actual << " against " << expected);
    return is_close(actual, expected, share * expected);
}

} // namespace

TEST_CASE("taking the top off a cone cuts the volume of a cone") {
    const CornerLayer<float> cone =
        shaped({101, 101}, [](double x, double y) { return 30 - 0.5 * std::hypot(x - 50, y - 50); });
    std::vector<Point2> ring;
    ring.reserve(90);
    for (std::int32_t i = 0; i < 90; ++i) {
        ring.push_back({50 + 40 * std::cos(i * pi / 45), 50 + 40 * std::sin(i * pi / 45)});
    }
    const Bill bill = pad(cone, 2, ring, 10).bill;
    CHECK(within(bill.cut, pi * 80 * 80 * 20 / 3, 0.001));
    CHECK(bill.fill < 1);
}

TEST_CASE("a pad on a plain is a prism, four wedges and a cone, as fill or as cut") {
    const CornerLayer<float> plain = blank<float>({101, 101});
    const auto volume = [](double depth, double run) {
        return depth * (30 * 20 + 2 * (30 + 20) * run / 2 + pi * run * run / 3);
    };
    CHECK(within(pad(plain, 1, box(35, 40, 65, 60), 8).bill.fill, volume(8, 16), 0.001));
    CHECK(within(pad(plain, 1, box(65, 40, 35, 60), -8).bill.cut, volume(8, 8), 0.002));
    CHECK(within(pad(plain, 1, box(35, 40, 65, 60), 8, {.fill_slope = 40}).bill.fill, volume(8, 20), 0.001));
}

TEST_CASE("a pad on a sloping plane is two wedges, and balances at its middle") {
    const CornerLayer<float> plane = shaped({61, 61}, [](double x, double) { return 0.4 * x; });
    const GradingOptions walls{.cut_slope = 1e6, .fill_slope = 1e6};
    const Earthworks level = pad(plane, 2, box(10.5, 20.5, 50.5, 40.5), {}, walls);
    CHECK(is_close(*level.pad_height, 12.2, 1e-5));
    CHECK(within(level.bill.cut, 40 * 8 / 2.0 * 40, 1e-5));
    CHECK(within(level.bill.fill, level.bill.cut, 1e-5));

    // From border to border, each side slope adds a triangle to the section: h² / (2 × the difference of the slopes).
    const Bill terrace = pad(plane, 2, box(20, 0, 40, 60), 12, {.cut_slope = 70, .fill_slope = 45}).bill;
    CHECK(within(terrace.cut, 120 * (20 * 4 / 2.0 + 16 / (2 * 0.5)), 1e-5));
    CHECK(within(terrace.fill, 120 * (20 * 4 / 2.0 + 16 / (2 * 0.25)), 1e-5));
}

TEST_CASE("a site that is level already balances where it is, for nothing") {
    for (const float top : {1670.3141F, std::nextafter(1670.3141F, 2000.0F), 0.0F}) {
        for (const double bank : {-1.0, 1.0}) {
            const CornerLayer<float> shelf =
                shaped({12, 12}, [=](double x, double) { return x > 8 ? top + bank : top; });
            const Earthworks plan = pad(shelf, 10, box(3, 3, 8, 8), {});
            CHECK((*plan.pad_height == top && plan.bill.cost == 0));
        }
    }
}

TEST_CASE("a climbing road on a plain is a wedge with two side slopes") {
    Workspace workspace;
    const CornerLayer<float> plain = blank<float>({201, 61});
    const std::vector<Station> ramp{{{0, 30}, 0, 0}, {{200, 30}, 200, 10}};
    const Earthworks road = must(plan_road(plain, 1, ramp, 8, workspace));
    CHECK(within(road.bill.fill, 8 * 200 * 10 / 2.0 + 200 * 10 * 20 / 3.0, 0.001));
    CHECK(road.bill.cut == 0);
}

TEST_CASE("a street narrower than a cell is graded and billed alike wherever it lies between the samples") {
    Workspace workspace;
    for (const double y : {8.0, 8.25, 8.5}) {
        CornerLayer<float> heights = blank<float>({21, 17});
        const std::vector<Station> street{{{4, y}, 0, 3}, {{16, y}, 360, 3}};
        const Earthworks plan = must(plan_road(heights, 30, street, 8, workspace));
        const double ends = pi * 3 * (4 * 4 + 4 * 10 + 10 * 10) / 3;
        CHECK(within(plan.bill.fill, 360 * 3 * (8 + 6) + ends, 0.01));
        must(apply_earthworks(plan, {.heights = heights}));
        for (const Station& built : must(ground_profile(heights, 30, std::vector<Point2>{{4, y}, {16, y}}))) {
            CHECK(built.height == 3);
        }
    }
}

TEST_CASE("a graded road follows its profile through a hairpin, and leaves no step beside it") {
    Workspace workspace;
    CornerLayer<float> heights = shaped({80, 60}, [](double, double y) { return 0.4 * y; });
    const std::vector<Point2> line{{10, 20}, {60, 24}, {64, 30}, {60, 36}, {10, 40}};
    const Buffer<Station> road = must(fit_profile(must(ground_profile(heights, 2, line)), {.max_grade = 4}));
    must(apply_earthworks(must(plan_road(heights, 2, road, 6, workspace)), {.heights = heights}));
    const Buffer<Station> built = must(ground_profile(heights, 2, line));
    double worst = 0;
    for (std::size_t i = 0; i < road.size(); ++i) {
        worst = std::max(worst, std::abs(built[i].height - road[i].height));
    }
    CHECK(worst < 0.05);
    float step = 0;
    for_corners({80, 59}, [&](Corner at) { step = std::max(step, std::abs(heights[{at.x, at.y + 1}] - heights[at])); });
    CHECK(step < 2.1F);
}

TEST_CASE("a preview changes nothing, applying it moves just that earth, and undo restores every bit") {
    const CornerLayer<float> original = rough_hills(7, {50, 50}, 0, 80);
    CornerLayer<float> heights = copy(original);
    Layer<float> centres = must(Layer<float>::create({49, 49}, 77));
    const EditableGround ground{.heights = heights, .centres = centres};
    const std::vector<Point2> outline{{15, 15}, {35, 17}, {34, 34}, {25, 22}, {16, 33}, {15, 15}};
    const Earthworks plan = pad(heights, 8, outline, {});
    CHECK(difference(heights.grid(), original.grid()) == same);
    CHECK(within(plan.bill.cut, plan.bill.fill, 1e-4));

    History history = must(History::create());
    CHECK(must(apply_earthworks(plan, ground, &history)) == plan.area);
    Bill moved;
    bool sound = true;
    for_corners(heights.size(), [&](Corner at) {
        sound &= is_missing(heights[at]) == is_missing(original[at]);
        if (const double depth = double{original[at]} - heights[at]; std::abs(depth) > 0) {
            (depth > 0 ? moved.cut : moved.fill) += 64 * std::abs(depth);
            sound &= plan.area.contains({at.x, at.y});
        }
    });
    CHECK(sound);
    CHECK((within(moved.cut, plan.bill.cut, 1e-12) && within(moved.fill, plan.bill.fill, 1e-12)));
    CHECK((heights[{19, 19}] == *plan.pad_height && centres[{19, 19}] == *plan.pad_height));
    CHECK(fails(apply_earthworks(plan, ground, &history), ErrorCode::invalid_argument, "has changed since the plan"));

    CHECK(history.undo_count() == 1);
    must(history.undo(ground));
    CHECK(difference(heights.grid(), original.grid()) == same);
    CHECK(centres[{19, 19}] == 77);
}

TEST_CASE("a side slope ends where it meets the ground, or at a wall") {
    const CornerLayer<float> heights = shaped({60, 21}, [](double x, double) { return x < 25 ? 0 : 99; });
    const Earthworks low = pad(heights, 1, box(5, 8, 10, 12), -2);
    CHECK(low.area == Rect{3, 6, 12, 14});
    CHECK_FALSE(low.bill.needs_retaining_wall);
    const Earthworks walled = pad(heights, 1, box(5, 8, 10, 12), 9, {.verge = 1, .max_reach = 2});
    CHECK(walled.area == Rect{1, 4, 14, 16});
    CHECK(walled.bill.needs_retaining_wall);
}

TEST_CASE("cost grows with volume and with digging below the water table, and risks are flagged") {
    const CornerLayer<float> plain = blank<float>({21, 21});
    const CornerLayer<float> three = shaped({21, 21}, [](double, double) { return 3; });
    const auto bill_at = [&](double height, Samples<const float> filled = {}) {
        return pad(plain, 1, box(5.5, 5.5, 15.5, 15.5), height,
                   {.cut_slope = 1e6, .fill_slope = 1e6, .water_table = three, .filled = filled, .flood_level = -2.5})
            .bill;
    };
    CHECK(bill_at(0).cost == 0);
    CHECK(bill_at(2).cost == 200 * (6 + 10));
    CHECK(bill_at(-2).cost == 200 * (8 + 10));
    CHECK(bill_at(-5).cost == 500 * (8 + 10) + 200 * 25);
    CHECK((!bill_at(-3).exposes_groundwater && bill_at(-3.5).exposes_groundwater));
    CHECK((!bill_at(-2).flood_risk && bill_at(-3).flood_risk));
    CHECK((bill_at(2, three).flood_risk && !bill_at(3, three).flood_risk && !bill_at(-1, plain).flood_risk));
}

TEST_CASE("a street or a house that lies between samples floods like any other") {
    Workspace workspace;
    const CornerLayer<float> plain = blank<float>({9, 9});
    const CornerLayer<float> pond = shaped({9, 9}, [](double, double) { return 3; });
    const std::vector<Station> street{{{1, 4.5}, 0, 0}, {{7, 4.5}, 96, 0}};
    CHECK(must(plan_road(plain, 16, street, 8, workspace, {.flood_level = 1})).bill.flood_risk);
    CHECK_FALSE(must(plan_road(plain, 16, street, 8, workspace, {.flood_level = -1})).bill.flood_risk);
    const std::vector<Point2> house = box(4.2, 4.2, 4.8, 4.8);
    CHECK(pad(plain, 16, house, 0, {.filled = pond}).bill.flood_risk);
    CHECK_FALSE(pad(plain, 16, house, 3, {.filled = pond, .flood_level = 3}).bill.flood_risk);
}

TEST_CASE("degenerate outlines, NaN heights and missing ground are refused") {
    Workspace workspace;
    CornerLayer<float> heights = blank<float>({21, 21});
    const auto refuses = [&](const std::vector<Point2>& outline, std::string_view words,
                             std::optional<double> height = 1) {
        return fails(plan_pad(heights, 1, outline, height, workspace), ErrorCode::invalid_argument, words);
    };
    CHECK(refuses({}, "fewer than 3"));
    CHECK(refuses({{1, 1}, {5, 5}, {5, 5}, {1, 1}}, "fewer than 3"));
    CHECK(refuses({{1, 1}, {3, 3}, {9, 9}}, "no area"));
    CHECK(refuses({{1, 1}, {9, 9}, {9, 1}, {1, 9}}, "crosses or touches itself"));
    CHECK(refuses({{1, 1}, {9, 1}, {5, 1}, {5, 9}}, "crosses or touches itself"));
    CHECK(refuses({{1, 1}, {9, gap}, {1, 9}}, "point 1 of outline is (9, nan)"));
    CHECK(refuses(box(1, 1, 1e300, 9), "off the map"));
    CHECK(refuses(box(1, 1, 9, 9), "height is nan", gap));
    CHECK(fails(plan_pad(heights, 1, std::vector<Point2>(5000), 1, workspace), ErrorCode::too_large, "5000 points"));
    CHECK(fails(plan_pad(heights, 1, box(1, 1, 9, 9), 1, workspace, {.cut_slope = 0}), ErrorCode::invalid_argument,
                "cut_slope is 0"));
    const std::vector<Station> road{{{1, 1}, 0, 0}, {{9, 1}, 8, 0}};
    CHECK(fails(plan_road(heights, 1, road, 0, workspace), ErrorCode::invalid_argument, "width is 0"));
    heights.grid().fill(gap);
    CHECK(refuses(box(1, 1, 9, 9), "every height under the work is missing"));
    CHECK(refuses(box(1, 1, 9, 9), "every height under the work is missing", {}));
}

TEST_CASE("locked ground, a full history or a refusing allocator stops the work whole") {
    const CornerLayer<float> original = blank<float>({61, 61});
    CornerLayer<float> heights = copy(original);
    const Earthworks plan = pad(heights, 1, box(10, 10, 50, 50), 2);
    Layer<std::uint8_t> locked = must(Layer<std::uint8_t>::create({60, 60}));
    locked[{52, 30}] = 1;
    CHECK(fails(apply_earthworks(plan, {.heights = heights, .locked = locked}), ErrorCode::impossible,
                "(52, 30), which is locked"));
    History history = must(History::create(4096));
    CHECK(fails(apply_earthworks(plan, {.heights = heights}, &history), ErrorCode::too_large, ""));
    CHECK(difference(heights.grid(), original.grid()) == same);
    for (std::size_t allowed = 0; allowed < 12; ++allowed) {
        CountingAllocator memory{.refuse_after = allowed};
        Workspace workspace{memory.hook()};
        CHECK(fails(plan_pad(heights, 1, box(10, 10, 50, 50), 2, workspace), ErrorCode::out_of_memory, "no memory"));
    }
}

} // namespace elevation::test
