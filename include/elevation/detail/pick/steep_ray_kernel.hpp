#pragma once

// One ray that points steeply down, as a mouse gives. Only a tile whose headroom it leaves is tested exactly. Whatever
// is unusual, or too close to call, is left to `RayMarch`.
//
// A pick is one chain of instructions that each wait for the last, so x and y go side by side, and then two triangles.

#include <elevation/detail/pick/pick_job.hpp>
#include <elevation/detail/simd/narrow.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace ground {

/// Steps through the tiles under the ray, as a digital differential analyser (DDA). Its clock is the ray's drop below
/// the map's ceiling, in the steps that `headroom` counts, so one comparison of whole numbers tells whether it clears a
/// tile. It counts them in fixed point, as ticks, with a column or row in the lowest 16 bits.
class TileDda {
public:
    /// The ray is at `start` when its height is `top`, and drops by `pace` over each column and each row. `rim` is
    /// where the area ends ahead of it.
    ELEVATION_INLINE TileDda(const PickTables& tables, Duo start, double top, Duo pace, DuoMask backward, Duo rim)
        : headroom_(tables.headroom.row(0)), width_(tables.headroom.stride()),
          drop_a_tick_(tables.scale.step / ticks_a_step) {
        const double ticks_a_drop = tables.scale.per_step * ticks_a_step;
        const Duo ticks = pace * ticks_a_drop;
        const Duo at_start{bias + (tables.scale.ceiling - top) * ticks_a_drop};
        const Duo cell = xsimd::floor(start);
        const Duo way = xsimd::abs((xsimd::select(backward, Duo{0}, Duo{1}) - start) + cell);
        const Ticks next = ticks_of(xsimd::fma(way, ticks, at_start)) | (bits_of(cell + bias) & Ticks{tile_bits});
        const Ticks one_on = xsimd::select(xsimd::batch_bool_cast<std::int64_t>(backward), Ticks{-1}, Ticks{1});
        const Ticks stride = ticks_of(ticks + bias) + one_on;
        const Duo ends = xsimd::fma(xsimd::abs(rim - start), ticks, at_start);
        next_x_ = next.first();
        next_y_ = xsimd::zip_hi(next, next).first();
        stride_x_ = stride.first();
        stride_y_ = xsimd::zip_hi(stride, stride).first();
        start_ = ticks_of(at_start).first();
        end_ = ticks_of(smaller(ends, swapped(ends))).first() - most_lost;
    }

    [[nodiscard]] ELEVATION_INLINE Tile tile() const {
        return {static_cast<std::int32_t>(next_x_ & tile_bits), static_cast<std::int32_t>(next_y_ & tile_bits)};
    }

    /// Of the tile, in the index's own grids.
    [[nodiscard]] ELEVATION_INLINE std::int64_t offset() const {
        return (next_y_ & tile_bits) * width_ + (next_x_ & tile_bits);
    }

    [[nodiscard]] ELEVATION_INLINE bool clears_tile() const { return leave() >> step_shift < headroom_[offset()]; }
    [[nodiscard]] ELEVATION_INLINE bool may_lack_corner() const { return headroom_[offset()] == 0; }
    [[nodiscard]] ELEVATION_INLINE bool is_at_last() const { return leave() >= end_; }
    [[nodiscard]] ELEVATION_INLINE bool leaves_at_corner() const { return magnitude(next_x_ - next_y_) < most_lost; }
    [[nodiscard]] ELEVATION_INLINE bool came_by_x() const { return next_x_ - stride_x_ > next_y_ - stride_y_; }

    /// How far below its start the ray comes into the tile, and leaves it.
    [[nodiscard]] ELEVATION_INLINE Duo drops() const {
        const std::int64_t enter = larger(larger(next_x_ - stride_x_, next_y_ - stride_y_), start_);
        return Duo{static_cast<double>(enter - start_), static_cast<double>(leave() - start_)} * drop_a_tick_;
    }

    /// Masks keep the choice of axis from becoming a branch, which no CPU could predict.
    ELEVATION_INLINE void step() {
        const std::int64_t by_x = (next_x_ - next_y_) >> 63;
        next_x_ += stride_x_ & by_x;
        next_y_ += stride_y_ & ~by_x;
    }

