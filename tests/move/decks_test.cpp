#include <elevation/move/decks.hpp>
#include <elevation/move/link_making.hpp>
#include <elevation/move/travel_distance.hpp>
#include <elevation/surface/mesh.hpp>

#include "move/journeys.hpp"

#include <cmath>

namespace elevation::test {
namespace {

/// A valley runs north between two banks, and a bridge crosses it on rows 1 and 2.
struct Valley {
    Map map = draw({"222000222", //
                    "222000222", //
                    "222000222", //
                    "222000222"});
    Workspace workspace;
    Deck bridge;
    PickIndex indices[2];

    void build(const BridgeOptions& options = {}) {
        bridge = must(make_bridge(map.surface(), {6, 1}, {2, 1}, options));
        indices[0] = must(PickIndex::create(map.surface(), workspace));
        indices[1] = must(PickIndex::create(bridge.map.surface(), workspace));
    }

    [[nodiscard]] PickedFloor pick(const Ray& ray, const PickOptions& options = {}) const {
        const PickedFloor picked = pick_floors(
            std::array{FloorSurface{map.surface(), &indices[0]}, bridge.as_surface(&indices[1])}, ray, options);
        must(picked.status);
        return picked;
    }

    [[nodiscard]] std::uint32_t cost(Place from, Place to, std::int32_t side = 1) {
        Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(map.size));
        Layer<std::uint8_t> deck_exits = must(Layer<std::uint8_t>::create(bridge.map.size));
        must(bake_footprint_exits(map.tiers(), side, exits, workspace));
        must(bake_footprint_exits(bridge.map.tiers(), side, deck_exits, workspace));
        Links links = must(Links::create(map.size));
        const Floor decks[]{bridge.as_floor(deck_exits)};
        const Mover mover{.ground = {map.tiers(), exits}, .decks = decks, .links = &links, .side = side};
        must(bake_landings(mover, links, workspace));
        std::vector<std::uint32_t> costs(mover.place_count());
        must(travel_distance_from(mover, {&from, 1}, costs, workspace));
        return costs[mover.number_of(to)];
    }
};

constexpr std::uint32_t no_way = unreachable<std::uint32_t>;

bool is_about(double value, double expected) { return std::abs(value - expected) < 1e-3; }

TEST_CASE("one unit crosses a bridge while another walks under it") {
    Valley valley;
    valley.build();
    CHECK(valley.bridge.as_floor({}).area() == Rect{3, 1, 6, 3});
    CHECK(valley.cost(Tile{0, 1}, Tile{8, 1}) == 40);
    CHECK(valley.cost(Tile{8, 2}, {{4, 2}, 1}) == 20);
    CHECK(valley.cost(Tile{4, 0}, Tile{4, 3}) == 15);
    CHECK(valley.cost(Tile{4, 1}, {{4, 1}, 1}) == no_way);
    CHECK(valley.cost({{4, 1}, 1}, Tile{4, 0}) == no_way);

    valley.bridge.map.blocked.grid().window({1, 0, 2, 2}).fill(blocked_by::obstacle);
    CHECK(valley.cost(Tile{0, 1}, Tile{8, 1}) == no_way);
    CHECK(valley.cost(Tile{4, 0}, Tile{4, 3}) == 15);
}

TEST_CASE("a big unit crosses a bridge that is wide enough and has aprons") {
    Valley valley;
    valley.build();
    CHECK(valley.cost(Tile{0, 1}, Tile{7, 1}, 2) == no_way);
    valley.build({.apron = 1});
    CHECK(valley.cost(Tile{0, 1}, Tile{7, 1}, 2) == 35);
    valley.build({.width = 1, .apron = 1});
    CHECK(valley.cost(Tile{0, 1}, Tile{7, 1}, 2) == no_way);
}

TEST_CASE("a bridge between different levels has a ramp, and its heights meet both banks") {
    Valley valley;
    valley.map.level.grid().window({6, 0, 9, 4}).fill(3);
    valley.map.smooth = must(CornerLayer<float>::create(valley.map.size.corners()));
    Random random{1};
    for (float& height : valley.map.smooth.cells()) {
        height = static_cast<float>(random.below(100)) / 200;
    }
    valley.map.tier_height = 1.5F;
    valley.build();
    CHECK(valley.cost(Tile{0, 1}, Tile{8, 1}) == 40);
    const FloorSurface deck = valley.bridge.as_surface();
    for (const double y : {1.0, 1.4, 2.9}) {
        CHECK(is_about(deck.height_at({3, y}).z, height_at(valley.map.surface(), {2.9999, y}).z));
        CHECK(is_about(deck.height_at({6, y}).z, height_at(valley.map.surface(), {6, y}).z));
    }
    CHECK(deck.height_at({4, 0.5}).footing == Footing::off_map);

    const Frame frame = Frame::godot(2, {5, 6, 7});
    const Mesh mesh = must(Mesh::create(deck.surface, valley.workspace, {.frame = deck.frame_in(frame)}));
    CHECK(mesh.triangles() == 12);
    for (const Float3 position : mesh.positions) {
        const Point3 point = frame.to_map(Point3{position.x, position.y, position.z});
        CHECK(is_about(point.z, deck.height_at(flattened(point)).value_or(-9)));
    }
}

TEST_CASE("a deck that runs north through a hill is a tunnel") {
    Valley hill;
    hill.map = draw({"00", "22", "22", "00"});
    hill.bridge = must(make_bridge(hill.map.surface(), {0, 0}, {0, 3}, {.width = 1}));
    CHECK(hill.cost(Tile{0, 0}, Tile{0, 3}) == 15);
    CHECK(hill.cost(Tile{0, 0}, Tile{1, 1}) == no_way);
}

TEST_CASE("a bridge that cannot be built says why") {
    const Map map = draw({"2200052", "2100052"});
    const auto bridge = [&](Tile a, Tile b, std::int32_t width) { return make_bridge(map.surface(), a, b, {width}); };
    CHECK(fails(bridge({0, 0}, {6, 1}, 1), ErrorCode::invalid_argument, "one row or one column"));
    CHECK(fails(bridge({0, 0}, {1, 0}, 1), ErrorCode::invalid_argument, "a tile between"));
    CHECK(fails(bridge({0, 0}, {7, 0}, 1), ErrorCode::invalid_argument, "on the map"));
    CHECK(fails(bridge({0, 0}, {6, 0}, 3), ErrorCode::invalid_argument, "(0, 2), off the map"));
    CHECK(fails(bridge({1, 0}, {6, 0}, 2), ErrorCode::impossible, "(1, 1) is on level 2"));
    CHECK(fails(bridge({1, 1}, {5, 1}, 1), ErrorCode::impossible, "3 levels apart"));
}

TEST_CASE("a pick says which floor it met") {
    Valley valley;
    valley.build({.apron = 1});
    const PickedFloor on_deck = valley.pick({{4.5, 2.5, 9}, {0, 0, -1}});
    CHECK(on_deck.place() == Place{{4, 2}, 1});
    CHECK((is_about(on_deck->point.x, 4.5) && is_about(on_deck->point.z, 2) && is_about(on_deck->distance, 7)));
    CHECK(valley.pick({{2.5, 1.5, 9}, {0, 0, -1}}).place() == Place{{2, 1}, 1});
    CHECK(valley.pick({{4.5, 0.5, 9}, {0, 0, -1}}).place() == Place{{4, 0}});
    CHECK(valley.pick({{4.5, 0, 2.5}, {0, 1, -1}}).place() == Place{{4, 2}});
    CHECK(!valley.pick({{4.5, 2.5, 9}, {0, 0, -1}}, {.area = {0, 0, 4, 4}}));
    CHECK(!pick_floors(std::array{valley.bridge.as_surface(&valley.indices[0])}, {{}, {0, 0, 1}}).status.ok());
}

TEST_CASE("a ray that starts under a bridge meets its underside, or passes on") {
    Valley valley;
    valley.build();
    CHECK(valley.pick({{4.5, 1.5, 1}, {0, 0, -1}}).place() == Place{{4, 1}});
    CHECK(is_about(valley.pick({{4.5, 1.5, 1}, {0, 0, 3}})->distance, 1));
    CHECK(!valley.pick({{4.5, 1.5, 1}, {0, 0, 1}}, {.max_distance = 0.9}));
    Random random{5};
    const auto between = [&](double low, double high) { return low + (high - low) * (random.below(997) + 0.5) / 997; };
    int undersides = 0;
    for (int trial = 0; trial < 300; ++trial) {
        const Ray ray{{between(3, 6), between(1, 3), between(1, 1.99)},
                      {between(-1, 1), between(-1, 1), between(-1, 1)}};
        const Point3 level = ray.origin + ray.direction * ((2 - ray.origin.z) / ray.direction.z);
        const bool meets = ray.direction.z > 0 && level.x > 3 && level.x < 6 && level.y > 1 && level.y < 3;
        const PickedFloor picked = valley.pick(ray);
        CAPTURE(trial);
        REQUIRE((picked && picked.deck == 1) == meets);
        REQUIRE((!meets || (picked->from_behind && is_about(picked->point.z, 2))));
        undersides += meets ? 1 : 0;
    }
    CHECK(undersides > 30);
}

} // namespace
} // namespace elevation::test
