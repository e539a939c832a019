#include "../../examples/bridge_skirmish.hpp"
#include "move/plain_bodies.hpp"

namespace elevation::test {
namespace {

using example::BridgeSkirmish;

/// What an onlooker makes of the game, from the units' positions alone.
struct Onlooker {
    struct Going {
        std::int32_t ticks = 0;
        double length = 0;
    };

    std::array<Going, 256> by_weight{};
    std::int32_t overlaps = 0;
    std::int32_t jumps = 0;
    std::int32_t other_leaps = 0;
    std::int32_t crossed_over_others = 0;
    std::array<std::int32_t, 4> on_bridge{}; ///< By the side of the body.
    std::array<std::int32_t, 4> under_bridge{};
    std::vector<Position> before;
    std::vector<std::int32_t> healths;

    void watch(const BridgeSkirmish& game) {
        // A body that is not down in the gorge finds the bridge as solid as the banks.
        const Rect span = Rect::at(game.bridge().origin, game.bridge().map.size).clipped(BridgeSkirmish::gorge);
        Map upper = must(game.map().clone());
        upper.level.grid().window(span).fill(1);
        const auto level_of = [&](Position at) { return at.deck != 0 ? 1 : game.map().level[place_of(at).tile]; };
        std::array<bool, 2> seen{};
        for (std::size_t i = 0; i < game.units().size(); ++i) {
            const BridgeSkirmish::Unit& unit = game.units()[i];
            const Position at = unit.position;
            const Tile tile = place_of(at).tile;
            const Mover walls{.ground = {level_of(at) == 0 ? game.map().tiers() : upper.tiers()}, .side = 2};
            overlaps += plainly_fits(walls, unit.body(), at) ? 0 : 1;
            if (i < before.size() && squared_gap(before[i], at) < 128 * 128 && at.deck == 0) {
                Going& going = by_weight[game.weights()[tile]];
                ++going.ticks;
                going.length += std::sqrt(squared_gap(before[i], at));
            }
            if (span.contains(tile)) {
                ++(at.deck != 0 ? on_bridge : under_bridge)[static_cast<std::size_t>(unit.body().side())];
                seen[static_cast<std::size_t>(at.deck)] = true;
            }
            if (i < before.size() && unit.health <= healths[i] && level_of(before[i]) != level_of(at) &&
                !(upper.tiers().is_ramp(tile) && upper.tiers().is_ramp(place_of(before[i]).tile))) {
                ++(unit.kind == BridgeSkirmish::Kind::jumper ? jumps : other_leaps);
            }
            before.resize(std::max(before.size(), i + 1));
            healths.resize(before.size());
            before[i] = at;
            healths[i] = unit.health;
        }
        crossed_over_others += seen[0] && seen[1] ? 1 : 0;
    }
};

TEST_CASE("in the skirmish over the bridge no body overlaps a cliff, and no tick allocates") {
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    BridgeSkirmish game;
    must(game.begin(workspace));
    const std::size_t allocations = memory.allocations;
    Onlooker onlooker;
    for (std::int32_t tick = 0; tick < BridgeSkirmish::full_length; ++tick) {
        must(game.tick(workspace));
        onlooker.watch(game);
    }
    CHECK(memory.allocations == allocations);
    CHECK(game.hash() == example::bridge_skirmish_hash);
    CHECK(onlooker.overlaps == 0);
    CHECK(onlooker.other_leaps == 0);
    CHECK(onlooker.jumps > 10);
    const Onlooker::Going road = onlooker.by_weight[BridgeSkirmish::road];
    const Onlooker::Going mud = onlooker.by_weight[BridgeSkirmish::mud];
    CHECK(mud.ticks > 100);
    CHECK(road.length > 5 * mud.length);
    CHECK(road.length / road.ticks > 2 * mud.length / mud.ticks);
    CHECK(onlooker.crossed_over_others > 50);
    for (std::size_t side = 1; side <= 3; ++side) {
        CHECK(onlooker.on_bridge[side] > 50);
        CHECK(onlooker.under_bridge[side] > 10);
    }
    CHECK(game.tally().slides > 100);
    CHECK(game.tally().evictions > 0);
    CHECK(game.tally().arrivals > 10);
}

} // namespace
} // namespace elevation::test
