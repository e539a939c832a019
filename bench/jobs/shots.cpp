// Shots of sixteen tiles over quantised rolling ground. The peer is what a game would write for itself: compare the
// shot with the ground's height four times a tile, which can miss the corner of a cliff.

#include <elevation/tactics/quantise.hpp>

#include "harness/contest.hpp"

#include <cmath>
#include <random>

namespace elevation::bench {
namespace {

constexpr std::int32_t shot_tiles = 16;
constexpr std::int32_t shot_samples = 4 * shot_tiles;

/// Calls `visit(step, depth)` with how far each sample lies below the ground, until it returns false.
template <class Visit>
bool march_shot(const ShotGround& ground, const Shot& shot, Visit visit) {
    for (std::int32_t step = 1; step < shot_samples; ++step) {
        const auto between = [step](std::int32_t from, std::int32_t to) {
            return from + (to - from) * step / shot_samples;
        };
        const std::int32_t z = between(shot.from.z_256ths, shot.to.z_256ths) +
                               4 * shot.arc_256ths * step * (shot_samples - step) / (shot_samples * shot_samples);
        const std::int32_t x = between(shot.from.x_256ths, shot.to.x_256ths);
        const std::int32_t y = between(shot.from.y_256ths, shot.to.y_256ths);
        const bool is_corner = ((x | y) & 0xFF) == 0; // Where a shot may touch a cliff, and pass.
        if (!is_corner && !visit(step, ground_height_256ths(ground, x, y).value_or(z) - z)) {
            return false;
        }
    }
    return true;
}

/// Between points half a tile above the ground, in any direction, with arcs of up to two tiles.
std::vector<Shot> scattered_shots(const ShotGround& ground) {
    std::mt19937 random{5};
    const auto below = [&](std::int32_t count) {
        return static_cast<std::int32_t>(random() % static_cast<std::uint32_t>(count));
    };
    const auto above = [&](std::int32_t x, std::int32_t y) {
        return FinePoint{x, y, ground_height_256ths(ground, x, y).value_or(0) + 128};
    };
    std::vector<Shot> shots(1000);
    for (Shot& shot : shots) {
        const std::int32_t x = below(ground.tiers.size.width * 256);
        const std::int32_t y = below(ground.tiers.size.height * 256);
        const double angle = below(6283) / 1000.0;
        // Whole steps keep the march's samples on the line.
        const std::int32_t east = shot_samples * static_cast<std::int32_t>(64 * std::cos(angle));
        const std::int32_t north = shot_samples * static_cast<std::int32_t>(64 * std::sin(angle));
        shot = {above(x, y), above(x + east, y + north), below(3) * 256};
    }
    return shots;
}

void race_shots(Contest& contest) {
    const Surface surface = contest.map().surface();
    CornerLayer<std::int32_t> smooth = must(CornerLayer<std::int32_t>::create(surface.size().corners()));
    must(quantise_smooth(surface, smooth));
    const ShotGround ground = must(shot_ground_of(surface, smooth));
    const std::vector<Shot> shots = scattered_shots(ground);
    std::vector<std::int32_t> ours(shots.size());
    std::vector<std::int32_t> theirs(shots.size());
    const auto race = [&](const std::string& job, const auto& exact, const auto& sampled) {
        // Samples miss things, and so may only ever find less.
        const auto disagreement = [&](Workspace& /*workspace*/) -> std::string {
            return std::ranges::equal(ours, theirs, std::greater_equal{}) ? "" : "the march met ground that we missed";
        };
        contest.run({.job = job,
                     .ours = [&](Workspace& /*workspace*/) { std::ranges::transform(shots, ours.begin(), exact); },
                     .peers = {{"a march of ground_height_256ths",
                                [&] { std::ranges::transform(shots, theirs.begin(), sampled); }}},
                     .disagreement = disagreement,
                     .items = static_cast<double>(shots.size())});
    };
    constexpr std::int32_t slack = 2; // The march rounds its own height and the ground's.
    race(
        "shot_impact", [&](const Shot& shot) { return first_impact(ground, shot) ? 1 : 0; },
        [&](const Shot& shot) {
            return march_shot(ground, shot, [](std::int32_t, std::int32_t depth) { return depth <= slack; }) ? 0 : 1;
        });
    race(
        "shot_arc", [&](const Shot& shot) { return lowest_arc_256ths(ground, shot.from, shot.to).value_or(INT32_MAX); },
        [&](const Shot& shot) {
            std::int32_t arc = 0;
            march_shot(ground, {shot.from, shot.to}, [&](std::int32_t step, std::int32_t depth) {
                if (depth > slack) {
                    arc = std::max(arc, (depth - slack) * (shot_samples * shot_samples / 4) /
                                            (step * (shot_samples - step)));
                }
                return true;
            });
            return arc;
        });
}

const Entry shots_entry{{"shot_impact", "shot_arc"}, Runs::on_each_map, race_shots};

} // namespace
} // namespace elevation::bench
