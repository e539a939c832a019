#include <elevation/formats/chunks.hpp>
#include <elevation/formats/elev.hpp>
#include <elevation/render/paint_brush.hpp>
#include <elevation/render/paint_chunk.hpp>
#include <elevation/render/paint_weights.hpp>
#include <elevation/tiers/crossing.hpp>

#include "support/files.hpp"
#include "support/maps.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::test {
namespace {

Layer<Paint> unpainted(Size size) { return must(Layer<Paint>::create(size)); }
Layer<Paint> copy_of_paint(const Layer<Paint>& paint) { return must(Layer<Paint>::copy_of(paint)); }
bool same_paint(const Layer<Paint>& a, const Layer<Paint>& b) { return std::ranges::equal(a.cells(), b.cells()); }

PaintBrush random_paint_brush(Random& random, Size size) {
    constexpr std::uint8_t materials[7]{0, 1, 2, 3, 127, 128, 255};
    return {
        .material = materials[random.below(7)],
        .centre = {random.between(-20, 10 * size.width + 20) / 10.0, random.between(-20, 10 * size.height + 20) / 10.0},
        .radius = 0.3137 + random.below(14),
        .softness = random.below(5) / 4.0,
        .rate = random.below(8) == 0 ? 3 : random.below(400) / 1000.0,
        .goal = static_cast<std::uint8_t>(random.below(3) == 0 ? random.below(4) * 60 : 255),
        .under = materials[random.below(7)],
        .dab_number = static_cast<std::uint32_t>(random.below(2) * random.below(1000))};
}

Layer<Paint> mottled(Size size) {
    Layer<Paint> paint = unpainted(size);
    Random random{size.area()};
    Workspace workspace;
    for (std::int32_t dab = 0; dab < 30; ++dab) {
        must(paint_material({.paint = paint}, random_paint_brush(random, size), workspace));
    }
    return paint;
}

/// How far `after` is from what the header promises of a tile, worked in real numbers. Rounding accounts for under 2.
double paint_error(const Paint& before, const Paint& after, const PaintBrush& brush, Tile tile) {
    const double distance = std::hypot(tile.x + 0.5 - brush.centre.x, tile.y + 0.5 - brush.centre.y) / brush.radius;
    if (distance >= 1) {
        return before == after ? 0 : HUGE_VAL;
    }
    const double inside = std::fmin((1 - distance) / std::fmax(brush.softness, 1e-9), 1);
    const double step = inside * inside * (3 - 2 * inside) * std::fmin(brush.rate * brush.seconds, 1) * 255;
    const double own = before.weight_of(brush.material);
    const double wanted = std::clamp<double>(brush.goal, own - step, own + step);
    const bool is_full = own == 0 && before.weights[3] != 0;
    const bool wears = is_full && after.weight_of(brush.material) == 0;
    if (own == 255 && brush.under == brush.material) {
        return before == after ? 0 : HUGE_VAL;
    }
    const std::uint8_t moved = wears ? before.materials[3] : brush.material;
    double error = std::abs(after.weight_of(moved) - (wears ? before.weights[3] - wanted : wanted));
    error = std::fmax(error, is_full && !wears ? before.weights[3] - wanted : 0);
    const double rest = 255 - after.weight_of(moved);
    if (own == 255) {
        return std::fmax(error, std::abs(after.weight_of(brush.under) - rest));
    }
    for (std::size_t i = 0; i < (is_full ? 3 : 4); ++i) {
        if (before.weights[i] != 0 && before.materials[i] != brush.material) {
            const double share = before.weights[i] / (255 - (is_full ? before.weights[3] : own));
            error = std::fmax(error, std::abs(after.weight_of(before.materials[i]) - share * rest));
        }
    }
    return error;
}

/// 1 on the tiles that a walk from the middle of the brush reaches without leaving it.
Layer<std::uint8_t> reached_under(const Tiers& tiers, const PaintBrush& brush) {
    Layer<std::uint8_t> reached = must(Layer<std::uint8_t>::create(tiers.size));
    const Tile centre = tile_at(brush.centre);
    std::vector<Tile> open{
        {std::clamp(centre.x, 0, tiers.size.width - 1), std::clamp(centre.y, 0, tiers.size.height - 1)}};
    while (!open.empty()) {
        const Tile tile = open.back();
        open.pop_back();
        if (reached[tile] == 0 &&
            std::hypot(tile.x + 0.5 - brush.centre.x, tile.y + 0.5 - brush.centre.y) < brush.radius) {
            reached[tile] = 1;
            for (const Direction way : {Direction::east, Direction::north, Direction::west, Direction::south}) {
                if (connects(tiers, tile, neighbour(tile, way))) {
                    open.push_back(neighbour(tile, way));
                }
            }
        }
    }
    return reached;
}

} // namespace

