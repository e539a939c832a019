#include "generate/fields.hpp"

#include <algorithm>
#include <map>

namespace elevation::test {
namespace {

using Wet = Layer<std::uint8_t>;

Wet wet_in(Size size, std::initializer_list<Rect> areas) {
    Wet wet = must(Wet::create(size));
    for (const Rect area : areas) {
        wet.grid().window(area).fill(1);
    }
    return wet;
}

Altitude levelled(Altitude altitude, const Wet& wet, const LevelWaterOptions& options = {}) {
    Workspace workspace;
    must(altitude.level_water(wet, workspace, options));
    return altitude;
}

double raw_mean(const Altitude& altitude, Rect area) {
    double sum = 0;
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            for (const Corner corner : {Corner{x, y}, {x + 1, y}, {x, y + 1}, {x + 1, y + 1}}) {
                sum += altitude.raw()[corner];
            }
        }
    }
    return sum / 4 / static_cast<double>(area.size().area());
}

bool is_flat(const Altitude& altitude, Rect area) {
    const CornerGrid<const float> part = altitude.offsets().window(area);
    return first_against(part.size(), [&](int x, int y) { return part[{x, y}] == part[{0, 0}]; }).empty();
}

double steepest_water(const Altitude& altitude, const Wet& wet) {
    const CornerGrid<const float> h = altitude.offsets();
    double steepest = 0;
    for (std::int32_t y = 0; y < wet.size().height; ++y) {
        for (std::int32_t x = 0; x < wet.size().width; ++x) {
            for (const float middle : {h[{x + 1, y}], h[{x, y + 1}]}) {
                const double grade = std::hypot(middle - h[{x, y}], middle - h[{x + 1, y + 1}]);
                steepest = std::max(steepest, wet[{x, y}] != 0 ? grade : 0);
            }
        }
    }
    return steepest;
}

/// The heights of wet corners by their distance from the west edge, found by relaxing until nothing changes.
std::multimap<int, float> profile_from_west(const Altitude& altitude, const Wet& wet) {
    constexpr int unreached = 1'000'000;
    CornerLayer<int> distance =
        tabulate<int, Corner>(wet.size().corners(), [](int x, int) { return x == 0 ? 0 : unreached; });
    for (bool changed = true; std::exchange(changed, false);) {
        first_against(wet.size(), [&](int x, int y) {
            for (int pair = 0; pair < 16 && wet[{x, y}] != 0; ++pair) {
                const Corner a{x + pair % 2, y + pair / 2 % 2};
                const Corner b{x + pair / 4 % 2, y + pair / 8};
                const int through = distance[a] + (a.x != b.x && a.y != b.y ? 7 : 5);
                changed |= through < distance[b];
                distance[b] = std::min(distance[b], through);
            }
            return true;
        });
    }
    std::multimap<int, float> profile;
    first_against(wet.size().corners(), [&](int x, int y) {
        if (x > 0 && distance[{x, y}] < unreached) {
            profile.emplace(distance[{x, y}], altitude.offsets()[{x, y}]);
        }
        return true;
    });
    return profile;
}

} // namespace

TEST_CASE("each lake and sea is flat at the mean over its own basin") {
    const Size size{64, 48};
    const Rect lake{10, 10, 22, 18};
    const Rect pool{30, 30, 31, 31};
    const Rect sea{52, 0, 64, 48};
    const Altitude altitude = levelled(rolling_altitude(size), wet_in(size, {lake, pool, sea}));
    for (const Rect basin : {lake, pool, sea}) {
        CAPTURE(basin);
        CHECK(is_flat(altitude, basin));
        CHECK(is_close(altitude.offset_of({basin.x0, basin.y0}), raw_mean(altitude, basin)));
    }
    CHECK(altitude.offset_of({10, 10}) != altitude.offset_of({30, 30}));
    CHECK(altitude.offset_of({10, 10}) != altitude.offset_of({52, 0}));
    CHECK(difference(altitude.raw(), rolling_altitude(size).raw()) == same);
}

