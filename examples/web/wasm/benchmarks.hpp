#pragma once

#include <elevation/surface/pick.hpp>

#include "playground.hpp"

namespace web {

/// In the order of `jobs` in src/benchmarks.ts.
enum class Job : std::uint8_t { pick_one, pick_batch, walk_distance };

/// One job on one back end. The page holds the clock, and leaves the map alone from `prepare` to the last `run`.
class Benchmark {
public:
    Status prepare(const Playground& playground, Job job, Backend backend);

    /// Returns how many rays or tiles it did.
    Result<std::size_t> run(const Playground& playground);

    /// The mean distance that the last run found, in tiles, by which back ends are compared.
    [[nodiscard]] double mean_distance() const;

private:
    Job job_{};
    Workspace workspace_;
    PickIndex index_;
    Buffer<Ray> rays_;
    Buffer<Hit> hits_;
    Layer<std::uint32_t> costs_;
};

} // namespace web
