#include <elevation/surface/autotile.hpp>
#include <elevation/surface/depth_key.hpp>

#include "support/maps.hpp"

#include <algorithm>

namespace elevation::test {

TEST_CASE("each of 256 neighbourhoods takes the one of 47 codes that has its sides and the corners between them") {
    std::array<bool, autotile_count> is_used{};
    for (unsigned neighbours = 0; neighbours < 256; ++neighbours) {
        Map map = draw({"000", "010", "000"});
        unsigned mattering = 0;
        for (unsigned bit = 0; bit < 8; ++bit) {
            const auto has = [&](unsigned other) { return (neighbours >> other % 8 & 1U) != 0; };
            map.level[neighbour({1, 1}, all_directions[bit])] = has(bit) ? 1 : 0;
            mattering |= has(bit) && (bit % 2 == 0 || (has(bit + 7) && has(bit + 1))) ? 1U << bit : 0;
        }
        const std::uint8_t code = autotile_codes[neighbours];
        is_used.at(code) = true;
        REQUIRE(autotile_neighbours[code] == mattering);
        REQUIRE(autotile_at(map.tiers(), {1, 1}) == code);
        REQUIRE(autotile_at(TileKinds{map.level}, {1, 1}) == code);
    }
    CHECK(std::ranges::count(is_used, true) == 47);
    CHECK(std::ranges::is_sorted(autotile_neighbours));
}

TEST_CASE("a terrace merges with a ramp, higher ground and the map's edge, and a kind by its own bits") {
    const Map map = draw({"0ab12"});
    CHECK((autotile_at(map.tiers(), {2, 0}) == 46 && autotile_at(map.tiers(), {3, 0}) == 46));
    CHECK(autotile_at(map.tiers(), {4, 0}) == autotile_codes[0xFFU ^ exit_bit(Direction::west)]);
    CHECK(autotile_at(TileKinds{map.level, 0x04}, {4, 0}) == 46);
    CHECK((autotile_at(map.tiers(), {5, 0}) == 0 && autotile_at(TileKinds{}, {}) == 0));
}

TEST_CASE("updated autotiles equal those baked afresh") {
    Workspace workspace;
    Map map = random_map(4, {19, 13});
    Random random{4};
    const auto follow_edits = [&](const auto& source) {
        Layer<std::uint8_t> kept = must(Layer<std::uint8_t>::create(map.size));
        Layer<std::uint8_t> fresh = must(Layer<std::uint8_t>::create(map.size));
        must(bake_autotiles(source, kept, workspace));
        for (std::int32_t edit = 0; edit < 60; ++edit) {
            const Rect dirty = Rect::at({random.below(19), random.below(13)}, {random.between(1, 3), 2});
            (edit % 2 == 0 ? map.level : map.ramp)
                .grid()
                .window(dirty)
                .fill(static_cast<std::uint8_t>(random.below(3)));
            must(update_autotiles(source, dirty, kept, workspace));
            must(bake_autotiles(source, fresh, workspace));
            REQUIRE(difference(kept.grid(), fresh.grid()) == same);
            REQUIRE(kept[{dirty.x0, dirty.y0}] == autotile_at(source, {dirty.x0, dirty.y0}));
        }
        CHECK(fails(bake_autotiles(source, map.level, workspace), ErrorCode::invalid_argument, "same memory"));
        CHECK(fails(bake_autotiles(source, {}, workspace), ErrorCode::size_mismatch, "out is absent"));
    };
    follow_edits(map.tiers());
    follow_edits(TileKinds{map.level});
}

TEST_CASE("from every side, whatever is nearer the camera on one line of sight is drawn later") {
    Random random{9};
    for (const Direction camera : all_directions) {
        const Tile toward = neighbour({}, camera);
        for (std::int32_t i = 0; i < 200; ++i) {
            const FinePoint back{random.between(-999, 999), random.between(-999, 999), random.between(-999, 999)};
            const std::int32_t gap = random.between(1, 300);
            const FinePoint front{back.x_256ths + gap * toward.x, back.y_256ths + gap * toward.y, -5000};
            const std::uint64_t unit = depth_key(back, depth_layer::standing, camera);
            const std::uint64_t cliff = depth_key(FinePoint::over(front.tile(), 9999), depth_layer::ground, camera);
            REQUIRE(unit < depth_key(front, depth_layer::standing, camera));
            REQUIRE((unit < cliff) == (front.tile() != back.tile()));
            REQUIRE(unit < depth_key({back.x_256ths, back.y_256ths, back.z_256ths + 1}, depth_layer::standing, camera));
        }
    }
    CHECK(depth_key({INT32_MIN, INT32_MIN, INT32_MAX}, 255, Direction::north_east) <
          depth_key({INT32_MAX, INT32_MAX, INT32_MIN}, 0, Direction::north_east));
}

} // namespace elevation::test