TEST_CASE("a coast is one mouth, however far round the map it runs") {
    const Size size{30, 20};
    const Rect south{0, 0, 30, 2};
    const Rect west{0, 0, 2, 20};
    for (const Wet& wet : {wet_in(size, {south, west}), wet_in(size, {south, west, {28, 0, 30, 20}}),
                           wet_in(size, {south, west, {28, 0, 30, 20}, {0, 18, 30, 20}})}) {
        const Altitude altitude = levelled(rolling_altitude(size), wet);
        CHECK(is_flat(altitude, south));
        CHECK(is_flat(altitude, west));
    }
}

TEST_CASE("pools that touch at a corner are one, and pools a tile apart are two") {
    const Size size{20, 20};
    const Wet wet = wet_in(size, {{2, 2, 5, 5}, {5, 5, 8, 8}, {9, 5, 12, 8}});
    const Altitude altitude = levelled(altitude_of(size, [](int x, int) { return x; }), wet);
    CHECK(altitude.offset_of({2, 2}) == 5);
    CHECK(altitude.offset_of({7, 7}) == 5);
    CHECK(altitude.offset_of({9, 7}) == 10.5);
}

TEST_CASE("a river drains to its lowest mouth, whichever side that is on") {
    const Size size{40, 40};
    const Wet wet = wet_in(size, {{0, 18, 40, 22}, {18, 0, 22, 40}});
    const std::array<Point2, 4> mouths{{{0, 20}, {40, 20}, {20, 0}, {20, 40}}};
    for (const Point2 low : mouths) {
        const Altitude altitude =
            levelled(altitude_of(size, [&](int x, int y) { return std::hypot(x - low.x, y - low.y) / 20; }), wet);
        for (const Point2 other : mouths) {
            CHECK((other == low || altitude.offset_at(other) > altitude.offset_at(low) + 1));
        }
    }
}

TEST_CASE("a river follows a gentle valley, and is held to its grade in a steep one") {
    const Size size{50, 9};
    const Wet wet = wet_in(size, {{0, 3, 50, 6}});
    const Altitude gentle = levelled(altitude_of(size, [](int x, int) { return x * 0.05; }), wet);
    CHECK(difference(gentle.offsets().window({0, 3, 50, 6}), gentle.raw().window({0, 3, 50, 6})) == same);

    const auto steep = [](int x, int) { return x * 0.5; };
    CHECK(steepest_water(levelled(altitude_of(size, steep), wet), wet) <= 0.08);
    CHECK(steepest_water(levelled(altitude_of(size, steep), wet), wet) > 0.079);
    const double gentler = steepest_water(levelled(altitude_of(size, steep), wet, {.max_grade = 2}), wet);
    CHECK((gentler > 0.01 && gentler <= 0.02));
    CHECK(is_flat(levelled(altitude_of(size, steep), wet, {.max_grade = 0}), {0, 3, 50, 6}));
}

TEST_CASE("a river with branches, an island and a meander has one profile, which never runs uphill") {
    const Size size{60, 40};
    const Wet wet = wet_in(size, {{0, 10, 30, 13},
                                  {27, 10, 30, 17},
                                  {10, 14, 30, 17},
                                  {10, 14, 13, 28},
                                  {10, 25, 60, 28},
                                  {35, 25, 37, 40},
                                  {42, 19, 44, 25},
                                  {42, 19, 52, 21},
                                  {50, 19, 52, 25}});
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        const Altitude hills = rolling_altitude(size, seed, {0, 12});
        const Altitude altitude = levelled(altitude_of(size,
                                                       [&](int x, int y) {
                                                           return x < 2 ? -1.0F : hills.raw()[{x, y}];
                                                       }),
                                           wet);
        const std::multimap<int, float> profile = profile_from_west(altitude, wet);
        const auto breaks_profile = [](const auto& lower, const auto& upper) {
            return lower.first == upper.first ? lower.second != upper.second : lower.second > upper.second;
        };
        CHECK((std::adjacent_find(profile.begin(), profile.end(), breaks_profile) == profile.end()));
        CHECK(profile.rbegin()->second > profile.begin()->second);
        CHECK(steepest_water(altitude, wet) <= 0.08);
    }
}

