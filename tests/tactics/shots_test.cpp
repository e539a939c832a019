#include <elevation/surface/height.hpp>
#include <elevation/surface/pick.hpp>
#include <elevation/tactics/quantise.hpp>

#include "support/maps.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::test {
namespace {

/// Tangled levels and ramps, by turns with rolling ground, centres, holes and missing heights.
struct Range {
    Map map;
    CornerLayer<std::int32_t> smooth{};
    Layer<std::int32_t> centres{};
    ShotGround ground{};

    /// With `is_whole`, every vertex falls on a whole 1/256 tile, so that the drawn surface is exactly the shots'.
    Range(std::uint64_t seed, bool is_whole) : map(random_map(seed, {14, 11}, seed % 2 == 0 ? 1 : 3)) {
        Random random{seed, 7};
        const auto strew = [&](std::span<float> heights) {
            for (float& height : heights) {
                height = is_whole ? static_cast<float>(random.between(-60, 60)) / 64
                                  : static_cast<float>(random.between(-9999, 9999)) / 3001;
            }
        };
        map.tier_height = is_whole ? 0.75F : 1.0F + 3.0F / 256;
        map.smooth_scale = is_whole ? 0.5F : 0.3F;
        must(map.add_layers({.smooth = seed % 3 != 0, .holes = true}));
        map.holes[{5, 5}] = 1;
        if (seed % 3 != 0) {
            strew(map.smooth.cells());
            map.smooth[{9, 3}] = missing_height;
            smooth = must(CornerLayer<std::int32_t>::create(map.size.corners()));
        }
        if (seed % 3 == 2) {
            map.centres = must(Layer<float>::create(map.size));
            strew(map.centres.cells());
            centres = must(Layer<std::int32_t>::create(map.size));
        }
        must(smooth.empty() ? Status{} : quantise_smooth(map.surface(), smooth, centres));
        ground = must(shot_ground_of(map.surface(), smooth, centres));
    }

    FinePoint somewhere(Random& random, std::int32_t grain) const {
        const std::int32_t x = random.between(-256 / grain, 15 * 256 / grain) * grain;
        const std::int32_t y = random.between(-256 / grain, 12 * 256 / grain) * grain;
        return {x, y, ground_height_256ths(ground, x, y).value_or(200) + random.between(-10, 400)};
    }
};

Point3 in_tiles(FinePoint point) { return {point.x_256ths / 256.0, point.y_256ths / 256.0, point.z_256ths / 256.0}; }

Point3 true_point(const Shot& shot, double time) {
    return in_tiles(shot.from) + (in_tiles(shot.to) - in_tiles(shot.from)) * time +
           Vector3{0, 0, shot.arc_256ths / 64.0 * time * (1 - time)};
}

/// How far the shot is below the drawn surface, in 1/256 tile.
double depth_at(const Surface& surface, const Shot& shot, double time) {
    const Point3 point = true_point(shot, time);
    return (height_at(surface, flattened(point)).value_or(-1e6F) - point.z) * 256;
}

/// Just before and after each time that a shot meets any line on which the map could have an edge, and its ends.
std::vector<double> telling_times(const Shot& shot) {
    std::vector<double> times{1e-9, 1 - 1e-9};
    for (const Tile line : {Tile{1, 0}, Tile{0, 1}, Tile{1, 1}, Tile{1, -1}}) {
        const std::int32_t from = line.x * shot.from.x_256ths + line.y * shot.from.y_256ths;
        const std::int32_t to = line.x * shot.to.x_256ths + line.y * shot.to.y_256ths;
        for (std::int32_t at = (std::min(from, to) & ~127) + 128; at < std::max(from, to); at += 128) {
            times.push_back(static_cast<double>(at - from) / (to - from) - 1e-9);
            times.push_back(times.back() + 2e-9);
        }
    }
    std::ranges::sort(times);
    return times;
}

} // namespace

TEST_CASE("the integer height is the drawn one, within 3/256 tile, and rounded up where vertices are whole") {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        const bool is_whole = seed < 6;
        const Range range{seed, is_whole};
        Random random{seed};
        for (std::int32_t i = 0; i < 1500; ++i) {
            const FinePoint at = range.somewhere(random, i % 4 == 0 ? 64 : 1);
            const Height drawn = height_at(range.map.surface(), flattened(in_tiles(at)));
            const std::optional<std::int32_t> height = ground_height_256ths(range.ground, at.x_256ths, at.y_256ths);
            const double excess = height && drawn ? *height - double{drawn.z} * 256 : 0;
            if (height.has_value() != static_cast<bool>(drawn) || excess < (is_whole ? -0.001 : -3) ||
                excess > (is_whole ? 0.999 : 3)) {
                FAIL("seed " << seed << " at " << at.x_256ths << ", " << at.y_256ths << " is off by " << excess);
            }
        }
    }
    CHECK(!ground_height_256ths({}, 0, 0));
    CHECK(!ground_height_256ths(Range{0, true}.ground, INT32_MIN, INT32_MAX));
}

