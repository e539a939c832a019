#pragma once

#include <elevation/core/map.hpp>

#include "cli/facts.hpp"

namespace elevation::cli {

/// Symmetry, regions, and what each start can reach and how far it must walk.
void add_fairness_facts(const Map& map, std::vector<Fact>& facts);

} // namespace elevation::cli
