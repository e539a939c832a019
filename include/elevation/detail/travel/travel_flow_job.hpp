#pragma once

#include <elevation/detail/walk/flow_job.hpp>
#include <elevation/move/mover.hpp>

namespace elevation::detail {

/// Finds the steps of a flow field on one floor.
struct TravelFlowJob {
    Floor floor;
    std::uint32_t climb_cost; ///< 0 on a floor with no levels.
    Grid<const std::uint32_t> distance;
    Grid<std::uint8_t> out;

    /// Marks a tile that has a distance, and no step that accounts for it.
    static constexpr std::uint8_t undecided = 0xFF;
};

inline namespace ELEVATION_ISA {

inline std::uint8_t flow_at(const TravelFlowJob& job, Tile tile) {
    const std::uint32_t here = job.distance[tile];
    if (here == UINT32_MAX) {
        return 0;
    }
    for (unsigned rank = 0; rank < 8; ++rank) {
        const Direction direction = flow_choice(rank);
        const Tile next = neighbour(tile, direction);
        if ((job.floor.exits[tile] & exit_bit(direction)) != 0 &&
            std::uint64_t{job.distance.value_or(next, UINT32_MAX)} +
                    job.floor.cost_of_step(tile, direction, job.climb_cost) ==
                here) {
            return exit_bit(direction);
        }
    }
    return TravelFlowJob::undecided;
}

inline void run_scalar(const TravelFlowJob& job) {
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        for (std::int32_t x = 0; x < job.out.width(); ++x) {
            job.out[{x, y}] = flow_at(job, {x, y});
        }
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
