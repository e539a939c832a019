#include <elevation/tiers/straight_walk.hpp>

#include "move/plain_bodies.hpp"

namespace elevation::test {
namespace {

/// Every other yard has edges that open one way, and exits that lead into blocked tiles.
Yard random_yard(std::uint64_t seed) {
    Yard yard{random_map(seed, {14, 11}, 3 + static_cast<std::int32_t>(seed % 4)), seed % 6 == 4 ? 2 : 1};
    Random random{seed, 1};
    for (std::uint8_t& ways : yard.exits.cells()) {
        ways ^= static_cast<std::uint8_t>(seed % 2 == 1 && random.below(4) == 0 ? random.next() : 0);
    }
    return yard;
}

/// Pushes a body the same way on every tick.
Position pushed(const Mover& mover, Body body, Position at, std::int32_t x, std::int32_t y, std::int32_t ticks) {
    for (std::int32_t tick = 0; tick < ticks; ++tick) {
        at = slide_body(mover, body, at, shifted(at, x, y)).position;
    }
    return at;
}

TEST_CASE("a body clips the raised tile that a centre line misses") {
    const Yard yard{draw({"000100", //
                          "000000", //
                          "000000"})};
    const Position from = position_of(Tile{0, 0});
    const Position to = position_of(Tile{5, 2});
    CHECK(can_walk_straight(yard.map.tiers(), {0, 0}, {5, 2}));
    CHECK(sweep_body(yard.mover(), Body::box(128, 128), from, to).position == Position{769, 384});
    CHECK(sweep_body(yard.mover(), Body::disc(128), from, to).outcome == SweepOutcome::wall);
    CHECK(sweep_body(yard.mover(), Body::disc(64), from, to).outcome == SweepOutcome::wall);
    CHECK(sweep_body(yard.mover(), Body::disc(16), from, to).position == to);
}

TEST_CASE("a sweep stops where a body that tries each position in turn does") {
    std::array<std::int32_t, 3> ends{};
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        const Yard yard = random_yard(seed);
        const Mover mover = yard.mover();
        Random random{seed, 2};
        for (std::int32_t i = 0; i < 250; ++i) {
            const Body body = random_body(random, i % 4 == 0 ? 400 : 100);
            const Position from = random_position(random, yard.map.size);
            const std::int32_t reach = 4 << random.below(10);
            const std::int32_t x = random.between(-reach, reach);
            const Position to =
                shifted(from, x, i % 5 == 0 ? x * random.between(-1, 1) : random.between(-reach, reach));
            const SweepResult swept = sweep_body(mover, body, from, to);
            const SweepResult expected = plain_sweep(mover, body, from, to);
            CAPTURE(seed, i);
            REQUIRE(swept.position == expected.position);
            REQUIRE(swept.outcome == expected.outcome);
            REQUIRE(body_fits(mover, body, from) == (expected.outcome != SweepOutcome::no_room));
            REQUIRE((swept.normal_x != 0 || swept.normal_y != 0) == (swept.outcome == SweepOutcome::wall));
            ++ends[static_cast<std::size_t>(swept.outcome)];
        }
    }
    CHECK(*std::min_element(ends.begin(), ends.end()) > 400);
}

TEST_CASE("a slide leaves a body where it fits, no further than it asked, and never behind") {
    std::int32_t slides = 0;
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        const Yard yard = random_yard(seed);
        const Mover mover = yard.mover();
        Random random{seed, 3};
        for (std::int32_t i = 0; i < 20; ++i) {
            const Body body = random_body(random, 200);
            std::optional<Position> at = nearest_fit(mover, body, random_position(random, yard.map.size));
            for (std::int32_t tick = 0; at && tick < 40; ++tick) {
                const std::int32_t reach = 2 << random.below(11);
                const std::int32_t x = random.between(-reach, reach);
                const std::int32_t y = random.between(-reach, reach);
                const Position end = slide_body(mover, body, *at, shifted(*at, x, y)).position;
                CAPTURE(seed, i, tick);
                REQUIRE(plainly_fits(mover, body, end));
                REQUIRE(std::sqrt(squared_gap(*at, end)) <= std::hypot(x, y) + 2);
                REQUIRE((end.x_256ths - at->x_256ths) * x + (end.y_256ths - at->y_256ths) * y >= -std::hypot(x, y));
                slides += end != sweep_body(mover, body, *at, shifted(*at, x, y)).position ? 1 : 0;
                at = end;
            }
        }
    }
    CHECK(slides > 1000);
}

