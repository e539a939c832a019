#pragma once

// An image is sampled in two steps. Two rows of pixels are blended into one of floats, with no lookup at all. Each run
// of corners then finds its pixels in that row: by shuffling up to three loaded vectors, or by gathering where the
// image is too fine for that.

#include <elevation/detail/altitude/altitude_job.hpp>
#include <elevation/detail/simd/moves.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace altitude_image {

/// A vector's worth of bytes, words or floats, as floats.
template <class Value>
ELEVATION_INLINE Batch<float> load_as_floats(const Value* from) {
    if constexpr (std::is_same_v<Value, float>) {
        return load(from);
    } else {
        return xsimd::to_float(load_widened(from));
    }
}

/// `count` is at least a vector's lanes. The last value is written twice, as its own neighbour.
template <class Pixel>
void blend_rows(const Pixel* south, const Pixel* north, Batch<float> share, std::int32_t count, float* out) {
    for (std::int32_t x = 0; x < count; x += lanes<float>) {
        const std::int32_t from = smaller(x, count - lanes<float>);
        store(out + from, part_way(load_as_floats(south + from), load_as_floats(north + from), share));
    }
    out[count] = out[count - 1];
}

/// Only these have a shuffle by run-time indices that beats a gather.
inline constexpr bool can_shuffle = native_backend == Backend::avx2 || native_backend == Backend::avx512;

ELEVATION_INLINE Batch<float> sample(const float* row, const std::int32_t* columns, Batch<float> shares) {
    const Batch<std::int32_t> indices = load(columns);
    if constexpr (can_shuffle) {
        const std::int32_t last = columns[lanes<float> - 1];
        if (std::int32_t first = columns[0]; last - first < 3 * lanes<float>) {
            const Batch<std::uint32_t> lane =
                xsimd::bitwise_cast<std::uint32_t>((indices - first) & (lanes<float> - 1));
            const auto from_run = [&](const float* run) {
                return part_way(xsimd::swizzle(load(run), lane), xsimd::swizzle(load(run + 1), lane), shares);
            };
            Batch<float> values = from_run(row + first);
            for (first += lanes<float>; first <= last; first += lanes<float>) {
                const Mask<float> is_earlier = xsimd::batch_bool_cast<float>(indices < Batch<std::int32_t>{first});
                values = xsimd::select(is_earlier, values, from_run(row + first));
            }
            return values;
        }
    }
    return part_way(Batch<float>::gather(row, indices), Batch<float>::gather(row + 1, indices), shares);
}

} // namespace altitude_image

inline void run_vector(const NoiseExtremesJob& job) {
    const std::int32_t width = job.noise.width();
    const std::int16_t any = job.noise[{0, 0}];
    Batch<std::int16_t> lowest{any};
    Batch<std::int16_t> highest{any};
    for (std::int32_t y = 0; y < job.noise.height(); ++y) {
        const std::int16_t* const row = job.noise.row(y);
        for (std::int32_t x = 0; x < width; x += lanes<std::int16_t>) {
            // The last run overlaps the one before, which does no harm.
            const std::int32_t from = larger(smaller(x, width - lanes<std::int16_t>), 0);
            const Batch<std::int16_t> samples = load_first(row + from, width, any);
            lowest = smaller(lowest, samples);
            highest = larger(highest, samples);
        }
    }
    *job.out = {xsimd::reduce_min(lowest), xsimd::reduce_max(highest)};
}

inline void run_vector(const ScaleNoiseJob& job) {
    const std::int32_t width = job.out.width();
    if (width < lanes<float>) {
        return run_scalar(job);
    }
    const Batch<float> lowest{static_cast<float>(job.lowest)};
    const Batch<float> low{job.scale.low};
    const Batch<float> high{job.scale.high};
    const Batch<float> gain{job.scale.gain};
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        const std::int16_t* const row = job.noise.row(y);
        float* const out = job.out.row(y);
        for (std::int32_t x = 0; x < width; x += lanes<float>) {
            const std::int32_t from = smaller(x, width - lanes<float>);
            store(out + from, smaller(low + (altitude_image::load_as_floats(row + from) - lowest) * gain, high));
        }
    }
}

template <class Pixel>
void run_vector(const AltitudeImageJob<Pixel>& job) {
    const std::int32_t width = job.out.width();
    const std::int32_t first = job.columns[0];
    const std::int32_t count = smaller(job.columns[width - 1] + 2, job.pixels.width()) - first;
    if (count < lanes<float> || count > 16 * width) {
        return run_scalar(job); // A blended row would not fill a vector, or would go nearly all unused.
    }
    const Batch<float> low{job.scale.low};
    const Batch<float> high{job.scale.high};
    const Batch<float> gain{job.scale.gain};
    const std::int32_t* const columns = job.columns;
    const float* const shares = job.column_shares;
    float* const blended = job.blended;
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        const PixelPosition position = job.rows[y];
        altitude_image::blend_rows(job.pixels.row(position.first) + first,
                                   job.pixels.row(smaller(position.first + 1, job.pixels.height() - 1)) + first,
                                   position.share, count, blended + first);
        float* const out = job.out.row(y);
        for (std::int32_t x = 0; x < width; x += lanes<float>) {
            const Batch<float> value = altitude_image::sample(blended, columns + x, load(shares + x));
            store_first(out + x, clamped(low + value * gain, low, high), width - x);
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(NoiseExtremesJob);
ELEVATION_KERNEL(ScaleNoiseJob);
ELEVATION_KERNEL(AltitudeImageJob<std::uint8_t>);
ELEVATION_KERNEL(AltitudeImageJob<std::uint16_t>);
ELEVATION_KERNEL(AltitudeImageJob<float>);
