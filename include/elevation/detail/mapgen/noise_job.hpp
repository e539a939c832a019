#pragma once

// Perlin's gradient noise (1985, with the quintic fade of 2002) in fixed point. A sample is a blend of two lattice
// rows. Each row gives a height and a northward slope that depend on x alone, and their weights depend on y alone.

#include <elevation/core/grid.hpp>
#include <elevation/detail/base/random.hpp>

namespace elevation::detail {

/// The largest amplitude of noise, and a frequency of one lattice cell a sample.
inline constexpr std::int32_t noise_one = 8192;
inline constexpr std::uint32_t noise_frequency_one = 1U << 24U;

/// An endless field of gradient noise.
struct Noise {
    std::uint64_t seed = 0;
    std::uint32_t frequency = 0;        ///< Lattice cells a sample, in units of 1 / `noise_frequency_one`.
    std::int32_t amplitude = noise_one; ///< The bound on either side of zero, up to `noise_one`, give or take 2.
};

struct NoiseJob {
    Noise noise;
    Grid<std::int16_t> out;
    Tile origin{};     ///< The sample that goes to (0, 0) of `out`.
    bool adds = false; ///< To what `out` holds.
};

inline namespace ELEVATION_ISA {
namespace perlin {

inline constexpr std::int32_t unit = 1 << 15;

/// Where a sample lies along one axis of the lattice.
struct Place {
    std::uint32_t cell;
    std::int32_t part; ///< Of `unit`.
    std::int32_t fade; ///< Of `unit`.
};

/// The seed shifts the lattice, or every field would be zero at the same places.
[[nodiscard]] ELEVATION_INLINE Place place_at(std::int64_t sample, std::uint32_t frequency, std::uint64_t shift) {
    const std::uint64_t position = static_cast<std::uint64_t>(sample) * frequency + (shift & (noise_frequency_one - 1));
    const auto t = static_cast<std::int64_t>((position >> 9U) & (unit - 1));
    const std::int64_t fade = (((t * t * t) >> 20) * (t * (6 * t - 15 * unit) + std::int64_t{10} * unit * unit)) >> 40;
    return {static_cast<std::uint32_t>(position >> 24U), static_cast<std::int32_t>(t), static_cast<std::int32_t>(fade)};
}

[[nodiscard]] ELEVATION_INLINE Place column_at(const NoiseJob& job, std::int32_t x) {
    return place_at(std::int64_t{job.origin.x} + x, job.noise.frequency, mix(job.noise.seed));
}

[[nodiscard]] ELEVATION_INLINE Place row_at(const NoiseJob& job, std::int32_t y) {
    return place_at(std::int64_t{job.origin.y} + y, job.noise.frequency, mix(job.noise.seed) >> 32U);
}

struct Gradient {
    std::int32_t east;
    std::int32_t north;
};

/// One of 32 directions. Its length is just under √2 × 2 × `noise_one`, which keeps the noise within its amplitude.
[[nodiscard]] ELEVATION_INLINE Gradient gradient_at(std::uint64_t seed, std::uint32_t column, std::uint32_t row) {
    constexpr std::int32_t cosines[8]{22989, 22105, 20372, 17857, 14654, 10889, 6706, 2264};
    const std::uint64_t bits = mix(seed + ((std::uint64_t{row} << 32U) | column) * 0x9E3779B97F4A7C15U);
    const std::int32_t east = cosines[bits & 7U];
    const std::int32_t north = cosines[~bits & 7U];
    return {(bits & 8U) != 0 ? -east : east, (bits & 16U) != 0 ? -north : north};
}

/// What one lattice row gives a column of samples, or the weight of each in a row of samples.
struct Terms {
    std::int32_t height;
    std::int32_t slope;
};

[[nodiscard]] ELEVATION_INLINE Terms terms_between(Gradient west, Gradient east, Place x) {
    const std::int32_t from_west = (x.part * (unit - x.fade)) >> 15;
    const std::int32_t from_east = ((x.part - unit) * x.fade) >> 15;
    return {(west.east * from_west + east.east * from_east) >> 15,
            (west.north * (unit - x.fade) + east.north * x.fade) >> 15};
}

struct Weights {
    Terms south;
    Terms north;
};

[[nodiscard]] ELEVATION_INLINE Weights weights_at(Place y, std::int32_t amplitude) {
    const std::int32_t whole = amplitude * (unit / noise_one) - 1;
    const std::int32_t north = (y.fade * whole) >> 15;
    const std::int32_t south = whole - north;
    return {{south, (south * y.part) >> 15}, {north, (north * (y.part - unit)) >> 15}};
}

/// Makes up for rounding four products down.
inline constexpr std::int32_t rounding = 2;

[[nodiscard]] ELEVATION_INLINE std::int32_t weighted(Terms terms, Terms weights) {
    return ((terms.height * weights.height) >> 16) + ((terms.slope * weights.slope) >> 16);
}

inline void fill_by_samples(const NoiseJob& job) {
    const std::uint64_t seed = job.noise.seed;
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        const Place row = row_at(job, y);
        const Weights weights = weights_at(row, job.noise.amplitude);
        std::int16_t* const out = job.out.row(y);
        Gradient corners[4]{};
        std::uint32_t cell = 0;
        for (std::int32_t x = 0; x < job.out.width(); ++x) {
            const Place column = column_at(job, x);
            if (x == 0 || column.cell != cell) {
                cell = column.cell;
                for (std::uint32_t i = 0; i < 4; ++i) {
                    corners[i] = gradient_at(seed, cell + i % 2, row.cell + i / 2);
                }
            }
            const std::int32_t sample = weighted(terms_between(corners[0], corners[1], column), weights.south) +
                                        weighted(terms_between(corners[2], corners[3], column), weights.north);
            out[x] = static_cast<std::int16_t>(sample + rounding + (job.adds ? out[x] : 0));
        }
    }
}

} // namespace perlin

inline void run_scalar(const NoiseJob& job) { perlin::fill_by_samples(job); }

} // namespace ELEVATION_ISA
} // namespace elevation::detail
