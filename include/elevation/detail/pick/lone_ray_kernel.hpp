#pragma once

// One ray on its own. Only a tile whose headroom it leaves is tested exactly. Whatever is unusual, or too close to
// call, is left to the march.
//
// A pick is one chain of instructions that each wait for the last, so x and y go side by side, and then two triangles.

#include <elevation/detail/pick/pick_job.hpp>
#include <elevation/detail/simd/narrow.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace ground {

/// Steps through the tiles under a ray, as a digital differential analyser (DDA), in whole numbers. It counts time in
/// fixed point, as ticks, with a column or row in the lowest 16 bits.
///
/// For a ray that `falls`, the clock is its depth below the map's ceiling, in the steps that `headroom` counts, so one
/// comparison tells whether it clears a tile. Any other takes a product too.
template <bool falls>
class TileDda {
public:
    /// Where the clock of a ray that does not fall stops. Blocks serve a longer one better.
    static constexpr double longest = 200;

    /// At time 0 the ray is over `start`, at height `z`. It takes `pace` for each column and each row, and drops by
    /// `sink` in a unit of time.
    ELEVATION_INLINE TileDda(const PickTables& tables, Duo start, double z, double sink, Duo pace, DuoMask backward,
                             double end)
        : headroom_(tables.headroom.row(0)), width_(tables.headroom.stride()),
          depth_(static_cast<std::int64_t>((tables.scale.ceiling - z) * (tables.scale.per_step * 0x1p40))),
          deepening_(static_cast<std::int64_t>(sink * (tables.scale.per_step * 0x1p24))),
          time_a_tick_((falls ? tables.scale.step : 1) / ticks_a_unit) {
        const double ticks_a_time = (falls ? tables.scale.per_step : 1) * ticks_a_unit;
        const Duo at_start{falls ? bias + (tables.scale.ceiling - z) * ticks_a_time : bias};
        const Duo ticks = pace * ticks_a_time;
        start_ = falls ? ticks_of(at_start).first() : 0;
        enter_ = start_;
        end_ = ticks_of(xsimd::fma(Duo{falls ? end : smaller(end, longest)}, Duo{ticks_a_time}, at_start)).first() -
               most_lost;
        const Duo cell = xsimd::floor(start);
        const Duo way = xsimd::abs((xsimd::select(backward, Duo{0}, Duo{1}) - start) + cell);
        const Ticks next = ticks_of(xsimd::fma(way, ticks, at_start)) | (bits_of(cell + bias) & Ticks{tile_bits});
        const Ticks one_on = xsimd::select(xsimd::batch_bool_cast<std::int64_t>(backward), Ticks{-1}, Ticks{1});
        const Ticks stride = ticks_of(ticks + bias) + one_on;
        next_x_ = next.first();
        next_y_ = xsimd::zip_hi(next, next).first();
        stride_x_ = stride.first();
        stride_y_ = xsimd::zip_hi(stride, stride).first();
    }

    [[nodiscard]] ELEVATION_INLINE Tile tile() const {
        return {static_cast<std::int32_t>(next_x_ & tile_bits), static_cast<std::int32_t>(next_y_ & tile_bits)};
    }

    /// Of the tile, in the index's own grids.
    [[nodiscard]] ELEVATION_INLINE std::int64_t offset() const {
        return (next_y_ & tile_bits) * width_ + (next_x_ & tile_bits);
    }

    [[nodiscard]] ELEVATION_INLINE bool clears_tile() const {
        if constexpr (falls) {
            return leave() >> unit_shift < headroom_[offset()];
        }
        const std::int64_t lowest_at = deepening_ < 0 ? enter_ : leave();
        return (depth_ + (lowest_at >> (unit_shift - 16)) * deepening_) >> 40 < headroom_[offset()];
    }

    [[nodiscard]] ELEVATION_INLINE bool may_lack_corner() const { return headroom_[offset()] == 0; }
    [[nodiscard]] ELEVATION_INLINE bool is_at_last() const { return leave() >= end_; }
    [[nodiscard]] ELEVATION_INLINE bool leaves_at_corner() const {
        return static_cast<std::uint64_t>(next_x_ - next_y_ + most_lost) < 2 * most_lost;
    }
    [[nodiscard]] ELEVATION_INLINE bool came_by_x() const { return next_x_ - stride_x_ > next_y_ - stride_y_; }

