#include <elevation/tiers/crossing.hpp>
#include <elevation/tiers/spread.hpp>

#include "tiers/terrain_trials.hpp"

#include <algorithm>

namespace elevation::test {
namespace {

struct PlainSource {
    SpreadId id;
    SpreadSource source;
    std::int32_t extent = 0;
    bool alive = true;
};

/// Relaxes every step until nothing changes. A blocked tile of the footprint steps as if it alone were open.
void paint_plainly(const PlainSource& patch, Map& map, Layer<std::uint8_t>& kinds) {
    Layer<std::int32_t> cost = must(Layer<std::int32_t>::create(map.size, 9999));
    std::vector<Tile> queue;
    for (const Tile offset : tiles_in(patch.source.footprint.size())) {
        queue.push_back({patch.source.footprint.x0 + offset.x, patch.source.footprint.y0 + offset.y});
        cost[queue.back()] = 0;
    }
    for (std::size_t i = 0; i < queue.size() && patch.extent > 0; ++i) {
        const Tile tile = queue[i];
        const std::uint8_t reasons = std::exchange(map.blocked[tile], std::uint8_t{0});
        kinds[tile] |= reasons == 0 ? patch.source.kinds : std::uint8_t{0};
        for (const Direction direction : all_directions) {
            const Tile next = neighbour(tile, direction);
            const std::int32_t total = cost[tile] + (is_diagonal(direction) ? 7 : 5);
            if (can_step(map.tiers(), tile, next) && total <= patch.extent && total < cost[next]) {
                cost[next] = total;
                queue.push_back(next);
            }
        }
        map.blocked[tile] = reasons;
    }
}

} // namespace

TEST_CASE("creep climbs by the ramp, a step at a time, and withdraws when its source dies") {
    Map map = draw({"1111b", //
                    "0000a", //
                    "##000", //
                    "##000"});
    Workspace workspace;
    Spread spread = must(Spread::create(map.size));
    const SpreadId hatchery = must(spread.add({.footprint = {0, 0, 2, 2}, .radius = 6}));
    const auto steps_until = [&](Tile tile, std::uint8_t kinds) {
        int steps = 0;
        for (; steps < 20 && spread.at(tile) != kinds; ++steps) {
            must(spread.step(map.tiers(), workspace));
        }
        return steps;
    };
    CHECK(steps_until({2, 0}, 1) == 1);
    CHECK(steps_until({4, 3}, 1) == 4);
    CHECK(steps_until({3, 3}, 1) == 1);
    CHECK(must(spread.step(map.tiers(), workspace)).empty());
    CHECK(spread.at({0, 2}) == 1);
    CHECK(spread.at({0, 3}) == 0);
    CHECK(spread.at({0, 0}) == 0);
    CHECK(spread.at({-1, 0}) == 0);
    must(spread.remove(hatchery));
    CHECK(fails(spread.remove(hatchery), ErrorCode::not_found, "was removed"));
    CHECK(steps_until({2, 0}, 0) == 6);

    CHECK(fails(spread.add({.footprint = Rect::at({5, 0})}), ErrorCode::invalid_argument, "footprint is [5, 6)"));
    CHECK(fails(spread.add({.footprint = Rect::at({}), .pace = 0}), ErrorCode::invalid_argument, "pace is 0"));
    CHECK(fails(spread.step(Tiers{{2, 2}}, workspace), ErrorCode::size_mismatch, "2 x 2"));
    CountingAllocator memory{.refuse_after = 0};
    Workspace starved{memory.hook()};
    must(spread.add({.footprint = Rect::at({4, 0}), .pace = INT32_MAX}));
    CHECK(fails(spread.step(map.tiers(), starved), ErrorCode::out_of_memory, "no memory"));
    CHECK(steps_until({0, 3}, 1) == 1);
}

TEST_CASE("after any births, deaths and edits, spread lies exactly where units could walk from its sources") {
    for (Workspace& workspace : every_backend()) {
        Random random{static_cast<std::uint64_t>(workspace.backend()), 6};
        Map map = roomy_map(random.next(), {45, 38});
        Spread spread = must(Spread::create(map.size));
        const std::size_t scratch = Spread::scratch_bytes({.footprint = {0, 0, 3, 3}, .radius = 12});
        must(workspace.reserve(scratch));
        std::vector<PlainSource> sources;
        for (int event = 0; event < 200; ++event) {
            CAPTURE(name_of(workspace.backend()), event);
            Layer<std::uint8_t> before = must(Layer<std::uint8_t>::copy_of(spread.grid()));
            Rect changed{};
            const std::int32_t kind = random.below(10);
            if (kind == 0 || sources.empty()) {
                const SpreadSource source{Rect::at(random_tile(random, {0, 0, 42, 35}), {random.between(1, 3), 3}),
                                          random.between(1, 12), random.between(2, 14),
                                          static_cast<std::uint8_t>(1 << random.below(3))};
                sources.push_back({must(spread.add(source)), source});
            } else if (kind == 1) {
                PlainSource& victim = sources[random.next() % sources.size()];
                CHECK(static_cast<bool>(spread.remove(victim.id)) == std::exchange(victim.alive, false));
            } else if (kind < 5) {
                const Rect dirty = random_edit(map, random);
                changed = must(spread.update(map.tiers(), dirty, workspace));
            } else if (kind == 5) {
                spread = must(Spread::restore(must(spread.save()), map.tiers(), workspace));
            } else {
                changed = must(spread.step(map.tiers(), workspace));
                for (PlainSource& patch : sources) {
                    patch.extent += patch.alive ? patch.source.pace : -patch.source.pace;
                    patch.extent = std::clamp(patch.extent, 0, patch.source.radius * 5);
                }
            }
            Layer<std::uint8_t> expected = bytes(map.size);
            for (const PlainSource& patch : sources) {
                paint_plainly(patch, map, expected);
            }
            REQUIRE(difference(spread.grid(), expected.grid()) == same);
            before.grid().window(changed).fill(0);
            expected.grid().window(changed).fill(0);
            REQUIRE(difference(before.grid(), expected.grid()) == same);
        }
        CHECK(workspace.capacity() == scratch);
    }
}

TEST_CASE("when hundreds of sources die at once, the spread of the living stays") {
    const Map map = roomy_map(4, {70, 60});
    Workspace workspace;
    Spread all = must(Spread::create(map.size));
    Spread living = must(Spread::create(map.size));
    Random random{4};
    std::vector<SpreadId> doomed;
    for (int i = 0; i < 330; ++i) {
        const SpreadSource source{Rect::at(random_tile(random, Rect::of(map.size))), 3, 15,
                                  static_cast<std::uint8_t>(1 << random.below(8))};
        const SpreadId id = must(all.add(source));
        if (i % 11 == 0) {
            must(living.add(source));
        } else {
            doomed.push_back(id);
        }
    }
    must(all.step(map.tiers(), workspace));
    must(living.step(map.tiers(), workspace));
    for (const SpreadId id : doomed) {
        must(all.remove(id));
    }
    must(all.step(map.tiers(), workspace));
    CHECK(difference(all.grid(), living.grid()) == same);
}

TEST_CASE("scratch memory for a radius alone serves sources of one tile") {
    CHECK(Spread::scratch_bytes({.radius = 12}) == Spread::scratch_bytes({Rect::at({5, 5}), 12}));
}

} // namespace elevation::test
