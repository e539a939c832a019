#pragma once

// A ray a lane. Rays first fly on to the first block that they do not clear. Each round then takes them over a few
// tiles that they plainly clear, tests them against the next, and lets them skip one block. Every part of a round is a
// pass over several packets, which hides its latency. When enough lanes have finished, the rest are packed together. A
// ray's steps never depend on the other lanes.
//
// Only rays that stay above plain ground are decided here. The scalar march takes any that meets a hole or a notch,
// starts on or under the ground, or comes in below the map's edge.

#include <elevation/surface/detail/packet_steps.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace ground {

template <bool has_centres>
class RayRun {
public:
    static constexpr int most_packets = 256 / width;
    /// Enough to hide latency, and few enough that what they pass on stays in the first cache.
    static constexpr int packets_a_pass = 64 / width;
    static constexpr int most = most_packets * width;

    explicit RayRun(const PickJob& job) : job_(job), surface_(*job.surface), tables_(*job.tables) {}

    void pick(std::size_t first, int count) {
        first_ = first;
        std::uint64_t doubtful[most_packets];
        const int packets = divide_up(count, width);
        std::uint64_t active = 0;
        for_each_group(~std::uint64_t{0} >> (64 - packets), [&](const Group& group) {
            RayLaunch launches[packets_a_pass];
            for (int slot = 0; slot < group.count; ++slot) {
                const int i = group.packet[slot];
                launches[slot].take(rays_of_packet(i, count), tables_.top,
                                    {head_start_ + i * width, length_ + i * width});
            }
            for (int slot = 0; slot < group.count; ++slot) {
                const int i = group.packet[slot];
                RayPacket& packet = packets_[i];
                packet.ray = lane_numbers() + i * width;
                const Mask<float> real = xsimd::batch_bool_cast<float>(packet.ray < Wholes{count});
                doubtful[i] = (launches[slot].fill(job_, packet) && real).mask();
                packet.end = xsimd::select(real, packet.end, Reals{0});
                active |= bit_if(xsimd::any(packet.flying()), i);
            }
        });
        std::memset(static_cast<void*>(&hit_of(0)), 0, static_cast<std::size_t>(count) * sizeof(Hit)); // All misses.
        // Rays that have landed once stay near the ground, and waiting for the few that do not costs more than it
        // saves.
        for (int steps = INT32_MAX; active != 0; steps = 1) {
            fly(active, steps);
            if constexpr (!has_centres) {
                skim(active);
            }
            std::uint64_t still = 0;
            int flying = 0;
            for_each_group(active, [&](const Group& group) { test_tiles(group, still, flying); });
            active = 4 * divide_up(flying, width) <= 3 * std::popcount(still) ? pack(still) : still;
        }
        for (int i = 0; i < packets; ++i) {
            for_each_bit(doubtful[i], [&](int lane) {
                if (hit_of(i * width + lane).kind == HitKind::miss) {
                    hand_over(i * width + lane);
                }
            });
        }
    }

private:
    /// Each lane's hit, laid out so that it converts and copies four values at a time.
    struct Landing {
        float base[width][4];   ///< The tile's south-west corner.
        float offset[width][4]; ///< From there, and then the time.
        float normal[width][4];
        std::int32_t ray[width];
    };

    /// What one pass of a round leaves for the next.
    struct Progress {

        TileLanes tiles;
        ShapeLanes<has_centres> shape;
        Crossing path;
        Reals diagonal;
        Descent descent;
        Landing landing;
    };

    /// Sets of packets are bits, since a list's stores would hold back the loads after them.
    [[nodiscard]] static ELEVATION_INLINE std::uint64_t bit_if(bool wanted, int packet) {
        return static_cast<std::uint64_t>(wanted) << packet;
    }

    struct Group {
        int packet[packets_a_pass];
        int count;
    };

    template <class Visit>
    static ELEVATION_INLINE void for_each_group(std::uint64_t packets, const Visit& visit) {
        while (packets != 0) {
            Group group;
            for (group.count = 0; group.count < packets_a_pass && packets != 0; packets &= packets - 1) {
                group.packet[group.count++] = std::countr_zero(packets);
            }
            visit(group);
        }
    }