TEST_CASE("paint moves as promised, always adds up, and is the same on every back end") {
    std::vector<Workspace> workspaces = every_backend();
    std::size_t full_tiles = 0;
    for (const Size size : {Size{1, 1}, Size{3, 9}, Size{17, 6}, Size{37, 11}}) {
        Random random{size.area()};
        Layer<Paint> paint = unpainted(size);
        for (std::int32_t dab = 0; dab < 200; ++dab) {
            const PaintBrush brush = random_paint_brush(random, size);
            const Layer<Paint> before = copy_of_paint(paint);
            const Rect dirty = must(paint_material({.paint = paint}, brush, workspaces[0]));
            double worst = 0;
            for (Tile tile{}; tile.y < size.height; ++tile.y) {
                for (tile.x = 0; tile.x < size.width; ++tile.x) {
                    const bool is_fine =
                        paint[tile].is_sound() && (dirty.contains(tile) || paint[tile] == before[tile]);
                    worst = std::fmax(worst, is_fine ? paint_error(before[tile], paint[tile], brush, tile) : HUGE_VAL);
                    full_tiles += paint[tile].weights[3] != 0 ? 1U : 0U;
                }
            }
            CAPTURE(size, dab);
            REQUIRE(worst < 1.01);
            for (Workspace& workspace : workspaces) {
                Layer<Paint> again = copy_of_paint(before);
                must(paint_material({.paint = again}, brush, workspace));
                REQUIRE(same_paint(again, paint));
            }
        }
    }
    CHECK(full_tiles > 5000);
}

TEST_CASE("numbered dabs too small to show alone add up, and keep the others in proportion") {
    Workspace workspace;
    Paint tile{{4, 9, 0, 0}, {204, 51, 0, 0}};
    for (std::uint32_t dab = 1; dab <= 1000; ++dab) {
        const PaintBrush brush{.material = 7, .centre = {0.5, 0.5}, .seconds = 0.0004, .dab_number = dab};
        must(paint_material({.paint = {&tile, {1, 1}}}, brush, workspace));
    }
    CHECK(std::abs(tile.weight_of(7) - 102) <= 2);
    CHECK(std::abs(tile.weight_of(9) - 31) <= 4);
}

TEST_CASE("paint keeps to its confines, off locked tiles, and on its own side of a cliff") {
    std::size_t stopped = 0;
    std::vector<Workspace> workspaces = every_backend();
    for (std::uint64_t seed = 0; seed < 120; ++seed) {
        Random random{seed};
        Map map = random_map(seed, {random.between(1, 40), random.between(1, 30)}, random.between(2, 8));
        PaintBrush brush = random_paint_brush(random, map.size);
        brush.material = 5;
        brush.goal = 255;
        Workspace& workspace = workspaces[seed % workspaces.size()];
        Layer<Paint> freely = unpainted(map.size);
        must(paint_material({.paint = freely}, brush, workspace));

        const std::array<Point2, 3> triangle{{{-0.25, 0}, {99.75, 0}, {99.75, 100}}};
        brush.stop_at_cliffs = seed % 5 != 0;
        brush.within.area = seed % 2 == 0 ? Rect{4, 2, 30, 21} : everywhere;
        brush.within.outline = std::span{triangle}.first(seed % 3 == 0 ? 3 : 0);
        EditableGround ground = EditableGround::of(map);
        Layer<Paint> paint = unpainted(map.size);
        ground.paint = paint;
        ground.locked = seed % 7 < 3 ? ground.blocked : Grid<std::uint8_t>{};
        must(paint_material(ground, brush, workspace));

        const Layer<std::uint8_t> reached = reached_under(map.tiers(), brush);
        for (Tile tile{}; tile.y < map.size.height; ++tile.y) {
            for (tile.x = 0; tile.x < map.size.width; ++tile.x) {
                const bool is_cut_off = brush.stop_at_cliffs && reached[tile] == 0;
                stopped += is_cut_off && freely[tile] != Paint{} ? 1U : 0U;
                if (is_cut_off || !brush.within.area.contains(tile) || (seed % 3 == 0 && tile.y > tile.x) ||
                    ground.locked.value_or(tile, 0) != 0) {
                    freely[tile] = {};
                }
            }
        }
        CAPTURE(seed);
        REQUIRE(same_paint(paint, freely));
    }
    CHECK(stopped > 1000);
}

