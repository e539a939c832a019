#include <elevation/move/link_making.hpp>

#include "move/journeys.hpp"
#include "move/plain_bodies.hpp"

namespace elevation::test {
namespace {

/// A walk that mostly keeps its heading, by whatever moves there are.
std::vector<Place> wander(const Mover& mover, Place start, Random& random, std::size_t length) {
    std::vector<Place> route{start};
    for (std::int32_t heading = 0; route.size() < length;) {
        const Moves<false> moves = moves_from(mover, route.back());
        std::vector<Move> choices;
        for (const Move move : moves) {
            choices.push_back(move);
        }
        if (choices.empty()) {
            break;
        }
        heading += random.below(4) == 0 ? random.below(3) : 0;
        route.push_back(choices[static_cast<std::size_t>(heading + random.below(2)) % choices.size()].place);
    }
    return route;
}

/// Length times weight, from many samples, and climbing.
double sampled_cost(const Mover& mover, std::span<const Place> route) {
    double cost = 0;
    for (std::size_t i = 1; i < route.size(); ++i) {
        const Tile from = route[i - 1].tile;
        const Tile by{route[i].tile.x - from.x, route[i].tile.y - from.y};
        const int samples = 2 * std::max(std::abs(by.x), 1) * std::max(std::abs(by.y), 1);
        Tile last = from;
        for (int sample = 0; sample < samples; ++sample) {
            const double share = (sample + 0.5) / samples;
            const Tile at{static_cast<int>(from.x + 0.5 + by.x * share), static_cast<int>(from.y + 0.5 + by.y * share)};
            const int rise = mover.ground.tiers.level_at(at) - mover.ground.tiers.level_at(std::exchange(last, at));
            cost += 5 * std::hypot(by.x, by.y) / samples * mover.ground.weights.value_or(at, 1) +
                    std::max(rise, 0) * static_cast<double>(mover.climb_cost);
        }
    }
    return cost;
}

TEST_CASE("a straightened route is clear for its body, and no dearer") {
    std::size_t places = 0;
    std::size_t waypoints = 0;
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        const std::int32_t side = 1 + static_cast<std::int32_t>(seed % 3);
        Map map = random_map(seed, {30, 24}, 9);
        map.blocked.grid().window({0, 0, side == 1 ? 0 : 22, 24}).fill(0);
        Yard yard{std::move(map), side};
        Random random{seed, 5};
        yard.weights = must(Layer<std::uint8_t>::create(yard.map.size, 2));
        for (std::uint8_t& weight : yard.weights.cells()) {
            weight = static_cast<std::uint8_t>(seed % 2 == 0 && random.below(5) == 0 ? random.between(1, 20) : 2);
        }
        Mover mover = yard.mover();
        mover.climb_cost = 30;
        const Body body = seed % 4 < 2 ? Body::box(side * 128, side * 128) : random_body(random, side * 128);
        const std::vector<Place> route = wander(mover, random_tile(random, yard.map.size), random, 20);
        std::vector<Place> copy = route;
        const std::span<Place> straight = straighten_route(mover, body, copy);
        CAPTURE(seed);
        CHECK((straight.front() == route.front() && straight.back() == route.back()));
        CHECK(sampled_cost(mover, straight) <= sampled_cost(mover, route) * 1.001);
        for (std::size_t i = 1; i < straight.size(); ++i) {
            CHECK(
                plain_sweep(mover, body, position_of(straight[i - 1], side), position_of(straight[i], side)).outcome ==
                SweepOutcome::clear);
            const Position start = position_of(straight[i - 1], side);
            const Position end = position_of(straight[i], side);
            Position at = start;
            for (std::int32_t gone = 0; gone < std::sqrt(squared_gap(start, end)) + 14; gone += 7) {
                at = slide_body(mover, body, at, position_toward(start, end, gone)).position;
            }
            CHECK(at == end);
        }
        places += route.size();
        waypoints += straight.size();
    }
    CHECK(waypoints * 2 < places);
}

TEST_CASE("a straightened route keeps to a road round mud, unless the cut pays") {
    Yard yard{draw({"00000", "00000", "00000", "00000", "00000"})};
    const std::vector<Place> road{Tile{0, 0}, Tile{1, 0}, Tile{2, 0}, Tile{3, 0}, Tile{4, 0},
                                  Tile{4, 1}, Tile{4, 2}, Tile{4, 3}, Tile{4, 4}};
    for (const int mud : {11, 90}) {
        yard.weights = must(Layer<std::uint8_t>::create(yard.map.size, 10));
        yard.weights.grid().window({0, 1, 4, 5}).fill(static_cast<std::uint8_t>(mud));
        std::vector<Place> route = road;
        route.resize(straighten_route(yard.mover(), Body::disc(64), route).size());
        CHECK((route == (mud == 11 ? std::vector{road[0], road[8]} : std::vector{road[0], road[4], road[8]})));
    }
}

TEST_CASE("a straightened route keeps both ends of each link") {
    const Yard yard{draw({"0000000000"})};
    const Link portals[]{{Tile{2, 0}, Tile{5, 0}, 1}, {Tile{7, 0}, Tile{8, 0}, 1}, {Tile{0, 0}, Tile{1, 0}, 5}};
    const Links links = must(Links::create(yard.map.size, portals));
    Mover mover = yard.mover();
    mover.links = &links;
    std::vector<Place> route{Tile{0, 0}, Tile{1, 0}, Tile{2, 0}, Tile{5, 0},
                             Tile{6, 0}, Tile{7, 0}, Tile{8, 0}, Tile{9, 0}};
    route.resize(straighten_route(mover, {}, route).size());
    CHECK((route == std::vector<Place>{Tile{0, 0}, Tile{2, 0}, Tile{5, 0}, Tile{7, 0}, Tile{8, 0}, Tile{9, 0}}));

    std::vector<Place> astray{Place{{0, 0}, 7}, Tile{INT32_MAX, INT32_MIN}, Tile{1, 0}};
    CHECK(straighten_route(mover, {}, astray).size() == 3);
    CHECK(straighten_route(mover, {}, {}).empty());
}

/// A gorge over x = 5..8 between banks on level 1, and a bridge over y = 3..5 in one piece or two.
struct Gorge {
    Yard ground;
    std::vector<Yard> spans;
    std::vector<Floor> decks;
    Links links;

