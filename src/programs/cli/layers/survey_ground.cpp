#include "cli/layers/survey_ground.hpp"

#include <elevation/core/missing.hpp>

#include "common/must.hpp"

#include <cmath>

namespace elevation::cli {

SurveyGround SurveyGround::of(const Map& map) {
    SurveyGround ground{program::must(CornerLayer<float>::create(map.size.corners())),
                        map.cell_size > 0 ? map.cell_size : 1 / double{map.smooth_scale}};
    // The scale of a heightmap in metres is a rounded 1 / cell size, which must not disturb its heights.
    const double product = map.smooth_scale * ground.cell_size;
    const double smooth_unit = std::abs(product - 1) < 1e-6 ? 1 : product;
    for (std::int32_t y = 0; y <= map.size.height; ++y) {
        for (std::int32_t x = 0; x <= map.size.width; ++x) {
            double levels = 0;
            double tiles = 0;
            for (const Tile tile : {Tile{x, y}, Tile{x - 1, y}, Tile{x, y - 1}, Tile{x - 1, y - 1}}) {
                if (map.size.contains(tile) && map.holes.grid().value_or(tile, 0) == 0) {
                    levels += map.level.grid().value_or(tile, 0);
                    ++tiles;
                }
            }
            const double smooth = map.smooth.grid().value_or({x, y}, 0) * smooth_unit;
            ground.heights[{x, y}] =
                tiles > 0 ? static_cast<float>(smooth + levels / tiles * map.tier_height * ground.cell_size)
                          : missing_height;
        }
    }
    return ground;
}

} // namespace elevation::cli