    [[nodiscard]] Hit& hit_of(int ray) const { return job_.hits[first_ + static_cast<std::size_t>(ray)]; }
    void hand_over(int ray) const { pick_one(job_, first_ + static_cast<std::size_t>(ray)); }

    /// The last packet of a batch repeats its rays to fill its lanes.
    [[nodiscard]] ELEVATION_INLINE const Ray* rays_of_packet(int packet, int count) {
        const Ray* const rays = job_.rays + first_ + packet * width;
        const int rest = count - packet * width;
        for (int lane = 0; lane < width && rest < width; ++lane) {
            last_rays_[lane] = rays[lane % rest];
        }
        return rest < width ? last_rays_ : rays;
    }

    /// Until every ray has landed or ended, or taken this many steps.
    void fly(std::uint64_t aloft, int steps) {
        std::uint64_t soaring[packet_depths]{};
        for_each_bit(aloft, [&](int i) {
            for (int depth = 1; depth < packet_depths; ++depth) {
                soaring[depth] |= bit_if(xsimd::any(packets_[i].depth >= Wholes{depth}), i);
            }
        });
        for (; aloft != 0 && steps > 0; --steps) {
            for_each_bit(aloft, [&](int i) { tops_[i][0] = block_tops(tables_, packets_[i], 0); });
            for (int depth = 1; depth < packet_depths; ++depth) {
                for_each_bit(aloft & soaring[depth],
                             [&](int i) { tops_[i][depth] = block_tops(tables_, packets_[i], depth); });
            }
            std::uint64_t still = 0;
            for_each_bit(aloft & ~soaring[1], [&](int i) { still |= bit_if(skip_block<1>(i), i); });
            for_each_bit(aloft & soaring[1] & ~soaring[2], [&](int i) { still |= bit_if(skip_block<2>(i), i); });
            for_each_bit(aloft & soaring[2], [&](int i) { still |= bit_if(skip_block<3>(i), i); });
            aloft = still;
        }
    }

    /// Moves each ray across its block, or down to the block's top. Returns whether any ray should do so again.
    template <int depths>
    ELEVATION_INLINE bool skip_block(int index) {
        RayPacket& packet = packets_[index];
        const Passage small{packet, tops_[index][0], 0};
        Reals t = larger(packet.t, small.clear_until);
        Wholes x = xsimd::select(for_wholes(small.by_x), small.line_x, packet.x.cell);
        Wholes y = xsimd::select(for_wholes(small.by_y), small.line_y, packet.y.cell);
        for (int depth = 1; depth < depths; ++depth) {
            const Passage wide{packet, tops_[index][depth], depth};
            const Mask<float> wanted = small.clears && xsimd::batch_bool_cast<float>(packet.depth >= Wholes{depth});
            t = xsimd::select(wanted, larger(t, wide.clear_until), t);
            x = xsimd::select(for_wholes(wanted && wide.by_x), wide.line_x, x);
            y = xsimd::select(for_wholes(wanted && wide.by_y), wide.line_y, y);
        }
        // A ray that lands stays in its block, so landing again changes nothing.
        packet.x.cell = clamped(packet.x.cell_at(t), x, packet.x.last);
        packet.y.cell = clamped(packet.y.cell_at(t), y, packet.y.last);
        packet.t = t;
        return xsimd::any(small.clears && packet.flying());
    }

    /// Takes rays over the next few tiles whose headroom they stay in, at a fraction of the cost of testing them.
    void skim(std::uint64_t packets) {
        constexpr int most_skimmed = 3;
        const Grid<const std::uint8_t> headroom = tables_.headroom;
        const Reals ceiling{static_cast<float>(tables_.scale.ceiling)};
        const Reals step{static_cast<float>(tables_.scale.step)};
        for (int tiles = 0; tiles < most_skimmed && packets != 0; ++tiles) {
            for_each_bit(packets, [&](int i) {
                const Offsets offsets{headroom, packets_[i].x.tile(), packets_[i].y.tile()};
                tops_[i][0] = ceiling - xsimd::to_float(offsets.wholes(headroom.row(0))) * step;
            });
            std::uint64_t moved = 0;
            for_each_bit(packets, [&](int i) { moved |= bit_if(skip_tile(packets_[i], tops_[i][0]), i); });
            packets = moved;
        }
    }

