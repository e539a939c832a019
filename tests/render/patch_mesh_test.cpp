#include <elevation/render/patch_mesh.hpp>

#include "support/maps.hpp"

#include <cmath>
#include <map>
#include <set>

namespace elevation::test {
namespace {

using Position = std::array<float, 3>;

/// Triangles welded by the bits of their positions. An edge is taken out again when its reverse comes.
struct WeldedTriangles {
    std::map<std::array<Position, 2>, int> open_edges;
    double area = 0;
    std::size_t facing_down = 0;

    void add(Float3 a, Float3 b, Float3 c) {
        const double twice = (double{b.x} - a.x) * (double{c.y} - a.y) - (double{c.x} - a.x) * (double{b.y} - a.y);
        area += twice / 2;
        facing_down += twice < 0 ? 1 : 0;
        for (const auto& [from, to] : {std::pair{a, b}, std::pair{b, c}, std::pair{c, a}}) {
            const Position p{from.x, from.y, from.z};
            const Position q{to.x, to.y, to.z};
            const std::array<Position, 2> edge{std::min(p, q), std::max(p, q)};
            open_edges[edge] += p < q ? 1 : q < p ? -1 : 0;
            if (open_edges[edge] == 0) {
                open_edges.erase(edge);
            }
        }
    }

    /// The open edges that do not lie along the rim of the map.
    [[nodiscard]] std::size_t cracks(Size size) const {
        std::size_t count = 0;
        for (const auto& [edge, uses] : open_edges) {
            const auto runs_along = [ends = edge](std::size_t axis, std::int32_t side) {
                return ends[0][axis] == ends[1][axis] &&
                       (ends[0][axis] == 0 || ends[0][axis] == static_cast<float>(side));
            };
            count += runs_along(0, size.width) || runs_along(1, size.height) ? 0U : 1U;
        }
        return count;
    }
};

} // namespace

TEST_CASE("the patch has each quad's two triangles once, split as a tile is") {
    for (const std::int32_t quads : {2, 16}) {
        const PatchMesh mesh = must(PatchMesh::create(quads));
        const PatchMesh clockwise = must(PatchMesh::create(quads, Frame::unity()));
        std::set<std::array<int, 3>> halves;
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
            const PatchVertex a = mesh.vertices[mesh.indices[i]];
            const auto offset = [&](std::size_t corner) {
                const PatchVertex b = mesh.vertices[mesh.indices[i + corner]];
                return Tile{b.column - a.column, b.row - a.row};
            };
            const bool is_south = offset(1) == Tile{1, 0} && offset(2) == Tile{1, 1};
            REQUIRE((is_south || (offset(1) == Tile{1, 1} && offset(2) == Tile{0, 1})));
            REQUIRE(clockwise.indices[i + 1] == mesh.indices[i + 2]);
            halves.insert({a.column, a.row, is_south ? 1 : 0});
        }
        CHECK(halves.size() == 2 * Size{quads, quads}.area());
        CHECK(mesh.triangles() == halves.size());
    }
    CHECK(must(PatchMesh::create(256)).vertices[257 * 257 - 1] == PatchVertex{256, 256});
}

TEST_CASE("patches placed in floats weld, bit for bit, into one sheet with no crack") {
    std::size_t morphing = 0;
    std::set<std::int32_t> steps;
    for (std::uint64_t seed = 0; seed < 16; ++seed) {
        CAPTURE(seed);
        Random random{seed};
        // The long maps reach where floats are coarse.
        const Size size = seed % 4 == 3 ? Size{5120, 9} : Size{random.between(1, 130), random.between(1, 100)};
        CornerLayer<float> heights = must(CornerLayer<float>::create(size.corners()));
        for (float& height : heights.cells()) {
            height = static_cast<float>(random.below(1000)) / (seed % 3 == 0 ? 70.0F : 700.0F);
        }
        const Surface surface = Surface::of(heights, 0.7F);
        const PatchMesh mesh = must(PatchMesh::create(2 << random.below(3)));
        const LodTree tree =
            must(LodTree::create(surface, {mesh.quads, 1.0 + random.below(12), 0.05 + 0.1 * random.below(9)}));
        const Point3 eye{size.width - random.between(-5, 40) + 0.3, random.between(-5, 20) + 0.6,
                         0.1 * random.below(90)};
        std::vector<LodPatch> patches(tree.max_patches());
        patches.resize(must(tree.select(eye, {}, patches)));

        WeldedTriangles sheet;
        double furthest = 0;
        std::vector<Float3> at(mesh.vertices.size());
        for (const LodPatch& patch : patches) {
            must(place_patch(surface, mesh, patch, eye, at));
            steps.insert(patch.step);
            for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
                sheet.add(at[mesh.indices[i]], at[mesh.indices[i + 1]], at[mesh.indices[i + 2]]);
            }
            for (std::size_t i = 0; i < at.size(); ++i) {
                const Point3 exact = lod_vertex(surface, patch, mesh.vertices[i].column, mesh.vertices[i].row, eye);
                const double gap =
                    std::abs(exact.x - at[i].x) + std::abs(exact.y - at[i].y) + std::abs(exact.z - at[i].z) / 10;
                furthest = std::fmax(furthest, gap / patch.step);
                morphing += at[i].x != std::floor(at[i].x) ? 1U : 0U;
            }
        }
        CHECK(sheet.cracks(size) == 0);
        CHECK(sheet.facing_down == 0);
        CHECK(std::abs(sheet.area - static_cast<double>(size.area())) < 1e-6);
        CHECK(furthest < 0.005);
    }
    CHECK(morphing > 500);
    CHECK(steps.size() > 6);
}

TEST_CASE("a missing height takes only its own vertex from a patch at rest, and bad arguments are refused") {
    CornerLayer<float> heights = must(CornerLayer<float>::create({3, 3}, 2));
    heights[{1, 1}] = missing_height;
    const Surface surface = Surface::of(heights);
    const PatchMesh mesh = must(PatchMesh::create(2));
    std::array<Float3, 9> at{};
    must(place_patch(surface, mesh, {}, {}, at));
    for (std::size_t i = 0; i < at.size(); ++i) {
        CHECK((i == 4 ? is_missing(at[i].z) : at[i].z == 2));
    }
    CHECK(fails(PatchMesh::create(12), ErrorCode::invalid_argument, "patch_quads is 12"));
    CHECK(fails(place_patch(surface, mesh, {}, {}, std::span{at}.first(8)), ErrorCode::size_mismatch, "room for 8"));
    CHECK(fails(place_patch(surface, mesh, {}, {0, missing_height, 0}, at), ErrorCode::invalid_argument, "eye.y"));
    CHECK(fails(place_patch(draw({"01"}).surface(), mesh, {}, {}, at), ErrorCode::size_mismatch, "smooth is absent"));
}

} // namespace elevation::test
