#pragma once

// The end of a round: each ray of a pool against its tile, a ray and a tile a lane.

#include <elevation/detail/pick/ray_packet.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

/// The whole of each ray's path over its tile.
struct PathLanes {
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
    Mask<float> enters_at_corner;
    Mask<float> leaves_at_corner;

    PathLanes() = default;

    ELEVATION_INLINE PathLanes(const RayPacket& rays, const PacketPace& pace) {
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
        const Reals slack = larger(pace.x, pace.y);
        enters_at_corner = smaller(xsimd::abs(enter_x - enter_y), leave - enter) < (enter + slack) * rounding;
        leaves_at_corner = may_meet_corner(leave_x, leave_y, slack) && leave < rays.end;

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
struct Intersection {
    Reals above;     ///< The south-west corner, where the ray comes in.
    Reals first_gap; ///< Above the ground there.
    Reals nearest;   ///< The least size of its gap where it crosses a crease or leaves.
    Reals lowest;    ///< No more than the least of those gaps.
    Reals dt;        ///< From when it comes in to when it lands.
    XyLanes slope;
    Mask<float> lands;

    Intersection() = default;

    /// The planes of two triangles agree on the diagonal, so a ray comes down on both on the same side of it.
    ELEVATION_INLINE Intersection(const RayPacket& rays, const PathLanes& path, const ShapeLanes<false>& shape)
        : above(xsimd::fma(path.enter, rays.rise, rays.z - shape.south_west)) {
        const Reals zero{0};
        const Reals untwisted = xsimd::fnma(path.u, shape.east, xsimd::fnma(path.v, shape.north, above));
        const Reals closing = xsimd::fma(path.du, shape.east, xsimd::fms(path.dv, shape.north, rays.rise));
        const Reals turn = shape.twist * xsimd::fms(path.u, path.dv, path.v * path.du);
        const Reals crease_gap = // Times a speed, which is at most √2.
            xsimd::fma(path.du - path.dv, untwisted, xsimd::fma(path.u - path.v, closing, turn));
        const Mask<float> north_west = crease_gap < zero;
        const Reals gap = xsimd::fnma(xsimd::select(north_west, path.u, path.v), shape.twist, untwisted);
        const Reals rate = xsimd::fma(xsimd::select(north_west, path.du, path.dv), shape.twist, closing);
        first_gap = xsimd::fnma(smaller(path.u, path.v), shape.twist, untwisted);
        const Reals last_gap = xsimd::fnma(smaller(path.u_after(path.span), path.v_after(path.span)), shape.twist,
                                           xsimd::fnma(closing, path.span, untwisted));
        const Mask<float> no_crease =
            shape.twist == zero || (path.enter == zero && xsimd::abs(path.u - path.v) < Reals{rounding});
        nearest = smaller(xsimd::abs(last_gap), xsimd::select(no_crease, Reals{1}, xsimd::abs(crease_gap)));
        lowest = xsimd::select(
            no_crease || (path.u - path.v) * (path.u_after(path.span) - path.v_after(path.span)) > zero, last_gap,
            smaller(last_gap, xsimd::select(path.du > path.dv, crease_gap, -crease_gap) * 0.5F));
        dt = gap / larger(rate, Reals{slowest});
        slope = {shape.east + only(north_west, shape.twist), shape.north + unless(north_west, shape.twist)};
        lands = gap > zero && xsimd::fnma(rate, path.span, gap) <= zero;
    }

    /// Over a fan, the gap is straight between the diagonals. The first piece that ends under the ground has the hit.
    ELEVATION_INLINE Intersection(const RayPacket& rays, const PathLanes& path, const ShapeLanes<true>& shape)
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
        const auto later_gap = [&](int i) { return xsimd::select(times[i] > Reals{rounding}, gaps[i], gaps[3]); };
        nearest = smaller(smaller(xsimd::abs(later_gap(1)), xsimd::abs(later_gap(2))), xsimd::abs(gaps[3]));
        lowest = smaller(smaller(later_gap(1), later_gap(2)), gaps[3]);
        dt = xsimd::fma(duration, of_piece(gaps) / larger(of_piece(gaps) - of_piece(gaps + 1), Reals{slowest}),
                        of_piece(times));
        slope = shape.gradient(path.u_after(half_way), path.v_after(half_way));
        lands = of_piece(gaps + 1) <= Reals{0};
    }
};

/// Each ray's hit, laid out so that it converts and copies four values at a time.
class PoolHits {
public:
    /// A ray that comes in under the ground lands there.
    template <bool has_centres>
    ELEVATION_INLINE void set_points(int first, const RayPacket& rays, Cells tile, const PathLanes& path,
                                     const ShapeLanes<has_centres>& shape, const Intersection& intersection) {
        const Reals zero{0};
        const Mask<float> aloft = intersection.first_gap > zero;
        const Reals dt = only(aloft, intersection.dt);
        const Reals u = clamped(path.u_after(dt), zero, Reals{1});
        const Reals v = clamped(path.v_after(dt), zero, Reals{1});
        // Level ground gives its own height. On steep ground, the rounding of u and v would take that off the ray.
        const Mask<float> gentle = xsimd::abs(intersection.slope.x) + xsimd::abs(intersection.slope.y) < Reals{16};
        const Reals rise =
            xsimd::select(aloft && gentle, shape.rise(u, v), xsimd::fma(dt, rays.rise, intersection.above));
        store_by_lane(base_ + first, xsimd::to_float(columns_of(tile)), xsimd::to_float(rows_of(tile)),
                      shape.south_west, rays.head_start);
        store_by_lane(offset_ + first, u, v, rise, path.enter + dt + rays.head_rest);
    }

