#include <elevation/render/hole_mask.hpp>
#include <elevation/render/normal_map.hpp>
#include <elevation/surface/height.hpp>
#include <elevation/surface/mesh.hpp>

#include "support/maps.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::test {
namespace {

/// New heights for the tiles of `area`, of which a few are missing, and new holes.
void roughen(Map& map, Rect area, Random& random) {
    const auto height = [&random] {
        return random.below(70) == 0 ? missing_height : static_cast<float>(random.between(-300, 300)) / 100;
    };
    const auto redraw = [](auto grid, const auto& value) {
        for (std::int32_t y = 0; y < grid.height(); ++y) {
            std::generate_n(grid.row(y), grid.width(), value);
        }
    };
    redraw(map.smooth.grid().window(area), height);
    redraw(map.centres.grid().window(area), height);
    redraw(map.holes.grid().window(area), [&] { return static_cast<std::uint8_t>(random.below(12) == 0 ? 0x40 : 0); });
}

/// The seed's bits choose its layers.
Map torn_map(std::uint64_t seed, Size size, bool with_levels) {
    Map map = with_levels ? random_map(seed, size) : Map{};
    map.size = size;
    map.smooth_scale = 0.4F;
    map.tier_height = 1.7F;
    must(map.add_layers({.smooth = seed % 5 != 0, .holes = seed % 2 == 0}));
    if (seed % 3 == 1) {
        map.centres = must(Layer<float>::create(size));
    }
    Random random{seed};
    roughen(map, everywhere, random);
    return map;
}

Layer<std::uint32_t> baked_normals(const Surface& surface, Placement placement, Workspace& workspace) {
    const Size size = placement == Placement::corners ? surface.size().corners() : surface.size();
    Layer<std::uint32_t> texels = must(Layer<std::uint32_t>::create(size));
    must(bake_normals(surface, {texels, placement}, workspace));
    return texels;
}

bool holds_normal(std::uint32_t texel, std::optional<Float3> expected) {
    const Float3 found = unpack_normal(texel);
    if (!expected) {
        return texel >> 30U == 0 && found == Float3{0, 0, 1};
    }
    return texel >> 30U == 3 && std::abs(found.x - expected->x) < 1e-3F && std::abs(found.y - expected->y) < 1e-3F &&
           std::abs(found.z - expected->z) < 1e-3F;
}

/// From the heights just inside the tile's own corners.
std::optional<Float3> normal_by_probing(const Surface& surface, Tile tile) {
    if (!height_at(surface, centre_of(tile))) {
        return std::nullopt;
    }
    const auto z = [&](double u, double v) {
        return height_at(surface, {tile.x + std::abs(u - 1e-9), tile.y + std::abs(v - 1e-9)}).z;
    };
    const float x = (z(0, 0) + z(0, 1) - z(1, 0) - z(1, 1)) / 2;
    const float y = (z(0, 0) + z(1, 0) - z(0, 1) - z(1, 1)) / 2;
    const float length = std::hypot(x, y, 1.0F);
    return Float3{x / length, y / length, 1 / length};
}

/// The share of the map's tiles in `area` that have no ground, or 0 if there are none.
double share_of_holes(const Surface& surface, Rect area) {
    const Rect tiles = area.clipped(Rect::of(surface.size()));
    double holes = 0;
    for (std::int32_t y = tiles.y0; y < tiles.y1; ++y) {
        for (std::int32_t x = tiles.x0; x < tiles.x1; ++x) {
            holes += height_at(surface, centre_of({x, y})) ? 0 : 1;
        }
    }
    return tiles.empty() ? 0 : holes / static_cast<double>(tiles.size().area());
}

} // namespace

