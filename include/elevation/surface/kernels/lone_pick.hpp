#pragma once

// One ray, with a step of its march in each lane. Each step adds one to x + y, and the ray crosses the line
// x + y = s + 1 inside the cell of step s, so all lanes find their cells at once. One pass over blocks finds where the
// ray comes down, and one over tiles what it hits, with no branch that depends on the terrain. The hit is then worked
// out in doubles, on the plane that the lanes chose.
//
// It takes short, falling rays over plain triangles, as a mouse gives. The scalar march takes the rest.

#include <elevation/surface/detail/packet_steps.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace ground {

class LoneRay {
public:
    static constexpr int longest = 256; ///< In tiles.

    /// The ray falls, and has somewhere to go from `at`.
    ELEVATION_INLINE LoneRay(const LonePickJob& job, const RayCourse& ray, const RayCursor& at)
        : job_(job), ray_(ray), moved_(at.t) {
        const float origin_x = aim(packet_.x, ray.x, at.x);
        const float origin_y = aim(packet_.y, ray.y, at.y);
        origin_sum_ = Reals{origin_x + origin_y};
        speed_sum_ = packet_.x.speed + packet_.y.speed;
        pace_sum_ = 1.0F / larger(speed_sum_, Reals{1e-25F});
        least_x_ = packet_.x.cell;
        least_y_ = packet_.y.cell;
        const double z = ray.z_at(at.t);
        packet_.z = Reals{static_cast<float>(z)};
        packet_.z_rest = Reals{static_cast<float>(z - static_cast<float>(z))};
        packet_.rise = Reals{static_cast<float>(ray.rise)};
        packet_.per_rise = Reals{static_cast<float>(ray.per_rise)};
        packet_.start = Reals{0};
        // The area must end where the lanes' own arithmetic says that it does, or they would never get there.
        const Reals end{static_cast<float>(ray.end - at.t)};
        packet_.end =
            smaller(end, smaller(packet_.x.time_at(packet_.x.last + 1), packet_.y.time_at(packet_.y.last + 1)));
        in_doubt_ = xsimd::any(packet_.end < end - margin() || packet_.x.runs_along_line(speed_sum_) ||
                               packet_.y.runs_along_line(speed_sum_));
    }

    /// Returns false if the scalar march must decide.
    ELEVATION_INLINE bool pick() {
        const Surface& surface = *job_.surface;
        const PickTables& tables = *job_.tables;

        Wholes tile_step = least_x_ + least_y_;
        for (int blocks_passed = 0; !in_doubt_ && blocks_passed < longest; blocks_passed += width) {
            spread(Wholes{blocks_passed}, PickTables::block_shift);
            const Grid<float> tops = tables.tops[0];
            const Reals top = Offsets{tops, packet_.x.tile() >> 2, packet_.y.tile() >> 2}.reals(tops.row(0));
            const Reals enter =
                larger(packet_.x.time_at(packet_.x.cell & Wholes{~3}), packet_.y.time_at(packet_.y.cell & Wholes{~3}));
            const Reals leave = smaller(packet_.x.time_at((packet_.x.cell | Wholes{3}) + 1),
                                        packet_.y.time_at((packet_.y.cell | Wholes{3}) + 1));
            const Reals landing = larger(larger((top - packet_.z) * packet_.per_rise, enter), Reals{0});
            if (xsimd::any(enter > leave + margin() && enter < packet_.end)) {
                return false; // It runs along a line, too near to tell on which side.
            }
            const Wholes steps = packet_.x.cell_at(landing) + packet_.y.cell_at(landing);
            const bool is_last = xsimd::any(leave >= packet_.end);
            for (std::uint64_t blocks = (landing <= smaller(leave, packet_.end)).mask(); blocks != 0;
                 blocks &= blocks - 1) {
                const auto block = static_cast<std::size_t>(std::countr_zero(blocks));
                tile_step = larger(tile_step, Wholes{steps.get(block)});
                for (bool in_block = true; in_block; tile_step += width) {
                    spread(tile_step, 0);
                    TileLanes tiles;
                    fetch_tiles<false>(surface, packet_.x.tile(), packet_.y.tile(), tiles);
                    tiles.code = Offsets{tables.tilts, packet_.x.tile(), packet_.y.tile()}.wholes(tables.tilts.row(0));
                    const Crossing path{packet_};
                    const ShapeLanes<false> shape{surface, tiles};
                    const Descent descent{packet_, path, path.diagonal(), shape};
                    const Mask<float> astray = path.enter > path.leave + margin() && path.enter < packet_.end;
                    if (const std::uint64_t done = (descent.done || astray).mask(); done != 0) {
                        const int lane = std::countr_zero(done);
                        return !has_lane(descent.doubtful || astray, lane) && finish(path, shape, descent, lane);
                    }
                    in_block = tile_step.first() < 2 * longest &&
                               xsimd::all(path.leave < smaller(Reals{leave.get(block)}, packet_.end));
                }
            }
            if (is_last) {
                return true;
            }
        }
        return false;
    }

private:
    /// The anchor is a corner of the first block. Returns the origin.
    ELEVATION_INLINE float aim(AxisLanes& lanes, const RayAxis& axis, std::int32_t cell) const {
        const std::int32_t anchor = cell & ~3;
        const auto origin = static_cast<float>(axis.origin - anchor + moved_ * std::fabs(axis.velocity));
        lanes = {Reals{origin},
                 Reals{static_cast<float>(std::fabs(axis.velocity))},
                 Reals{static_cast<float>(axis.pace)},
                 Wholes{cell - anchor},
                 Wholes{axis.end - 1 - anchor},
                 Wholes{anchor},
                 Wholes{axis.flip}};
        return origin;
    }

