#include <elevation/surface/lod.hpp>

#include "support/maps.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::test {
namespace {

/// Rolling ground with sudden spikes, `relief` tiles high.
CornerLayer<float> rugged_heights(std::uint64_t seed, Size tiles, double relief) {
    CornerLayer<float> heights = must(CornerLayer<float>::create(tiles.corners()));
    Random random{seed};
    for (std::int32_t y = 0; y <= tiles.height; ++y) {
        for (std::int32_t x = 0; x <= tiles.width; ++x) {
            const double spike = random.below(300) == 0 ? 1 : random.below(100) / 2000.0;
            heights[{x, y}] = static_cast<float>(relief * (0.4 * std::sin(x * 0.05) * std::cos(y * 0.07) + spike));
        }
    }
    return heights;
}

std::vector<LodPatch> selected(const LodTree& tree, Point3 eye, const Frustum& frustum = {}) {
    std::vector<LodPatch> patches(tree.max_patches());
    patches.resize(must(tree.select(eye, frustum, patches)));
    return patches;
}

/// The index of the patch over each tile, or −1. No two may overlap.
Layer<std::int32_t> owners_of(const std::vector<LodPatch>& patches, std::int32_t quads, Size size) {
    Layer<std::int32_t> owners = must(Layer<std::int32_t>::create(size, -1));
    std::size_t claimed = 0;
    for (std::size_t i = 0; i < patches.size(); ++i) {
        const std::int32_t side = quads * patches[i].step;
        const Grid<std::int32_t> part =
            owners.grid().window(Rect::at({patches[i].origin.x, patches[i].origin.y}, {side, side}));
        part.fill(static_cast<std::int32_t>(i));
        claimed += part.size().area();
    }
    for (const std::int32_t owner : owners.cells()) {
        claimed -= owner >= 0 ? 1 : 0;
    }
    REQUIRE(claimed == 0);
    return owners;
}

/// The height at which a patch's edge passes `along` on the line x = `line` (or y = `line`).
double edge_height(const Surface& surface, const LodPatch& patch, std::int32_t quads, Point3 eye, bool along_y,
                   std::int32_t line, double along) {
    const std::int32_t fixed = (line - (along_y ? patch.origin.x : patch.origin.y)) / patch.step;
    const auto vertex = [&](std::int32_t i) {
        const Point3 at = lod_vertex(surface, patch, along_y ? fixed : i, along_y ? i : fixed, eye);
        return Point2{along_y ? at.y : at.x, at.z};
    };
    for (std::int32_t i = 0; i < quads; ++i) {
        const Point2 to = vertex(i + 1);
        if (along <= to.x) {
            const Point2 from = vertex(i);
            return std::lerp(from.y, to.y, (along - from.x) / (to.x - from.x));
        }
    }
    return HUGE_VAL;
}

/// A camera that looks north and 30° down, with a right angle of view: OpenGL's matrix, in the map's space.
std::array<double, 16> north_facing_camera(Point3 eye) {
    const Vector3 forward{0, std::sqrt(0.75), -0.5};
    const std::array<Vector3, 4> axes{Vector3{1, 0, 0}, Vector3{0, 0.5, std::sqrt(0.75)}, forward, forward};
    std::array<double, 16> rows{};
    for (std::size_t i = 0; i < 4; ++i) {
        rows[4 * i] = axes[i].x;
        rows[4 * i + 1] = axes[i].y;
        rows[4 * i + 2] = axes[i].z;
        rows[4 * i + 3] = -dot(axes[i], eye - Point3{}) - (i == 2 ? 0.2 : 0);
    }
    return rows;
}

} // namespace

TEST_CASE("patches tile the whole map, and neighbours meet without a crack") {
    std::size_t seams_between_bands = 0;
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        Random random{seed};
        const Size size{random.between(1, 260), random.between(1, 200)};
        const CornerLayer<float> heights = rugged_heights(seed, size, seed % 3 == 0 ? 120 : 6);
        const Surface surface = Surface::of(heights, 0.5F);
        const std::int32_t quads = 2 << random.below(3);
        const LodTree tree =
            must(LodTree::create(surface, {quads, 1.0 + random.below(20), 0.05 + 0.1 * random.below(9)}));
        const Point3 eye{random.between(-20, 200) + 0.3, random.between(-20, 200) + 0.6, random.between(0, 30) + 0.0};
        const std::vector<LodPatch> patches = selected(tree, eye);
        const Layer<std::int32_t> owners = owners_of(patches, quads, size);
        double widest_crack = 0;
        for (std::int32_t y = 0; y < size.height; ++y) {
            for (std::int32_t x = 0; x < size.width; ++x) {
                const auto here = static_cast<std::size_t>(owners[{x, y}]);
                for (const Tile next : {Tile{x + 1, y}, Tile{x, y + 1}}) {
                    const auto there = static_cast<std::size_t>(owners.grid().value_or(next, owners[{x, y}]));
                    if (there == here) {
                        continue;
                    }
                    const auto height = [&](std::size_t owner) {
                        return next.x != x
                                   ? edge_height(surface, patches.at(owner), quads, eye, true, next.x, y + 0.4)
                                   : edge_height(surface, patches.at(owner), quads, eye, false, next.y, x + 0.4);
                    };
                    widest_crack = std::fmax(widest_crack, std::abs(height(here) - height(there)));
                    seams_between_bands += patches.at(here).step != patches.at(there).step ? 1U : 0U;
                }
            }
        }
        CAPTURE(seed);
        CHECK(widest_crack < 1e-9);
        CHECK(std::count(owners.cells().begin(), owners.cells().end(), -1) == 0);
    }
    CHECK(seams_between_bands > 1000);
}

