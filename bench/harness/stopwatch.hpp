#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

namespace elevation::bench {

/// The CPU time of one call of each entrant, in nanoseconds: the best of `rounds`. The entrants take turns, so a busy
/// machine or a changing clock treats all alike, and each turn repeats its entrant for about `round_seconds`.
/// All stop once they have had three rounds and `most_seconds`, or after a first round that alone takes that long.
[[nodiscard]] std::vector<double> best_times(const std::vector<std::function<void()>>& entrants, std::int32_t rounds,
                                             double round_seconds, double most_seconds = HUGE_VAL);

} // namespace elevation::bench
