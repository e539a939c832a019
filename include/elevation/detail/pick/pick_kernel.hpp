#pragma once

// A ray a lane, from a pool that is topped up as rays finish. A round takes every ray over the next few blocks and
// tiles that it plainly clears, and tests it against the tile where it stops. Each part of a round is a short pass over
// all the packets, which hides its latency. A ray's steps never depend on the other rays.
//
// Only rays that stay above plain ground are decided here. The scalar march takes any that meets a hole or a notch,
// starts on or under the ground, or comes in below the map's edge.

#include <elevation/detail/pick/packet_launch.hpp>
#include <elevation/detail/pick/packet_skim.hpp>
#include <elevation/detail/pick/pool_contact.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace ground {

class RayRounds {
public:
    explicit RayRounds(const PickJob& job) : job_(job), tables_(*job.tables) {}

    void pick_all() {
        for (top_up(); pool_.count() > 0; top_up()) {
            pool_.fill_last_packet();
            set_pace();
            fly<2>();
            fly<1>();
            fly<0>();
            if (job_.surface->centres.empty()) {
                skim(); // Headroom knows nothing of centres.
                pool_.keep(test_tiles<false>());
            } else {
                pool_.keep(test_tiles<true>());
            }
        }
    }

private:
    static constexpr int most_packets = RayPool::most_packets;

    /// The blocks of each depth are worth the while of a ray that may cross more tiles than this.
    static constexpr float worth_blocks[3]{3, 48, 384};

    /// After its first round a ray is near the ground, and one this short goes on by tiles alone.
    static constexpr float short_flight = 32;

    void top_up() {
        constexpr int half = width / 2;
        const int room = divide_up(larger(RayPool::most - pool_.count(), 0), width) * width;
        const int count = smaller(static_cast<int>(job_.count) - launched_, room);
        const PickJob job = job_;
        const Ray* const rays = job.rays + launched_;
        PacketLaunch launch;
        for (int first = 0; first < divide_up(count, width) * width; first += half) {
            if (first + half > count) [[unlikely]] {
                for (int lane = 0; lane < half; ++lane) {
                    last_rays_[lane] = rays[smaller(first + lane, count - 1)];
                }
            }
            launch.take(job, first + half > count ? last_rays_ : rays + first, first);
        }
        for (int first = 0; first < count; first += width) {
            pool_.add(launch.packet(job, first, lane_numbers() + (launched_ + first)), smaller(count - first, width));
        }
        launched_ += count;
    }

    void set_pace() {
        const Rect area = job_.area;
        const Reals bottom{tables_.bottom};
        const Reals is_short{job_.surface->centres.empty() ? short_flight : 0};
        Reals most{0};
        RaySet flying = 0;
        pool_.pass([&](int i) {
            const RayPacket rays = pool_.packet(i);
            paces_[i] = {rays, area};
            const Reals ahead = smaller(rays.end, (rays.z - bottom) * paces_[i].fall) * (rays.speed_x + rays.speed_y);
            tiles_ahead_[i] = unless(rays.end < Reals{0} || (pool_.seasoned(i) && ahead < is_short), ahead);
            most = larger(tiles_ahead_[i], most);
            flying |= set_of(tiles_ahead_[i] > Reals{worth_blocks[0]}, i);
        });
        most_ahead_ = most;
        first_flying_ = std::countr_zero(flying) / width;
    }

    template <int depth>
    void fly() {
        const Reals enough{worth_blocks[depth]};
        if (depth >= tables_.depths || !xsimd::any(most_ahead_ > enough)) {
            return;
        }
        const Grid<const float> tops = tables_.tops[depth];
        Skim<(depth + 1) * PickTables::block_shift> skims[most_packets];
        pool_.pass([&](int i) { skims[i].plan(tops.width(), pool_.packet(i), paces_[i]); }, first_flying_);
        pool_.pass(
            [&](int i) {
                const RayPacket rays = pool_.packet(i);
                skims[i].descend(tops.row(0), paces_[i]);
                pool_.move_to(i, either(tiles_ahead_[i] > enough, skims[i].landing(rays), rays.cell));
            },
            first_flying_);
    }

    void skim() {
        Skim<0> skims[most_packets];
        const std::int32_t stride = tables_.headroom.width();
        const Headroom headroom{tables_.headroom.row(0), Reals{static_cast<float>(tables_.scale.ceiling)},
                                Reals{static_cast<float>(tables_.scale.per_step)}};
        pool_.pass([&](int i) { skims[i].plan(stride, pool_.packet(i), paces_[i]); });
        pool_.pass([&](int i) { pool_.move_to(i, skims[i].first_too_high(headroom, paces_[i])); });
    }

    template <bool has_centres>
    [[nodiscard]] ELEVATION_NOINLINE RaySet test_tiles() {
        return PoolContact<has_centres>{job_, pool_, paces_}.run();
    }

    const PickJob job_;
    const PickTables& tables_;
    int launched_ = 0;
    Ray last_rays_[width / 2];
    RayPool pool_;
    PacketPace paces_[most_packets];
    Reals tiles_ahead_[most_packets];
    Reals most_ahead_;
    int first_flying_ = 0; ///< No packet before this has a use for blocks.
};

/// Times in floats would overflow on ground that reaches farther than this allows, and cells on a wider map.
[[nodiscard]] ELEVATION_INLINE bool suits_lanes(const Surface& surface, const PickTables& tables) {
    return larger(tables.top, -tables.bottom) <= 1e6F && has_short_offsets(surface) &&
           larger(surface.size().width, surface.size().height) <= 32000;
}

} // namespace ground

inline void run_vector(const PickJob& job) {
    if (!ground::suits_lanes(*job.surface, *job.tables)) {
        return run_scalar(job);
    }
    constexpr std::size_t most = std::size_t{1} << 30U; // A ray's place fits a lane.
    for (std::size_t first = 0; first < job.count; first += most) {
        PickJob part = job;
        part.rays += first;
        part.hits += first;
        part.count = smaller(job.count - first, most);
        ground::RayRounds{part}.pick_all();
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(PickJob);