TEST_CASE("the frustum drops patches behind the camera and keeps all the ground in view") {
    const Size size{300, 300};
    const CornerLayer<float> heights = rugged_heights(5, size, 20);
    const LodTree tree = must(LodTree::create(Surface::of(heights), {.patch_quads = 8, .detail_distance = 30}));
    const Point3 eye{140, 120, 35};
    const std::array<double, 16> camera = north_facing_camera(eye);
    const std::vector<LodPatch> patches = selected(tree, eye, Frustum::of_matrix(camera));
    CHECK(patches.size() < selected(tree, eye).size() / 2);
    CHECK(patches.front().step == 1);

    const Layer<std::int32_t> owners = owners_of(patches, 8, size);
    std::size_t in_view = 0;
    std::size_t uncovered = 0;
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            const auto clip = [&](std::size_t row) {
                return camera[4 * row] * x + camera[4 * row + 1] * y + camera[4 * row + 2] * heights[{x, y}] +
                       camera[4 * row + 3];
            };
            if (std::abs(clip(0)) <= clip(3) && std::abs(clip(1)) <= clip(3) && std::abs(clip(2)) <= clip(3)) {
                ++in_view;
                uncovered += owners[{x, y}] < 0 ? 1U : 0U;
            }
        }
    }
    CHECK(in_view > 10000);
    CHECK(uncovered == 0);
}

TEST_CASE("a frustum made in an engine's space bounds the same ground") {
    // In the engine, this camera sees the cube from −1 to 1.
    const Frame frame = Frame::godot(0.25, {-3, 0, 5});
    const Frustum frustum = Frustum::of_matrix({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, frame);
    const auto sees = [&](Point3 point) { return frustum.may_see(frame.to_map(point), frame.to_map(point)); };
    CHECK(sees({0.9, -0.9, 0.9}));
    CHECK_FALSE(sees({1.1, 0, 0}));
    CHECK_FALSE(sees({0, -1.1, 0}));
    CHECK_FALSE(sees({0, 0, 1.1}));
}

TEST_CASE("a tree that follows edits selects what a new one does") {
    const Size size{150, 97};
    CornerLayer<float> heights = rugged_heights(2, size, 5);
    CountingAllocator memory;
    const LodOptions options{.patch_quads = 4, .detail_distance = 10};
    LodTree tree = must(LodTree::create(Surface::of(heights), options, memory.hook()));
    Random random{9};
    for (std::int32_t edit = 0; edit < 60; ++edit) {
        const Rect dirty = Rect::at({random.between(-2, 149), random.between(-2, 96)}, {random.between(1, 12), 8});
        heights.grid().window(dirty).fill(edit % 7 == 0 ? missing_height : static_cast<float>(random.between(-30, 30)));
        must(tree.update(Surface::of(heights), dirty));
        const Point3 eye{dirty.x0 + 3.0, dirty.y0 - 6.0, 12};
        const Frustum frustum = Frustum::of_matrix(north_facing_camera(eye));
        const bool equal = selected(tree, eye, frustum) ==
                           selected(must(LodTree::create(Surface::of(heights), options)), eye, frustum);
        REQUIRE(equal);
    }
    CHECK(memory.allocations == 1);
}

TEST_CASE("level of detail refuses what it cannot draw") {
    const CornerLayer<float> heights = rugged_heights(1, {64, 64}, 1);
    const Surface surface = Surface::of(heights);
    CHECK(fails(LodTree::create(draw({"01"}).surface()), ErrorCode::invalid_argument, "levels"));
    CHECK(fails(LodTree::create({.tiers = {.size = {4, 4}}}), ErrorCode::size_mismatch, "smooth is absent"));
    CHECK(fails(LodTree::create(surface, {.patch_quads = 12}), ErrorCode::invalid_argument, "power of two"));

    LodTree tree = must(LodTree::create(surface));
    std::array<LodPatch, 3> few{};
    CHECK(fails(tree.select({}, {}, few), ErrorCode::size_mismatch, "the view has 4"));
    CHECK(few[0].morph_end == 0);
    CHECK(fails(tree.select({missing_height, 0, 0}, {}, few), ErrorCode::invalid_argument, "eye"));
    CHECK(fails(tree.update(Surface::of(heights.grid().window({0, 0, 8, 8})), everywhere), ErrorCode::size_mismatch,
                "8 x 8"));
    CHECK(must(LodTree{}.select({}, {}, few)) == 0);
}

} // namespace elevation::test
