// Baking exits, beside the least that any method must do: touch its inputs.

#include <elevation/tiers/crossing.hpp>
#include <elevation/tiers/exits.hpp>

#include "harness/contest.hpp"

#include <cstring>

namespace elevation::bench {
namespace {

void bake(Contest& contest) {
    const Map& map = contest.map();
    // A smaller map stays in the nearest caches, where a copy is no measure of memory's speed.
    if (map.size.area() < Size{1024, 1024}.area()) {
        return;
    }
    Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(map.size));
    std::vector<std::uint8_t> copies(3 * map.size.area());
    const auto copy_inputs = [&] {
        std::uint8_t* to = copies.data();
        for (const std::span<const std::uint8_t> cells : {map.level.cells(), map.ramp.cells(), map.blocked.cells()}) {
            if (!cells.empty()) {
                std::memcpy(to, cells.data(), cells.size());
                to += cells.size();
            }
        }
        keep(copies.data());
    };
    std::vector<std::uint8_t> single_steps;
    for (std::int32_t y = 0; y < map.size.height; ++y) {
        for (std::int32_t x = 0; x < map.size.width; ++x) {
            single_steps.push_back(exits_at(map.tiers(), {x, y}));
        }
    }
    contest.run({.job = "exits",
                 .ours = [&](Workspace& workspace) { must(bake_exits(map.tiers(), exits, workspace)); },
                 .peers = {{"memcpy of the inputs", copy_inputs}},
                 .disagreement = [&](Workspace&) { return take_answer(exits.cells(), single_steps); }});
}

const Entry entry{{"exits"}, Runs::on_each_map, bake};

} // namespace
} // namespace elevation::bench
