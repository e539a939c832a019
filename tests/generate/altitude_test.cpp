#include <elevation/formats/elev.hpp>
#include <elevation/generate/generate.hpp>
#include <elevation/generate/placing.hpp>

#include "generate/fields.hpp"

#include <algorithm>

namespace elevation::test {
namespace {

Altitude from_image(Size size, const AltitudeImage& image) {
    Workspace workspace;
    return must(Altitude::create(size, image, workspace));
}

/// Bilinear sampling as a sum of tents, in doubles.
template <class Pixel>
double tent_sum(Grid<const Pixel> pixels, Rect footprint, Corner corner) {
    const double u = std::clamp(1.0 * (corner.x - footprint.x0) / footprint.size().width, 0.0, 1.0);
    const double v = std::clamp(1.0 * (corner.y - footprint.y0) / footprint.size().height, 0.0, 1.0);
    double sum = 0;
    for (int y = 0; y < pixels.height(); ++y) {
        const double row_weight = 1 - std::abs(y - v * (pixels.height() - 1));
        for (int x = 0; row_weight > 0 && x < pixels.width(); ++x) {
            sum += pixels[{x, y}] * row_weight * std::max(1 - std::abs(x - u * (pixels.width() - 1)), 0.0);
        }
    }
    return sum;
}

template <class Pixel>
void check_sampling(double full) {
    Random random{3};
    for (const Size image : {Size{1, 1}, {2, 9}, {17, 3}, {40, 7}, {131, 5}}) {
        const Layer<Pixel> pixels = tabulate<Pixel>(image, [&](int, int) { return random.below(1001) * full / 1000; });
        Strided<Pixel> strided{pixels};
        for (const Size size : {Size{1, 1}, {7, 12}, {39, 6}, {66, 3}}) {
            for (const Rect footprint : {Rect::of(size), Rect{3, 1, 20, 4}, Rect{-30, -9, 90, 30}}) {
                CAPTURE(image, size, footprint);
                const Altitude first = from_image(size, {pixels, {-2, 5}, ImageOrigin::bottom_left, footprint});
                CHECK(
                    first_against(size.corners(), [&](int x, int y) {
                        return is_close(first.raw()[{x, y}], tent_sum(pixels.grid(), footprint, {x, y}) / full * 7 - 2);
                    }) == nowhere);
                for (Workspace& workspace : every_backend()) {
                    Strided<float, Corner> out{rolling_altitude(size).raw()};
                    must(fill_altitude(AltitudeImage{strided.grid(), {-2, 5}, ImageOrigin::bottom_left, footprint},
                                       out.grid(), workspace));
                    CHECK(difference(out.grid(), first.raw()) == same);
                    CHECK(out.padding_is_intact());
                }
            }
        }
    }
}

Map rough_map(Size size) {
    Map map = random_map(4, size);
    Random random{9};
    const auto height = [&random](int, int) { return random.between(-1000, 1000) * 1e-4; };
    map.smooth = tabulate<float, Corner>(size.corners(), height);
    map.centres = tabulate<float>(size, height);
    map.smooth[{1, 1}] = missing_height;
    map.smooth[{2, 1}] = -0.0F;
    map.smooth_scale = 1 / 30.0F;
    return map;
}

} // namespace

TEST_CASE("altitude is off until it is asked for") {
    const Altitude off;
    CHECK(off.is_off());
    CHECK(off.offset_at({3, 4}) == 0);
    CHECK(must(Altitude::of(must(generate({.width = 64, .height = 64})))).is_off());
}

TEST_CASE("noise reaches both of its bounds and never passes them") {
    CHECK(AltitudeNoise{}.frequency == 0.035);
    for (const AltitudeBounds bounds : {AltitudeBounds{}, {-7.3F, -0.1F}, {-1e6F, 0.7F}, {2.5F, 2.5F}}) {
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            const Altitude altitude = rolling_altitude({37, 21}, seed, bounds);
            const std::span<const float> all{altitude.raw().row(0), altitude.raw().size().area()};
            CHECK(*std::min_element(all.begin(), all.end()) == bounds.low);
            CHECK(*std::max_element(all.begin(), all.end()) == bounds.high);
        }
    }
    CHECK(AltitudeBounds{}.low == 0);
    CHECK(AltitudeBounds{}.high == 8);
}

