#pragma once

#include <elevation/core/grid.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail {

template <class Distance>
struct FlowJob {
    Grid<const std::uint8_t> exits;
    Grid<const Distance> distance;
    Grid<std::uint8_t> out;
    Rect area; ///< On the map, and not empty.

    static constexpr Distance unreached = static_cast<Distance>(~Distance{0});
};

inline namespace ELEVATION_ISA {

/// Straight steps first.
ELEVATION_INLINE constexpr Direction flow_choice(unsigned rank) {
    return static_cast<Direction>(rank % 4 * 2 + rank / 4);
}

/// For distances that charge more than 5 and 7 a step: the way to the nearer neighbour through which a plain step would
/// cost least. Within a step of 0, a tile is beside a blocked goal, and has arrived.
template <class Distance>
ELEVATION_NOINLINE std::uint8_t downhill_at(const FlowJob<Distance>& job, Tile tile) {
    const Distance here = job.distance[tile];
    std::uint64_t least = UINT64_MAX;
    std::uint8_t best = 0;
    for (unsigned rank = 0; rank < 8 && here > diagonal_cost; ++rank) {
        const Direction direction = flow_choice(rank);
        const std::uint64_t there = job.distance.value_or(neighbour(tile, direction), job.unreached);
        if ((job.exits[tile] & exit_bit(direction)) != 0 && there < here && there + step_cost(direction) < least) {
            least = there + step_cost(direction);
            best = exit_bit(direction);
        }
    }
    return best;
}

template <class Distance>
std::uint8_t flow_at(const FlowJob<Distance>& job, Tile tile) {
    const Distance here = job.distance[tile];
    for (unsigned rank = 0; rank < 8 && here != job.unreached; ++rank) {
        const Direction direction = flow_choice(rank);
        const std::uint64_t there = job.distance.value_or(neighbour(tile, direction), job.unreached);
        if ((job.exits[tile] & exit_bit(direction)) != 0 && there + step_cost(direction) == here) {
            return exit_bit(direction);
        }
    }
    return here == job.unreached ? 0 : downhill_at(job, tile);
}

template <class Distance>
void run_scalar(const FlowJob<Distance>& job) {
    for (std::int32_t y = job.area.y0; y < job.area.y1; ++y) {
        for (std::int32_t x = job.area.x0; x < job.area.x1; ++x) {
            job.out[{x, y}] = flow_at(job, {x, y});
        }
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
