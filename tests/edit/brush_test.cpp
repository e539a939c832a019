#include <elevation/edit/sculpt.hpp>

#include "edit/rough_ground.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::test {
namespace {

/// The manual's words, a sample at a time and in doubles. It knows neither noise nor holes.
class ObviousBrush {
public:
    ObviousBrush(Samples<const float> heights, const Brush& brush) : heights_(heights), brush_(brush) {
        const Point2 inset = heights.position(0, 0);
        held_ = {static_cast<std::int32_t>(std::floor(brush.centre.x - inset.x + 0.5)),
                 static_cast<std::int32_t>(std::floor(brush.centre.y - inset.y + 0.5))};
        if (brush.tool == BrushTool::pinch) {
            brush_.centre = heights.position(held_.x, held_.y);
        }
        double weights = 0;
        for (std::int32_t y = 0; y < heights.size().height; ++y) {
            for (std::int32_t x = 0; x < heights.size().width; ++x) {
                weights += has(x, y) ? weight(x, y) : 0;
                average_ += has(x, y) ? weight(x, y) * old(x, y) : 0;
            }
        }
        average_ = weights > 0 ? average_ / weights : 0;
    }

    [[nodiscard]] double after(std::int32_t x, std::int32_t y) const {
        const double pressure = brush_.speed * brush_.seconds;
        const double share = weight(x, y) * std::min(brush_.rate * brush_.seconds, 1.0);
        switch (brush_.tool) {
        case BrushTool::push: return old(x, y) - weight(x, y) * pressure;
        case BrushTool::pull: return old(x, y) + weight(x, y) * pressure;
        case BrushTool::pinch:
            return old(x, y) + (has(held_.x, held_.y) ? weight(x, y) * (*brush_.height - old(held_.x, held_.y)) : 0);
        case BrushTool::level: return std::lerp(old(x, y), brush_.height ? double{*brush_.height} : average_, share);
        default: return std::lerp(old(x, y), blurred(x, y), share);
        }
    }

private:
    [[nodiscard]] double old(std::int32_t x, std::int32_t y) const { return heights_.cells()[{x, y}]; }

    [[nodiscard]] bool has(std::int32_t x, std::int32_t y) const {
        return !is_missing(heights_.cells().value_or({x, y}, missing_height));
    }

    [[nodiscard]] double weight(std::int32_t x, std::int32_t y) const {
        const Point2 at = heights_.position(x, y);
        const double inside = 1 - std::hypot(at.x - brush_.centre.x, at.y - brush_.centre.y) / brush_.radius;
        const double t = inside <= 0 ? 0 : inside >= brush_.softness ? 1 : inside / brush_.softness;
        return 3 * t * t - 2 * t * t * t;
    }

    [[nodiscard]] double blurred(std::int32_t x, std::int32_t y) const {
        double sum = 0;
        for (std::int32_t dy = -1; dy <= 1; ++dy) {
            for (std::int32_t dx = -1; dx <= 1; ++dx) {
                const bool paired = has(x + dx, y + dy) && has(x - dx, y - dy);
                sum += (2 - std::abs(dx)) * (2 - std::abs(dy)) * (paired ? old(x + dx, y + dy) : old(x, y));
            }
        }
        return sum / 16;
    }

    Samples<const float> heights_;
    Brush brush_;
    Tile held_{};
    double average_ = 0;
};

float mean_of_corners(const Map& map, std::int32_t x, std::int32_t y) {
    return ((map.smooth[{x, y}] + map.smooth[{x + 1, y}]) + (map.smooth[{x, y + 1}] + map.smooth[{x + 1, y + 1}])) / 4;
}

Map flat_ground(Size size, float height) {
    Map map = rough_ground(0, size);
    map.smooth.grid().fill(height);
    map.centres.grid().fill(height);
    return map;
}

} // namespace

