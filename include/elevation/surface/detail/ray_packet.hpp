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

[[nodiscard]] ELEVATION_INLINE Mask<std::int32_t> for_wholes(Mask<float> mask) {
    return xsimd::batch_bool_cast<std::int32_t>(mask);
}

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

/// A run of rays, a field an array, on their way into packets.
template <std::size_t most>
class RayLaunch {
public:
    /// How far each ray was moved, in units of its direction, and the length of that.
    alignas(64) double head_start[most];
    alignas(64) double length[most];

    /// Lanes past `count` repeat the last ray.
    ELEVATION_INLINE void take(const PickJob& job, const Ray* rays, int count) {
        const int padded = round_up(count, width);
        for (int i = 0; i < padded; ++i) {
            const Ray& ray = rays[smaller(i, count - 1)];
            exact_[x_origin][i] = ray.origin.x;
            exact_[y_origin][i] = ray.origin.y;
            exact_[z_origin][i] = ray.origin.z;
            exact_[x_direction][i] = ray.direction.x;
            exact_[y_direction][i] = ray.direction.y;
            exact_[z_direction][i] = ray.direction.z;
        }
        for (int i = 0; i < padded; i += lanes<double>) {
            move_to_top(i, job.tables->top);
        }
        for (int first = 0; first < padded; first += width) {
            for (int field = 0; field < fields; ++field) {
                for (int i = first; i < first + width; ++i) {
                    rounded_[field][i] = static_cast<float>(exact_[field][i]);
                }
            }
            for (int i = first; i < first + width; ++i) {
                z_rest_[i] = static_cast<float>(exact_[z_origin][i] - rounded_[z_origin][i]);
                moved_[i] = static_cast<float>(head_start[i]);
            }
        }
    }

    /// Returns the lanes whose miss the scalar code must confirm, since floats cannot follow them all the way.
    ELEVATION_INLINE Mask<float> fill(const PickJob& job, int first, RayPacket& packet) {
        const Reals zero{0};
        const auto field = [&](int which) { return load(rounded_[which] + first); };
        const Reals rise = field(z_direction);
        const Reals square = xsimd::fma(field(x_direction), field(x_direction),
                                        xsimd::fma(field(y_direction), field(y_direction), rise * rise));
        const Reals remoteness = xsimd::abs(field(x_anchor)) + xsimd::abs(field(y_anchor));
        Mask<float> unfit = missing_lanes(square + remoteness) || square < Reals{1e-12F} || square > Reals{1e18F} ||
                            remoteness > Reals{1e6F};
        const Reals norm = xsimd::sqrt(square);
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
            // Which side of a line the ray runs along was lost in rounding.
            unfit = unfit || (axis.speed < Reals{1e-5F} * norm && origin == xsimd::to_float(xsimd::to_int(origin)));
        };
        aim(packet.x, field(x_origin), field(x_anchor), field(x_direction), job.area.x0, job.area.x1);
        aim(packet.y, field(y_origin), field(y_anchor), field(y_direction), job.area.y0, job.area.y1);

        const Mask<float> falling = rise < zero;
        packet.z = field(z_origin);
        packet.z_rest = load(z_rest_ + first);
        packet.rise = rise;
        packet.per_rise = 1.0F / xsimd::select(falling, smaller(rise, Reals{-slowest}), larger(rise, Reals{slowest}));
        const Reals bound = xsimd::select(falling, Reals{job.tables->bottom}, Reals{job.tables->top});
        const Reals reach = static_cast<float>(job.max_distance) * per_tile - load(moved_ + first);
        const Reals end = smaller(smaller(leave, reach), (bound - packet.z) * packet.per_rise);
        const Reals limit = longest_flight * per_tile;
        // A ray may start underground with no way to go, and a float cannot place a limit that is far away.
        unfit = unfit || packet.z < Reals{job.tables->bottom} || (reach < limit && load(moved_ + first) > limit) ||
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
    enum Field { x_origin, y_origin, z_origin, x_direction, y_direction, z_direction, x_anchor, y_anchor, fields };

    static constexpr float slowest = 1e-25F;
    static constexpr float farthest_time = 1e30F;

    ELEVATION_INLINE void move_to_top(int i, double top) {
        using Doubles = Batch<double>;
        const Doubles z = load(exact_[z_origin] + i);
        const Doubles rise = load(exact_[z_direction] + i);
        const Doubles fall = larger(-rise, Doubles{slowest});
        const Doubles t = xsimd::select(rise < Doubles{0}, larger(z - top, Doubles{0}) / fall, Doubles{0});
        const Doubles east = load(exact_[x_direction] + i);
        const Doubles north = load(exact_[y_direction] + i);
        store(length + i, xsimd::sqrt(xsimd::fma(east, east, xsimd::fma(north, north, rise * rise))));
        store(head_start + i, t);
        store(exact_[z_origin] + i, xsimd::fma(t, rise, z));
        for (int axis = 0; axis < 2; ++axis) {
            const Doubles direction = load(exact_[x_direction + axis] + i);
            const Doubles origin =
                xsimd::fma(t, direction, load(exact_[x_origin + axis] + i)) ^ xsimd::bitofsign(direction);
            const Doubles anchor = (xsimd::nearbyint(origin * (1.0 / anchor_spacing)) - 1.0) * double{anchor_spacing};
            store(exact_[x_anchor + axis] + i, anchor);
            store(exact_[x_origin + axis] + i, origin - anchor);
        }
    }

    alignas(64) double exact_[fields][most];
    alignas(64) float rounded_[fields][most];
    alignas(64) float z_rest_[most];
    alignas(64) float moved_[most];
};

} // namespace elevation::detail::inline ELEVATION_ISA::ground
