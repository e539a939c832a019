#include "cli/facts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace elevation::cli {

Fact cell_size_fact(double cell_size) {
    if (cell_size > 0) {
        return {"cell_size", fmt::format("{}", cell_size), fmt::format("{:.6g} m", cell_size)};
    }
    return {"cell_size", "null", ""};
}

void print_facts(const std::vector<Fact>& facts, bool as_json) {
    std::string report;
    for (const Fact& fact : facts) {
        if (as_json) {
            report += fmt::format("{}\n  \"{}\": {}", report.empty() ? "" : ",", fact.key, fact.json);
        } else if (!fact.text.empty()) {
            std::string label = fact.key;
            std::replace(label.begin(), label.end(), '_', ' ');
            report += fmt::format("{:<17} {}\n", label, fact.text);
        }
    }
    fmt::print("{}", as_json ? "{" + report + "\n}\n" : report);
}

} // namespace elevation::cli
