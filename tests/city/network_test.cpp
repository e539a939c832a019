#include <elevation/formats/chunks.hpp>
#include <elevation/io.hpp>

#include "support/files.hpp"
#include "support/maps.hpp"
#include "towns.hpp"

namespace elevation::test {
namespace {

double level_land(double, double) { return 100; }
double rolling_land(double x, double y) { return 100 + 9 * std::sin(x / 7) + 7 * std::cos(y / 6 + x / 17) + 0.2 * y; }

/// Builds roads between random points, some from earlier roads, and returns how many were possible.
std::int32_t build_at_random(Town& town, std::uint64_t seed, std::int32_t count) {
    Random random{seed};
    const auto place = [&](std::int32_t side) { return 1 + random.between(0, 100 * (side - 2)) / 100.0; };
    for (std::int32_t i = 0; i < count; ++i) {
        Centreline line(static_cast<std::size_t>(random.between(2, 3)));
        for (Point2& point : line) {
            point = {place(town.map.size.width), place(town.map.size.height)};
        }
        if (i % 3 == 2 && !town.roads.roads().empty()) {
            line[0] = town.roads.stations_of(0)[town.roads.stations_of(0).size() / 3].at;
        }
        const Result<RoadPlan> plan = town.plan(RoadClass{static_cast<std::uint8_t>(random.between(0, 5))}, line);
        if (plan) {
            CHECK(most_moved(*plan, town.map.cell_size, 2).first < RoadOptions{}.max_fill + 1e-3);
            must(town.roads.build(*plan, town.ground, &town.history));
        } else {
            CHECK(fails(plan, ErrorCode::impossible, ": at ("));
        }
    }
    return static_cast<std::int32_t>(town.roads.roads().size());
}

void undo_all(Town& town) {
    while (town.history.undo_count() > 0) {
        must(town.roads.undo(town.ground, town.history));
    }
}

} // namespace

TEST_CASE("a road goes through its pins, on curves, and an embankment is billed as the prism that it is") {
    Town town{{80, 20}, 10, level_land};
    const Centreline line{{5, 10}, {75, 10}};
    const std::vector<RoadPin> hump{{{30.3, 12}, 111}, {{55, 10}, 96}};
    const RoadPlan plan = town.build({.centreline = line, .pins = hump}, {.bridges = false, .tunnels = false});
    const auto height_at = [&](double x) {
        return std::ranges::find_if(plan.stations, [&](const RoadStation& s) { return std::abs(s.at.x - x) < 1e-9; })
            ->height;
    };
    CHECK((height_at(5) == 100 && height_at(30.3) == 111 && height_at(55) == 96 && height_at(75) == 100));
    CHECK(keeps_its_promises(town));

    must(town.roads.undo(town.ground, town.history));
    std::vector<RoadPin> bank;
    for (std::int32_t x = 5; x <= 75; ++x) {
        bank.push_back({{1.0 * x, 10}, 104});
    }
    const RoadBill bill = town.build({.centreline = line, .pins = bank}).road.bill;
    CHECK(std::abs(bill.fill / (700 * 4 * (8 + 8)) - 1) < 0.02);
    CHECK(std::abs(bill.cost - (700 * 8 * 60 + bill.fill * (6 + 10))) < 1e-3);
}

TEST_CASE("a road that crosses another meets it or clears it, and never bends it") {
    for (const double cell : {2.0, 16.0}) {
        const double scale = 16 / cell;
        const auto side = static_cast<std::int32_t>(30 * scale);
        Town town{{side, side}, cell, [&](double x, double y) { return (0.8 * x + 1.1 * y) / scale; }};
        const Centreline main{{scale, 14.2 * scale}, {29 * scale, 15.1 * scale}};
        const Centreline across{{13 * scale, scale}, {16.4 * scale, 29 * scale}};
        town.build(RoadClass::highway, main);
        const Buffer<Station> before = must(ground_profile(town.map.smooth, cell, main));
        for (const RoadCrossingRule rule : {RoadCrossingRule::usual, RoadCrossingRule::pass}) {
            const RoadPlan plan = town.build({.kind = RoadClass::alley, .centreline = across, .crossings = rule});
            REQUIRE(plan.crossings.size() == 1);
            CHECK(plan.crossings[0].is_junction() == (rule == RoadCrossingRule::usual));
            CHECK(plan.structures.size() == (rule == RoadCrossingRule::usual ? 0 : 1));
            const auto is_as_it_was = [&](const Station& a, const Station& b) {
                return std::abs(a.height - b.height) < cell / 100;
            };
            CHECK(std::ranges::equal(must(ground_profile(town.map.smooth, cell, main)), before, is_as_it_was));
            CHECK(keeps_its_promises(town));
            must(town.roads.undo(town.ground, town.history));
        }
    }
}

TEST_CASE("a freeway is passed over or under, and joined by a road that ends on it") {
    Town town{{50, 50}, 12, level_land};
    town.build(RoadClass::freeway, {{2, 25}, {48, 25}});
    CHECK(std::abs(town.build(RoadClass::local, {{10, 2}, {12, 48}}).crossings[0].rise) > 6.499);
    CHECK(town.build(RoadClass::local, {{30, 2}, {30, 25}}).crossings[0].is_junction());
    CHECK(town.build(RoadClass::local, {{20, 30}, {45, 40}, {35, 47}, {35, 30}}).crossings[0].other_road == 3);
    CHECK(keeps_its_promises(town));
}

TEST_CASE("locked ground is followed or spanned, and never moved") {
    Town town{{60, 30}, 10, [](double x, double) { return 100 - 6 * bump(x, 30, 3); }};
    Layer<std::uint8_t> locked = must(Layer<std::uint8_t>::create(town.map.size));
    locked.grid().window({27, 0, 33, 30}).fill(1);
    town.ground.surface.locked = locked;
    const float valley = town.map.smooth[{30, 15}];
    CHECK(fails(town.plan(RoadClass::highway, {{2, 15}, {58, 15}}, {.bridges = false, .tunnels = false}),
                ErrorCode::impossible, "locked ground"));
    const RoadPlan plan = town.build(RoadClass::highway, {{2, 15}, {58, 15}});
    CHECK((plan.structures.size() == 1 && plan.piers.empty() && town.map.smooth[{30, 15}] == valley));
    CHECK(town.build(RoadClass::local, {{30, 20}, {30, 28}}).structures.empty());

    // With a road locked, another still joins it at its own height.
    locked.grid().window({0, 14, 60, 16}).fill(1);
    CHECK(town.build(RoadClass::local, {{10, 2}, {10, 28}}).crossings[0].is_junction());
    CHECK(keeps_its_promises(town));
}

TEST_CASE("a road's bill and bed do not depend on how it falls between the samples") {
    for (const RoadClass kind : {RoadClass::alley, RoadClass::freeway}) {
        std::vector<double> costs;
        for (const double y : {8.0, 8.25, 8.5}) {
            Town town{{60, 17}, 30, [&](double x, double north) { return 14 * std::sin(x / 2.5) + 3 * (north - y); }};
            const RoadPlan plan = town.build(kind, {{2, y}, {58, y}});
            CHECK((plan.road.bill.cut > 1000 && keeps_its_promises(town)));
            costs.push_back(plan.road.bill.cost);
        }
        CHECK(std::ranges::max(costs) < 1.001 * std::ranges::min(costs));
    }
}

TEST_CASE("an impossible road is named with the place and the limit, and nothing changes") {
    Town town{{40, 40}, 10, [](double x, double) { return x; }};
    town.build(RoadClass::local, {{2, 5}, {38, 5}});
    const std::vector<std::byte> before = town.bytes();
    CHECK(fails(town.plan(RoadClass::freeway, {{2, 20}, {38, 20}}), ErrorCode::impossible,
                "road 1: at (38, 20), 360 m along, the ground at its end holds it at 38 m, and at (2, 20), 0 m along, "
                "the ground at its start at 2 m: a grade of 10%, over its limit of 6%"));
    const Centreline line{{20, 10}, {20, 38}};
    const auto pinned = [&](const std::vector<RoadPin>& pins) {
        return town.roads.plan(town.ground, {.centreline = line, .pins = pins}, town.workspace);
    };
    CHECK(fails(pinned({{{20, 12}, 30}}), ErrorCode::impossible, "its pin holds it at 30 m"));
    CHECK(fails(pinned({{{20, 23}, 20}, {{20, 24}, 21.1}, {{20, 25}, 20}}), ErrorCode::impossible,
                "curve_radius of 400 m"));
    CHECK(fails(pinned({{{20, 23}, 900}}), ErrorCode::impossible, "pinned height of 900 m"));
    CHECK(fails(pinned({{{20, 23}, 20}, {{21, 23}, 21}}), ErrorCode::invalid_argument, "two pins"));
    CHECK(fails(pinned({{{20, 23}, missing_height}}), ErrorCode::invalid_argument, "a pin's height is nan"));
    CHECK(fails(town.plan(RoadClass::local, {{2, 20}, {41, 20}}), ErrorCode::invalid_argument, "road 1: point 1"));
    CHECK(fails(town.plan(RoadClass::local, {{2, 20}, {2, 20}}), ErrorCode::invalid_argument, "no length"));
    CHECK(fails(town.plan(RoadClass{9}, line), ErrorCode::invalid_argument, "kind is 9"));
    CHECK(fails(town.plan(RoadClass::local, line, {.max_span = 0}), ErrorCode::invalid_argument, "max_span is 0"));
    CHECK(fails(RoadNetwork{}.plan(town.ground, {.centreline = line}, town.workspace), ErrorCode::invalid_argument,
                "RoadNetwork"));
    CHECK(town.bytes() == before);

    // Exactly at its limit is possible.
    CHECK(town.plan(RoadClass::collector, {{2, 20}, {38, 20}}).ok());
}

TEST_CASE("a stale plan, a full history or a refusing allocator builds nothing") {
    Town town{{60, 60}, 8, rolling_land};
    town.drain();
    const Centreline line{{3, 30}, {57, 34}};
    const RoadPlan plan = must(town.plan(RoadClass::highway, line));
    const std::vector<std::byte> before = town.bytes();
    DigHistory tiny = must(DigHistory::create(4096));
    CHECK(fails(town.roads.build(plan, town.ground, &tiny), ErrorCode::too_large, ""));
    town.map.smooth[{30, 32}] += 1;
    CHECK(fails(town.roads.build(plan, town.ground), ErrorCode::invalid_argument, "ground has changed"));
    town.map.smooth[{30, 32}] = static_cast<float>(rolling_land(30, 32));
    CHECK(town.bytes() == before);
    town.build(RoadClass::alley, {{3, 3}, {20, 3}});
    CHECK(fails(town.roads.build(plan, town.ground), ErrorCode::invalid_argument, "network has changed"));

    for (std::size_t allowed = 0;; allowed += 1 + allowed / 8) {
        CountingAllocator memory{.refuse_after = allowed};
        Workspace workspace{memory.hook()};
        const Result<RoadPlan> made =
            town.roads.plan(town.ground, {RoadClass::alley, Centreline{{9, 1}, {9, 12}}}, workspace);
        if (made) {
            break;
        }
        REQUIRE(fails(made, ErrorCode::out_of_memory, "no memory"));
    }
}

TEST_CASE("planning takes the same memory on a small map and a large one") {
    std::vector<std::size_t> peaks;
    for (const std::int32_t side : {64, 400}) {
        const Town town{{side, side}, 8, rolling_land};
        CountingAllocator memory;
        Workspace workspace{memory.hook()};
        must(town.roads.plan(town.ground, {RoadClass::local, Centreline{{12, 12}, {50, 50}}}, workspace));
        peaks.push_back(memory.peak_bytes);
    }
    CHECK(peaks[0] == peaks[1]);
}

TEST_CASE("random roads keep their promises after all are built, are saved, and are undone to the last bit") {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        Town town{{48, 48}, 8.0 * static_cast<double>(seed), rolling_land};
        town.drain();
        const std::vector<std::byte> untouched = town.bytes();
        CHECK(build_at_random(town, seed, 6) >= 4);
        CHECK(keeps_its_promises(town));

        const std::vector<std::byte> built = town.bytes();
        const RoadNetwork loaded = must(load_roads(must(decode_elev(built))));
        CHECK((std::ranges::equal(loaded.roads(), town.roads.roads()) &&
               std::ranges::equal(loaded.stations_of(2), town.roads.stations_of(2)) &&
               std::ranges::equal(loaded.structures(), town.roads.structures()) &&
               std::ranges::equal(loaded.piers(), town.roads.piers()) &&
               std::ranges::equal(loaded.culverts(), town.roads.culverts()) &&
               std::ranges::equal(loaded.crossings(), town.roads.crossings())));
        undo_all(town);
        CHECK(town.bytes() == untouched);
        while (town.history.redo_count() > 0) {
            must(town.roads.redo(town.ground, town.history));
        }
        CHECK(town.bytes() == built);
    }
}

