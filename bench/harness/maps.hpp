#pragma once

#include "harness/contest.hpp"

namespace elevation::bench {

/// A map to run on, made only when its turn comes.
struct MapSource {
    std::string name{};
    bool is_generated = false;
    std::function<Map()> make{};
    std::string path{};
    std::optional<Runs> only_for{}; ///< The jobs that "real" chose it for.
};

/// A number is the side of a generated map, "real" is every map in the folder of real data, and anything else is a
/// file, or the name of a map in that folder.
[[nodiscard]] std::vector<MapSource> find_maps(const std::vector<std::string>& names);

} // namespace elevation::bench
