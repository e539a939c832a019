#include "harness/contest.hpp"

#include "harness/stopwatch.hpp"

#include <algorithm>

namespace elevation::bench {
namespace {

std::vector<const Entry*>& registry() {
    static std::vector<const Entry*> all;
    return all;
}

std::vector<Workspace> workspaces_for(std::vector<Backend> backends, bool with_scalar) {
    if (with_scalar && std::find(backends.begin(), backends.end(), Backend::scalar) == backends.end()) {
        backends.insert(backends.begin(), Backend::scalar);
    }
    std::vector<Workspace> workspaces;
    for (const Backend backend : backends) {
        must(workspaces.emplace_back().set_backend(backend));
    }
    return workspaces;
}

void check_answers(const Race& race, std::vector<Workspace>& workspaces) {
    for (const Peer& peer : race.peers) {
        if (peer.fault || race.disagreement) {
            peer.run();
        }
        if (const std::string fault = peer.fault ? peer.fault() : ""; !fault.empty()) {
            throw std::runtime_error{race.job + " has a wrong answer from " + peer.name + ": " + fault};
        }
    }
    if (!race.disagreement) {
        return;
    }
    for (Workspace& workspace : workspaces) {
        race.ours(workspace);
        if (const std::string how = race.disagreement(workspace); !how.empty()) {
            throw std::runtime_error{race.job + " on " + name_of(workspace.backend()) + " disagrees: " + how};
        }
    }
}

} // namespace

Entry::Entry(std::vector<std::string> names, Runs where, void (*function)(Contest&))
    : jobs(std::move(names)), runs(where), play(function) {
    registry().push_back(this);
}

const std::vector<const Entry*>& entries() { return registry(); }

bool is_wanted(const Settings& settings, const std::string& job) {
    return settings.jobs.empty() || std::any_of(settings.jobs.begin(), settings.jobs.end(),
                                                [&](const std::string& start) { return job.starts_with(start); });
}

bool Contest::wants(const std::string& job) const { return is_wanted(settings_, job); }

std::vector<Row> Contest::measure(const Race& race) const {
    if (!wants(race.job)) {
        return {};
    }
    std::vector<Workspace> workspaces = workspaces_for(settings_.backends, race.against_scalar);
    check_answers(race, workspaces);

    std::vector<std::function<void()>> entrants;
    entrants.reserve(workspaces.size() + race.peers.size());
    for (Workspace& workspace : workspaces) {
        entrants.emplace_back([&race, &workspace] { race.ours(workspace); });
    }
    for (const Peer& peer : race.peers) {
        entrants.push_back(peer.run);
    }
    const std::vector<double> times =
        best_times(entrants, settings_.rounds, settings_.round_seconds, settings_.race_seconds);

    std::vector<Row> rows;
    for (std::size_t i = 0; i < workspaces.size(); ++i) {
        Row row{.job = race.job, .backend = workspaces[i].backend(), .ours = times[i] / race.items};
        const auto consider = [&](const std::string& name, double time) {
            if (row.peer.empty() || time / race.items < row.theirs) {
                row.peer = name;
                row.theirs = time / race.items;
            }
        };
        for (std::size_t p = 0; p < race.peers.size(); ++p) {
            if (!race.peers[p].uses_avx512 || row.backend == Backend::avx512) {
                consider(race.peers[p].name, times[workspaces.size() + p]);
            }
        }
        if (race.against_scalar) {
            consider("our scalar back end", times.front());
        }
        rows.push_back(row);
    }
    return rows;
}

void Contest::report(Row row) {
    if (wants(row.job)) {
        row.map = row.map.empty() ? map_name_ : row.map;
        results_.push_back(std::move(row));
    }
}

void Contest::run(const Race& race) {
    for (Row& row : measure(race)) {
        report(std::move(row));
    }
}

} // namespace elevation::bench