    /// When the ray comes into the tile, and leaves it.
    [[nodiscard]] ELEVATION_INLINE Duo times() const {
        return Duo{static_cast<double>(enter_ - start_), static_cast<double>(leave() - start_)} * time_a_tick_;
    }

    /// Masks keep the choice of axis from becoming a branch, which no CPU could predict.
    ELEVATION_INLINE void step() {
        enter_ = leave();
        const std::int64_t by_x = (next_x_ - next_y_) >> 63;
        next_x_ += stride_x_ & by_x;
        next_y_ += stride_y_ & ~by_x;
    }

    /// Stops at a tile that the ray may touch, or at its last.
    ELEVATION_INLINE void skip_clear_tiles() {
        for (; clears_tile(); step()) {
            if (is_at_last()) [[unlikely]] {
                return;
            }
            if (leaves_at_corner()) [[unlikely]] {
                return;
            }
        }
    }

private:
    using Ticks = xsimd::batch<std::int64_t, NarrowArch>;

    static constexpr int unit_shift = 42;
    static constexpr auto ticks_a_unit = static_cast<double>(std::int64_t{1} << unit_shift);
    static constexpr std::int64_t tile_bits = 0xFFFF;
    static_assert(max_side <= tile_bits);

    /// More than a ray's ticks can be out by, for the low bits that they give up, before it ends.
    static constexpr std::int64_t most_lost = tile_bits << 10;

    /// Added to a number, it leaves the nearest whole one in a double's low bits.
    static constexpr double bias = 0x1p52;

    [[nodiscard]] static ELEVATION_INLINE Ticks bits_of(Duo values) {
        return xsimd::bitwise_cast<std::int64_t>(values);
    }

    /// Any time that is well past the end means the same.
    [[nodiscard]] static ELEVATION_INLINE Ticks ticks_of(Duo biased) {
        constexpr std::int64_t fraction_bits = (std::int64_t{1} << 52) - 1;
        return bits_of(smaller(biased, Duo{bias + 512 * ticks_a_unit})) & Ticks{fraction_bits - tile_bits};
    }

    [[nodiscard]] ELEVATION_INLINE std::int64_t leave() const { return smaller(next_x_, next_y_); }

    const std::uint8_t* headroom_;
    std::int64_t width_;
    std::int64_t depth_;     ///< In steps of headroom at time 0, with 40 bits of fraction.
    std::int64_t deepening_; ///< In a unit of time, with 24.
    double time_a_tick_;
    std::int64_t start_;
    std::int64_t enter_; ///< When the ray came into the tile.
    std::int64_t end_;
    std::int64_t next_x_; ///< Where the ray leaves its column, and which that is.
    std::int64_t next_y_;
    std::int64_t stride_x_; ///< What one more adds to both.
    std::int64_t stride_y_;
};

/// In a unit of time, a ray that `falls` drops by one, and any other moves by one along its fastest axis.
template <bool falls>
class LoneRay {
public:
    ELEVATION_INLINE explicit LoneRay(const LoneRayJob& job)
        : job_(job), z_(smaller<double>(job.ray->origin.z, job.tables->top)) {
        const Ray& ray = *job.ray;
        const Duo direction{ray.direction.x, ray.direction.y};
        const double unit = falls ? -ray.direction.z : longest_part(ray.direction);
        const double per_unit = 1 / unit;
        const double per_drop = falls ? per_unit : 1 / larger(-ray.direction.z, least_speed);
        const double length = std::sqrt(dot(ray.direction, ray.direction));
        start_ = xsimd::fma(direction * (ray.origin.z - z_), Duo{per_drop}, Duo{ray.origin.x, ray.origin.y});
        pace_ = unit / (xsimd::abs(direction) + least_speed);
        run_ = direction * per_unit;
        sink_ = falls ? 1 : -ray.direction.z * per_unit;
        backward_ = direction < Duo{0};
        length_ = length * per_unit;
        head_start_ = (ray.origin.z - z_) * (per_drop * length);
    }