    ELEVATION_INLINE void set_normals(int first, const Intersection& intersection) {
        static_assert(offsetof(Hit, kind) == offsetof(Hit, normal) + sizeof(Float3));
        const NormalLanes normal = normal_of(intersection.slope);
        store_by_lane(normal_ + first, normal.x, normal.y, normal.z,
                      xsimd::bitwise_cast<float>(Wholes{static_cast<std::int32_t>(HitKind::ground)}));
    }

    ELEVATION_INLINE void write(int place, Hit& hit) const {
        static_assert(offsetof(Hit, point) == 0 && offsetof(Hit, distance) == sizeof(Point3));
        static_assert(offsetof(Hit, normal) + sizeof normal_[0] == sizeof(Hit));
        store_sum(&hit, base_[place], offset_[place]);
        store_two_wholes(&hit.tile, base_[place]);
        std::memcpy(reinterpret_cast<std::byte*>(&hit) + offsetof(Hit, normal), normal_[place], sizeof normal_[place]);
    }

private:
    float base_[RayPool::most][4];   ///< The tile's south-west corner, and the ray's head start.
    float offset_[RayPool::most][4]; ///< From there.
    float normal_[RayPool::most][4]; ///< And the kind.
};

template <bool has_centres>
class PoolIntersector {
public:
    /// `paces` has one for each packet.
    ELEVATION_INLINE PoolIntersector(const PickJob& job, RayPool& pool, const PacketPace* paces)
        : job_(job), pool_(pool), paces_(paces) {}

    /// Writes the hits of the rays that finish, moves the others to their next tiles, and returns those.
    [[nodiscard]] ELEVATION_INLINE RaySet run() {
        const Surface surface = *job_.surface;
        const Grid<const std::uint16_t> tilts = job_.tables->tilts;
        pool_.pass([&](int i) {
            const RayPacket rays = pool_.packet(i);
            packets_[i].tile = smaller(rays.cell, paces_[i].last) ^ paces_[i].flip;
            packets_[i].path = {rays, paces_[i]};
            pool_.move_to(i, packets_[i].path.next);
        });
        pool_.pass([&](int i) { fetch(surface, tilts, packets_[i].tile, packets_[i].tiles); });
        pool_.pass([&](int i) { packets_[i].shape = {surface, packets_[i].tiles}; });
        pool_.pass([&](int i) { packets_[i].intersection = {pool_.packet(i), packets_[i].path, packets_[i].shape}; });
        Outcome outcome;
        pool_.pass([&](int i) {
            classify(i, outcome);
            hits_.set_normals(i * width, packets_[i].intersection);
        });
        pool_.pass([&](int i) {
            const PacketState& state = packets_[i];
            hits_.set_points(i * width, pool_.packet(i), state.tile, state.path, state.shape, state.intersection);
        });
        return finish(outcome);
    }

private:
    /// What one pass leaves for the next.
    struct PacketState {
        Cells tile;
        PathLanes path;
        TileLanes tiles;
        ShapeLanes<has_centres> shape;
        Intersection intersection;
    };

    struct Outcome {
        RaySet met = 0;      ///< Something of its tile.
        RaySet walled = 0;   ///< It came in under the ground.
        RaySet doubtful = 0; ///< Only the scalar code can tell.
        RaySet ended = 0;    ///< It has no next tile.
    };