TEST_CASE("each tool moves corners and tile centres as the manual says") {
    Workspace workspace;
    Random random{1};
    for (std::uint64_t round = 0; round < 300; ++round) {
        const Placement placement = round % 2 == 0 ? Placement::corners : Placement::tile_centres;
        Layer<float> before = rough_ground(round, {23, 19}).centres;
        before[{7, 7}] = before[{12, 3}] = missing_height;
        Layer<float> after = must(Layer<float>::copy_of(before));
        Brush brush = random_brush(random, {-3, -3, 26, 22}, 14);
        brush.tool = static_cast<BrushTool>(round % 5);
        brush.height = brush.tool == BrushTool::pinch ? 6.0F : brush.height;
        const Samples<float> heights{after.grid(), placement};
        const Rect changed = must(sculpt({.heights = heights}, brush, workspace));
        const ObviousBrush obvious{{before.grid(), placement}, brush};
        std::int32_t wrong = 0;
        for (std::int32_t y = 0; y < 19; ++y) {
            for (std::int32_t x = 0; x < 23; ++x) {
                if (is_missing(before[{x, y}])) {
                    wrong += is_missing(after[{x, y}]) ? 0 : 1;
                    continue;
                }
                const bool is_reported = changed.joined(heights.tiles_touching(Rect::at({x, y}))) == changed;
                wrong += std::abs(after[{x, y}] - obvious.after(x, y)) < 1e-4 ? 0 : 1;
                wrong += is_reported || after[{x, y}] == before[{x, y}] ? 0 : 1;
            }
        }
        CAPTURE(round);
        REQUIRE(wrong == 0);
    }
}

TEST_CASE("every back end sculpts the same bits, on padded and upside-down grids too") {
    for (const Size size : awkward_sizes()) {
        Map start = rough_ground(size.area(), size);
        start.smooth[{size.width / 2, size.height / 2}] = missing_height;
        start.centres[{size.width / 3, 0}] = missing_height;
        const Layer<std::uint8_t> locked = random_map(7, size).blocked;
        const auto sculpt_all = [&](EditableGround ground, Workspace& workspace) {
            Random random{size.area()};
            for (std::int32_t dab = 0; dab < 40; ++dab) {
                ground.locked = dab % 3 == 0 ? locked.grid() : Grid<const std::uint8_t>{};
                must(sculpt(ground, random_brush(random, Rect::of(size).grown(2), 30), workspace));
            }
        };
        std::vector<Workspace> workspaces = every_backend();
        Map expected = must(start.clone());
        sculpt_all(EditableGround::of(expected), workspaces.front());
        for (Workspace& workspace : workspaces) {
            CAPTURE(size, name_of(workspace.backend()));
            Strided<float, Corner> corners{start.smooth};
            Strided<float> centres{start.centres};
            Strided<std::uint8_t> holes{start.holes};
            sculpt_all({corners.grid(), centres.grid(), holes.grid()}, workspace);
            CHECK(difference(corners.grid(), expected.smooth.grid()) == same);
            CHECK(difference(centres.grid(), expected.centres.grid()) == same);
            CHECK(difference(holes.grid(), expected.holes.grid()) == same);
            CHECK((corners.padding_is_intact() && centres.padding_is_intact() && holes.padding_is_intact()));
        }
    }
}

TEST_CASE("a centre at the mean of its corners stays there under every tool") {
    Workspace workspace;
    Random random{2};
    Map map = flat_ground({30, 30}, 1);
    for (std::int32_t dab = 0; dab < 200; ++dab) {
        must(sculpt(EditableGround::of(map), random_brush(random, {-2, -2, 32, 32}, 9), workspace));
    }
    for (std::int32_t i = 0; i < 900; ++i) {
        REQUIRE(map.centres[{i % 30, i / 30}] == mean_of_corners(map, i % 30, i / 30));
    }
    CHECK(map.centres[{15, 15}] != 1);
}

TEST_CASE("pulling keeps the detail of a centre, and levelling wears it away") {
    Workspace workspace;
    Map map = flat_ground({12, 12}, 0);
    map.centres[{6, 6}] = 0.5F;
    must(sculpt(EditableGround::of(map), {.centre = {6, 6}, .softness = 0, .speed = 2}, workspace));
    CHECK(map.centres[{6, 6}] == 2.5F);
    must(sculpt(EditableGround::of(map), {.tool = BrushTool::level, .centre = {6, 6}, .softness = 0, .height = 0.1F},
                workspace));
    CHECK(map.smooth[{6, 6}] == 0.1F);
    CHECK(map.centres[{6, 6}] == 0.1F);
}

TEST_CASE("steady pressure gives the same hill at any frame rate") {
    Workspace workspace;
    Map slow = flat_ground({12, 12}, 0);
    Map fast = flat_ground({12, 12}, 0);
    must(sculpt(EditableGround::of(slow), {.centre = {6, 6}, .speed = 3}, workspace));
    for (std::int32_t frame = 0; frame < 60; ++frame) {
        must(sculpt(EditableGround::of(fast), {.centre = {6, 6}, .speed = 3, .seconds = 1.0 / 60}, workspace));
    }
    CHECK(slow.smooth[{6, 6}] == 3);
    CHECK(slow.smooth[{8, 6}] == 1.5F);
    CHECK(slow.smooth[{10, 6}] == 0);
    CHECK(std::abs(fast.smooth[{8, 6}] - 1.5F) < 1e-5);
}

