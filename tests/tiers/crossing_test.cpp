#include <elevation/tiers/crossing.hpp>

#include "support/maps.hpp"

#include <cstdlib>

namespace elevation::test {

TEST_CASE("tiles connect on one level, or one level apart if both are ramps") {
    int wrong = 0;
    for (int a = 0; a < 256; ++a) {
        for (int b = 0; b < 256; ++b) {
            for (int ramps = 0; ramps < 4; ++ramps) {
                const bool expected = a == b || (std::abs(a - b) == 1 && ramps == 3);
                const bool actual =
                    crossable(static_cast<std::uint8_t>(a), static_cast<std::uint8_t>(b), ramps % 2 == 1, ramps >= 2);
                wrong += actual == expected ? 0 : 1;
            }
        }
    }
    CHECK(wrong == 0);
}

TEST_CASE("a ramp needs both its ends, and climbs one level") {
    const Map map = draw({"ab", "a1", "0b", "ac"});
    CHECK(can_step(map.tiers(), {0, 3}, {1, 3}));
    CHECK_FALSE(can_step(map.tiers(), {0, 2}, {1, 2}));
    CHECK_FALSE(can_step(map.tiers(), {0, 1}, {1, 1}));
    CHECK_FALSE(can_step(map.tiers(), {0, 0}, {1, 0}));
}

TEST_CASE("no unit squeezes diagonally between two cliffs or two obstacles") {
    for (const Map& map : {draw({"01", "10"}), draw({"0#", "#0"}), draw({"0#", "00"}), draw({"01", "00"})}) {
        CHECK_FALSE(can_step(map.tiers(), {0, 1}, {1, 0}));
        CHECK_FALSE(can_step(map.tiers(), {1, 0}, {0, 1}));
    }
    CHECK(can_step(draw({"bb", "aa"}).tiers(), {0, 1}, {1, 0}));
}

TEST_CASE("a diagonal needs the rule between its ends as well as around its corner") {
    CHECK_FALSE(can_step(draw({"bc", "ab"}).tiers(), {0, 0}, {1, 1}));
    CHECK(can_step(draw({"bc", "ab"}).tiers(), {0, 1}, {1, 0}));
    CHECK_FALSE(can_step(draw({"ab", "0a"}).tiers(), {0, 0}, {1, 1}));
}

TEST_CASE("every step is legal in both directions or in neither") {
    const Map map = random_map(1, {40, 40}, 2);
    int one_way = 0;
    int legal = 0;
    for (std::int32_t y = -1; y <= 40; ++y) {
        for (std::int32_t x = -1; x <= 40; ++x) {
            for (const Direction direction : all_directions) {
                const Tile next = neighbour({x, y}, direction);
                const bool there = can_step(map.tiers(), {x, y}, next);
                legal += there ? 1 : 0;
                one_way += there == ((exits_at(map.tiers(), next) & exit_bit(opposite(direction))) != 0) ? 0 : 1;
            }
        }
    }
    CHECK(legal > 1000);
    CHECK(one_way == 0);
}

TEST_CASE("a flyer needs only the map") {
    const Map map = draw({"9#", "00"});
    CHECK(can_fly(map.tiers(), {0, 0}, {0, 1}));
    CHECK(can_fly(map.tiers(), {0, 0}, {1, 1}));
    CHECK_FALSE(can_fly(map.tiers(), {0, 0}, {-1, 0}));
    CHECK_FALSE(can_fly(map.tiers(), {0, 0}, {0, 0}));
}

TEST_CASE("only the reasons that stop a mover block it") {
    Map map = draw({"000"});
    map.blocked[{1, 0}] = blocked_by::water;
    CHECK_FALSE(can_step(map.tiers(), {0, 0}, {1, 0}));
    CHECK(can_step(map.tiers().stopped_by(blocked_by::obstacle), {0, 0}, {1, 0}));
    CHECK(connects(map.tiers(), {0, 0}, {1, 0}));
}

TEST_CASE("there is no step to a far tile or off the map") {
    const Tiers flat{.size = {3, 3}};
    CHECK_FALSE(can_step(flat, {0, 0}, {2, 0}));
    CHECK_FALSE(can_step(flat, {INT32_MIN, 0}, {INT32_MAX, 0}));
    CHECK(exits_at(flat, {INT32_MAX, INT32_MIN}) == 0);
    CHECK(exits_at(flat, {1, 1}) == 0xFF);
    CHECK(exits_at(flat, {0, 0}) == 0b111);
}

TEST_CASE("exit bits run anticlockwise from east") {
    const Tile steps[8]{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    for (unsigned bit = 0; bit < 8; ++bit) {
        CHECK(exit_bit(all_directions[bit]) == 1U << bit);
        CHECK(neighbour({0, 0}, all_directions[bit]) == steps[bit]);
    }
}

} // namespace elevation::test