TEST_CASE("twice the frequency gives about twice the crests") {
    Workspace workspace;
    const auto crossings = [&workspace](double frequency) {
        const Altitude altitude = must(Altitude::create({8000, 1}, AltitudeNoise{.frequency = frequency}, workspace));
        const float* const row = altitude.raw().row(0);
        double count = 0;
        for (int x = 0; x < 8000; x += 2) {
            count += (row[x] < 4) != (row[x + 2] < 4) ? 1 : 0;
        }
        return count;
    };
    CHECK(is_close(crossings(0.07) / crossings(0.035), 2, 0.4));
}

TEST_CASE("a seed gives the same altitude on every back end") {
    for (const Size size : awkward_sizes()) {
        const Altitude expected = rolling_altitude(size, 6, {-3, 11});
        for (Workspace& workspace : every_backend()) {
            Strided<float, Corner> out{rolling_altitude(size, 7).raw()};
            must(fill_altitude(AltitudeNoise{6, {-3, 11}}, out.grid(), workspace));
            CHECK(difference(out.grid(), expected.raw()) == same);
            CHECK(out.padding_is_intact());
        }
    }
}

TEST_CASE("altitude moves no level, ramp or start, and shares neither a map's symmetry nor its noise") {
    const Map before = must(generate({.seed = 5, .width = 64, .height = 64, .symmetry = Symmetry::mirror_x}));
    Map map = must(before.clone());
    Workspace workspace;
    const Altitude altitude = must(Altitude::create(map.size, AltitudeNoise{5, {-1, 1}, 1 / 24.0}, workspace));
    must(apply_altitude(altitude, map));
    CHECK(difference(map.level.grid(), before.level.grid()) == same);
    CHECK(difference(map.ramp.grid(), before.ramp.grid()) == same);
    CHECK(std::equal(map.starts.begin(), map.starts.end(), before.starts.begin(), before.starts.end()));
    const CornerGrid<const float> raw = altitude.raw();
    CHECK(first_against(raw.size(), [&](int x, int y) {
              return is_close(raw[{x, y}], raw[{64 - x, y}], 0.5);
          }) != nowhere);
    CHECK(first_against(raw.size(), [&](int x, int y) {
              return raw[{x, y}] * before.smooth[{x, y}] > -0.1;
          }) != nowhere);
}

TEST_CASE("an image's format sets its range, whatever values it holds") {
    const auto halfway = [](auto value) {
        const std::array pixels{value, value};
        return from_image({3, 3}, {Grid<const decltype(value)>{pixels.data(), {2, 1}}, {-4, 6}}).offset_at({1, 2});
    };
    CHECK(halfway(std::uint8_t{0}) == -4);
    CHECK(halfway(std::uint8_t{255}) == 6);
    CHECK(is_close(halfway(std::uint8_t{51}), -2));
    CHECK(is_close(halfway(std::uint16_t{255}), -4 + 10 / 257.0));
    CHECK(halfway(std::uint16_t{65535}) == 6);
    CHECK(halfway(0.25F) == -1.5);
}

TEST_CASE("each pixel of an image lands where its origin says") {
    const std::array<std::uint8_t, 6> values{1, 2, 3, 4, 5, 6};
    const Grid<const std::uint8_t> pixels{values.data(), {3, 2}};
    const Altitude upright = from_image({4, 10}, {pixels, {0, 255}});
    const Altitude hanging = from_image({4, 10}, {pixels, {0, 255}, ImageOrigin::top_left});
    for (int x = 0; x < 3; ++x) {
        CHECK(upright.offset_at({2.0 * x, 0}) == 1 + x);
        CHECK(upright.offset_at({2.0 * x, 10}) == 4 + x);
        CHECK(hanging.offset_at({2.0 * x, 0}) == 4 + x);
        CHECK(hanging.offset_at({2.0 * x, 10}) == 1 + x);
    }
}

TEST_CASE("images are bilinear over any footprint and clamped beyond it, on every back end") {
    check_sampling<std::uint8_t>(255);
    check_sampling<std::uint16_t>(65535);
    check_sampling<float>(1);
}

TEST_CASE("a snapshot can be sampled anywhere, and outlives its source") {
    Layer<float> pixels = tabulate<float>({2, 2}, [](int x, int y) { return (x + 3 * y) / 4.0; });
    const Altitude altitude = from_image({4, 4}, {pixels, {0, 16}});
    pixels = {};
    CHECK(altitude.offset_at({1.25, 2.5}) == 8.75);
    CHECK(altitude.raw_at({1.25, 2.5}) == 8.75);
    CHECK(altitude.offset_of({3, 0}) == 5);
    CHECK(altitude.offset_at({-1e300, 2}) == 6);
    CHECK(altitude.offset_at({9, 9}) == 16);
    CHECK(altitude.offset_at({missing_height, 1}) == 0);
}