TEST_CASE("a shot stops within a step of where it first goes under the drawn surface") {
    constexpr double slack = 0.002; // Of floats, in 1/256 tile.
    std::array<std::int32_t, 5> kinds{};
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        const Range range{seed, true};
        const Surface surface = range.map.surface();
        Random random{seed};
        for (std::int32_t i = 0; i < 400; ++i) {
            CAPTURE(seed, i);
            const std::int32_t grain = i % 4 == 0 ? 128 : 1;
            Shot shot{range.somewhere(random, grain), range.somewhere(random, grain), i % 3 * random.below(400)};
            shot.to = i % 16 == 1 ? FinePoint{shot.from.x_256ths, shot.from.y_256ths, -300} : shot.to;
            const Impact impact = first_impact(range.ground, shot);
            ++kinds[static_cast<std::size_t>(impact.kind)];
            const double last_clear = static_cast<double>(impact.step) / impact.steps;
            const double next = std::min((impact.step + 1.0) / impact.steps, 1.0);
            bool was_clear = impact.kind != ImpactKind::ground || depth_at(surface, shot, last_clear - 1e-9) < slack ||
                             depth_at(surface, shot, last_clear + 1e-9) < slack;
            bool goes_under = impact.kind == ImpactKind::none || depth_at(surface, shot, next - 1e-9) > -slack;
            for (const double time : telling_times(shot)) {
                was_clear = was_clear && (time >= last_clear || depth_at(surface, shot, time) < slack);
                goes_under =
                    goes_under || (time >= last_clear && time < next && depth_at(surface, shot, time) > -slack);
            }
            REQUIRE(was_clear);
            // A seam and the wall of a hole have no width, so no sample falls in them.
            const bool by_hole =
                !height_at(surface, centre_of(impact.tile)) ||
                !height_at(surface, centre_of({impact.tile.x + impact.normal_x, impact.tile.y + impact.normal_y}));
            REQUIRE((goes_under || (impact.normal_x != 0 && impact.normal_y != 0) ||
                     (impact.kind == ImpactKind::wall && by_hole)));
            const Vector3 error = (in_tiles(impact.point) - true_point(shot, last_clear)) * 256;
            REQUIRE(std::max({std::abs(error.x), std::abs(error.y), std::abs(error.z)}) < 0.501);
        }
    }
    CHECK(std::min({kinds[0], kinds[1], kinds[2]}) > 150);
    CHECK(kinds[3] > 10);
}

TEST_CASE("a straight shot hits the tile and the face that a picked ray does") {
    Workspace workspace;
    std::int32_t walls = 0;
    std::int32_t rims = 0;
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        const Range range{seed, true};
        const PickIndex index = must(PickIndex::create(range.map.surface(), workspace));
        Random random{seed, 1};
        for (std::int32_t i = 0; i < 300; ++i) {
            const Shot shot{range.somewhere(random, 1), range.somewhere(random, 1)};
            const Impact impact = first_impact(range.ground, shot);
            const Tile before{impact.tile.x + impact.normal_x, impact.tile.y + impact.normal_y};
            const FinePoint middle = FinePoint::over(before);
            const Vector3 way = in_tiles(shot.to) - in_tiles(shot.from);
            const Picked hit = pick(range.map.surface(), index, {in_tiles(shot.from), way});
            CAPTURE(seed, i);
            if (hit) {
                const Vector3 flown = hit->point - in_tiles(shot.from);
                const double share = (flown.x * way.x + flown.y * way.y) / (way.x * way.x + way.y * way.y);
                REQUIRE(std::min(share, 1.0) > static_cast<double>(impact.step) / impact.steps - 1e-6);
                rims += share < 1 && !height_at(range.map.surface(), centre_of(hit->tile)) ? 1 : 0;
            }
            if (!impact || impact.step == 0 || !ground_height_256ths(range.ground, middle.x_256ths, middle.y_256ths)) {
                continue; // The mesh has no side toward a hole or the map's edge.
            }
            const Vector3 gap = hit->point - in_tiles(impact.point);
            REQUIRE(std::max({std::abs(gap.x), std::abs(gap.y), std::abs(gap.z)}) < 1.6 / 256);
            REQUIRE((hit->kind == HitKind::wall) == (impact.kind == ImpactKind::wall));
            REQUIRE(hit->tile == impact.tile);
            walls += impact.kind == ImpactKind::wall ? 1 : 0;
        }
    }
    CHECK(walls > 300);
    CHECK(rims > 10);
}

