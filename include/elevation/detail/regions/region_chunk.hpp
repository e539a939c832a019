#pragma once

// Regions are found in two stages. A chunk of 64 × 64 tiles finds its own connected pieces, as runs of tiles along its
// rows, and a table gives each piece its region. An edit relabels the chunks that it touches. The table is a function
// of each chunk's `pieces_before` and borders alone, so it is made again only if one of those has changed.
//
// A diagonal step needs the straight steps around it, so straight steps alone decide what is connected.

#include <elevation/core/grid.hpp>

namespace elevation::detail {

inline constexpr std::int32_t region_chunk_side = 64;
inline constexpr std::size_t region_chunk_area = 4096;

/// The pieces that meet along one border: this chunk's in the high half, its neighbour's in the low.
struct RegionBorder {
    std::int32_t count = 0;
    std::uint32_t matches[region_chunk_side]{};
};

/// A row is a word, with the west in bit 0. Runs and pieces are numbered in the order of their first tiles.
struct RegionChunk {
    std::uint64_t open[region_chunk_side]{};
    std::uint64_t east[region_chunk_side]{};  ///< The step east is legal, provided that both tiles are open.
    std::uint64_t north[region_chunk_side]{}; ///< Likewise.
    std::uint16_t runs_before[region_chunk_side + 1]{};
    std::uint16_t pieces_before[region_chunk_side + 1]{};
    std::uint64_t rows_with_new_pieces = 0;
    std::uint16_t* piece_of_run = nullptr; ///< Room for `region_chunk_area`.
    RegionBorder east_border;
    RegionBorder north_border;
};

/// Where a chunk is kept. A trial of an edit points to copies of the chunks that it changes.
struct RegionChunkPointer {
    RegionChunk* chunk = nullptr;

    ELEVATION_INLINE RegionChunk& operator*() const { return *chunk; }
    ELEVATION_INLINE RegionChunk* operator->() const { return chunk; }
};

/// A map's chunks and its table.
struct RegionView {
    Grid<const RegionChunkPointer> chunks;
    const std::uint32_t* region_of_piece = nullptr;
};

} // namespace elevation::detail
