#include "cli/facts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace elevation::cli {
namespace {

std::string json_string(std::string_view text) {
    std::string json = "\"";
    for (const char letter : text) {
        const bool plain = static_cast<unsigned char>(letter) >= ' ' && letter != '"' && letter != '\\';
        json += plain ? std::string{letter} : fmt::format("\\u{:04x}", int{letter});
    }
    return json + '"';
}

} // namespace

Fact cell_size_fact(double cell_size) {
    if (cell_size > 0) {
        return {"cell_size", fmt::format("{}", cell_size), fmt::format("{:.6g} m", cell_size)};
    }
    return {"cell_size", "null", ""};
}

Fact system_fact(const Georeference& place) {
    const std::string_view wkt{place.system.data(), place.system.size()};
    // Well-known text starts with its name, in quotes.
    const std::string_view name = wkt.substr(wkt.find('"') + 1);
    return {"system", wkt.empty() ? "null" : json_string(wkt),
            std::string{name.substr(0, name.find_first_of("\"\n\x1B"))}};
}

Fact origin_fact(const Georeference& place) {
    if (place.empty()) {
        return {"origin", "null", ""};
    }
    return {"origin",
            fmt::format(R"({{"x": {}, "y": {}, "step_x": {}, "step_y": {}}})", place.west, place.south, place.step_x,
                        place.step_y),
            fmt::format("{:.12g}, {:.12g} in steps of {:.9g} x {:.9g}", place.west, place.south, place.step_x,
                        place.step_y)};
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