TEST_CASE("strokes of paint are undone and redone bit for bit, and allocate nothing") {
    const Size size{45, 27};
    Layer<Paint> paint = unpainted(size);
    const EditableGround ground{.paint = paint.grid().flipped()};
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    must(workspace.reserve(paint_material_scratch_bytes(14)));
    History history = must(History::create(1 << 18));
    Random random{3};
    std::vector<Layer<Paint>> states;
    for (std::int32_t stroke = 0; stroke < 6; ++stroke) {
        states.push_back(copy_of_paint(paint));
        for (std::int32_t dab = 0; dab < 8; ++dab) {
            must(paint_material(ground, random_paint_brush(random, size), workspace, &history));
        }
        must(history.end_stroke(ground));
    }
    states.push_back(copy_of_paint(paint));
    for (std::size_t i = 6; i-- > 0;) {
        CHECK_FALSE(must(history.undo(ground)).empty());
        CHECK(same_paint(paint, states[i]));
    }
    for (std::size_t i = 1; i <= 6; ++i) {
        must(history.redo(ground));
        CHECK(same_paint(paint, states[i]));
    }
    must(history.blend(ground, 0.3));
    CHECK(same_paint(paint, states[5]));
    CHECK(memory.allocations == 1);
}

TEST_CASE("a dab that cannot be made says why and paints nothing") {
    Map map = draw({"001", "001"});
    Layer<Paint> paint = unpainted({40, 40});
    Workspace workspace;
    EditableGround ground = EditableGround::of(map);
    CHECK(fails(paint_material(ground, {}, workspace), ErrorCode::size_mismatch, "paint is absent"));
    ground.paint = paint;
    CHECK(fails(paint_material(ground, {}, workspace), ErrorCode::size_mismatch, "paint is 40 x 40"));
    CHECK(fails(paint_material({.paint = paint}, {.radius = 0}, workspace), ErrorCode::invalid_argument, "radius"));
    History history = must(History::create(4096));
    CHECK(fails(paint_material({.paint = paint}, {.radius = 30}, workspace, &history), ErrorCode::too_large, "stroke"));
    CHECK(same_paint(paint, unpainted({40, 40})));
    CHECK(must(paint_material({.paint = paint}, {.centre = {1e300, -1e300}}, workspace)).empty());
}

TEST_CASE("a splat map holds the weights of its four materials, within its area") {
    for (const Size size : {Size{1, 1}, Size{16, 3}, Size{37, 11}}) {
        const Layer<Paint> paint = mottled(size);
        const std::array<std::uint8_t, 4> materials{2, 0, 128, 255};
        const Rect area{size.width / 20, size.height / 5, 35, 99};
        Layer<std::uint32_t> expected = must(Layer<std::uint32_t>::create(size));
        for (Tile tile{}; tile.y < size.height; ++tile.y) {
            for (tile.x = 0; tile.x < size.width; ++tile.x) {
                for (std::size_t i = 0; i < 4 && area.contains(tile); ++i) {
                    expected[tile] |= std::uint32_t{paint[tile].weight_of(materials[i])} << (8 * i);
                }
            }
        }
        for (Workspace& workspace : every_backend()) {
            Layer<std::uint32_t> splat = must(Layer<std::uint32_t>::create(size));
            must(bake_splat_map(paint, materials, splat, workspace, area));
            CHECK(difference(splat.grid(), expected.grid()) == same);
            CHECK(fails(bake_splat_map(paint, materials, {}, workspace), ErrorCode::size_mismatch, "out is absent"));
        }
    }
}

