// Builds seeded random plans over real land twice, half a cell apart, and compares their bills. The tests tagged
// [figures] take minutes, and run only when they are asked for. They print the tables of docs/roads.md.

#include <elevation/io.hpp>

#include "support/files.hpp"
#include "towns.hpp"

#include <iomanip>
#include <iostream>
#include <numeric>
#include <random>

namespace elevation::test {
namespace {

constexpr std::uint32_t first_seed = 4000;

enum class Moved : std::uint8_t {
    plan, ///< Onto other ground, on the same triangles.
    grid, ///< The plan stays where it is, on a smooth spline of the land that is sampled twice.
};

struct Trial {
    Moved moved = Moved::plan;
    std::int32_t side = 40; ///< Of a square of the land, in its own cells.
    std::int32_t finer = 1; ///< Each of those is cut into this many.
    double cell_size = 80;  ///< Of the land's own cells.
    std::vector<const char*> lands{"heightmaps/N44W072.hgt", "heightmaps/srtm_colorado.asc"};
    std::optional<Rect> corners{}; ///< Where the square may start. None: anywhere.
    double shift = 0.5;            ///< In tiles.
};

struct Tally {
    std::vector<double> plans; ///< The share by which each bill changed, as is the next.
    std::vector<double> roads;
    std::vector<double> bills; ///< Of each road before the move.
    std::int32_t refused_once = 0;
    std::int32_t refused_twice = 0;
    std::vector<double> misses; ///< Metres between the ground and each station on it.
};

double on_triangles(const Heightmap& land, Point2 at) {
    return must(ground_profile(land.heights, 1, Centreline{at, {at.x + 0.5, at.y}}))[0].height;
}

double on_spline(const Heightmap& land, Point2 at) {
    const auto weight = [](double away) {
        const double t = std::abs(away);
        return t < 1 ? 2.0 / 3 - t * t + t * t * t / 2 : (2 - t) * (2 - t) * (2 - t) / 6;
    };
    const Tile tile = tile_at(at);
    double height = 0;
    for (std::int32_t y = tile.y - 1; y < tile.y + 3; ++y) {
        for (std::int32_t x = tile.x - 1; x < tile.x + 3; ++x) {
            height += weight(at.x - x) * weight(at.y - y) * land.heights[{x, y}];
        }
    }
    return height;
}

void inspect(const Town& town, Tally& tally) {
    CHECK(keeps_its_promises(town));
    for (std::size_t road = 0; road < town.roads.roads().size(); ++road) {
        const std::span<const RoadStation> stations = town.roads.stations_of(road);
        for (std::size_t i = 0; i + 1 < stations.size(); ++i) {
            if (stations[i].kind == Roadway::ground && stations[i + 1].kind == Roadway::ground) {
                const Centreline leg{stations[i].at, stations[i + 1].at};
                tally.misses.push_back(
                    std::abs(must(ground_profile(town.map.smooth, 1, leg))[0].height - stations[i].height));
            }
        }
    }
}

/// Five roads of random classes, each through two to four random points. One that is refused either time is left out.
void build_twice(const Trial& trial, const Heightmap& land, std::uint32_t seed, Tally& tally) {
    std::mt19937 random{seed};
    const auto between = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(random()) / 4294967296.0;
    };
    const Size size = land.heights.size();
    const Rect corners = trial.corners.value_or(Rect{3, 3, size.width - trial.side - 5, size.height - trial.side - 5});
    const Point2 corner{std::floor(between(corners.x0, corners.x1)), std::floor(between(corners.y0, corners.y1))};
    const Point2 shift = seed / 2 % 2 == 1 ? Point2{trial.shift, 0} : Point2{0, trial.shift};
    const auto town_moved_by = [&](Point2 by) {
        const auto height = [&](double x, double y) {
            return trial.moved == Moved::plan
                       ? on_triangles(land, {corner.x + x / trial.finer, corner.y + y / trial.finer})
                       : on_spline(land, {corner.x + (x - by.x) / trial.finer, corner.y + (y - by.y) / trial.finer});
        };
        return Town{{trial.side * trial.finer, trial.side * trial.finer}, trial.cell_size / trial.finer, height};
    };
    Town here = town_moved_by({});
    Town there = town_moved_by(shift);
    here.drain();
    there.drain();
    std::array<double, 2> bills{};
    for (std::int32_t road = 0; road < 5; ++road) {
        std::array<Centreline, 2> lines;
        for (auto points = 2 + random() % 3; points > 0; --points) {
            const Point2 at{between(2, trial.side - 2) * trial.finer, between(2, trial.side - 2) * trial.finer};
            lines[0].push_back(at);
            lines[1].push_back({at.x + shift.x, at.y + shift.y});
        }
        const RoadClass kind{static_cast<std::uint8_t>(random() % 6)};
        const Result<RoadPlan> first = here.plan(kind, lines[0]);
        const Result<RoadPlan> second = there.plan(kind, lines[1]);
        if (!first || !second) {
            ++(first || second ? tally.refused_once : tally.refused_twice);
            continue;
        }
        must(here.roads.build(*first, here.ground));
        must(there.roads.build(*second, there.ground));
        bills = {bills[0] + first->road.bill.cost, bills[1] + second->road.bill.cost};
        tally.bills.push_back(first->road.bill.cost);
        tally.roads.push_back(std::abs(second->road.bill.cost / first->road.bill.cost - 1));
    }
    CAPTURE(seed, trial.side, trial.finer, trial.moved);
    inspect(here, tally);
    inspect(there, tally);
    tally.plans.push_back(bills[0] > 0 ? std::abs(bills[1] / bills[0] - 1) : -1);
}

/// A plan with no road has a change of -1.
Tally tally_of(const Trial& trial, std::uint32_t first, std::uint32_t count) {
    std::vector<Heightmap> lands;
    lands.reserve(trial.lands.size());
    for (const char* const name : trial.lands) {
        lands.push_back(must(load_heightmap(real_data(name))));
    }
    Tally tally;
    for (std::uint32_t seed = first; seed < first + count; ++seed) {
        build_twice(trial, lands[seed % lands.size()], seed, tally);
    }
    return tally;
}

void print_changes(const char* name, std::vector<double> changes) {
    std::erase(changes, -1);
    std::cout << "  " << name << " under 10%: " << std::ranges::count_if(changes, [](double c) { return c < 0.1; })
              << " of " << changes.size() << ", mean "
              << 100 * std::accumulate(changes.begin(), changes.end(), 0.0) / static_cast<double>(changes.size())
              << "%, largest " << 100 * std::ranges::max(changes) << "%\n";
}

/// If the same move changes a bill as much on finer cells, the cause is the hillside and not the grid.
void print_control(Trial trial, std::uint32_t seed) {
    trial.finer *= 5;
    trial.shift *= 5;
    std::cout << "    the same move on cells a fifth as wide: " << 100 * tally_of(trial, seed, 1).plans[0] << "%\n";
}

void print_figures(const Trial& trial, std::uint32_t count) {
    Tally tally = tally_of(trial, first_seed, count);
    std::cout << std::setprecision(3) << trial.side * trial.cell_size / 1000 << " km in cells of "
              << trial.cell_size / trial.finer << " m, " << (trial.moved == Moved::plan ? "plan" : "grid")
              << " moved\n";
    print_changes("plans", tally.plans);
    print_changes("roads", tally.roads);
    std::ranges::sort(tally.misses);
    std::cout << "  roads refused once " << tally.refused_once << ", twice " << tally.refused_twice
              << "\n  the ground misses 99% of stations by under " << tally.misses[tally.misses.size() * 99 / 100]
              << " m, and all by " << tally.misses.back() << " m\n";
    for (std::uint32_t i = 0; i < count; ++i) {
        if (tally.plans[i] >= 0.1) {
            std::cout << "  seed " << first_seed + i << " changes by " << 100 * tally.plans[i] << "%\n";
            if (trial.moved == Moved::plan) {
                print_control(trial, first_seed + i);
            }
        }
    }
}

} // namespace