TEST_CASE("the lowest arc clears, and one a 256th lower does not") {
    std::int32_t lobs = 0;
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        const Range range{seed, false};
        Random random{seed, 2};
        for (std::int32_t i = 0; i < 400; ++i) {
            CAPTURE(seed, i);
            const FinePoint from = range.somewhere(random, i % 4 == 0 ? 128 : 1);
            const FinePoint to = range.somewhere(random, i % 4 == 0 ? 128 : 1);
            const std::optional<std::int32_t> arc = lowest_arc_256ths(range.ground, from, to);
            REQUIRE(static_cast<bool>(first_impact(range.ground, {from, to, arc.value_or(max_shot_height)})) == !arc);
            if (arc > 0) {
                ++lobs;
                REQUIRE(first_impact(range.ground, {from, to, *arc - 1}));
                REQUIRE(lowest_arc_256ths(range.ground, from, to, *arc) == arc);
                REQUIRE(!lowest_arc_256ths(range.ground, from, to, *arc - 1));
            }
        }
    }
    CHECK(lobs > 1000);
}

TEST_CASE("a shot grazes a lip, lands on its target, and slips through no seam, whole or in pieces") {
    const Map wall = draw({"00100"});
    const ShotGround ground{wall.tiers()};
    const FinePoint from = FinePoint::over({0, 0});
    const FinePoint to = FinePoint::over({4, 0});
    CHECK(first_impact(ground, {from, to}) == Impact{ImpactKind::wall, {512, 128, 0}, {2, 0}, 384, 1024, -1, 0});
    CHECK(lowest_arc_256ths(ground, from, to) == 274); // 256 / (4 × 3/8 × 5/8) is 273.07.
    CHECK(!first_impact(ground, {FinePoint::over({0, 0}, 256), FinePoint::over({4, 0}, 256)}));
    CHECK(first_impact(ground, {FinePoint::over({2, 0}, 255), to, 999}).kind == ImpactKind::underground);
    CHECK(!first_impact(ground, {from, {512, 128, 9}}));
    CHECK(first_impact(ground, {{512, 128, 9}, to}).kind == ImpactKind::wall);
    CHECK(!first_impact(ground, {{512, 128, 9}, from}));

    const Map seam = draw({"10", //
                           "01"});
    const FinePoint corner{256, 256, 5};
    const Impact stopped = first_impact({seam.tiers()}, {FinePoint::over({0, 0}, 5), FinePoint::over({1, 1}, 5)});
    CHECK((stopped.point == corner && stopped.normal_x == -1 && stopped.normal_y == -1));
    CHECK(first_impact({seam.tiers()}, {corner, FinePoint::over({1, 1}, 5)}).kind == ImpactKind::wall);
    CHECK(!first_impact({draw({"00", "01"}).tiers()}, {FinePoint::over({0, 0}), FinePoint::over({1, 1})}));
}

TEST_CASE("a hole at the top of a cliff keeps the wall, from both sides, until its foot is punched too") {
    Map map = draw({"00111"});
    must(map.add_layers({.holes = true}));
    map.holes[{2, 0}] = 1;
    const ShotGround ground = must(shot_ground_of(map.surface()));
    const FinePoint outside = FinePoint::over({0, 0}, 128);
    const FinePoint inside = FinePoint::over({2, 0}, 128);
    const FinePoint wall{512, 128, 128};
    CHECK(first_impact(ground, {outside, inside}) == Impact{ImpactKind::wall, wall, {2, 0}, 384, 512, -1, 0});
    CHECK(first_impact(ground, {inside, outside}) == Impact{ImpactKind::wall, wall, {1, 0}, 128, 512, 1, 0});
    CHECK(lowest_arc_256ths(ground, outside, inside) == 171); // 128 / (4 × 3/4 × 1/4) is 170.7.
    CHECK(!first_impact(ground, {inside, wall}));
    CHECK(first_impact(ground, {wall, outside}).kind == ImpactKind::wall);
    CHECK(first_impact(ground, {wall, inside}).kind == ImpactKind::wall);
    map.holes[{1, 0}] = 1;
    CHECK(!first_impact(ground, {outside, inside}));

    Map pillar = draw({"000", //
                       "010", //
                       "000"});
    must(pillar.add_layers({.holes = true}));
    pillar.holes[{1, 1}] = 1;
    const ShotGround hollow = must(shot_ground_of(pillar.surface()));
    CHECK(first_impact(hollow, {FinePoint::over({0, 0}, 9), FinePoint::over({2, 2}, 9)}).point ==
          FinePoint{256, 256, 9});
    CHECK(!first_impact(hollow, {FinePoint::over({0, 1}, 9), FinePoint::over({1, 0}, 9)}));
}

