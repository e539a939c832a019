#include "harness/stopwatch.hpp"

#include "harness/contest.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>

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
                               double round_seconds, double most_seconds) {
    const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
    const auto has_time = [&] {
        return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count() < most_seconds;
    };

    std::vector<std::int64_t> repeats(entrants.size(), 1);
    std::vector<double> best = one_round(entrants, repeats);
    const std::int32_t fewest_rounds = has_time() ? 3 : 1;
    for (std::int32_t round = 1; round < rounds && (round < fewest_rounds || has_time()); ++round) {
        for (std::size_t i = 0; i < entrants.size(); ++i) {
            repeats[i] = std::max<std::int64_t>(1, std::llround(round_seconds * 1e9 / std::max(best[i], 1.0)));
        }
        const std::vector<double> times = one_round(entrants, repeats);
        for (std::size_t i = 0; i < entrants.size(); ++i) {
            best[i] = std::min(best[i], times[i]);
        }
    }
    return best;
}

void keep(const void* result) { benchmark::DoNotOptimize(result); }

} // namespace elevation::bench
