#include "picture/overlays/water.hpp"

#include "common/must.hpp"

#include <fmt/format.h>

#include <cmath>

namespace elevation::picture {
namespace {

/// At 1 cm, 10 cm, 1 m, 10 m and 100 m.
constexpr std::array<Colour, 5> by_depth{rgb(0x8CCBF0, 0), rgb(0x74BDEB, 0.8F), rgb(0x3689D4, 0.95F), rgb(0x174E9C),
                                         rgb(0x0B2658)};

Colour colour_of_depth(double metres) { return metres > 0 ? along(by_depth, (std::log10(metres) + 2) / 4) : Colour{}; }

float depth_or_dry(float metres) { return is_missing(metres) ? 0 : std::max(metres, 0.0F); }

} // namespace

WaterOverlay::WaterOverlay(const Surface& ground, Samples<const float> depths, double cell_size)
    : ground_(ground), depths_(depths) {
    if (depths.placement() == Placement::tile_centres) {
        return;
    }
    raised_ = program::must(CornerLayer<float>::create(depths.size()));
    const float per_metre = static_cast<float>(1 / (cell_size * ground.smooth_scale));
    for (std::int32_t y = 0; y < depths.size().height; ++y) {
        for (std::int32_t x = 0; x < depths.size().width; ++x) {
            raised_[{x, y}] = ground.smooth.value_or({x, y}, 0) + depth_or_dry(depths.cells()[{x, y}]) * per_metre;
        }
    }
}

Surface WaterOverlay::surface() const {
    Surface surface = ground_;
    if (!raised_.empty()) {
        surface.smooth = raised_;
        surface.centres = {};
    }
    return surface;
}

Colour WaterOverlay::colour_at(Tile tile) const {
    const auto depth = [&](std::int32_t east, std::int32_t north) {
        return depth_or_dry(depths_.cells()[{tile.x + east, tile.y + north}]);
    };
    return colour_of_depth(raised_.empty() ? depth(0, 0) : (depth(0, 0) + depth(1, 0) + depth(0, 1) + depth(1, 1)) / 4);
}

std::vector<LegendEntry> WaterOverlay::legend() {
    std::vector<LegendEntry> entries;
    for (const double metres : {0.1, 1.0, 10.0}) {
        entries.push_back({colour_of_depth(metres), fmt::format("{} m deep", metres)});
    }
    return entries;
}

} // namespace elevation::picture