    /// Stops at a tile that the ray may touch, or at its last.
    ELEVATION_INLINE void skip_clear_tiles() {
        for (; clears_tile(); step()) {
            if (is_at_last() || leaves_at_corner()) [[unlikely]] {
                return;
            }
        }
    }

private:
    using Ticks = xsimd::batch<std::int64_t, NarrowArch>;

    static constexpr int step_shift = 42;
    static constexpr auto ticks_a_step = static_cast<double>(std::int64_t{1} << step_shift);
    static constexpr std::int64_t tile_bits = 0xFFFF;
    static_assert(max_side <= tile_bits);

    /// More than a ray's ticks can be out by, for the low bits that they give up, before it is below the map.
    static constexpr std::int64_t most_lost = tile_bits << 10;

    /// Added to a number, it leaves the nearest whole one in a double's low bits.
    static constexpr double bias = 0x1p52;

    [[nodiscard]] static ELEVATION_INLINE Ticks bits_of(Duo values) {
        return xsimd::bitwise_cast<std::int64_t>(values);
    }

    /// 512 steps are so far below every tile that any drop beyond them means the same.
    [[nodiscard]] static ELEVATION_INLINE Ticks ticks_of(Duo biased) {
        constexpr std::int64_t fraction_bits = (std::int64_t{1} << 52) - 1;
        return bits_of(smaller(biased, Duo{bias + 512 * ticks_a_step})) & Ticks{fraction_bits - tile_bits};
    }

    [[nodiscard]] ELEVATION_INLINE std::int64_t leave() const { return smaller(next_x_, next_y_); }

    const std::uint8_t* headroom_;
    std::int64_t width_;
    double drop_a_tick_;
    std::int64_t next_x_; ///< Where the ray leaves its column, and which that is.
    std::int64_t next_y_;
    std::int64_t stride_x_; ///< What one more adds to both.
    std::int64_t stride_y_;
    std::int64_t start_;
    std::int64_t end_; ///< Just before it leaves the area.
};

/// A ray's time is how far it has dropped below its start.
class SteepRay {
public:
    /// Such a ray is also one that can be picked.
    [[nodiscard]] static ELEVATION_INLINE bool takes(const SteepRayJob& job) {
        const Ray& ray = *job.ray;
        const Vector3 along = ray.direction;
        const double step = job.tables->scale.step;
        return is_pickable(ray.origin) && has_modest_length(along) &&
               (std::fabs(along.x) + std::fabs(along.y)) * step < -along.z * most_tiles_a_step && step <= 1 &&
               ray.origin.z > job.tables->bottom && job.surface->centres.empty();
    }

    ELEVATION_INLINE explicit SteepRay(const SteepRayJob& job)
        : job_(job), top_(smaller<double>(job.ray->origin.z, job.tables->top)) {
        const Ray& ray = *job.ray;
        const Duo direction{ray.direction.x, ray.direction.y};
        const Duo down{-ray.direction.z};
        const Duo per_drop = 1.0 / down;
        start_ = xsimd::fma(direction * (ray.origin.z - top_), per_drop, Duo{ray.origin.x, ray.origin.y});
        pace_ = down / (xsimd::abs(direction) + least_speed);
        run_ = direction * per_drop;
        backward_ = direction < Duo{0};
        length_ = per_drop.first() * std::sqrt(dot(ray.direction, ray.direction));
    }

    /// Returns false, with the hit as it was, if the march must decide.
    [[nodiscard]] ELEVATION_INLINE bool follow() {
        const Duo low = duo_of(job_.area.x0, job_.area.y0);
        const Duo high = duo_of(job_.area.x1, job_.area.y1);
        if (!starts_in(low, high) && !come_into(low, high)) [[unlikely]] {
            return false;
        }
        if (xsimd::any(xsimd::abs(start_ - xsimd::nearbyint(start_)) < Duo{touching_aside})) [[unlikely]] {
            return false;
        }
        head_start_ = (job_.ray->origin.z - top_) * length_;
        const Duo rim = xsimd::select(backward_, low, high);
        for (TileDda dda{*job_.tables, start_, top_, pace_, backward_, rim};; dda.step()) {
            dda.skip_clear_tiles();
            if (const TileTest test = intersect_tile(dda); test != TileTest::miss) [[likely]] {
                return test == TileTest::hit;
            }
            if (dda.leaves_at_corner()) [[unlikely]] {
                return false;
            }
            if (dda.is_at_last()) {
                return dda.clears_tile(); // If not, it may touch the area's rim.
            }
        }
    }

private:
    /// A flatter ray is better off crossing whole blocks.
    static constexpr double most_tiles_a_step = 0.5;

