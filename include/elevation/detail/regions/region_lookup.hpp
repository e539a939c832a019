#pragma once

// From a tile to its region: its run, that run's piece, and the table's entry for that piece.

#include <elevation/detail/regions/regions_job.hpp>

namespace elevation::detail {

/// Writes every tile's region.
struct RegionNumbersJob {
    RegionSheet sheet;
    Grid<std::uint32_t> out;
};

inline namespace ELEVATION_ISA {
namespace region_table {

using Chunks = Grid<const RegionChunkPlace>;

/// Marks an entry of the table that holds a region's number. While the table is being made, others hold a parent.
inline constexpr std::uint32_t numbered = 0x80000000U;

/// Every chunk's first piece, then every chunk's second: a usual map touches only the start of the table.
ELEVATION_INLINE std::uint32_t entry_of(Chunks chunks, Tile chunk, std::uint32_t piece) {
    return piece * static_cast<std::uint32_t>(chunks.width() * chunks.height()) +
           static_cast<std::uint32_t>(chunk.y * chunks.width() + chunk.x);
}

ELEVATION_INLINE std::uint32_t region_of(const RegionSheet& sheet, Tile chunk, std::uint32_t piece) {
    return sheet.region_of_piece[entry_of(sheet.chunks, chunk, piece)] & ~numbered;
}

/// `tile` is on the map.
inline std::uint32_t region_at(const RegionSheet& sheet, Tile tile) {
    const Tile at{tile.x / region_chunk_side, tile.y / region_chunk_side};
    const RegionChunk& chunk = *sheet.chunks[at];
    const std::int32_t row = tile.y % region_chunk_side;
    const std::uint64_t bit = region_runs::bit(tile.x % region_chunk_side);
    return (chunk.open[row] & bit) == 0 ? 0 : region_of(sheet, at, region_runs::piece_at(chunk, row, bit));
}

} // namespace region_table

inline void run_scalar(const RegionNumbersJob& job) {
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        for (std::int32_t x = 0; x < job.out.width(); ++x) {
            job.out[{x, y}] = region_table::region_at(job.sheet, {x, y});
        }
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