TEST_CASE("over real land, moving a plan or its grid half a cell changes its bill by under 10%") {
    for (const Trial& trial : {Trial{Moved::plan, 12, 5}, Trial{Moved::grid, 24}}) {
        const Tally tally = tally_of(trial, first_seed, 2);
        CHECK(tally.roads.size() >= 4);
        CHECK(std::ranges::max(tally.plans) < 0.1);
    }
}

TEST_CASE("a road stays above a pond that another has filled in") { CHECK(tally_of({}, 2008, 1).roads.size() >= 4); }

TEST_CASE("in a tangle of roads, no end is buried and no tunnel hangs in the air") {
    for (const std::uint32_t seed : {85U, 98U, 117U, 277U}) {
        CHECK(tally_of({Moved::plan, 8, 3}, seed, 1).roads.size() >= 2);
    }
}

TEST_CASE("a long climb is built on both grids, though on one a sample holds its bed back") {
    CHECK(tally_of({Moved::grid}, 2005, 1).refused_once == 0);
}

TEST_CASE("a road that runs along another takes no viaduct because two junctions disagree by a hair") {
    // To pass the other roads, its last alley would need a bridge of 1.3 km, at ten times the price.
    CHECK(tally_of({}, 3018, 1).bills.at(4) < 600'000);
}

TEST_CASE("half a cell on squares of 3.2 km", "[.][figures]") {
    for (const std::int32_t finer : {5, 1}) {
        print_figures({Moved::plan, 40, finer}, 60);
        print_figures({Moved::grid, 40, finer}, 60);
    }
}

TEST_CASE("half a cell on whole maps", "[.][figures]") {
    print_figures({.side = 200, .lands = {"heightmaps/N44W072.hgt"}}, 30);
    print_figures({.side = 135, .lands = {"heightmaps/srtm_colorado.asc"}}, 16);
    print_figures({.side = 28, .cell_size = 10, .lands = {"heightmaps/hugo_site.asc"}, .corners = Rect{28, 12, 33, 15}},
                  60);
}

} // namespace elevation::test