    /// A gap this small where a ray comes into a tile may be rounding, and no wall.
    static constexpr double close_call = 1.0 / 2048;

    [[nodiscard]] ELEVATION_INLINE bool starts_in(Duo low, Duo high) const {
        return xsimd::all(start_ >= low && start_ < high);
    }

    /// Moves the start along the ray to just inside the area. Returns false if it does not plainly get there aloft.
    [[nodiscard]] ELEVATION_INLINE bool come_into(Duo low, Duo high) {
        constexpr double inset = 1e-9;
        const Duo drops = xsimd::abs(clamped(start_, low + inset, high - inset) - start_) * pace_;
        const Duo drop = larger(drops, swapped(drops));
        start_ = xsimd::fma(drop, run_, start_);
        top_ -= drop.first();
        return starts_in(low, high) && top_ > job_.tables->bottom &&
               xsimd::any(xsimd::abs(start_ - xsimd::nearbyint(start_)) > Duo{close_call});
    }

    /// `code` is a regular one.
    [[nodiscard]] ELEVATION_INLINE Quartet corner_heights(Tile tile, unsigned code) const {
        const Surface& surface = *job_.surface;
        const std::int32_t level = surface.tiers.level.empty() ? 0 : surface.tiers.level[tile];
        Quartet smooth{0};
        if (!surface.smooth.empty()) {
            const float* const south = &surface.smooth[{tile.x, tile.y}];
            smooth = two_pairs(south, south + surface.smooth.stride());
        }
        if (code == 0) [[likely]] {
            return static_cast<float>(level) * surface.tier_height + smooth * surface.smooth_scale;
        }
        const auto at = [&](int corner) {
            return twelfths_per_level * level + twelfths_of_code[code >> (4 * corner) & 15U];
        };
        const xsimd::batch<std::int32_t, NarrowArch> twelfths{at(0), at(1), at(2), at(3)};
        return ground_height(surface, xsimd::to_float(twelfths), smooth);
    }

    /// The first lane is the south-east triangle, and the second the north-west.
    [[nodiscard]] ELEVATION_INLINE TileTest intersect_tile(const TileDda& dda) const {
        const Tile tile = dda.tile();
        const unsigned code = job_.tables->tilts.row(0)[dda.offset()];
        const Quartet heights = corner_heights(tile, code);
        const Duo south = widened<0>(heights);
        const Duo north = widened<1>(heights);
        const Duo east_rise = xsimd::zip_hi(south, north) - xsimd::zip_lo(south, north);
        const Duo north_rise = swapped(north - south);
        if (code == irregular_tilt || (dda.may_lack_corner() && is_missing(sum_of(east_rise)))) [[unlikely]] {
            return TileTest::unusual;
        }

        const Duo from = start_ - duo_of(tile.x, tile.y);
        const Duo enter = both_first(dda.drops());
        const Duo leave = both_second(dda.drops());
        const Duo lead = both_first(from) - both_second(from); // South-east of the diagonal, it is positive.
        const Duo drift = both_first(run_) - both_second(run_);

        // The gap above each triangle's plane at time 0, and how fast it closes.
        const Duo gap = xsimd::fnma(both_second(from), north_rise,
                                    xsimd::fnma(both_first(from), east_rise, top_ - both_first(south)));
        const Duo rate = xsimd::fma(both_second(run_), north_rise, xsimd::fma(both_first(run_), east_rise, Duo{1}));
        const Duo first_gaps = xsimd::fnma(rate, enter, gap);
        const double first_gap = both_of(first_gaps, xsimd::fma(drift, enter, lead) < Duo{0}).first();
        if (first_gap < close_call) [[unlikely]] {
            const bool is_wall = enter.first() > close_call && first_gap < -close_call && !dda.leaves_at_corner();
            return is_wall ? intersect_wall(tile, dda.came_by_x()) : TileTest::unusual;
        }

        // The planes agree on the diagonal, so a ray comes down on both on the same side of it. Only the triangle on
        // that side can be hit.
        const DuoMask north_west = both_first(xsimd::fma(drift, gap, lead * rate)) < Duo{0};
        const DuoMask lands = first_gaps > Duo{0} && gap <= rate * leave;
        if ((lands.mask() >> (north_west.mask() & 1U) & 1U) == 0) {
            const Duo margins =
                smaller(xsimd::abs(xsimd::fnma(rate, leave, gap)), xsimd::abs(xsimd::fma(drift, gap, lead * rate)));
            return xsimd::any(margins < Duo{1e-5}) ? TileTest::unusual : TileTest::miss;
        }
        const Duo drop = both_of(gap / rate, north_west);
        if (std::fabs(head_start_ + drop.first() * length_ - job_.max_distance) < close_call) [[unlikely]] {
            return TileTest::unusual;
        }
        const Duo slope = xsimd::zip_lo(both_of(east_rise, north_west), both_of(north_rise, north_west));
        const Duo steepness = xsimd::fma(east_rise, east_rise, xsimd::fma(north_rise, north_rise, Duo{1}));
        const Duo upright = both_of(1.0 / xsimd::sqrt(steepness), north_west);
        const Duo aside = xsimd::fnma(slope, upright, Duo{0});
        const Duo at = within_tile(xsimd::fma(drop, run_, from));
        // Level ground gives its own height, with no rounding from the ray's.
        write_hit(tile, at, south.first() + sum_of(slope * at), drop.first(),
                  {static_cast<float>(aside.first()), static_cast<float>(second_of(aside)),
                   static_cast<float>(upright.first())});
        return TileTest::hit;
    }

