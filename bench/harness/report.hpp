#pragma once

#include "harness/contest.hpp"

namespace elevation::bench {

/// A line for each row: our time, the peer's, and the ratio.
[[nodiscard]] std::string table_of(std::span<const Row> rows);

/// Markdown: for each job and back end, the geometric mean of the ratio over the maps, and the lowest on the default.
/// Races against our own code have a table of their own.
[[nodiscard]] std::string summary_of(std::span<const Row> rows);

/// A list of `{"job", "map", "backend", "peer", "ratio"}`, for the rows that have a peer.
[[nodiscard]] std::string json_of(std::span<const Row> rows);

/// SVG bars of the mean ratios on the default back end, without the races against our own code.
[[nodiscard]] std::string chart_of(std::span<const Row> rows);

} // namespace elevation::bench