TEST_CASE("random roads across a gorge keep their promises") {
    for (std::uint64_t seed = 1; seed <= 2; ++seed) {
        Town town{{44, 24}, 10, [](double x, double y) { return 100 - 70 * bump(x + y / 4, 25, 4); }};
        CHECK(build_at_random(town, seed, 8) >= 3);
        CHECK((!town.roads.piers().empty() && keeps_its_promises(town)));
    }
}

TEST_CASE("random roads over real land keep their promises") {
    for (const auto& [name, cell] :
         {std::pair{"heightmaps/N44W072.hgt", 78.0}, std::pair{"heightmaps/srtm_colorado.asc", 81.0}}) {
        const Heightmap land = must(load_heightmap(real_data(name)));
        std::int32_t built = 0;
        for (std::int32_t seed = 0; seed < 2; ++seed) {
            Town town{{30, 30}, cell, [&](double x, double y) {
                          return land.heights[{static_cast<std::int32_t>(x) + 100 - 50 * seed,
                                               static_cast<std::int32_t>(y) + 90}];
                      }};
            town.drain();
            const std::vector<std::byte> untouched = town.bytes();
            built += build_at_random(town, static_cast<std::uint64_t>(seed), 6);
            CHECK(keeps_its_promises(town));
            undo_all(town);
            CHECK(town.bytes() == untouched);
        }
        CHECK(built >= 5);
    }
}