TEST_CASE("baked normals are the ground's, at cliffs, ramps, edges and holes, on every back end") {
    std::vector<Workspace> workspaces = every_backend();
    std::uint64_t seed = 0;
    for (const Size size : awkward_sizes()) {
        for (const Placement placement : {Placement::corners, Placement::tile_centres}) {
            const Map map = torn_map(++seed / 2, size, placement == Placement::tile_centres);
            const Layer<std::uint32_t> texels = baked_normals(map.surface(), placement, workspaces[0]);
            std::vector<std::optional<Float3>> expected(texels.cells().size());
            const auto at = [&](Tile texel) -> std::optional<Float3>& {
                return expected[Size{texels.size().width, texel.y}.area() + static_cast<std::size_t>(texel.x)];
            };
            if (placement == Placement::corners) {
                const Mesh mesh = must(Mesh::create(map.surface(), workspaces[0]));
                for (const std::uint32_t vertex : mesh.indices) {
                    if (const Float3 place = mesh.positions[vertex]; place.x == std::floor(place.x)) {
                        at(tile_at({place.x, place.y})) = mesh.normals[vertex];
                    }
                }
            }
            std::size_t wrong = 0;
            for (Tile texel{}; texel.y < texels.size().height; ++texel.y) {
                for (texel.x = 0; texel.x < texels.size().width; ++texel.x) {
                    const bool is_corner = placement == Placement::corners;
                    wrong +=
                        holds_normal(texels[texel], is_corner ? at(texel) : normal_by_probing(map.surface(), texel))
                            ? 0U
                            : 1U;
                }
            }
            CAPTURE(size, seed);
            CHECK(wrong == 0);

            Surface surface = map.surface();
            Strided<float, Corner> smooth{surface.smooth};
            surface.smooth = smooth.grid();
            for (Workspace& workspace : workspaces) {
                Strided<std::uint32_t> out{texels.grid()};
                out.grid().fill(0);
                for (const Rect part : {Rect{0, 0, 5, 3}, Rect{5, -9, 9999, 3}, Rect{0, 3, 9999, 9999}}) {
                    must(bake_normals(surface, {out.grid(), placement}, workspace, part));
                }
                CHECK(difference(out.grid(), texels.grid()) == same);
                CHECK(out.padding_is_intact());
            }
        }
    }
}

TEST_CASE("normals and holes that follow edits equal new ones, and allocate nothing") {
    for (const Placement placement : {Placement::corners, Placement::tile_centres}) {
        Map map = torn_map(4, {45, 37}, placement == Placement::tile_centres);
        CountingAllocator memory;
        Workspace workspace{memory.hook()};
        must(workspace.reserve(bake_normals_scratch_bytes(map.size)));
        Layer<std::uint32_t> texels = baked_normals(map.surface(), placement, workspace);
        HoleMask mask = must(HoleMask::create(map.surface(), workspace, 5, memory.hook()));
        Random random{7};
        for (std::int32_t edit = 0; edit < 40; ++edit) {
            const Rect dirty = Rect::at({random.between(-3, 45), random.between(-3, 37)}, {random.between(1, 20), 4});
            roughen(map, dirty, random);
            map.level.grid().window(dirty).fill(static_cast<std::uint8_t>(edit % 3));
            map.ramp.grid().window(dirty).fill(static_cast<std::uint8_t>(edit % 2));
            must(update_normals(map.surface(), dirty, {texels, placement}, workspace));
            REQUIRE(difference(texels.grid(), baked_normals(map.surface(), placement, workspace).grid()) == same);
            must(mask.update(map.surface(), dirty, workspace));
            const HoleMask fresh = must(HoleMask::create(map.surface(), workspace, 5));
            for (std::int32_t level = 0; level < 5; ++level) {
                REQUIRE(difference(mask.texels(level), fresh.texels(level)) == same);
            }
        }
        CHECK(memory.allocations == 2);
    }
}