TEST_CASE("altitude is added once however often it is applied, and removing it restores every bit") {
    const Size size{19, 13};
    const Map before = rough_map(size);
    const Altitude altitude = rolling_altitude(size, 2, {-50, 900});
    Map once = must(before.clone());
    must(apply_altitude(altitude, once));
    CHECK(is_close((once.smooth[{5, 5}] - before.smooth[{5, 5}]) / 30, altitude.offset_at({5, 5}), 1e-3));
    CHECK(is_close((once.centres[{5, 5}] - before.centres[{5, 5}]) / 30, altitude.offset_of({5, 5}), 1e-3));
    CHECK(is_close(must(Altitude::of(once)).offset_at({7.5, 2}), altitude.offset_at({7.5, 2}), 1e-3));

    Map map = must(before.clone());
    must(apply_altitude(rolling_altitude(size, 3), map));
    must(apply_altitude(altitude, map));
    must(apply_altitude(altitude, map));
    CHECK(difference(map.smooth.grid(), once.smooth.grid()) == same);
    CHECK(difference(map.centres.grid(), once.centres.grid()) == same);

    map = must(map.clone());
    must(remove_altitude(map));
    must(remove_altitude(map));
    CHECK(difference(map.smooth.grid(), before.smooth.grid()) == same);
    CHECK(difference(map.centres.grid(), before.centres.grid()) == same);
    CHECK(map.altitude.offsets.empty());
}

TEST_CASE("slabs and a seeded relief are so again once altitude is off") {
    Map slabs = draw({"01", "00"});
    must(apply_altitude(rolling_altitude({2, 2}, 1), slabs));
    must(apply_altitude(rolling_altitude({2, 2}, 2), slabs));
    must(apply_altitude(Altitude{}, slabs));
    CHECK(slabs.smooth.empty());

    Map seeded = must(generate({.width = 64, .height = 64}));
    const std::optional<SmoothRecipe> recipe = seeded.smooth_recipe;
    REQUIRE(recipe.has_value());
    must(apply_altitude(rolling_altitude(seeded.size), seeded));
    CHECK(!seeded.smooth_recipe);
    must(remove_altitude(seeded));
    CHECK((seeded.smooth_recipe == recipe));
}

TEST_CASE("a saved map reloads with its altitude applied once, and can still lose it") {
    for (const Map& before : {rough_map({19, 13}), draw({"01", "00"}), must(generate({.width = 64, .height = 64}))}) {
        const Altitude altitude = rolling_altitude(before.size);
        Map saved = must(before.clone());
        must(apply_altitude(altitude, saved));
        Map map = must(decode_elev(must(encode_elev(must(decode_elev(must(encode_elev(saved))))))));
        CHECK(difference(map.smooth.grid(), saved.smooth.grid()) == same);
        CHECK(is_close(must(Altitude::of(map)).offset_of({1, 0}), altitude.offset_of({1, 0})));
        must(apply_altitude(altitude, map));
        CHECK(difference(map.smooth.grid(), saved.smooth.grid()) == same);
        must(remove_altitude(map));
        CHECK(difference(map.smooth.grid(), before.smooth.grid()) == same);
        CHECK(difference(map.centres.grid(), before.centres.grid()) == same);
        CHECK((map.smooth_recipe == before.smooth_recipe));
    }
}

TEST_CASE("sculpting or clamping a height leaves its offset alone, and outlasts the altitude") {
    const Map before = must(generate({.width = 64, .height = 64}));
    Map map = must(before.clone());
    const Altitude altitude = rolling_altitude(map.size, 1, {4, 12});
    must(apply_altitude(altitude, map));
    map.smooth[{3, 3}] += 2;
    map.smooth[{9, 9}] = std::min(map.smooth[{9, 9}], 1.0F);
    CHECK(difference(must(Altitude::of(map)).offsets(), altitude.offsets()) == same);

    must(apply_altitude(rolling_altitude(map.size, 2), map));
    must(remove_altitude(map));
    CHECK(is_close(map.smooth[{3, 3}], before.smooth[{3, 3}] + 2));
    CHECK(is_close(map.smooth[{9, 9}], 1 - altitude.offset_at({9, 9})));
    CHECK(map.smooth[{4, 3}] == before.smooth[{4, 3}]);
    CHECK(!map.smooth_recipe);
}

