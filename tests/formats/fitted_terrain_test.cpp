// tests/cli/engines_test.cpp reads the files back by each importer's rule.

#include <elevation/formats/fitted_terrain.hpp>
#include <elevation/formats/mesh_files.hpp>

#include "support/maps.hpp"
#include "support/meshes.hpp"

#include <cmath>

namespace elevation::test {
namespace {

Map flat_ground(Size size, double cell_size = 0) {
    Map map;
    map.size = size;
    map.cell_size = cell_size;
    return map;
}

Size fitted_size(Size tiles, TerrainImporter importer, double cell_size = 0) {
    return must(fit_terrain(flat_ground(tiles, cell_size), importer)).heights.size();
}

} // namespace

TEST_CASE("a size that an importer takes is kept, and any other grows to the next") {
    CHECK(fitted_size({1, 1}, TerrainImporter::unity) == Size{33, 33});
    CHECK(fitted_size({64, 64}, TerrainImporter::unity) == Size{65, 65});
    CHECK(fitted_size({3, 65}, TerrainImporter::unity) == Size{129, 129});
    CHECK(fitted_size({62, 93}, TerrainImporter::unreal) == Size{63, 94});
    CHECK(fitted_size({64, 1}, TerrainImporter::unreal) == Size{127, 64});
    CHECK(fitted_size({2017, 1}, TerrainImporter::unreal) == Size{2143, 127});
    CHECK(fitted_size({5, 9}, TerrainImporter::terrain3d) == Size{6, 10});
    CHECK(fitted_size({5, 9}, TerrainImporter::terrain3d, 200) == Size{11, 19});
    CHECK(fitted_size({50, 90}, TerrainImporter::terrain3d, 0.1) == Size{21, 37});
    CHECK(fitted_size({20000, 1}, TerrainImporter::terrain3d) == Size{16384, 2});
    CHECK(must(fit_terrain(flat_ground({4095, 1}), TerrainImporter::terrain3d)).region_size == 256);
    CHECK(must(fit_terrain(flat_ground({4096, 1}), TerrainImporter::terrain3d)).region_size == 512);
}

TEST_CASE("a terrain has the levels in metres, and says what it cannot hold") {
    Map map = draw({"0022", "0022"});
    map.cell_size = 3;
    const FittedTerrain terrain = must(fit_terrain(map, TerrainImporter::terrain3d));
    CHECK(terrain.range == HeightRange{0, 6});
    CHECK((terrain.heights[{1, 1}] == 0 && terrain.heights[{3, 1}] == 6));
    CHECK(must(fit_terrain(flat_ground({2, 2}), TerrainImporter::unity)).scale.y > 0);

    CHECK(fails(fit_terrain(map, TerrainImporter::unity, {.range = HeightRange{0, 5}}), ErrorCode::invalid_argument,
                "outside the range"));
    CHECK(fails(fit_terrain(map, TerrainImporter::unity, {.limits = {.max_bytes = 999}}), ErrorCode::too_large, ""));
    CHECK(fails(fit_terrain(flat_ground({2, 2}, 1e6), TerrainImporter::terrain3d), ErrorCode::invalid_argument, "km"));
    CHECK(fails(fit_terrain(Map{}, TerrainImporter::unreal), ErrorCode::invalid_argument, ""));
    must(map.add_layers({.smooth = true}));
    map.smooth[{0, 0}] = missing_height;
    CHECK(fails(fit_terrain(map, TerrainImporter::unreal), ErrorCode::invalid_argument, "the option fill_gaps"));
    CHECK(fit_terrain(map, TerrainImporter::unreal, {.fill_gaps = true}).ok());
}

TEST_CASE("one picture covers the ground of every chunk, and a wall's texture stands upright") {
    const Map map = random_map(2, {10, 8});
    const Mesh mesh = mesh_of(map.surface(), {.area = {2, 1, 9, 8}, .uvs = true});
    REQUIRE(mesh.uvs.size() == mesh.positions.size());
    REQUIRE(mesh.triangles() > mesh.ground_triangles);
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
        const Float3 at = mesh.positions[mesh.indices[i]];
        const Uv uv = mesh.uvs[mesh.indices[i]];
        if (!mesh.is_wall(i / 3)) {
            CHECK(uv == Uv{at.x / 10, at.y / 8});
        } else if (i % 3 == 0) { // As large in the texture as on the wall, and not mirrored.
            const auto rise = [&](std::size_t to) {
                const Float3 end = mesh.positions[mesh.indices[to]];
                return Vector3{end.x - at.x, end.y - at.y, end.z - at.z};
            };
            const Uv b = mesh.uvs[mesh.indices[i + 1]];
            const Uv c = mesh.uvs[mesh.indices[i + 2]];
            const Vector3 area = cross(rise(i + 1), rise(i + 2));
            CHECK(std::abs((b.u - uv.u) * (c.v - uv.v) - (b.v - uv.v) * (c.u - uv.u) - std::sqrt(dot(area, area))) <
                  1e-4);
            CHECK(uv.v == at.z);
        }
    }
    CHECK(mesh_of(map.surface()).uvs.empty());

    Mesh broken = mesh_of(map.surface(), {.uvs = true});
    Workspace workspace;
    Uv few[3];
    CHECK(fails(write_mesh(map.surface(), {broken.positions, {}, broken.indices, few}, workspace),
                ErrorCode::size_mismatch, "uvs"));
    broken.uvs[1].v = missing_height;
    CHECK(fails(encode_glb(broken), ErrorCode::invalid_argument, "uv of vertex 1"));
    broken.uvs.pop_back();
    CHECK(fails(encode_obj(broken), ErrorCode::size_mismatch, "uvs"));
}

TEST_CASE("oblong cells stretch a mesh, and its normals stay square to it") {
    const std::array<float, 4> heights{0, 1, 2, 3};
    const Surface surface = Surface::of(CornerGrid<const float>{heights.data(), {2, 2}});
    const Mesh mesh = mesh_of(surface, {.frame = Frame::godot(10), .cell_aspect = 4});
    CHECK(mesh.positions[3] == Float3{20, 30, -5});
    for (const Float3 at : mesh.positions) {
        const Float3 normal = mesh.normals[0];
        CHECK(std::abs(at.x * normal.x + at.y * normal.y + at.z * normal.z) < 1e-5);
        CHECK(std::abs(std::hypot(normal.x, normal.y, normal.z) - 1) < 1e-6);
    }
    Workspace workspace;
    CHECK(fails(mesh_size(surface, workspace, {.cell_aspect = 0}), ErrorCode::invalid_argument, "cell_aspect"));
}

} // namespace elevation::test