    [[nodiscard]] ELEVATION_INLINE TileTest intersect_wall(Tile tile, bool by_x) const {
        const int side = (by_x ? 2 : 3) - 2 * static_cast<int>(backward_.mask() >> (by_x ? 0U : 1U) & 1U);
        if (!overlooks(job_.surface->tiers, tile, neighbour(tile, direction_of_side(side)))) {
            return TileTest::unusual;
        }
        const Duo from = start_ - duo_of(tile.x, tile.y);
        const Duo drops = xsimd::select(backward_, from - 1.0, -from) * pace_;
        const double drop = by_x ? drops.first() : second_of(drops);
        if (std::fabs(head_start_ + drop * length_ - job_.max_distance) < close_call) {
            return TileTest::unusual;
        }
        if (write_hit(tile, within_tile(xsimd::fma(Duo{drop}, run_, from)), top_ - drop, drop, {})) {
            put_on_wall(*job_.hit, side);
        }
        return TileTest::hit;
    }

    [[nodiscard]] static ELEVATION_INLINE Duo within_tile(Duo at) { return clamped(at, Duo{0}, Duo{1}); }

    /// Returns false, and leaves a miss, if it is too far. Field by field is a tenth faster than one wide store.
    ELEVATION_INLINE bool write_hit(Tile tile, Duo at, double z, double drop, Float3 normal) const {
        const double distance = head_start_ + drop * length_;
        if (distance > job_.max_distance) [[unlikely]] {
            return false;
        }
        Hit& hit = *job_.hit;
        const Duo point = duo_of(tile.x, tile.y) + at;
        static_assert(offsetof(Point3, y) == sizeof(double));
        point.store_unaligned(&hit.point.x);
        hit.point.z = z;
        hit.distance = distance;
        hit.tile = tile;
        hit.normal = normal;
        hit.kind = HitKind::ground;
        return true;
    }

    const SteepRayJob& job_;
    double top_; ///< The height at which it starts to matter.
    Duo start_;  ///< Where it is then.
    Duo run_;    ///< How far it goes as it drops by one.
    Duo pace_;   ///< How far it drops over a column, and over a row.
    DuoMask backward_;
    double length_;         ///< Of as much of it as drops by one.
    double head_start_ = 0; ///< How far its origin lies behind its start.
};

} // namespace ground

ELEVATION_NOINLINE inline void run_vector(const SteepRayJob& job) {
    *job.decided = ground::SteepRay::takes(job) && ground::SteepRay{job}.follow();
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(SteepRayJob);
