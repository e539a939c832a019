#pragma once

// A ray a lane, from a pool that is topped up as rays finish. A round takes every ray over the next few blocks and
// tiles that it plainly clears, and tests it against the tile where it stops. Each part of a round is a short pass over
// all the packets, which hides its latency. A ray's steps never depend on the other rays.
//
// Only rays that stay on or above plain ground are decided here. The scalar march takes any that meets a notch, drops
// into a hole, starts under the ground, or comes in below the map's edge.

#include <elevation/detail/pick/beam.hpp>
#include <elevation/detail/pick/packet_tile.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace ground {

struct Headroom {
    const std::uint8_t* steps;
    Reals ceiling;
    Reals per_step;
};

/// The next few squares that each ray crosses, of `1 << shift` tiles a side. It lists them before it reads any, so that
/// no read waits for another, and then finds the first that the ray may touch.
template <int shift>
class Lookahead {
public:
    ELEVATION_INLINE void plan(std::int32_t stride, const RayPacket& rays, const PacketPace& pace) {
        const auto [way_x, way_y] = rays.way_to((rays.cell | Cells{side - 1}) + Cells{1});
        const Reals pace_x = pace.x * side;
        const Reals pace_y = pace.y * side;
        const Cells last = pace.last >> shift;
        const Reals slack = larger(pace.x, pace.y);
        Reals time_x = way_x * pace.x;
        Reals time_y = way_y * pace.y;
        Cells square = rays.cell >> shift;
        for (int i = 0; i < steps; ++i) {
            const Mask<float> by_x = time_x <= time_y;
            squares_[i] = square;
            store(offsets_[i].of, offsets_of(smaller(square, last) ^ pace.flip, stride));
            // At a corner it touches a square that is not listed, so it must not get past this one.
            leaves_[i] = xsimd::select(may_meet_corner(time_x, time_y, slack), Reals{1e30F}, smaller(time_x, time_y));
            time_x += only(by_x, pace_x);
            time_y += unless(by_x, pace_y);
            square = stepped(square, by_x);
        }
        squares_[steps] = square;
    }

    /// For tiles.
    [[nodiscard]] ELEVATION_INLINE Cells first_too_high(const Headroom& headroom, const RayPacket& rays,
                                                        const PacketPace& pace) const {
        const Reals start = (headroom.ceiling - pace.z) * headroom.per_step;
        const Reals sink = pace.sink * headroom.per_step;
        const Reals origin = (headroom.ceiling - rays.z) * headroom.per_step;
        const Reals climb = larger(rays.rise, Reals{0}) * headroom.per_step;
        Cells tile = squares_[steps];
        for (int i = steps - 1; i >= 0; --i) {
            const Reals room = xsimd::to_float(offsets_[i].wholes(headroom.steps));
            const Reals risen = i == 0 ? start : xsimd::fnma(leaves_[larger(i - 1, 0)], climb, origin);
            tile = either(xsimd::fma(leaves_[i], sink, risen) < room, tile, squares_[i]);
        }
        return tile;
    }

    /// For blocks: finds when each ray first is no higher than the one that it is over.
    ELEVATION_INLINE void descend(const float* tops, const PacketPace& pace) {
        Cells block = squares_[steps];
        Reals enter = leaves_[steps - 1];
        Reals top = pace.z;
        for (int i = steps - 1; i >= 0; --i) {
            const Reals this_top = offsets_[i].reals(tops);
            const Mask<float> lands = xsimd::fnma(leaves_[i], pace.sink, pace.z) <= this_top;
            block = either(lands, squares_[i], block);
            top = xsimd::select(lands, this_top, top);
            enter = i == 0 ? unless(lands, enter) : xsimd::select(lands, leaves_[larger(i - 1, 0)], enter);
        }
        squares_[0] = block;
        leaves_[0] = smaller(larger(enter, (pace.z - top) * pace.per_sink), Reals{2 * longest_in_floats});
    }

    /// The tile where it does. Near a line this may be the one before, which costs a step, but never the one after.
    [[nodiscard]] ELEVATION_INLINE Cells landing(const RayPacket& rays) const {
        const auto cells_on = [&](Reals start, Reals speed) {
            return xsimd::to_int(xsimd::fma(leaves_[0], speed, start - 1.0F / 1024));
        };
        const Cells tile = rays.anchor + cells_at(cells_on(rays.x, rays.speed_x), cells_on(rays.y, rays.speed_y));
        const Cells first = squares_[0] << shift;
        return larger(clamped(tile, first, first | Cells{side - 1}), rays.cell);
    }

private:
    static constexpr int steps = 4;
    static constexpr std::int16_t side = 1 << shift;

    Cells squares_[steps + 1];
    Reals leaves_[steps]; ///< When the ray leaves each.
    Offsets offsets_[steps];
};

class PacketPicker {
public:
    explicit PacketPicker(const PickJob& job) : job_(job), tables_(*job.tables) {}

