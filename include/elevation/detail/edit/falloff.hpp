#pragma once

// How a round brush lays out its `Falloff`, for heights and for paint, and what the GPU's host works out alike.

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

inline double inset_of(Placement placement) { return placement == Placement::corners ? 0 : 0.5; }

/// The middle of the brush, counted in samples.
inline Point2 middle_of(const Brush& brush, Placement placement) {
    const Point2 middle{brush.centre.x - inset_of(placement), brush.centre.y - inset_of(placement)};
    return brush.tool == BrushTool::pinch ? Point2{std::floor(middle.x + 0.5), std::floor(middle.y + 0.5)} : middle;
}

/// Those that the brush may move, on its own map.
inline Rect reach_of(const Brush& brush, Placement placement) {
    return box_around(middle_of(brush, placement), brush.radius).clipped(Fence{brush.within, placement}.bounds());
}

/// The offset keeps samples off the noise's lattice, where a feature size of 1 would otherwise put them all.
inline double on_lattice(double position, double feature_size) { return position / feature_size + 0.37; }

/// Multiples of an irrational step, of which any run, and any regular choice from a run, covers the range evenly.
inline float dither_of(const Brush& brush, std::uint32_t step) {
    const std::uint32_t turn = brush.dab_number * step;
    const bool is_dithered = brush.dab_number != 0 && brush.tool != BrushTool::pinch;
    return is_dithered ? (static_cast<float>(turn >> 12U) + 0.5F) * 0x1p-20F - 0.5F : 0;
}

} // namespace elevation::detail::inline ELEVATION_ISA::dab
