#pragma once

// A sample a lane. The old heights are staged with a rim of missing ones, so no lane needs a test for the map's edge,
// and a vector that lies wholly outside the brush is skipped. Each lane does the scalar back end's arithmetic in the
// same order, so the bits agree.

#include <elevation/detail/edit/brush_job.hpp>
#include <elevation/detail/simd/batch.hpp>
#include <elevation/detail/simd/masks.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace dab {

using Floats = Batch<float>;

ELEVATION_INLINE Floats weights_at(Floats squared, float steepness) {
    const Floats one{1};
    const Floats inside = clamped((one - xsimd::sqrt(squared)) * steepness, Floats{0}, one);
    return inside * inside * (Floats{3} - (inside + inside));
}

ELEVATION_INLINE Floats bends(const float* at, std::ptrdiff_t step, Floats here) {
    const Floats back = load(at - step);
    const Floats ahead = load(at + step);
    return xsimd::select(missing_lanes(back) || missing_lanes(ahead), Floats{0}, (back - here) + (ahead - here));
}

template <DabMode Mode>
ELEVATION_INLINE Floats moved_lanes(const DabJob& job, std::int32_t x, std::int32_t y, Floats here, Floats share) {
    if constexpr (Mode == DabMode::lift) {
        return here + share;
    } else if constexpr (Mode == DabMode::level) {
        const Floats goal{job.goal};
        return xsimd::select(share >= Floats{1}, goal, here + (goal - here) * share);
    } else if constexpr (Mode == DabMode::smooth) {
        const float* const at = job.before.row(y) + x;
        const std::ptrdiff_t north = job.before.stride();
        const Floats straight = bends(at, 1, here) + bends(at, north, here);
        const Floats diagonal = bends(at, north + 1, here) + bends(at, north - 1, here);
        return here + (straight * 0.125F + diagonal * 0.0625F) * share;
    } else {
        const Floats low = load(job.noise.lattice.row(job.noise.below[y]) + x);
        const Floats high = load(job.noise.lattice.row(job.noise.below[y] + 1) + x);
        return here + (low + (high - low) * job.noise.blend[y]) * share;
    }
}

/// Calls `step(x, count)` for vectors that cover a row. The last one steps back to end with the row, where that is
/// long enough, so `step` must be safe to repeat.
template <class Step>
ELEVATION_INLINE void across_row(std::int32_t width, Step step) {
    const std::int32_t count = smaller(width, lanes<float>);
    for (std::int32_t x = 0; x < width; x += lanes<float>) {
        step(smaller(x, width - count), count);
    }
}

template <DabMode Mode>
void move_samples(const DabJob& arguments) {
    const DabJob job = arguments;
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        const Floats row{job.falloff.rows[y]};
        across_row(job.out.width(), [&](std::int32_t x, std::int32_t count) {
            const Floats squared = load(job.falloff.columns + x) + row;
            if (xsimd::none(squared < Floats{1})) {
                return;
            }
            const Floats share = weights_at(squared, job.falloff.steepness) * job.amount;
            const Floats here = load(job.before.row(y) + x);
            const Floats height = moved_lanes<Mode>(job, x, y, here, share);
            const Mask<float> kept = (share == Floats{0}) || missing_lanes(here) || missing_lanes(height);
            store_first(job.out.row(y) + x, xsimd::select(kept, here, height), count);
        });
    }
}

ELEVATION_INLINE Floats corner_means(const float* south, std::ptrdiff_t stride, std::int32_t count) {
    const float* const north = south + stride;
    return ((load_first(south, count) + load_first(south + 1, count)) +
            (load_first(north, count) + load_first(north + 1, count))) *
           0.25F;
}

