#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/mapgen/noise.hpp>
#include <elevation/generate/smooth.hpp>

namespace elevation {

ELEVATION_API Status validate(const SmoothRecipe& recipe) {
    if (recipe.version < 1 || recipe.version > newest_generator_version) {
        return Error{ErrorCode::unsupported, "generator version is ", recipe.version,
                     ", and this build has versions 1 to ", newest_generator_version};
    }
    ELEVATION_TRY(detail::require_in_range("smooth amplitude_256ths", recipe.amplitude_256ths, 0, 65536));
    return detail::require_in_range("smooth feature_size", recipe.feature_size, 2, max_side);
}

ELEVATION_API Status generate_smooth(const SmoothRecipe& recipe, CornerGrid<float> out, Workspace& workspace) {
    ELEVATION_TRY(validate(recipe));
    if (out.empty()) {
        return Error{ErrorCode::size_mismatch, "out is absent, and must hold a height for each corner"};
    }
    ELEVATION_TRY(detail::require_grid("out", out, out.size()));
    constexpr std::int32_t band_height = 128;
    detail::Scratch scratch{workspace};
    const Grid<std::int16_t> band =
        scratch.take_grid<std::int16_t>({out.width(), detail::smaller(out.height(), band_height)});
    ELEVATION_TRY(scratch.status());

    constexpr std::uint64_t stream = 0x736D6F6F7468; // "smooth"
    const detail::Noise noise{detail::Random{recipe.seed, stream}.next(),
                              detail::noise_frequency_for(recipe.feature_size)};
    // The only float operations are one conversion and an exact scaling by a power of two: nothing to fuse or reorder.
    constexpr float to_tiles = 1.0F / (detail::noise_one * 256);
    for (std::int32_t first = 0; first < out.height(); first += band_height) {
        const std::int32_t rows = detail::smaller(band_height, out.height() - first);
        detail::fill_noise(noise, band.window({0, 0, out.width(), rows}), workspace.backend(), {0, first});
        for (std::int32_t y = 0; y < rows; ++y) {
            const std::int16_t* const samples = band.row(y);
            float* const heights = out.row(first + y);
            for (std::int32_t x = 0; x < out.width(); ++x) {
                heights[x] = static_cast<float>(samples[x] * recipe.amplitude_256ths) * to_tiles;
            }
        }
    }
    return {};
}

namespace detail {

ELEVATION_API Status add_smooth(Map& map, const SmoothRecipe& recipe, Workspace& workspace) {
    map.smooth_recipe = recipe;
    ELEVATION_TRY(assign(map.smooth, CornerLayer<float>::create(map.size.corners(), 0, workspace.allocator())));
    return generate_smooth(recipe, map.smooth, workspace);
}

} // namespace detail
} // namespace elevation
