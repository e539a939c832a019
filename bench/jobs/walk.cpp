// Walk distance beside OpenCV's chamfer, which ignores cliffs, and beside Dijkstra's algorithm, which gives the same
// answer. Against OpenCV we bake the exits in each search, and write 32 bits as it does. Against Dijkstra both sides
// start from baked exits, and write 16 bits unless the routes are too long.

#include <elevation/tiers/distance.hpp>
#include <elevation/tiers/exits.hpp>

#include "harness/contest.hpp"
#include "peers/bucket_dijkstra.hpp"
#include "peers/opencv.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <random>

namespace elevation::bench {
namespace {

/// Searches on one map. A timing is the mean over them.
struct Searches {
    Tiers tiers;
    Layer<std::uint8_t> exits;
    std::vector<std::vector<Tile>> sources{};
    std::uint32_t limit = UINT32_MAX;
};

Searches searches_on(const Tiers& tiers) {
    Searches searches{tiers, must(Layer<std::uint8_t>::create(tiers.size))};
    Workspace workspace;
    must(bake_exits(tiers, searches.exits, workspace));
    return searches;
}

/// The tiles that one search reaches, from the best of several starts: the main part of the map, and not an islet.
std::vector<Tile> mainland(const Tiers& tiers, std::minstd_rand& random) {
    Layer<std::uint32_t> costs = must(Layer<std::uint32_t>::create(tiers.size));
    const auto tile_at = [&](std::size_t index) {
        return Tile{static_cast<std::int32_t>(index) % tiers.size.width,
                    static_cast<std::int32_t>(index) / tiers.size.width};
    };
    Workspace workspace;
    std::vector<Tile> largest;
    for (int attempt = 0; attempt < 24 && largest.size() * 2 < tiers.size.area(); ++attempt) {
        const Tile start = tile_at(random() % tiers.size.area());
        must(walk_distance(tiers, {&start, 1}, costs, workspace));
        std::vector<Tile> reached;
        for (std::size_t i = 0; i < tiers.size.area(); ++i) {
            if (costs.cells()[i] != unreachable<std::uint32_t> && tiers.is_open(tile_at(i))) {
                reached.push_back(tile_at(i));
            }
        }
        if (reached.size() > largest.size()) {
            largest = std::move(reached);
        }
    }
    return largest;
}

void add_sources(Searches& searches, const std::vector<std::size_t>& counts) {
    std::minstd_rand random{7};
    const std::vector<Tile> land = mainland(searches.tiers, random);
    for (const std::size_t count : counts) {
        std::vector<Tile>& sources = searches.sources.emplace_back();
        while (sources.size() < count && !land.empty()) {
            sources.push_back(land[random() % land.size()]);
        }
    }
}

/// Runs each search again, and holds it to Dijkstra's answer.
template <class Distance>
std::string disagreement(const Searches& searches, const WalkOptions& options, Workspace& workspace) {
    Layer<Distance> found = must(Layer<Distance>::create(searches.tiers.size));
    BucketDijkstra<Distance> dijkstra{searches.exits};
    for (const std::vector<Tile>& sources : searches.sources) {
        must(walk_distance(searches.tiers, sources, found, workspace, options));
        for (const bool unrolled : {false, true}) {
            if (!std::equal(found.cells().begin(), found.cells().end(),
                            dijkstra.search(sources, searches.limit, unrolled).begin())) {
                return "the distances differ";
            }
        }
    }
    return {};
}

template <class Distance>
Race our_side(const std::string& job, const Searches& searches, const WalkOptions& options, Layer<Distance>& out) {
    return {.job = job,
            .ours =
                [&searches, options, &out](Workspace& workspace) {
                    for (const std::vector<Tile>& sources : searches.sources) {
                        must(walk_distance(searches.tiers, sources, out, workspace, options));
                    }
                },
            .disagreement = [&searches, options](
                                Workspace& workspace) { return disagreement<Distance>(searches, options, workspace); },
            .items = static_cast<double>(searches.sources.size())};
}

/// Holds one tile in 61 to the cost of OpenCV's steps over open ground.
std::string chamfer_fault(Grid<const float> found, const std::vector<Tile>& sources) {
    for (std::int32_t i = 0; i < found.width() * found.height() && !sources.empty(); i += 61) {
        const Tile tile{i % found.width(), i / found.width()};
        double nearest = HUGE_VAL;
        for (const Tile source : sources) {
            const auto [shorter, longer] = std::minmax({std::abs(source.x - tile.x), std::abs(source.y - tile.y)});
            nearest = std::min(nearest, 1.3693 * shorter + 0.955 * (longer - shorter));
        }
        if (!(std::abs(found[tile] - nearest) <= 0.001 * nearest)) {
            return "the distances differ";
        }
    }
    return {};
}

std::vector<Row> race_opencv(const Contest& contest, const Searches& searches) {
    const Size size = searches.tiers.size;
    Layer<std::uint32_t> ours = must(Layer<std::uint32_t>::create(size));
    Race race = our_side("walk_opencv", searches, {}, ours);
    std::vector<std::vector<std::uint8_t>> images;
    for (const std::vector<Tile>& sources : searches.sources) {
        const Grid<std::uint8_t> image{images.emplace_back(size.area(), 1).data(), size};
        for (const Tile source : sources) {
            image[source] = 0;
        }
    }
    std::deque<Layer<float>> answers;
    for (const OpenCv& opencv : installed_opencvs(contest.settings())) {
        Layer<float>& found = answers.emplace_back(must(Layer<float>::create(size)));
        const auto run = [&, opencv] {
            for (const std::vector<std::uint8_t>& image : images) {
                opencv.chamfer_distance(image.data(), size.width, size.height, found.cells().data());
            }
        };
        race.peers.push_back(
            {.name = opencv.name, .run = run, .fault = [&] { return chamfer_fault(found, searches.sources.back()); }});
    }
    return contest.measure(race);
}

template <class Distance>
std::vector<Row> race_with(const Contest& contest, const std::string& job, const Searches& searches) {
    Layer<Distance> ours = must(Layer<Distance>::create(searches.tiers.size));
    Race race = our_side(job, searches, {searches.limit, searches.exits}, ours);
    std::deque<BucketDijkstra<Distance>> dijkstras;
    for (const bool unrolled : {false, true}) {
        race.peers.push_back(
            {"bucket-queue Dijkstra", [&, &dijkstra = dijkstras.emplace_back(searches.exits), unrolled] {
                 for (const std::vector<Tile>& sources : searches.sources) {
                     keep(dijkstra.search(sources, searches.limit, unrolled).data());
                 }
             }});
    }
    return contest.measure(race);
}

std::vector<Row> race_dijkstra(const Contest& contest, const std::string& job, const Searches& searches) {
    Layer<std::uint16_t> narrow = must(Layer<std::uint16_t>::create(searches.tiers.size));
    Workspace workspace;
    const bool fits =
        std::all_of(searches.sources.begin(), searches.sources.end(), [&](const std::vector<Tile>& sources) {
            return static_cast<bool>(
                walk_distance(searches.tiers, sources, narrow, workspace, {.limit = searches.limit}));
        });
    return fits ? race_with<std::uint16_t>(contest, job, searches) : race_with<std::uint32_t>(contest, job, searches);
}

void walk_map(Contest& contest) {
    Searches searches = searches_on(contest.map().tiers());
    // A processor learns the branches of a small search that is repeated, as no game repeats it, so small maps get
    // more.
    std::vector<std::size_t> counts;
    for (std::size_t tiles = 0; tiles < 200000; tiles += searches.tiers.size.area()) {
        counts.insert(counts.end(), {1, 8, 64});
    }
    add_sources(searches, counts);
    for (const std::vector<Row>& rows :
         {race_opencv(contest, searches), race_dijkstra(contest, "walk_dijkstra", searches)}) {
        for (const Row& row : rows) {
            contest.report(row);
        }
    }
}

/// Corridors one tile wide, dug depth first from (0, 0). With no `random` each runs on until it must turn: a spiral.
Layer<std::uint8_t> dig_corridors(Size size, std::minstd_rand* random) {
    Layer<std::uint8_t> walls = must(Layer<std::uint8_t>::create(size, blocked_by::obstacle));
    walls[{0, 0}] = 0;
    std::size_t heading = 0;
    for (std::vector<Tile> trail{{0, 0}}; !trail.empty();) {
        const Tile at = trail.back();
        heading = random != nullptr ? (*random)() / 256 % 4 : heading;
        int turns = 0;
        for (; turns < 4; ++turns, heading = (heading + 1) % 4) {
            const Tile door = neighbour(at, all_directions[2 * heading]);
            const Tile room = neighbour(door, all_directions[2 * heading]);
            if (walls.grid().value_or(room, 0) != 0) {
                walls[door] = walls[room] = 0;
                trail.push_back(room);
                break;
            }
        }
        if (turns == 4) {
            trail.pop_back();
        }
    }
    return walls;
}

void walk_worst(Contest& contest) {
    const Size size = contest.map().size;
    std::vector<Row> worst;
    const auto enter = [&](const std::string& name, const Searches& searches) {
        std::vector<Row> rows = race_dijkstra(contest, "walk_worst", searches);
        worst.resize(rows.size());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            rows[i].map = contest.map_name() + ", " + name;
            if (worst[i].job.empty() || rows[i].ratio() < worst[i].ratio()) {
                worst[i] = rows[i];
            }
        }
    };

    std::minstd_rand random{7};
    for (const bool maze : {true, false}) {
        const Layer<std::uint8_t> walls = dig_corridors(size, maze ? &random : nullptr);
        Searches searches = searches_on({.size = size, .blocked = walls});
        searches.sources = {{{0, 0}}};
        enter(maze ? "maze" : "spiral", searches);
    }
    Searches capped = searches_on(contest.map().tiers());
    add_sources(capped, {1, 1, 1, 1, 1, 1, 1, 1});
    for (const std::uint32_t tiles : {8U, 32U}) {
        capped.limit = tiles * straight_cost;
        enter("cap of " + std::to_string(tiles) + " tiles", capped);
    }
    for (const Row& row : worst) {
        contest.report(row);
    }
}

const Entry on_maps{{"walk_opencv", "walk_dijkstra"}, Runs::on_each_map, walk_map};
const Entry at_worst{{"walk_worst"}, Runs::on_generated, walk_worst};

} // namespace
} // namespace elevation::bench
