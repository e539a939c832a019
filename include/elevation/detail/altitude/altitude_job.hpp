#pragma once

#include <elevation/core/grid.hpp>

namespace elevation::detail {

/// Where one row or column of corners falls in an image: between pixel `first` and the next.
struct PixelPosition {
    std::int32_t first;
    float share; ///< Of the next pixel, from 0 to below 1. It is 0 at the last pixel, which has no next.
};

/// The widest vector's floats. Arrays that a kernel reads by whole vectors have this many spare values at their end.
inline constexpr std::int32_t altitude_slack = 16;

/// Turns a value from 0 to some full scale into a height.
struct AltitudeScale {
    float low;
    float high;
    float gain;
};

template <class Pixel>
struct AltitudeImageJob {
    Grid<const Pixel> pixels;    ///< South row first.
    const std::int32_t* columns; ///< `PixelPosition::first` for each column of `out`; never decreasing. Has slack.
    const float* column_shares;  ///< Has slack.
    const PixelPosition* rows;
    float* blended; ///< Scratch space for a row of pixels, and twice the slack.
    AltitudeScale scale;
    CornerGrid<float> out;
};

struct NoiseExtremes {
    std::int16_t lowest;
    std::int16_t highest;
};

struct NoiseExtremesJob {
    Grid<const std::int16_t> noise;
    NoiseExtremes* out;
};

/// Maps `lowest` and above onto the scale.
struct ScaleNoiseJob {
    Grid<const std::int16_t> noise;
    std::int32_t lowest;
    AltitudeScale scale;
    CornerGrid<float> out;
};

inline namespace ELEVATION_ISA {

inline void run_scalar(const NoiseExtremesJob& job) {
    NoiseExtremes found{INT16_MAX, INT16_MIN};
    for (std::int32_t y = 0; y < job.noise.height(); ++y) {
        for (std::int32_t x = 0; x < job.noise.width(); ++x) {
            found = {smaller(found.lowest, job.noise[{x, y}]), larger(found.highest, job.noise[{x, y}])};
        }
    }
    *job.out = found;
}

inline void run_scalar(const ScaleNoiseJob& job) {
    const AltitudeScale scale = job.scale;
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        for (std::int32_t x = 0; x < job.out.width(); ++x) {
            const auto value = static_cast<float>(job.noise[{x, y}] - job.lowest);
            job.out[{x, y}] = smaller(scale.low + value * scale.gain, scale.high);
        }
    }
}

/// `Real` is a float or a batch of them.
template <class Real>
ELEVATION_INLINE Real part_way(Real from, Real to, Real share) {
    return from + (to - from) * share;
}

template <class Pixel>
void run_scalar(const AltitudeImageJob<Pixel>& job) {
    const AltitudeScale scale = job.scale;
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        const PixelPosition position = job.rows[y];
        const Pixel* const south = job.pixels.row(position.first);
        const Pixel* const north = job.pixels.row(smaller(position.first + 1, job.pixels.height() - 1));
        float* const out = job.out.row(y);
        for (std::int32_t x = 0; x < job.out.width(); ++x) {
            const std::int32_t west = job.columns[x];
            const std::int32_t east = smaller(west + 1, job.pixels.width() - 1);
            const float value =
                part_way(part_way<float>(south[west], north[west], position.share),
                         part_way<float>(south[east], north[east], position.share), job.column_shares[x]);
            out[x] = clamped(scale.low + value * scale.gain, scale.low, scale.high);
        }
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