    static ELEVATION_INLINE void fetch(const Surface& surface, Grid<const std::uint16_t> tilts, Cells at,
                                       TileLanes& tiles) {
        const std::int32_t first = words_of(at).first();
        if (xsimd::any(words_of(at) != Wholes{first})) {
            fetch_tiles<has_centres>(surface, columns_of(at), rows_of(at), tiles);
            tiles.code = Offsets{offsets_of(at, tilts.width())}.wholes(tilts.row(0));
            return;
        }
        // The rays of neighbouring pixels are often over one tile.
        const Tile tile{first % next_row, first / next_row};
        tiles.code = Wholes{tilts[tile]};
        tiles.level = Wholes{surface.tiers.level.empty() ? 0 : surface.tiers.level[tile]};
        for (int corner = 0; corner < 4; ++corner) {
            tiles.smooth[corner] = Reals{surface.smooth.empty() ? 0 : surface.smooth[corner_of(tile, corner)]};
        }
        if constexpr (has_centres) {
            tiles.centre = Reals{surface.centres[tile]};
        }
    }

    ELEVATION_INLINE void classify(int packet, Outcome& outcome) const {
        const PathLanes& path = packets_[packet].path;
        const Intersection& intersection = packets_[packet].intersection;
        const ShapeLanes<has_centres>& shape = packets_[packet].shape;
        const RayPacket rays = pool_.packet(packet);
        const Reals steepness =
            xsimd::abs(shape.east) + xsimd::abs(shape.north) + xsimd::abs(shape.twist) + xsimd::abs(shape.bump);
        const Reals error = xsimd::fma(path.enter + 2.0F, steepness + 1.0F, xsimd::abs(rays.z)) * rounding;
        const Mask<float> starts_low = path.enter == Reals{0} && intersection.first_gap < Reals{close_call};
        const Mask<float> lifts_off = starts_low && intersection.first_gap > Reals{-sunk_in} &&
                                      intersection.lowest > error + close_call && steepness < Reals{16} &&
                                      rays.head_start == Reals{0};
        const Mask<float> walled = intersection.first_gap <= Reals{0} && !lifts_off;
        const Mask<float> meets = walled || (intersection.lands && !lifts_off);
        const Mask<float> doubtful =
            shape.irregular || intersection.nearest < error || (walled && path.enters_at_corner) ||
            ((starts_low || xsimd::abs(intersection.first_gap) < error) && !lifts_off) ||
            (meets && path.enter + unless(walled, intersection.dt) > rays.end - 2 * close_call) ||
            (!meets && path.leaves_at_corner);
        outcome.met |= set_of(path.is_reached && (doubtful || meets), packet);
        outcome.walled |= set_of(walled, packet);
        outcome.doubtful |= set_of(doubtful, packet);
        outcome.ended |= set_of(path.is_last, packet);
    }

    [[nodiscard]] ELEVATION_INLINE RaySet finish(const Outcome& outcome) const {
        const RaySet met = outcome.met & pool_.in_round();
        const RaySet missed = outcome.ended & ~met & pool_.in_round();
        Hit* const hits = job_.hits;
        RaySet handed_over = met & outcome.doubtful;
        for_each_bit(met, [&](int place) { hits_.write(place, hits[pool_.ray(place)]); });
        for_each_bit(job_.surface->holes.empty() ? 0 : met, [&](int place) {
            handed_over |= RaySet{is_hole(*job_.surface, hits[pool_.ray(place)].tile)} << place;
        });
        for_each_bit(met & outcome.walled & ~handed_over, [&](int place) {
            handed_over |= RaySet{move_to_wall(place, hits[pool_.ray(place)]) ? 0U : 1U} << place;
        });
        for_each_bit(missed, [&](int place) {
            hits[pool_.ray(place)] = {};
            handed_over |= RaySet{is_beyond_floats(place) ? 1U : 0U} << place;
        });
        for_each_bit(handed_over, [&](int place) {
            leave_vectors();
            job_.march(job_, job_.rays[pool_.ray(place)], hits[pool_.ray(place)]);
        });
        return pool_.in_round() & ~(met | missed);
    }

    /// Returns false if there is no wall where the ray came in, which rounding can bring about.
    [[nodiscard]] ELEVATION_INLINE bool move_to_wall(int place, Hit& hit) const {
        const auto lane = static_cast<std::size_t>(place % width);
        const bool by_x = (packets_[place / width].path.enters_by_x.mask() >> lane & 1U) != 0;
        const int side = (by_x ? 2 : 3) + 2 * paces_[place / width].flip.get(2 * lane + (by_x ? 0 : 1));
        put_on_wall(hit, side);
        return overlooks(job_.surface->tiers, hit.tile, neighbour(hit.tile, direction_of_side(side)));
    }

    [[nodiscard]] ELEVATION_INLINE bool is_beyond_floats(int place) const {
        const auto lane = static_cast<std::size_t>(place % width);
        const float end = pool_.packet(place / width).end.get(lane);
        return end == unfit_for_floats ||
               (end == longest_in_floats && packets_[place / width].path.leave.get(lane) >= end);
    }

    const PickJob& job_;
    RayPool& pool_;
    const PacketPace* paces_;
    PacketState packets_[RayPool::most_packets];
    PoolHits hits_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::ground
