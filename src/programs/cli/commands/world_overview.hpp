#pragma once

#include <elevation/core/map.hpp>
#include <elevation/world/storage.hpp>

#include "cli/progress.hpp"

namespace elevation::cli {

/// Part of a world as one map, shrunk by a whole factor if it is large.
struct WorldOverview {
    Map map{};
    Layer<std::uint8_t> damaged{}; ///< Non-zero on the flat ground that stands in for pages that cannot be read.
    Rect ground{};                 ///< Around the tiles that are not holes.
    bool has_damage = false;
    std::int32_t shrink = 1; ///< The world's tiles along a side of one of the map's.
};

/// Reads `pages`, which are of one map and not none, one at a time. `area` is not empty.
[[nodiscard]] WorldOverview overview_of(const PageStorage& storage, std::span<const PageKey> pages, Rect area,
                                        Progress& progress);

} // namespace elevation::cli
