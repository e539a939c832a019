#include <elevation/city/sites.hpp>

#include "support/maps.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

namespace elevation::test {
namespace {

constexpr std::array<Point2, 4> house = rectangular_outline(12, 8);
constexpr std::array<Point2, 6> ell{{{-6, -5}, {9, -5}, {9, 0}, {0, 0}, {0, 8}, {-6, 8}}};

Map lot_of(Size tiles, double cell_size, const std::function<double(double, double)>& height_at_metres) {
    Map map;
    map.size = tiles;
    map.cell_size = cell_size;
    must(map.add_layers({.smooth = true, .blocked = true}));
    for (Corner at{}; at.y <= tiles.height; ++at.y) {
        for (at.x = 0; at.x <= tiles.width; ++at.x) {
            map.smooth[at] = static_cast<float>(height_at_metres(at.x * cell_size, at.y * cell_size));
        }
    }
    return map;
}

double level_lot(double /*x*/, double /*y*/) { return 50; }
double tilted_lot(double x, double /*y*/) { return 50 + 0.1 * x; }

bool is_within(double actual, double expected, double share) {
    UNSCOPED_INFO(actual << " against " << expected);
    return std::abs(actual - expected) <= share * std::abs(expected) + 1e-9;
}

bool is_inside(std::span<const Point2> outline, Point2 point) {
    bool inside = false;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Point2 a = outline[i];
        const Point2 b = outline[(i + 1) % outline.size()];
        inside ^= (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
    }
    return inside;
}

/// Tries every node in order of distance, from the south-west among equals.
std::optional<Point2> nearest_by_trial(const SiteInputs& inputs, const BuildingDesign& building, Point2 point,
                                       const SiteSearchOptions& search, Workspace& workspace) {
    const double spacing = search.grid_spacing.value_or(inputs.cell_size) / inputs.cell_size;
    const double tolerance = search.tolerance / inputs.cell_size;
    std::set<std::array<double, 3>> nodes;
    for (std::int32_t j = -8; j < 40; ++j) {
        for (std::int32_t i = -8; i < 40; ++i) {
            const Point2 at{search.grid_origin.x + i * spacing, search.grid_origin.y + j * spacing};
            const double square = (at.x - point.x) * (at.x - point.x) + (at.y - point.y) * (at.y - point.y);
            if (square <= tolerance * tolerance) {
                nodes.insert({square, at.y, at.x});
            }
        }
    }
    for (const auto& [square, y, x] : nodes) {
        if (plan_site(inputs, building, {x, y}, workspace, search.site)) {
            return Point2{x, y};
        }
    }
    return {};
}

} // namespace

TEST_CASE("the site that is found is the nearest of all that can be planned") {
    Workspace workspace;
    std::int32_t found = 0;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        Random random{seed};
        const double relief = random.below(3) * 0.3;
        Map map = lot_of({20, 16}, 8, [&](double x, double y) { return relief * std::sin(x / 9) * std::cos(y / 14); });
        CornerLayer<float> rating = must(CornerLayer<float>::create(map.size.corners(), 1));
        for (std::int32_t left = random.below(30); left > 0; --left) {
            map.blocked[{random.below(20), random.below(16)}] = blocked_by::obstacle;
            rating[{random.below(21), random.below(17)}] = left % 3 == 0 ? 0.0F : 0.4F;
        }
        map.smooth[{random.below(21), random.below(17)}] = missing_height;
        SiteInputs inputs = SiteInputs::of(map);
        inputs.buildability = rating;
        const BuildingDesign building{.outline = seed % 2 == 0 ? std::span<const Point2>{house} : ell,
                                      .bearing = 30.0 * random.below(12)};
        // Whole and half tiles make ties.
        const Point2 point{random.below(56) / 2.0 - 4, random.below(48) / 2.0 - 4};
        const SiteSearchOptions search{
            .tolerance = 8.0 * random.below(14),
            .grid_spacing = seed % 3 == 0 ? 8 : 6,
            .grid_origin = {0.5 * random.below(4), 0.5 * random.below(2)},
            .site = {.least_buildability = seed % 4 == 0 ? 0.5 : 0, .max_step = 0.4, .max_reach = 3}};
        const std::optional<SitePlan> site = must(find_site(inputs, building, point, workspace, search));
        const std::optional<Point2> expected = nearest_by_trial(inputs, building, point, search, workspace);
        REQUIRE(site.has_value() == expected.has_value());
        if (!site) {
            continue;
        }
        ++found;
        CHECK(site->at == *expected);
        for (std::int32_t i = 0; i < 200; ++i) {
            const Point2 probe{site->at.x + random.below(3000) / 997.0 - 1.5001,
                               site->at.y + random.below(3000) / 997.0 - 1.5001};
            REQUIRE((!is_inside(site->outline, probe) || std::ranges::count(site->tiles, tile_at(probe)) == 1));
        }
        CHECK(std::ranges::none_of(site->tiles, [&](Tile tile) { return map.blocked[tile] != 0; }));
        EditableGround ground = EditableGround::of(map);
        ground.locked = map.blocked;
        must(build_site(*site, ground));
    }
    CHECK((found > 20 && found < 60));
}

