#pragma once

// The parts of a packet's march. Each is a short chain of instructions, so that a loop over many packets overlaps.

#include <elevation/surface/detail/ray_packet.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

/// The top of each ray's block.
[[nodiscard]] ELEVATION_INLINE Reals block_tops(const PickTables& tables, const RayPacket& packet, int depth) {
    const int shift = PickTables::block_shift * (depth + 1);
    const Grid<float> tops = tables.tops[depth];
    const Wholes block = (packet.y.tile() >> shift) * tops.width() + (packet.x.tile() >> shift);
    return xsimd::all(block == Wholes{block.first()}) ? Reals{tops.row(0)[block.first()]}
                                                      : Offsets{tops, block, Wholes{0}}.reals(tops.row(0));
}

/// How long each ray stays above its block at one depth.
struct Passage {
    Wholes line_x;
    Wholes line_y;
    Reals clear_until;
    Mask<float> clears;
    Mask<float> by_x; ///< Whether it clears the block and leaves across `line_x`.
    Mask<float> by_y;

    ELEVATION_INLINE Passage(const RayPacket& packet, Reals top, int depth) {
        const Wholes within{(1 << (PickTables::block_shift * (depth + 1))) - 1};
        line_x = (packet.x.cell | within) + 1;
        line_y = (packet.y.cell | within) + 1;
        const Reals time_x = packet.x.time_at(line_x);
        const Reals time_y = packet.y.time_at(line_y);
        const Reals at_top = (top - packet.z) * packet.per_rise;
        const Reals above_until = xsimd::select(packet.rise < Reals{0}, at_top,
                                                xsimd::select(at_top < packet.t, Reals{1e38F}, Reals{-1e38F}));
        clear_until = smaller(smaller(time_x, time_y), above_until);
        by_x = time_x == clear_until;
        by_y = time_y == clear_until;
        clears = by_x || by_y;
    }
};

/// The whole of each ray's path over its tile.
struct Crossing {
    Reals enter;
    Reals leave;
    Reals span; ///< Up to the ray's end. Negative for a tile that the ray does not cross.
    Reals u;    ///< Where it comes in.
    Reals v;
    Reals du;
    Reals dv;
    Mask<float> enters_by_x;
    Mask<float> leaves_by_x;

    Crossing() = default;

    ELEVATION_INLINE explicit Crossing(const RayPacket& packet) {
        const Reals enter_x = packet.x.time_at(packet.x.cell);
        const Reals enter_y = packet.y.time_at(packet.y.cell);
        const Reals leave_x = packet.x.time_at(packet.x.cell + 1);
        const Reals leave_y = packet.y.time_at(packet.y.cell + 1);
        enter = larger(larger(enter_x, enter_y), packet.start);
        leave = smaller(leave_x, leave_y);
        span = smaller(leave, packet.end) - enter;
        u = packet.x.across(enter);
        v = packet.y.across(enter);
        du = packet.x.mirrored(packet.x.speed);
        dv = packet.y.mirrored(packet.y.speed);
        enters_by_x = enter_x >= enter_y;
        leaves_by_x = leave_x <= leave_y;
    }

    [[nodiscard]] ELEVATION_INLINE Reals u_after(Reals dt) const { return xsimd::fma(dt, du, u); }
    [[nodiscard]] ELEVATION_INLINE Reals v_after(Reals dt) const { return xsimd::fma(dt, dv, v); }

    /// When it meets the diagonal from the south-west corner, or the other one, held within its span.
    [[nodiscard]] ELEVATION_INLINE Reals diagonal() const { return time_of_zero(v - u, du - dv); }
    [[nodiscard]] ELEVATION_INLINE Reals other_diagonal() const { return time_of_zero(1.0F - u - v, du + dv); }

private:
    [[nodiscard]] ELEVATION_INLINE Reals time_of_zero(Reals shortfall, Reals rate) const {
        return clamped(shortfall / xsimd::select(rate == Reals{0}, Reals{1e-25F}, rate), Reals{0}, span);
    }
};

/// The first straight piece of a crossing whose end is under the ground, or else the last.
struct Descent {
    Reals above; ///< The south-west corner, where the ray comes in.
    Reals from;
    Reals to;
    Reals from_gap;
    Reals to_gap;
    Mask<float> walled;   ///< It is under the ground as it comes in.
    Mask<float> doubtful; ///< Only the scalar code can tell.
    Mask<float> done;     ///< One of those, or a hit on the ground.

    Descent() = default;

    template <bool has_centres>
    ELEVATION_INLINE Descent(const RayPacket& packet, const Crossing& path, Reals diagonal,
                             const ShapeLanes<has_centres>& shape)
        : above(xsimd::fma(path.enter, packet.rise, packet.z - shape.south_west) + packet.z_rest), from(diagonal),
          to(path.span) {
        const Reals zero{0};
        const auto gap_after = [&](Reals dt) {
            return xsimd::fma(dt, packet.rise, above) - shape.rise(path.u_after(dt), path.v_after(dt));
        };
        const Reals first_gap = above - shape.rise(path.u, path.v);
        const Reals last_gap = gap_after(path.span);
        to_gap = last_gap;
        if constexpr (has_centres) {
            const Reals other = path.other_diagonal();
            const Reals gap = gap_after(smaller(diagonal, other));
            from = larger(diagonal, other);
            from_gap = gap_after(from);
            step_back(smaller(gap, from_gap) <= zero, smaller(diagonal, other), gap);
        } else {
            from_gap = gap_after(from);
        }
        step_back(from_gap <= zero, zero, first_gap);
        walled = first_gap <= zero;
        doubtful = shape.irregular || (path.enter == packet.start && first_gap < Reals{hair}) ||
                   (path.leave >= packet.end && xsimd::abs(last_gap) < Reals{hair});
        done = path.span >= zero && (doubtful || walled || to_gap <= zero);
    }

private:
    ELEVATION_INLINE void step_back(Mask<float> wanted, Reals time, Reals gap) {
        to = xsimd::select(wanted, from, to);
        to_gap = xsimd::select(wanted, from_gap, to_gap);
        from = xsimd::select(wanted, time, from);
        from_gap = xsimd::select(wanted, gap, from_gap);
    }
};

[[nodiscard]] ELEVATION_INLINE bool has_lane(Mask<float> mask, int lane) { return (mask.mask() >> lane & 1U) != 0; }

/// Makes a hit where a ray came in under a tile's ground a hit on the wall there. Returns false if there is none,
/// which rounding can bring about.
[[nodiscard]] inline bool move_to_wall(const Tiers& tiers, Hit& hit, int side) {
    put_on_wall(hit, side);
    return overlooks(tiers, hit.tile, neighbour(hit.tile, direction_of_side(side)));
}

/// Times in floats would overflow on ground that reaches farther than this allows.
[[nodiscard]] ELEVATION_INLINE bool suits_lanes(const Surface& surface, const PickTables& tables) {
    return larger(tables.top, -tables.bottom) <= 1e6F && has_short_offsets(surface);
}

} // namespace elevation::detail::inline ELEVATION_ISA::ground
