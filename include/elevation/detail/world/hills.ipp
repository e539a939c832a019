#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/mapgen/noise.hpp>
#include <elevation/world/hills.hpp>

namespace elevation {

ELEVATION_API Status generate_hills(const Hills& hills, Corner origin, CornerGrid<float> out, Workspace& workspace) {
    return generate_hills(hills, origin, 1, out, workspace);
}

ELEVATION_API Status generate_hills(const Hills& hills, Corner origin, std::int32_t step, CornerGrid<float> out,
                                    Workspace& workspace) {
    ELEVATION_TRY(detail::require_in_range("step", step, 1, 512));
    if (origin.x % step != 0 || origin.y % step != 0) {
        return Error{ErrorCode::invalid_argument,
                     "origin is (",
                     origin.x,
                     ", ",
                     origin.y,
                     "), and must be a multiple of the step, ",
                     step};
    }
    ELEVATION_TRY(detail::require_in_range("amplitude", hills.amplitude, 0, 65536));
    ELEVATION_TRY(detail::require_in_range("feature_size", hills.feature_size, 4, max_side));
    if (out.empty()) {
        return Error{ErrorCode::size_mismatch, "out is absent, and must hold a height for each corner"};
    }
    ELEVATION_TRY(detail::require_grid("out", out, out.size()));
    detail::Scratch scratch{workspace};
    const Grid<std::int16_t> octave = scratch.take_grid<std::int16_t>(out.size());
    const Grid<std::int32_t> sum = scratch.take_grid<std::int32_t>(out.size());
    ELEVATION_TRY(scratch.status());

    // Each octave is half as wide as the last and 7/16 as high, so the weights add up to less than `whole`.
    constexpr std::int32_t whole = 1 << 16;
    constexpr std::uint64_t stream = 0x68696C6C73; // "hills"
    detail::Random seeds{hills.seed, stream};
    sum.fill(0);
    for (std::int32_t size = hills.feature_size, weight = whole / 16 * 9; size >= 4;
         size /= 2, weight = weight * 7 / 16) {
        detail::fill_noise({seeds.next(), detail::noise_frequency_for(size) * static_cast<std::uint32_t>(step)}, octave,
                           workspace.backend(), {origin.x / step, origin.y / step});
        for (std::int32_t y = 0; y < out.height(); ++y) {
            for (std::int32_t x = 0; x < out.width(); ++x) {
                sum[{x, y}] += octave[{x, y}] * weight;
            }
        }
    }
    // The product is exact in a double, so it is rounded once whatever the compiler's flags.
    const double to_tiles = static_cast<double>(hills.amplitude) / (whole * detail::noise_one);
    for (std::int32_t y = 0; y < out.height(); ++y) {
        for (std::int32_t x = 0; x < out.width(); ++x) {
            out[{x, y}] = static_cast<float>(sum[{x, y}] * to_tiles);
        }
    }
    return {};
}

} // namespace elevation