TEST_CASE("levelling flat ground and smoothing an even slope change no bit, even at the edge") {
    Workspace workspace;
    Map flat = flat_ground({9, 9}, 1234.567F);
    must(sculpt(EditableGround::of(flat), {.tool = BrushTool::level, .centre = {1.3, 4.1}, .radius = 7}, workspace));
    CHECK(difference(flat, flat_ground({9, 9}, 1234.567F)) == same);

    Layer<float> slope = must(Layer<float>::create({9, 9}));
    for (std::int32_t i = 0; i < 81; ++i) {
        slope[{i % 9, i / 9}] = static_cast<float>(3 * (i % 9) - 2 * (i - i % 9));
    }
    const Layer<float> before = must(Layer<float>::copy_of(slope));
    must(sculpt({.heights = slope}, {.tool = BrushTool::smooth, .radius = 20}, workspace));
    CHECK(difference(slope.grid(), before.grid()) == same);
}

TEST_CASE("noise is bounded, gentle, fixed to the map and named by its seed") {
    Workspace workspace;
    const auto roughened = [&](Point2 centre, std::uint64_t seed) {
        Map map = flat_ground({64, 64}, 0);
        const Brush brush{.tool = BrushTool::noise, .centre = centre, .radius = 200, .softness = 0, .seed = seed};
        must(sculpt(EditableGround::of(map), brush, workspace));
        return map;
    };
    const Map map = roughened({0, 0}, 1);
    CHECK(difference(map, roughened({70.3, -9}, 1)) == same);
    CHECK(difference(map, roughened({0, 0}, 2)) != same);
    const auto [lowest, highest] = std::minmax_element(map.smooth.cells().begin(), map.smooth.cells().end());
    CHECK((*lowest >= -1 && *lowest < -0.8 && *highest > 0.8 && *highest <= 1));
    for (std::int32_t i = 0; i < 64 * 64; ++i) {
        const Corner at{i % 64, i / 64};
        REQUIRE(std::abs(map.smooth[at] - map.smooth[{at.x + 1, at.y}]) < 0.75);
        REQUIRE(std::abs(map.smooth[at] - map.smooth[{at.x, at.y + 1}]) < 0.75);
    }
}

TEST_CASE("the ground under a building never moves") {
    Workspace workspace;
    Random random{3};
    Map map = rough_ground(3, {20, 20});
    const Rect building{8, 7, 12, 10};
    map.blocked.grid().window(building).fill(blocked_by::obstacle);
    map.blocked[{2, 2}] = blocked_by::water;
    const Map before = must(map.clone());
    EditableGround ground = EditableGround::of(map);
    ground.locked = map.blocked;
    ground.locked_by = blocked_by::obstacle;
    must(sculpt(ground, {.tool = BrushTool::pinch, .centre = {12, 10}, .height = 50.0F}, workspace));
    CHECK(difference(map, before) == same);
    for (std::int32_t dab = 0; dab < 100; ++dab) {
        must(sculpt(ground, random_brush(random, Rect::of(map.size), 12), workspace));
    }
    CHECK(difference(map.smooth.grid().window(building), before.smooth.grid().window(building)) == same);
    CHECK(difference(map.centres.grid().window(building), before.centres.grid().window(building)) == same);
    CHECK(difference(map.holes.grid().window(building), before.holes.grid().window(building)) == same);
    CHECK(map.smooth[{13, 10}] != before.smooth[{13, 10}]);
    CHECK(map.smooth[{2, 2}] != before.smooth[{2, 2}]);
}