TEST_CASE("along a flat wall a body loses none of its speed") {
    const Yard yard{draw({"111##111", //
                          "00000000", //
                          "00000000", //
                          "00000000"})};
    for (const Body body : {Body::disc(1), Body::disc(77), Body::disc(300), Body::box(1, 1), Body::box(128, 300)}) {
        for (const std::int32_t along : {1, 7, 64, 1280}) {
            for (const std::int32_t into : {1, 7, 64, 100'000}) {
                const Position start{384, 768 - body.radius_y_256ths};
                const std::int32_t ticks = 1280 / along;
                const Position end = pushed(yard.mover(), body, start, along, into, ticks);
                CAPTURE(body.radius_x_256ths, body.is_disc, along, into);
                CHECK(end == shifted(start, along * ticks, 0));
                CHECK(pushed(yard.mover(), body, end, -along, into, ticks) == start);
            }
        }
    }
}

TEST_CASE("a disc rolls round a corner at any speed, and through a gap of its own width") {
    const Yard rock{draw({"0000000", //
                          "0000000", //
                          "0000000", //
                          "000#000", //
                          "0000000", //
                          "0000000", //
                          "0000000"})};
    const Yard gate{draw({"0001000", //
                          "0000000", //
                          "0001000"})};
    for (const std::int32_t speed : {1, 3, 40, 500}) {
        const std::int32_t ticks = 1500 / speed + 100;
        for (const std::int32_t radius : {5, 128, 300}) {
            for (const std::int32_t offset : {1, 2, radius / 2, radius - 1}) {
                CAPTURE(speed, radius, offset);
                const Position start{767 - radius, 1024 + offset};
                CHECK(pushed(rock.mover(), Body::disc(radius), start, speed, 0, ticks).x_256ths > 1024);
            }
            const Position head_on{768 - radius, 768 - radius};
            const Position end = pushed(rock.mover(), Body::disc(radius), head_on, speed, speed, ticks);
            CHECK(std::min(end.x_256ths, end.y_256ths) > 1024);
        }
        for (const std::int32_t offset : {-100, -1, 0, 1, 9, 127}) {
            CAPTURE(speed, offset);
            CHECK(pushed(gate.mover(), Body::disc(128), {600, 384 + offset}, speed, 0, ticks).x_256ths > 1024);
            CHECK(pushed(gate.mover(), Body::disc(129), {600, 384 + offset}, speed, 0, ticks).x_256ths < 768);
        }
    }
}

TEST_CASE("a box goes by a corner that it meets with its own, and rests in a nook") {
    const Yard yard{draw({"0000", //
                          "0010", //
                          "0000", //
                          "0000"})};
    const Body box = Body::box(100, 100);
    CHECK(slide_body(yard.mover(), box, {412, 412}, {462, 452}).position == Position{462, 412});
    CHECK(slide_body(yard.mover(), box, {412, 412}, {452, 462}).position == Position{412, 462});
    CHECK(pushed(yard.mover(), box, {412, 412}, 9, 9, 200) == Position{924, 924});
    CHECK(pushed(yard.mover(), Body::disc(100), {300, 400}, -9, -2, 200) == Position{100, 100});
}

TEST_CASE("a ramp's sides are walls, and a body wider than the ramp stays below") {
    const Yard yard{draw({"11111", //
                          "11b11", //
                          "00a00", //
                          "00000"})};
    CHECK(sweep_body(yard.mover(), Body::box(128, 128), {640, 128}, {640, 896}).outcome == SweepOutcome::clear);
    CHECK(sweep_body(yard.mover(), Body::box(129, 128), {640, 128}, {640, 896}).position == Position{640, 384});
    const SweepResult astride = sweep_body(yard.mover(), Body::disc(50), {640, 512}, {2000, 512});
    CHECK(astride.position == Position{718, 512});
    CHECK(astride.normal_x < 0);
    CHECK(astride.normal_y == 0);
}

TEST_CASE("a body may turn back from a ledge until its centre is over it") {
    Yard yard{draw({"1100"})};
    yard.exits[{1, 0}] |= exit_bit(Direction::east);
    const Mover mover = yard.mover();
    const Body body = Body::disc(100);
    CHECK(sweep_body(mover, body, {128, 128}, {900, 128}).outcome == SweepOutcome::clear);
    CHECK(sweep_body(mover, body, {511, 128}, {128, 128}).outcome == SweepOutcome::clear);
    CHECK(slide_body(mover, body, {512, 128}, {128, 140}).position == Position{512, 140});
    CHECK(sweep_body(mover, body, {900, 128}, {128, 128}).position == Position{612, 128});
}

TEST_CASE("nothing overflows on the largest map, or with a target at the end of the numbers") {
    const Mover open{.ground = {{.size = {max_side, max_side}}}};
    constexpr std::int32_t edge = max_side * body_unit;
    const Body small = Body::disc(1);
    CHECK(sweep_body(open, small, {1, 1}, {INT32_MAX, INT32_MAX}).position == Position{edge - 1, edge - 1});
    CHECK(slide_body(open, small, {edge - 1, 900}, {INT32_MIN, INT32_MAX}).position == Position{1, edge - 1});
    const Body huge = Body::disc(max_body_radius);
    const Position corner{edge - max_body_radius, edge - max_body_radius};
    CHECK(slide_body(open, huge, shifted(corner, -9, -70), {INT32_MAX, INT32_MAX}).position == corner);
    CHECK(nearest_fit(open, small, {edge + 5, INT32_MIN / 2}) == Position{edge - 1, 1});
    CHECK(!nearest_fit(open, small, {INT32_MIN, INT32_MIN}));
    CHECK(position_toward({INT32_MIN, INT32_MAX}, {INT32_MAX, INT32_MAX}, INT32_MAX) == Position{-1, INT32_MAX});
    for (const Position off : {Position{INT32_MIN, INT32_MAX}, Position{-1, 5}, Position{900, 900, 1}}) {
        CHECK(slide_body(open, small, off, {900, 900}).outcome == SweepOutcome::no_room);
    }
}

TEST_CASE("a body out of range is named, and fits nowhere") {
    const Mover open{.ground = {{.size = {600, 600}}}};
    const Position middle = position_of(Tile{300, 300});
    CHECK(fails(validate(Body::disc(0)), ErrorCode::invalid_argument, "radius_x_256ths"));
    CHECK(fails(validate(Body::box(1, max_body_radius + 1)), ErrorCode::invalid_argument, "radius_y_256ths"));
    CHECK(fails(validate(Body{3, 4, true}), ErrorCode::invalid_argument, "one radius"));
    CHECK(validate(Body{}).ok());
    for (const Body body : {Body::disc(0), Body::box(INT32_MIN, 4), Body::disc(INT32_MAX), Body{3, 4, true}}) {
        CHECK(!body_fits(open, body, middle));
        CHECK(slide_body(open, body, middle, {}).outcome == SweepOutcome::no_room);
        CHECK(!nearest_fit(open, body, middle));
    }
}

TEST_CASE("positions go to and from places, and toward each other") {
    CHECK(position_of(Place{{3, -1}, 2}, 2) == Position{1024, 0, 2});
    CHECK((place_of({1151, -129, 2}, 2) == Place{{3, -2}, 2}));
    CHECK(Body::disc(128).side() == 1);
    CHECK(Body::box(5, 129).side() == 2);
    CHECK(position_toward({10, 10}, {310, -390, 1}, 50) == Position{40, -30, 1});
    CHECK(position_toward({0, 0}, {3, 4}, 5) == Position{3, 4});
    CHECK(position_toward({0, 0}, {9, 9}, 1) == Position{1, 1});
    CHECK(position_toward({0, 0}, {9, 9}, -1) == Position{0, 0});
}

TEST_CASE("the nearest fit is the one that trying every position finds") {
    constexpr std::int32_t reach = 36;
    std::int32_t moved = 0;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        const Yard yard = random_yard(seed);
        const Mover mover = yard.mover();
        Random random{seed, 4};
        const Body body = random_body(random, 300);
        const std::optional<Position> far_fit = nearest_fit(mover, body, random_position(random, yard.map.size));
        const std::int32_t x = random.between(-30, 30);
        const Position from = shifted(far_fit.value_or(Position{}), x, random.between(-30, 30));
        std::optional<Position> expected;
        for (std::int32_t north = -reach; north <= reach; ++north) {
            for (std::int32_t east = -reach; east <= reach; ++east) {
                const Position at = shifted(from, east, north);
                if (east * east + north * north < (expected ? squared_gap(from, *expected) : reach * reach + 1) &&
                    plainly_fits(mover, body, at)) {
                    expected = at;
                }
            }
        }
        CAPTURE(seed);
        CHECK(nearest_fit(mover, body, from, {.reach_256ths = reach}) == expected);
        CHECK((!expected || nearest_fit(mover, body, from) == expected));
        moved += expected && *expected != from ? 1 : 0;
    }
    CHECK(moved > 8);
}

TEST_CASE("a body gets out of a building, and can keep to its level") {
    Yard yard{draw({"0111111111", //
                    "0111111111", //
                    "0111111111", //
                    "0111111111", //
                    "0111111111"})};
    yard.map.blocked.grid().window({1, 0, 7, 5}).fill(blocked_by::obstacle);
    const Mover mover = yard.mover();
    const Position inside{600, 20};
    CHECK(nearest_fit(mover, Body::disc(100), inside) == Position{156, 100});
    CHECK(nearest_fit(mover, Body::disc(128), inside) == Position{128, 128});
    CHECK(nearest_fit(mover, Body::disc(129), inside) == Position{1921, 129});
    CHECK(nearest_fit(mover, Body::disc(100), inside, {.same_level = true}) == Position{1892, 100});
    CHECK(!nearest_fit(mover, Body::disc(129), inside, {.reach_256ths = 1000}));
    CHECK(!nearest_fit(mover, Body::box(385, 1), inside));
}

} // namespace
} // namespace elevation::test
