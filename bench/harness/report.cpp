#include "harness/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace elevation::bench {
namespace {

struct MeanRatio {
    double log_sum = 0;
    double lowest = HUGE_VAL;
    double maps = 0;

    [[nodiscard]] double value() const { return std::exp(log_sum / maps); }
};

using MeansByBackend = std::map<Backend, MeanRatio>;

std::map<std::string, MeansByBackend> mean_ratios(std::span<const Row> rows, bool of_own_code) {
    std::map<std::string, MeansByBackend> jobs;
    for (const Row& row : rows) {
        if (!row.peer.empty() && row.races_own_code() == of_own_code) {
            MeanRatio& mean = jobs[row.job][row.backend];
            mean.log_sum += std::log(row.ratio());
            mean.lowest = std::min(mean.lowest, row.ratio());
            ++mean.maps;
        }
    }
    return jobs;
}

std::string figure(double value) { return fmt::format("{:.{}f}", value, value < 10 ? 2 : value < 100 ? 1 : 0); }

std::string amount(double value, const std::string& unit) {
    if (unit == "ns" && value >= 1e3) {
        return value >= 1e6 ? figure(value / 1e6) + " ms" : figure(value / 1e3) + " us";
    }
    return figure(value) + " " + unit;
}

std::string json_string(const std::string& text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        quoted += byte < 0x20 || letter == '"' || letter == '\\' ? fmt::format("\\u{:04x}", byte) : std::string{letter};
    }
    return quoted + "\"";
}

std::string table_of_means(std::span<const Row> rows, bool of_own_code) {
    std::set<Backend, std::greater<>> backends;
    for (const Row& row : rows) {
        backends.insert(row.backend);
    }
    std::string table = fmt::format("| {:<16} |", "job");
    std::string rule = "|------------------|";
    for (const Backend backend : backends) {
        table += fmt::format(" {:>7} |", name_of(backend));
        rule += "--------:|";
    }
    table += " worst map | maps |\n" + rule + "----------:|-----:|\n";
    for (const auto& [job, means] : mean_ratios(rows, of_own_code)) {
        table += fmt::format("| {:<16} |", job);
        for (const Backend backend : backends) {
            table += fmt::format(" {:>7} |", means.contains(backend) ? figure(means.at(backend).value()) : "");
        }
        const MeanRatio& widest = means.rbegin()->second;
        table += fmt::format(" {:>9} | {:>4} |\n", figure(widest.lowest), widest.maps);
    }
    return table;
}

} // namespace

std::string table_of(std::span<const Row> rows) {
    std::string table;
    for (const Row& row : rows) {
        table += fmt::format("{:<16} {:<22} {:<7} {:>12}", row.job, row.map, name_of(row.backend),
                             amount(row.ours, row.unit));
        if (!row.peer.empty()) {
            table += fmt::format(" {:>8}x {:>12}  {}", figure(row.ratio()), amount(row.theirs, row.unit), row.peer);
        }
        table += '\n';
    }
    return table;
}

std::string summary_of(std::span<const Row> rows) {
    return "\nAgainst peers:\n\n" + table_of_means(rows, false) + "\nAgainst our own code:\n\n" +
           table_of_means(rows, true);
}

std::string json_of(std::span<const Row> rows) {
    std::string list;
    for (const Row& row : rows) {
        if (!row.peer.empty()) {
            list += fmt::format(R"({}  {{"job": {}, "map": {}, "backend": "{}", "peer": {}, "ratio": {:.5g}}})",
                                list.empty() ? "\n" : ",\n", json_string(row.job), json_string(row.map),
                                name_of(row.backend), json_string(row.peer), row.ratio());
        }
    }
    return "[" + list + "\n]\n";
}

std::string chart_of(std::span<const Row> rows) {
    constexpr double parity_x = 210;
    constexpr double decade = 150;
    const std::map<std::string, MeansByBackend> jobs = mean_ratios(rows, false);
    const std::size_t bottom = 36 + 20 * jobs.size();
    std::string svg = fmt::format("<svg xmlns='http://www.w3.org/2000/svg' width='760' height='{0}' "
                                  "font-family='sans-serif' font-size='12'>\n"
                                  "<rect width='760' height='{0}' fill='white'/>\n"
                                  "<text x='12' y='20' font-weight='bold'>Times better than the peer: geometric mean "
                                  "over the maps, on a log scale</text>\n",
                                  bottom + 26);
    for (const double ratio : {1, 10, 100, 1000}) {
        svg += fmt::format("<path d='M{0:.0f} 32V{1}' stroke='#ccc'/>"
                           "<text x='{0:.0f}' y='{2}' text-anchor='middle'>{3}x</text>\n",
                           parity_x + decade * std::log10(ratio), bottom, bottom + 16, ratio);
    }
    std::size_t y = 36;
    for (const auto& [job, means] : jobs) {
        const double ratio = means.rbegin()->second.value();
        const double end = parity_x + decade * std::clamp(std::log10(ratio), -0.6, 3.3);
        svg += fmt::format("<text x='12' y='{0}'>{1}</text><path d='M{2} {3}H{4:.1f}' stroke='#3b7ea1' "
                           "stroke-width='14'/><text x='{5:.1f}' y='{0}'>{6}</text>\n",
                           y + 12, job, parity_x, y + 8, end, std::max(end, parity_x) + 5, figure(ratio));
        y += 20;
    }
    return svg + "</svg>\n";
}

} // namespace elevation::bench
