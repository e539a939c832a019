#pragma once

#include <elevation/detail/travel/cost_heap.hpp>
#include <elevation/move/moves.hpp>

namespace elevation::detail {

/// Where routes begin: a source, or a place beside a blocked one.
struct RouteStart {
    Place place;
    std::uint32_t cost;
};

// The kernel divides each floor into blocks of 16 × 16 tiles that share their outer rows and columns with their
// neighbours, so that every step lies within a block.
inline constexpr std::int32_t travel_side = 16;
inline constexpr std::int32_t travel_pitch = travel_side - 1;

struct BlockedFloor {
    Floor floor;
    Size blocks;
    std::uint32_t first_block; ///< Blocks are numbered floor by floor, and row by row.
    Grid<std::int32_t> slack;  ///< How far each tile's cost is below the ceiling, plus 1. It is 0 until reached.
    bool* cleared;             ///< For each 15 rows of `slack`, whether they have been set to 0.
    std::uint32_t* out;

    /// The block that relaxes the links of a tile, in the floor's own coordinates.
    [[nodiscard]] ELEVATION_INLINE std::uint32_t block_of(Tile tile) const {
        return first_block +
               static_cast<std::uint32_t>(smaller(tile.y / travel_pitch, blocks.height - 1) * blocks.width +
                                          smaller(tile.x / travel_pitch, blocks.width - 1));
    }
};

/// An open link, in the direction of the search.
struct BlockLink {
    const std::int32_t* from; ///< Its slack.
    Place to;                 ///< In its floor's own coordinates.
    std::uint32_t cost;
};

struct TravelBlock {
    std::uint32_t first_link; ///< Its links end where those of the next block begin.
    std::uint16_t x;          ///< Its column and row among its floor's blocks.
    std::uint16_t y;
    std::uint16_t deck;
    bool by_columns; ///< Whether its last news came from the east or the west.
};

enum class TravelOutcome : std::uint8_t {
    done,
    overflowed,   ///< A cost within the limit does not fit in 32 bits.
    beyond_lanes, ///< A cost or a step is too dear for the kernel, and the scalar search must be run.
};

/// `out` is written only if the outcome is `done`.
struct TravelJob {
    const Mover* mover;
    const RouteStart* starts; ///< Each within the limit.
    std::size_t start_count;
    bool toward;
    std::uint32_t limit;
    const Place* stop_at; ///< May be null.
    std::uint32_t* out;
    TravelOutcome* outcome;

    /// For a `CostHeap` of places, or in the kernel of blocks.
    std::uint64_t* heap_entries = nullptr;
    std::uint32_t* heap_positions = nullptr;

    std::uint32_t* costs = nullptr; ///< The scalar search's, for each place.

    const BlockedFloor* floors = nullptr; ///< These are the kernel's.
    std::int32_t floor_count = 0;
    TravelBlock* blocks = nullptr; ///< With one more after the last.
    std::uint32_t block_count = 0;
    const BlockLink* links = nullptr;
};

inline namespace ELEVATION_ISA {

/// Dijkstra's algorithm over the graph view. `moves_of` gives the edges to follow from a place.
template <class MovesOf>
void search_places(const TravelJob& job, const MovesOf& moves_of) {
    const Mover& mover = *job.mover;
    const std::uint32_t count = mover.place_count();
    std::memset(job.costs, 0xFF, std::size_t{count} * sizeof(std::uint32_t));
    CostHeap open{reinterpret_cast<CostHeap::Entry*>(job.heap_entries), job.heap_positions, count};
    bool may_overflow = false;
    const auto reach = [&](std::uint32_t number, std::uint64_t cost) {
        if (cost < job.costs[number] && cost <= job.limit) {
            job.costs[number] = static_cast<std::uint32_t>(cost);
            open.offer(number, job.costs[number]);
        }
        may_overflow = may_overflow || (cost >= UINT32_MAX && job.limit == UINT32_MAX);
    };
    for (std::size_t i = 0; i < job.start_count; ++i) {
        reach(mover.number_of(job.starts[i].place), job.starts[i].cost);
    }
    const std::uint32_t stop = job.stop_at != nullptr ? mover.number_of(*job.stop_at) : no_place;
    const auto highest = [&] { return stop != no_place ? job.costs[stop] : UINT32_MAX; };
    while (!open.empty()) {
        const CostHeap::Entry nearest = open.pop();
        if (nearest.cost > highest()) {
            break;
        }
        for (const Move move : moves_of(mover, mover.place_at(nearest.item))) {
            reach(mover.number_of(move.place), std::uint64_t{nearest.cost} + move.cost);
        }
    }

    const std::uint32_t most = highest();
    for (std::uint32_t number = 0; may_overflow && most == UINT32_MAX && number < count; ++number) {
        for (const Move move : moves_of(mover, mover.place_at(number))) {
            if (job.costs[number] != UINT32_MAX && job.costs[mover.number_of(move.place)] == UINT32_MAX) {
                *job.outcome = TravelOutcome::overflowed;
                return;
            }
        }
    }
    for (std::uint32_t number = 0; number < count; ++number) {
        job.out[number] = job.costs[number] <= most ? job.costs[number] : UINT32_MAX;
    }
    *job.outcome = TravelOutcome::done;
}

inline void run_scalar(const TravelJob& job) {
    if (job.toward) {
        search_places(job, [](const Mover& mover, Place place) { return moves_into(mover, place); });
    } else {
        search_places(job, [](const Mover& mover, Place place) { return moves_from(mover, place); });
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
