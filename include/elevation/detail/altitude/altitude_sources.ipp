#pragma once

#include <elevation/detail/altitude/altitude_job.hpp>
#include <elevation/detail/altitude/checks.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/mapgen/noise.hpp>
#include <elevation/generate/altitude_sources.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/altitude/altitude_kernel.hpp>
#endif

namespace elevation {

struct detail::PixelsReader {
    /// Calls `function` with the grid, in its own format.
    template <class Function>
    static Status visit(const Pixels& pixels, Function function) {
        if (!pixels.bytes_.empty()) {
            return function(pixels.bytes_);
        }
        return !pixels.words_.empty() ? function(pixels.words_) : function(pixels.floats_);
    }
};

namespace detail::inline ELEVATION_ISA::altitude_sources {

inline Status require_bounds(AltitudeBounds bounds) {
    ELEVATION_TRY(require_between("bounds.low", bounds.low, -altitude_limit, altitude_limit));
    return require_between("bounds.high", bounds.high, bounds.low, altitude_limit);
}

/// Maps 0 and `full` onto the bounds. Where rounding would leave `full` short, the gain errs high and is clamped.
inline AltitudeScale scale_onto(AltitudeBounds bounds, float full) {
    const double span = double{bounds.high} - bounds.low;
    auto gain = static_cast<float>(span / full);
    if (double{gain} * full != span) {
        gain *= 1 + 0x1p-22F;
    }
    return {bounds.low, bounds.high, gain};
}

/// Whole numbers, so that a corner on a pixel takes that pixel alone.
inline PixelPosition position_of(std::int32_t corner, std::int32_t from, std::int32_t to, std::int32_t pixels) {
    const std::int64_t length = std::int64_t{to} - from;
    const std::int64_t along = clamped<std::int64_t>(std::int64_t{corner} - from, 0, length) * (pixels - 1);
    return {static_cast<std::int32_t>(along / length),
            static_cast<float>(static_cast<double>(along % length) / static_cast<double>(length))};
}

template <class Pixel>
Status sample(Grid<const Pixel> pixels, const AltitudeImage& image, CornerGrid<float> out, Workspace& workspace) {
    if (pixels.empty()) {
        return Error{ErrorCode::size_mismatch, "pixels are absent, and must be at least 1 x 1"};
    }
    ELEVATION_TRY(require_in_range("the width of pixels", pixels.width(), 1, 1 << 24));
    ELEVATION_TRY(require_grid("pixels", pixels, pixels.size()));
    ELEVATION_TRY(require_own_grid("out", out, "pixels", pixels));
    float full = 1;
    if constexpr (std::is_same_v<Pixel, float>) {
        ELEVATION_TRY(require_values_between("pixels", pixels, 0, 1));
    } else {
        full = sizeof(Pixel) == 1 ? UINT8_MAX : UINT16_MAX;
    }
    const Rect footprint = image.footprint.value_or(Rect{0, 0, out.width() - 1, out.height() - 1});
    if (footprint.empty()) {
        return Error{ErrorCode::invalid_argument, "footprint is ", footprint, ", and must hold a tile"};
    }

    const std::int32_t column_count = out.width() + altitude_slack;
    const std::int32_t blended_count = pixels.width() + 2 * altitude_slack;
    Scratch scratch{workspace};
    std::int32_t* const columns = scratch.take<std::int32_t>(static_cast<std::size_t>(column_count));
    float* const shares = scratch.take<float>(static_cast<std::size_t>(column_count));
    PixelPosition* const rows = scratch.take<PixelPosition>(static_cast<std::size_t>(out.height()));
    float* const blended = scratch.take<float>(static_cast<std::size_t>(blended_count));
    ELEVATION_TRY(scratch.status());

    for (std::int32_t x = 0; x < column_count; ++x) {
        const PixelPosition position =
            position_of(smaller(x, out.width() - 1), footprint.x0, footprint.x1, pixels.width());
        columns[x] = position.first;
        shares[x] = position.share;
    }
    for (std::int32_t y = 0; y < out.height(); ++y) {
        rows[y] = position_of(y, footprint.y0, footprint.y1, pixels.height());
    }
    std::fill_n(blended, blended_count, 0.0F);
    dispatch(workspace.backend(),
             AltitudeImageJob<Pixel>{image.origin == ImageOrigin::top_left ? pixels.flipped() : pixels, columns, shares,
                                     rows, blended, scale_onto(image.bounds, full), out});
    return {};
}

} // namespace detail::inline ELEVATION_ISA::altitude_sources

ELEVATION_API Status fill_altitude(const AltitudeNoise& noise, CornerGrid<float> out, Workspace& workspace) {
    ELEVATION_TRY(detail::require_corners("out", out));
    ELEVATION_TRY(detail::altitude_sources::require_bounds(noise.bounds));
    ELEVATION_TRY(detail::require_between("frequency", noise.frequency, 0.001, 0.5));
    detail::Scratch scratch{workspace};
    const Grid<std::int16_t> samples = scratch.take_grid<std::int16_t>(out.size());
    ELEVATION_TRY(scratch.status());

    constexpr std::uint64_t stream = 0x616C746974756465; // "altitude"
    const auto frequency = static_cast<std::uint32_t>(noise.frequency * detail::noise_frequency_one);
    detail::fill_noise({detail::Random{noise.seed, stream}.next(), frequency}, samples, workspace.backend());
    detail::NoiseExtremes extremes{};
    detail::dispatch(workspace.backend(), detail::NoiseExtremesJob{samples, &extremes});
    const auto range = static_cast<float>(detail::larger(extremes.highest - extremes.lowest, 1));
    const detail::AltitudeScale scale = detail::altitude_sources::scale_onto(noise.bounds, range);
    detail::dispatch(workspace.backend(), detail::ScaleNoiseJob{samples, extremes.lowest, scale, out});
    return {};
}

ELEVATION_API Status fill_altitude(const AltitudeImage& image, CornerGrid<float> out, Workspace& workspace) {
    ELEVATION_TRY(detail::require_corners("out", out));
    ELEVATION_TRY(detail::altitude_sources::require_bounds(image.bounds));
    return detail::PixelsReader::visit(
        image.pixels, [&](auto pixels) { return detail::altitude_sources::sample(pixels, image, out, workspace); });
}

} // namespace elevation
