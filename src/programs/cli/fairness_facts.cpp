#include "cli/fairness_facts.hpp"

#include <elevation/generate/fairness.hpp>
#include <elevation/tiers/regions.hpp>

#include "common/must.hpp"

#include <fmt/ranges.h>

namespace elevation::cli {
namespace {

using program::must;

std::string cost_or(std::uint32_t cost, const char* no_route) {
    return cost == unreachable<std::uint32_t> ? no_route : std::to_string(cost);
}

/// One figure of each start, in the order of the starts.
template <class Number>
Fact for_each_start(const std::string& key, const FairnessReport& report, Number StartReport::*field) {
    std::vector<std::string> json;
    std::vector<std::string> text;
    for (const StartReport& start : report.starts) {
        json.push_back(cost_or(static_cast<std::uint32_t>(start.*field), "null"));
        text.push_back(cost_or(static_cast<std::uint32_t>(start.*field), "-"));
    }
    return {key, fmt::format("[{}]", fmt::join(json, ", ")), fmt::format("{}", fmt::join(text, ", "))};
}

Fact distance_table(const FairnessReport& report) {
    std::vector<std::string> json;
    std::string text = report.starts.size() < 2 ? "" : "walk costs, at 5 a step";
    for (std::size_t from = 0; from < report.starts.size(); ++from) {
        std::vector<std::string> row;
        std::string line = "\n                 ";
        for (std::size_t to = 0; to < report.starts.size(); ++to) {
            row.push_back(cost_or(report.distance(from, to), "null"));
            line += fmt::format(" {:>5}", cost_or(report.distance(from, to), "-"));
        }
        json.push_back(fmt::format("[{}]", fmt::join(row, ", ")));
        text += text.empty() ? "" : line;
    }
    return {"start_distances", fmt::format("[{}]", fmt::join(json, ", ")), text};
}

void add_report(const FairnessReport& report, std::vector<Fact>& facts) {
    const auto verdict = [&](const char* key, bool holds) {
        return Fact{key, holds ? "true" : "false", report.starts.empty() ? "" : (holds ? "yes" : "no")};
    };
    facts.push_back({"open_tiles", std::to_string(report.open_tiles), std::to_string(report.open_tiles)});
    facts.push_back({"symmetry", fmt::format("\"{}\"", name_of(report.symmetry)), name_of(report.symmetry)});
    facts.push_back(verdict("sites_symmetric", report.sites_symmetric));
    if (report.symmetry == Symmetry::none) {
        facts.back().text.clear();
    }
    facts.push_back(verdict("starts_connected", report.starts_connected));
    facts.push_back(for_each_start("reachable_tiles", report, &StartReport::reachable_tiles));
    facts.push_back(for_each_start("own_tiles", report, &StartReport::own_tiles));
    facts.push_back(for_each_start("nearest_rival", report, &StartReport::nearest_rival));
    facts.push_back(for_each_start("nearest_expansion", report, &StartReport::nearest_expansion));
    facts.push_back(distance_table(report));
}

} // namespace

void add_fairness_facts(const Map& map, std::vector<Fact>& facts) {
    Workspace workspace;
    const std::uint32_t regions = must(Regions::create(map.tiers(), workspace)).count();
    facts.push_back({"regions", std::to_string(regions), std::to_string(regions)});
    const Result<FairnessReport> report = assess_fairness(map.tiers(), map.starts, map.expansions, workspace);
    if (report) {
        add_report(*report, facts);
        return;
    }
    // Such as with too many starts. The rest of the description still holds, and a script finds the same keys.
    const std::size_t first = facts.size();
    add_report({}, facts);
    for (Fact& fact : std::span{facts}.subspan(first)) {
        fact = {fact.key, "null", ""};
    }
    facts.back().text = fmt::format("not measured: {}", report.error().message());
}

} // namespace elevation::cli
