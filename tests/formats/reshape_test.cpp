#include <elevation/formats/chunks.hpp>
#include <elevation/formats/elev.hpp>
#include <elevation/formats/resample.hpp>
#include <elevation/formats/reshape.hpp>
#include <elevation/surface/height.hpp>
#include <elevation/tiers/crossing.hpp>

#include "support/maps.hpp"

#include <cmath>

namespace elevation::test {
namespace {

template <class T, class At>
void scatter(Layer<T, At>& layer, Size size, Random& random) {
    layer = must(Layer<T, At>::create(size));
    for (T& cell : layer.cells()) {
        cell = static_cast<T>(random.next() % 200);
    }
}

Map map_with_everything(Size size) {
    Random random{5};
    Map map = random_map(3, size);
    for (CornerLayer<float>* const layer : {&map.smooth, &map.altitude.offsets, &map.altitude.internal.smooth}) {
        scatter(*layer, size.corners(), random);
    }
    for (Layer<std::uint8_t>* const layer : {&map.holes, &map.sight_blockers, &map.unbuildable}) {
        scatter(*layer, size, random);
    }
    scatter(map.centres, size, random);
    scatter(map.altitude.internal.centres, size, random);
    scatter(map.water_depth_256ths, size, random);
    map.cell_size = 30;
    map.sea_level = 2.5F;
    map.georeference = {1000, 5000, 30, 30};
    must(map.georeference.system.assign(std::string_view{"LOCAL_CS[]"}));
    must(map.starts.assign(std::array{Site{{1, 1}, 0}, Site{{9, 6}, 1}}));
    must(set_chunk(map, "town", {}));
    return map;
}

/// Metres high, on cells of 10 m.
Map map_of_heights(Size size, float (*height)(std::int32_t, std::int32_t)) {
    Map map;
    map.size = size;
    map.smooth = must(CornerLayer<float>::create(size.corners()));
    for (std::int32_t y = 0; y <= size.height; ++y) {
        for (std::int32_t x = 0; x <= size.width; ++x) {
            map.smooth[{x, y}] = height(x, y);
        }
    }
    map.cell_size = 10;
    map.smooth_scale = 0.1F;
    map.georeference = {1000, 5000, 10, 10};
    return map;
}

} // namespace

TEST_CASE("a crop has the bits of every layer, lies where they lay, and names what it lacks") {
    const Map map = map_with_everything({20, 12});
    Buffer<Error> warnings;
    const Map part = must(crop_map(map, {4, 3, 99, 10}, {.warnings = &warnings}));
    REQUIRE(part.size == Size{16, 7});
    const auto check_same = [](const auto& cropped, const auto& whole) {
        CHECK(difference(cropped.grid(), whole.grid().window({4, 3, 20, 10})) == same);
    };
    for (const auto layer : {&Map::blocked, &Map::holes, &Map::sight_blockers, &Map::unbuildable}) {
        check_same(part.*layer, map.*layer);
    }
    check_same(part.level, map.level);
    check_same(part.ramp, map.ramp);
    check_same(part.smooth, map.smooth);
    check_same(part.centres, map.centres);
    check_same(part.water_depth_256ths, map.water_depth_256ths);
    check_same(part.altitude.offsets, map.altitude.offsets);
    check_same(part.altitude.internal.smooth, map.altitude.internal.smooth);
    check_same(part.altitude.internal.centres, map.altitude.internal.centres);
    CHECK((part.georeference.west == 1120 && part.georeference.south == 5090 && part.georeference.system.size() == 10));
    CHECK((part.cell_size == 30 && part.sea_level == 2.5F && part.unknown_chunks.empty()));
    CHECK((part.starts.size() == 1 && part.starts[0] == Site{{5, 3}, 1}));
    REQUIRE(warnings.size() == 2);
    CHECK(is_error(warnings.data(), ErrorCode::unsupported, "1 of the 2 starts"));
    CHECK(is_error(&warnings[1], ErrorCode::unsupported, "chunk town"));
    must(encode_elev(part));
    CHECK(fails(crop_map(map, {20, 0, 30, 5}, {.warnings = &warnings}), ErrorCode::invalid_argument, "holds no tile"));
    CHECK(warnings.size() == 2);
}

TEST_CASE("a resampled plane stays where it was, in metres, and ends where the old map did") {
    const Map map = map_of_heights({40, 30}, [](std::int32_t x, std::int32_t y) { return 3.0F * float(x - 2 * y); });
    for (const Size size : {Size{7, 5}, Size{64, 90}}) {
        const Map made = must(resample_map(map, size, {.extent = MapExtent{{2.25, -6}, {33.5, 29.5}}}));
        const Georeference& place = made.georeference;
        CHECK(std::abs(made.cell_size * std::sqrt(made.cell_aspect) - place.step_x) < 1e-9);
        CHECK(std::abs(made.smooth_scale * made.cell_size - 1) < 1e-6);
        for (std::int32_t y = 0; y <= size.height; ++y) {
            for (std::int32_t x = 0; x <= size.width; ++x) {
                const double east = place.west + x * place.step_x - 1000;
                const double north = place.south + y * place.step_y - 5000;
                const float height = made.smooth[{x, y}];
                REQUIRE((north < 0 ? is_missing(height) : std::abs(height - 0.3 * (east - 2 * north)) < 1e-4));
            }
        }
        CHECK((made.blocked[{0, 0}] == blocked_by::hole && made.blocked[{0, size.height - 1}] == 0));
    }
}

TEST_CASE("shrinking a map averages fine detail away, as it does a heightmap's") {
    const Map map = map_of_heights({64, 64}, [](std::int32_t x, std::int32_t) { return x % 2 == 0 ? 100.0F : 0.0F; });
    const Map made = must(resample_map(map, {16, 16}));
    CHECK(made.smooth[{8, 8}] == 50);
    CHECK(difference(made.smooth.grid(), must(resample(map.smooth, {17, 17})).grid()) == same);
}

TEST_CASE("doubling a map's tiles and halving them gives its tiers back, as high as they were") {
    Map map = random_map(8, {21, 13});
    map.cell_size = 4;
    for (std::uint8_t& reasons : map.blocked.cells()) {
        reasons &= blocked_by::obstacle;
    }
    const Map doubled = must(resample_map(map, {42, 26}));
    for (std::int32_t y = 0; y < 26; ++y) {
        for (std::int32_t x = 0; x < 42; ++x) {
            REQUIRE((doubled.level[{x, y}] == map.level[{x / 2, y / 2}] &&
                     doubled.ramp[{x, y}] == map.ramp[{x / 2, y / 2}]));
        }
    }
    CHECK((doubled.tier_height == 2 && doubled.cell_size == 2));
    const Map halved = must(resample_map(doubled, map.size));
    CHECK(difference(halved.level.grid(), map.level.grid()) == same);
    CHECK(difference(halved.blocked.grid(), map.blocked.grid()) == same);
}

TEST_CASE("a narrow ramp still leads up once the map is shrunk, wherever it lay") {
    for (std::int32_t cliff = 8; cliff < 16; ++cliff) {
        Map map;
        map.size = {24, 24};
        must(map.add_layers({.level = true, .ramp = true, .holes = true}));
        map.level.grid().window({cliff, 0, 24, 24}).fill(1);
        map.ramp.grid().window(Rect::at({cliff - 1, 13}, {2, 1})).fill(1);
        map.holes.grid().window({0, 0, 7, 4}).fill(1);
        map.holes[{22, 22}] = 1;
        const Map made = must(resample_map(map, {6, 6}));
        for (std::int32_t x = 0; x < 5; ++x) {
            CHECK(can_step(made.tiers(), {x, 3}, {x + 1, 3}));
        }
        CHECK((made.blocked[{1, 0}] == blocked_by::hole && made.holes[{5, 5}] == 0 && made.ramp[{2, 0}] == 0));
    }
}

TEST_CASE("resampling moves all that a map has, and refuses what cannot be made") {
    const Map map = map_with_everything({20, 12});
    Buffer<Error> warnings;
    const Map made = must(resample_map(map, {10, 6}, {.warnings = &warnings}));
    must(encode_elev(made));
    const Layer<std::uint16_t>& depth = map.water_depth_256ths;
    CHECK(made.water_depth_256ths[{0, 0}] ==
          std::lround((depth[{0, 0}] + depth[{1, 0}] + depth[{0, 1}] + depth[{1, 1}]) / 8.0));
    CHECK((made.sea_level == 1.25F && made.starts[1] == Site{{4, 3}, 1} && made.centres.empty()));
    CHECK(warnings.size() == 3); // The chunk, the centres and the ways.

    const Map beyond = must(resample_map(draw({"01"}), {4, 1}, {.extent = MapExtent{{0, 0}, {4, 1}}}));
    CHECK((height_at(beyond.surface(), {1.5, 0.5}).z == 1 && !height_at(beyond.surface(), {2.5, 0.5})));

    CountingAllocator counter;
    CHECK(fails(resample_map(map, {20000, 4}, {}, counter.hook()), ErrorCode::too_large, "limit"));
    CHECK(fails(resample_map(map, {0, 4}), ErrorCode::invalid_argument, "no tiles"));
    CHECK(fails(resample_map(map, {4, 4}, {.extent = MapExtent{}}), ErrorCode::invalid_argument, "north_east.x"));
    CHECK(counter.allocations == 0);
}

} // namespace elevation::test