TEST_CASE("every level of the hole mask tells no hole from some and from all") {
    std::vector<Workspace> workspaces = every_backend();
    std::array<std::size_t, 3> covers{};
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        Random random{seed};
        Map map = torn_map(seed, {random.between(1, 70), random.between(1, 50)}, false);
        map.holes.grid().window({14, 5, 999, 33}).fill(1);
        const HoleMask mask = must(HoleMask::create(map.surface(), workspaces[seed % workspaces.size()], 6));
        std::size_t wrong = 0;
        for (std::int32_t level = 0; level < mask.levels(); ++level) {
            const Grid<const std::uint8_t> texels = mask.texels(level);
            REQUIRE(Size{texels.width() << level, texels.height() << level} == mask.texels().size());
            for (Tile at{}; at.y < texels.height(); ++at.y) {
                for (at.x = 0; at.x < texels.width(); ++at.x) {
                    const Rect tiles = Rect::at({at.x << level, at.y << level}, {1 << level, 1 << level});
                    const double share = share_of_holes(map.surface(), tiles);
                    const bool is_cut = tiles != tiles.clipped(Rect::of(map.size));
                    const bool is_right = (share == 0) == (texels[at] == 0) && (share == 1) == (texels[at] == 255) &&
                                          (is_cut || std::abs(255 * share - texels[at]) < 3);
                    wrong += is_right ? 0 : 1;
                }
            }
        }
        for (std::int32_t i = 0; i < 60; ++i) {
            const Rect area = Rect::at({random.between(-5, 50), random.between(-5, 30)}, {random.between(1, 20), 5});
            const double share = share_of_holes(map.surface(), area);
            wrong += mask.cover(area) == (share == 0   ? HoleCover::none
                                          : share == 1 ? HoleCover::all
                                                       : HoleCover::some)
                         ? 0U
                         : 1U;
            ++covers[static_cast<std::size_t>(mask.cover(area))];
        }
        CAPTURE(seed);
        CHECK(wrong == 0);
    }
    CHECK(std::ranges::min(covers) > 20);
}

TEST_CASE("one hole in a large map is not lost at the coarsest level") {
    Map map;
    map.size = {300, 200};
    must(map.add_layers({.holes = true}));
    map.holes[{299, 77}] = 1;
    Workspace workspace;
    const HoleMask mask = must(HoleMask::create(map.surface(), workspace, 10));
    CHECK(mask.texels(9).size() == Size{1, 1});
    CHECK(mask.texels(9)[{0, 0}] == 1);
    CHECK(mask.texels_over({299, 77, 300, 78}, 4) == Rect{18, 4, 19, 5});
    CHECK(mask.cover(everywhere) == HoleCover::some);
    CHECK(mask.cover({0, 0, 299, 200}) == HoleCover::none);
}

TEST_CASE("the steepest ground still has a normal, and textures refuse what does not fit") {
    const std::array<float, 4> heights{-3e38F, 3e38F, -3e38F, 3e38F};
    const Surface surface = Surface::of({heights.data(), {2, 2}});
    for (Workspace& workspace : every_backend()) {
        CHECK(holds_normal(baked_normals(surface, Placement::corners, workspace)[{1, 1}], Float3{-1, 0, 0}));
        CHECK(holds_normal(baked_normals(surface, Placement::tile_centres, workspace)[{0, 0}], Float3{-1, 0, 0}));
    }
    Workspace workspace;
    const Map cliff = draw({"01"});
    CornerLayer<std::uint32_t> corners = must(CornerLayer<std::uint32_t>::create({3, 2}));
    CHECK(fails(bake_normals(cliff.surface(), corners, workspace), ErrorCode::invalid_argument, "two normals"));
    CHECK(fails(bake_normals(surface, corners, workspace), ErrorCode::size_mismatch, "out is 3 x 2"));
    CHECK(fails(HoleMask::create(surface, workspace, 13), ErrorCode::invalid_argument, "levels"));
    HoleMask mask = must(HoleMask::create(surface, workspace));
    CHECK(fails(mask.update(cliff.surface(), everywhere, workspace), ErrorCode::size_mismatch, "made for 1 x 1"));
    CHECK(mask.texels(8).empty());
    CHECK(HoleMask{}.cover(everywhere) == HoleCover::none);
}

} // namespace elevation::test
