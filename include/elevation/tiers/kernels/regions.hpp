#pragma once

// A tile a lane: a compare turns a row of exits into a word of bits. From there on the work is by runs, not by tiles.

#include <elevation/core/detail/simd.hpp>
#include <elevation/tiers/detail/regions_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace region_runs {

/// A bit for each of up to 64 bytes, set where the byte has any of `wanted`.
ELEVATION_INLINE std::uint64_t bytes_with(const std::uint8_t* bytes, std::int32_t count, std::uint8_t wanted) {
    const Batch<std::uint8_t> zero{0};
    std::uint64_t without = 0;
    for (std::int32_t x = 0; x < region_chunk_side; x += lanes<std::uint8_t>) {
        const Batch<std::uint8_t> some = x < count ? load_first(bytes + x, count - x) : zero;
        without |= std::uint64_t{((some & Batch<std::uint8_t>{wanted}) == zero).mask()} << static_cast<unsigned>(x);
    }
    return ~without;
}

ELEVATION_INLINE void read_words(const RegionsJob& job, Tile first, std::int32_t tiles, RegionChunk& chunk,
                                 std::int32_t row) {
    const std::uint8_t* const exits = &job.exits[first];
    std::uint64_t open = up_to(bit(tiles - 1));
    if (job.open_needs_exit) {
        open = bytes_with(exits, tiles, 0xFF);
    } else if (!job.blocked.empty()) {
        open &= ~bytes_with(&job.blocked[first], tiles, job.stops);
    }
    const std::uint64_t east = bytes_with(exits, tiles, exit_bit(Direction::east));
    const std::uint64_t north = bytes_with(exits, tiles, exit_bit(Direction::north));
    chunk.open[row] = open;
    chunk.east[row] = east;
    chunk.north[row] = north;
}

} // namespace region_runs

inline void run_vector(const RegionsJob& job) {
    region_runs::read_and_label(job, [&job](Tile first, std::int32_t tiles, RegionChunk& chunk, std::int32_t row) {
        if (tiles == region_chunk_side) { // With a constant here, the tests for a short row fold away.
            region_runs::read_words(job, first, region_chunk_side, chunk, row);
        } else {
            region_runs::read_words(job, first, tiles, chunk, row);
        }
    });
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(RegionsJob);
