#pragma once

// One falling ray, as a mouse gives. Only a tile whose headroom it leaves is tested exactly. Whatever is unusual, or
// too close to call, is left to `RayMarch`.
//
// A pick is one chain of instructions that each wait for the last, so x and y go side by side, and then two triangles.

#include <elevation/detail/pick/fall_track.hpp>
#include <elevation/detail/pick/pick_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace ground {

/// A ray's time is how far it has dropped below its start.
class RayFall {
public:
    /// Such a ray is also one that can be picked.
    [[nodiscard]] static ELEVATION_INLINE bool takes(const FallJob& job) {
        const Ray& ray = *job.ray;
        const Vector3 along = ray.direction;
        const double step = job.tables->scale.step;
        return is_pickable(ray.origin) && has_modest_length(along) &&
               (std::fabs(along.x) + std::fabs(along.y)) * step < -along.z * most_tiles_a_step && step <= 1 &&
               ray.origin.z > job.tables->bottom && job.surface->centres.empty();
    }

    ELEVATION_INLINE explicit RayFall(const FallJob& job)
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
        head_start_ = (job_.ray->origin.z - top_) * length_;
        const Duo rim = xsimd::select(backward_, low, high);
        for (FallTrack track{*job_.tables, start_, top_, pace_, backward_, rim};; track.step()) {
            track.skip_clear_tiles();
            if (const Contact contact = meet(track); contact != Contact::none) [[likely]] {
                return contact == Contact::hit;
            }
            if (track.is_at_last()) {
                return track.clears_tile(); // If not, it may touch the area's rim.
            }
        }
    }

private:
    /// A flatter ray is better off crossing whole blocks.
    static constexpr double most_tiles_a_step = 0.5;

    /// A gap this small where a ray comes into a tile may be rounding, and no wall.
    static constexpr double hair = 1.0 / 2048;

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
        return starts_in(low, high) && top_ > job_.tables->bottom;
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
    [[nodiscard]] ELEVATION_INLINE Contact meet(const FallTrack& track) const {
        const Tile tile = track.tile();
        const unsigned code = job_.tables->tilts.row(0)[track.offset()];
        const Quartet heights = corner_heights(tile, code);
        const Duo south = widened<0>(heights);
        const Duo north = widened<1>(heights);
        const Duo east_rise = xsimd::zip_hi(south, north) - xsimd::zip_lo(south, north);
        const Duo north_rise = swapped(north - south);
        if (code == PickTables::irregular || (track.may_lack_corner() && is_missing(sum_of(east_rise)))) [[unlikely]] {
            return Contact::unusual;
        }

        const Duo from = start_ - duo_of(tile.x, tile.y);
        const Duo enter = both_first(track.drops());
        const Duo leave = both_second(track.drops());
        const Duo lead = both_first(from) - both_second(from); // South-east of the diagonal, it is positive.
        const Duo drift = both_first(run_) - both_second(run_);

        // The gap above each triangle's plane at time 0, and how fast it closes.
        const Duo gap = xsimd::fnma(both_second(from), north_rise,
                                    xsimd::fnma(both_first(from), east_rise, top_ - both_first(south)));
        const Duo rate = xsimd::fma(both_second(run_), north_rise, xsimd::fma(both_first(run_), east_rise, Duo{1}));
        const Duo first_gaps = xsimd::fnma(rate, enter, gap);
        const double first_gap = both_of(first_gaps, xsimd::fma(drift, enter, lead) < Duo{0}).first();
        if (first_gap < hair) [[unlikely]] {
            const bool is_wall = enter.first() > hair && first_gap < -hair;
            return is_wall ? meet_wall(tile, track.came_by_x()) : Contact::unusual;
        }

        // The planes agree on the diagonal, so a ray comes down on both on the same side of it. Only the triangle on
        // that side can be hit.
        const DuoMask north_west = both_first(xsimd::fma(drift, gap, lead * rate)) < Duo{0};
        const DuoMask lands = first_gaps > Duo{0} && gap <= rate * leave;
        if ((lands.mask() >> (north_west.mask() & 1U) & 1U) == 0) {
            return Contact::none;
        }
        const Duo drop = both_of(gap / rate, north_west);
        const Duo slope = xsimd::zip_lo(both_of(east_rise, north_west), both_of(north_rise, north_west));
        const Duo steepness = xsimd::fma(east_rise, east_rise, xsimd::fma(north_rise, north_rise, Duo{1}));
        const Duo upright = both_of(1.0 / xsimd::sqrt(steepness), north_west);
        const Duo aside = xsimd::fnma(slope, upright, Duo{0});
        const Duo at = within_tile(xsimd::fma(drop, run_, from));
        // Level ground gives its own height, with no rounding from the ray's.
        write_hit(tile, at, south.first() + sum_of(slope * at), drop.first(),
                  {static_cast<float>(aside.first()), static_cast<float>(second_of(aside)),
                   static_cast<float>(upright.first())});
        return Contact::hit;
    }

    [[nodiscard]] ELEVATION_INLINE Contact meet_wall(Tile tile, bool by_x) const {
        const int side = (by_x ? 2 : 3) - 2 * static_cast<int>(backward_.mask() >> (by_x ? 0U : 1U) & 1U);
        if (!overlooks(job_.surface->tiers, tile, neighbour(tile, direction_of_side(side)))) {
            return Contact::unusual;
        }
        const Duo from = start_ - duo_of(tile.x, tile.y);
        const Duo drops = xsimd::select(backward_, from - 1.0, -from) * pace_;
        const double drop = by_x ? drops.first() : second_of(drops);
        if (write_hit(tile, within_tile(xsimd::fma(Duo{drop}, run_, from)), top_ - drop, drop, {})) {
            put_on_wall(*job_.hit, side);
        }
        return Contact::hit;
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

    const FallJob& job_;
    double top_; ///< The height at which it starts to matter.
    Duo start_;  ///< Where it is then.
    Duo run_;    ///< How far it goes as it drops by one.
    Duo pace_;   ///< How far it drops over a column, and over a row.
    DuoMask backward_;
    double length_;         ///< Of as much of it as drops by one.
    double head_start_ = 0; ///< How far its origin lies behind its start.
};

} // namespace ground

ELEVATION_NOINLINE inline void run_vector(const FallJob& job) {
    *job.decided = ground::RayFall::takes(job) && ground::RayFall{job}.follow();
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(FallJob);