TEST_CASE("the longest and highest shots are exact, and those beyond are refused") {
    Map map;
    map.size = {max_side, 2};
    must(map.add_layers({.level = true}));
    map.level.grid().window({16384, 0, 16385, 2}).fill(255);
    CornerLayer<std::int32_t> smooth = must(CornerLayer<std::int32_t>::create(map.size.corners()));
    for (std::int32_t x = 20000; x < 20100; ++x) {
        smooth[{x, x % 3}] = x % 2 == 0 ? INT32_MAX : -INT32_MAX;
    }
    const FinePoint from{-max_shot_reach, 100, 1};
    const FinePoint to{max_shot_reach, 400, 1};
    CHECK(first_impact({map.tiers()}, {from, to}).point == FinePoint{16384 * 256, 288, 1});
    CHECK(lowest_arc_256ths({map.tiers()}, from, to) == 69632); // 65,279 / (1 − (16,385 / 65,536)²) is 69,631.5.
    const Shot plunge{{20000 * 256 + 3, 77, max_shot_height}, {20100 * 256, 500, -max_shot_height}, max_shot_height};
    CHECK(first_impact({map.tiers(), 32768, smooth}, plunge).kind == ImpactKind::ground);

    CHECK(first_impact({map.tiers()}, {from, {INT32_MIN, 0, 0}}).kind == ImpactKind::out_of_range);
    CHECK(!lowest_arc_256ths({map.tiers()}, from, {0, 0, INT32_MAX}));
    CHECK(fails(validate(Shot{from, {0, INT32_MAX, 0}}), ErrorCode::invalid_argument, "to: y_256ths is 2147483647"));
    CHECK(fails(validate(Shot{from, to, -1}), ErrorCode::invalid_argument, "arc_256ths is -1"));
    CHECK(fails(validate(ShotGround{map.tiers(), 0}), ErrorCode::invalid_argument, "tier_height_256ths is 0"));
}

TEST_CASE("a ballistic shot is at each tick where its velocity and gravity put it") {
    const Shot shot = must(ballistic_shot({10, 20, 30}, {100, -7, 90}, 6, 40));
    for (std::int32_t tick = 0; tick <= 40; ++tick) {
        CHECK(point_along(shot, tick, 40) == FinePoint{10 + 100 * tick, 20 - 7 * tick, 30 + (90 - 3 * tick) * tick});
    }
    CHECK(fails(ballistic_shot({}, {INT32_MAX, 0, 0}, 0, 9), ErrorCode::invalid_argument, "after 9 ticks: x_256ths"));
    CHECK(fails(ballistic_shot({}, {}, -1, 9), ErrorCode::invalid_argument, "gravity_256ths is -1"));
}

TEST_CASE("quantising an edit's rectangle equals quantising afresh, and a bad height changes nothing") {
    Range range{2, false};
    const Rect dirty{3, 4, 14, 6};
    range.map.smooth.grid().window(dirty).fill(-2.5F);
    range.map.centres.grid().window(dirty).fill(7);
    must(quantise_smooth(range.map.surface(), range.smooth, range.centres, dirty));
    Range fresh{5, false};
    must(quantise_smooth(range.map.surface(), fresh.smooth, fresh.centres));
    CHECK((range.smooth[{14, 6}] == -192 && range.smooth[{9, 3}] == missing_256ths));

    range.map.smooth[{0, 0}] = 9;
    range.map.centres[{4, 5}] = 1e9F;
    CHECK(fails(quantise_smooth(range.map.surface(), range.smooth, range.centres), ErrorCode::invalid_argument,
                "centres at (4, 5)"));
    CHECK(difference(range.smooth.grid(), fresh.smooth.grid()) == same);
    CHECK(difference(range.centres.grid(), fresh.centres.grid()) == same);
    CHECK(fails(quantise_smooth(range.map.surface(), {}), ErrorCode::size_mismatch, "smooth_256ths is absent"));
    range.map.tier_height = 200;
    CHECK(fails(shot_ground_of(range.map.surface()), ErrorCode::invalid_argument, "tier_height is 200"));
}

} // namespace elevation::test
