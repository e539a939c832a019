#pragma once

#include <elevation/generate/detail/noise.hpp>
#include <elevation/generate/generate.hpp>
#include <elevation/generate/ramps.hpp>
#include <elevation/generate/smooth.hpp>
#include <elevation/generate/terraces.hpp>

namespace elevation {

ELEVATION_API Result<Map> generate(const GenerateOptions& options, Workspace& workspace) {
    ELEVATION_TRY(detail::admit(options.limits, options.width, options.height, 16));
    Map map;
    map.size = {options.width, options.height};
    ELEVATION_TRY(detail::require_fit(options.symmetry, map.size));
    Layer<std::int16_t> field;
    ELEVATION_TRY(detail::assign(field, Layer<std::int16_t>::create(map.size)));
    ELEVATION_TRY(detail::assign(map.level, Layer<std::uint8_t>::create(map.size)));
    ELEVATION_TRY(detail::assign(map.ramp, Layer<std::uint8_t>::create(map.size)));
    ELEVATION_TRY(detail::assign(map.smooth, CornerLayer<float>::create(map.size.corners())));
    detail::fill_noise({options.seed, detail::noise_frequency_for(48)}, field, workspace.backend());
    const std::span<const detail::Motion> motions = detail::motions_of(options.symmetry);
    for (std::int32_t y = 0; y < options.height; ++y) {
        for (std::int32_t x = 0; x < options.width; ++x) {
            std::int32_t highest = -detail::noise_one;
            for (const detail::Motion motion : motions) {
                highest = detail::larger<std::int32_t>(highest, field[motion({x, y}, map.size)]);
            }
            map.level[{x, y}] = static_cast<std::uint8_t>((highest + detail::noise_one) / 2800);
        }
    }
    ELEVATION_TRY(erode_terraces(map.level, workspace));
    ELEVATION_TRY(generate_ramps(map.tiers(), map.ramp, workspace, {options.seed, options.symmetry}));
    map.smooth_recipe = SmoothRecipe{options.seed, options.smooth_amplitude, options.smooth_feature_size};
    ELEVATION_TRY(generate_smooth(*map.smooth_recipe, map.smooth, workspace));
    for (const Tile tile : orbit_of({options.width / 8, options.height / 3}, options.symmetry, map.size)) {
        ELEVATION_TRY(map.starts.push_back({tile, static_cast<std::int32_t>(map.starts.size())}));
    }
    return map;
}

ELEVATION_API Result<Map> generate(const GenerateOptions& options) {
    Workspace workspace;
    return generate(options, workspace);
}

} // namespace elevation