    /// Returns false, with the hit as it was, if the march must decide.
    [[nodiscard]] ELEVATION_INLINE bool follow() {
        const Duo low = duo_of(job_.area.x0, job_.area.y0);
        const Duo high = duo_of(job_.area.x1, job_.area.y1);
        if (!starts_in(low, high) && !come_into(low, high)) [[unlikely]] {
            return false;
        }
        const Duo to_rim = xsimd::abs(xsimd::select(backward_, low, high) - start_) * pace_;
        double end = smaller(to_rim.first(), second_of(to_rim));
        if (const double reach = job_.max_distance + close_call - head_start_; end * length_ > reach) [[unlikely]] {
            end = larger(reach / length_, 0.0);
        }
        if constexpr (!falls) {
            if (sink_ < 0) {
                end = smaller(end, larger(job_.tables->top - z_, 0.0) / -sink_);
            }
        }
        if (xsimd::any(from_lines() < Duo{touching_aside})) [[unlikely]] {
            return false;
        }
        for (TileDda<falls> dda{*job_.tables, start_, z_, sink_, pace_, backward_, end};; dda.step()) {
            dda.skip_clear_tiles();
            if (const TileTest test = intersect_tile(dda); test != TileTest::miss) [[likely]] {
                return test == TileTest::hit;
            }
            if (dda.leaves_at_corner() || dda.is_at_last()) {
                return !dda.leaves_at_corner() && (falls || end <= TileDda<falls>::longest);
            }
        }
    }

private:
    /// A gap this small where a ray comes into a tile may be rounding, and no wall.
    static constexpr double close_call = 1.0 / 2048;

    [[nodiscard]] ELEVATION_INLINE bool starts_in(Duo low, Duo high) const {
        return xsimd::all(start_ >= low && start_ < high);
    }

    [[nodiscard]] ELEVATION_INLINE Duo from_lines() const {
        return 0.5 - xsimd::abs(start_ - xsimd::floor(start_) - 0.5);
    }

