// A rollback is a snapshot of one state and the restoring of another, and is raced against two copies of a snapshot's
// bytes. The derived grids and indexes are not among those bytes, though bringing them up to date is in our time.

#include <elevation/detail/base/random.hpp>
#include <elevation/live/live_map.hpp>
#include <elevation/tiers/state_hash.hpp>

#include "harness/contest.hpp"

#include <cstring>

namespace elevation::bench {
namespace {

/// What happens between the two states, besides the march of 600 viewers and the growth of creep.
struct Misprediction {
    const char* job;
    std::int32_t buildings;
    std::int32_t craters;
    bool route_indexes;
};

class TwoFutures {
public:
    TwoFutures(const Map& map, const Misprediction& wrong) {
        Workspace workspace;
        const MoverKind kinds[]{{.clearance = 3, .jump_points = wrong.route_indexes, .landmarks = wrong.route_indexes},
                                {.side = 2}};
        const LiveOptions options{
            .movers = kinds, .pick_index = true, .fog = FogOptions{.teams = teams}, .spread = true};
        live_ = must(LiveMap::create(must(map.clone()), options, workspace));
        std::vector<ViewerId> army;
        army.reserve(600);
        for (std::int32_t i = 0; i < 600; ++i) {
            army.push_back(must(live_.fog().add(i % teams, {anywhere(), 8 * sight_unit}, workspace)));
        }
        for (std::int32_t i = 0; i < 32; ++i) {
            must(live_.spread().add({must(place(workspace))}));
        }
        must(live_.step_spread(workspace));
        keep_state(0);

        for (const ViewerId id : army) {
            const Tile tile = live_.fog().viewer(id)->tile;
            must(live_.fog().move(id, {tile.x ^ 1, tile.y}, workspace));
        }
        must(live_.step_spread(workspace));
        for (std::int32_t i = 0; i < wrong.buildings; ++i) {
            must(place(workspace));
        }
        for (std::int32_t i = 0; i < wrong.craters; ++i) {
            must(live_.sculpt_cliffs({.area = Rect::at(anywhere(), {6, 6})}, workspace));
        }
        keep_state(1);
    }

    [[nodiscard]] std::size_t state_bytes() const { return states_[1].size_bytes(); }

    /// Each run snapshots another state than the one that its memory holds.
    void roll(Workspace& workspace) {
        must(live_.snapshot(spare_));
        now_ ^= 1U;
        must(live_.restore(states_[now_], workspace));
    }

    [[nodiscard]] std::string fault() const {
        return must(state_hash(live_.tiers())) == hashes_[now_] ? "" : "the map is not the snapshot's";
    }

private:
    static constexpr std::int32_t teams = 4;

    Tile anywhere() {
        return {random_.between(0, live_.size().width - 1), random_.between(0, live_.size().height - 1)};
    }

    Result<Rect> place(Workspace& workspace) {
        const Rect site = Rect::at(anywhere(), {4, 4}).clipped(Rect::of(live_.size()));
        ELEVATION_TRY(live_.place({site}, workspace));
        return site;
    }

    void keep_state(std::size_t which) {
        must(live_.snapshot(states_[which]));
        hashes_[which] = must(state_hash(live_.tiers()));
    }

    detail::Random random_{1};
    LiveMap live_;
    std::array<LiveSnapshot, 2> states_;
    std::array<std::uint64_t, 2> hashes_{};
    LiveSnapshot spare_;
    std::size_t now_ = 1;
};

void rollbacks(Contest& contest) {
    for (const Misprediction& wrong :
         {Misprediction{"rollback", 2, 0, false}, Misprediction{"rollback_routes", 2, 0, true},
          Misprediction{"rollback_upheaval", 24, 8, true}}) {
        if (!contest.wants(wrong.job)) {
            continue;
        }
        TwoFutures futures{contest.map(), wrong};
        std::vector<std::byte> game(futures.state_bytes(), std::byte{1});
        std::vector<std::byte> spare = game;
        const std::array<std::vector<std::byte>, 2> states{game, game};
        std::size_t now = 0;
        const auto copy = [&] {
            std::memcpy(spare.data(), game.data(), game.size());
            keep(spare.data());
            std::memcpy(game.data(), states[now ^= 1U].data(), game.size());
            keep(game.data());
        };
        contest.run({.job = wrong.job,
                     .ours = [&](Workspace& workspace) { futures.roll(workspace); },
                     .peers = {{"memcpy", copy}},
                     .disagreement = [&](Workspace&) { return futures.fault(); }});
    }
}

const Entry rollback_entry{{"rollback", "rollback_routes", "rollback_upheaval"}, Runs::on_generated, rollbacks};

} // namespace
} // namespace elevation::bench
