// Euclidean distance by level, beside the exact transforms of OpenCV and edt, run once for each level that has a
// source.

#include <elevation/tiers/level_distance.hpp>

#include "harness/contest.hpp"
#include "peers/edt.hpp"
#include "peers/opencv.hpp"

#include <cmath>
#include <deque>
#include <map>
#include <random>

namespace elevation::bench {
namespace {

/// A peer's images are made beforehand, and its results are not merged, so it is timed on the transforms alone.
using LevelImages = std::map<std::uint8_t, std::vector<std::uint8_t>>;
using LevelDistances = std::map<std::uint8_t, std::vector<float>>;

std::string fault_of(const LevelDistances& found, bool are_squared, const Tiers& tiers,
                     Grid<const std::uint32_t> expected) {
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            const std::uint32_t squared = expected[{x, y}];
            const auto level = found.find(tiers.level_at({x, y}));
            if ((level == found.end()) != (squared == unreachable<std::uint32_t>)) {
                return "other tiles are reached";
            }
            if (level != found.end()) {
                const double value = Grid<const float>{level->second.data(), tiers.size}[{x, y}];
                if (!(std::abs((are_squared ? std::sqrt(value) : value) - std::sqrt(squared)) <= 0.01)) {
                    return "the distances differ";
                }
            }
        }
    }
    return {};
}

void race_sources(Contest& contest, std::size_t count, const std::string& label) {
    const Tiers tiers = contest.map().tiers();
    const Size size = tiers.size;
    std::minstd_rand random{7};
    std::vector<Tile> sources(count);
    LevelImages zero_at_sources;
    for (Tile& source : sources) {
        const std::size_t index = random() % size.area();
        source = {static_cast<std::int32_t>(index) % size.width, static_cast<std::int32_t>(index) / size.width};
        zero_at_sources.try_emplace(tiers.level_at(source), size.area(), 1).first->second[index] = 0;
    }
    Layer<std::uint32_t> expected = must(Layer<std::uint32_t>::create(size));
    Workspace scalar;
    must(scalar.set_backend(Backend::scalar));
    must(level_distance(tiers, sources, expected, scalar));

    Layer<std::uint32_t> squared = must(Layer<std::uint32_t>::create(size));
    Race race{.job = "level_distance"};
    race.ours = [&](Workspace& workspace) { must(level_distance(tiers, sources, squared, workspace)); };
    race.disagreement = [&](Workspace&) { return take_answer(squared.cells(), expected.cells()); };

    std::deque<LevelDistances> answers;
    const auto enter = [&](const std::string& name, bool are_squared, const DistanceTransform& transform) {
        LevelDistances& found = answers.emplace_back();
        for (const auto& [level, image] : zero_at_sources) {
            found[level].resize(size.area());
        }
        race.peers.push_back({.name = name,
                              .run =
                                  [&, transform] {
                                      for (const auto& [level, image] : zero_at_sources) {
                                          transform(image.data(), size, found[level].data());
                                      }
                                  },
                              .fault = [&, are_squared] { return fault_of(found, are_squared, tiers, expected); }});
    };
    for (const OpenCv& opencv : installed_opencvs(contest.settings())) {
        enter(opencv.name, false, [opencv](const std::uint8_t* image, Size of, float* out) {
            opencv.exact_distance(image, of.width, of.height, out);
        });
    }
    if (const DistanceTransform edt = installed_edt(contest.settings())) {
        enter("edt", true, edt);
    }
    for (Row& row : contest.measure(race)) {
        row.map = contest.map_name() + label;
        contest.report(row);
    }
}

void measure_levels(Contest& contest) {
    race_sources(contest, 64, ", 64 sources");
    race_sources(contest, contest.map().size.area() / 100 + 1, ", 1% sources");
}

const Entry entry{{"level_distance"}, Runs::on_each_map, measure_levels};

} // namespace
} // namespace elevation::bench
