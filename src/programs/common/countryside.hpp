#pragma once

#include <elevation/generate/smooth.hpp>

namespace elevation::program {

inline constexpr double countryside_sea_level = 40;

/// Made-up land for a city builder, in metres on a grid of 16 m: hills that come down to a coast in the west.
[[nodiscard]] inline Result<Map> countryside(std::uint64_t seed, Size tiles, Workspace& workspace) {
    Map map;
    map.size = tiles;
    map.cell_size = 16;
    map.smooth_scale = 1.0F / 16;
    CornerLayer<float> octave;
    for (CornerLayer<float>* const layer : {&map.smooth, &octave}) {
        Result<CornerLayer<float>> made = CornerLayer<float>::create(tiles.corners());
        ELEVATION_TRY(made);
        *layer = *std::move(made);
    }
    for (const std::int32_t feature_size : {200, 64, 20}) {
        ELEVATION_TRY(generate_smooth(
            {.seed = seed++, .amplitude_256ths = 4000 + 110 * feature_size, .feature_size = feature_size}, octave,
            workspace));
        for (std::int32_t y = 0; y <= tiles.height; ++y) {
            for (std::int32_t x = 0; x <= tiles.width; ++x) {
                map.smooth[{x, y}] += octave[{x, y}] + 0.16F * static_cast<float>(x);
            }
        }
    }
    return map;
}

} // namespace elevation::program