TEST_CASE("a search takes memory by the building, and not by the map") {
    const CornerLayer<float> plain = must(CornerLayer<float>::create({1500, 1500}));
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    const std::optional<SitePlan> site =
        must(find_site({.heights = plain, .cell_size = 8}, {house}, {900.3, -50}, workspace, {.tolerance = 1e6}));
    REQUIRE(site);
    CHECK(site->at == Point2{900, 1});
    CHECK(memory.peak_bytes < 300'000);
}

TEST_CASE("a building takes the tiles that it covers, of one level, and says why it cannot stand") {
    Workspace workspace;
    Map map = lot_of({12, 12}, 4, level_lot);
    must(map.add_layers({.level = true, .ramp = true, .holes = true, .unbuildable = true}));
    const auto plan = [&](Point2 at, double bearing = 0) {
        return plan_site(SiteInputs::of(map), {.outline = house, .bearing = bearing}, at, workspace);
    };
    CHECK(must(plan({1.5, 1})).tiles.size() == 6);
    CHECK(must(plan({1, 1.5}, 90)).tiles.size() == 6);
    CHECK(must(plan({2, 1.5})).tiles.size() == 12);
    CHECK(must(plan({6, 6}, 90)).outline[2].y < 5); // The north-east corner has turned to the south-east.
    CHECK(fails(plan({1.4, 1}), ErrorCode::impossible, "off the map"));
    const std::array<std::pair<Layer<std::uint8_t>*, const char*>, 5> faults{{{&map.level, "another level"},
                                                                              {&map.ramp, "ramp"},
                                                                              {&map.holes, "hole"},
                                                                              {&map.blocked, "blocked"},
                                                                              {&map.unbuildable, "unbuildable"}}};
    for (const auto& [layer, words] : faults) {
        (*layer)[{3, 1}] = 1;
        CHECK(plan({1.5, 1}).ok());
        CHECK(fails(plan({1.6, 1}), ErrorCode::impossible, words));
        (*layer)[{3, 1}] = 0;
    }
    map.smooth[{6, 6}] = 60;
    CHECK(fails(plan({6, 6}), ErrorCode::impossible, "max_step is 3"));
}

TEST_CASE("on a slope the earth is that of two wedges, whatever the cells and wherever it falls among them") {
    Workspace workspace;
    // Half the pad is cut, to 0.6 m. Its back slope runs out at 100% - 10%, and its two sides taper.
    const double cut = 8 * 6 * 0.6 / 2 + 8 * 0.6 * 0.6 / 0.9 / 2 + 2 * (6 * 0.6 * 0.6 / 6);
    const double fill = 8 * 6 * 0.6 / 2 + 8 * 0.6 * 0.6 / 0.4 / 2 + 2 * (6 * 0.6 * 0.6 / 0.5 / 6);
    for (const double cell_size : {1, 8, 30}) {
        const Map map = lot_of({40, 40}, cell_size, tilted_lot);
        for (const double x : {20.0, 20.5}) {
            const SitePlan plan =
                must(plan_site(SiteInputs::of(map), {house}, {x, 20.2}, workspace, {.footing_depth = 0}));
            CHECK(is_within(plan.floor, tilted_lot(x * cell_size, 0), 1e-6));
            CHECK(is_within(plan.floor - plan.lowest, 0.6, 1e-3));
            CHECK(is_within(plan.bill.cut, cut, 0.04));
            CHECK(is_within(plan.bill.fill, fill, 0.04));
            CHECK((cell_size > 1 || is_within(plan.grading.bill.cut, cut, 0.12)));
        }
    }
    const Map steep = lot_of({40, 40}, 4, [](double x, double) { return 0.48 * x; });
    CHECK(fails(plan_site(SiteInputs::of(steep), {house}, {20, 20}, workspace), ErrorCode::impossible, "max_reach"));
}

TEST_CASE("footings widen on weak or wet soil, piles go down to rock, and a wet basement is sealed") {
    Workspace workspace;
    const Map map = lot_of({20, 20}, 4, level_lot);
    CornerLayer<float> table = must(CornerLayer<float>::create(map.size.corners(), 10));
    SiteInputs inputs = SiteInputs::of(map);
    inputs.water_table = table;
    const auto bill = [&](double load, double basement = 0) {
        return must(plan_site(inputs, {.outline = house, .load = load, .basement = basement}, {10, 10}, workspace))
            .bill;
    };
    const double footing = 96 * 30 / 100.0;
    CHECK(is_within(bill(30).footing_area, footing, 1e-9));
    CHECK(is_within(bill(30).cost, footing * (150 + 0.8 * (8 + 10)), 1e-9));
    CHECK(is_within(bill(200).pile_length, 96 * 200 / 500.0 * 20, 1e-9));

    const Underground underground = must(Underground::create(map.smooth, map.cell_size));
    inputs.underground = &underground;
    CHECK(is_within(bill(200).pile_length, 96 * 200 / 500.0 * (4 - 0.8 + 1), 1e-9));
    CHECK(is_within(bill(30).dug[DigMaterial::topsoil], footing * 0.5, 1e-9));
    CHECK(bill(200, 4).pile_length == 0); // A basement reaches the rock.

    table.grid().fill(0.5F);
    CHECK(is_within(bill(30).footing_area, 2 * footing, 1e-9));
    const SiteBill wet = bill(30, 2);
    CHECK(is_within(wet.wet_area, 96 + 40 * 1.5, 1e-9));
    CHECK(is_within(wet.wet_cut, 96 * 1.5 + wet.footing_area * 0.8, 1e-9));
    CHECK(is_within(wet.cost, 96 * 0.5 * 5 + wet.wet_cut * (8 + 25) + wet.cut * 10 + wet.footing_area * 150 + 156 * 60,
                    1e-9));
}

TEST_CASE("building is one stroke, which takes the tiles and which undo takes back") {
    Workspace workspace;
    Map map = lot_of({30, 30}, 2, tilted_lot);
    const Map before = must(map.clone());
    const EditableGround ground = EditableGround::of(map);
    History history = must(History::create());
    const SitePlan plan = *must(find_site(SiteInputs::of(map), {house}, {15, 15}, workspace));
    const Rect changed = must(build_site(plan, ground, &history));
    CHECK((changed.contains({12, 13}) && history.undo_count() == 1));
    CHECK((map.smooth[{13, 15}] == plan.floor && map.blocked[{13, 15}] == blocked_by::obstacle));
    CHECK(fails(build_site(plan, ground, &history), ErrorCode::invalid_argument, "has changed"));

    const SitePlan next = *must(find_site(SiteInputs::of(map), {house}, {15, 15}, workspace));
    must(build_site(next, ground, &history));
    for (const Tile tile : plan.tiles) {
        REQUIRE((map.smooth[{tile.x, tile.y}] == plan.floor && map.smooth[{tile.x + 1, tile.y + 1}] == plan.floor));
    }
    must(history.undo(ground));
    must(history.undo(ground));
    CHECK(std::ranges::equal(map.smooth.cells(), before.smooth.cells()));
    CHECK(std::ranges::equal(map.blocked.cells(), before.blocked.cells()));

    map.blocked[{15, 15}] = blocked_by::obstacle;
    CHECK(fails(build_site(plan, ground, &history), ErrorCode::impossible, "taken"));
    CHECK(fails(build_site(plan, {.heights = map.smooth}), ErrorCode::size_mismatch, "blocked is absent"));
    CHECK(std::ranges::equal(map.smooth.cells(), before.smooth.cells()));
}

TEST_CASE("heights at the middles of tiles take a building up to the very edge") {
    Workspace workspace;
    Layer<float> heights = must(Layer<float>::create({10, 10}, 7));
    heights[{1, 1}] = 8;
    const SitePlan plan =
        *must(find_site({.heights = heights, .cell_size = 2}, {.outline = house, .blocks = 0}, {-3, -3}, workspace));
    CHECK((plan.at == Point2{3, 2} && plan.tiles.size() == 24));
    CHECK(is_within(plan.floor, 7 + 1 / 24.0, 1e-3));
    must(build_site(plan, {.heights = heights}));
    CHECK((heights[{1, 1}] == plan.floor && heights[{5, 3}] == plan.floor));
}

TEST_CASE("a foundation keeps clear of a sewer, and its basement is dug and undone") {
    Workspace workspace;
    Map map = lot_of({30, 30}, 2, [](double x, double) { return 50 + 0.02 * x; });
    const EditableGround ground = EditableGround::of(map);
    Underground underground = must(Underground::create(map.smooth, map.cell_size));
    const std::array<Point3, 2> path{{{15.25, 1, -3}, {15.25, 29, -3}}};
    const DigPassage sewer{.path = path, .height = 0.5, .holds = {DigMaterial::sewer, 7}, .follows_ground = true};
    must(apply_dig(must(plan_passage(underground, map.smooth, sewer)), underground, ground));
    const std::uint64_t hash = underground.hash();
    const Map before = must(map.clone());
    SiteInputs inputs = SiteInputs::of(map);
    inputs.underground = &underground;

    CHECK(plan_site(inputs, {house}, {15, 15}, workspace).ok());
    CHECK(fails(plan_site(inputs, {.outline = house, .load = 200}, {15, 15}, workspace), ErrorCode::impossible,
                "sewer 7 is in the way"));
    const SitePlan plan = *must(find_site(inputs, {.outline = house, .basement = 2.5}, {15, 15}, workspace));
    CHECK(plan.at == Point2{12, 15});

    DigHistory history = must(DigHistory::create());
    CHECK(fails(build_site(plan, ground), ErrorCode::invalid_argument, "underground"));
    must(build_site(plan, underground, ground, &history));
    CHECK(underground.borehole(map.smooth, plan.at).at(plan.floor - 2).material == DigMaterial::air);
    CHECK((history.undo_count() == 1 && map.blocked[{12, 15}] == blocked_by::obstacle));
    must(history.undo(underground, ground));
    CHECK(underground.hash() == hash);
    CHECK(std::ranges::equal(map.smooth.cells(), before.smooth.cells()));
    CHECK(std::ranges::equal(map.blocked.cells(), before.blocked.cells()));
}

TEST_CASE("a bad building, search or allocator gets an error that names it") {
    Workspace workspace;
    const Map map = lot_of({20, 20}, 4, tilted_lot);
    const SiteInputs inputs = SiteInputs::of(map);
    const auto refuses = [&](const BuildingDesign& building, const SiteSearchOptions& search, std::string_view words) {
        return fails(find_site(inputs, building, {9, 9}, workspace, search), ErrorCode::invalid_argument, words);
    };
    constexpr std::array<Point2, 4> bow_tie{{{0, 0}, {9, 9}, {9, 0}, {0, 9}}};
    CHECK(refuses({}, {}, "3 or more points"));
    CHECK(refuses({bow_tie}, {}, "cross"));
    CHECK(refuses({.outline = house, .load = 0}, {}, "load is 0"));
    CHECK(refuses({house}, {.tolerance = -1}, "tolerance is -1"));
    CHECK(refuses({house}, {.grid_spacing = 0}, "grid_spacing is 0"));
    CHECK(refuses({house}, {.site = {.prices = {.pile = -1}}}, "prices.pile"));
    CHECK(fails(find_site(inputs, {house}, {9, 9}, workspace, {.grid_spacing = 1e-4}), ErrorCode::too_large, "nodes"));
    CHECK(fails(plan_site({.heights = map.smooth}, {house}, {9, 9}, workspace), ErrorCode::invalid_argument,
                "cell_size"));
    CHECK(!must(find_site(inputs, {rectangular_outline(500, 5)}, {9, 9}, workspace)));

    for (std::size_t allowed = 0;; ++allowed) {
        CountingAllocator memory{.refuse_after = allowed};
        Workspace tight{memory.hook()};
        const Result<std::optional<SitePlan>> site =
            find_site(inputs, {house}, {9, 9}, tight, {.site = {.max_reach = 3}});
        if (site.ok()) {
            CHECK(site->has_value());
            break;
        }
        REQUIRE(site.error().code() == ErrorCode::out_of_memory);
    }
}

} // namespace elevation::test
