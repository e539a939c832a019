// Euclidean distance by level, beside OpenCV's exact transform run once for each level that has a source.

#include <elevation/tiers/level_distance.hpp>

#include "harness/contest.hpp"
#include "peers/opencv.hpp"

#include <cmath>
#include <map>
#include <random>

namespace elevation::bench {
namespace {

/// OpenCV's images are made beforehand, and its results are not merged, so it is timed on the transforms alone.
struct LevelImage {
    std::vector<std::uint8_t> zero_at_sources;
    std::vector<float> distances;
};

void race_sources(Contest& contest, std::size_t count, const std::string& label) {
    const Tiers tiers = contest.map().tiers();
    const Size size = tiers.size;
    std::minstd_rand random{7};
    std::vector<Tile> sources(count);
    std::map<std::uint8_t, LevelImage> images;
    for (Tile& source : sources) {
        const std::size_t index = random() % size.area();
        source = {static_cast<std::int32_t>(index) % size.width, static_cast<std::int32_t>(index) / size.width};
        LevelImage& image = images[tiers.level_at(source)];
        image.zero_at_sources.resize(size.area(), 1);
        image.distances.resize(size.area());
        image.zero_at_sources[index] = 0;
    }

    Layer<std::uint32_t> squared = must(Layer<std::uint32_t>::create(size));
    Race race{.job = "level_distance"};
    race.ours = [&](Workspace& workspace) { must(level_distance(tiers, sources, squared, workspace)); };
    for (const OpenCv& opencv : installed_opencvs(contest.settings())) {
        race.peers.push_back({opencv.name, [&, opencv] {
                                  for (auto& [level, image] : images) {
                                      opencv.exact_distance(image.zero_at_sources.data(), size.width, size.height,
                                                            image.distances.data());
                                  }
                              }});
    }
    race.disagreement = [&](Workspace&) -> std::string {
        for (std::size_t i = 0; i < size.area() && !race.peers.empty(); ++i) {
            const auto image = images.find(tiers.level.empty() ? 0 : contest.map().level.cells()[i]);
            const std::uint32_t ours = squared.cells()[i];
            if (image == images.end() ? ours != unreachable<std::uint32_t>
                                      : std::abs(std::sqrt(ours) - image->second.distances[i]) > 0.01) {
                return "the distances differ";
            }
        }
        return {};
    };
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
