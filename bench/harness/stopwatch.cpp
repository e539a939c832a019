#include "harness/stopwatch.hpp"

#include "harness/contest.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>

namespace elevation::bench {
namespace {

class TimeCollector final : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& /*context*/) override { return true; }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            nanoseconds.push_back(run.cpu_accumulated_time * 1e9 / static_cast<double>(run.iterations));
        }
    }

    std::vector<double> nanoseconds;
};

std::vector<double> one_round(const std::vector<std::function<void()>>& entrants,
                              const std::vector<std::int64_t>& repeats) {
    benchmark::ClearRegisteredBenchmarks();
    for (std::size_t i = 0; i < entrants.size(); ++i) {
        benchmark::RegisterBenchmark("entrant", [&entrant = entrants[i]](benchmark::State& state) {
            while (state.KeepRunning()) {
                entrant();
                benchmark::ClobberMemory();
            }
        })->Iterations(repeats[i]);
    }
    TimeCollector collector;
    benchmark::RunSpecifiedBenchmarks(&collector, "entrant");
    return collector.nanoseconds;
}

} // namespace

std::vector<double> best_times(const std::vector<std::function<void()>>& entrants, std::int32_t rounds,
                               double round_seconds) {
    // An entrant this slow is timed well enough by a few rounds, and would otherwise be most of the wait.
    constexpr double slow_nanoseconds = 1e8;
    constexpr std::int32_t rounds_when_slow = 3;

    std::vector<double> best = one_round(entrants, std::vector<std::int64_t>(entrants.size(), 1));
    for (std::int32_t round = 1; round < rounds; ++round) {
        std::vector<std::size_t> taking_part;
        std::vector<std::function<void()>> runs;
        std::vector<std::int64_t> repeats;
        for (std::size_t i = 0; i < entrants.size(); ++i) {
            if (round < rounds_when_slow || best[i] < slow_nanoseconds) {
                taking_part.push_back(i);
                runs.emplace_back(std::cref(entrants[i]));
                repeats.push_back(
                    std::max<std::int64_t>(1, std::llround(round_seconds * 1e9 / std::max(best[i], 1.0))));
            }
        }
        const std::vector<double> times = runs.empty() ? std::vector<double>{} : one_round(runs, repeats);
        for (std::size_t i = 0; i < times.size(); ++i) {
            best[taking_part[i]] = std::min(best[taking_part[i]], times[i]);
        }
    }
    return best;
}

void keep(const void* result) { benchmark::DoNotOptimize(result); }

} // namespace elevation::bench