    void pick_all() {
        while (pool_.count() > 0 || loaded_ < static_cast<int>(job_.count)) {
            top_up();
            if (pool_.count() == 0) {
                continue;
            }
            pool_.fill_last_packet();
            set_pace();
            skip_blocks<2>();
            skip_blocks<1>();
            skip_blocks<0>();
            for (int packets = most_packets, turn = 0; turn < 3 && packets > 0; ++turn) {
                skip_tiles(packets, turn > 0);
                packets = rising_packets_;
            }
            pool_.keep(job_.surface->centres.empty() ? test_tiles<false>() : test_tiles<true>());
        }
    }

private:
    static constexpr int most_packets = RayPool::most_packets;

    /// The blocks of each depth are worth the while of a ray that may cross more tiles than this.
    static constexpr float worth_blocks[3]{3, 48, 384};

    /// After its first round a ray is near the ground, and one this short goes on by tiles alone.
    static constexpr float short_ray = 32;

    void top_up() {
        constexpr int half = width / 2;
        const int room = divide_up(larger(RayPool::most - pool_.count(), 0), width) * width;
        const int count = smaller(static_cast<int>(job_.count) - loaded_, room);
        const PickJob job = job_;
        const Ray* const rays = job.rays + loaded_;
        PacketLoader loader;
        for (int first = 0; first < divide_up(count, width) * width; first += half) {
            if (first + half > count) [[unlikely]] {
                for (int lane = 0; lane < half; ++lane) {
                    last_rays_[lane] = rays[smaller(first + lane, count - 1)];
                }
            }
            loader.take(job, first + half > count ? last_rays_ : rays + first, first);
        }
        for (int first = 0; first < count; first += width) {
            const RayPacket packet = loader.packet(job, first, lane_numbers() + (loaded_ + first));
            if (first + width <= count && xsimd::all(packet.end == Reals{out_of_reach})) {
                std::memset(static_cast<void*>(job.hits + loaded_ + first), 0, width * sizeof(Hit)); // Misses.
            } else {
                pool_.add(packet, smaller(count - first, width));
            }
        }
        loaded_ += count;
    }

    void set_pace() {
        const Rect area = job_.area;
        const Reals bottom{tables_.bottom};
        const Reals is_short{short_ray};
        Reals most{0};
        RaySet long_rays = 0;
        RaySet rising = 0;
        pool_.pass([&](int i) {
            const RayPacket rays = pool_.packet(i);
            paces_[i] = {rays, area};
            const Mask<float> rises = rays.rise > Reals{0};
            const Reals ahead =
                smaller(rays.end, (rays.z - bottom) * paces_[i].per_sink) * (rays.speed_x + rays.speed_y);
            tiles_ahead_[i] =
                unless(rays.end < Reals{0} || ((pool_.carried_over(i) || rises) && ahead < is_short), ahead);
            rising |= set_of(rises && pool_.carried_over(i), i);
            most = larger(tiles_ahead_[i], most);
            long_rays |= set_of(tiles_ahead_[i] > Reals{worth_blocks[0]}, i);
        });
        most_ahead_ = most;
        rising_packets_ = divide_up(RayPool::most - std::countl_zero(rising), width);
        first_long_ = std::countr_zero(long_rays) / width;
    }

    template <int depth>
    void skip_blocks() {
        const Reals enough{worth_blocks[depth]};
        if (depth >= tables_.depths || !xsimd::any(most_ahead_ > enough)) {
            return;
        }
        const Grid<const float> tops = tables_.tops[depth];
        Lookahead<(depth + 1) * PickTables::block_shift> lookaheads[most_packets];
        pool_.pass([&](int i) { lookaheads[i].plan(tops.width(), pool_.packet(i), paces_[i]); }, first_long_);
        pool_.pass(
            [&](int i) {
                const RayPacket rays = pool_.packet(i);
                lookaheads[i].descend(tops.row(0), paces_[i]);
                pool_.move_to(i, either(tiles_ahead_[i] > enough, lookaheads[i].landing(rays), rays.cell));
            },
            first_long_);
    }

    /// A rising ray soon leaves the ground behind, so after its first round it gets more turns at this.
    void skip_tiles(int packets, bool only_rising) {
        Lookahead<0> lookaheads[most_packets];
        const std::int32_t stride = tables_.headroom.width();
        const Headroom headroom{tables_.headroom.row(0), Reals{static_cast<float>(tables_.scale.ceiling)},
                                Reals{static_cast<float>(tables_.scale.per_step)}};
        pool_.pass([&](int i) { lookaheads[i].plan(stride, pool_.packet(i), paces_[i]); }, 0, packets);
        pool_.pass(
            [&](int i) {
                const RayPacket rays = pool_.packet(i);
                const Cells tile = lookaheads[i].first_too_high(headroom, rays, paces_[i]);
                pool_.move_to(i, only_rising ? either(rays.rise > Reals{0} && pool_.carried_over(i), tile, rays.cell)
                                             : tile);
            },
            0, packets);
    }

    template <bool has_centres>
    [[nodiscard]] ELEVATION_NOINLINE RaySet test_tiles() {
        return PoolIntersector<has_centres>{job_, pool_, paces_}.run();
    }

