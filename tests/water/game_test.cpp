#include <elevation/water/mesh.hpp>
#include <elevation/water/readings.hpp>
#include <elevation/water/rivers.hpp>
#include <elevation/water/wading.hpp>

#include "waters.hpp"

#include <cmath>
#include <set>

namespace elevation::test {
namespace {

struct WaterMesh {
    std::vector<Float3> positions;
    std::vector<Float3> normals;
    std::vector<std::uint32_t> indices;
};

WaterMesh mesh_of_water(const WaterSimulation& water, const WaterMeshOptions& options = {}) {
    Workspace workspace;
    const MeshSize size = must(water_mesh_size(water, workspace, options));
    WaterMesh mesh{std::vector<Float3>(size.vertices), std::vector<Float3>(size.vertices),
                   std::vector<std::uint32_t>(size.indices())};
    CHECK(must(write_water_mesh(water, {mesh.positions, mesh.normals, mesh.indices}, workspace, options)) == size);
    CHECK(workspace.capacity() <= water_mesh_scratch_bytes(water.size()));
    return mesh;
}

/// Seen from above, and positive where it is anticlockwise.
double area_of_water(const WaterMesh& mesh) {
    double area = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const Float3 a = mesh.positions.at(mesh.indices[i]);
        const Float3 b = mesh.positions.at(mesh.indices[i + 1]);
        const Float3 c = mesh.positions.at(mesh.indices[i + 2]);
        area += ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
    }
    return area;
}

WaterSimulation valley_river(std::int32_t litres) {
    Workspace workspace;
    WaterSimulation water = must(WaterSimulation::create(sloping_valley({60, 21})));
    must(water.add({.kind = WaterworkKind::inflow, .at = {0, 7}, .size = {1, 7}, .litres_per_second = litres}));
    must(water.settle(workspace, 1500));
    return water;
}

} // namespace

TEST_CASE("water slows a wader, stops it where it must swim, and leaves other blocking alone") {
    Map map = draw({"01234"});
    map.tier_height = 0.5F;
    WaterSimulation water = must(WaterSimulation::create(map, {.open = 0}));
    must(water.fill_to(1550));
    std::array<std::uint8_t, 5> blocked{blocked_by::obstacle, 0, 0, 0, blocked_by::water};
    std::array<std::uint8_t, 5> weights{1, 1, 1, 1, 1};
    const std::array<std::uint8_t, 5> ground{1, 1, 1, 6, 1};
    const WadingOptions options{.wade_bits = 0x10, .dry_weights = {ground.data(), map.size}};
    const auto update = [&] {
        return must(update_wading(water, {blocked.data(), map.size}, {weights.data(), map.size}, options));
    };
    CHECK(update() == Rect{0, 0, 5, 1});
    CHECK(blocked == std::array<std::uint8_t, 5>{0x16, 0x10, 0x10, 0, 0});
    CHECK(weights == std::array<std::uint8_t, 5>{8, 4, 2, 6, 1});
    CHECK(update().empty());
    must(water.fill_to(1850, {1, 0, 2, 1}));
    CHECK(update() == Rect{1, 0, 2, 1});
    CHECK(fails(update_wading(water, {}, {}, {.wade_mm = 2000}), ErrorCode::invalid_argument, "wade_mm is 2000"));
    CHECK(fails(update_wading(water, {blocked.data(), {4, 1}}, {}), ErrorCode::size_mismatch, "blocked"));
}

