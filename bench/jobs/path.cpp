// Routes between two tiles, and the indexes that speed them up.

#include <elevation/move/path.hpp>
#include <elevation/tiers/exits.hpp>

#include "harness/contest.hpp"
#include "peers/a_star.hpp"
#include "peers/routers.hpp"
#include "peers/weighted_a_star.hpp"

#include <cmath>
#include <fstream>
#include <random>

namespace elevation::bench {
namespace {

constexpr std::size_t trip_count = 100;

Tile any_tile(std::minstd_rand& random, Size size) {
    return {static_cast<std::int32_t>(random() % static_cast<std::uint32_t>(size.width)),
            static_cast<std::int32_t>(random() % static_cast<std::uint32_t>(size.height))};
}

/// Evenly spaced scenarios if the map has a `.scen` file, and otherwise random pairs of tiles that have a route.
std::vector<Trip> choose_trips(const Contest& contest, const Regions& regions) {
    const Size size = contest.map().size;
    std::vector<Trip> all;
    std::ifstream scenarios{contest.map_path() + ".scen"};
    std::string word;
    std::getline(scenarios, word);
    for (Tile a, b; scenarios >> word >> word >> word >> word >> a.x >> a.y >> b.x >> b.y >> word;) {
        all.push_back({{a.x, size.height - 1 - a.y}, {b.x, size.height - 1 - b.y}});
    }
    std::minstd_rand random{7};
    for (std::size_t tries = 0; all.size() < trip_count && tries < 1000 * trip_count; ++tries) {
        if (const Trip trip{any_tile(random, size), any_tile(random, size)}; regions.can_reach(trip.start, trip.goal)) {
            all.push_back(trip);
        }
    }
    std::vector<Trip> trips;
    for (std::size_t i = 0; i < trip_count && !all.empty(); ++i) {
        trips.push_back(all[(2 * i + 1) * all.size() / (2 * trip_count)]);
    }
    return trips;
}

/// Grass of 2, with a quarter of it under patches of mud of 5, and a road of 1 about every hundred tiles each way.
Layer<std::uint8_t> roads_and_mud(Size size) {
    Layer<std::uint8_t> weights = must(Layer<std::uint8_t>::create(size, 2));
    std::minstd_rand random{7};
    for (std::size_t patch = 0; patch < size.area() / 1200; ++patch) {
        const Tile centre = any_tile(random, size);
        const auto radius = static_cast<std::int32_t>(4 + random() % 13);
        for (std::int32_t y = -radius; y <= radius; ++y) {
            const auto half = static_cast<std::int32_t>(std::sqrt(radius * radius - y * y));
            weights.grid().window({centre.x - half, centre.y + y, centre.x + half + 1, centre.y + y + 1}).fill(5);
        }
    }
    for (std::int32_t road = 0; road < (size.width + size.height) / 100; ++road) {
        const bool runs_east = road % 2 == 0;
        Tile at = any_tile(random, size);
        (runs_east ? at.x : at.y) = 0;
        for (; size.contains(at); ++(runs_east ? at.x : at.y)) {
            (runs_east ? at.y : at.x) += random() % 4 == 0 ? static_cast<std::int32_t>(random() % 3) - 1 : 0;
            weights.grid().window(Rect::at(at, {2, 2})).fill(1);
        }
    }
    return weights;
}

/// From 1 to 4 at random, which leaves nothing to jump over.
Layer<std::uint8_t> rough_ground(Size size) {
    Layer<std::uint8_t> weights = must(Layer<std::uint8_t>::create(size));
    std::minstd_rand random{7};
    for (std::uint8_t& weight : weights.cells()) {
        weight = static_cast<std::uint8_t>(1 + random() % 4);
    }
    return weights;
}

class PathJobs {
public:
    explicit PathJobs(Contest& contest)
        : contest_(contest),
          exits_(must(Layer<std::uint8_t>::create(contest.map().size))), mover_{{contest.map().tiers(), exits_}} {
        must(bake_exits(mover_.ground.tiers, exits_, workspace_));
        trips_ = choose_trips(contest, must(Regions::create(exits_, workspace_)));
        search_ = must(PathSearch::create(mover_));
        landmarks_ = must(Landmarks::create(mover_, workspace_));
        jumps_ = must(JumpPoints::create(mover_));
        costs_.resize(trips_.size());
        their_costs_.resize(trips_.size());
    }

