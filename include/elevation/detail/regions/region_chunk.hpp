#pragma once

// Regions are found in two stages. A chunk of 64 × 64 tiles finds its own connected pieces, as runs of tiles along its
// rows, and a table names each piece's region. An edit relabels the chunks that it touches, and renames only the pieces
// that it parts from their region or joins to another.
//
// A name is not a number, since one new region moves the numbers of all that follow it. A region's first piece is its
// leader, and its number is the count of the leaders up to that one, which three small tables of sums give.
//
// A diagonal step needs the straight steps around it, so straight steps alone decide what is connected.

#include <elevation/core/layer.hpp>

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
    std::uint64_t east[region_chunk_side]{};    ///< The step east is legal, provided that both tiles are open.
    std::uint64_t north[region_chunk_side]{};   ///< Likewise.
    std::uint64_t leaders[region_chunk_side]{}; ///< A bit for each piece that starts in the row.
    std::uint16_t runs_before[region_chunk_side + 1]{};
    std::uint16_t pieces_before[region_chunk_side + 1]{};
    std::uint64_t rows_with_new_pieces = 0;
    std::uint16_t* piece_of_run = nullptr; ///< Room for `region_chunk_area`.
    RegionBorder east_border;
    RegionBorder north_border;
};

/// What a query reads of a `RegionState`.
struct RegionView {
    Grid<const RegionChunk> chunks;
    const std::uint32_t* name_of_piece = nullptr;
    const std::uint32_t* first_of_label = nullptr;
    const std::uint32_t* before_band = nullptr;
    const std::uint32_t* before_row = nullptr;
    const std::uint16_t* before_chunk = nullptr;
};

/// The first three buffers are reserved for the worst map, and touched only as far as this one needs.
struct RegionState {
    Buffer<std::uint16_t> piece_of_run;
    Buffer<std::uint32_t> name_of_piece;
    Buffer<std::uint32_t> first_of_label; ///< For a free label, the next free one.
    Layer<RegionChunk> chunks;
    Buffer<std::uint32_t> before_band;  ///< The leaders south of each line of chunks, and then all of them.
    Buffer<std::uint32_t> before_row;   ///< Those south of each row of tiles, in its line of chunks.
    Buffer<std::uint16_t> before_chunk; ///< Those west of each chunk, in each row of tiles.
    std::uint32_t labels = 0;           ///< How many have been handed out.
    std::uint32_t free_label = 0;

    [[nodiscard]] RegionView view() const {
        return {chunks.grid(),      name_of_piece.data(), first_of_label.data(),
                before_band.data(), before_row.data(),    before_chunk.data()};
    }
};

} // namespace elevation::detail