TEST_CASE("wading and the flow texture, kept up by rectangle, equal a rebuild") {
    Workspace workspace;
    WaterSimulation water = must(WaterSimulation::create(sloping_valley({60, 21})));
    must(water.add({.at = {20, 14}, .litres_per_second = 40'000}));
    const auto bytes = [] { return must(Layer<std::uint8_t>::create({59, 20})); };
    Layer<std::uint8_t> blocked = bytes();
    Layer<std::uint8_t> rebuilt = bytes();
    CornerLayer<FlowTexel> texture = must(CornerLayer<FlowTexel>::create(water.size()));
    CornerLayer<FlowTexel> redrawn = must(CornerLayer<FlowTexel>::create(water.size()));
    for (std::int32_t step = 0; step < 120; ++step) {
        const Rect moved = must(water.step(workspace));
        must(update_wading(water, blocked, {}, {.swift_mm_per_second = 900, .area = moved}));
        must(write_flow_texture(water, texture, {.area = moved}));
    }
    CHECK_FALSE(must(update_wading(water, rebuilt, {}, {.swift_mm_per_second = 900})).empty());
    CHECK(difference(blocked.grid(), rebuilt.grid()) == same);
    must(update_wading(water, rebuilt, {}, {.swift_mm_per_second = 9000}));
    CHECK(difference(blocked.grid(), rebuilt.grid()) != same);
    must(write_flow_texture(water, redrawn));
    CHECK(std::ranges::equal(texture.cells(), redrawn.cells()));
}

TEST_CASE("readings give metres, and a flow texture the same in bytes") {
    const WaterSimulation water = valley_river(60'000);
    const WaterReading middle = water_at(water, {30, 10});
    CHECK(middle.depth == static_cast<float>(metres_deep(water, {30, 10})));
    CHECK(std::abs(middle.east - std::pow(middle.depth, 2.0 / 3) * 0.1 / 0.035) < 0.15);
    CHECK(std::abs(water_at(water, {30, 12.5}).surface - middle.surface) < 0.01);
    CHECK(is_missing(water_at(water, {30, 19}).surface));
    CHECK(water_at(water, {-0.1, 10}).depth == 0);

    CornerLayer<float> surface = must(CornerLayer<float>::create(water.size()));
    CornerLayer<float> east = must(CornerLayer<float>::create(water.size()));
    must(write_water(water, {.surface = surface, .east = east}));
    CHECK(surface[{30, 10}] == middle.surface);
    CHECK(east[{30, 10}] == middle.east);

    CornerLayer<FlowTexel> texture = must(CornerLayer<FlowTexel>::create(water.size()));
    must(write_flow_texture(water, texture));
    CHECK(texture[{30, 10}].east == std::lround(128 + 127 * middle.east / 4));
    CHECK(texture[{30, 10}].north == 128);
    CHECK(texture[{30, 10}].depth == std::lround(255 * middle.depth / 4));
    CHECK(texture[{30, 19}] == FlowTexel{});
}

TEST_CASE("a lake's mesh is level, and runs on under its banks") {
    WaterSimulation water = must(WaterSimulation::create(draw({"00022", "00022", "22222"}), {.cell_size = 4}));
    must(water.fill_to(3000));
    const WaterMesh mesh = mesh_of_water(water);
    CHECK(area_of_water(mesh) == 3.5 * 2.5);
    CHECK(std::ranges::all_of(mesh.positions, [](Float3 at) { return at.z == 0.75F; }));
    CHECK(std::ranges::all_of(mesh.normals, [](Float3 normal) { return normal == Float3{0, 0, 1}; }));
    CHECK(area_of_water(mesh_of_water(water, {.frame = {.tile_size = 2, .clockwise_fronts = true}})) == -4 * 3.5 * 2.5);
    Workspace workspace;
    CHECK(fails(write_water_mesh(water, {}, workspace), ErrorCode::size_mismatch, "positions has room for 0"));
}

TEST_CASE("a river's mesh in chunks is the whole mesh") {
    const WaterSimulation water = valley_river(60'000);
    const auto corners_in = [&water](std::initializer_list<Rect> areas) {
        std::multiset<std::array<float, 5>> corners;
        for (const Rect area : areas) {
            const WaterMesh mesh = mesh_of_water(water, {.area = area});
            for (const std::uint32_t index : mesh.indices) {
                const Float3 at = mesh.positions[index];
                corners.insert({at.x, at.y, at.z, mesh.normals[index].x, mesh.normals[index].y});
            }
        }
        return corners;
    };
    CHECK(corners_in({everywhere}).size() > 6 * 59 * 4);
    CHECK(corners_in({everywhere}) == corners_in({{0, 0, 25, 20}, {25, 0, 59, 9}, {25, 9, 59, 20}}));
}

TEST_CASE("a wide river is one line, with its width and discharge") {
    Workspace workspace;
    const Rivers rivers = must(trace_rivers(valley_river(60'000), workspace));
    REQUIRE(rivers.rivers.size() == 1);
    const std::span<const RiverStation> stations = rivers.stations_of(rivers.rivers[0]);
    CHECK(stations.front().at.x < 2);
    CHECK(stations.back().at.x > 58);
    const RiverStation& middle = stations[stations.size() / 2];
    CHECK(std::abs(middle.at.y - 10) < 0.01);
    CHECK(std::abs(middle.width - 50) < 1);
    CHECK(std::abs(middle.discharge - 60) < 0.5);
    CHECK(must(trace_rivers(valley_river(500), workspace)).rivers.empty());
}

TEST_CASE("a slanting tributary ends on the river that it joins, and adds to it") {
    Workspace workspace;
    const Map map = heightmap_of({70, 40}, 10, [](std::int32_t x, std::int32_t y) {
        const double branch = y > 8 ? 0.7 * std::abs(x + y - 48) + 0.05 * (y - 8) : 99;
        return 0.1 * (70 - x) + 0.5 * std::min<double>(std::abs(y - 8), branch);
    });
    WaterSimulation water = must(WaterSimulation::create(map, {.open = water_exit::east}));
    must(water.add({.at = {4, 8}, .litres_per_second = 20'000}));
    must(water.add({.at = {14, 34}, .litres_per_second = 6000}));
    must(water.settle(workspace, 2500));
    const Rivers rivers = must(trace_rivers(water, workspace));
    REQUIRE(rivers.rivers.size() == 2);
    const std::span<const RiverStation> trunk = rivers.stations_of(rivers.rivers[0]);
    const std::span<const RiverStation> branch = rivers.stations_of(rivers.rivers[1]);
    CHECK(rivers.rivers[1].joins == 0U);
    CHECK(std::ranges::any_of(trunk, [&](const RiverStation& station) { return station.at == branch.back().at; }));
    CHECK(std::abs(branch[branch.size() / 2].discharge - 6) < 0.5);
    CHECK(std::abs(trunk[15].discharge - 20) < 1);
    CHECK(std::abs(trunk[trunk.size() - 8].discharge - 26) < 1);
}

} // namespace elevation::test
