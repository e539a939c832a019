#include "harness/maps.hpp"
#include "harness/report.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <map>

namespace elevation::bench {
namespace {

struct Request {
    Settings settings{};
    std::vector<std::string> maps{};
    std::vector<std::string> backends{};
    std::filesystem::path out = "build/bench";
    bool quick = false;
    bool wide_only = false;
    std::int32_t thinning = 1;
};

std::vector<Backend> choose_backends(const std::vector<std::string>& names) {
    std::vector<Backend> backends;
    for (const Backend backend : all_backends) {
        const bool named = std::find(names.begin(), names.end(), name_of(backend)) != names.end();
        if (named || (names.empty() && is_available(backend))) {
            must(Workspace{}.set_backend(backend));
            backends.push_back(backend);
        }
    }
    return backends;
}

bool is_wanted(const Settings& settings, const Entry& entry) {
    return std::any_of(entry.jobs.begin(), entry.jobs.end(),
                       [&](const std::string& job) { return is_wanted(settings, job); });
}

void write_text(const std::filesystem::path& path, const std::string& text) {
    if (!(std::ofstream{path, std::ios::binary} << text << std::flush)) {
        throw std::runtime_error{"cannot write " + path.string()};
    }
}

struct Outcome {
    std::vector<Row> rows{};
    std::vector<std::string> failures{};
    std::map<std::string, double> seconds{}; ///< For each group of jobs, by the name of its first.
};

/// A failure costs the group its rows on this map, and the others go on.
void play_entry(const Entry& entry, const Settings& settings, const MapSource& source, const Map& map,
                Outcome& outcome) {
    const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
    try {
        std::vector<Row> rows;
        Contest contest{settings, source.name, source.path, map, rows};
        entry.play(contest);
        fmt::print("{}", table_of(rows));
        outcome.rows.insert(outcome.rows.end(), rows.begin(), rows.end());
    } catch (const std::exception& failure) {
        outcome.failures.push_back(source.name + ": " + failure.what());
        fmt::print("FAILED on {}\n", outcome.failures.back());
    }
    std::fflush(stdout);
    outcome.seconds[entry.jobs.front()] +=
        std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

Outcome play_all(const Settings& settings, const std::vector<MapSource>& maps) {
    Outcome outcome;
    const auto play = [&](const MapSource& source, const auto& takes_part) {
        std::optional<Map> map;
        for (const Entry* entry : entries()) {
            if (takes_part(entry->runs) && is_wanted(settings, *entry)) {
                if (!map) {
                    map = source.make();
                }
                play_entry(*entry, settings, source, *map, outcome);
            }
        }
    };
    fmt::print("{:<16} {:<22} {:<7} {:>12} {:>9} {:>12}  peer\n", "job", "map", "backend", "ours", "ratio", "theirs");
    for (const MapSource& source : maps) {
        play(source, [&](Runs runs) {
            return runs == Runs::on_generated ? source.is_generated
                                              : runs != Runs::once && source.only_for.value_or(runs) == runs;
        });
    }
    play({"its own", false, [] { return Map{}; }}, [](Runs runs) { return runs == Runs::once; });
    return outcome;
}

void run(Request request) {
    Settings& settings = request.settings;
    settings.backends = choose_backends(request.backends);
    if (request.wide_only) {
        std::erase_if(settings.backends,
                      [](Backend backend) { return backend != best_backend() && backend != Backend::avx2; });
    }
    for (const std::string& job : settings.jobs) {
        if (std::none_of(entries().begin(), entries().end(),
                         [&](const Entry* entry) { return is_wanted({.jobs = {job}}, *entry); })) {
            throw std::runtime_error{"no job starts with '" + job + "'; --list names them"};
        }
    }
    if (request.quick) {
        settings.rounds = 1;
    }
    if (request.maps.empty()) {
        request.maps =
            request.quick ? std::vector<std::string>{"128"} : std::vector<std::string>{"256", "1024", "real"};
    }
    std::filesystem::create_directories(request.out);
    std::vector<MapSource> maps = find_maps(request.maps);
    std::int32_t route_maps = 0;
    std::erase_if(maps, [&](const MapSource& map) {
        return map.only_for == Runs::on_route_maps && route_maps++ % request.thinning != 0;
    });
    const Outcome outcome = play_all(settings, maps);
    fmt::print("\nGeometric mean of the ratio, above 1 where we win.\n{}\nSeconds spent:", summary_of(outcome.rows));
    for (const auto& [job, seconds] : outcome.seconds) {
        fmt::print(" {} {:.1f};", job, seconds);
    }
    write_text(request.out / "ratios.json", json_of(outcome.rows));
    write_text(request.out / "ratios.svg", chart_of(outcome.rows));
    fmt::print("\nWrote ratios.json and ratios.svg in {}\n", request.out.string());
    if (!outcome.failures.empty()) {
        throw std::runtime_error{
            fmt::format("the results leave out what failed:\n{}", fmt::join(outcome.failures, "\n"))};
    }
}

[[noreturn]] void list_jobs() {
    for (const Entry* entry : entries()) {
        for (const std::string& job : entry->jobs) {
            fmt::print("{}\n", job);
        }
    }
    throw CLI::Success{};
}

} // namespace
} // namespace elevation::bench

int main(int argc, char** argv) {
    using namespace elevation;
    bench::Request request;
    std::vector<std::string> backend_names;
    backend_names.reserve(all_backends.size());
    for (const Backend backend : all_backends) {
        backend_names.emplace_back(name_of(backend));
    }
    CLI::App app{"Times each job beside its peer, on one thread."};
    app.add_option("maps", request.maps,
                   "Map files, sides of generated maps, or 'real' for the folder of real data [256 1024 real]");
    app.add_option("-j,--job", request.settings.jobs, "Only the jobs that start with these, separated by commas")
        ->delimiter(',')
        ->allow_extra_args(false);
    app.add_option("-b,--backend", request.backends, "Only these back ends, separated by commas")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(backend_names));
    app.add_option("--rounds", request.settings.rounds, "Turns for each entrant; the best counts")
        ->check(CLI::Range(1, 1000));
    app.add_option("--race-seconds", request.settings.race_seconds,
                   "A race that has taken this long ends after three rounds, or one if that alone did [1]")
        ->check(CLI::Range(0.2, 3600.0));
    app.add_option("--thin", request.thinning, "Only every Nth of the real maps for routes, in order of name [1]")
        ->check(CLI::Range(1, 1000));
    app.add_flag("--wide", request.wide_only, "Only the default back end and AVX2, as the manual's tables have them")
        ->excludes("--backend");
    app.add_flag("--quick", request.quick, "One round on a small map: checks the answers, and gives rough times");
    app.add_flag("!--no-peers", request.settings.with_peers, "Leave out other libraries");
    app.add_option("--out", request.out, "The folder for ratios.json and ratios.svg")->take_last();
    app.add_flag_callback("--list", bench::list_jobs, "Name the jobs");
    CLI11_PARSE(app, argc, argv);
    try {
        bench::run(request);
    } catch (const std::exception& failure) {
        fmt::print(stderr, "bench: {}\n", failure.what());
        return 1;
    }
    return 0;
}