TEST_CASE("shares blend between tiles, down a ramp, and never over a cliff") {
    const Map map = draw({"ba", //
                          "10"});
    const std::array<Paint, 4> tiles{Paint::of(7), Paint{}, Paint::of(7), Paint{}};
    const Grid<const Paint> paint{tiles.data(), map.size};
    CHECK(paint_share_at(paint, {0.75, 0.5}, 7) == 0.75F);
    CHECK(paint_share_at(paint, {0.75, 0.5}, 0) == 0.25F);
    CHECK(paint_share_at(paint, {0.75, 0.5}, 7, map.tiers()) == 1);
    CHECK(paint_share_at(paint, {1, 0.5}, 7, map.tiers()) == 0);
    CHECK(paint_share_at(paint, {0.75, 1.5}, 7, map.tiers()) == 0.75F);
    CHECK(paint_share_at(paint, {2, 2}, 0) == 1);
    CHECK(paint_share_at(paint, {2.01, 2}, 0) == 0);
    CHECK(paint_share_at(paint, {missing_height, 0}, 7) == 0);
}

TEST_CASE("paint comes back from a map's file, and a run of equal tiles is stored once") {
    Map map;
    map.size = {400, 400};
    CHECK(fails(load_paint(map), ErrorCode::not_found, "PANT"));
    must(store_paint(map, unpainted(map.size)));
    CHECK(must(find_chunk(map, paint_tag)).size() == 12 + 3 * 10);
    Layer<Paint> paint = mottled(map.size);
    must(store_paint(map, paint));
    CHECK(same_paint(must(load_paint(must(decode_elev(must(encode_elev(map)))))), paint));
    CHECK(fails(load_paint(map, {.max_bytes = 1 << 20}), ErrorCode::too_large, "bytes"));

    for (const Paint unsound : {Paint{{1, 2, 0, 0}, {200, 54, 0, 0}}, Paint{{1, 2, 0, 0}, {55, 200, 0, 0}},
                                Paint{{1, 2, 1, 0}, {200, 50, 5, 0}}, Paint{{1, 2, 0, 0}, {255, 0, 0, 0}},
                                Paint{{3, 2, 1, 0}, {85, 85, 85, 0}}}) {
        paint[{3, 2}] = unsound;
        CHECK(fails(store_paint(map, paint), ErrorCode::invalid_argument, "paint at (3, 2)"));
    }
    map.size = {400, 399};
    CHECK(fails(load_paint(map), ErrorCode::size_mismatch, "400 x 400"));
}

TEST_CASE("a damaged chunk of paint is refused before anything is allocated, or is sound") {
    Map map;
    map.size = {3, 1};
    const std::array<Paint, 3> tiles{Paint::of(9), Paint::of(9), Paint{{4, 2, 0, 0}, {200, 55, 0, 0}}};
    must(store_paint(map, {tiles.data(), map.size}));
    const std::vector<std::byte> stored = file_bytes(fixture("path.paint"));
    REQUIRE(std::ranges::equal(must(find_chunk(map, paint_tag)), stored));
    CHECK(std::ranges::equal(must(load_paint(map)).cells(), tiles));
    const auto loads = [&map](std::span<const std::byte> bytes) {
        CountingAllocator memory;
        must(set_chunk(map, paint_tag, bytes));
        const Result<Layer<Paint>> paint = load_paint(map, {}, memory.hook());
        REQUIRE((paint ? std::ranges::all_of(paint->cells(), &Paint::is_sound) : memory.allocations == 0));
        return paint.ok();
    };
    for (std::size_t i = 0; i < stored.size(); ++i) {
        CAPTURE(i);
        CHECK_FALSE(loads(std::span{stored}.first(i)));
        std::vector<std::byte> damaged = stored;
        damaged[i] ^= std::byte{0x81};
        CHECK(loads(damaged) == (i == 14 || i == 24 || i == 25)); // Only a material in use may be any number.
    }
}

} // namespace elevation::test
