// Bodies below a tile. The peer is what a game would write for itself: try the body at each position along its move.

#include <elevation/move/body.hpp>
#include <elevation/tiers/exits.hpp>

#include "harness/contest.hpp"

#include <algorithm>
#include <random>

namespace elevation::bench {
namespace {

struct BodyMove {
    Position from;
    Position to;
};

/// It halves a step that is blocked. No step is longer than the body, so it cannot tunnel, but it may cut a corner.
Position march_body(const Mover& mover, Body body, BodyMove move) {
    Position at = move.from;
    for (std::int32_t step = body.radius_x_256ths / 2; step != 0 && at != move.to;) {
        const Position next = position_toward(at, move.to, step);
        if (body_fits(mover, body, next)) {
            at = next;
        } else {
            step /= 2;
        }
    }
    return at;
}

void race_moves(Contest& contest, const std::string& job, const Mover& mover, Body body,
                const std::vector<BodyMove>& moves, const std::string& map = {}) {
    std::vector<Position> ours(moves.size());
    std::vector<Position> theirs(moves.size());
    const auto sweep = [&](Workspace& /*workspace*/) {
        for (std::size_t i = 0; i < moves.size(); ++i) {
            ours[i] = sweep_body(mover, body, moves[i].from, moves[i].to).position;
        }
    };
    const auto march = [&] {
        for (std::size_t i = 0; i < moves.size(); ++i) {
            theirs[i] = march_body(mover, body, moves[i]);
        }
    };
    const auto disagreement = [&](Workspace& /*workspace*/) -> std::string {
        const auto has_room = [&](Position at) { return body_fits(mover, body, at); };
        return std::all_of(ours.begin(), ours.end(), has_room) ? "" : "a body ends in a wall";
    };
    for (Row row : contest.measure({.job = job,
                   .ours = sweep,
                   .peers = {{"a march of body_fits", march}},
                   .disagreement = disagreement,
                   .items = static_cast<double>(moves.size())})) {
        row.map = map.empty() ? row.map : map;
        contest.report(row);
    }
}

/// Discs a tile wide, from anywhere that they fit, in any direction: for one tick, and across sixteen tiles.
void race_sweeps(Contest& contest) {
    const Tiers tiers = contest.map().tiers();
    Workspace setup;
    Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(tiers.size));
    must(bake_exits(tiers, exits, setup));
    const Mover mover{.ground = {tiers, exits}};
    const Body body = Body::disc(body_unit / 2);
    std::mt19937 random{3};
    const auto anywhere = [&] {
        return Position{
            static_cast<std::int32_t>(random() % static_cast<std::uint32_t>(tiers.size.width * body_unit)),
            static_cast<std::int32_t>(random() % static_cast<std::uint32_t>(tiers.size.height * body_unit))};
    };
    for (const std::int32_t length : {body_unit / 8, 16 * body_unit}) {
        std::vector<BodyMove> moves;
        for (std::size_t tries = 0; tries < 100'000 && moves.size() < 1000; ++tries) {
            if (const Position from = anywhere(); body_fits(mover, body, from)) {
                moves.push_back({from, position_toward(from, anywhere(), length)});
            }
        }
        if (!moves.empty()) {
            race_moves(contest, length < body_unit ? "sweep_tick" : "sweep_far", mover, body, moves);
        }
    }
}

/// A disc four tiles wide goes down a diagonal lane between two staircases, and grazes the corner of every stair.
void race_graze(Contest& contest) {
    constexpr Size size{80, 80};
    Layer<std::uint8_t> blocked = must(Layer<std::uint8_t>::create(size));
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            blocked[{x, y}] = std::abs(x - y) > 3 ? blocked_by::obstacle : 0;
        }
    }
    const Tiers tiers{.size = size, .blocked = blocked};
    Workspace setup;
    Layer<std::uint8_t> exits = must(Layer<std::uint8_t>::create(size));
    must(bake_exits(tiers, exits, setup));
    const Body body = Body::disc(543); // The corners are 543.06 from the lane's middle.
    race_moves(contest, "sweep_graze", {.ground = {tiers, exits}}, body,
               {{position_of(Tile{8, 8}), position_of(Tile{72, 72})}}, "stairs");
}

const Entry sweeps_entry{{"sweep_tick", "sweep_far"}, Runs::on_each_map, race_sweeps};
const Entry graze_entry{{"sweep_graze"}, Runs::once, race_graze};

} // namespace
} // namespace elevation::bench
