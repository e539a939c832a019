#pragma once

// A tile a lane: find every neighbour that is nearer by exactly its step's cost, and keep the best that is an exit.
// The map's rim, where a neighbour is missing, goes tile by tile.

#include <elevation/detail/simd/masks.hpp>
#include <elevation/detail/walk/flow_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// The `exit_bit` of each such neighbour, legal or not.
template <class Distance>
ELEVATION_INLINE Batch<Distance> nearer_neighbours(const Distance* at, std::ptrdiff_t stride) {
    using Lanes = Batch<Distance>;
    const Lanes here = load(at);
    const auto among = [&](Direction first, Direction second, Direction third, Direction fourth) {
        const Lanes cost{static_cast<Distance>(step_cost(first))};
        const auto bit_if_nearer = [&](Direction direction) {
            const Tile step = neighbour({0, 0}, direction);
            const Mask<Distance> nearer = load(at + step.y * stride + step.x) == here - cost;
            return xsimd::bitwise_cast(nearer) & Lanes{exit_bit(direction)};
        };
        const Lanes bits = bit_if_nearer(first) | bit_if_nearer(second) | bit_if_nearer(third) | bit_if_nearer(fourth);
        return xsimd::select(here >= cost && here != Lanes{FlowJob<Distance>::unreached}, bits, Lanes{0});
    };
    return among(Direction::east, Direction::north, Direction::west, Direction::south) |
           among(Direction::north_east, Direction::north_west, Direction::south_west, Direction::south_east);
}

template <class Distance>
ELEVATION_INLINE void flow_run(const FlowJob<Distance>& job, Tile first) {
    using Bytes = Batch<std::uint8_t>;
    Distance wide[Bytes::size];
    for (std::int32_t x = 0; x < lanes<std::uint8_t>; x += lanes<Distance>) {
        store(wide + x, nearer_neighbours(&job.distance[first] + x, job.distance.stride()));
    }
    std::uint8_t narrow[Bytes::size];
    for (std::size_t x = 0; x < Bytes::size; ++x) {
        narrow[x] = static_cast<std::uint8_t>(wide[x]);
    }
    const Bytes legal = load(narrow) & load(&job.exits[first]);
    const Bytes straight = legal & Bytes{0x55};
    const Bytes choices = xsimd::select(straight == Bytes{0}, legal, straight);
    store(&job.out[first], choices & (Bytes{0} - choices));

    // The distances of `walk_distance` leave only goals with a distance and no step.
    const std::uint64_t stepless = bits_where(choices == Bytes{0});
    for (std::int32_t x = 0; stepless != 0 && x < lanes<std::uint8_t>; x += lanes<Distance>) {
        const Batch<Distance> here = load(&job.distance[first] + x);
        for_each_bit(bits_where(here != Batch<Distance>{job.unreached}) & stepless >> x, [&](int lane) {
            const Tile tile{first.x + x + lane, first.y};
            job.out[tile] = downhill_at(job, tile);
        });
    }
}

template <class Distance>
void run_vector(const FlowJob<Distance>& job) {
    constexpr std::int32_t run = lanes<std::uint8_t>;
    const Rect inner = job.area.clipped(Rect::of(job.out.size()).grown(-1));
    for (std::int32_t y = job.area.y0; y < job.area.y1; ++y) {
        const std::int32_t runs_end = y >= inner.y0 && y < inner.y1 ? inner.x1 : 0;
        for (std::int32_t x = job.area.x0; x < job.area.x1;) {
            if (x >= inner.x0 && x < runs_end && runs_end - inner.x0 >= run) {
                x = smaller(x, runs_end - run); // The last run overlaps the one before it.
                flow_run(job, {x, y});
                x += run;
            } else {
                job.out[{x, y}] = flow_at(job, {x, y});
                ++x;
            }
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(FlowJob<std::uint16_t>);
ELEVATION_KERNEL(FlowJob<std::uint32_t>);
