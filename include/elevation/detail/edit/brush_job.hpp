#pragma once

// The brush's arithmetic, a sample a lane. Every back end runs this one text, so the bits agree. The old heights are
// staged with a rim of missing ones, so no lane needs a test for the map's edge.

#include <elevation/core/grid.hpp>
#include <elevation/detail/simd/lanes.hpp>

namespace elevation::detail {

/// How many floats past the end of a staged row a kernel may read: the widest vector.
inline constexpr std::int32_t brush_overhang = 16;

/// The weight of a brush over a box of samples: the smoothstep of `(1 − distance) × steepness`, where the distance is
/// in radii and its square is `columns_of(y)[x] + rows[y]`.
struct Falloff {
    const float* columns = nullptr; ///< With an overhang, which lies outside the brush.
    const float* rows = nullptr;
    float steepness = 1;
    std::ptrdiff_t stride =
        0; ///< Of `columns`. Within an outline each row has its own, which put the rest out of reach.

    [[nodiscard]] ELEVATION_INLINE const float* columns_of(std::int32_t y) const { return columns + y * stride; }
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
    float dither = 0; ///< Added before rounding, in steps between floats; within ±0.5.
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
    float dither;
};

inline namespace ELEVATION_ISA {
namespace dab {

/// Calls `step(x, count)` for runs of lanes that cover a row. The last one steps back to end with the row, where that
/// is long enough, so `step` must be safe to repeat.
template <class Lanes, class Step>
ELEVATION_INLINE void across_row(std::int32_t width, Step step) {
    const std::int32_t count = smaller(width, Lanes::count);
    for (std::int32_t x = 0; x < width; x += Lanes::count) {
        step(Lanes::count == 1 ? x : smaller(x, width - count), count);
    }
}

/// From 0 to 1, at the square of a distance in radii.
template <class Lanes>
ELEVATION_INLINE typename Lanes::Value weight_at(typename Lanes::Value squared, float steepness) {
    using Value = typename Lanes::Value;
    const Value one{1};
    const Value inside = clamped((one - Lanes::sqrt(squared)) * steepness, Value{0}, one);
    return inside * inside * (Value{3} - (inside + inside));
}

template <class Lanes>
class Passes {
public:
    static void run(const DabJob& job) {
        switch (job.mode) {
        case DabMode::lift: return move<DabMode::lift>(job);
        case DabMode::level: return move<DabMode::level>(job);
        case DabMode::smooth: return move<DabMode::smooth>(job);
        case DabMode::roughen: return move<DabMode::roughen>(job);
        }
    }

    static void run(const DabAverageJob& job) {
        const Value zero{0};
        for (std::int32_t x = 0; x < job.heights.width(); x += Lanes::count) {
            Value weights = zero;
            Value moments = zero;
            for (std::int32_t y = 0; y < job.heights.height(); ++y) {
                const Value column = Lanes::load(job.falloff.columns_of(y) + x);
                const Value weight = weight_at<Lanes>(column + job.falloff.rows[y], job.falloff.steepness);
                const Value height = Lanes::load(job.heights.row(y) + x);
                const Flag skipped = (weight == zero) || Lanes::missing(height);
                weights += Lanes::select(skipped, zero, weight);
                moments += Lanes::select(skipped, zero, weight * (height - job.reference));
            }
            Lanes::store(job.weights + x, weights);
            Lanes::store(job.moments + x, moments);
        }
    }

    static void run(const FollowCornersJob& job) {
        if (job.wear == 0) {
            job.dither == 0 ? move_centres<false, false>(job) : move_centres<false, true>(job);
        } else {
            job.dither == 0 ? move_centres<true, false>(job) : move_centres<true, true>(job);
        }
    }

private:
    using Value = typename Lanes::Value;
    using Flag = typename Lanes::Flag;

    /// Neighbours count in opposite pairs, so that a slope stays even beside an edge or a missing height.
    static ELEVATION_INLINE Value curvature(const float* at, std::ptrdiff_t step, Value here) {
        const Value back = Lanes::load(at - step);
        const Value ahead = Lanes::load(at + step);
        return Lanes::select(Lanes::missing(back) || Lanes::missing(ahead), Value{0}, (back - here) + (ahead - here));
    }

    /// The power of two at or below a value's magnitude: its exponent's bits, masked in two parts that are both finite.
    static ELEVATION_INLINE Value binade_of(Value value) {
        if constexpr (Lanes::count == 1) {
            return same_bits<float>(same_bits<std::uint32_t>(value) & 0x7F800000U);
        } else {
            return (value & Value{0x1p127F}) | (value & Value{0x1p-126F});
        }
    }

    /// `here + change`. With dither it rounds either way, though never against the change.
    template <bool Dithers>
    static ELEVATION_INLINE Value added(Value here, Value change, float dither) {
        if constexpr (Dithers) {
            const Value zero{0};
            const Value nudged = change + binade_of(here) * (dither * 0x1p-23F);
            return here + Lanes::select(change > zero, larger(nudged, zero),
                                        Lanes::select(change < zero, smaller(nudged, zero), zero));
        } else {
            return here + change;
        }
    }

    template <DabMode Mode, bool Dithers>
    static ELEVATION_INLINE Value moved(const DabJob& job, std::int32_t x, std::int32_t y, Value here, Value share) {
        if constexpr (Mode == DabMode::lift) {
            return added<Dithers>(here, share, job.dither);
        } else if constexpr (Mode == DabMode::level) {
            const Value goal{job.goal};
            return Lanes::select(share >= Value{1}, goal, added<Dithers>(here, (goal - here) * share, job.dither));
        } else if constexpr (Mode == DabMode::smooth) {
            const float* const at = job.before.row(y) + x;
            const std::ptrdiff_t north = job.before.stride();
            const Value straight = curvature(at, 1, here) + curvature(at, north, here);
            const Value diagonal = curvature(at, north + 1, here) + curvature(at, north - 1, here);
            return added<Dithers>(here, (straight * 0.125F + diagonal * 0.0625F) * share, job.dither);
        } else {
            const Value low = Lanes::load(job.noise.lattice.row(job.noise.below[y]) + x);
            const Value high = Lanes::load(job.noise.lattice.row(job.noise.below[y] + 1) + x);
            return added<Dithers>(here, (low + (high - low) * job.noise.blend[y]) * share, job.dither);
        }
    }

    template <DabMode Mode>
    static void move(const DabJob& job) {
        job.dither == 0 ? move_samples<Mode, false>(job) : move_samples<Mode, true>(job);
    }

    template <DabMode Mode, bool Dithers>
    static void move_samples(const DabJob& arguments) {
        const DabJob job = arguments; // A copy, which no store of a height can alias.
        for (std::int32_t y = 0; y < job.out.height(); ++y) {
            const Value row{job.falloff.rows[y]};
            across_row<Lanes>(job.out.width(), [&](std::int32_t x, std::int32_t count) {
                const Value squared = Lanes::load(job.falloff.columns_of(y) + x) + row;
                if (Lanes::none(squared < Value{1})) {
                    return;
                }
                const Value share = weight_at<Lanes>(squared, job.falloff.steepness) * job.amount;
                const Value here = Lanes::load(job.before.row(y) + x);
                const Value height = moved<Mode, Dithers>(job, x, y, here, share);
                const Flag kept = (share == Value{0}) || Lanes::missing(here) || Lanes::missing(height);
                Lanes::store_first(job.out.row(y) + x, Lanes::select(kept, here, height), count);
            });
        }
    }

    static ELEVATION_INLINE Value corner_mean(const float* south, std::ptrdiff_t stride, std::int32_t count) {
        const float* const north = south + stride;
        return ((Lanes::load_first(south, count) + Lanes::load_first(south + 1, count)) +
                (Lanes::load_first(north, count) + Lanes::load_first(north + 1, count))) *
               0.25F;
    }

    template <bool Wears, bool Dithers>
    static ELEVATION_INLINE Value followed(const FollowCornersJob& job, std::int32_t x, std::int32_t y,
                                           std::int32_t count) {
        const Value before = corner_mean(job.before.row(y) + x, job.before.stride(), Lanes::count);
        const Value after = corner_mean(job.after.row(y) + x, job.after.stride(), count);
        const Value centre = Lanes::load_first(job.centres.row(y) + x, count);
        Flag still = before == after;
        Value offset = centre - before;
        Value change = after - before;
        if constexpr (Wears) {
            const Value squared = Lanes::load(job.falloff.columns_of(y) + x) + job.falloff.rows[y];
            const Value worn = weight_at<Lanes>(squared, job.falloff.steepness) * job.wear;
            still = still && (worn == Value{0});
            change = change - offset * worn;
            offset = offset * (Value{1} - worn);
        }
        const Value height = Dithers ? added<true>(centre, change, job.dither) : after + offset;
        return Lanes::select(still || Lanes::missing(height), centre, height);
    }

    template <bool Wears, bool Dithers>
    static void move_centres(const FollowCornersJob& arguments) {
        const FollowCornersJob job = arguments;
        const std::int32_t width = job.centres.width();
        const std::int32_t last = width - Lanes::count;
        for (std::int32_t y = 0; y < job.centres.height(); ++y) {
            float* const row = job.centres.row(y);
            if (last < 0) {
                Lanes::store_first(row, followed<Wears, Dithers>(job, 0, y, width), width);
                continue;
            }
            // Centres move in place, so the run that overlaps its neighbour is worked out before that is stored.
            const Value tail = followed<Wears, Dithers>(job, last, y, Lanes::count);
            for (std::int32_t x = 0; x < last; x += Lanes::count) {
                Lanes::store(row + x, followed<Wears, Dithers>(job, x, y, Lanes::count));
            }
            Lanes::store(row + last, tail);
        }
    }
};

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

inline void run_scalar(const DabJob& job) { dab::Passes<OneLane<float>>::run(job); }
inline void run_scalar(const DabAverageJob& job) { dab::Passes<OneLane<float>>::run(job); }
inline void run_scalar(const FollowCornersJob& job) { dab::Passes<OneLane<float>>::run(job); }

} // namespace ELEVATION_ISA
} // namespace elevation::detail