TEST_CASE("a brush that is unsound, far away or out of memory changes nothing") {
    Workspace workspace;
    Map map = rough_ground(4, {8, 8});
    const EditableGround ground = EditableGround::of(map);
    const auto refuses = [&](const Brush& brush, std::string_view words) {
        return fails(sculpt(ground, brush, workspace), ErrorCode::invalid_argument, words);
    };
    CHECK(refuses({.centre = {0, NAN}}, "centre.y"));
    CHECK(refuses({.radius = -1}, "radius is -1"));
    CHECK(refuses({.radius = 1e9}, "radius"));
    CHECK(refuses({.softness = 2}, "softness"));
    CHECK(refuses({.speed = HUGE_VAL}, "speed"));
    CHECK(refuses({.rate = -1}, "rate"));
    CHECK(refuses({.seconds = -1}, "seconds"));
    CHECK(refuses({.height = missing_height}, "height"));
    CHECK(refuses({.feature_size = 0}, "feature_size"));
    CHECK(refuses({.tool = BrushTool::pinch}, "height is absent"));
    CHECK(refuses({.tool = static_cast<BrushTool>(8)}, "tool is 8"));
    CHECK(fails(sculpt({}, {}, workspace), ErrorCode::size_mismatch, "heights"));
    CHECK(fails(sculpt({map.smooth, map.centres.grid().window({0, 0, 3, 3})}, {}, workspace), ErrorCode::size_mismatch,
                "centres"));
    for (const double away : {-1e300, -4294967296.0, 4294967300.0, 1e300}) {
        CHECK(must(sculpt(ground, {.centre = {away, 4}}, workspace)).empty());
    }
    CountingAllocator refusing{.refuse_after = 0};
    Workspace starved{refusing.hook()};
    CHECK(fails(sculpt(ground, {}, starved), ErrorCode::out_of_memory, "scratch"));
    CHECK(difference(map, rough_ground(4, {8, 8})) == same);
}

TEST_CASE("sculpting allocates nothing once the workspace is reserved") {
    CountingAllocator counter;
    Workspace workspace{counter.hook()};
    must(workspace.reserve(sculpt_scratch_bytes(20.4)));
    History history = must(History::create(1 << 18, counter.hook()));
    const std::size_t allocations = counter.allocations;
    Map map = rough_ground(5, {70, 70});
    EditableGround ground = EditableGround::of(map);
    ground.locked = map.holes;
    Random random{5};
    for (std::int32_t dab = 0; dab < 100; ++dab) {
        Brush brush = random_brush(random, Rect::of(map.size), 1);
        brush.radius = 20.4;
        must(sculpt(ground, brush, workspace, &history));
        must(history.end_stroke(ground));
    }
    CHECK(counter.allocations == allocations);
}

TEST_CASE("numbered dabs add up on high ground at any frame rate, as they do near zero") {
    Workspace workspace;
    for (const BrushTool tool :
         {BrushTool::pull, BrushTool::push, BrushTool::noise, BrushTool::level, BrushTool::smooth}) {
        for (const std::uint32_t rate : {144U, 1000U}) {
            const auto stroked = [&](float base, bool is_numbered) {
                Map map = flat_ground({16, 16}, base);
                map.smooth[{7, 9}] += 1;
                map.centres[{9, 7}] += 1;
                Brush brush{.tool = tool, .centre = {8, 8}, .radius = 6, .seconds = 1.0 / rate, .height = base + 2};
                for (std::uint32_t frame = 1; frame <= 4 * rate; ++frame) {
                    brush.dab_number = is_numbered ? frame : 0;
                    must(sculpt(EditableGround::of(map), brush, workspace));
                }
                return map;
            };
            const Map low = stroked(0, false);
            for (const float base : {40'000.0F, -40'000.0F, 32'768.0F}) {
                const Map high = stroked(base, true);
                float worst = std::abs(high.centres[{9, 7}] - base - low.centres[{9, 7}]);
                for (std::int32_t i = 0; i < 17 * 17; ++i) {
                    const Corner at{i % 17, i / 17};
                    worst = std::max(worst, std::abs(high.smooth[at] - base - low.smooth[at]));
                }
                CAPTURE(tool, rate, base);
                CHECK(worst < 0.03F);
                if (tool == BrushTool::pull) {
                    CHECK(std::abs(high.smooth[{8, 8}] - base - 4) < 0.005F);
                    CHECK(std::abs(high.smooth[{13, 8}] - base - 0.296F) < 0.008F);
                }
            }
        }
    }
}

TEST_CASE("numbered dabs give the same bits on every back end, and leave flat ground flat") {
    std::vector<Map> results;
    for (Workspace& workspace : every_backend()) {
        Map map = rough_ground(3, {37, 20});
        Map flat = flat_ground({20, 20}, 1024);
        Random random{4};
        for (std::uint32_t number = 1; number <= 100; ++number) {
            Brush brush = random_brush(random, Rect::of(map.size), 14);
            brush.dab_number = number;
            must(sculpt(EditableGround::of(map), brush, workspace));
            brush.tool = BrushTool::smooth;
            must(sculpt(EditableGround::of(flat), brush, workspace));
        }
        results.push_back(std::move(map));
        CHECK(difference(results.back().smooth.grid(), results[0].smooth.grid()) == same);
        CHECK(difference(results.back().centres.grid(), results[0].centres.grid()) == same);
        CHECK(difference(flat.smooth.grid(), flat_ground({20, 20}, 1024).smooth.grid()) == same);
    }
}

} // namespace elevation::test
