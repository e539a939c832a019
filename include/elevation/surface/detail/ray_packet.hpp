#pragma once

// `RayMarch`'s state for a ray a lane, in floats. Each ray is first moved down to the map's top in doubles, and then
// measured from an anchor beside that point, so neither a far camera nor a large map costs any precision.

#include <elevation/surface/detail/ground_lanes.hpp>
#include <elevation/surface/detail/pick_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

/// The depths of block that packets use. Anchors are corners of the widest.
inline constexpr int packet_depths = 3;
inline constexpr int anchor_spacing = 1 << (PickTables::block_shift * packet_depths);

/// Floats keep a ray within half of the promised 0.001 tile for this many tiles. The scalar code takes it from there.
inline constexpr float longest_flight = 1536;

/// Where a ray's path begins or ends, a gap this small is too close to call in floats.
inline constexpr float hair = 1.0F / 2048;

/// Like `RayAxis`, with cells counted from the anchor.
struct AxisLanes {
    Reals origin;
    Reals speed;
    Reals pace;
    Wholes cell;
    Wholes last; ///< The area's last cell.
    Wholes anchor;
    Wholes flip;

    [[nodiscard]] ELEVATION_INLINE Reals time_at(Wholes line) const { return (xsimd::to_float(line) - origin) * pace; }
    [[nodiscard]] ELEVATION_INLINE Wholes tile() const { return (cell + anchor) ^ flip; }

    /// Near a line this may be the cell before, which costs a step. It is never the cell after, which could miss a hit.
    [[nodiscard]] ELEVATION_INLINE Wholes cell_at(Reals t) const {
        return xsimd::to_int(xsimd::fma(t, speed, origin - 1.0F / 1024));
    }

    /// If so, which side of the line it is on was lost in rounding. `scale` is about the length of the direction.
    [[nodiscard]] ELEVATION_INLINE Mask<float> runs_along_line(Reals scale) const {
        return speed < scale * 1e-5F && origin == xsimd::to_float(xsimd::to_int(origin));
    }

    [[nodiscard]] ELEVATION_INLINE Reals mirrored(Reals value) const {
        return value ^ xsimd::bitwise_cast<float>(flip << 31);
    }

    [[nodiscard]] ELEVATION_INLINE Reals across(Reals t) const {
        return mirrored(xsimd::fma(t, speed, origin - xsimd::to_float(cell - flip)));
    }
};

struct RayPacket {
    AxisLanes x;
    AxisLanes y;
    Reals z;
    Reals z_rest; ///< What a float could not hold of `z`.
    Reals rise;
    Reals per_rise;
    Reals start; ///< When the ray comes into the area.
    Reals t;     ///< Until when it is known to be clear.
    Reals end;
    Wholes depth; ///< Of the widest blocks that are worth its while.
    Wholes ray;   ///< Its place in the run.

    [[nodiscard]] ELEVATION_INLINE Mask<float> flying() const { return t < end; }

    void copy_lane(int lane, const RayPacket& from, int from_lane) {
        constexpr std::size_t word = sizeof(float);
        auto* const target = reinterpret_cast<std::byte*>(this) + static_cast<std::size_t>(lane) * word;
        const auto* const source =
            reinterpret_cast<const std::byte*>(&from) + static_cast<std::size_t>(from_lane) * word;
        for (std::size_t field = 0; field < sizeof(RayPacket); field += sizeof(Reals)) {
            std::memcpy(target + field, source + field, word);
        }
    }
};

/// How a ray's time in a packet becomes a distance from its origin.
struct RayScale {
    double* head_start; ///< How far each ray was moved, in units of its direction.
    double* length;     ///< Of its direction.
};

/// A batch of rays on its way into a packet.
class RayLaunch {
public:
    ELEVATION_INLINE void take(const Ray* rays, double top, RayScale scale) {
        Doubles low[fields];
        Doubles high[fields];
        move_to_top(rays, top, scale, low);
        move_to_top(rays + width / 2, top, {scale.head_start + width / 2, scale.length + width / 2}, high);
        for (int i = 0; i < fields; ++i) {
            rounded_[i] = narrowed(low[i], high[i]);
        }
    }

