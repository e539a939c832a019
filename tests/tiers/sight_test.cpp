#include <elevation/tiers/sight.hpp>

#include "tiers/terrains.hpp"

#include <algorithm>

namespace elevation::test {
namespace {

bool plainly_sees(const Tiers& tiers, const Viewer& viewer, Tile tile, const SightOptions& options) {
    const std::int64_t drop = viewer.flying ? 0 : tiers.level_at(viewer.tile) - tiers.level_at(tile);
    const std::int64_t range =
        viewer.radius_256ths +
        std::clamp<std::int64_t>(drop * (drop > 0 ? options.bias_down_256ths : options.bias_up_256ths),
                                 -options.max_loss_256ths, options.max_gain_256ths);
    const std::int64_t dx = 256 * (tile.x - viewer.tile.x);
    const std::int64_t dy = 256 * (tile.y - viewer.tile.y);
    return tiers.size.contains(viewer.tile) && range >= 0 && dx * dx + dy * dy <= range * range;
}

/// Checks bits and bytes on every back end against the plain loop, and returns how many tiles are seen.
std::ptrdiff_t count_seen(const Tiers& tiers, const std::vector<Viewer>& viewers, const SightOptions& options = {},
                          Rect area = everywhere) {
    const Layer<std::uint8_t> no_bytes = must(Layer<std::uint8_t>::create(tiers.size));
    const Layer<std::uint64_t> no_words = must(Layer<std::uint64_t>::create(bit_words(tiers.size)));
    Layer<std::uint8_t> expected = must(Layer<std::uint8_t>::copy_of(no_bytes));
    Layer<std::uint64_t> expected_words = must(Layer<std::uint64_t>::copy_of(no_words));
    for_each_tile_of(tiers.size, [&](Tile tile) {
        if (area.contains(tile) && std::any_of(viewers.begin(), viewers.end(), [&](const Viewer& viewer) {
                return plainly_sees(tiers, viewer, tile, options);
            })) {
            expected[tile] = 1;
            expected_words[{tile.x / 64, tile.y}] |= std::uint64_t{1} << (tile.x % 64);
        }
    });
    for (Workspace& workspace : every_backend()) {
        CAPTURE(tiers.size, viewers.size(), area, name_of(workspace.backend()));
        Strided<std::uint8_t> bytes{no_bytes};
        Strided<std::uint64_t> words{no_words};
        must(reveal(tiers, viewers, bytes.grid(), workspace, options, area));
        must(reveal(tiers, viewers, BitGrid{words.grid()}, workspace, options, area));
        CHECK(difference(bytes.grid(), expected.grid()) == same);
        CHECK(difference(words.grid(), expected_words.grid()) == same);
        CHECK((bytes.padding_is_intact() && words.padding_is_intact()));
    }
    return std::count(expected.cells().begin(), expected.cells().end(), 1);
}

/// Level 0, wide enough for any vector, with `raised` on `level`.
Map plain_with(Rect raised, std::uint8_t level) {
    Map map;
    map.size = {81, 41};
    map.level = must(Layer<std::uint8_t>::create(map.size));
    map.level.grid().window(raised).fill(level);
    return map;
}

std::vector<Viewer> random_army(Random& random, Size size, std::size_t count, std::int32_t longest_radius) {
    std::vector<Viewer> army(count);
    for (Viewer& viewer : army) {
        viewer = {random_tile(random, size), random.between(0, longest_radius), random.below(6) == 0};
    }
    return army;
}

constexpr Viewer scout{{20, 20}, 6 * sight_unit};

} // namespace

TEST_CASE("a radius of 6 sees 113 tiles of level ground") {
    CHECK(count_seen(plain_with({}, 0).tiers(), {scout}) == 113);
    CHECK(count_seen({.size = {81, 41}}, {scout}) == 113);
}

TEST_CASE("from the corner of a plateau two levels high it sees 184") {
    CHECK(count_seen(plain_with(Rect::at(scout.tile, {7, 7}), 2).tiers(), {scout}) == 184);
}

TEST_CASE("under a cliff two levels high it sees 91") {
    CHECK(count_seen(plain_with({23, 0, 81, 41}, 2).tiers(), {scout}) == 91);
}

TEST_CASE("a range below zero is not squared into sight") {
    const Map map = plain_with(Rect::at({21, 20}), 7);
    const Viewer viewer{{20, 20}, 2 * sight_unit};
    CHECK_FALSE(sees(map.tiers(), viewer, {21, 20}));
    CHECK(sees(map.tiers(), viewer, {22, 20}));
    CHECK(count_seen(map.tiers(), {viewer}) == 12);
}

TEST_CASE("a flyer sees the plain disc over any ground") {
    CHECK(count_seen(random_map(1, {81, 41}).tiers(), {{scout.tile, scout.radius_256ths, true}}) == 113);
}

TEST_CASE("the bias is set apart for up and down, and can be capped") {
    const SightOptions options{
        .bias_down_256ths = 128, .bias_up_256ths = 512, .max_gain_256ths = 300, .max_loss_256ths = 1000};
    CHECK(sight_range(scout, 2, options) == 1536 + 256);
    CHECK(sight_range(scout, 3, options) == 1536 + 300);
    CHECK(sight_range(scout, -1, options) == 1536 - 512);
    CHECK(sight_range(scout, -2, options) == 1536 - 1000);
    CHECK(count_seen(plain_with(Rect::at(scout.tile, {7, 7}), 2).tiers(), {scout}, {.bias_down_256ths = 0}) == 113);
    CHECK(count_seen(plain_with({23, 0, 81, 41}, 2).tiers(), {scout}, {.max_loss_256ths = 0}) == 113);
}

TEST_CASE("an army sees what the plain loop sees, on narrow, odd and strided maps") {
    Random random{2};
    for (const Size size : awkward_sizes()) {
        const Map map = random_map(size.area(), size);
        for (const std::int32_t radius : {3, 12, 45}) {
            count_seen(StridedTiers{map.tiers()}.tiers(),
                       random_army(random, size, radius == 3 ? 9 : 2, radius * sight_unit));
        }
    }
    count_seen(maze(3, {129, 65}).tiers(), random_army(random, {129, 65}, 12, 9 * sight_unit));
}

TEST_CASE("sight is exact among all 256 levels, at any bias, cap and area") {
    Random random{3};
    Map map = random_map(3, {150, 24});
    for (int round = 0; round < 60; ++round) {
        const std::int32_t lowest = round % 3 == 0 ? 250 : 0;
        for (std::uint8_t& level : map.level.cells()) {
            level = static_cast<std::uint8_t>(random.between(lowest, 255));
        }
        const auto setting = [&](std::int32_t most) {
            return random.below(4) == 0 ? max_sight * random.below(2) : random.below(most);
        };
        const SightOptions options{setting(40), setting(round % 2 == 0 ? 20 : 600), random.below(4000), setting(3000)};
        const Rect area = round % 4 == 0 ? Rect::at({random.below(60), 2}, {random.between(1, 90), 20}) : everywhere;
        count_seen(map.tiers(), random_army(random, map.size, 3, 14 * sight_unit), options, area);
    }
}

TEST_CASE("every unit of an army may have a radius of its own, however long") {
    Random random{4};
    const Map map = random_map(4, {300, 40});
    CHECK(count_seen(map.tiers(), random_army(random, map.size, 300, 2 * sight_unit)) < 9000);
    for (const std::int32_t tiles : {100, 127, 128}) {
        count_seen(map.tiers(), {{{0, 0}, tiles * sight_unit, true},
                                 {{1, 39}, tiles * sight_unit - 1, true},
                                 {{299, 5}, (tiles - 3) * sight_unit}});
    }
    CHECK(count_seen(map.tiers(), {{{0, 0}, max_sight}}, {.bias_down_256ths = max_sight}) == 300 * 40);
}

TEST_CASE("a large army sees the same on a highland as the plain loop") {
    Random random{5};
    for (const std::int32_t lowest : {2, 200, 252}) {
        Map map = random_map(5, {101, 40});
        for (std::uint8_t& level : map.level.cells()) {
            level = static_cast<std::uint8_t>(level + lowest);
        }
        map.level[{100, 39}] = static_cast<std::uint8_t>(lowest - 2);
        CHECK(count_seen(map.tiers(), random_army(random, map.size, 40, 3 * sight_unit), {.bias_down_256ths = 700}) <
              101 * 40);
    }
}

TEST_CASE("from a highland, far pits and lowlands are seen as the plain loop sees them") {
    Random random{6};
    for (std::int32_t trial = 0; trial < 12; ++trial) {
        Map map = random_map(6, {170, 70});
        const std::int32_t lift = trial % 3 == 0 ? 40 : (trial % 3 == 1 ? 127 : 250);
        for (std::uint8_t& level : map.level.cells()) {
            level = static_cast<std::uint8_t>(level + lift);
        }
        for (std::int32_t i = 0; i < 1 + trial * trial / 4; ++i) {
            const std::int32_t side = i % 8 == 7 ? 12 : 1;
            map.level.grid()
                .window(Rect::at(random_tile(random, map.size), {side, side}))
                .fill(static_cast<std::uint8_t>(i == 0 ? 0 : random.below(256)));
        }
        const SightOptions options{.bias_down_256ths = trial < 6 ? 256 : random.between(10, 150),
                                   .bias_up_256ths = trial % 2 * 256};
        count_seen(map.tiers(), random_army(random, map.size, trial % 4 == 3 ? 25 : 3, 8 * sight_unit), options,
                   trial % 5 == 4 ? Rect{37, 9, 150, 61} : everywhere);
    }
}

TEST_CASE("a crowd on a highland sees the pits in its range, few or many, shallow or deep") {
    Random random{7};
    for (const std::int32_t pits : {1, 3, 9}) {
        Map map = random_map(7, {300, 34});
        for (std::uint8_t& level : map.level.cells()) {
            level = static_cast<std::uint8_t>(level + 90);
        }
        for (std::int32_t i = 0; i < pits; ++i) {
            map.level[random_tile(random, map.size)] = static_cast<std::uint8_t>(i % 3 * 40);
        }
        count_seen(map.tiers(), random_army(random, map.size, 24, pits * 2 * sight_unit));
    }
}

TEST_CASE("two viewers far apart on a highland each see the pit in their own range") {
    Layer<std::uint8_t> level = must(Layer<std::uint8_t>::create({600, 40}, 50));
    level[{60, 3}] = level[{300, 3}] = level[{530, 3}] = 0;
    CHECK(count_seen({level.size(), level}, {{{10, 20}, 6 * sight_unit}, {{580, 20}, 6 * sight_unit}}) == 2 * 114);
}

TEST_CASE("a viewer off the map sees nothing") {
    CHECK(count_seen({.size = {70, 9}}, {{{-1, 4}, 999}, {{3, 9}, 999}}) == 0);
    CHECK_FALSE(sees({.size = {70, 9}}, {{INT32_MIN, INT32_MAX}, max_sight}, {0, 0}));
    CHECK_FALSE(sees({.size = {70, 9}}, {{0, 0}, max_sight}, {-1, 0}));
}

TEST_CASE("revealing one unit adds to what is seen, and allocates nothing in a reserved workspace") {
    const Tiers flat{.size = {81, 41}};
    Layer<std::uint64_t> words = must(Layer<std::uint64_t>::create(bit_words(flat.size)));
    Layer<std::uint8_t> bytes = must(Layer<std::uint8_t>::create(flat.size, 7));
    const BitGrid visible{words};
    visible.set({80, 40});
    CountingAllocator counter;
    Workspace workspace{counter.hook()};
    must(workspace.reserve(reveal_scratch_bytes()));
    must(reveal(flat, scout, visible, workspace));
    must(reveal(flat, scout, bytes, workspace));
    CHECK(counter.allocations == 1);
    CHECK((visible.test({26, 20}) && visible.test({80, 40})));
    CHECK_FALSE((visible.test({27, 20}) || visible.test({-1, 20})));
    CHECK((bytes[{26, 20}] == 1 && bytes[{27, 20}] == 7));
}

TEST_CASE("a bad radius, bias or grid is an error, and reveals nothing") {
    const Tiers flat{.size = {81, 41}};
    Layer<std::uint8_t> bytes = must(Layer<std::uint8_t>::create(flat.size));
    const Viewer army[]{scout, {{0, 0}, -1}};
    Workspace workspace;
    CHECK(fails(reveal(flat, army, bytes, workspace), ErrorCode::invalid_argument, "viewer 1: radius_256ths is -1"));
    CHECK(fails(reveal(flat, scout, bytes, workspace, {.bias_up_256ths = -5}), ErrorCode::invalid_argument,
                "bias_up_256ths is -5"));
    CHECK(fails(reveal(flat, scout, BitGrid{}, workspace), ErrorCode::size_mismatch, "must be 2 x 41"));
    CHECK(bytes[scout.tile] == 0);
}

} // namespace elevation::test
