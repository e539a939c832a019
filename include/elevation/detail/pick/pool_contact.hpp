#pragma once

// The end of a round: each ray of a pool against its tile.

#include <elevation/detail/pick/packet_contact.hpp>
#include <elevation/detail/pick/ray_pool.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

/// Each ray's hit, laid out so that it converts and copies four values at a time.
class Landing {
public:
    /// A ray that comes in under the ground lands there.
    template <bool has_centres>
    ELEVATION_INLINE void locate(int first, const RayPacket& rays, Cells tile, const Crossing& path,
                                 const ShapeLanes<has_centres>& shape, const Descent& descent) {
        const Reals zero{0};
        const Mask<float> aloft = descent.first_gap > zero;
        const Reals dt = only(aloft, descent.dt);
        const Reals u = clamped(path.u_after(dt), zero, Reals{1});
        const Reals v = clamped(path.v_after(dt), zero, Reals{1});
        // Level ground gives its own height. On steep ground, the rounding of u and v would take that off the ray.
        const Mask<float> gentle = xsimd::abs(descent.slope.first) + xsimd::abs(descent.slope.second) < Reals{16};
        const Reals rise = xsimd::select(aloft && gentle, shape.rise(u, v), xsimd::fma(dt, rays.rise, descent.above));
        store_by_lane(base_ + first, xsimd::to_float(columns_of(tile)), xsimd::to_float(rows_of(tile)),
                      shape.south_west, rays.head_start);
        store_by_lane(offset_ + first, u, v, rise, path.enter + dt + rays.head_rest);
    }

    ELEVATION_INLINE void face(int first, const Descent& descent) {
        static_assert(offsetof(Hit, kind) == offsetof(Hit, normal) + sizeof(Float3));
        const NormalLanes normal = normal_of(descent.slope);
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
class PoolContact {
public:
    /// `paces` has one for each packet.
    ELEVATION_INLINE PoolContact(const PickJob& job, RayPool& pool, const PacketPace* paces)
        : job_(job), pool_(pool), paces_(paces) {}

    /// Writes the hits of the rays that finish, moves the others to their next tiles, and returns those.
    [[nodiscard]] ELEVATION_INLINE RaySet run() {
        const Surface surface = *job_.surface;
        const Grid<const std::uint16_t> tilts = job_.tables->tilts;
        pool_.pass([&](int i) {
            const RayPacket rays = pool_.packet(i);
            tests_[i].tile = smaller(rays.cell, paces_[i].last) ^ paces_[i].flip;
            tests_[i].path = {rays, paces_[i]};
            pool_.move_to(i, tests_[i].path.next);
        });
        pool_.pass([&](int i) { fetch(surface, tilts, tests_[i].tile, tests_[i].tiles); });
        pool_.pass([&](int i) { tests_[i].shape = {surface, tests_[i].tiles}; });
        pool_.pass([&](int i) { tests_[i].descent = {pool_.packet(i), tests_[i].path, tests_[i].shape}; });
        Outcome outcome;
        pool_.pass([&](int i) {
            judge(i, outcome);
            landing_.face(i * width, tests_[i].descent);
        });
        pool_.pass([&](int i) {
            const Test& test = tests_[i];
            landing_.locate(i * width, pool_.packet(i), test.tile, test.path, test.shape, test.descent);
        });
        return finish(outcome);
    }

private:
    /// What one pass leaves for the next.
    struct Test {
        Cells tile;
        Crossing path;
        TileLanes tiles;
        ShapeLanes<has_centres> shape;
        Descent descent;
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

    ELEVATION_INLINE void judge(int packet, Outcome& outcome) const {
        const Crossing& path = tests_[packet].path;
        const Descent& descent = tests_[packet].descent;
        const Mask<float> walled = descent.first_gap <= Reals{0};
        const Mask<float> doubtful = tests_[packet].shape.irregular || (walled && path.leave < path.enter) ||
                                     (path.enter == Reals{0} && descent.first_gap < Reals{hair}) ||
                                     (path.is_last && xsimd::abs(descent.last_gap) < Reals{hair});
        outcome.met |= set_of(path.is_reached && (doubtful || walled || descent.lands), packet);
        outcome.walled |= set_of(walled, packet);
        outcome.doubtful |= set_of(doubtful, packet);
        outcome.ended |= set_of(path.is_last, packet);
    }

    [[nodiscard]] ELEVATION_INLINE RaySet finish(const Outcome& outcome) const {
        const RaySet met = outcome.met & pool_.in_round();
        const RaySet missed = outcome.ended & ~met & pool_.in_round();
        Hit* const hits = job_.hits;
        RaySet handed_over = met & outcome.doubtful;
        for_each_bit(met, [&](int place) { landing_.write(place, hits[pool_.ray(place)]); });
        for_each_bit(met & outcome.walled & ~handed_over, [&](int place) {
            handed_over |= RaySet{move_to_wall(place, hits[pool_.ray(place)]) ? 0U : 1U} << place;
        });
        for_each_bit(missed, [&](int place) {
            hits[pool_.ray(place)] = {};
            handed_over |= RaySet{is_beyond_floats(place) ? 1U : 0U} << place;
        });
        for_each_bit(handed_over, [&](int place) { pick_one(job_, static_cast<std::size_t>(pool_.ray(place))); });
        return pool_.in_round() & ~(met | missed);
    }

    /// Returns false if there is no wall where the ray came in, which rounding can bring about.
    [[nodiscard]] ELEVATION_INLINE bool move_to_wall(int place, Hit& hit) const {
        const auto lane = static_cast<std::size_t>(place % width);
        const bool by_x = (tests_[place / width].path.enters_by_x.mask() >> lane & 1U) != 0;
        const int side = (by_x ? 2 : 3) + 2 * paces_[place / width].flip.get(2 * lane + (by_x ? 0 : 1));
        put_on_wall(hit, side);
        return overlooks(job_.surface->tiers, hit.tile, neighbour(hit.tile, direction_of_side(side)));
    }

    [[nodiscard]] ELEVATION_INLINE bool is_beyond_floats(int place) const {
        const auto lane = static_cast<std::size_t>(place % width);
        const float end = pool_.packet(place / width).end.get(lane);
        return end == unfit_for_floats || (end == longest_flight && tests_[place / width].path.leave.get(lane) >= end);
    }

    const PickJob& job_;
    RayPool& pool_;
    const PacketPace* paces_;
    Test tests_[RayPool::most_packets];
    Landing landing_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::ground
