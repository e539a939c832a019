#include <elevation/edit/sculpt.hpp>
#include <elevation/generate/altitude_sources.hpp>
#include <elevation/generate/masks.hpp>
#include <elevation/surface/hillshade.hpp>
#include <elevation/surface/lips.hpp>
#include <elevation/survey/layers.hpp>
#include <elevation/tiers/distance.hpp>
#include <elevation/tiers/level_distance.hpp>

#include "support/maps.hpp"

namespace elevation::test {
namespace {

template <class Outcome>
bool overlaps(const Outcome& outcome, const std::string& input) {
    return fails(outcome, ErrorCode::invalid_argument, "is the same memory as " + input);
}

} // namespace

TEST_CASE("no call writes over a layer of the map that it is reading") {
    Workspace workspace;
    Map map = random_map(1, {8, 8});
    must(map.add_layers({.holes = true}));
    const Map before = must(map.clone());
    CHECK(overlaps(bake_lips(map.tiers(), map.level, workspace), "level"));
    CHECK(overlaps(update_lips(map.tiers(), {0, 0, 1, 1}, map.ramp.grid().flipped(), workspace), "ramp"));
    CHECK(overlaps(hillshade(map.surface(), map.level, workspace, {.pixels_per_tile = 1}), "level"));
    CHECK(overlaps(hillshade(map.surface(), map.holes, workspace, {.pixels_per_tile = 1}), "holes"));
    CHECK(overlaps(derive_blocked(map.surface(), {}, map.level), "level"));
    CHECK(overlaps(derive_buildable(map.surface(), {}, map.ramp), "ramp"));
    CHECK(overlaps(derive_blocked(map.surface(), {}, map.blocked.grid().flipped()), "blocked"));
    CHECK(difference(map.level.grid(), before.level.grid()) == same);
    CHECK(derive_blocked(map.surface(), {}, map.blocked).ok());

    Layer<std::uint32_t> distance = must(Layer<std::uint32_t>::create(map.size));
    const Grid<const std::uint8_t> bytes{reinterpret_cast<const std::uint8_t*>(distance.cells().data()), map.size};
    const std::array source{Tile{1, 1}};
    CHECK(overlaps(walk_distance({map.size, bytes}, source, distance, workspace), "level"));
    CHECK(overlaps(level_distance({map.size, bytes}, source, distance, workspace), "level"));
}

TEST_CASE("floats are worked in place only where each is read to write itself") {
    Workspace workspace;
    std::array<float, 64> cells{};
    const Grid<float> first{cells.data(), {4, 4}};
    const Grid<float> shifted{cells.data() + 1, {4, 4}};
    const CornerGrid<float> corners{cells.data(), {5, 5}};
    CHECK(overlaps(sculpt({.heights = corners, .centres = shifted}, {}, workspace), "heights"));
    CHECK(overlaps(fill_altitude(AltitudeImage{.pixels = Grid<const float>{first}}, corners, workspace), "pixels"));

    const Layer<WaterKind> water = must(Layer<WaterKind>::create({4, 4}));
    CHECK(overlaps(rate_buildability(first, first, first, water, shifted), "an input"));
    CHECK(overlaps(estimate_water_table(first, first, water, 1, shifted), "an input"));
    CHECK(rate_buildability(first, first, first, water, first).ok());
}

} // namespace elevation::test
