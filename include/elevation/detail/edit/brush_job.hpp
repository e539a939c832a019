#pragma once

#include <elevation/core/grid.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/detail/base/std_impl.hpp>

namespace elevation::detail {

/// How many floats past the end of a staged row a kernel may read: the widest vector.
inline constexpr std::int32_t brush_overhang = 16;

/// The weight of a brush over a box of samples: the smoothstep of `(1 − distance) × steepness`, where the distance is
/// in radii and its square is `columns[x] + rows[y]`.
struct Falloff {
    const float* columns = nullptr; ///< With an overhang, which lies outside the brush.
    const float* rows = nullptr;
    float steepness = 1;
};

/// Value noise, already blended along x. Row y of the box lies `blend[y]` of the way from `lattice` row `below[y]` to
/// the next.
struct NoiseRows {
    Grid<const float> lattice{};
    const std::int32_t* below = nullptr;
    const float* blend = nullptr;
};

/// Copies heights into the middle of a grid, with missing ones all round.
struct StageHeightsJob {
    Grid<const float> heights;
    Grid<float> out; ///< After the heights, a row has the overhang and at most one column more.
    Tile first;      ///< Where they start in `out`: column 0 or 1, and row 0 or 1.
};

enum class DabMode : std::uint8_t { lift, roughen, level, smooth };

/// Moves the samples of a box.
struct DabJob {
    Grid<const float> before; ///< A copy of the box, with one more sample all round and an overhang.
    Grid<float> out;
    Falloff falloff;
    DabMode mode = DabMode::lift;
    float amount = 0; ///< A height to add, or a share of the way.
    float goal = 0;   ///< Of `level`.
    NoiseRows noise{};
};

/// Sums each column's weights, and its weighted heights above `reference`. Adding down the columns gives the same
/// bits for any width of vector.
struct DabAverageJob {
    Grid<const float> heights; ///< With an overhang, as both sums have.
    Falloff falloff;
    float reference;
    float* weights;
    float* moments;
};

/// Moves the centres of a box of tiles with their corners.
struct FollowCornersJob {
    CornerGrid<const float> before; ///< With an overhang.
    CornerGrid<const float> after;
    Grid<float> centres;
    Falloff falloff;
    float wear; ///< The share of a centre's own detail that goes at full weight.
};

inline namespace ELEVATION_ISA {
namespace dab {

inline float weight_at(const Falloff& falloff, std::int32_t x, std::int32_t y) {
    const float squared = falloff.columns[x] + falloff.rows[y];
    if (squared >= 1) {
        return 0;
    }
    const float inside = smaller((1 - std::sqrt(squared)) * falloff.steepness, 1.0F);
    return inside * inside * (3 - (inside + inside));
}

/// Neighbours count in opposite pairs, so that a slope stays even beside an edge or a missing height.
inline float bend(const float* at, std::ptrdiff_t step) {
    return all_finite(at[-step], at[step]) ? (at[-step] - *at) + (at[step] - *at) : 0;
}

inline float moved(const DabJob& job, std::int32_t x, std::int32_t y, float share) {
    const float* const at = job.before.row(y) + x;
    const std::ptrdiff_t north = job.before.stride();
    switch (job.mode) {
    case DabMode::lift: return *at + share;
    case DabMode::level: return share >= 1 ? job.goal : *at + (job.goal - *at) * share;
    case DabMode::smooth: {
        const float straight = bend(at, 1) + bend(at, north);
        const float diagonal = bend(at, north + 1) + bend(at, north - 1);
        return *at + (straight * 0.125F + diagonal * 0.0625F) * share;
    }
    default: {
        const float low = job.noise.lattice[{x, job.noise.below[y]}];
        const float high = job.noise.lattice[{x, job.noise.below[y] + 1}];
        return *at + (low + (high - low) * job.noise.blend[y]) * share;
    }
    }
}

inline float corner_mean(CornerGrid<const float> corners, std::int32_t x, std::int32_t y) {
    const float* const south = corners.row(y) + x;
    const float* const north = corners.row(y + 1) + x;
    return ((south[0] + south[1]) + (north[0] + north[1])) * 0.25F;
}

} // namespace dab

inline void run_scalar(const StageHeightsJob& job) {
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        float* const row = job.out.row(y);
        if (!job.heights.contains({0, y - job.first.y})) {
            std::fill_n(row, job.out.width(), missing_height);
            continue;
        }
        row[0] = missing_height;
        std::fill_n(row + job.out.width() - brush_overhang - 1, brush_overhang + 1, missing_height);
        std::copy_n(job.heights.row(y - job.first.y), job.heights.width(), row + job.first.x);
    }
}

inline void run_scalar(const DabJob& arguments) {
    const DabJob job = arguments; // A copy, which no store of a height can alias.
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        for (std::int32_t x = 0; x < job.out.width(); ++x) {
            const float share = dab::weight_at(job.falloff, x, y) * job.amount;
            if (share == 0 || is_missing(job.before[{x, y}])) {
                continue;
            }
            if (const float height = dab::moved(job, x, y, share); !is_missing(height)) {
                job.out[{x, y}] = height;
            }
        }
    }
}

inline void run_scalar(const DabAverageJob& job) {
    std::fill_n(job.weights, job.heights.width(), 0.0F);
    std::fill_n(job.moments, job.heights.width(), 0.0F);
    for (std::int32_t y = 0; y < job.heights.height(); ++y) {
        for (std::int32_t x = 0; x < job.heights.width(); ++x) {
            const float weight = dab::weight_at(job.falloff, x, y);
            if (const float height = job.heights[{x, y}]; weight != 0 && !is_missing(height)) {
                job.weights[x] += weight;
                job.moments[x] += weight * (height - job.reference);
            }
        }
    }
}

inline void run_scalar(const FollowCornersJob& arguments) {
    const FollowCornersJob job = arguments;
    for (std::int32_t y = 0; y < job.centres.height(); ++y) {
        for (std::int32_t x = 0; x < job.centres.width(); ++x) {
            const float before = dab::corner_mean(job.before, x, y);
            const float after = dab::corner_mean(job.after, x, y);
            const float worn = job.wear == 0 ? 0 : dab::weight_at(job.falloff, x, y) * job.wear;
            float& centre = job.centres[{x, y}];
            if ((before == after && worn == 0) || !all_finite(before, centre)) {
                continue;
            }
            if (const float height = after + (centre - before) * (1 - worn); !is_missing(height)) {
                centre = height;
            }
        }
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
