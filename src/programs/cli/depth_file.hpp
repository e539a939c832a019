#pragma once

#include <elevation/core/map.hpp>
#include <elevation/core/samples.hpp>

#include <string>

namespace elevation::cli {

/// Metres of water on a map.
struct Depths {
    Layer<float> metres{};
    Placement placement = Placement::corners;

    [[nodiscard]] Samples<float> samples() { return {metres.grid(), placement}; }
};

/// A grid with a depth for each corner of the map, or for each tile. An error names the file.
[[nodiscard]] Depths read_depths(const std::string& path, const Map& map);

/// A map with no real scale has cells one unit of `smooth` wide.
[[nodiscard]] inline double metres_per_tile(const Map& map) {
    return map.cell_size > 0 ? map.cell_size : 1 / double{map.smooth_scale};
}

} // namespace elevation::cli
