#pragma once

// A ray a lane against a tile a lane.

#include <elevation/detail/pick/ray_packet.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

/// The whole of each ray's path over its tile.
struct Crossing {
    Reals enter;
    Reals leave; ///< Before `enter`, if rounding has led the ray round the other side of a corner.
    Reals span;  ///< Up to the ray's end.
    Reals u;     ///< Where it comes in.
    Reals v;
    Reals du;
    Reals dv;
    Cells next;
    Mask<float> enters_by_x;
    Mask<float> is_reached; ///< The tile is in the area, and the ray does not end before it.
    Mask<float> is_last;

    Crossing() = default;

    ELEVATION_INLINE Crossing(const RayPacket& rays, const PacketPace& pace) {
        const auto is_beyond = [&](Cells cell) {
            return xsimd::batch_bool_cast<float>(words_of(smaller(cell, pace.last)) != words_of(cell));
        };
        const auto [way_x, way_y] = rays.way_to(rays.cell);
        const Reals enter_x = way_x * pace.x;
        const Reals enter_y = way_y * pace.y;
        const Reals leave_x = (way_x + 1.0F) * pace.x;
        const Reals leave_y = (way_y + 1.0F) * pace.y;
        leave = smaller(leave_x, leave_y);
        enter = larger(larger(enter_x, enter_y), Reals{0});
        span = larger(smaller(leave, rays.end) - enter, Reals{0});
        next = stepped(rays.cell, leave_x <= leave_y);
        enters_by_x = enter_x >= enter_y;
        is_reached = !is_beyond(rays.cell) && enter <= rays.end && rays.end >= Reals{0};
        is_last = is_beyond(next) || leave >= rays.end || rays.end < Reals{0};

        const auto unmirror = [&](Wholes flip, Reals way, Reals speed, Reals& at, Reals& rate) {
            const Reals sign = xsimd::bitwise_cast<float>(flip & Wholes{INT32_MIN});
            rate = speed ^ sign;
            at = ((xsimd::fms(enter, speed, way) - 0.5F) ^ sign) + 0.5F;
        };
        unmirror(words_of(pace.flip) << 16, way_x, rays.speed_x, u, du);
        unmirror(words_of(pace.flip), way_y, rays.speed_y, v, dv);
    }

    [[nodiscard]] ELEVATION_INLINE Reals u_after(Reals dt) const { return xsimd::fma(dt, du, u); }
    [[nodiscard]] ELEVATION_INLINE Reals v_after(Reals dt) const { return xsimd::fma(dt, dv, v); }

    /// When it meets the diagonal from the south-west corner, or the other one, held within its span.
    [[nodiscard]] ELEVATION_INLINE Reals diagonal() const { return time_of_zero(v - u, du - dv); }
    [[nodiscard]] ELEVATION_INLINE Reals other_diagonal() const { return time_of_zero(1.0F - u - v, du + dv); }

private:
    [[nodiscard]] ELEVATION_INLINE Reals time_of_zero(Reals shortfall, Reals rate) const {
        return clamped(shortfall / xsimd::select(rate == Reals{0}, Reals{slowest}, rate), Reals{0}, span);
    }
};

/// How each ray comes down on the one triangle that it may hit.
struct Descent {
    Reals above;     ///< The south-west corner, where the ray comes in.
    Reals first_gap; ///< Above the ground there.
    Reals last_gap;  ///< Above the triangle's plane, where the ray leaves.
    Reals dt;        ///< From when it comes in to when it lands.
    Pair<Reals> slope;
    Mask<float> lands;

    Descent() = default;

    /// The planes of two triangles agree on the diagonal, so a ray comes down on both on the same side of it.
    ELEVATION_INLINE Descent(const RayPacket& rays, const Crossing& path, const ShapeLanes<false>& shape)
        : above(xsimd::fma(path.enter, rays.rise, rays.z - shape.south_west)) {
        const Reals zero{0};
        const Reals untwisted = xsimd::fnma(path.u, shape.east, xsimd::fnma(path.v, shape.north, above));
        const Reals closing = xsimd::fma(path.du, shape.east, xsimd::fms(path.dv, shape.north, rays.rise));
        const Reals turn = shape.twist * xsimd::fms(path.u, path.dv, path.v * path.du);
        const Mask<float> north_west =
            xsimd::fma(path.du - path.dv, untwisted, xsimd::fma(path.u - path.v, closing, turn)) < zero;
        const Reals gap = xsimd::fnma(xsimd::select(north_west, path.u, path.v), shape.twist, untwisted);
        const Reals rate = xsimd::fma(xsimd::select(north_west, path.du, path.dv), shape.twist, closing);
        first_gap = xsimd::fnma(smaller(path.u, path.v), shape.twist, untwisted);
        last_gap = xsimd::fnma(rate, path.span, gap);
        dt = gap / larger(rate, Reals{slowest});
        slope = {shape.east + only(north_west, shape.twist), shape.north + unless(north_west, shape.twist)};
        lands = gap > zero && last_gap <= zero;
    }

    /// Over a fan, the gap is straight between the diagonals. The first piece that ends under the ground has the hit.
    ELEVATION_INLINE Descent(const RayPacket& rays, const Crossing& path, const ShapeLanes<true>& shape)
        : above(xsimd::fma(path.enter, rays.rise, rays.z - shape.south_west)) {
        const Reals diagonals[2]{path.diagonal(), path.other_diagonal()};
        const Reals times[4]{Reals{0}, smaller(diagonals[0], diagonals[1]), larger(diagonals[0], diagonals[1]),
                             path.span};
        Reals gaps[4];
        for (int i = 0; i < 4; ++i) {
            gaps[i] =
                xsimd::fma(times[i], rays.rise, above) - shape.rise(path.u_after(times[i]), path.v_after(times[i]));
        }
        const Mask<float> ends_under[2]{gaps[1] <= Reals{0}, gaps[2] <= Reals{0}};
        const auto of_piece = [&](const Reals* values) {
            return xsimd::select(ends_under[0], values[0], xsimd::select(ends_under[1], values[1], values[2]));
        };
        const Reals duration = of_piece(times + 1) - of_piece(times);
        const Reals half_way = xsimd::fma(duration, Reals{0.5F}, of_piece(times));
        first_gap = gaps[0];
        last_gap = gaps[3];
        dt = xsimd::fma(duration, of_piece(gaps) / larger(of_piece(gaps) - of_piece(gaps + 1), Reals{slowest}),
                        of_piece(times));
        slope = shape.gradient(path.u_after(half_way), path.v_after(half_way));
        lands = of_piece(gaps + 1) <= Reals{0};
    }
};

} // namespace elevation::detail::inline ELEVATION_ISA::ground
