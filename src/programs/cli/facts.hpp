#pragma once

#include <elevation/core/map.hpp>

#include <string>
#include <vector>

namespace elevation::cli {

/// One line of a report, in both of its forms.
struct Fact {
    std::string key;  ///< Plain ASCII, in snake_case.
    std::string json; ///< A JSON value.
    std::string text; ///< For people. Empty: in the JSON only.
};

/// In metres, where 0 is unknown.
[[nodiscard]] Fact cell_size_fact(double cell_size);

[[nodiscard]] Fact system_fact(const Georeference& place);
[[nodiscard]] Fact origin_fact(const Georeference& place);

void print_facts(const std::vector<Fact>& facts, bool as_json);

} // namespace elevation::cli