TEST_CASE("a saved network still loads, and a damaged one is refused") {
    Map map;
    map.size = {40, 12};
    CHECK(fails(load_roads(map), ErrorCode::not_found, "ROAD"));
    const std::vector<std::byte> saved = file_bytes(fixture("town.roads"));
    must(set_chunk(map, roads_tag, saved));
    const RoadNetwork roads = must(load_roads(map));
    REQUIRE((roads.roads().size() == 2 && roads.structures().size() == 2 && roads.piers().size() == 2 &&
             roads.culverts().size() == 1 && roads.crossings().size() == 1));
    const Road& highway = roads.roads()[0];
    CHECK((highway.kind == RoadClass::highway && highway.standard == RoadStandard{8, 14, 2000}));
    CHECK((highway.bill.tunnelled == 8190 && highway.bill.pavement_cost == 621'600));
    CHECK(roads.stations_of(0).back() == RoadStation{{39, 6}, 740, double{100.3F}, double{100.3F}, Roadway::ground});
    CHECK(roads.structures()[0] == RoadStructure{0, 15, 25, true, 1'869'420});
    const Pier& pier = roads.piers()[0];
    CHECK((pier.at.y == 6 && std::lround(pier.distance) == 503 && std::lround(pier.top - pier.foot) == 44));
    const Waterwork& pipe = roads.culverts()[0].pipe;
    CHECK((pipe.at == Tile{3, 8} && pipe.to == Tile{4, 8} && pipe.width_mm == 1200 && pipe.height_mm == 900));
    CHECK((roads.culverts()[0].cost == 9000 && roads.roads()[1].bill.culvert_cost == 9000));
    CHECK(roads.crossings()[0] == RoadCrossing{1, 6, 0, 3, 0});
    CHECK(fails(load_roads(map, {.max_bytes = 1000}), ErrorCode::too_large, "limit of 1000"));
    for (std::size_t length = 0; length < saved.size(); length += 37) {
        must(set_chunk(map, roads_tag, std::span{saved}.first(length)));
        CHECK(fails(load_roads(map), ErrorCode::corrupt, "cut short"));
    }
    for (std::size_t at = 0; at < saved.size(); at += 7) {
        std::vector<std::byte> damaged = saved;
        damaged[at] ^= std::byte{0x7F};
        must(set_chunk(map, roads_tag, damaged));
        if (const Result<RoadNetwork> loaded = load_roads(map)) {
            must(store_roads(map, *loaded));
            REQUIRE(std::ranges::equal(must(find_chunk(map, roads_tag)), damaged));
            REQUIRE(std::ranges::all_of(loaded->internal().graded, [](const GradedSample& sample) {
                return std::abs(sample.before) <= 2e5F && std::abs(sample.after) <= 2e5F;
            }));
        }
    }
}

} // namespace elevation::test
