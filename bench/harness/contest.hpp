#pragma once

#include <elevation/core/map.hpp>
#include <elevation/core/workspace.hpp>

#include "common/must.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace elevation::bench {

/// One way for someone else to do a job. Give a peer every setting that might help it: the fastest is the one compared.
struct Peer {
    std::string name{};
    std::function<void()> run{};
    bool uses_avx512 = false; ///< Such a peer is compared with our AVX-512 back end only.

    /// Called just after `run`. Returns what is wrong with this peer's answer, or nothing. A fault fails the benchmark.
    std::function<std::string()> fault{};
};

/// One job on one map.
struct Race {
    std::string job{};
    std::function<void(Workspace&)> ours{}; ///< Run on each back end.
    std::vector<Peer> peers{};              ///< Empty when none is installed: only our time is then reported.
    bool against_scalar = false;            ///< The peer is our own scalar back end.

    /// Called after each peer has run and `ours` has just run on this workspace. Returns how the answers differ, or
    /// nothing if they agree. A difference fails the benchmark.
    std::function<std::string(Workspace&)> disagreement{};

    double items = 1; ///< Times are divided by this, such as the number of rays.
};

/// A line of the results.
struct Row {
    std::string job{};
    std::string map{}; ///< Empty: the contest's map.
    Backend backend = best_backend();
    double ours = 0;
    std::string peer{}; ///< Empty: a figure with no ratio.
    double theirs = 0;
    std::string unit = "ns";

    /// Above 1 where we win.
    [[nodiscard]] double ratio() const { return theirs / ours; }

    /// The name of a peer that is this library, used another way, starts with "our".
    [[nodiscard]] bool races_own_code() const { return peer.starts_with("our "); }
};

struct Settings {
    std::vector<std::string> jobs{}; ///< Names, or their first letters. Empty: all.
    std::vector<Backend> backends{};
    std::int32_t rounds = 7;
    double round_seconds = 0.004; ///< For each entrant; one run at least.
    double race_seconds = 1;      ///< A race that has taken this long ends early, once it has had three rounds.
    bool with_peers = true;       ///< Whether to use other libraries.
};

/// What a job sees: the map, and the way to time things on it.
class Contest {
public:
    Contest(const Settings& settings, const std::string& map_name, const std::string& map_path, const Map& map,
            std::vector<Row>& results)
        : settings_(settings), map_name_(map_name), map_path_(map_path), map_(map), results_(results) {}

    [[nodiscard]] const Map& map() const { return map_; }
    [[nodiscard]] const std::string& map_name() const { return map_name_; }
    [[nodiscard]] const std::string& map_path() const { return map_path_; } ///< Empty unless it came from one file.
    [[nodiscard]] const Settings& settings() const { return settings_; }

    /// Whether the user asked for this job. Test it before a costly set-up that other jobs do not need.
    [[nodiscard]] bool wants(const std::string& job) const;

    /// Checks the answers, then times every entrant in turn, round after round, and keeps the best CPU time of each.
    /// Returns a row for each back end, or none if the job is not wanted.
    [[nodiscard]] std::vector<Row> measure(const Race& race) const;

    void report(Row row);

    /// `measure`, then `report`.
    void run(const Race& race);

private:
    const Settings& settings_;
    const std::string& map_name_;
    const std::string& map_path_;
    const Map& map_;
    std::vector<Row>& results_;
};

/// Which maps a group of jobs runs on.
enum class Runs : std::uint8_t {
    on_each_map,   ///< Generated, Warcraft III, and the user's own.
    on_route_maps, ///< Generated, Moving AI, StarCraft II, and the user's own.
    on_generated,  ///< The generated maps only, for jobs that take just the size from them.
    once,          ///< On an empty map: the job makes its own, and names it in its rows.
};

/// A group of jobs that share a set-up. A constant of this type in a file of bench/jobs adds it to the benchmark.
struct Entry {
    Entry(std::vector<std::string> names, Runs where, void (*function)(Contest&));

    std::vector<std::string> jobs;
    Runs runs;
    void (*play)(Contest&);
};

[[nodiscard]] const std::vector<const Entry*>& entries();

[[nodiscard]] bool is_wanted(const Settings& settings, const std::string& job);

using program::must;

/// How `found` differs from `expected`, or nothing. It spoils `found`, so the next to write there is checked afresh.
template <class T, class Cells>
[[nodiscard]] std::string take_answer(std::span<T> found, const Cells& expected) {
    const auto differs = std::mismatch(found.begin(), found.end(), expected.begin()).first;
    std::fill(found.begin(), found.end(), T{0x55});
    return differs == found.end() ? "" : "the answers differ at cell " + std::to_string(differs - found.begin());
}

/// Keeps the compiler from dropping the work that wrote `result`.
void keep(const void* result);

} // namespace elevation::bench
