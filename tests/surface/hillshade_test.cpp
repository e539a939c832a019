#include <elevation/surface/height.hpp>
#include <elevation/surface/hillshade.hpp>
#include <elevation/surface/lips.hpp>

#include "surface/scenes.hpp"
#include "tiers/terrain_trials.hpp"

#include <cmath>

namespace elevation::test {
namespace {

Layer<std::uint8_t> shaded(const Surface& surface, const HillshadeOptions& options = {}) {
    const Size size{surface.size().width * options.pixels_per_tile, surface.size().height * options.pixels_per_tile};
    Layer<std::uint8_t> shade = must(Layer<std::uint8_t>::create(size, 7));
    Workspace workspace;
    must(hillshade(surface, shade, workspace, options));
    return shade;
}

} // namespace

TEST_CASE("a slope is as bright as it faces the sun") {
    const float heights[]{0, 3, 6, 0, 3, 6};
    const Surface surface = Surface::of({heights, {3, 2}}, 1.0F / 3);
    const auto under = [&](Light light) { return shaded(surface, {.light = light, .pixels_per_tile = 3})[{4, 1}]; };
    CHECK(under({{-1, 0, 1}, 0}) == 255);
    CHECK(under({{0, 0, 1e200}, 0}) == 180);
    CHECK(under({{1, 0, 0.5}, 0.2F}) == 51);
    CHECK(under({}) == std::lround(255 * brightness(normal_at(surface, {1, 0.5}))));
}

TEST_CASE("hillshade follows the tier height on a ramp, and is not smeared by a cliff") {
    Map map = draw({"00ab113"});
    const std::uint8_t flat = shaded(draw({"0"}).surface())[{0, 0}];
    const Layer<std::uint8_t> gentle = shaded(map.surface());
    CHECK((gentle[{0, 0}] == flat && gentle[{5, 0}] == flat && gentle[{6, 0}] == flat && gentle[{2, 0}] > flat));
    map.tier_height = 0.25F;
    CHECK(shaded(map.surface())[{2, 0}] < gentle[{2, 0}]);
}

TEST_CASE("hillshade by rectangle equals the whole, and holes are black") {
    for (std::uint64_t variant = 0; variant < 8; ++variant) {
        const Map map = random_scene(variant, {14, 9});
        const Layer<std::uint8_t> whole = shaded(map.surface(), {.pixels_per_tile = 2});
        Strided<std::uint8_t> parts{must(Layer<std::uint8_t>::create(whole.size(), 7))};
        CountingAllocator memory;
        Workspace workspace{memory.hook()};
        must(workspace.reserve(hillshade_scratch_bytes(map.size)));
        for (const Rect area : {Rect{-5, -5, 6, 20}, Rect{6, 0, 14, 1}, Rect{6, 1, 14, 9}, Rect{}}) {
            must(hillshade(map.surface(), parts.grid(), workspace, {.pixels_per_tile = 2, .area = area}));
        }
        CHECK(difference(parts.grid(), whole.grid()) == same);
        CHECK((parts.padding_is_intact() && memory.allocations == 1));
        for (std::int32_t i = 0; i < 14 * 9; ++i) {
            const Tile tile{i % 14, i / 14};
            REQUIRE((whole[{2 * tile.x, 2 * tile.y}] == 0) == !height_at(map.surface(), centre_of(tile)));
        }
    }
}

TEST_CASE("after any edits, updated hillshade and lips equal a rebuild") {
    Workspace workspace;
    Map map = roomy_map(5, {30, 24});
    Layer<std::uint8_t> shade = shaded(map.surface(), {.pixels_per_tile = 2});
    Layer<std::uint8_t> lips = bytes(map.size);
    Layer<std::uint8_t> fresh_lips = bytes(map.size);
    must(bake_lips(map.tiers(), lips, workspace));
    Random random{5};
    for (int edit = 0; edit < 100; ++edit) {
        const Rect dirty = random_edit(map, random);
        CAPTURE(edit, dirty);
        must(update_hillshade(map.surface(), dirty, shade, workspace, {.pixels_per_tile = 2}));
        must(update_lips(map.tiers(), dirty, lips, workspace));
        must(bake_lips(map.tiers(), fresh_lips, workspace));
        REQUIRE(difference(shade.grid(), shaded(map.surface(), {.pixels_per_tile = 2}).grid()) == same);
        REQUIRE(difference(lips.grid(), fresh_lips.grid()) == same);
    }
    CHECK(must(update_lips(map.tiers(), {0, 3, 1, 4}, lips, workspace)) == Rect{0, 2, 2, 5});
}

TEST_CASE("hillshade refuses a light or a picture that makes no sense") {
    const Map map = draw({"01"});
    Layer<std::uint8_t> out = must(Layer<std::uint8_t>::create(map.size));
    Workspace workspace;
    const auto with = [&](const HillshadeOptions& options) {
        return hillshade(map.surface(), out, workspace, options);
    };
    CHECK(fails(with({.light = {{0, 0, 0}}}), ErrorCode::invalid_argument, "towards_sun"));
    CHECK(fails(with({.light = {.ambient = 2}}), ErrorCode::invalid_argument, "ambient"));
    CHECK(fails(with({.pixels_per_tile = 0}), ErrorCode::invalid_argument, "pixels_per_tile"));
    CHECK(fails(with({.pixels_per_tile = 2}), ErrorCode::size_mismatch, "must be 4 x 2"));
    CHECK(brightness({0, 0, 1}, {{missing_height, 0, 0}, 0.5F}) == 0.5F);
}

TEST_CASE("lips mark the top of each cliff and its inner corners, and leave ramps open") {
    const Map map = draw({"1100", "1110", "1b10", "0a00"});
    Layer<std::uint8_t> lips = must(Layer<std::uint8_t>::create(map.size));
    Workspace workspace;
    must(bake_lips(map.tiers(), lips, workspace));
    CHECK(lips[{0, 3}] == 0);
    CHECK(lips[{1, 3}] == exit_bit(Direction::east));
    CHECK(lips[{1, 2}] == exit_bit(Direction::north_east));
    CHECK(lips[{2, 2}] == (exit_bit(Direction::east) | exit_bit(Direction::north)));
    CHECK(lips[{0, 1}] == exit_bit(Direction::south));
    CHECK((lips[{1, 1}] == 0 && lips[{1, 0}] == 0 && lips[{3, 1}] == 0));
    CHECK(fails(bake_lips(map.tiers(), {}, workspace), ErrorCode::size_mismatch, "out is absent"));
}

TEST_CASE("lips are the mesh's walls") {
    for (const std::uint64_t variant : {0U, 1U, 3U, 18U}) {
        const Map map = random_scene(variant, {14, 12});
        const Triangles mesh{map.surface()};
        double area = 0;
        for (const Triangle& triangle : mesh.all()) {
            const auto& [a, b, c] = triangle.corners;
            area += triangle.is_wall ? length_of(cross(b - a, c - a)) / 2 : 0;
        }
        Layer<std::uint8_t> lips = must(Layer<std::uint8_t>::create(map.size));
        Workspace workspace;
        must(bake_lips(map.tiers(), lips, workspace));
        int wrong = 0;
        for (std::int32_t i = 0; i < 14 * 12 * 8; ++i) {
            const Tile tile{i / 8 % 14, i / 8 / 14};
            const Direction side = all_directions[i % 8];
            const std::optional<Lip> lip = lip_at(map.surface(), tile, side);
            wrong += lip.has_value() != (!is_diagonal(side) && (lips[tile] & exit_bit(side)) != 0) ? 1 : 0;
            if (lip) {
                area -=
                    (lip->top[0] - lip->foot[0] + 2 * (lip->top[1] - lip->foot[1]) + lip->top[2] - lip->foot[2]) / 4;
                wrong += mesh.around({lip->from.x, lip->from.y, lip->top[0]}, 1e-6).empty() ? 1 : 0;
                wrong += vector_of(lip->normal) == Vector3{lip->to.y - lip->from.y, lip->from.x - lip->to.x, 0} ? 0 : 1;
            }
        }
        CHECK((wrong == 0 && std::abs(area) < 0.01));
        CHECK(!lip_at(map.surface(), {-1, 0}, Direction::east));
    }
}

} // namespace elevation::test
