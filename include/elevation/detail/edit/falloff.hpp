#pragma once

// How a round brush lays out its `Falloff`, for heights and for paint.

#include <elevation/detail/edit/brush_job.hpp>
#include <elevation/detail/edit/fence.hpp>

namespace elevation::detail::inline ELEVATION_ISA::dab {

/// Rounds down. Far beyond any map it saturates, with room to spare for a margin.
inline std::int32_t whole(double value) {
    const double bounded = clamped(value, -1e9, 1e9);
    const auto truncated = static_cast<std::int32_t>(bounded);
    return truncated - (truncated > bounded ? 1 : 0);
}

/// The samples less than `radius` from `middle` along both axes.
inline Rect box_around(Point2 middle, double radius) {
    return {whole(middle.x - radius) + 1, whole(middle.y - radius) + 1, -whole(-middle.x - radius),
            -whole(-middle.y - radius)};
}

/// The square of a distance at which a brush has no weight, in radii.
inline constexpr float out_of_reach = 4;

inline void square_offsets(float* out, std::int32_t count, std::int32_t first, double middle, double radius) {
    const double per_tile = 1 / radius;
    for (std::int32_t i = 0; i < count; ++i) {
        const double offset = (first + i - middle) * per_tile;
        out[i] = static_cast<float>(offset * offset);
    }
    std::fill_n(out + count, brush_overhang, out_of_reach);
}

inline float steepness_of(double softness) { return static_cast<float>(1 / larger(softness, 1e-9)); }

/// Puts the samples of `box` that are not open out of reach. `columns` has a row for each of its rows.
inline void shut_out(const Fence& fence, Rect box, Grid<float> columns) {
    fence.for_each_run(box, false, [&](std::int32_t y, std::int32_t x0, std::int32_t x1) {
        std::fill_n(columns.row(y - box.y0) + (x0 - box.x0), x1 - x0, out_of_reach);
    });
}

// The fractions of the golden ratio and of √2. Two roundings of one dab each need a dither of their own.
inline constexpr std::uint32_t golden_dither_step = 0x9E3779B9;
inline constexpr std::uint32_t root_two_dither_step = 0x6A09E667;

} // namespace elevation::detail::inline ELEVATION_ISA::dab