    /// Moves each ray that stays above `top` to its next tile. Returns whether any did.
    static ELEVATION_INLINE bool skip_tile(RayPacket& packet, Reals top) {
        const Reals time_x = packet.x.time_at(packet.x.cell + 1);
        const Reals time_y = packet.y.time_at(packet.y.cell + 1);
        const Reals leave = smaller(time_x, time_y);
        const Reals lowest = smaller(leave * packet.rise, packet.t * packet.rise);
        const Mask<float> clears = lowest > top - packet.z && packet.flying();
        const Mask<float> by_x = time_x <= time_y;
        packet.x.cell = smaller(xsimd::incr_if(packet.x.cell, for_wholes(clears && by_x)), packet.x.last);
        packet.y.cell = smaller(xsimd::incr_if(packet.y.cell, for_wholes(clears && !by_x)), packet.y.last);
        packet.t = xsimd::select(clears, larger(packet.t, leave), packet.t);
        return xsimd::any(clears);
    }

    /// Tests each ray against its tile, and moves it to the next. Adds the packets and the rays that still fly.
    void test_tiles(const Group& group, std::uint64_t& still, int& flying) {
        Progress progress[packets_a_pass];
        const auto pass = [&](const auto& step) {
            for (int slot = 0; slot < group.count; ++slot) {
                step(packets_[group.packet[slot]], progress[slot], slot);
            }
        };
        pass([&](RayPacket& packet, Progress& at, int) { fetch(packet, at.tiles); });
        pass([&](RayPacket& packet, Progress& at, int) {
            at.path = Crossing{packet};
            at.diagonal = at.path.diagonal();
            at.shape = {surface_, at.tiles};
        });
        std::uint64_t landed = 0;
        pass([&](RayPacket& packet, Progress& at, int slot) {
            at.descent = {packet, at.path, at.diagonal, at.shape};
            at.descent.done = at.descent.done && packet.flying();
            landed |= bit_if(xsimd::any(at.descent.done), slot);
        });
        for_each_bit(landed, [&](int slot) { land(packets_[group.packet[slot]], progress[slot]); });
        for_each_bit(landed, [&](int slot) { write_hits(packets_[group.packet[slot]], progress[slot]); });
        pass([&](RayPacket& packet, Progress& at, int slot) {
            const Mask<std::int32_t> by_x = for_wholes(at.path.leaves_by_x);
            packet.x.cell = smaller(xsimd::select(by_x, packet.x.cell + 1, packet.x.cell), packet.x.last);
            packet.y.cell = smaller(xsimd::select(by_x, packet.y.cell, packet.y.cell + 1), packet.y.last);
            packet.t = larger(packet.t, at.path.leave);
            packet.end = xsimd::select(at.descent.done, Reals{0}, packet.end);
            flying += std::popcount(packet.flying().mask());
            still |= bit_if(xsimd::any(packet.flying()), group.packet[slot]);
        });
    }

    ELEVATION_INLINE void fetch(const RayPacket& packet, TileLanes& tiles) const {
        const Wholes x = packet.x.tile();
        const Wholes y = packet.y.tile();
        const Tile tile{x.first(), y.first()};
        if (xsimd::any(x != Wholes{tile.x} || y != Wholes{tile.y})) {
            fetch_tiles<has_centres>(surface_, x, y, tiles);
            tiles.code = Offsets{tables_.tilts, x, y}.wholes(tables_.tilts.row(0));
            return;
        }
        // The rays of neighbouring pixels are often over one tile.
        tiles.code = Wholes{tables_.tilts[tile]};
        tiles.level = Wholes{surface_.tiers.level.empty() ? 0 : surface_.tiers.level[tile]};
        for (int corner = 0; corner < 4; ++corner) {
            tiles.smooth[corner] = Reals{surface_.smooth.empty() ? 0 : surface_.smooth[corner_of(tile, corner)]};
        }
        if constexpr (has_centres) {
            tiles.centre = Reals{surface_.centres[tile]};
        }
    }