TEST_CASE("no water on any random mask is steeper than the grade") {
    Random random{5};
    for (const Size size : {Size{1, 1}, {1, 9}, {9, 1}, {2, 2}, {17, 2}, {31, 23}, {40, 40}}) {
        for (const int percent : {20, 45, 70, 100}) {
            const Wet wet = tabulate<std::uint8_t>(size, [&](int, int) { return random.below(100) < percent; });
            CAPTURE(size, percent);
            CHECK(steepest_water(levelled(rolling_altitude(size, random.next(), {-9, 30}), wet), wet) <= 0.08);
        }
    }
}

TEST_CASE("the bed moves with the water and keeps its depth") {
    const Size size{32, 32};
    const Altitude altitude = levelled(rolling_altitude(size), wet_in(size, {{0, 12, 32, 20}}));
    Map map;
    map.size = size;
    const auto bed = [](int, int y) { return std::min(std::abs(y - 16) - 4, 0) * 0.25; };
    map.smooth = tabulate<float, Corner>(size.corners(), bed);
    must(apply_altitude(altitude, map));
    CHECK(first_against({33, 9}, [&](int x, int y) {
              return is_close(altitude.offsets()[{x, y + 12}] - map.smooth[{x, y + 12}], -bed(x, y + 12));
          }) == nowhere);
}

TEST_CASE("land takes the water's offset for three tiles, and has its own again by seven") {
    const Size size{40, 40};
    const Altitude altitude =
        levelled(altitude_of(size, [](int x, int y) { return x + 2 * y; }), wet_in(size, {{15, 15, 25, 25}}));
    CHECK(first_against(size.corners(), [&](int x, int y) {
              const double inland = std::hypot(std::max(std::abs(x - 20) - 5, 0), std::max(std::abs(y - 20) - 5, 0));
              const float raw = altitude.raw()[{x, y}];
              const float offset = altitude.offsets()[{x, y}];
              if (inland <= 3 || raw == 60) {
                  return offset == 60;
              }
              return inland >= 7 ? offset == raw : (offset - raw) * (60 - offset) > 0;
          }) == nowhere);
    CHECK(altitude.offset_at({30, 20}) == 65);
}

TEST_CASE("land between two lakes slopes from one to the other without a step") {
    const Size size{30, 12};
    const Altitude altitude =
        levelled(altitude_of(size, [](int x, int) { return x; }), wet_in(size, {{2, 2, 12, 10}, {18, 2, 28, 10}}));
    for (int x = 12; x < 18; ++x) {
        const float rise = altitude.offsets()[{x + 1, 6}] - altitude.offsets()[{x, 6}];
        CHECK(rise >= 0);
        CHECK(rise < 5.5);
    }
}

TEST_CASE("levelling water starts afresh each time, and a failure changes nothing") {
    const Size size{24, 24};
    const Wet wet = wet_in(size, {{0, 4, 24, 9}, {5, 15, 9, 19}});
    const Altitude once = levelled(rolling_altitude(size), wet);
    Altitude altitude = levelled(rolling_altitude(size), wet_in(size, {{3, 3, 20, 20}}));
    Workspace workspace;
    must(altitude.level_water(Strided<std::uint8_t>{wet}.grid(), workspace));
    CHECK(difference(altitude.offsets(), once.offsets()) == same);

    const Wet other = wet_in(size, {{9, 0, 12, 24}});
    CHECK(fails(altitude.level_water(wet_in({5, 5}, {}), workspace), ErrorCode::size_mismatch, "wet"));
    CHECK(fails(altitude.level_water(other, workspace, {.max_grade = -1}), ErrorCode::invalid_argument, "max_grade"));
    CHECK(fails(altitude.level_water(other, workspace, {.fade_width = 2}), ErrorCode::invalid_argument, "fade_width"));
    for (std::size_t allowed = 0; allowed < 12; ++allowed) {
        CountingAllocator memory{.refuse_after = allowed};
        Workspace starved{memory.hook()};
        CHECK(fails(altitude.level_water(other, starved), ErrorCode::out_of_memory, "memory"));
    }
    CHECK(difference(altitude.offsets(), once.offsets()) == same);

    must(altitude.level_water({}, workspace));
    CHECK(difference(altitude.offsets(), altitude.raw()) == same);
}

