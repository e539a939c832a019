#pragma once

// A ray a lane. Each round flies every ray on to the first block that it does not clear, and then tests it against one
// tile. A step has a long chain of dependent loads, so each step is a pass over many packets, which the CPU overlaps.
// When most lanes have finished, the rest are packed together. A ray's steps never depend on the other lanes.
//
// Only rays that stay above plain ground are decided here. The scalar march takes any that meets a hole or a notch,
// starts on or under the ground, or comes in below the map's edge.

#include <elevation/surface/detail/ray_packet.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace ground {

template <bool has_centres>
class RayRun {
public:
    static constexpr int most = 128;

    explicit RayRun(const PickJob& job) : job_(job), surface_(*job.surface), tables_(*job.tables) {}

    void pick(std::size_t first, int count) {
        first_ = first;
        launch_.take(job_, job_.rays + first, count);
        std::uint64_t doubtful[most_packets];
        const int packets = divide_up(count, width);
        active_count_ = 0;
        for (int i = 0; i < packets; ++i) {
            RayPacket& packet = packets_[i];
            const Wholes ray = load(lane_numbers) + i * width;
            const Mask<float> real = xsimd::batch_bool_cast<float>(ray < Wholes{count});
            doubtful[i] = (launch_.fill(job_, i * width, packet) && real).mask();
            packet.ray = ray;
            packet.end = xsimd::select(real, packet.end, Reals{0});
            active_[active_count_] = i;
            active_count_ += xsimd::any(packet.flying()) ? 1 : 0;
        }
        for (int i = 0; i < count; ++i) {
            hit_of(i) = {};
        }
        while (active_count_ > 0) {
            fly();
            test_tiles();
        }
        for (int i = 0; i < packets; ++i) {
            for_each_lane(doubtful[i], [&](int lane) {
                if (hit_of(i * width + lane).kind == HitKind::miss) {
                    hand_over(i * width + lane);
                }
            });
        }
    }

private:
    static constexpr int most_packets = most / width;
    static constexpr std::int32_t lane_numbers[16]{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

    [[nodiscard]] Hit& hit_of(int ray) const { return job_.hits[first_ + static_cast<std::size_t>(ray)]; }
    void hand_over(int ray) const { pick_one(job_, first_ + static_cast<std::size_t>(ray)); }

    /// Until every ray has landed or ended.
    void fly() {
        int aloft[most_packets];
        int count = active_count_;
        std::memcpy(aloft, active_, sizeof aloft);
        while (count > 0) {
            int kept = 0;
            for (int i = 0; i < count; ++i) {
                aloft[kept] = aloft[i];
                kept += skip_block(packets_[aloft[i]]) ? 1 : 0;
            }
            count = kept;
        }
    }

    /// A block at one depth, and how long the ray stays above it.
    struct Passage {
        Wholes line_x;
        Wholes line_y;
        Reals time_x;
        Reals time_y;
        Reals clear_until;
        Mask<float> clears;
    };

    [[nodiscard]] ELEVATION_INLINE Passage passage(const RayPacket& packet, int depth) const {
        const int shift = PickTables::block_shift * (depth + 1);
        const Grid<float> tops = tables_.tops[depth];
        const Wholes block = (packet.y.tile() >> shift) * tops.width() + (packet.x.tile() >> shift);
        const Reals at_top = (Reals::gather(tops.row(0), block) - packet.z) * packet.per_rise;
        const Wholes line_x = (packet.x.cell | Wholes{(1 << shift) - 1}) + 1;
        const Wholes line_y = (packet.y.cell | Wholes{(1 << shift) - 1}) + 1;
        const Reals time_x = packet.x.time_at(line_x);
        const Reals time_y = packet.y.time_at(line_y);
        const Reals leave = smaller(time_x, time_y);
        const Reals above_until =
            xsimd::select(packet.rise < Reals{0}, at_top, xsimd::select(at_top < packet.t, leave, Reals{-1e38F}));
        return {line_x, line_y, time_x, time_y, smaller(leave, above_until), above_until >= leave};
    }

    /// Moves each ray across its block, or down to the block's top. Returns whether any ray should do so again.
    ELEVATION_INLINE bool skip_block(RayPacket& packet) const {
        const Passage small = passage(packet, 0);
        Reals t = larger(packet.t, small.clear_until);
        Wholes x = xsimd::select(for_wholes(small.clears && small.time_x <= small.time_y), small.line_x, packet.x.cell);
        Wholes y = xsimd::select(for_wholes(small.clears && small.time_y <= small.time_x), small.line_y, packet.y.cell);
        for (int depth = 1; depth < packet_depths && xsimd::any(packet.depth >= Wholes{depth}); ++depth) {
            const Passage wide = passage(packet, depth);
            const Mask<float> wanted = small.clears && xsimd::batch_bool_cast<float>(packet.depth >= Wholes{depth});
            t = xsimd::select(wanted, larger(t, wide.clear_until), t);
            x = xsimd::select(for_wholes(wanted && wide.clears && wide.time_x <= wide.time_y), wide.line_x, x);
            y = xsimd::select(for_wholes(wanted && wide.clears && wide.time_y <= wide.time_x), wide.line_y, y);
        }
        // A ray that lands stays in its block, so landing again changes nothing.
        packet.x.cell = clamped(packet.x.cell_at(t), x, packet.x.last);
        packet.y.cell = clamped(packet.y.cell_at(t), y, packet.y.last);
        packet.t = t;
        return xsimd::any(small.clears && packet.flying());
    }

    void test_tiles() {
        const int packets = active_count_;
        for (int i = 0; i < packets; ++i) {
            store(columns_ + i * width, packets_[active_[i]].x.tile());
            store(rows_ + i * width, packets_[active_[i]].y.tile());
        }
        fetch(packets * width);
        int flying = 0;
        active_count_ = 0;
        for (int i = 0; i < packets; ++i) {
            const int index = active_[i];
            test_tile(packets_[index], i * width);
            const int left = std::popcount(packets_[index].flying().mask());
            active_[active_count_] = index;
            active_count_ += left > 0 ? 1 : 0;
            flying += left;
        }
        if (2 * divide_up(flying, width) <= active_count_) {
            pack();
        }
    }

    void fetch(int count) {
        const Grid<const std::uint16_t> tilts = tables_.tilts;
        const Grid<const std::uint8_t> level = surface_.tiers.level;
        const CornerGrid<const float> smooth = surface_.smooth;
        const Grid<const float> centres = surface_.centres;
        for (std::ptrdiff_t i = 0; i < count; ++i) {
            const Tile tile{columns_[i], rows_[i]};
            tiles_.code[i] = tilts[tile];
            if (!level.empty()) {
                tiles_.level[i] = level[tile];
            }
            if (!smooth.empty()) {
                tiles_.fetch_corners(i, &smooth[{tile.x, tile.y}], smooth.stride());
            }
            if constexpr (has_centres) {
                tiles_.centre[i] = centres[tile];
            }
        }
    }

    /// Fills the finished lanes of the first packets with the rays of the last.
    void pack() {
        for (int front = 0; front < active_count_ - 1; ++front) {
            RayPacket& target = packets_[active_[front]];
            std::uint64_t vacant = (!target.flying()).mask();
            while (vacant != 0 && front < active_count_ - 1) {
                RayPacket& source = packets_[active_[active_count_ - 1]];
                std::uint64_t moving = source.flying().mask();
                for (; vacant != 0 && moving != 0; vacant &= vacant - 1, moving &= moving - 1) {
                    target.copy_lane(std::countr_zero(vacant), source, std::countr_zero(moving));
                }
                source.end = xsimd::select(Mask<float>::from_mask(moving), source.end, Reals{0});
                active_count_ -= moving == 0 ? 1 : 0;
            }
        }
    }

    /// Tests each ray against the whole of its path over its tile, and moves it to the next.
    ELEVATION_INLINE void test_tile(RayPacket& packet, int slot) {
        const Reals zero{0};
        const ShapeLanes<has_centres> shape{surface_, tiles_, slot};
        const Reals enter_x = packet.x.time_at(packet.x.cell);
        const Reals enter_y = packet.y.time_at(packet.y.cell);
        const Reals leave_x = packet.x.time_at(packet.x.cell + 1);
        const Reals leave_y = packet.y.time_at(packet.y.cell + 1);
        const Reals enter = larger(larger(enter_x, enter_y), packet.start);
        const Reals leave = smaller(leave_x, leave_y);
        const Reals span = smaller(leave, packet.end) - enter;
        const Reals u = packet.x.across(enter);
        const Reals v = packet.y.across(enter);
        const Reals du = packet.x.mirrored(packet.x.speed);
        const Reals dv = packet.y.mirrored(packet.y.speed);
        const Reals above = xsimd::fma(enter, packet.rise, packet.z - shape.south_west) + packet.z_rest;
        const auto gap_after = [&](Reals dt) {
            return xsimd::fma(dt, packet.rise, above) - shape.rise(xsimd::fma(dt, du, u), xsimd::fma(dt, dv, v));
        };
        const auto crease = [&](Reals start, Reals rate) {
            return clamped(-start / xsimd::select(rate == zero, Reals{1e-25F}, rate), zero, span);
        };

        // From the far end back, so that the first piece whose end is under the ground is the one that remains.
        const Reals first_gap = above - shape.rise(u, v);
        Reals to = span;
        Reals to_gap = gap_after(span);
        Reals from = crease(u - v, du - dv);
        Reals earlier = zero;
        if constexpr (has_centres) {
            const Reals other = crease(u + v - 1.0F, du + dv);
            earlier = smaller(from, other);
            from = larger(from, other);
        }
        Reals from_gap = gap_after(from);
        const auto reach_back = [&](Reals time, Reals gap, Mask<float> under) {
            to = xsimd::select(under, from, to);
            to_gap = xsimd::select(under, from_gap, to_gap);
            from = xsimd::select(under, time, from);
            from_gap = xsimd::select(under, gap, from_gap);
        };
        if constexpr (has_centres) {
            const Reals gap = gap_after(earlier);
            reach_back(earlier, gap, smaller(gap, from_gap) <= zero);
        }
        reach_back(zero, first_gap, from_gap <= zero);

        const Mask<float> tested = packet.flying() && span >= zero;
        const Mask<float> doubtful = shape.irregular || (enter == packet.start && first_gap < Reals{hair}) ||
                                     (leave >= packet.end && xsimd::abs(to_gap) < Reals{hair});
        const Mask<float> walled = first_gap <= zero;
        const Mask<float> done = tested && (doubtful || walled || to_gap <= zero);
        if (xsimd::any(done)) {
            const Reals dt =
                xsimd::select(walled || !done, zero, xsimd::fma(to - from, from_gap / (from_gap - to_gap), from));
            const Reals half_way = (from + to) * 0.5F;
            const Reals hit_u = clamped(xsimd::fma(dt, du, u), zero, Reals{1});
            const Reals hit_v = clamped(xsimd::fma(dt, dv, v), zero, Reals{1});
            Landing landing;
            shape.store_normals(xsimd::fma(half_way, du, u), xsimd::fma(half_way, dv, v), landing.normal);
            store(landing.u, hit_u);
            store(landing.v, hit_v);
            store(landing.base, shape.south_west);
            store(landing.rise, xsimd::select(walled, above, shape.rise(hit_u, hit_v)));
            store(landing.t, enter + dt);
            store(landing.ray, packet.ray);
            store(landing.side, xsimd::select(for_wholes(enter_x >= enter_y), packet.x.flip + packet.x.flip + 2,
                                              packet.y.flip + packet.y.flip + 3));
            for_each_lane((done && !doubtful).mask(), [&](int lane) { write_hit(landing, slot, lane); });
            for_each_lane((done && !doubtful && walled).mask(), [&](int lane) { move_to_wall(landing, lane); });
            for_each_lane((done && doubtful).mask(), [&](int lane) { hand_over(landing.ray[lane]); });
        }
        const Mask<std::int32_t> by_x = for_wholes(leave_x <= leave_y);
        packet.x.cell = smaller(xsimd::select(by_x, packet.x.cell + 1, packet.x.cell), packet.x.last);
        packet.y.cell = smaller(xsimd::select(by_x, packet.y.cell, packet.y.cell + 1), packet.y.last);
        packet.t = larger(packet.t, leave);
        packet.end = xsimd::select(done, zero, packet.end);
    }

    struct Landing {
        float normal[3][width];
        float u[width];
        float v[width];
        float base[width];
        float rise[width];
        float t[width];
        std::int32_t ray[width];
        std::int32_t side[width]; ///< By which the ray came into the tile.
    };

    ELEVATION_INLINE void write_hit(const Landing& landing, int slot, int lane) const {
        const int ray = landing.ray[lane];
        const Tile tile{columns_[slot + lane], rows_[slot + lane]};
        Hit& hit = hit_of(ray);
        hit.point = {tile.x + double{landing.u[lane]}, tile.y + double{landing.v[lane]},
                     double{landing.base[lane]} + landing.rise[lane]};
        hit.distance = (launch_.head_start[ray] + landing.t[lane]) * launch_.length[ray];
        hit.tile = tile;
        hit.normal = {landing.normal[0][lane], landing.normal[1][lane], landing.normal[2][lane]};
        hit.kind = HitKind::ground;
    }

    /// Rounding can also leave a ray under the ground at an edge that has no wall.
    ELEVATION_INLINE void move_to_wall(const Landing& landing, int lane) const {
        Hit& hit = hit_of(landing.ray[lane]);
        const int side = landing.side[lane];
        if (overlooks(surface_.tiers, hit.tile, neighbour(hit.tile, direction_of_side(side)))) {
            put_on_wall(hit, side);
        } else {
            hand_over(landing.ray[lane]);
        }
    }

    const PickJob& job_;
    const Surface& surface_;
    const PickTables& tables_;
    std::size_t first_ = 0;
    RayLaunch<most> launch_;
    RayPacket packets_[most_packets];
    int active_[most_packets]{};
    int active_count_ = 0;
    std::int32_t columns_[most];
    std::int32_t rows_[most];
    FetchedTiles<most> tiles_{};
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
    // Times in floats would overflow on ground that reaches farther.
    if (larger(job.tables->top, -job.tables->bottom) > 1e6F) {
        return run_scalar(job);
    }
    job.surface->centres.empty() ? ground::pick_runs<false>(job) : ground::pick_runs<true>(job);
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(PickJob);
