#include <elevation/generate/altitude_sources.hpp>

#include "harness/contest.hpp"
#include "peers/plain_erosion.hpp"

namespace elevation::bench {
namespace {

double mean_gap(const std::vector<float>& a, const std::vector<float>& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        sum += std::abs(a[i] - b[i]);
    }
    return sum / static_cast<double>(a.size());
}

/// A whole call with the default rates, on hills with hollows between them. Times are for a step.
void race_erosion(Contest& contest, std::int32_t side, std::int32_t steps) {
    const Size size{side, side};
    const ErosionOptions options{.cell_size = 0.1, .steps = steps};
    Workspace spare;
    std::vector<float> start(size.area());
    must(fill_altitude(AltitudeNoise{.seed = 1, .frequency = 0.01}, CornerGrid<float>{start.data(), size}, spare));
    std::vector<float> ours;
    std::vector<float> theirs;
    PlainErosion plain;
    const auto run_ours = [&](Workspace& workspace) {
        ours = start;
        must(erode({.heights = CornerGrid<float>{ours.data(), size}}, workspace, options));
    };
    const auto run_plain = [&] {
        theirs = start;
        must(plain.run(theirs, size, options, spare));
    };
    // Loads are summed in another order, and one rounding can turn a stream.
    const auto disagreement = [&](Workspace&) {
        return mean_gap(ours, theirs) < 0.01 * mean_gap(start, theirs) ? "" : "the ground differs";
    };
    for (Row row : contest.measure({.job = "erosion",
                   .ours = run_ours,
                   .peers = {{"plain serial loop", run_plain}},
                   .disagreement = disagreement,
                   .items = static_cast<double>(options.steps)})) {
        row.map = std::to_string(side) + " x " + std::to_string(side) + ", " + std::to_string(steps) + " steps";
        contest.report(row);
    }
}

/// A single round only shows that the job runs, and a few steps do for that.
void erosion(Contest& contest) {
    const std::int32_t steps = contest.settings().rounds == 1 ? 2 : ErosionOptions{}.steps;
    race_erosion(contest, 513, steps);
    race_erosion(contest, 1025, steps);
}

const Entry entry{{"erosion"}, Runs::once, erosion};

} // namespace
} // namespace elevation::bench
