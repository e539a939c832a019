#include <elevation/generate/generate.hpp>
#include <elevation/tiers/crossing.hpp>
#include <elevation/tiers/distance.hpp>

#include "tiers/terrains.hpp"

#include <algorithm>
#include <cstdlib>

namespace elevation::test {
namespace {

struct Journey {
    bool arrived = false;
    int ramp_steps = 0;
    int climbs = 0; ///< Changes of level that are not one level, from ramp to ramp.
};

/// A ground unit takes the legal step that the distances say leads to the goal.
Journey walk_down(const Map& map, const Layer<std::uint16_t>& to_goal, Tile at) {
    Journey journey;
    while (to_goal[at] != 0) {
        const Direction* const best =
            std::find_if(std::begin(all_directions), std::end(all_directions), [&](Direction direction) {
                const Tile next = neighbour(at, direction);
                return can_step(map.tiers(), at, next) && to_goal[next] + step_cost(direction) == to_goal[at];
            });
        if (best == std::end(all_directions)) {
            return journey;
        }
        const Tile next = neighbour(at, *best);
        if (const int rise = std::abs(map.level[next] - map.level[at]); rise != 0) {
            ++(rise == 1 && map.ramp[at] != 0 && map.ramp[next] != 0 ? journey.ramp_steps : journey.climbs);
        }
        at = next;
    }
    journey.arrived = true;
    return journey;
}

Tile towards(Tile goal, Tile at) {
    return {at.x + std::clamp(goal.x - at.x, -1, 1), at.y + std::clamp(goal.y - at.y, -1, 1)};
}

/// Whether a flyer gets there by the straight way, and whether that way is over a cliff.
std::pair<bool, bool> fly(const Tiers& tiers, Tile at, Tile goal) {
    bool over_cliff = false;
    for (; at != goal && can_fly(tiers, at, towards(goal, at)); at = towards(goal, at)) {
        over_cliff = over_cliff || !connects(tiers, at, towards(goal, at));
    }
    return {at == goal, over_cliff};
}

} // namespace

TEST_CASE("of 1,500 move orders across cliff lines all arrive by a ramp and none climbs, and flyers go straight") {
    int orders = 0;
    int by_ramp = 0;
    int climbs = 0;
    int flown = 0;
    Workspace workspace;
    Random random{1500};
    for (const Symmetry symmetry :
         {Symmetry::none, Symmetry::mirror_x, Symmetry::diagonal, Symmetry::rotate2, Symmetry::dihedral}) {
        const Map map = must(generate({.seed = random.next(), .width = 128, .height = 128, .symmetry = symmetry}));
        Layer<std::uint16_t> to_goal = must(Layer<std::uint16_t>::create(map.size));
        for (int attempt = 0, given = 0; attempt < 5000 && given < 300; ++attempt) {
            const Tile start = random_tile(random, map.size);
            const Tile goal = random_tile(random, map.size);
            const std::pair<bool, bool> flight = fly(map.tiers(), start, goal);
            if (map.level[start] == map.level[goal] || (flight.first && !flight.second)) {
                continue;
            }
            must(walk_distance(map.tiers(), {&goal, 1}, to_goal, workspace));
            const Journey journey = walk_down(map, to_goal, start);
            ++given;
            ++orders;
            by_ramp += journey.arrived && journey.ramp_steps > 0 ? 1 : 0;
            climbs += journey.climbs;
            flown += flight.first ? 1 : 0;
        }
    }
    CHECK(orders == 1500);
    CHECK(by_ramp == 1500);
    CHECK(climbs == 0);
    CHECK(flown == 1500);
}

} // namespace elevation::test