    /// Moves the start along the ray to just inside the area. Returns false if it does not plainly get there.
    [[nodiscard]] ELEVATION_INLINE bool come_into(Duo low, Duo high) {
        constexpr double inset = 1e-9;
        const Duo times = xsimd::abs(clamped(start_, low + inset, high - inset) - start_) * pace_;
        const double time = larger(times.first(), second_of(times));
        start_ = xsimd::fma(Duo{time}, run_, start_);
        z_ -= time * sink_;
        head_start_ += time * length_;
        return starts_in(low, high) && z_ > job_.tables->bottom && z_ <= job_.tables->top &&
               xsimd::any(from_lines() > Duo{close_call});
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
    [[nodiscard]] ELEVATION_INLINE TileTest intersect_tile(const TileDda<falls>& dda) const {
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
        const Duo enter = both_first(dda.times());
        const Duo leave = both_second(dda.times());
        const Duo lead = both_first(from) - both_second(from); // South-east of the diagonal, it is positive.
        const Duo drift = both_first(run_) - both_second(run_);

        // The gap above each triangle's plane at time 0, and how fast it closes.
        const Duo gap = xsimd::fnma(both_second(from), north_rise,
                                    xsimd::fnma(both_first(from), east_rise, z_ - both_first(south)));
        const Duo rate = xsimd::fma(both_second(run_), north_rise, xsimd::fma(both_first(run_), east_rise, Duo{sink_}));
        const Duo first_gaps = xsimd::fnma(rate, enter, gap);
        const double first_gap = both_of(first_gaps, xsimd::fma(drift, enter, lead) < Duo{0}).first();
        const Duo last_gaps = xsimd::fnma(rate, leave, gap);
        const Duo last_lead = xsimd::fma(drift, leave, lead);
        const double last_gap = both_of(last_gaps, last_lead < Duo{0}).first();
        const Duo crease_gap = both_first(xsimd::fma(drift, gap, lead * rate)); // Times `drift`.
        if (first_gap < close_call) {
            if (!falls && head_start_ == 0 && enter.first() == 0) {
                const bool meets_crease = std::fabs(lead.first()) > 1e-6 && (lead * last_lead).first() < 0;
                const bool lifts_off =
                    first_gap > -sunk_in && last_gap > close_call &&
                    (!meets_crease || (crease_gap * drift).first() > close_call * std::fabs(drift.first()));
                return lifts_off ? TileTest::miss : TileTest::unusual;
            }
            const bool is_wall = enter.first() > close_call && first_gap < -close_call && !dda.leaves_at_corner();
            return is_wall ? intersect_wall(tile, dda.came_by_x()) : TileTest::unusual;
        }

        // The planes agree on the diagonal, so a ray comes down on both on the same side of it. Only the triangle on
        // that side can be hit.
        const DuoMask north_west = crease_gap < Duo{0};
        const DuoMask lands = first_gaps > Duo{0} && last_gaps <= Duo{0};
        if ((lands.mask() >> (north_west.mask() & 1U) & 1U) == 0) {
            const bool may_touch_crease =
                std::fabs(crease_gap.first()) < 1e-5 && east_rise.first() != second_of(east_rise);
            return last_gap < 1e-5 || may_touch_crease ? TileTest::unusual : TileTest::miss;
        }
        const Duo time = both_of(gap / rate, north_west);
        const Duo slope = xsimd::zip_lo(both_of(east_rise, north_west), both_of(north_rise, north_west));
        const Duo steepness = xsimd::fma(east_rise, east_rise, xsimd::fma(north_rise, north_rise, Duo{1}));
        const Duo upright = both_of(1.0 / xsimd::sqrt(steepness), north_west);
        const Duo aside = xsimd::fnma(slope, upright, Duo{0});
        const Duo at = within_tile(xsimd::fma(time, run_, from));
        // Level ground gives its own height, with no rounding from the ray's.
        return write_hit(tile, at, south.first() + sum_of(slope * at), time.first(),
                         {static_cast<float>(aside.first()), static_cast<float>(second_of(aside)),
                          static_cast<float>(upright.first())});
    }

    [[nodiscard]] ELEVATION_INLINE TileTest intersect_wall(Tile tile, bool by_x) const {
        const int side = (by_x ? 2 : 3) - 2 * static_cast<int>(backward_.mask() >> (by_x ? 0U : 1U) & 1U);
        if (!overlooks(job_.surface->tiers, tile, neighbour(tile, direction_of_side(side)))) {
            return TileTest::unusual;
        }
        const Duo from = start_ - duo_of(tile.x, tile.y);
        const Duo times = xsimd::select(backward_, from - 1.0, -from) * pace_;
        const double time = by_x ? times.first() : second_of(times);
        const TileTest test =
            write_hit(tile, within_tile(xsimd::fma(Duo{time}, run_, from)), z_ - time * sink_, time, {});
        if (job_.hit->kind != HitKind::miss) {
            put_on_wall(*job_.hit, side);
        }
        return test;
    }

    [[nodiscard]] static ELEVATION_INLINE Duo within_tile(Duo at) { return clamped(at, Duo{0}, Duo{1}); }

    /// A hit that is too far ends the ray, and leaves a miss. Field by field is a tenth faster than one wide store.
    [[nodiscard]] ELEVATION_INLINE TileTest write_hit(Tile tile, Duo at, double z, double time, Float3 normal) const {
        const double distance = head_start_ + time * length_;
        if (distance > job_.max_distance - close_call || is_hole(*job_.surface, tile)) [[unlikely]] {
            return distance > job_.max_distance + close_call ? TileTest::hit : TileTest::unusual;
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
        return TileTest::hit;
    }

    const LoneRayJob& job_;
    double z_;  ///< The height at which it starts to matter.
    Duo start_; ///< Where it is then.
    Duo run_;   ///< How far it goes in a unit of time.
    Duo pace_;  ///< The time that a column takes, and a row.
    DuoMask backward_;
    double sink_;       ///< How far it drops in a unit of time.
    double length_;     ///< Of that much of it.
    double head_start_; ///< How far its origin lies behind its start.
};

template <bool falls>
ELEVATION_NOINLINE void follow_lone_ray(const LoneRayJob& job) {
    *job.decided = LoneRay<falls>{job}.follow();
}

} // namespace ground

inline void run_vector(const LoneRayJob& job) {
    constexpr double most_tiles_a_step = 1.5; // Then a ray that falls is down before blocks would pay.
    const auto& [from, along] = *job.ray;
    const PickTables& tables = *job.tables;
    if (!is_pickable(from) || !has_modest_length(along) || tables.scale.step > 1 || from.z <= tables.bottom ||
        !job.surface->centres.empty()) [[unlikely]] {
        *job.decided = false;
    } else if ((std::fabs(along.x) + std::fabs(along.y)) * tables.scale.step < -along.z * most_tiles_a_step) {
        ground::follow_lone_ray<true>(job);
    } else if (along.z >= 0 && from.z > (along.z > 0 ? summit_of(tables) : tables.top)) {
        *job.decided = true;
    } else {
        ground::follow_lone_ray<false>(job);
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(LoneRayJob);
