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
        if (const Trip trip{{a.x, size.height - 1 - a.y}, {b.x, size.height - 1 - b.y}};
            regions.can_reach(trip.start, trip.goal)) {
            all.push_back(trip);
        }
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
    }

    void run() {
        if (trips_.empty()) {
            return;
        }
        race_release("path", trips_, {&landmarks_, &jumps_});
        race_release("path_no_index", some_trips(10), {});
        if (contest_.settings().with_peers) {
            race_library("path_detour", trips_, detour_routers);
            race_library("path_tcod", some_trips(10), tcod_routers);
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

    /// Every `stride`th trip, for a slow peer.
    [[nodiscard]] std::vector<Trip> some_trips(std::size_t stride) const {
        std::vector<Trip> some;
        for (std::size_t i = stride / 2; i < trips_.size(); i += stride) {
            some.push_back(trips_[i]);
        }
        return some;
    }

    [[nodiscard]] Race trips_race(const char* job, const Mover& mover, std::span<const Trip> trips,
                                  const PathOptions& options) {
        Race race{.job = job, .items = static_cast<double>(trips.size())};
        race.ours = [this, mover, trips, options](Workspace&) {
            costs_.clear();
            for (const Trip& trip : trips) {
                costs_.push_back(must(find_path(mover, trip.start, trip.goal, route_, search_, options)).cost);
            }
        };
        return race;
    }

    /// `cost_of` is a peer that must find routes as cheap as ours.
    void add_exact_peer(Race& race, const char* name, std::span<const Trip> trips,
                        std::function<std::uint32_t(const Trip&)> cost_of) {
        race.peers.push_back({name, [this, trips, cost_of = std::move(cost_of)] {
                                  their_costs_.resize(trips.size());
                                  std::transform(trips.begin(), trips.end(), their_costs_.begin(), cost_of);
                              }});
        race.disagreement = [this](Workspace&) { return costs_ == their_costs_ ? "" : "the costs differ"; };
    }

    void race_release(const char* job, std::span<const Trip> trips, const PathOptions& options) {
        Race race = trips_race(job, mover_, trips, options);
        add_exact_peer(race, "our first release's A*", trips, [this](const Trip& trip) {
            const std::vector<Tile> path = example::find_path(exits_, trip.start, trip.goal);
            std::uint32_t cost = 0;
            for (std::size_t step = 1; step < path.size(); ++step) {
                cost += walk_estimate(path[step - 1], path[step]);
            }
            return cost;
        });
        report(race);
    }

    void race_library(const char* job, std::span<const Trip> trips, decltype(detour_routers)* routers) {
        if (!contest_.wants(job)) {
            return;
        }
        std::size_t arrivals = 0;
        Race race = trips_race(job, mover_, trips, {&landmarks_, &jumps_});
        race.peers = routers(exits_, trips, arrivals);
        for (Row& row : race.peers.empty() ? std::vector<Row>{} : measure(race)) {
            if (arrivals < trips.size()) {
                row.peer += ", which ends " + std::to_string(trips.size() - arrivals) + " short";
            }
            contest_.report(row);
        }
    }

    void race_weighted(const Layer<std::uint8_t>& weights, bool with_jumps, const std::string& label) {
        Mover mover = mover_;
        mover.ground.weights = weights;
        const Landmarks landmarks = must(Landmarks::create(mover, workspace_));
        const JumpPoints jumps = with_jumps ? must(JumpPoints::create(mover)) : JumpPoints{};
        const std::vector<Trip> trips = some_trips(5);
        Race race = trips_race("path_weighted", mover, trips, {&landmarks, with_jumps ? &jumps : nullptr});
        WeightedAStar a_star{exits_, weights};
        std::vector<Tile> route;
        add_exact_peer(race, "A* with a heap", trips,
                       [&](const Trip& trip) { return a_star.find(trip.start, trip.goal, route); });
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

const Entry entry{
    {"path", "path_no_index", "path_detour", "path_tcod", "path_weighted", "path_memory", "path_build", "path_update"},
    Runs::on_route_maps,
    [](Contest& contest) { PathJobs{contest}.run(); }};

} // namespace
} // namespace elevation::bench