    [[nodiscard]] ELEVATION_INLINE Reals margin() const { return pace_sum_ * (hair / 4); }

    /// Puts the lanes in the cells of the steps from `first` on, where cells are 2^`shift` tiles wide.
    ELEVATION_INLINE void spread(Wholes first, int shift) {
        const Wholes step = first + lane_numbers();
        const Reals way = xsimd::to_float((step + 1) << shift) - origin_sum_;
        const Wholes x = xsimd::to_int(xsimd::fma(way, packet_.x.speed * pace_sum_, packet_.x.origin)) >> shift;
        packet_.x.cell = clamped(x << shift, least_x_, packet_.x.last);
        packet_.y.cell = clamped((step - x) << shift, least_y_, packet_.y.last);
    }

    ELEVATION_INLINE bool finish(const Crossing& path, const ShapeLanes<false>& shape, const Descent& piece,
                                 int lane) const {
        const auto at = static_cast<std::size_t>(lane);
        const Tile tile{packet_.x.tile().get(at), packet_.y.tile().get(at)};
        Hit& hit = *job_.hit;
        if (has_lane(piece.walled, lane)) {
            const bool by_x = has_lane(path.enters_by_x, lane);
            const double t = by_x ? ray_.x.time_at(tile.x ^ ray_.x.flip) : ray_.y.time_at(tile.y ^ ray_.y.flip);
            hit = ray_.hit_at(tile, t, {}, HitKind::wall);
            return move_to_wall(job_.surface->tiers, hit, ray_.side_of(by_x ? Entry::by_x : Entry::by_y));
        }
        const Reals half_way = (piece.from + piece.to) * 0.5F;
        const Pair<Reals> slopes = shape.gradient(path.u_after(half_way), path.v_after(half_way));
        const Gradient slope{slopes.first.get(at), slopes.second.get(at)};
        const double base = shape.south_west.get(at); // Both triangles hold that corner.
        const double gap = ray_.z_at(moved_) - base - slope.x * ray_.x.across(moved_, tile.x) -
                           slope.y * ray_.y.across(moved_, tile.y);
        const double closing = slope.x * ray_.x.velocity + slope.y * ray_.y.velocity - ray_.rise;
        const Reals slack = smaller(margin(), -packet_.per_rise * (hair / 4));
        const double dt = clamped<double>(gap / larger(closing, least_speed), (path.enter + piece.from - slack).get(at),
                                          (path.enter + piece.to + slack).get(at));
        hit = ray_.hit_at(tile, moved_ + dt, normal_of(slope), HitKind::ground);
        hit.point.z = base + (slope.x * (hit.point.x - tile.x) + slope.y * (hit.point.y - tile.y));
        return true;
    }

    const LonePickJob& job_;
    const RayCourse& ray_;
    double moved_; ///< The time at which the lanes' time starts.
    RayPacket packet_;
    Reals origin_sum_;
    Reals speed_sum_;
    Reals pace_sum_;

    Wholes least_x_; ///< The first cell.
    Wholes least_y_;
    bool in_doubt_;
};

} // namespace ground

inline void run_vector(const LonePickJob& job) {
    if (job.surface->centres.empty() && job.ray->direction.z < 0 && has_modest_length(job.ray->direction) &&
        ground::suits_lanes(*job.surface, *job.tables)) {
        RayCourse ray{job.ray->origin, job.ray->direction, job.area};
        RayCursor at{};
        if (!ray.launch(*job.tables, job.max_distance, at)) {
            return;
        }
        // A ray that is all but upright has no second step to find.
        const double across = std::fabs(ray.x.velocity) + std::fabs(ray.y.velocity);
        if (across > 1e-3 * -ray.rise && (ray.end - at.t) * ray.length < ground::LoneRay::longest && ray.end > at.t &&
            ground::LoneRay{job, ray, at}.pick()) {
            return;
        }
    }
    run_scalar(job);
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(LonePickJob);