TEST_CASE("bad altitude is refused by name, and the map stays as it was") {
    Workspace workspace;
    const auto refuses = [&workspace](const auto& source, std::string_view words) {
        return fails(Altitude::create({4, 4}, source, workspace), ErrorCode::invalid_argument, words);
    };
    const Layer<float> bright = tabulate<float>({3, 3}, [](int x, int y) { return x == 2 && y == 1 ? 1.5 : 0; });
    const Layer<std::uint8_t> black = must(Layer<std::uint8_t>::create({2, 2}));
    CHECK(refuses(AltitudeNoise{.bounds = {3, 2}}, "bounds.high"));
    CHECK(refuses(AltitudeNoise{.bounds = {missing_height, 2}}, "bounds.low"));
    CHECK(refuses(AltitudeNoise{.frequency = 0}, "frequency"));
    CHECK(refuses(AltitudeImage{.pixels = bright}, "pixels at (2, 1)"));
    CHECK(refuses(AltitudeImage{.pixels = black, .footprint = Rect{}}, "footprint"));
    CHECK(fails(Altitude::create({4, 4}, AltitudeImage{}, workspace), ErrorCode::size_mismatch, "pixels"));
    CHECK(fails(Altitude::create({1 << 30, 4}, AltitudeNoise{}, workspace), ErrorCode::too_large, "limit"));

    const Map before = rough_map({6, 6});
    CHECK(fails(Altitude::create(before.smooth), ErrorCode::invalid_argument, "raw at (1, 1)"));
    Map map = must(before.clone());
    CHECK(fails(apply_altitude(rolling_altitude({5, 6}), map), ErrorCode::size_mismatch, "altitude is 5 x 6"));
    for (std::size_t allowed = 0; allowed < 3; ++allowed) {
        CountingAllocator memory{.refuse_after = allowed};
        CHECK(fails(apply_altitude(rolling_altitude({6, 6}), map, memory.hook()), ErrorCode::out_of_memory, "memory"));
    }
    CHECK(difference(map.smooth.grid(), before.smooth.grid()) == same);
    CHECK(map.altitude.offsets.empty());
}

TEST_CASE("a prop rises by the offset under its pivot") {
    const Altitude altitude = altitude_of({8, 8}, [](int x, int y) { return x + 2 * y; });
    CHECK((place_prop(altitude, {1.5, 2.25, 1}) == Point3{1.5, 2.25, 7}));
}

TEST_CASE("grass lies on an even slope, and touches but never floats above an uneven one") {
    const Incline even = must(place_grass(altitude_of({8, 8}, [](int x, int y) { return x + 2 * y; }), {4, 4, 1}, 3));
    CHECK(is_close(even.height_at({5, 3}), 12));

    Random random{1};
    const Altitude rough = altitude_of({8, 8}, [&](int, int) { return random.below(100) / 100.0; });
    for (int patch = 0; patch < 20; ++patch) {
        const Point2 middle{patch * 0.4, 7 - patch * 0.3};
        const Incline grass = must(place_grass(rough, {middle.x, middle.y, 0}, 2));
        double gap = -1;
        for (int i = 0; i < 21 * 21; ++i) {
            const std::div_t step = std::div(i, 21);
            const Point2 at{middle.x - 1 + step.rem * 0.1, middle.y - 1 + step.quot * 0.1};
            gap = std::max(gap, grass.height_at(at) - rough.offset_at(at));
        }
        CHECK(is_close(gap, 0));
    }
    CHECK(fails(place_grass(rough, {}, -1), ErrorCode::invalid_argument, "width"));
}

TEST_CASE("a bridge meets both landings, and neither sags into the valley nor leans") {
    const Altitude valley = altitude_of({10, 10}, [](int x, int y) { return std::abs(x - 4) + y; });
    const Incline deck = must(place_bridge(valley, {1, 5, 1}, {9, 5, 2}));
    CHECK(is_close(deck.height_at({1, 5}), 9));
    CHECK(is_close(deck.height_at({9, 5}), 12));
    CHECK(is_close(deck.height_at({5, 5}), 10.5));
    CHECK(is_close(deck.height_at({5, 6}), 10.5));
    CHECK(fails(place_bridge(valley, {1, 5, 1}, {1, 5, 2}), ErrorCode::invalid_argument, "both landings"));
    CHECK(fails(place_bridge(valley, {missing_height, 5, 1}, {}), ErrorCode::invalid_argument, "landing"));
}

} // namespace elevation::test