template <bool Wears>
ELEVATION_INLINE Floats followed(const FollowCornersJob& job, std::int32_t x, std::int32_t y, std::int32_t count) {
    const Floats before = corner_means(job.before.row(y) + x, job.before.stride(), lanes<float>);
    const Floats after = corner_means(job.after.row(y) + x, job.after.stride(), count);
    const Floats centre = load_first(job.centres.row(y) + x, count);
    Mask<float> still = before == after;
    Floats detail = centre - before;
    if constexpr (Wears) {
        const Floats squared = load(job.falloff.columns + x) + job.falloff.rows[y];
        const Floats worn = weights_at(squared, job.falloff.steepness) * job.wear;
        still = still && (worn == Floats{0});
        detail = detail * (Floats{1} - worn);
    }
    const Floats height = after + detail;
    return xsimd::select(still || missing_lanes(height), centre, height);
}

template <bool Wears>
void move_centres(const FollowCornersJob& arguments) {
    const FollowCornersJob job = arguments;
    const std::int32_t width = job.centres.width();
    const std::int32_t last = width - lanes<float>;
    for (std::int32_t y = 0; y < job.centres.height(); ++y) {
        float* const row = job.centres.row(y);
        if (last < 0) {
            store_first(row, followed<Wears>(job, 0, y, width), width);
            continue;
        }
        // Centres move in place, so the vector that overlaps its neighbour is worked out before that is stored.
        const Floats tail = followed<Wears>(job, last, y, lanes<float>);
        for (std::int32_t x = 0; x < last; x += lanes<float>) {
            store(row + x, followed<Wears>(job, x, y, lanes<float>));
        }
        store(row + last, tail);
    }
}

} // namespace dab

inline void run_vector(const StageHeightsJob& arguments) {
    const StageHeightsJob job = arguments;
    const dab::Floats missing = xsimd::bitwise_cast<float>(Batch<std::int32_t>{0x7FC00000});
    const std::int32_t width = job.heights.width();
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        float* const row = job.out.row(y);
        if (!job.heights.contains({0, y - job.first.y})) {
            dab::across_row(job.out.width(), [&](std::int32_t x, std::int32_t) { store(row + x, missing); });
            continue;
        }
        // One vector of the overhang is all that this back end reads.
        const float* const from = job.heights.row(y - job.first.y);
        store(row, missing);
        store(row + job.first.x + width, missing);
        store(row + job.out.width() - brush_overhang, missing);
        dab::across_row(width, [&](std::int32_t x, std::int32_t count) {
            store(row + job.first.x + x, load_first(from + x, count, missing_height));
        });
    }
}

inline void run_vector(const DabJob& job) {
    switch (job.mode) {
    case DabMode::lift: return dab::move_samples<DabMode::lift>(job);
    case DabMode::level: return dab::move_samples<DabMode::level>(job);
    case DabMode::smooth: return dab::move_samples<DabMode::smooth>(job);
    case DabMode::roughen: return dab::move_samples<DabMode::roughen>(job);
    }
}

inline void run_vector(const DabAverageJob& job) {
    const dab::Floats zero{0};
    for (std::int32_t x = 0; x < job.heights.width(); x += lanes<float>) {
        const dab::Floats column = load(job.falloff.columns + x);
        dab::Floats weights = zero;
        dab::Floats moments = zero;
        for (std::int32_t y = 0; y < job.heights.height(); ++y) {
            const dab::Floats weight = dab::weights_at(column + job.falloff.rows[y], job.falloff.steepness);
            const dab::Floats height = load(job.heights.row(y) + x);
            const Mask<float> skipped = (weight == zero) || missing_lanes(height);
            weights += xsimd::select(skipped, zero, weight);
            moments += xsimd::select(skipped, zero, weight * (height - job.reference));
        }
        store(job.weights + x, weights);
        store(job.moments + x, moments);
    }
}

inline void run_vector(const FollowCornersJob& job) {
    job.wear == 0 ? dab::move_centres<false>(job) : dab::move_centres<true>(job);
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(StageHeightsJob);
ELEVATION_KERNEL(DabJob);
ELEVATION_KERNEL(DabAverageJob);
ELEVATION_KERNEL(FollowCornersJob);
