#pragma once

// A sample a lane, from nine overlapping loads. The few samples that lack a neighbour, on the border or beside a
// missing height, are worked out singly and put back into their lanes. Each row is scanned for missing heights
// once, so that rows far from any skip the tests.

#include <elevation/detail/simd/batch.hpp>
#include <elevation/detail/simd/masks.hpp>
#include <elevation/detail/survey/slope_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace survey {

/// Writes `count` slopes from `first` eastwards. Those whose bit is set in `ragged` do not come from `squares`.
ELEVATION_NOINLINE inline void finish_ragged_slopes(const SlopeJob& job, Tile first, std::int32_t count,
                                                    const Batch<float>& squares, std::uint64_t ragged) {
    const Mask<float> absent = missing_lanes(load_first(&job.heights[first], count, missing_height));
    float staged[lanes<float>];
    store(staged, squares);
    for (std::uint64_t todo = ragged & ~absent.mask(), lane = 0; todo != 0 && lane < lanes<float>;
         todo >>= 1U, ++lane) {
        if ((todo & 1U) != 0) {
            staged[lane] = slope_squared(job.heights, {first.x + static_cast<std::int32_t>(lane), first.y});
        }
    }
    const Batch<float> slopes = xsimd::sqrt(load(staged)) * job.scale;
    const Batch<std::int32_t> bits =
        xsimd::select(xsimd::batch_bool_cast<std::int32_t>(absent),
                      Batch<std::int32_t>{__builtin_bit_cast(std::int32_t, missing_height)},
                      xsimd::bitwise_cast<std::int32_t>(slopes));
    store_first(&job.out[first], xsimd::bitwise_cast<float>(bits), count);
}

inline void write_slopes_singly(const SlopeJob& job, std::int32_t y, std::int32_t x0, std::int32_t x1) {
    for (std::int32_t x = x0; x < x1; x += lanes<float>) {
        finish_ragged_slopes(job, {x, y}, smaller(x1 - x, lanes<float>), Batch<float>{0.0F}, ~std::uint64_t{0});
    }
}

/// `count` is at least a vector.
inline bool has_gap(const float* heights, std::int32_t count) {
    Mask<float> gaps = missing_lanes(load(heights + count - lanes<float>));
    for (std::int32_t x = 0; x + lanes<float> < count; x += lanes<float>) {
        gaps = gaps | missing_lanes(load(heights + x));
    }
    return xsimd::any(gaps);
}

/// At least a vector of samples, none of them on the border.
template <bool NearGaps>
void write_inner_slopes(const SlopeJob& job, std::int32_t y, std::int32_t x0, std::int32_t x1) {
    const float* const below = job.heights.row(y - 1);
    const float* const here = job.heights.row(y);
    const float* const above = job.heights.row(y + 1);
    float* const out = job.out.row(y);
    const Batch<float> scale{job.scale};
    for (std::int32_t next = x0; next < x1; next += lanes<float>) {
        const std::int32_t x = smaller(next, x1 - lanes<float>);
        const Batch<float> sw = load(below + x - 1);
        const Batch<float> s = load(below + x);
        const Batch<float> se = load(below + x + 1);
        const Batch<float> w = load(here + x - 1);
        const Batch<float> e = load(here + x + 1);
        const Batch<float> nw = load(above + x - 1);
        const Batch<float> n = load(above + x);
        const Batch<float> ne = load(above + x + 1);
        const Batch<float> east = ((se - sw) + (ne - nw)) + ((e - w) + (e - w));
        const Batch<float> north = ((nw - sw) + (ne - se)) + ((n - s) + (n - s));
        const Batch<float> squares = east * east + north * north;
        if constexpr (NearGaps) {
            const Mask<float> ragged = missing_lanes(sw) | missing_lanes(s) | missing_lanes(se) | missing_lanes(w) |
                                       missing_lanes(load(here + x)) | missing_lanes(e) | missing_lanes(nw) |
                                       missing_lanes(n) | missing_lanes(ne);
            if (xsimd::any(ragged)) {
                finish_ragged_slopes(job, {x, y}, lanes<float>, squares, ragged.mask());
                continue;
            }
        }
        store(out + x, xsimd::sqrt(squares) * scale);
    }
}

} // namespace survey

inline void run_vector(const SlopeJob& job) {
    const std::int32_t x0 = larger(job.area.x0, 1);
    const std::int32_t x1 = smaller(job.area.x1, job.heights.width() - 1);
    std::int32_t scanned = larger(job.area.y0 - 1, 0);
    std::int32_t last_gap = -2;
    for (std::int32_t y = job.area.y0; y < job.area.y1; ++y) {
        if (y == 0 || y == job.heights.height() - 1 || x1 - x0 < lanes<float>) {
            survey::write_slopes_singly(job, y, job.area.x0, job.area.x1);
        } else {
            survey::write_slopes_singly(job, y, job.area.x0, x0);
            for (; scanned <= y + 1; ++scanned) {
                last_gap = survey::has_gap(job.heights.row(scanned) + x0 - 1, x1 - x0 + 2) ? scanned : last_gap;
            }
            last_gap >= y - 1 ? survey::write_inner_slopes<true>(job, y, x0, x1)
                              : survey::write_inner_slopes<false>(job, y, x0, x1);
            survey::write_slopes_singly(job, y, x1, job.area.x1);
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(SlopeJob);