    void run() {
        if (trips_.empty()) {
            return;
        }
        race_release();
        if (contest_.settings().with_peers) {
            race_library("path_detour", detour_routers);
            race_library("path_tcod", tcod_routers);
        }
        if (contest_.wants("path_weighted")) {
            race_weighted(roads_and_mud(mover_.size()), true, ", roads");
            race_weighted(rough_ground(mover_.size()), false, ", rough");
        }
        measure_indexes();
    }

private:
    /// A search is the same code on every back end, so it runs on the best alone.
    [[nodiscard]] std::vector<Row> measure(const Race& race) const {
        Settings settings = contest_.settings();
        settings.backends = {settings.backends.back()};
        std::vector<Row> unused;
        return Contest{settings, contest_.map_name(), contest_.map_path(), contest_.map(), unused}.measure(race);
    }

    void report(const Race& race, const std::string& label = {}) {
        for (Row& row : measure(race)) {
            row.map = contest_.map_name() + label;
            contest_.report(row);
        }
    }

    [[nodiscard]] Race trips_race(const char* job, const Mover& mover, const PathOptions& options) {
        return {.job = job,
                .ours =
                    [this, mover, options](Workspace&) {
                        for (std::size_t i = 0; i < trips_.size(); ++i) {
                            costs_[i] =
                                must(find_path(mover, trips_[i].start, trips_[i].goal, route_, search_, options)).cost;
                        }
                    },
                .disagreement = [this](Workspace&) { return costs_ == their_costs_ ? "" : "the costs differ"; },
                .items = static_cast<double>(trips_.size())};
    }

    void race_release() {
        Race race = trips_race("path", mover_, {&landmarks_, &jumps_});
        race.peers.push_back({"the first release's A*", [this] {
                                  for (std::size_t i = 0; i < trips_.size(); ++i) {
                                      const std::vector<Tile> path =
                                          example::find_path(exits_, trips_[i].start, trips_[i].goal);
                                      their_costs_[i] = 0;
                                      for (std::size_t step = 1; step < path.size(); ++step) {
                                          their_costs_[i] += walk_estimate(path[step - 1], path[step]);
                                      }
                                  }
                              }});
        const std::vector<Row> rows = measure(race);
        for (const Row& row : rows) {
            contest_.report(row);
        }
        const std::pair<const char*, PathOptions> fewer[]{{"path_jumps_only", {.jumps = &jumps_}},
                                                          {"path_marks_only", {.landmarks = &landmarks_}},
                                                          {"path_no_index", {}}};
        for (const auto& [job, options] : fewer) {
            Race lesser = trips_race(job, mover_, options);
            lesser.disagreement = rows.empty() ? nullptr : lesser.disagreement;
            for (Row& row : measure(lesser)) {
                row.peer = rows.empty() ? "" : rows[0].peer;
                row.theirs = rows.empty() ? 0 : rows[0].theirs;
                contest_.report(row);
            }
        }
    }

    void race_library(const char* job, decltype(detour_routers)* routers) {
        if (!contest_.wants(job)) {
            return;
        }
        std::size_t arrivals = 0;
        Race race = trips_race(job, mover_, {&landmarks_, &jumps_});
        race.disagreement = nullptr;
        race.peers = routers(exits_, trips_, arrivals);
        for (Row& row : race.peers.empty() ? std::vector<Row>{} : measure(race)) {
            row.peer +=
                arrivals < trips_.size() ? ", which ends " + std::to_string(trips_.size() - arrivals) + " short" : "";
            contest_.report(row);
        }
    }