    /// Returns the lanes whose miss the scalar code must confirm, since floats cannot follow them all the way.
    ELEVATION_INLINE Mask<float> fill(const PickJob& job, RayPacket& packet) const {
        const Reals zero{0};
        const auto field = [&](Field which) { return rounded_[which]; };
        const Reals rise = field(z_direction);
        const Reals norm = field(length);
        const Reals remoteness = xsimd::abs(field(x_anchor)) + xsimd::abs(field(y_anchor));
        Mask<float> unfit =
            missing_lanes(norm + remoteness) || norm < Reals{1e-6F} || norm > Reals{1e9F} || remoteness > Reals{1e6F};
        const Reals per_tile = 1.0F / norm;

        Reals start = zero;
        Reals leave{farthest_time};
        const auto aim = [&](AxisLanes& axis, Reals origin, Reals anchor, Reals direction, int low, int high) {
            axis.flip = xsimd::bitwise_cast<std::int32_t>(direction) >> 31;
            axis.origin = origin;
            axis.speed = xsimd::abs(direction);
            axis.pace = 1.0F / larger(axis.speed, Reals{slowest});
            axis.anchor = xsimd::to_int(xsimd::select(unfit, zero, anchor));
            axis.cell = smaller(Wholes{low} ^ axis.flip, Wholes{high - 1} ^ axis.flip) - axis.anchor;
            axis.last = axis.cell + (high - 1 - low);
            start = larger(start, axis.time_at(axis.cell));
            leave = smaller(leave, axis.time_at(axis.last + 1));
            unfit = unfit || axis.runs_along_line(norm);
        };
        aim(packet.x, field(x_origin), field(x_anchor), field(x_direction), job.area.x0, job.area.x1);
        aim(packet.y, field(y_origin), field(y_anchor), field(y_direction), job.area.y0, job.area.y1);

        const Mask<float> falling = rise < zero;
        packet.z = field(z_origin);
        packet.z_rest = field(z_rest);
        packet.rise = rise;
        packet.per_rise = 1.0F / xsimd::select(falling, smaller(rise, Reals{-slowest}), larger(rise, Reals{slowest}));
        const Reals bound = xsimd::select(falling, Reals{job.tables->bottom}, Reals{job.tables->top});
        const Reals reach = static_cast<float>(job.max_distance) * per_tile - field(moved);
        const Reals end = smaller(smaller(leave, reach), (bound - packet.z) * packet.per_rise);
        const Reals limit = longest_flight * per_tile;
        // A ray may start underground with no way to go, and a float cannot place a limit that is far away.
        unfit = unfit || packet.z < Reals{job.tables->bottom} || (reach < limit && field(moved) > limit) ||
                Mask<float>{job.max_distance == 0};

        packet.start = start;
        packet.t = start;
        packet.end = xsimd::select(unfit, zero, smaller(end, limit));
        const Reals arrival = xsimd::select(packet.flying(), start, zero);
        packet.x.cell = clamped(packet.x.cell_at(arrival), packet.x.cell, packet.x.last);
        packet.y.cell = clamped(packet.y.cell_at(arrival), packet.y.cell, packet.y.last);
        const Reals tiles = (packet.end - start) * (packet.x.speed + packet.y.speed);
        const Reals depth =
            xsimd::select(tiles > Reals{320}, Reals{2}, xsimd::select(tiles > Reals{48}, Reals{1}, zero));
        packet.depth = smaller(xsimd::to_int(depth), Wholes{job.tables->depths - 1});
        const Mask<float> clips_corner = xsimd::abs(end - start) < hair * per_tile;
        return unfit || clips_corner || (end > limit && end > start);
    }

private:
    enum Field {
        x_origin,
        y_origin,
        z_origin,
        x_direction,
        y_direction,
        z_direction,
        x_anchor,
        y_anchor,
        z_rest,
        moved,
        length,
        fields
    };
    using Doubles = Batch<double>;

    static constexpr float slowest = 1e-25F;
    static constexpr float farthest_time = 1e30F;

    static ELEVATION_INLINE void move_to_top(const Ray* rays, double top, RayScale scale, Doubles (&out)[fields]) {
        static_assert(sizeof(Ray) == 6 * sizeof(double));
        for (std::size_t i = 0; i < 6; i += 2) {
            const Pair<Doubles> pair =
                load_pairs(reinterpret_cast<const std::byte*>(rays) + i * sizeof(double), sizeof(Ray));
            out[i] = pair.first;
            out[i + 1] = pair.second;
        }
        const Doubles rise = out[z_direction];
        const Doubles t = xsimd::select(
            rise < Doubles{0}, larger(out[z_origin] - top, Doubles{0}) / larger(-rise, Doubles{slowest}), Doubles{0});
        out[moved] = t;
        out[length] = xsimd::sqrt(xsimd::fma(out[x_direction], out[x_direction],
                                             xsimd::fma(out[y_direction], out[y_direction], rise * rise)));
        store(scale.head_start, t);
        store(scale.length, out[length]);

        // Clearing the low bits leaves a number that a float holds exactly.
        const Doubles z = xsimd::fma(t, rise, out[z_origin]);
        out[z_origin] = z & xsimd::bitwise_cast<double>(Batch<std::uint64_t>{~std::uint64_t{0} << 29U});
        out[z_rest] = z - out[z_origin];
        for (int axis = 0; axis < 2; ++axis) {
            const Doubles direction = out[x_direction + axis];
            const Doubles origin = xsimd::fma(t, direction, out[x_origin + axis]) ^ xsimd::bitofsign(direction);
            out[x_anchor + axis] = (xsimd::nearbyint(origin * (1.0 / anchor_spacing)) - 1.0) * double{anchor_spacing};
            out[x_origin + axis] = origin - out[x_anchor + axis];
        }
    }

    Reals rounded_[fields];
};

} // namespace elevation::detail::inline ELEVATION_ISA::ground
