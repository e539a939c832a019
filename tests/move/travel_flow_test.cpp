#include <elevation/move/travel_distance.hpp>
#include <elevation/move/travel_flow.hpp>
#include <elevation/tiers/flow.hpp>

#include "move/journeys.hpp"

namespace elevation::test {
namespace {

struct Steering {
    std::vector<std::uint32_t> distance;
    std::vector<std::uint8_t> flow;
};

Steering field_toward(const Mover& mover, const std::vector<Place>& goals, Workspace& workspace) {
    Steering field{std::vector<std::uint32_t>(mover.place_count()), std::vector<std::uint8_t>(mover.place_count(), 9)};
    must(travel_distance_toward(mover, goals, field.distance, workspace));
    must(bake_travel_flow(mover, goals, field.distance, field.flow, workspace));
    return field;
}

/// How many places' flow fails to lead to a goal at exactly their distance.
std::size_t count_misled(const Mover& mover, const std::vector<Place>& goals, const Steering& field) {
    std::vector<bool> arrives(mover.place_count());
    for (const Place goal : goals) {
        arrives[mover.number_of(goal)] = field.flow[mover.number_of(goal)] == 0;
    }
    std::size_t misled = 0;
    for (std::uint32_t start = 0; start < mover.place_count(); ++start) {
        std::vector<std::uint32_t> trail{start};
        while (!arrives[trail.back()] && trail.size() <= mover.place_count()) {
            const std::optional<Move> move = next_move(mover, field.flow, mover.place_at(trail.back()));
            if (!move || field.distance[mover.number_of(move->place)] + move->cost != field.distance[trail.back()]) {
                break;
            }
            trail.push_back(mover.number_of(move->place));
        }
        for (const std::uint32_t number : trail) {
            arrives[number] = arrives[trail.back()];
        }
        misled +=
            (field.distance[start] == unreachable<std::uint32_t> ? field.flow[start] == 0 : arrives[start]) ? 0U : 1U;
    }
    return misled;
}

/// Islands of one tile, so that only links join them.
struct Islands {
    Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create({300, 1}));
    Links links;

    explicit Islands(const std::vector<Link>& list) : links(must(Links::create(exits.size(), list))) {}