TEST_CASE("water that is said not to flow is flat, whatever its mouths") {
    const Size size{64, 40};
    const auto slope = [&] { return altitude_of(size, [](int x, int y) { return 0.05 * (x + y); }); };
    Wet sea = wet_in(size, {{0, 0, 16, 40}});
    sea.grid().window({0, 10, 2, 12}).fill(0);
    sea.grid().window({0, 30, 2, 32}).fill(0);
    CHECK_FALSE(is_flat(levelled(slope(), sea), {2, 0, 16, 40}));
    CHECK(is_flat(levelled(slope(), sea, {.flowing = wet_in(size, {})}), {2, 0, 16, 40}));

    // A river crosses a lake on its way from the east edge, which is the lower, to the sea.
    const Wet wet = wet_in(size, {{0, 0, 16, 40}, {16, 20, 64, 22}, {30, 15, 40, 27}});
    const Wet flowing = wet_in(size, {{16, 20, 30, 22}, {40, 20, 64, 22}});
    const Altitude altitude =
        levelled(altitude_of(size, [](int x, int) { return x < 62 ? 0.05 * x : -0.5; }), wet, {.flowing = flowing});
    CHECK(is_flat(altitude, {0, 0, 16, 40}));
    CHECK(is_flat(altitude, {30, 15, 40, 27}));
    CHECK(altitude.offset_at({35, 21}) > altitude.offset_at({8, 21}) + 0.5);
    CHECK(first_against({64, 1}, [&](int x, int) {
              return altitude.offsets()[{x + 1, 21}] >= altitude.offsets()[{x, 21}];
          }) == nowhere);
    CHECK(steepest_water(altitude, wet) <= 0.08);
}

TEST_CASE("a river runs from its spring, or to its outlet, on the edge or inland") {
    const Size size{64, 20};
    const std::array west{Tile{8, 10}};
    const std::array east{Tile{55, 10}};
    const auto fall = [&](Rect course, const LevelWaterOptions& options) {
        const Altitude river =
            levelled(altitude_of(size, [](int x, int) { return 0.05 * x; }), wet_in(size, {course}), options);
        return river.offset_at({54, 10}) - river.offset_at({10, 10});
    };
    const Rect one_mouth{0, 10, 56, 12};
    const Rect inland{8, 10, 56, 12};
    const Rect across{0, 10, 64, 12};
    CHECK(fall(one_mouth, {}) == 0);
    CHECK(is_close(fall(one_mouth, {.springs = east}), 2.2, 0.05));
    CHECK(is_close(fall(inland, {.springs = east}), 2.2, 0.05));
    CHECK(is_close(fall(inland, {.outlets = west}), 2.2, 0.05));
    CHECK(is_close(fall(inland, {.flowing = wet_in(size, {inland})}), 2.2, 0.05));

    // Told to run against the slope, it lies level rather than run uphill.
    CHECK(is_close(fall(across, {}), 2.2, 0.05));
    CHECK(is_close(fall(across, {.springs = std::array{Tile{0, 10}}}), 0));
    CHECK(is_close(fall(across, {.outlets = std::array{Tile{63, 11}}}), 0));

    Workspace workspace;
    Altitude altitude = rolling_altitude(size);
    const Wet wet = wet_in(size, {{0, 0, 4, 4}});
    CHECK(fails(altitude.level_water(wet, workspace, {.springs = east}), ErrorCode::invalid_argument,
                "spring 0 is at (55, 10), which is dry"));
    CHECK(fails(altitude.level_water(wet, workspace, {.outlets = std::array{Tile{-1, 0}}}), ErrorCode::invalid_argument,
                "off the map"));
    CHECK(fails(altitude.level_water(wet, workspace, {.flowing = wet_in({3, 3}, {})}), ErrorCode::size_mismatch,
                "flowing"));
}

} // namespace elevation::test