    const PickJob job_;
    const PickTables& tables_;
    int loaded_ = 0;
    Ray last_rays_[width / 2]{};
    RayPool pool_;
    PacketPace paces_[most_packets];
    Reals tiles_ahead_[most_packets];
    Reals most_ahead_;
    int first_long_ = 0;     ///< No packet before this has a use for blocks.
    int rising_packets_ = 0; ///< No later packet has a rising ray that has been through a round.
};

/// Times in floats would overflow on ground that reaches farther than this allows, and cells on a wider map.
[[nodiscard]] ELEVATION_INLINE bool suits_lanes(const Surface& surface, const PickTables& tables) {
    return larger(tables.top, -tables.bottom) <= 1e6F && has_short_offsets(surface) &&
           larger(surface.size().width, surface.size().height) <= 32000;
}

/// The job's rays from `from` up to `to`.
ELEVATION_NOINLINE inline void pick_in_pool(const PickJob& job, std::size_t from, std::size_t to) {
    constexpr std::size_t most = std::size_t{1} << 30U; // A ray's place fits a lane.
    for (std::size_t first = from; first < to; first += most) {
        PickJob part = job;
        part.rays += first;
        part.hits += first;
        part.count = smaller(to - first, most);
        PacketPicker{part}.pick_all();
    }
}

/// Returns false, and writes nothing, if a beam cannot take these rays.
[[nodiscard]] ELEVATION_INLINE bool pick_in_beam(const PickJob& job, Beam& beam, std::size_t first, int count) {
    const Ray* const rays = job.rays + first;
    Hit* const hits = job.hits + first;
    if (!beam.aim(rays[0], rays[count - 1], count)) {
        return false;
    }
    RepeatedSix lead;
    for (std::size_t i = 0; i < sizeof lead; i += sizeof(Ray)) {
        std::memcpy(reinterpret_cast<std::byte*>(&lead) + i, rays, sizeof(Ray));
    }
    if (!beam.trace([&](int i, Reals(&out)[6]) { load_sixes(&rays[i * width].origin.x, lead, out); })) {
        return false;
    }
    beam.write_hits(0, count / width, hits);
    beam.for_each_doubt([&](int place) { job.march(job, rays[place], hits[place]); });
    return true;
}

/// Tries long runs of rays and then short ones, and leaves the rest to the pool.
ELEVATION_NOINLINE inline void pick_in_beams(const PickJob& job) {
    constexpr std::size_t longest = Beam::most;
    constexpr std::size_t shortest = longest / 4;
    Beam beam{job, true};
    std::size_t done = 0;
    std::size_t count = longest;
    for (std::size_t first = 0; first + shortest <= job.count;) {
        if (first + count <= job.count && pick_in_beam(job, beam, first, static_cast<int>(count))) {
            pick_in_pool(job, done, first);
            done = first + count;
        } else if (count == longest) {
            count = shortest;
            continue;
        }
        first += count;
        count = first % longest == 0 ? longest : shortest;
    }
    pick_in_pool(job, done, job.count);
}

} // namespace ground

inline void run_vector(const PickJob& job) {
    if (!ground::suits_lanes(*job.surface, *job.tables)) {
        run_scalar(job);
    } else if (job.coherent) {
        ground::pick_in_beams(job);
    } else {
        ground::pick_in_pool(job, 0, job.count);
    }
}

/// Nearly all rays have six modest numbers and some slope, which the high words of their doubles show. This keeps the
/// range of each word, and leaves any batch with another kind of ray to the scalar code.
inline void run_vector(const RayCheckJob& job) {
    using ground::Wholes;
    constexpr std::size_t words = sizeof(Ray) / sizeof(std::int32_t);
    constexpr std::size_t rays_a_step = Wholes::size / 4;
    constexpr auto high_word = [](double value) { return static_cast<std::int32_t>(magnitude_bits(value) >> 33U); };
    Wholes most[3]{Wholes{0}, Wholes{0}, Wholes{0}};
    Wholes least[3]{Wholes{INT32_MAX}, Wholes{INT32_MAX}, Wholes{INT32_MAX}};
    std::size_t good = 0;
    for (; good + rays_a_step <= job.count; good += rays_a_step) {
        for (std::size_t i = 0; i < 3; ++i) {
            const Wholes bits = xsimd::bitwise_cast<std::int32_t>(
                                    load(reinterpret_cast<const std::uint8_t*>(job.rays + good) + i * sizeof(Wholes))) &
                                Wholes{INT32_MAX};
            most[i] = larger(most[i], bits);
            least[i] = smaller(least[i], bits);
        }
    }
    for (std::size_t word = 1; word < words * rays_a_step; word += 2) {
        const std::size_t batch = word / Wholes::size;
        const bool is_rise = word % words == words - 1;
        if (most[batch].get(word % Wholes::size) >= high_word(farthest_coordinate) ||
            (is_rise && least[batch].get(word % Wholes::size) <= high_word(1e-200))) {
            good = 0;
        }
    }
    run_scalar(RayCheckJob{job.rays + good, job.count - good, job.first_bad});
    *job.first_bad += good;
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(PickJob);
ELEVATION_KERNEL(RayCheckJob);