    [[nodiscard]] Mover mover() const { return {.ground = {{exits.size()}, exits}, .links = &links}; }
};

TEST_CASE("a flow field leads every place to a goal by a cheapest route, the same on every back end") {
    std::size_t by_links = 0;
    for (std::int32_t seed = 0; seed < 6; ++seed) {
        CAPTURE(seed);
        const RandomLand land{static_cast<std::uint64_t>(seed),
                              {.size = {17 + 5 * seed, 25},
                               .heaviest = seed % 3 * 4,
                               .climb_cost = seed % 2 == 0 ? 13U : 0U,
                               .side = seed < 5 ? 1 : 2,
                               .links = 150}};
        const std::vector<Place> goals = land.open_places(2, 2);
        std::vector<Workspace> backends = every_backend();
        const Steering field = field_toward(land.mover(), goals, backends[0]);
        CHECK(count_misled(land.mover(), goals, field) == 0);
        for (Workspace& workspace : backends) {
            CHECK((field_toward(land.mover(), goals, workspace).flow == field.flow));
        }
        by_links += static_cast<std::size_t>(
            std::ranges::count_if(field.flow, [](std::uint8_t byte) { return std::popcount(byte) > 1; }));
    }
    CHECK(by_links > 50);
}

TEST_CASE("links that cost nothing never lead a flow round in a ring") {
    std::vector<Link> chain;
    for (std::int32_t x = 0; x < 5; ++x) {
        chain.insert(chain.end(), {Link{Tile{x, 0}, Tile{x + 1, 0}}, Link{Tile{x + 1, 0}, Tile{x, 0}}});
    }
    const Islands islands{chain};
    Workspace workspace;
    const Steering field = field_toward(islands.mover(), {Tile{5, 0}}, workspace);
    CHECK(field.distance[0] == 0);
    CHECK(count_misled(islands.mover(), {Tile{5, 0}}, field) == 0);
}

TEST_CASE("a flow field names each of a place's first 246 links") {
    std::vector<Link> hub;
    for (std::int32_t x = 1; x < 300; ++x) {
        hub.push_back({Tile{0, 0}, Tile{x, 0}, 8});
    }
    const Islands islands{hub};
    Workspace workspace;
    Steering field;
    for (const std::int32_t x : {1, 2, 5, 6, 120, 121, max_flow_links}) {
        field = field_toward(islands.mover(), {Tile{x, 0}}, workspace);
        CHECK(next_move(islands.mover(), field.flow, Tile{0, 0}).value_or(Move{}).place.tile == Tile{x, 0});
    }
    const Place beyond[]{Tile{max_flow_links + 1, 0}};
    must(travel_distance_toward(islands.mover(), beyond, field.distance, workspace));
    CHECK(fails(bake_travel_flow(islands.mover(), beyond, field.distance, field.flow, workspace), ErrorCode::too_large,
                "299 links start at (0, 0)"));
}

TEST_CASE("a flow ends beside a building, and an edit closes its moves") {
    RandomLand land{1, {.size = {20, 9}, .patch = 50, .decks = 0, .links = 0, .one_way = false}};
    const Tile door = land.open_places(3, 1)[0].tile;
    const Tile building = steps_from(land.exits[0], door).front().to;
    Workspace workspace;
    const Steering before = field_toward(land.mover(), {building}, workspace);
    const Move first = next_move(land.mover(), before.flow, door).value_or(Move{});
    CHECK(first.cost > 0);
    land.maps[0].blocked[building] = blocked_by::obstacle;
    must(bake_footprint_exits(land.maps[0].tiers(), 1, land.exits[0], workspace));
    CHECK(next_move(land.mover(), before.flow, door).has_value() == (first.place.tile != building));

    const Steering after = field_toward(land.mover(), {building}, workspace);
    Place at = door;
    while (const std::optional<Move> move = next_move(land.mover(), after.flow, at)) {
        at = move->place;
    }
    CHECK(can_fly(land.maps[0].tiers(), at.tile, building));
}

TEST_CASE("distances that would strand a unit make no flow field") {
    const RandomLand land{4, {}};
    const std::vector<Place> goals = land.open_places(2, 2);
    Workspace workspace;
    Steering field = field_toward(land.mover(), goals, workspace);
    const std::vector<std::uint8_t> before = field.flow;
    must(travel_distance_from(land.mover(), goals, field.distance, workspace));
    CHECK(fails(bake_travel_flow(land.mover(), goals, field.distance, field.flow, workspace),
                ErrorCode::invalid_argument, "it must be travel_distance_toward"));
    CHECK((field.flow == before));
}

TEST_CASE("the plain flow field leads every tile downhill on weighted distances") {
    const RandomLand land{6, {.size = {140, 12}, .patch = 30, .decks = 0, .links = 0, .one_way = false}};
    const Mover mover = land.mover();
    const std::vector<Place> goals = land.open_places(1, 4);
    std::vector<Workspace> backends = every_backend();
    const Steering field = field_toward(mover, goals, backends[0]);
    const Grid<const std::uint32_t> distance = mover.grid_of(field.distance.data());
    Layer<std::uint8_t> expected = must(Layer<std::uint8_t>::create(mover.size()));
    must(bake_flow_field(land.exits[0], distance, expected, backends[0]));

    std::size_t reached = 0;
    std::size_t led_downhill = 0;
    for_each_tile_of(mover.size(), [&](Tile tile) {
        reached += distance[tile] != 0 && distance[tile] != unreachable<std::uint32_t> ? 1U : 0U;
        for (const Step step : steps_from(expected, tile)) {
            led_downhill += distance[step.to] < distance[tile] && can_step(mover.ground.tiers, tile, step.to) ? 1U : 0U;
        }
    });
    CHECK(reached > 300);
    CHECK(led_downhill == reached);
    for (Workspace& workspace : backends) {
        Layer<std::uint8_t> flow = must(Layer<std::uint8_t>::create(mover.size()));
        must(bake_flow_field(land.exits[0], distance, flow, workspace));
        CHECK(difference(flow.grid(), expected.grid()) == same);
    }
}

} // namespace
} // namespace elevation::test