    static Map plain(Size size) {
        Map map;
        map.size = size;
        map.level = must(Layer<std::uint8_t>::create(size, 1));
        return map;
    }

    static Map banks() {
        Map map = plain({14, 9});
        map.level.grid().window({5, 0, 9, 9}).fill(0);
        return map;
    }

    Gorge(std::int32_t side, std::int32_t apron, bool in_two = false) : ground(banks(), side) {
        const Rect whole{5 - apron, 3, 9 + apron, 6};
        for (const Rect area :
             in_two ? std::vector<Rect>{{whole.x0, 3, 7 + apron, 6}, {7, 3, whole.x1, 6}} : std::vector<Rect>{whole}) {
            spans.emplace_back(plain(area.size()), side);
            decks.push_back({spans.back().map.tiers(), spans.back().exits, {}, {area.x0, area.y0}});
        }
        Workspace workspace;
        links = must(Links::create(ground.map.size));
        must(bake_landings(mover(), links, workspace));
    }

    [[nodiscard]] Mover mover() const { return {ground.mover().ground, decks, &links, 0, ground.side}; }
};

TEST_CASE("a body crosses a bridge between its rails, and another walks under it") {
    const Gorge gorge{1, 0};
    const Mover mover = gorge.mover();
    const Body body = Body::disc(200);
    CHECK(sweep_body(mover, body, {300, 1100}, {3300, 1200}).position == Position{3300, 1200, 0});
    CHECK(sweep_body(mover, body, {300, 1100}, {1800, 1100}).position == Position{1800, 1100, 1});
    CHECK(sweep_body(mover, body, {1800, 1100, 1}, {1800, 9000}).position == Position{1800, 1336, 1});
    CHECK(sweep_body(mover, body, {1800, 300}, {1800, 2000, 1}).position == Position{1800, 2000, 0});
    CHECK(sweep_body(mover, body, {1800, 1100}, {0, 1100, 1}).position == Position{1480, 1100, 0});
    CHECK(sweep_body(mover, body, {300, 400}, {3300, 400}).position == Position{1080, 400, 0});
    CHECK(nearest_fit(mover, body, {1800, 0, 1}) == Position{1800, 968, 1});
    CHECK(nearest_fit(mover, Body::box(200, 200), {1250, 950}) == Position{1250, 968, 0});

    Mover unjoined = mover;
    unjoined.links = nullptr;
    CHECK(sweep_body(unjoined, body, {300, 1100}, {3300, 1100, 1}).position == Position{1080, 1100, 0});
}

TEST_CASE("a body that fills its footprint can make every move of its mover, landings included") {
    for (std::int32_t side = 1; side <= 3; ++side) {
        for (std::int32_t shape = 0; shape < 4; ++shape) {
            const Gorge gorge{side, side - 1 + shape % 2, shape >= 2};
            const Mover mover = gorge.mover();
            REQUIRE(!gorge.links.all().empty());
            for (std::uint32_t number = 0; number < mover.place_count(); ++number) {
                const Position from = position_of(mover.place_at(number), side);
                for (const Move move : moves_from(mover, mover.place_at(number))) {
                    const Position to = position_of(move.place, side);
                    CAPTURE(side, shape, from);
                    REQUIRE(sweep_body(mover, Body::box(side * 128, side * 128), from, to).position == to);
                }
            }
        }
    }
}

TEST_CASE("around a bridge, a body moves as on one map without the gorge, or on one without the bridge") {
    Map top = Gorge::banks();
    top.level.grid().window({5, 3, 9, 6}).fill(1);
    const Yard above{std::move(top)};
    std::int32_t on_deck = 0;
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        const std::int32_t side = 1 + static_cast<std::int32_t>(seed % 3);
        const Gorge gorge{side, side - 1 + static_cast<std::int32_t>(seed / 3 % 2), seed % 12 >= 6};
        const Mover mover = gorge.mover();
        Random random{seed, 6};
        const Body body = random_body(random, 300);
        const bool is_below = seed % 4 == 3;
        const Mover flat = is_below ? gorge.ground.mover() : above.mover();
        Position at{is_below ? 1800 : 900, 1150};
        for (std::int32_t tick = 0; tick < 60; ++tick) {
            const Position aim{random.between(700, 2900), random.between(500, 1800), random.below(3)};
            const Position to = position_toward(at, aim, 16 << random.below(8));
            const SweepResult swept = sweep_body(mover, body, at, to);
            const SweepResult expected = sweep_body(flat, body, {at.x_256ths, at.y_256ths}, to);
            CAPTURE(seed, tick, at, to, swept.position, expected.position);
            REQUIRE(swept.outcome == expected.outcome);
            REQUIRE(squared_gap(swept.position, expected.position) == 0);
            at = slide_body(mover, body, at, to).position;
            REQUIRE(body_fits(mover, body, at));
            REQUIRE(plainly_fits(flat, body, at));
            REQUIRE((!is_below || at.deck == 0));
            on_deck += at.deck != 0 ? 1 : 0;
        }
    }
    CHECK(on_deck > 200);
}

} // namespace
} // namespace elevation::test
