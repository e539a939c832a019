#pragma once

// A tile a lane: price each step, and keep the best that is open and leads to a tile nearer by exactly that price.
// A floor's rim, where a neighbour is missing, goes tile by tile.

#include <elevation/detail/simd/moves.hpp>
#include <elevation/detail/travel/travel_flow_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

ELEVATION_INLINE void flow_run(const TravelFlowJob& job, Tile first) {
    using Ints = Batch<std::int32_t>;
    const auto distance_at = [&](Tile tile) { return xsimd::bitwise_cast<std::int32_t>(load(&job.distance[tile])); };
    const Ints here = distance_at(first);
    const Ints exits = load_widened(&job.floor.exits[first]);
    const Ints level = job.climb_cost == 0 ? Ints{0} : load_widened(&job.floor.tiers.level[first]);
    const Ints sign{INT32_MIN};
    Ints choice{TravelFlowJob::undecided};
    ELEVATION_UNROLL(8)
    for (unsigned worse = 0; worse < 8; ++worse) {
        const Direction direction = flow_choice(7 - worse);
        const Tile next = neighbour(first, direction);
        const Ints weight = job.floor.weights.empty() ? Ints{1} : load_widened(&job.floor.weights[next]);
        Ints cost = is_diagonal(direction) ? (weight << 3) - weight : (weight << 2) + weight;
        if (job.climb_cost != 0) {
            cost += larger(load_widened(&job.floor.tiers.level[next]) - level, Ints{0}) *
                    Ints{static_cast<std::int32_t>(job.climb_cost)};
        }
        const Ints there = distance_at(next);
        const Ints bit{exit_bit(direction)};
        const Mask<std::int32_t> nearer = (there ^ sign) < (here ^ sign);
        choice = xsimd::select(nearer && here - there == cost && (exits & bit) == bit, bit, choice);
    }
    store_low_bytes(&job.out[first], xsimd::select(here == Ints{-1}, Ints{0}, choice));
}

inline void run_vector(const TravelFlowJob& job) {
    static_assert(straight_cost == 5 && diagonal_cost == 7);
    constexpr std::int32_t run = lanes<std::int32_t>;
    const TravelFlowJob own = job; // A store of bytes could change `job`, as far as the compiler knows.
    const Size size = own.out.size();
    for (std::int32_t y = 0; y < size.height; ++y) {
        const bool by_runs = y > 0 && y < size.height - 1 && size.width >= run + 2;
        for (std::int32_t x = 0; x < size.width; x += by_runs ? size.width - 1 : 1) {
            own.out[{x, y}] = flow_at(job, {x, y});
        }
        for (std::int32_t x = 1; by_runs && x < size.width - 1; x += run) {
            flow_run(own, {smaller(x, size.width - 1 - run), y}); // The last run overlaps the one before it.
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(TravelFlowJob);