    static ELEVATION_INLINE void land(const RayPacket& packet, Progress& at) {
        const Reals zero{0};
        const Descent& piece = at.descent;
        const Reals share = piece.from_gap / (piece.from_gap - piece.to_gap);
        const Reals dt = xsimd::select(piece.walled, zero, xsimd::fma(piece.to - piece.from, share, piece.from));
        const Reals u = clamped(at.path.u_after(dt), zero, Reals{1});
        const Reals v = clamped(at.path.v_after(dt), zero, Reals{1});
        const Reals half_way = (piece.from + piece.to) * 0.5F;
        const NormalLanes normal = at.shape.normal(at.path.u_after(half_way), at.path.v_after(half_way));
        store_by_lane(at.landing.base, xsimd::to_float(packet.x.tile()), xsimd::to_float(packet.y.tile()),
                      at.shape.south_west, zero);
        store_by_lane(at.landing.offset, u, v, xsimd::select(piece.walled, piece.above, at.shape.rise(u, v)),
                      at.path.enter + dt);
        store_by_lane(at.landing.normal, normal.x, normal.y, normal.z, zero);
        store(at.landing.ray, packet.ray);
    }

    ELEVATION_INLINE void write_hits(const RayPacket& packet, const Progress& at) const {
        const Landing& landing = at.landing;
        const Descent& piece = at.descent;
        Hit* const hits = &hit_of(0);
        for_each_bit(piece.done.mask(), [&](int lane) {
            const int ray = landing.ray[lane];
            const float* const base = landing.base[lane];
            Hit& hit = hits[ray];
            static_assert(offsetof(Hit, point) == 0 && offsetof(Hit, distance) == sizeof(Point3));
            store_sum(&hit, base, landing.offset[lane]);
            hit.distance = (head_start_[ray] + landing.offset[lane][3]) * length_[ray];
            hit.tile = {static_cast<std::int32_t>(base[0]), static_cast<std::int32_t>(base[1])};
            std::memcpy(static_cast<void*>(&hit.normal), landing.normal[lane], sizeof hit.normal);
            hit.kind = HitKind::ground;
        });
        for_each_bit((piece.done && (piece.walled || piece.doubtful)).mask(), [&](int lane) {
            const bool by_x = has_lane(at.path.enters_by_x, lane);
            const int side = (by_x ? 2 : 3) + 2 * (by_x ? packet.x : packet.y).flip.get(static_cast<std::size_t>(lane));
            if (has_lane(piece.doubtful, lane) || !move_to_wall(surface_.tiers, hits[landing.ray[lane]], side)) {
                hand_over(landing.ray[lane]);
            }
        });
    }

    /// Fills the finished lanes of the first packets with the rays of the last. Returns the packets that remain.
    std::uint64_t pack(std::uint64_t active) {
        std::uint64_t full = 0;
        while ((active & (active - 1)) != 0) {
            const int front = std::countr_zero(active);
            const int back = 63 - std::countl_zero(active);
            RayPacket& source = packets_[back];
            std::uint64_t vacant = (!packets_[front].flying()).mask();
            std::uint64_t moving = source.flying().mask();
            for (; vacant != 0 && moving != 0; vacant &= vacant - 1, moving &= moving - 1) {
                packets_[front].copy_lane(std::countr_zero(vacant), source, std::countr_zero(moving));
            }
            source.end = xsimd::select(Mask<float>::from_mask(moving), source.end, Reals{0});
            full |= bit_if(vacant == 0, front);
            active &= ~(full | bit_if(moving == 0, back));
        }
        return full | active;
    }

    const PickJob& job_;
    const Surface& surface_;
    const PickTables& tables_;
    std::size_t first_ = 0;
    double head_start_[most];
    double length_[most];
    Ray last_rays_[width];

    RayPacket packets_[most_packets];
    Reals tops_[most_packets][packet_depths];
};

template <bool has_centres>
void pick_runs(const PickJob& job) {
    constexpr std::size_t most = RayRun<has_centres>::most;
    RayRun<has_centres> run{job};
    for (std::size_t first = 0; first < job.count; first += most) {
        run.pick(first, static_cast<int>(smaller(job.count - first, most)));
    }
}

} // namespace ground

inline void run_vector(const PickJob& job) {
    if (!ground::suits_lanes(*job.surface, *job.tables)) {
        return run_scalar(job);
    }
    job.surface->centres.empty() ? ground::pick_runs<false>(job) : ground::pick_runs<true>(job);
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(PickJob);