    void race_weighted(const Layer<std::uint8_t>& weights, bool with_jumps, const std::string& label) {
        Mover mover = mover_;
        mover.ground.weights = weights;
        const Landmarks landmarks = must(Landmarks::create(mover, workspace_));
        const JumpPoints jumps = with_jumps ? must(JumpPoints::create(mover)) : JumpPoints{};
        Race race = trips_race("path_weighted", mover, {&landmarks, with_jumps ? &jumps : nullptr});
        WeightedAStar a_star{exits_, weights};
        std::vector<Tile> route;
        race.peers.push_back({"A* with a heap", [&] {
                                  for (std::size_t i = 0; i < trips_.size(); ++i) {
                                      their_costs_[i] = a_star.find(trips_[i].start, trips_[i].goal, route);
                                  }
                              }});
        report(race, label);
    }

    void measure_indexes() {
        const auto tiles = static_cast<double>(mover_.size().area());
        const std::pair<const char*, std::size_t> sizes[]{{", landmarks", landmarks_.memory_bytes()},
                                                          {", jumps", jumps_.memory_bytes()},
                                                          {", a search", search_.memory_bytes()}};
        for (const auto& [label, bytes] : sizes) {
            contest_.report({.job = "path_memory",
                             .map = contest_.map_name() + label,
                             .ours = static_cast<double>(bytes) / tiles,
                             .unit = "B a tile"});
        }
        measure_index(
            ", landmarks", [&](Workspace& workspace) { landmarks_ = must(Landmarks::create(mover_, workspace)); },
            [&](const Mover& mover, Rect dirty) { must(landmarks_.update(mover, dirty, workspace_)); });
        measure_index(
            ", jumps", [&](Workspace&) { jumps_ = must(JumpPoints::create(mover_)); },
            [&](const Mover& mover, Rect dirty) { must(jumps_.update(mover, dirty)); });
    }

    /// An update follows a 4 × 4 building that goes up, or comes down, at the start of a trip.
    void measure_index(const std::string& label, const std::function<void(Workspace&)>& build,
                       const std::function<void(const Mover&, Rect)>& update) {
        report({.job = "path_build", .ours = build}, label);
        if (!contest_.wants("path_update")) {
            return;
        }
        Map edited = must(contest_.map().clone());
        must(edited.add_layers({.blocked = true}));
        const Mover mover{{edited.tiers(), exits_}};
        const auto toggle = [&](Rect building, Workspace& workspace) {
            const Grid<std::uint8_t> tiles = edited.blocked.grid().window(building);
            for (std::int32_t i = 0; i < tiles.width() * tiles.height(); ++i) {
                tiles[{i % tiles.width(), i / tiles.width()}] ^= 0x80U;
            }
            update(mover, must(update_exits(mover.ground.tiers, building, exits_, workspace)));
        };
        const auto raise_and_raze = [&](Workspace& workspace) {
            for (const Trip& trip : trips_) {
                toggle(Rect::at(trip.start, {4, 4}), workspace);
                toggle(Rect::at(trip.start, {4, 4}), workspace);
            }
        };
        for (Row& row : measure({.job = "path_update", .ours = raise_and_raze, .peers = {{"our rebuild", [&] {
                                                                                              build(workspace_);
                                                                                          }}}})) {
            row.map = contest_.map_name() + label;
            row.ours /= 2 * static_cast<double>(trips_.size());
            contest_.report(row);
        }
    }

    Contest& contest_;
    Workspace workspace_;
    Layer<std::uint8_t> exits_;
    Mover mover_;
    std::vector<Trip> trips_;
    PathSearch search_;
    Landmarks landmarks_;
    JumpPoints jumps_;
    Buffer<Place> route_;
    std::vector<std::uint32_t> costs_;
    std::vector<std::uint32_t> their_costs_;
};

const Entry entry{{"path", "path_jumps_only", "path_marks_only", "path_no_index", "path_detour", "path_tcod",
                   "path_weighted", "path_memory", "path_build", "path_update"},
                  Runs::on_route_maps,
                  [](Contest& contest) { PathJobs{contest}.run(); }};

} // namespace
} // namespace elevation::bench
